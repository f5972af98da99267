//! The sentences that all of the gate's formats share.

use cfgtest_syntax::{TestKind, shortened};

use super::Review;
use crate::findings::COMPLEXITY;
use crate::phrases::counted;
use crate::{Branch, Violation};

/// How many lines of tests are listed for a violation.
const MOST_LINES: usize = 20;
const MOST_CHARACTERS: usize = 72;

/// `` `parse` has complexity 18 (limit 15), up from 16 ``.
pub(super) fn headline(violation: &Violation) -> String {
    format!("`{}` {}", violation.path, verdict(violation))
}

/// The headline less the function's name.
pub(super) fn verdict(violation: &Violation) -> String {
    let Violation { value, limit, .. } = violation;
    let amount = if *violation.metric == COMPLEXITY {
        format!("complexity {value}")
    } else {
        format!("{value} prime paths")
    };
    let before = violation.before.as_ref().map(|before| format!(", up from {before}"));
    format!("has {amount} (limit {limit}){}", before.unwrap_or_default())
}

/// The tests that make up the number: by kind, and then line by line.
pub(super) fn explanation(violation: &Violation) -> String {
    let kinds = by_kind(&violation.branches);
    let mut text = if *violation.metric == COMPLEXITY {
        ["1 for the function".to_owned()].into_iter().chain(kinds).collect::<Vec<_>>().join(" + ")
    } else {
        format!("they come from {}", kinds.join(", "))
    };
    if violation.discounted > 0 {
        text.push_str(&format!(" ({} more discounted)", violation.discounted));
    }
    let mut lines: Vec<_> = violation.branches.chunk_by(|a, b| a.line == b.line).collect();
    // What is new must not be what is cut.
    lines.sort_by_key(|line| !line.iter().any(|branch| branch.is_new));
    let hidden: usize = lines.drain(lines.len().min(MOST_LINES)..).map(<[Branch]>::len).sum();
    lines.sort_by_key(|line| line[0].line);
    let width = lines.last().map_or(0, |line| line[0].line.to_string().len());
    let marks_new = violation.before.is_some();
    for line in lines {
        let tests: Vec<_> = line.iter().take(MOST_CHARACTERS).map(|branch| branch.text.as_str()).collect();
        let new = if marks_new && line.iter().any(|branch| branch.is_new) { "  (new)" } else { "" };
        let tests = shortened(tests.join("  ·  "), MOST_CHARACTERS).into_owned();
        text.push_str(&format!("\nline {:>width$}  +{}  {tests}{new}", line[0].line, line.len()));
    }
    if hidden > 0 {
        text.push_str(&format!("\nand {hidden} more"));
    }
    text
}

fn by_kind(branches: &[Branch]) -> Vec<String> {
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for noun in branches.iter().map(|branch| noun(branch.kind)) {
        match counts.iter_mut().find(|(known, _)| *known == noun) {
            Some((_, count)) => *count += 1,
            None => counts.push((noun, 1)),
        }
    }
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.into_iter().map(|(noun, count)| counted(count, noun)).collect()
}

fn noun(kind: TestKind) -> &'static str {
    match kind {
        TestKind::Condition => "condition",
        TestKind::Let => "`let` pattern",
        TestKind::FirstArm | TestKind::LaterArm => "match arm",
        TestKind::Try => "`?` operator",
        TestKind::Check => "returning macro",
        TestKind::For | TestKind::Loop => "loop",
        TestKind::Select => "`select!` arm",
        TestKind::Cfg => "`cfg` choice",
    }
}

/// `2 violations, 1 error`, or `no violations`.
pub(super) fn outcome(review: &Review) -> String {
    let faults = [(review.violations.len(), "violation"), (review.errors.len(), "error")];
    let faults: Vec<_> =
        faults.iter().filter(|(count, _)| *count > 0).map(|&(n, noun)| counted(n, noun)).collect();
    if faults.is_empty() { "no violations".to_owned() } else { faults.join(", ") }
}

/// `120 functions checked, 30 skipped`.
pub(super) fn tally(review: &Review) -> String {
    let accepted = (review.accepted > 0).then(|| format!(", {} over a limit but no worse", review.accepted));
    let checked = counted(review.checked, "function");
    format!("{checked} checked, {} skipped{}", review.skipped, accepted.unwrap_or_default())
}
