//! The lines that differ between two texts.

use std::ops::RangeInclusive;

use imara_diff::{Algorithm, Diff, InternedInput};

/// What was done to a file, by the lines of its new text, counted from 1.
///
/// ```
/// let lines = cfgtest_project::ChangedLines::between("a\nb\nc\n", "a\r\nB\r\nc\r\n");
/// assert!(lines.contains(2) && !lines.contains(3));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChangedLines {
    added: Vec<u32>,
    /// The line that follows each stretch that was removed with nothing in its place.
    after_removal: Vec<u32>,
}

impl ChangedLines {
    /// Compares two texts. Line ends and a BOM make no difference: git may convert them on checkout.
    pub fn between(old: &str, new: &str) -> Self {
        let mut input = InternedInput::default();
        input.update_before(old.trim_start_matches('\u{feff}').lines());
        input.update_after(new.trim_start_matches('\u{feff}').lines());
        let mut diff = Diff::compute(Algorithm::Myers, &input);
        diff.postprocess_lines(&input);
        let mut lines = Self::default();
        for hunk in diff.hunks() {
            if hunk.is_pure_removal() {
                lines.after_removal.push(hunk.after.start + 1);
            }
            lines.added.extend(hunk.after.map(|index| index + 1));
        }
        lines
    }

    /// Whether `line` was added or changed.
    pub fn contains(&self, line: u32) -> bool {
        self.added.binary_search(&line).is_ok()
    }

    /// The first of `lines` that was added or changed or, failing that, that follows a removal among them.
    pub fn first_in(&self, lines: RangeInclusive<u32>) -> Option<u32> {
        let first = |sorted: &[u32], from: u32| {
            sorted
                .get(sorted.partition_point(|line| *line < from))
                .copied()
                .filter(|line| line <= lines.end())
        };
        first(&self.added, *lines.start()).or_else(|| first(&self.after_removal, lines.start() + 1))
    }
}
