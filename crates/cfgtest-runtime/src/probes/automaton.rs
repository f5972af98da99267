//! The automaton of windows, which grows as the tests take new steps.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::log::Log;
use super::record::{Code, ENTRY_SLOTS, Record, RecordKind, Role, SLOTS, as_key, entry_slot};
use super::slots::{Eight, Slots};
use super::table::{Table, leak};

/// Past so many windows, in one function and in all, new ones are cut to [`SHORT`] probes.
const WINDOWS: Budget = Budget { function: 50_000, process: 300_000 };
/// Past so many they are cut to one probe, which still shows every edge.
const SHORT_WINDOWS: Budget = Budget { function: 70_000, process: 400_000 };
const SHORT: u32 = 6;
/// Past so many steps of whole traces, no new one is followed.
const TRACE_STEPS: Budget = Budget { function: 250_000, process: 1_000_000 };

/// A state of the automaton: the last `length` probes on the way through `before`.
pub struct Window {
    pub last: Code,
    pub id: u64,
    /// Where a probe leads, by its slot. A slot is set once. Steps that find theirs taken are in [`STEPS`].
    pub next: Slots<Eight, SLOTS>,
    before: Option<&'static Window>,
    length: u32,
    function: &'static Usage,
}

struct Budget {
    function: u32,
    process: u32,
}

/// How much of the budgets a function, or the process, has used.
struct Usage {
    key: u64,
    windows: AtomicU32,
    trace_steps: AtomicU32,
    /// A bit for each budget of which the log says that it ran out.
    cuts: AtomicU32,
}

static PROCESS: Usage = Usage::new(0);
/// The first windows of functions, by `entry_slot`.
pub static ENTRIES: Slots<[&Window; ENTRY_SLOTS], ENTRY_SLOTS> = Slots::new([&LOST; ENTRY_SLOTS]);
static BY_ID: Table<Window> = Table::new();
static STEPS: Table<Window> = Table::new();
/// A set: its values mean nothing.
static TRACES: Table<Window> = Table::new();
/// Where a call stays once one of its steps could not be recorded. Free slots point here too.
static LOST: Window = Window::first(&PROCESS, 0, &LOST);

