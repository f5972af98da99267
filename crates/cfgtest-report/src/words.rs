//! Paths and requirements, told in the source's own words.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Write;

use cfgtest_graph::{Anomaly, AnomalyKind, DefUse, Demand, Evaluation, NodeId, Requirement, Side};
use cfgtest_syntax::{Details, Function, NodeKind, TestKind, shortened};

use crate::user_text::printable;

/// What stands between two outcomes of a path.
pub const THEN: &str = ", then ";
/// The most characters of a statement that are quoted to say where a path starts or ends.
const QUOTED: usize = 56;

/// Tells a function's paths so that a reader can write a test without looking at the graph.
///
/// The text is the user's own: escape it for the format that it goes into.
#[derive(Debug)]
pub struct Words<'a> {
    function: &'a Function,
    details: &'a Details,
    /// For each node, whether another reads the same, so that only its line tells them apart.
    has_twin: Vec<bool>,
}

impl<'a> Words<'a> {
    /// The words of `function`, if it was read with [`Wants::Words`](cfgtest_syntax::Wants::Words) or more.
    pub fn of(function: &'a Function) -> Option<Self> {
        let details = function.details.as_deref()?;
        let mut has_twin = vec![false; details.nodes.len()];
        let mut first_to_say = HashMap::new();
        for (index, node) in details.nodes.iter().enumerate() {
            let ends = [first_line(&node.text), last_line(&node.text)];
            for says in node.outcomes.as_ref().map_or(ends, |[yes, no]| [yes, no]) {
                let first: usize = *first_to_say.entry(says).or_insert(index);
                if details.nodes[first].line != node.line {
                    (has_twin[first], has_twin[index]) = (true, true);
                }
            }
        }
        Some(Self { function, details, has_twin })
    }

    /// What a test must do: `x > y is true, then x != y is false`.
    pub fn requirement(&self, requirement: &Requirement) -> String {
        match requirement {
            Requirement::Path(path) | Requirement::RoundTrip(path) | Requirement::Basis { path, .. } => {
                self.path(path)
            }
            Requirement::DefUse(pair) => self.def_use(pair),
            Requirement::Evaluation { decision, evaluation } => self.evaluation(*decision, evaluation),
            Requirement::Independence { decision, condition, .. } => {
                let source = &self.details.decision_sources[*decision];
                format!("{} alone decides {}", source.conditions[*condition], source.text)
            }
        }
    }

    /// The outcomes of the tests on `path`, in order. A path with none is told by the code that it runs.
    pub fn path(&self, path: &[NodeId]) -> String {
        let mut text = String::new();
        (0..path.len()).for_each(|at| self.push_step(&mut text, path, at));
        if text.is_empty() { self.straight(path) } else { text }
    }

