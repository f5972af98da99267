//! What a criterion asks of a set of tests.

use crate::{NodeId, VariableId};

/// A list of nodes, each of which has an edge to the next.
pub type Path = Vec<NodeId>;

/// One thing that some test must do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Requirement {
    /// Tour this path. A node is `[n]`, an edge `[a, b]`.
    Path(Path),
    /// Tour any simple cycle that starts and ends where this one does. This one is a shortest.
    RoundTrip(Path),
    /// Run this test path, which is linearly independent of those before it.
    Basis {
        /// The test path.
        path: Path,
        /// Its edges that no earlier one takes.
        new_edges: Vec<[NodeId; 2]>,
    },
    /// Carry a value from a definition to a use.
    DefUse(DefUse),
    /// Evaluate a decision in this way.
    Evaluation {
        /// The index in [`Subject::decisions`](crate::Subject::decisions).
        decision: usize,
        /// The values that are asked for.
        evaluation: Evaluation,
    },
    /// Show that a condition alone can change the outcome of its decision.
    Independence {
        /// The index in [`Subject::decisions`](crate::Subject::decisions).
        decision: usize,
        /// The index in [`Decision::conditions`](crate::Decision::conditions).
        condition: usize,
        /// Two evaluations that show it: one with the condition true, then one with it false.
        /// The pairs of a decision with n conditions are drawn from n + 1 evaluations.
        pair: [Evaluation; 2],
    },
}

impl Requirement {
    /// The path to tour or, where several would do, a shortest of them. Conditions have none.
    pub fn path(&self) -> Option<&[NodeId]> {
        match self {
            Self::Path(path) | Self::RoundTrip(path) | Self::Basis { path, .. } => Some(path),
            Self::DefUse(pair) => Some(&pair.path),
            Self::Evaluation { .. } | Self::Independence { .. } => None,
        }
    }

    /// The path to tour, if no other will do.
    pub(crate) fn only_path(&self) -> Option<&[NodeId]> {
        match self {
            Self::RoundTrip(_) => None,
            Self::DefUse(pair) if pair.demand != Demand::ThisPath => None,
            _ => self.path(),
        }
    }
}

/// A definition of a variable, and a use that it reaches.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DefUse {
    /// The variable.
    pub variable: VariableId,
    /// The node that defines it.
    pub def: NodeId,
    /// The line of the definition.
    pub def_line: u32,
    /// The node that uses it.
    pub used: NodeId,
    /// The line of the use.
    pub use_line: u32,
    /// For a p-use, the node to which `used` goes on.
    pub to: Option<NodeId>,
    /// A du-path from `def` to `used`, and on to `to`.
    pub path: Path,
    /// How much of this a test must match.
    pub demand: Demand,
}

/// How much of a [`DefUse`] is required. The rest is an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Demand {
    /// The definition must reach some use.
    AnyUse,
    /// It must reach this use, by any path that does not end it.
    ThisUse,
    /// It must reach this use by this path.
    ThisPath,
}

/// One row of a decision's truth table.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Evaluation {
    /// The value of each condition. `None`: it is not evaluated, or may be either.
    pub values: Vec<Option<bool>>,
    /// The value of the decision, if `values` settle it.
    pub outcome: Option<bool>,
}

impl Evaluation {
    /// Whether `made` has each value that this one asks for.
    pub fn is_met_by(&self, made: &Self) -> bool {
        self.values.iter().zip(&made.values).all(|(wanted, value)| wanted.is_none() || wanted == value)
    }

    /// Whether the two differ in `condition` and in their outcome, and in no other condition that both evaluate.
    pub fn shows_independence(&self, other: &Self, condition: usize) -> bool {
        let differ = |a: Option<bool>, b: Option<bool>| a.zip(b).is_some_and(|(a, b)| a != b);
        let mut values = self.values.iter().zip(&other.values).enumerate();
        differ(self.outcome, other.outcome)
            && values.all(|(index, (&a, &b))| differ(a, b) == (index == condition))
    }
}
