//! The text of one function, and where its nodes are in it.

use cfgtest_syntax::{Function, Span};

use crate::user_text::rest_of_line;

/// How many characters of a line are kept before and after a function. Generated code has lines of megabytes.
const CONTEXT: usize = 120;

/// A function with the rest of its first and last lines.
pub(super) struct Excerpt<'a> {
    pub text: &'a str,
    pub first_line: u32,
    /// Where `text` starts in its file.
    start: usize,
    /// After each character that is not ASCII: the offset in bytes, and how far ahead of JavaScript's that is.
    surplus: Vec<(usize, usize)>,
}

impl<'a> Excerpt<'a> {
    pub fn of(function: &Function, file: &'a str) -> Self {
        let span = function.span.range();
        let start = span.start - rest_of_line(file[..span.start].chars().rev(), CONTEXT);
        let text = &file[start..span.end + rest_of_line(file[span.end..].chars(), CONTEXT)];
        let mut ahead = 0;
        let wide = text.char_indices().filter(|(_, c)| !c.is_ascii()).map(|(at, c)| {
            ahead += c.len_utf8() - c.len_utf16();
            (at + c.len_utf8(), ahead)
        });
        Self { text, first_line: function.start_line, start, surplus: wide.collect() }
    }

    /// The ends of `span` as JavaScript indexes `text`: in UTF-16 code units.
    pub fn place(&self, span: Span) -> [usize; 2] {
        [span.start, span.end].map(|offset| {
            let at = (offset as usize).saturating_sub(self.start);
            let passed = self.surplus.partition_point(|&(end, _)| end <= at);
            at - self.surplus[..passed].last().map_or(0, |&(_, ahead)| ahead)
        })
    }
}
