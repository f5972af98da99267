//! The search: it takes turns at solving comparisons and at mutating the inputs in the archive.
//!
//! It never looks at a clock, so a seed decides the whole order of its calls.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::io::Write;

use crate::archive::{Archive, Candidate, Goal, Kind};
use crate::caller::Caller;
use crate::mutate::Mutator;
use crate::protocol::{Outcome, Plan, Reply};
use crate::random::mix;
use crate::value::{Shapes, Value};
use crate::worker::reply;

/// The steps that a call may take, unless its input stems from one that needed more.
const USUAL_STEPS: u64 = 2_000;
/// The steps that it gets on a second try, if it ran out of them somewhere new.
pub const PATIENT_STEPS: u64 = 1 << 20;
const LONG_TRACE: usize = 4_000;
/// What a call costs beside its steps, in steps.
const CALL_COST: u64 = 30;
/// The work that one goal gets at a time, in steps.
const TURN: u64 = 3_000;
/// The work between two pauses, at which cfgtest may end the search.
const BETWEEN_PAUSES: u64 = 1 << 20;

pub(crate) struct Search<'a> {
    pub caller: &'a mut Caller,
    pub mutator: Mutator<'a>,
    replies: &'a mut dyn Write,
    archive: Archive,
    plan: &'a Plan,
    /// The steps that the next call may take.
    allowance: u64,
    /// All the steps so far.
    work: u64,
    calls: u64,
    /// The pauses since a new step was taken.
    idle_pauses: u32,
    /// The calls that the solver may still make.
    pub fuel: u32,
    /// The places of the panics so far.
    panics: HashSet<String>,
    /// For each set of steps that a call ran out on, how often that happened.
    stops: HashMap<u64, u32>,
}

impl<'a> Search<'a> {
    pub fn new(
        caller: &'a mut Caller,
        shapes: &'a Shapes,
        replies: &'a mut dyn Write,
        plan: &'a Plan,
    ) -> Self {
        caller.recorder.fatal.clone_from(&plan.fatal);
        let mut search = Self {
            caller,
            mutator: Mutator::new(shapes, plan),
            replies,
            archive: Archive::default(),
            plan,
            allowance: PATIENT_STEPS,
            work: 0,
            calls: 0,
            idle_pauses: 0,
            fuel: 0,
            panics: HashSet::new(),
            stops: HashMap::new(),
        };
        plan.archive.iter().for_each(|input| search.try_input(input));
        search.allowance = USUAL_STEPS;
        if plan.archive.is_empty() && !plan.blind {
            search.try_input(&shapes.simplest(0));
        }
        search
    }

    /// Searches until the next pause.
    pub fn run(&mut self) {
        let (work, calls, steps) = (self.work, self.calls, self.archive.steps());
        // A few long calls must not pass for a search.
        while self.work - work < BETWEEN_PAUSES * if self.calls - calls < 5_000 { 16 } else { 1 } {
            if self.plan.blind {
                let input = self.mutator.uniform(0, 0);
                self.try_input(&input);
            } else {
                self.round();
            }
        }
        self.idle_pauses = if self.archive.steps() == steps { self.idle_pauses + 1 } else { 0 };
        // The waits grow, so that a long climb is not cut off for ever.
        if self.idle_pauses >= 4 && f64::from(self.idle_pauses).sqrt().fract() == 0.0 {
            self.archive.forget_distances();
        }
        reply(self.replies, &Reply::Paused);
    }

    fn round(&mut self) {
        let start = self.work;
        for (kind, fuel) in [(Kind::Comparison, 1_500), (Kind::ComparisonOnPath, 200)] {
            let end = self.work + TURN;
            while self.work < end {
                let Some(goal) = self.archive.next_fresh(kind) else { break };
                self.pursue(&goal, &goal.entry.input, fuel);
            }
        }
        // Mutation gets as much work as solving took, so that neither starves the other.
        let end = self.work + (self.work - start) / 2;
        loop {
            match self.archive.pick(&mut self.mutator.random) {
                Some(goal) if !self.mutator.random.one_in(16) => self.evolve(&goal),
                _ => self.explore(),
            }
            if self.work >= end {
                break;
            }
        }
    }

    /// Tries inputs that stem from none.
    fn explore(&mut self) {
        self.allowance = USUAL_STEPS;
        for _ in 0..8 {
            let input = self.mutator.fresh(0, 0);
            self.try_input(&input);
        }
    }

    /// Tries mutants of a goal's input.
    fn evolve(&mut self, goal: &Goal) {
        let parent = &goal.entry.input;
        self.allow_for(goal);
        self.mutator.donor = self.archive.any(&mut self.mutator.random);
        let path = if self.mutator.random.one_in(4) { self.path_of(parent) } else { Vec::new() };
        // With no comparison of its own to come back to, a mutant is brought to its parent's last.
        let aim = goal.aim.or(path.last().map(|last| last.aim)).filter(|_| !path.is_empty());
        let mut input = parent.clone();
        let end = self.work + TURN;
        while self.work < end {
            input.clone_from(parent);
            self.mutator.mutate(&mut input);
            match aim {
                Some(aim) => self.try_mended(&input, &path, aim),
                None => self.try_input(&input),
            }
        }
        // A comparison that could not be solved from one input may yield from its neighbour.
        match aim.filter(|_| goal.wanted().any(Ordering::is_eq)) {
            Some(aim) if self.mutator.random.one_in(2) => self.sweep(parent, &path, aim),
            _ if self.mutator.random.one_in(4) => self.pursue(goal, &input, 150),
            _ => {}
        }
    }

