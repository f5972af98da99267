//! The comparisons that one call made, and how near each came to equality.

use std::cmp::Ordering;

use crate::operand::{Known, Number, Operand, Operands, Reader};
use crate::protocol::{Comparison, Literal, Mode};
use crate::random::mix;

/// Later evaluations of one comparison within a call are not recorded.
const MOST_REPEATS: u32 = 40;
const MOST_RECORDS: usize = 600;
/// What a missing or a spare byte adds to the distance between two strings. A wrong one adds less.
const LENGTH_PENALTY: i128 = 512;

/// One evaluation of a comparison, named so that it can be found again in another call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Aim {
    /// The comparison and, where a side holds several values, the pair of them.
    pub slot: u64,
    /// How often it had been evaluated before.
    pub repeat: u32,
    /// [`Comparisons::streak`] as it was then.
    pub streak: u64,
}

/// A pair of values that were compared.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Compared {
    pub aim: Aim,
    /// A hash of the steps that the aimed functions had taken.
    pub context: u64,
    pub left: Operand,
    pub right: Operand,
    pub mode: Mode,
    /// The left side less the right. For strings it is a distance, and never negative.
    pub gap: Number,
}

impl Compared {
    pub fn order(&self) -> Option<Ordering> {
        match self.gap {
            Number::Int(gap) => Some(gap.cmp(&0)),
            Number::Float(gap) => gap.partial_cmp(&0.0),
        }
    }
}

