//! The directed graph that everything else is computed from.

use std::iter::{Copied, Map};
use std::ops::Range;
use std::slice;

use petgraph::Direction;
use petgraph::visit::{GraphBase, IntoNeighbors, IntoNeighborsDirected, IntoNodeIdentifiers, Visitable};

use crate::NodeSet;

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

impl Edge {
    /// An edge that is the outcome of no test.
    pub fn plain(from: NodeId, to: NodeId) -> Self {
        Self { from, to, when: None, never: false }
    }
}

/// A directed graph with initial and final nodes, in which no two edges join the same pair of nodes.
///
/// It implements petgraph's traits, so petgraph's algorithms run on it.
///
/// ```
/// use cfgtest_graph::{FlowGraph, NodeId};
///
/// let graph = FlowGraph::from_pairs(3, &[(0, 1), (0, 2), (1, 2)]);
/// assert_eq!(graph.predecessors(NodeId(2)), [NodeId(0), NodeId(1)]);
/// ```
#[derive(Clone, Debug)]
pub struct FlowGraph {
    node_count: usize,
    edges: Vec<Edge>,
    /// The successors of each node, the predecessors of each, the initial nodes and the final ones.
    /// One allocation holds them all, as a scan builds tens of thousands of tiny graphs.
    lists: Vec<NodeId>,
    /// Where each of those lists starts, and where the last ends.
    starts: Vec<u32>,
}

impl FlowGraph {
    /// Makes a graph of the nodes `0..node_count`. A node's edges keep the order in which they are given.
    pub fn new(node_count: usize, mut edges: Vec<Edge>, initial: &[NodeId], finals: &[NodeId]) -> Self {
        edges.sort_by_key(|edge| edge.from);
        let mut starts = vec![0; 2 * node_count + 3];
        for edge in &edges {
            starts[edge.from.index()] += 1;
            starts[node_count + edge.to.index()] += 1;
        }
        // Each entry first marks the end of its list, and moves to the start as the list is filled.
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut lists = Vec::with_capacity(2 * edges.len() + initial.len() + finals.len());
        lists.resize(2 * edges.len(), NodeId(0));
        for edge in edges.iter().rev() {
            for (list, node) in [(edge.from.index(), edge.to), (node_count + edge.to.index(), edge.from)] {
                starts[list] -= 1;
                lists[starts[list] as usize] = node;
            }
        }
        for (list, nodes) in [(1, initial), (2, finals)] {
            let start = lists.len();
            lists.extend_from_slice(nodes);
            lists[start..].sort_unstable();
            starts[2 * node_count + list] = lists.len() as u32;
        }
        Self { node_count, edges, lists, starts }
    }

    /// Makes a graph of plain edges, whose first node is initial and whose last is final.
    pub fn from_pairs(node_count: usize, pairs: &[(u32, u32)]) -> Self {
        let edges = pairs.iter().map(|&(from, to)| Edge::plain(NodeId(from), NodeId(to))).collect();
        Self::new(node_count, edges, &[NodeId(0)], &[NodeId(node_count as u32 - 1)])
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.node_count
    }

    /// Every node, in order.
    pub fn nodes(&self) -> Nodes {
        (0..self.node_count as u32).map(NodeId)
    }

    /// Every edge, sorted by where it starts.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The edges out of `node`.
    pub fn edges_from(&self, node: NodeId) -> &[Edge] {
        &self.edges[self.edge_range(node)]
    }

    /// Where the edges out of `node` stand in [`edges`](Self::edges).
    pub fn edge_range(&self, node: NodeId) -> Range<usize> {
        self.range(node.index())
    }

    /// Where the edge between two nodes stands in [`edges`](Self::edges), if there is one.
    pub fn edge_index(&self, from: NodeId, to: NodeId) -> Option<usize> {
        let offset = self.successors(from).iter().position(|&next| next == to)?;
        Some(self.edge_range(from).start + offset)
    }

    /// The edge between two nodes, if there is one.
    pub fn edge(&self, from: NodeId, to: NodeId) -> Option<&Edge> {
        self.edge_index(from, to).map(|index| &self.edges[index])
    }

    /// The edge that the test `node` takes on the outcome `side`.
    pub fn outcome(&self, node: NodeId, side: Side) -> Option<&Edge> {
        self.edges_from(node).iter().find(|edge| edge.when == Some(side))
    }

