//! Blocks and their statements.

use std::rc::Rc;

use syn::{Block, Expr, Item, Local, Pat, Stmt};

use super::cfg::has_cfg;
use super::sinks::{Mark, TestSource};
use super::{Lowering, Position, Rest};
use crate::{Site, Span, TestKind};

impl Lowering<'_, '_> {
    /// Lowers the block that is a function's whole body.
    pub(super) fn body_block(&mut self, body: &Block) {
        self.sinks.probes(|probes, source| probes.body(source, body));
        self.block(body, Position::Last);
    }

    pub(super) fn block(&mut self, block: &Block, position: Position) {
        self.scoped(|lowering| lowering.statements(&block.stmts, position));
    }

    pub(super) fn statements(&mut self, statements: &[Stmt], position: Position) {
        let last = statements.iter().rposition(runs);
        let mut was_live = self.builder.is_live();
        for (index, statement) in statements.iter().enumerate() {
            if let Stmt::Item(item) = statement {
                self.item(item);
            }
            let Some(last) = last.filter(|_| runs(statement)) else { continue };
            if !self.builder.is_live() && std::mem::take(&mut was_live) {
                self.sinks.unreachable(|source| {
                    source.statement(statement).to(source.statement(&statements[last]))
                });
            }
            let position = if index == last { position } else { Position::Inner };
            self.behind_cfg(statement, |lowering| {
                lowering.statement(statement, position);
                // A `#[cfg]` may take away all that follows, and make this the block's value.
                if !is_value(statement) || index < last && !has_cfg(statement) {
                    let slot = lowering.builder.current();
                    lowering
                        .sinks
                        .probes(|probes, source| probes.land_after(slot, || source.statement(statement)));
                }
            });
        }
    }

    fn statement(&mut self, statement: &Stmt, position: Position) {
        match statement {
            Stmt::Local(local) => self.local(local),
            Stmt::Expr(expr, _) => self.run(expr, position),
            Stmt::Macro(statement) => {
                let mark = self.sinks.mark();
                if self.macro_call(&statement.mac, position) == Rest::Work {
                    self.code(mark, |source| source.call(&statement.mac));
                }
            }
            Stmt::Item(_) => {}
        }
    }

    /// Lowers an expression that nothing is done with here: a statement, a tail, an arm.
    pub(super) fn run(&mut self, expr: &Expr, position: Position) {
        let mark = self.sinks.mark();
        if self.evaluate(expr, position) == Rest::Work {
            self.code(mark, |source| source.expr(expr));
        }
    }

    fn local(&mut self, local: &Local) {
        let mark = self.sinks.mark();
        if let Some(init) = &local.init {
            self.value(&init.expr);
            if let Some((_, otherwise)) = &init.diverge {
                return self.let_else(local, &init.expr, otherwise, mark);
            }
        }
        self.sinks.variables(|variables, source| variables.local(source, local));
        self.code(mark, |source| {
            let end = local
                .init
                .as_ref()
                .map_or_else(|| source.flat(&local.pat).end, |init| source.end(&init.expr));
            Span { start: source.token(local.let_token.span).start, end }
        });
    }

    fn let_else(&mut self, local: &Local, value: &Expr, otherwise: &Expr, mark: Mark) {
        let pattern = if let Pat::Type(typed) = &local.pat { &typed.pat } else { &local.pat };
        let sides = self.builder.sides();
        let test = self.test(TestKind::Let, sides, mark, |source| {
            TestSource::binding(source, local.let_token.span, pattern, value)
        });
        let missed = self.sinks.silent_group();
        self.sinks.pattern_test(test, missed, pattern, |source| source.expr(value));
        self.sinks.branch(missed, sides.no, |source| source.body(otherwise));
        self.sinks.markable(sides.no, |source| source.expr(otherwise));
        self.builder.enter(sides.no);
        self.run(otherwise, Position::Last);
        // rustc has checked that it diverges, so it ends in a call or a macro that does not come back.
        self.builder.jump(super::SlotId::EXIT);
        self.builder.enter(sides.yes);
        self.sinks.variables(|variables, source| variables.bind(source, pattern, test));
        self.sinks.site(|source| Site::LetElse {
            test: test.provisional(),
            end: source.token(local.semi_token.span).end,
        });
    }

    /// Sets aside an item that may hold functions, for the outline.
    fn item(&mut self, item: &Item) {
        if let Item::Macro(syn::ItemMacro { ident: Some(name), mac, .. }) = item {
            self.sinks.variables(|variables, _| variables.define_macro(name, &mac.tokens));
        }
        if !matches!(item, Item::Use(_)) {
            self.context.found.items.push((self.context.source.flat(item), Rc::clone(&self.scope)));
        }
    }
}

/// Items and stray semicolons do nothing at run time.
fn runs(statement: &Stmt) -> bool {
    match statement {
        Stmt::Item(_) => false,
        Stmt::Expr(Expr::Verbatim(tokens), _) => !tokens.is_empty(),
        _ => true,
    }
}

/// Whether it gives its block a value if it comes last.
pub fn is_value(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Expr(_, None) | Stmt::Macro(syn::StmtMacro { semi_token: None, .. }))
}
