//! What the nodes of a graph do to variables.

use crate::NodeId;

/// A variable's place among those of its function, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VariableId(pub u32);

/// One thing that a node does to a variable. A node's accesses are listed in the order in which they happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// The node that does it.
    pub node: NodeId,
    /// The variable that it is done to.
    pub variable: VariableId,
    /// What is done.
    pub kind: AccessKind,
    /// The line on which the variable is named.
    pub line: u32,
}

/// What an [`Access`] does.
///
/// The end of a scope is no access. Nothing can name a variable between there and its next declaration or
/// the function's exit, so those two stand for the kill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    /// `let x`: the variable starts afresh, with no value. A `Define` follows if it is given one.
    Declare,
    /// A parameter, an initialiser or an assignment.
    Define,
    /// A pattern at a test: it declares and defines, but is in scope on only some of the ways on.
    Bind,
    /// `&mut x`, `x.f = …` or a method call on a `mut` variable: a definition that ends no earlier one.
    MayDefine,
    /// A read: a p-use in a node with several edges out, else a c-use.
    Use,
    /// A move into `drop`.
    Kill,
}
