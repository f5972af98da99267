//! The outline finds every function that `syn::parse_file` does.
//!
//! It reads this crate's own source and, if `CFGTEST_CORPUS` names a folder, every Rust file in that.

use std::path::PathBuf;

use cfgtest_syntax::{FunctionKind, Place, Wants};
use syn::visit::{self, Visit};

use crate::support::read;

#[test]
fn no_function_is_missed() {
    let folders = [PathBuf::from(env!("CARGO_MANIFEST_DIR"))]
        .into_iter()
        .chain(std::env::var_os("CFGTEST_CORPUS").map(PathBuf::from));
    let files = folders.flat_map(walkdir::WalkDir::new).map(|entry| entry.unwrap().into_path());
    let mut total = 0;
    for path in files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")) {
        let text = std::fs::read_to_string(&path).unwrap();
        let Ok(tree) = syn::parse_file(&text) else { continue };
        let mut bodies = Bodies::default();
        bodies.visit_file(&tree);
        let file = read(&text, Wants::Graph);
        assert_eq!(file.errors, [], "{}", path.display());

        // syn does not look into macros, so the outline may find more.
        let named = file.functions.iter().filter(|function| function.kind == FunctionKind::Fn);
        let places: Vec<Place> = named.map(|function| function.place).collect();
        let nameless: Vec<u32> = file
            .functions
            .iter()
            .filter(|function| function.kind != FunctionKind::Fn)
            .map(|function| function.body.end)
            .collect();
        let bom = if text.starts_with('\u{feff}') { 3 } else { 0 };
        assert!(bodies.named.iter().all(|place| places.contains(place)), "{}", path.display());
        assert!(bodies.nameless.iter().all(|end| nameless.contains(&(end + bom))), "{}", path.display());
        total += bodies.named.len() + bodies.nameless.len();
    }
    assert!(total > 300, "only {total} functions were compared");
    println!("{total} functions compared");
}

#[derive(Default)]
struct Bodies {
    /// Where each function's name stands.
    named: Vec<Place>,
    /// Where each closure and async block ends.
    nameless: Vec<u32>,
}

impl Bodies {
    fn add(&mut self, signature: &syn::Signature) {
        let start = signature.ident.span().start();
        self.named.push(Place { line: start.line as u32, column: start.column as u32 + 1 });
    }
}

impl<'a> Visit<'a> for Bodies {
    fn visit_item_fn(&mut self, item: &'a syn::ItemFn) {
        self.add(&item.sig);
        visit::visit_item_fn(self, item);
    }

    fn visit_impl_item_fn(&mut self, item: &'a syn::ImplItemFn) {
        self.add(&item.sig);
        visit::visit_impl_item_fn(self, item);
    }

    fn visit_trait_item_fn(&mut self, item: &'a syn::TraitItemFn) {
        if item.default.is_some() {
            self.add(&item.sig);
        }
        visit::visit_trait_item_fn(self, item);
    }

    fn visit_expr(&mut self, expr: &'a syn::Expr) {
        if matches!(expr, syn::Expr::Closure(_) | syn::Expr::Async(_)) {
            self.nameless.push(syn::spanned::Spanned::span(expr).byte_range().end as u32);
        }
        visit::visit_expr(self, expr);
    }
}
