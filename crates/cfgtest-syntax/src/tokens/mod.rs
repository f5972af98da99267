//! A file as a flat list of tokens, in which each opening bracket knows its closing one.

mod brackets;
mod excerpt;
mod lexer;
mod lines;

use std::ops::Range;

use logos::Logos;

pub use self::excerpt::shortened;
pub use self::lexer::Kind;
pub use self::lines::{LineIndex, Lines};
use crate::Span;

pub struct Tokens<'a> {
    pub text: &'a str,
    pub lines: Lines<'a>,
    list: Vec<Token>,
    /// The `//` comments that start as `cfgtest` does, and so may be directives.
    pub remarks: Vec<Span>,
    /// What is no token, and brackets that do not pair, in source order.
    pub faults: Vec<Fault>,
    /// A fault runs to the end of the text.
    is_cut_short: bool,
}

#[derive(Clone, Copy, Debug)]
struct Token {
    kind: Kind,
    span: Span,
    /// For an opening bracket, the number of tokens up to its closing one. Else 0.
    reach: u32,
}

/// An error that does not know its line yet.
#[derive(Clone, Debug)]
pub struct Fault {
    pub span: Span,
    pub message: String,
}

impl Fault {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let list = Vec::with_capacity(text.len() / 6);
        let mut tokens = Self {
            text,
            lines: Lines::new(text),
            list,
            remarks: Vec::new(),
            faults: Vec::new(),
            is_cut_short: false,
        };
        let mut lexer = Kind::lexer(text);
        lexer.bump(preamble(text));
        for (kind, range) in lexer.spanned() {
            tokens.add(kind.ok(), Span::of(range));
        }
        brackets::pair(&mut tokens);
        tokens
    }

    fn add(&mut self, kind: Option<Kind>, span: Span) {
        match kind {
            Some(Kind::BlockComment) => {}
            Some(Kind::LineComment) => {
                let words = self.text[span.range()].trim_start_matches(['/', '!', ' ', '\t']);
                if words.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("cf")) {
                    self.remarks.push(span);
                }
            }
            Some(kind) => self.list.push(Token { kind, span, reach: 0 }),
            None => self.reject(span),
        }
    }

    fn reject(&mut self, span: Span) {
        self.is_cut_short = span.end as usize == self.text.len();
        let rest = &self.text[span.start as usize..];
        let first = rest.chars().next().unwrap_or_default();
        let head = Span { start: span.start, end: span.start + first.len_utf8() as u32 };
        let message = match first {
            '/' => "this comment is never closed".into(),
            '"' | 'b' | 'c' | 'r' => "this string is never closed".into(),
            '\'' => "this character literal is never closed".into(),
            _ => format!("unexpected character {first:?}"),
        };
        match self.faults.last_mut() {
            // A run of such characters is one mistake.
            Some(last) if last.span.end == span.start => last.span.end = head.end,
            _ => self.faults.push(Fault { span: head, message }),
        }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.list.len()
    }

    pub fn kind(&self, at: usize) -> Kind {
        self.list.get(at).map_or(Kind::End, |token| token.kind)
    }

    /// Past the last token, this is the empty span that follows it.
    pub fn span(&self, at: usize) -> Span {
        let end = || self.list.last().map_or(0, |token| token.span.end);
        self.list.get(at).map_or_else(|| Span { start: end(), end: end() }, |token| token.span)
    }

    pub fn text(&self, at: usize) -> &'a str {
        &self.text[self.span(at).range()]
    }

    /// The token after the one at `at` or, if that opens a bracket, after the one that closes it.
    pub fn after(&self, at: usize) -> usize {
        at + 1 + self.list.get(at).map_or(0, |token| token.reach as usize)
    }

    /// The tokens between the bracket at `open` and its partner.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.after(open) - 1
    }

    /// The tokens of `range` that are in none of its brackets, an opening bracket standing for its group.
    pub fn trees(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&at| Some(self.after(at)))
            .take_while(move |&at| at < range.end)
    }

    /// The trees of a type or a header that no `<…>` encloses, each outermost `<` included.
    pub fn outside_angles(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let mut depth = 0_usize;
        self.trees(range).filter(move |&at| {
            let is_outside = depth == 0;
            match self.kind(at) {
                Kind::Less => depth += 1,
                Kind::Greater => depth = depth.saturating_sub(1),
                _ => {}
            }
            is_outside
        })
    }

    /// The parts of `range` between its commas.
    pub fn split_at_commas(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut start = range.start;
        let commas = self.trees(range.clone()).filter(|&at| self.kind(at) == Kind::Comma);
        commas
            .chain([range.end])
            .map(move |end| std::mem::replace(&mut start, end + 1)..end)
            .filter(|part| !part.is_empty())
    }

    /// The text from the first token of `range` to its last.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        self.span(range.start).to(self.span(range.end.max(range.start + 1) - 1))
    }

    /// The tokens that overlap `span`.
    pub fn within(&self, span: Span) -> Range<usize> {
        let first = self.list.partition_point(|token| token.span.end <= span.start);
        first..first + self.list[first..].partition_point(|token| token.span.start < span.end)
    }

    /// The tokens of `range` with no white space between them.
    pub fn squeezed(&self, range: Range<usize>) -> String {
        let is_trailing_comma = |at| self.kind(at) == Kind::Comma && self.kind(at + 1).closes();
        range.filter(|&at| !is_trailing_comma(at)).map(|at| self.text(at)).collect()
    }

    /// Whether `range` declares a function, as far as tokens can tell. `fn(` starts a type.
    pub fn holds_fn(&self, mut range: Range<usize>) -> bool {
        range.any(|at| self.text(at) == "fn" && self.kind(at + 1) != Kind::Paren)
    }

    /// Whether the `|` at `at` stands where an operand is due, and so may start a closure.
    pub fn may_start_closure(&self, at: usize) -> bool {
        let before = at.wrapping_sub(1);
        match self.kind(before) {
            Kind::Word => matches!(
                self.text(before),
                "move"
                    | "async"
                    | "return"
                    | "break"
                    | "static"
                    | "const"
                    | "mut"
                    | "in"
                    | "match"
                    | "if"
                    | "while"
                    | "yield"
            ),
            Kind::Literal | Kind::CloseParen | Kind::Question => false,
            _ => true,
        }
    }

    /// Whether a fault has been reported in `span`, which therefore cannot be parsed.
    pub fn is_faulty(&self, span: Span) -> bool {
        let first = self.faults.partition_point(|fault| fault.span.start < span.start);
        self.faults.get(first).is_some_and(|fault| fault.span.start < span.end)
    }
}

