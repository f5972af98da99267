//! The one result that every format renders. It holds graphs and counts; paths are listed on demand.

mod entry;
mod generated;
mod listing;
mod measurement;
mod problem;
mod request;
mod violation;

use std::sync::Arc;

pub use entry::{Entry, Kind, Source};
pub use generated::{Failure, FailureKind, Generated, GeneratedTest};
pub use listing::{Listed, Listing, Verdict};
pub use measurement::{Coverage, MeasuredRequirements, Measurement, Ran, Tally, Totals};
pub use problem::Problem;
pub use request::{Order, Request, Tests};
pub use violation::Violation;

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

    /// Whether tests were run to measure these functions.
    pub fn is_measured(&self) -> bool {
        self.functions.iter().any(|entry| entry.measurement.is_some())
    }

    /// The sum over all measured functions. Counts of paths are not pooled, since one function would drown the rest.
    pub fn totals(&self, criterion: cfgtest_graph::Criterion) -> Option<Totals> {
        Totals::of(&self.functions, criterion)
    }
}
