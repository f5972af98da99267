//! The fewest walks through an acyclic network that use certain of its arcs.
//!
//! Any flow that uses them is found first. Dinic's algorithm then sends as much of it as it can back from the
//! sink to the source.

use crate::{Edge, FlowGraph, NodeId};

const UNREACHED: u32 = u32::MAX;

/// Vertex 0 is the source and the last one the sink. Each arc leads to a later vertex, lies on a walk from
/// source to sink, and has no limit on its flow.
pub(super) struct Network<L> {
    graph: FlowGraph,
    labels: Vec<L>,
    is_required: Vec<bool>,
    /// The flow on each arc beyond what is required.
    spare: Vec<u32>,
}

/// A way to move flow towards the source: by lowering that on an arc, or by raising it.
#[derive(Clone, Copy)]
struct Move {
    arc: usize,
    to: NodeId,
    lowers: bool,
}

impl<L: Copy> Network<L> {
    pub(super) fn new(sink: u32, mut arcs: Vec<(u32, u32, L)>, is_required: impl Fn(&L) -> bool) -> Self {
        arcs.sort_by_key(|&(from, to, _)| (from, to));
        arcs.dedup_by_key(|&mut (from, to, _)| (from, to));
        let edges = arcs.iter().map(|&(from, to, _)| Edge::plain(NodeId(from), NodeId(to))).collect();
        let graph = FlowGraph::new(sink as usize + 1, edges, &[NodeId(0)], &[NodeId(sink)]);
        let labels: Vec<_> = arcs.into_iter().map(|(_, _, label)| label).collect();
        Self {
            graph,
            is_required: labels.iter().map(is_required).collect(),
            spare: vec![0; labels.len()],
            labels,
        }
    }

    /// The labels along each walk of a least flow.
    pub(super) fn least_flow(mut self) -> impl Iterator<Item = Vec<L>> {
        self.balance();
        while let Some(levels) = self.levels() {
            self.send_back(&levels);
        }
        let mut flow = self.spare;
        flow.iter_mut().zip(self.is_required).for_each(|(flow, is_required)| *flow += u32::from(is_required));
        let graph = self.graph;
        let mut untried: Vec<_> = graph.nodes().map(|vertex| graph.edge_range(vertex)).collect();
        std::iter::from_fn(move || {
            let (mut vertex, mut walk) = (NodeId(0), Vec::new());
            while !graph.is_final(vertex) {
                let arcs = &mut untried[vertex.index()];
                arcs.start = arcs.clone().find(|&arc| flow[arc] > 0)?;
                flow[arcs.start] -= 1;
                walk.push(self.labels[arcs.start]);
                vertex = graph.edges()[arcs.start].to;
            }
            Some(walk)
        })
    }

    /// Carries what leaves each required arc on to the sink, and fetches what enters it from the source.
    fn balance(&mut self) {
        let graph = &self.graph;
        let mut surplus = vec![0i64; graph.node_count()];
        for (edge, _) in graph.edges().iter().zip(&self.is_required).filter(|(_, is_required)| **is_required)
        {
            surplus[edge.from.index()] -= 1;
            surplus[edge.to.index()] += 1;
        }
        let forward = graph.nodes().map(|vertex| (vertex, graph.edge_range(vertex).next(), 1));
        let into = |vertex| graph.edges_into(vertex).first().map(|&arc| arc as usize);
        for (vertex, arc, sign) in forward.chain(graph.nodes().rev().map(|vertex| (vertex, into(vertex), -1)))
        {
            let amount = sign * surplus[vertex.index()];
            if let Some(arc) = arc.filter(|_| amount > 0) {
                self.spare[arc] += amount as u32;
                surplus[graph.edges()[arc].from.index()] -= amount;
                surplus[graph.edges()[arc].to.index()] += amount;
            }
        }
    }

    /// The `nth` move from `vertex`, whether or not it is possible now.
    fn nth_move(&self, vertex: NodeId, nth: usize) -> Option<Move> {
        let into = self.graph.edges_into(vertex);
        if let Some(&arc) = into.get(nth) {
            return Some(Move { arc: arc as usize, to: self.graph.predecessors(vertex)[nth], lowers: true });
        }
        let to = *self.graph.successors(vertex).get(nth - into.len())?;
        Some(Move { arc: self.graph.edge_range(vertex).start + nth - into.len(), to, lowers: false })
    }

    fn room(&self, step: Move) -> u32 {
        if step.lowers { self.spare[step.arc] } else { u32::MAX }
    }

    /// How many moves each vertex is from the sink, if the source can be reached at all.
    fn levels(&self) -> Option<Vec<u32>> {
        let mut levels = vec![UNREACHED; self.graph.node_count()];
        let mut queue = self.graph.finals().to_vec();
        levels[queue[0].index()] = 0;
        let mut head = 0;
        while levels[0] == UNREACHED {
            let vertex = *queue.get(head)?;
            for step in (0..).map_while(|nth| self.nth_move(vertex, nth)) {
                if self.room(step) > 0 && levels[step.to.index()] == UNREACHED {
                    levels[step.to.index()] = levels[vertex.index()] + 1;
                    queue.push(step.to);
                }
            }
            head += 1;
        }
        Some(levels)
    }

    /// Sends flow back until every route that climbs the levels is blocked.
    fn send_back(&mut self, levels: &[u32]) {
        let sink = self.graph.finals()[0];
        let mut tried = vec![0; self.graph.node_count()];
        let mut route: Vec<Move> = Vec::new();
        loop {
            let vertex = route.last().map_or(sink, |step| step.to);
            if vertex == NodeId(0) {
                self.send_along(&mut route);
                continue;
            }
            let climbs = |step: Move| levels[step.to.index()] == levels[vertex.index()] + 1;
            match self.nth_move(vertex, tried[vertex.index()]) {
                Some(step) if self.room(step) > 0 && climbs(step) => route.push(step),
                Some(_) => tried[vertex.index()] += 1,
                None if route.pop().is_none() => return,
                None => tried[route.last().map_or(sink, |step| step.to).index()] += 1,
            }
        }
    }

    /// Fills `route`, and cuts it back to its first move that is now blocked.
    fn send_along(&mut self, route: &mut Vec<Move>) {
        let amount = route.iter().map(|&step| self.room(step)).min().unwrap_or(0);
        for step in route.iter() {
            let spare = &mut self.spare[step.arc];
            *spare = if step.lowers { *spare - amount } else { *spare + amount };
        }
        route.truncate(route.iter().position(|&step| self.room(step) == 0).unwrap_or(0));
    }
}
