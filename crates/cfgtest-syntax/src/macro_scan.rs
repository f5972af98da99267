//! Macro calls and `macro_rules!` definitions, wherever they stand among the tokens of a file.

use std::ops::Range;

use crate::Span;
use crate::tokens::{Kind, Tokens};

/// The fragments that can hold a test or a closure.
const CODE: [&str; 6] = ["expr", "expr_2021", "tt", "block", "stmt", "item"];
const OTHER: [&str; 9] = ["ident", "ty", "path", "pat", "pat_param", "literal", "lifetime", "meta", "vis"];

/// A macro call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MacroCall<'a> {
    /// The macro's last name, with no `!`.
    pub name: &'a str,
    /// All between its brackets.
    pub arguments: Span,
}

/// A call in a `macro_rules!`, to which the macro hands on code that it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handover<'a> {
    /// The macro that is defined.
    pub from: &'a str,
    /// The macro that it calls.
    pub to: &'a str,
    /// That call has one argument.
    pub is_alone: bool,
}

/// Every macro call in `text`, the outer before the inner.
///
/// ```
/// let calls = cfgtest_syntax::macro_calls("fn f() { if !(a) { std::print!(\"{}\", line!()) } }");
/// assert_eq!(Vec::from_iter(calls.iter().map(|call| call.name)), ["print", "line"]);
/// ```
pub fn macro_calls(text: &str) -> Vec<MacroCall<'_>> {
    let tokens = Tokens::new(text);
    let call = |open: usize| MacroCall {
        name: tokens.text(open - 2),
        arguments: Span { start: tokens.span(open).end, end: tokens.span(tokens.after(open) - 1).start },
    };
    calls(&tokens, tokens.all()).map(call).collect()
}

/// Each place at which a macro that `text` defines hands on code.
///
/// ```
/// let text = "macro_rules! show { ($name:ident, $e:expr) => { (line!($name), stringify!($e)) } }";
/// let found = cfgtest_syntax::handovers(text);
/// assert_eq!(Vec::from_iter(found.iter().map(|it| (it.from, it.to))), [("show", "stringify")]);
/// ```
pub fn handovers(text: &str) -> Vec<Handover<'_>> {
    let tokens = Tokens::new(text);
    let (mut found, mut next) = (Vec::new(), 0);
    let is_definition = |&at: &usize| tokens.text(at) == "macro_rules" && tokens.kind(at + 3).opens();
    // A definition inside another counts as part of it.
    while let Some(start) = (next..tokens.all().end).find(is_definition) {
        let rules = tokens.inside(start + 3);
        let uses = uses_of_code(&tokens, rules.clone());
        for open in calls(&tokens, rules.clone()) {
            let first_use = uses.get(uses.partition_point(|&at| at < open));
            if first_use.is_some_and(|&at| at < tokens.after(open)) {
                let is_alone = tokens.split_at_commas(tokens.inside(open)).count() == 1;
                found.push(Handover { from: tokens.text(start + 2), to: tokens.text(open - 2), is_alone });
            }
        }
        next = rules.end;
    }
    found
}

/// The opening bracket of each call in `range`.
fn calls(tokens: &Tokens, range: Range<usize>) -> impl Iterator<Item = usize> {
    let is_name =
        |at| tokens.kind(at) == Kind::Word && !["if", "while", "match", "return"].contains(&tokens.text(at));
    range
        .filter(move |&at| tokens.kind(at + 1) == Kind::Bang && tokens.kind(at + 2).opens() && is_name(at))
        .map(|at| at + 2)
}

/// Where the `rules` of a macro name a fragment of code, in order.
fn uses_of_code(tokens: &Tokens, rules: Range<usize>) -> Vec<usize> {
    let mut is_code = std::collections::HashMap::new();
    let mut uses = Vec::new();
    for at in rules.filter(|&at| tokens.text(at - 1) == "$" && tokens.kind(at) == Kind::Word) {
        let fragment = tokens.text(at + 2);
        if tokens.kind(at + 1) == Kind::Colon && (CODE.contains(&fragment) || OTHER.contains(&fragment)) {
            is_code.insert(tokens.text(at), CODE.contains(&fragment));
        } else if is_code.get(tokens.text(at)) == Some(&true) {
            uses.push(at);
        }
    }
    uses
}
