//! What the overview shows: a row for each function, and the totals. `script/data.js` reads it.

use std::collections::BTreeMap;

use cfgtest_graph::{Count, Criterion};
use serde::{Serialize, Serializer};

use crate::{Entry, Measurement, Order, Ran, Report, Tally, Totals};

#[derive(Serialize)]
pub(super) struct Index<'a> {
    version: &'static str,
    /// How many functions each of the documents after this one holds.
    group: usize,
    measured: bool,
    /// The user gave test paths.
    given: bool,
    /// The column that the table is sorted by at first, if one was asked for.
    order: Option<&'static str>,
    /// What each criterion asks for.
    criteria: BTreeMap<&'static str, &'static str>,
    /// The criteria that were measured, in the order of each row's tallies.
    totals: Vec<Total>,
    /// Each file, with its functions.
    files: Vec<(&'a str, Vec<Row<'a>>)>,
    errors: Vec<String>,
    notes: Vec<String>,
}

/// Path, line, kind, whether it is test code, complexity, prime paths, and what the tests ran.
#[derive(Serialize)]
struct Row<'a>(&'a str, u32, &'static str, bool, usize, Number, Option<Measured<'a>>);

#[derive(Serialize)]
#[serde(untagged)]
enum Measured<'a> {
    /// The edges are counted whatever the criteria, since risk is worked out from them.
    Yes {
        edges: Fraction,
        tallies: Vec<Option<Fraction>>,
    },
    No {
        reason: &'a str,
    },
}

#[derive(Serialize)]
struct Total {
    criterion: &'static str,
    /// It counts requirements, and not the functions in which all are covered.
    pooled: bool,
    tally: Fraction,
}

#[derive(Serialize)]
struct Fraction {
    covered: Number,
    count: Number,
}

/// A count as a string, since JavaScript's numbers would round it. A lower bound starts with `>`.
pub(super) struct Number(pub Count);

impl<'a> Index<'a> {
    pub fn of(report: &'a Report, entries: &[&'a Entry]) -> Self {
        let mut measured = Vec::new();
        for tally in
            report.functions.iter().filter_map(Entry::coverage).flat_map(|coverage| &coverage.tallies)
        {
            if !measured.contains(&tally.criterion) {
                measured.push(tally.criterion);
            }
        }
        let file =
            |entries: &[&'a Entry]| (&*entries[0].file, entries.iter().map(|e| row(e, &measured)).collect());
        let (shown, all) = (entries.len(), report.functions.len());
        let cut = (shown < all).then(|| format!("This page has only the top {shown} of {all} functions."));
        let opaque = report.opaque.iter().map(|call| {
            format!("{}:{}: `{}!` was not read, and may hide functions.", call.file, call.line, call.name)
        });
        let errors = report.errors.iter().map(|error| format!("{}: {}", error.location(), error.message));
        Self {
            version: env!("CARGO_PKG_VERSION"),
            group: super::GROUP,
            measured: report.is_measured(),
            given: report.request.tests.is_some(),
            order: report.request.order.map(column),
            criteria: Criterion::ALL
                .iter()
                .map(|criterion| (criterion.name(), criterion.description()))
                .collect(),
            totals: measured.iter().filter_map(|&criterion| total(report, criterion)).collect(),
            files: entries.chunk_by(|a, b| a.file == b.file).map(file).collect(),
            errors: errors.collect(),
            notes: report.notes.iter().cloned().chain(cut).chain(opaque).collect(),
        }
    }
}

fn row<'a>(entry: &'a Entry, criteria: &[Criterion]) -> Row<'a> {
    let measured = entry.measurement.as_deref().map(|measurement| match measurement {
        Measurement::Unmeasured { explanation, .. } => Measured::No { reason: explanation },
        Measurement::Measured(coverage) => {
            let edges = |ran: Ran| coverage.edges.iter().filter(|&&edge| edge == ran).count();
            Measured::Yes {
                edges: Fraction::new(edges(Ran::Covered), edges(Ran::Covered) + edges(Ran::Missed)),
                tallies: criteria
                    .iter()
                    .map(|&criterion| coverage.tally(criterion).map(Fraction::of))
                    .collect(),
            }
        }
    });
    let prime_paths = Number(entry.prime_paths.clone());
    Row(
        &entry.path,
        entry.line,
        entry.kind.name(),
        entry.test,
        entry.complexity.value(),
        prime_paths,
        measured,
    )
}

fn total(report: &Report, criterion: Criterion) -> Option<Total> {
    let (pooled, tally) = match report.totals(criterion)? {
        Totals::Pooled(tally) => (true, Fraction::of(&tally)),
        Totals::Functions { complete, measured } => (false, Fraction::new(complete, measured)),
    };
    Some(Total { criterion: criterion.name(), pooled, tally })
}

fn column(order: Order) -> &'static str {
    match order {
        Order::Place => "place",
        Order::Complexity => "complexity",
        Order::PrimePaths => "prime-path",
        Order::Missed => "missed",
    }
}

impl Fraction {
    fn new(covered: usize, count: usize) -> Self {
        Self { covered: Number(covered.into()), count: Number(count.into()) }
    }

    fn of(tally: &Tally) -> Self {
        Self { covered: Number(tally.covered.clone()), count: Number(tally.count.clone()) }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bound = if self.0.is_exact() { "" } else { ">" };
        serializer.collect_str(&format_args!("{bound}{}", self.0.number()))
    }
}
