//! Makes `include_str!` and `include_bytes!` read the user's own text of a file that has probes.

use std::path::{Path, PathBuf};

use cfgtest_syntax::{macro_calls, words};
use rustc_hash::FxHashSet;

use crate::build::real_path;
use crate::probe::Edits;

/// Makes each relative path to one of `probed` absolute, which leads out of the mirror.
///
/// `text` is that of `file`, and `root` is the workspace's.
pub(super) fn redirect(file: &Path, text: &str, root: &Path, probed: &FxHashSet<PathBuf>) -> Edits {
    let mut edits = Edits::default();
    let Some(folder) = file.parent().filter(|_| text.contains("include_")) else { return edits };
    let own_name = file.strip_prefix(root).unwrap_or(file).to_string_lossy();
    // In a macro, the path starts from wherever that is called.
    let calls = macro_calls(text).into_iter().filter(|call| !call.is_in_definition);
    for call in calls.filter(|call| matches!(call.name, "include_str" | "include_bytes")) {
        let path = named_path(&text[call.arguments.range()], &own_name).filter(|path| path.is_relative());
        if path.is_some_and(|path| probed.contains(&real_path(&folder.join(path)))) {
            edits.wrap(call.arguments, format!("concat!({:?}, \"/\", ", folder.to_string_lossy()), ")");
        }
    }
    edits
}

/// The value of an argument that is made of literals, `concat!` and `file!`.
fn named_path(argument: &str, own_name: &str) -> Option<PathBuf> {
    let part = |word: &str| match word {
        "concat" | "std" | "core" => Some(String::new()),
        "file" => Some(own_name.to_owned()),
        literal => cfgtest_syntax::string_value(literal),
    };
    words(argument).map(part).collect::<Option<String>>().map(PathBuf::from)
}
