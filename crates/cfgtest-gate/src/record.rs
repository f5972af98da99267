//! What is kept of a function in order to know it again.

use cfgtest_syntax::{Function, words};

use crate::Measure;
use crate::calls::{Call, calls_in};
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
    /// The calls in its body, sorted. A baseline does not store them.
    pub(crate) calls: Vec<Call>,
}

impl Record {
    /// The record of `functions[index]`, where `functions` are all that were parsed from `text`.
    pub fn of(file: &str, text: &str, functions: &[Function], index: usize, measure: Measure) -> Self {
        let function = &functions[index];
        let mut pieces = Vec::new();
        let mut read = |range| pieces.push(text.get(range).unwrap_or_default());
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
        Self::new(file, &function.path, cfgs.collect(), measure, &pieces)
    }

    fn new(file: &str, path: &str, cfgs: Vec<String>, measure: Measure, body: &[&str]) -> Self {
        let hashes: Vec<_> = body.iter().flat_map(|piece| words(piece)).map(word_hash).collect();
        let mut calls: Vec<_> = body.iter().flat_map(|piece| calls_in(piece)).collect();
        calls.sort_unstable();
        calls.dedup();
        Self {
            file: file.to_owned(),
            path: path.to_owned(),
            cfgs,
            measure,
            body: Fingerprint::of(&hashes),
            calls,
        }
    }

    /// This record under the name and in the file of `now`.
    pub fn moved_to(&self, now: &Self) -> Self {
        Self { measure: self.measure.clone(), body: self.body, ..now.clone() }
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
        Self::new(file, path, Vec::new(), measure, &[body])
    }
}

/// A string of several lines counts as its first, since line ends and indentation differ between checkouts.
fn word_hash(word: &str) -> u64 {
    hash(word.lines().next().unwrap_or_default())
}
