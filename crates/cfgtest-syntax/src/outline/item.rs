//! One item: where it ends, and what code it holds.

use std::rc::Rc;

use super::impl_name::impl_name;
use super::{Code, Item, Outliner, Scope, Signature, Step};
use crate::ModuleFile;
use crate::tokens::Kind;

impl Outliner<'_> {
    pub(super) fn item(&mut self, mut item: Item) -> Step {
        let at = self.qualifiers(&mut item);
        if let Some(bang) = self.macro_bang(at) {
            return self.item_macro(&item, bang);
        }
        match self.tokens.text(at) {
            "fn" => self.function(&item, at),
            "impl" => self.implementation(&item, at),
            "mod" => self.module(&item, at),
            "trait" => self.trait_definition(&item, at),
            "const" | "static" => self.constant(&item, at),
            "struct" | "enum" | "union" => self.data_type(&item, at),
            "macro" => self.header_end(&item, at).map(|end| self.tokens.after(end)),
            "use" | "type" | "crate" => self.semicolon(&item, at).map(|end| end + 1),
            // The functions of an `extern` block have no bodies.
            "{" if self.is_extern_block(at) => Ok(self.nested(at, item.scope.unnamed())),
            _ => Err(self.expected("an item", at)),
        }
    }

    /// Skips the visibility and the words before an item's keyword.
    fn qualifiers(&self, item: &mut Item) -> usize {
        let tokens = self.tokens;
        let mut at = item.start;
        loop {
            let (word, next) = (tokens.text(at), tokens.kind(at + 1));
            at = match word {
                "pub" if next == Kind::Paren => tokens.after(at + 1),
                "extern" if next == Kind::Literal => at + 2,
                "pub" | "extern" | "unsafe" => at + 1,
                "default" | "auto" | "safe" | "async" | "gen" if next == Kind::Word => at + 1,
                "const"
                    if matches!(
                        tokens.text(at + 1),
                        "fn" | "unsafe" | "async" | "extern" | "trait" | "impl"
                    ) =>
                {
                    at + 1
                }
                _ => return at,
            };
            item.qualifiers.is_const |= word == "const";
            item.qualifiers.is_async |= word == "async";
        }
    }

    fn function(&mut self, item: &Item, keyword: usize) -> Step {
        let tokens = self.tokens;
        let name = self.name(keyword)?;
        let end = self.header_end(item, name)?;
        let parameters = tokens.outside_angles(name + 1..end).find(|&at| tokens.kind(at) != Kind::Less);
        let parameters = parameters
            .filter(|&at| tokens.kind(at) == Kind::Paren)
            .ok_or_else(|| self.expected("`(`", name + 1))?;
        if tokens.kind(end) == Kind::Brace {
            let signature =
                Signature { parameters, qualifiers: item.qualifiers, naked: item.attributes.naked };
            self.add_code(item, name, end..tokens.after(end), Some(signature));
        }
        Ok(tokens.after(end))
    }

    fn constant(&mut self, item: &Item, keyword: usize) -> Step {
        let tokens = self.tokens;
        // `static ref` is lazy_static's.
        let name = self.name(keyword + usize::from(matches!(tokens.text(keyword + 1), "mut" | "ref")))?;
        let end = self.semicolon(item, name)?;
        if let Some(equals) = tokens.outside_angles(name..end).find(|&at| tokens.kind(at) == Kind::Equals) {
            let value = equals + 1..end;
            let is_nameless = |at| {
                tokens.kind(at) == Kind::Bar && tokens.may_start_closure(at) || tokens.text(at) == "async"
            };
            if value.clone().any(is_nameless) || tokens.holds_fn(value.clone()) {
                self.add_code(item, name, value, None);
            }
        }
        Ok(end + 1)
    }

    fn data_type(&mut self, item: &Item, keyword: usize) -> Step {
        let tokens = self.tokens;
        let name = self.name(keyword)?;
        let end = tokens.after(self.header_end(item, name)?);
        // A discriminant or an array's length may be a block that declares a function.
        let mut at = name;
        while at < end {
            let is_value = tokens.kind(at) == Kind::Brace
                && matches!(tokens.kind(at - 1), Kind::Equals | Kind::Semicolon | Kind::Less);
            if is_value && tokens.holds_fn(tokens.inside(at)) {
                self.add_code(item, name, at..tokens.after(at), None);
            }
            at = if is_value { tokens.after(at) } else { at + 1 };
        }
        Ok(end)
    }

    fn add_code(
        &mut self,
        item: &Item,
        name: usize,
        body: std::ops::Range<usize>,
        signature: Option<Signature>,
    ) {
        let scope = Rc::new(self.scope_inside(item, self.tokens.text(name)));
        self.found.code.push(Code {
            scope,
            tokens: item.first..body.end,
            start: item.start,
            name,
            body,
            signature,
        });
    }

    fn implementation(&mut self, item: &Item, keyword: usize) -> Step {
        let open = self.header_end(item, keyword)?;
        if self.tokens.kind(open) != Kind::Brace {
            return Err(self.expected("`{`", open));
        }
        Ok(self.nested(open, self.scope_inside(item, &impl_name(self.tokens, keyword + 1..open))))
    }

    fn trait_definition(&mut self, item: &Item, keyword: usize) -> Step {
        let name = self.name(keyword)?;
        let end = self.header_end(item, name)?;
        if self.tokens.kind(end) != Kind::Brace {
            return Ok(end + 1);
        }
        Ok(self.nested(end, self.scope_inside(item, self.tokens.text(name))))
    }

    fn module(&mut self, item: &Item, keyword: usize) -> Step {
        let written = self.tokens.text(self.name(keyword)?);
        let name = written.trim_start_matches("r#").to_owned();
        let mut scope = self.scope_inside(item, written);
        match self.tokens.kind(keyword + 2) {
            Kind::Brace => {
                scope.folders.push(item.attributes.paths.first().cloned().unwrap_or(name));
                Ok(self.nested(keyword + 2, scope))
            }
            Kind::Semicolon => {
                let Scope { folders, cfgs, test, .. } = scope;
                self.found.modules.push(ModuleFile {
                    folders,
                    name,
                    paths: item.attributes.paths.clone(),
                    cfgs,
                    test,
                });
                Ok(keyword + 3)
            }
            _ => Err(self.expected("`;` or `{`", keyword + 2)),
        }
    }

    fn scope_inside(&self, item: &Item, name: &str) -> Scope {
        item.scope.named(name).with(&item.attributes)
    }

    fn is_extern_block(&self, open: usize) -> bool {
        let before = |distance| open.wrapping_sub(distance);
        self.tokens.text(before(1)) == "extern" || self.tokens.text(before(2)) == "extern"
    }

    /// The name that follows `keyword`.
    fn name(&self, keyword: usize) -> Step {
        if self.tokens.kind(keyword + 1) == Kind::Word {
            Ok(keyword + 1)
        } else {
            Err(self.expected("a name", keyword + 1))
        }
    }

    /// The `{` or `;` that ends the header which goes on after `from`.
    fn header_end(&self, item: &Item, from: usize) -> Step {
        let tokens = self.tokens;
        let is_type_macro = |at: usize| {
            tokens.kind(at - 1) == Kind::Bang
                && tokens.kind(at - 2) == Kind::Word
                && !matches!(tokens.text(at - 2), "for" | "impl" | "mut" | "const")
        };
        // An unclosed `<` must not hide the items that follow, nor make each of them search to the end.
        let mut depth = 0_usize;
        for at in tokens.trees(from + 1..item.limit) {
            match tokens.kind(at) {
                Kind::Less => depth += 1,
                Kind::Greater => depth = depth.saturating_sub(1),
                Kind::Brace if depth == 0 && !is_type_macro(at) => return Ok(at),
                Kind::Semicolon if depth == 0 => return Ok(at),
                Kind::Semicolon => return Err(self.expected("`>`", at)),
                Kind::Word if self.only_starts_item(at) => {
                    return Err(self.expected(if depth == 0 { "`;` or `{`" } else { "`>`" }, at));
                }
                _ => {}
            }
        }
        Err(self.expected("`;` or `{`", item.limit))
    }

    /// The `;` that ends the item which goes on after `from`. A macro may do without the last one.
    fn semicolon(&self, item: &Item, from: usize) -> Step {
        let tokens = self.tokens;
        let is_impl_block = |at: usize| {
            tokens.text(at) == "impl"
                && matches!(
                    tokens.kind(at - 1),
                    Kind::Word | Kind::Literal | Kind::CloseBrace | Kind::CloseParen
                )
                && tokens.text(at - 1) != "mut"
        };
        let mut rest = tokens.trees(from + 1..item.limit);
        match rest
            .find(|&at| tokens.kind(at) == Kind::Semicolon || self.only_starts_item(at) || is_impl_block(at))
        {
            Some(at) if tokens.kind(at) == Kind::Semicolon => Ok(at),
            None if item.scope.in_macro.is_some() => Ok(item.limit),
            found => Err(self.expected("`;`", found.unwrap_or(item.limit))),
        }
    }

    pub(super) fn expected(&self, what: &str, at: usize) -> (usize, String) {
        let line = &self.tokens.text[self.tokens.span(at).start as usize..];
        let found = match self.tokens.text(at) {
            "" => "nothing".into(),
            _ if ["<<<<<<<", "=======", "|||||||", ">>>>>>>"]
                .iter()
                .any(|marker| line.starts_with(marker)) =>
            {
                "a merge conflict marker".into()
            }
            _ => format!("`{}`", self.tokens.excerpt(self.tokens.span(at), 40)),
        };
        (at, format!("expected {what}, found {found}"))
    }
}
