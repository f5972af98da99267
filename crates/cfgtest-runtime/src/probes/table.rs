//! A hash table that threads read without a lock, in memory that comes straight from the system.

use std::alloc::{GlobalAlloc, Layout, System, handle_alloc_error};
use std::ptr::null_mut;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64, AtomicUsize};

use super::log::Log;

/// Maps hashes, which are never 0, to values that are never freed.
pub struct Table<T: 'static> {
    entries: Link<&'static [Entry<T>]>,
    used: AtomicUsize,
}

struct Entry<T> {
    hash: AtomicU64,
    value: Link<T>,
}

impl<T: Sync + 'static> Table<T> {
    pub const fn new() -> Self {
        Self { entries: Link::new(), used: AtomicUsize::new(0) }
    }

    pub fn get(&self, hash: u64) -> Option<&'static T> {
        let entry = find(self.entries.get()?, hash);
        // An entry that was free a moment ago may have been filled for another hash.
        if entry.hash.load(Acquire) == hash { entry.value.get() } else { None }
    }

    /// Only one thread holds the log, so only one inserts.
    #[inline(never)]
    pub fn insert(&self, hash: u64, value: &'static T, _: &mut Log) {
        let mut entries = self.entries.get().copied().unwrap_or_default();
        if self.used.fetch_add(1, Relaxed) * 2 >= entries.len() {
            entries = grown(entries);
            self.entries.set(leak(entries));
        }
        fill(entries, hash, value);
    }
}

/// The entry for `hash`, or the free one in which it belongs.
fn find<T>(entries: &[Entry<T>], hash: u64) -> &Entry<T> {
    let mut at = (hash >> 24) as usize;
    loop {
        let entry = &entries[at & (entries.len() - 1)];
        let found = entry.hash.load(Acquire);
        if found == hash || found == 0 {
            return entry;
        }
        at = at.wrapping_add(1);
    }
}

fn fill<T: Sync>(entries: &[Entry<T>], hash: u64, value: &'static T) {
    let entry = find(entries, hash);
    entry.value.set(value);
    entry.hash.store(hash, Release);
}

/// The old entries stay, since other threads may be reading them.
fn grown<T: Sync + 'static>(old: &[Entry<T>]) -> &'static [Entry<T>] {
    let length = (old.len() * 2).max(256);
    // SAFETY: an entry of zeros is a free one, and the memory is never given back.
    let new = unsafe { std::slice::from_raw_parts(zeroed::<Entry<T>>(length), length) };
    for entry in old {
        if let Some(value) = entry.value.get() {
            fill(new, entry.hash.load(Relaxed), value);
        }
    }
    new
}

/// A reference that may be set while other threads read it.
struct Link<T>(AtomicPtr<T>);

impl<T> Link<T> {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(null_mut()))
    }
}

impl<T: Sync + 'static> Link<T> {
    pub fn get(&self) -> Option<&'static T> {
        // SAFETY: the pointer is null, or `set` made it from a `&'static T`.
        unsafe { self.0.load(Acquire).as_ref() }
    }

    pub fn set(&self, value: &'static T) {
        self.0.store(value as *const T as *mut T, Release);
    }
}

/// Moves `value` to memory that is never freed.
pub fn leak<T>(value: T) -> &'static T {
    let place = zeroed::<T>(1);
    // SAFETY: `place` has room for a `T`, and nothing else points to it.
    unsafe {
        place.write(value);
        &*place
    }
}

fn zeroed<T>(count: usize) -> *mut T {
    let layout = Layout::array::<T>(count).unwrap_or_else(|_| std::process::abort());
    assert!(layout.size() > 0);
    // SAFETY: the size is not zero.
    let memory = unsafe { System.alloc_zeroed(layout) };
    if memory.is_null() {
        handle_alloc_error(layout);
    }
    memory.cast()
}
