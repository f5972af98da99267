//! From verdicts to what people read: violations with their tests, and the functions that a change touched.

use std::collections::HashMap;

use cfgtest_gate::{Breach, Metric, owner_name};
use cfgtest_graph::count_prime_paths;
use cfgtest_project::ChangedLines;
use cfgtest_report::findings::{COMPLEXITY, Change, Columns, Numbers, PRIME_PATHS, Review};
use cfgtest_report::{Branch, Problem, Violation};
use cfgtest_syntax::{Function, SyntaxError, Wants};
use rayon::prelude::*;

use super::Format;
use super::branches::{Reader, mark_new};
use super::scan::{Candidate, Scanned, Scanner, candidates};
use super::since::Since;

/// Adds to `review` all that there is to say of `scanned`.
pub fn fill(review: &mut Review, scanner: &Scanner, scanned: &[Scanned], since: Option<&Since>) {
    let lists_changes = since.is_some() && scanner.args.format == Format::Markdown;
    let fails = |candidate: &Candidate| !candidate.breaches().is_empty();
    let notable: Vec<_> =
        scanned.iter().filter(|file| lists_changes || file.candidates.iter().any(fails)).collect();
    let explain = |file: &&Scanned| Explainer::new(scanner, file, since).explain(lists_changes);
    let parts: Vec<_> = match notable.as_slice() {
        [] | [_] => notable.iter().map(explain).collect(),
        _ => notable.par_iter().map(explain).collect(),
    };
    review.changes = lists_changes.then(Vec::new);
    for part in parts {
        review.violations.extend(part.violations);
        review.errors.extend(part.errors);
        review.changes.iter_mut().zip(part.changes).for_each(|(all, changes)| all.extend(changes));
    }
    for file in scanned {
        review.errors.extend_from_slice(&file.errors);
        review.checked += file.checked;
        review.skipped += file.skipped;
    }
    review.errors.sort();
    review.accepted =
        candidates(scanned).filter(|candidate| candidate.offends() && !fails(candidate)).count();
    review.notes.extend(opaque_note(scanned));
    if scanned.iter().any(|file| file.is_unparsed) {
        review
            .notes
            .push("a file that is not meant to parse can be listed under `exclude` in cfgtest.toml".into());
    }
}

fn opaque_note(scanned: &[Scanned]) -> Option<String> {
    let mut calls = scanned.iter().flat_map(|file| &file.opaque);
    let first = calls.next()?;
    let others = match calls.count() {
        0 => String::new(),
        more => format!(" and {more} more, which `--format json` lists"),
    };
    Some(format!(
        "functions may be hidden in the macro `{}!` at {}:{}{others}",
        first.name, first.file, first.line
    ))
}

struct Explainer<'a> {
    scanner: &'a Scanner<'a>,
    file: &'a Scanned<'a>,
    since: Option<(&'a Since<'a>, ChangedLines)>,
}

impl<'a> Explainer<'a> {
    fn new(scanner: &'a Scanner, file: &'a Scanned, since: Option<&'a Since>) -> Self {
        let since = since.map(|since| (since, since.changes.lines(&file.file.path, &file.text)));
        Self { scanner, file, since }
    }

    fn explain(&self, lists_changes: bool) -> Review {
        let mut part = Review { changes: Some(Vec::new()), ..Review::default() };
        let options = self.scanner.project.config.options(Wants::Words);
        let mut reader = Reader::new(&self.file.text, &options);
        let mut old_files = HashMap::new();
        for candidate in self.file.candidates.iter().filter(|candidate| candidate.limits.is_some()) {
            let (breaches, is_listed) = (candidate.breaches(), lists_changes && self.has_changed(candidate));
            if breaches.is_empty() && !is_listed {
                continue;
            }
            let mut branches = reader.branches(&candidate.function, candidate.piece).to_vec();
            if let Some((since, lines)) = &self.since {
                let old = since.ancestor(candidate).map(|(file, old)| {
                    let reader =
                        old_files.entry(&file.file.path).or_insert_with(|| Reader::new(&file.text, &options));
                    reader.branches(&old.function, old.piece)
                });
                mark_new(&mut branches, old.unwrap_or_default(), lines);
            }
            for breach in breaches {
                match breach.certain {
                    true => part.violations.push(self.violation(candidate, breach, &branches)),
                    false => part.errors.push(self.uncountable(&candidate.function, &breach)),
                }
            }
            part.changes.get_or_insert_default().extend(is_listed.then(|| self.change(candidate, branches)));
        }
        part
    }

