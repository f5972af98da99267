//! The module that holds generated tests, and its place in a file.

use std::path::PathBuf;

use cfgtest_project::index::{Index, ModuleId};
use cfgtest_report::GeneratedTest;

use super::rustfmt::{Rustfmt, indented};

const NAME: &str = "generated_tests";
const PREAMBLE: &str = "// These tests were found by `cfgtest generate`. They record what the code does at present,\n\
                        // which need not be what it should do: read each expected value before you rely on it.\n";
/// What a `no_std` crate's tests must import, each with the text that shows that they need it.
const IMPORTS: [(&str, &str); 7] = [
    ("Box::", "std::boxed::Box"),
    ("String::", "std::string::String"),
    (".to_string()", "std::string::ToString"),
    (".to_owned()", "std::borrow::ToOwned"),
    ("Vec<", "std::vec::Vec"),
    ("format!", "std::format"),
    ("vec!", "std::vec"),
];

/// Where the tests of one module's functions go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    /// The file of the module.
    pub file: PathBuf,
    /// The name of the test module.
    name: String,
    /// Where items can be added: to the test module if it `exists`, and else to the one around it.
    end: usize,
    exists: bool,
    /// How many inline modules are around the test module.
    depth: usize,
    no_std: bool,
    edition: String,
}

impl Destination {
    pub(crate) fn new(index: &Index, id: ModuleId, edition: &str) -> Self {
        let module = index.module(id);
        let child = |name: &str| {
            module
                .children
                .iter()
                .map(|&child| index.module(child))
                .find(|child| child.path.last().is_some_and(|last| last == name))
        };
        let is_ours = |name: &str| child(name).filter(|child| child.for_tests && child.file == module.file);
        let name = super::unused(NAME, |name| child(name).is_some() && is_ours(name).is_none());
        let existing = is_ours(&name);
        let (end, exists) = (existing.unwrap_or(module).end, existing.is_some());
        Self {
            file: module.file.clone(),
            name,
            end,
            exists,
            depth: module.depth,
            no_std: index.no_std,
            edition: edition.into(),
        }
    }

    /// A whole module with these tests.
    pub(crate) fn module(&self, tests: &[&str]) -> String {
        // Reports show a tab as an escape, which could not be pasted. Tabs within literals are escapes already.
        self.rustfmt().formatted(&self.raw_module(tests), 0).replace('\t', "    ")
    }

    fn raw_module(&self, tests: &[&str]) -> String {
        let standard = if self.no_std { "extern crate std;\n\n" } else { "" };
        let items = format!("{standard}use super::*;\n{}\n{}", self.imports(tests, ""), tests.join("\n"));
        format!("{PREAMBLE}#[cfg(test)]\nmod {} {{\n{}}}\n", self.name, indented(&items, 1))
    }

    /// The imports that `tests` need and that `old`, the module's text so far, lacks.
    fn imports(&self, tests: &[&str], old: &str) -> String {
        let prefix = if self.edition == "2015" { "self::" } else { "" };
        let needed =
            IMPORTS.iter().filter(|(sign, _)| self.no_std && tests.iter().any(|test| test.contains(sign)));
        let lines: String = needed
            .map(|(_, path)| format!("use {prefix}{path};\n"))
            .filter(|line| !old.contains(line.trim_end()))
            .collect();
        // A group of its own keeps rustfmt from sorting it in among others.
        if lines.is_empty() { lines } else { format!("\n{lines}") }
    }

    /// The text that adds `tests` to `text`, the present content of the file, and the offset at which it goes.
    pub(crate) fn addition(&self, text: &str, tests: &[&str]) -> (usize, String) {
        let before = &text[..self.end];
        let added = if self.exists {
            let old = before.rsplit_once(&format!("mod {}", self.name)).map_or("", |(_, old)| old);
            let items = format!("{}\n{}", self.imports(tests, old), tests.join("\n"));
            self.rustfmt().formatted(items.trim_start(), self.depth + 1)
        } else {
            self.rustfmt().formatted(&self.raw_module(tests), self.depth)
        };
        // The addition goes above the line of a closing brace, or else on lines of its own.
        let line_start = before.trim_end_matches([' ', '\t']).len();
        let at = if before[..line_start].ends_with('\n') { line_start } else { self.end };
        let blank_lines = text[..at]
            .chars()
            .rev()
            .filter(|&letter| letter != '\r')
            .take_while(|&letter| letter == '\n')
            .count();
        let added = format!("{}{added}", "\n".repeat(2usize.saturating_sub(blank_lines)));
        (at, if text.contains("\r\n") { added.replace('\n', "\r\n") } else { added })
    }

    pub(super) fn rustfmt(&self) -> Rustfmt<'_> {
        Rustfmt { file: &self.file, edition: &self.edition }
    }
}

/// `text`, the content of a file, with each test added at its destination in that file.
pub fn with_tests<'a>(
    text: &str,
    tests: impl IntoIterator<Item = (&'a Destination, &'a GeneratedTest)>,
) -> String {
    let mut groups: Vec<(&Destination, Vec<&str>)> = Vec::new();
    for (destination, test) in tests {
        match groups.iter_mut().find(|(known, _)| *known == destination) {
            Some((_, all)) => all.push(&test.code),
            None => groups.push((destination, vec![&test.code])),
        }
    }
    let mut additions: Vec<_> =
        groups.iter().map(|(destination, tests)| destination.addition(text, tests)).collect();
    additions.sort();
    let mut text = text.to_owned();
    additions.iter().rev().for_each(|(at, added)| text.insert_str(*at, added));
    text
}
