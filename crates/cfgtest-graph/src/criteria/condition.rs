//! Condition coverage: each operand of `&&` and `||` both ways.

use std::ops::ControlFlow;

use super::{Definition, Family, Sink, always, count_by_listing};
use crate::{Count, Decision, Evaluation, Next, Requirement, Subject};

pub(super) const DEFINITION: Definition = Definition {
    name: "condition",
    description: "each condition true, and false",
    family: Family::Conditions,
    applies: always,
    list,
    count,
};

fn count(subject: &Subject<'_>) -> Count {
    match subject.filter {
        None => (2 * conditions(subject)).into(),
        Some(_) => count_by_listing(subject, list),
    }
}

fn list(subject: &Subject<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    for (index, decision) in touched_decisions(subject) {
        for (position, condition) in decision.conditions.iter().enumerate() {
            for value in [true, false] {
                let mut values = vec![None; decision.conditions.len()];
                values[position] = Some(value);
                let outcome = match condition.after(value) {
                    Next::Outcome(outcome) => Some(outcome),
                    Next::Condition(_) => None,
                };
                if is_allowed(subject, decision, &values) {
                    sink.give(&Requirement::Evaluation {
                        decision: index,
                        evaluation: Evaluation { values, outcome },
                    })?;
                }
            }
        }
    }
    ControlFlow::Continue(())
}

/// The number of conditions in all decisions.
pub(super) fn conditions(subject: &Subject<'_>) -> usize {
    subject.decisions.iter().map(|decision| decision.conditions.len()).sum()
}

/// The decisions that the filter is interested in, with their indexes.
pub(super) fn touched_decisions<'a>(subject: &Subject<'a>) -> impl Iterator<Item = (usize, &'a Decision)> {
    let sieve = subject.sieve();
    subject.decisions.iter().enumerate().filter(move |(_, decision)| {
        !decision.conditions.is_empty() && sieve.touches(decision.conditions.iter().filter_map(|c| c.test))
    })
}

/// Whether the filter lets the conditions have these values.
pub(super) fn is_allowed(subject: &Subject<'_>, decision: &Decision, values: &[Option<bool>]) -> bool {
    subject
        .filter
        .is_none_or(|filter| !decision.path(subject.graph, values).is_some_and(|path| filter.forbids(&path)))
}
