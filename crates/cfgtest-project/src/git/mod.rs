//! What has changed, by asking the `git` program.

mod lines;
mod repository;
mod snapshot;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use lines::ChangedLines;
pub use repository::{GitError, repository_root};
pub(crate) use snapshot::Stored;

use crate::file::Content;
use crate::paths::{is_rust, relative_name, resolved, shown};
use crate::select::is_tool_folder;
use crate::{FileError, Project, Selection, SourceFile};
use repository::{Difference, Repository};
use snapshot::Snapshot;

/// Which two states of a repository to compare.
#[derive(Clone, Copy, Debug)]
pub struct Comparison<'a> {
    /// The earlier state is the merge base of this revision and `HEAD`. Without one it is `HEAD`.
    pub since: Option<&'a str>,
    /// The later state is git's index. Otherwise it is the working tree, with its untracked files.
    pub staged: bool,
}

/// The Rust files of the whole repository that differ between two states.
#[derive(Debug)]
pub struct Changes {
    /// The files that were added or changed, as they are now, sorted by path.
    pub now: Vec<SourceFile>,
    /// The files that were changed or removed, as they were, sorted by path.
    pub before: Vec<SourceFile>,
    /// If the earlier state is `HEAD` and a merge is under way, those files as the other parent has them.
    pub merging: Vec<SourceFile>,
    /// The files whose merge conflict leaves them with no one text in the index.
    unmerged: Vec<PathBuf>,
    /// The old path of each renamed file, by its new one.
    renamed: HashMap<PathBuf, PathBuf>,
    index: Option<Arc<Stored>>,
    folder: PathBuf,
}

impl Project {
    /// Asks git what has changed.
    pub fn changes(&self, comparison: Comparison) -> Result<Changes, GitError> {
        let repository = Arc::new(Repository::around(&self.folder)?);
        // Git looks for untracked files while it is asked the rest.
        let untracked = (!comparison.staged).then(|| repository.start_listing_untracked()).transpose()?;
        let merging = comparison.since.and_then(|_| repository.merge_head());
        let base = comparison
            .since
            .map(|revision| repository.merge_base(revision, merging.as_deref()))
            .transpose()?;
        let revision = base.as_deref().or((!comparison.staged).then_some("HEAD"));
        let differences = repository.differences(revision, comparison.staged)?;

        let stored = |revision| Arc::new(Stored::new(Snapshot::new(&repository, revision)));
        let mut changes = Changes {
            now: Vec::new(),
            before: Vec::new(),
            merging: Vec::new(),
            unmerged: Vec::new(),
            renamed: HashMap::new(),
            index: comparison.staged.then(|| stored(None)),
            folder: self.folder.clone(),
        };
        let earlier = stored(Some(revision.unwrap_or("HEAD")));
        differences.into_iter().for_each(|difference| changes.add(difference, &earlier));
        if let Some(untracked) = untracked {
            changes.add_untracked(&repository.untracked(untracked)?, &repository.root);
        }
        changes.now.sort_by(|a, b| a.path.cmp(&b.path));
        changes.now.dedup_by(|a, b| a.path == b.path);
        changes.before.sort_by(|a, b| a.path.cmp(&b.path));
        if merging.is_some() && matches!(comparison.since, Some("HEAD" | "@")) {
            changes.merging = changes.same_files_in(&stored(merging.as_deref()));
        }
        Ok(changes)
    }
}

impl Changes {
    /// Those of [`now`](Self::now) that are in or below `paths`, sorted by name. With no paths, `.` is meant.
    pub fn select(&self, paths: &[PathBuf]) -> Selection {
        let here = [PathBuf::from(".")];
        let (mut files, mut errors) = (BTreeMap::new(), Vec::new());
        for given in if paths.is_empty() { &here } else { paths } {
            let scope = resolved(&self.folder.join(given));
            let inside = below(&self.now, &scope);
            if inside.is_empty() && below(&self.before, &scope).is_empty() {
                errors.extend(self.why_unseen(given, &scope));
            }
            files.extend(inside.iter().map(|file| ((&file.name, &file.path), file)));
            errors.extend(self.unmerged.iter().filter(|path| path.starts_with(&scope)).map(|path| {
                FileError {
                    file: relative_name(path, &self.folder),
                    message: "it has a merge conflict; resolve it and run `git add`".to_owned(),
                }
            }));
        }
        errors.sort();
        errors.dedup();
        Selection { files: files.into_values().cloned().collect(), errors }
    }

