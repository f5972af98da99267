//! References to windows, which probes read without a call.

use std::mem::{ManuallyDrop, size_of};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::automaton::Window;

type Slot = &'static Window;

/// `N` references, each to a finished window. No window is ever freed.
///
/// Probes read them as `plain`, since in unoptimised code an atomic load is two calls. Such a read may race with a
/// store. It is of a whole aligned word, and all that is read through it depends on it, so on every processor
/// it finds the old window or the new, complete. A probe checks what it found.
#[repr(C)]
pub union Slots<Plain: Copy, const N: usize> {
    pub plain: Plain,
    atomic: ManuallyDrop<[AtomicPtr<Window>; N]>,
}

/// Fields compile faster than indices, which are checked.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Eight(pub Slot, pub Slot, pub Slot, pub Slot, pub Slot, pub Slot, pub Slot, pub Slot);

impl<Plain: Copy, const N: usize> Slots<Plain, N> {
    pub(super) const fn new(plain: Plain) -> Self {
        assert!(size_of::<Plain>() == size_of::<[Slot; N]>());
        Self { plain }
    }

    #[inline(always)]
    pub(super) fn get(&self, slot: usize) -> Slot {
        // SAFETY: both fields are `N` pointers to windows.
        unsafe { &*self.atomic[slot].load(Acquire) }
    }

    pub(super) fn set(&self, slot: usize, window: Slot) {
        // SAFETY: as above.
        unsafe { self.atomic[slot].store(window as *const Window as *mut Window, Release) }
    }
}