    /// [`Function::outcome`], with its line if another reads the same.
    pub fn outcome(&self, from: NodeId, to: NodeId) -> Option<Cow<'a, str>> {
        Some(self.placed(from, self.function.outcome(from, to)?.into()))
    }

    /// The length in bytes of the longest outcome.
    pub(crate) fn longest_outcome(&self) -> usize {
        self.details
            .nodes
            .iter()
            .filter_map(|node| node.outcomes.as_ref())
            .flatten()
            .map(String::len)
            .max()
            .unwrap_or(0)
    }

    /// One row of the truth table of the decision at this index: `a is true and b is false`.
    fn evaluation(&self, decision: usize, evaluation: &Evaluation) -> String {
        let conditions = self.details.decision_sources[decision].conditions.iter();
        let values = conditions.zip(&evaluation.values);
        let parts: Vec<_> =
            values.filter_map(|(text, value)| Some(format!("{text} is {}", (*value)?))).collect();
        parts.join(" and ")
    }

    /// What is odd in the life of a variable: `x, set at line 2, is set again at line 3 before any use`.
    pub fn anomaly(&self, anomaly: &Anomaly) -> String {
        let name = &self.details.variables[anomaly.variable.0 as usize].name;
        let (was, then, tail) = match anomaly.kind {
            AnomalyKind::DefinedTwice => ("set", "set again", " before any use"),
            AnomalyKind::DefinedUnused if anomaly.second.is_none() => ("set", "not used", ""),
            AnomalyKind::DefinedUnused => ("set", "dropped", " before any use"),
            AnomalyKind::DefinedAfterKill => ("dropped", "set again", ""),
            AnomalyKind::KilledTwice => ("dropped", "dropped again", ""),
            AnomalyKind::UsedAfterKill => ("dropped", "used", ""),
            AnomalyKind::UsedUndefined => ("declared", "used", " before it is set"),
        };
        let place = anomaly.second.map(|second| format!(" at line {}", second.line)).unwrap_or_default();
        let paths = if anomaly.always { "" } else { " on some paths" };
        format!("{name}, {was} at line {}, is {then}{place}{tail}{paths}", anomaly.first.line)
    }

    /// Adds what the node at `at` says of `path`. That depends on no node past the next but one.
    pub(crate) fn push_step(&self, text: &mut String, path: &[NodeId], at: usize) {
        let Some(&[from, to]) = path.get(at..at + 2) else { return };
        let step = match self.kind(from) {
            NodeKind::Test(_) => self.test_step(path, at),
            // Two paths round a loop can differ only in where they start, or in coming back there.
            NodeKind::Block if at == 0 && path.len() > 2 => Some(self.visit(from, last_line).into()),
            NodeKind::Block if at > 0 && path[at + 1..] == path[..1] => {
                Some(format!("back to line {}", self.details.nodes[to.index()].line).into())
            }
            _ => None,
        };
        if let Some(step) = step {
            text.push_str(if text.is_empty() { "" } else { THEN });
            text.push_str(&printable(&step));
        }
    }

    /// Tells a path that leaves no test.
    pub(crate) fn straight(&self, path: &[NodeId]) -> String {
        match *path {
            [] => String::new(),
            [only] => self.visit(only, first_line),
            [first, .., last] if (self.kind(first), self.kind(last)) == (NodeKind::Entry, NodeKind::Exit) => {
                "any call".to_owned()
            }
            [first, second, ..] => {
                format!("{}{THEN}{}", self.visit(first, last_line), self.visit(second, first_line))
            }
        }
    }

    fn kind(&self, node: NodeId) -> NodeKind {
        self.function.kinds[node.index()]
    }

    fn tries_next_arm(&self, from: NodeId, to: NodeId) -> bool {
        matches!(self.kind(from), NodeKind::Test(TestKind::FirstArm | TestKind::LaterArm))
            && self.kind(to) == NodeKind::Test(TestKind::LaterArm)
    }

    /// The outcome of the test at `at`. To say which arm matches is to say that those above it did not.
    fn test_step(&self, path: &[NodeId], at: usize) -> Option<Cow<'a, str>> {
        let (from, to) = (path[at], path[at + 1]);
        if self.tries_next_arm(from, to) && at + 2 < path.len() {
            return None;
        }
        let outcome = self.outcome(from, to)?;
        let follows_untold_arms = at > 0 && self.tries_next_arm(path[at - 1], from);
        let fails_too = follows_untold_arms && self.function.graph.edge(from, to)?.when == Some(Side::False);
        Some(if fails_too { format!("{outcome}, nor an arm above it").into() } else { outcome })
    }

    /// Says that control comes to `node`, quoting the line of it that `pick` chooses.
    fn visit(&self, node: NodeId, pick: fn(&str) -> &str) -> String {
        let source = &self.details.nodes[node.index()];
        let quote = shortened(pick(&source.text).trim_end_matches(';'), QUOTED);
        match self.kind(node) {
            NodeKind::Entry => "the call starts".to_owned(),
            NodeKind::Exit => "the call ends".to_owned(),
            NodeKind::Block if quote.is_empty() => format!("the empty branch at line {} runs", source.line),
            NodeKind::Block => self.placed(node, format!("`{quote}` runs").into()).into_owned(),
            NodeKind::Test(_) => self.placed(node, format!("`{quote}` is tested").into()).into_owned(),
        }
    }

    fn placed(&self, node: NodeId, words: Cow<'a, str>) -> Cow<'a, str> {
        let line = self.details.nodes[node.index()].line;
        if self.has_twin[node.index()] { format!("{words} (line {line})").into() } else { words }
    }

    fn def_use(&self, pair: &DefUse) -> String {
        let name = &self.details.variables[pair.variable.0 as usize].name;
        let mut text = format!("{name}, set at line {}, used ", pair.def_line);
        let user = &self.details.nodes[pair.used.index()];
        let names_it =
            |line: &&str| line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name);
        if let Some(line) = user.text.lines().find(names_it).or(pair.to.and(user.text.lines().next())) {
            let _ = write!(text, "by {} ", shortened(line.trim_end_matches(';'), QUOTED));
        }
        if let Some(side) = pair.to.and_then(|to| self.function.graph.edge(pair.used, to)?.when) {
            text.push_str(if side == Side::True { "(true) " } else { "(false) " });
        }
        let _ = write!(text, "at line {}", pair.use_line);
        match pair.demand {
            Demand::AnyUse => text.push_str(", or by anything else"),
            Demand::ThisUse => {}
            Demand::ThisPath => {
                self.push_route(&mut text, &pair.path[..pair.path.len() - usize::from(pair.to.is_some())]);
            }
        }
        text
    }

    /// Adds the outcomes on the way from a definition to its use.
    fn push_route(&self, text: &mut String, path: &[NodeId]) {
        let start = usize::from(path.first().is_some_and(|&first| self.kind(first) == NodeKind::Block));
        let mut route = String::new();
        (start..path.len()).for_each(|at| self.push_step(&mut route, path, at));
        if !route.is_empty() {
            let _ = write!(text, ", after {route}");
        }
    }
}

/// `entry`, `exit`, `block` or `test`.
pub(crate) fn kind_name(kind: NodeKind) -> &'static str {
    match kind {
        NodeKind::Entry => "entry",
        NodeKind::Exit => "exit",
        NodeKind::Block => "block",
        NodeKind::Test(_) => "test",
    }
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

fn last_line(text: &str) -> &str {
    text.lines().next_back().unwrap_or_default()
}
