//! What could not be read, as a report holds it.

use std::sync::Arc;

use cfgtest_project::{FileError, Source};
use cfgtest_report::{Opaque, Problem};

/// A file that could not be read at all.
pub fn unreadable(error: FileError) -> Problem {
    Problem::new(error.file, error.message)
}

/// The syntax errors of a file, each with its line of source.
pub fn syntax_errors(source: &Source<'_>) -> Vec<Problem> {
    source.parsed.errors.iter().map(|error| Problem::syntax(&source.file.name, &source.text, error)).collect()
}

/// The item macros of a file that may hide functions.
pub fn opaque_macros(source: &Source<'_>) -> Vec<Opaque> {
    let file: Arc<str> = source.file.name.as_str().into();
    let calls = source.parsed.opaque.iter();
    calls.map(|call| Opaque { file: Arc::clone(&file), line: call.line, name: call.name.clone() }).collect()
}
