//! The Markdown of a pull-request comment.

use std::cmp::Reverse;
use std::fmt::Display;
use std::io::{self, Write};

use super::wording;
use super::{Change, Review};
use crate::markdown::{code, prose, push_row};
use crate::phrases::counted;

/// Each of the four lists is cut at this many bytes: GitHub refuses a comment of over 65,536 characters.
const MOST_BYTES: usize = 15_000;
const MOST_BRANCHES: usize = 12;

impl Review {
    /// Writes a comment for reviewers. `locate` gives a file's path from the top of the repository.
    pub fn write_markdown(&self, out: &mut dyn Write, locate: impl Fn(&str) -> String) -> io::Result<()> {
        let place = |file: &str, line: u32| code(&format!("{}:{line}", locate(file)));
        writeln!(out, "### cfgtest: {}", wording::outcome(self))?;
        let errors = self.errors.iter().map(|error| {
            let line = error.place.map_or(1, |place| place.line);
            format!("- {} could not be checked: {}", place(&error.file, line), prose(&error.message))
        });
        write_list(out, "", errors.collect())?;
        let violations = self.worst_first().into_iter().map(|violation| {
            let (name, place) = (code(&violation.path), place(&violation.file, violation.line));
            format!("- **{name}** {}, at {place}", wording::verdict(violation))
        });
        write_list(out, "", violations.collect())?;
        if let Some(changes) = &self.changes {
            write_changes(out, changes, &place)?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "\n{}", prose(note)))?;
        writeln!(out, "\n<sub>{}.</sub>", wording::tally(self))
    }
}

fn write_changes(
    out: &mut dyn Write,
    changes: &[Change],
    place: &dyn Fn(&str, u32) -> String,
) -> io::Result<()> {
    if changes.is_empty() {
        return writeln!(out, "\nNo function has changed.");
    }
    let mut changes: Vec<_> = changes.iter().collect();
    changes.sort_by_key(|change| {
        let before = change.before.as_ref().map_or(1, |before| before.complexity);
        Reverse((change.now.complexity.saturating_sub(before), change.now.complexity))
    });
    let head = format!(
        "#### {}\n\n| Function | Place | Complexity | Prime paths |\n|---|---|--:|--:|\n",
        counted(changes.len(), "changed function")
    );
    write_list(
        out,
        &head,
        changes.iter().map(|change| row(change, &place(&change.file, change.line))).collect(),
    )?;
    changes.retain(|change| !change.new_branches.is_empty());
    let tests = changes.iter().map(|change| branches(change, &place(&change.file, change.line)));
    write_list(out, "#### New branches that need a test\n\n", tests.collect())
}

fn row(change: &Change, place: &str) -> String {
    let Change { now, before, .. } = change;
    let remark = match (&change.origin, before) {
        (Some(origin), _) => format!(" (from {})", code(origin)),
        (None, None) => " (new)".to_owned(),
        (None, Some(_)) => String::new(),
    };
    let complexity = step(before.as_ref().map(|before| before.complexity), now.complexity);
    let paths = step(before.as_ref().map(|before| &before.prime_paths), &now.prime_paths);
    let mut row = String::new();
    push_row(&mut row, [code(&change.path) + &remark, place.to_owned(), complexity, paths].into_iter());
    row.trim_end().to_owned()
}

fn step<T: Display + PartialEq>(before: Option<T>, now: T) -> String {
    before
        .filter(|before| *before != now)
        .map_or_else(|| now.to_string(), |before| format!("{before} → {now}"))
}

fn branches(change: &Change, place: &str) -> String {
    let mut text = format!("- {} at {place}", code(&change.path));
    for branch in change.new_branches.iter().take(MOST_BRANCHES) {
        text.push_str(&format!("\n  - line {}: when {}, and when not", branch.line, code(&branch.outcome)));
    }
    if change.new_branches.len() > MOST_BRANCHES {
        text.push_str(&format!("\n  - and {} more", change.new_branches.len() - MOST_BRANCHES));
    }
    text
}

/// Writes `head` and as many of `items` as fit, unless there are none.
fn write_list(out: &mut dyn Write, head: &str, items: Vec<String>) -> io::Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    write!(out, "\n{head}")?;
    let mut bytes = 0;
    for (shown, item) in items.iter().enumerate() {
        bytes += item.len() + 1;
        if bytes > MOST_BYTES {
            return writeln!(out, "\n{} more left out, to keep this comment short.", items.len() - shown);
        }
        writeln!(out, "{item}")?;
    }
    Ok(())
}
