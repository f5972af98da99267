//! Boolean expressions, as short-circuit evaluation runs through them.

use crate::NodeId;

/// A whole boolean expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// The operands of its `&&` and `||` in source order. Evaluation starts at the first and only moves on.
    pub conditions: Vec<Condition>,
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

/// What follows the evaluation of a [`Condition`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// The condition at this index is evaluated.
    Condition(usize),
    /// The decision is made.
    Outcome(bool),
}
