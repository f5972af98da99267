//! The functions of a crate, and which of them a target may lead to.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use cfgtest_cover::probe::{Quotes, QuotingMacros};
use cfgtest_project::index::Index;
use cfgtest_project::read_text;
use cfgtest_syntax::{Function, Options, Span, words};

/// The most functions that guide the search for one target. The nearest are taken.
const MOST_REACHED: usize = 300;
/// Methods that are called under another name, or by an operator.
const IMPLIED: [(&str, &str); 10] = [
    ("parse", "from_str"),
    ("into", "from"),
    ("try_into", "try_from"),
    ("for", "next"),
    ("for", "into_iter"),
    ("sort", "cmp"),
    ("if", "eq"),
    ("if", "partial_cmp"),
    ("partial_cmp", "cmp"),
    ("collect", "from_iter"),
];

/// What gives one result in a worker and another in a test, each with the text that shows it.
const UNSTEADY: [(&[&str], &str); 3] = [
    (
        &["Location::caller(", "column!(", "line!("],
        "its place in the source, which probes and new tests move",
    ),
    (&["try_reserve"], "`try_reserve`, whose result depends on the limits of the process"),
    (
        &["ptr::eq(", "as_ptr() ==", "as_ptr() !="],
        "addresses, which depend on how a test holds its arguments",
    ),
];

pub struct Sources {
    pub files: Vec<(PathBuf, String)>,
    /// Each with the index of its file, and followed by those inside it. A function's key is its index plus 1.
    pub functions: Vec<(usize, Function)>,
    by_name: HashMap<String, Vec<usize>>,
    /// One for each file.
    quotes: Vec<Quotes>,
}

impl Sources {
    pub fn read(index: &Index, options: &Options) -> Self {
        let paths: BTreeSet<_> = index.files().collect();
        let files: Vec<_> =
            paths.into_iter().filter_map(|path| Some((path.to_owned(), read_text(path).ok()?))).collect();
        let parsed = files.iter().map(|(_, text)| cfgtest_syntax::parse(text, options).functions);
        let functions =
            parsed.enumerate().flat_map(|(file, all)| all.into_iter().map(move |function| (file, function)));
        let functions: Vec<_> = functions.filter(|(_, function)| !function.test).collect();
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for (at, (_, function)) in functions.iter().enumerate() {
            by_name.entry(function.name.clone()).or_default().push(at);
        }
        let macros = QuotingMacros::defined_in(files.iter().map(|(_, text)| text.as_str()));
        let quotes = files.iter().map(|(_, text)| macros.calls_in(text)).collect();
        Self { files, functions, by_name, quotes }
    }

    /// The index of the function of `file` that has this span.
    pub fn position(&self, file: &Path, span: Span) -> Option<usize> {
        self.functions.iter().position(|(at, function)| function.span == span && self.files[*at].0 == file)
    }

    pub fn text(&self, function: usize) -> &str {
        &self.files[self.functions[function].0].1
    }

    /// Where a probe in the function's file would become text.
    pub fn quotes(&self, function: usize) -> &Quotes {
        &self.quotes[self.functions[function].0]
    }

    /// What a function uses that would not be the same in a test, as a phrase.
    pub fn unsteady(&self, function: usize, index: &Index) -> Option<String> {
        let body = &self.text(function)[self.functions[function].1.body.range()];
        // A format string may name it too.
        let mut names = words(body).flat_map(|word| word.split(['{', '}', ':']));
        let shared = names.find(|name| index.mutable_statics.contains(*name));
        let other = UNSTEADY.iter().find(|(signs, _)| signs.iter().any(|sign| body.contains(sign)));
        shared
            .map(|name| format!("the static `{name}`, which tests would share"))
            .or(other.map(|(_, what)| (*what).to_owned()))
    }

    /// `start`, and the functions that it or those with one of `names` may call, going by names alone.
    pub fn reached<'a>(&self, start: usize, names: impl Iterator<Item = &'a str>) -> Vec<usize> {
        let mut reached = vec![start];
        let mut seen = BTreeSet::from([start]);
        let mut names = Some(names);
        let mut next = 0;
        while let Some(&at) = reached.get(next).filter(|_| reached.len() < MOST_REACHED) {
            next += 1;
            let (file, function) = &self.functions[at];
            let is_inside = |&other: &usize| {
                self.functions[other].0 == *file && self.functions[other].1.span.end <= function.span.end
            };
            let words =
                words(&self.text(at)[function.body.range()]).map(|word| word.trim_start_matches("r#"));
            let words: Vec<&str> =
                words.chain(names.take().into_iter().flatten().map(|name| -> &str { name })).collect();
            let implied = IMPLIED.iter().filter(|(word, _)| words.contains(word)).map(|(_, name)| name);
            let named =
                words.iter().chain(implied).filter_map(|&word| self.by_name.get(word)).flatten().copied();
            reached.extend(
                (at + 1..self.functions.len())
                    .take_while(is_inside)
                    .chain(named)
                    .filter(|&new| seen.insert(new)),
            );
        }
        reached
    }
}
