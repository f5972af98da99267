//! Names that say what a test is about: `triangle_returns_scalene_when_a_ne_c`.

use cfgtest_project::index::Ty;
use cfgtest_search::{Form, Seen, Value};
use heck::ToSnakeCase;

use super::assertions::pointee;
use crate::call::{Callable, ORDERINGS};

/// The most characters that one outcome adds to a name.
const LONGEST: usize = 36;
/// Each operator in words, as it is and negated. Longer ones come first.
const OPERATORS: [(&str, &str, &str); 6] = [
    (" == ", " eq ", " ne "),
    (" != ", " ne ", " eq "),
    (" <= ", " le ", " gt "),
    (" >= ", " ge ", " lt "),
    (" < ", " lt ", " ge "),
    (" > ", " gt ", " le "),
];
/// The words without which a name would say something else.
const VERDICTS: [&str; 9] = ["not", "match", "matches", "eq", "ne", "lt", "le", "gt", "ge"];
const SIGNS: [(&str, &str); 22] = [
    ("' '", " space "),
    ("'.'", " dot "),
    ("','", " comma "),
    ("':'", " colon "),
    ("'-'", " dash "),
    ("'+'", " plus "),
    ("'*'", " star "),
    ("'/'", " slash "),
    ("'='", " equals "),
    ("'<'", " less "),
    ("'>'", " greater "),
    ("'^'", " caret "),
    ("'~'", " tilde "),
    ("'#'", " hash "),
    ("..=", " to "),
    (" + ", " plus "),
    (" * ", " times "),
    (" % ", " mod "),
    (" / ", " over "),
    (" -", " minus "),
    ("self.", " "),
    ("does not", "not"),
];

/// The start of a name: the function, and what it gave if that can be said in a word.
pub fn stem(callable: &Callable, result: Option<&Seen>) -> String {
    let signature = &callable.signature;
    let owner = signature.owner.as_ref().and_then(|owner| callable.types.named(pointee(owner)));
    let owner = owner.map(|named| format!("{}_", slug(&named.definition.name))).unwrap_or_default();
    let gave =
        result.and_then(|seen| gave(callable, &signature.output, seen)).filter(|word| !word.is_empty());
    let name = Some(slug(signature.name.trim_start_matches("r#")))
        .filter(|name| name.starts_with(char::is_alphabetic));
    format!(
        "{owner}{}{}",
        name.unwrap_or("call".into()),
        gave.map(|word| format!("_returns_{word}")).unwrap_or_default()
    )
}

fn gave(callable: &Callable, ty: &Ty, seen: &Seen) -> Option<String> {
    match (pointee(ty), &seen.form) {
        (Ty::Bool, Form::Leaf(value)) => Some((value.int() != 0).to_string()),
        (Ty::Str, Form::Leaf(Value::Text(text))) if text.len() <= 16 => {
            matches!(ty, Ty::Ref { forever: true, .. }).then(|| slug(text))
        }
        (Ty::Option(_), Form::Parts(variant, _)) => Some(["none", "some"][*variant].into()),
        (Ty::Result(_), Form::Parts(variant, _)) => Some(["ok", "err"][*variant].into()),
        (Ty::Ordering, Form::Parts(variant, _)) => Some(slug(ORDERINGS[*variant])),
        (ty, Form::Parts(variant, _)) => {
            callable.types.named(ty)?.definition.variants[*variant].name.as_deref().map(slug)
        }
        _ => None,
    }
}

/// An outcome such as `x > y is false` as part of a name.
pub fn outcome(words: &str) -> String {
    let (condition, mut negated) = match words.strip_suffix(" is false") {
        Some(condition) => (condition, true),
        None => (words.strip_suffix(" is true").unwrap_or(words), false),
    };
    let mut text = condition.to_owned();
    if let Some(rest) = condition.strip_prefix('!') {
        (text, negated) = (rest.to_owned(), !negated);
    }
    for (sign, holds, fails) in OPERATORS {
        if text.contains(sign) {
            text = text.replacen(sign, if std::mem::take(&mut negated) { fails } else { holds }, 1);
        }
    }
    let text = slug(&SIGNS.iter().fold(text, |text, (sign, word)| text.replace(sign, word)));
    format!("{}{}", if negated { "not_" } else { "" }, shortened(&text))
}

fn slug(text: &str) -> String {
    // Names in other scripts would set off lints in the user's crate.
    text.replace(|letter: char| !letter.is_ascii(), " ").to_snake_case()
}

/// Drops words from the middle, since an outcome's subject stands first and its verdict last.
fn shortened(slug: &str) -> String {
    let mut words: Vec<_> = slug.split('_').collect();
    while words.iter().map(|word| word.len() + 1).sum::<usize>() > LONGEST {
        let spare = (1..words.len() - 1).filter(|&at| !VERDICTS.contains(&words[at]));
        let Some(at) = spare.min_by_key(|at| at.abs_diff((words.len() - 1) / 2)) else { break };
        words.remove(at);
    }
    words.join("_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outcome_reads_as_what_held() {
        assert_eq!(outcome("x > y is false"), "x_le_y");
        assert_eq!(outcome("!self.open.is_empty() is true"), "not_open_is_empty");
        assert_eq!(outcome("line.split_once('=')? fails"), "line_split_once_equals_fails");
        let long = "input.chars().next() does not match Some(unexpected)";
        assert_eq!(outcome(long), "input_not_match_some_unexpected");
        assert_eq!(outcome("größe % 2 == 0 is true"), "gr_e_mod_2_eq_0");
    }
}
