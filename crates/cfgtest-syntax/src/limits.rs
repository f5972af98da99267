//! The limits on input, and the stack that code within them needs.
//!
//! syn, the lowering and the dropping of a tree all recurse, once for each bracket, operator or keyword that
//! can put one node inside another. Counting those beforehand bounds the depth.

use std::ops::Range;

use crate::Span;
use crate::tokens::{Fault, Kind, Tokens};

/// The largest text that is read, in bytes.
pub const MAX_TEXT_BYTES: usize = 64 << 20;
/// How deep brackets may nest.
pub const MAX_BRACKET_DEPTH: usize = 1_000;
/// How many operators, keywords and brackets may be chained in one statement and those around it. A `<`
/// or a `->` counts three times.
pub const MAX_CHAIN: usize = 100_000;
/// How deep closures, macro calls and items may nest. It is rustc's own limit for macros.
pub const MAX_NESTING: usize = 128;

/// The stack that one link of a chain and one bracket may take. Unoptimised frames are far larger.
const LINK_BYTES: usize = if cfg!(debug_assertions) { 24 << 10 } else { 8 << 10 };
const BRACKET_BYTES: usize = 6 * LINK_BYTES;
/// A level of a type takes the stack of this many links.
const TYPE_LINKS: usize = 3;

/// Runs `work` on a stack deep enough to parse and walk the tokens `code`, or refuses them.
pub fn with_stack_for<T>(tokens: &Tokens, code: Range<usize>, work: impl FnOnce() -> T) -> Result<T, Fault> {
    let bytes = stack_bytes(tokens, code)? + 2 * BRACKET_BYTES;
    Ok(stacker::maybe_grow(bytes, bytes, work))
}

/// The refusal of what stands at `span`, past [`MAX_NESTING`].
pub fn too_deep(span: Span) -> Fault {
    Fault::new(span, format!("items, closures and macros nest more than {MAX_NESTING} deep"))
}

fn stack_bytes(tokens: &Tokens, code: Range<usize>) -> Result<usize, Fault> {
    let mut outer = Vec::new();
    let mut level = Level::default();
    let mut bytes = 0;
    for at in code {
        level.step(tokens, at);
        bytes = bytes.max(level.chain * LINK_BYTES + outer.len() * BRACKET_BYTES);
        if tokens.kind(at).opens() {
            outer.push(level);
            level = Level::on(level.chain);
        } else if tokens.kind(at).closes() {
            let longest = level.longest;
            level = outer.pop().unwrap_or_default();
            level.close(longest);
        }
        if outer.len() > MAX_BRACKET_DEPTH {
            return Err(Fault::new(
                tokens.span(at),
                format!("brackets nest more than {MAX_BRACKET_DEPTH} deep"),
            ));
        }
        if level.longest > MAX_CHAIN {
            return Err(Fault::new(
                tokens.span(at),
                format!("more than {MAX_CHAIN} operators are chained in one statement"),
            ));
        }
    }
    Ok(bytes.max(level.longest * LINK_BYTES))
}

/// The count inside one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The links of the statements around the brackets.
    base: usize,
    /// Those, and the links of the statement or element so far.
    chain: usize,
    /// The most that any brackets of that statement add. What follows them may nest them deeper: `(…).a.b`.
    inner: usize,
    longest: usize,
    /// A comma between `<` and `>`, or between a closure's bars, ends no element.
    open_angles: usize,
    in_parameters: bool,
}

impl Level {
    fn on(base: usize) -> Self {
        Self { base, chain: base, longest: base, ..Self::default() }
    }

    fn step(&mut self, tokens: &Tokens, at: usize) {
        if self.ends_before(tokens, at) {
            *self = Self { longest: self.longest, ..Self::on(self.base) };
        }
        match tokens.kind(at) {
            Kind::Less if may_open_generics(tokens, at) => self.open_angles += 1,
            Kind::Greater => self.open_angles = self.open_angles.saturating_sub(1),
            Kind::Bar => self.in_parameters = !self.in_parameters && tokens.may_start_closure(at),
            _ => {}
        }
        self.chain += links(tokens, at);
        self.longest = self.longest.max(self.chain + self.inner);
    }

    fn close(&mut self, longest_inside: usize) {
        self.inner = self.inner.max(longest_inside.saturating_sub(self.chain));
        self.longest = self.longest.max(longest_inside);
    }

    /// Whether nothing before the token at `at` can hold what follows it.
    fn ends_before(&self, tokens: &Tokens, at: usize) -> bool {
        let follows_block = || tokens.kind(at.wrapping_sub(1)) == Kind::CloseBrace;
        match tokens.kind(at) {
            Kind::Semicolon | Kind::FatArrow => true,
            Kind::Comma => self.open_angles == 0 && !self.in_parameters,
            Kind::Word => follows_block() && !matches!(tokens.text(at), "else" | "as" | "in"),
            Kind::Pound | Kind::Lifetime => follows_block(),
            _ => false,
        }
    }
}

/// How much the token at `at` can add to the depth.
fn links(tokens: &Tokens, at: usize) -> usize {
    match tokens.kind(at) {
        Kind::Word => usize::from(matches!(
            tokens.text(at),
            "as" | "become"
                | "box"
                | "break"
                | "dyn"
                | "for"
                | "if"
                | "impl"
                | "let"
                | "match"
                | "return"
                | "while"
                | "yield"
        )),
        Kind::Less | Kind::Arrow => TYPE_LINKS,
        Kind::Literal | Kind::Lifetime | Kind::Comma | Kind::Semicolon | Kind::Pound => 0,
        kind => usize::from(!kind.closes()),
    }
}

/// A table of shifts, `1 << 3, 1 << 4`, opens none.
fn may_open_generics(tokens: &Tokens, at: usize) -> bool {
    let first = if tokens.kind(at.wrapping_sub(1)) == Kind::Less { at - 1 } else { at };
    !matches!(tokens.kind(first.wrapping_sub(1)), Kind::Literal | Kind::CloseParen)
}
