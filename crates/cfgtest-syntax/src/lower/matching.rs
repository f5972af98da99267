//! `match`, as nested ifs in the order of its arms.

use syn::{Arm, Expr, ExprMatch, Pat};

use super::builder::{Sides, SlotId};
use super::condition::{Role, has_let};
use super::expression::without_parentheses;
use super::pattern::{Shape, cannot_fail};
use super::sinks::{Mark, TestSource, arrival};
use super::source::is_cfg;
use super::{Lowering, Position, Source};
use crate::{Site, Span, TestKind};

/// A `match` that is being lowered.
struct Dispatch<'e> {
    expr: &'e ExprMatch,
    /// The span of the value, if spans are wanted.
    value: Span,
    /// Where each arm starts to be tried, then where the arms join.
    tries: Vec<SlotId>,
    /// The shape of each arm's pattern, once a guard needs them.
    shapes: Vec<Shape>,
    missed: Option<usize>,
    /// What was noted before the value was lowered.
    mark: Mark,
    /// The node that evaluates the value. It also binds the variables of the arms that have no test.
    head: Option<SlotId>,
    has_tested: bool,
}

impl Lowering<'_, '_> {
    pub(super) fn match_arms(&mut self, expr: &ExprMatch, position: Position) {
        let mark = self.sinks.mark();
        self.value(&expr.expr);
        let value =
            if self.sinks.are_wanted() { self.context.source.expr(&expr.expr) } else { Span::default() };
        let mut head = None;
        if expr.arms.is_empty() || !is_tested(&expr.arms, 0) {
            self.sinks.land_macros(self.builder.current(), mark, |_| value);
            self.code(mark, |source| source.token(expr.match_token.span).to(value));
            head = Some(self.builder.current());
        }
        if expr.arms.is_empty() {
            return self.builder.jump(SlotId::EXIT);
        }
        let tries: Vec<SlotId> = (0..=expr.arms.len()).map(|_| self.builder.slot()).collect();
        let join = tries[expr.arms.len()];
        let was_live = self.builder.is_live();
        self.builder.goto(tries[0]);
        let missed = self.sinks.silent_group();
        let mut dispatch =
            Dispatch { expr, value, tries, shapes: Vec::new(), missed, mark, head, has_tested: false };
        for (index, arm) in expr.arms.iter().enumerate() {
            self.fill(dispatch.tries[index], join, |lowering| {
                if was_live && !lowering.builder.is_live() {
                    lowering.sinks.unreachable(|source| span_of(source, arm));
                }
                lowering.scoped(|lowering| lowering.arm(&mut dispatch, index, position));
            });
        }
        self.builder.enter(join);
    }

    fn arm(&mut self, dispatch: &mut Dispatch, index: usize, position: Position) {
        let arm = &dispatch.expr.arms[index];
        let (pattern, guard) = parts(arm);
        let test = is_tested(&dispatch.expr.arms, index)
            .then(|| self.arm_test(dispatch, pattern, dispatch.tries[index + 1]));
        if let Some(binder) = test.or(dispatch.head) {
            self.sinks.variables(|variables, source| variables.bind(source, pattern, binder));
        }
        let missed = dispatch.missed;
        self.sinks.conditional(self.builder.current(), |source| source.cfg(&arm.attrs));
        if let Some(guard) = guard {
            let arrival = arrival(missed, self.builder.current());
            self.sinks.site(|source| Site::Guard {
                arrival,
                guard: source.expr(guard),
                has_let: has_let(guard),
            });
            let sides = Sides { yes: self.builder.slot(), no: dispatch.after_guard(index) };
            self.decide(guard, sides, Role::Branch(missed));
            self.builder.enter(sides.yes);
        }
        let body = self.builder.current();
        self.sinks.branch(missed, body, |source| source.body(&arm.body));
        self.sinks.markable(body, |source| span_of(source, arm));
        self.run(&arm.body, position);
    }

    /// Tests `pattern`, and opens the slot in which it has matched.
    fn arm_test(&mut self, dispatch: &mut Dispatch, pattern: &Pat, next: SlotId) -> SlotId {
        let mark = if dispatch.head.is_none() { dispatch.mark } else { self.sinks.mark() };
        if dispatch.head.is_some() && self.sinks.are_wanted() && is_place(&dispatch.expr.expr) {
            // Each pattern looks at the place anew, which is a use of its variables.
            self.value(&dispatch.expr.expr);
        }
        let is_first = !std::mem::replace(&mut dispatch.has_tested, true);
        let kind = if is_first { TestKind::FirstArm } else { TestKind::LaterArm };
        let sides = Sides { yes: self.builder.slot(), no: next };
        let evaluates = dispatch.head.is_none();
        let test = self
            .test(kind, sides, mark, |source| TestSource::arm(source, dispatch.value, pattern, evaluates));
        dispatch.head.get_or_insert(test);
        self.sinks.pattern_test(test, dispatch.missed, pattern, |_| dispatch.value);
        self.builder.enter(sides.yes);
        test
    }
}

impl Dispatch<'_> {
    /// Where a false guard leads: to the next arm that could match the same value.
    fn after_guard(&mut self, index: usize) -> SlotId {
        let arms = &self.expr.arms;
        if self.shapes.is_empty() {
            self.shapes = arms.iter().map(|arm| Shape::of(parts(arm).0)).collect();
        }
        let last = (arms.len() - 1).max(index + 1);
        let next = (index + 1..last).find(|&later| self.shapes[index].may_overlap(&self.shapes[later]));
        self.tries[next.unwrap_or(last)]
    }
}

/// An arm that only some builds have is tested whatever its pattern, so that its twin is not taken for dead.
fn is_tested(arms: &[Arm], index: usize) -> bool {
    index + 1 < arms.len() && (!cannot_fail(parts(&arms[index]).0) || arms[index].attrs.iter().any(is_cfg))
}

fn parts(arm: &Arm) -> (&Pat, Option<&Expr>) {
    match &arm.pat {
        Pat::Guard(guarded) => (&guarded.pat, Some(&guarded.guard)),
        pattern => (pattern, None),
    }
}

fn span_of(source: Source, arm: &Arm) -> Span {
    Span { start: source.flat(parts(arm).0).start, end: source.end(&arm.body) }
}

/// Whether `value` only names variables or their fields, and so does no work of its own.
fn is_place(value: &Expr) -> bool {
    match without_parentheses(value) {
        Expr::Tuple(tuple) => tuple.elems.iter().all(is_place),
        Expr::Reference(reference) => reference.mutability.is_none() && is_place(&reference.expr),
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr: inner, .. }) => is_place(inner),
        other => matches!(other, Expr::Path(_)),
    }
}
