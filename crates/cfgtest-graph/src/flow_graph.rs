//! The directed graph that everything else is computed from.

/// A node's place in its graph, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    /// The id as an index into a list with an entry for each node.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The outcome of a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// The condition held, the pattern matched, the `?` went on.
    True,
    /// It did not.
    False,
}

/// A step from one node to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    /// Where it starts.
    pub from: NodeId,
    /// Where it ends.
    pub to: NodeId,
    /// The outcome that takes this edge, if `from` is a test.
    pub when: Option<Side>,
    /// No run takes it: it is the way out of an endless loop.
    pub never: bool,
}

/// A directed graph with initial and final nodes, in which no two edges join the same pair of nodes.
#[derive(Clone, Debug)]
pub struct FlowGraph {
    node_count: usize,
    edges: Vec<Edge>,
    initial: Vec<NodeId>,
    finals: Vec<NodeId>,
}

impl FlowGraph {
    /// Makes a graph of the nodes `0..node_count`. A node's edges keep the order in which they are given.
    pub fn new(node_count: usize, edges: Vec<Edge>, initial: &[NodeId], finals: &[NodeId]) -> Self {
        Self { node_count, edges, initial: initial.to_vec(), finals: finals.to_vec() }
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.node_count
    }

    /// Every edge, sorted by where it starts.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The nodes at which a test path may start.
    pub fn initial(&self) -> &[NodeId] {
        &self.initial
    }

    /// The nodes at which a test path may end.
    pub fn finals(&self) -> &[NodeId] {
        &self.finals
    }
}
