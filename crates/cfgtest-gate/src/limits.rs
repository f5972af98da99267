//! What is measured of a function, and how much of it is too much.

use cfgtest_graph::{BigUint, Count};
use cfgtest_syntax::{Directive, Function, NodeKind, TestKind};

use crate::Record;

/// The numbers of one function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Measure {
    /// Its cyclomatic complexity, with no discount.
    pub complexity: u32,
    /// How many of its tests are match arms after the first.
    pub later_arms: u32,
    /// How many are `?`.
    pub tries: u32,
    /// Its prime paths, if they were counted.
    pub prime_paths: Option<Count>,
}

impl Measure {
    /// The complexity of `function`. Its prime paths are left to those who need them.
    pub fn of(function: &Function) -> Self {
        let count =
            |kind| function.kinds.iter().filter(|found| **found == NodeKind::Test(kind)).count() as u32;
        Self {
            complexity: function.predicates() as u32 + 1,
            later_arms: count(TestKind::LaterArm),
            tries: count(TestKind::Try),
            prime_paths: None,
        }
    }
}

/// What the gate leaves out of a function's complexity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Discounts {
    /// A `match` counts once, however many arms it has.
    pub matches: bool,
    /// A `?` does not count.
    pub tries: bool,
}

impl Discounts {
    /// The complexity that is held to the limit.
    pub fn complexity(self, measure: &Measure) -> u32 {
        let off = |kind, count: u32| if self.counts(kind) { 0 } else { count };
        measure.complexity - off(TestKind::LaterArm, measure.later_arms) - off(TestKind::Try, measure.tries)
    }

    /// Whether a test of this kind adds to that complexity.
    pub fn counts(self, kind: TestKind) -> bool {
        !(self.matches && kind == TestKind::LaterArm || self.tries && kind == TestKind::Try)
    }
}

/// The most that a function may measure. A limit itself passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The limit of its complexity.
    pub complexity: u32,
    /// The limit of its prime paths, if there is one.
    pub prime_paths: Option<u64>,
    /// What its complexity leaves out.
    pub discounts: Discounts,
}

impl Default for Limits {
    fn default() -> Self {
        Self { complexity: 15, prime_paths: None, discounts: Discounts::default() }
    }
}

/// A number that has a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// Cyclomatic complexity, less any discounts.
    Complexity,
    /// The number of prime paths.
    PrimePaths,
}

/// A number that does not pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breach {
    /// Which number.
    pub metric: Metric,
    /// What it is.
    pub value: Count,
    /// Its limit.
    pub limit: u64,
    /// What it was, if that is known.
    pub before: Option<Count>,
    /// It is known to be too high. Otherwise counting gave up before that could be told.
    pub certain: bool,
}

impl Limits {
    /// The limits of a function with this directive, or `None` if it is to be ignored.
    pub fn under(self, directive: Option<Directive>) -> Option<Self> {
        match directive {
            None => Some(self),
            Some(Directive::MaxComplexity(complexity)) => Some(Self { complexity, ..self }),
            Some(Directive::Ignore) => None,
        }
    }

    /// Whether `measure` is known to be within the limits.
    pub fn admit(&self, measure: &Measure) -> bool {
        self.excesses(measure).next().is_none()
    }

    /// The numbers of `now` that are over their limit and higher than they were `before`.
    pub fn breaches(&self, now: &Record, before: Option<&Record>) -> Vec<Breach> {
        let is_unchanged = before.is_some_and(|before| before.is_unchanged_in(now));
        let breach = |(metric, value, limit): (Metric, Count, u64)| {
            let before = before.and_then(|before| self.value(metric, &before.measure));
            let is_over = *value.number() > BigUint::from(limit);
            let rose = before.as_ref().map_or(Some(true), |before| is_higher(&value, before));
            let passes = is_over && (rose == Some(false) || rose.is_none() && is_unchanged);
            (!passes).then(|| Breach { metric, value, limit, before, certain: is_over && rose.is_some() })
        };
        self.excesses(&now.measure).filter_map(breach).collect()
    }

    fn excesses(&self, measure: &Measure) -> impl Iterator<Item = (Metric, Count, u64)> {
        let complexity = Some(self.complexity).filter(|limit| self.discounts.complexity(measure) > *limit);
        let exact_paths = measure.prime_paths.as_ref().and_then(Count::to_u64);
        let paths = self.prime_paths.filter(|limit| exact_paths.is_none_or(|count| count > *limit));
        [(Metric::Complexity, complexity.map(u64::from)), (Metric::PrimePaths, paths)].into_iter().filter_map(
            move |(metric, limit)| {
                limit.and_then(|limit| Some((metric, self.value(metric, measure)?, limit)))
            },
        )
    }

    fn value(&self, metric: Metric, measure: &Measure) -> Option<Count> {
        match metric {
            Metric::Complexity => Some(Count::new(self.discounts.complexity(measure), true)),
            Metric::PrimePaths => measure.prime_paths.clone(),
        }
    }
}

/// Whether `now` is higher than `before`, unless a lower bound leaves that open.
fn is_higher(now: &Count, before: &Count) -> Option<bool> {
    let higher = now.number() > before.number();
    (if higher { before } else { now }).is_exact().then_some(higher)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(count: u32, is_exact: bool, body: &str) -> Record {
        let mut record = Record::sample("a.rs", "f", 2, body);
        record.measure.prime_paths = Some(Count::new(count, is_exact));
        record
    }

    /// `None` for a pass, or else whether the breach is certain.
    fn verdict(now: &Record, before: Option<&Record>) -> Option<bool> {
        let limits = Limits { prime_paths: Some(100), ..Limits::default() };
        limits.breaches(now, before).first().map(|breach| breach.certain)
    }

    #[test]
    fn a_lower_bound_never_passes_a_limit() {
        assert_eq!(verdict(&paths(100, true, "a"), None), None);
        assert_eq!(verdict(&paths(101, true, "a"), None), Some(true));
        assert_eq!(verdict(&paths(100, false, "a"), None), Some(false));
        assert_eq!(verdict(&paths(101, false, "a"), None), Some(true));
    }

    #[test]
    fn a_lower_bound_passes_the_ratchet_only_if_the_code_is_the_same() {
        let (exact, bound) = (paths(500, true, "a b"), paths(500, false, "a b"));
        assert_eq!(verdict(&bound, Some(&bound)), None);
        assert_eq!(verdict(&paths(500, false, "c d"), Some(&bound)), Some(false));
        assert_eq!(verdict(&paths(400, true, "c d"), Some(&bound)), None);
        assert_eq!(verdict(&paths(600, true, "c d"), Some(&bound)), Some(false));
        assert_eq!(verdict(&paths(400, false, "c d"), Some(&exact)), Some(false));
        assert_eq!(verdict(&paths(600, false, "c d"), Some(&exact)), Some(true));
    }
}
