//! What probes call. Those that follow control flow are the ones that `cfgtest-runtime` has.

use std::any::type_name;
use std::thread::panicking;

use crate::compared::Raw;
use crate::recorder::with_active;
use crate::{Code, Peek};

/// Follows one call of a function.
pub struct Recorder(Option<Frame>);

struct Frame {
    function: usize,
    mark: usize,
    /// It started in the midst of a panic, from a destructor, and so also ends in it.
    in_panic: bool,
}

/// Starts a call of the function `key`.
#[inline(never)]
pub fn enter(key: u64) -> Recorder {
    let frame = |(function, mark)| Frame { function, mark, in_panic: panicking() };
    Recorder(with_active(|recorder| recorder.enter(key)).map(frame))
}

/// Notes that the probe `code` fired.
#[inline(never)]
pub fn hit(recorder: &mut Recorder, code: u64) -> bool {
    if let Some(frame) = &recorder.0 {
        with_active(|recorder| recorder.step(frame.function, Code(code)));
    }
    true
}

/// Notes the probe `code` if `value` is false, and the next if it is true.
#[inline]
pub fn cond(value: bool, recorder: &mut Recorder, code: u64) -> bool {
    hit(recorder, code + u64::from(value));
    value
}

crate::passing_probes!();

/// A written panic is about to start.
pub fn doomed(recorder: &mut Recorder) {
    if let Some(frame) = &mut recorder.0 {
        frame.in_panic = true;
    }
}

impl Drop for Recorder {
    #[inline(never)]
    fn drop(&mut self) {
        if let Some(frame) = &self.0 {
            with_active(|recorder| {
                recorder.leave(frame.function, frame.mark, frame.in_panic || !panicking())
            });
        }
    }
}

/// Notes an operand where it stands. `side` is twice the number of its comparison, plus 1 on the right.
#[inline]
pub fn operand<T: ?Sized>(value: &T, side: usize) -> &T {
    let raw =
        Raw { type_name: type_name::<T>(), address: (value as *const T).cast(), size: size_of_val(value) };
    // SAFETY: `raw` describes `value`.
    unsafe { note(raw, side) };
    value
}

/// [`operand`] for one that is passed on by value.
#[inline]
pub fn moved<T>(value: T, side: usize) -> T {
    operand(&value, side);
    value
}

#[inline(never)]
unsafe fn note(raw: Raw, side: usize) {
    with_active(|recorder| recorder.comparisons.record(side / 2, side % 2, raw, recorder.context));
}
