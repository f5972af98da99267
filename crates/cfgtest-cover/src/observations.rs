//! What was seen of one function.

use std::collections::BTreeSet;

use cfgtest_graph::{Evaluation, NodeId, Path, Side};
use cfgtest_syntax::Function;

use crate::probe::Decoded;

/// What the tests ran of one function. All of it did run; the flags say where more may have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Observations {
    /// Parts of calls. Each simple path that ran lies within one of these or of `calls`.
    pub(crate) stretches: BTreeSet<Path>,
    /// Whole calls, as far as they went, which data flow and `basis` need where there are loops.
    pub(crate) calls: BTreeSet<Path>,
    /// The index of a decision, the values of its conditions, and its outcome.
    pub(crate) evaluations: BTreeSet<(usize, Vec<Option<bool>>, Option<bool>)>,
    /// The outcomes that `cfg` ruled out in every build.
    pub(crate) impossible: BTreeSet<(NodeId, Side)>,
    /// There were too many stretches, so some are cut short. Every edge is still there.
    pub(crate) lacks_stretches: bool,
    /// Not every call is in `calls` or, whole, in `stretches`.
    pub(crate) lacks_calls: bool,
}

impl Observations {
    /// Adds all that one call ran.
    pub fn add_call(&mut self, call: Decoded) {
        self.add_evaluations(call.evaluations);
        self.calls.extend(call.walks);
    }

    /// Whether the function was ever called.
    pub fn is_called(&self) -> bool {
        self.walks().next().is_some()
    }

    /// Adds what another run of the same function saw.
    pub fn merge(&mut self, other: Self) {
        self.stretches.extend(other.stretches);
        self.calls.extend(other.calls);
        self.evaluations.extend(other.evaluations);
        self.impossible.retain(|outcome| other.impossible.contains(outcome));
        self.lacks_stretches |= other.lacks_stretches;
        self.lacks_calls |= other.lacks_calls;
    }

    pub(crate) fn add_stretch(&mut self, stretch: Decoded) {
        self.add_evaluations(stretch.evaluations);
        self.stretches.extend(stretch.walks);
    }

    pub(crate) fn walks(&self) -> impl Iterator<Item = &[NodeId]> + Clone {
        self.stretches.iter().chain(&self.calls).map(Vec::as_slice)
    }

    pub(crate) fn evaluations_of(&self, decision: usize) -> impl Iterator<Item = Evaluation> {
        let all = self.evaluations.range((decision, Vec::new(), None)..(decision + 1, Vec::new(), None));
        all.map(|(_, values, outcome)| Evaluation { values: values.clone(), outcome: *outcome })
    }

    /// Whether all of this could have been seen of `function`.
    pub(crate) fn fits(&self, function: &Function) -> bool {
        let graph = &function.graph;
        let decisions = function.subject().decisions;
        let is_node = |node: &NodeId| node.index() < graph.node_count();
        let is_walk = |walk: &[NodeId]| {
            !walk.is_empty()
                && walk.iter().all(is_node)
                && walk.windows(2).all(|step| graph.edge(step[0], step[1]).is_some())
        };
        self.walks().all(is_walk)
            && self.impossible.iter().all(|(test, _)| is_node(test))
            && self.evaluations.iter().all(|(decision, values, _)| {
                decisions.get(*decision).is_some_and(|decision| decision.conditions.len() == values.len())
            })
    }

    fn add_evaluations(&mut self, evaluations: Vec<(usize, Evaluation)>) {
        self.evaluations
            .extend(evaluations.into_iter().map(|(decision, it)| (decision, it.values, it.outcome)));
    }
}
