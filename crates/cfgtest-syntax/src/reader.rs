//! Reads a file: the outline finds each body, syn parses it, and the lowering makes its graph.

use std::ops::Range;
use std::rc::Rc;

use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Block, Expr, FnArg, Token, Type};

use crate::directive::Directives;
use crate::lower::{self, Context, FarEnds, Found, Head, Source, span_from};
use crate::outline::{Code, Outline, Signature, outline};
use crate::tokens::{Fault, Tokens};
use crate::{
    Directive, Function, FunctionKind, ModuleFile, Options, ParsedFile, Span, SyntaxError, Unprobed, Wants,
    edition_2015, limits,
};

/// Reads the file's items and, if `options` are given, its bodies.
pub fn read(text: &str, options: Option<&Options>) -> ParsedFile {
    let tokens = Tokens::new(text);
    let top = outline(&tokens, tokens.all(), Rc::default());
    let file = ParsedFile { test: top.test, generated: is_generated(&tokens), ..ParsedFile::default() };
    let Some(options) = options else { return ParsedFile { modules: top.modules, ..file } };

    let mut reader = Reader {
        tokens: &tokens,
        options,
        directives: Directives::read(&tokens),
        found: Found::default(),
        modules: Vec::new(),
    };
    reader.items(top);
    while let Some((item, scope)) = reader.found.items.pop() {
        reader.items(outline(&tokens, tokens.within(item), scope));
    }
    reader.finish(file)
}

fn is_generated(tokens: &Tokens) -> bool {
    let end = if tokens.all().is_empty() { tokens.text.len() } else { tokens.span(0).start as usize };
    // What `///` says is of the first item, not of the file.
    tokens.text[..end].lines().any(|line| {
        line.contains("@generated") && !line.trim_start_matches(['\u{feff}', ' ', '\t']).starts_with("///")
    })
}

struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    options: &'a Options,
    directives: Directives,
    found: Found,
    modules: Vec<ModuleFile>,
}

impl Reader<'_> {
    fn items(&mut self, outline: Outline) {
        self.modules.extend(outline.modules);
        self.found.opaque.extend(outline.opaque);
        self.found.faults.extend(outline.faults);
        outline.unread.into_iter().for_each(|span| self.directives.claim_all(span));
        outline.code.iter().for_each(|code| self.code(code));
    }

    fn code(&mut self, code: &Code) {
        let tokens = self.tokens;
        let start = code.tokens.start.checked_sub(1).map_or(0, |before| tokens.span(before).end);
        let directive = self.directives.claim_for_function(Span { start, end: tokens.span(code.name).start });
        let span = tokens.span_of(code.tokens.clone());
        if tokens.is_faulty(span) {
            return self.directives.claim_all(span);
        }
        let outcome = code.scope.check_depth(tokens.span(code.name));
        let outcome = outcome.and_then(|()| {
            limits::with_stack_for(tokens, code.start..code.body.end, || self.lower(code, directive))
        });
        // The table of spans would otherwise keep a copy of every body that this thread has parsed.
        proc_macro2::extra::invalidate_current_thread_spans();
        match (outcome, &code.scope.in_macro) {
            (Ok(Ok(())), _) => return,
            (Ok(Err(_)), Some(call)) => self.found.opaque.push(call.clone()),
            (Ok(Err(fault)) | Err(fault), _) => self.found.faults.push(fault),
        }
        self.directives.claim_all(span);
    }

    fn lower(&mut self, code: &Code, directive: Option<Directive>) -> Result<(), Fault> {
        let tokens = self.tokens;
        let far_ends = &FarEnds::default();
        let source = Source { tokens, base: tokens.span(code.body.start).start, far_ends };
        let mut context = Context {
            source,
            options: self.options,
            directives: &mut self.directives,
            directive,
            found: &mut self.found,
        };
        let Some(signature) = &code.signature else {
            lower::initialiser(
                &mut context,
                Rc::clone(&code.scope),
                &parse(tokens, code.body.clone(), Expr::parse)?,
            );
            return Ok(());
        };
        let body = parse(tokens, code.body.clone(), function_body)?;
        let list = tokens.inside(signature.parameters);
        let wanted = self.options.wants >= Wants::DataFlow && !list.is_empty();
        // Signatures are left to rustc: one that syn rejects only has no variables.
        let parameters =
            if wanted { parse(tokens, list.clone(), parameters).unwrap_or_default() } else { Vec::new() };
        let parameter_source = Source { base: tokens.span(list.start).start, ..source };
        lower::function(&mut context, head(tokens, code, signature), (parameter_source, &parameters), &body);
        Ok(())
    }

    fn finish(self, file: ParsedFile) -> ParsedFile {
        let Found { mut functions, mut opaque, mut faults, .. } = self.found;
        functions.sort_by_key(|function| function.span.start);
        link_parents(&mut functions);
        functions.shrink_to_fit();
        opaque.sort_by(|a, b| (a.line, &a.name).cmp(&(b.line, &b.name)));
        opaque.dedup();
        faults.extend(self.tokens.faults.iter().cloned());
        let in_directives = self.directives.into_faults(self.options.wants >= Wants::Probes);
        let mut faults: Vec<_> = (faults.into_iter().map(|it| (it, false)))
            .chain(in_directives.into_iter().map(|it| (it, true)))
            .collect();
        faults.sort_by_key(|(fault, _)| fault.span.start);
        let place = |(Fault { span, message }, is_directive)| SyntaxError {
            span,
            place: self.tokens.lines.place(span.start),
            message,
            is_directive,
        };
        let mut errors: Vec<SyntaxError> = faults.into_iter().map(place).collect();
        // A second error on a line follows from the first, as a rule.
        errors.dedup_by_key(|error| error.place.line);
        ParsedFile { functions, errors, opaque, modules: self.modules, ..file }
    }
}

