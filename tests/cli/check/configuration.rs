//! `cfgtest.toml`.

use super::repo::{Repo, function};

#[test]
fn limits_hold_by_path_and_flags_win() {
    let config = "max-complexity = 4\n\
                  [[limits]]\npaths = ['src/lax/**']\nmax-complexity = 9\n\
                  [[limits]]\npaths = ['strict.rs']\nmax-complexity = 2\n";
    let f = function("f", 5);
    let repo = Repo::with(&[("cfgtest.toml", config), ("src/a.rs", &f), ("src/lax/b.rs", &f)]);
    repo.write("src/lax/strict.rs", function("f", 3));
    repo.finds(&[], &["a.rs f 5", "lax/strict.rs f 3"]);
    repo.finds(&["/src/lax/b.rs"], &[]);
    repo.finds(&["--max-complexity=5"], &[]);
    repo.finds(&["--max-complexity=4"], &["a.rs f 5", "lax/b.rs f 5"]);
}

#[test]
fn exclusions_hold_however_a_file_is_selected() {
    let repo = Repo::with(&[("cfgtest.toml", "exclude = ['./src/vendor', '*_gen.rs', '!own_gen.rs']")]);
    repo.write("src/vendor/deep/a.rs", function("f", 20));
    repo.write("src/b_gen.rs", "this is not Rust");
    repo.write("src/own_gen.rs", function("g", 20));
    repo.git(&["add", "."]);
    repo.finds(&["/src/vendor/deep/a.rs", "/src/b_gen.rs", "/src/vendor"], &[]);
    for args in [&[][..], &["--staged"], &["--since=HEAD"]] {
        repo.finds(args, &["own_gen.rs g 20"]);
    }
}

#[test]
fn discounts_and_macros_come_from_the_file() {
    let config = "max-complexity = 1\ndiscount = ['try']\n[macros]\nchecking = ['util::require!']\n";
    let repo =
        Repo::with(&[("cfgtest.toml", config), ("src/a.rs", "fn f() -> R { require!(a); b()?; c() }")]);
    repo.finds(&[], &["a.rs f 2"]);
    repo.finds(&["--discount=none"], &["a.rs f 3"]);
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let config = "\u{feff}# Límite\r\n\r\nmax-complexity = 2\r\n";
    Repo::with(&[("cfgtest.toml", config), ("src/a.rs", &function("f", 3))]).finds(&[], &["a.rs f 3"]);
}

#[test]
fn mistakes_are_named_with_their_line() {
    let repo = Repo::with(&[]);
    for (config, message) in [
        ("\nmax_complexity = 3", "line 2: unknown key `max_complexity`; did you mean `max-complexity`?"),
        ("[[limits]]\npath = ['a']", "line 2: unknown key `path`; did you mean `paths`?"),
        ("[macros]\nreturn = []", "did you mean `returning`?"),
        ("discount = ['matches']", "unknown value `matches`; did you mean `match`?"),
        ("zzz = 1", "unknown key `zzz`, expected one of"),
        ("max-complexity = 'ten'", "cfgtest.toml: line 1:"),
        ("exclude = ['a[']", "a["),
        ("\n[[infeasible]]\nfunction = 'f'\noutcomes = ['a']\nreason = ' '", "line 2: `reason` is empty"),
    ] {
        repo.write("cfgtest.toml", config);
        repo.refuses(&[], message);
    }
}
