//! Reads a crate's files, from its root down.

use std::path::{Path, PathBuf};

use cfgtest_syntax::{FunctionKind, Options, is_for_tests, preamble};
use syn::ext::IdentExt;
use syn::{Attribute, Expr, ExprLit, ImplItem, Item, ItemImpl, ItemMod, Lit, UseTree, Visibility};

use super::names::{Binding, Target};
use super::types::written;
use super::{Function, Index, Module, ModuleId, Scoped, TypeId, TypeItem, is_conditional, mentions};
use crate::file::read_file;
use crate::module_tree::usual_files;

impl Index {
    /// Reads the crate whose root is the file `root`. A module that cannot be read or parsed stays empty.
    pub fn load(root: &Path, edition: &str) -> Self {
        let mut index = Self { imports_from_root: edition == "2015", ..Self::default() };
        index.modules.push(Module::default());
        index.load_file(ModuleId::default(), root, root.parent().unwrap_or(root));
        index
    }

    /// `folder` is where the files of the module's own modules are.
    fn load_file(&mut self, id: ModuleId, file: &Path, folder: &Path) {
        let Ok(file) = dunce::canonicalize(file) else { return };
        let is_cycle = self.ancestors(id).any(|outer| self.module(outer).file == file);
        let Some(text) = read_file(&file).ok().filter(|_| !is_cycle) else { return };
        let module = &mut self.modules[id.0];
        (module.file, module.end, module.depth) = (file, text.len(), 0);
        let Ok(parsed) = syn::parse_str::<syn::File>(&without_bodies(&text)) else { return };
        self.no_std |= parsed.attrs.iter().any(|attr| attr.path().is_ident("no_std"))
            || mentions(&parsed.attrs, "cfg_attr", "no_std");
        parsed.items.into_iter().for_each(|item| self.add_item(id, item, folder));
    }

    fn add_item(&mut self, module: ModuleId, item: Item, folder: &Path) {
        match item {
            Item::Mod(item) => self.add_module(module, item, folder),
            Item::Use(item) => self.add_import(module, &item.vis, &item.tree, Vec::new()),
            Item::Impl(item) => self.add_impl(module, item),
            Item::Fn(item) => self.add_function(module, &item.vis, &item.attrs, item.sig, None),
            Item::Const(item) => self.add_constant(module, &item.ident, *item.expr),
            Item::Static(item) => self.add_static(module, item),
            Item::Type(item) => {
                self.bind(module, &item.ident, &item.vis, Target::Alias(self.aliases.len()));
                self.aliases.push(Scoped { module, item });
            }
            Item::Struct(syn::ItemStruct { attrs, vis, ident, generics, fields, .. }) => {
                let variants = vec![(None, fields)];
                self.add_type(
                    module,
                    &ident,
                    &vis,
                    TypeItem { name: ident.to_string(), attrs, generics, variants },
                );
            }
            Item::Enum(syn::ItemEnum { attrs, vis, ident, generics, variants, .. }) => {
                let variants =
                    variants.into_iter().map(|variant| (Some(variant.clone()), variant.fields)).collect();
                self.add_type(
                    module,
                    &ident,
                    &vis,
                    TypeItem { name: ident.to_string(), attrs, generics, variants },
                );
            }
            _ => {}
        }
    }

    fn add_module(&mut self, parent: ModuleId, item: ItemMod, folder: &Path) {
        let id = ModuleId(self.modules.len());
        self.bind(parent, &item.ident, &item.vis, Target::Module(id));
        let outer = &mut self.modules[parent.0];
        outer.children.push(id);
        let for_tests = item.attrs.iter().any(|attr| {
            attr.path().is_ident("cfg")
                && attr.meta.require_list().is_ok_and(|it| is_for_tests(&it.tokens.to_string()))
        });
        let module = Module {
            path: outer.path.iter().cloned().chain([item.ident.to_string()]).collect(),
            parent: Some(parent),
            for_tests: for_tests || outer.for_tests,
            ..Module::default()
        };
        let (file, depth) = (outer.file.clone(), outer.depth + 1);
        let (name, path) = (item.ident.unraw().to_string(), path_attribute(&item.attrs));
        if let Some((brace, items)) = item.content {
            self.modules.push(Module { file, depth, end: brace.span.close().byte_range().start, ..module });
            let folder = folder.join(path.unwrap_or(name.into()));
            return items.into_iter().for_each(|item| self.add_item(id, item, &folder));
        }
        self.modules.push(module);
        if let Some(path) = path {
            // Outside inline modules, such a path starts beside the file.
            let file = if depth == 1 { file.with_file_name(path) } else { folder.join(path) };
            return self.load_file(id, &file, file.parent().unwrap_or(folder));
        }
        if let Some(file) = usual_files(folder, &name).iter().find(|file| file.is_file()) {
            self.load_file(id, file, &folder.join(name));
        }
    }

