//! The least number of test paths that tour some paths.
//!
//! The automaton of the paths has a state for each, which a walk visits exactly when it tours that path. One
//! walk can visit all of a strongly connected component, so what is left is to cover the components that hold
//! such a state with the fewest walks: a minimum flow.

use super::min_flow::Network;
use crate::automaton::{Automaton, State};
use crate::components::Components;
use crate::routes::{Finder, Routes};
use crate::{Edge, FlowGraph, NodeId, NodeSet, Path, Subject};

/// How many states all the searches for a nearest goal may visit together, and the least that each may.
const SEARCH_BUDGET: usize = 8_000_000;
const LEAST_SEARCH: usize = 32;

/// The paths take no edge that the filter forbids, so they may leave some of `automaton` out.
pub(super) fn test_paths(subject: &Subject<'_>, automaton: &Automaton) -> Vec<Path> {
    let states = state_graph(subject, automaton);
    let (components, useful) = (Components::new(&states), states.on_test_paths());
    let mut goals = goals(automaton);
    goals.intersect_with(&useful);
    let mut goals_in = vec![Vec::new(); components.len()];
    goals.iter().for_each(|goal| goals_in[components.of(goal) as usize].push(goal));
    let walks = network(&states, &useful, &components, &goals_in).least_flow();
    let reach = LEAST_SEARCH.max(SEARCH_BUDGET / automaton.ends.len().max(1));
    let (finder, hubs, walk) = Default::default();
    let mut guide =
        Guide { states: &states, components: &components, goals, goals_in, reach, finder, hubs, walk };
    walks.map(|legs| nodes_of(automaton, guide.follow(&legs))).collect()
}

/// A state that no path goes on from moves like its longest end, so its one edge leads there.
fn moves_like(automaton: &Automaton, state: State) -> Option<State> {
    automaton.shorter(state).filter(|_| !automaton.has_children(state))
}

/// The automaton as a graph, with a node for each state.
fn state_graph(subject: &Subject<'_>, automaton: &Automaton) -> FlowGraph {
    let (graph, sieve) = (subject.graph, subject.sieve());
    let states = 0..automaton.len() as State;
    let mut edges = Vec::new();
    for state in states.clone() {
        let edge = |&to: &State| Edge::plain(NodeId(state), NodeId(to));
        let is_allowed = |&&to: &&State| !sieve.forbids(&[automaton.node(state), automaton.node(to)]);
        match moves_like(automaton, state) {
            Some(shorter) => edges.push(edge(&shorter)),
            None => edges.extend(automaton.moves(graph, state).iter().filter(is_allowed).map(edge)),
        }
    }
    let finals: Vec<_> = states.filter(|&state| graph.is_final(automaton.node(state))).map(NodeId).collect();
    FlowGraph::new(automaton.len(), edges, graph.initial(), &finals)
}

fn nodes_of(automaton: &Automaton, walk: &[NodeId]) -> Path {
    let moves =
        walk.windows(2).filter(|step| moves_like(automaton, step[0].0).is_none()).map(|step| &step[1]);
    walk.first().into_iter().chain(moves).map(|state| automaton.node(state.0)).collect()
}

/// The states of the paths that are part of no other. Touring those tours the rest.
fn goals(automaton: &Automaton) -> NodeSet {
    let mut goals = NodeSet::new(automaton.len());
    for &end in automaton.ends.iter().flatten().filter(|&&end| !automaton.has_children(end)) {
        goals.insert(NodeId(end));
    }
    automaton
        .order
        .iter()
        .filter_map(|&state| automaton.shorter(state))
        .for_each(|end| goals.remove(NodeId(end)));
    goals
}

/// What an arc of the network stands for.
#[derive(Clone, Copy)]
enum Leg {
    Start(NodeId),
    /// Visit the goals of the present component.
    Sweep,
    /// Leave it by this edge.
    Cross(NodeId, NodeId),
    Finish(NodeId),
}

