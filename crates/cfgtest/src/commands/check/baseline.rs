//! The ratchet against a baseline: finding the file, holding functions to it, and updating it.

mod update;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Context;
use cfgtest_gate::{Baseline, Record, may_come_from, owner_name, pair, without_repeats};
use cfgtest_project::{Changes, Project, SourceFile, read_text, relative_name, repository_root, resolved};

use super::Args;
use super::scan::{Scanned, Scanner, candidates};

const FILE_NAME: &str = "cfgtest-baseline.jsonl";

pub struct BaselineFile {
    /// Its path as it is shown, which also leads to it from the working folder.
    name: String,
    /// The folder from which its entries name their files.
    pub top: PathBuf,
    records: Vec<Record>,
    /// For each file, the last names of its entries.
    names: HashMap<String, HashSet<String>>,
    /// It is being updated and has path counts, which any function may have, over a limit or not.
    follows_all: bool,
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
        let follows_all = args.update_baseline && records.iter().any(|old| old.measure.prime_paths.is_some());
        Ok(Some(Self { name, top, records, names, follows_all }))
    }

    pub fn path(&self) -> &Path {
        Path::new(&self.name)
    }

    /// Whether the function at `path` in `file` may have an entry, though it is within its limits.
    pub fn may_know(&self, file: &str, path: &str) -> bool {
        self.follows_all || self.names.get(file).is_some_and(|names| names.contains(owner_name(path)))
    }

    /// Gives the functions of `scanned` their entries, after writing them if asked to. Returns a note.
    pub fn apply(
        &self,
        scanner: &Scanner,
        changes: Option<&Changes>,
        scanned: &mut [Scanned],
    ) -> anyhow::Result<Option<String>> {
        if scanner.args.update_baseline {
            return self.update(scanner, scanned).map(Some);
        }
        let entries = self.pair(scanner, changes, scanned);
        let mut improved = 0;
        for (candidate, entry) in scanned.iter_mut().flat_map(|file| &mut file.candidates).zip(entries) {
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

    /// For each candidate of `scanned`, its entry.
    fn pair(&self, scanner: &Scanner, changes: Option<&Changes>, scanned: &[Scanned]) -> Vec<Option<usize>> {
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
            return entries;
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
        entries.truncate(selected);
        entries
    }

    /// Pairs `new` with the entries of `files`.
    fn pair_within(&self, files: &HashSet<String>, new: &[&Record]) -> Vec<Option<usize>> {
        let places = (0..self.records.len()).filter(|&at| files.contains(&self.records[at].file));
        let places = without_repeats(&self.records, places, new);
        let old: Vec<_> = places.iter().map(|&at| &self.records[at]).collect();
        pair(&old, new).into_iter().map(|entry| Some(places[entry?])).collect()
    }

    fn file(&self, name: &str, project: &Project, changes: Option<&Changes>) -> Option<SourceFile> {
        let path = resolved(&self.top.join(name));
        changes.map_or_else(|| SourceFile::on_disk(&path, &project.folder), |changes| changes.file(&path))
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
