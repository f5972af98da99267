//! The parts that a document for people is made of. Text and Markdown each draw them in their own way.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::palette::Tone;

/// A way to draw a document. It makes all text safe, but for that of a [`PathRow`], which is printable already.
pub(crate) trait Markup: Sync {
    /// Starts the part on one function.
    fn title(&self, out: &mut String, name: &str, place: &str);
    /// Starts a section. `summary` follows `name`.
    fn heading(&self, out: &mut String, name: &str, summary: &str);
    /// A paragraph of one line. Code in it stands between backticks.
    fn line(&self, out: &mut String, depth: Depth, tone: Tone, text: &str);
    /// Rust source.
    fn code(&self, out: &mut String, code: &str);
    fn table(&self, out: &mut String, depth: Depth, table: &Table<'_>);
    /// Starts a table of paths, whose rows are streamed.
    fn paths(&self, out: &mut String, layout: &PathLayout);
    fn path_row(&self, out: &mut String, layout: &PathLayout, row: &PathRow<'_>);
}

/// Whether something stands at the margin, or inside a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Depth {
    Top,
    Section,
}

/// A document that is being written.
pub(crate) struct Page<'a> {
    markup: &'a dyn Markup,
    out: &'a mut dyn Write,
    buffer: String,
}

impl<'a> Page<'a> {
    const BUFFER_BYTES: usize = 64 * 1024;

    /// Writes what `fill` draws, all of it, to `out`.
    pub fn write(
        markup: &'a dyn Markup,
        out: &'a mut dyn Write,
        fill: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut page = Self { markup, out, buffer: String::new() };
        fill(&mut page)?;
        page.flush()
    }

    pub fn title(&mut self, name: &str, place: &str) {
        self.markup.title(&mut self.buffer, name, place);
    }

    pub fn heading(&mut self, name: &str, summary: &str) {
        self.gap();
        self.markup.heading(&mut self.buffer, name, summary);
    }

    pub fn line(&mut self, depth: Depth, tone: Tone, text: impl AsRef<str>) {
        self.markup.line(&mut self.buffer, depth, tone, text.as_ref());
    }

    pub fn code(&mut self, code: &str) {
        self.markup.code(&mut self.buffer, code);
    }

    pub fn table(&mut self, depth: Depth, table: &Table<'_>) {
        self.markup.table(&mut self.buffer, depth, table);
    }

    pub fn paths(&mut self, layout: &PathLayout) {
        self.markup.paths(&mut self.buffer, layout);
    }

    pub fn path_row(&mut self, layout: &PathLayout, row: &PathRow<'_>) -> io::Result<()> {
        self.markup.path_row(&mut self.buffer, layout, row);
        self.pass_on()
    }

    /// A blank line.
    pub fn gap(&mut self) {
        self.buffer.push('\n');
    }

    /// Empties the buffer if it is full. Whatever draws without bound must call this.
    pub fn pass_on(&mut self) -> io::Result<()> {
        if self.buffer.len() < Self::BUFFER_BYTES { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.write_all(self.buffer.as_bytes())?;
        self.buffer.clear();
        Ok(())
    }
}

/// Rows under a header. A header of empty cells is not shown, where the format allows.
#[derive(Debug)]
pub(crate) struct Table<'a> {
    pub header: Vec<Cell<'a>>,
    /// A row may have fewer cells than the header.
    pub rows: Vec<Vec<Cell<'a>>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cell<'a> {
    pub text: Cow<'a, str>,
    pub tone: Tone,
    /// It is the user's own text.
    pub is_code: bool,
    /// In a header: the column is aligned to the right.
    pub is_number: bool,
    /// It belongs to the row above that is not.
    pub is_nested: bool,
}

impl<'a> Cell<'a> {
    pub fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn code(text: impl Into<Cow<'a, str>>) -> Self {
        Self { is_code: true, ..Self::text(text) }
    }

    pub fn number(number: impl ToString) -> Self {
        Self { is_number: true, ..Self::text(number.to_string()) }
    }

    pub fn toned(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    pub fn nested(self) -> Self {
        Self { is_nested: true, ..self }
    }
}

/// What is known of a table of paths before its rows are streamed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathLayout {
    pub label_width: usize,
    /// The width of the widest of the first paths, or 0 if the rows have no path.
    pub path_width: usize,
    /// The width of the longest outcome, if the rows have words.
    pub words_width: Option<usize>,
    /// The heading of the remarks, if the rows can have any.
    pub remarks: Option<&'static str>,
}

/// A requirement or a test path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathRow<'a> {
    pub prefix: &'a str,
    pub number: usize,
    /// The tone of the label and the remark.
    pub tone: Tone,
    pub path: &'a str,
    pub words: &'a str,
    /// Where in `words` an outcome ends.
    pub breaks: &'a [usize],
    pub remark: &'a str,
}

impl PathRow<'_> {
    pub const EMPTY: Self =
        Self { prefix: "", number: 0, tone: Tone::Label, path: "", words: "", breaks: &[], remark: "" };
}