fn head(tokens: &Tokens, code: &Code, signature: &Signature) -> Head {
    let body = tokens.span_of(code.body.clone());
    Head {
        kind: FunctionKind::Fn,
        name: tokens.text(code.name).to_owned(),
        name_span: tokens.span(code.name),
        span: tokens.span(code.start).to(body),
        body,
        scope: Rc::clone(&code.scope),
        is_async: signature.qualifiers.is_async,
        unprobed: signature
            .qualifiers
            .is_const
            .then_some(Unprobed::Const)
            .or(signature.naked.then_some(Unprobed::Naked)),
        returns: Span { start: tokens.span(tokens.after(signature.parameters)).start, end: body.start },
    }
}

/// Parses the tokens `code` as any edition has them. Of two errors, the later is the real one.
fn parse<T>(
    tokens: &Tokens,
    code: Range<usize>,
    parser: fn(ParseStream) -> syn::Result<T>,
) -> Result<T, Fault> {
    let span = tokens.span_of(code.clone());
    let fault = |error: syn::Error| Fault::new(span_from(span.start, error.span()), error.to_string());
    let first = match parser.parse_str(&tokens.text[span.range()]) {
        Ok(tree) => return Ok(tree),
        Err(error) => fault(error),
    };
    match edition_2015::respell(tokens, code).map(|text| parser.parse_str(&text).map_err(fault)) {
        Some(Ok(tree)) => Ok(tree),
        Some(Err(second)) if second.span.start > first.span.start => Err(second),
        _ => Err(first),
    }
}

fn function_body(input: ParseStream) -> syn::Result<Block> {
    let content;
    let brace_token = syn::braced!(content in input);
    Attribute::parse_inner(&content)?;
    Ok(Block { brace_token, stmts: Block::parse_within(&content)? })
}

/// Leaves out the unnamed parameters of edition 2015.
fn parameters(input: ParseStream) -> syn::Result<Vec<FnArg>> {
    let parameter = |input: ParseStream| {
        if input.fork().parse::<FnArg>().is_ok() {
            input.parse().map(Some)
        } else {
            input.parse::<Type>().map(|_| None)
        }
    };
    Ok(input.parse_terminated(parameter, Token![,])?.into_iter().flatten().collect())
}

fn link_parents(functions: &mut [Function]) {
    let mut around: Vec<(usize, Span)> = Vec::new();
    for (index, function) in functions.iter_mut().enumerate() {
        while around.pop_if(|(_, outer)| !outer.contains(function.span)).is_some() {}
        function.parent = around.last().map(|&(outer, _)| outer);
        around.push((index, function.span));
    }
}
