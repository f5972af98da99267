//! Prime-path coverage: the simple paths that cannot be made longer.
//!
//! Every simple cycle is prime. Any other simple path is prime exactly when it holds all the predecessors of
//! its first node and all the successors of its last, and its last has no edge to its first.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::{Definition, Family, Sink, always};
use crate::components::Components;
use crate::filter::Sieve;
use crate::marks::Marks;
use crate::search::{Counter, Lister, Outlook, Rules, Step, Survey, Terrain, Walk, last_step};
use crate::{Count, FlowGraph, NodeId, NodeSet, Subject};

pub(super) const DEFINITION: Definition = Definition {
    name: "prime-path",
    description: "each simple path that is no proper part of another",
    family: Family::Graph,
    applies: always,
    list: |subject, sink| list(subject, Wanted::All, sink),
    count: |subject| match subject.filter {
        None => count_prime_paths(subject.graph),
        Some(_) => count(subject, Wanted::All),
    },
};

/// The number of prime paths, found without listing them.
///
/// The time that this takes is exponential for some graphs. For those it gives a lower bound.
///
/// ```
/// use cfgtest_graph::{Count, FlowGraph, count_prime_paths};
///
/// let gcd = [(0, 1), (1, 2), (1, 5), (2, 3), (2, 4), (3, 1), (4, 1), (5, 6)];
/// assert_eq!(count_prime_paths(&FlowGraph::from_pairs(7, &gcd)), Count::from(13));
/// ```
pub fn count_prime_paths(graph: &FlowGraph) -> Count {
    if graph.edges().iter().all(|edge| edge.from < edge.to) {
        count_in_order(graph)
    } else {
        count(&Subject::new(graph), Wanted::All)
    }
}

/// The prime paths that `walk` tours directly, once for each time that it does.
///
/// Every node of `graph` must be reachable, as those of a function are.
pub fn prime_paths_in<'w>(graph: &FlowGraph, walk: &'w [NodeId]) -> impl Iterator<Item = &'w [NodeId]> {
    let mut last_visits = FxHashMap::default();
    // Where the longest stretch that ends at the present node, and repeats no node, starts.
    let mut start = 0;
    walk.iter().enumerate().flat_map(move |(at, &node)| {
        let repeat = last_visits.insert(node, at).filter(|&earlier| earlier >= start);
        start = repeat.map_or(start, |earlier| earlier + 1);
        let is_held = |node: &NodeId| last_visits.get(node).is_some_and(|&visit| visit >= start);
        let is_longest = graph.successors(node).iter().chain(graph.predecessors(walk[start])).all(is_held)
            && graph.edge(node, walk[start]).is_none();
        repeat.map(|earlier| &walk[earlier..=at]).into_iter().chain(is_longest.then(|| &walk[start..=at]))
    })
}

/// Where every edge leads to a later node, as in most functions, the prime paths run from source to sink.
fn count_in_order(graph: &FlowGraph) -> Count {
    let mut paths_to = vec![BigUint::ZERO; graph.node_count()];
    let mut total = BigUint::ZERO;
    for node in graph.nodes() {
        let mut paths = std::mem::take(&mut paths_to[node.index()]);
        if paths == BigUint::ZERO && graph.is_initial(node) {
            paths = BigUint::ONE;
        }
        graph.successors(node).iter().for_each(|next| paths_to[next.index()] += &paths);
        if graph.successors(node).is_empty() {
            total += paths;
        }
    }
    Count::Exact(total)
}

/// Which of the prime paths a search is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    All,
    Cycles,
}

pub(super) fn count(subject: &Subject<'_>, wanted: Wanted) -> Count {
    let reachable = subject.graph.reachable();
    Counter::new(walk(subject.graph, subject.sieve(), &reachable, wanted)).count(reachable.iter())
}

pub(super) fn list(subject: &Subject<'_>, wanted: Wanted, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let reachable = subject.graph.reachable();
    Lister::new(walk(subject.graph, subject.sieve(), &reachable, wanted)).list(reachable.iter(), sink)
}

pub(super) fn walk<'a>(
    graph: &'a FlowGraph,
    sieve: Sieve<'a>,
    reachable: &'a NodeSet,
    wanted: Wanted,
) -> Walk<'a, PrimePaths<'a>> {
    let (components, on_path) = (Components::new(graph), vec![false; graph.node_count()]);
    let rules =
        PrimePaths { graph, reachable, components, wanted, on_path, closers: Marks::default(), owed: 0 };
    Walk::new(graph, sieve, rules)
}

pub(super) struct PrimePaths<'a> {
    graph: &'a FlowGraph,
    reachable: &'a NodeSet,
    components: Components,
    wanted: Wanted,
    on_path: Vec<bool>,
    /// The predecessors of the path's first node.
    closers: Marks,
    /// How many of those are not on the path.
    owed: usize,
}

impl PrimePaths<'_> {
    fn begin(&mut self, start: NodeId) {
        self.closers.reset(self.graph.node_count());
        let predecessors =
            self.graph.predecessors(start).iter().filter(|&&from| self.reachable.contains(from));
        self.owed = predecessors.filter(|from| self.closers.insert(from.index())).count();
    }

    /// Whether the path may end otherwise than as a cycle, if it comes by `more` of the closers.
    fn may_stay_open(&self, more: usize) -> bool {
        self.owed == more && self.wanted == Wanted::All
    }
}

impl Rules for PrimePaths<'_> {
    #[inline]
    fn enter(&mut self, path: &[NodeId]) -> Step {
        let (from, node) = last_step(path);
        match from {
            None => self.begin(node),
            Some(_) if self.on_path[node.index()] => return Step::Last(u32::from(node == path[0])),
            Some(from) if !self.may_stay_open(0) && !self.components.together(from, node) => {
                return Step::BARRED;
            }
            Some(_) => {}
        }
        self.on_path[node.index()] = true;
        let closes = self.closers.contains(node.index());
        self.owed -= usize::from(closes);
        let is_stuck = || self.graph.successors(node).iter().all(|next| self.on_path[next.index()]);
        Step::Onward(u32::from(!closes && self.may_stay_open(0) && is_stuck()))
    }

    #[inline]
    fn leave(&mut self, path: &[NodeId]) {
        let (_, node) = last_step(path);
        self.on_path[node.index()] = false;
        self.owed += usize::from(self.closers.contains(node.index()));
    }

    #[inline]
    fn describe(&mut self, path: &[NodeId], survey: &mut Survey) -> Outlook {
        let (Some(from), node) = last_step(path) else { return Outlook::Unshared };
        let is_join = self.graph.predecessors(node).len() > 1;
        if !self.components.together(from, node) {
            // Nothing behind can matter any more. Paths from many starts leave a loop by the same edge.
            return if is_join || self.components.is_on_cycle(from) {
                Outlook::Described
            } else {
                Outlook::Unshared
            };
        }
        if !is_join {
            return Outlook::Unshared;
        }
        let mut closers_ahead = 0;
        let terrain = |next: NodeId| {
            if self.on_path[next.index()] {
                Terrain::Wall
            } else if self.components.together(node, next) {
                closers_ahead += usize::from(self.closers.contains(next.index()));
                Terrain::Open
            } else {
                Terrain::Ignored
            }
        };
        survey.explore(self.graph, node, |_| false, terrain);
        let may_close = closers_ahead > 0 || self.closers.contains(node.index());
        let may_stay_open = self.may_stay_open(closers_ahead);
        survey.description.extend([if may_close { path[0].0 } else { u32::MAX }, u32::from(may_stay_open)]);
        if may_close || may_stay_open { Outlook::Described } else { Outlook::Hopeless }
    }
}
