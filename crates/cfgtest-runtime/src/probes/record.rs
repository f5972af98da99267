//! The numbers that pass between cfgtest and the runtime.

use std::mem::transmute;

pub(super) const SLOTS: usize = 8;
pub(super) const ENTRY_SLOTS: usize = 4096;

/// What a probe hands to the runtime: its number within its function, and what decides the length of windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code(pub u64);

impl Code {
    /// The start of a call.
    pub const ENTRY: Self = Self(0);
    /// Its normal end.
    pub const EXIT: Self = Self(1);

    /// A window reaches back to the latest probe of the same `group`. Group 0 is that of entry and exit.
    pub const fn new(number: u32, group: u32, role: Role) -> Self {
        Self(number as u64 | (role as u64) << 32 | (group as u64) << 34)
    }

    /// The probe's number.
    pub const fn number(self) -> u32 {
        self.0 as u32
    }

    /// Which of a window's slots holds the step that this probe makes.
    pub const fn slot(self) -> usize {
        self.0 as usize % SLOTS
    }

    /// The probe's group.
    pub const fn group(self) -> u32 {
        (self.0 >> 34) as u32
    }

    /// Whether the probe has this role.
    pub const fn is(self, role: Role) -> bool {
        self.0 >> 32 & 3 == role as u64
    }
}

/// The part that a probe plays in a `match`.
///
/// The arms of a match share a group, or a loop around it would have a window for each order of them. But a simple
/// path can start among the patterns, go through one arm and come round to an earlier one. So a window that is cut
/// at an arm keeps the way by which the match came to that arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// None.
    Plain,
    /// It starts an arm.
    Arm,
    /// It stands in a guard.
    Guard,
}

/// Makes a hash fit to be a function's key or an id. The runtime has other uses for small numbers and low bits.
pub const fn as_key(hash: u64) -> u64 {
    hash & !7 | 1 << 63
}

/// Where the runtime keeps the first window of the function `key` at hand.
pub const fn entry_slot(key: u64) -> usize {
    (key >> 3) as usize % ENTRY_SLOTS
}

/// One step that a process saw for the first time. Ids are hashes, so all processes agree on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    /// The window or the trace that was extended.
    pub from: u64,
    /// The one that resulted.
    pub to: u64,
    /// The number of the probe that fired.
    pub probe: u32,
    /// What `from` and `to` are.
    pub kind: RecordKind,
}

/// What a [`Record`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    /// The function whose key is `to` was called. The key is also the id of its first window and trace.
    Entry,
    /// The window `to` is the last so many probes of the window `from` and the probe.
    Window(u32),
    /// The trace `to`, which is all probes of a call so far, is the trace `from` and the probe.
    Trace,
    /// The function whose key is `to` has too many windows, so new ones are cut short.
    WindowsCut,
    /// The function whose key is `to` has too many traces, so new ones are not followed.
    TracesCut,
}

impl Record {
    /// The number of bytes that each takes.
    pub const SIZE: usize = 24;

    /// The form in which it is written.
    pub fn to_bytes(self) -> [u8; Self::SIZE] {
        let kind = match self.kind {
            RecordKind::Entry => 0,
            RecordKind::Trace => 1,
            RecordKind::WindowsCut => 2,
            RecordKind::TracesCut => 3,
            RecordKind::Window(length) => length + 4,
        };
        let rest = u64::from(self.probe) | u64::from(kind) << 32;
        let words = [self.from.to_le(), self.to.to_le(), rest.to_le()];
        // SAFETY: any bytes are an array of bytes.
        unsafe { transmute::<[u64; 3], [u8; Self::SIZE]>(words) }
    }

    /// The inverse of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: &[u8; Self::SIZE]) -> Self {
        // SAFETY: any bytes are an array of words.
        let [from, to, rest] = unsafe { transmute::<[u8; Self::SIZE], [u64; 3]>(*bytes) };
        let (from, to, rest) = (u64::from_le(from), u64::from_le(to), u64::from_le(rest));
        let kind = match (rest >> 32) as u32 {
            0 => RecordKind::Entry,
            1 => RecordKind::Trace,
            2 => RecordKind::WindowsCut,
            3 => RecordKind::TracesCut,
            length => RecordKind::Window(length - 4),
        };
        Self { from, to, probe: rest as u32, kind }
    }
}
