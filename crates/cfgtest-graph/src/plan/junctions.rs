//! The ways in which paths that must be toured can follow or overlap one another, as a graph.
//!
//! Its nodes are some states of the paths' automaton, each of which stands for the start of a path. From one, a walk
//! can *climb* along that path, or forget how it began and *drop* to an end of it. The states of single nodes are
//! joined by the graph's own edges. So a test path tours some of the paths exactly when a walk visits their states.

use std::borrow::Cow;

use crate::automaton::{Automaton, State};
use crate::components::Components;
use crate::{Edge, FlowGraph, NodeId, NodeSet, Path, Subject};

const NONE: NodeId = NodeId(u32::MAX);

pub(super) struct Junctions<'a> {
    /// Its first nodes are those of the subject's graph.
    pub graph: FlowGraph,
    /// The junctions of the paths that are part of no other. Touring those tours the rest.
    pub goals: NodeSet,
    own_nodes: usize,
    /// For each junction, the one from which a walk climbs to it, and the nodes that this takes.
    climbs: Vec<(NodeId, &'a [NodeId])>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step<'a> {
    /// These nodes of a path.
    Climb(&'a [NodeId]),
    /// An edge of the subject's graph.
    Move,
    Drop,
}

impl<'a> Junctions<'a> {
    /// `automaton` is that of `paths`. No walk takes an edge that the subject's filter forbids.
    pub fn new(subject: &Subject<'_>, automaton: &Automaton, paths: &'a [Cow<'_, [NodeId]>]) -> Self {
        let allowed = subject.graph.with_edges(|edge| !subject.sieve().forbids(&[edge.from, edge.to]));
        let mut longest = longest_paths(automaton, paths);
        longest.retain(|(path, _)| !subject.sieve().forbids(path));
        let states = chosen_states(&allowed, automaton, &longest);
        let count = states.iter().count();
        let mut junction = vec![NONE; automaton.len()];
        // Shortest first. Goals are swept in this order, so those round one cycle follow each other.
        let in_order = automaton.order.iter().filter(|&&state| states.contains(NodeId(state)));
        in_order.zip(0..).for_each(|(&state, id)| junction[state as usize] = NodeId(id));

        let (mut goals, mut climbs) = (NodeSet::new(count), vec![(NONE, &[][..]); count]);
        for &(path, end) in &longest {
            goals.insert(junction[end as usize]);
            let (mut below, mut from) = (junction[end as usize], path.len());
            // Paths share their starts, so most of these stop early.
            for (length, state) in (1..path.len()).rev().zip(automaton.starts_of(end)) {
                let here = junction[state as usize];
                if here != NONE {
                    climbs[below.index()] = (here, &path[length..from]);
                    (below, from) = (here, length);
                    if climbs[here.index()].0 != NONE {
                        break;
                    }
                }
            }
        }
        let up = climbs.iter().zip(0..).filter(|((from, _), _)| *from != NONE);
        let mut edges: Vec<_> = up.map(|(&(from, _), to)| Edge::plain(from, NodeId(to))).collect();
        // From here on, any other state stands for the longest of its ends that is a junction.
        for &state in &automaton.order {
            let Some(end) = automaton.shorter(state).map(|end| junction[end as usize]) else { continue };
            match &mut junction[state as usize] {
                own if *own == NONE => *own = end,
                own => edges.push(Edge::plain(*own, end)),
            }
        }
        edges.extend(allowed.edges().iter().map(|edge| Edge::plain(edge.from, edge.to)));
        let graph = FlowGraph::new(count, edges, allowed.initial(), allowed.finals());
        Self { graph, goals, own_nodes: allowed.node_count(), climbs }
    }

    /// What the edge between two junctions stands for.
    pub fn step(&self, from: NodeId, to: NodeId) -> Step<'a> {
        match self.climbs[to.index()] {
            (below, nodes) if below == from => Step::Climb(nodes),
            _ if from.index() < self.own_nodes => Step::Move,
            _ => Step::Drop,
        }
    }

    /// The test path that a walk from an initial junction stands for.
    pub fn path_of(&self, walk: &[NodeId]) -> Path {
        let parts = walk.windows(2).map(|edge| match self.step(edge[0], edge[1]) {
            Step::Climb(nodes) => nodes,
            Step::Move => &edge[1..],
            Step::Drop => &[],
        });
        let mut path = Path::with_capacity(1 + parts.clone().map(<[_]>::len).sum::<usize>());
        path.push(walk[0]);
        parts.for_each(|nodes| path.extend_from_slice(nodes));
        path
    }
}

/// The paths that are part of no other, each with its state.
fn longest_paths<'a>(automaton: &Automaton, paths: &'a [Cow<'_, [NodeId]>]) -> Vec<(&'a [NodeId], State)> {
    let mut is_an_end = NodeSet::new(automaton.len());
    let ends = (0..automaton.len() as State).filter_map(|state| automaton.shorter(state));
    ends.for_each(|end| _ = is_an_end.insert(NodeId(end)));
    let is_longest = |&state: &State| !automaton.has_children(state) && !is_an_end.contains(NodeId(state));
    let states = paths.iter().zip(&automaton.ends);
    states.filter_map(|(path, state)| Some((&**path, state.filter(is_longest)?))).collect()
}

/// The states of single nodes, of `paths` and of their ends.
///
/// After a path that stays in one component, any other that starts there can be toured from its start. An overlap
/// only saves steps, so only the longest end is taken. All of them would be most of the automaton.
fn chosen_states(graph: &FlowGraph, automaton: &Automaton, paths: &[(&[NodeId], State)]) -> NodeSet {
    let components = Components::new(graph);
    let (mut states, mut with_all_ends) = (NodeSet::new(automaton.len()), NodeSet::new(automaton.len()));
    graph.nodes().for_each(|node| _ = states.insert(node));
    for &(path, state) in paths {
        let stays = components.together(path[0], path[path.len() - 1]);
        let ends = std::iter::successors(Some(state), |&state| automaton.shorter(state)).map(NodeId);
        let wanted = ends
            .enumerate()
            .take_while(|&(nth, end)| if stays { nth < 2 } else { with_all_ends.insert(end) });
        wanted.for_each(|(_, end)| _ = states.insert(end));
    }
    states
}
