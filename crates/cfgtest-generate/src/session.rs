//! From targets to outcomes: one build for each crate, and then a search for each function.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use cfgtest_cover::build::{Builder, CargoArgs, Replacement, Workspace};
use cfgtest_report::Generated;
use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use crate::program::{Crate, Job, Program, cargo_args};
use crate::search::{Found, Gaps, find};
use crate::worker::Sandbox;
use crate::write::{Destination, Draft, tests, with_tests};
use crate::{Error, Options, Outcome, Target};

/// Finds tests for each of `targets`, and gives an outcome for each.
///
/// The program must call [`run_as_wrapper`](cfgtest_cover::build::run_as_wrapper) when it starts.
pub fn generate(workspace: &Workspace, targets: &[Target], options: &Options) -> Result<Vec<Outcome>, Error> {
    let unsupported = || Error::NoSandbox("that needs Linux on x86-64 or AArch64".into());
    let sandbox = options.sandbox.then(|| Sandbox::new().ok_or_else(unsupported)).transpose()?;
    let mut outcomes = vec![Outcome::default(); targets.len()];
    let (crates, refusals) = Crate::holding(workspace, targets);
    let refuse = |outcomes: &mut [Outcome], refusals: Vec<(usize, String)>| {
        refusals.into_iter().for_each(|(target, refusal)| outcomes[target].generated.refusal = Some(refusal));
    };
    refuse(&mut outcomes, refusals);
    for mut unit in crates {
        unit.jobs.retain(|job| Gaps::exist(&targets[job.target], options.criteria));
        if unit.jobs.is_empty() {
            continue;
        }
        let mut builder = Builder::new(workspace, "generate", &cfgtest_search::sources(), options.progress)?;
        let (program, refusals) = Program::build(&mut builder, &mut unit, targets, options)?;
        refuse(&mut outcomes, refusals);
        let search = |job: &Job| {
            let name = &targets[job.target].subjects[0].function.path;
            (options.progress)(&format!("Searching {name}"));
            let found = find(&program, job, &targets[job.target], sandbox.as_ref(), options);
            found.inspect(|found| (options.progress)(&format!("Searched {name}: {}", found.effort)))
        };
        let all: Vec<Found> = unit.jobs.par_iter().with_max_len(1).map(search).collect::<Result<_, _>>()?;
        let mut names = HashSet::new();
        let written = |(job, found)| Written::new(&program, &unit, job, targets, found, &mut names);
        let mut written: Vec<_> = unit.jobs.iter().zip(all).map(written).collect();
        let args = cargo_args(&unit, options.args, false);
        while options.compile && drop_broken(&mut builder, &args, &program, &mut written)? {}
        unit.jobs.iter().zip(written).for_each(|(job, written)| outcomes[job.target] = written.into());
    }
    Ok(outcomes)
}

/// What was found for one function, with its cases turned into tests.
struct Written {
    found: Found,
    drafts: Vec<Draft>,
    destination: Destination,
}

impl Written {
    /// `names` are those of the tests so far.
    fn new(
        program: &Program,
        unit: &Crate,
        job: &Job,
        targets: &[Target],
        mut found: Found,
        names: &mut HashSet<String>,
    ) -> Self {
        let (target, callable) = (&targets[job.target], &job.callable);
        let destination = Destination::new(&unit.index, callable.signature.module, &unit.edition);
        let cases = std::mem::take(&mut found.cases);
        let drafts =
            tests(callable, job.target, target, cases, &destination, program.text(&target.file), names);
        let parameters = callable.signature.parameters.iter();
        let unmade: Vec<_> =
            parameters.flat_map(|parameter| callable.types.unmade_variants(&parameter.ty)).collect();
        if !unmade.is_empty() {
            found.notes.push(format!("The search cannot make {}.", unmade.join(", ")));
        }
        Self { found, drafts, destination }
    }
}

impl From<Written> for Outcome {
    fn from(Written { found, drafts, destination }: Written) -> Self {
        let Found { refusal, failures, sidetrips, notes, effort, .. } = found;
        let (tests, calls): (Vec<_>, Vec<_>) =
            drafts.into_iter().map(|draft| (draft.test, draft.calls)).unzip();
        let codes: Vec<_> = tests.iter().map(|test| test.code.as_str()).collect();
        let destination = (!codes.is_empty()).then_some(destination);
        let module = destination.as_ref().map(|destination| destination.module(&codes)).unwrap_or_default();
        let generated =
            Generated { refusal, tests, module, failures, sidetrips, notes, ..Generated::default() };
        Self { generated, destination, calls: calls.concat(), effort: Some(effort) }
    }
}

/// Compiles the crate with the new tests, drops those that errors point at, and gives whether there were any.
fn drop_broken(
    builder: &mut Builder,
    args: &CargoArgs,
    program: &Program,
    all: &mut [Written],
) -> Result<bool, Error> {
    let files: BTreeSet<_> =
        all.iter().filter(|it| !it.drafts.is_empty()).map(|it| it.destination.file.clone()).collect();
    let with_drafts = |file: PathBuf| {
        let own = all.iter().filter(|it| it.destination.file == file);
        let tests = own.flat_map(|it| it.drafts.iter().map(|draft| (&it.destination, &draft.test)));
        let text = with_tests(program.text(&file), tests);
        (file, text)
    };
    let texts: BTreeMap<_, _> = files.into_iter().map(with_drafts).collect();
    if texts.is_empty() {
        return Ok(false);
    }
    let built = builder
        .build(args, &texts.iter().map(|(path, text)| Replacement { path, text }).collect::<Vec<_>>())?;
    if built.succeeded {
        return Ok(false);
    }
    let mut blamed = HashMap::new();
    for (error, place) in
        built.errors.iter().flat_map(|error| error.places.iter().map(move |place| (error, place)))
    {
        let before = texts.get(&place.file).and_then(|text| text.get(..place.offset as usize));
        let test =
            before.and_then(|text| text.rsplit_once("#[test]")?.1.split_once("fn ")?.1.split_once('('));
        blamed.extend(test.map(|(name, _)| (name, &error.message)));
    }
    let mut has_dropped = false;
    for Written { found, drafts, .. } in all {
        for Draft { test, .. } in drafts.extract_if(.., |draft| blamed.contains_key(draft.test.name.as_str()))
        {
            found.notes.push(format!(
                "`{}` is left out, as it would not compile: {}.",
                test.name,
                blamed[test.name.as_str()]
            ));
            has_dropped = true;
        }
    }
    if has_dropped { Ok(true) } else { Err(cfgtest_cover::Error::Build(built.complaint()).into()) }
}