    /// Why git cannot say whether anything in `scope` has changed, if it cannot.
    fn why_unseen(&self, given: &Path, scope: &Path) -> Option<FileError> {
        if !scope.exists() {
            return Some(FileError::unreadable(&shown(given), &io::ErrorKind::NotFound.into()));
        }
        (repository_root(scope) != repository_root(&self.folder)).then(|| FileError {
            file: shown(given),
            message: "it is not in the working folder's git repository".to_owned(),
        })
    }

    /// The lines of the file at the absolute `path`, which now holds `text`, that a review shows as changed.
    pub fn lines(&self, path: &Path, text: &str) -> ChangedLines {
        if below(&self.now, path).is_empty() {
            return ChangedLines::default();
        }
        // An old text that cannot be read leaves every line changed, which lets nothing pass unseen.
        let old = below(&self.before, self.old_path(path)).first().and_then(|file| file.read().ok());
        ChangedLines::between(&old.unwrap_or_default(), text)
    }

    /// Where the file at the absolute `path` stood before: the same place, unless git sees a rename.
    fn old_path<'a>(&'a self, path: &'a Path) -> &'a Path {
        self.renamed.get(path).map_or(path, PathBuf::as_path)
    }

    /// The file at the absolute `path` in the later state, changed or not, if it is there.
    pub fn file(&self, path: &Path) -> Option<SourceFile> {
        match &self.index {
            Some(index) => Some(self.stored(path.to_owned(), index.files.blob(path)?.to_owned(), index)),
            None => SourceFile::on_disk(path, &self.folder),
        }
    }

    fn same_files_in(&self, state: &Arc<Stored>) -> Vec<SourceFile> {
        let paths: BTreeSet<_> = self.now.iter().chain(&self.before).map(|file| &file.path).collect();
        let file =
            |path: &PathBuf| Some(self.stored(path.clone(), state.files.blob(path)?.to_owned(), state));
        paths.into_iter().filter_map(file).collect()
    }

    fn add(&mut self, difference: Difference, earlier: &Arc<Stored>) {
        let Difference { old, new, unmerged } = difference;
        if let (Some((from, _)), Some((to, _))) = (&old, &new) {
            self.renamed.insert(to.clone(), from.clone());
        }
        if let Some((path, blob)) = old.filter(|(path, _)| is_rust(path)) {
            self.before.push(self.stored(path, blob, earlier));
        }
        let Some((path, blob)) = new.filter(|(path, _)| is_rust(path)) else { return };
        match &self.index {
            Some(_) if unmerged => self.unmerged.push(path),
            Some(index) => self.now.push(self.stored(path, blob, index)),
            None => self.now.extend(SourceFile::on_disk(&path, &self.folder)),
        }
    }

    fn add_untracked(&mut self, paths: &[PathBuf], root: &Path) {
        for path in paths.iter().filter(|path| is_rust(path)) {
            if !path.ancestors().skip(1).take_while(|folder| *folder != root).any(is_tool_folder) {
                self.now.extend(SourceFile::on_disk(path, &self.folder));
            }
        }
    }

    fn stored(&self, path: PathBuf, blob: String, state: &Arc<Stored>) -> SourceFile {
        // The size only orders the work, so that of the working copy is near enough.
        let size = path.metadata().map_or(0, |metadata| metadata.len());
        let content = Content::Git { blob, state: Arc::clone(state) };
        SourceFile { name: relative_name(&path, &self.folder), path, size, content }
    }
}

/// Those of `files`, which are sorted by path, that are at or below `scope`.
fn below<'a>(files: &'a [SourceFile], scope: &Path) -> &'a [SourceFile] {
    let from = &files[files.partition_point(|file| file.path.as_path() < scope)..];
    &from[..from.partition_point(|file| file.path.starts_with(scope))]
}
