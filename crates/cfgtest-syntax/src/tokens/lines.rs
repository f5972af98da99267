//! Byte offsets as lines and columns.

use std::cell::Cell;
use std::ops::RangeInclusive;

use crate::{Place, Span};

/// Finds the lines of offsets, counted from 1.
///
/// ```
/// use cfgtest_syntax::{LineIndex, Span};
///
/// let index = LineIndex::new("a\nb\nc");
/// assert_eq!((index.line(2), index.lines(Span { start: 0, end: 4 })), (2, 1..=2));
/// ```
#[derive(Clone, Debug)]
pub struct LineIndex(Vec<u32>);

impl LineIndex {
    /// Indexes the whole text of a file.
    pub fn new(text: &str) -> Self {
        let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1);
        Self([first].into_iter().chain(later).map(|start| start as u32).collect())
    }

    /// The line of the byte at `offset`.
    pub fn line(&self, offset: u32) -> u32 {
        self.0.partition_point(|&start| start <= offset).max(1) as u32
    }

    /// The first and the last line of `span`.
    pub fn lines(&self, span: Span) -> RangeInclusive<u32> {
        self.line(span.start)..=self.line(span.end.saturating_sub(1).max(span.start))
    }
}

pub struct Lines<'a> {
    text: &'a str,
    index: LineIndex,
    /// The last answer. Counting on from it keeps a file that is one long line from taking quadratic time.
    last: Cell<(u32, Place)>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, index: LineIndex::new(text), last: Cell::default() }
    }

    pub fn line(&self, offset: u32) -> u32 {
        self.index.line(offset)
    }

    pub fn place(&self, offset: u32) -> Place {
        let line = self.line(offset);
        let count = |from: u32, to: u32| {
            self.text.get(from as usize..to as usize).map_or(0, |part| part.chars().count() as u32)
        };
        let column = match self.last.get() {
            (last, place) if place.line == line => place.column + count(last, offset) - count(offset, last),
            _ => 1 + count(self.index.0[line as usize - 1], offset),
        };
        self.last.set((offset, Place { line, column }));
        Place { line, column }
    }
}
