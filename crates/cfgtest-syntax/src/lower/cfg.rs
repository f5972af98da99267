//! Code that only some builds have: `#[cfg]`, `cfg_if!` and `cfg_select!`.

use syn::{Attribute, Expr, Stmt};

use super::builder::{Sides, SlotId};
use super::macro_arguments::CfgBranch;
use super::sinks::TestSource;
use super::source::is_cfg;
use super::{Lowering, Position};
use crate::predicate::none_of;
use crate::{Body, Site, TestKind};

impl Lowering<'_, '_> {
    /// Puts a `#[cfg]` statement that holds a test or a jump behind a test, so that its twin is not taken for dead.
    pub(super) fn behind_cfg(&mut self, statement: &Stmt, lower: impl FnOnce(&mut Self)) {
        let attributes = attributes(statement);
        if !attributes.iter().any(is_cfg) {
            return lower(self);
        }
        let Some((test, _, predicate)) = self.gate(attributes, lower) else { return };
        self.sinks.probes(|probes, source| probes.forget_landing(source.statement(statement).end));
        self.sinks.site(|source| {
            let statement = source.token(attributes[0].pound_token.span).to(source.statement(statement));
            Site::Cfg { test: test.provisional(), statement, predicate }
        });
    }

    /// The same for an element, an argument or a field, whose attributes are `attributes`.
    pub(super) fn element(&mut self, attributes: &[Attribute], value: &Expr) {
        if !attributes.iter().any(is_cfg) {
            return self.value(value);
        }
        let start = self.save();
        let Some((test, sides, predicate)) = self.gate(attributes, |lowering| lowering.value(value)) else {
            return self.flatten(start);
        };
        let missed = self.sinks.silent_group();
        self.sinks.silent_test(test, missed);
        self.sinks.branch(missed, sides.yes, |source| source.body(value));
        self.sinks.conditional(sides.yes, |_| Some(predicate.clone()));
        self.sinks.conditional(sides.no, |_| Some(none_of(&[predicate])));
    }

    /// Lowers what has a `#[cfg]`, and gives the test before it, with its predicate, if it needs one.
    fn gate(
        &mut self,
        attributes: &[Attribute],
        lower: impl FnOnce(&mut Self),
    ) -> Option<(SlotId, Sides, String)> {
        let gate = self.builder.step();
        let sides = Sides { yes: self.builder.step(), no: self.builder.slot() };
        let start = self.builder.checkpoint();
        lower(self);
        self.builder.goto(sides.no);
        let predicate =
            self.builder.has_turned_since(start).then(|| self.context.source.cfg(attributes)).flatten();
        if let Some(predicate) = &predicate {
            self.builder.make_test(gate, TestKind::Cfg, sides);
            self.sinks.test(gate, self.sinks.mark(), |source| {
                let cfg = attributes.iter().find(|attribute| is_cfg(attribute));
                TestSource::cfg(source.flat(&cfg), predicate)
            });
        }
        self.builder.enter(sides.no);
        Some((gate, sides, predicate?))
    }

    /// Lowers the branches like an `if` chain. What they declare stays in scope.
    pub(super) fn cfg_chain(&mut self, branches: &[CfgBranch], position: Position) {
        let join = self.builder.slot();
        let missed = self.sinks.silent_group();
        let mut earlier = Vec::new();
        for branch in branches {
            let Some(predicate) = branch.predicate else { break };
            let sides = self.builder.sides();
            let predicate = self.context.source.token(predicate);
            let text = self.context.source.one_line(predicate);
            let test =
                self.test(TestKind::Cfg, sides, self.sinks.mark(), |_| TestSource::cfg(predicate, &text));
            self.sinks.silent_test(test, missed);
            self.sinks.conditional(sides.yes, |_| Some(format!("all({text}, {})", none_of(&earlier))));
            earlier.push(text);
            self.fill(sides.yes, join, |lowering| lowering.cfg_branch(branch, missed, position));
            self.builder.enter(sides.no);
        }
        self.sinks.conditional(self.builder.current(), |_| Some(none_of(&earlier)));
        if let Some(otherwise) = branches.get(earlier.len()) {
            self.cfg_branch(otherwise, missed, position);
        }
        self.builder.goto(join);
        self.builder.enter(join);
    }

    fn cfg_branch(&mut self, branch: &CfgBranch, missed: Option<usize>, position: Position) {
        self.sinks.branch(missed, self.builder.current(), |source| {
            let span = source.token(branch.span);
            if branch.is_block { Body::Block(source.opening(span)) } else { Body::Expr(span) }
        });
        self.statements(&branch.statements, position);
    }
}

pub fn has_cfg(statement: &Stmt) -> bool {
    attributes(statement).iter().any(is_cfg)
}

fn attributes(statement: &Stmt) -> &[Attribute] {
    match statement {
        Stmt::Local(local) => &local.attrs,
        Stmt::Macro(statement) => &statement.attrs,
        Stmt::Expr(expr, _) => expression_attributes(expr),
        Stmt::Item(_) => &[],
    }
}

fn expression_attributes(mut expr: &Expr) -> &[Attribute] {
    // syn gives a statement's attributes to the left operand of these.
    while let Expr::Assign(syn::ExprAssign { left, .. })
    | Expr::Binary(syn::ExprBinary { left, .. })
    | Expr::Cast(syn::ExprCast { expr: left, .. }) = expr
    {
        expr = left;
    }
    own_attributes(expr)
}

pub fn own_attributes(expr: &Expr) -> &[Attribute] {
    macro_rules! attributes_of {
        ($($kind:ident)*) => {
            match expr {
                $(Expr::$kind(expr) => &expr.attrs,)*
                _ => &[],
            }
        };
    }
    attributes_of! {
        Array Async Await Block Break Call Closure Const Continue Field ForLoop If Index Lit Loop Macro Match
        MethodCall Paren Path Range RawAddr Reference Repeat Return Struct Try TryBlock Tuple Unary Unsafe While Yield
    }
}
