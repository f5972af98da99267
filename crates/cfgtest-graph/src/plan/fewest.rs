//! The least number of test paths that tour some paths.
//!
//! A walk through the paths' [`Junctions`] tours those that it visits. One walk can visit all of a strongly connected
//! component, so what is left is to cover the components that hold a goal with the fewest walks: a minimum flow.

use super::junctions::{Junctions, Step};
use super::min_flow::Network;
use crate::components::Components;
use crate::routes::{Finder, Routes};
use crate::{FlowGraph, NodeId, NodeSet, Path};

/// How many edges all the searches for a nearest goal may look at together, and the least that each may.
const SEARCH_BUDGET: usize = 8_000_000;
const LEAST_SEARCH: usize = 32;

pub(super) fn test_paths(junctions: &Junctions<'_>) -> Vec<Path> {
    let states = &junctions.graph;
    let (components, useful) = (Components::new(states), states.on_test_paths());
    let mut goals = junctions.goals.clone();
    goals.intersect_with(&useful);
    let mut goals_in = vec![Vec::new(); components.len()];
    goals.iter().for_each(|goal| goals_in[components.of(goal) as usize].push(goal));
    let walks = network(states, &useful, &components, &goals_in).least_flow();
    let reach = LEAST_SEARCH.max(SEARCH_BUDGET / goals.iter().count().max(1));
    let (finder, hubs, walk) = (Finder::with_reach(reach), None, Path::new());
    let mut guide = Guide { junctions, components: &components, goals, goals_in, finder, hubs, walk };
    walks.map(|legs| junctions.path_of(guide.follow(&legs))).collect()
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

/// Routes to and from the first state of each component, which is that of a single node unless it is the only one.
struct Hubs {
    inward: Routes,
    outward: Routes,
}

impl Hubs {
    fn new(junctions: &Junctions<'_>, components: &Components) -> Self {
        let states = &junctions.graph;
        let inner = |is_useful: fn(Step<'_>) -> bool| {
            states.with_edges(|edge| {
                components.together(edge.from, edge.to) && is_useful(junctions.step(edge.from, edge.to))
            })
        };
        let mut has_hub = vec![false; components.len()];
        let is_first =
            |&state: &NodeId| !std::mem::replace(&mut has_hub[components.of(state) as usize], true);
        let hubs: Vec<_> = states.nodes().filter(is_first).collect();
        Self {
            inward: Routes::to(&inner(|step| !matches!(step, Step::Climb(_))), &hubs),
            outward: Routes::from(&inner(|step| step != Step::Drop), &hubs),
        }
    }

    fn route(&self, from: NodeId, to: NodeId) -> Path {
        let mut outward: Path = std::iter::once(to).chain(self.outward.beyond(to)).collect();
        outward.pop();
        self.inward.beyond(from).chain(outward.into_iter().rev()).collect()
    }
}

/// Turns a walk through the network into one through the junctions.
struct Guide<'a> {
    junctions: &'a Junctions<'a>,
    components: &'a Components,
    /// The goals that no walk has visited.
    goals: NodeSet,
    goals_in: Vec<Vec<NodeId>>,
    /// Where it gives up, the way by the hub is taken.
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
        let here = self.here();
        // To climb and then drop is a long way round, though it is only two edges.
        let mut lowest = here;
        let may_take = |from, to| {
            let drops = self.junctions.step(from, to) == Step::Drop;
            let is_direct = !drops || from == lowest;
            if drops && is_direct {
                lowest = to;
            }
            is_direct && self.components.together(here, to)
        };
        let is_goal = |state| state == target || any_goal && self.goals.contains(state);
        let route = self.finder.find(&self.junctions.graph, here, may_take, is_goal).unwrap_or_else(|| {
            self.hubs.get_or_insert_with(|| Hubs::new(self.junctions, self.components)).route(here, target)
        });
        self.extend(route);
    }
}
