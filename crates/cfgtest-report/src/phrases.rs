//! Bits of English that the formats for people share.

use std::fmt::Display;

use cfgtest_graph::TourKind;

use crate::Verdict;

/// `1 edge`, `2 edges`
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Up to `most` of `items` with `separator` between them, and how many more there are.
pub(crate) fn some_of(
    mut items: impl Iterator<Item = impl AsRef<str>>,
    most: usize,
    separator: &str,
) -> String {
    let named: Vec<_> = items.by_ref().take(most).collect();
    let text = named.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(separator);
    match items.count() {
        0 => text,
        rest => format!("{text} and {rest} more"),
    }
}

/// What follows the verb "tours", unless the tour is direct.
pub(crate) fn manner(kind: TourKind) -> &'static str {
    match kind {
        TourKind::Direct => "",
        TourKind::Sidetrips => " with sidetrips",
        TourKind::Detours => " with detours",
    }
}

/// What stands in the way of a test for a requirement.
pub(crate) fn obstacles(verdict: Verdict) -> impl Iterator<Item = String> {
    let all = [(verdict.infeasible, "marked infeasible"), (verdict.untourable, "no test path can tour it")];
    all.into_iter().filter(|(holds, _)| *holds).map(|(_, phrase)| phrase.to_owned())
}
