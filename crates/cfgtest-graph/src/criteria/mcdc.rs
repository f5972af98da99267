//! Modified condition/decision coverage: each condition is shown to matter.
//!
//! To show that of a condition, each operand beside it is held at the value that lets it through. As an
//! operand is always held in the same way, the pairs of n conditions share all but n + 1 evaluations.

use std::ops::ControlFlow;

use super::condition::{conditions, is_allowed, touched_decisions};
use super::{Definition, Family, Sink, always, count_by_listing};
use crate::{Count, Decision, Evaluation, Next, Requirement, Subject};

pub(super) const DEFINITION: Definition = Definition {
    name: "mcdc",
    description: "for each condition, two evaluations that show that it alone can change the outcome",
    family: Family::Conditions,
    applies: always,
    list,
    count,
};

fn count(subject: &Subject<'_>) -> Count {
    match subject.filter {
        None => conditions(subject).into(),
        Some(_) => count_by_listing(subject, list),
    }
}

fn list(subject: &Subject<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    for (index, decision) in touched_decisions(subject) {
        let expression = Expression::new(decision);
        for condition in 0..decision.conditions.len() {
            let pair = expression.pair(condition);
            if pair.iter().all(|evaluation| is_allowed(subject, decision, &evaluation.values)) {
                sink.give(&Requirement::Independence { decision: index, condition, pair })?;
            }
        }
    }
    ControlFlow::Continue(())
}

/// A condition, or two terms joined by an operator.
#[derive(Clone, Copy)]
struct Term {
    /// Its first condition.
    start: usize,
    /// The two places to which evaluation can go from it.
    exits: [Next; 2],
    operands: Option<[usize; 2]>,
    parent: Option<usize>,
}

/// The tree of a decision's operators, recovered from its jumps. The first terms are the conditions.
struct Expression<'a> {
    decision: &'a Decision,
    terms: Vec<Term>,
}

impl<'a> Expression<'a> {
    fn new(decision: &'a Decision) -> Self {
        let leaves = decision.conditions.iter().enumerate().map(|(start, condition)| Term {
            start,
            exits: [condition.on_true, condition.on_false],
            operands: None,
            parent: None,
        });
        let mut expression = Self { decision, terms: leaves.collect() };
        let mut open = Vec::new();
        for mut right in 0..decision.conditions.len() {
            while let Some(left) = open.pop_if(|left| expression.are_operands(*left, right)) {
                let terms = &mut expression.terms;
                let joined = terms.len();
                let (start, exits) = (terms[left].start, terms[right].exits);
                terms.push(Term { start, exits, operands: Some([left, right]), parent: None });
                (terms[left].parent, terms[right].parent) = (Some(joined), Some(joined));
                right = joined;
            }
            open.push(right);
        }
        expression
    }

    /// Whether `left` either goes on to `right` or skips to one of its exits.
    fn are_operands(&self, left: usize, right: usize) -> bool {
        self.terms[right].exits.contains(&self.other_exit(left, self.entry(right)))
    }

    fn entry(&self, term: usize) -> Next {
        Next::Condition(self.terms[term].start)
    }

    fn other_exit(&self, term: usize, exit: Next) -> Next {
        let [first, second] = self.terms[term].exits;
        if first == exit { second } else { first }
    }

    fn pair(&self, condition: usize) -> [Evaluation; 2] {
        let mut held = Vec::new();
        let mut term = condition;
        while let Some(parent) = self.terms[term].parent {
            held.extend(self.terms[parent].operands.map(|[left, right]| match term == left {
                true => (right, self.other_exit(right, self.other_exit(left, self.entry(right)))),
                false => (left, self.entry(right)),
            }));
            term = parent;
        }
        let values = self.values_for(held);
        [true, false]
            .map(|value| self.decision.evaluate(|at| Some(if at == condition { value } else { values[at] })))
    }

    /// Values with which each of some terms leaves by the given exit, as early as it can.
    fn values_for(&self, mut held: Vec<(usize, Next)>) -> Vec<bool> {
        let mut values = vec![false; self.decision.conditions.len()];
        while let Some((term, exit)) = held.pop() {
            match self.terms[term].operands {
                None => values[term] = self.terms[term].exits[0] == exit,
                Some([left, _]) if self.terms[left].exits.contains(&exit) => held.push((left, exit)),
                Some([left, right]) => held.extend([(left, self.entry(right)), (right, exit)]),
            }
        }
        values
    }
}
