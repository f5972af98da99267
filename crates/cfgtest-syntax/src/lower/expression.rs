//! Finds the control flow in an expression, in the order of evaluation.

use cfgtest_graph::AccessKind;
use syn::{BinOp, Expr, ExprBinary, ExprCall, ExprMethodCall, UnOp};

use super::cfg::own_attributes;
use super::condition::{is_compound, peel};
use super::{Lowering, Position, Rest};

impl Lowering<'_, '_> {
    /// Lowers an expression whose value a statement or a test goes on to use.
    pub(super) fn value(&mut self, expr: &Expr) {
        let expr = without_parentheses(expr);
        let has_own_nodes = match expr {
            Expr::Block(e) => !self.absorbs(|lowering| lowering.labelled_block(e, Position::Inner)),
            Expr::Unsafe(e) => !self.absorbs(|lowering| lowering.block(&e.block, Position::Inner)),
            _ => self.evaluate(expr, Position::Inner) == Rest::Nothing,
        };
        if has_own_nodes {
            self.sinks.hole(expr);
        }
    }

    /// Lowers statements inside an expression. If they are a straight run, they become part of that expression.
    pub(super) fn absorbs(&mut self, lower: impl FnOnce(&mut Self)) -> bool {
        let (start, slot) = (self.save(), self.builder.current());
        lower(self);
        let is_straight = self.builder.current() == slot;
        if is_straight {
            self.builder.roll_back(start.builder);
            self.sinks.unsettle(start.sinks);
        }
        is_straight
    }

