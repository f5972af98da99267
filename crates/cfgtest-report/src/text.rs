//! The report as aligned text, for a terminal.

use std::fmt::Write as _;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::document::page::{Cell, Depth, Markup, PathLayout, PathRow, Table};
use crate::palette::Tone;
use crate::words::THEN;
use crate::{Palette, Report, document, printable};

/// Paths are wrapped at this column. It is fixed, so that the same input gives the same bytes everywhere.
const PAGE_WIDTH: usize = 110;
/// Words stand beside paths that are no wider than the first of these, and below those wider than the second.
const PATH_WIDTHS: [usize; 2] = [16, 40];
/// A wider cell pushes the rest of its own row along, and leaves the other rows be.
const WIDEST_COLUMN: usize = 64;
const WIDEST_NUMBER: usize = 28;
const INDENT: &str = "  ";
const GUTTER: usize = 2;

/// Writes `report` as text. Its errors are left out: [`Problem::render`](crate::Problem::render) shows those.
///
/// ```
/// use cfgtest_report::{Palette, Report, text};
///
/// let mut out = Vec::new();
/// text::write(&Report::default(), &mut out, Palette::PLAIN)?;
/// assert_eq!(out, b"No functions found.\n");
/// # std::io::Result::Ok(())
/// ```
pub fn write(report: &Report, out: &mut dyn Write, palette: Palette) -> io::Result<()> {
    document::write(report, &Text(palette), out)
}

struct Text(Palette);

impl Markup for Text {
    fn title(&self, out: &mut String, name: &str, place: &str) {
        let _ = writeln!(out, "{}  {}", self.0.strong(printable(name)), printable(place));
    }

    fn heading(&self, out: &mut String, name: &str, summary: &str) {
        let _ = writeln!(out, "{}: {}", self.0.strong(name), printable(summary));
    }

    fn line(&self, out: &mut String, depth: Depth, tone: Tone, text: &str) {
        out.push_str(indent(depth));
        self.push(out, tone, &printable(text));
        out.push('\n');
    }

    fn code(&self, out: &mut String, code: &str) {
        for line in code.lines() {
            out.push_str(&printable(line));
            out.push('\n');
        }
    }

    fn table(&self, out: &mut String, depth: Depth, table: &Table<'_>) {
        let columns: Vec<_> =
            table.header.iter().enumerate().map(|(at, head)| Column::of(table, at, head)).collect();
        if table.header.iter().any(|cell| !cell.text.is_empty()) {
            let toned = |cell: &Cell<'_>| if cell.is_code { Tone::Plain } else { Tone::Faint };
            let header: Vec<_> = table.header.iter().map(|cell| cell.clone().toned(toned(cell))).collect();
            self.table_row(out, depth, &columns, &header);
        }
        table.rows.iter().for_each(|row| self.table_row(out, depth, &columns, row));
    }

    fn paths(&self, _: &mut String, _: &PathLayout) {}

    fn path_row(&self, out: &mut String, layout: &PathLayout, row: &PathRow<'_>) {
        let mut digits = itoa::Buffer::new();
        let number = digits.format(row.number);
        out.push_str(INDENT);
        self.push_all(out, row.tone, &[row.prefix, number]);
        pad(out, layout.label_width.saturating_sub(row.prefix.len() + number.len()) + GUTTER);
        let mut line = Line::starting_at(INDENT.len() + layout.label_width + GUTTER);
        if is_stacked(layout) {
            line.push_nodes(out, row.path);
            // Whatever follows starts a line of its own.
            line.column = PAGE_WIDTH;
        } else if layout.path_width > 0 {
            out.push_str(row.path);
            if row.words.is_empty() && row.remark.is_empty() {
                return out.push('\n');
            }
            pad(out, layout.path_width.saturating_sub(row.path.width()) + GUTTER + 1);
            line = Line::starting_at(line.margin + layout.path_width + GUTTER + 1);
        }
        line.push_words(out, row.words, row.breaks);
        if !row.remark.is_empty() {
            line.make_room(out, row.remark.len() + 2, GUTTER);
            let tone = if row.tone == Tone::Label { Tone::Faint } else { row.tone };
            self.push_all(out, tone, &["(", row.remark, ")"]);
        }
        out.push('\n');
    }
}

impl Text {
    fn push(&self, out: &mut String, tone: Tone, text: &str) {
        self.push_all(out, tone, &[text]);
    }

