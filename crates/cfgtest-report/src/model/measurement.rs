//! What a run of the tests covered.

use std::fmt;
use std::ops::ControlFlow;

use cfgtest_graph::{BigUint, Count, Criterion, Filter, Requirement, Subject};

use crate::{Entry, Verdict};

/// What became of a function when the tests were run.
#[derive(Debug)]
pub enum Measurement {
    /// It had probes.
    Measured(Coverage),
    /// It had none, so it is neither covered nor missed.
    Unmeasured {
        /// A word for scripts: `const`, `not-compiled`, `probes-broke`.
        reason: String,
        /// The same for people: `a const fn cannot take probes`.
        explanation: String,
    },
}

/// What the tests ran of one function.
#[derive(Debug)]
pub struct Coverage {
    /// One for each criterion that was measured, in the order in which to show them.
    pub tallies: Vec<Tally>,
    /// One for each node of the graph.
    pub nodes: Vec<Ran>,
    /// One for each edge, indexed like [`FlowGraph::edges`](cfgtest_graph::FlowGraph::edges).
    pub edges: Vec<Ran>,
    /// Lists the requirements that `tallies` count.
    pub requirements: Box<dyn MeasuredRequirements>,
}

/// Whether the tests ran a node or an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ran {
    /// They did.
    Covered,
    /// They did not.
    Missed,
    /// They could not.
    Excluded,
}

/// How many requirements of a criterion the tests covered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    /// The criterion.
    pub criterion: Criterion,
    /// Its requirements, less those that are excluded.
    pub count: Count,
    /// Those that ran.
    pub covered: Count,
    /// Those that no test could run.
    pub excluded: Count,
}

/// Lists the requirements of a measured function, on demand.
pub trait MeasuredRequirements: Send + Sync {
    /// Visits each requirement that the tally of `criterion` counts, missed ones first, until `visit` breaks.
    ///
    /// `subject` is the function's graph, decisions and accesses.
    fn try_for_each(
        &self,
        criterion: Criterion,
        subject: &Subject<'_>,
        visit: &mut dyn FnMut(&Requirement, Verdict) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    /// What forbids the excluded paths, which suggested test paths should keep clear of.
    fn filter(&self) -> Option<&Filter> {
        None
    }
}

impl fmt::Debug for dyn MeasuredRequirements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("MeasuredRequirements")
    }
}

impl Coverage {
    /// The tally of `criterion`, if it was measured.
    pub fn tally(&self, criterion: Criterion) -> Option<&Tally> {
        self.tallies.iter().find(|tally| tally.criterion == criterion)
    }
}

impl Tally {
    /// The requirements not known to have run. The number is exact only if `count` and `covered` are.
    pub fn missed(&self) -> BigUint {
        self.count.number() - self.covered.number().min(self.count.number())
    }

    /// Whether every requirement is known to have run.
    pub fn is_complete(&self) -> bool {
        self.count.is_exact() && self.covered.number() >= self.count.number()
    }

    /// The covered share in tenths of a percent, rounded down so that 100% means all.
    ///
    /// `None` if there is nothing to cover, or no exact count to divide by.
    pub fn permille(&self) -> Option<u32> {
        let count = Some(self.count.number()).filter(|count| self.count.is_exact() && count.bits() > 0)?;
        u32::try_from(self.covered.number() * 1000_u32 / count).ok()
    }

    /// That share as text: `75.0%`, or `at least 75.0%`.
    pub fn percent(&self) -> Option<String> {
        let bound = if self.covered.is_exact() { "" } else { "at least " };
        self.permille().map(|permille| format!("{bound}{}.{}%", permille / 10, permille % 10))
    }
}

/// The tallies of several functions, added up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Totals {
    /// For a criterion whose requirements grow with the size of the code.
    Pooled(Tally),
    /// For a criterion of paths, whose number in one function can drown all others.
    Functions {
        /// The functions in which every requirement is covered.
        complete: usize,
        /// The functions that were measured.
        measured: usize,
    },
}

impl Totals {
    /// The totals of `entries`, if `criterion` was measured in any.
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a Entry>, criterion: Criterion) -> Option<Self> {
        use Criterion::{AllDuPaths, AllPaths, CompleteRoundTrip, PrimePath, SimplePath};
        let tallies: Vec<&Tally> =
            entries.into_iter().filter_map(|entry| entry.coverage()?.tally(criterion)).collect();
        tallies.first()?;
        if matches!(criterion, PrimePath | CompleteRoundTrip | SimplePath | AllPaths | AllDuPaths) {
            let complete = tallies.iter().filter(|tally| tally.is_complete()).count();
            return Some(Self::Functions { complete, measured: tallies.len() });
        }
        let sum = |part: fn(&Tally) -> &Count| tallies.iter().copied().map(part).sum();
        let (count, covered, excluded) = (sum(|t| &t.count), sum(|t| &t.covered), sum(|t| &t.excluded));
        Some(Self::Pooled(Tally { criterion, count, covered, excluded }))
    }
}
