//! The ratchet against a merge base.

use std::collections::HashSet;

use cfgtest_gate::pair;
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
    /// Gives each function of `scanned` its past.
    pub fn pair(scanner: &Scanner, changes: &'a Changes, scanned: &mut [Scanned]) -> Self {
        let is_included = |file: &SourceFile| !scanner.project.config.excludes(&file.path);
        // The files that were not selected still tell a move from a copy.
        let selected: HashSet<_> = scanned.iter().map(|file| &file.file.path).collect();
        let others = changes.now.iter().filter(|file| is_included(file) && !selected.contains(&file.path));
        let others = scanner.scan(others);
        let files = scanner.scan(changes.before.iter().filter(|file| is_included(file)));

        let old: Vec<_> = candidates(&files).collect();
        let old_records: Vec<_> = old.iter().map(|old| &old.record).collect();
        let new: Vec<_> = candidates(scanned).chain(candidates(&others)).map(|new| &new.record).collect();
        let ancestors = pair(&old_records, &new);
        for (new, ancestor) in scanned.iter_mut().flat_map(|file| &mut file.candidates).zip(ancestors) {
            new.ancestor = ancestor;
            new.before = ancestor.map(|at| old[at].record.clone());
            // The old function may have stood where paths have no limit, and so were not counted.
            if let (Some(before), Some(at), Some(_)) =
                (&mut new.before, ancestor, &new.record.measure.prime_paths)
            {
                before.measure.prime_paths.get_or_insert_with(|| count_prime_paths(&old[at].function.graph));
            }
        }
        if candidates(scanned).any(|new| !new.breaches().is_empty()) {
            for error in files.iter().filter_map(|file| file.errors.first()) {
                let file = cfgtest_report::printable(&error.file);
                warn(format!(
                    "{file} could not all be read at the merge base, so its functions may count as new"
                ));
            }
        }
        let places =
            (0..).zip(&files).flat_map(|(at, file)| (0..file.candidates.len()).map(move |nth| (at, nth)));
        Self { changes, places: places.collect(), files }
    }

    /// The function that `candidate` was, with its file.
    pub fn ancestor(&self, candidate: &Candidate) -> Option<(&Scanned<'a>, &Candidate)> {
        let (file, nth) = self.places[candidate.ancestor?];
        Some((&self.files[file], &self.files[file].candidates[nth]))
    }
}
