//! Turns a function's sites into probes, and the probes that fired back into paths.
//!
//! Probes call these items of the crate [`RUNTIME_CRATE`](crate::build::RUNTIME_CRATE), which
//! [`cfgtest_runtime`] documents: `enter`, `hit`, `cond`, `tried`, `polled`, `pass`, `may_cancel`,
//! `finishing` and `doomed`. With [`Style::Calls`], any crate that has them can take its place.
//!
//! ```
//! use cfgtest_cover::probe::{Plan, Style};
//! use cfgtest_syntax::{Options, Wants, parse};
//!
//! let text = "fn abs(n: i32) -> i32 { if n < 0 { -n } else { n } }";
//! let file = parse(text, &Options { wants: Wants::Probes, ..Options::default() });
//! let plan = Plan::new(&file.functions[0], text, 7, Style::Calls).unwrap();
//! assert!(plan.edits().clone().apply(text).text.contains("if __cfgtest::cond(n < 0, "));
//!
//! // The probes for the entry, the condition's true side and the exit.
//! let ran = plan.decode(&file.functions[0], &[0, 3, 1]);
//! assert_eq!(ran.walks[0].iter().map(|node| node.0).collect::<Vec<_>>(), [0, 1, 2, 4]);
//! ```

mod decode;
mod edits;
mod frame;
mod planner;
mod proofs;
mod quoting;

use cfgtest_graph::{NodeId, Side};
use cfgtest_runtime::Code;
use cfgtest_syntax::{Function, Unprobed};
pub use decode::Decoded;
pub use edits::{Edits, Spliced};
pub use quoting::{Quotes, QuotingMacros};
use rustc_hash::FxHashMap;

/// The probes of one function. They are numbered from 0, which is the entry; 1 is the exit.
#[derive(Clone, Debug)]
pub struct Plan {
    key: u64,
    probes: Vec<Probe>,
    edits: Edits,
    /// For each node that is a pattern test, the construct whose later probes show its false side.
    constructs: Vec<Option<usize>>,
    /// For each node, whether a macro in it might jump in a way that the next probe would not show.
    needs_proof: Vec<bool>,
    /// The decision and the condition that a node tests.
    conditions: FxHashMap<NodeId, (usize, usize)>,
    /// The outcomes that only some builds can take. Each has a mark, by its place here.
    conditional: Vec<(NodeId, Side)>,
}

/// How probes reach the runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Each is a call.
    Calls,
    /// Each is a call, and the first is of `enter_traced`.
    Traced,
    /// Most are the macros `start!` and `step!`, which run faster and compile slower.
    Inline,
}

#[derive(Clone, Debug)]
struct Probe {
    code: Code,
    meaning: Meaning,
    /// The node at which the call is once this has fired.
    landing: NodeId,
}

/// What it means that a probe fired.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Meaning {
    Entry,
    Exit,
    /// This test was decided, or this block ended in a written panic.
    Left(NodeId),
    /// The call came by one of the outcomes `into`, which are sorted, or by a `break` if `or_break`.
    /// Before that, any pattern of `construct` may have failed.
    Arrival {
        construct: Option<usize>,
        into: Vec<(NodeId, Side)>,
        or_break: bool,
    },
    /// The call got as far as the offset `at` within its node. `proves` that no macro in the node jumped.
    /// `value` is that of the last operand of a decision.
    Within {
        at: u32,
        proves: bool,
        value: Option<(usize, bool)>,
    },
}

impl Plan {
    /// Plans the probes of `function`, which was read from `text` with [`Wants::Probes`](cfgtest_syntax::Wants).
    ///
    /// The runtime will know it by `key`.
    ///
    /// # Panics
    ///
    /// If the function was read without its details.
    pub fn new(function: &Function, text: &str, key: u64, style: Style) -> Result<Self, Unprobed> {
        planner::plan(function, text, key, style)
    }

    /// What the function is known by at run time.
    pub fn key(&self) -> u64 {
        self.key
    }

    /// The text to add to the function's file.
    pub fn edits(&self) -> &Edits {
        &self.edits
    }

    /// What each probe hands to the runtime, by number.
    pub fn codes(&self) -> impl ExactSizeIterator<Item = Code> {
        self.probes.iter().map(|probe| probe.code)
    }

    /// What is in [`Built::marks`](crate::build::Built::marks) if the function was compiled.
    pub fn mark(&self) -> String {
        format!("{:x}", self.key)
    }

    /// The outcomes that depend on `cfg`, each with the mark that shows that a build could take it.
    pub fn conditional_outcomes(&self) -> impl Iterator<Item = ((NodeId, Side), String)> {
        self.conditional.iter().enumerate().map(|(index, &outcome)| (outcome, self.conditional_mark(index)))
    }

    fn conditional_mark(&self, index: usize) -> String {
        format!("{:x}_{index}", self.key)
    }
}
