//! A function, its graph, and the source's words for its nodes.

use cfgtest_graph::{Access, Decision, FlowGraph, NodeId, Side, Subject};

use crate::{OpaqueMacro, Place, Probes, Span};

/// A body of code with a graph of its own.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name within the file: `parse`, `<Lexer as Iterator>::next`, `tests::parse::{closure#0}`.
    pub path: String,
    /// The last part of `path`.
    pub name: String,
    /// What sort of body it is.
    pub kind: FunctionKind,
    /// The name or, where there is none, the first token.
    pub name_span: Span,
    /// Where `name_span` starts.
    pub place: Place,
    /// The line of its first token.
    pub start_line: u32,
    /// The line of its last token.
    pub end_line: u32,
    /// From the first token after its attributes to the end of its body.
    pub span: Span,
    /// The body, with its braces if it has any.
    pub body: Span,
    /// The index in [`ParsedFile::functions`](crate::ParsedFile::functions) of the function around it.
    pub parent: Option<usize>,
    /// The file itself shows it to be test code.
    pub test: bool,
    /// The `#[cfg]` predicates on it and on the items around it, outermost first, without white space.
    pub cfgs: Vec<String>,
    /// The innermost item macro around it, such as `cfg_rt`.
    pub wrapper: Option<String>,
    /// What a `// cfgtest:` comment says of it or, for a closure or an async block, of its function.
    pub directive: Option<Directive>,
    /// Its control flow. Node 0 is the entry, and the last node the exit.
    pub graph: FlowGraph,
    /// The kind of each node.
    pub kinds: Vec<NodeKind>,
    /// Present from [`Wants::Words`](crate::Wants::Words) on.
    pub details: Option<Box<Details>>,
}

impl Function {
    /// The number of tests that the lowering made.
    pub fn predicates(&self) -> usize {
        self.kinds.iter().filter(|kind| matches!(kind, NodeKind::Test(_))).count()
    }

    /// Its graph with whatever decisions and accesses were read, for criteria to be applied to.
    pub fn subject(&self) -> Subject<'_> {
        let bare = Subject::new(&self.graph);
        self.details.as_deref().map_or(bare, |it| Subject {
            accesses: &it.accesses,
            decisions: &it.decisions,
            ..bare
        })
    }

    /// The outcome that takes the edge `from → to`, if `from` is a test: `s.parse()? fails`.
    pub fn outcome(&self, from: NodeId, to: NodeId) -> Option<&str> {
        let [yes, no] = self.details.as_ref()?.nodes[from.index()].outcomes.as_ref()?;
        Some(if self.graph.edge(from, to)?.when? == Side::True { yes } else { no })
    }
}

/// What sort of body a [`Function`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FunctionKind {
    /// An `fn` item, `async` or not.
    Fn,
    /// A closure.
    Closure,
    /// An `async` block.
    Async,
}

/// A `// cfgtest:` comment above a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    /// `ignore`: the gate skips it.
    Ignore,
    /// `max-complexity N`: it has a ceiling of its own.
    MaxComplexity(u32),
}

/// The role of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// Where a call starts.
    Entry,
    /// Where it ends.
    Exit,
    /// A longest straight run of statements.
    Block,
    /// One two-sided test.
    Test(TestKind),
}

/// The construct that a test comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestKind {
    /// A boolean operand of an `if`, a `while`, a guard, `&&` or `||`.
    Condition,
    /// The pattern of an `if let`, a `while let`, a let chain or a let-else.
    Let,
    /// The first pattern that a `match` tests.
    FirstArm,
    /// Any later one.
    LaterArm,
    /// A `?`.
    Try,
    /// A macro that may return, like `ensure!`.
    Check,
    /// Whether a `for` loop has another item.
    For,
    /// The head of a `loop` with no visible way out.
    Loop,
    /// A branch of `select!`.
    Select,
    /// A `#[cfg]` statement, or a branch of `cfg_if!` or `cfg_select!`.
    Cfg,
}

/// What ties a function's graph to its source.
#[derive(Clone, Debug, Default)]
pub struct Details {
    /// One for each node of the graph.
    pub nodes: Vec<Node>,
    /// Its boolean expressions, in the order in which they start to be evaluated.
    pub decisions: Vec<Decision>,
    /// One for each of `decisions`.
    pub decision_sources: Vec<DecisionSource>,
    /// The first and last line of each stretch of code that no path reaches.
    pub unreachable: Vec<[u32; 2]>,
    /// The macros whose arguments were not read.
    pub opaque: Vec<OpaqueMacro>,
    /// Indexed by [`VariableId`](cfgtest_graph::VariableId). Empty below `Wants::DataFlow`.
    pub variables: Vec<Variable>,
    /// Sorted by node. Empty below `Wants::DataFlow`.
    pub accesses: Vec<Access>,
    /// Empty below `Wants::Probes`.
    pub probes: Probes,
}

/// The source of a node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    /// Where it starts or, for a `?`, where that stands.
    pub line: u32,
    /// The text that it runs. A block has a span for each statement, less the branches inside it.
    pub spans: Vec<Span>,
    /// That text with a line for each statement, white space folded and anything long shortened with `…`.
    pub text: String,
    /// For a test, its true and its false side in words: `x > y is true`, `s.parse()? fails`.
    pub outcomes: Option<[String; 2]>,
}

/// The source of a [`Decision`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecisionSource {
    /// The whole expression.
    pub span: Span,
    /// The line on which it starts.
    pub line: u32,
    /// Its text, on one line.
    pub text: String,
    /// The text of each condition.
    pub conditions: Vec<String>,
}

/// A parameter, a local, or what a closure captures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its name. Shadowing gives several variables one name.
    pub name: String,
    /// The line on which it is declared.
    pub line: u32,
}
