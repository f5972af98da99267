//! Assertions that pin down what was seen of a value.
//!
//! A value is compared with an expression where it can be, else by its `Debug` text, else part by part.

use cfgtest_project::index::Ty;
use cfgtest_search::{Form, Seen, Value};

use crate::call::{Position, Types, standard_choices, standard_variant, string_literal};

/// How many items of a list are checked one by one.
const MOST_ITEMS: usize = 6;

/// The statements that check `subject`, which is an expression of type `ty`.
pub fn assertions(types: &Types, subject: &str, ty: &Ty, seen: &Seen) -> Vec<String> {
    if let Some(assertion) = whole(types, subject, ty, seen) {
        return vec![assertion];
    }
    let by_parts = by_parts(types, subject, ty, seen);
    match &seen.display {
        Some(text) if by_parts.is_empty() => {
            vec![format!("assert_eq!({subject}.to_string(), {});", string_literal(text))]
        }
        _ => by_parts,
    }
}

/// Whether nothing is to be known of a value of this type.
pub fn is_unit(ty: &Ty) -> bool {
    matches!(ty, Ty::Tuple(parts) if parts.is_empty())
}

fn whole(types: &Types, subject: &str, ty: &Ty, seen: &Seen) -> Option<String> {
    let is_list = matches!(pointee(ty), Ty::Slice(_) | Ty::Vec(_) | Ty::Array(..));
    Some(match (ty, &seen.form) {
        _ if is_unit(ty) => return None,
        (Ty::Bool, Form::Leaf(value)) => {
            format!("assert!({}{subject});", if value.int() == 0 { "!" } else { "" })
        }
        (_, Form::Leaf(Value::Float(number))) if number.is_nan() => format!("assert!({subject}.is_nan());"),
        (_, Form::Parts(_, items)) if is_list && items.is_empty() => {
            format!("assert!({subject}.is_empty());")
        }
        _ => match expected(types, ty, seen) {
            Some(expected) => format!("assert_eq!({subject}, {expected});"),
            None => format!("assert_eq!({}, {});", debug_text(subject), string_literal(seen.debug.as_ref()?)),
        },
    })
}

/// What a value of type `ty` can be compared with.
fn expected(types: &Types, ty: &Ty, seen: &Seen) -> Option<String> {
    match (ty, &seen.form) {
        _ if !seen.comparable => None,
        (Ty::String, Form::Leaf(text)) => Some(string_literal(text.text())),
        (Ty::Vec(item), Form::Parts(_, items)) if **item == Ty::String => {
            let items: Option<Vec<_>> = items.iter().map(|text| expected(types, item, text)).collect();
            Some(format!("[{}]", items?.join(", ")))
        }
        _ => types.literal(ty, seen, Position::Argument),
    }
}

fn debug_text(subject: &str) -> String {
    let is_name = subject.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    if is_name { format!("format!(\"{{{subject}:?}}\")") } else { format!("format!(\"{{:?}}\", {subject})") }
}

fn by_parts(types: &Types, subject: &str, ty: &Ty, seen: &Seen) -> Vec<String> {
    let length = |length: usize| format!("assert_eq!({subject}.len(), {length});");
    let part =
        |place: String, ty: &Ty, seen: &Seen| assertions(types, &format!("{subject}{place}"), ty, seen);
    match (pointee(ty), &seen.form) {
        (_, Form::Long(items)) => vec![length(*items)],
        (Ty::Slice(item) | Ty::Vec(item) | Ty::Array(item, _), Form::Parts(_, items)) => {
            let checks = items
                .iter()
                .take(MOST_ITEMS)
                .enumerate()
                .flat_map(|(at, seen)| part(format!("[{at}]"), item, seen));
            [length(items.len())].into_iter().chain(checks).collect()
        }
        (Ty::Tuple(parts), Form::Parts(_, seen)) => parts
            .iter()
            .zip(seen)
            .enumerate()
            .flat_map(|(at, (ty, seen))| part(format!(".{at}"), ty, seen))
            .collect(),
        (target, Form::Parts(variant, parts)) => match types
            .named(target)
            .map(|named| &named.definition.variants[*variant])
        {
            Some(only) if only.name.is_none() => {
                let fields = only.fields.iter().zip(parts);
                fields.flat_map(|(field, seen)| part(format!(".{}", field.name), &field.ty, seen)).collect()
            }
            _ => vec![matching(types, subject, ty, seen)],
        },
        _ => Vec::new(),
    }
}

