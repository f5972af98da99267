//! Adds text to a source file without moving any of it to another line.

use std::cmp::Reverse;

use cfgtest_syntax::Span;

/// Text to add to one file. Wraps nest by their spans, in whatever order they are given.
///
/// ```
/// use cfgtest_cover::probe::Edits;
/// use cfgtest_syntax::Span;
///
/// let mut edits = Edits::default();
/// edits.wrap(Span { start: 0, end: 1 }, "f(", ")");
/// edits.wrap(Span { start: 0, end: 5 }, "g(", ")");
/// let spliced = edits.apply("a < b");
/// assert_eq!(spliced.text, "g(f(a) < b)");
/// assert_eq!(spliced.original_offset(9), 4);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Edits(Vec<Edit>);

/// A file with its [`Edits`] made.
#[derive(Clone, Debug)]
pub struct Spliced {
    /// The new text.
    pub text: String,
    /// For each edit, where it ends in the new text and where it stands in the old.
    ends: Vec<(u32, u32)>,
}

#[derive(Clone, Debug)]
struct Edit {
    at: u32,
    order: Order,
    text: String,
}

/// The order of edits at one offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Order {
    /// It is part of the expression that ends here, like a missing `else`.
    Continuation,
    Closing {
        start: Reverse<u32>,
        layer: Reverse<Layer>,
    },
    Statement,
    Opening {
        end: Reverse<u32>,
        layer: Layer,
    },
}

/// The order of wraps around one span, from the outside in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layer {
    Function,
    Tail,
    Branch,
    Proof,
    Guard,
    Operand,
    Construct,
    Callers,
}

impl Edits {
    /// Puts `before` and `after` around `span`, inside any probe that wraps the same span.
    pub fn wrap(&mut self, span: Span, before: impl Into<String>, after: impl Into<String>) {
        self.wrap_in(Layer::Callers, span, before, after);
    }

    /// Puts `text` between whatever ends and whatever starts at the offset `at`, after earlier insertions there.
    pub fn insert(&mut self, at: u32, text: impl Into<String>) {
        self.0.push(Edit { at, order: Order::Statement, text: text.into() });
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the edits of `other`.
    pub fn extend(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }

    /// Makes the edits in `text`.
    pub fn apply(mut self, text: &str) -> Spliced {
        self.0.sort_by_key(|edit| (edit.at, edit.order));
        let mut spliced = Spliced { text: String::new(), ends: vec![(0, 0)] };
        let mut copied = 0;
        for edit in &self.0 {
            spliced.text += &text[copied..edit.at as usize];
            copied = edit.at as usize;
            // `return(x)` must not become `returnf((x))`.
            if spliced.text.ends_with(is_word) && edit.text.starts_with(is_word) {
                spliced.text.push(' ');
            }
            spliced.text += &edit.text;
            spliced.ends.push((spliced.text.len() as u32, edit.at));
        }
        spliced.text += &text[copied..];
        spliced
    }

    pub(super) fn offsets(&self) -> impl Iterator<Item = u32> {
        self.0.iter().map(|edit| edit.at)
    }

    pub(super) fn wrap_in(
        &mut self,
        layer: Layer,
        span: Span,
        before: impl Into<String>,
        after: impl Into<String>,
    ) {
        let opening = Order::Opening { end: Reverse(span.end), layer };
        let closing = Order::Closing { start: Reverse(span.start), layer: Reverse(layer) };
        self.0.push(Edit { at: span.start, order: opening, text: before.into() });
        self.0.push(Edit { at: span.end, order: closing, text: after.into() });
    }

    pub(super) fn continue_expression(&mut self, at: u32, text: String) {
        self.0.push(Edit { at, order: Order::Continuation, text });
    }
}

impl Spliced {
    /// Whether the byte at `offset` in the new text is in `span` of the old, or was added to it.
    pub fn is_within(&self, offset: u32, span: Span) -> bool {
        (span.start..=span.end).contains(&self.original_offset(offset))
    }

    /// The offset in the old text of the byte at `offset` in the new. For added text, it is where that was added.
    pub fn original_offset(&self, offset: u32) -> u32 {
        let next = self.ends.partition_point(|&(end, _)| end <= offset);
        let (end, original) = self.ends[next - 1];
        (original + (offset - end)).min(self.ends.get(next).map_or(u32::MAX, |&(_, at)| at))
    }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
