//! The best input so far for each goal, and the choice of which to work on.

use std::cmp::Ordering;
use std::collections::{HashMap, VecDeque};
use std::hash::BuildHasherDefault;
use std::rc::Rc;

use crate::compared::{Aim, Compared};
use crate::random::{Random, Unhashed};
use crate::value::Value;

/// The most goals of one kind. A function can have more paths than memory could hold.
const MOST_GOALS: usize = 40_000;

/// What a goal is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Taking a step, about so many times.
    Step,
    /// Making a comparison come out in each way.
    Comparison,
    /// Taking a stretch of a path.
    Stretch,
    /// Making a comparison come out in each way, after certain steps.
    ComparisonOnPath,
}

/// How often each kind of goal is worked on.
const SHARES: [Kind; 8] = {
    use Kind::*;
    [Step, Step, Comparison, Comparison, Comparison, Stretch, Stretch, ComparisonOnPath]
};

/// An input with what it costs.
#[derive(Debug)]
pub(crate) struct Entry {
    pub input: Value,
    pub size: usize,
    pub steps: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub entry: Rc<Entry>,
    /// For a comparison, the evaluation that came nearest.
    pub aim: Option<Aim>,
    /// The ways in which it has yet to come out, as bits.
    missing: u8,
    distance: f64,
    /// The distance or, for other goals than comparisons, the size that last counted as progress.
    milestone: f64,
    tries: u32,
    queued: bool,
}

impl Goal {
    /// The ways in which its comparison has yet to come out.
    pub fn wanted(&self) -> impl Iterator<Item = Ordering> {
        let missing = self.missing;
        [Ordering::Equal, Ordering::Less, Ordering::Greater]
            .into_iter()
            .filter(move |&way| missing & bit(way) != 0)
    }
}

fn bit(order: Ordering) -> u8 {
    1 << (order as i8 + 1)
}

/// The call that is being judged. Its input is copied only if some goal wants it.
pub(crate) struct Candidate<'a> {
    input: &'a Value,
    size: usize,
    steps: u64,
    entry: Option<Rc<Entry>>,
    /// A goal for which it is real progress.
    pub advanced: Option<usize>,
}

impl<'a> Candidate<'a> {
    pub fn new(input: &'a Value, steps: u64) -> Self {
        Self { input, size: input.size(), steps, entry: None, advanced: None }
    }

    fn entry(&mut self) -> Rc<Entry> {
        let Self { input, size, steps, .. } = *self;
        Rc::clone(self.entry.get_or_insert_with(|| Rc::new(Entry { input: input.clone(), size, steps })))
    }
}

#[derive(Default)]
pub(crate) struct Archive {
    goals: Vec<Goal>,
    by_key: HashMap<u64, usize, BuildHasherDefault<Unhashed>>,
    by_kind: [Vec<usize>; 4],
    /// The comparisons that came nearer since they were last worked on, by kind.
    fresh: [VecDeque<usize>; 4],
}

impl Archive {
    /// Notes that `candidate` did the thing that `key` stands for, and gives whether it is the first
    /// to, or much the smallest.
    pub fn reach(&mut self, kind: Kind, key: u64, candidate: &mut Candidate) -> bool {
        let Some(&at) = self.by_key.get(&key) else { return self.add(kind, key, candidate).is_some() };
        let goal = &mut self.goals[at];
        if candidate.size < goal.entry.size {
            goal.entry = candidate.entry();
        }
        let is_progress = (candidate.size as f64) < goal.milestone * 0.8;
        if is_progress {
            goal.milestone = candidate.size as f64;
        }
        is_progress
    }

    /// Notes how near `candidate` brought a comparison, and gives whether it is the first to make it.
    pub fn approach(&mut self, kind: Kind, key: u64, compared: &Compared, candidate: &mut Candidate) -> bool {
        let known = self.by_key.get(&key).copied();
        let Some(at) = known.or_else(|| self.add(kind, key, candidate)) else { return false };
        let goal = &mut self.goals[at];
        let distance = compared.gap.float().abs();
        let new_way = compared.order().map_or(0, bit) & goal.missing;
        goal.missing &= !new_way;
        if distance < goal.distance || (distance == goal.distance && candidate.size < goal.entry.size) {
            // A huge distance can shrink by a little almost for ever.
            let progress =
                distance < goal.milestone * 0.8 || (distance + 1.0 <= goal.milestone && distance < 1e4);
            (goal.entry, goal.aim, goal.distance) = (candidate.entry(), Some(compared.aim), distance);
            if progress {
                (goal.milestone, goal.tries) = (distance, 0);
                candidate.advanced = Some(at);
                if goal.missing != 0 && !std::mem::replace(&mut goal.queued, true) {
                    self.fresh[kind as usize].push_back(at);
                }
            }
        }
        known.is_none()
    }

    fn add(&mut self, kind: Kind, key: u64, candidate: &mut Candidate) -> Option<usize> {
        let (at, peers) = (self.goals.len(), &mut self.by_kind[kind as usize]);
        if peers.len() >= MOST_GOALS && kind != Kind::Step {
            return None;
        }
        peers.push(at);
        self.by_key.insert(key, at);
        let is_reached = matches!(kind, Kind::Step | Kind::Stretch);
        let (missing, milestone) =
            if is_reached { (0, candidate.size as f64) } else { (0b111, f64::INFINITY) };
        let (entry, distance) = (candidate.entry(), f64::INFINITY);
        self.goals.push(Goal { entry, aim: None, missing, distance, milestone, tries: 0, queued: false });
        candidate.advanced = Some(at);
        Some(at)
    }

    /// The next comparison of this kind that has come nearer.
    pub fn next_fresh(&mut self, kind: Kind) -> Option<Goal> {
        let goal = &mut self.goals[self.fresh[kind as usize].pop_front()?];
        goal.queued = false;
        Some(goal.clone())
    }

    /// A goal to work on. Those that have had least work since they last advanced are favoured, so that
    /// one that cannot be met does not use up the budget.
    pub fn pick(&mut self, random: &mut Random) -> Option<Goal> {
        let kind = SHARES[random.below(SHARES.len())];
        let peers = &self.by_kind[kind as usize];
        let drawn = (0..3).filter_map(|_| random.pick(peers).copied());
        let weight =
            |goal: &Goal| (goal.tries + 1) * if goal.missing & bit(Ordering::Equal) == 0 { 4 } else { 1 };
        let at = drawn.min_by_key(|&at| weight(&self.goals[at]))?;
        self.goals[at].tries += 1;
        Some(self.goals[at].clone())
    }

    /// Lets the next input that makes each unsolved comparison take it over. The nearest so far may be a dead end.
    pub fn forget_distances(&mut self) {
        for goal in self.goals.iter_mut().filter(|goal| goal.missing & bit(Ordering::Equal) != 0) {
            (goal.distance, goal.milestone) = (f64::INFINITY, f64::INFINITY);
        }
    }

    /// How many goals are steps.
    pub fn steps(&self) -> usize {
        self.by_kind[Kind::Step as usize].len()
    }

    /// Any input that is kept.
    pub fn any(&self, random: &mut Random) -> Option<Rc<Entry>> {
        let peers = &self.by_kind[SHARES[random.below(SHARES.len())] as usize];
        random.pick(peers).map(|&at| Rc::clone(&self.goals[at].entry))
    }
}
