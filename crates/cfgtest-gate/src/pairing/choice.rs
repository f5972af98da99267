//! The best pairs among functions that their names cannot tell apart.

use std::cmp::Reverse;

use crate::Record;

/// A group of functions is compared all with all, unless that would take more comparisons than this.
const MOST_COMPARISONS: usize = 1 << 20;
const FEWEST_RIVALS: usize = 16;

/// Pairs `olds` with `news`, which index `old` and `new`, the most alike first and none under `floor`.
pub(super) fn best_pairs(
    olds: &mut [usize],
    news: &mut [usize],
    old: &[&Record],
    new: &[&Record],
    floor: u32,
) -> Vec<(usize, usize)> {
    let reach = (MOST_COMPARISONS / news.len().max(1)).max(FEWEST_RIVALS);
    if reach < olds.len() {
        // Each then meets only its neighbours in size.
        olds.sort_by_key(|&at| old[at].measure.complexity);
        news.sort_by_key(|&at| new[at].measure.complexity);
    }
    let mut candidates = Vec::new();
    for (n, &at) in news.iter().enumerate() {
        let middle = n * olds.len() / news.len();
        let first = middle.saturating_sub(reach / 2).min(olds.len().saturating_sub(reach));
        for o in first..olds.len().min(first + reach) {
            let likeness = old[olds[o]].body.likeness(&new[at].body);
            if likeness >= floor {
                let same_rank = o == n && olds.len() == news.len();
                candidates.push((Reverse(likeness + kinship(old[olds[o]], new[at], same_rank)), n, o));
            }
        }
    }
    candidates.sort_unstable();
    let (mut old_is_free, mut new_is_free) = (vec![true; olds.len()], vec![true; news.len()]);
    candidates.retain(|&(_, n, o)| {
        let both_free = old_is_free[o] && new_is_free[n];
        if both_free {
            (old_is_free[o], new_is_free[n]) = (false, false);
        }
        both_free
    });
    candidates.into_iter().map(|(_, n, o)| (olds[o], news[n])).collect()
}

/// What else speaks for a pair, on the scale of likeness. It decides between bodies that are much the same.
fn kinship(old: &Record, new: &Record, same_rank: bool) -> u32 {
    let signs = [
        (old.path == new.path, 15),
        (old.cfgs == new.cfgs, 15),
        (old.file == new.file, 10),
        (old.file.rsplit('/').next() == new.file.rsplit('/').next(), 10),
        (same_rank, 8),
        (new.measure.complexity <= old.measure.complexity, 2),
    ];
    signs.into_iter().filter_map(|(holds, weight)| holds.then_some(weight)).sum()
}
