//! The types, impls and signatures of one crate, with their names resolved.
//!
//! It is read from the source alone. Macros are not expanded, and `#[cfg]` is not evaluated: of two items with
//! one name, the first counts.
//!
//! ```
//! use cfgtest_project::index::{Index, Ty};
//!
//! let folder = tempfile::tempdir()?;
//! let root = folder.path().canonicalize()?.join("lib.rs");
//! std::fs::write(&root, "fn f(n: Count) {} type Count = u8;")?;
//! let signature = Index::load(&root, "2021").signature(&root, 3).unwrap();
//! assert_eq!(signature.parameters[0].ty, Ty::Int("u8"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod items;
mod load;
mod model;
mod names;
#[cfg(test)]
mod tests;
mod types;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub use model::{
    Constructor, Definition, Field, Made, Maker, ModuleId, Parameter, Qualifier, Signature, Style, Ty,
    TypeId, Variant,
};

/// The items of a crate.
#[derive(Default)]
pub struct Index {
    modules: Vec<Module>,
    types: Vec<Scoped<TypeItem>>,
    aliases: Vec<Scoped<syn::ItemType>>,
    impls: Vec<Scoped<syn::ItemImpl>>,
    functions: Vec<Function>,
    constants: HashMap<String, Vec<Scoped<syn::Expr>>>,
    /// In the 2015 edition, the paths of imports start at the root.
    imports_from_root: bool,
    /// The crate is `no_std`, in some builds at least.
    pub no_std: bool,
    /// The names of its statics that can change after they are first set.
    pub mutable_statics: HashSet<String>,
}

/// A module of the crate.
#[derive(Debug, Default)]
pub struct Module {
    /// Its names from the root down. The root has none.
    pub path: Vec<String>,
    /// The file that holds its items.
    pub file: PathBuf,
    /// Where its last item may end: at its closing brace, or at the end of the file.
    pub end: usize,
    /// How many inline modules of that file it stands in, itself included.
    pub depth: usize,
    /// The modules that it declares.
    pub children: Vec<ModuleId>,
    /// It has `#[cfg(test)]`.
    pub for_tests: bool,
    parent: Option<ModuleId>,
    names: Vec<(String, names::Binding)>,
    globs: Vec<names::Binding>,
}

struct Scoped<T> {
    module: ModuleId,
    item: T,
}

/// A struct or an enum.
struct TypeItem {
    name: String,
    attrs: Vec<syn::Attribute>,
    generics: syn::Generics,
    /// A struct has one, with no name.
    variants: Vec<(Option<syn::Variant>, syn::Fields)>,
}

struct Function {
    module: ModuleId,
    /// The byte at which its name starts.
    offset: usize,
    visible_in: ModuleId,
    conditional: bool,
    signature: syn::Signature,
    /// The index of its impl.
    owner: Option<usize>,
}

impl Index {
    /// The module with this id.
    pub fn module(&self, id: ModuleId) -> &Module {
        &self.modules[id.0]
    }

    /// The files of the crate, outside its test modules. One may come more than once.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.modules.iter().filter(|module| !module.for_tests).map(|module| module.file.as_path())
    }

    /// Whether `inner` is `outer` or lies within it, and so may use what is private to it.
    pub fn is_within(&self, inner: ModuleId, outer: ModuleId) -> bool {
        self.ancestors(inner).any(|module| module == outer)
    }

    /// The tokens of the value of each `const` and `static` with this name.
    pub fn constants(&self, name: &str) -> impl Iterator<Item = proc_macro2::TokenStream> {
        self.constants
            .get(name)
            .into_iter()
            .flatten()
            .map(|value| quote::ToTokens::to_token_stream(&value.item))
    }

    fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&module| self.module(module).parent)
    }
}

fn is_conditional(attrs: &[syn::Attribute]) -> bool {
    attrs.iter().any(|attr| attr.path().is_ident("cfg"))
}

/// Whether an attribute called `name` holds `word`.
fn mentions(attrs: &[syn::Attribute], name: &str, word: &str) -> bool {
    let lists = attrs
        .iter()
        .filter(|attr| attr.path().is_ident(name))
        .filter_map(|attr| attr.meta.require_list().ok());
    lists
        .map(|list| list.tokens.to_string())
        .any(|text| cfgtest_syntax::words(&text).any(|part| part == word))
}
