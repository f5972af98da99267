//! The decisions of a function, from the slots that their operands lead to.

use std::collections::HashMap;

use cfgtest_graph::{Condition, Decision, Next};

use crate::lower::Source;
use crate::lower::builder::{Sides, SlotId};
use crate::lower::layout::SlotMap;
use crate::{DecisionSource, Span};

/// Conditions are told apart by their text, so only absurdly long ones are shortened.
const WIDTH: usize = 1000;

pub struct Recorded {
    pub span: Span,
    pub sides: Sides,
    pub operands: Vec<Operand>,
}

pub struct Operand {
    /// The slot in which its evaluation starts.
    pub start: SlotId,
    /// Its test or, if it has none, the slot in which its evaluation ends.
    pub slot: SlotId,
    pub is_tested: bool,
    pub sides: Sides,
    pub span: Span,
}

/// The decisions whose every operand can yield a value, in source order. That of `a || return` cannot.
pub fn reachable(mut decisions: Vec<Recorded>, slots: &SlotMap) -> Vec<Recorded> {
    decisions.retain(|decision| {
        decision.operands.iter().all(|operand| slots.node(operand.slot.provisional()).is_some())
    });
    decisions.sort_by_key(|decision| (decision.span.start, std::cmp::Reverse(decision.span.end)));
    decisions
}

impl Recorded {
    pub fn logic(&self, slots: &SlotMap) -> Decision {
        let starts: HashMap<SlotId, usize> =
            self.operands.iter().enumerate().skip(1).map(|(index, operand)| (operand.start, index)).collect();
        let next = |slot| {
            starts.get(&slot).map_or(Next::Outcome(slot == self.sides.yes), |&index| Next::Condition(index))
        };
        let condition = |operand: &Operand| Condition {
            test: slots.node(operand.slot.provisional()).filter(|_| operand.is_tested),
            on_true: next(operand.sides.yes),
            on_false: next(operand.sides.no),
        };
        Decision { conditions: self.operands.iter().map(condition).collect() }
    }

    pub fn source(&self, source: Source) -> DecisionSource {
        DecisionSource {
            span: self.span,
            line: source.line(self.span.start),
            text: source.tokens.excerpt(self.span, WIDTH),
            conditions: self
                .operands
                .iter()
                .map(|operand| source.tokens.excerpt(operand.span, WIDTH))
                .collect(),
        }
    }
}
