//! Tells what `?` will do with a value, without taking it.

use std::ops::ControlFlow;
use std::task::Poll;

/// A type that `?` works on.
///
/// The common ones match rather than call, since they are compiled into unoptimised code.
pub trait Peek {
    /// Whether `?` goes on rather than returns.
    fn goes_on(&self) -> bool;
}

#[allow(clippy::redundant_pattern_matching)]
impl<T> Peek for Option<T> {
    #[inline(always)]
    fn goes_on(&self) -> bool {
        matches!(self, Some(_))
    }
}

#[allow(clippy::redundant_pattern_matching)]
impl<T, E> Peek for Result<T, E> {
    #[inline(always)]
    fn goes_on(&self) -> bool {
        matches!(self, Ok(_))
    }
}

impl<B, C> Peek for ControlFlow<B, C> {
    fn goes_on(&self) -> bool {
        self.is_continue()
    }
}

impl<T, E> Peek for Poll<Result<T, E>> {
    fn goes_on(&self) -> bool {
        !matches!(self, Poll::Ready(Err(_)))
    }
}

impl<T, E> Peek for Poll<Option<Result<T, E>>> {
    fn goes_on(&self) -> bool {
        !matches!(self, Poll::Ready(Some(Err(_))))
    }
}

/// Defines the probes that hand a value through, in terms of the `Recorder`, `Peek`, `hit` and `cond` in scope.
#[doc(hidden)]
#[macro_export]
macro_rules! passing_probes {
    () => {
        /// [`cond`] for whether `?` goes on with `value`.
        pub fn tried<T: Peek>(value: T, recorder: &mut Recorder, code: u64) -> T {
            cond(value.goes_on(), recorder, code);
            value
        }

        /// [`cond`] for whether `ready!` goes on with `value`.
        pub fn polled<T>(
            value: std::task::Poll<T>,
            recorder: &mut Recorder,
            code: u64,
        ) -> std::task::Poll<T> {
            cond(value.is_ready(), recorder, code);
            value
        }

        /// Notes the probe `code` once `value` has been computed.
        pub fn pass<T>(value: T, recorder: &mut Recorder, code: u64) -> T {
            hit(recorder, code);
            value
        }
    };
}
