//! The calls in a body, so far as its text alone says where they lead.

use std::path::Path;

use cfgtest_syntax::words;

use crate::Record;
use crate::fingerprint::hash;
use crate::name::{owner, owner_name, without_generics};

/// A call of `name()`, `qualifier::name()` or `self.name()`, by the hashes of those words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Call {
    pub(crate) name: u64,
    qualifier: u64,
}

/// The calls in `code`. A method of anything but `self` is left out, since its type is not known.
pub(crate) fn calls_in(code: &str) -> impl Iterator<Item = Call> {
    let mut last = ("", 0);
    words(code).filter_map(move |word| {
        let start = word.as_ptr().addr() - code.as_ptr().addr();
        let (previous, from) = std::mem::replace(&mut last, (word, start + word.len()));
        let rest = code[last.1..].trim_start();
        if !rest.starts_with('(') && !rest.starts_with("::<") {
            return None;
        }
        let qualifier = match (previous, code[from..start].trim()) {
            ("self", ".") => "Self",
            ("self" | "super" | "crate", "::") => "",
            (_, "::") => previous,
            (_, gap) if gap.ends_with('.') || gap.ends_with("::") => return None,
            _ => "",
        };
        Some(Call { name: hash(word), qualifier: hash(qualifier) })
    })
}

impl Record {
    /// Whether its body calls `callee`, or the function that `callee` is a closure of.
    pub(crate) fn calls(&self, callee: &Self) -> bool {
        let name = hash(owner_name(&callee.path));
        let has =
            |qualifier: &str| self.calls.binary_search(&Call { name, qualifier: hash(qualifier) }).is_ok();
        let scope = scope(&callee.path);
        if scope.is_empty() {
            return has("") || has(module_name(&callee.file));
        }
        let holder = last_holder(&scope);
        if holder.starts_with(char::is_uppercase) {
            return has(holder) || has("Self") && last_holder(&self::scope(&self.path)) == holder;
        }
        has(holder) || has("") && self.file == callee.file && self.path.starts_with(&scope)
    }
}

/// The modules, type or function around the named function at `path`.
fn scope(path: &str) -> String {
    without_generics(owner(path)).rsplit_once("::").map_or("", |(scope, _)| scope).to_owned()
}

/// The innermost name of a scope: `Lexer` for `text::<Lexer as Iterator>`.
fn last_holder(scope: &str) -> &str {
    let without_trait = scope.split(" as ").next().unwrap_or_default();
    without_trait.rsplit([':', '<', '&', ' ']).next().unwrap_or_default()
}

fn module_name(file: &str) -> &str {
    let module = Path::new(file.strip_suffix("/mod.rs").unwrap_or(file));
    module.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_leads_only_where_its_qualifier_says() {
        for (caller, body, callee, expected) in [
            ("A::f", "Vec::new()", "B::new", false),
            ("A::f", "B::new()", "B<T>::new", true),
            ("A::f", "self.0.step()", "A::step", false),
            ("A::f", "self.step()", "B::step", false),
            ("<A<T> as Read>::f::{closure#0}", "self\n.step()", "A::step", true),
            ("f", "File::open(x)", "open", false),
            ("f", "let open = 1;", "open", false),
            ("f", "a::open::<u8>(x)", "open", true),
            ("unix::f", "open(x)", "windows::open", false),
            ("unix::f", "open(x)", "unix::open", true),
            ("f", "inner(x)", "f::inner", true),
        ] {
            let [caller, callee] = [caller, callee].map(|path| Record::sample("src/a.rs", path, 2, body));
            assert_eq!(caller.calls(&callee), expected, "{body} to {}", callee.path);
        }
    }
}
