//! Source text on one line, with no comments, and short enough to show.

use std::borrow::Cow;
use std::ops::Range;

use super::{Kind, Tokens};
use crate::Span;

impl Tokens<'_> {
    /// The text of `span` in at most `width` characters. It takes no longer for a long span than for a short one.
    pub fn excerpt(&self, span: Span, width: usize) -> String {
        let tokens = self.within(span);
        let folded = if tokens.len() > 4 * width {
            self.fold(tokens.start..tokens.start + 2 * width, span)
                + &self.fold(tokens.end - 2 * width..tokens.end, span)
        } else {
            self.fold(tokens, span)
        };
        shortened(folded, width).into_owned()
    }

    /// Joins tokens as rustfmt would if the line had room, so that rewrapping changes no text.
    fn fold(&self, tokens: Range<usize>, span: Span) -> String {
        let mut folded = String::new();
        for at in tokens.clone() {
            if at > tokens.start && self.is_spaced(at) {
                folded.push(' ');
            }
            if self.kind(at) == Kind::Comma
                && self.kind(at + 1).closes()
                && self.gap_before(at + 1).contains('\n')
            {
                continue;
            }
            let token = self.span(at);
            let text = &self.text[token.start.max(span.start) as usize..token.end.min(span.end) as usize];
            let mut lines = text.lines();
            folded.push_str(lines.next().unwrap_or_default());
            lines.for_each(|line| folded.extend([" ", line.trim_start()]));
        }
        if folded.contains('\t') { folded.replace('\t', " ") } else { folded }
    }

    fn is_spaced(&self, at: usize) -> bool {
        let gap = self.gap_before(at);
        let hugs = matches!(self.kind(at - 1), Kind::Paren | Kind::Bracket)
            || matches!(
                self.kind(at),
                Kind::CloseParen | Kind::CloseBracket | Kind::Question | Kind::Comma | Kind::Semicolon
            )
            || self.kind(at) == Kind::Dot && self.kind(at + 1) != Kind::Dot;
        !(gap.is_empty() || hugs)
    }

    fn gap_before(&self, at: usize) -> &str {
        &self.text[self.span(at - 1).end as usize..self.span(at).start as usize]
    }
}

/// Cuts the middle out of `text` if it has more than `width` characters, which must be 6 or more.
///
/// ```
/// assert_eq!(cfgtest_syntax::shortened("first + second + third + last", 24), "first + … + last");
/// ```
pub fn shortened<'a>(text: impl Into<Cow<'a, str>>, width: usize) -> Cow<'a, str> {
    let text = text.into();
    if text.chars().nth(width).is_none() {
        return text;
    }
    let tail_width = width / 3;
    let head_end = text.char_indices().nth(width - tail_width - 3).map_or(0, |(at, _)| at);
    let tail_start = text.char_indices().nth_back(tail_width - 1).map_or(0, |(at, _)| at);
    let (head, tail) = (&text[..head_end], &text[tail_start..]);
    // A cut between words reads better, where one is near.
    let is_break = |c: char| !c.is_alphanumeric() && c != '_';
    let head = head.rfind(is_break).filter(|&at| at > head.len() / 2).map_or(head, |at| &head[..at]);
    let tail = tail.find(is_break).filter(|&at| at < tail.len() / 2).map_or(tail, |at| &tail[at..]);
    format!("{} … {}", head.trim_end(), tail.trim_start()).into()
}
