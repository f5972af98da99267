//! What is kept of a function in order to know it again.

use cfgtest_syntax::{Function, words};

use crate::Measure;
use crate::fingerprint::{Fingerprint, hash};

/// A function in one state of the code. It holds no line numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Its file, spelt the same way in every state that is compared.
    pub file: String,
    /// Its name within the file.
    pub path: String,
    /// The `#[cfg]` predicates that it stands under, and any item macro around it, like `cfg_unix!`.
    pub cfgs: Vec<String>,
    /// Its numbers.
    pub measure: Measure,
    pub(crate) body: Fingerprint,
    /// The hashes of the words in its body, sorted. A baseline does not store them.
    pub(crate) mentions: Vec<u64>,
}

impl Record {
    /// The record of `functions[index]`, where `functions` are all that were parsed from `text`.
    pub fn of(file: &str, text: &str, functions: &[Function], index: usize, measure: Measure) -> Self {
        let function = &functions[index];
        let mut hashes = Vec::new();
        let mut read = |range| hashes.extend(words(text.get(range).unwrap_or_default()).map(word_hash));
        // The functions inside it have records of their own, so their text is left out.
        let mut from = function.body.range().start;
        let mut later = &functions[index + 1..];
        while let Some(inner) = later.first().filter(|inner| inner.span.start < function.body.end) {
            read(from..inner.span.range().start);
            from = from.max(inner.span.range().end);
            later = &later[1 + later[1..].partition_point(|next| next.span.start < inner.span.end)..];
        }
        read(from..function.body.range().end);
        let cfgs =
            function.cfgs.iter().cloned().chain(function.wrapper.iter().map(|name| format!("{name}!")));
        Self::new(file, &function.path, cfgs.collect(), measure, hashes)
    }

    fn new(file: &str, path: &str, cfgs: Vec<String>, measure: Measure, mut hashes: Vec<u64>) -> Self {
        let body = Fingerprint::of(&hashes);
        hashes.sort_unstable();
        hashes.dedup();
        hashes.shrink_to_fit();
        Self { file: file.to_owned(), path: path.to_owned(), cfgs, measure, body, mentions: hashes }
    }

    /// Whether it is a closure or an async block.
    pub(crate) fn is_anonymous(&self) -> bool {
        self.path.ends_with('}')
    }

    pub(crate) fn is_unchanged_in(&self, now: &Self) -> bool {
        self.body == now.body && self.measure == now.measure
    }

    #[cfg(test)]
    pub(crate) fn sample(file: &str, path: &str, complexity: u32, body: &str) -> Self {
        let measure = Measure { complexity, later_arms: 0, tries: 0, prime_paths: None };
        Self::new(file, path, Vec::new(), measure, body.split(' ').map(hash).collect())
    }
}

/// A string of several lines counts as its first, since line ends and indentation differ between checkouts.
fn word_hash(word: &str) -> u64 {
    hash(word.lines().next().unwrap_or_default())
}
