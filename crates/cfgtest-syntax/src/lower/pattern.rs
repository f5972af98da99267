//! What can be told of a pattern without types.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use syn::{Expr, Ident, Lit, Pat, PatIdent, PatRange, Path, RangeLimits};

/// Whether `pattern` matches every value of any type that it fits.
pub fn cannot_fail(pattern: &Pat) -> bool {
    match pattern {
        Pat::Wild(_) | Pat::Rest(_) => true,
        Pat::Ident(name) if !is_binding(name) => false,
        Pat::Ident(_) | Pat::Paren(_) | Pat::Reference(_) | Pat::Tuple(_) | Pat::Type(_) => {
            parts(pattern).all(cannot_fail)
        }
        _ => false,
    }
}

/// A bare name in upper case is taken for a constant or a variant, as rustc's lints would have it.
pub fn is_binding(name: &PatIdent) -> bool {
    name.by_ref.is_some()
        || name.mutability.is_some()
        || name.subpat.is_some()
        || !name.ident.to_string().starts_with(char::is_uppercase)
}

/// Calls `visit` on `pattern` and on every pattern inside it.
pub fn walk<'p>(pattern: &'p Pat, visit: &mut impl FnMut(&'p Pat)) {
    visit(pattern);
    parts(pattern).for_each(|part| walk(part, visit));
}

fn parts(pattern: &Pat) -> Box<dyn Iterator<Item = &Pat> + '_> {
    match pattern {
        Pat::Ident(PatIdent { subpat: Some((_, inner)), .. })
        | Pat::Guard(syn::PatGuard { pat: inner, .. })
        | Pat::Paren(syn::PatParen { pat: inner, .. })
        | Pat::Reference(syn::PatReference { pat: inner, .. })
        | Pat::Type(syn::PatType { pat: inner, .. }) => Box::new([&**inner].into_iter()),
        Pat::Slice(syn::PatSlice { elems, .. })
        | Pat::Tuple(syn::PatTuple { elems, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }) => Box::new(elems.iter()),
        Pat::Or(alternatives) => Box::new(alternatives.cases.iter()),
        Pat::Struct(fields) => Box::new(fields.fields.iter().map(|field| &*field.pat)),
        _ => Box::new(std::iter::empty()),
    }
}

/// As much of a pattern as shows that it cannot match what another does. Names and strings are hashed, to
/// compare quickly: a collision only makes two patterns seem to overlap.
pub enum Shape {
    Unknown,
    /// Integers, characters, bytes and booleans.
    Numbers(RangeInclusive<i128>),
    Text(u64),
    /// A variant or, with no name, a tuple or a slice, and its fields up to any `..`.
    Fields(Option<u64>, Vec<Shape>),
    Either(Vec<Shape>),
}

impl Shape {
    pub fn of(pattern: &Pat) -> Self {
        let fields = || parts(pattern).take_while(|part| !is_rest(part)).map(Self::of).collect();
        match pattern {
            Pat::Lit(literal) => Self::of_literal(&literal.lit),
            Pat::Range(range) => bounds(range).map_or(Self::Unknown, Self::Numbers),
            Pat::Ident(name) if !is_binding(name) => Self::variant(Some(&name.ident), Vec::new()),
            Pat::Ident(_) | Pat::Paren(_) | Pat::Reference(_) => {
                parts(pattern).next().map_or(Self::Unknown, Self::of)
            }
            Pat::Path(syn::PatPath { path, .. }) | Pat::Struct(syn::PatStruct { path, .. }) => {
                Self::variant(last_name(path), Vec::new())
            }
            Pat::TupleStruct(variant) => Self::variant(last_name(&variant.path), fields()),
            Pat::Tuple(_) | Pat::Slice(_) => Self::Fields(None, fields()),
            Pat::Or(_) => Self::Either(parts(pattern).map(Self::of).collect()),
            _ => Self::Unknown,
        }
    }

    fn of_literal(literal: &Lit) -> Self {
        match literal {
            Lit::Str(text) => Self::Text(hash(text.value())),
            Lit::ByteStr(bytes) => Self::Text(hash(bytes.value())),
            _ => number(literal).map_or(Self::Unknown, |number| Self::Numbers(number..=number)),
        }
    }

    /// A name in capitals may be a constant with any value, and `Self` is another name for a struct.
    fn variant(name: Option<&Ident>, fields: Vec<Self>) -> Self {
        let name = name.map(Ident::to_string).unwrap_or_default();
        let capitals = name.chars().filter(|c| c.is_uppercase()).count();
        let is_camel_case =
            name.starts_with(char::is_uppercase) && (capitals == 1 || name.contains(char::is_lowercase));
        if is_camel_case && name != "Self" { Self::Fields(Some(hash(name)), fields) } else { Self::Unknown }
    }

    pub fn may_overlap(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Either(cases), other) | (other, Self::Either(cases)) => {
                cases.iter().any(|case| case.may_overlap(other))
            }
            (Self::Numbers(a), Self::Numbers(b)) => a.start() <= b.end() && b.start() <= a.end(),
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Fields(a, these), Self::Fields(b, those)) if a.is_some() == b.is_some() => {
                a == b && these.iter().zip(those).all(|(this, that)| this.may_overlap(that))
            }
            _ => true,
        }
    }
}

fn is_rest(pattern: &Pat) -> bool {
    matches!(pattern, Pat::Rest(_))
        || matches!(pattern, Pat::Ident(PatIdent { subpat: Some((_, inner)), .. }) if is_rest(inner))
}

fn last_name(path: &Path) -> Option<&Ident> {
    path.segments.last().map(|segment| &segment.ident)
}

fn bounds(range: &PatRange) -> Option<RangeInclusive<i128>> {
    let bound = |bound: &Option<Box<Expr>>, open| match bound.as_deref() {
        None => Some(open),
        Some(Expr::Lit(literal)) => number(&literal.lit),
        Some(_) => None,
    };
    let excluded = i128::from(matches!(range.limits, RangeLimits::HalfOpen(_)) && range.end.is_some());
    Some(bound(&range.start, i128::MIN)?..=bound(&range.end, i128::MAX)?.saturating_sub(excluded))
}

fn number(literal: &Lit) -> Option<i128> {
    match literal {
        Lit::Int(integer) => integer.base10_parse().ok(),
        Lit::Byte(byte) => Some(byte.value().into()),
        Lit::Char(character) => Some(u32::from(character.value()).into()),
        Lit::Bool(boolean) => Some(boolean.value.into()),
        _ => None,
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