    /// The nodes to which `node` has an edge, in the order of its edges.
    pub fn successors(&self, node: NodeId) -> &[NodeId] {
        &self.lists[self.range(node.index())]
    }

    /// The nodes that have an edge to `node`, in order.
    pub fn predecessors(&self, node: NodeId) -> &[NodeId] {
        &self.lists[self.range(self.node_count + node.index())]
    }

    /// The nodes at which a test path may start, in order.
    pub fn initial(&self) -> &[NodeId] {
        &self.lists[self.range(2 * self.node_count)]
    }

    /// The nodes at which a test path may end, in order.
    pub fn finals(&self) -> &[NodeId] {
        &self.lists[self.range(2 * self.node_count + 1)]
    }

    /// Whether a test path may start at `node`.
    pub fn is_initial(&self, node: NodeId) -> bool {
        self.initial().binary_search(&node).is_ok()
    }

    /// Whether a test path may end at `node`.
    pub fn is_final(&self, node: NodeId) -> bool {
        self.finals().binary_search(&node).is_ok()
    }

    /// Whether the graph has one initial node and one final node, which every node reaches.
    pub fn is_single_entry_single_exit(&self) -> bool {
        self.initial().len() == 1
            && self.finals().len() == 1
            && self.reached_from(self.initial()).is_full()
            && self.reaching(self.finals()).is_full()
    }

    /// The nodes to which a path leads from one of `starts`, which are among them.
    pub fn reached_from(&self, starts: &[NodeId]) -> NodeSet {
        self.closure(starts, Self::successors)
    }

    /// The nodes from which a path leads to one of `ends`, which are among them.
    pub fn reaching(&self, ends: &[NodeId]) -> NodeSet {
        self.closure(ends, Self::predecessors)
    }

    /// The nodes that no initial node reaches.
    pub fn unreachable(&self) -> Vec<NodeId> {
        let reached = self.reached_from(self.initial());
        self.nodes().filter(|&node| !reached.contains(node)).collect()
    }

    /// The same nodes and ends with only the edges that `keep` accepts.
    pub fn with_edges(&self, keep: impl FnMut(&Edge) -> bool) -> Self {
        let edges = self.edges.iter().copied().filter(keep).collect();
        Self::new(self.node_count, edges, self.initial(), self.finals())
    }

    fn closure(&self, starts: &[NodeId], step: fn(&Self, NodeId) -> &[NodeId]) -> NodeSet {
        let mut seen = NodeSet::new(self.node_count);
        let mut stack = starts.to_vec();
        while let Some(node) = stack.pop() {
            if seen.insert(node) {
                stack.extend_from_slice(step(self, node));
            }
        }
        seen
    }

    fn range(&self, list: usize) -> Range<usize> {
        self.starts[list] as usize..self.starts[list + 1] as usize
    }
}

/// The nodes of a graph, in order.
pub type Nodes = Map<Range<u32>, fn(u32) -> NodeId>;

impl GraphBase for FlowGraph {
    type NodeId = NodeId;
    type EdgeId = (NodeId, NodeId);
}

impl Visitable for FlowGraph {
    type Map = NodeSet;

    fn visit_map(&self) -> NodeSet {
        NodeSet::new(self.node_count)
    }

    fn reset_map(&self, map: &mut NodeSet) {
        *map = self.visit_map();
    }
}

impl IntoNodeIdentifiers for &FlowGraph {
    type NodeIdentifiers = Nodes;

    fn node_identifiers(self) -> Nodes {
        self.nodes()
    }
}

impl<'a> IntoNeighbors for &'a FlowGraph {
    type Neighbors = Copied<slice::Iter<'a, NodeId>>;

    fn neighbors(self, node: NodeId) -> Self::Neighbors {
        self.successors(node).iter().copied()
    }
}

impl IntoNeighborsDirected for &FlowGraph {
    type NeighborsDirected = Self::Neighbors;

    fn neighbors_directed(self, node: NodeId, direction: Direction) -> Self::Neighbors {
        match direction {
            Direction::Outgoing => self.successors(node).iter().copied(),
            Direction::Incoming => self.predecessors(node).iter().copied(),
        }
    }
}
