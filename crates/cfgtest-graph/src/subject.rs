//! What criteria are applied to.

use crate::filter::Sieve;
use crate::{Access, Decision, Filter, FlowGraph, Path};

/// A graph, with whatever else its criteria need.
///
/// ```
/// use cfgtest_graph::{FlowGraph, Subject};
///
/// let graph = FlowGraph::from_pairs(3, &[(0, 1), (1, 1), (1, 2)]);
/// let subject = Subject { loop_bound: 2, ..Subject::new(&graph) };
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    /// The control flow.
    pub graph: &'a FlowGraph,
    /// For the data-flow criteria: what each node does to variables, sorted by node.
    pub accesses: &'a [Access],
    /// For the condition criteria: the boolean expressions.
    pub decisions: &'a [Decision],
    /// For `all-paths`: how often a loop may go round each time that it is entered.
    pub loop_bound: u32,
    /// For `specified`: paths of the graph.
    pub specified: &'a [Path],
    /// Which requirements to keep, if not all.
    pub filter: Option<&'a Filter>,
}

impl<'a> Subject<'a> {
    /// A graph alone, with a loop bound of 1.
    pub fn new(graph: &'a FlowGraph) -> Self {
        Self { graph, accesses: &[], decisions: &[], loop_bound: 1, specified: &[], filter: None }
    }

    pub(crate) fn sieve(&self) -> Sieve<'a> {
        Sieve(self.filter)
    }
}
