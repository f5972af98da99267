//! Where a piece of syn's tree lies in the file.
//!
//! `Spanned` prints a whole subtree to find its ends, which is quadratic in nesting. So expressions are
//! measured by their first and last tokens, and only patterns and types, which hold no branches, are printed.

use std::cell::RefCell;
use std::collections::HashMap;

use proc_macro2::Span as TokenSpan;
use syn::spanned::Spanned;
use syn::{
    Attribute, Block, Expr, ExprBreak, ExprReturn, Label, Macro, Path, PathArguments, QSelf, Stmt, token,
};

use crate::tokens::{Kind, Tokens};
use crate::{Body, Span};

/// The file, and where in it the text that syn was given starts.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub tokens: &'a Tokens<'a>,
    pub base: u32,
    pub far_ends: &'a FarEnds,
}

/// By the offset of a `?`, where its operand starts, and by that of a `return` or a `break`, where its value ends.
///
/// Each link of a chain of them is measured, but the chain is walked only once.
pub type FarEnds = RefCell<HashMap<u32, u32>>;

/// One end of an expression: a token of its own, or that end of an expression inside it.
enum Tip<'a> {
    Token(TokenSpan),
    Inner(&'a Expr),
}

impl<'a> Source<'a> {
    pub fn token(self, token: TokenSpan) -> Span {
        span_from(self.base, token)
    }

    /// The span of anything that holds no statements.
    pub fn flat(self, node: &impl Spanned) -> Span {
        self.token(node.span())
    }

    /// The span of `expr`, less its attributes.
    pub fn expr(self, expr: &Expr) -> Span {
        Span { start: self.start(expr), end: self.end(expr) }
    }

    pub fn start(self, mut expr: &Expr) -> u32 {
        loop {
            match (first(expr), expr) {
                (Tip::Token(token), _) => return self.token(token).start,
                (Tip::Inner(operand), Expr::Try(question)) => {
                    return self.far_end(question.question_token.span, || self.start(operand));
                }
                (Tip::Inner(inner), _) => expr = inner,
            }
        }
    }

    pub fn end(self, mut expr: &Expr) -> u32 {
        loop {
            match (last(expr), expr) {
                (Tip::Token(token), _) => return self.token(token).end,
                (
                    Tip::Inner(value),
                    Expr::Return(ExprReturn { return_token: token::Return { span }, .. })
                    | Expr::Break(ExprBreak { break_token: token::Break { span }, .. }),
                ) => return self.far_end(*span, || self.end(value)),
                (Tip::Inner(inner), _) => expr = inner,
            }
        }
    }

    fn far_end(self, link: TokenSpan, find: impl FnOnce() -> u32) -> u32 {
        let link = self.token(link).start;
        let known = self.far_ends.borrow().get(&link).copied();
        let end = known.unwrap_or_else(find);
        self.far_ends.borrow_mut().insert(link, end);
        end
    }

    pub fn block(self, block: &Block) -> Span {
        self.token(block.brace_token.span.join())
    }

    pub fn call(self, call: &Macro) -> Span {
        self.token(path_start(None, &call.path)).to(self.token(call.delimiter.span().close()))
    }

    /// The span of `statement` with its `;`, less its attributes.
    pub fn statement(self, statement: &Stmt) -> Span {
        let with = |span: Span, semicolon: Option<&syn::Token![;]>| {
            semicolon.map_or(span, |end| span.to(self.token(end.span)))
        };
        match statement {
            Stmt::Local(local) => with(self.token(local.let_token.span), Some(&local.semi_token)),
            Stmt::Item(item) => self.flat(item),
            Stmt::Expr(expr, semicolon) => with(self.expr(expr), semicolon.as_ref()),
            Stmt::Macro(statement) => with(self.call(&statement.mac), statement.semi_token.as_ref()),
        }
    }

    /// Where a first statement can stand in the braces `block`: after its inner attributes and doc comments.
    pub fn opening(self, block: Span) -> u32 {
        let tokens = self.tokens;
        let mut at = tokens.within(block).start + 1;
        while tokens.kind(at) == Kind::Pound && tokens.kind(at + 1) == Kind::Bang {
            at = tokens.after(at + 2);
        }
        let gap = Span { start: tokens.span(at - 1).end, end: tokens.span(at).start };
        if ["//!", "/*!"].iter().any(|doc| self.text(gap).contains(doc)) { gap.end } else { gap.start }
    }

