//! Whether a name that the user typed stands for a function.

/// Whether `name` is a tail of `path`, which the modules that `file` stands for may precede.
pub fn names(name: &str, file: &str, path: &str) -> bool {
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
