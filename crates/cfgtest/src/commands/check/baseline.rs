//! The ratchet against a baseline: finding the file, holding functions to it, and updating it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use cfgtest_gate::{Baseline, Record, may_come_from, owner_name, pair};
use cfgtest_project::{Changes, Project, SourceFile, read_text, relative_name, repository_root, resolved};

use super::Args;
use super::scan::{Scanned, Scanner, candidates};
use crate::commands::output::write_file;

const FILE_NAME: &str = "cfgtest-baseline.jsonl";

pub struct BaselineFile {
    /// Its path as it is shown, which also leads to it from the working folder.
    name: String,
    /// The folder from which its entries name their files.
    pub top: PathBuf,
    records: Vec<Record>,
    /// For each file, the last names of its entries.
    names: HashMap<String, HashSet<String>>,
}

/// The functions that the baseline's entries have become.
struct Paired {
    /// For each candidate of the selected files, its entry.
    entries: Vec<Option<usize>>,
    /// The entries whose function is still in a file that was not selected, or may be.
    elsewhere: HashSet<usize>,
}

impl BaselineFile {
    /// Reads the baseline that applies, if one does. One that is about to be written need not exist.
    pub fn open(args: &Args, project: &Project) -> anyhow::Result<Option<Self>> {
        let Some(path) = locate(args, project) else { return Ok(None) };
        let given = args.baseline.as_deref().filter(|given| given.is_absolute()).and_then(Path::to_str);
        let name = given.map_or_else(|| relative_name(&path, &project.folder), str::to_owned);
        let is_new = args.update_baseline && path.metadata().map_or(true, |found| found.len() == 0);
        let records = if is_new {
            Vec::new()
        } else {
            let text = read_text(Path::new(&name)).context("cannot read the baseline")?;
            Baseline::parse(&text).with_context(|| name.clone())?.records
        };
        let mut names = HashMap::<_, HashSet<_>>::new();
        for record in &records {
            names.entry(record.file.clone()).or_default().insert(owner_name(&record.path).to_owned());
        }
        // Paths from a folder outside the repository would spell out where it is checked out.
        let root = repository_root(&project.folder).filter(|root| !path.starts_with(root));
        let top = root.or(path.parent()).unwrap_or(&path).to_owned();
        Ok(Some(Self { name, top, records, names }))
    }

    /// Whether an entry of `file` has the last name of `path`.
    pub fn names(&self, file: &str, path: &str) -> bool {
        self.names.get(file).is_some_and(|names| names.contains(owner_name(path)))
    }

    /// Gives the functions of `scanned` their entries, after writing them if asked to. Returns a note.
    pub fn apply(
        &self,
        scanner: &Scanner,
        changes: Option<&Changes>,
        scanned: &mut [Scanned],
    ) -> anyhow::Result<Option<String>> {
        let paired = self.pair(scanner, changes, scanned);
        if scanner.args.update_baseline {
            return self.update(scanner, scanned, &paired).map(Some);
        }
        let mut improved = 0;
        for (candidate, entry) in scanned.iter_mut().flat_map(|file| &mut file.candidates).zip(paired.entries)
        {
            let Some(entry) = entry.map(|at| &self.records[at]) else { continue };
            improved += usize::from(candidate.record.measure.complexity < entry.measure.complexity);
            // With `--since` as well, a function passes if either accepts it.
            if !candidate.breaches().is_empty() {
                candidate.before = Some(entry.clone());
            }
        }
        Ok((improved > 0).then(|| {
            format!(
                "{improved} of the baseline's functions got better; `--update-baseline` holds them to that"
            )
        }))
    }

    fn pair(&self, scanner: &Scanner, changes: Option<&Changes>, scanned: &[Scanned]) -> Paired {
        let mut read: HashSet<_> = scanned.iter().map(|file| scanner.record_name(file.file)).collect();
        let mut new: Vec<_> = candidates(scanned).map(|candidate| &candidate.record).collect();
        let entries = self.pair_within(&read, &new);

        // An offender may have come from a file that was not selected. Only that file can tell if it has left.
        let failing = candidates(scanned).zip(&entries).filter(|(candidate, entry)| {
            let before = entry.map(|at| &self.records[at]);
            candidate.limits.is_some_and(|limits| !limits.breaches(&candidate.record, before).is_empty())
        });
        let failing: Vec<_> = failing.map(|(candidate, _)| &candidate.record).collect();
        let is_source =
            |old: &&Record| !read.contains(&old.file) && failing.iter().any(|new| may_come_from(new, old));
        let sources: BTreeSet<_> =
            self.records.iter().filter(is_source).map(|old| old.file.clone()).collect();
        if sources.is_empty() {
            return Paired { entries, elsewhere: HashSet::new() };
        }
        let files: Vec<_> =
            sources.iter().filter_map(|name| self.file(name, scanner.project, changes)).collect();
        let others = scanner.scan(&files);
        read.extend(sources);
        for broken in others.iter().filter(|file| !file.errors.is_empty()) {
            read.remove(&scanner.record_name(broken.file));
        }
        let selected = new.len();
        new.extend(candidates(&others).map(|candidate| &candidate.record));
        let mut entries = self.pair_within(&read, &new);
        let elsewhere = entries.drain(selected..).flatten().collect();
        Paired { entries, elsewhere }
    }

