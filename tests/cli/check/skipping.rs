//! Test code and generated code.

use super::repo::{Repo, function};

#[test]
fn the_last_line_counts_what_was_checked_and_skipped() {
    let big = |name| function(name, 20);
    let lib = format!(
        "#[test]\n{}#[tokio::test]\nasync {}#[cfg(test)]\nmod checks {{\n{}}}\n{}{}",
        big("a"),
        big("b"),
        big("c"),
        function("d", 2),
        function("e", 2),
    );
    let generated = format!("// This file is @generated.\n{}", big("f"));
    let repo = Repo::with(&[("Cargo.toml", ""), ("src/lib.rs", &lib), ("src/wire.rs", &generated)]);
    repo.write("tests/common/mod.rs", big("g"));
    repo.write("tests/ui/broken.rs", "fnn broken(");
    repo.write("benches/speed.rs", big("h"));
    for (folder, path) in [(".", "."), ("src", "..")] {
        let run = repo.check_in(folder, &[path]).exits(0);
        assert_eq!(run.stdout, "2 functions checked, 6 skipped: no violations\n");
    }
}

#[test]
fn a_test_module_in_a_file_of_its_own_is_skipped_though_its_parent_is_not_selected() {
    let lib = "#[cfg(test)] mod checks; mod real; #[cfg(all(test, unix))] mod inline { mod deep; }";
    let real = "#[cfg(test)] mod probe; #[cfg(test)] #[path = \"real_spec.rs\"] mod spec;";
    let repo = Repo::with(&[("src/lib.rs", lib), ("src/real.rs", real)]);
    let big = function("f", 20);
    repo.write("src/checks/mod.rs", format!("mod helper; mod main;\n{big}"));
    repo.finds(&["/src/checks/mod.rs"], &[]);
    for name in ["checks/helper", "inline/deep", "real/probe", "real_spec", "checks/main"] {
        repo.write(&format!("src/{name}.rs"), &big);
        repo.finds(&[&format!("/src/{name}.rs")], &[]);
    }
    repo.finds(&[], &[]);
}

#[test]
fn what_only_looks_like_test_code_is_checked() {
    let lib =
        "mod tests; #[cfg(not(test))] mod live; #[cfg(any(test, unix))] mod both; #[cfg(test)] mod shared;";
    let big = function("f", 20);
    let repo = Repo::with(&[("Cargo.toml", ""), ("src/lib.rs", lib), ("src/main.rs", "mod shared;")]);
    for name in ["both", "live", "orphan", "shared", "tests/mod"] {
        repo.write(&format!("src/{name}.rs"), &big);
    }
    repo.write("src/late.rs", format!("{big}// @generated\n"));
    let files =
        ["both", "late", "live", "orphan", "shared", "tests/mod"].map(|name| format!("{name}.rs f 20"));
    repo.finds(&[], &files.each_ref().map(String::as_str));
}

#[test]
fn a_package_inside_a_tests_folder_is_its_own() {
    let repo = Repo::with(&[("Cargo.toml", ""), ("tests/tool/Cargo.toml", "")]);
    repo.write("tests/tool/src/lib.rs", function("f", 20));
    repo.check(&[]).exits(1);
}

#[test]
fn modules_that_load_each_other_do_not_hang() {
    let a = format!("#[path = \"b.rs\"] mod b;\n{}", function("f", 20));
    Repo::with(&[("src/a.rs", &a), ("src/b.rs", "#[path = \"a.rs\"] mod a;")]).finds(&[], &["a.rs f 20"]);
}
