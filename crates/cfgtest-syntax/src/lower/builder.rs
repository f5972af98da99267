//! Builds a graph by filling one open slot at a time. It knows nothing of syntax.
//!
//! The lowering makes a slot for every place that control can arrive at. `layout` then makes nodes of them.

use cfgtest_graph::NodeId;

use crate::TestKind;

/// Slots are numbered as they are made, so those of a construct come after those of the constructs around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SlotId(u32);

impl SlotId {
    pub const ENTRY: Self = Self(0);
    pub const EXIT: Self = Self(1);

    /// The slot as a stand-in for its node, until the layout knows which that is.
    pub fn provisional(self) -> NodeId {
        NodeId(self.0)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Default)]
pub struct Slot {
    /// Some path from the entry reaches it.
    pub live: bool,
    pub has_code: bool,
    pub end: End,
}

#[derive(Clone, Copy, Default)]
pub enum End {
    #[default]
    Open,
    Goto(SlotId),
    Test {
        kind: TestKind,
        sides: Sides,
        never_false: bool,
    },
}

/// Where control goes from a test.
#[derive(Clone, Copy, Debug)]
pub struct Sides {
    pub yes: SlotId,
    pub no: SlotId,
}

pub struct Builder {
    slots: Vec<Slot>,
    /// The slots as they were entered, which is source order.
    order: Vec<SlotId>,
    current: SlotId,
    /// The target of each jump that can be reached.
    jumps: Vec<SlotId>,
    tests: usize,
}

/// The state of a [`Builder`] at some point, to compare with or go back to.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    slots: usize,
    order: usize,
    jumps: usize,
    tests: usize,
    current: SlotId,
    open: Slot,
}

impl Builder {
    pub fn new() -> Self {
        let mut slots = Vec::with_capacity(16);
        slots.extend([Slot { live: true, ..Slot::default() }; 2]);
        let mut builder = Self {
            slots,
            order: Vec::with_capacity(16),
            current: SlotId::ENTRY,
            jumps: Vec::new(),
            tests: 0,
        };
        builder.order.push(SlotId::ENTRY);
        builder.step();
        builder
    }

    pub fn current(&self) -> SlotId {
        self.current
    }

    pub fn is_live(&self) -> bool {
        self.slots[self.current.index()].live
    }

    pub fn slot(&mut self) -> SlotId {
        self.slots.push(Slot::default());
        SlotId(self.slots.len() as u32 - 1)
    }

    pub fn sides(&mut self) -> Sides {
        Sides { yes: self.slot(), no: self.slot() }
    }

    /// Opens `slot`. Every way into it but a back edge must be known by now.
    pub fn enter(&mut self, slot: SlotId) {
        self.order.push(slot);
        self.current = slot;
    }

    /// Notes that the open slot runs something.
    pub fn add_code(&mut self) {
        self.slots[self.current.index()].has_code = true;
    }

    /// Closes the open slot with an edge to `target`.
    pub fn goto(&mut self, target: SlotId) {
        self.slots[target.index()].live |= self.is_live();
        self.slots[self.current.index()].end = End::Goto(target);
    }

    /// Goes on in a new slot.
    pub fn step(&mut self) -> SlotId {
        let next = self.slot();
        self.goto(next);
        self.enter(next);
        next
    }

    /// Closes the open slot with a jump out of the construct that it is in. What follows is dead.
    pub fn jump(&mut self, target: SlotId) {
        if self.is_live() {
            self.jumps.push(target);
        }
        self.slots[self.current.index()].end = End::Goto(target);
        let dead = self.slot();
        self.enter(dead);
    }

    /// Closes the open slot with a test, and gives the test's own slot.
    pub fn test(&mut self, kind: TestKind, sides: Sides) -> SlotId {
        let test = self.step();
        self.make_test(test, kind, sides);
        test
    }

    /// Turns an empty slot into a test, for a need that shows only once what follows it is lowered.
    pub fn make_test(&mut self, slot: SlotId, kind: TestKind, sides: Sides) {
        let live = self.slots[slot.index()].live;
        self.slots[sides.yes.index()].live |= live;
        self.slots[sides.no.index()].live |= live;
        // Real ways out pass through a slot of their own.
        let never_false = sides.no == SlotId::EXIT;
        self.slots[slot.index()].end = End::Test { kind, sides, never_false };
        self.tests += 1;
        if never_false && live {
            self.jumps.push(SlotId::EXIT);
        }
    }

    /// Opens `slot`, which jumps since `start` may have aimed at.
    pub fn land(&mut self, slot: SlotId, start: Checkpoint) {
        self.slots[slot.index()].live |= self.jumps_since(start).contains(&slot);
        self.enter(slot);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let (slots, order, jumps) = (self.slots.len(), self.order.len(), self.jumps.len());
        Checkpoint {
            slots,
            order,
            jumps,
            tests: self.tests,
            current: self.current,
            open: self.slots[self.current.index()],
        }
    }

    pub fn jumps_since(&self, start: Checkpoint) -> &[SlotId] {
        &self.jumps[start.jumps..]
    }

    /// Whether a test or a jump has been made since `start`.
    pub fn has_turned_since(&self, start: Checkpoint) -> bool {
        self.tests > start.tests || self.jumps.len() > start.jumps
    }

    /// Forgets everything since `start`.
    pub fn roll_back(&mut self, start: Checkpoint) {
        self.slots.truncate(start.slots);
        self.order.truncate(start.order);
        self.jumps.truncate(start.jumps);
        (self.tests, self.current) = (start.tests, start.current);
        self.slots[start.current.index()] = start.open;
    }

    /// Ends the function at the open slot, and gives every slot with the live ones in source order.
    pub fn finish(mut self) -> (Vec<Slot>, Vec<SlotId>) {
        self.goto(SlotId::EXIT);
        self.enter(SlotId::EXIT);
        self.order.retain(|slot| self.slots[slot.index()].live);
        (self.slots, self.order)
    }
}
