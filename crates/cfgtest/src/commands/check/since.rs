//! The ratchet against a merge base.

use std::collections::HashSet;

use cfgtest_gate::{Record, pair};
use cfgtest_graph::count_prime_paths;
use cfgtest_project::{Changes, SourceFile};

use super::scan::{Candidate, Scanned, Scanner, candidates};
use crate::commands::output::warn;

/// The changed files as they were at the merge base.
pub struct Since<'a> {
    pub changes: &'a Changes,
    files: Vec<Scanned<'a>>,
    /// For each old function, its file and its place among that file's candidates.
    places: Vec<(usize, usize)>,
}

impl<'a> Since<'a> {
    pub fn read(scanner: &Scanner, changes: &'a Changes) -> Self {
        let files = scanner.scan(included(scanner, &changes.before));
        let places =
            (0..).zip(&files).flat_map(|(at, file)| (0..file.candidates.len()).map(move |nth| (at, nth)));
        Self { changes, places: places.collect(), files }
    }

    /// Gives each function of `scanned` its past.
    pub fn pair(&self, scanner: &Scanner, scanned: &mut [Scanned]) {
        // The files that were not selected still tell a move from a copy.
        let selected: HashSet<_> = scanned.iter().map(|file| &file.file.path).collect();
        let others = included(scanner, &self.changes.now).filter(|file| !selected.contains(&file.path));
        let others = scanner.scan(others);
        let new: Vec<_> = candidates(scanned).chain(candidates(&others)).map(|new| &new.record).collect();
        let ours = pasts(&self.files, &new);
        let theirs = pasts(&scanner.scan(included(scanner, &self.changes.merging)), &new);
        let all = scanned.iter_mut().flat_map(|file| &mut file.candidates);
        for (new, (ours, theirs)) in all.zip(ours.into_iter().zip(theirs)) {
            (new.ancestor, new.before) = ours.unzip();
            // A merge is not to blame for what either parent had.
            if let Some((_, before)) = theirs.filter(|_| !new.breaches().is_empty()) {
                new.before = Some(before);
            }
        }
        if candidates(scanned).any(|new| !new.breaches().is_empty()) {
            for error in self.files.iter().filter_map(|file| file.errors.first()) {
                let file = cfgtest_report::printable(&error.file);
                warn(format!(
                    "{file} could not all be read at the merge base, so its functions may count as new"
                ));
            }
        }
    }

    /// The function that `candidate` was, with its file.
    pub fn ancestor(&self, candidate: &Candidate) -> Option<(&Scanned<'a>, &Candidate)> {
        let (file, nth) = self.places[candidate.ancestor?];
        Some((&self.files[file], &self.files[file].candidates[nth]))
    }
}

fn included<'a>(scanner: &Scanner, files: &'a [SourceFile]) -> impl Iterator<Item = &'a SourceFile> {
    files.iter().filter(|file| !scanner.project.config.excludes(&file.path))
}

/// For each of `new`, the place and the record of the function of `files` that it is held to.
fn pasts(files: &[Scanned], new: &[&Record]) -> Vec<Option<(usize, Record)>> {
    let old: Vec<_> = candidates(files).collect();
    if old.is_empty() {
        return vec![None; new.len()];
    }
    let past = |at: usize, new: &Record| {
        let mut before = old[at].record.clone();
        // The old function may have stood where paths have no limit, and so were not counted.
        if new.measure.prime_paths.is_some() {
            before.measure.prime_paths.get_or_insert_with(|| count_prime_paths(&old[at].function.graph));
        }
        (at, before)
    };
    let records: Vec<_> = old.iter().map(|old| &old.record).collect();
    pair(&records, new).into_iter().zip(new).map(|(at, new)| Some(past(at?, new))).collect()
}
