//! Violations for a terminal, in the manner of rustc.

use std::io::{self, Write};

use super::{Review, wording};
use crate::{Palette, printable};

impl Review {
    /// Writes each violation, the notes and the last line. The errors are left for standard error.
    pub fn write_text(&self, out: &mut dyn Write, palette: Palette) -> io::Result<()> {
        for violation in &self.violations {
            let mut diagnostic = violation.name.clone();
            diagnostic.message = wording::headline(violation);
            let note = ("note", wording::explanation(violation));
            writeln!(out, "{}\n", diagnostic.render_with(&[note], palette))?;
        }
        self.write_summary(out, palette)
    }

    /// Writes the notes, and a last line that says how many functions were checked and skipped.
    pub fn write_summary(&self, out: &mut dyn Write, palette: Palette) -> io::Result<()> {
        for note in &self.notes {
            writeln!(out, "{}: {}", palette.strong("note"), printable(note))?;
        }
        let outcome = wording::outcome(self);
        let passes = self.violations.is_empty() && self.errors.is_empty();
        let outcome = if passes { palette.good(outcome) } else { palette.bad(outcome) };
        writeln!(out, "{}: {outcome}", wording::tally(self))
    }
}
