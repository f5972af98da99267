//! Holds the evaluations that were made against the criteria of conditions.

use cfgtest_graph::{Decision, Evaluation, Requirement, Subject};

use super::Judgement;
use crate::Observations;

/// How many rows of truth tables ran.
pub(super) fn count_rows(subject: &Subject<'_>, seen: &Observations) -> usize {
    let counts = |decision: &Decision| {
        let mut tests = decision.conditions.iter().filter_map(|condition| condition.test);
        subject.filter.is_none_or(|filter| tests.any(|test| filter.keeps(&[test])))
    };
    let rows = seen.evaluations.iter().filter(|(_, _, outcome)| outcome.is_some());
    rows.filter(|(decision, ..)| counts(&subject.decisions[*decision])).count()
}

/// Judges `requirement`. For MC/DC, it also gives it again with the pair that is nearest to what ran.
pub(super) fn judge(
    subject: &Subject<'_>,
    seen: &Observations,
    requirement: &Requirement,
) -> (Option<Requirement>, Judgement) {
    match requirement {
        Requirement::Evaluation { decision, evaluation } => {
            (None, seen.evaluations_of(*decision).any(|made| evaluation.is_met_by(&made)).into())
        }
        &Requirement::Independence { decision, condition, ref pair } => {
            let made: Vec<_> = seen.evaluations_of(decision).filter(|made| made.outcome.is_some()).collect();
            // A pair that is made up here might pass through an excluded outcome.
            let inventing = subject.filter.is_none().then(|| &subject.decisions[decision]);
            let pair = nearest_pair(inventing, &made, condition, pair);
            let pair_ran = [0, 1].map(|side| made.contains(&pair[side]));
            let shown = Requirement::Independence { decision, condition, pair };
            (Some(shown), Judgement { covered: pair_ran == [true; 2], pair_ran })
        }
        _ => (None, false.into()),
    }
}

/// A pair that shows `condition` to be independent, with as many of its evaluations among `made` as can be found.
fn nearest_pair(
    decision: Option<&Decision>,
    made: &[Evaluation],
    condition: usize,
    usual: &[Evaluation; 2],
) -> [Evaluation; 2] {
    let in_order = |one: &Evaluation, other: &Evaluation| {
        let pair = if one.values[condition] == Some(true) { [one, other] } else { [other, one] };
        one.shows_independence(other, condition).then(|| pair.map(Evaluation::clone))
    };
    let among = |others: &[Evaluation]| {
        made.iter().find_map(|one| others.iter().find_map(|other| in_order(one, other)))
    };
    let invented = || {
        made.iter().find_map(|one| {
            let flipped = !one.values[condition]?;
            let usual = &usual[usize::from(!flipped)];
            let value = |at: usize| {
                if at == condition { flipped } else { one.values[at].or(usual.values[at]).unwrap_or(true) }
            };
            in_order(one, &decision?.evaluate(|at| Some(value(at))))
        })
    };
    among(made).or_else(|| among(usual)).or_else(invented).unwrap_or_else(|| usual.clone())
}