/// Checks which variant a value is, and as much of its inside as can be.
fn matching(types: &Types, subject: &str, ty: &Ty, seen: &Seen) -> String {
    let stars = "*".repeat(std::iter::successors(Some(ty), |ty| behind(ty)).count() - 1);
    let mut guards = Vec::new();
    let pattern = pattern(types, pointee(ty), seen, &mut guards);
    let method = match pattern.as_str() {
        "None" => "is_none",
        "Some(_)" => "is_some",
        "Ok(_)" => "is_ok",
        "Err(_)" => "is_err",
        _ if guards.is_empty() => return format!("assert!(matches!({stars}{subject}, {pattern}));"),
        _ => return format!("assert!(matches!({stars}{subject}, {pattern} if {}));", guards.join(" && ")),
    };
    format!("assert!({subject}.{method}());")
}

fn pattern(types: &Types, ty: &Ty, seen: &Seen, guards: &mut Vec<String>) -> String {
    let mut patterns = |types_of: Vec<&Ty>, parts: &[Seen]| -> Vec<String> {
        types_of.into_iter().zip(parts).map(|(ty, seen)| pattern(types, ty, seen, guards)).collect()
    };
    match (ty, &seen.form, types.named(ty)) {
        (Ty::Bool | Ty::Char | Ty::Int(_), Form::Leaf(value), _) => {
            types.expression(ty, value, Position::Exact)
        }
        (Ty::Ref { mutable: false, to, .. }, Form::Leaf(Value::Text(text)), _) if **to == Ty::Str => {
            string_literal(text)
        }
        (Ty::Tuple(_) | Ty::Option(_) | Ty::Result(_) | Ty::Ordering, Form::Parts(variant, parts), _) => {
            standard_variant(ty, *variant, &patterns(standard_choices(ty)[*variant].iter().collect(), parts))
        }
        (_, Form::Parts(variant, parts), Some(named)) if !named.visible[*variant].contains(&false) => {
            let fields = named.definition.variants[*variant].fields.iter().map(|field| &field.ty);
            named.spell(*variant, &patterns(fields.collect(), parts))
        }
        _ => {
            let name =
                format!("{}{}", char::from(b'a' + (guards.len() % 26) as u8), "x".repeat(guards.len() / 26));
            let Some(guard) = guard(types, &name, ty, seen) else { return "_".into() };
            guards.push(guard);
            format!("ref {name}")
        }
    }
}

/// A condition on `name`, which is a reference to a `ty`.
fn guard(types: &Types, name: &str, ty: &Ty, seen: &Seen) -> Option<String> {
    let is_list = matches!(pointee(ty), Ty::Slice(_) | Ty::Vec(_) | Ty::Array(..));
    let length = match &seen.form {
        Form::Long(length) => Some(*length),
        Form::Parts(_, items) if is_list => Some(items.len()),
        _ => None,
    };
    let equal = || expected(types, ty, seen).map(|expected| format!("*{name} == {expected}"));
    let debug =
        || seen.debug.as_ref().map(|text| format!("{} == {}", debug_text(name), string_literal(text)));
    let display =
        || seen.display.as_ref().map(|text| format!("{name}.to_string() == {}", string_literal(text)));
    if length == Some(0) {
        return Some(format!("{name}.is_empty()"));
    }
    equal().or_else(debug).or_else(display).or(length.map(|length| format!("{name}.len() == {length}")))
}

fn behind(ty: &Ty) -> Option<&Ty> {
    if let Ty::Ref { to, .. } | Ty::Box(to) = ty { Some(to) } else { None }
}

/// `ty` without the references and boxes in front of it.
pub fn pointee(ty: &Ty) -> &Ty {
    behind(ty).map_or(ty, pointee)
}
