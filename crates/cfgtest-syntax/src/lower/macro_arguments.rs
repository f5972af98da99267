//! Parsers for the arguments of the macros whose syntax is known.

use proc_macro2::{Delimiter, Span, TokenTree};
use syn::buffer::Cursor;
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser, Result};
use syn::{Block, Expr, Ident, Pat, Stmt, Token, braced, bracketed, parenthesized, token};

/// One argument in a list of expressions.
pub struct Argument {
    /// The `name` of `name = value`, which assigns nothing.
    pub name: Option<Ident>,
    pub value: Expr,
}

/// `a, b, name = c`
pub fn expressions(input: ParseStream) -> Result<Vec<Argument>> {
    Ok(input.parse_terminated(argument, Token![,])?.into_iter().collect())
}

fn argument(input: ParseStream) -> Result<Argument> {
    let is_named = input.peek(Ident::peek_any)
        && input.peek2(Token![=])
        && !input.peek2(Token![==])
        && !input.peek2(Token![=>]);
    let mut name = None;
    if is_named {
        name = Some(input.call(Ident::parse_any)?);
        input.parse::<Token![=]>()?;
    }
    Ok(Argument { name, value: input.parse()? })
}

/// `value, pattern if guard => result, "format", a`. The result is the first of the last list.
pub fn value_and_pattern(input: ParseStream) -> Result<(Expr, Pat, Option<Expr>, Vec<Argument>)> {
    let value = input.parse()?;
    input.parse::<Token![,]>()?;
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
    input.parse::<Option<Token![=>]>>()?;
    skip_any(input, &[','])?;
    Ok((value, pattern, guard, expressions(input)?))
}

/// `target: "t", key = ?value, %other, key:? = value, other:err; "format", a`
pub fn log_fields(input: ParseStream) -> Result<Vec<Argument>> {
    fields(input, true)
}

fn fields(input: ParseStream, is_outermost: bool) -> Result<Vec<Argument>> {
    let mut arguments = Vec::new();
    while !input.is_empty() {
        if let Some(fields) = is_outermost.then(|| braced_fields(input)).flatten() {
            arguments.extend(fields);
        } else if has_modifier(input) {
            let key: TokenTree = input.parse()?;
            input.parse::<Token![:]>()?;
            input.parse::<TokenTree>()?;
            let value = match input.parse::<Option<Token![=]>>()? {
                Some(_) => input.parse()?,
                None => syn::parse2(key.into())?,
            };
            arguments.push(Argument { name: None, value });
        } else {
            arguments.push(Argument { name: None, value: log_value(input)? });
        }
        skip_any(input, &[',', ';'])?;
    }
    Ok(arguments)
}

/// tracing's `{ key = %value }`, which is no block.
fn braced_fields(input: ParseStream) -> Option<Vec<Argument>> {
    let (inside, ..) =
        input.cursor().group(Delimiter::Brace).filter(|_| input.fork().parse::<Block>().is_err())?;
    let fields = Parser::parse2(|inside: ParseStream| fields(inside, false), inside.token_stream()).ok()?;
    input.parse::<TokenTree>().ok().map(|_| fields)
}

/// Whether a key follows that says how its value is captured.
fn has_modifier(input: ParseStream) -> bool {
    let modifier = || input.cursor().token_tree()?.1.token_tree()?.1.token_tree();
    let known = ["?", "%", "debug", "display", "err", "serde", "sval"];
    let ends =
        |rest: Cursor| rest.eof() || rest.punct().is_some_and(|(mark, _)| "=,;".contains(mark.as_char()));
    input.peek2(Token![:])
        && modifier().is_some_and(|(it, rest)| known.contains(&&*it.to_string()) && ends(rest))
}

/// `value`, `key: value` or `dotted.key = ?value`
fn log_value(input: ParseStream) -> Result<Expr> {
    let ahead = input.fork();
    while ahead.parse::<TokenTree>().is_ok() && ahead.parse::<Option<Token![.]>>()?.is_some() {}
    if ahead.peek(Token![:]) && !ahead.peek(Token![::]) || ahead.peek(Token![=]) && !ahead.peek(Token![==]) {
        ahead.parse::<TokenTree>()?;
        input.advance_to(&ahead);
    }
    skip_any(input, &['?', '%'])?;
    input.parse()
}

fn skip_any(input: ParseStream, marks: &[char]) -> Result<()> {
    if input.cursor().punct().is_some_and(|(mark, _)| marks.contains(&mark.as_char())) {
        input.parse::<TokenTree>()?;
    }
    Ok(())
}

pub struct SelectBranch {
    /// All that precedes its `=>`.
    pub head: Span,
    pub pattern: Option<Pat>,
    /// Its future or channel operation, and its precondition.
    pub operands: Vec<Expr>,
    pub body: Expr,
}

