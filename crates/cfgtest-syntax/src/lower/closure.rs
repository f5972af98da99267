//! Closures and async blocks, which are functions of their own.

use std::rc::Rc;

use syn::{Expr, ExprAsync, ExprClosure};

use super::{Head, Lowering, Position};
use crate::{FunctionKind, Span};

impl Lowering<'_, '_> {
    pub(super) fn closure(&mut self, closure: &ExprClosure, whole: &Expr) {
        let source = self.context.source;
        let body = source.expr(&closure.body);
        let span = Span { start: source.start(whole), end: body.end };
        let bar = source.token(closure.inputs_end.span);
        let returns = Span { start: bar.end, end: body.start };
        let head = Head {
            is_async: closure.asyncness.is_some(),
            returns,
            ..self.head(FunctionKind::Closure, span, body)
        };
        self.nested(head, |lowering| {
            lowering.sinks.variables(|variables, source| {
                closure.inputs.iter().for_each(|input| variables.pattern_parameter(source, input))
            });
            match &*closure.body {
                Expr::Block(body) if body.label.is_none() => lowering.body_block(&body.block),
                expr => {
                    lowering.sinks.probes(|probes, _| probes.bare_body(body));
                    lowering.run(expr, Position::Last);
                }
            }
        });
    }

    pub(super) fn async_block(&mut self, expr: &ExprAsync, whole: &Expr) {
        let source = self.context.source;
        let head = self.head(FunctionKind::Async, source.expr(whole), source.block(&expr.block));
        self.nested(head, |lowering| lowering.body_block(&expr.block));
    }

    fn head(&mut self, kind: FunctionKind, span: Span, body: Span) -> Head {
        let is_async = kind == FunctionKind::Async;
        let count = &mut self.nameless[usize::from(is_async)];
        let name = format!("{{{}#{count}}}", if is_async { "async" } else { "closure" });
        *count += 1;
        let mut scope = self.scope.named(&name);
        scope.depth += self.macro_depth;
        let tokens = self.context.source.tokens;
        let name_span = tokens.span(tokens.within(span).start);
        Head {
            kind,
            name,
            name_span,
            span,
            body,
            scope: Rc::new(scope),
            is_async,
            unprobed: None,
            returns: Span::default(),
        }
    }

    fn nested(&mut self, head: Head, lower: impl FnOnce(&mut Lowering)) {
        if let Err(fault) = head.scope.check_depth(head.name_span) {
            return self.context.found.faults.push(fault);
        }
        let mut inner = Lowering::new(self.context, Rc::clone(&head.scope));
        self.sinks.lend_variables(&mut inner.sinks);
        lower(&mut inner);
        self.sinks.take_back_variables(&mut inner.sinks);
        inner.finish(head);
    }
}
