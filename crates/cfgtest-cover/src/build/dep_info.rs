//! The file in which rustc tells cargo what a crate was built from.
//!
//! It also lists each `option_env!` that was expanded. So a *mark*, which is an `option_env!` of a variable that
//! nobody sets, shows exactly whether the code around it was compiled.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use super::home::Home;

const MARK_PREFIX: &str = "CFGTEST_MARK_";

/// A statement that puts `mark` into [`Built::marks`](super::Built::marks) if it is compiled.
pub(crate) fn mark_statement(mark: &str) -> String {
    format!("option_env!(\"{MARK_PREFIX}{mark}\");")
}

/// Makes the file name the user's sources and their stamps, and moves its marks to a note.
///
/// The note's first line is the crate's output folder.
pub(super) fn rewrite(
    home: &Home,
    out_dir: &Path,
    stem: &str,
    [mirrored_root, root]: [&Path; 2],
) -> io::Result<()> {
    let path = out_dir.join(format!("{stem}.d"));
    let old = fs_err::read_to_string(&path)?;
    let (output, sources) = old.lines().next().and_then(|line| line.split_once(": ")).unwrap_or_default();
    let mut new = format!("{output}: {}", escaped(&home.runtime_stamp()));
    for source in sources.replace("\\ ", "\0").split(' ').filter(|source| !source.is_empty()) {
        let source = PathBuf::from(source.replace('\0', " "));
        let source = source.strip_prefix(mirrored_root).map_or(source.clone(), |rest| root.join(rest));
        new += &format!(" {} {}", escaped(&source), escaped(&home.existing_stamp(&source)?));
    }
    let mut note = format!("{}\n", out_dir.display());
    for line in old.lines().filter(|line| line.starts_with('#')) {
        match line.strip_prefix("# env-dep:").and_then(|name| name.strip_prefix(MARK_PREFIX)) {
            Some(mark) => note += &format!("{mark}\n"),
            None => new += &format!("\n{line}"),
        }
    }
    fs_err::write(home.notes().join(stem), note)?;
    fs_err::write(path, new + "\n")
}

/// Adds the marks of the crate `name`, which was compiled to `files`.
pub(super) fn read_marks(home: &Home, name: &str, files: &[PathBuf], marks: &mut HashSet<String>) {
    let note_of = |file: &PathBuf| {
        let stem = file.file_stem()?.to_str()?;
        let stem = stem.strip_prefix("lib").filter(|rest| rest.starts_with(name)).unwrap_or(stem);
        fs_err::read_to_string(home.notes().join(stem)).ok()
    };
    let note = files.iter().find_map(note_of).or_else(|| note_of_renamed(home, name, files.first()?));
    marks.extend(note.iter().flat_map(|note| note.lines().skip(1)).map(String::from));
}

/// Cargo reports a program by a link or a copy whose name has no hash, so the original is known by size and time.
fn note_of_renamed(home: &Home, name: &str, file: &Path) -> Option<String> {
    let wanted = file.metadata().ok()?;
    let file_name = file.file_name()?.to_str()?.replace('-', "_");
    let candidate = |entry: std::fs::DirEntry| {
        let stem = entry.file_name().into_string().ok().filter(|it| it.split('-').next() == Some(name))?;
        let note = fs_err::read_to_string(entry.path()).ok()?;
        let original =
            Path::new(note.lines().next()?).join(file_name.replacen(name, &stem, 1)).metadata().ok()?;
        let time = original.modified().ok();
        (original.len() == wanted.len()).then_some((time == wanted.modified().ok(), time, note))
    };
    std::fs::read_dir(home.notes()).ok()?.flatten().filter_map(candidate).max().map(|(.., note)| note)
}

fn escaped(path: &Path) -> String {
    path.to_string_lossy().replace(' ', "\\ ")
}