/// The branches of tokio's, futures' and crossbeam's `select!`.
pub fn select_branches(input: ParseStream) -> Result<Vec<SelectBranch>> {
    if input.peek(Ident) && input.peek2(Token![;]) {
        input.parse::<Ident>()?;
        input.parse::<Token![;]>()?;
    }
    let mut branches = vec![select_branch(input)?];
    while !input.is_empty() {
        branches.push(select_branch(input)?);
    }
    Ok(branches)
}

fn select_branch(input: ParseStream) -> Result<SelectBranch> {
    let head = span_to_arrow(input)?;
    let (pattern, mut operands) = select_operation(input)?;
    if input.parse::<Option<Token![,]>>()?.is_some() {
        input.parse::<Token![if]>()?;
        operands.push(input.parse()?);
    }
    input.parse::<Token![=>]>()?;
    let body = Expr::parse_with_earlier_boundary_rule(input)?;
    skip_any(input, &[','])?;
    Ok(SelectBranch { head, pattern, operands, body })
}

/// `pattern = future`, `recv(channel) -> pattern`, `default` or `else`.
fn select_operation(input: ParseStream) -> Result<(Option<Pat>, Vec<Expr>)> {
    if input.parse::<Option<Token![else]>>()?.is_some() {
        return Ok((None, Vec::new()));
    }
    let ahead = input.fork();
    if let Ok(pattern) = Pat::parse_multi_with_leading_vert(&ahead)
        && !ahead.peek(Token![=>])
        && ahead.parse::<Token![=]>().is_ok()
    {
        input.advance_to(&ahead);
        return Ok((Some(pattern), vec![input.parse()?]));
    }
    let operation = input.parse()?;
    let pattern = input.parse::<Option<Token![->]>>()?.map(|_| Pat::parse_single(input)).transpose()?;
    Ok((pattern, vec![operation]))
}

/// The span of the tokens up to the next `=>`, none of which is taken.
fn span_to_arrow(input: ParseStream) -> Result<Span> {
    let (ahead, first) = (input.fork(), input.span());
    let mut last = first;
    while !ahead.peek(Token![=>]) {
        last = ahead.parse::<TokenTree>()?.span();
    }
    Ok(first.join(last).unwrap_or(first))
}

pub struct CfgBranch {
    /// `None` for `else` and `_`.
    pub predicate: Option<Span>,
    /// The braces, or the expression that stands for them.
    pub span: Span,
    pub is_block: bool,
    pub statements: Vec<Stmt>,
}

/// `if #[cfg(a)] { … } else if #[cfg(b)] { … } else { … }`
pub fn cfg_if_branches(input: ParseStream) -> Result<Vec<CfgBranch>> {
    let mut branches = Vec::new();
    while branches.is_empty() || input.parse::<Option<Token![else]>>()?.is_some() {
        let predicate = input.parse::<Option<Token![if]>>()?.map(|_| cfg_attribute(input)).transpose()?;
        branches.push(cfg_block(input, predicate)?);
    }
    Ok(branches)
}

fn cfg_attribute(input: ParseStream) -> Result<Span> {
    let (attribute, predicate);
    input.parse::<Token![#]>()?;
    bracketed!(attribute in input);
    attribute.parse::<Ident>()?;
    parenthesized!(predicate in attribute);
    Ok(syn::spanned::Spanned::span(&predicate.parse::<proc_macro2::TokenStream>()?))
}

fn cfg_block(input: ParseStream, predicate: Option<Span>) -> Result<CfgBranch> {
    let content;
    let span = braced!(content in input).span.join();
    Ok(CfgBranch { predicate, span, is_block: true, statements: Block::parse_within(&content)? })
}

/// `a => { … } b => value, _ => { … }`
pub fn cfg_select_branches(input: ParseStream) -> Result<Vec<CfgBranch>> {
    let mut branches = Vec::new();
    while !input.is_empty() {
        let predicate = Some(span_to_arrow(input)?).filter(|_| !input.peek(Token![_]));
        while input.parse::<Option<Token![=>]>>()?.is_none() {
            input.parse::<TokenTree>()?;
        }
        branches.push(if input.peek(token::Brace) {
            cfg_block(input, predicate)?
        } else {
            cfg_value(input, predicate)?
        });
        skip_any(input, &[','])?;
    }
    Ok(branches)
}

fn cfg_value(input: ParseStream, predicate: Option<Span>) -> Result<CfgBranch> {
    let value: Expr = input.parse()?;
    Ok(CfgBranch {
        predicate,
        span: syn::spanned::Spanned::span(&value),
        is_block: false,
        statements: vec![Stmt::Expr(value, None)],
    })
}
