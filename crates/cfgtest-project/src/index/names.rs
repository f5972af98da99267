//! From paths to the items that they name, and back. Only modules and types are followed.

use std::collections::VecDeque;

use syn::Visibility;

use super::{Index, ModuleId, TypeId};

/// What a name stands for in a module.
#[derive(Debug)]
pub(super) struct Binding {
    pub target: Target,
    /// The outermost module that may use the name.
    pub visible_in: ModuleId,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Module(ModuleId),
    Type(TypeId),
    Alias(usize),
    /// A path as an import has it. Once resolved, it is one that leads out of the crate.
    Import(Vec<String>),
}

/// The names that are being looked up, since imports may form cycles.
type Pending = Vec<(ModuleId, String)>;

impl Index {
    /// How a module inside `from` that has `use super::*` can name a type, if it can at all.
    pub fn path_to(&self, ty: TypeId, from: ModuleId) -> Option<String> {
        let name = &self.types[ty.0].item.name;
        let mut queue = VecDeque::from([(from, String::new()), (ModuleId::default(), "crate::".to_owned())]);
        let mut seen = vec![ModuleId::default()];
        while let Some((module, prefix)) = queue.pop_front() {
            let names = self.module(module).names.iter().map(|(name, _)| name).filter(|name| *name != "_");
            for name in [name].into_iter().chain(names) {
                match self.look_up(module, name, from, &mut Vec::new()) {
                    Some(Target::Type(found)) if found == ty => return Some(format!("{prefix}{name}")),
                    Some(Target::Module(inner)) if !seen.contains(&inner) => {
                        seen.push(inner);
                        queue.push_back((inner, format!("{prefix}{name}::")));
                    }
                    _ => {}
                }
            }
        }
        None
    }

    /// The outermost module that may use an item of `module` with this visibility.
    pub(super) fn scope(&self, module: ModuleId, visibility: &Visibility) -> ModuleId {
        let path = match visibility {
            Visibility::Public(_) => return ModuleId::default(),
            Visibility::Inherited => return module,
            Visibility::Restricted(restricted) => segments(&restricted.path),
        };
        match self.resolve(module, &path) {
            Some(Target::Module(scope)) => scope,
            _ => module,
        }
    }

    /// What `path` names in `module`.
    pub(super) fn resolve(&self, module: ModuleId, path: &[String]) -> Option<Target> {
        self.follow(module, path, &mut Vec::new())
    }

    fn follow(&self, module: ModuleId, path: &[String], pending: &mut Pending) -> Option<Target> {
        let (first, rest) = path.split_first()?;
        let start =
            self.step(module, first, module, pending).unwrap_or_else(|| Target::Import(vec![first.clone()]));
        rest.iter().try_fold(start, |target, name| match target {
            Target::Module(inner) => self.step(inner, name, module, pending),
            Target::Import(outside) => Some(Target::Import([outside, vec![name.clone()]].concat())),
            _ => None,
        })
    }

    fn step(&self, module: ModuleId, name: &str, from: ModuleId, pending: &mut Pending) -> Option<Target> {
        match name {
            "crate" => Some(Target::Module(ModuleId::default())),
            "self" => Some(Target::Module(module)),
            "super" => self.module(module).parent.map(Target::Module),
            _ => self.look_up(module, name, from, pending),
        }
    }

    /// What `name` stands for in `module`, if the module `from` may use it.
    fn look_up(&self, module: ModuleId, name: &str, from: ModuleId, pending: &mut Pending) -> Option<Target> {
        let key = (module, name.to_owned());
        if pending.contains(&key) {
            return None;
        }
        pending.push(key);
        let depth = pending.len();
        let is_visible = |binding: &&Binding| self.is_within(from, binding.visible_in);
        let named =
            self.module(module).names.iter().filter(|(own, _)| own == name).map(|(_, binding)| binding);
        let found = named
            .filter(is_visible)
            .find_map(|binding| self.imported(module, binding, pending))
            .or_else(|| {
                self.module(module).globs.iter().filter(is_visible).find_map(|glob| {
                    let Target::Module(source) = self.imported(module, glob, pending)? else { return None };
                    // A glob passes a name on to no more modules than could see it already.
                    self.look_up(source, name, self.common_ancestor(module, from), pending)
                })
            });
        // A name that was not found stays on the list, or a web of globs would be walked in every order.
        if found.is_some() {
            pending.truncate(depth - 1);
        }
        found
    }

    fn imported(&self, module: ModuleId, binding: &Binding, pending: &mut Pending) -> Option<Target> {
        let Target::Import(path) = &binding.target else { return Some(binding.target.clone()) };
        let is_relative =
            !self.imports_from_root || path.first().is_some_and(|first| first == "self" || first == "super");
        self.follow(if is_relative { module } else { ModuleId::default() }, path, pending)
    }

    fn common_ancestor(&self, a: ModuleId, b: ModuleId) -> ModuleId {
        self.ancestors(a).find(|&outer| self.is_within(b, outer)).unwrap_or_default()
    }
}

pub(super) fn segments(path: &syn::Path) -> Vec<String> {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}
