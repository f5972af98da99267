//! The test program that does the searching: a crate with probes and harnesses in it.

mod cargo;
mod comparisons;
mod literals;
mod locate;
mod sources;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use cargo::cargo_args;
use cfgtest_cover::build::{Builder, Built, CompileError, Replacement};
use cfgtest_cover::probe::{Decoded, Edits, Plan, Spliced, Style};
use cfgtest_project::index::Index;
use cfgtest_search::{Call, Comparison, Layout, Literal};
use literals::Literals;
use locate::Refusal;
pub use locate::{Crate, Job};
use sources::Sources;

use crate::{Error, Options, Target};

pub struct Program {
    pub executable: PathBuf,
    sources: Sources,
    /// The probes of each function that has any, by its index in `sources`.
    probed: BTreeMap<usize, Probes>,
    comparisons: Vec<Comparison>,
    /// For each target and each of its subjects, the index in `sources`, if it is of this crate.
    subjects: Vec<Vec<Option<usize>>>,
    /// The constants to try, by target.
    dictionaries: HashMap<usize, Vec<Literal>>,
}

struct Probes {
    plan: Plan,
    /// Its comparisons have probes too.
    compares: bool,
    /// What it uses that would not be the same in a test.
    unsteady: Option<String>,
}

/// One try at building.
struct Attempt {
    /// By the index of the file.
    files: BTreeMap<usize, Spliced>,
    /// The target, the file and the place in its new text of each harness.
    harnesses: Vec<(usize, usize, Range<usize>)>,
}

impl Program {
    /// Builds the program for the jobs of `unit`. Those that would not compile are taken out of it.
    pub fn build(
        builder: &mut Builder,
        unit: &mut Crate,
        targets: &[Target],
        options: &Options,
    ) -> Result<(Self, Vec<Refusal>), Error> {
        let mut program = Self::plan(unit, targets, options);
        let mut refusals = Vec::new();
        loop {
            let lacks_probes = |job: &mut Job| program.key(job.target, 0).is_none();
            let unprobed = unit.jobs.extract_if(.., lacks_probes);
            refusals.extend(
                unprobed.map(|job| (job.target, "it does not compile with the search's probes".into())),
            );
            let attempt = program.splice(unit);
            let replacements = attempt.files.iter().map(|(&file, spliced)| Replacement {
                path: &program.sources.files[file].0,
                text: &spliced.text,
            });
            let built =
                builder.build(&cargo_args(unit, options.args, true), &replacements.collect::<Vec<_>>())?;
            let artifact = built
                .artifacts
                .iter()
                .find(|artifact| artifact.is_test && artifact.target.src_path == unit.root);
            if let Some(executable) =
                artifact.and_then(|artifact| artifact.executable.clone()).filter(|_| built.succeeded)
            {
                return Ok((Self { executable, ..program }, refusals));
            }
            let broken = program.retreat(&attempt, &built)?;
            unit.jobs.retain(|job| broken.iter().all(|(target, _)| *target != job.target));
            refusals.extend(broken);
        }
    }

    fn plan(unit: &Crate, targets: &[Target], options: &Options) -> Self {
        let sources = Sources::read(&unit.index, options.syntax);
        let positions = |target: &Target| {
            target
                .subjects
                .iter()
                .map(|subject| sources.position(&target.file, subject.function.span))
                .collect()
        };
        let subjects: Vec<Vec<_>> = targets.iter().map(positions).collect();
        let mut dictionaries = HashMap::new();
        let mut wanted: Vec<usize> = subjects.iter().flatten().flatten().copied().collect();
        for (job, start) in unit.jobs.iter().filter_map(|job| Some((job, subjects[job.target][0]?))) {
            let reached = sources.reached(start, job.callable.types.constructor_names());
            dictionaries.insert(job.target, dictionary(&sources, &unit.index, &reached));
            wanted.extend(reached);
        }
        let probes = |at: usize| {
            let function = &sources.functions[at].1;
            // A future may be polled from anywhere, so its steps belong to no one call.
            function.details.as_ref().filter(|details| !details.probes.is_async)?;
            let plan = Plan::new(function, sources.text(at), at as u64 + 1, Style::Calls).ok();
            let plan = plan.filter(|plan| sources.quotes(at).macro_around(plan.edits()).is_none())?;
            Some((at, Probes { plan, compares: true, unsteady: sources.unsteady(at, &unit.index) }))
        };
        let probed = wanted.into_iter().filter_map(probes).collect();
        Self { executable: PathBuf::new(), sources, probed, comparisons: Vec::new(), subjects, dictionaries }
    }

    fn splice(&mut self, unit: &Crate) -> Attempt {
        let mut edits: BTreeMap<usize, Edits> = BTreeMap::new();
        self.comparisons.clear();
        for (&at, probes) in &self.probed {
            let (file, function) = &self.sources.functions[at];
            let edits = edits.entry(*file).or_default();
            edits.extend(probes.plan.edits());
            if let Some(details) = function.details.as_ref().filter(|_| probes.compares) {
                let (quotes, text) = (self.sources.quotes(at), self.sources.text(at));
                let found =
                    details.probes.comparisons.iter().filter(|it| quotes.macro_at(it.left.start).is_none());
                comparisons::probe(found, text, &Literals(&unit.index), edits, &mut self.comparisons);
            }
        }
        let mut harnesses = Vec::new();
        for (job, at) in unit.jobs.iter().filter_map(|job| Some((job, self.subjects[job.target][0]?))) {
            let (file, function) = &self.sources.functions[at];
            let module = unit.index.module(job.callable.signature.module);
            let harness = job.callable.harness(job.target, &function.cfgs);
            // A file may end in a comment.
            let gap = if module.depth == 0 { "\n" } else { " " };
            edits.entry(*file).or_default().insert(module.end as u32, format!("{gap}{harness}"));
            harnesses.push((job.target, *file, harness));
        }
        let files: BTreeMap<_, _> =
            edits.into_iter().map(|(file, edits)| (file, edits.apply(&self.sources.files[file].1))).collect();
        let placed = |(target, file, harness): (usize, usize, String)| {
            let start = files[&file].text.find(&harness)?;
            Some((target, file, start..start + harness.len()))
        };
        Attempt { harnesses: harnesses.into_iter().filter_map(placed).collect(), files }
    }

