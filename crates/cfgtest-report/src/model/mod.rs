//! The one result that every format renders. It holds graphs and counts; paths are listed on demand.

mod entry;
mod generated;
mod listing;
mod measurement;
mod problem;
mod request;
mod violation;

use std::cmp::Reverse;
use std::sync::Arc;

use cfgtest_graph::{BigUint, Criterion};

pub use entry::{Entry, Kind, Source};
pub use generated::{Failure, FailureKind, Generated, GeneratedTest};
pub use listing::{Listed, Listing, Verdict};
pub use measurement::{Coverage, MeasuredRequirements, Measurement, Ran, Tally, Totals};
pub use problem::Problem;
pub use request::{Order, Request, Tests};
pub use violation::{Branch, Violation};

/// What a command found.
#[derive(Debug, Default)]
pub struct Report {
    /// What was asked for.
    pub request: Request,
    /// Sorted by file, then by where each starts.
    pub functions: Vec<Entry>,
    /// What could not be read.
    pub errors: Vec<Problem>,
    /// Item macros that may hide functions.
    pub opaque: Vec<Opaque>,
    /// The limits that are broken, if any were checked.
    pub violations: Option<Vec<Violation>>,
    /// Whole sentences on the run as a whole, such as the packages whose tests did not run.
    pub notes: Vec<String>,
}

/// An item macro whose contents could not be read as items.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Opaque {
    /// The file that calls it.
    pub file: Arc<str>,
    /// The line of the call.
    pub line: u32,
    /// Its name, with no `!`.
    pub name: String,
}

impl Report {
    /// The requirements of `entry`, for each criterion that was asked for or measured. Counting happens here.
    pub fn listings<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = Listing<'a>> {
        Listing::all(entry, &self.request)
    }

    /// The functions to show: in the order that was asked for or else in `usual`, and only the top ones.
    pub fn ranked(&self, usual: Order) -> Vec<&Entry> {
        let mut entries: Vec<&Entry> = self.functions.iter().collect();
        let order = self.request.order.unwrap_or(usual);
        if order != Order::Place {
            entries.sort_by_cached_key(|entry| Reverse(badness(entry, order)));
        }
        entries.truncate(self.request.top.unwrap_or(usize::MAX));
        entries
    }

    /// Whether tests were run to measure these functions.
    pub fn is_measured(&self) -> bool {
        self.functions.iter().any(|entry| entry.measurement.is_some())
    }

    /// The sum over all measured functions. Counts of paths are not pooled, since one function would drown the rest.
    pub fn totals(&self, criterion: Criterion) -> Option<Totals> {
        Totals::of(&self.functions, criterion)
    }
}

/// What `order` compares, the weightiest first.
fn badness(entry: &Entry, order: Order) -> Vec<BigUint> {
    let (complexity, paths) = (entry.complexity.value().into(), entry.prime_paths.number().clone());
    match (order, &entry.measurement) {
        (Order::PrimePaths, _) => vec![paths, complexity],
        (Order::Missed, Some(_)) => {
            entry.coverage().iter().flat_map(|coverage| &coverage.tallies).map(Tally::missed).collect()
        }
        _ => vec![complexity, paths],
    }
}
