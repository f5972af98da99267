//! Which functions `--fn` names.

use std::collections::BTreeSet;

use cfgtest_report::printable;
use cfgtest_syntax::Function;

const SUGGESTIONS: usize = 5;
/// The least likeness, from 0 to 1, of a name that is worth suggesting.
const LIKENESS: f64 = 0.6;

/// The `--fn` option.
#[derive(Debug, Default, clap::Args)]
pub struct Selection {
    /// Only this function, with the closures inside it: a name, or any tail of a path like Lexer::next
    #[arg(long = "fn", value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub names: Vec<String>,
}

impl Selection {
    /// No `--fn` was given, so every function is selected.
    pub fn is_everything(&self) -> bool {
        self.names.is_empty()
    }

    /// For each function of `file`: is it named, or a closure or an async block of one that is?
    pub fn pick(&self, file: &str, functions: &[Function]) -> Vec<bool> {
        let mut picked = Vec::with_capacity(functions.len());
        for function in functions {
            let is_part = function.kind != cfgtest_syntax::FunctionKind::Fn;
            let inside_picked = is_part && function.parent.is_some_and(|parent| picked[parent]);
            let named = || self.names.iter().any(|name| names(name, file, &function.path));
            picked.push(self.is_everything() || inside_picked || named());
        }
        picked
    }

    /// Fails, suggesting near names, if a `--fn` names none of `functions`: each a file and a path in it.
    pub fn require_matches<'a>(
        &self,
        functions: impl Iterator<Item = (&'a str, &'a str)> + Clone,
    ) -> anyhow::Result<()> {
        let unmatched = |name: &&String| !functions.clone().any(|(file, path)| names(name, file, path));
        let complaints: Vec<String> = (self.names.iter().filter(unmatched))
            .map(|name| complaint(name, functions.clone().map(|(_, path)| path)))
            .collect();
        anyhow::ensure!(complaints.is_empty(), complaints.join("\nerror: "));
        Ok(())
    }
}

/// Whether `name` is a tail of `path`, which the modules that `file` stands for may precede.
fn names(name: &str, file: &str, path: &str) -> bool {
    let mut wanted = segments(name).into_iter().rev().peekable();
    let own = segments(path).into_iter().rev().all(|have| {
        let Some(want) = wanted.next() else { return true };
        let Some(side) = named_side(have, want) else { return false };
        // The `fmt` of `fmt::Display` may be given, or left out.
        let modules = side.split('<').next().unwrap_or(side).rsplit("::").skip(1);
        modules.take_while(|&module| wanted.next_if_eq(&bare(module)).is_some()).for_each(drop);
        true
    });
    let folders =
        file.trim_end_matches(".rs").rsplit('/').filter(|part| !matches!(*part, "mod" | "lib" | "main"));
    let mut modules = folders.map(|part| if part == "src" { "crate" } else { part });
    own && wanted.all(|want| modules.next() == Some(want))
}

/// Splits at each `::` outside angle brackets.
fn segments(path: &str) -> Vec<&str> {
    let (mut parts, mut depth, mut start) = (Vec::new(), 0_u32, 0);
    for (at, pair) in path.as_bytes().windows(2).enumerate() {
        match pair {
            [b'<', _] => depth += 1,
            [before, b'>'] if *before != b'-' => depth = depth.saturating_sub(1),
            b"::" if depth == 0 && at >= start => {
                parts.push(&path[start..at]);
                start = at + 2;
            }
            _ => {}
        }
    }
    parts.push(&path[start..]);
    parts
}

/// `<Lexer<'a> as Iterator>` answers to itself, to `Lexer` and to `Iterator`.
fn named_side<'a>(segment: &'a str, wanted: &str) -> Option<&'a str> {
    let wanted_bare = wanted.trim_start_matches("r#");
    let sides = segment.strip_prefix('<').and_then(|inner| inner.strip_suffix('>')).unwrap_or(segment);
    [segment]
        .into_iter()
        .filter(|&whole| whole == wanted)
        .chain(sides.split(" as "))
        .find(|&side| side == wanted || bare(side) == wanted_bare)
}

/// `&'a mut io::Cursor<T>` is `Cursor`.
fn bare(name: &str) -> &str {
    let head = name.split('<').next().unwrap_or(name);
    head.rsplit([':', ' ', '&']).next().unwrap_or(head).trim_start_matches("r#")
}

fn complaint<'a>(name: &str, paths: impl Iterator<Item = &'a str>) -> String {
    let last = |path: &str| path.rsplit("::").next().unwrap_or(path).to_lowercase();
    let wanted = last(name);
    let likeness = |path: &str| {
        let have = last(path);
        let floor = if have.contains(&wanted) { LIKENESS } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&have, &wanted).max(floor)
    };
    let distinct: BTreeSet<&str> = paths.collect();
    let mut near: Vec<_> = (distinct.into_iter().map(|path| (likeness(path), path)))
        .filter(|(likeness, _)| *likeness >= LIKENESS)
        .map(|(likeness, path)| ((likeness, strsim::sorensen_dice(path, name)), path))
        .collect();
    near.sort_by(|(a, _), (b, _)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
    let near: Vec<_> =
        near.iter().take(SUGGESTIONS).map(|(_, path)| format!("`{}`", printable(path))).collect();
    let help = match near.as_slice() {
        [] => "run cfgtest without --fn to list the functions".to_owned(),
        [one] => format!("did you mean {one}?"),
        several => format!("did you mean one of {}?", several.join(", ")),
    };
    format!("no function is named `{}`\n  help: {help}", printable(name))
}

#[cfg(test)]
mod tests {
    use super::names;

    #[test]
    fn a_name_is_any_tail_of_a_path() {
        let path = "scan::<Lexer<'a> as iter::Iterator>::next";
        for name in [
            "next",
            "Lexer::next",
            "Iterator::next",
            "scan::iter::Iterator::next",
            "scan::Lexer::next",
            "crate::lex::scan::Lexer::next",
            path,
        ] {
            assert!(names(name, "src/lex/mod.rs", path), "{name}");
        }
        for name in ["ext", "Lexer", "scan::next", "Parser::next", "parse::scan::Lexer::next", "::"] {
            assert!(!names(name, "src/lex/mod.rs", path), "{name}");
        }
    }

    #[test]
    fn a_raw_name_needs_no_prefix() {
        assert!(names("match", "a.rs", "r#match") && names("r#match", "a.rs", "r#match"));
    }
}
