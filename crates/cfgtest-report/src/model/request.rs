//! What the user asked to see.

use cfgtest_graph::{Criterion, Family, Path, Plan, TourMode};

/// Which requirements a report lists, and how many.
#[derive(Clone, Debug)]
pub struct Request {
    /// The criteria to list, in order. A measured function lists those of its [`Tally`](crate::Tally)s.
    pub criteria: Vec<Criterion>,
    /// Formats for people show each function in full, and not as a row of a table.
    pub detailed: bool,
    /// How test paths are chosen.
    pub plan: Plan,
    /// The most requirements to list for a function and a criterion. `usize::MAX` lists all.
    pub limit: usize,
    /// For `all-paths`: how often a loop may go round each time that it is entered.
    pub loop_bound: u32,
    /// The requirements of `specified`.
    pub specified: Vec<Path>,
    /// Test paths whose tours are to be found.
    pub tests: Option<Tests>,
    /// Paths that no input takes.
    pub infeasible: Vec<Path>,
    /// The order of functions. `None` is by place, but worst first in a table of coverage.
    pub order: Option<Order>,
    /// How many functions to show, if not all.
    pub top: Option<usize>,
}

impl Request {
    /// Whether a data-flow criterion is among those to list. Anomalies are shown with them.
    pub fn has_data_flow(&self) -> bool {
        self.criteria.iter().any(|criterion| criterion.family() == Family::DataFlow)
    }
}

impl Default for Request {
    fn default() -> Self {
        Self {
            criteria: Vec::new(),
            detailed: false,
            plan: Plan::Short,
            limit: usize::MAX,
            loop_bound: 1,
            specified: Vec::new(),
            tests: None,
            infeasible: Vec::new(),
            order: None,
            top: None,
        }
    }
}

/// Test paths that the user has written down.
#[derive(Clone, Debug)]
pub struct Tests {
    /// Each runs from an initial node to a final one.
    pub paths: Vec<Path>,
    /// What counts as a tour.
    pub mode: TourMode,
}

/// An order of functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// By file, then by line.
    Place,
    /// The most complex first.
    Complexity,
    /// The most prime paths first.
    PrimePaths,
    /// The most missed requirements first, then the most complex.
    Missed,
}
