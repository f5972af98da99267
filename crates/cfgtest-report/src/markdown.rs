//! The report as GitHub-flavoured Markdown, for a pull request or a job summary.

use std::fmt::Write as _;
use std::io::{self, Write};

use crate::document::page::{Cell, Depth, Markup, PathLayout, PathRow, Table};
use crate::palette::Tone;
use crate::{Report, document, printable};

/// Writes `report` as Markdown. It ends with the errors, since its readers do not see standard error.
pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    document::write(report, &Markdown, out)?;
    if !report.errors.is_empty() {
        writeln!(out, "\n## Errors\n")?;
    }
    report
        .errors
        .iter()
        .try_for_each(|error| writeln!(out, "- {}: {}", code(&error.location()), prose(&error.message)))
}

struct Markdown;

impl Markup for Markdown {
    fn title(&self, out: &mut String, name: &str, place: &str) {
        let _ = writeln!(out, "## {}\n\n{}", code(name), code(place));
    }

    fn heading(&self, out: &mut String, name: &str, summary: &str) {
        let _ = writeln!(out, "### {name}: {}", prose(summary.trim_end_matches(':')));
    }

    fn line(&self, out: &mut String, _: Depth, _: Tone, text: &str) {
        start_block(out);
        let _ = writeln!(out, "{}", prose(text));
    }

    fn code(&self, out: &mut String, code: &str) {
        let fence = "`".repeat(longest_backticks(code).max(2) + 1);
        let _ = writeln!(out, "{fence}rust\n{}\n{fence}", code.trim_end());
    }

    fn table(&self, out: &mut String, _: Depth, table: &Table<'_>) {
        start_table(out, &table.header);
        for row in &table.rows {
            let missing = std::iter::repeat_n(String::new(), table.header.len().saturating_sub(row.len()));
            push_row(out, row.iter().map(cell).chain(missing));
        }
    }

    fn paths(&self, out: &mut String, layout: &PathLayout) {
        let header = path_columns(layout, ["", "path", "in words", layout.remarks.unwrap_or_default()]);
        start_table(out, &header.map(Cell::text).collect::<Vec<_>>());
    }

    fn path_row(&self, out: &mut String, layout: &PathLayout, row: &PathRow<'_>) {
        let label = format!("{}{}", row.prefix, row.number);
        let remark = escaped(row.remark.trim_start_matches("tours "));
        push_row(out, path_columns(layout, [label, code(row.path), code(row.words), remark]));
    }
}

/// Those of a label, a path, its words and a remark that `layout` has.
fn path_columns<T>(layout: &PathLayout, all: [T; 4]) -> impl Iterator<Item = T> {
    let is_shown = [true, layout.path_width > 0, layout.words_width.is_some(), layout.remarks.is_some()];
    all.into_iter().zip(is_shown).filter_map(|(column, is_shown)| is_shown.then_some(column))
}

/// Only a blank line keeps a block apart from the one before it.
fn start_block(out: &mut String) {
    if !out.ends_with("\n\n") {
        out.push('\n');
    }
}

fn start_table(out: &mut String, header: &[Cell<'_>]) {
    start_block(out);
    push_row(out, header.iter().map(cell));
    push_row(out, header.iter().map(|cell| if cell.is_number { "--:" } else { "---" }.to_owned()));
}

/// A row of a table, whose `cells` are Markdown already.
pub(crate) fn push_row(out: &mut String, cells: impl Iterator<Item = String>) {
    for cell in cells {
        // A pipe ends a cell even inside a code span, and a table takes the backslash off again.
        let _ = write!(out, "| {} ", cell.replace('|', r"\|"));
    }
    out.push_str("|\n");
}

fn cell(cell: &Cell<'_>) -> String {
    let text = if cell.is_code { code(&cell.text) } else { escaped(&cell.text) };
    match cell.tone {
        _ if text.is_empty() => text,
        _ if cell.is_nested => format!("&emsp;{text}"),
        Tone::Strong | Tone::Bad => format!("**{text}**"),
        _ => text,
    }
}

/// A code span, in which nothing has a meaning.
pub(crate) fn code(text: &str) -> String {
    let fence = "`".repeat(longest_backticks(text) + 1);
    let space = if fence.len() > 1 { " " } else { "" };
    if text.is_empty() { String::new() } else { format!("{fence}{space}{}{space}{fence}", printable(text)) }
}

/// A sentence in which code stands between backticks. Each part is made safe on its own, so a stray one does no harm.
pub(crate) fn prose(text: &str) -> String {
    let parts = text.split('`').enumerate();
    let is_paired = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    if is_paired {
        parts.map(|(at, part)| if at % 2 == 1 { code(part) } else { escaped(part) }).collect()
    } else {
        escaped(text)
    }
}

/// Text in which nothing has a meaning, but for a `|` in a table.
pub(crate) fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in printable(text).chars() {
        if r"\`*_[]<>&~#$@".contains(c) {
            safe.push('\\');
        }
        safe.push(c);
    }
    safe
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
