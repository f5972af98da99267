//! The tests of a function in the source's words, which the scan did not pay for.

use std::collections::HashMap;

use cfgtest_project::ChangedLines;
use cfgtest_report::Branch;
use cfgtest_syntax::{Function, FunctionKind, Options, Span};

/// A stretch of a file that can be parsed on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    span: Span,
    lines_before: u32,
}

impl Piece {
    /// The outermost `fn` around `function` or, for a closure in a constant, the whole of `text`.
    pub fn around(function: &Function, functions: &[Function], text: &str) -> Self {
        let outward = std::iter::successors(Some(function), |inner| Some(&functions[inner.parent?]));
        let Some(item) = outward.filter(|outer| outer.kind == FunctionKind::Fn).last() else {
            return Self { span: Span { start: 0, end: text.len() as u32 }, lines_before: 0 };
        };
        Self { span: item.span, lines_before: item.start_line - 1 }
    }
}

/// Parses the pieces of one file that are asked for, each only once.
pub struct Reader<'a> {
    text: &'a str,
    options: &'a Options,
    /// The tests of each function of a piece, by where its body stands in the file.
    pieces: HashMap<Piece, HashMap<Span, Vec<Branch>>>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, options: &'a Options) -> Self {
        Self { text, options, pieces: HashMap::new() }
    }

    /// The tests of `function`, which stands in `piece`.
    pub fn branches(&mut self, function: &Function, piece: Piece) -> &[Branch] {
        let placed = |function: &Function| {
            let mut branches = Branch::all(function);
            branches.iter_mut().for_each(|branch| branch.line += piece.lines_before);
            let Span { start, end } = function.body;
            (Span { start: piece.span.start + start, end: piece.span.start + end }, branches)
        };
        let parse = || {
            let parsed = cfgtest_syntax::parse(&self.text[piece.span.range()], self.options);
            parsed.functions.iter().map(placed).collect()
        };
        self.pieces.entry(piece).or_insert_with(parse).get(&function.body).map_or(&[], Vec::as_slice)
    }
}

/// Marks the tests that `old` does not have. Of several that read the same, those on changed lines are new.
pub fn mark_new(branches: &mut [Branch], old: &[Branch], lines: &ChangedLines) {
    // Only rustfmt's choices are left out: white space, trailing commas and the braces of closures.
    let key = |branch: &Branch| branch.outcome.replace([' ', ',', '{', '}'], "");
    let mut known = HashMap::<_, usize>::new();
    old.iter().for_each(|branch| *known.entry(key(branch)).or_default() += 1);
    let mut in_turn: Vec<_> = branches.iter_mut().collect();
    in_turn.sort_by_key(|branch| lines.contains(branch.line));
    for branch in in_turn {
        match known.get_mut(&key(branch)) {
            Some(left) if *left > 0 => *left -= 1,
            _ => branch.is_new = true,
        }
    }
}
