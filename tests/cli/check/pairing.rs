//! Each edit is judged by a baseline and by `--since`, and both must find the same.

use super::repo::{Repo, branches, function, function_about};

type Files<'a> = &'a [(&'a str, String)];

/// Replaces the files `before` of `src` by `after`, and asserts what each ratchet finds.
#[track_caller]
fn edit(before: Files, after: Files, expected: &[&str]) {
    let repo = Repo::uncommitted(&[]);
    before.iter().for_each(|(name, text)| repo.write(&format!("src/{name}"), text));
    repo.check(&["--update-baseline"]).exits(0);
    repo.commit();
    before.iter().for_each(|(name, _)| repo.remove(&format!("src/{name}")));
    after.iter().for_each(|(name, text)| repo.write(&format!("src/{name}"), text));
    repo.finds(&[], expected);
    repo.finds(&["--since=HEAD"], expected);
    // A hook is given only some of the files.
    for (name, _) in after {
        let own: Vec<_> = expected.iter().copied().filter(|found| found.starts_with(name)).collect();
        repo.finds(&[&format!("/src/{name}")], &own);
        repo.finds(&["--since=HEAD", &format!("/src/{name}")], &own);
    }
    repo.git(&["add", "--all"]);
    repo.finds(&["--staged"], expected);
}

#[track_caller]
fn edit_file(before: String, after: String, expected: &[&str]) {
    edit(&[("a.rs", before)], &[("a.rs", after)], expected);
}

#[test]
fn only_what_is_new_or_worse_fails() {
    edit_file(
        function("same", 20) + &function("worse", 20) + &function("better", 30) + &function("crosses", 15),
        function("new", 16)
            + &function("crosses", 16)
            + &function("better", 25)
            + &function("worse", 21)
            + &function("same", 20),
        &["a.rs new 16", "a.rs crosses 16", "a.rs worse 21"],
    );
}

#[test]
fn layout_and_comments_make_no_difference() {
    let rewrapped = function("f", 20).replace("{\n        ", "{ /* why */ ").replace('\n', "\r\n");
    edit(&[("a.rs", function("f", 20))], &[("b.rs", format!("\u{feff}\n\n{rewrapped}"))], &[]);
}

#[test]
fn a_rewrite_in_place_is_the_same_function() {
    edit_file(function_about("f", "old", 20), function_about("f", "new", 19), &[]);
}

#[test]
fn one_that_gets_better_pays_for_no_other() {
    let pair = |a, b| function_about("a", "same", a) + &function_about("b", "same", b);
    edit_file(pair(20, 3), pair(3, 19), &["a.rs b 19"]);
}

#[test]
fn namesakes_keep_apart() {
    let methods = |a, b| {
        let method = |complexity| function_about("f", "same", complexity);
        format!("impl S<u8> {{\n{}}}\nimpl S<u16> {{\n{}}}\n", method(a), method(b))
    };
    edit_file(methods(20, 3), methods(3, 19), &["a.rs S<u16>::f 19"]);
    let files = |a, b| [("a.rs", function("f", a)), ("b.rs", function("f", b))];
    edit(&files(20, 3), &files(3, 19), &["b.rs f 19"]);
}

#[test]
fn cfg_twins_keep_apart() {
    let twin = |cfg, complexity| format!("#[cfg({cfg})]\n{}", function("f", complexity));
    edit_file(twin("unix", 20) + &twin("windows", 17), twin("windows", 17) + &twin("unix", 20), &[]);
    edit_file(twin("unix", 20) + &twin("windows", 3), twin("unix", 3) + &twin("windows", 19), &["a.rs f 19"]);
    edit_file(twin("unix", 20), twin("windows", 18) + &twin("unix", 20), &["a.rs f 18"]);
    edit_file(twin("unix", 20), twin("any(unix, target_os = \"wasi\")", 20), &[]);
}

#[test]
fn generics_may_be_renamed() {
    let method = |head, complexity| format!("impl{head} {{\n{}}}\n", function("f", complexity));
    edit_file(method("<'a, T> S<'a, T>", 20), method("<U> S<'_, U>", 20), &[]);
    edit_file(method("<T> S<T>", 20), method("<U> S<U>", 21), &["a.rs S::f 21"]);
}

fn with_closures(name: &str, closures: &[(&str, u32)]) -> String {
    let calls = closures
        .iter()
        .map(|(topic, size)| format!("run(|x| {{\n{}{topic}() }});\n", branches(topic, *size)));
    format!("fn {name}() {{\n{}}}\n", calls.collect::<String>())
}

#[test]
fn closures_may_be_renumbered() {
    let before = with_closures("f", &[("a", 20), ("b", 17)]);
    edit_file(before.clone(), with_closures("f", &[("new", 1), ("a", 19), ("b", 17)]), &[]);
    edit_file(before.clone(), with_closures("f", &[("b", 19), ("a", 18)]), &["a.rs f::{closure#0} 19"]);
    edit_file(before, with_closures("f", &[("new", 16), ("a", 20), ("b", 17)]), &["a.rs f::{closure#0} 16"]);
}

#[test]
fn a_closure_stays_with_its_function() {
    let before = with_closures("f", &[("a", 20)]) + &with_closures("g", &[]);
    let after = with_closures("f", &[]) + &with_closures("g", &[("a", 20)]);
    edit_file(before.clone(), after, &["a.rs g::{closure#0} 20"]);
    edit(&[("a.rs", before.clone())], &[("b.rs", before)], &[]);
}

#[test]
fn a_moved_function_is_still_itself() {
    let (stays, before) = (function("stays", 2), function("stays", 2) + &function("f", 20));
    let moved = |complexity| [("a.rs", stays.clone()), ("b.rs", function("f", complexity))];
    edit(&[("a.rs", before.clone())], &moved(20), &[]);
    edit(&[("a.rs", before.clone())], &moved(18), &[]);
    edit(&[("a.rs", before)], &moved(21), &["b.rs f 21"]);
}

#[test]
fn a_renamed_function_is_still_itself() {
    edit(&[("a.rs", function("f", 20))], &[("b.rs", function_about("g", "f", 20))], &[]);
}

#[test]
fn a_copy_is_new() {
    let f = function("f", 20);
    edit(&[("b.rs", f.clone())], &[("a.rs", f.clone()), ("b.rs", f.clone())], &["a.rs f 20"]);
    edit_file(f.clone(), function_about("copy", "f", 20) + &f, &["a.rs copy 20"]);
    edit_file(
        f.clone(),
        format!("// cfgtest: ignore\n{f}{}", function_about("copy", "f", 20)),
        &["a.rs copy 20"],
    );
}

#[test]
fn a_deleted_offender_excuses_no_stranger() {
    edit(&[("a.rs", function("f", 30))], &[("b.rs", function_about("f", "other", 20))], &["b.rs f 20"]);
    edit_file(function("f", 30), function("g", 20), &["a.rs g 20"]);
}

#[test]
fn splitting_or_wrapping_a_function_never_fails() {
    let (first, second) = (branches("a", 18), branches("b", 20));
    let whole = format!("fn f(x: u32) {{\n{first}{second}}}\n");
    let split = format!("fn f(x: u32) {{\n{first}rest(x);\n}}\nfn rest(x: u32) {{\n{second}}}\n");
    edit_file(whole.clone(), split, &[]);
    let wrapped = format!("fn f(x: u32) {{ with_lock(|| {{\n{first}{second}}}) }}\n");
    edit_file(whole.clone(), wrapped.clone(), &[]);
    edit_file(wrapped, whole, &[]);
}

#[test]
fn a_call_of_a_namesake_hands_nothing_on() {
    let method = |owner, name, call, complexity| {
        format!("impl {owner} {{ fn {name}(x: u32) {{\n{call};\n{}}} }}\n", branches("same", complexity))
    };
    for (name, call, was) in
        [("new", "Vec::new()", 17), ("build", "Vec::new()", 3), ("build", "B::new()", 17)]
    {
        let files = |a, b| [("a.rs", method("A", name, call, a)), ("b.rs", method("B", "new", "go()", b))];
        edit(&files(30, was), &files(1, 25), &["b.rs B::new 25"]);
    }
}

#[test]
fn an_untouched_body_elsewhere_comes_before_a_stranger_in_its_place() {
    let run =
        function("run", 20).replace("(x: u32) {", &format!("() {{ go(|x| {{ {} }});", branches("c", 17)));
    let (trivial, other) = ("fn run() { todo() }".to_owned(), function_about("run", "other", 17));
    edit(&[("a.rs", run.clone())], &[("a.rs", trivial), ("legacy.rs", run.clone())], &[]);
    edit(&[("a.rs", run.clone()), ("b.rs", other.clone())], &[("a.rs", other), ("b.rs", run)], &[]);
}

#[test]
fn a_copy_is_new_though_the_original_was_edited() {
    let f = |complexity| function("f", complexity);
    edit(&[("a.rs", f(20))], &[("a.rs", f(14)), ("b.rs", f(20))], &["b.rs f 20"]);
}
