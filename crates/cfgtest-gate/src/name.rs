//! The parts of a function's path that outlast edits.

/// The name of the function at `path` or, for a closure or an async block, of the item around it.
///
/// ```
/// assert_eq!(cfgtest_gate::owner_name("<Lexer as Iterator>::next::{closure#2}"), "next");
/// ```
pub fn owner_name(path: &str) -> &str {
    owner(path).rsplit("::").next().unwrap_or_default()
}

/// `path` less the closures and async blocks at its end.
pub(crate) fn owner(mut path: &str) -> &str {
    while path.ends_with('}') {
        path = path.rsplit_once("::").map_or("", |(outer, _)| outer);
    }
    path
}

/// `path` less the numbers of its closures, which change when another is written above them.
pub(crate) fn unnumbered(path: &str) -> String {
    let mut parts = path.split('#');
    let first = parts.next().unwrap_or_default();
    std::iter::once(first)
        .chain(parts.map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit())))
        .collect()
}

/// `path` less its generic arguments, which change when a parameter is renamed or added.
pub(crate) fn without_generics(path: &str) -> String {
    let mut result = String::new();
    let (mut depth, mut last) = (0, ' ');
    for c in path.chars() {
        if c == '<' && (depth > 0 || last.is_alphanumeric() || last == '_') {
            depth += 1;
        } else if depth == 0 {
            result.push(c);
        } else if c == '>' && last != '-' {
            depth -= 1;
        }
        last = c;
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_lose_only_what_edits_change() {
        assert_eq!(owner("f::{closure#0}::g::{async#1}::{closure#0}"), "f::{closure#0}::g");
        assert_eq!(owner("{closure#0}"), "");
        assert_eq!(unnumbered("f2::{closure#10}::g3"), "f2::{closure}::g3");
        assert_eq!(without_generics("<Map<K, fn() -> Vec<V>> as From<u8>>::from"), "<Map as From>::from");
    }
}
