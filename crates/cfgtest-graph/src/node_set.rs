//! Sets of nodes.

use fixedbitset::FixedBitSet;
use petgraph::visit::VisitMap;

use crate::NodeId;

/// A set of the nodes of one graph.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeSet(FixedBitSet);

impl NodeSet {
    /// The empty set, for a graph of `node_count` nodes.
    pub fn new(node_count: usize) -> Self {
        Self(FixedBitSet::with_capacity(node_count))
    }

    /// Whether `node` is in the set.
    pub fn contains(&self, node: NodeId) -> bool {
        self.0.contains(node.index())
    }

    /// Adds `node`, and says whether it is new.
    pub fn insert(&mut self, node: NodeId) -> bool {
        !self.0.put(node.index())
    }

    /// Takes `node` out.
    pub fn remove(&mut self, node: NodeId) {
        self.0.remove(node.index());
    }

    /// Takes out the nodes that `other` lacks.
    pub fn intersect_with(&mut self, other: &Self) {
        self.0.intersect_with(&other.0);
    }

    /// Whether every node of the graph is in the set.
    pub fn is_full(&self) -> bool {
        self.0.is_full()
    }

    /// The nodes of the set, in order.
    pub fn iter(&self) -> impl Iterator<Item = NodeId> {
        self.0.ones().map(|index| NodeId(index as u32))
    }
}

impl VisitMap<NodeId> for NodeSet {
    fn visit(&mut self, node: NodeId) -> bool {
        self.insert(node)
    }

    fn is_visited(&self, node: &NodeId) -> bool {
        self.contains(*node)
    }

    fn unvisit(&mut self, node: NodeId) -> bool {
        let was_visited = self.contains(node);
        self.remove(node);
        was_visited
    }
}
