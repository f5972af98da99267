//! What the probes saw during one call.

use std::cell::Cell;
use std::collections::HashMap;
use std::hash::BuildHasherDefault;
use std::ptr;

use crate::compared::Comparisons;
use crate::journal::Journal;
use crate::protocol::{Call, Layout};
use crate::random::{mix, Unhashed};
use crate::Code;

/// The most steps of aimed functions that are kept of one call.
const MOST_STEPS: usize = 1 << 16;

thread_local! {
    /// Set while the function under test runs, and only on the thread that called it.
    static ACTIVE: Cell<*mut Recorder> = const { Cell::new(ptr::null_mut()) };
}

/// The payload with which a call is unwound, once it has used up its steps or come to a fatal probe.
pub(crate) struct CutShort;

/// A call of an aimed function that has ended, with the end of its steps in [`Recorder::ended_steps`].
struct Ended {
    function: usize,
    end: usize,
    returned: bool,
}

pub(crate) struct Recorder {
    /// The index of each function by its key. The aimed ones come first, and others as they are called.
    functions: HashMap<u64, usize, BuildHasherDefault<Unhashed>>,
    keys: Vec<u64>,
    aimed: usize,
    pub journal: Journal,
    /// The probes at which a call is cut short.
    pub fatal: Vec<u64>,
    /// For each function, how often each of its probes fired.
    pub counts: Vec<Vec<u32>>,
    /// The function and the number of each probe that fired.
    pub taken: Vec<(usize, usize)>,
    pub steps_left: u64,
    /// A hash of the set of steps that aimed functions have taken.
    pub context: u64,
    /// The steps of the aimed calls that are under way, innermost last.
    open_steps: Vec<Code>,
    ended_steps: Vec<Code>,
    ended: Vec<Ended>,
    /// Scratch space of `stretches`.
    last_seen: Vec<usize>,
    sums: Vec<u64>,
    pub comparisons: Comparisons,
}

/// Runs `action` on the recorder, if a call is being recorded on this thread.
#[inline]
pub(crate) fn with_active<T>(action: impl FnOnce(&mut Recorder) -> T) -> Option<T> {
    // SAFETY: `record` lends the recorder out for as long as it is set, and no action calls a probe.
    unsafe { ACTIVE.get().as_mut() }.map(action)
}

/// Ends the recording early, so that looking at a result does not count as part of the call.
pub(crate) fn stop() {
    ACTIVE.set(ptr::null_mut());
}

impl Recorder {
    pub fn new(layout: Layout, journal: Journal) -> Self {
        Self {
            journal,
            fatal: Vec::new(),
            keys: layout.aimed.clone(),
            functions: layout.aimed.iter().copied().zip(0..).collect(),
            aimed: layout.aimed.len(),
            counts: vec![Vec::new(); layout.aimed.len()],
            last_seen: Vec::new(),
            taken: Vec::new(),
            steps_left: 0,
            context: 0,
            open_steps: Vec::new(),
            ended_steps: Vec::new(),
            ended: Vec::new(),
            sums: Vec::new(),
            comparisons: Comparisons::new(layout.comparisons),
        }
    }

    /// Records what `call` does, which must not unwind, in at most `steps` steps.
    pub fn record<T>(&mut self, steps: u64, call: impl FnOnce() -> T) -> T {
        self.taken.drain(..).for_each(|(function, probe)| self.counts[function][probe] = 0);
        self.open_steps.clear();
        self.ended_steps.clear();
        self.ended.clear();
        self.comparisons.start_call();
        (self.steps_left, self.context) = (steps, 0);
        ACTIVE.set(self);
        let result = call();
        stop();
        result
    }

    /// Notes the start of a call, and gives the function's index and the mark that `leave` takes.
    pub fn enter(&mut self, key: u64) -> (usize, usize) {
        let function = *self.functions.entry(key).or_insert_with(|| {
            self.keys.push(key);
            self.counts.push(Vec::new());
            self.counts.len() - 1
        });
        self.count(function, Code::ENTRY);
        (function, self.open_steps.len())
    }

