//! Probes that read the operands of a function's comparisons.

use cfgtest_cover::probe::Edits;
use cfgtest_search::{Comparison, Literal, Mode};
use cfgtest_syntax::{Operator, Span};
use quote::ToTokens;
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Expr, Pat, UnOp};

use super::literals::Literals;

/// A longer operand is not looked into, since syn takes time and stack that grow with it.
const LONGEST: usize = 600;
/// The most constants that one value is held against.
const MOST_CONSTANTS: usize = 64;

/// Adds the probes for the comparisons `found` in `text` to `edits`, and what each means to `table`.
pub fn probe<'a>(
    found: impl Iterator<Item = &'a cfgtest_syntax::Comparison>,
    text: &str,
    literals: &Literals,
    edits: &mut Edits,
    table: &mut Vec<Comparison>,
) {
    let mut prober = Prober { text, literals, edits, table };
    // All the patterns of a `match` look at one value, which is read once.
    let mut matches: Vec<(Span, Vec<Pat>)> = Vec::new();
    for cfgtest_syntax::Comparison { left, right, operator } in found {
        match operator {
            Operator::Binary(_) => prober.binary(*left, *right),
            Operator::Method(name) => prober.method(name, *left, *right),
            Operator::Pattern => {
                let source = prober.source(*right);
                let pattern =
                    source.and_then(|source| Pat::parse_multi_with_leading_vert.parse_str(source).ok());
                match matches.iter_mut().rfind(|(value, _)| value == left) {
                    Some((_, patterns)) => patterns.extend(pattern),
                    None => matches.push((*left, pattern.into_iter().collect())),
                }
            }
        }
    }
    for (span, patterns) in &matches {
        if let Some(value) = prober.expression(*span) {
            prober.matched(span.start, &value, &patterns.iter().collect::<Vec<_>>(), false);
        }
    }
}

/// How an operand goes through its probe.
#[derive(Clone, Copy)]
enum Pass {
    /// By reference and back, which moves nothing.
    InPlace,
    ByValue,
}

struct Prober<'a> {
    text: &'a str,
    literals: &'a Literals<'a>,
    edits: &'a mut Edits,
    table: &'a mut Vec<Comparison>,
}

