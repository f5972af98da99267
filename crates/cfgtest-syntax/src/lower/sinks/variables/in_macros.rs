//! The variables that a macro names outside its expressions: in format strings, and among plain tokens.

use cfgtest_graph::AccessKind;
use proc_macro2::{TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{Expr, ExprLit, Ident, Lit};

use super::{Variables, line_of};
use crate::lower::Source;
use crate::lower::macro_arguments::Argument;

impl Variables {
    /// Notes the uses in the format strings among a macro's arguments.
    pub fn format_strings(&mut self, source: Source, arguments: &[Argument]) {
        let named: Vec<&Ident> = arguments.iter().filter_map(|argument| argument.name.as_ref()).collect();
        for argument in arguments {
            if let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = &argument.value {
                for name in placeholders(&text.value())
                    .into_iter()
                    .filter(|&name| !named.iter().any(|&given| given == name))
                {
                    self.access_name(name, AccessKind::Use, || line_of(source, text.span()));
                }
            }
        }
    }

    pub fn mention(&mut self, source: Source, tokens: TokenStream) {
        let mut is_field = false;
        for token in tokens {
            match &token {
                TokenTree::Group(group) => self.mention(source, group.stream()),
                TokenTree::Ident(name) if !is_field => {
                    self.access_name(&name.unraw().to_string(), AccessKind::Use, || {
                        line_of(source, name.span())
                    })
                }
                TokenTree::Literal(literal) => {
                    for name in placeholders(&literal.to_string()) {
                        self.access_name(name, AccessKind::Use, || line_of(source, literal.span()));
                    }
                }
                _ => {}
            }
            // The second dot of a range is followed by a value.
            is_field = !is_field && matches!(&token, TokenTree::Punct(mark) if mark.as_char() == '.');
        }
    }

    /// Notes the `#name`s of `quote!`, and the `span =>` of `quote_spanned!`.
    pub fn interpolate(&mut self, source: Source, tokens: TokenStream) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let is_mark = |at: usize, mark| matches!(tokens.get(at), Some(TokenTree::Punct(punct)) if punct.as_char() == mark);
        let arrow = (0..tokens.len()).find(|&at| is_mark(at, '=') && is_mark(at + 1, '>'));
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => self.interpolate(source, group.stream()),
                _ if is_mark(at.wrapping_sub(1), '#') || at == 0 && arrow.is_some() => {
                    self.mention(source, token.clone().into())
                }
                _ => {}
            }
        }
    }

    pub fn define_macro(&mut self, name: &Ident, rules: &TokenStream) {
        self.macros.insert(name.unraw().to_string(), rules.clone());
    }

    pub fn call_macro(&mut self, source: Source, name: &str) {
        if let Some(rules) = self.macros.get(name).cloned() {
            self.mention(source, rules);
        }
    }
}

/// The names in `{name}` and `{:width$}`.
fn placeholders(format: &str) -> Vec<&str> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let specs =
        format.split("{{").flat_map(|part| part.split('{').skip(1)).filter_map(|rest| rest.split_once('}'));
    let mut names = Vec::new();
    for (spec, _) in specs {
        let (name, options) = spec.split_once(':').unwrap_or((spec, ""));
        let counts = options
            .split_inclusive('$')
            .filter_map(|part| part.strip_suffix('$')?.rsplit(|c| !is_name(c)).next());
        names.push(name.trim_end());
        names.extend(counts.map(|count| count.trim_start_matches('0')));
    }
    names
}
