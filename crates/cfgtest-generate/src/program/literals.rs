//! The constants in source text, for the search to try.

use cfgtest_project::index::Index;
use cfgtest_search::Literal;
use proc_macro2::{TokenStream, TokenTree};
use syn::Lit;

/// A longer string is more likely a message than something that input is held against.
const LONGEST: usize = 48;
/// How many constants deep the definition of a constant is followed.
const DEEPEST: usize = 3;
/// The most that is taken from one piece of source, which may be a table.
const MOST: usize = 128;

pub struct Literals<'a>(pub &'a Index);

impl Literals<'_> {
    /// The literals among `tokens` and in the crate's constants that they name, as comparisons see them.
    pub fn operands(&self, tokens: TokenStream) -> Vec<Literal> {
        self.find(tokens).iter().filter_map(|(literal, negated)| operand(literal, *negated)).collect()
    }

    /// The same for `source`, with each character also as a string and each byte as a run of one.
    pub fn dictionary(&self, source: &str) -> Vec<Literal> {
        let mut dictionary = Vec::new();
        for (literal, negated) in self.find(source.parse().unwrap_or_default()) {
            match literal {
                Lit::Char(letter) => dictionary.push(Literal::Bytes(letter.value().to_string().into())),
                Lit::Byte(byte) => dictionary.push(Literal::Bytes(vec![byte.value()])),
                _ => dictionary.extend(operand(&literal, negated)),
            }
        }
        dictionary
    }

    /// Each literal, with whether a minus stands before it.
    fn find(&self, tokens: TokenStream) -> Vec<(Lit, bool)> {
        let mut found = Vec::new();
        let mut pending = vec![(tokens, 0)];
        while let Some((tokens, depth)) = pending.pop().filter(|_| found.len() < MOST) {
            let mut negated = false;
            for token in tokens {
                match &token {
                    TokenTree::Literal(literal) => found.push((Lit::new(literal.clone()), negated)),
                    TokenTree::Group(group) => pending.push((group.stream(), depth)),
                    TokenTree::Ident(name) if depth < DEEPEST => {
                        pending.extend(self.0.constants(&name.to_string()).map(|value| (value, depth + 1)));
                    }
                    _ => {}
                }
                negated = matches!(&token, TokenTree::Punct(sign) if sign.as_char() == '-');
            }
        }
        found.truncate(MOST);
        found
    }
}

fn operand(literal: &Lit, negated: bool) -> Option<Literal> {
    let bytes = |bytes: Vec<u8>| (bytes.len() <= LONGEST).then_some(Literal::Bytes(bytes));
    match literal {
        Lit::Str(text) => bytes(text.value().into()),
        Lit::ByteStr(text) => bytes(text.value()),
        Lit::Byte(byte) => Some(Literal::Int(byte.value().into())),
        Lit::Char(letter) => Some(Literal::Int(letter.value() as i128)),
        Lit::Int(number) => {
            let number = number.base10_parse::<u128>().ok()? as i128;
            Some(Literal::Int(if negated { number.wrapping_neg() } else { number }))
        }
        Lit::Float(number) => number
            .base10_parse()
            .ok()
            .map(|number: f64| Literal::Float(if negated { -number } else { number })),
        _ => None,
    }
}