/// The identifiers, keywords and literals of `text`, which rewrapping it does not change.
///
/// ```
/// let words: Vec<_> = cfgtest_syntax::words("if n > 1 { f(n) } // why").collect();
/// assert_eq!(words, ["if", "n", "1", "f", "n"]);
/// ```
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    Kind::lexer(text)
        .spanned()
        .filter(|(kind, _)| matches!(kind, Ok(Kind::Word | Kind::Literal)))
        .map(|(_, range)| &text[range])
}

/// What a string literal says, unless `literal` is none.
///
/// ```
/// assert_eq!(cfgtest_syntax::string_value(r#""a\tb""#).as_deref(), Some("a\tb"));
/// ```
pub fn string_value(literal: &str) -> Option<String> {
    syn::parse_str::<syn::LitStr>(literal).ok().map(|literal| literal.value())
}

/// The length of the BOM and of the `#!` line, which are no tokens.
pub fn preamble(text: &str) -> usize {
    let rest = text.strip_prefix('\u{feff}').unwrap_or(text);
    let starts_attribute = |after: &str| {
        let mut kinds =
            Kind::lexer(after).filter(|kind| !matches!(kind, Ok(Kind::LineComment | Kind::BlockComment)));
        kinds.next() == Some(Ok(Kind::Bracket))
    };
    match rest.strip_prefix("#!") {
        Some(after) if !starts_attribute(after) => text.find('\n').unwrap_or(text.len()),
        _ => text.len() - rest.len(),
    }
}
