//! Values as the Rust expressions that a person would write.

use cfgtest_project::index::{Made, Maker, Style, Ty};
use cfgtest_search::{Form, Seen, Value};

use super::types::{Means, Named, Types, Way, inner, standard_choices, tuple, width};

/// A longer run of one character or item is written as a repeat.
const LONGEST_RUN: usize = 12;

pub const ORDERINGS: [&str; 3] = ["Equal", "Less", "Greater"];

/// Where an expression stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// Where the compiler turns `&[1, 2]` into a slice by itself.
    Argument,
    /// Where it must have its type as it is.
    Exact,
}

impl Types {
    /// An expression of type `ty` for a part of an input.
    pub fn expression(&self, ty: &Ty, value: &Value, position: Position) -> String {
        let part = |at: usize, ty: &Ty, position| Some(self.expression(ty, &value.children()[at], position));
        let spelt = match (ty, self.named(ty)) {
            (_, Some(named)) => {
                let way = &named.ways[value.variant()];
                let parts =
                    way.parts.iter().enumerate().filter_map(|(at, ty)| part(at, ty, Position::Argument));
                Some(named.make(way, parts.collect(), false))
            }
            (Ty::Ref { to, .. } | Ty::Box(to), _) => {
                Some(pointer(ty, self.expression(to, value, Position::Exact), position))
            }
            _ => plain(ty, value, value.variant(), value.children().len(), |at, ty| {
                part(at, ty, Position::Exact)
            }),
        };
        spelt.unwrap_or_default()
    }

    /// An expression of type `ty` for a value that was seen, if all of it can be written.
    pub fn literal(&self, ty: &Ty, seen: &Seen, position: Position) -> Option<String> {
        match (ty, &seen.form) {
            (Ty::Ref { to, .. } | Ty::Box(to), _) => {
                Some(pointer(ty, self.literal(to, seen, Position::Exact)?, position))
            }
            (_, Form::Leaf(value)) => plain(ty, value, 0, 0, |_, _| None),
            (Ty::Named(..), Form::Parts(variant, parts)) => {
                let named = self.named(ty).filter(|named| !named.visible[*variant].contains(&false))?;
                let fields = named.definition.variants[*variant].fields.iter().zip(parts);
                let parts = fields.map(|(field, part)| self.literal(&field.ty, part, Position::Argument));
                Some(named.spell(*variant, &parts.collect::<Option<Vec<_>>>()?))
            }
            (_, Form::Parts(variant, parts)) => {
                let part = |at: usize, ty: &Ty| self.literal(ty, &parts[at], Position::Exact);
                plain(ty, &Value::Int(0), *variant, parts.len(), part)
            }
            _ => None,
        }
    }
}