impl Window {
    /// The first window of the function `key`.
    pub fn entry(key: u64) -> &'static Self {
        BY_ID.get(key).or_else(|| Some(Self::add_entry(key, &mut Log::hold()?))).unwrap_or(&LOST)
    }

    /// Where `probe` leads, if the result's `last` is that probe.
    #[inline(always)]
    pub fn guess(&self, probe: Code) -> &'static Self {
        self.next.get(probe.slot())
    }

    /// Where `probe` leads. The steps of a function that `is_traced` are kept from [`guess`](Self::guess), so that
    /// its recorders hear of each.
    pub fn step(&'static self, probe: Code, is_traced: bool) -> &'static Self {
        if self.id == LOST.id {
            return self;
        }
        self.known_step(probe)
            .or_else(|| Some(self.add_step(probe, is_traced, &mut Log::hold()?)))
            .unwrap_or(&LOST)
    }

    /// The id of `trace` followed by `probe`, unless this window's function has too many.
    pub fn extend_trace(&self, trace: u64, probe: Code) -> Option<u64> {
        let to = mix(!trace, probe);
        if TRACES.get(to).is_some() {
            return Some(to);
        }
        let log = &mut Log::hold()?;
        if TRACE_STEPS.is_spent(self.function, |usage| &usage.trace_steps) {
            self.function.note_cut(RecordKind::TracesCut, log);
            return None;
        }
        log.write(Record { from: trace, to, probe: probe.number(), kind: RecordKind::Trace });
        self.function.spend(|usage| &usage.trace_steps);
        TRACES.insert(to, &LOST, log);
        Some(to)
    }

    /// Makes the later calls of this window's function start slowly.
    pub fn forget_entry(&self) {
        ENTRIES.set(entry_slot(self.function.key), &LOST);
    }

    /// `lost` is [`LOST`], which a `const fn` could not name in older Rust.
    const fn first(function: &'static Usage, id: u64, lost: &'static Self) -> Self {
        let next = Slots::new(Eight(lost, lost, lost, lost, lost, lost, lost, lost));
        Self { last: Code::ENTRY, id, next, before: None, length: 1, function }
    }

    fn add_entry(key: u64, log: &mut Log) -> &'static Self {
        if let Some(added_meanwhile) = BY_ID.get(key) {
            return added_meanwhile;
        }
        log.write(Record { from: 0, to: key, probe: 0, kind: RecordKind::Entry });
        let window = leak(Self::first(leak(Usage::new(key)), key, &LOST));
        BY_ID.insert(key, window, log);
        ENTRIES.set(entry_slot(key), window);
        window
    }

    fn known_step(&self, probe: Code) -> Option<&'static Self> {
        let guess = self.guess(probe);
        if guess.last == probe { Some(guess) } else { STEPS.get(mix(self.id, probe)) }
    }

    fn add_step(&'static self, probe: Code, is_traced: bool, log: &mut Log) -> &'static Self {
        if let Some(added_meanwhile) = self.known_step(probe) {
            return added_meanwhile;
        }
        let (id, length) = self.followed_by(probe, self.longest_allowed(log));
        log.write(Record { from: self.id, to: id, probe: probe.number(), kind: RecordKind::Window(length) });
        let next = BY_ID.get(id).unwrap_or_else(|| {
            let window = leak(Self {
                last: probe,
                before: Some(self),
                length,
                ..Self::first(self.function, id, &LOST)
            });
            self.function.spend(|usage| &usage.windows);
            BY_ID.insert(id, window, log);
            window
        });
        if is_traced || self.guess(probe).id != LOST.id {
            STEPS.insert(mix(self.id, probe), next, log);
        } else {
            self.next.set(probe.slot(), next);
        }
        next
    }

    fn longest_allowed(&self, log: &mut Log) -> u32 {
        if !WINDOWS.is_spent(self.function, |usage| &usage.windows) {
            return u32::MAX;
        }
        self.function.note_cut(RecordKind::WindowsCut, log);
        if SHORT_WINDOWS.is_spent(self.function, |usage| &usage.windows) { 1 } else { SHORT }
    }

    /// The id and the length of the window after `probe`.
    ///
    /// It reaches back to the latest probe of the same group. That one stays, since it says from where a path
    /// that starts just after it came.
    fn followed_by(&self, probe: Code, longest: u32) -> (u64, u32) {
        let (mut id, mut length) = (mix(self.function.key, probe), 1);
        let longest = longest.min(self.length + 1);
        let mut earlier = Some(self);
        let mut is_past_repeat = false;
        while let Some(window) = earlier.filter(|_| length < longest) {
            (id, length) = (mix(id, window.last), length + 1);
            let is_repeat = window.last.group() == probe.group();
            let goes_on =
                if is_past_repeat { window.last.is(Role::Guard) } else { !is_repeat || probe.is(Role::Arm) };
            is_past_repeat |= is_repeat;
            earlier = window.before.filter(|_| goes_on);
        }
        (id, length)
    }
}

impl Budget {
    fn is_spent(&self, function: &Usage, counter: fn(&Usage) -> &AtomicU32) -> bool {
        counter(function).load(Relaxed) >= self.function || counter(&PROCESS).load(Relaxed) >= self.process
    }
}

impl Usage {
    const fn new(key: u64) -> Self {
        Self { key, windows: AtomicU32::new(0), trace_steps: AtomicU32::new(0), cuts: AtomicU32::new(0) }
    }

    fn spend(&self, counter: fn(&Self) -> &AtomicU32) {
        counter(self).fetch_add(1, Relaxed);
        counter(&PROCESS).fetch_add(1, Relaxed);
    }

    #[inline(never)]
    fn note_cut(&self, kind: RecordKind, log: &mut Log) {
        let bit = if kind == RecordKind::WindowsCut { 1 } else { 2 };
        if self.cuts.fetch_or(bit, Relaxed) & bit == 0 {
            log.write(Record { from: 0, to: self.key, probe: 0, kind });
        }
    }
}

/// Extends a hash, which stays a key: see [`as_key`].
fn mix(hash: u64, probe: Code) -> u64 {
    let scramble = |word: u64| {
        let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    as_key(scramble(scramble(hash) ^ probe.0))
}
