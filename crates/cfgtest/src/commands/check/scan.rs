//! Measures the functions of some files, and keeps those that there may be more to say about.

use std::sync::Arc;

use cfgtest_gate::{Breach, Limits, Measure, Record};
use cfgtest_graph::count_prime_paths;
use cfgtest_project::{Project, Source, SourceFile, relative_name};
use cfgtest_report::{Entry, Opaque, Problem};
use cfgtest_syntax::{Function, Wants};

use super::baseline::BaselineFile;
use super::branches::Piece;
use super::{Args, Format};
use crate::commands::problems::{opaque_macros, syntax_errors, unreadable};

pub struct Scanner<'a> {
    pub args: &'a Args,
    pub project: &'a Project,
    pub baseline: Option<&'a BaselineFile>,
}

/// What is kept of a file.
pub struct Scanned<'a> {
    pub file: &'a SourceFile,
    /// Its text, if it has candidates.
    pub text: String,
    pub candidates: Vec<Candidate>,
    pub checked: usize,
    pub skipped: usize,
    pub errors: Vec<Problem>,
    /// Some error is in its code, rather than in a directive.
    pub is_unparsed: bool,
    pub opaque: Vec<Opaque>,
    /// The checked functions, if the format lists them.
    pub entries: Vec<Entry>,
}

/// A function that is over a limit, or that an old one may have to be paired with.
pub struct Candidate {
    pub function: Function,
    pub piece: Piece,
    pub record: Record,
    /// `None` if a directive says to ignore it.
    pub limits: Option<Limits>,
    /// What it is held to, once it has been paired.
    pub before: Option<Record>,
    /// Its place among the functions of the merge base.
    pub ancestor: Option<usize>,
}

impl Candidate {
    pub fn offends(&self) -> bool {
        self.limits.is_some_and(|limits| !limits.admit(&self.record.measure))
    }

    pub fn breaches(&self) -> Vec<Breach> {
        self.limits.map(|limits| limits.breaches(&self.record, self.before.as_ref())).unwrap_or_default()
    }
}

impl<'a> Scanned<'a> {
    fn empty(file: &'a SourceFile) -> Self {
        let (candidates, errors, opaque, entries) = Default::default();
        Self {
            file,
            text: String::new(),
            candidates,
            checked: 0,
            skipped: 0,
            errors,
            is_unparsed: false,
            opaque,
            entries,
        }
    }
}

/// The candidates of all of `files`, in order.
pub fn candidates<'a>(files: &'a [Scanned]) -> impl Iterator<Item = &'a Candidate> {
    files.iter().flat_map(|file| &file.candidates)
}

impl Scanner<'_> {
    pub fn scan<'a>(&self, files: impl IntoIterator<Item = &'a SourceFile>) -> Vec<Scanned<'a>> {
        let files: Vec<_> = files.into_iter().collect();
        let results =
            self.project.parse_each(files.iter().copied(), Wants::Graph, |source| self.scan_one(source));
        let failed = |file, error| {
            let errors = (!self.project.is_test(file)).then(|| unreadable(error));
            Scanned { errors: errors.into_iter().collect(), ..Scanned::empty(file) }
        };
        files
            .into_iter()
            .zip(results)
            .map(|(file, result)| result.unwrap_or_else(|error| failed(file, error)))
            .collect()
    }

    /// The name by which records know `file`, whatever the working folder is.
    pub fn record_name(&self, file: &SourceFile) -> String {
        relative_name(&file.path, self.baseline.map_or(&self.project.folder, |baseline| &baseline.top))
    }

    fn scan_one<'a>(&self, source: Source<'a>) -> Scanned<'a> {
        let Source { file, ref text, ref parsed } = source;
        // What a skipped file holds cannot matter, and `tests/` often holds code that is meant not to parse.
        if parsed.test || parsed.generated {
            return Scanned { skipped: parsed.functions.len(), ..Scanned::empty(file) };
        }
        let mut scanned = Scanned::empty(file);
        let (shown, name): (Arc<str>, _) = (file.name.as_str().into(), self.record_name(file));
        let file_limits = self.args.limits(self.project, file);
        for (index, function) in parsed.functions.iter().enumerate().filter(|(_, function)| !function.test) {
            let limits = file_limits.under(function.directive);
            if limits.is_some() {
                scanned.checked += 1;
                scanned
                    .entries
                    .extend((self.args.format == Format::Json).then(|| Entry::summary(&shown, function)));
            }
            let prime_paths =
                limits.and_then(|limits| limits.prime_paths).map(|_| count_prime_paths(&function.graph));
            let measure = Measure { prime_paths, ..Measure::of(function) };
            if limits.is_some_and(|limits| !limits.admit(&measure)) || self.may_be_paired(&name, function) {
                let record = Record::of(&name, text, &parsed.functions, index, measure);
                let (piece, function) = (Piece::around(function, &parsed.functions, text), function.clone());
                scanned.candidates.push(Candidate {
                    function,
                    piece,
                    record,
                    limits,
                    before: None,
                    ancestor: None,
                });
            }
        }
        scanned.skipped = parsed.functions.len() - scanned.checked;
        (scanned.errors, scanned.opaque) = (syntax_errors(&source), opaque_macros(&source));
        scanned.is_unparsed = parsed.errors.iter().any(|error| !error.is_directive);
        if !scanned.candidates.is_empty() {
            scanned.text = source.text;
        }
        scanned
    }

    fn may_be_paired(&self, file: &str, function: &Function) -> bool {
        self.args.since.is_some()
            || self.baseline.is_some_and(|baseline| baseline.may_know(file, &function.path))
    }
}
