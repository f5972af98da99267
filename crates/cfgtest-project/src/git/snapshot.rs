//! The files of git's index or of a revision.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::repository::Repository;
use crate::module_tree::{Files, ModuleTree};
use crate::paths::is_rust;

/// A state of the repository, with its own module tree.
pub(crate) type Stored = ModuleTree<Snapshot>;

#[derive(Debug)]
pub(crate) struct Snapshot {
    repository: Arc<Repository>,
    /// `None` stands for the index.
    revision: Option<String>,
    /// The path and the blob of each file, by folder.
    folders: OnceLock<HashMap<PathBuf, HashMap<PathBuf, String>>>,
}

impl Snapshot {
    pub(super) fn new(repository: &Arc<Repository>, revision: Option<&str>) -> Self {
        let revision = revision.map(str::to_owned);
        Self { repository: Arc::clone(repository), revision, folders: OnceLock::new() }
    }

    pub(crate) fn read(&self, blob: &str) -> io::Result<String> {
        self.repository.read(blob)
    }

    pub(super) fn blob(&self, path: &Path) -> Option<&str> {
        self.folder(path.parent()?)?.get(path).map(String::as_str)
    }

    fn folder(&self, folder: &Path) -> Option<&HashMap<PathBuf, String>> {
        let list = || {
            let mut folders = HashMap::<_, HashMap<_, _>>::new();
            // With no listing nothing is taken for test code, so more is checked and never less.
            for (path, blob) in self.repository.listing(self.revision.as_deref()).unwrap_or_default() {
                folders.entry(path.parent().unwrap_or(&path).to_owned()).or_default().insert(path, blob);
            }
            folders
        };
        self.folders.get_or_init(list).get(folder)
    }
}

impl Files for Snapshot {
    fn has(&self, path: &Path) -> bool {
        self.blob(path).is_some()
    }

    fn text(&self, path: &Path) -> Option<String> {
        self.read(self.blob(path)?).ok()
    }

    fn rust_files(&self, folder: &Path) -> Vec<PathBuf> {
        self.folder(folder)
            .into_iter()
            .flat_map(HashMap::keys)
            .filter(|path| is_rust(path))
            .cloned()
            .collect()
    }
}
