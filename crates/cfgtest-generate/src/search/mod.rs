//! The search for one function's inputs, and all that is done with them before they are written.

mod bench;
mod choose;
mod findings;
mod gaps;
mod hunt;
mod pool;
mod shrink;

use bench::{Bench, PATIENCE, Stop};
use cfgtest_graph::{Path, Requirement, TourMode, Touring};
use cfgtest_report::Failure;
use cfgtest_search::{PATIENT_STEPS, Value};
pub use choose::Case;
use choose::{Chosen, SHRINKS, choose};
use gaps::Missed;
pub use gaps::{Calls, Gaps};
use hunt::Hunt;
use pool::Pool;

use crate::call::Callable;
use crate::program::{Job, Program};
use crate::worker::Sandbox;
use crate::{Effort, Error, Options, Target};

/// The most missed paths for which a tour with sidetrips is looked for.
const MOST_SIDETRIPS: usize = 40;

#[derive(Default)]
pub struct Found {
    pub cases: Vec<Case>,
    pub refusal: Option<String>,
    pub failures: Vec<Failure>,
    pub sidetrips: Vec<(Requirement, String)>,
    pub notes: Vec<String>,
    pub effort: Effort,
}

pub fn find(
    program: &Program,
    job: &Job,
    target: &Target,
    sandbox: Option<&Sandbox>,
    options: &Options,
) -> Result<Found, Error> {
    let missed: Vec<_> =
        target.subjects.iter().map(|subject| Missed::new(subject, options.criteria)).collect();
    let gaps = Gaps::new(job.target, target, options.criteria, &missed);
    let (bench, mut pool) = (Bench::new(program, job, sandbox), Pool::new(&gaps));
    let (suspects, effort) = Hunt::run(&bench, &mut pool, program.dictionary(job.target), options);
    let found = suspects.and_then(|suspects| {
        let Chosen { cases, notes } = choose(&bench, &job.callable, &gaps, &pool, options.most_tests)?;
        let sidetrips = sidetrips(&bench, &job.callable, &gaps, &pool, &cases)?;
        let failures = suspects.confirm(&bench, &job.callable)?;
        Ok(Found { cases, refusal: None, failures, sidetrips, notes, effort })
    });
    match found {
        Ok(found) => Ok(found),
        Err(Stop::Failed(error)) => Err(error),
        Err(Stop::Denied(attempt, input)) => Ok(Found {
            refusal: Some(refusal(&bench, &job.callable, &attempt, input)),
            effort,
            ..Found::default()
        }),
    }
}

fn refusal(bench: &Bench, callable: &Callable, attempt: &str, input: Option<Value>) -> String {
    let is_denied = |input: &Value| {
        Ok(
            matches!(bench.call(input, PATIENT_STEPS, true, PATIENCE), Err(Stop::Denied(again, _)) if again == attempt),
        )
    };
    let input = input.and_then(|input| bench.shrink(input, 60, is_denied).ok());
    let call = input.map_or("it".into(), |input| format!("`{}`", callable.spell(&input)));
    format!("{call} tried to {attempt}. The sandbox stopped that, but tests would run without one")
}

/// For each of the function's paths that no input tours directly, a call that tours it with sidetrips.
fn sidetrips(
    bench: &Bench,
    callable: &Callable,
    gaps: &Gaps,
    pool: &Pool,
    cases: &[Case],
) -> Result<Vec<(Requirement, String)>, Stop> {
    let subject = gaps.missed[0].judge.subject();
    let walks = |calls: &Calls| -> Vec<Path> {
        gaps.own_calls(calls)
            .filter(|(subject, _)| *subject == 0)
            .flat_map(|(_, call)| call.walks.clone())
            .collect()
    };
    let tested = cases.iter().map(|case| (&case.input, &case.calls));
    let known = tested.chain(pool.samples().map(|sample| (&sample.input, &sample.calls)));
    let (inputs, paths): (Vec<_>, Vec<_>) =
        known.flat_map(|(input, calls)| walks(calls).into_iter().map(move |walk| (input, walk))).unzip();
    let touring = Touring::new(&subject, &paths, TourMode::Sidetrips, &[]);
    let mut found = Vec::new();
    for requirement in pool.unmet_paths().take(MOST_SIDETRIPS) {
        let Some(tour) = touring.tour(requirement) else { continue };
        let tours = |input: &Value| {
            let walks =
                bench.returned(input, false)?.map(|run| walks(&bench.decode(&run))).unwrap_or_default();
            Ok(Touring::new(&subject, &walks, TourMode::Sidetrips, &[]).tour(requirement).is_some())
        };
        let input = inputs[tour.test];
        let is_tested = cases.iter().any(|case| case.input == *input);
        let input = bench.shrink(input.clone(), if is_tested { 0 } else { SHRINKS / 4 }, tours)?;
        found.push((requirement.clone(), callable.spell(&input)));
    }
    Ok(found)
}
