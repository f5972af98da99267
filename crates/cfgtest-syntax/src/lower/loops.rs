//! `while`, `for` and `loop`.

use syn::{Block, Expr, ExprForLoop, ExprLoop, ExprWhile, Label};

use super::builder::{Sides, SlotId};
use super::condition::Role;
use super::jump::Frame;
use super::sinks::{TestSource, arrival};
use super::{Lowering, Position};
use crate::{Site, TestKind};

impl Lowering<'_, '_> {
    /// ```text
    /// head:  condition, true → body, false → after
    /// body:  → head
    /// ```
    pub(super) fn while_loop(&mut self, expr: &ExprWhile, whole: &Expr) {
        let (start, after) = (self.builder.checkpoint(), self.builder.slot());
        let head = self.builder.step();
        let sides = Sides { yes: self.builder.slot(), no: after };
        let missed = self.sinks.silent_group_for(&expr.cond);
        self.scoped(|lowering| {
            let frame = Frame::of_loop(expr.label.as_ref(), head, after);
            lowering.in_frame(frame, |lowering| lowering.decide(&expr.cond, sides, Role::Branch(missed)));
            lowering.sinks.block_branch(missed, sides.yes, &expr.body);
            lowering.loop_body(expr.label.as_ref(), &expr.body, head, sides);
        });
        self.loop_end(missed, after, whole);
        self.builder.land(after, start);
    }

    /// ```text
    ///        make the iterator
    /// head:  has an item, true → body, false → after
    /// body:  → head
    /// ```
    pub(super) fn for_loop(&mut self, expr: &ExprForLoop, whole: &Expr) {
        let mark = self.sinks.mark();
        self.value(&expr.expr);
        self.code(mark, |source| source.expr(&expr.expr));
        let (start, after) = (self.builder.checkpoint(), self.builder.slot());
        let sides = Sides { yes: self.builder.slot(), no: after };
        let head =
            self.test(TestKind::For, sides, self.sinks.mark(), |source| TestSource::for_loop(source, expr));
        let missed = self.sinks.silent_group();
        self.sinks.silent_test(head, missed);
        self.scoped(|lowering| {
            lowering.sinks.variables(|variables, source| variables.bind(source, &expr.pat, head));
            lowering.sinks.block_branch(missed, sides.yes, &expr.body);
            lowering.loop_body(expr.label.as_ref(), &expr.body, head, sides);
        });
        self.loop_end(missed, after, whole);
        self.builder.land(after, start);
    }

    /// ```text
    /// head:  → body
    /// body:  → head
    /// ```
    /// With no visible way out, the head becomes a test, so that every node lies on a path to the exit.
    pub(super) fn endless_loop(&mut self, expr: &ExprLoop, whole: &Expr, position: Position) {
        let (start, after) = (self.builder.checkpoint(), self.builder.slot());
        let head = self.builder.step();
        let body = self.builder.slot();
        let foreign_macros = self.foreign_macros;
        self.builder.goto(body);
        self.loop_body(expr.label.as_ref(), &expr.body, head, Sides { yes: body, no: after });

        let jumps = self.builder.jumps_since(start);
        let may_hide_break =
            self.foreign_macros > foreign_macros && position == Position::Inner && !jumps.contains(&after);
        // The slots of the constructs around the loop, and `after`, were made before its head.
        if may_hide_break || jumps.iter().all(|&target| target >= head) {
            let no = if may_hide_break { after } else { SlotId::EXIT };
            self.builder.make_test(head, TestKind::Loop, Sides { yes: body, no });
            self.sinks.test(head, self.sinks.mark(), |source| TestSource::endless_loop(source, expr));
            let missed = self.sinks.silent_group();
            self.sinks.silent_test(head, missed);
            self.sinks.block_branch(missed, body, &expr.body);
            self.loop_end(missed.filter(|_| may_hide_break), after, whole);
        }
        self.builder.land(after, start);
    }

    fn loop_body(&mut self, label: Option<&Label>, body: &Block, head: SlotId, sides: Sides) {
        self.in_frame(Frame::of_loop(label, head, sides.no), |lowering| {
            lowering.fill(sides.yes, head, |lowering| lowering.block(body, Position::Inner));
        });
    }

    fn loop_end(&mut self, missed: Option<usize>, after: SlotId, whole: &Expr) {
        if missed.is_some() {
            self.sinks
                .site(|source| Site::LoopEnd { arrival: arrival(missed, after), whole: source.expr(whole) });
        }
    }
}
