//! The part of a path that an `impl` gives its functions: `Lexer` or `<Lexer as Iterator>`.

use std::ops::Range;

use crate::tokens::{Kind, Tokens};

/// Names the `impl` whose tokens between the keyword and the brace are `header`.
///
/// The name has no lifetimes, and no arguments that are merely the impl's own parameters. Its spacing is fixed.
/// So it stays the same when parameters are renamed or the header is rewrapped.
pub fn impl_name(tokens: &Tokens, header: Range<usize>) -> String {
    let generics = header.start..if has_generics(tokens, header.start) {
        after_angles(tokens, header.clone())
    } else {
        header.start
    };
    let parameters: Vec<&str> = tokens
        .outside_angles(generics.start + 1..generics.end)
        .filter(|&at| at == generics.start + 1 || matches!(tokens.text(at - 1), "," | "const"))
        .map(|at| tokens.text(at))
        .collect();
    let keyword = |range: Range<usize>, word| {
        tokens.outside_angles(range).find(|&at| tokens.text(at) == word && !is_binder(tokens, at))
    };
    let end = keyword(generics.end..header.end, "where").unwrap_or(header.end);
    match keyword(generics.end..end, "for") {
        Some(at) => {
            let name = spell(tokens, without_own_arguments(tokens, at + 1..end, &parameters));
            format!("<{name} as {}>", spell(tokens, without_own_arguments(tokens, generics.end..at, &[])))
        }
        None if tokens.text(generics.end) == "dyn" => format!("<{}>", spell(tokens, generics.end..end)),
        None => spell(tokens, without_own_arguments(tokens, generics.end..end, &parameters)),
    }
}

/// `impl <T as Trait>::Name` starts with a type instead.
fn has_generics(tokens: &Tokens, at: usize) -> bool {
    tokens.kind(at) == Kind::Less && tokens.text(at + 2) != "as"
}

/// `for<'a>`, which is part of a type.
fn is_binder(tokens: &Tokens, at: usize) -> bool {
    tokens.text(at) == "for" && tokens.kind(at + 1) == Kind::Less && tokens.kind(at + 2) == Kind::Lifetime
}

/// The token after the `<…>` with which `range` starts.
fn after_angles(tokens: &Tokens, range: Range<usize>) -> usize {
    tokens.outside_angles(range.clone()).nth(1).unwrap_or(range.end)
}

/// Drops the last `<…>` of a type if it holds only lifetimes and `parameters`.
fn without_own_arguments(tokens: &Tokens, ty: Range<usize>, parameters: &[&str]) -> Range<usize> {
    let is_own =
        |at| matches!(tokens.kind(at), Kind::Lifetime | Kind::Comma) || parameters.contains(&tokens.text(at));
    match tokens.outside_angles(ty.clone()).last() {
        Some(open) if tokens.kind(open) == Kind::Less && (open + 1..ty.end - 1).all(is_own) => ty.start..open,
        _ => ty,
    }
}

fn spell(tokens: &Tokens, range: Range<usize>) -> String {
    let mut name = String::new();
    for at in range {
        let text = tokens.text(at);
        match tokens.kind(at) {
            _ if tokens.kind(at) == Kind::Lifetime || is_binder(tokens, at) => {}
            Kind::Comma if name.ends_with(['<', ' ']) => {}
            Kind::Comma | Kind::Semicolon => name.extend([text, " "]),
            Kind::Arrow | Kind::Equals => name.extend([" ", text, " "]),
            Kind::Operator if text == "+" => name.push_str(" + "),
            Kind::Word if matches!(text, "dyn" | "mut" | "const" | "unsafe" | "extern") => {
                name.extend([text, " "])
            }
            Kind::Word if text == "as" => name.push_str(" as "),
            Kind::Greater | Kind::CloseParen => close(&mut name, text),
            _ => name.push_str(text),
        }
    }
    name.trim_end_matches([' ', '+']).to_owned()
}

/// Adds a closing bracket, and clears away what dropped lifetimes left before it.
fn close(name: &mut String, bracket: &str) {
    name.truncate(name.trim_end_matches([' ', ',', '+']).len());
    if bracket == ">" && name.ends_with('<') {
        name.pop();
    } else {
        name.push_str(bracket);
    }
}