    pub(super) fn values<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        exprs.into_iter().for_each(|expr| self.element(own_attributes(expr), expr));
    }

    pub(super) fn evaluate(&mut self, expr: &Expr, position: Position) -> Rest {
        let expr = without_parentheses(expr);
        match expr {
            Expr::Block(e) => self.labelled_block(e, position),
            Expr::Break(e) => self.break_out(e, expr),
            Expr::Continue(e) => self.continue_loop(e, expr),
            Expr::ForLoop(e) => self.for_loop(e, expr),
            Expr::If(e) => self.if_else(e, position),
            Expr::Loop(e) => self.endless_loop(e, expr, position),
            Expr::Match(e) => self.match_arms(e, position),
            Expr::Return(e) => self.return_value(e, expr),
            Expr::Try(e) => self.question_mark(e),
            Expr::TryBlock(e) => self.try_block(e),
            Expr::Unsafe(e) => self.block(&e.block, position),
            Expr::While(e) => self.while_loop(e, expr),
            Expr::Macro(e) => return self.macro_call(&e.mac, position),
            _ => return self.operation(expr),
        }
        Rest::Nothing
    }

    fn operation(&mut self, expr: &Expr) -> Rest {
        match expr {
            Expr::Binary(_) | Expr::Unary(_) if is_compound(expr) => return self.decision_as_value(expr),
            Expr::Call(e) => return self.call(e, expr),
            Expr::Path(_) => self.sinks.access(expr, AccessKind::Use),
            Expr::Lit(_) => {
                self.sinks.probes(|probes, source| probes.literal(source.expr(expr))).unwrap_or_default()
            }
            Expr::MethodCall(e) => self.method_call(e),
            Expr::Binary(e) => self.binary(e),
            // A long run of `!` is looked through once, not once for each.
            Expr::Unary(e) if matches!(e.op, UnOp::Not(_)) => self.value(peel(expr).0),
            Expr::Assign(e) => {
                self.value(&e.right);
                self.assign(&e.left);
            }
            Expr::Closure(e) => self.closure(e, expr),
            Expr::Async(e) => self.async_block(e, expr),
            _ => self.operands(expr),
        }
        Rest::Work
    }

    fn operands(&mut self, expr: &Expr) {
        match expr {
            Expr::Reference(syn::ExprReference { mutability: Some(_), expr: place, .. })
            | Expr::RawAddr(syn::ExprRawAddr {
                mutability: syn::PointerMutability::Mut(_),
                expr: place,
                ..
            }) => {
                self.value(place);
                self.sinks.access(root(place), AccessKind::MayDefine);
            }
            Expr::Await(syn::ExprAwait { base: inner, .. })
            | Expr::Cast(syn::ExprCast { expr: inner, .. })
            | Expr::Field(syn::ExprField { base: inner, .. })
            | Expr::Let(syn::ExprLet { expr: inner, .. })
            | Expr::RawAddr(syn::ExprRawAddr { expr: inner, .. })
            | Expr::Reference(syn::ExprReference { expr: inner, .. })
            | Expr::Unary(syn::ExprUnary { expr: inner, .. })
            | Expr::Yield(syn::ExprYield { expr: Some(inner), .. }) => self.value(inner),
            Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
                self.values(elems)
            }
            Expr::Index(e) => self.values([&*e.expr, &e.index]),
            Expr::Range(e) => self.values(e.start.as_deref().into_iter().chain(e.end.as_deref())),
            Expr::Struct(e) => {
                e.fields.iter().for_each(|field| self.element(&field.attrs, &field.expr));
                self.values(e.rest.as_deref());
            }
            Expr::Repeat(e) => {
                self.value(&e.expr);
                self.at_compile_time(|lowering| lowering.value(&e.len));
            }
            Expr::Const(e) => self.at_compile_time(|lowering| lowering.block(&e.block, Position::Inner)),
            _ => {}
        }
    }

    /// Finds the closures in code whose branches no run takes.
    fn at_compile_time(&mut self, lower: impl FnOnce(&mut Self)) {
        let start = self.save();
        lower(self);
        self.flatten(start);
    }

    fn call(&mut self, call: &ExprCall, whole: &Expr) -> Rest {
        let mark = self.sinks.mark();
        let path = if let Expr::Path(function) = &*call.func { Some(&function.path) } else { None };
        let name = |from_end| {
            path.and_then(|path| path.segments.iter().nth_back(from_end)).map(|segment| &segment.ident)
        };
        match call.args.first() {
            Some(argument @ Expr::Path(_))
                if name(0).is_some_and(|name| name == "drop")
                    && name(1).is_none_or(|module| module == "mem") =>
            {
                self.sinks.access(argument, AccessKind::Kill);
            }
            _ => self.values([&*call.func].into_iter().chain(&call.args)),
        }
        if name(1).is_some_and(|module| module == "process")
            && name(0).is_some_and(|name| name == "exit" || name == "abort")
        {
            self.diverge(mark, |source| source.expr(whole));
            return Rest::Nothing;
        }
        Rest::Work
    }

    fn method_call(&mut self, call: &ExprMethodCall) {
        self.value(&call.receiver);
        self.values(&call.args);
        self.sinks.variables(|variables, source| variables.call_method(source, root(&call.receiver)));
        self.sinks.probes(|probes, source| probes.method_call(source, call));
    }

    fn binary(&mut self, binary: &ExprBinary) {
        use BinOp::*;
        let assigns = matches!(
            binary.op,
            AddAssign(_)
                | SubAssign(_)
                | MulAssign(_)
                | DivAssign(_)
                | RemAssign(_)
                | BitXorAssign(_)
                | BitAndAssign(_)
                | BitOrAssign(_)
                | ShlAssign(_)
                | ShrAssign(_)
        );
        if assigns {
            // This is the order for primitive types.
            self.value(&binary.right);
            self.value(&binary.left);
            self.write(&binary.left);
        } else {
            self.value(&binary.left);
            self.value(&binary.right);
            self.sinks.probes(|probes, source| probes.binary(source, binary));
        }
    }

    /// Lowers the left side of `=`.
    fn assign(&mut self, place: &Expr) {
        match without_parentheses(place) {
            Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Call(ExprCall { args: elems, .. }) => {
                elems.iter().for_each(|element| self.assign(element));
            }
            Expr::Struct(e) => e.fields.iter().for_each(|field| self.assign(&field.expr)),
            place => {
                let mut base = place;
                while let Expr::Field(field) = base {
                    base = &field.base;
                }
                // `x` and `x.f` are only written, but `*x` and `x[i]` read `x`.
                if !matches!(base, Expr::Path(_)) {
                    self.value(base);
                }
                self.write(place);
            }
        }
    }

    fn write(&mut self, place: &Expr) {
        let kind = if matches!(place, Expr::Path(_)) { AccessKind::Define } else { AccessKind::MayDefine };
        self.sinks.access(root(place), kind);
    }
}

pub fn without_parentheses(mut expr: &Expr) -> &Expr {
    while let Expr::Paren(syn::ExprParen { expr: inner, .. })
    | Expr::Group(syn::ExprGroup { expr: inner, .. }) = expr
    {
        expr = inner;
    }
    expr
}

/// The expression that a place is part of: the `x` of `(*x).f[i]`.
pub fn root(mut place: &Expr) -> &Expr {
    loop {
        place = match without_parentheses(place) {
            Expr::Field(e) => &e.base,
            Expr::Index(e) => &e.expr,
            Expr::Unary(e) if matches!(e.op, UnOp::Deref(_)) => &e.expr,
            other => return other,
        }
    }
}
