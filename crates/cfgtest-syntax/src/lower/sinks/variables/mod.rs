//! Parameters, locals and captures, by lexical scope, and what is done to them.
//!
//! An access is pending until the statement or the test that holds it is placed, and then belongs to that node.

mod in_macros;

use std::collections::{HashMap, HashSet};
use std::mem;

use cfgtest_graph::{Access, AccessKind, VariableId};
use proc_macro2::{Span as TokenSpan, TokenStream};
use syn::ext::IdentExt;
use syn::{Expr, FnArg, Ident, Local, Pat};

use crate::Variable;
use crate::lower::Source;
use crate::lower::builder::SlotId;
use crate::lower::layout::SlotMap;
use crate::lower::pattern::{is_binding, walk};
use crate::lower::source::is_cfg;

#[derive(Default)]
pub struct Variables {
    /// The variables of each name that are in scope, those of the functions around this one included.
    visible: HashMap<String, Vec<Binding>>,
    /// How many functions are around this one.
    depth: usize,
    /// The names that this function has put into `visible`, in order.
    declared: Vec<String>,
    list: Vec<Variable>,
    /// This function's own variable for each one that it captures.
    captures: HashMap<String, VariableId>,
    /// What it does to those, for the function around it to know.
    outer_accesses: Vec<(String, AccessKind, u32)>,
    /// Declared with no value, and not named since.
    unset: HashSet<VariableId>,
    /// The tokens of each `macro_rules!` so far, which can name the variables around it.
    macros: HashMap<String, TokenStream>,
    at_entry: Vec<Access>,
    pending: Vec<Access>,
    settled: Vec<Access>,
}

#[derive(Clone, Copy)]
struct Binding {
    variable: VariableId,
    depth: usize,
    is_mutable: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Mark {
    pending: usize,
    settled: usize,
}

impl Variables {
    pub fn mark(&self) -> Mark {
        Mark { pending: self.pending.len(), settled: self.settled.len() }
    }

    pub fn settle(&mut self, slot: SlotId, mark: Mark) {
        let accesses = self.pending.drain(mark.pending..);
        self.settled.extend(accesses.map(|access| Access { node: slot.provisional(), ..access }));
    }

    pub fn unsettle(&mut self, mark: Mark) {
        self.pending.splice(mark.pending..mark.pending, self.settled.drain(mark.settled..));
    }

    pub fn scope(&self) -> usize {
        self.declared.len()
    }

    pub fn end_scope(&mut self, outer: usize) {
        for name in self.declared.drain(outer..) {
            self.visible.get_mut(&name).and_then(Vec::pop);
        }
    }

    pub fn parameter(&mut self, source: Source, parameter: &FnArg) {
        match parameter {
            FnArg::Typed(typed) => self.pattern_parameter(source, &typed.pat),
            FnArg::Receiver(receiver) => {
                let line = line_of(source, receiver.self_token.span);
                let variable = self.declare("self".into(), line, receiver.mutability.is_some());
                self.at_entry.push(provisional(variable, AccessKind::Define, line));
            }
        }
    }

    pub fn pattern_parameter(&mut self, source: Source, pattern: &Pat) {
        let defined = self.declare_all(source, pattern, AccessKind::Define);
        self.at_entry.extend(defined);
    }

    pub fn local(&mut self, source: Source, local: &Local) {
        // Builds that lack this `let` see the variable that it shadows, so the two are taken for one.
        if let Some(name) = only_name(&local.pat).filter(|_| local.attrs.iter().any(is_cfg))
            && self.lookup(&name.unraw().to_string()).is_some_and(|known| known.depth == self.depth)
        {
            return self.access_name(&name.unraw().to_string(), AccessKind::MayDefine, || {
                line_of(source, name.span())
            });
        }
        for declared in self.declare_all(source, &local.pat, AccessKind::Declare) {
            self.pending.push(declared);
            match local.init {
                Some(_) => self.pending.push(Access { kind: AccessKind::Define, ..declared }),
                None => drop(self.unset.insert(declared.variable)),
            }
        }
    }

    /// Declares the variables of a pattern that is matched at `slot`.
    pub fn bind(&mut self, source: Source, pattern: &Pat, slot: SlotId) {
        let bound = self.declare_all(source, pattern, AccessKind::Bind);
        self.settled.extend(bound.into_iter().map(|access| Access { node: slot.provisional(), ..access }));
    }

