//! Complete path coverage, made finite by a bound on how often each loop goes round.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::{Definition, Family, NotApplicable, Sink};
use crate::loops::Loops;
use crate::marks::Marks;
use crate::routes::Routes;
use crate::search::{Counter, Lister, Outlook, Rules, Step, Survey, Walk, last_step};
use crate::{Count, FlowGraph, NodeId, Subject};

pub(super) const DEFINITION: Definition = Definition {
    name: "all-paths",
    description: "each test path on which no loop goes round more often than the loop bound",
    family: Family::Graph,
    applies: |subject| Bounded::new(subject).map(drop).ok_or(NotApplicable::LoopWithSeveralEntries),
    list,
    count,
};

/// Each level of nested loops can square the count, or worse. It is cut off at so many bits, and one more
/// for each edge, which leaves room for any graph without loops.
const MOST_BITS: u64 = 1 << 16;

fn count(subject: &Subject<'_>) -> Count {
    match Bounded::new(subject) {
        None => 0.into(),
        Some(bounded) if subject.filter.is_none() => bounded.count(),
        Some(bounded) => Counter::new(bounded.walk(subject)).count(subject.graph.initial().iter().copied()),
    }
}

fn list(subject: &Subject<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    let Some(bounded) = Bounded::new(subject) else { return ControlFlow::Continue(()) };
    Lister::new(bounded.walk(subject)).list(subject.graph.initial().iter().copied(), sink)
}

/// What lies on a test path.
struct Bounded {
    /// Each node's quickest way out is its first edge, so that paths with few rounds are listed first.
    graph: FlowGraph,
    /// The same with one source and one sink.
    joined: FlowGraph,
    loops: Loops,
    bound: u32,
}

impl Bounded {
    fn new(subject: &Subject<'_>) -> Option<Self> {
        let joined = subject.graph.joined(&subject.graph.on_test_paths(), subject.graph.finals());
        let loops = Loops::new(&joined)?;
        let mut edges = joined.edges().to_vec();
        edges.retain(|edge| !joined.is_initial(edge.from) && !joined.is_final(edge.to));
        if !loops.bodies.is_empty() {
            let routes = Routes::to(&joined, joined.finals());
            edges.sort_by_key(|edge| (edge.from, routes.rank(edge.to)));
        }
        let graph = FlowGraph::new(
            subject.graph.node_count(),
            edges,
            subject.graph.initial(),
            subject.graph.finals(),
        );
        Some(Self { graph, joined, loops, bound: subject.loop_bound })
    }

    /// A path is one without back edges, with up to `bound` rounds put in at each header that it meets.
    fn count(&self) -> Count {
        let nodes = self.joined.node_count();
        let mut tally = Tally {
            bounded: self,
            rounds: vec![BigUint::ONE; nodes],
            paths_to: vec![BigUint::ZERO; nodes],
            most_bits: MOST_BITS + self.graph.edges().len() as u64,
            is_exact: true,
        };
        for body in &self.loops.bodies {
            tally.spread(body);
            let once =
                self.loops.latches(&self.graph, body[0]).map(|latch| &tally.paths_to[latch.index()]).sum();
            tally.rounds[body[0].index()] = tally.repeated(&once);
        }
        tally.spread(&self.loops.order);
        Count::new(tally.paths_to.swap_remove(self.joined.finals()[0].index()), tally.is_exact)
    }

    fn walk<'a>(&'a self, subject: &Subject<'a>) -> Walk<'a, Rounds<'a>> {
        let rounds = vec![0; self.graph.node_count()];
        let rules = Rounds { bounded: self, rounds, earlier: Vec::new(), seen: Marks::default() };
        Walk::new(&self.graph, subject.sieve(), rules)
    }
}

struct Tally<'a> {
    bounded: &'a Bounded,
    /// For each header, the ways to go round its loop each time that it is entered. 1 for other nodes.
    rounds: Vec<BigUint>,
    paths_to: Vec<BigUint>,
    most_bits: u64,
    is_exact: bool,
}

