//! From the paths on a command line to a list of files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use ignore::{DirEntry, WalkBuilder};

use crate::file::Content;
use crate::paths::{is_rust, resolved, shown};
use crate::{Config, FileError, SourceFile, read_text, repository_root};

/// What some paths select.
#[derive(Debug, Default)]
pub struct Selection {
    /// Sorted by name, and each only once.
    pub files: Vec<SourceFile>,
    /// The paths that could not be followed, sorted.
    pub errors: Vec<FileError>,
}

/// Selects what `paths` name, less what `exclusions` excludes.
pub(crate) fn select(paths: &[PathBuf], folder: &Path, exclusions: Option<&Config>) -> Selection {
    let mut selector = Selector { folder, exclusions, found: Selection::default(), saw_link: false };
    let mut seen = HashSet::new();
    for path in paths.iter().filter(|path| seen.insert(*path)) {
        selector.add(path);
    }
    if paths.is_empty() {
        selector.add(Path::new("."));
    }
    selector.finish()
}

struct Selector<'a> {
    folder: &'a Path,
    exclusions: Option<&'a Config>,
    found: Selection,
    saw_link: bool,
}

impl Selector<'_> {
    fn add(&mut self, given: &Path) {
        if given == Path::new("-") {
            self.add_pipe(given, shown(given));
        } else if let Err(error) = self.add_path(given) {
            self.found.errors.push(FileError::unreadable(&shown(given), &error));
        }
    }

    fn add_pipe(&mut self, pipe: &Path, name: String) {
        match read_text(pipe) {
            Ok(text) => {
                let (path, size) = (self.folder.join(&name), text.len() as u64);
                self.found.files.push(SourceFile { name, path, size, content: Content::Piped(text.into()) });
            }
            Err(error) => self.found.errors.push(error),
        }
    }

    fn add_path(&mut self, given: &Path) -> io::Result<()> {
        let path = self.folder.join(given);
        let metadata = fs::metadata(&path)?;
        if metadata.is_dir() {
            self.walk(given, &dunce::canonicalize(path)?);
        } else if metadata.is_file() {
            // A link keeps its own name, which is the one that its parent module and git know.
            let path = resolved(&path);
            self.saw_link |= path.is_symlink();
            if !self.exclusions.is_some_and(|config| config.excludes(&path)) {
                self.add_file(shown(given), path, metadata.len());
            }
        } else {
            self.add_pipe(&path, shown(given));
        }
        Ok(())
    }

    fn add_file(&mut self, name: String, path: PathBuf, size: u64) {
        self.found.files.push(SourceFile { name, path, size, content: Content::Disk });
    }

    fn walk(&mut self, given: &Path, root: &Path) {
        let name = |path: &Path| shown(&given.join(path.strip_prefix(root).unwrap_or(path)));
        for entry in walker(root, self.exclusions.cloned()) {
            match entry {
                Ok(entry) => {
                    self.saw_link |= entry.path_is_symlink();
                    if entry.file_type().is_some_and(|kind| kind.is_file()) {
                        let size = entry.metadata().map_or(0, |metadata| metadata.len());
                        self.add_file(name(entry.path()), entry.into_path(), size);
                    }
                }
                Err(error) => {
                    let fault = fault(&error, root).filter(|(path, _)| !self.is_excluded(path));
                    let error = fault.map(|(path, error)| FileError::unreadable(&name(path), &error));
                    self.found.errors.extend(error);
                }
            }
        }
    }

    fn is_excluded(&self, path: &Path) -> bool {
        self.exclusions.is_some_and(|config| config.excludes_entry(path, path.is_dir()))
    }

    fn finish(self) -> Selection {
        let Selection { mut files, mut errors } = self.found;
        let real = |file: &SourceFile| {
            let resolved = self.saw_link.then(|| dunce::canonicalize(&file.path).ok());
            resolved.flatten().unwrap_or_else(|| file.path.clone())
        };
        // Of several names for one file, the one that passes through no link is kept.
        files.sort_by_cached_key(|file| (real(file) != file.path, file.name.len(), file.name.clone()));
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(real(file)));
        files.sort_by(|a, b| (&a.name, &a.path).cmp(&(&b.name, &b.path)));
        errors.sort();
        errors.dedup();
        Selection { files, errors }
    }
}

fn walker(root: &Path, exclusions: Option<Config>) -> ignore::Walk {
    WalkBuilder::new(root)
        .hidden(false)
        .ignore(false)
        .git_global(false)
        // In a repository this keeps out any `.gitignore` above it. Elsewhere it would keep out all of them.
        .require_git(repository_root(root).is_some())
        .follow_links(true)
        .filter_entry(move |entry| is_wanted(entry, exclusions.as_ref()))
        .build()
}

fn is_wanted(entry: &DirEntry, exclusions: Option<&Config>) -> bool {
    let (path, is_folder) = (entry.path(), entry.file_type().is_some_and(|kind| kind.is_dir()));
    let wanted = if is_folder { !is_tool_folder(path) } else { is_rust(path) };
    wanted && !exclusions.is_some_and(|config| config.excludes_entry(path, is_folder))
}

/// Whether a folder belongs to git or cargo. `src/target/` is a module.
pub(crate) fn is_tool_folder(folder: &Path) -> bool {
    folder.ends_with(".git")
        || folder.join("CACHEDIR.TAG").exists()
        || (folder.ends_with("target") && folder.with_file_name("Cargo.toml").exists())
}

/// The place and the cause of an error in a walk, unless it can hide no source.
fn fault<'a>(error: &'a ignore::Error, path: &'a Path) -> Option<(&'a Path, io::Error)> {
    match error {
        ignore::Error::WithPath { path, err } => fault(err, path),
        ignore::Error::WithDepth { err, .. } => fault(err, path),
        ignore::Error::Loop { child, .. } => {
            Some((child, io::Error::other("it is a link to a folder around it, which makes a loop")))
        }
        // Asking again gives the system's own words, which the walker wraps in an absolute path.
        ignore::Error::Io(_) if is_rust(path) || path.is_dir() => Some((path, fs::read_dir(path).err()?)),
        _ => None,
    }
}