    /// Takes probes from the functions that errors point at, or else from all: first those of comparisons, and
    /// then the rest. Gives the targets whose harness is at fault.
    fn retreat(&mut self, attempt: &Attempt, built: &Built) -> Result<Vec<Refusal>, Error> {
        let (mut refusals, mut suspects) = (BTreeMap::new(), Vec::new());
        for error in &built.errors {
            if let Some(target) = self.harness_at(attempt, error) {
                refusals.entry(target).or_insert(format!("a test could not call it: {}", error.message));
            } else {
                suspects.extend(self.function_at(attempt, error));
            }
        }
        if refusals.is_empty() && suspects.is_empty() && !built.errors.is_empty() {
            let is_target = |at: usize| self.subjects.iter().flatten().any(|&subject| subject == Some(at));
            suspects.extend(
                self.probed
                    .iter()
                    .filter(|&(&at, probes)| probes.compares || !is_target(at))
                    .map(|(at, _)| at),
            );
        }
        if refusals.is_empty() && suspects.is_empty() {
            return Err(cfgtest_cover::Error::Build(built.complaint()).into());
        }
        self.probed.retain(|at, probes| !suspects.contains(at) || std::mem::take(&mut probes.compares));
        Ok(refusals.into_iter().collect())
    }

    /// The files that an error points into, each with the offset in its new text.
    fn places<'a>(&'a self, error: &'a CompileError) -> impl Iterator<Item = (usize, u32)> + 'a {
        let file = |path: &Path| self.sources.files.iter().position(|(own, _)| own == path);
        error.places.iter().filter_map(move |place| Some((file(&place.file)?, place.offset)))
    }

    fn harness_at(&self, attempt: &Attempt, error: &CompileError) -> Option<usize> {
        self.places(error).find_map(|(file, offset)| {
            let found = attempt
                .harnesses
                .iter()
                .find(|(_, own, range)| *own == file && range.contains(&(offset as usize)));
            found.map(|(target, ..)| *target)
        })
    }

    fn function_at(&self, attempt: &Attempt, error: &CompileError) -> Option<usize> {
        self.places(error).find_map(|(file, offset)| {
            let spliced = attempt.files.get(&file)?;
            self.probed.keys().copied().rfind(|&at| {
                let (own, function) = &self.sources.functions[at];
                *own == file && spliced.is_within(offset, function.span)
            })
        })
    }

    fn key(&self, target: usize, subject: usize) -> Option<u64> {
        Some(self.probed.get(&self.subjects[target][subject]?)?.plan.key())
    }

    /// The subjects that have probes, each as the index of its target and its own.
    pub fn subjects(&self) -> impl Iterator<Item = (usize, usize)> {
        let all = self
            .subjects
            .iter()
            .enumerate()
            .flat_map(|(target, all)| (0..all.len()).map(move |at| (target, at)));
        all.filter(|&(target, subject)| self.key(target, subject).is_some())
    }

    /// The layout with which a worker reports the calls of `aimed`, which are some of [`subjects`](Self::subjects).
    pub fn layout(&self, aimed: &[(usize, usize)]) -> Layout {
        let aimed = aimed.iter().filter_map(|&(target, subject)| self.key(target, subject)).collect();
        Layout { aimed, comparisons: self.comparisons.clone() }
    }

    /// What a call that such a worker reported ran, and of which subject.
    pub fn decode(&self, aimed: &[(usize, usize)], call: &Call) -> Option<(usize, usize, Decoded)> {
        let &(target, subject) = aimed.get(call.function)?;
        let at = self.subjects[target][subject]?;
        let plan = &self.probed.get(&at)?.plan;
        let probes: Vec<u32> =
            [0].iter().chain(&call.steps).chain(call.returned.then_some(&1)).copied().collect();
        let is_sane = probes.iter().all(|&probe| (probe as usize) < plan.codes().len());
        is_sane.then(|| (target, subject, plan.decode(&self.sources.functions[at].1, &probes)))
    }

    /// What one of the functions with these keys uses that would not be the same in a test.
    pub fn unsteady(&self, keys: &[u64]) -> Option<&str> {
        keys.iter().find_map(|&key| self.probed.get(&(key as usize).checked_sub(1)?)?.unsteady.as_deref())
    }

    pub fn dictionary(&self, target: usize) -> Vec<Literal> {
        self.dictionaries.get(&target).cloned().unwrap_or_default()
    }

    /// The text of one of the crate's files.
    pub fn text(&self, file: &Path) -> &str {
        self.sources.files.iter().find(|(path, _)| path == file).map_or("", |(_, text)| text)
    }
}

fn dictionary(sources: &Sources, index: &Index, functions: &[usize]) -> Vec<Literal> {
    let mut dictionary = Vec::new();
    for &at in functions {
        let (function, text) = (&sources.functions[at].1, sources.text(at));
        let written = function
            .details
            .iter()
            .flat_map(|details| &details.probes.literals)
            .map(|span| &text[span.range()]);
        let constants = cfgtest_syntax::words(&text[function.body.range()])
            .filter(|word| word.starts_with(char::is_uppercase));
        dictionary.extend(written.chain(constants).flat_map(|source| Literals(index).dictionary(source)));
    }
    dictionary
}
