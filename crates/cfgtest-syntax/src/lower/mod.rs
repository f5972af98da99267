//! The one walk over a body. It makes the graph, and tells the sinks that are wanted what it meets on the way.
//!
//! Not modelled: unwinding, the cancellation of a future, what a macro expands to, and code that runs at
//! compile time.
//!
//! | Construct | File |
//! |---|---|
//! | `if`, `&&`, `\|\|`, `let` in a condition | `condition.rs` |
//! | `match` | `matching.rs`, and `pattern.rs` for whether an arm can fail |
//! | `loop`, `while`, `for` | `loops.rs` |
//! | `break`, `continue`, `return`, `?`, labelled blocks | `jump.rs` |
//! | blocks, `let`, `let … else` | `statement.rs` |
//! | closures, async blocks | `closure.rs` |
//! | `#[cfg]`, `cfg_if!`, `cfg_select!` | `cfg.rs` |
//! | `select!`, other macros | `select.rs`, `macros.rs` |
//! | all other expressions | `expression.rs` |

mod builder;
mod cfg;
mod closure;
mod condition;
mod expression;
mod jump;
mod layout;
mod loops;
mod macro_arguments;
mod macros;
mod matching;
mod pattern;
mod select;
mod sinks;
mod source;
mod statement;

use std::rc::Rc;

use cfgtest_graph::FlowGraph;
use syn::{Block, Expr};

use self::builder::{Builder, Checkpoint, Sides, SlotId};
use self::jump::Frame;
use self::sinks::{Mark, Sinks, TestSource};
pub use self::source::{FarEnds, Source, span_from};
use crate::directive::Directives;
use crate::outline::Scope;
use crate::tokens::Fault;
use crate::{
    Details, Directive, Function, FunctionKind, NodeKind, OpaqueMacro, Options, Span, TestKind, Unprobed,
};

/// What the bodies of one item share.
pub struct Context<'a> {
    pub source: Source<'a>,
    pub options: &'a Options,
    pub directives: &'a mut Directives,
    /// The item's own, which holds for its closures too.
    pub directive: Option<Directive>,
    pub found: &'a mut Found,
}

#[derive(Default)]
pub struct Found {
    pub functions: Vec<Function>,
    /// The items among statements, which are still to be outlined.
    pub items: Vec<(Span, Rc<Scope>)>,
    pub opaque: Vec<OpaqueMacro>,
    pub faults: Vec<Fault>,
}

/// What is known of a function before its body is lowered.
pub struct Head {
    pub kind: FunctionKind,
    pub name: String,
    pub name_span: Span,
    pub span: Span,
    pub body: Span,
    pub scope: Rc<Scope>,
    pub is_async: bool,
    pub unprobed: Option<Unprobed>,
    /// The text between the parameters and the body.
    pub returns: Span,
}

/// Lowers an `fn` item and the closures in it. `parameters` are parsed apart, and for data flow only.
pub fn function(context: &mut Context, head: Head, parameters: (Source, &[syn::FnArg]), body: &Block) {
    let mut lowering = Lowering::new(context, Rc::clone(&head.scope));
    let (source, parameters) = parameters;
    lowering.sinks.variables(|variables, _| {
        parameters.iter().for_each(|parameter| variables.parameter(source, parameter))
    });
    lowering.body_block(body);
    lowering.finish(head);
}

/// Finds the closures and functions in the initialiser of a `const` or `static`, which is no function itself.
pub fn initialiser(context: &mut Context, scope: Rc<Scope>, value: &Expr) {
    Lowering::new(context, scope).value(value);
}

struct Lowering<'c, 'a> {
    context: &'c mut Context<'a>,
    scope: Rc<Scope>,
    builder: Builder,
    sinks: Sinks<'a>,
    /// The loops and blocks that a jump can leave, outermost first.
    frames: Vec<Frame>,
    /// How many closures, and how many async blocks, have been named.
    nameless: [usize; 2],
    /// How many macro calls have been met that may hide a jump.
    foreign_macros: usize,
    /// How many macro calls are open.
    macro_depth: usize,
}

/// Whether code may follow an expression in its function.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Last,
    Inner,
}

/// What is left to do once an expression's parts are lowered.
#[derive(Clone, Copy, PartialEq)]
enum Rest {
    /// Nothing: it is control flow, and has made its own nodes.
    Nothing,
    /// Its own work, which belongs to the statement or the test that holds it.
    Work,
}

/// The state of a lowering at some point, to go back to.
#[derive(Clone, Copy)]
struct Savepoint {
    builder: Checkpoint,
    sinks: Mark,
}

impl<'c, 'a> Lowering<'c, 'a> {
    fn new(context: &'c mut Context<'a>, scope: Rc<Scope>) -> Self {
        let sinks = Sinks::new(context.source, context.options.wants);
        Self {
            context,
            scope,
            builder: Builder::new(),
            sinks,
            frames: Vec::new(),
            nameless: [0; 2],
            foreign_macros: 0,
            macro_depth: 0,
        }
    }

    /// Puts the code at `span` into the open slot, with all that was noted for it since `mark`.
    fn code(&mut self, mark: Mark, span: impl FnOnce(Source) -> Span) {
        self.builder.add_code();
        self.sinks.code(self.builder.current(), mark, span);
    }

    /// Closes the open slot with a test, which takes all that was noted since `mark`.
    fn test(
        &mut self,
        kind: TestKind,
        sides: Sides,
        mark: Mark,
        source: impl FnOnce(Source) -> TestSource,
    ) -> SlotId {
        let test = self.builder.test(kind, sides);
        self.sinks.test(test, mark, source);
        test
    }

    /// Opens `slot`, lowers into it, and goes on to `next`.
    fn fill(&mut self, slot: SlotId, next: SlotId, lower: impl FnOnce(&mut Self)) {
        self.builder.enter(slot);
        lower(self);
        self.builder.goto(next);
    }

    /// Ends the scope of the variables that `lower` declares.
    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.sinks.variables(|variables, _| variables.scope());
        let result = lower(self);
        self.sinks.variables(|variables, _| outer.map(|outer| variables.end_scope(outer)));
        result
    }

    fn save(&self) -> Savepoint {
        Savepoint { builder: self.builder.checkpoint(), sinks: self.sinks.mark() }
    }

    /// Forgets the control flow since `start`. The closures in it stay functions, and its reads stay reads.
    fn flatten(&mut self, start: Savepoint) {
        self.builder.roll_back(start.builder);
        self.sinks.roll_back(start.sinks);
    }

    fn finish(self, head: Head) {
        let Self { context, builder, sinks, .. } = self;
        let layout = layout::layout(builder);
        let details = sinks.finish(&head, &layout, context.directives);
        let function = assemble(context, head, layout.graph, layout.kinds, details);
        context.found.functions.push(function);
    }
}

fn assemble(
    context: &Context,
    head: Head,
    graph: FlowGraph,
    kinds: Vec<NodeKind>,
    details: Option<Box<Details>>,
) -> Function {
    let lines = &context.source.tokens.lines;
    Function {
        path: head.scope.path.clone(),
        name: head.name,
        kind: head.kind,
        name_span: head.name_span,
        place: lines.place(head.name_span.start),
        start_line: lines.line(head.span.start),
        end_line: lines.line(head.span.end.saturating_sub(1)),
        span: head.span,
        body: head.body,
        parent: None,
        test: head.scope.test,
        cfgs: head.scope.cfgs.clone(),
        wrapper: head.scope.in_macro.as_ref().map(|call| call.name.clone()),
        directive: context.directive,
        graph,
        kinds,
        details,
    }
}