    /// The predicate under which something with `attributes` is compiled, if it has a `#[cfg]`.
    pub fn cfg(self, attributes: &[Attribute]) -> Option<String> {
        let predicates: Vec<String> =
            attributes.iter().filter(|attribute| is_cfg(attribute)).map(|cfg| self.predicate(cfg)).collect();
        match &predicates[..] {
            [] => None,
            [only] => Some(only.clone()),
            all => Some(format!("all({})", all.join(", "))),
        }
    }

    fn predicate(self, cfg: &Attribute) -> String {
        let brackets = self.tokens.within(self.token(cfg.bracket_token.span.join()));
        self.one_line(self.tokens.span_of(self.tokens.inside(brackets.start + 2)))
    }

    /// All the text of `span`, with no comments or line breaks.
    pub fn one_line(self, span: Span) -> String {
        self.tokens.excerpt(span, span.range().len())
    }

    /// Where a statement can be put at the start of a branch.
    pub fn body(self, branch: &Expr) -> Body {
        match branch {
            Expr::Block(syn::ExprBlock { label: None, block, .. }) => {
                Body::Block(self.opening(self.block(block)))
            }
            _ => Body::Expr(self.expr(branch)),
        }
    }

    pub fn text(self, span: Span) -> &'a str {
        &self.tokens.text[span.range()]
    }

    pub fn line(self, offset: u32) -> u32 {
        self.tokens.lines.line(offset)
    }
}

/// Where a token is in the file, if syn was given the text from `base` on.
pub fn span_from(base: u32, token: TokenSpan) -> Span {
    let range = token.byte_range();
    Span { start: base + range.start as u32, end: base + range.end as u32 }
}

pub fn is_cfg(attribute: &Attribute) -> bool {
    matches!(&attribute.meta, syn::Meta::List(list) if list.path.is_ident("cfg"))
}

// cfgtest: max-complexity 42, a table with a row for each kind of expression
fn first(expr: &Expr) -> Tip<'_> {
    let labelled =
        |label: &Option<Label>, keyword| label.as_ref().map_or(keyword, |label| label.name.apostrophe);
    Tip::Token(match expr {
        Expr::Assign(e) => return Tip::Inner(&e.left),
        Expr::Await(e) => return Tip::Inner(&e.base),
        Expr::Binary(e) => return Tip::Inner(&e.left),
        Expr::Call(e) => return Tip::Inner(&e.func),
        Expr::Cast(e) => return Tip::Inner(&e.expr),
        Expr::Field(e) => return Tip::Inner(&e.base),
        Expr::Index(e) => return Tip::Inner(&e.expr),
        Expr::MethodCall(e) => return Tip::Inner(&e.receiver),
        Expr::Range(e) => return e.start.as_deref().map_or(Tip::Token(e.limits.span()), Tip::Inner),
        Expr::Try(e) => return Tip::Inner(&e.expr),
        Expr::Array(e) => e.bracket_token.span.open(),
        Expr::Async(e) => e.async_token.span,
        Expr::Block(e) => labelled(&e.label, e.block.brace_token.span.open()),
        Expr::Break(e) => e.break_token.span,
        Expr::Closure(e) => closure_start(e),
        Expr::Const(e) => e.const_token.span,
        Expr::Continue(e) => e.continue_token.span,
        Expr::ForLoop(e) => labelled(&e.label, e.for_token.span),
        Expr::If(e) => e.if_token.span,
        Expr::Let(e) => e.let_token.span,
        Expr::Lit(e) => e.lit.span(),
        Expr::Loop(e) => labelled(&e.label, e.loop_token.span),
        Expr::Macro(e) => path_start(None, &e.mac.path),
        Expr::Match(e) => e.match_token.span,
        Expr::Paren(e) => e.paren_token.span.open(),
        Expr::Path(e) => path_start(e.qself.as_ref(), &e.path),
        Expr::RawAddr(e) => e.and_token.span,
        Expr::Reference(e) => e.and_token.span,
        Expr::Repeat(e) => e.bracket_token.span.open(),
        Expr::Return(e) => e.return_token.span,
        Expr::Struct(e) => path_start(e.qself.as_ref(), &e.path),
        Expr::TryBlock(e) => e.try_token.span,
        Expr::Tuple(e) => e.paren_token.span.open(),
        Expr::Unary(e) => e.op.span(),
        Expr::Unsafe(e) => e.unsafe_token.span,
        Expr::While(e) => labelled(&e.label, e.while_token.span),
        Expr::Yield(e) => e.yield_token.span,
        other => other.span(),
    })
}