    fn first_changed_line(&self, function: &Function) -> Option<u32> {
        self.since.as_ref()?.1.first_in(function.place.line..=function.end_line)
    }

    fn has_changed(&self, candidate: &Candidate) -> bool {
        let ancestor = self.since.as_ref().and_then(|(since, _)| since.ancestor(candidate));
        ancestor.is_none() || self.first_changed_line(&candidate.function).is_some()
    }

    fn violation(&self, candidate: &Candidate, breach: Breach, branches: &[Branch]) -> Violation {
        let function = &candidate.function;
        let counts = |branch: &&Branch| {
            breach.metric == Metric::PrimePaths
                || candidate.limits.is_some_and(|l| l.discounts.counts(branch.kind))
        };
        let counted: Vec<_> = branches.iter().filter(counts).cloned().collect();
        // An old offender is marked where it got worse, and a new one at its name.
        let added = counted.iter().filter(|branch| branch.is_new && candidate.ancestor.is_some());
        let is_shown = |line: &u32| self.since.as_ref().is_some_and(|(_, lines)| lines.contains(*line));
        let line =
            added.map(|branch| branch.line).find(is_shown).or_else(|| self.first_changed_line(function));
        let line = line.unwrap_or(function.place.line);
        Violation {
            file: self.file.file.name.clone(),
            line,
            path: function.path.clone(),
            metric: if breach.metric == Metric::Complexity { &COMPLEXITY } else { &PRIME_PATHS },
            value: breach.value,
            limit: breach.limit,
            before: breach.before,
            name: self.at_name(function, String::new()),
            columns: Columns::of(&self.file.text, function.name_span.range())
                .filter(|_| line == function.place.line),
            cfgs: candidate.record.cfgs.clone(),
            discounted: branches.len() - counted.len(),
            branches: counted,
        }
    }

    fn uncountable(&self, function: &Function, Breach { value, limit, before, .. }: &Breach) -> Problem {
        let before = before.as_ref().map(|before| format!(" or with the {before} that it had"));
        let message = format!(
            "`{}` has {value} prime paths, too tangled to count and compare with the limit of {limit}{}",
            function.path,
            before.unwrap_or_default()
        );
        self.at_name(function, message)
    }

    fn at_name(&self, function: &Function, message: String) -> Problem {
        let error =
            SyntaxError { span: function.name_span, place: function.place, message, is_directive: false };
        Problem::syntax(&self.file.file.name, &self.file.text, &error)
    }

    fn change(&self, candidate: &Candidate, mut branches: Vec<Branch>) -> Change {
        let discounts = candidate.limits.unwrap_or_default().discounts;
        let numbers = |of: &Candidate| Numbers {
            complexity: discounts.complexity(&of.record.measure),
            prime_paths: count_prime_paths(&of.function.graph),
        };
        let ancestor = self.since.as_ref().and_then(|(since, _)| since.ancestor(candidate));
        let origin = ancestor.and_then(|(file, old)| {
            let (old, new) = (&old.record, &candidate.record);
            if owner_name(&old.path) != owner_name(&new.path) {
                return Some(old.path.clone());
            }
            (old.file != new.file).then(|| self.scanner.project.repository_name(&file.file.name))
        });
        branches.retain(|branch| branch.is_new);
        Change {
            file: self.file.file.name.clone(),
            line: candidate.function.place.line,
            path: candidate.function.path.clone(),
            now: numbers(candidate),
            before: ancestor.map(|(_, old)| numbers(old)),
            origin,
            new_branches: branches,
        }
    }
}
