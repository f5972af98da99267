//! The predicates of `#[cfg]`.

use std::ops::Range;

use crate::tokens::{Kind, Tokens};

/// Predicates and `cfg_attr`s are read to this depth, which bounds the recursion.
pub const DEPTH: u8 = 16;

/// Whether a `cfg` predicate can hold only in a build of tests.
///
/// ```
/// assert!(cfgtest_syntax::is_for_tests("all(unix, test)") && !cfgtest_syntax::is_for_tests("any(unix, test)"));
/// ```
pub fn is_for_tests(predicate: &str) -> bool {
    let tokens = Tokens::new(predicate);
    implies_test(&tokens, tokens.all(), DEPTH)
}

pub fn implies_test(tokens: &Tokens, predicate: Range<usize>, depth: u8) -> bool {
    let name = tokens.text(predicate.start);
    if tokens.kind(predicate.start + 1) != Kind::Paren || depth == 0 {
        return matches!(name, "test" | "doctest") && tokens.kind(predicate.start + 1) != Kind::Equals;
    }
    let operands = tokens.split_at_commas(tokens.inside(predicate.start + 1));
    let verdicts: Vec<bool> = operands.map(|operand| implies_test(tokens, operand, depth - 1)).collect();
    match name {
        "all" => verdicts.contains(&true),
        "any" => verdicts.contains(&true) && !verdicts.contains(&false),
        _ => false,
    }
}

/// The predicate of a branch that is compiled only if no `earlier` one is.
pub fn none_of(earlier: &[String]) -> String {
    format!("not(any({}))", earlier.join(","))
}