    fn add_import(
        &mut self,
        module: ModuleId,
        visibility: &Visibility,
        tree: &UseTree,
        mut path: Vec<String>,
    ) {
        let (source, name) = match tree {
            UseTree::Name(name) => (&name.ident, &name.ident),
            UseTree::Rename(rename) => (&rename.ident, &rename.rename),
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_import(module, visibility, &step.tree, path);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.add_import(module, visibility, tree, path.clone()));
            }
            UseTree::Glob(_) => {
                let binding =
                    Binding { target: Target::Import(path), visible_in: self.scope(module, visibility) };
                return self.modules[module.0].globs.push(binding);
            }
        };
        if source != "self" {
            path.push(source.to_string());
        }
        let name = if name == "self" { path.last().cloned().unwrap_or_default() } else { name.to_string() };
        self.bind(module, &name, visibility, Target::Import(path));
    }

    fn add_impl(&mut self, module: ModuleId, item: ItemImpl) {
        for member in &item.items {
            match member {
                ImplItem::Fn(function) => {
                    let attrs = [&item.attrs[..], &function.attrs].concat();
                    self.add_function(
                        module,
                        &function.vis,
                        &attrs,
                        function.sig.clone(),
                        Some(self.impls.len()),
                    );
                }
                ImplItem::Const(constant) => {
                    self.add_constant(module, &constant.ident, constant.expr.clone())
                }
                _ => {}
            }
        }
        self.impls.push(Scoped { module, item });
    }

    fn add_function(
        &mut self,
        module: ModuleId,
        visibility: &Visibility,
        attrs: &[Attribute],
        signature: syn::Signature,
        owner: Option<usize>,
    ) {
        let (offset, visible_in) =
            (signature.ident.span().byte_range().start, self.scope(module, visibility));
        self.functions.push(Function {
            module,
            offset,
            visible_in,
            conditional: is_conditional(attrs),
            signature,
            owner,
        });
    }

    fn add_static(&mut self, module: ModuleId, item: syn::ItemStatic) {
        let ty = written(&item.ty).replace("OnceCell", "").replace("LazyCell", "");
        let has_cell = ["Atomic", "Mutex", "RwLock", "Cell"].iter().any(|cell| ty.contains(cell));
        if has_cell || matches!(item.mutability, syn::StaticMutability::Mut(_)) {
            self.mutable_statics.insert(item.ident.to_string());
        }
        self.add_constant(module, &item.ident, *item.expr);
    }

    fn add_constant(&mut self, module: ModuleId, name: &syn::Ident, item: Expr) {
        self.constants.entry(name.to_string()).or_default().push(Scoped { module, item });
    }

    fn add_type(&mut self, module: ModuleId, name: &syn::Ident, visibility: &Visibility, item: TypeItem) {
        self.bind(module, name, visibility, Target::Type(TypeId(self.types.len())));
        self.types.push(Scoped { module, item });
    }

    fn bind(&mut self, module: ModuleId, name: &impl ToString, visibility: &Visibility, target: Target) {
        let binding = Binding { target, visible_in: self.scope(module, visibility) };
        self.modules[module.0].names.push((name.to_string(), binding));
    }
}

fn path_attribute(attrs: &[Attribute]) -> Option<PathBuf> {
    let attr = attrs.iter().find(|attr| attr.path().is_ident("path"))?;
    match &attr.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) => Some(path.value().into()),
        _ => None,
    }
}

/// `text` with spaces for its function bodies, its BOM and its `#!` line. Offsets stay the same, and syn is
/// spared most of the work and all deep nesting.
fn without_bodies(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    bytes[..preamble(text)].fill(b' ');
    // Parsing clears its thread's table of spans, which the items of outer modules still need.
    let parsed =
        std::thread::scope(|scope| scope.spawn(|| cfgtest_syntax::parse(text, &Options::default())).join());
    for function in parsed.unwrap_or_default().functions {
        if function.kind == FunctionKind::Fn && function.parent.is_none() {
            let body = function.body.range();
            bytes[body.start + 1..body.end - 1].fill(b' ');
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
