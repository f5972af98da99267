//! The file of records, and the lock under which the automaton grows.

use std::cell::{Cell, UnsafeCell};
use std::fs::{File, OpenOptions};
use std::io::{Write, stderr};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::record::Record;

/// It is compiled in, so that a program which a test starts with an empty environment records too.
const PATH: Option<&str> = option_env!("CFGTEST_RECORDS");
/// The same on Unix and Windows. `io::Error::kind` would take a tenth of the time that this crate takes to compile.
const NO_SUCH_FILE: i32 = 2;

/// The sole right to write records and to add to the automaton, until it is dropped.
pub struct Log(&'static mut Output);

enum Output {
    Unopened,
    Open(File),
    Closed,
}

struct Shared {
    /// The id of the process in which a thread holds the log, or 0.
    holder: AtomicU32,
    output: UnsafeCell<Output>,
}

// SAFETY: only the thread that has set `holder` touches `output`.
unsafe impl Sync for Shared {}

static SHARED: Shared = Shared { holder: AtomicU32::new(0), output: UnsafeCell::new(Output::Unopened) };

impl Log {
    /// Waits for the log. Gives `None` if this thread holds it already, as it may in a signal handler.
    #[inline(never)]
    pub fn hold() -> Option<Self> {
        if set_holding(true) {
            return None;
        }
        // After a fork the holder may be a thread of the parent, which will never let go in this process.
        let process = std::process::id();
        while SHARED.holder.load(Relaxed) == process || SHARED.holder.swap(process, Acquire) == process {
            std::thread::yield_now();
        }
        // SAFETY: this thread has set `holder`.
        Some(Self(unsafe { &mut *SHARED.output.get() }))
    }

    /// Appends `record` in one write, so that neither an abort nor another process can tear it.
    #[inline(never)]
    pub fn write(&mut self, record: Record) {
        if let (Output::Unopened, Some(path)) = (&self.0, PATH) {
            match OpenOptions::new().append(true).open(path) {
                Ok(file) => *self.0 = Output::Open(file),
                // The file is there only while tests run. Build scripts and macros record nothing.
                Err(error) => self.close(error.raw_os_error() != Some(NO_SUCH_FILE)),
            }
        }
        if let Output::Open(file) = self.0 {
            let is_whole = matches!(file.write(&record.to_bytes()), Ok(Record::SIZE));
            if !is_whole {
                self.close(true);
            }
        }
    }

    #[inline(never)]
    fn close(&mut self, is_failure: bool) {
        *self.0 = Output::Closed;
        if is_failure {
            let _ =
                stderr().write_all(b"cfgtest: cannot write to the record of what ran, so it is incomplete\n");
        }
    }
}

impl Drop for Log {
    #[inline(never)]
    fn drop(&mut self) {
        SHARED.holder.store(0, Release);
        set_holding(false);
    }
}

/// Gives the old value.
fn set_holding(now: bool) -> bool {
    thread_local!(static IS_HOLDING: Cell<bool> = const { Cell::new(false) });
    matches!(IS_HOLDING.try_with(|is_holding| is_holding.replace(now)), Ok(true))
}
