//! A limit that a function breaks, and the branches that make up its numbers.

use cfgtest_graph::Count;
use cfgtest_syntax::{Function, NodeKind, TestKind};

use crate::Problem;
use crate::findings::{Columns, Rule};

/// A function that is over a limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The function's file.
    pub file: String,
    /// The line of its name or, when a change is judged, the line to show in the review.
    pub line: u32,
    /// Its name within the file.
    pub path: String,
    /// What was measured.
    pub metric: &'static Rule,
    /// The measurement.
    pub value: Count,
    /// The most that is allowed.
    pub limit: u64,
    /// What it was in the baseline or at the merge base.
    pub before: Option<Count>,
    /// The function's name in its line of source. The message is not used.
    pub name: Problem,
    /// The columns of the name, if `line` is its line.
    pub columns: Option<Columns>,
    /// The `#[cfg]` predicates that tell it from its twins.
    pub cfgs: Vec<String>,
    /// The tests that make up `value`.
    pub branches: Vec<Branch>,
    /// How many more tests it has, which are discounted.
    pub discounted: usize,
}

/// One two-sided test of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    /// Where it stands.
    pub line: u32,
    /// The construct that it comes from.
    pub kind: TestKind,
    /// Its source, on one line.
    pub text: String,
    /// Its true side, in words.
    pub outcome: String,
    /// The change that is being judged has added it.
    pub is_new: bool,
}

impl Branch {
    /// The tests of `function`, which was read with [`Wants::Words`](cfgtest_syntax::Wants::Words), by line.
    pub fn all(function: &Function) -> Vec<Self> {
        let nodes = function.details.iter().flat_map(|details| &details.nodes);
        let tests = nodes.zip(&function.kinds).filter_map(|(node, kind)| {
            let NodeKind::Test(kind) = *kind else { return None };
            let text = node.text.lines().next_back().unwrap_or_default().to_owned();
            let outcome = node.outcomes.as_ref()?[0].clone();
            Some(Self { line: node.line, kind, text, outcome, is_new: false })
        });
        let mut branches: Vec<_> = tests.collect();
        branches.sort_by_key(|branch| branch.line);
        branches
    }
}