// cfgtest: max-complexity 42, a table with a row for each kind of expression
fn last(expr: &Expr) -> Tip<'_> {
    fn or(operand: &Option<Box<Expr>>, keyword: TokenSpan) -> Tip<'_> {
        operand.as_deref().map_or(Tip::Token(keyword), Tip::Inner)
    }
    let close = |block: &Block| block.brace_token.span.close();
    let labelled =
        |label: &Option<syn::Lifetime>, keyword| label.as_ref().map_or(keyword, |label| label.ident.span());
    Tip::Token(match expr {
        Expr::Assign(e) => return Tip::Inner(&e.right),
        Expr::Binary(e) => return Tip::Inner(&e.right),
        Expr::Break(e) => return or(&e.expr, labelled(&e.label, e.break_token.span)),
        Expr::Closure(e) => return Tip::Inner(&e.body),
        Expr::If(e) => {
            return e.else_branch.as_ref().map_or(Tip::Token(close(&e.then_branch)), |(_, e)| Tip::Inner(e));
        }
        Expr::Let(e) => return Tip::Inner(&e.expr),
        Expr::Range(e) => return or(&e.end, e.limits.span()),
        Expr::RawAddr(e) => return Tip::Inner(&e.expr),
        Expr::Reference(e) => return Tip::Inner(&e.expr),
        Expr::Return(e) => return or(&e.expr, e.return_token.span),
        Expr::Unary(e) => return Tip::Inner(&e.expr),
        Expr::Yield(e) => return or(&e.expr, e.yield_token.span),
        Expr::Array(e) => e.bracket_token.span.close(),
        Expr::Async(e) => close(&e.block),
        Expr::Await(e) => e.await_token.span,
        Expr::Block(e) => close(&e.block),
        Expr::Call(e) => e.paren_token.span.close(),
        Expr::Cast(e) => e.ty.span(),
        Expr::Const(e) => close(&e.block),
        Expr::Continue(e) => labelled(&e.label, e.continue_token.span),
        Expr::Field(e) => e.member.span(),
        Expr::ForLoop(e) => close(&e.body),
        Expr::Index(e) => e.bracket_token.span.close(),
        Expr::Lit(e) => e.lit.span(),
        Expr::Loop(e) => close(&e.body),
        Expr::Macro(e) => e.mac.delimiter.span().close(),
        Expr::Match(e) => e.brace_token.span.close(),
        Expr::MethodCall(e) => e.paren_token.span.close(),
        Expr::Paren(e) => e.paren_token.span.close(),
        Expr::Path(e) => path_end(&e.path),
        Expr::Repeat(e) => e.bracket_token.span.close(),
        Expr::Struct(e) => e.brace_token.span.close(),
        Expr::Try(e) => e.question_token.span,
        Expr::TryBlock(e) => close(&e.block),
        Expr::Tuple(e) => e.paren_token.span.close(),
        Expr::Unsafe(e) => close(&e.block),
        Expr::While(e) => close(&e.body),
        other => other.span(),
    })
}

fn closure_start(closure: &syn::ExprClosure) -> TokenSpan {
    let binder = closure.lifetimes.as_ref().map(|binder| binder.for_token.span);
    let keywords = [
        closure.constness.as_ref().map(|t| t.span),
        closure.asyncness.as_ref().map(|t| t.span),
        closure.capture.as_ref().map(|t| t.span),
    ];
    binder.or(keywords.into_iter().flatten().next()).unwrap_or(closure.inputs_begin.span)
}

fn path_start(qself: Option<&QSelf>, path: &Path) -> TokenSpan {
    match (qself, &path.leading_colon, path.segments.first()) {
        (Some(qself), ..) => qself.lt_token.span,
        (_, None, Some(segment)) => segment.ident.span(),
        _ => path.span(),
    }
}

fn path_end(path: &Path) -> TokenSpan {
    match path.segments.last() {
        Some(segment) if matches!(segment.arguments, PathArguments::None) => segment.ident.span(),
        segment => segment.span(),
    }
}
