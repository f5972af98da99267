//! Macro calls among items. Their tokens are outlined if they are items, and named as opaque if they may hide one.

use std::ops::Range;

use super::attributes::Attributes;
use super::{Item, Outliner, Scope, Step};
use crate::OpaqueMacro;
use crate::macro_kind::is_data;
use crate::predicate::none_of;
use crate::tokens::Kind;

impl Outliner<'_> {
    /// The `!` of the macro call that starts at `at`, if one does.
    pub(super) fn macro_bang(&self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        let mut at = at + usize::from(tokens.kind(at) == Kind::PathSeparator);
        while tokens.kind(at) == Kind::Word && tokens.kind(at + 1) == Kind::PathSeparator {
            at += 2;
        }
        (tokens.kind(at) == Kind::Word && tokens.kind(at + 1) == Kind::Bang && tokens.text(at) != "impl")
            .then_some(at + 1)
    }

    pub(super) fn item_macro(&mut self, item: &Item, bang: usize) -> Step {
        let tokens = self.tokens;
        // `macro_rules!` takes a name first.
        let open = bang + 1 + usize::from(tokens.kind(bang + 1) == Kind::Word);
        if !tokens.kind(open).opens() {
            return Err(self.expected("`(`, `[` or `{`", open));
        }
        let name = tokens.text(bang - 1);
        let call = OpaqueMacro { name: name.to_owned(), line: tokens.lines.line(tokens.span(bang).start) };
        let scope = Scope { in_macro: Some(call.clone()), ..item.scope.unnamed().with(&item.attributes) };
        if is_data(name) || !self.attempt(name, open, scope) {
            self.found.unread.push(tokens.span_of(open..tokens.after(open)));
            if !is_data(name) && tokens.holds_fn(tokens.inside(open)) {
                self.found.opaque.push(call);
            }
        }
        let end = tokens.after(open);
        Ok(end + usize::from(tokens.kind(end) == Kind::Semicolon))
    }

    /// Outlines a macro's tokens. If they are not items, it keeps nothing.
    fn attempt(&mut self, name: &str, open: usize, scope: Scope) -> bool {
        let before = std::mem::take(&mut self.found);
        let is_well_formed = match name {
            "cfg_if" => self.cfg_if(self.tokens.inside(open), &scope),
            "cfg_select" => self.cfg_select(self.tokens.inside(open), &scope),
            _ => self.nested(open, scope) > open,
        };
        let mut inside = std::mem::replace(&mut self.found, before);
        if !is_well_formed || !inside.faults.is_empty() {
            return false;
        }
        self.found.code.append(&mut inside.code);
        self.found.modules.append(&mut inside.modules);
        self.found.opaque.append(&mut inside.opaque);
        self.found.unread.append(&mut inside.unread);
        true
    }

    /// `if #[cfg(a)] { … } else if #[cfg(b)] { … } else { … }`
    fn cfg_if(&mut self, chain: Range<usize>, scope: &Scope) -> bool {
        let tokens = self.tokens;
        let mut at = chain.start;
        let mut earlier = Vec::new();
        while at < chain.end {
            at += usize::from(tokens.text(at) == "else");
            let mut attributes = Attributes::default();
            if tokens.text(at) == "if" {
                at = self.attributes(at + 1, false, &mut attributes);
            }
            if tokens.kind(at) != Kind::Brace {
                return false;
            }
            at = self.cfg_branch(at, scope, &attributes, &mut earlier);
        }
        true
    }

    /// `a => { … } _ => { … }`
    fn cfg_select(&mut self, arms: Range<usize>, scope: &Scope) -> bool {
        let tokens = self.tokens;
        let mut at = arms.start;
        let mut earlier = Vec::new();
        while at < arms.end {
            let arrow = tokens.trees(at..arms.end).find(|&at| tokens.kind(at) == Kind::FatArrow);
            let Some(arrow) = arrow.filter(|arrow| tokens.kind(arrow + 1) == Kind::Brace) else {
                return false;
            };
            let mut attributes = Attributes::default();
            if tokens.text(at) != "_" {
                attributes.add_cfg(tokens, at..arrow);
            }
            at = self.cfg_branch(arrow + 1, scope, &attributes, &mut earlier);
            at += usize::from(tokens.kind(at) == Kind::Comma);
        }
        true
    }

    /// Outlines a branch that is compiled if its own predicate holds and none of the `earlier` ones does.
    fn cfg_branch(
        &mut self,
        open: usize,
        scope: &Scope,
        own: &Attributes,
        earlier: &mut Vec<String>,
    ) -> usize {
        let mut scope = scope.clone().with(own);
        if !earlier.is_empty() {
            scope.cfgs.push(none_of(earlier));
        }
        earlier.extend_from_slice(&own.cfgs);
        self.nested(open, scope)
    }
}