    fn declare_all(&mut self, source: Source, pattern: &Pat, kind: AccessKind) -> Vec<Access> {
        let first = self.list.len();
        let mut accesses = Vec::new();
        walk(pattern, &mut |part| {
            let Pat::Ident(binding) = part else { return };
            let name = binding.ident.unraw().to_string();
            // Each case of an or-pattern names the same variables.
            let is_repeat = self
                .lookup(&name)
                .is_some_and(|known| known.depth == self.depth && known.variable.0 as usize >= first);
            if is_binding(binding) && !is_repeat {
                let line = line_of(source, binding.ident.span());
                accesses.push(provisional(
                    self.declare(name, line, binding.mutability.is_some()),
                    kind,
                    line,
                ));
            }
        });
        accesses
    }

    fn declare(&mut self, name: String, line: u32, is_mutable: bool) -> VariableId {
        let variable = self.add(name.clone(), line);
        self.visible.entry(name.clone()).or_default().push(Binding {
            variable,
            depth: self.depth,
            is_mutable,
        });
        self.declared.push(name);
        variable
    }

    fn add(&mut self, name: String, line: u32) -> VariableId {
        self.list.push(Variable { name, line });
        VariableId(self.list.len() as u32 - 1)
    }

    fn lookup(&self, name: &str) -> Option<Binding> {
        self.visible.get(name)?.last().copied()
    }

    pub fn access(&mut self, source: Source, expr: &Expr, kind: AccessKind) {
        if let Some(name) = name_of(expr) {
            self.access_name(&name.unraw().to_string(), kind, || line_of(source, name.span()));
        }
    }

    /// A method may change a receiver that is declared `mut`.
    pub fn call_method(&mut self, source: Source, receiver: &Expr) {
        let binding = name_of(receiver).and_then(|name| self.lookup(&name.unraw().to_string()));
        if binding.is_some_and(|binding| binding.is_mutable) {
            self.access(source, receiver, AccessKind::MayDefine);
        }
    }

    fn access_name(&mut self, name: &str, kind: AccessKind, line: impl FnOnce() -> u32) {
        let Some(binding) = self.lookup(name) else { return };
        let line = line();
        let access = if binding.depth == self.depth {
            // rustc lets nothing read a variable before it is set, so `braced!(content in input)` sets it.
            let was_unset = self.unset.remove(&binding.variable);
            provisional(binding.variable, if was_unset { AccessKind::Define } else { kind }, line)
        } else {
            self.capture(name, kind, line)
        };
        self.pending.push(access);
    }

    fn capture(&mut self, name: &str, kind: AccessKind, line: u32) -> Access {
        let known = self.captures.get(name).copied();
        let variable = known.unwrap_or_else(|| {
            let variable = self.add(name.to_owned(), line);
            self.captures.insert(name.to_owned(), variable);
            self.at_entry.push(provisional(variable, AccessKind::Define, line));
            self.outer_accesses.push((name.to_owned(), AccessKind::Use, line));
            variable
        });
        // What a closure stores outlives its call, and nothing says that it is called.
        let kind = if kind == AccessKind::Define { AccessKind::MayDefine } else { kind };
        self.outer_accesses.extend((kind == AccessKind::MayDefine).then(|| (name.to_owned(), kind, line)));
        provisional(variable, kind, line)
    }

    pub fn lend(&mut self, closure: &mut Self) {
        closure.visible = mem::take(&mut self.visible);
        closure.macros = mem::take(&mut self.macros);
        closure.depth = self.depth + 1;
    }

    pub fn take_back(&mut self, closure: &mut Self) {
        closure.end_scope(0);
        self.visible = mem::take(&mut closure.visible);
        self.macros = mem::take(&mut closure.macros);
        for (name, kind, line) in closure.outer_accesses.drain(..) {
            self.access_name(&name, kind, || line);
        }
    }

    pub fn finish(self, slots: &SlotMap) -> (Vec<Variable>, Vec<Access>) {
        let accesses = self.at_entry.into_iter().chain(self.settled);
        let mut accesses: Vec<Access> =
            accesses.filter_map(|access| Some(Access { node: slots.node(access.node)?, ..access })).collect();
        accesses.sort_by_key(|access| access.node);
        (self.list, accesses)
    }
}

/// An access at the entry, until it is settled elsewhere.
fn provisional(variable: VariableId, kind: AccessKind, line: u32) -> Access {
    Access { node: SlotId::ENTRY.provisional(), variable, kind, line }
}

fn line_of(source: Source, token: TokenSpan) -> u32 {
    source.line(source.token(token).start)
}

fn only_name(pattern: &Pat) -> Option<&Ident> {
    match pattern {
        Pat::Ident(binding) => Some(&binding.ident),
        Pat::Type(typed) => only_name(&typed.pat),
        _ => None,
    }
}

fn name_of(expr: &Expr) -> Option<&Ident> {
    if let Expr::Path(syn::ExprPath { qself: None, path, .. }) = expr { path.get_ident() } else { None }
}
