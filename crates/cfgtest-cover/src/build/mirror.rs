//! A view of the file system in which some source files have other text.
//!
//! Each folder on the way to such a file is made anew, and all else in it is a link to the user's own. So relative
//! paths, `file!()` and `include_str!` mean in the mirror what they mean outside. The mirror is built from nothing for
//! each build, and no path that exists in it is ever opened for writing: it might lead to a file of the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::home::{Home, ignore_missing, real_path};
use super::{Replacement, Workspace, children, platform};

/// Removed when dropped, so that no tool which follows links finds the whole disk under `target/`.
pub(super) struct Mirror(PathBuf);

impl Mirror {
    pub fn new(home: &Home, workspace: &Workspace, replacements: &[Replacement<'_>]) -> io::Result<Self> {
        ignore_missing(fs_err::remove_dir_all(home.mirror()))?;
        children::remove_on_interrupt(&home.mirror());
        let mirror = Self(home.mirror());
        let texts: BTreeMap<PathBuf, &str> =
            replacements.iter().map(|it| (real_path(it.path), it.text)).collect();
        // A `..` in a linked folder leads out of the mirror, and crate roots often hold `#[path = "../…"]`.
        let targets = workspace.packages.iter().flat_map(|package| &package.targets);
        let roots: Vec<PathBuf> = targets.map(|target| real_path(&target.src_path)).collect();
        let root = real_path(&workspace.root);
        let folders: BTreeSet<&Path> = texts
            .keys()
            .chain(&roots)
            .flat_map(|file| file.ancestors().skip(1))
            .chain(root.ancestors())
            .collect();

        for folder in &folders {
            fs_err::create_dir_all(home.mirrored(folder))?;
        }
        for (path, text) in &texts {
            fs_err::File::create_new(home.mirrored(path))?.write_all(text.as_bytes())?;
        }
        let is_made = |path: &Path| folders.contains(path) || texts.contains_key(path);
        // A folder above the workspace may be closed to listing, and then a build needs nothing from it.
        for entry in folders.iter().filter_map(|folder| std::fs::read_dir(folder).ok()).flatten().flatten() {
            let path = entry.path();
            if is_made(&path) {
                continue;
            }
            // A link of the user's must lead to the replacement too.
            let linked = entry.file_type().is_ok_and(|kind| kind.is_symlink()).then(|| real_path(&path));
            let original =
                linked.filter(|real| is_made(real)).map_or(path.clone(), |real| home.mirrored(&real));
            let made = platform::link(&original, &home.mirrored(&path));
            if path.starts_with(&root) {
                made?;
            }
        }
        Ok(mirror)
    }
}

impl Drop for Mirror {
    fn drop(&mut self) {
        // The next build removes whatever is left.
        let _ = fs_err::remove_dir_all(&self.0);
    }
}
