//! Multiple-condition coverage: every row of each decision's truth table.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::condition::{is_allowed, touched_decisions};
use super::{Definition, Family, Sink, always, count_by_listing};
use crate::{Count, Decision, Evaluation, Next, Requirement, Subject};

pub(super) const DEFINITION: Definition = Definition {
    name: "multiple-condition",
    description: "each combination of conditions that short-circuit evaluation can tell apart",
    family: Family::Conditions,
    applies: always,
    list,
    count,
};

fn count(subject: &Subject<'_>) -> Count {
    match subject.filter {
        None => Count::Exact(touched_decisions(subject).map(|(_, decision)| count_rows(decision)).sum()),
        Some(_) => count_by_listing(subject, list),
    }
}

fn count_rows(decision: &Decision) -> BigUint {
    let mut rows_from = vec![BigUint::ZERO; decision.conditions.len()];
    for (index, condition) in decision.conditions.iter().enumerate().rev() {
        let rows = |next| match next {
            Next::Condition(later) => &rows_from[later],
            Next::Outcome(_) => &BigUint::ONE,
        };
        rows_from[index] = rows(condition.on_true) + rows(condition.on_false);
    }
    rows_from.swap_remove(0)
}

fn list(subject: &Subject<'_>, sink: &mut Sink<'_>) -> ControlFlow<()> {
    for (index, decision) in touched_decisions(subject) {
        let mut values = vec![None; decision.conditions.len()];
        let mut evaluated = vec![0];
        // Each condition on the stack is made true, then false, and is then taken off.
        while let Some(&last) = evaluated.last() {
            values[last] = match values[last] {
                None => Some(true),
                Some(value) => value.then_some(false),
            };
            match values[last].map(|value| decision.conditions[last].after(value)) {
                None => _ = evaluated.pop(),
                Some(_) if !is_allowed(subject, decision, &values) => {}
                Some(Next::Condition(next)) => evaluated.push(next),
                Some(Next::Outcome(outcome)) => {
                    let evaluation = Evaluation { values: values.clone(), outcome: Some(outcome) };
                    sink.give(&Requirement::Evaluation { decision: index, evaluation })?;
                }
            }
        }
    }
    ControlFlow::Continue(())
}
