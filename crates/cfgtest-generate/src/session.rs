//! From targets to outcomes: one build for each crate, and then a search for each function.

use std::collections::HashSet;

use cfgtest_cover::build::{Builder, Workspace};
use cfgtest_report::Generated;
use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use crate::program::{Crate, Job, Program};
use crate::search::{Found, Gaps, find};
use crate::worker::Sandbox;
use crate::write::{Destination, tests};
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
        for (job, found) in unit.jobs.iter().zip(all) {
            outcomes[job.target] = outcome(&program, &unit, job, &targets[job.target], found, &mut names);
        }
    }
    Ok(outcomes)
}

/// `names` are those of the tests so far.
fn outcome(
    program: &Program,
    unit: &Crate,
    job: &Job,
    target: &Target,
    found: Found,
    names: &mut HashSet<String>,
) -> Outcome {
    let Found { cases, refusal, failures, sidetrips, mut notes, effort } = found;
    let destination = Destination::new(&unit.index, job.callable.signature.module, &unit.edition);
    let tests =
        tests(&job.callable, job.target, target, &cases, &destination, program.text(&target.file), names);
    let codes: Vec<_> = tests.iter().map(|test| test.code.as_str()).collect();
    let module = if codes.is_empty() { String::new() } else { destination.module(&codes) };
    let parameters = job.callable.signature.parameters.iter();
    let unmade: Vec<_> =
        parameters.flat_map(|parameter| job.callable.types.unmade_variants(&parameter.ty)).collect();
    if !unmade.is_empty() {
        notes.push(format!("The search cannot make {}.", unmade.join(", ")));
    }
    Outcome {
        destination: (!tests.is_empty()).then_some(destination),
        calls: cases.into_iter().flat_map(|case| case.calls).collect(),
        effort: Some(effort),
        generated: Generated { refusal, tests, module, failures, sidetrips, notes, ..Generated::default() },
    }
}
