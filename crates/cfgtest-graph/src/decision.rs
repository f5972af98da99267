//! Boolean expressions, as short-circuit evaluation runs through them.

use crate::routes::Finder;
use crate::{Evaluation, FlowGraph, NodeId, Path, Side};

/// A whole boolean expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// The operands of its `&&` and `||` in source order. Evaluation starts at the first and only moves on.
    pub conditions: Vec<Condition>,
}

impl Decision {
    /// Runs through the decision, asking for the value of each condition that is reached.
    /// It stops short of an outcome where `value_of` has no answer.
    pub fn evaluate(&self, mut value_of: impl FnMut(usize) -> Option<bool>) -> Evaluation {
        let mut values = vec![None; self.conditions.len()];
        let mut next = Next::Condition(0);
        while let Next::Condition(index) = next {
            let Some(value) = value_of(index) else { return Evaluation { values, outcome: None } };
            values[index] = Some(value);
            next = self.conditions[index].after(value);
        }
        Evaluation { values, outcome: Some(next == Next::Outcome(true)) }
    }

    /// A shortest path of `graph` that gives the conditions these values, as far as a path can.
    pub(crate) fn path(&self, graph: &FlowGraph, values: &[Option<bool>]) -> Option<Path> {
        let mut path = Path::new();
        let mut finder = Finder::default();
        for (index, value) in values.iter().enumerate() {
            let Some(value) = *value else { continue };
            let (test, value) = match self.conditions[index].test {
                Some(test) => (test, value),
                None if path.is_empty() => self.step_into(index)?,
                None => continue,
            };
            match path.last() {
                None => path.push(test),
                Some(&last) if last == test => {}
                // An operand can hold control flow of its own, as in `a && f()?`.
                Some(&last) => path.extend(finder.find(graph, last, |_, _| true, |node| node == test)?),
            }
            path.push(graph.outcome(test, Side::from(value))?.to);
        }
        Some(path).filter(|path| !path.is_empty())
    }

    /// A test, and its outcome, after which the condition at `index` is evaluated.
    fn step_into(&self, index: usize) -> Option<(NodeId, bool)> {
        self.conditions[..index].iter().rev().find_map(|condition| {
            let value = [true, false].into_iter().find(|&v| condition.after(v) == Next::Condition(index));
            condition.test.zip(value)
        })
    }
}

/// One operand of a [`Decision`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    /// The node that tests it. The last operand of a decision used as a value has none.
    pub test: Option<NodeId>,
    /// What follows if it is true.
    pub on_true: Next,
    /// What follows if it is false.
    pub on_false: Next,
}

impl Condition {
    /// What follows if it has this value.
    pub fn after(&self, value: bool) -> Next {
        if value { self.on_true } else { self.on_false }
    }
}

/// What follows the evaluation of a [`Condition`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// The condition at this index is evaluated.
    Condition(usize),
    /// The decision is made.
    Outcome(bool),
}
