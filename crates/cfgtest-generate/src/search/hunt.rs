//! Keeps a search going, through the deaths of its workers, until nothing is left or time is up.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use cfgtest_search::{Literal, Outcome, Plan, Reply, Request, Run, Value};

use super::bench::{Bench, Stop};
use super::findings::{Suspects, Symptom};
use super::pool::{Pool, Sample};
use crate::worker::{Death, Event, Worker};
use crate::{Effort, Options};

/// How long one call may take. Steps catch nearly every hang, and this those that pass no probe.
const PATIENCE: Duration = Duration::from_millis(400);
/// The most inputs that a new worker starts from.
const MOST_KEPT: usize = 2_000;
/// Once nothing is left, this many deaths end the search as a pause would.
const ENOUGH_DEATHS: usize = 3;
/// A worker that keeps off what killed others gives way to the next after this many pauses.
const CAUTIOUS_PAUSES: usize = 12;

/// What a worker keeps off. Else each would soon find its way to the same death, and get no further.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Caution {
    /// The branches in which others died.
    Probes,
    /// Numbers as large as those that they died of.
    Numbers,
    None,
}

pub struct Hunt<'a, 'b> {
    bench: &'b Bench<'a>,
    options: &'b Options<'b>,
    pool: &'b mut Pool<'a>,
    plan: Plan,
    suspects: Suspects,
    effort: Effort,
    start: Instant,
    /// For each call that a worker died of, the largest number of its input and its newest probe.
    deaths: Vec<(u64, u64)>,
}

impl<'a, 'b> Hunt<'a, 'b> {
    /// Fills `pool`, and gives the inputs that seemed to fail.
    pub fn run(
        bench: &'b Bench<'a>,
        pool: &'b mut Pool<'a>,
        literals: Vec<Literal>,
        options: &'b Options<'b>,
    ) -> (Result<Suspects, Stop>, Effort) {
        let whole_paths = options.criteria.iter().any(|criterion| criterion.needs_whole_calls());
        let plan =
            Plan { seed: options.seed, literals, whole_paths, blind: options.blind, ..Plan::default() };
        let (suspects, effort) = (Suspects::default(), Effort::default());
        let mut hunt =
            Self { bench, options, pool, plan, suspects, effort, start: Instant::now(), deaths: Vec::new() };
        let ended = hunt.relay();
        (ended.map(|()| hunt.suspects), Effort { time: hunt.start.elapsed(), ..hunt.effort })
    }

    fn relay(&mut self) -> Result<(), Stop> {
        let mut turns = [Caution::Probes, Caution::Numbers, Caution::None].into_iter().cycle();
        loop {
            let mut worker = self.bench.launch.start(0)?;
            worker.send(&Request::Search(self.plan.clone()));
            let mut kept = BTreeMap::new();
            let goes_on = self.follow(&mut worker, &mut kept);
            let calls = worker.progress()?.calls;
            self.effort.calls += calls;
            if !goes_on? {
                return Ok(());
            }
            // A worker that has been through the archive has said anew what is worth keeping.
            if calls > self.plan.archive.len() as u64 {
                self.plan.archive = kept.into_values().take(MOST_KEPT).collect();
            } else {
                self.plan.archive.truncate(calls.saturating_sub(1) as usize);
            }
            self.plan.seed = self.plan.seed.wrapping_mul(0x2545_F491_4F6C_DD1D).wrapping_add(1);
            let caution = turns.next();
            let large = self.deaths.iter().map(|&(largest, _)| largest / 2).filter(|&half| half > 500);
            self.plan.too_large = large.min().filter(|_| caution == Some(Caution::Numbers));
            let probes =
                self.deaths.iter().map(|&(_, probe)| probe).filter(|_| caution == Some(Caution::Probes));
            self.plan.fatal = probes.collect::<BTreeSet<_>>().into_iter().collect();
        }
    }

    /// Listens to one worker, and gives whether another should follow it.
    fn follow(&mut self, worker: &mut Worker, kept: &mut BTreeMap<usize, Value>) -> Result<bool, Stop> {
        let deadline = self.start.checked_add(self.options.budget);
        let is_cautious = self.plan.too_large.is_some() || !self.plan.fatal.is_empty();
        let mut pauses = 0;
        loop {
            match worker.next(PATIENCE, deadline)? {
                Event::Reply(Reply::Kept(goal, input)) => _ = kept.insert(goal, input),
                Event::Reply(Reply::Ran(input, run)) => self.take(input, &run),
                // Ending only at a pause makes the end the same on every run, and leaves time to find failures.
                Event::Reply(Reply::Paused) if self.pool.is_enough(self.options.most_tests) => {
                    return Ok(false);
                }
                Event::Reply(_) if is_cautious && pauses == CAUTIOUS_PAUSES => return Ok(true),
                Event::Reply(_) => {
                    pauses += 1;
                    worker.send(&Request::Resume);
                }
                Event::Died(death) => return self.mourn(worker, death),
                Event::Nothing => {
                    let denied = worker.stop()?;
                    return denied
                        .map_or(Ok(false), |attempt| Err(Stop::Denied(attempt, worker.last_input()?)));
                }
            }
        }
    }

    fn take(&mut self, input: Value, run: &Run) {
        match Symptom::of(&run.outcome) {
            Some(symptom) => self.suspects.add(symptom, input),
            None if run.outcome == Outcome::Returned => {
                let sample =
                    Sample { weight: self.bench.weight(&input), calls: self.bench.decode(run), input };
                if self.pool.offer(sample) {
                    self.effort.last_gain = self.start.elapsed();
                }
            }
            None => {}
        }
    }

    fn mourn(&mut self, worker: &Worker, death: Death) -> Result<bool, Stop> {
        let input = worker.last_input()?;
        if let Death::Denied(attempt) = death {
            return Err(Stop::Denied(attempt, input));
        }
        self.deaths.push((input.as_ref().map_or(0, Value::largest), worker.progress()?.probe));
        input.into_iter().for_each(|input| self.suspects.add(Symptom::Died(death.clone()), input));
        Ok(self.deaths.len() < ENOUGH_DEATHS || !self.pool.is_enough(self.options.most_tests))
    }
}
