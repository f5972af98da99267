//! Code that has passed from one function to another.
//!
//! To split a long function, or to wrap its body in a closure, makes nothing worse. But the function keeps
//! its name and so its pair, and the part that has its branches now would look new.

use std::collections::HashMap;

use super::{Family, RENAMED, SAME_PATH};
use crate::Record;
use crate::fingerprint::hash;
use crate::name::owner_name;

/// The most namesakes that one function's code is looked for in.
const MOST_NAMESAKES: usize = 256;

/// Improves on the pairs `earlier`, by holding a function that took over another's branches to that one.
pub(super) fn inherit(old: &[&Record], new: &[&Record], earlier: Vec<Option<usize>>) -> Vec<Option<usize>> {
    let mut later = vec![None; old.len()];
    let mut heirs = Heirs { old, new, earlier, grown: HashMap::new(), families: HashMap::new() };
    for (at, record) in new.iter().enumerate() {
        if let Some(before) = heirs.earlier[at] {
            later[before] = Some(at);
        }
        heirs.families.entry(Family::of(record)).or_default().push(at);
        // One that has a past of its own is held to that, whoever calls it.
        if heirs.earlier[at].is_none() && heirs.has_grown(at) {
            heirs.grown.entry(hash(owner_name(&record.path))).or_default().push(at);
        }
    }
    heirs.find_inlined(&later);
    for (giver, now) in later.into_iter().enumerate() {
        heirs.find_extracted(giver, now);
    }
    heirs.earlier
}

struct Heirs<'a> {
    old: &'a [&'a Record],
    new: &'a [&'a Record],
    earlier: Vec<Option<usize>>,
    /// The functions that have branches and no past, by the hash of their name.
    grown: HashMap<u64, Vec<usize>>,
    families: HashMap<Family<'a>, Vec<usize>>,
}

impl Heirs<'_> {
    fn allowance(&self, at: usize) -> u32 {
        self.earlier[at].map_or(1, |before| self.old[before].measure.complexity)
    }

    fn has_grown(&self, at: usize) -> bool {
        self.new[at].measure.complexity > self.allowance(at)
    }

    /// A wrapper that now has the body of the function that it used to call, which is gone.
    fn find_inlined(&mut self, later: &[Option<usize>]) {
        let gone = (0..self.old.len()).filter(|&at| later[at].is_none() && !self.old[at].is_anonymous());
        let mut gone: HashMap<_, _> =
            gone.map(|at| ((&self.old[at].file, hash(owner_name(&self.old[at].path))), at)).collect();
        for at in 0..self.new.len() {
            let Some(wrapper) = self.earlier[at].filter(|_| self.has_grown(at)).map(|at| self.old[at]) else {
                continue;
            };
            let mut called = wrapper.calls.iter().map(|call| (&wrapper.file, call.name));
            let fits = |&giver: &usize| wrapper.calls(self.old[giver]) && self.fits(giver, at, RENAMED);
            if let Some(key) = called.find(|key| gone.get(key).is_some_and(fits)) {
                self.earlier[at] = gone.remove(&key);
            }
        }
    }

    /// Shares out the branches that `giver`, which is `now` if it still exists, has lost.
    fn find_extracted(&mut self, giver: usize, now: Option<usize>) {
        let kept = now.map_or(1, |now| self.new[now].measure.complexity);
        let mut lost = self.old[giver].measure.complexity.saturating_sub(kept);
        if lost == 0 {
            return;
        }
        for heir in self.within_reach(giver, now) {
            // It must have got most of what it gained from the giver, or a copy could pass as a part.
            let gained = self.new[heir].measure.complexity.saturating_sub(1);
            if self.has_grown(heir) && 2 * lost > gained && self.fits(giver, heir, SAME_PATH) {
                self.earlier[heir] = Some(giver);
                lost = lost.saturating_sub(gained);
            }
        }
    }

    /// The members of the giver's family, and the functions that they call, the most complex first.
    fn within_reach(&self, giver: usize, now: Option<usize>) -> Vec<usize> {
        let home = now.map_or(self.old[giver], |now| self.new[now]);
        let members = self.families.get(&Family::of(home)).into_iter().flatten().take(MOST_NAMESAKES);
        let named = members.clone().map(|&member| self.new[member]).flat_map(|caller| {
            let namesakes = caller.calls.iter().filter_map(|call| self.grown.get(&call.name));
            namesakes
                .flat_map(|all| all.iter().take(MOST_NAMESAKES))
                .filter(|&&at| caller.calls(self.new[at]))
        });
        // A function that calls itself does not reach its `#[cfg]` twin.
        let named = named.filter(|&&at| (&self.new[at].file, &self.new[at].path) != (&home.file, &home.path));
        let mut found: Vec<_> = members.chain(named).copied().collect();
        found.sort_unstable_by_key(|&at| (std::cmp::Reverse(self.new[at].measure.complexity), at));
        found.dedup();
        found
    }

    fn fits(&self, giver: usize, heir: usize, floor: u32) -> bool {
        let likeness = |at: usize| self.old[at].body.likeness(&self.new[heir].body);
        self.old[giver].measure.complexity > self.allowance(heir)
            && likeness(giver) >= floor
            && self.earlier[heir].is_none_or(|own| likeness(giver) > likeness(own))
    }
}
