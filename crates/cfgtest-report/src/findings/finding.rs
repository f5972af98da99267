//! One thing to point out in a review.

use std::ops::Range;

use crate::Problem;

/// Generated code has lines of megabytes, in which to count columns for each finding would be quadratic.
const FURTHEST_COLUMN: usize = 4096;

/// A message about one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What kind of finding it is.
    pub rule: &'static Rule,
    /// How much it matters.
    pub level: Level,
    /// The file's path from the top of the repository, with `/` between its parts.
    pub file: String,
    /// The line, from 1. A review shows a finding only if its line has changed.
    pub line: u32,
    /// The part of the line that is meant, if not all of it.
    pub columns: Option<Columns>,
    /// What was found. The first line can stand alone.
    pub message: String,
    /// What it is about, in words that outlast edits, like a function's path. It holds no line numbers.
    pub identity: String,
}

/// A kind of finding.
#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// Its name, which review tools store.
    pub id: &'static str,
    /// A few words for a heading.
    pub title: &'static str,
    /// What it means.
    pub description: &'static str,
    /// What to do about it.
    pub help: &'static str,
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// It fails the run.
    Error,
    /// It should be looked at.
    Warning,
}

/// A part of a line, counted from 1 with the end left out, in both of the units that formats use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns {
    pub(super) characters: Range<usize>,
    pub(super) bytes: Range<usize>,
}

/// A function's cyclomatic complexity is over its limit.
pub static COMPLEXITY: Rule = Rule {
    id: "complexity",
    title: "Function too complex",
    description: "The function's cyclomatic complexity, its number of two-sided tests plus one, is over the limit.",
    help: "Move some of its branches into functions of their own. To accept it as it is, write \
           `// cfgtest: max-complexity N` above it.",
};

/// A function has more prime paths than its limit.
pub static PRIME_PATHS: Rule = Rule {
    id: "prime-paths",
    title: "Too many paths",
    description: "The function has more prime paths, the longest paths that repeat no step, than the limit.",
    help: "Branches in a row multiply the paths, and more so in a loop. Move some into functions of their own.",
};

/// Something could not be read, so it was not judged.
pub static UNREADABLE: Rule = Rule {
    id: "unreadable",
    title: "Could not be analysed",
    description: "This code could not be read, parsed or counted, so nothing is known of it.",
    help: "Fix the cause that the message names, or list the file under `exclude` in cfgtest.toml.",
};

impl Finding {
    /// An error on a whole line, with no identity beyond its rule and its file.
    pub fn new(rule: &'static Rule, file: impl Into<String>, line: u32, message: impl Into<String>) -> Self {
        let (file, message) = (file.into(), message.into());
        Self { rule, level: Level::Error, file, line, columns: None, message, identity: String::new() }
    }

    /// `problem` as a finding in `file`, which is its path from the top of the repository.
    pub fn unreadable(problem: &Problem, file: impl Into<String>) -> Self {
        Self::new(&UNREADABLE, file, problem.place.map_or(1, |place| place.line), &problem.message)
    }
}

impl Columns {
    /// The columns of the bytes `span` of `text`, as far as they are on one line, unless they are very far in.
    pub fn of(text: &str, span: Range<usize>) -> Option<Self> {
        let near = text.as_bytes().get(span.start.saturating_sub(FURTHEST_COLUMN)..span.start)?;
        let lead = near.iter().rev().take_while(|byte| **byte != b'\n').count();
        let before = text.get(span.start - lead..span.start).filter(|_| lead < FURTHEST_COLUMN)?;
        let before = before.trim_start_matches('\u{feff}');
        let marked = text.get(span)?.lines().next()?;
        let measured = |length: fn(&str) -> usize| length(before) + 1..length(before) + 1 + length(marked);
        Some(Self { characters: measured(|text| text.chars().count()), bytes: measured(str::len) })
    }
}