    /// Tries to make a goal's comparison come out in the ways that it has not yet.
    fn pursue(&mut self, goal: &Goal, input: &Value, fuel: u32) {
        let Some(aim) = goal.aim else { return };
        self.allow_for(goal);
        for way in goal.wanted() {
            self.fuel = if way.is_eq() { fuel } else { fuel / 4 };
            self.solve(input, aim, way);
        }
    }

    fn allow_for(&mut self, goal: &Goal) {
        self.allowance = (goal.entry.steps * 2).clamp(USUAL_STEPS, PATIENT_STEPS);
        // Inputs grow longer only slowly, since short ones are quick to run and to read.
        self.mutator.longest = 8 + 4 * (self.work >> 17).max(1).ilog2() as usize;
    }

    /// Calls the function, and keeps and reports whatever is new.
    pub fn try_input(&mut self, input: &Value) {
        if self.plan.too_large.is_some_and(|limit| input.largest() >= limit) {
            self.work += CALL_COST;
            return self.caller.recorder.comparisons.start_call();
        }
        let (mut outcome, mut steps) = self.call(input, self.allowance);
        if outcome == Outcome::Stopped && self.deserves_patience() {
            (outcome, steps) = self.call(input, PATIENT_STEPS);
            if outcome == Outcome::Stopped {
                self.report(input, Outcome::Stopped);
            }
        }
        let mut candidate = Candidate::new(input, steps);
        self.judge_comparisons(&mut candidate);
        let is_new = self.judge_steps(&outcome, &mut candidate);
        if let Some(goal) = candidate.advanced {
            reply(self.replies, &Reply::Kept(goal, input.clone()));
        }
        if is_new {
            self.report(input, outcome);
        }
    }

    fn call(&mut self, input: &Value, allowance: u64) -> (Outcome, u64) {
        let outcome = self.caller.call(input, allowance);
        let steps = allowance - self.caller.recorder.steps_left;
        self.work += CALL_COST + steps;
        self.calls += 1;
        // An input that never ends is no reason to give its mutants more steps.
        let needed = if outcome == Outcome::Stopped { 0 } else { steps };
        (outcome, needed)
    }

    /// Whether the call that just ran out of steps is to be repeated with more: ever more rarely, for
    /// calls that took the same steps.
    fn deserves_patience(&mut self) -> bool {
        let many = self.stops.len() > 64;
        let times = self.stops.entry(if many { 0 } else { self.caller.recorder.context }).or_default();
        *times += 1;
        *times == 1 || *times % 2048 == 0
    }

    fn judge_comparisons(&mut self, candidate: &mut Candidate) {
        let comparisons = &self.caller.recorder.comparisons;
        for compared in &comparisons.log {
            let slot = compared.aim.slot;
            if self.archive.approach(Kind::Comparison, slot, compared, candidate) {
                self.mutator.learn(comparisons.literal(compared.left));
                self.mutator.learn(comparisons.literal(compared.right));
            }
            let key =
                mix(slot.wrapping_add(compared.aim.repeat.into()), compared.context ^ compared.aim.streak);
            self.archive.approach(Kind::ComparisonOnPath, key, compared, candidate);
        }
    }

    /// Gives whether cfgtest should hear of the call.
    fn judge_steps(&mut self, outcome: &Outcome, candidate: &mut Candidate) -> bool {
        let recorder = &mut self.caller.recorder;
        let returned = *outcome == Outcome::Returned;
        let mut is_new = false;
        for &(function, probe) in &recorder.taken {
            let count = recorder.counts[function][probe];
            let times = if count < 4 { count } else { 2 + count.ilog2().min(7) };
            let key =
                mix((function as u64) << 32 | probe as u64, u64::from(times) << 1 | u64::from(returned));
            // A new step is reported even when there is no room for more stretches.
            is_new |= self.archive.reach(Kind::Step, key, candidate) && returned;
        }
        match outcome {
            // A long trace is slow to send and to decode, so it is reported only for a new step.
            Outcome::Returned if recorder.steps_kept() < LONG_TRACE => {
                recorder.stretches(self.plan.whole_paths, |key| {
                    is_new |= self.archive.reach(Kind::Stretch, key, candidate);
                })
            }
            Outcome::Panicked(place, _) if !self.panics.contains(place) => {
                is_new = self.panics.insert(place.clone())
            }
            _ => {}
        }
        is_new
    }

    fn report(&mut self, input: &Value, outcome: Outcome) {
        reply(self.replies, &Reply::Ran(input.clone(), self.caller.report(outcome, Vec::new())));
    }
}
