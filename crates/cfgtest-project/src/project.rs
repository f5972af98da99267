//! The working folder with its configuration, and the parsing of its files.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use cfgtest_syntax::{ParsedFile, Wants};
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::file::Content;
use crate::module_tree::{Disk, ModuleTree};
use crate::select::select;
use crate::{Config, FileError, Selection, SourceFile, relative_name, repository_root, resolved};

/// Below this many bytes of source, starting threads takes longer than it saves.
const PARALLEL_BYTES: u64 = 32 << 10;

/// What a command works on.
#[derive(Debug)]
pub struct Project {
    /// The working folder, with every link resolved.
    pub folder: PathBuf,
    /// The nearest `cfgtest.toml`.
    pub config: Config,
    modules: ModuleTree<Disk>,
}

/// A file that was read and parsed.
#[derive(Debug)]
pub struct Source<'a> {
    /// Which file it is.
    pub file: &'a SourceFile,
    /// The text that the spans of `parsed` point into.
    pub text: String,
    /// What it holds. Here `test`, on the file and on each function, also reflects the module tree.
    pub parsed: ParsedFile,
}

impl Project {
    /// The project around the process's working folder.
    pub fn discover() -> Result<Self, FileError> {
        Self::at(Path::new("."))
    }

    /// The project around `folder`, from which relative paths will start.
    pub fn at(folder: &Path) -> Result<Self, FileError> {
        let folder = dunce::canonicalize(folder)
            .map_err(|error| FileError::unreadable(&folder.to_string_lossy(), &error))?;
        Ok(Self { config: Config::find(&folder)?, folder, modules: ModuleTree::new(Disk) })
    }

    /// The files that `paths` name: files, folders, or `-` for standard input. With no paths, `.` is meant.
    pub fn select(&self, paths: &[PathBuf]) -> Selection {
        select(paths, &self.folder, None)
    }

    /// As [`select`](Self::select), less the files that the configuration excludes.
    pub fn select_included(&self, paths: &[PathBuf]) -> Selection {
        select(paths, &self.folder, Some(&self.config))
    }

    /// The path from the top of the git repository, which annotations need, of the file shown as `name`.
    pub fn repository_name(&self, name: &str) -> String {
        let top = repository_root(&self.folder).unwrap_or(&self.folder);
        relative_name(&resolved(&self.folder.join(name)), top)
    }

    /// Reads and parses one file, with the project's macros.
    pub fn parse<'a>(&self, file: &'a SourceFile, wants: Wants) -> Result<Source<'a>, FileError> {
        let text = file.read()?;
        let mut parsed = cfgtest_syntax::parse(&text, &self.config.options(wants));
        if !parsed.test && self.is_test(file) {
            parsed.test = true;
            parsed.functions.iter_mut().for_each(|function| function.test = true);
        }
        Ok(Source { file, text, parsed })
    }

    /// Parses `files` on all cores, and gives what `keep` makes of each, in the order of `files`.
    ///
    /// A thread holds one file at a time, so memory grows only with what `keep` returns.
    pub fn parse_each<'a, T: Send>(
        &self,
        files: impl IntoIterator<Item = &'a SourceFile>,
        wants: Wants,
        keep: impl Fn(Source<'a>) -> T + Sync,
    ) -> Vec<Result<T, FileError>> {
        let work = |file| self.parse(file, wants).map(&keep);
        let files: Vec<_> = files.into_iter().collect();
        if files.len() == 1 || files.iter().map(|file| file.size).sum::<u64>() < PARALLEL_BYTES {
            return files.into_iter().map(work).collect();
        }
        // Big files go first, so that no core is left waiting for one at the end.
        let mut order: Vec<_> = files.into_iter().enumerate().collect();
        order.sort_by_key(|(_, file)| Reverse(file.size));
        let mut results: Vec<_> = order.into_iter().par_bridge().map(|(at, file)| (at, work(file))).collect();
        results.sort_by_key(|(at, _)| *at);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Whether a file is in a package's `tests/` or `benches/`, or is loaded only under `#[cfg(test)]`.
    pub fn is_test(&self, file: &SourceFile) -> bool {
        match &file.content {
            Content::Disk => self.modules.is_test(&file.path),
            Content::Piped(_) => false,
            Content::Git { state, .. } => state.is_test(&file.path),
        }
    }
}
