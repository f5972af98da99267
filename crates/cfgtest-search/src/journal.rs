//! The file in which the input under trial outlives a worker that dies of it.

use std::fs::File;
use std::io::{self, Read, Seek};

use crate::platform::SharedFile;
use crate::value::Value;
use crate::wire::Wire;

/// Where the number of a forbidden system call stands, plus 1. The count of calls comes first.
pub(crate) const DENIED_AT: usize = 8;
const INPUT_AT: usize = 16;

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

impl Denied {
    pub(crate) fn code(self) -> u64 {
        match self {
            Self::SystemCall(number) => number as u64 + 1,
            Self::Environment => u64::MAX,
        }
    }
}

impl Journal {
    /// The size that the file must have.
    pub const SIZE: usize = 1 << 22;

    pub(crate) fn new(file: SharedFile) -> Self {
        Self { file, calls: 0, buffer: Vec::new() }
    }

    pub(crate) fn note(&mut self, input: &Value) {
        self.calls += 1;
        self.buffer.clear();
        input.put(&mut self.buffer);
        self.buffer.truncate(Self::SIZE - INPUT_AT);
        self.file.write(INPUT_AT, &self.buffer);
        self.file.write(0, &self.calls.to_le_bytes());
    }

    /// Reads how many calls the worker has begun, and what it was denied.
    pub fn progress(mut file: &File) -> io::Result<(u64, Option<Denied>)> {
        let (mut calls, mut denied) = ([0; 8], [0; 8]);
        file.rewind()?;
        file.read_exact(&mut calls)?;
        file.read_exact(&mut denied)?;
        let denied = match u64::from_le_bytes(denied) {
            0 => None,
            u64::MAX => Some(Denied::Environment),
            code => Some(Denied::SystemCall((code - 1) as i64)),
        };
        Ok((u64::from_le_bytes(calls), denied))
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
