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
    /// sides: an [`Arrival`] does.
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
    /// A statement can stand at this offset.
    Statement(u32),
    /// This whole value holds the call: a tail, an arm, an iterator, or what a jump carries.
    Value(Span),
}

/// A way into a piece of code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrival {
    /// The construct's pattern tests, any of which may have been false on the way: an index into [`Probes::silent`].
    pub missed: Option<usize>,
    /// The sides of the construct's tests that lead straight in. A `break` is none of them.
    pub into: Vec<(NodeId, Side)>,
    /// The first node there or, if the code makes none, the next one.
    pub to: NodeId,
}

/// A place at which a step of the graph can be observed. Spans leave out attributes, unless they say otherwise.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Site {
    /// The boolean `operand` decides `test`. A `cfg!` or a literal is true in the builds where `fixed` holds.
    Condition { test: NodeId, operand: Span, fixed: Option<String> },
    /// `operand` is the last condition of the decision at index `decision`: computed in `node`, not tested.
    LastOperand { decision: usize, node: NodeId, operand: Span },
    /// `operand` is what a `?`, a `try!` or a `ready!` looks at. For `ready!` it is `polled`.
    Try { test: NodeId, operand: Span, polled: bool },
    /// `call` is a macro that comes back exactly when `test` is true. `condition` is that of an `ensure!`.
    Check { test: NodeId, call: Span, condition: Option<Span> },
    /// A `let` that more operands follow ends at `end`: what is joined on with `&&` runs when `test` is true.
    ChainedLet { test: NodeId, end: u32 },
    /// A match guard starts to run. One with no `let` in it may hold `||`.
    Guard { arrival: Arrival, guard: Span, has_let: bool },
    /// The body of an arm, or of a construct that tests a pattern, is entered.
    Branch { arrival: Arrival, body: Body },
    /// A let-else statement ends at `end`, where `test` was true.
    LetElse { test: NodeId, end: u32 },
    /// The loop `whole`, whose head is a silent test, is left.
    LoopEnd { arrival: Arrival, whole: Span },
    /// `statement`, attributes included, is compiled exactly when `predicate` holds, which is `test`.
    Cfg { test: NodeId, statement: Span, predicate: String },
    /// An arm, or a branch of `cfg_if!`, is compiled only where `predicate` holds.
    Conditional { arrival: Arrival, predicate: String },
    /// `call` is a `panic!`, a `process::exit` or the like, which ends `block`.
    Diverge { block: NodeId, call: Span },
    /// The block `node` calls a macro from outside the standard library, which may hide a jump.
    Foreign { node: NodeId, landing: Landing },
    /// `condition`, the only argument of an `assert!`, holds sites or closures. A failure quotes it.
    Quoted { condition: Span },
    /// `condition`, the only argument of an `ensure!`, has several operands. A failure may quote it.
    Ensured { condition: Span },
}

/// Two values that a function compares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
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
    /// A pattern that holds a literal, a range or a constant.
    Pattern,
}