/// A vertex for each component, and a second for one with goals, with an arc between that must be used.
fn network(
    states: &FlowGraph,
    useful: &NodeSet,
    components: &Components,
    goals_in: &[Vec<NodeId>],
) -> Network<Leg> {
    let mut first_vertex = vec![1];
    for (component, goals) in goals_in.iter().enumerate() {
        first_vertex.push(first_vertex[component] + 1 + u32::from(!goals.is_empty()));
    }
    let sink = first_vertex[goals_in.len()];
    let way_in = |state| first_vertex[components.of(state) as usize];
    let way_out = |state| first_vertex[components.of(state) as usize + 1] - 1;
    let mut arcs = Vec::new();
    for state in useful.iter() {
        if states.is_initial(state) {
            arcs.push((0, way_in(state), Leg::Start(state)));
        }
        if states.is_final(state) {
            arcs.push((way_out(state), sink, Leg::Finish(state)));
        }
        let beyond = states
            .successors(state)
            .iter()
            .filter(|&&to| useful.contains(to) && !components.together(state, to));
        arcs.extend(beyond.map(|&to| (way_out(state), way_in(to), Leg::Cross(state, to))));
    }
    let sweeps = goals_in.iter().filter_map(|goals| goals.first());
    arcs.extend(sweeps.map(|&goal| (way_in(goal), way_out(goal), Leg::Sweep)));
    Network::new(sink, arcs, |leg| matches!(leg, Leg::Sweep))
}

/// Routes to and from one state of each component.
struct Hubs {
    inward: Routes,
    outward: Routes,
}

impl Hubs {
    fn new(states: &FlowGraph, components: &Components) -> Self {
        let inner = states.with_edges(|edge| components.together(edge.from, edge.to));
        let mut has_hub = vec![false; components.len()];
        let is_first =
            |&state: &NodeId| !std::mem::replace(&mut has_hub[components.of(state) as usize], true);
        let hubs: Vec<_> = states.nodes().filter(is_first).collect();
        Self { inward: Routes::to(&inner, &hubs), outward: Routes::from(&inner, &hubs) }
    }

    fn route(&self, from: NodeId, to: NodeId) -> Path {
        let mut outward: Path = std::iter::once(to).chain(self.outward.beyond(to)).collect();
        outward.pop();
        self.inward.beyond(from).chain(outward.into_iter().rev()).collect()
    }
}

/// Turns a walk through the network into one through the automaton.
struct Guide<'a> {
    states: &'a FlowGraph,
    components: &'a Components,
    /// The goals that no walk has visited.
    goals: NodeSet,
    goals_in: Vec<Vec<NodeId>>,
    /// How many states a search may visit before the way by the hub is taken.
    reach: usize,
    finder: Finder,
    hubs: Option<Hubs>,
    walk: Path,
}

impl Guide<'_> {
    fn follow(&mut self, legs: &[Leg]) -> &[NodeId] {
        self.walk.clear();
        for &leg in legs {
            match leg {
                Leg::Start(state) => self.extend([state]),
                Leg::Sweep => self.sweep(),
                Leg::Cross(from, to) => {
                    self.go_to(from);
                    self.extend([to]);
                }
                Leg::Finish(state) => self.go_to(state),
            }
        }
        &self.walk
    }

    fn here(&self) -> NodeId {
        self.walk[self.walk.len() - 1]
    }

    fn extend(&mut self, states: impl IntoIterator<Item = NodeId>) {
        self.walk.extend(states.into_iter().inspect(|&state| self.goals.remove(state)));
    }

    fn sweep(&mut self) {
        let component = self.components.of(self.here()) as usize;
        for goal in std::mem::take(&mut self.goals_in[component]) {
            while self.goals.contains(goal) {
                self.approach(goal, true);
            }
        }
    }

    fn go_to(&mut self, state: NodeId) {
        if self.here() != state {
            self.approach(state, false);
        }
    }

    /// Moves to `target` or, with `any_goal`, to a nearer goal.
    fn approach(&mut self, target: NodeId, any_goal: bool) {
        let (here, mut visited) = (self.here(), 0);
        let may_pass = |state| {
            visited += 1;
            visited <= self.reach && self.components.together(here, state)
        };
        let is_goal = |state| state == target || any_goal && self.goals.contains(state);
        let route = self.finder.find(self.states, here, may_pass, is_goal).unwrap_or_else(|| {
            self.hubs.get_or_insert_with(|| Hubs::new(self.states, self.components)).route(here, target)
        });
        self.extend(route);
    }
}