impl Named {
    /// A variant with these fields, as an expression or as a pattern.
    pub fn spell(&self, variant: usize, parts: &[String]) -> String {
        let variant = &self.definition.variants[variant];
        let path = self.path.iter().chain(&variant.name).cloned().collect::<Vec<_>>().join("::");
        match variant.style {
            Style::Unit => path,
            Style::Tuple => format!("{path}({})", parts.join(", ")),
            Style::Named => {
                let fields =
                    variant.fields.iter().zip(parts).map(|(field, part)| format!("{}: {part}", field.name));
                format!("{path} {{ {} }}", fields.collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// Makes a value of these parts. A constructor's refusal ends a harness with `?`, and a test with a panic.
    pub(super) fn make(&self, way: &Way, mut parts: Vec<String>, in_harness: bool) -> String {
        let constructor = match &way.means {
            Means::Literal(variant) => return self.spell(*variant, &parts),
            Means::Call(constructor) => constructor,
        };
        let path = self.path.as_deref().unwrap_or_default();
        // Only the exact type of its argument tells one conversion from another.
        if let (Maker::Function(name), [part], false) = (&constructor.maker, &mut parts[..], in_harness)
            && name == "from"
        {
            *part = typed(&way.parts[0], part);
        }
        let call = match &constructor.maker {
            Maker::Function(name) => format!("{path}::{name}({})", parts.join(", ")),
            Maker::Method(name) => format!("{}.{name}({})", parts[0], parts[1..].join(", ")),
            Maker::Parse => format!("{}.parse::<{path}>()", parts[0]),
        };
        call + match (constructor.made, in_harness) {
            (Made::Plain, _) => "",
            (Made::Optional, true) => "?",
            (Made::Fallible(_), true) => ".ok()?",
            (Made::Fallible(false), false) => ".ok().unwrap()",
            (_, false) => ".unwrap()",
        }
    }
}

/// A tuple or a standard enum of these parts, as an expression or as a pattern.
pub fn standard_variant(ty: &Ty, variant: usize, parts: &[String]) -> String {
    match (ty, variant) {
        (Ty::Option(_), 0) => "None".into(),
        (Ty::Option(_), _) => format!("Some({})", parts[0]),
        (Ty::Result(_), _) => format!("{}({})", ["Ok", "Err"][variant], parts[0]),
        (Ty::Ordering, _) => format!("std::cmp::Ordering::{}", ORDERINGS[variant]),
        _ => tuple(parts),
    }
}

fn typed(ty: &Ty, expression: &str) -> String {
    match ty {
        Ty::Int(name) | Ty::Float(name) if !expression.contains("::") => format!("{expression}_{name}"),
        Ty::Ref { to, .. } if matches!(**to, Ty::Slice(_)) => format!("{}[..]", with_ampersand(expression)),
        _ => expression.to_owned(),
    }
}

fn with_ampersand(slice: &str) -> String {
    if slice.starts_with('&') { slice.to_owned() } else { format!("&{slice}") }
}

/// A reference or a box, given the expression for what it points to.
fn pointer(ty: &Ty, target: String, position: Position) -> String {
    let is_exact = position == Position::Exact;
    match (ty, &inner(ty)[0]) {
        (Ty::Box(_), Ty::Str | Ty::Slice(_)) => {
            format!("Box::from({})", pointer_to_unsized(&inner(ty)[0], target))
        }
        (Ty::Box(_), _) => format!("Box::new({target})"),
        (Ty::Ref { mutable: true, forever: true, .. }, to) => {
            format!("Box::leak({})", pointer(&Ty::Box(Box::new(to.clone())), target, position))
        }
        (Ty::Ref { mutable: true, .. }, Ty::Str) => format!("&mut String::from({target})[..]"),
        (_, Ty::Str) => pointer_to_unsized(&Ty::Str, target),
        (Ty::Ref { mutable: true, .. }, Ty::Slice(_)) if is_exact => format!("&mut {}[..]", copied(target)),
        (Ty::Ref { mutable: true, .. }, _) => format!("&mut {}", copied(target)),
        (_, Ty::Slice(_)) if is_exact => format!("&{}[..]", target.trim_start_matches('*')),
        _ => target.strip_prefix('*').map_or_else(|| format!("&{target}"), str::to_owned),
    }
}

/// A byte string cannot be changed where it stands.
fn copied(target: String) -> String {
    target.strip_prefix('*').map(|bytes| format!("{bytes}.to_owned()")).unwrap_or(target)
}

fn pointer_to_unsized(to: &Ty, target: String) -> String {
    if *to == Ty::Str && !is_literal(&target) { format!("{target}.as_str()") } else { target }
}

/// A value of a type that is not the crate's. `str` is written as if it were `&str`, and a slice as an array.
fn plain(
    ty: &Ty,
    leaf: &Value,
    variant: usize,
    length: usize,
    mut part: impl FnMut(usize, &Ty) -> Option<String>,
) -> Option<String> {
    Some(match ty {
        Ty::Option(_) | Ty::Result(_) | Ty::Ordering | Ty::Tuple(_) => {
            let types = standard_choices(ty)[variant].iter().enumerate();
            standard_variant(ty, variant, &types.map(|(at, ty)| part(at, ty)).collect::<Option<Vec<_>>>()?)
        }
        Ty::Slice(item) | Ty::Array(item, _) | Ty::Vec(item) => {
            let items: Vec<_> = (0..length).map(|at| part(at, item)).collect::<Option<_>>()?;
            list(item, &items, matches!(ty, Ty::Vec(_)))
        }
        _ => return scalar(ty, leaf),
    })
}

fn scalar(ty: &Ty, value: &Value) -> Option<String> {
    Some(match ty {
        Ty::Bool => (value.int() != 0).to_string(),
        Ty::Char => format!("{:?}", value.char()),
        Ty::Int(name) => integer(name, value.int()),
        Ty::Float(name) => float(name, value.float()),
        Ty::String if value.text().is_empty() => "String::new()".into(),
        Ty::Str | Ty::String => match run_of_one(value.text()) {
            Some(repeat) => repeat,
            None if *ty == Ty::Str => string_literal(value.text()),
            None => format!("String::from({})", string_literal(value.text())),
        },
        _ => return None,
    })
}

fn list(item: &Ty, items: &[String], is_vec: bool) -> String {
    let is_copy = matches!(item, Ty::Bool | Ty::Char | Ty::Int(_) | Ty::Float(_));
    let head = if is_vec { "vec!" } else { "" };
    if is_copy && items.len() > LONGEST_RUN / 2 && items.iter().all(|other| *other == items[0]) {
        return format!("{head}[{}; {}]", items[0], items.len());
    }
    if *item != Ty::Int("u8") {
        return format!("{head}[{}]", items.join(", "));
    }
    let bytes: Vec<u8> = items.iter().map(|item| item.parse().unwrap_or(u8::MAX)).collect();
    let letters = bytes.iter().filter(|byte| byte.is_ascii_graphic()).count();
    if letters > 1 && letters * 2 >= bytes.len() {
        let text = format!("b\"{}\"", bytes.escape_ascii()).replace("\\'", "'");
        return if is_vec { format!("{text}.to_vec()") } else { format!("*{text}") };
    }
    let in_hex = bytes.iter().any(|&byte| byte > 127);
    let items: Vec<_> =
        bytes.iter().map(|byte| if in_hex { format!("{byte:#04X}") } else { byte.to_string() }).collect();
    format!("{head}[{}]", items.join(", "))
}

fn integer(name: &str, number: i128) -> String {
    let width = width(name);
    let most = if name == "u128" { -1 } else { width.max() };
    match number {
        _ if width.bits > 8 && number == most => format!("{name}::MAX"),
        _ if width.bits > 8 && width.signed && number == width.min() => format!("{name}::MIN"),
        ..0 if width.signed => format!("-{}", grouped(number.unsigned_abs())),
        _ => grouped(number as u128),
    }
}

fn grouped(number: u128) -> String {
    if number < 100_000 {
        return number.to_string();
    }
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join("_")
}

fn float(name: &str, number: f64) -> String {
    match number {
        _ if number.is_nan() => format!("{name}::NAN"),
        f64::INFINITY => format!("{name}::INFINITY"),
        f64::NEG_INFINITY => format!("{name}::NEG_INFINITY"),
        _ if name == "f32" => format!("{:?}", number as f32),
        _ => format!("{number:?}"),
    }
}

/// A long string of one character, as a `String`.
fn run_of_one(text: &str) -> Option<String> {
    let first = text.chars().next()?;
    let length = text.chars().count();
    (length > LONGEST_RUN * 2 && text.chars().all(|other| other == first))
        .then(|| format!("{}.repeat({length})", string_literal(&first.to_string())))
}

/// A string literal, raw if that spares escaping its quotes.
pub fn string_literal(text: &str) -> String {
    let escaped = format!("{text:?}");
    let needs_only_quotes = escaped.len() == text.len() + 2 + text.matches(['"', '\\']).count();
    if text.contains('"') && needs_only_quotes && !text.contains("\"#") {
        format!("r#\"{text}\"#")
    } else {
        escaped
    }
}

/// Whether an expression that was written here is a string or a byte string.
pub fn is_literal(expression: &str) -> bool {
    expression.trim_end_matches('#').ends_with('"')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelt(ty: Ty, value: Value, position: Position) -> String {
        Types::default().expression(&ty, &value, position)
    }

    fn shared(to: Ty) -> Ty {
        Ty::Ref { mutable: false, forever: false, to: Box::new(to) }
    }

    #[test]
    fn numbers_are_written_as_people_write_them() {
        let int = |name, number| spelt(Ty::Int(name), Value::Int(number), Position::Exact);
        assert_eq!(
            [int("u32", 4097), int("i64", -333_333_333), int("u8", 255)],
            ["4097", "-333_333_333", "255"]
        );
        assert_eq!([int("u128", -1), int("i16", -32768)], ["u128::MAX", "i16::MIN"]);
        assert_eq!(spelt(Ty::Float("f32"), Value::Float(0.1f32.into()), Position::Exact), "0.1");
    }

    #[test]
    fn bytes_are_text_only_where_they_read_as_text() {
        let bytes = |bytes: &[u8], position| {
            let value = Value::List(bytes.iter().map(|&byte| Value::Int(byte.into())).collect());
            spelt(shared(Ty::Slice(Box::new(Ty::Int("u8")))), value, position)
        };
        assert_eq!(bytes(b"GIF\0", Position::Argument), r#"b"GIF\x00""#);
        assert_eq!(bytes(b"GIF", Position::Exact), r#"&b"GIF"[..]"#);
        assert_eq!(bytes(&[0xCA, 0], Position::Argument), "&[0xCA, 0x00]");
        assert_eq!(bytes(&[0; 40], Position::Argument), "&[0; 40]");
    }

    #[test]
    fn any_text_stays_one_literal() {
        assert_eq!(string_literal("a \"b\""), "r#\"a \"b\"\"#");
        assert_eq!(string_literal("\"#\n\u{202E}"), r##""\"#\n\u{202e}""##);
    }
}
