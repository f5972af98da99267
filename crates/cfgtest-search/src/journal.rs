//! The file in which the input under trial outlives a worker that dies of it.

use std::fs::File;
use std::io::{self, Read, Seek};

use crate::platform::SharedFile;
use crate::value::Value;
use crate::wire::Wire;

/// Where the probe stands that fired last for the first time in its call.
const PROBE_AT: usize = 16;
const INPUT_AT: usize = 24;

/// The worker's end of the file.
pub struct Journal {
    file: SharedFile,
    calls: u64,
    buffer: Vec<u8>,
}

/// What a worker tried that it may not do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denied {
    /// The system call with this number.
    SystemCall(i64),
    /// Reading an environment variable.
    Environment,
}

/// How far a worker has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// How many calls it has begun.
    pub calls: u64,
    /// What it was denied.
    pub denied: Option<Denied>,
    /// The newest probe of its last call, as [`Plan::fatal`](crate::Plan::fatal) takes it.
    pub probe: u64,
}

impl Denied {
    /// What a worker writes into the journal for it.
    pub fn code(self) -> u64 {
        match self {
            Self::SystemCall(number) => number as u64 + 1,
            Self::Environment => u64::MAX,
        }
    }
}

impl Journal {
    /// The size that the file must have.
    pub const SIZE: usize = 1 << 22;
    /// Where the [`Denied::code`] stands. The count of calls comes first.
    pub const DENIED_AT: usize = 8;

    pub(crate) fn new(file: SharedFile) -> Self {
        Self { file, calls: 0, buffer: Vec::new() }
    }

    pub(crate) fn note_probe(&mut self, probe: u64) {
        self.file.write(PROBE_AT, &probe.to_le_bytes());
    }

    pub(crate) fn note(&mut self, input: &Value) {
        self.calls += 1;
        self.buffer.clear();
        input.put(&mut self.buffer);
        self.buffer.truncate(Self::SIZE - INPUT_AT);
        self.file.write(INPUT_AT, &self.buffer);
        self.file.write(0, &self.calls.to_le_bytes());
    }

    /// Reads how far the worker has come.
    pub fn progress(mut file: &File) -> io::Result<Progress> {
        let mut words = [[0; 8]; 3];
        file.rewind()?;
        file.read_exact(words.as_flattened_mut())?;
        let [calls, denied, probe] = words.map(u64::from_le_bytes);
        let denied = match denied {
            0 => None,
            u64::MAX => Some(Denied::Environment),
            code => Some(Denied::SystemCall((code - 1) as i64)),
        };
        Ok(Progress { calls, denied, probe })
    }

    /// Reads the input of the last call, once the worker has ended.
    pub fn input(mut file: &File) -> io::Result<Option<Value>> {
        let mut bytes = Vec::new();
        file.seek(io::SeekFrom::Start(INPUT_AT as u64))?;
        // Nearly every input is short, and workers may die often.
        for more in [1 << 12, Self::SIZE as u64] {
            file.take(more).read_to_end(&mut bytes)?;
            if let Some(input) = Value::take(&mut bytes.as_slice()) {
                return Ok(Some(input));
            }
        }
        Ok(None)
    }
}
