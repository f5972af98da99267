//! `if`, and boolean expressions: one test for each operand of `&&` and `||`.

use syn::{BinOp, Expr, ExprIf, ExprLet, UnOp};

use super::builder::{Sides, SlotId};
use super::expression::without_parentheses;
use super::sinks::{Operand, TestSource};
use super::{Lowering, Position, Rest};
use crate::{Body, Site, TestKind};

/// What a decision is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It picks a branch. Its `let`s are silent tests of this group.
    Branch(Option<usize>),
    /// It is a value, whose last operand is computed but not tested.
    Value,
}

/// A decision that is being lowered.
struct Walk {
    role: Role,
    operands: Vec<Operand>,
}

impl Lowering<'_, '_> {
    pub(super) fn if_else(&mut self, expr: &ExprIf, position: Position) {
        let (sides, join) = (self.builder.sides(), self.builder.slot());
        let missed = self.sinks.silent_group_for(&expr.cond);
        self.scoped(|lowering| {
            lowering.decide(&expr.cond, sides, Role::Branch(missed));
            lowering.sinks.block_branch(missed, sides.yes, &expr.then_branch);
            lowering.fill(sides.yes, join, |lowering| lowering.block(&expr.then_branch, position));
        });
        let otherwise = expr.else_branch.as_ref().map(|(_, otherwise)| &**otherwise);
        self.sinks.branch(missed, sides.no, |source| {
            otherwise.map_or_else(
                || Body::MissingElse(source.block(&expr.then_branch).end),
                |otherwise| source.body(otherwise),
            )
        });
        if let Some(Expr::Block(last)) = otherwise {
            self.sinks.markable(sides.no, |source| source.block(&last.block));
        }
        self.fill(sides.no, join, |lowering| {
            otherwise.into_iter().for_each(|otherwise| lowering.run(otherwise, position))
        });
        self.builder.enter(join);
    }

    pub(super) fn decision_as_value(&mut self, decision: &Expr) -> Rest {
        let (sides, join) = (self.builder.sides(), self.builder.slot());
        self.decide(decision, sides, Role::Value);
        self.fill(sides.yes, join, |_| {});
        self.fill(sides.no, join, |_| {});
        self.builder.enter(join);
        Rest::Nothing
    }

    /// Closes the open slot. Control reaches `sides.yes` when `decision` holds and `sides.no` otherwise.
    pub(super) fn decide(&mut self, decision: &Expr, sides: Sides, role: Role) {
        let mut walk = Walk { role, operands: Vec::new() };
        self.operand_tree(decision, sides, true, &mut walk);
        self.sinks.decision(decision, sides, walk.operands);
    }

    fn operand_tree(&mut self, expr: &Expr, sides: Sides, is_last: bool, walk: &mut Walk) {
        let (inner, negated) = peel(expr);
        let Some((left, is_and, right)) = split(inner) else {
            return self.operand(without_parentheses(expr), sides, is_last, walk);
        };
        let sides = if negated { Sides { yes: sides.no, no: sides.yes } } else { sides };
        let next = self.builder.slot();
        let left_sides = if is_and { Sides { yes: next, ..sides } } else { Sides { no: next, ..sides } };
        self.operand_tree(left, left_sides, false, walk);
        self.builder.enter(next);
        self.operand_tree(right, sides, is_last, walk);
    }

    fn operand(&mut self, operand: &Expr, sides: Sides, is_last: bool, walk: &mut Walk) {
        let start = self.builder.current();
        let is_tested = !is_last || walk.role != Role::Value;
        let slot = match operand {
            Expr::Let(binding) if is_tested => self.let_test(binding, sides, walk.role, is_last),
            _ if is_tested => self.boolean_test(operand, sides),
            _ => {
                self.run(operand, Position::Inner);
                let slot = self.builder.current();
                self.builder.goto(sides.yes);
                slot
            }
        };
        if self.sinks.are_wanted() {
            walk.operands.push(Operand {
                start,
                slot,
                is_tested,
                sides,
                span: self.context.source.expr(operand),
            });
        }
    }

    fn boolean_test(&mut self, operand: &Expr, sides: Sides) -> SlotId {
        let mark = self.sinks.mark();
        self.value(operand);
        let test =
            self.test(TestKind::Condition, sides, mark, |source| TestSource::condition(source, operand));
        self.sinks.probes(|probes, source| probes.condition(source, test, operand));
        test
    }

    fn let_test(&mut self, binding: &ExprLet, sides: Sides, role: Role, is_last: bool) -> SlotId {
        let mark = self.sinks.mark();
        self.value(&binding.expr);
        let test = self.test(TestKind::Let, sides, mark, |source| {
            TestSource::binding(source, binding.let_token.span, &binding.pat, &binding.expr)
        });
        self.sinks.variables(|variables, source| variables.bind(source, &binding.pat, test));
        if let Role::Branch(group) = role {
            self.sinks.pattern_test(test, group, &binding.pat, |source| source.expr(&binding.expr));
        }
        if !is_last {
            self.sinks
                .site(|source| Site::ChainedLet { test: test.provisional(), end: source.end(&binding.expr) });
        }
        test
    }
}

/// Looks through parentheses and `!`. The flag is set if that negates the expression.
pub fn peel(expr: &Expr) -> (&Expr, bool) {
    let (mut expr, mut negated) = (without_parentheses(expr), false);
    while let Expr::Unary(syn::ExprUnary { op: UnOp::Not(_), expr: operand, .. }) = expr {
        (expr, negated) = (without_parentheses(operand), !negated);
    }
    (expr, negated)
}

/// Whether `expr` has several operands.
pub fn is_compound(expr: &Expr) -> bool {
    split(peel(expr).0).is_some()
}

/// Whether a `let` is among the operands of `expr`. Only `&&` can join one.
pub fn has_let(mut expr: &Expr) -> bool {
    while let Some((left, true, right)) = split(expr) {
        if matches!(right, Expr::Let(_)) {
            return true;
        }
        expr = left;
    }
    matches!(expr, Expr::Let(_))
}

/// The operands of `&&` or `||`, around whether it is `&&`.
fn split(expr: &Expr) -> Option<(&Expr, bool, &Expr)> {
    match expr {
        Expr::Binary(e) if matches!(e.op, BinOp::And(_) | BinOp::Or(_)) => {
            Some((&e.left, matches!(e.op, BinOp::And(_)), &e.right))
        }
        _ => None,
    }
}