impl<'a> Prober<'a> {
    fn source(&self, span: Span) -> Option<&'a str> {
        Some(&self.text[span.range()]).filter(|source| source.len() <= LONGEST)
    }

    fn expression(&self, span: Span) -> Option<Expr> {
        syn::parse_str(self.source(span)?).ok()
    }

    fn binary(&mut self, left: Span, right: Span) {
        let tuple =
            |span: Span| match self.text[span.range()].starts_with('(').then(|| self.expression(span))?? {
                Expr::Tuple(tuple) => {
                    Some(tuple.elems.iter().map(|part| span_of(span.start, part)).collect::<Vec<_>>())
                }
                _ => None,
            };
        let Some((lefts, rights)) = tuple(left).zip(tuple(right)) else {
            return self.pair(Mode::Whole, (left, Pass::InPlace), (right, Pass::InPlace));
        };
        for (left, right) in lefts.into_iter().zip(rights) {
            self.pair(Mode::Whole, (left, Pass::ByValue), (right, Pass::ByValue));
        }
    }

    fn pair(&mut self, mode: Mode, left: (Span, Pass), right: (Span, Pass)) {
        self.wrap(left, 0);
        self.wrap(right, 1);
        self.table.push(Comparison { mode, constants: Vec::new() });
    }

    fn wrap(&mut self, (span, pass): (Span, Pass), side: usize) {
        let side = self.table.len() * 2 + side;
        match pass {
            Pass::InPlace => self.edits.wrap(span, "(*__cfgtest::operand(&(", format!("), {side}))")),
            Pass::ByValue => self.edits.wrap(span, "__cfgtest::moved(", format!(", {side})")),
        }
    }

    fn method(&mut self, name: &str, receiver: Span, argument: Span) {
        let Some(parsed) = self.expression(argument) else { return };
        let mode = match name {
            // A closure learns the type of its argument from the method that it is given to.
            _ if matches!(parsed, Expr::Closure(_)) => return,
            "starts_with" | "strip_prefix" => Mode::Prefix,
            "ends_with" | "strip_suffix" => Mode::Suffix,
            "contains" | "split_once" | "rsplit_once" => Mode::Within,
            "eq_ignore_ascii_case" => Mode::Whole,
            // Iterators have methods of these names too, which take both sides by value.
            "cmp" | "partial_cmp" | "total_cmp" | "eq" | "ne" if matches!(parsed, Expr::Reference(_)) => {
                Mode::Whole
            }
            _ => return,
        };
        self.pair(mode, (receiver, Pass::InPlace), (argument, Pass::ByValue));
    }

    /// Probes a value that `patterns` look at. It was parsed from the text at `base`.
    fn matched(&mut self, base: u32, value: &Expr, patterns: &[&Pat], in_tuple: bool) {
        let patterns: Vec<_> = patterns.iter().flat_map(|pattern| alternatives(pattern)).collect();
        if let Expr::Tuple(tuple) = value {
            for (at, part) in tuple.elems.iter().enumerate() {
                let parts = patterns.iter().filter_map(|pattern| match pattern {
                    Pat::Tuple(parts) if parts.elems.len() == tuple.elems.len() => parts.elems.get(at),
                    _ => None,
                });
                self.matched(base, part, &parts.collect::<Vec<_>>(), true);
            }
            return;
        }
        let mut comparison = Comparison { mode: Mode::Whole, constants: Vec::new() };
        patterns.iter().for_each(|pattern| self.collect(pattern, &mut comparison));
        comparison.constants.truncate(MOST_CONSTANTS);
        if !comparison.constants.is_empty() {
            let span = span_of(base, value);
            self.wrap((span, if is_place(value) && !in_tuple { Pass::InPlace } else { Pass::ByValue }), 0);
            self.table.push(comparison);
        }
    }

    /// Adds the constants of a pattern, if it is one for a type whose values can be read.
    fn collect(&self, pattern: &Pat, comparison: &mut Comparison) {
        let found = match pattern {
            Pat::Lit(_) | Pat::Range(_) | Pat::Path(_) | Pat::Ident(_) => {
                self.literals.operands(pattern.to_token_stream())
            }
            Pat::TupleStruct(variant) if variant.path.is_ident("Some") => {
                return variant
                    .elems
                    .iter()
                    .flat_map(alternatives)
                    .for_each(|inner| self.collect(inner, comparison));
            }
            Pat::Slice(slice) => {
                let byte = |item: &Pat| match self.literals.operands(item.to_token_stream()).first() {
                    Some(&Literal::Int(number)) => u8::try_from(number).ok(),
                    _ => None,
                };
                let start: Vec<_> = slice.elems.iter().map_while(byte).collect();
                if start.is_empty() {
                    return slice
                        .elems
                        .iter()
                        .flat_map(alternatives)
                        .for_each(|item| self.collect(item, comparison));
                }
                comparison.mode = Mode::Prefix;
                vec![Literal::Bytes(start)]
            }
            _ => Vec::new(),
        };
        let new: Vec<_> =
            found.into_iter().filter(|constant| !comparison.constants.contains(constant)).collect();
        comparison.constants.extend(new);
    }
}

/// Where an expression stands, if it was parsed from the text at `base`.
fn span_of(base: u32, expression: &Expr) -> Span {
    let range = expression.span().byte_range();
    Span { start: base + range.start as u32, end: base + range.end as u32 }
}

/// The sides of an or-pattern, with parentheses, references and bindings taken off.
fn alternatives(pattern: &Pat) -> Vec<&Pat> {
    match pattern {
        Pat::Or(or) => or.cases.iter().flat_map(alternatives).collect(),
        Pat::Paren(paren) => alternatives(&paren.pat),
        Pat::Reference(reference) => alternatives(&reference.pat),
        Pat::Ident(syn::PatIdent { subpat: Some((_, inner)), .. }) => alternatives(inner),
        _ => vec![pattern],
    }
}

/// Whether matching on `value` leaves it where it is.
fn is_place(value: &Expr) -> bool {
    match value {
        Expr::Paren(paren) => is_place(&paren.expr),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)),
        _ => matches!(value, Expr::Path(_) | Expr::Field(_) | Expr::Index(_)),
    }
}
