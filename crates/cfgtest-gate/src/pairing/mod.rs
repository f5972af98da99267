//! Which old function each new one is.
//!
//! Pairs are made in rounds, from the surest evidence to the weakest: the further a function is from its
//! old name and place, the more alike its body must be. An old function is used up by its first pair, so
//! the original keeps its past and a copy has none.

mod choice;
mod heirs;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use crate::Record;
use crate::name::{owner, owner_name, unnumbered, without_generics};

/// How alike, in percent, two bodies must be when the paths agree but the file or the `#[cfg]` does not.
const SAME_PATH: u32 = 25;
/// When only the last name agrees.
const SAME_NAME: u32 = 40;
/// When nothing else agrees.
const RENAMED: u32 = 60;

/// For each of `new`, the index in `old` of the function whose numbers it is held to.
///
/// `old` may hold offenders only, as a baseline does. `new` must then also hold, from each file of `old`,
/// the functions of the same [`owner_name`]. Within a file, both must be in source order.
pub fn pair(old: &[&Record], new: &[&Record]) -> Vec<Option<usize>> {
    let mut pairing = Pairing {
        old,
        new,
        earlier: vec![None; new.len()],
        is_free: vec![true; old.len()],
        is_barred: vec![false; new.len()],
    };
    pairing.round(SAME_PATH, |record| (!record.is_anonymous()).then(|| Family::of(record)));
    let moved = pairing.follow_untouched();
    pairing.round(0, |record| {
        let (family, is_anonymous) = (Family::of(record), record.is_anonymous());
        (!is_anonymous || !moved.contains(&family)).then_some((family, is_anonymous))
    });
    pairing.keep_closures_at_home(&moved);
    // What stands where a function has left may be that function, grown. No mere likeness excuses it.
    pairing.is_barred =
        new.iter().map(|new| !new.is_anonymous() && moved.contains(&Family::of(new))).collect();
    let path = |record: &Record| unnumbered(owner(&record.path));
    pairing.round(SAME_PATH, |record| Some((&record.file, path(record), record.is_anonymous())));
    pairing.round(SAME_PATH, |record| Some((without_generics(&path(record)), record.is_anonymous())));
    pairing.round(SAME_NAME, |record| Some(owner_name(&record.path)));
    // Bodies with no branch are too much alike to be told apart.
    pairing.round(RENAMED, |record| (record.measure.complexity > 1).then_some(()));
    heirs::inherit(old, new, pairing.earlier)
}

/// Whether [`pair`] could ever hold `new` to `old` from another file.
pub fn may_come_from(new: &Record, old: &Record) -> bool {
    old.body.likeness(&new.body) >= SAME_PATH
}

/// A named function together with its closures and async blocks.
#[derive(PartialEq, Eq, Hash)]
struct Family<'a> {
    file: &'a str,
    owner: String,
    cfgs: &'a [String],
}

impl<'a> Family<'a> {
    fn of(record: &'a Record) -> Self {
        Self { file: &record.file, owner: unnumbered(owner(&record.path)), cfgs: &record.cfgs }
    }
}

struct Pairing<'a> {
    old: &'a [&'a Record],
    new: &'a [&'a Record],
    earlier: Vec<Option<usize>>,
    is_free: Vec<bool>,
    /// The new functions that are to have no past.
    is_barred: Vec<bool>,
}

impl<'a> Pairing<'a> {
    /// Pairs what is still free, has the same key, and is at least `floor` percent alike.
    fn round<K: Hash + Eq>(&mut self, floor: u32, key: impl Fn(&'a Record) -> Option<K>) {
        // Untouched functions go first, which leaves few to be compared with each other.
        self.pair_groups(floor, |record| Some((key(record)?, record.body, record.measure.complexity)));
        self.pair_groups(floor, key);
    }

    fn pair_groups<K: Hash + Eq>(&mut self, floor: u32, key: impl Fn(&'a Record) -> Option<K>) {
        let mut groups = HashMap::<K, (Vec<usize>, Vec<usize>)>::new();
        let free = (0..self.old.len()).filter(|&at| self.is_free[at]);
        for (key, at) in free.filter_map(|at| Some((key(self.old[at])?, at))) {
            groups.entry(key).or_default().0.push(at);
        }
        for at in (0..self.new.len()).filter(|&at| self.earlier[at].is_none() && !self.is_barred[at]) {
            if let Some((_, members)) = key(self.new[at]).and_then(|key| groups.get_mut(&key)) {
                members.push(at);
            }
        }
        // No function is in two groups, so their order makes no difference.
        for (mut olds, mut news) in groups.into_values() {
            while !olds.is_empty() && !news.is_empty() {
                for (old, new) in choice::best_pairs(&mut olds, &mut news, self.old, self.new, floor) {
                    (self.is_free[old], self.earlier[new]) = (false, Some(old));
                }
                if floor > 0 {
                    break;
                }
                // With no floor any pair will do, and in a huge group those that are left have not all met.
                olds.retain(|&at| self.is_free[at]);
                news.retain(|&at| self.earlier[at].is_none());
            }
        }
    }

    /// Pairs functions with the very same body, wherever they are. Returns the families that they have left.
    fn follow_untouched(&mut self) -> HashSet<Family<'a>> {
        let was_free = self.is_free.clone();
        self.pair_groups(0, |record| {
            let complexity = record.measure.complexity;
            (complexity > 1 && !record.is_anonymous()).then_some((record.body, complexity))
        });
        let taken = (0..self.old.len()).filter(|&at| was_free[at] && !self.is_free[at]);
        taken.map(|at| Family::of(self.old[at])).collect()
    }

    /// A closure that is gone from a function that is still there gives no other function's closure a past.
    fn keep_closures_at_home(&mut self, moved: &HashSet<Family<'a>>) {
        let living: HashSet<_> = self
            .new
            .iter()
            .map(|record| Family::of(record))
            .filter(|family| !moved.contains(family))
            .collect();
        for (record, is_free) in self.old.iter().zip(&mut self.is_free) {
            *is_free &= !(record.is_anonymous() && living.contains(&Family::of(record)));
        }
    }
}
