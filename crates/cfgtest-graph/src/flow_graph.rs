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
    #[inline]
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

impl From<bool> for Side {
    fn from(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }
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
    /// For each entry of the lists of predecessors, the index of its edge.
    incoming: Vec<u32>,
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
        let mut incoming = vec![0; edges.len()];
        for (index, edge) in edges.iter().enumerate().rev() {
            starts[edge.from.index()] -= 1;
            lists[index] = edge.to;
            let slot = &mut starts[node_count + edge.to.index()];
            *slot -= 1;
            lists[*slot as usize] = edge.from;
            incoming[*slot as usize - edges.len()] = index as u32;
        }
        for (list, nodes) in [(1, initial), (2, finals)] {
            let start = lists.len();
            lists.extend_from_slice(nodes);
            lists[start..].sort_unstable();
            starts[2 * node_count + list] = lists.len() as u32;
        }
        Self { node_count, edges, lists, starts, incoming }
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
    #[inline]
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The edges out of `node`.
    #[inline]
    pub fn edges_from(&self, node: NodeId) -> &[Edge] {
        &self.edges[self.edge_range(node)]
    }

    /// Where the edges out of `node` stand in [`edges`](Self::edges).
    #[inline]
    pub fn edge_range(&self, node: NodeId) -> Range<usize> {
        self.range(node.index())
    }

    /// Where the edge between two nodes stands in [`edges`](Self::edges), if there is one.
    #[inline]
    pub fn edge_index(&self, from: NodeId, to: NodeId) -> Option<usize> {
        let offset = self.predecessors(to).binary_search(&from).ok()?;
        Some(self.edges_into(to)[offset] as usize)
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
    #[inline]
    pub fn successors(&self, node: NodeId) -> &[NodeId] {
        &self.lists[self.range(node.index())]
    }

    /// The nodes that have an edge to `node`, in order.
    #[inline]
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

    /// Whether the graph has one initial node and one final node, and every node lies on a path between them.
    pub fn is_single_entry_single_exit(&self) -> bool {
        self.initial().len() == 1 && self.finals().len() == 1 && self.on_test_paths().is_full()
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
        let reached = self.reachable();
        self.nodes().filter(|&node| !reached.contains(node)).collect()
    }

    /// The same nodes and ends with only the edges that `keep` accepts.
    pub fn with_edges(&self, keep: impl FnMut(&Edge) -> bool) -> Self {
        let edges = self.edges.iter().copied().filter(keep).collect();
        Self::new(self.node_count, edges, self.initial(), self.finals())
    }

    /// Where the edges into `node` stand in [`edges`](Self::edges).
    pub(crate) fn edges_into(&self, node: NodeId) -> &[u32] {
        let range = self.range(self.node_count + node.index());
        &self.incoming[range.start - self.edges.len()..range.end - self.edges.len()]
    }

    /// The part on `nodes` with two more: a source before its initial nodes, and a sink after `ends`.
    /// The other nodes keep their ids and have no edges.
    pub(crate) fn joined(&self, nodes: &NodeSet, ends: &[NodeId]) -> Self {
        let [source, sink] = [0, 1].map(|extra| NodeId(self.node_count as u32 + extra));
        let inner = self.edges.iter().filter(|edge| nodes.contains(edge.from) && nodes.contains(edge.to));
        let first = self.initial().iter().filter(|&&node| nodes.contains(node));
        let last = ends.iter().filter(|&&node| nodes.contains(node));
        let edges = inner
            .copied()
            .chain(first.map(|&node| Edge::plain(source, node)))
            .chain(last.map(|&node| Edge::plain(node, sink)));
        Self::new(self.node_count + 2, edges.collect(), &[source], &[sink])
    }

    /// The nodes that an initial node reaches.
    pub(crate) fn reachable(&self) -> NodeSet {
        self.reached_from(self.initial())
    }

    /// The nodes that lie on some test path.
    pub(crate) fn on_test_paths(&self) -> NodeSet {
        let mut nodes = self.reachable();
        nodes.intersect_with(&self.reaching(self.finals()));
        nodes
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

    #[inline]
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
