use std::fs;

use super::*;

/// The index of a crate of these files, and the signature of the `probe` in its root or its last file.
fn indexed(edition: &str, files: &[(&str, &str)]) -> (Index, Signature) {
    let folder = tempfile::tempdir().unwrap();
    let root = dunce::canonicalize(folder.path()).unwrap();
    for (name, text) in files {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }
    let index = Index::load(&root.join("lib.rs"), edition);
    let (name, text) = files.last().unwrap();
    let signature = index.signature(&root.join(name), text.find("probe").unwrap()).unwrap();
    (index, signature)
}

fn paths(index: &Index, signature: &Signature) -> Vec<Option<String>> {
    let path = |parameter: &Parameter| match parameter.ty {
        Ty::Named(id, _) => index.path_to(id, signature.module),
        _ => None,
    };
    signature.parameters.iter().map(path).collect()
}

#[test]
fn names_are_followed_through_files_imports_globs_and_aliases() {
    let (index, signature) = indexed(
        "2021",
        &[
            ("lib.rs", "mod a; #[path = \"x/y.rs\"] mod b; pub use a::*; pub use b::*;"),
            (
                "a/mod.rs",
                "mod hidden; pub use hidden::Shown; pub type Secret = hidden::Secret; pub use crate::*;",
            ),
            ("a/hidden.rs", "pub struct Shown; pub struct Secret; pub enum Other {}"),
            (
                "x/y.rs",
                "\u{FEFF}use crate::Shown as S; fn probe(a: S, b: crate::Secret, c: super::a::Shown) { é }",
            ),
        ],
    );
    assert_eq!(paths(&index, &signature), [Some("S".into()), None, Some("S".into())]);
    assert!(matches!(signature.parameters[1].ty, Ty::Named(..)));
}

#[test]
fn imports_of_the_2015_edition_start_at_the_root() {
    let text = "mod a { pub struct A; } mod b { use a::A; fn probe(a: A) {} }";
    let (index, signature) = indexed("2015", &[("lib.rs", text)]);
    assert_eq!(paths(&index, &signature), [Some("A".into())]);
}

#[test]
fn a_crates_own_type_hides_the_standard_one() {
    let text = "struct Vec; const N: usize = 2 * 3; type Result<T> = std::result::Result<T, u8>;
                fn probe(a: Vec, b: [u8; N + 1], c: Result<bool>, d: &mut std::fs::File) {}";
    let (_, signature) = indexed("2021", &[("lib.rs", text)]);
    let [a, b, c, d] = &signature.parameters[..] else { panic!("{signature:?}") };
    assert!(matches!(a.ty, Ty::Named(..)));
    assert_eq!(b.ty, Ty::Array(Box::new(Ty::Int("u8")), 7));
    assert_eq!(c.ty, Ty::Result(Box::new([Ty::Bool, Ty::Int("u8")])));
    assert_eq!(d.text, "d: &mut std::fs::File");
}

#[test]
fn constructors_are_the_safe_and_visible_functions_that_give_the_type() {
    let text = "mod a {
        #[derive(Default)] pub struct A(u8);
        pub struct Oops;
        impl A {
            pub fn new(n: u8) -> Option<Self> {}
            fn private() -> A {}
            pub unsafe fn unchecked() -> A {}
            pub fn with(self, n: u8) -> Self {}
            pub fn copy(&self) -> Self {}
            pub fn count() -> u8 {}
        }
        impl std::str::FromStr for A { type Err = Oops; fn from_str(s: &str) -> Result<Self, Self::Err> {} }
    }
    fn probe(a: a::A) {}";
    let (index, signature) = indexed("2021", &[("lib.rs", text)]);
    let Ty::Named(id, _) = signature.parameters[0].ty else { panic!("{signature:?}") };
    let found: Vec<_> =
        index.constructors(id, &[], signature.module).into_iter().map(|it| (it.maker, it.made)).collect();
    let expected = [
        (Maker::Function("new".into()), Made::Optional),
        (Maker::Method("with".into()), Made::Plain),
        (Maker::Parse, Made::Fallible(false)),
        (Maker::Function("default".into()), Made::Plain),
    ];
    assert_eq!(found, expected);
}
