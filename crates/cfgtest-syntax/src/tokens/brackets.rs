//! Pairs brackets. Where they do not pair, it mends the list so that one mistake costs one function.

use super::{Fault, Kind, Token, Tokens};
use crate::Span;

pub fn pair(tokens: &mut Tokens) {
    if !pair_balanced(&mut tokens.list) {
        mend(tokens);
        pair_balanced(&mut tokens.list);
        tokens.faults.sort_by_key(|fault| fault.span);
    }
}

/// Gives up, with `false`, at the first bracket that has no partner.
fn pair_balanced(list: &mut [Token]) -> bool {
    let mut open = Vec::new();
    for at in 0..list.len() {
        let kind = list[at].kind;
        if kind.opens() {
            open.push(at);
        } else if kind.closes() {
            match open.pop() {
                Some(start) if list[start].kind.closer() == Some(kind) => {
                    list[start].reach = (at - start) as u32
                }
                _ => return false,
            }
        }
    }
    open.is_empty()
}

/// Drops the closing brackets that close nothing, and adds the missing ones where the indentation suggests.
fn mend(tokens: &mut Tokens) {
    let mut mender = Mender::default();
    let mut indent = 0;
    for token in std::mem::take(&mut tokens.list) {
        let gap = &tokens.text[mender.end as usize..token.span.start as usize];
        if let Some((_, margin)) = gap.rsplit_once('\n') {
            indent = margin.len();
            if matches!(
                &tokens.text[token.span.range()],
                "fn" | "pub" | "impl" | "mod" | "trait" | "struct" | "enum"
            ) {
                mender.close_while(|open| open.indent > indent || open.indent == indent && !open.is_flush);
            }
            mender.note_line(indent);
        }
        mender.add(token, indent);
        mender.end = token.span.end;
    }
    // A string or a comment that swallows the rest of the file explains the brackets that it leaves open.
    let reported = mender.unclosed.len();
    mender.end = tokens.text.len() as u32;
    mender.close_while(|_| true);
    if tokens.is_cut_short {
        mender.unclosed.truncate(reported);
    }
    tokens.list = mender.list;
    let describe =
        |span: Span, what| Fault::new(span, format!("this `{}` {what}", &tokens.text[span.range()]));
    tokens.faults.extend(mender.unclosed.into_iter().map(|span| describe(span, "is never closed")));
    tokens.faults.extend(mender.stray.into_iter().map(|span| describe(span, "closes nothing")));
}

#[derive(Default)]
struct Mender {
    list: Vec<Token>,
    open: Vec<Open>,
    /// How many of `open` wait for each kind of bracket, so that a stray one is known without a search.
    waiting: [usize; 3],
    unclosed: Vec<Span>,
    stray: Vec<Span>,
    /// Where a missing bracket would stand now.
    end: u32,
}

struct Open {
    closer: Kind,
    span: Span,
    /// That of the line on which it stands.
    indent: usize,
    /// No line inside it is indented further, so indentation says nothing of its end.
    is_flush: bool,
}

impl Mender {
    fn add(&mut self, token: Token, indent: usize) {
        if let Some(closer) = token.kind.closer() {
            *self.waiting_for(closer) += 1;
            self.open.push(Open { closer, span: token.span, indent, is_flush: true });
        } else if token.kind.closes() {
            if *self.waiting_for(token.kind) == 0 {
                return self.stray.push(token.span);
            }
            self.close_while(|open| open.closer != token.kind);
            *self.waiting_for(token.kind) -= 1;
            self.open.pop();
        }
        self.list.push(token);
    }

    fn note_line(&mut self, indent: usize) {
        if let Some(open) = self.open.last_mut() {
            open.is_flush &= indent <= open.indent;
        }
    }

    fn close_while(&mut self, is_over: impl Fn(&Open) -> bool) {
        while let Some(open) = self.open.pop_if(|open| is_over(open)) {
            *self.waiting_for(open.closer) -= 1;
            self.list.push(Token {
                kind: open.closer,
                span: Span { start: self.end, end: self.end },
                reach: 0,
            });
            self.unclosed.push(open.span);
        }
    }

    fn waiting_for(&mut self, closer: Kind) -> &mut usize {
        &mut self.waiting[closer as usize - Kind::CloseParen as usize]
    }
}
