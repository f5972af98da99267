//! All the requirements that one test path tours directly.

use std::borrow::Borrow;
use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::TourKind;
use super::judge::{Judge, Trace, Use};
use crate::automaton::{Automaton, State};
use crate::marks::Marks;
use crate::{Demand, Evaluation, FlowGraph, NodeId, Requirement, Subject, VariableId};

/// A condition, and its value.
type Value = (usize, bool);

/// Many requirements, indexed so that a path is held against them all in about the time that it takes to read.
///
/// It is meant for paths whose inputs are yet to be chosen: a condition that no node tests may have either value.
pub struct Matcher<'a> {
    graph: &'a FlowGraph,
    judge: Judge<'a>,
    pub(crate) automaton: Automaton,
    /// The state of each requirement that is a path, with its index, in order.
    ends: Vec<(State, usize)>,
    /// For each state, where in `ends` the longest path that it ends with is first found.
    longest_end: Vec<Option<u32>>,
    /// The places in `ends` that the present path has met. A long one meets them again and again.
    seen: RefCell<Marks>,
    /// By definition, and then by use. `None` is any use.
    pairs: FxHashMap<(VariableId, NodeId), Index<Option<Use>, usize>>,
    /// By decision, and then by the last of the values that they ask for.
    rows: FxHashMap<usize, Index<Value, (usize, Vec<Value>)>>,
    others: Vec<(usize, &'a Requirement)>,
}

type Index<K, V> = FxHashMap<K, Vec<V>>;

impl<'a> Matcher<'a> {
    /// Indexes `requirements`, which are those of `subject`.
    pub fn new(subject: &Subject<'a>, requirements: &'a [impl Borrow<Requirement>]) -> Self {
        let paths =
            requirements.iter().map(|requirement| requirement.borrow().only_path().unwrap_or_default());
        Self::with_automaton(subject, requirements, Automaton::new(subject.graph, paths))
    }

    /// `automaton` is made of one path for each requirement: the path to tour, where no other will do.
    pub(crate) fn with_automaton(
        subject: &Subject<'a>,
        requirements: &'a [impl Borrow<Requirement>],
        automaton: Automaton,
    ) -> Self {
        let (ends, seen, pairs, rows, others) = Default::default();
        let (graph, judge, longest_end) = (subject.graph, Judge::new(subject), vec![None; automaton.len()]);
        let mut matcher = Self { graph, judge, automaton, ends, longest_end, seen, pairs, rows, others };
        requirements
            .iter()
            .enumerate()
            .for_each(|(index, requirement)| matcher.add(index, requirement.borrow()));
        let Self { automaton, ends, longest_end, .. } = &mut matcher;
        ends.sort_unstable();
        for (position, &(state, _)) in ends.iter().enumerate().rev() {
            longest_end[state as usize] = Some(position as u32);
        }
        for &state in &automaton.order {
            let inherited = automaton.shorter(state).and_then(|shorter| longest_end[shorter as usize]);
            longest_end[state as usize] = longest_end[state as usize].or(inherited);
        }
        matcher
    }

    /// The indexes of the requirements that `path` tours directly, in order.
    pub fn toured_by(&self, path: &[NodeId]) -> Vec<usize> {
        let mut toured = Vec::new();
        if !self.ends.is_empty() {
            self.find_paths(path, &mut toured);
        }
        if !(self.pairs.is_empty() && self.rows.is_empty() && self.others.is_empty()) {
            let trace = Trace::new(path);
            self.find_pairs(&trace, &mut toured);
            self.find_rows(&trace, &mut toured);
            let met =
                self.others.iter().filter(|(_, other)| self.judge.tours(&trace, other, TourKind::Direct));
            toured.extend(met.map(|(index, _)| index));
        }
        toured.sort_unstable();
        toured.dedup();
        toured
    }

    fn add(&mut self, index: usize, requirement: &'a Requirement) {
        match requirement {
            _ if requirement.only_path().is_some() => {
                self.ends.extend(self.automaton.ends[index].map(|end| (end, index)));
            }
            Requirement::DefUse(pair) => {
                let used = (pair.demand == Demand::ThisUse).then_some((pair.used, pair.to));
                self.pairs.entry((pair.variable, pair.def)).or_default().entry(used).or_default().push(index);
            }
            Requirement::Evaluation { decision, evaluation } => {
                let wanted: Vec<_> = values(evaluation).collect();
                if let Some(&last) = wanted.last() {
                    self.rows.entry(*decision).or_default().entry(last).or_default().push((index, wanted));
                }
            }
            _ => self.others.push((index, requirement)),
        }
    }

    fn find_paths(&self, path: &[NodeId], toured: &mut Vec<usize>) {
        let mut seen = self.seen.borrow_mut();
        seen.reset(self.ends.len());
        for state in self.automaton.run(self.graph, path) {
            let mut next = self.longest_end[state as usize];
            while let Some(position) = next.filter(|&position| seen.insert(position as usize)) {
                let ends = &self.ends[position as usize..];
                toured.extend(ends.iter().take_while(|end| end.0 == ends[0].0).map(|end| end.1));
                next = self.automaton.shorter(ends[0].0).and_then(|state| self.longest_end[state as usize]);
            }
        }
    }

    fn find_pairs(&self, trace: &Trace<'_>, toured: &mut Vec<usize>) {
        for (&(variable, def), uses) in &self.pairs {
            let any_will_do = uses.len() == 1 && uses.contains_key(&None);
            self.judge.any_use(trace, variable, def, |_, used| {
                toured.extend([Some(used), None].iter().filter_map(|key| uses.get(key)).flatten());
                any_will_do
            });
        }
    }

    fn find_rows(&self, trace: &Trace<'_>, toured: &mut Vec<usize>) {
        for (&decision, rows) in &self.rows {
            let with = |untested| self.judge.evaluations(trace, decision, untested);
            // Only an evaluation that a path leaves open has a second value to try.
            let evaluations: Vec<_> = with(None).collect();
            let is_open = evaluations.iter().any(|made| made.outcome.is_none());
            let others = [true, false].into_iter().filter(|_| is_open).flat_map(|value| with(Some(value)));
            for made in evaluations.into_iter().chain(others) {
                let is_made = |&(condition, value): &Value| made.values[condition] == Some(value);
                let candidates = values(&made).filter_map(|value| rows.get(&value)).flatten();
                toured.extend(
                    candidates.filter(|(_, wanted)| wanted.iter().rev().all(is_made)).map(|row| row.0),
                );
            }
        }
    }
}

fn values(evaluation: &Evaluation) -> impl Iterator<Item = Value> {
    evaluation.values.iter().enumerate().filter_map(|(condition, value)| Some((condition, (*value)?)))
}
