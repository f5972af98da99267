//! Finds the functions among a file's items, from tokens alone. It is several times faster than parsing them.
//!
//! Every token between items belongs to an item of a known kind, or is an error, so that no function is lost
//! quietly. The inside of types and signatures is left to rustc.

mod attributes;
mod impl_name;
mod item;
mod item_macro;

use std::ops::Range;
use std::rc::Rc;

use self::attributes::Attributes;
use crate::limits::{MAX_NESTING, too_deep};
use crate::tokens::{Fault, Kind, Tokens};
use crate::{ModuleFile, OpaqueMacro, Span};

/// Outlines the items whose tokens are `items`.
pub fn outline(tokens: &Tokens, items: Range<usize>, scope: Rc<Scope>) -> Outline {
    let mut outliner = Outliner { tokens, found: Outline::default() };
    let scope = outliner.items(items, scope);
    Outline { test: scope.test, ..outliner.found }
}

#[derive(Default)]
pub struct Outline {
    pub code: Vec<Code>,
    pub modules: Vec<ModuleFile>,
    pub opaque: Vec<OpaqueMacro>,
    /// Macro definitions and calls whose tokens are not read.
    pub unread: Vec<Span>,
    pub faults: Vec<Fault>,
    /// An inner attribute makes all of it test code.
    pub test: bool,
}

/// A function, or a `const` or `static` that may hold one. Its numbers are indexes of tokens.
pub struct Code {
    /// The scope that it makes for what is inside it.
    pub scope: Rc<Scope>,
    /// From the first of its attributes to its end.
    pub tokens: Range<usize>,
    /// The first token after its attributes.
    pub start: usize,
    pub name: usize,
    /// A function's block, or an initialiser.
    pub body: Range<usize>,
    /// `None` for a `const` or `static`.
    pub signature: Option<Signature>,
}

pub struct Signature {
    /// The parenthesis that opens the parameters.
    pub parameters: usize,
    pub qualifiers: Qualifiers,
    pub naked: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    pub is_const: bool,
    pub is_async: bool,
}

/// What items take from those around them.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub path: String,
    pub folders: Vec<String>,
    pub cfgs: Vec<String>,
    pub test: bool,
    /// The innermost item macro. What does not parse in there is no error, as the macro may have its own syntax.
    pub in_macro: Option<OpaqueMacro>,
    pub depth: usize,
}

impl Scope {
    /// The scope one level further in, whose path ends in `name`.
    pub fn named(&self, name: &str) -> Self {
        let path = if self.path.is_empty() { name.to_owned() } else { [&self.path, "::", name].concat() };
        let (folders, cfgs, in_macro) = (self.folders.clone(), self.cfgs.clone(), self.in_macro.clone());
        Self { path, folders, cfgs, test: self.test, in_macro, depth: self.depth + 1 }
    }

    /// The scope one level further in, with the same path.
    pub fn unnamed(&self) -> Self {
        Self { depth: self.depth + 1, ..self.clone() }
    }

    /// Refuses what stands at `span` if this scope is past the limit.
    pub fn check_depth(&self, span: Span) -> Result<(), Fault> {
        if self.depth > MAX_NESTING { Err(too_deep(span)) } else { Ok(()) }
    }

    fn with(mut self, attributes: &Attributes) -> Self {
        self.cfgs.extend_from_slice(&attributes.cfgs);
        self.test |= attributes.test;
        self
    }
}

struct Outliner<'a> {
    tokens: &'a Tokens<'a>,
    found: Outline,
}

/// An item, as far as it is known before its keyword.
struct Item<'a> {
    scope: &'a Scope,
    attributes: Attributes,
    qualifiers: Qualifiers,
    first: usize,
    /// The first token after the attributes.
    start: usize,
    /// The end of the list of items that it is in.
    limit: usize,
}

/// Where the next item starts, or what is wrong with this one and at which token.
type Step = Result<usize, (usize, String)>;

impl Outliner<'_> {
    /// Outlines a list of items, and gives the scope as its inner attributes leave it.
    fn items(&mut self, items: Range<usize>, mut scope: Rc<Scope>) -> Rc<Scope> {
        let mut inner = Attributes::default();
        let mut at = self.attributes(items.start, true, &mut inner);
        if at > items.start {
            scope = Rc::new(Rc::unwrap_or_clone(scope).with(&inner));
        }
        while at < items.end {
            let mut attributes = Attributes::default();
            let start = self.attributes(at, false, &mut attributes);
            let qualifiers = Qualifiers::default();
            let item = Item { scope: &scope, attributes, qualifiers, first: at, start, limit: items.end };
            at = self.item(item).unwrap_or_else(|(token, message)| {
                self.found.faults.push(Fault::new(self.tokens.span(token), message));
                self.next_item(token.max(self.tokens.after(at))..items.end)
            });
        }
        scope
    }

    /// Outlines the items in the brackets at `open`, and gives the token after them.
    fn nested(&mut self, open: usize, scope: Scope) -> usize {
        match scope.check_depth(self.tokens.span(open)) {
            Ok(()) => drop(self.items(self.tokens.inside(open), Rc::new(scope))),
            Err(fault) => self.found.faults.push(fault),
        }
        self.tokens.after(open)
    }

    /// Reads the inner or the outer attributes that start at `at`, and gives the token after them.
    fn attributes(&self, mut at: usize, inner: bool, attributes: &mut Attributes) -> usize {
        let tokens = self.tokens;
        while tokens.kind(at) == Kind::Pound && (tokens.kind(at + 1) == Kind::Bang) == inner {
            let open = at + 1 + usize::from(inner);
            if tokens.kind(open) != Kind::Bracket {
                break;
            }
            attributes.add(tokens, tokens.inside(open));
            at = tokens.after(open);
        }
        at
    }

    /// Where to go on after an error.
    fn next_item(&self, rest: Range<usize>) -> usize {
        let tokens = self.tokens;
        let starts_item = |&at: &usize| match tokens.kind(at) {
            Kind::Pound => tokens.kind(at + 1) == Kind::Bracket,
            Kind::Word if tokens.kind(at + 1) == Kind::Bang => tokens.kind(at + 2) == Kind::Brace,
            _ => self.only_starts_item(at) || matches!(tokens.text(at), "impl" | "const" | "static" | "use"),
        };
        tokens.trees(rest.clone()).find(starts_item).unwrap_or(rest.end)
    }

    /// Whether the token at `at` can be no part of a type, a signature or an expression.
    fn only_starts_item(&self, at: usize) -> bool {
        match self.tokens.text(at) {
            "fn" => self.tokens.kind(at + 1) == Kind::Word,
            text => matches!(text, "pub" | "struct" | "enum" | "trait" | "mod"),
        }
    }
}
