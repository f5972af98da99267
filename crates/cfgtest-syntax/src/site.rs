//! The places at which a function's control flow can be observed. What is written there is up to the caller.

use cfgtest_graph::{NodeId, Side};

use crate::Span;

/// What a tool needs in order to put probes into a function.
#[derive(Clone, Debug, Default)]
pub struct Probes {
    /// Why it can take none, if so.
    pub unprobed: Option<Unprobed>,
    /// It is an `async` function, closure or block.
    pub is_async: bool,
    /// Its written return type mentions `impl`.
    pub returns_impl: bool,
    /// Where a first statement can stand, after any inner attributes. `None` if the body is no block.
    pub start: Option<u32>,
    /// The last expression of the body, if no `;` follows it.
    pub tail: Option<Span>,
    /// Each `return` expression, with its value if it has one.
    pub returns: Vec<(Span, Option<Span>)>,
    /// In reachable code only, and in the order of lowering.
    pub sites: Vec<Site>,
    /// The pattern tests of each `match`, `if`, loop, let-else and `select!`. No site of their own shows their false
    /// sides: a later site does, whose `missed` is an index into this list.
    pub silent: Vec<Vec<NodeId>>,
    /// The comparisons that it makes, for guiding a search.
    pub comparisons: Vec<Comparison>,
    /// The literals in its expressions and patterns.
    pub literals: Vec<Span>,
    /// The blocks that end in `unreachable!`.
    pub unreachable_blocks: Vec<NodeId>,
    /// The edges that `// cfgtest: unreachable` marks, as a test and its side.
    pub marked_unreachable: Vec<(NodeId, Side)>,
}

/// Why a function can take no probes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unprobed {
    /// It is a `const fn`.
    Const,
    /// It is a naked function.
    Naked,
}

/// Code at whose start a statement can be put.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    /// A block: a statement can stand at this offset, after the brace and any inner attributes.
    Block(u32),
    /// An arm's expression or an `else if`, which needs braces around it first.
    Expr(Span),
    /// An `else` that is not written. It would stand at this offset.
    MissingElse(u32),
}

/// Where a macro call can be seen to have come back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    /// A statement can stand at this offset, with no test between the call and it.
    Statement(u32),
    /// The call is part of a value, so only something around the call itself can tell.
    Value,
}

/// A place at which a step of the graph can be observed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Site {
    /// The boolean `operand` decides `test`. If it is a `cfg!` or its negation, it is `fixed` in each build.
    Condition { test: NodeId, operand: Span, fixed: bool },
    /// `operand` is the last condition of the decision at index `decision`: computed in `node`, not tested.
    LastOperand { decision: usize, node: NodeId, operand: Span },
    /// `operand` is what a `?`, a `try!` or a `ready!` looks at. For `ready!` it is `polled`.
    Try { test: NodeId, operand: Span, polled: bool },
    /// `call` is a macro that comes back exactly when `test` is true. `condition` is that of an `ensure!`.
    Check { test: NodeId, call: Span, condition: Option<Span> },
    /// A `let` of a chain or a guard ends at `end`: what is joined on with `&&` runs when `test` is true.
    ChainedLet { test: NodeId, end: u32 },
    /// `guard` starts to run once earlier arms, among `missed`, have not matched and its own pattern, `test`, has.
    /// A guard with no `let` in it may hold `||`.
    Guard { missed: Option<usize>, test: Option<NodeId>, guard: Span, has_let: bool },
    /// `body` is entered at node `to`, once `held`, if any, was true. On the way there any of the tests
    /// `missed` may have been false.
    Branch { missed: Option<usize>, held: Option<NodeId>, to: NodeId, body: Body },
    /// A let-else statement ends at `end`, where `test` was true.
    LetElse { test: NodeId, end: u32 },
    /// `whole` is a `for` or a `while let` loop, which is left for node `to` when one of `missed` is false.
    /// A `break` arrives there too. Its body is a `Branch`, and its closing brace is at `body_end`.
    LoopEnd { missed: Option<usize>, to: NodeId, whole: Span, body_end: u32 },
    /// `statement`, attributes included, is compiled exactly when `predicate` holds, which is `test`.
    Cfg { test: NodeId, statement: Span, predicate: String },
    /// An arm or a statement is compiled only if `predicate` holds. Its nodes are `first..=last`.
    Conditional { first: NodeId, last: NodeId, predicate: String, span: Span },
    /// `call` is a `panic!`, a `process::exit` or the like, which ends `block`.
    Diverge { block: NodeId, call: Span },
    /// `call` in `node` is a macro from outside the standard library, which may hide a jump.
    Foreign { node: NodeId, call: Span, landing: Landing },
    /// Sites stand inside `condition`, the only argument of an `assert!`, which quotes it when it fails.
    Quoted { condition: Span },
}

/// Two values that a function compares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    /// The test whose whole condition or pattern it is, if any.
    pub test: Option<NodeId>,
    /// The left operand, the receiver, or the value that is matched.
    pub left: Span,
    /// The right operand, the first argument, or the pattern.
    pub right: Span,
    /// How they are compared.
    pub operator: Operator,
}

/// How a [`Comparison`] compares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `==`, `!=`, `<`, `<=`, `>` or `>=`, as written.
    Binary(&'static str),
    /// `starts_with`, `strip_prefix`, `contains` or one of their kin, by name.
    Method(String),
    /// A pattern that holds a literal or a range.
    Pattern,
}
