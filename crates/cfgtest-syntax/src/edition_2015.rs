//! Respells what only edition 2015 allows, so that syn reads it. Every byte keeps its offset.

use std::ops::Range;

use crate::tokens::{Kind, Tokens};

/// The text of the tokens `code` as a later edition would have it, or `None` if that is the same.
pub fn respell(tokens: &Tokens, code: Range<usize>) -> Option<String> {
    let span = tokens.span_of(code.clone());
    let original = &tokens.text[span.range()];
    let mut bytes = original.as_bytes().to_vec();
    let offset = |at: usize| (tokens.span(at).start - span.start) as usize;
    let mut at = code.start;
    while at < code.end {
        let next = if is_bare_closure_trait(tokens, at) {
            end_of_closure_trait(tokens, at + 1..code.end)
        } else {
            at + 1
        };
        if next > at + 1 {
            bytes[offset(at + 1)..(tokens.span(next - 1).end - span.start) as usize].fill(b' ');
        } else if is_keyword_used_as_name(tokens, at) {
            bytes[offset(at) + 2] = b'_';
        }
        at = next;
    }
    String::from_utf8(bytes).ok().filter(|text| text != original)
}

fn is_keyword_used_as_name(tokens: &Tokens, at: usize) -> bool {
    let next = tokens.kind(at + 1);
    match tokens.text(at) {
        "try" | "async" | "await" => true,
        "dyn" => {
            !matches!(next, Kind::Word | Kind::Lifetime)
                || matches!(tokens.text(at + 1), "as" | "in" | "else")
        }
        _ => false,
    }
}

/// `Fn(u8) -> u8` where a type is due, with no `dyn`.
fn is_bare_closure_trait(tokens: &Tokens, at: usize) -> bool {
    let before = at.wrapping_sub(1);
    matches!(tokens.text(at), "Fn" | "FnMut" | "FnOnce")
        && tokens.kind(at + 1) == Kind::Paren
        && !matches!(tokens.text(before), "fn" | "|" | "=>")
}

/// The token after the arguments and the return type that `rest` starts with.
fn end_of_closure_trait(tokens: &Tokens, rest: Range<usize>) -> usize {
    let after_arguments = tokens.after(rest.start);
    if tokens.kind(after_arguments) != Kind::Arrow {
        return after_arguments;
    }
    let ends = |&at: &usize| {
        tokens.kind(at).closes()
            || matches!(tokens.text(at), ">" | "+" | "," | "=" | ";" | "{" | "|" | "where")
    };
    tokens.outside_angles(after_arguments..rest.end).find(ends).unwrap_or(rest.end)
}
