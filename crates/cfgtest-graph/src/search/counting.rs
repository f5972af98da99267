//! Counting paths without listing them.

use std::mem;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::{ENTRY_BYTES, MEMORY, Outlook, Rules, Walk};
use crate::{Count, NodeId};

/// The steps after which a count is given up. It is a number of steps rather than a time, so that the same
/// graph always gives the same answer. They take about half a second.
const WORK: u64 = 150_000_000;

/// What a step of the path costs, and what a look-up does, beside a step of a survey.
const STEP_WORK: u64 = 4;
const LOOK_UP_WORK: u64 = 32;

/// The longest path that is followed.
const LONGEST: usize = 1 << 20;

/// A path whose ways on are being counted.
struct Pending {
    length: usize,
    description: Box<[u32]>,
    /// What had been counted before it.
    earlier: BigUint,
}

/// Adds up the requirements from each start that it is given.
pub(crate) struct Counter<'a, R> {
    pub(crate) walk: Walk<'a, R>,
    known: FxHashMap<Box<[u32]>, BigUint>,
    known_bytes: usize,
    pending: Vec<Pending>,
    sum: BigUint,
    gave_up: bool,
}

impl<'a, R: Rules> Counter<'a, R> {
    pub(crate) fn new(walk: Walk<'a, R>) -> Self {
        let (known, pending) = Default::default();
        Self { walk, known, known_bytes: 0, pending, sum: BigUint::ZERO, gave_up: false }
    }

    pub(crate) fn count_from(&mut self, start: NodeId) {
        self.descend(start);
        while !self.walk.path.is_empty() {
            match self.walk.next_untried() {
                Some(next) if !self.gave_up => self.descend(next),
                _ => self.ascend(),
            }
        }
    }

    /// Counts from each of `starts`, and gives the total.
    pub(crate) fn count(mut self, starts: impl Iterator<Item = NodeId>) -> Count {
        starts.for_each(|start| self.count_from(start));
        self.total()
    }

    /// Drops what is known, for rules that have changed.
    pub(crate) fn forget(&mut self) {
        self.known = FxHashMap::default();
        self.known_bytes = 0;
    }

    pub(crate) fn total(self) -> Count {
        Count::new(self.sum, !self.gave_up)
    }

    fn descend(&mut self, node: NodeId) {
        self.walk.survey.work += STEP_WORK;
        self.gave_up |= self.walk.survey.work > WORK || self.walk.path.len() > LONGEST;
        let found = self.walk.advance(node);
        if found > 0 {
            self.sum += found;
        }
        if !self.walk.may_go_on() || !self.must_search_on() {
            self.walk.retreat();
        }
    }

    /// Counts the ways on at once if they are known.
    fn must_search_on(&mut self) -> bool {
        match self.walk.describe() {
            Outlook::Unshared => return true,
            Outlook::Hopeless => return false,
            Outlook::Described => self.walk.survey.work += LOOK_UP_WORK,
        }
        let description = self.walk.survey.description.as_slice();
        if let Some(count) = self.known.get(description) {
            self.sum += count;
            return false;
        }
        let (length, earlier) = (self.walk.path.len(), mem::take(&mut self.sum));
        self.pending.push(Pending { length, description: description.into(), earlier });
        true
    }

    fn ascend(&mut self) {
        let length = self.walk.path.len();
        if let Some(Pending { description, earlier, .. }) = self.pending.pop_if(|top| top.length == length) {
            let count = mem::replace(&mut self.sum, earlier);
            self.sum += &count;
            if self.known_bytes > MEMORY {
                self.forget();
            }
            self.known_bytes += ENTRY_BYTES + size_of_val(&*description) + count.bits() as usize / 8;
            self.known.insert(description, count);
        }
        self.walk.retreat();
    }
}
