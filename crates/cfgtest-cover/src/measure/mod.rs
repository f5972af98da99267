//! Runs the tests with probes in them.

mod blame;

use std::path::{Path, PathBuf};

use cfgtest_graph::Criterion;
use cfgtest_runtime::as_key;
use cfgtest_syntax::{Function, Unprobed};
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashMap;

use crate::build::{Builder, Built, CargoArgs, Progress, Workspace};
use crate::hash::hash;
use crate::judge::needs_calls;
use crate::probe::{Plan, Style};
use crate::records::{self, Recorded};
use crate::{Error, FunctionRun, Observations, Reason, Run, SourceFile, Unmeasured};

const BUILDER: &str = "cover";
/// A function with more tests than this is slow enough to compile as it is.
const MOST_INLINED: usize = 200;

/// How to run the tests.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// What cargo is told.
    pub args: &'a CargoArgs,
    /// The criteria that will be judged. Data flow and `basis` need slower probes.
    pub criteria: &'a [Criterion],
    /// Hears of the build.
    pub progress: Progress<'a>,
    /// Is called once the build is done, before the tests print anything.
    pub on_built: &'a dyn Fn(),
}

/// Runs the tests of `workspace`, with probes in the functions of `files`. Their output goes to standard error.
///
/// The program must call [`run_as_wrapper`](crate::build::run_as_wrapper) when it starts.
pub fn measure(workspace: &Workspace, files: &[SourceFile], options: Options<'_>) -> Result<Run, Error> {
    let traced = options.criteria.iter().any(|&criterion| needs_calls(criterion));
    let mut planned: Vec<Planned<'_>> = files.iter().map(|file| Planned::new(file, traced)).collect();
    let mut builder = Builder::new(workspace, BUILDER, cfgtest_runtime::SOURCES, options.progress)?;
    let built = blame::build(&mut builder, workspace, options.args, &mut planned)?;
    (options.on_built)();
    let passed = builder.test(options.args)?;
    let recorded = records::read(fs_err::File::open(builder.records())?)?;

    let mut run = Run::new(passed, tested_packages(workspace, &built, options.args));
    let results = planned.par_iter().map(|file| file.results(workspace, &built, &recorded));
    for (file, results) in files.iter().zip(results.collect::<Result<Vec<_>, _>>()?) {
        run.add_file(file, results);
    }
    let draft = last_run(workspace).with_extension("draft");
    run.write(fs_err::File::create(&draft)?)?;
    fs_err::rename(draft, last_run(workspace))?;
    Ok(run)
}

/// Where [`measure`] stores each run, in place of the one before.
pub fn last_run(workspace: &Workspace) -> PathBuf {
    workspace.target_directory.join("cfgtest").join(BUILDER).join("last-run.json")
}

/// A file with its probes.
struct Planned<'a> {
    file: &'a SourceFile,
    real_path: PathBuf,
    /// One for each function.
    plans: Vec<Result<Plan, Unmeasured>>,
    traced: bool,
}

impl<'a> Planned<'a> {
    fn new(file: &'a SourceFile, traced: bool) -> Self {
        let mut twins: FxHashMap<u64, u64> = FxHashMap::default();
        let mut plan = |function: &Function| {
            // A key stays the same through edits elsewhere, so that rustc can keep the code that it has made.
            let key = hash([&file.name, &function.path, &file.text[function.span.range()]]);
            let earlier = twins.entry(key).and_modify(|count| *count += 1).or_default();
            let key = as_key(key.wrapping_add(*earlier * 8));
            Plan::new(function, &file.text, key, style(function, &file.text, traced)).map_err(|why| match why
            {
                Unprobed::Const => Reason::Const.into(),
                Unprobed::Naked => Reason::Naked.into(),
            })
        };
        let plans = file.functions.iter().map(|function| plan(function)).collect();
        Self { file, real_path: file.real_path(), plans, traced }
    }

    fn results(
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

fn tested_packages(workspace: &Workspace, built: &Built, args: &CargoArgs) -> impl Iterator<Item = String> {
    // Doc tests leave no artifact of their own.
    let tests = built.artifacts.iter().filter(|artifact| artifact.is_test || args.has("--doc"));
    let tests = tests.filter(|_| !args.has("--no-run"));
    tests.filter_map(|artifact| Some(workspace.package_of(&artifact.manifest_path)?.name.clone()))
}
