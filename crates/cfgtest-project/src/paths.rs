//! One spelling for each path.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

/// The way from the folder `base` to `path`, with `/` between its parts. Both must be absolute.
///
/// ```
/// # use {cfgtest_project::relative_name, std::path::Path};
/// assert_eq!(relative_name(Path::new("/a/src/lib.rs"), Path::new("/a/docs")), "../src/lib.rs");
/// ```
pub fn relative_name(path: &Path, base: &Path) -> String {
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    let up = base.components().skip(shared).map(|_| Component::ParentDir);
    shown(&up.chain(path.components().skip(shared)).collect::<PathBuf>())
}

/// A path as reports spell it: with `/` between its parts, and no `./`. `-` is standard input.
pub fn shown(path: &Path) -> String {
    if path == Path::new("-") {
        return "<stdin>".to_owned();
    }
    let parts: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    if parts.as_os_str().is_empty() {
        return ".".to_owned();
    }
    parts.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The absolute `path` with the links of its folders resolved, as far as they exist.
pub fn resolved(path: &Path) -> PathBuf {
    let real = |folder: &Path| Some(dunce::canonicalize(folder).ok()?.join(path.strip_prefix(folder).ok()?));
    normalized(
        &path.ancestors().filter(|step| step.is_dir()).find_map(real).unwrap_or_else(|| path.to_owned()),
    )
}

/// Removes each `..` without asking the disk, which does not hold the files of a git revision.
pub(crate) fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            result.pop();
        } else {
            result.push(part);
        }
    }
    result
}

/// Whether a folder's walk takes a file of this name. Editors leave hidden ones like `.#lib.rs` about.
pub(crate) fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
        && path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
}
