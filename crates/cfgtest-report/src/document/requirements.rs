//! The section on one criterion: its count, its requirements and their test paths.

use std::collections::HashSet;
use std::io;

use cfgtest_graph::{BigUint, Count, Criterion, Family, Plan};

use super::page::{Depth, Page};
use super::paths::PathWriter;
use super::{coverage, truth_table};
use crate::palette::Tone;
use crate::phrases::counted;
use crate::{Listed, Listing, Request};

/// How many test paths make one table, when there are too many to hold.
const STREAMED_ROWS: usize = 5_000;

pub(super) fn write(
    page: &mut Page<'_>,
    request: &Request,
    paths: &mut PathWriter<'_>,
    listing: Listing<'_>,
) -> io::Result<()> {
    page.heading(listing.criterion.name(), &summary(paths, &listing));
    let (was_run, tally) = (listing.excluded.is_some(), listing.tally());
    // Given tests, a listing that fits says who tours what. Otherwise the room goes to what is left.
    let fits = listing.count.is_exact() && *listing.count.number() <= BigUint::from(request.limit);
    let (listing, total) = match &tally {
        Some(tally) if was_run || !fits => {
            (listing.missed_only(), Count::new(tally.missed(), tally.count.is_exact()))
        }
        _ => {
            let total = listing.count.clone();
            (listing, total)
        }
    };
    let listed = list(page, paths, &listing)?;
    if listed.truncated {
        page.line(Depth::Section, Tone::Faint, rest(&total, listed.len, request.limit));
    }
    if request.plan == Plan::None {
        return Ok(());
    }
    if tally.is_some() {
        let left = listing.missed_only();
        let listed = left.try_for_each(|_, _, _| io::Result::Ok(()))?;
        return test_paths(page, paths, &left, listed, "what is left");
    }
    test_paths(page, paths, &listing, listed, if listed.truncated { "those listed" } else { "them all" })
}

fn summary(paths: &PathWriter<'_>, listing: &Listing<'_>) -> String {
    if let Some(reason) = listing.not_applicable {
        return reason.to_string();
    }
    let Some(tally) = listing.tally() else {
        return counted(
            &listing.count,
            if listing.criterion == Criterion::Mcdc { "condition" } else { "requirement" },
        );
    };
    let (verb, rest) = match (&listing.excluded, &paths.entry.generated) {
        (None, _) => ("toured", ""),
        _ if tally.is_complete() => ("covered", ""),
        (Some(_), Some(found)) if found.refusal.is_none() && !found.notes.is_empty() => {
            ("covered", "; no input found, or none that got a test, for")
        }
        (Some(_), Some(found)) if found.refusal.is_none() => ("covered", "; no input found for"),
        _ if !tally.covered.is_exact() => ("covered", "; not seen to run"),
        _ => ("covered", "; missed"),
    };
    format!("{}{rest}{}", coverage::sentence(&tally, verb), if rest.is_empty() { "" } else { ":" })
}

fn list(page: &mut Page<'_>, paths: &mut PathWriter<'_>, listing: &Listing<'_>) -> io::Result<Listed> {
    match paths.source.details() {
        Some(details) if listing.criterion.family() == Family::Conditions => {
            truth_table::write(page, details, listing)
        }
        _ => paths.requirements(page, listing),
    }
}

/// Says how many are not listed, and how to get them.
fn rest(total: &Count, listed: usize, limit: usize) -> String {
    /// More than this would take hours to list.
    const LISTABLE: u64 = 1_000_000_000;
    let rest = total.number() - BigUint::from(listed).min(total.number().clone());
    let rest = if rest.bits() == 0 { Count::new(1_u32, false) } else { Count::new(rest, total.is_exact()) };
    let advice = match rest.to_u64() {
        _ if listed < limit => "",
        Some(..LISTABLE) => "; `--limit 0` lists all",
        _ => "; `--limit N` lists the first N",
    };
    format!("… and {rest} more{advice}.")
}

fn test_paths(
    page: &mut Page<'_>,
    paths: &mut PathWriter<'_>,
    listing: &Listing<'_>,
    listed: Listed,
    toured: &str,
) -> io::Result<()> {
    if listed.len > 0 && listed.all_whole {
        let subject = match listing.covered {
            _ if listed.truncated => "Each one listed",
            Some(_) => "Each one left",
            None => "Each",
        };
        page.line(Depth::Section, Tone::Faint, format!("{subject} is a whole test path."));
        return Ok(());
    }
    let (mut plan, mut written) = (Vec::new(), 0);
    // The rows of a truth table have no labels to refer to.
    let prefix = (listing.criterion.family() != Family::Conditions).then(|| listing.label_prefix());
    let is_streamed = listing.plans_in_batches(listed);
    if is_streamed {
        page.gap();
        page.line(
            Depth::Section,
            Tone::Strong,
            format!("Test paths for {toured}; of so many, some may be redundant:"),
        );
    }
    listing.try_for_each_test_path(listed, |path, tours| {
        plan.push((path.to_vec(), tours.to_vec()));
        if is_streamed && plan.len() == STREAMED_ROWS {
            paths.test_paths(page, prefix, written, &std::mem::take(&mut plan))?;
            written += STREAMED_ROWS;
        }
        io::Result::Ok(())
    })?;
    if !is_streamed && !plan.is_empty() {
        let reached: HashSet<&usize> = plan.iter().flat_map(|(_, tours)| tours).collect();
        let toured = if reached.len() < listed.len { "those that can be toured" } else { toured };
        page.gap();
        page.line(
            Depth::Section,
            Tone::Strong,
            format!("{} for {toured}:", counted(plan.len(), "test path")),
        );
    }
    paths.test_paths(page, prefix, written, &plan)
}
