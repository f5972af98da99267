//! Cyclomatic complexity, worked out in three independent ways.

mod embedding;
mod left_right;
mod planar_part;

use embedding::Embedding;

use crate::{FlowGraph, NodeId};

/// The cyclomatic complexity of a graph. The three figures are equal unless the graph was built wrongly.
///
/// ```
/// use cfgtest_graph::{Complexity, FlowGraph};
///
/// let if_else = FlowGraph::from_pairs(4, &[(0, 1), (0, 2), (1, 3), (2, 3)]);
/// let complexity = Complexity::of_function(&if_else, 1);
/// assert!(complexity.agrees());
/// assert_eq!(complexity.value(), 2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Complexity {
    /// The faces traced in a plane embedding, the outer one included, and one more for each crossing.
    pub regions: usize,
    /// The edges that were left out of the embedding. It is 0 exactly when the graph is planar; otherwise
    /// it need not be the least possible.
    pub crossings: usize,
    /// Edges − nodes + 2.
    pub edges_nodes: usize,
    /// Predicates + 1.
    pub predicates: usize,
}

impl Complexity {
    /// The complexity of a function, each of whose nodes lies on a path from its entry to its exit.
    /// `tests` is the number of two-sided tests in its source.
    pub fn of_function(graph: &FlowGraph, tests: usize) -> Self {
        Self::new(graph, graph.node_count(), tests)
    }

    /// The complexity of what the initial nodes of any graph reach.
    ///
    /// One source is put before the initial nodes, and one sink after the final nodes and the dead ends.
    /// A node with k edges out is then k − 1 predicates.
    pub fn of_graph(graph: &FlowGraph) -> Self {
        let nodes = graph.reachable();
        let is_end = |&node: &NodeId| graph.is_final(node) || graph.successors(node).is_empty();
        let mut ends: Vec<_> = nodes.iter().filter(is_end).collect();
        if ends.is_empty() {
            // Like an endless loop in a function, the graph is given a way out.
            ends.extend(nodes.iter().last());
        }
        let joined = graph.joined(&nodes, &ends);
        let predicates = joined.nodes().map(|node| joined.successors(node).len().saturating_sub(1)).sum();
        Self::new(&joined, joined.reachable().iter().count(), predicates)
    }

    /// The complexity.
    pub fn value(&self) -> usize {
        self.edges_nodes
    }

    /// Whether the three ways give the same figure.
    pub fn agrees(&self) -> bool {
        self.regions == self.edges_nodes && self.predicates == self.edges_nodes
    }

    fn new(graph: &FlowGraph, nodes: usize, predicates: usize) -> Self {
        let (embedding, crossings) = match Embedding::only(graph).or_else(|| left_right::embed(graph)) {
            Some(embedding) => (embedding, 0),
            None => planar_part::embed(graph),
        };
        Self {
            regions: embedding.count_faces() + crossings,
            crossings,
            edges_nodes: (graph.edges().len() + 2).saturating_sub(nodes),
            predicates: predicates + 1,
        }
    }
}
