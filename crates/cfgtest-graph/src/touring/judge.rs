//! Whether one test path meets one requirement.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::TourKind;
use crate::data_flow::{Effects, is_test};
use crate::{DefUse, Demand, Evaluation, NodeId, Requirement, Side, Subject, VariableId};

/// The node of a use and, for a p-use, the node after it.
pub(super) type Use = (NodeId, Option<NodeId>);

/// A test path, indexed by node.
pub(super) struct Trace<'a> {
    pub(super) path: &'a [NodeId],
    visits: Vec<(NodeId, usize)>,
}

impl<'a> Trace<'a> {
    pub(super) fn new(path: &'a [NodeId]) -> Self {
        let mut visits: Vec<_> = path.iter().copied().zip(0..).collect();
        visits.sort_unstable();
        Self { path, visits }
    }

    /// Where the path visits `node`, from the position `from` on.
    fn visits(&self, node: NodeId, from: usize) -> impl Iterator<Item = usize> {
        let later = &self.visits[self.visits.partition_point(|&visit| visit < (node, from))..];
        later.iter().take_while(move |visit| visit.0 == node).map(|visit| visit.1)
    }

    pub(super) fn holds(&self, required: &[NodeId], kind: TourKind) -> bool {
        let Some(&first) = required.first() else { return true };
        // With sidetrips or detours, the first visit leaves the most to choose from.
        let tries = if kind == TourKind::Direct { usize::MAX } else { 1 };
        self.visits(first, 0).take(tries).any(|start| starts_tour(&self.path[start..], required, kind))
    }

    /// Whether the path leads from `node` back to it. Directly, it must repeat nothing on the way.
    fn has_round_trip(&self, node: NodeId, kind: TourKind) -> bool {
        let mut trips = self.visits(node, 0).zip(self.visits(node, 0).skip(1));
        trips.any(|(start, end)| {
            let is_repeated =
                |at: usize| self.visits(self.path[at], at + 1).next().is_some_and(|again| again < end);
            kind != TourKind::Direct || !(start..end).any(is_repeated)
        })
    }
}

/// Whether `path`, which starts where `required` does, tours it from there.
fn starts_tour(path: &[NodeId], required: &[NodeId], kind: TourKind) -> bool {
    let (mut edges, mut nodes) = (path.windows(2), path.iter());
    match kind {
        TourKind::Direct => path.starts_with(required),
        TourKind::Sidetrips => required.windows(2).all(|edge| edges.any(|taken| taken == edge)),
        TourKind::Detours => required.iter().all(|node| nodes.any(|visited| visited == node)),
    }
}

pub(super) struct Judge<'a> {
    subject: Subject<'a>,
    effects: OnceCell<Effects>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(subject: &Subject<'a>) -> Self {
        Self { subject: *subject, effects: OnceCell::new() }
    }

    pub(super) fn tours(&self, test: &Trace<'_>, requirement: &Requirement, kind: TourKind) -> bool {
        match requirement {
            Requirement::Path(path) | Requirement::Basis { path, .. } => test.holds(path, kind),
            Requirement::RoundTrip(cycle) => test.has_round_trip(cycle[0], kind),
            Requirement::DefUse(pair) if pair.demand == Demand::ThisPath && kind == TourKind::Direct => {
                test.holds(&pair.path, kind)
            }
            Requirement::DefUse(pair) => self.carries(test, pair, kind),
            Requirement::Evaluation { decision, evaluation } => {
                self.evaluations(test, *decision, None).any(|made| evaluation.is_met_by(&made))
            }
            Requirement::Independence { decision, condition, .. } => {
                self.completes_pair(*decision, *condition, std::slice::from_ref(test)).is_some()
            }
        }
    }

    /// The first of `tests` by which a condition has been shown to be independent.
    pub(super) fn completes_pair(
        &self,
        decision: usize,
        condition: usize,
        tests: &[Trace<'_>],
    ) -> Option<usize> {
        let mut earlier: FxHashSet<Evaluation> = FxHashSet::default();
        tests.iter().position(|test| {
            self.evaluations(test, decision, None).any(|made| {
                let is_pair = earlier.iter().any(|other| other.shows_independence(&made, condition));
                earlier.insert(made);
                is_pair
            })
        })
    }

    /// Each evaluation of a decision along `test`, with `untested` as the value of a condition that no node tests.
    pub(super) fn evaluations(
        &self,
        test: &Trace<'_>,
        decision: usize,
        untested: Option<bool>,
    ) -> impl Iterator<Item = Evaluation> {
        let decision = &self.subject.decisions[decision];
        let first = decision.conditions.first().and_then(|condition| condition.test);
        first.into_iter().flat_map(|first| test.visits(first, 0)).map(move |mut at| {
            let end = test.visits(test.path[at], at + 1).next().unwrap_or(usize::MAX);
            decision.evaluate(|index| {
                let Some(node) = decision.conditions[index].test else { return untested };
                if test.path[at] != node {
                    at = test.visits(node, at).next()?;
                }
                at = Some(at + 1).filter(|&next| next <= end)?;
                Some(self.subject.graph.edge(node, *test.path.get(at)?)?.when? == Side::True)
            })
        })
    }

    /// Whether `test` gets from the definition of `pair` to its use, as it demands.
    fn carries(&self, test: &Trace<'_>, pair: &DefUse, kind: TourKind) -> bool {
        let is_any = pair.demand == Demand::AnyUse;
        (is_any || test.visits(pair.used, 0).next().is_some())
            && self.any_use(test, pair.variable, pair.def, |stretch, used| {
                let is_toured = || pair.demand == Demand::ThisUse || starts_tour(stretch, &pair.path, kind);
                is_any || used == (pair.used, pair.to) && is_toured()
            })
    }

    /// Whether a definition reaches a use along `test` that `accepts` does. It is also given the path between.
    pub(super) fn any_use(
        &self,
        test: &Trace<'_>,
        variable: VariableId,
        def: NodeId,
        mut accepts: impl FnMut(&[NodeId], Use) -> bool,
    ) -> bool {
        let (graph, path) = (self.subject.graph, test.path);
        let effects = self.effects.get_or_init(|| Effects::new(graph, self.subject.accesses));
        let Some(own) = effects.get(variable, def) else { return false };
        let mut offer = |start: usize, at: usize| match is_test(graph, path[at]) {
            true => path.get(at + 1).is_some_and(|&to| accepts(&path[start..=at + 1], (path[at], Some(to)))),
            false => accepts(&path[start..=at], (path[at], None)),
        };
        // A definition that ends no earlier one finds nothing that the search from that one did not.
        let mut searched = 0;
        test.visits(def, 0).any(|start| {
            if own.tests_own.is_some() && offer(start, start) {
                return true;
            }
            let is_worthwhile = own.defines.is_some() && start >= searched;
            for at in (start + 1..path.len()).take_while(|_| is_worthwhile) {
                searched = at;
                let Some(effect) = effects.get(variable, path[at]) else { continue };
                let is_met = effect.uses.is_some() && offer(start, at);
                if is_met || effect.ends {
                    return is_met;
                }
            }
            false
        })
    }
}
