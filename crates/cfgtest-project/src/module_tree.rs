//! Whether a file is test code, by its place in the module tree.
//!
//! The tree is climbed from the file, so the answer is the same whichever files were selected, and
//! only a few others are read.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use cfgtest_syntax::{ModuleFile, parse_modules};

use crate::file::read_file;
use crate::paths::{is_rust, normalized};

/// Files by their absolute paths: the disk, git's index or a revision.
pub(crate) trait Files: Send + Sync {
    fn has(&self, path: &Path) -> bool;
    fn text(&self, path: &Path) -> Option<String>;
    /// The Rust files that stand directly in `folder`.
    fn rust_files(&self, folder: &Path) -> Vec<PathBuf>;
}

#[derive(Debug)]
pub(crate) struct Disk;

impl Files for Disk {
    fn has(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn text(&self, path: &Path) -> Option<String> {
        self.has(path).then(|| read_file(path).ok())?
    }

    fn rust_files(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(|path| is_rust(path)).collect()
    }
}

/// A `mod` item.
#[derive(Clone, Debug)]
struct Declaration {
    parent: PathBuf,
    test: bool,
}

/// The `mod` items of some files, by the file that each may load.
type Declarations = HashMap<PathBuf, Vec<Declaration>>;

#[derive(Debug)]
pub(crate) struct ModuleTree<F> {
    pub(crate) files: F,
    in_file: Memo<Declarations>,
    in_folder: Memo<Declarations>,
    packages: Memo<bool>,
}

impl<F: Files> ModuleTree<F> {
    pub(crate) fn new(files: F) -> Self {
        Self { files, in_file: Memo::default(), in_folder: Memo::default(), packages: Memo::default() }
    }

    /// Whether every way from a crate's root to the file at `path` is for tests only.
    pub(crate) fn is_test(&self, path: &Path) -> bool {
        let mut seen = vec![path.to_owned()];
        let mut tested = false;
        for next in 0.. {
            let Some(file) = seen.get(next) else { break };
            if self.is_in_test_folder(file) {
                tested = true;
                continue;
            }
            let declarations = self.declarations(file);
            if declarations.is_empty() {
                return false;
            }
            for Declaration { parent, test } in declarations {
                tested |= test;
                if !test && !seen.contains(&parent) {
                    seen.push(parent);
                }
            }
        }
        tested
    }

    /// Whether the file is in the `tests/` or `benches/` of its package.
    fn is_in_test_folder(&self, file: &Path) -> bool {
        let is_for_tests = |folder: &Path| folder.ends_with("tests") || folder.ends_with("benches");
        if !file.ancestors().any(is_for_tests) {
            return false;
        }
        let top = file.ancestors().find(|step| step.parent().is_some_and(|folder| self.is_package(folder)));
        top.is_some_and(is_for_tests)
    }

    fn is_package(&self, folder: &Path) -> bool {
        let marks = ["Cargo.toml", "src/lib.rs", "src/main.rs"];
        *self.packages.get(folder, || marks.iter().any(|mark| self.files.has(&folder.join(mark))))
    }

    /// The `mod` items that load `file`. The usual places are tried before whole folders are read.
    fn declarations(&self, file: &Path) -> Vec<Declaration> {
        if self.is_crate_root(file) {
            return Vec::new();
        }
        let folders = self.folders_around(file);
        let of_file = |all: Arc<Declarations>| all.get(file).cloned().unwrap_or_default();
        let usual = folders.iter().map(|folder| {
            let owners = ["mod.rs", "lib.rs", "main.rs"].map(|name| folder.join(name));
            let owners =
                owners.into_iter().chain([folder.with_extension("rs")]).filter(|owner| owner != file);
            owners.flat_map(|owner| of_file(self.declared_in_file(&owner))).collect::<Vec<_>>()
        });
        let others = folders.iter().map(|folder| of_file(self.declared_in_folder(folder)));
        usual.chain(others).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The folders in which a parent of `file` is looked for, nearest first.
    fn folders_around<'a>(&self, file: &'a Path) -> Vec<&'a Path> {
        let mut folders: Vec<_> = file.ancestors().skip(1).collect();
        // Outside any package nothing marks the top, so the search ends soon.
        let top = folders.iter().position(|folder| self.is_package(folder)).unwrap_or(2);
        folders.truncate(top + 1);
        folders
    }

    fn declared_in_folder(&self, folder: &Path) -> Arc<Declarations> {
        self.in_folder.get(folder, || {
            let mut all = Declarations::new();
            for file in self.files.rust_files(folder) {
                for (child, found) in self.declared_in_file(&file).iter() {
                    all.entry(child.clone()).or_default().extend_from_slice(found);
                }
            }
            all
        })
    }

    fn declared_in_file(&self, file: &Path) -> Arc<Declarations> {
        self.in_file.get(file, || {
            let mut all = Declarations::new();
            let Some(text) = self.files.text(file).filter(|text| text.contains("mod")) else { return all };
            let parsed = parse_modules(&text);
            for module in &parsed.modules {
                let declaration = Declaration { parent: file.to_owned(), test: module.test || parsed.test };
                for child in self.files_of(module, file) {
                    all.entry(child).or_default().push(declaration.clone());
                }
            }
            all
        })
    }

    /// The files that a `mod` item in `parent` may load.
    fn files_of(&self, module: &ModuleFile, parent: &Path) -> Vec<PathBuf> {
        let beside = parent.parent().unwrap_or(parent);
        // A crate's root and a file loaded by `#[path]` keep their modules beside them, under any name.
        let owns_folder = self.is_crate_root(parent) || parent.ends_with("mod.rs");
        let below = (!owns_folder).then(|| parent.with_extension(""));
        let found_in = |mut folder: PathBuf| {
            folder.extend(&module.folders);
            let start = if module.folders.is_empty() { beside } else { &folder };
            let named = module.paths.iter().map(|path| start.join(path));
            let paths = named.chain(usual_files(&folder, &module.name)).map(|path| normalized(&path));
            paths.filter(|path| self.files.has(path)).collect::<Vec<_>>()
        };
        below
            .into_iter()
            .chain([beside.to_owned()])
            .map(found_in)
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    /// In the folder of a module, `main.rs` is a module like any other.
    fn is_crate_root(&self, file: &Path) -> bool {
        let is_modules = |folder: &Path| {
            !folder.ends_with("src")
                && [folder.join("mod.rs"), folder.with_extension("rs")].iter().any(|it| self.files.has(it))
        };
        (file.ends_with("lib.rs") || file.ends_with("main.rs")) && !file.parent().is_some_and(is_modules)
    }
}

/// The files that `mod name;` may load if it has no `#[path]`. `folder` is that of the module around it.
pub(crate) fn usual_files(folder: &Path, name: &str) -> [PathBuf; 2] {
    [folder.join(format!("{name}.rs")), folder.join(name).join("mod.rs")]
}

/// Values that are worked out once for each path, by whichever thread asks first.
#[derive(Debug, Default)]
struct Memo<T>(Mutex<HashMap<PathBuf, Arc<OnceLock<Arc<T>>>>>);

impl<T> Memo<T> {
    fn get(&self, path: &Path, make: impl FnOnce() -> T) -> Arc<T> {
        let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = Arc::clone(cells.entry(path.to_owned()).or_default());
        drop(cells);
        Arc::clone(cell.get_or_init(|| Arc::new(make())))
    }
}