    pub fn step(&mut self, function: usize, probe: Code) {
        self.count(function, probe);
        if function < self.aimed && self.has_room() {
            self.open_steps.push(probe);
        }
    }

    pub fn leave(&mut self, function: usize, mark: usize, returned: bool) {
        if function >= self.aimed || self.ended.len() >= MOST_STEPS {
            return;
        }
        let returned = returned && self.has_room();
        self.ended_steps.extend(self.open_steps.drain(mark.min(self.open_steps.len())..));
        self.ended.push(Ended { function, end: self.ended_steps.len(), returned });
    }

    fn has_room(&self) -> bool {
        self.steps_kept() < MOST_STEPS
    }

    pub fn steps_kept(&self) -> usize {
        self.open_steps.len() + self.ended_steps.len()
    }

    fn count(&mut self, function: usize, probe: Code) {
        self.spend();
        self.comparisons.streak = 0;
        let probe = probe.number() as usize;
        let count = grown(&mut self.counts[function], probe);
        *count = count.saturating_add(1);
        if *count == 1 {
            self.taken.push((function, probe));
            let name = mix(self.keys[function], probe as u64);
            self.context ^= if function < self.aimed { name } else { 0 };
            self.journal.note_probe(name);
            if self.fatal.contains(&name) {
                cut_short();
            }
        }
    }

    /// Uses up a step, and unwinds the call if it was the last.
    fn spend(&mut self) {
        if self.steps_left > 0 {
            self.steps_left -= 1
        } else {
            cut_short()
        }
    }

    pub fn entered(&self) -> Vec<u64> {
        self.taken.iter().filter(|(_, probe)| *probe == 0).map(|&(function, _)| self.keys[function]).collect()
    }

    pub fn calls(&self) -> Vec<Call> {
        let starts = [0].into_iter().chain(self.ended.iter().map(|call| call.end));
        let call = |(&Ended { function, end, returned }, start): (&Ended, usize)| Call {
            function,
            steps: self.ended_steps[start..end].iter().map(|probe| probe.number()).collect(),
            returned,
        };
        self.ended.iter().zip(starts).map(call).collect()
    }

    /// Visits a hash of each longest stretch of an aimed call in which no test repeats, with the step that
    /// ends it. Two calls with the same stretches tour the same simple paths.
    pub fn stretches(&mut self, whole_paths: bool, mut visit: impl FnMut(u64)) {
        let mut start = 0;
        for call in &self.ended {
            let steps = &self.ended_steps[start..call.end];
            start = call.end;
            // Each step is hashed with the one before it, so a sum of these stands for a stretch.
            self.sums.clear();
            self.sums.push(0);
            let function = (call.function as u64) << 32;
            let (mut from, mut sum, mut previous) = (0, 0u64, function);
            for (at, step) in steps.iter().enumerate() {
                sum = sum.wrapping_add(mix(previous, step.0));
                self.sums.push(sum);
                previous = function | u64::from(step.number());
                let earlier = std::mem::replace(grown(&mut self.last_seen, step.group() as usize), at + 1);
                if earlier > from {
                    // The stretch reaches back to the step before the one that is repeated.
                    visit(sum.wrapping_sub(self.sums[from]));
                    from = earlier;
                }
            }
            let end = mix(previous, u64::from(call.returned));
            visit(mix(sum.wrapping_sub(self.sums[from]), end));
            if whole_paths && steps.len() < 48 {
                visit(mix(sum, end));
            }
            steps.iter().for_each(|step| self.last_seen[step.group() as usize] = 0);
        }
    }
}

#[cold]
fn cut_short() {
    // A second panic would abort the process.
    if !std::thread::panicking() {
        std::panic::resume_unwind(Box::new(CutShort));
    }
}

/// The item at `index`, once the list is long enough to have one.
fn grown<T: Default + Clone>(list: &mut Vec<T>, index: usize) -> &mut T {
    if index >= list.len() {
        list.resize(index + 1, T::default());
    }
    &mut list[index]
}
