//! All the requirements that one test path tours directly.

use std::borrow::Cow;

use super::TourKind;
use super::judge::{Judge, Trace};
use crate::automaton::{Automaton, State};
use crate::{FlowGraph, NodeId, Requirement, Subject};

/// Finds the requirements that are paths in one pass, however many they are. The rest are tried one by one.
pub(crate) struct Matcher<'a> {
    graph: &'a FlowGraph,
    automaton: &'a Automaton,
    /// The state of each requirement that is a path, with its index, in order.
    ends: Vec<(State, usize)>,
    /// For each state, where in `ends` the longest path that it ends with is first found.
    longest_end: Vec<Option<u32>>,
    others: Vec<(usize, &'a Requirement)>,
    judge: Judge<'a>,
}

impl<'a> Matcher<'a> {
    /// `automaton` is made of one path for each requirement: the path to tour, where no other will do.
    pub(crate) fn new(
        subject: &Subject<'a>,
        requirements: &'a [Cow<'a, Requirement>],
        automaton: &'a Automaton,
    ) -> Self {
        let is_path = |&(_, index): &(_, usize)| requirements[index].only_path().is_some();
        let ends = automaton.ends.iter().zip(0..).filter_map(|(&end, index)| Some((end?, index)));
        let mut ends: Vec<_> = ends.filter(is_path).collect();
        ends.sort_unstable();
        let mut longest_end = vec![None; automaton.len()];
        for (position, &(state, _)) in ends.iter().enumerate().rev() {
            longest_end[state as usize] = Some(position as u32);
        }
        for &state in &automaton.order {
            let inherited = automaton.shorter(state).and_then(|shorter| longest_end[shorter as usize]);
            longest_end[state as usize] = longest_end[state as usize].or(inherited);
        }
        let all = requirements.iter().map(|requirement| &**requirement).enumerate();
        let others = all.filter(|(_, requirement)| requirement.only_path().is_none()).collect();
        Self {
            graph: subject.graph,
            automaton,
            ends,
            longest_end,
            others,
            judge: Judge::for_planned_paths(subject),
        }
    }

    /// The indexes of the requirements, in order.
    pub(crate) fn toured_by(&self, path: &[NodeId]) -> Vec<usize> {
        let mut toured = Vec::new();
        for state in self.automaton.run(self.graph, path) {
            let mut next = Some(state);
            while let Some(position) = next.and_then(|state| self.longest_end[state as usize]) {
                let ends = &self.ends[position as usize..];
                toured.extend(ends.iter().take_while(|end| end.0 == ends[0].0).map(|end| end.1));
                next = self.automaton.shorter(ends[0].0);
            }
        }
        if !self.others.is_empty() {
            let trace = Trace::new(path);
            let met =
                self.others.iter().filter(|(_, other)| self.judge.tours(&trace, other, TourKind::Direct));
            toured.extend(met.map(|(index, _)| index));
        }
        toured.sort_unstable();
        toured.dedup();
        toured
    }
}
