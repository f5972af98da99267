//! Numbers of requirements, which can be far too large to list.

use std::fmt;
use std::iter::Sum;

use num_bigint::BigUint;

/// How many there are of something.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    /// Just so many.
    Exact(BigUint),
    /// Counting was given up, having found so many.
    AtLeast(BigUint),
}

impl Count {
    /// `number`, as an exact count or a lower bound.
    pub fn new(number: impl Into<BigUint>, is_exact: bool) -> Self {
        if is_exact { Self::Exact(number.into()) } else { Self::AtLeast(number.into()) }
    }

    /// The count, or its lower bound.
    pub fn number(&self) -> &BigUint {
        let (Self::Exact(number) | Self::AtLeast(number)) = self;
        number
    }

    /// Whether [`number`](Self::number) is the count itself.
    pub fn is_exact(&self) -> bool {
        matches!(self, Self::Exact(_))
    }

    /// The count, if it is exact and fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(self.number()).ok().filter(|_| self.is_exact())
    }
}

impl From<usize> for Count {
    fn from(number: usize) -> Self {
        Self::Exact(number.into())
    }
}

/// A sum is exact only if each of its terms is.
impl<'a> Sum<&'a Self> for Count {
    fn sum<I: Iterator<Item = &'a Self>>(counts: I) -> Self {
        let mut is_exact = true;
        let total: BigUint = counts.inspect(|count| is_exact &= count.is_exact()).map(Self::number).sum();
        Self::new(total, is_exact)
    }
}

/// Writes `13` or `at least 13`.
impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(number) => number.fmt(f),
            Self::AtLeast(number) => f.pad(&format!("at least {number}")),
        }
    }
}