    fn push_all(&self, out: &mut String, tone: Tone, parts: &[&str]) {
        let style = self.0.style(tone);
        if style.is_plain() {
            out.extend(parts.iter().copied());
        } else {
            let _ = write!(out, "{style}{}{style:#}", parts.concat());
        }
    }

    fn table_row(&self, out: &mut String, depth: Depth, columns: &[Column], cells: &[Cell<'_>]) {
        // Spaces are written only once text follows them.
        let (mut start, mut written) = (indent(depth).len(), 0);
        for (cell, column) in cells.iter().zip(columns) {
            let (text, width) = (printable(&cell.text), width(cell));
            if !text.is_empty() {
                let at = start + if column.is_right { column.width.saturating_sub(width) } else { 0 };
                let at = if written > 0 { at.max(written + GUTTER) } else { at };
                pad(out, at - written + nesting(cell));
                self.push(out, cell.tone, &text);
                written = at + width;
            }
            start += column.width + GUTTER;
        }
        out.push('\n');
    }
}

struct Column {
    width: usize,
    is_right: bool,
}

impl Column {
    fn of(table: &Table<'_>, index: usize, head: &Cell<'_>) -> Self {
        let widest = if head.is_number { WIDEST_NUMBER } else { WIDEST_COLUMN };
        let cells =
            table.rows.iter().filter_map(|row| row.get(index)).map(width).filter(|&width| width <= widest);
        Self { width: cells.fold(width(head), usize::max), is_right: head.is_number }
    }
}

/// Text that is wrapped under a hanging margin. Bytes stand in for columns, which at worst wraps early.
struct Line {
    margin: usize,
    column: usize,
}

impl Line {
    fn starting_at(margin: usize) -> Self {
        Self { margin, column: margin }
    }

    /// Leaves a `gap`, or starts a new line if `width` more would not fit.
    fn make_room(&mut self, out: &mut String, width: usize, gap: usize) {
        if self.column == self.margin {
        } else if self.column + gap + width <= PAGE_WIDTH {
            pad(out, gap);
            self.column += gap;
        } else {
            out.push('\n');
            pad(out, self.margin);
            self.column = self.margin;
        }
        self.column += width;
    }

    fn push_nodes(&mut self, out: &mut String, mut nodes: &str) {
        let room = PAGE_WIDTH.saturating_sub(self.margin);
        let last_space = |text: &str| text.as_bytes().get(..=room)?.iter().rposition(|&byte| byte == b' ');
        while let Some(cut) = last_space(nodes) {
            self.push(out, &nodes[..cut]);
            self.column = PAGE_WIDTH;
            nodes = &nodes[cut + 1..];
        }
        self.push(out, nodes);
    }

    /// A line may end after the comma at each of `breaks`.
    fn push_words(&mut self, out: &mut String, words: &str, breaks: &[usize]) {
        let room = PAGE_WIDTH.saturating_sub(self.margin);
        let (mut start, mut fits) = (0, 0);
        for &end in breaks.iter().chain([&words.len()]) {
            if end >= start + room && fits > start && end > fits {
                self.push(out, &words[start..=fits]);
                self.column = PAGE_WIDTH;
                start = fits + ", ".len();
            }
            fits = end;
        }
        if start < words.len() {
            self.push(out, &words[start..]);
        }
    }

    fn push(&mut self, out: &mut String, text: &str) {
        self.make_room(out, text.len(), 1);
        out.push_str(text);
    }
}

/// Whether the words of a path stand below it, since an outcome would not fit beside it.
fn is_stacked(layout: &PathLayout) -> bool {
    let Some(words_width) = layout.words_width else { return layout.path_width > PAGE_WIDTH / 2 };
    let beside =
        INDENT.len() + layout.label_width + layout.path_width + words_width + THEN.len() + 2 * GUTTER;
    layout.path_width > PATH_WIDTHS[usize::from(beside <= PAGE_WIDTH)]
}

fn indent(depth: Depth) -> &'static str {
    if depth == Depth::Section { INDENT } else { "" }
}

fn nesting(cell: &Cell<'_>) -> usize {
    if cell.is_nested { INDENT.len() } else { 0 }
}

fn width(cell: &Cell<'_>) -> usize {
    let text = printable(&cell.text);
    nesting(cell) + if text.is_ascii() { text.len() } else { text.width() }
}

fn pad(out: &mut String, mut spaces: usize) {
    const SPACES: &str = "                                ";
    while spaces > 0 {
        let now = spaces.min(SPACES.len());
        out.push_str(&SPACES[..now]);
        spaces -= now;
    }
}
