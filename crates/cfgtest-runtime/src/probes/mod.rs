//! The functions that probes call.
//!
//! Each takes the recorder after its operand, so that probes inside the operand can borrow it first. Tests are
//! built without optimisation and this crate with it, so little is inlined: in the tests it would be slow, and
//! would enlarge their stack frames.

mod automaton;
mod log;
mod peek;
mod record;
mod slots;
mod table;

use std::thread::panicking;

#[doc(hidden)]
pub use self::automaton::ENTRIES;
use self::automaton::Window;
pub use self::peek::Peek;
pub use self::record::{Code, Record, RecordKind, Role, as_key, entry_slot};

/// Follows one call of a function. Dropping it notes the exit, unless a panic or a cancellation is the cause.
pub struct Recorder {
    #[doc(hidden)]
    pub window: &'static Window,
    /// The id of all probes so far, or 0 if they are not followed. Its lowest bits say when a drop is an exit.
    #[doc(hidden)]
    pub trace: u64,
}

/// [`hit`] with no call, for code that may be hot. `$slot` is [`Code::slot`].
///
/// Without optimisation a call takes twice as long as this, and an inlined function takes 80 bytes of stack.
#[macro_export]
macro_rules! step {
    ($recorder:ident, $slot:tt, $code:literal) => {
        // SAFETY: see `Slots`.
        unsafe {
            match $recorder.window.next.plain.$slot.last.0 {
                $code => $recorder.window = $recorder.window.next.plain.$slot,
                _ => $crate::miss(&mut $recorder, $code),
            }
        }
    };
}

/// Declares `$recorder` as [`enter`] would make it, with no call. `$slot` is [`entry_slot`].
#[macro_export]
macro_rules! start {
    ($recorder:ident, $slot:expr, $key:expr) => {
        // SAFETY: see `Slots`.
        let mut $recorder = $crate::Recorder { window: unsafe { $crate::ENTRIES.plain[$slot] }, trace: 0 };
        if $recorder.window.id != $key {
            $crate::correct_start(&mut $recorder, $key);
        }
    };
}

const EXIT_UNLESS_PANICKING: u64 = 0;
const EXIT_ALWAYS: u64 = 1;
/// A future may be dropped at any `.await`.
const EXIT_NEVER: u64 = 2;
const EXIT_BITS: u64 = 3;
const TRACE_LOST: u64 = 4;

/// Starts a call of the function `key`, which [`as_key`] has made.
#[inline(never)]
pub fn enter(key: u64) -> Recorder {
    Recorder { window: Window::entry(key), trace: usual_exit() }
}

/// Takes back a wrong guess of [`start!`].
#[doc(hidden)]
#[inline(never)]
pub fn correct_start(recorder: &mut Recorder, key: u64) {
    (recorder.window, recorder.trace) = (Window::entry(key), usual_exit());
}

/// Like [`enter`], and also follows the call's whole trace. A function must always use the same of the two.
#[inline(never)]
pub fn enter_traced(key: u64) -> Recorder {
    Recorder { window: Window::entry(key), trace: key | usual_exit() }
}

/// Notes that the probe `code` fired. Gives `true`, so that it can be joined to a condition with `&&`.
#[inline(never)]
pub fn hit(recorder: &mut Recorder, code: u64) -> bool {
    recorder.step(code, true)
}

/// Notes the probe `code` if `value` is false, and the next if it is true.
#[inline(never)]
pub fn cond(value: bool, recorder: &mut Recorder, code: u64) -> bool {
    recorder.step(code + u64::from(value), value)
}

/// Notes the probe `code`, which [`step!`] did not find in its slot.
#[doc(hidden)]
#[inline(never)]
pub fn miss(recorder: &mut Recorder, code: u64) {
    recorder.step_slowly(Code(code), true);
}

crate::passing_probes!();

/// From here on the call may be cancelled, so dropping the recorder is no exit.
#[inline(never)]
pub fn may_cancel(recorder: &mut Recorder) {
    recorder.set_exit(EXIT_NEVER);
}

/// Undoes [`may_cancel`] once `value` has been computed.
pub fn finishing<T>(value: T, recorder: &mut Recorder) -> T {
    recorder.set_exit(usual_exit());
    value
}

/// A written panic is about to start, so dropping the recorder is an exit in any case.
#[inline(never)]
pub fn doomed(recorder: &mut Recorder) {
    recorder.set_exit(EXIT_ALWAYS);
}

/// A call that starts in the midst of a panic, from a destructor, also ends in it.
///
/// [`start!`] does not ask, and need not. An exit is new only after a new step, which asks, or where an earlier call
/// panicked, which makes every later one ask.
#[inline(never)]
fn usual_exit() -> u64 {
    if panicking() { EXIT_ALWAYS } else { EXIT_UNLESS_PANICKING }
}

impl Recorder {
    /// Handing `result` through lets the slow way be a tail call, so that the quick one needs no stack frame.
    #[inline(always)]
    fn step(&mut self, code: u64, result: bool) -> bool {
        let next = self.window.guess(Code(code));
        if next.last.0 != code {
            return self.step_slowly(Code(code), result);
        }
        self.window = next;
        result
    }

    #[cold]
    #[inline(never)]
    fn step_slowly(&mut self, probe: Code, result: bool) -> bool {
        if self.trace & EXIT_BITS == EXIT_UNLESS_PANICKING && panicking() {
            self.set_exit(EXIT_ALWAYS);
        }
        let trace = self.trace & !EXIT_BITS;
        if trace > TRACE_LOST {
            self.trace =
                self.trace & EXIT_BITS | self.window.extend_trace(trace, probe).unwrap_or(TRACE_LOST);
        }
        self.window = self.window.step(probe, trace != 0);
        result
    }

    #[inline(never)]
    fn set_exit(&mut self, exit: u64) {
        self.trace = self.trace & !EXIT_BITS | exit;
    }

    #[cold]
    #[inline(never)]
    fn exit_slowly(&mut self) {
        let exit = self.trace & EXIT_BITS;
        if exit == EXIT_ALWAYS || exit == EXIT_UNLESS_PANICKING && !panicking() {
            self.step(Code::EXIT.0, true);
        } else if exit == EXIT_UNLESS_PANICKING {
            self.window.forget_entry();
        }
    }
}

impl Drop for Recorder {
    /// If this exit was seen before, it does not matter whether this drop is one.
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: see `Slots`.
        if unsafe { self.window.next.plain.1 }.last.0 != Code::EXIT.0 {
            self.exit_slowly();
        }
    }
}
