//! Byte offsets as lines and columns.

use std::cell::Cell;

use crate::Place;

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<u32>,
    /// The last answer. Counting on from it keeps a file that is one long line from taking quadratic time.
    last: Cell<(u32, Place)>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1);
        let starts = [first].into_iter().chain(later).map(|start| start as u32).collect();
        Self { text, starts, last: Cell::default() }
    }

    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset).max(1) as u32
    }

    pub fn place(&self, offset: u32) -> Place {
        let line = self.line(offset);
        let count = |from: u32, to: u32| {
            self.text.get(from as usize..to as usize).map_or(0, |part| part.chars().count() as u32)
        };
        let column = match self.last.get() {
            (last, place) if place.line == line => place.column + count(last, offset) - count(offset, last),
            _ => 1 + count(self.starts[line as usize - 1], offset),
        };
        self.last.set((offset, Place { line, column }));
        Place { line, column }
    }
}
