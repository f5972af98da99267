//! The probes of each file, and what they tell once the tests have run.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use cfgtest_runtime::as_key;
use cfgtest_syntax::{Function, Unprobed};
use rustc_hash::FxHashMap;

use super::includes;
use crate::build::{Built, Workspace};
use crate::hash::hash;
use crate::probe::{Edits, Plan, QuotingMacros, Spliced, Style};
use crate::records::Recorded;
use crate::{Error, FunctionRun, Observations, Reason, SourceFile, Unmeasured};

/// A function with more tests than this is slow enough to compile as it is.
const MOST_INLINED: usize = 200;

/// A file with its probes.
pub(super) struct Planned<'a> {
    pub file: &'a SourceFile,
    pub real_path: PathBuf,
    /// One for each function.
    pub plans: Vec<Result<Plan, Unmeasured>>,
    /// See [`includes`].
    redirections: Edits,
    traced: bool,
}

impl<'a> Planned<'a> {
    /// One for each of `measured`, and then for each of `others`. `root` is the workspace's.
    pub fn all(measured: &'a [SourceFile], others: &'a [SourceFile], root: &Path, traced: bool) -> Vec<Self> {
        let files = || measured.iter().chain(others);
        let macros = QuotingMacros::defined_in(files().map(|file| &*file.text));
        let real_paths: Vec<_> = files().map(SourceFile::real_path).collect();
        let changed = real_paths.iter().cloned().collect();
        let plan = |(file, real_path): (&'a SourceFile, PathBuf)| Self {
            file,
            real_path,
            plans: plans(file, &macros, traced),
            redirections: includes::redirect(&file.path, &file.text, root, &changed),
            traced,
        };
        files().zip(real_paths).map(plan).collect()
    }

    /// The text that rustc is to read, unless that is the user's own.
    pub fn splice(&self) -> Option<Spliced> {
        let mut edits = self.redirections.clone();
        self.plans.iter().flatten().for_each(|plan| edits.extend(plan.edits()));
        (!edits.is_empty()).then(|| edits.apply(&self.file.text))
    }

    pub fn results(
        &self,
        workspace: &Workspace,
        built: &Built,
        recorded: &FxHashMap<u64, Recorded>,
    ) -> Result<Vec<FunctionRun>, Error> {
        let has_run = self.plans.iter().flatten().any(|plan| recorded.contains_key(&plan.key()));
        let idle = reason_for_idling(workspace, &self.file.path).filter(|_| !has_run);
        let result = |(function, plan): (&std::sync::Arc<Function>, &Result<Plan, Unmeasured>)| {
            let plan = match (plan, idle) {
                (Err(unmeasured), _) => return Ok(Err(unmeasured.clone())),
                (_, Some(reason)) => return Ok(Err(reason.into())),
                (Ok(plan), None) => plan,
            };
            let whole_calls = self.traced || !has_loop(function);
            let mut seen = match recorded.get(&plan.key()) {
                Some(recorded) => recorded.observations(function, plan, whole_calls)?,
                None if built.marks.contains(&plan.mark()) => Observations::default(),
                None => return Ok(Err(Reason::NotCompiled.into())),
            };
            let outcomes = plan.conditional_outcomes();
            seen.impossible =
                outcomes.filter(|(_, mark)| !built.marks.contains(mark)).map(|(it, _)| it).collect();
            Ok(Ok(seen))
        };
        self.file.functions.iter().zip(&self.plans).map(result).collect()
    }
}

fn plans(file: &SourceFile, macros: &QuotingMacros, traced: bool) -> Vec<Result<Plan, Unmeasured>> {
    // A file with no function to measure need not be lexed.
    let quotes = LazyCell::new(|| macros.calls_in(&file.text));
    let mut twins: FxHashMap<u64, u64> = FxHashMap::default();
    let mut plan = |function: &Function| {
        // A key stays the same through edits elsewhere, so that rustc can keep the code that it has made.
        let key = hash([&file.name, &function.path, &file.text[function.span.range()]]);
        let earlier = twins.entry(key).and_modify(|count| *count += 1).or_default();
        let key = as_key(key.wrapping_add(*earlier * 8));
        let plan = Plan::new(function, &file.text, key, style(function, &file.text, traced)).map_err(
            |why| match why {
                Unprobed::Const => Reason::Const,
                Unprobed::Naked => Reason::Naked,
            },
        )?;
        match quotes.macro_around(plan.edits()) {
            Some(name) => Err(Unmeasured { reason: Reason::Quoted, detail: Some(format!("`{name}!`")) }),
            None => Ok(plan),
        }
    };
    file.functions.iter().map(|function| plan(function)).collect()
}

fn style(function: &Function, text: &str, traced: bool) -> Style {
    match function.predicates() {
        _ if is_traced(function, text, traced) => Style::Traced,
        0..=MOST_INLINED => Style::Inline,
        _ => Style::Calls,
    }
}

/// Without a loop, a window holds a whole call. With one inside a decision, it may not even hold an evaluation.
fn is_traced(function: &Function, text: &str, is_asked: bool) -> bool {
    let decisions = function.details.iter().flat_map(|details| &details.decision_sources);
    let mut compounds = decisions.filter(|decision| decision.conditions.len() > 1);
    let may_loop =
        |source: &str| source.contains('{') && ["for", "while", "loop"].iter().any(|it| source.contains(it));
    has_loop(function) && (is_asked || compounds.any(|decision| may_loop(&text[decision.span.range()])))
}

fn has_loop(function: &Function) -> bool {
    function.graph.edges().iter().any(|edge| edge.to <= edge.from)
}

/// Why code that never ran in this file is no fault of the tests, if that is so.
fn reason_for_idling(workspace: &Workspace, file: &Path) -> Option<Reason> {
    let package = workspace.package_of(file)?;
    if package.targets.iter().any(|target| target.is("custom-build") && target.src_path == file) {
        return Some(Reason::BuildScript);
    }
    let is_example = |target: &crate::build::Target| target.is("example") && target.src_path == file;
    (file.starts_with(package.folder().join("examples")) || package.targets.iter().any(is_example))
        .then_some(Reason::Example)
}
