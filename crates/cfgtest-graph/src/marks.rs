//! What a search has seen.

/// A set of small numbers that is emptied in constant time, for searches that are run over and over.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    rounds: Vec<u64>,
    round: u64,
}

impl Marks {
    /// Empties the set, and makes room for the numbers below `len`.
    pub(crate) fn reset(&mut self, len: usize) {
        self.rounds.resize(len, 0);
        self.round += 1;
    }

    /// Adds `number`, and says whether it is new.
    #[inline]
    pub(crate) fn insert(&mut self, number: usize) -> bool {
        std::mem::replace(&mut self.rounds[number], self.round) != self.round
    }

    #[inline]
    pub(crate) fn contains(&self, number: usize) -> bool {
        self.rounds[number] == self.round
    }
}