    /// Pairs `new` with the entries of `files`.
    fn pair_within(&self, files: &HashSet<String>, new: &[&Record]) -> Vec<Option<usize>> {
        let (places, old): (Vec<_>, Vec<_>) =
            self.records.iter().enumerate().filter(|(_, record)| files.contains(&record.file)).unzip();
        pair(&old, new).into_iter().map(|entry| Some(places[entry?])).collect()
    }

    fn file(&self, name: &str, project: &Project, changes: Option<&Changes>) -> Option<SourceFile> {
        let path = resolved(&self.top.join(name));
        changes.map_or_else(|| SourceFile::on_disk(&path, &project.folder), |changes| changes.file(&path))
    }

    fn update(&self, scanner: &Scanner, scanned: &mut [Scanned], paired: &Paired) -> anyhow::Result<String> {
        ensure!(
            scanned.iter().all(|file| file.file.is_on_disk()),
            "a baseline can record only files on disk"
        );
        let is_whole: HashMap<_, _> =
            scanned.iter().map(|file| (scanner.record_name(file.file), file.errors.is_empty())).collect();
        let wholes = scanned.iter().flat_map(|file| file.candidates.iter().map(|_| file.errors.is_empty()));
        let moved: HashSet<_> =
            wholes.zip(&paired.entries).filter_map(|(whole, at)| at.filter(|_| whole)).collect();
        let is_kept = |&(at, record): &(usize, &Record)| match is_whole.get(&record.file) {
            Some(whole) => !whole,
            None if moved.contains(&at) => paired.elsewhere.contains(&at),
            None => !self.has_left_the_selection(&record.file, scanner),
        };
        let mut records: Vec<_> =
            self.records.iter().enumerate().filter(is_kept).map(|(_, record)| record.clone()).collect();
        for file in scanned {
            for candidate in file.candidates.iter_mut().filter(|candidate| candidate.offends()) {
                candidate.before = Some(candidate.record.clone());
                records.extend(candidate.before.clone().filter(|_| file.errors.is_empty()));
            }
        }
        let note = format!(
            "wrote {}; offenders recorded: {} (was {})",
            self.name,
            records.len(),
            self.records.len()
        );
        write_file(Path::new(&self.name), |out| write!(out, "{}", Baseline { records }))?;
        Ok(note)
    }

    /// Whether the file `name` would have been selected, had it not been deleted or excluded.
    fn has_left_the_selection(&self, name: &str, Scanner { args, project, .. }: &Scanner) -> bool {
        let path = resolved(&self.top.join(name));
        let holds_it = |given: &PathBuf| path.starts_with(resolved(&project.folder.join(given)));
        (self.file(name, project, None).is_none() || project.config.excludes(&path))
            && (args.paths.iter().any(holds_it) || args.paths.is_empty() && holds_it(&project.folder))
    }
}

/// The absolute path of the baseline: that of the flag, the configuration's, the nearest, or a new one.
fn locate(args: &Args, project: &Project) -> Option<PathBuf> {
    let named = args.baseline.as_ref().map(|path| project.folder.join(path));
    if named.is_none() && args.since.is_some() {
        return None;
    }
    let top = project.config.folder.as_deref().or(repository_root(&project.folder));
    let folders =
        project.folder.ancestors().take_while(|folder| top.is_none_or(|top| folder.starts_with(top)));
    let nearest =
        || folders.map(|folder| folder.join(FILE_NAME)).find(|path| path.symlink_metadata().is_ok());
    let new = || args.update_baseline.then(|| top.unwrap_or(&project.folder).join(FILE_NAME));
    named.or(project.config.baseline.clone()).or_else(nearest).or_else(new).map(|path| resolved(&path))
}