struct Site {
    comparison: Comparison,
    /// For each side, the name of the type last seen there, and its reader.
    readers: [(&'static str, Option<Reader>); 2],
    /// The call in which it was last evaluated, and how often.
    call: u64,
    repeats: u32,
    /// The stretch of `operands.items` that its left side was read to.
    left: (usize, usize),
}

pub(crate) struct Comparisons {
    sites: Vec<Site>,
    known: Known,
    call: u64,
    /// A hash of the pairs that were equal since the last step. One pattern can ask for several at once.
    pub streak: u64,
    pub operands: Operands,
    pub log: Vec<Compared>,
}

/// An operand, as a probe passes it.
pub(crate) struct Raw {
    pub type_name: &'static str,
    pub address: *const u8,
    pub size: usize,
}

impl Comparisons {
    pub fn new(comparisons: Vec<Comparison>) -> Self {
        let site =
            |comparison| Site { comparison, readers: [("", None); 2], call: 0, repeats: 0, left: (0, 0) };
        let sites = comparisons.into_iter().map(site).collect();
        Self {
            sites,
            known: Known::new(),
            call: 0,
            streak: 0,
            operands: Operands::default(),
            log: Vec::new(),
        }
    }

    pub fn start_call(&mut self) {
        self.call += 1;
        self.log.clear();
        self.operands.items.clear();
        self.operands.bytes.clear();
    }

    /// Records side 0 or 1 of comparison `at`.
    ///
    /// # Safety
    /// `raw` must describe a live value.
    pub unsafe fn record(&mut self, at: usize, side: usize, raw: Raw, context: u64) {
        let site = &mut self.sites[at];
        if site.call != self.call {
            (site.call, site.repeats, site.left) = (self.call, 0, (0, 0));
        }
        if site.repeats >= MOST_REPEATS || self.log.len() >= MOST_RECORDS {
            return;
        }
        if !std::ptr::eq(site.readers[side].0, raw.type_name) {
            site.readers[side] = (raw.type_name, Reader::of(raw.type_name, &self.known));
        }
        let start = self.operands.items.len();
        if let Some(reader) = site.readers[side].1 {
            reader.read(raw.address, raw.size, &mut self.operands);
        }
        let mut right = start;
        if side == 0 {
            right = self.operands.items.len();
            site.left = (start, right);
            if site.comparison.constants.is_empty() {
                return;
            }
            site.comparison.constants.iter().for_each(|constant| push(constant, &mut self.operands));
        }
        self.pair_up(at, right, context);
    }

    /// Compares the left side of comparison `at` with the operands from `first_right` on.
    fn pair_up(&mut self, at: usize, first_right: usize, context: u64) {
        let site = &mut self.sites[at];
        let Operands { items, bytes } = &self.operands;
        let (lefts, rights) = (&items[site.left.0..site.left.1], &items[first_right..]);
        // Two lists are compared item by item, and anything else each with each.
        let in_step = lefts.len() > 1 && rights.len() > 1 && site.comparison.constants.is_empty();
        // A list of strings contains a string only as a whole.
        let mode = if lefts.len() > 1 { Mode::Whole } else { site.comparison.mode };
        for (i, &left) in lefts.iter().enumerate() {
            for (j, &right) in rights.iter().enumerate().filter(|&(j, _)| !in_step || i == j) {
                let Some(gap) = gap(left, right, mode, bytes) else { continue };
                let aim = Aim {
                    slot: mix(at as u64, (i as u64) << 32 | j as u64),
                    repeat: site.repeats,
                    streak: self.streak,
                };
                self.log.push(Compared { aim, context, left, right, mode, gap });
                self.streak ^= if gap == Number::Int(0) { aim.slot } else { 0 };
            }
        }
        site.repeats += 1;
    }

    pub fn find(&self, aim: Aim) -> Option<&Compared> {
        self.log.iter().find(|compared| compared.aim == aim)
    }

    /// An operand of the last call, in a form that outlives it.
    pub fn literal(&self, operand: Operand) -> Literal {
        match number(operand) {
            Some(Number::Int(number)) => Literal::Int(number),
            Some(Number::Float(number)) => Literal::Float(number),
            None => Literal::Bytes(as_bytes(operand, &self.operands.bytes, &mut [0; 4]).to_vec()),
        }
    }

    /// Both sides of a comparison of the last call, as two numbers or as two strings.
    pub fn sides(&self, compared: &Compared) -> [Literal; 2] {
        let sides = [compared.left, compared.right];
        if sides.iter().all(|&side| number(side).is_some()) {
            return sides.map(|side| self.literal(side));
        }
        sides.map(|side| Literal::Bytes(as_bytes(side, &self.operands.bytes, &mut [0; 4]).to_vec()))
    }
}

fn push(constant: &Literal, out: &mut Operands) {
    match constant {
        Literal::Int(number) => out.items.push(Operand::Number(Number::Int(*number))),
        Literal::Float(number) => out.items.push(Operand::Number(Number::Float(*number))),
        Literal::Bytes(bytes) => out.push_bytes(bytes),
    }
}

fn number(operand: Operand) -> Option<Number> {
    match operand {
        Operand::Number(number) => Some(number),
        Operand::Char(letter) => Some(Number::Int(letter as i128)),
        Operand::Bytes(..) => None,
    }
}

fn as_bytes<'a>(operand: Operand, all: &'a [u8], spare: &'a mut [u8; 4]) -> &'a [u8] {
    match operand {
        Operand::Bytes(start, end) => &all[start..end],
        Operand::Char(letter) => letter.encode_utf8(spare).as_bytes(),
        Operand::Number(number) => {
            spare[0] = number.float() as u8;
            &spare[..1]
        }
    }
}

fn gap(left: Operand, right: Operand, mode: Mode, all: &[u8]) -> Option<Number> {
    if let (Some(left), Some(right)) = (number(left), number(right)) {
        return Some(left.minus(right));
    }
    let (mut first, mut second) = ([0; 4], [0; 4]);
    let (text, wanted) = (as_bytes(left, all, &mut first), as_bytes(right, all, &mut second));
    let spare = text.len().saturating_sub(wanted.len());
    let distance = match mode {
        Mode::Whole => distance(text, wanted),
        Mode::Prefix => distance(&text[..text.len() - spare], wanted),
        Mode::Suffix => distance(&text[spare..], wanted),
        Mode::Within => (0..=spare).map(|at| distance(&text[at..text.len() - spare + at], wanted)).min()?,
    };
    Some(Number::Int(distance))
}

fn distance(a: &[u8], b: &[u8]) -> i128 {
    // A byte that is right counts for more than several that are nearly so.
    let wrong = a.iter().zip(b).filter(|(a, b)| a != b).map(|(a, b)| 128 + u64::from(a.abs_diff(*b)));
    i128::from(wrong.sum::<u64>()) + LENGTH_PENALTY * a.len().abs_diff(b.len()) as i128
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mode_looks_at_its_own_part_of_a_string() {
        let all = b"key=valuekeyvalue=";
        let (text, key, value) = (Operand::Bytes(0, 9), Operand::Bytes(9, 12), Operand::Bytes(12, 17));
        let matches = |right, mode| gap(text, right, mode, all) == Some(Number::Int(0));
        assert!(matches(key, Mode::Prefix) && !matches(key, Mode::Suffix) && !matches(key, Mode::Whole));
        assert!(matches(value, Mode::Suffix) && matches(value, Mode::Within));
        assert!(matches(Operand::Char('='), Mode::Within) && !matches(Operand::Char('!'), Mode::Within));
    }
}
