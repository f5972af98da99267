//! `--update-baseline`: which entries are replaced, kept and dropped.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use cfgtest_gate::{Baseline, Record};
use cfgtest_project::{SourceFile, repository_root, resolved};

use super::BaselineFile;
use crate::commands::check::scan::{Candidate, Scanned, Scanner, candidates};
use crate::commands::output::write_file;

impl BaselineFile {
    /// Writes the baseline, and holds the functions of `scanned` to it. Returns a note.
    pub(super) fn update(&self, scanner: &Scanner, scanned: &mut [Scanned]) -> anyhow::Result<String> {
        ensure!(
            scanned.iter().all(|file| file.file.is_on_disk()),
            "a baseline can record only files on disk"
        );
        let selected: HashSet<_> = scanned.iter().map(|file| scanner.record_name(file.file)).collect();
        let others = self.unselected(scanner, &selected);
        let others = scanner.scan(&others);
        let broken = scanned.iter().chain(&others).filter(|file| !file.errors.is_empty());
        let broken: HashSet<_> = broken.map(|file| scanner.record_name(file.file)).collect();
        let new: Vec<_> = candidates(scanned).chain(candidates(&others)).map(|new| &new.record).collect();
        let mut entries = self.pair_within(&self.names.keys().cloned().collect(), &new).into_iter();

        let (mut records, mut replaced) = (Vec::new(), HashSet::new());
        for (new, entry) in scanned.iter_mut().flat_map(|file| &mut file.candidates).zip(&mut entries) {
            new.before = entry.map(|at| self.records[at].clone());
            if !broken.contains(&new.record.file) {
                new.before = renewed(new);
                records.extend(new.before.clone());
                replaced.extend(entry);
            }
        }
        let is_in_scope = |old: &Record| selected.contains(&old.file) || self.has_left(&old.file, scanner);
        for (new, at) in candidates(&others).zip(entries).filter_map(|(new, at)| Some((new, at?))) {
            if is_in_scope(&self.records[at]) {
                records.extend(
                    still_needs(new, &self.records[at]).then(|| self.records[at].moved_to(&new.record)),
                );
                replaced.insert(at);
            } else {
                replaced.remove(&at);
            }
        }
        // A function that seems to be gone may stand in a file that could not be read.
        let is_kept = |(at, old): &(usize, &Record)| {
            broken.contains(&old.file) || !replaced.contains(at) && (!broken.is_empty() || !is_in_scope(old))
        };
        records.extend(self.records.iter().enumerate().filter(is_kept).map(|(_, old)| old.clone()));
        let note = format!(
            "wrote {}; offenders recorded: {} (was {})",
            self.name,
            records.len(),
            self.records.len()
        );
        write_file(Path::new(&self.name), |out| write!(out, "{}", Baseline { records }))?;
        Ok(note)
    }

    /// The project's other files, which alone can tell where a function has gone, or that it was copied.
    fn unselected(&self, scanner: &Scanner, selected: &HashSet<String>) -> Vec<SourceFile> {
        if self.records.is_empty() {
            return Vec::new();
        }
        let project = scanner.project;
        let top = project.config.folder.as_deref().or(repository_root(&project.folder)).unwrap_or(&self.top);
        let recorded = self.names.keys().filter_map(|name| self.file(name, project, None));
        let recorded = recorded.filter(|file| !project.config.excludes(&file.path));
        let files = project.select_included(&[top.to_owned()]).files.into_iter().chain(recorded);
        let mut files: BTreeMap<_, _> = files.map(|file| (scanner.record_name(&file), file)).collect();
        files.retain(|name, _| !selected.contains(name));
        files.into_values().collect()
    }

    /// Whether the file `name` would have been selected, had it not been deleted or excluded.
    fn has_left(&self, name: &str, Scanner { args, project, .. }: &Scanner) -> bool {
        let path = resolved(&self.top.join(name));
        let holds_it = |given: &PathBuf| path.starts_with(resolved(&project.folder.join(given)));
        (self.file(name, project, None).is_none() || project.config.excludes(&path))
            && (args.paths.iter().any(holds_it) || args.paths.is_empty() && holds_it(&project.folder))
    }
}

/// The entry that a function gets, if it needs one. A path count that this run did not take stays as it was.
fn renewed(new: &Candidate) -> Option<Record> {
    let mut record = new.record.clone();
    let Some(old) = &new.before else { return new.offends().then_some(record) };
    record.measure.prime_paths = record.measure.prime_paths.or_else(|| old.measure.prime_paths.clone());
    still_needs(new, old).then_some(record)
}

/// Whether a function is over a limit, or was over one that this run does not have.
fn still_needs(new: &Candidate, old: &Record) -> bool {
    let is_uncounted = new.limits.is_some_and(|limits| limits.prime_paths.is_none());
    new.offends() || is_uncounted && old.measure.prime_paths.is_some()
}
