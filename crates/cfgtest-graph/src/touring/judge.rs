//! Whether one test path meets one requirement.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::TourKind;
use crate::data_flow::{Effects, is_test};
use crate::{DefUse, Demand, Evaluation, NodeId, Requirement, Side, Subject};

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
    /// A condition that no node tests has whichever value is asked for.
    chooses_values: bool,
}

impl<'a> Judge<'a> {
    pub(super) fn for_given_paths(subject: &Subject<'a>) -> Self {
        Self { subject: *subject, effects: OnceCell::new(), chooses_values: false }
    }

    /// For paths whose inputs are yet to be chosen.
    pub(super) fn for_planned_paths(subject: &Subject<'a>) -> Self {
        Self { chooses_values: true, ..Self::for_given_paths(subject) }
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
                let wanted = &evaluation.values;
                let fits =
                    |made: Evaluation| wanted.iter().zip(made.values).all(|(&a, b)| a.is_none() || a == b);
                self.evaluations(test, *decision, wanted).any(fits)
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
            self.evaluations(test, decision, &[]).any(|made| {
                let is_pair = earlier.iter().any(|other| other.shows_independence(&made, condition));
                earlier.insert(made);
                is_pair
            })
        })
    }

    /// Each evaluation of a decision along `test`.
    fn evaluations(
        &self,
        test: &Trace<'_>,
        decision: usize,
        wanted: &[Option<bool>],
    ) -> impl Iterator<Item = Evaluation> {
        let decision = &self.subject.decisions[decision];
        let first = decision.conditions.first().and_then(|condition| condition.test);
        first.into_iter().flat_map(|first| test.visits(first, 0)).map(move |mut at| {
            let end = test.visits(test.path[at], at + 1).next().unwrap_or(usize::MAX);
            decision.evaluate(|index| {
                let Some(node) = decision.conditions[index].test else {
                    return self.chooses_values.then(|| wanted.get(index) == Some(&Some(true)));
                };
                at = test.visits(node, at).next().filter(|&visit| visit < end)? + 1;
                Some(self.subject.graph.edge(node, *test.path.get(at)?)?.when? == Side::True)
            })
        })
    }

    /// Whether `test` gets from the definition of `pair` to its use, as it demands.
    fn carries(&self, test: &Trace<'_>, pair: &DefUse, kind: TourKind) -> bool {
        if pair.demand != Demand::AnyUse && test.visits(pair.used, 0).next().is_none() {
            return false;
        }
        let effects = self.effects.get_or_init(|| Effects::new(self.subject.graph, self.subject.accesses));
        let Some(def) = effects.get(pair.variable, pair.def) else { return false };
        // A definition that ends no earlier one finds nothing that the search from that one did not.
        let mut searched = 0;
        test.visits(pair.def, 0).any(|start| {
            let meets = |at: usize| self.is_the_use(&test.path[start..], at - start, pair, kind);
            if def.tests_own.is_some() && meets(start) {
                return true;
            }
            let is_worthwhile = def.defines.is_some() && start >= searched;
            for at in (start + 1..test.path.len()).take_while(|_| is_worthwhile) {
                searched = at;
                let Some(effect) = effects.get(pair.variable, test.path[at]) else { continue };
                let is_met = effect.uses.is_some() && meets(at);
                if is_met || effect.ends {
                    return is_met;
                }
            }
            false
        })
    }

    /// Whether the use at position `at` of a path from the definition is what `pair` demands.
    fn is_the_use(&self, path: &[NodeId], at: usize, pair: &DefUse, kind: TourKind) -> bool {
        match pair.demand {
            Demand::AnyUse => !is_test(self.subject.graph, path[at]) || at + 1 < path.len(),
            _ if path[at] != pair.used || pair.to.is_some_and(|to| path.get(at + 1) != Some(&to)) => false,
            Demand::ThisUse => true,
            Demand::ThisPath => starts_tour(&path[..=at + usize::from(pair.to.is_some())], &pair.path, kind),
        }
    }
}
