//! Calls the function under test, and survives what it does.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};

use crate::harness::{Harness, Trial};
use crate::journal::Journal;
use crate::protocol::{Layout, Outcome, Run, Seen};
use crate::recorder::{CutShort, Recorder};
use crate::value::Value;

thread_local! {
    /// The place and the message of the last panic.
    static PANIC: RefCell<(String, String)> = RefCell::default();
}

pub(crate) struct Caller {
    harness: Harness,
    pub recorder: Recorder,
}

impl Caller {
    pub fn new(harness: Harness, layout: Layout, journal: Journal) -> Self {
        panic::set_hook(Box::new(note_panic));
        Self { harness, recorder: Recorder::new(layout, journal) }
    }

    /// Makes a call for the search. What it did stays in the recorder.
    pub fn call(&mut self, input: &Value, steps: u64) -> Outcome {
        // SAFETY: not sound if the function stores a `&'static str` argument and a later call reads it.
        // Leaking millions of inputs is no option. The harm stays within this confined process, and
        // nothing is reported until `run`, which does leak, has repeated it in another.
        let input = unsafe { &*(input as *const Value) };
        self.attempt(input, steps, &mut Trial::default())
    }

    /// Makes a call that cfgtest asked for.
    pub fn run(&mut self, input: Value, steps: u64, look: bool) -> Run {
        let mut trial = Trial { look, ..Trial::default() };
        let outcome = self.attempt(Box::leak(Box::new(input)), steps, &mut trial);
        self.report(outcome, trial.seen)
    }

    pub fn report(&self, outcome: Outcome, seen: Vec<Seen>) -> Run {
        let calls = if outcome == Outcome::Stopped { Vec::new() } else { self.recorder.calls() };
        Run { outcome, calls, entered: self.recorder.entered(), seen }
    }

    fn attempt(&mut self, input: &'static Value, steps: u64, trial: &mut Trial) -> Outcome {
        self.recorder.journal.note(input);
        let harness = self.harness;
        let result =
            self.recorder.record(steps, || panic::catch_unwind(AssertUnwindSafe(|| harness(input, trial))));
        match result {
            _ if !trial.begun => Outcome::Abandoned,
            // The function may have caught the unwinding that was to stop it.
            _ if self.recorder.steps_left == 0 => Outcome::Stopped,
            // It came to a fatal probe.
            Err(payload) if payload.is::<CutShort>() => Outcome::Abandoned,
            Err(_) if !trial.ended => {
                let (place, message) = PANIC.take();
                Outcome::Panicked(place, message)
            }
            _ => Outcome::Returned,
        }
    }
}

fn note_panic(panic: &PanicHookInfo) {
    let payload = panic.payload();
    let text = payload.downcast_ref::<&str>().copied();
    let message = text.or(payload.downcast_ref::<String>().map(String::as_str)).unwrap_or_default();
    // Probes move columns, so only the line is true.
    let place = panic.location().map(|place| format!("{}:{}", place.file(), place.line()));
    PANIC.set((place.unwrap_or_default(), message.chars().take(300).collect()));
}
