//! A short sketch of a body, from which to tell how alike two bodies are.
//!
//! It is a one-permutation MinHash of the body's words and pairs of words. Layout, comments and
//! punctuation, which rustfmt changes, play no part. Baselines store it, so it must never change.

use std::fmt;
use std::str::FromStr;

use twox_hash::XxHash3_64;

const BINS: usize = 64;

/// For each bin, four bits of the least hash that fell into it, or 0 if none did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint([u8; BINS]);

pub(crate) fn hash(word: &str) -> u64 {
    XxHash3_64::oneshot(word.as_bytes())
}

impl Fingerprint {
    /// The sketch of the words that have these [`hash`]es.
    pub(crate) fn of(words: &[u64]) -> Self {
        let pairs =
            words.windows(2).map(|pair| XxHash3_64::oneshot_with_seed(pair[0], &pair[1].to_le_bytes()));
        let mut least = [u64::MAX; BINS];
        for feature in words.iter().copied().chain(pairs) {
            let bin = &mut least[feature as usize % BINS];
            *bin = feature.min(*bin);
        }
        Self(least.map(|least| if least == u64::MAX { 0 } else { (least / BINS as u64 % 15) as u8 + 1 }))
    }

    /// An estimate of the share of their words and pairs that two bodies have in common, in percent.
    pub(crate) fn likeness(&self, other: &Self) -> u32 {
        let (mut used, mut shared, mut equal) = (0_u8, 0_u8, 0_u8);
        for (&a, &b) in self.0.iter().zip(&other.0) {
            used += u8::from(a | b != 0);
            shared += u8::from(a.min(b) != 0);
            equal += u8::from(a != 0) & u8::from(a == b);
        }
        // One in 15 of the bins that both use agrees by chance.
        let beyond_chance = (15 * u32::from(equal)).saturating_sub(shared.into());
        (100 * beyond_chance).checked_div(14 * u32::from(used)).unwrap_or(100)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|bin| write!(f, "{bin:x}"))
    }
}

impl FromStr for Fingerprint {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let bins: Option<Vec<_>> = text.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect();
        bins.and_then(|bins| bins.try_into().ok()).map(Self).ok_or(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn likeness_is_near_the_true_share() {
        let mut random = fastrand::Rng::with_seed(1);
        let features = |words: &[u64]| -> HashSet<Vec<u64>> {
            words.windows(1).chain(words.windows(2)).map(<[u64]>::to_vec).collect()
        };
        let mut total_error = 0;
        for _ in 0..200 {
            let old: Vec<_> = (0..random.usize(30..300)).map(|_| random.u64(..)).collect();
            let kept = random.f64();
            let new: Vec<_> =
                old.iter().map(|&word| if random.f64() < kept { word } else { !word }).collect();
            let (a, b) = (features(&old), features(&new));
            let share = 100 * a.intersection(&b).count() / a.union(&b).count();
            let error = Fingerprint::of(&old).likeness(&Fingerprint::of(&new)).abs_diff(share as u32);
            assert!(error <= 25, "{error} off {share}");
            total_error += error;
        }
        assert!(total_error / 200 <= 5);
    }
}
