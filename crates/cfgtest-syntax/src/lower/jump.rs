//! `break`, `continue`, `return`, `?` and the calls that do not come back.

use syn::{
    Expr, ExprBlock, ExprBreak, ExprContinue, ExprReturn, ExprTry, ExprTryBlock, Ident, Label, Lifetime,
};

use super::builder::SlotId;
use super::sinks::{Mark, TestSource};
use super::{Lowering, Position, Source};
use crate::{Site, Span, TestKind};

/// A construct that a jump can leave.
pub struct Frame {
    label: Option<Ident>,
    kind: FrameKind,
    after: SlotId,
}

#[derive(Clone, Copy, PartialEq)]
enum FrameKind {
    Loop { head: SlotId },
    Block,
    TryBlock,
}

impl Frame {
    pub fn of_loop(label: Option<&Label>, head: SlotId, after: SlotId) -> Self {
        Self::new(label, FrameKind::Loop { head }, after)
    }

    fn new(label: Option<&Label>, kind: FrameKind, after: SlotId) -> Self {
        Self { label: label.map(|label| label.name.ident.clone()), kind, after }
    }

    fn head(&self) -> Option<SlotId> {
        if let FrameKind::Loop { head } = self.kind { Some(head) } else { None }
    }
}

impl Lowering<'_, '_> {
    pub(super) fn in_frame<T>(&mut self, frame: Frame, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.frames.push(frame);
        let result = lower(self);
        self.frames.pop();
        result
    }

    pub(super) fn labelled_block(&mut self, expr: &ExprBlock, position: Position) {
        match &expr.label {
            None => self.block(&expr.block, position),
            label => self.framed_block(label.as_ref(), FrameKind::Block, &expr.block, position),
        }
    }

    pub(super) fn try_block(&mut self, expr: &ExprTryBlock) {
        self.framed_block(None, FrameKind::TryBlock, &expr.block, Position::Inner);
    }

    fn framed_block(
        &mut self,
        label: Option<&Label>,
        kind: FrameKind,
        block: &syn::Block,
        position: Position,
    ) {
        let (start, after) = (self.builder.checkpoint(), self.builder.slot());
        self.in_frame(Frame::new(label, kind, after), |lowering| lowering.block(block, position));
        self.builder.goto(after);
        self.builder.land(after, start);
    }

    pub(super) fn break_out(&mut self, expr: &ExprBreak, whole: &Expr) {
        let target = self.frame(expr.label.as_ref()).map(|frame| frame.after);
        self.jump(expr.expr.as_deref(), whole, target);
    }

    pub(super) fn continue_loop(&mut self, expr: &ExprContinue, whole: &Expr) {
        let target = self.frame(expr.label.as_ref()).and_then(Frame::head);
        self.jump(None, whole, target);
    }

    pub(super) fn return_value(&mut self, expr: &ExprReturn, whole: &Expr) {
        self.jump(expr.expr.as_deref(), whole, Some(SlotId::EXIT));
        self.sinks.probes(|probes, source| probes.returned(source, whole, expr.expr.as_deref()));
    }

    fn frame(&self, label: Option<&Lifetime>) -> Option<&Frame> {
        self.frames.iter().rfind(|frame| match label {
            Some(label) => frame.label.as_ref() == Some(&label.ident),
            None => frame.head().is_some(),
        })
    }

    /// A jump with no target is in the arguments of a macro that makes a loop of its own.
    fn jump(&mut self, value: Option<&Expr>, whole: &Expr, target: Option<SlotId>) {
        let mark = self.sinks.mark();
        if let Some(value) = value {
            self.value(value);
            self.sinks.land_macros(self.builder.current(), mark, |source| source.expr(value));
        }
        self.code(mark, |source| source.expr(whole));
        if let Some(target) = target {
            self.builder.jump(target);
        }
    }

    pub(super) fn question_mark(&mut self, expr: &ExprTry) {
        let mark = self.sinks.mark();
        self.value(&expr.expr);
        let target = self
            .frames
            .iter()
            .rfind(|frame| frame.kind == FrameKind::TryBlock)
            .map_or(SlotId::EXIT, |frame| frame.after);
        let test = self.may_leave(TestKind::Try, target, mark, |source| {
            TestSource::question_mark(source, source.expr(&expr.expr), expr)
        });
        self.sinks.site(|source| Site::Try {
            test: test.provisional(),
            operand: source.expr(&expr.expr),
            polled: false,
        });
    }

    /// Adds a test whose true side goes on, and whose false side jumps to `target`.
    pub(super) fn may_leave(
        &mut self,
        kind: TestKind,
        target: SlotId,
        mark: Mark,
        source: impl FnOnce(Source) -> TestSource,
    ) -> SlotId {
        let sides = self.builder.sides();
        let test = self.test(kind, sides, mark, source);
        self.sinks.way_out(sides.no);
        self.builder.enter(sides.no);
        self.builder.jump(target);
        self.builder.enter(sides.yes);
        test
    }

    /// Adds a call that ends the function by other means than returning.
    pub(super) fn diverge(&mut self, mark: Mark, call: impl Fn(Source) -> Span) {
        self.sinks.forget_macros(mark);
        self.code(mark, &call);
        let block = self.builder.current().provisional();
        self.sinks.site(|source| Site::Diverge { block, call: call(source) });
        self.builder.jump(SlotId::EXIT);
    }
}
