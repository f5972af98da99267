//! The functions that probes call.
//!
//! Each takes the recorder after its operand, so that probes inside the operand can borrow it first. Those that
//! are not generic are never inlined: tests are built without optimisation, and this crate with it.

mod automaton;
mod log;
mod peek;
mod record;
mod table;

use std::task::Poll;
use std::thread::panicking;

use self::automaton::Window;
pub use self::peek::Peek;
pub use self::record::{Code, Record, RecordKind, Role};

/// Follows one call of a function. Dropping it notes the exit, unless a panic or a cancellation is the cause.
pub struct Recorder {
    window: &'static Window,
    exit: Exit,
    /// The id of all probes so far, or 0 if they are not followed.
    trace: u64,
}

/// When dropping a recorder means that the call reached its exit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    UnlessPanicking,
    Always,
    /// A future may be dropped at any `.await`.
    Never,
}

impl Exit {
    /// A call that starts in the midst of a panic, from a destructor, also ends in it.
    #[inline(always)]
    fn now() -> Self {
        if panicking() { Self::Always } else { Self::UnlessPanicking }
    }
}

/// Starts a call of the function `key`, which is not 0.
#[inline(never)]
pub fn enter(key: u64) -> Recorder {
    match Window::known_entry(key) {
        Some(window) => Recorder { window, exit: Exit::now(), trace: 0 },
        None => enter_first(key),
    }
}

#[cold]
#[inline(never)]
fn enter_first(key: u64) -> Recorder {
    Recorder { window: Window::entry(key), exit: Exit::now(), trace: 0 }
}

/// Like [`enter`], and also follows the call's whole trace.
#[inline(never)]
pub fn enter_traced(key: u64) -> Recorder {
    let mut recorder = enter(key);
    recorder.trace = key;
    recorder
}

/// Notes that the probe `code` fired. Gives `true`, so that it can be joined to a condition with `&&`.
#[inline(never)]
pub fn hit(recorder: &mut Recorder, code: u64) -> bool {
    recorder.step(Code(code), true)
}

/// Notes the probe `code` if `value` is false, and the next if it is true.
#[inline(never)]
pub fn cond(value: bool, recorder: &mut Recorder, code: u64) -> bool {
    recorder.step(Code(code + u64::from(value)), value)
}

/// [`cond`] for whether `?` goes on with `value`.
pub fn tried<T: Peek>(value: T, recorder: &mut Recorder, code: u64) -> T {
    cond(value.goes_on(), recorder, code);
    value
}

/// [`cond`] for whether `ready!` goes on with `value`.
pub fn polled<T>(value: Poll<T>, recorder: &mut Recorder, code: u64) -> Poll<T> {
    cond(value.is_ready(), recorder, code);
    value
}

/// Notes the probe `code` once `value` has been computed.
pub fn pass<T>(value: T, recorder: &mut Recorder, code: u64) -> T {
    hit(recorder, code);
    value
}

/// From here on the call may be cancelled, so dropping the recorder is no exit.
#[inline(never)]
pub fn may_cancel(recorder: &mut Recorder) {
    recorder.exit = Exit::Never;
}

/// Undoes [`may_cancel`] once `value` has been computed.
pub fn finishing<T>(value: T, recorder: &mut Recorder) -> T {
    recorder.exit = Exit::now();
    value
}

/// A written panic is about to start, so dropping the recorder is an exit in any case.
#[inline(never)]
pub fn doomed(recorder: &mut Recorder) {
    recorder.exit = Exit::Always;
}

impl Recorder {
    /// Handing `result` through lets the slow way be a tail call, so that the quick one needs no stack frame.
    #[inline(always)]
    fn step(&mut self, probe: Code, result: bool) -> bool {
        match self.window.known_step(probe) {
            Some(next) if self.trace == 0 => {
                self.window = next;
                result
            }
            _ => self.slow_step(probe, result),
        }
    }

    #[cold]
    #[inline(never)]
    fn slow_step(&mut self, probe: Code, result: bool) -> bool {
        if self.trace != 0 {
            self.trace = self.window.extend_trace(self.trace, probe).unwrap_or(0);
        }
        self.window = self.window.step(probe);
        result
    }
}

impl Drop for Recorder {
    #[inline(never)]
    fn drop(&mut self) {
        if self.exit == Exit::UnlessPanicking && !panicking() || self.exit == Exit::Always {
            self.step(Code::EXIT, true);
        }
    }
}
