//! Confirms and shrinks the inputs for which a function did not return.

use std::time::Duration;

use cfgtest_report::{Failure, FailureKind};
use cfgtest_search::{Outcome, PATIENT_STEPS, Value};

use super::bench::{Bench, PATIENCE, Stop};
use crate::call::Callable;
use crate::worker::{Death, MEMORY};

/// A call that has not returned after this many steps is reported as a hang.
const ENDLESS_STEPS: u64 = 50_000_000;
/// How long a call may take while a stall is shrunk.
const BRIEF: Duration = Duration::from_millis(200);
/// The most inputs that are kept with one symptom, where it does not tell causes apart.
const MOST_ALIKE: usize = 4;

/// How a call failed, as far as that tells one fault from another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symptom {
    /// It panicked at this place.
    Panicked(String),
    OutOfSteps,
    Died(Death),
}

impl Symptom {
    pub fn of(outcome: &Outcome) -> Option<Self> {
        match outcome {
            Outcome::Panicked(place, _) => Some(Self::Panicked(place.clone())),
            Outcome::Stopped => Some(Self::OutOfSteps),
            Outcome::Returned | Outcome::Abandoned => None,
        }
    }
}

/// Inputs that failed during the search, which may be the fault of earlier calls or of a busy machine.
#[derive(Default)]
pub struct Suspects(Vec<(Symptom, Value)>);

impl Suspects {
    pub fn add(&mut self, symptom: Symptom, input: Value) {
        if self.0.iter().filter(|(other, _)| *other == symptom).count() < MOST_ALIKE {
            self.0.push((symptom, input));
        }
    }

    /// Those that fail again when they are called alone.
    pub fn confirm(self, bench: &Bench, callable: &Callable) -> Result<Vec<Failure>, Stop> {
        let (mut failures, mut settled, mut slow) = (Vec::new(), Vec::new(), None);
        for (symptom, input) in self.0 {
            if settled.contains(&symptom) || !shows(bench, &input, &symptom)? {
                continue;
            }
            let tries = match symptom {
                Symptom::Panicked(_) => 3_000,
                Symptom::Died(Death::Stalled) => 16,
                _ => 120,
            };
            let shrunk = bench.shrink(input.clone(), tries, |input| shows(bench, input, &symptom))?;
            match failure(bench, callable, &shrunk)? {
                Some(failure) => {
                    failures.push(failure);
                    settled.push(symptom);
                }
                None => slow = slow.or(Some(input)),
            }
        }
        // Shrinking ends at an input that is only just slow. The one that it started from may take for ever.
        if let Some(input) = slow.filter(|_| failures.iter().all(|failure| failure.kind != FailureKind::Hang))
        {
            failures.extend(failure(bench, callable, &input)?);
        }
        failures.sort_by(|a, b| (a.kind, &a.call).cmp(&(b.kind, &b.call)));
        failures.dedup();
        Ok(failures)
    }
}

fn shows(bench: &Bench, input: &Value, symptom: &Symptom) -> Result<bool, Stop> {
    let patience = if *symptom == Symptom::Died(Death::Stalled) { BRIEF } else { PATIENCE };
    Ok(match bench.call(input, PATIENT_STEPS, false, patience)? {
        Ok(run) => Symptom::of(&run.outcome).as_ref() == Some(symptom),
        Err(death) => Symptom::Died(death) == *symptom,
    })
}

/// How `input` fails when it is given ample steps and time, if it does.
fn failure(bench: &Bench, callable: &Callable, input: &Value) -> Result<Option<Failure>, Stop> {
    let (kind, message) = match bench.call(input, ENDLESS_STEPS, false, PATIENCE)?.map(|run| run.outcome) {
        Ok(Outcome::Returned | Outcome::Abandoned) => return Ok(None),
        Ok(Outcome::Panicked(place, message)) => panic(&place, &message),
        // Which limit comes first depends on the machine, and the report must not.
        Ok(Outcome::Stopped) | Err(Death::Stalled) => {
            let (millions, seconds) = (ENDLESS_STEPS / 1_000_000, PATIENCE.as_secs());
            (FailureKind::Hang, format!("no return within {millions} million steps or {seconds} seconds"))
        }
        Err(Death::OutOfMemory) => {
            (FailureKind::Memory, format!("it asks for more than {} GiB", MEMORY >> 30))
        }
        Err(Death::Crashed(how) | Death::Denied(how)) => (FailureKind::Crash, how),
    };
    Ok(Some(Failure { kind, call: callable.spell(input), message }))
}

fn panic(place: &str, message: &str) -> (FailureKind, String) {
    let kind = match message {
        "capacity overflow" => FailureKind::Memory,
        _ if message.starts_with("attempt to") && message.ends_with("overflow") => FailureKind::Overflow,
        _ => FailureKind::Panic,
    };
    let first_line = message.lines().next().unwrap_or_default();
    // A place in the standard library or in a dependency would not help.
    let is_own = std::path::Path::new(place).is_relative() && !place.starts_with("library/");
    (
        kind,
        if is_own {
            format!("{first_line} ({place})").trim_start().to_owned()
        } else {
            first_line.to_owned()
        },
    )
}
