//! Single calls of a function, by a worker that is started again whenever it dies.

use std::cell::RefCell;
use std::time::Duration;

use cfgtest_search::{Outcome, PATIENT_STEPS, Run, Setup, Value};

use super::gaps::Calls;
use super::shrink::{Weight, shrink, weight};
use crate::Error;
use crate::call::harness_name;
use crate::program::{Job, Program};
use crate::worker::{Death, Launch, Sandbox, Worker};

/// How long a call that is expected to return may take.
pub const PATIENCE: Duration = Duration::from_secs(2);

/// What ends the work on one function.
pub enum Stop {
    /// It tried to do this, with this input.
    Denied(String, Option<Value>),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub struct Bench<'a> {
    pub launch: Launch<'a>,
    program: &'a Program,
    /// The subjects whose calls are reported.
    aimed: Vec<(usize, usize)>,
    guise: u32,
    worker: RefCell<Option<Worker>>,
}

impl<'a> Bench<'a> {
    /// One that reports the calls of the job's own subjects.
    pub fn new(program: &'a Program, job: &Job, sandbox: Option<&'a Sandbox>) -> Self {
        let aimed: Vec<_> = program.subjects().filter(|&(target, _)| target == job.target).collect();
        let setup =
            Setup { layout: program.layout(&aimed), shapes: job.callable.shapes.clone(), ..Setup::default() };
        let launch =
            Launch { program: &program.executable, harness: harness_name(job.target), setup, sandbox };
        Self { launch, program, aimed, guise: 0, worker: RefCell::default() }
    }

    /// One that reports the calls of all targets, from another process in another `guise`.
    pub fn witness(&self, guise: u32) -> Self {
        let aimed: Vec<_> = self.program.subjects().collect();
        let setup = Setup { layout: self.program.layout(&aimed), ..self.launch.setup.clone() };
        let launch = Launch { setup, harness: self.launch.harness.clone(), ..self.launch };
        Self { launch, program: self.program, aimed, guise, worker: RefCell::default() }
    }

    /// Makes a call of at most `steps` steps, and looks at its results if `look`.
    pub fn call(
        &self,
        input: &Value,
        steps: u64,
        look: bool,
        patience: Duration,
    ) -> Result<Result<Run, Death>, Stop> {
        let mut worker = self.worker.take().map_or_else(|| self.launch.start(self.guise), Ok)?;
        match worker.call(input, steps, look, patience)? {
            Err(Death::Denied(attempt)) => Err(Stop::Denied(attempt, Some(input.clone()))),
            Err(death) => Ok(Err(death)),
            Ok(run) => {
                self.worker.replace(Some(worker));
                Ok(Ok(run))
            }
        }
    }

    /// What a call did, if it returned.
    pub fn returned(&self, input: &Value, look: bool) -> Result<Option<Run>, Stop> {
        Ok(self
            .call(input, PATIENT_STEPS, look, PATIENCE)?
            .ok()
            .filter(|run| run.outcome == Outcome::Returned))
    }

    /// Why the call just made must have no test, if so, as the end of a sentence on "some inputs".
    pub fn objection(&self, input: &Value, run: &Run) -> Result<Option<String>, Stop> {
        let mut worker = self.worker.borrow_mut();
        if let Some(mut worker) = worker.take_if(|worker| !worker.settles()) {
            return match worker.stop()? {
                Some(attempt) => Err(Stop::Denied(attempt, Some(input.clone()))),
                None => {
                    Ok(Some("leave a thread running, which could do anything once a test has ended".into()))
                }
            };
        }
        Ok(self.program.unsteady(&run.entered).map(|what| format!("lead to code that uses {what}")))
    }

    pub fn decode(&self, run: &Run) -> Calls {
        let mut calls: Vec<_> = run.calls.iter().collect();
        // A closure or a recursive function often takes one path many times.
        let mut seen = std::collections::HashSet::new();
        calls.retain(|call| seen.insert(*call));
        calls.into_iter().filter_map(|call| self.program.decode(&self.aimed, call)).collect()
    }

    pub fn weight(&self, input: &Value) -> Weight {
        weight(&self.launch.setup.shapes, 0, input)
    }

    /// The simplest input found, in so many tries, for which `holds`.
    pub fn shrink(
        &self,
        input: Value,
        tries: usize,
        mut holds: impl FnMut(&Value) -> Result<bool, Stop>,
    ) -> Result<Value, Stop> {
        let mut stop = None;
        let shrunk = shrink(&self.launch.setup.shapes, input, tries, &mut |input| {
            holds(input).map_err(|why| stop = Some(why)).ok()
        });
        stop.map_or(Ok(shrunk), Err)
    }
}
