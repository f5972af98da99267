//! The file of records, and the lock under which the automaton grows.

use std::cell::{Cell, UnsafeCell};
use std::fs::{File, OpenOptions};
use std::io::{ErrorKind, Write, stderr};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::record::Record;

/// It is compiled in, so that a program which a test starts with an empty environment records too.
const PATH: Option<&str> = option_env!("CFGTEST_RECORDS");

/// The sole right to write records and to add to the automaton.
pub enum Log {
    Unopened,
    Open(File),
    Closed,
}

struct Shared {
    /// The id of the process in which a thread holds the log, or 0.
    holder: AtomicU32,
    log: UnsafeCell<Log>,
}

// SAFETY: only the thread that has set `holder` touches `log`.
unsafe impl Sync for Shared {}

static SHARED: Shared = Shared { holder: AtomicU32::new(0), log: UnsafeCell::new(Log::Unopened) };

thread_local!(static IS_HOLDING: Cell<bool> = const { Cell::new(false) });

impl Log {
    /// Runs `work` with the log. Gives `None` if this thread is in here already, as a signal handler may be.
    pub fn hold<T>(work: impl FnOnce(&mut Log) -> T) -> Option<T> {
        if IS_HOLDING.try_with(|is_holding| is_holding.replace(true)) == Ok(true) {
            return None;
        }
        // After a fork the holder may be a thread of the parent, which will never let go in this process.
        let process = std::process::id();
        while SHARED.holder.load(Relaxed) == process || SHARED.holder.swap(process, Acquire) == process {
            std::thread::yield_now();
        }
        // SAFETY: this thread has set `holder`.
        let result = work(unsafe { &mut *SHARED.log.get() });
        SHARED.holder.store(0, Release);
        let _ = IS_HOLDING.try_with(|is_holding| is_holding.set(false));
        Some(result)
    }

    /// Appends `record` in one write, so that neither an abort nor another process can tear it.
    pub fn write(&mut self, record: Record) {
        if let Err(error) = self.try_write(record) {
            *self = Self::Closed;
            // The file is there only while tests run. Build scripts and macros record nothing.
            if error.kind() != ErrorKind::NotFound {
                let _ = stderr()
                    .write_all(b"cfgtest: cannot write to the record of what ran, so it is incomplete\n");
            }
        }
    }

    fn try_write(&mut self, record: Record) -> std::io::Result<()> {
        if let (Self::Unopened, Some(path)) = (&self, PATH) {
            *self = Self::Open(OpenOptions::new().append(true).open(path)?);
        }
        match self {
            Self::Open(file) => file.write_all(&record.to_bytes()),
            Self::Unopened | Self::Closed => Ok(()),
        }
    }
}
