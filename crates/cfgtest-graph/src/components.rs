//! Strongly connected components. A path that leaves one never comes back to it.

use petgraph::algo::kosaraju_scc;

use crate::{FlowGraph, NodeId};

/// The component of each node, numbered so that no edge leads to a lower one.
pub(crate) struct Components {
    of_node: Vec<u32>,
    is_cyclic: Vec<bool>,
}

impl Components {
    pub(crate) fn new(graph: &FlowGraph) -> Self {
        // Unlike petgraph's `tarjan_scc`, this does not recurse.
        let components = kosaraju_scc(graph);
        let mut of_node = vec![0; graph.node_count()];
        let mut is_cyclic = Vec::with_capacity(components.len());
        for (id, nodes) in components.iter().rev().enumerate() {
            nodes.iter().for_each(|node| of_node[node.index()] = id as u32);
            is_cyclic.push(nodes.len() > 1 || graph.edge_index(nodes[0], nodes[0]).is_some());
        }
        Self { of_node, is_cyclic }
    }

    pub(crate) fn len(&self) -> usize {
        self.is_cyclic.len()
    }

    #[inline]
    pub(crate) fn of(&self, node: NodeId) -> u32 {
        self.of_node[node.index()]
    }

    #[inline]
    pub(crate) fn together(&self, a: NodeId, b: NodeId) -> bool {
        self.of(a) == self.of(b)
    }

    #[inline]
    pub(crate) fn is_on_cycle(&self, node: NodeId) -> bool {
        self.is_cyclic[self.of(node) as usize]
    }
}
