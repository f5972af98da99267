//! Each kind of test, and its two sides, in the source's own words.

use proc_macro2::Span as TokenSpan;
use syn::{Expr, ExprForLoop, ExprLoop, ExprTry, Pat};

use crate::Span;
use crate::lower::Source;
use crate::lower::condition::peel;

/// The most characters of one statement or test.
pub const TEXT_WIDTH: usize = 160;
/// The most characters of one quotation in an outcome.
pub const PHRASE_WIDTH: usize = 80;

pub struct TestSource {
    /// The offset that gives it its line.
    pub anchor: u32,
    pub spans: Vec<Span>,
    pub text: String,
    pub outcomes: [String; 2],
}

impl TestSource {
    /// The outcomes of `!done` speak of `done`.
    pub fn condition(source: Source, operand: &Expr) -> Self {
        let (inner, negated) = peel(operand);
        let endings = if negated { ["is false", "is true"] } else { ["is true", "is false"] };
        Self::new(source, source.expr(operand), &phrase(source, source.expr(inner)), endings)
    }

    pub fn binding(source: Source, keyword: TokenSpan, pattern: &Pat, value: &Expr) -> Self {
        let (pattern, value) = (source.flat(pattern), source.expr(value));
        let test = Self::new(source, source.token(keyword).to(value), "", ["", ""]);
        Self { anchor: pattern.start, outcomes: matching(source, value, pattern), ..test }
    }

    /// The first test of a `match` also `evaluates` its value.
    pub fn arm(source: Source, value: Span, pattern: &Pat, evaluates: bool) -> Self {
        let pattern = source.flat(pattern);
        let outcomes = matching(source, value, pattern);
        let spans = if evaluates { vec![value, pattern] } else { vec![pattern] };
        Self { anchor: pattern.start, spans, text: outcomes[0].clone(), outcomes }
    }

    pub fn question_mark(source: Source, operand: Span, expr: &ExprTry) -> Self {
        let mark = source.token(expr.question_token.span);
        let span = operand.to(mark);
        Self { anchor: mark.start, ..Self::new(source, span, &phrase(source, span), ["succeeds", "fails"]) }
    }

    pub fn check(source: Source, call: Span, name: &str) -> Self {
        let endings = if name == "ready" { ["is ready", "is pending"] } else { ["succeeds", "fails"] };
        Self::new(source, call, &phrase(source, call), endings)
    }

    pub fn for_loop(source: Source, expr: &ExprForLoop) -> Self {
        let keyword = source.token(expr.for_token.span);
        let head = keyword.to(source.expr(&expr.expr));
        // The iterator is made in the block before.
        let spans = vec![keyword.to(source.token(expr.in_token.span))];
        Self { spans, ..Self::new(source, head, &phrase(source, head), ["has an item", "has no more items"]) }
    }

    pub fn endless_loop(source: Source, expr: &ExprLoop) -> Self {
        Self::new(source, source.token(expr.loop_token.span), "loop", ["goes on", "ends"])
    }

    pub fn select(source: Source, head: Span) -> Self {
        Self::new(source, head, &phrase(source, head), ["is selected", "is not selected"])
    }

    pub fn cfg(span: Span, predicate: &str) -> Self {
        let text = crate::tokens::shortened(format!("cfg({predicate})"), PHRASE_WIDTH).into_owned();
        Self {
            anchor: span.start,
            spans: vec![span],
            outcomes: ["on", "off"].map(|state| format!("{text} is {state}")),
            text,
        }
    }

    fn new(source: Source, span: Span, subject: &str, endings: [&str; 2]) -> Self {
        let outcomes = endings.map(|ending| [subject, " ", ending].concat());
        Self {
            anchor: span.start,
            spans: vec![span],
            text: source.tokens.excerpt(span, TEXT_WIDTH),
            outcomes,
        }
    }
}

fn matching(source: Source, value: Span, pattern: Span) -> [String; 2] {
    let (value, pattern) = (phrase(source, value), phrase(source, pattern));
    [format!("{value} matches {pattern}"), format!("{value} does not match {pattern}")]
}

fn phrase(source: Source, span: Span) -> String {
    source.tokens.excerpt(span, PHRASE_WIDTH)
}
