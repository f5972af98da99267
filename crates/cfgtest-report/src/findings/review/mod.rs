//! What the gate has to say: for a terminal, as a pull-request comment, and as findings.

mod comment;
mod diagnostics;
mod wording;

use std::cmp::Ordering;

use cfgtest_graph::Count;

use super::Finding;
use crate::{Branch, Problem, Violation};

/// The result of a check.
#[derive(Debug, Default)]
pub struct Review {
    /// Sorted by file, then by line.
    pub violations: Vec<Violation>,
    /// What could not be read or counted.
    pub errors: Vec<Problem>,
    /// The functions that a change has touched, if one was judged.
    pub changes: Option<Vec<Change>>,
    /// How many functions were held to a limit.
    pub checked: usize,
    /// How many were test code, generated or ignored.
    pub skipped: usize,
    /// How many are over a limit, but no worse than they were.
    pub accepted: usize,
    /// Whole sentences on the run.
    pub notes: Vec<String>,
}

/// A function that a change has touched.
#[derive(Debug)]
pub struct Change {
    /// Its file.
    pub file: String,
    /// The line of its name.
    pub line: u32,
    /// Its name within the file.
    pub path: String,
    /// Its numbers now.
    pub now: Numbers,
    /// Its numbers before, unless it is new.
    pub before: Option<Numbers>,
    /// Its old name or file, if it had another.
    pub origin: Option<String>,
    /// The tests that the change has added.
    pub new_branches: Vec<Branch>,
}

/// The two numbers that a reviewer is shown.
#[derive(Debug)]
pub struct Numbers {
    /// The complexity, as the gate counts it.
    pub complexity: u32,
    /// The prime paths.
    pub prime_paths: Count,
}

impl Review {
    /// The errors and the violations, worst first. `locate` gives a file's path from the top of the repository.
    pub fn findings(&self, locate: impl Fn(&str) -> String) -> Vec<Finding> {
        let errors = self.errors.iter().map(|error| Finding::unreadable(error, locate(&error.file)));
        let violations = self.worst_first().into_iter().map(|violation| {
            let message = format!("{}\n{}", wording::headline(violation), wording::explanation(violation));
            Finding {
                columns: violation.columns.clone(),
                identity: format!("{} {}", violation.path, violation.cfgs.join(" ")),
                ..Finding::new(violation.metric, locate(&violation.file), violation.line, message)
            }
        });
        errors.chain(violations).collect()
    }

    /// Complexity comes first, since paths grow too fast for the two to be compared.
    fn worst_first(&self) -> Vec<&Violation> {
        let further_over = |a: &Violation, b: &Violation| -> Ordering {
            (b.value.number() * a.limit.max(1)).cmp(&(a.value.number() * b.limit.max(1)))
        };
        let mut violations: Vec<_> = self.violations.iter().collect();
        violations.sort_by(|a, b| a.metric.id.cmp(b.metric.id).then_with(|| further_over(a, b)));
        violations
    }
}
