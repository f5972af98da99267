//! A hash that is the same on every machine and in every release.

use twox_hash::XxHash3_64;

pub(crate) fn hash<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> u64 {
    parts.into_iter().fold(0, |seed, part| XxHash3_64::oneshot_with_seed(seed, part.as_ref()))
}

/// [`hash`] as sixteen digits.
pub(crate) fn digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    format!("{:016x}", hash(parts))
}
