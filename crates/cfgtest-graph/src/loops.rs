//! The loops of a graph: each a header with all its back edges.

use petgraph::visit::DfsPostOrder;

use crate::marks::Marks;
use crate::{FlowGraph, NodeId};

impl FlowGraph {
    /// For each of [`edges`](Self::edges), whether it closes a cycle in a depth-first search from the initial
    /// nodes, and then from any node left.
    pub fn back_edges(&self) -> Vec<bool> {
        let mut search = DfsPostOrder::empty(self);
        let (mut finish_times, mut clock) = (vec![0; self.node_count()], 0);
        for start in self.initial().iter().copied().chain(self.nodes()) {
            search.move_to(start);
            while let Some(node) = search.next(self) {
                clock += 1;
                finish_times[node.index()] = clock;
            }
        }
        self.edges()
            .iter()
            .map(|edge| finish_times[edge.to.index()] >= finish_times[edge.from.index()])
            .collect()
    }
}

/// The loops of a graph in which each has one entry.
pub(crate) struct Loops {
    /// The reachable nodes, in an order in which only back edges lead backwards.
    pub(crate) order: Vec<NodeId>,
    /// Each loop's nodes in that order, so its header first. A loop comes before those around it.
    pub(crate) bodies: Vec<Vec<NodeId>>,
    position: Vec<usize>,
}

impl Loops {
    /// Fails if a loop has several entries. Only what the first initial node reaches may have edges.
    pub(crate) fn new(graph: &FlowGraph) -> Option<Self> {
        let mut search = DfsPostOrder::new(graph, graph.initial()[0]);
        let mut order: Vec<_> = std::iter::from_fn(|| search.next(graph)).collect();
        order.reverse();
        let mut position = vec![0; graph.node_count()];
        order.iter().enumerate().for_each(|(index, node)| position[node.index()] = index);
        let mut loops = Self { order, bodies: Vec::new(), position };
        let mut seen = Marks::default();
        for index in (0..loops.order.len()).rev() {
            let header = loops.order[index];
            if loops.latches(graph, header).next().is_some() {
                loops.bodies.push(loops.body(graph, header, &mut seen)?);
            }
        }
        Some(loops)
    }

    pub(crate) fn is_back_edge(&self, from: NodeId, to: NodeId) -> bool {
        self.position[to.index()] <= self.position[from.index()]
    }

    /// The headers of the loops that hold `node`.
    pub(crate) fn around(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let position = |node: &NodeId| self.position[node.index()];
        let holds = move |body: &&Vec<NodeId>| body.binary_search_by_key(&position(&node), position).is_ok();
        self.bodies.iter().filter(holds).map(|body| body[0])
    }

    /// The nodes that have a back edge to `header`.
    pub(crate) fn latches(&self, graph: &FlowGraph, header: NodeId) -> impl Iterator<Item = NodeId> {
        graph.predecessors(header).iter().copied().filter(move |&from| self.is_back_edge(from, header))
    }

    fn body(&self, graph: &FlowGraph, header: NodeId, seen: &mut Marks) -> Option<Vec<NodeId>> {
        seen.reset(graph.node_count());
        seen.insert(header.index());
        let mut body = vec![header];
        let mut stack: Vec<_> = self.latches(graph, header).collect();
        while let Some(node) = stack.pop() {
            if self.position[node.index()] < self.position[header.index()] {
                return None;
            }
            if seen.insert(node.index()) {
                body.push(node);
                stack.extend_from_slice(graph.predecessors(node));
            }
        }
        body.sort_unstable_by_key(|node| self.position[node.index()]);
        Some(body)
    }
}