impl Tally<'_> {
    /// Counts the paths from the first of `nodes` to each of the others.
    fn spread(&mut self, nodes: &[NodeId]) {
        let Bounded { joined: graph, loops, .. } = self.bounded;
        self.paths_to[nodes[0].index()] = BigUint::ONE;
        for &node in &nodes[1..] {
            let before = graph.predecessors(node).iter().filter(|&&from| !loops.is_back_edge(from, node));
            let arrivals: BigUint = before.map(|from| &self.paths_to[from.index()]).sum();
            let rounds = &self.rounds[node.index()];
            let fits = *rounds == BigUint::ONE || arrivals.bits() + rounds.bits() <= self.most_bits;
            self.is_exact &= fits;
            self.paths_to[node.index()] = if fits { arrivals * rounds } else { arrivals.max(rounds.clone()) };
        }
    }

    /// The sum of `once` to each power up to the bound.
    fn repeated(&mut self, once: &BigUint) -> BigUint {
        let bound = self.bounded.bound;
        if *once == BigUint::ONE {
            return once + bound;
        }
        let rounds = u64::from(bound).min(self.most_bits / once.bits()) as u32;
        self.is_exact &= rounds == bound;
        match rounds {
            0 if bound == 0 => BigUint::ONE,
            0 | 1 => once + 1u32,
            _ => (once.pow(rounds + 1) - 1u32) / (once - 1u32),
        }
    }
}

struct Rounds<'a> {
    bounded: &'a Bounded,
    /// For each header, how often its loop has gone round since it was last entered.
    rounds: Vec<u32>,
    /// What `rounds` held before each step of the path.
    earlier: Vec<u32>,
    seen: Marks,
}

impl Rounds<'_> {
    fn is_spent(&self, from: NodeId, to: NodeId) -> bool {
        self.bounded.loops.is_back_edge(from, to) && self.rounds[to.index()] == self.bounded.bound
    }

    /// Whether a path leads from `start` to a final node without going round a loop that has reached the bound.
    fn can_finish(&mut self, start: NodeId) -> bool {
        let graph = &self.bounded.graph;
        self.seen.reset(graph.node_count());
        let mut stack = vec![start];
        while let Some(node) = stack.pop() {
            if graph.is_final(node) {
                return true;
            }
            if self.seen.insert(node.index()) {
                stack.extend(graph.successors(node).iter().rev().filter(|&&next| !self.is_spent(node, next)));
            }
        }
        false
    }
}

impl Rules for Rounds<'_> {
    fn enter(&mut self, path: &[NodeId]) -> Step {
        let Bounded { graph, loops, .. } = self.bounded;
        let (from, node) = last_step(path);
        let goes_round = from.is_some_and(|from| loops.is_back_edge(from, node));
        // An inner loop must not spin in an outer one that can no longer be left.
        let is_futile =
            from.is_some_and(|from| self.is_spent(from, node)) || goes_round && !self.can_finish(node);
        if is_futile {
            return Step::BARRED;
        }
        let rounds = &mut self.rounds[node.index()];
        self.earlier.push(*rounds);
        *rounds = if goes_round { *rounds + 1 } else { 0 };
        Step::Onward(u32::from(graph.is_final(node)))
    }

    fn leave(&mut self, path: &[NodeId]) {
        self.rounds[last_step(path).1.index()] = self.earlier.pop().unwrap_or(0);
    }

    fn describe(&mut self, path: &[NodeId], survey: &mut Survey) -> Outlook {
        let Bounded { graph, loops, .. } = self.bounded;
        let (_, node) = last_step(path);
        if graph.predecessors(node).len() < 2 {
            return Outlook::Unshared;
        }
        survey.description.extend(loops.around(node).map(|header| self.rounds[header.index()]));
        if self.can_finish(node) { Outlook::Described } else { Outlook::Hopeless }
    }
}
