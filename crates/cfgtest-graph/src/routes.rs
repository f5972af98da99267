//! Shortest paths.

use crate::marks::Marks;
use crate::{Edge, FlowGraph, NodeId, Path};

const UNREACHED: u32 = u32::MAX;

/// A shortest path between each node and the nearest of some ends. It takes as few `never` edges as it can.
pub(crate) struct Routes {
    /// Each node's neighbour on the way to an end. An end has itself.
    next: Vec<NodeId>,
    /// Nearer nodes have lower ranks.
    rank: Vec<u32>,
}

impl Routes {
    /// Routes that start at one of `starts`.
    pub(crate) fn from(graph: &FlowGraph, starts: &[NodeId]) -> Self {
        Self::new(graph, starts, |node| graph.edges_from(node).iter().map(|edge| (edge.to, edge)))
    }

    /// Routes that end at one of `ends`.
    pub(crate) fn to(graph: &FlowGraph, ends: &[NodeId]) -> Self {
        let edges = |node| graph.edges_into(node).iter().map(|&index| &graph.edges()[index as usize]);
        Self::new(graph, ends, |node| edges(node).map(|edge| (edge.from, edge)))
    }

    fn new<'a, I>(graph: &FlowGraph, ends: &[NodeId], neighbours: impl Fn(NodeId) -> I) -> Self
    where
        I: Iterator<Item = (NodeId, &'a Edge)>,
    {
        let mut routes = Self { next: graph.nodes().collect(), rank: vec![UNREACHED; graph.node_count()] };
        let mut queue = Vec::with_capacity(graph.edges().len() + ends.len());
        queue.extend(ends.iter().map(|&end| (end, end)));
        let (mut head, mut last_resort) = (0, Vec::new());
        while let Some(&(node, next)) = queue.get(head) {
            if !routes.reaches(node) {
                (routes.next[node.index()], routes.rank[node.index()]) = (next, head as u32);
                for (neighbour, edge) in neighbours(node) {
                    if edge.never { &mut last_resort } else { &mut queue }.push((neighbour, node));
                }
            }
            head += 1;
            if head == queue.len() {
                queue.append(&mut last_resort);
            }
        }
        routes
    }

    pub(crate) fn reaches(&self, node: NodeId) -> bool {
        self.rank(node) != UNREACHED
    }

    pub(crate) fn rank(&self, node: NodeId) -> u32 {
        self.rank[node.index()]
    }

    /// The nodes after `node` on the way to its end.
    pub(crate) fn beyond(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let step = |&node: &NodeId| Some(self.next[node.index()]).filter(|&next| next != node);
        std::iter::successors(step(&node), step)
    }
}

/// The shortest ways in and out of a graph.
pub(crate) struct Approaches {
    pub(crate) from_start: Routes,
    pub(crate) to_end: Routes,
}

impl Approaches {
    pub(crate) fn new(graph: &FlowGraph) -> Self {
        Self { from_start: Routes::from(graph, graph.initial()), to_end: Routes::to(graph, graph.finals()) }
    }

    /// Whether some test path holds `path`.
    pub(crate) fn can_complete(&self, path: &[NodeId]) -> bool {
        let ends = path.first().zip(path.last());
        ends.is_some_and(|(&first, &last)| self.from_start.reaches(first) && self.to_end.reaches(last))
    }

    /// The shortest test path that holds `path`, given that there is one.
    pub(crate) fn complete(&self, path: &[NodeId]) -> Path {
        let mut whole: Path = self.from_start.beyond(path[0]).collect();
        whole.reverse();
        whole.extend_from_slice(path);
        whole.extend(self.to_end.beyond(path[path.len() - 1]));
        whole
    }
}

/// Breadth-first searches that share their memory, so that each costs only what it visits.
#[derive(Default)]
pub(crate) struct Finder {
    seen: Marks,
    /// Each node found, with the index of the entry that it was found from.
    queue: Vec<(NodeId, usize)>,
    /// How many edges one search may look at, if not all.
    reach: Option<usize>,
}

impl Finder {
    /// One whose searches give up after looking at `reach` edges.
    pub(crate) fn with_reach(reach: usize) -> Self {
        Self { reach: Some(reach), ..Self::default() }
    }

    /// The nodes after `from` on a shortest path, of one edge or more, to a goal.
    /// The path keeps to edges that `may_take` accepts, which is asked only about those to a new node.
    pub(crate) fn find(
        &mut self,
        graph: &FlowGraph,
        from: NodeId,
        mut may_take: impl FnMut(NodeId, NodeId) -> bool,
        is_goal: impl Fn(NodeId) -> bool,
    ) -> Option<Path> {
        self.seen.reset(graph.node_count());
        self.queue.clear();
        self.queue.push((from, 0));
        let mut edges_left = self.reach.unwrap_or(usize::MAX);
        for head in 0.. {
            let node = self.queue.get(head)?.0;
            for &next in graph.successors(node) {
                edges_left = edges_left.checked_sub(1)?;
                if !self.seen.contains(next.index()) && may_take(node, next) {
                    self.seen.insert(next.index());
                    self.queue.push((next, head));
                    if is_goal(next) {
                        return Some(path_to(&self.queue, self.queue.len() - 1).split_off(1));
                    }
                }
            }
        }
        None
    }
}

/// The path to an entry of a search's queue, from an entry that was found from itself.
pub(crate) fn path_to(queue: &[(NodeId, usize)], entry: usize) -> Path {
    let entries = std::iter::successors(Some(entry), |&at| Some(queue[at].1).filter(|&from| from != at));
    let mut path: Path = entries.map(|at| queue[at].0).collect();
    path.reverse();
    path
}
