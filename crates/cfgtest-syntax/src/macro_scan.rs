//! Macro calls and `macro_rules!` definitions, wherever they stand among the tokens of a file.

use std::collections::HashMap;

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
    /// Where the first of them ends.
    pub first_end: u32,
    /// It stands in a `macro_rules!`, and so is expanded somewhere else.
    pub is_in_definition: bool,
}

/// A call in a `macro_rules!`, to which the macro hands on code that it was given. An alias hands on all.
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
    let call = |Call { open, definitions }| MacroCall {
        name: tokens.text(open - 2),
        arguments: Span { start: tokens.span(open).end, end: tokens.span(tokens.after(open) - 1).start },
        first_end: tokens
            .span(tokens.split_at_commas(tokens.inside(open)).next().map_or(open + 1, |it| it.end))
            .start,
        is_in_definition: definitions.is_some(),
    };
    calls(&tokens).map(call).collect()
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
    let (uses, mut found) = (uses_of_code(&tokens), Vec::new());
    for Call { open, definitions } in calls(&tokens) {
        if uses.get(uses.partition_point(|&at| at < open)).is_some_and(|&at| at < tokens.after(open)) {
            let (to, is_alone) =
                (tokens.text(open - 2), tokens.split_at_commas(tokens.inside(open)).count() == 1);
            found.extend(definitions.into_iter().flatten().map(|from| Handover { from, to, is_alone }));
        }
    }
    let aliases = tokens.all().skip(1).filter(|&at| tokens.text(at) == "as");
    found.extend(aliases.map(|at| Handover {
        from: tokens.text(at + 1),
        to: tokens.text(at - 1),
        is_alone: true,
    }));
    found.dedup();
    found
}

struct Call<'a> {
    /// Its opening bracket.
    open: usize,
    /// The outermost and the innermost macro in whose definition it stands.
    definitions: Option<[&'a str; 2]>,
}

fn calls<'a>(tokens: &Tokens<'a>) -> impl Iterator<Item = Call<'a>> {
    let mut around: Vec<(&str, usize)> = Vec::new();
    let bangs =
        tokens.all().skip(1).filter(|&at| tokens.kind(at) == Kind::Bang && tokens.kind(at - 1) == Kind::Word);
    bangs.filter_map(move |bang| {
        while around.pop_if(|(_, end)| *end <= bang).is_some() {}
        let name = tokens.text(bang - 1);
        if name == "macro_rules" {
            // In another macro, the name may be a `$name`.
            let open = (bang + 2..bang + 4).find(|&at| tokens.kind(at).opens())?;
            around.push((tokens.text(open - 1), tokens.after(open)));
        }
        let definitions = around.first().zip(around.last()).map(|(outer, inner)| [outer.0, inner.0]);
        let is_call = tokens.kind(bang + 1).opens() && !["if", "while", "match", "return"].contains(&name);
        is_call.then_some(Call { open: bang + 1, definitions })
    })
}

/// Where the rules of macros name a fragment of code, in order.
fn uses_of_code(tokens: &Tokens) -> Vec<usize> {
    let mut is_code = HashMap::new();
    let mut uses = Vec::new();
    for at in tokens.all().skip(1).filter(|&at| tokens.text(at - 1) == "$" && tokens.kind(at) == Kind::Word) {
        let fragment = tokens.text(at + 2);
        if tokens.kind(at + 1) == Kind::Colon && (CODE.contains(&fragment) || OTHER.contains(&fragment)) {
            is_code.insert(tokens.text(at), CODE.contains(&fragment));
        } else if is_code.get(tokens.text(at)) == Some(&true) {
            uses.push(at);
        }
    }
    uses
}
