//! Diagnostics, annotations and the pull-request comment.

use expect_test::expect;
use serde_json::{Value, json};

use super::repo::{Repo, function};

const BEFORE: &str = "\
fn parse(s: &str) -> Result<u8, E> {
    if s.is_empty() || s == \"-\" {
        return Ok(0);
    }
    let n = s.parse()?;
    Ok(n)
}

fn untouched() {}
";

/// A repository in which `parse` has gained a test on line 6, and `sign` is new.
fn changed() -> Repo {
    let repo = Repo::with(&[("cfgtest.toml", "max-complexity = 3"), ("src/a.rs", BEFORE)]);
    let after = BEFORE.replace("    Ok(n)", "    if n > 9 {\n        return Err(E);\n    }\n    Ok(n)");
    repo.write("src/a.rs", after + "\nfn sign(n: i8) -> i8 {\n    if n | 1 < 0 { -1 } else { 1 }\n}\n");
    repo
}

/// The output of a failing check, which must be the same from the root and from `src`.
#[track_caller]
fn output(repo: &Repo, args: &[&str]) -> String {
    let from_root = repo.check(args).exits(1).stdout;
    assert_eq!(repo.check_in("src", args).exits(1).stdout, from_root);
    from_root
}

#[track_caller]
fn document(repo: &Repo, args: &[&str]) -> Value {
    serde_json::from_str(&output(repo, args)).unwrap()
}

#[test]
fn a_violation_reads_like_a_diagnostic() {
    expect![[r#"
        error: `parse` has complexity 5 (limit 3), up from 4
         --> src/a.rs:1:4
          |
        1 | fn parse(s: &str) -> Result<u8, E> {
          |    ^^^^^
          |
          = note: 1 for the function + 3 conditions + 1 `?` operator
                  line 2  +2  s.is_empty()  ·  s == "-"
                  line 5  +1  s.parse()?
                  line 6  +1  n > 9  (new)

        3 functions checked, 0 skipped: 1 violation
    "#]]
    .assert_eq(&changed().check(&["--since=HEAD"]).exits(1).stdout);
}

#[test]
fn the_comment_has_numbers_before_and_after_and_the_new_branches() {
    expect![[r#"
        ### cfgtest: 1 violation

        - **`parse`** has complexity 5 (limit 3), up from 4, at `src/a.rs:6`

        #### 2 changed functions

        | Function | Place | Complexity | Prime paths |
        |---|---|--:|--:|
        | `parse` | `src/a.rs:1` | 4 → 5 | 4 → 5 |
        | `sign` (new) | `src/a.rs:14` | 2 | 2 |

        #### New branches that need a test

        - `parse` at `src/a.rs:1`
          - line 6: when `n > 9 is true`, and when not
        - `sign` at `src/a.rs:14`
          - line 15: when `n | 1 < 0 is true`, and when not

        <sub>3 functions checked, 0 skipped.</sub>
    "#]]
    .assert_eq(&output(&changed(), &["--since=HEAD", "--format=markdown"]));
}

#[test]
fn with_since_every_format_points_at_the_changed_line() {
    let repo = changed();
    let of = |format| document(&repo, &["--since=HEAD", "--format", format]);
    let place = &of("sarif")["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "src/a.rs");
    assert_eq!((&place["region"]["startLine"], &place["region"]["endLine"]), (&json!(6), &json!(6)));
    assert_eq!(of("gitlab")[0]["location"], json!({ "path": "src/a.rs", "lines": { "begin": 6 } }));
    assert_eq!(of("rdjson")["diagnostics"][0]["location"]["range"], json!({ "start": { "line": 6 } }));
    assert!(output(&repo, &["--since=HEAD", "--format=github"]).starts_with("::error file=src/a.rs,line=6,"));
    assert_eq!(
        repo.check(&["--since=HEAD", "--format=json"]).json()["violations"],
        json!([{
            "file": "src/a.rs", "line": 6, "path": "parse", "metric": "complexity", "value": 5, "limit": 3, "before": 4
        }])
    );
}

#[test]
fn github_gets_the_ten_worst_and_a_count_of_the_rest() {
    let source: String = (16..28).map(|complexity| function(&format!("f{complexity}"), complexity)).collect();
    let output = output(&Repo::with(&[("src/a,b%.rs", &source)]), &["--format=github"]);
    let lines: Vec<_> = output.lines().collect();
    assert_eq!(lines.len(), 11);
    for (line, complexity) in lines.iter().zip((18..28).rev()) {
        assert!(line.starts_with("::error file=src/a%2Cb%25.rs,line="), "{line}");
        assert!(
            line.contains(&format!("::`f{complexity}` has complexity {complexity} (limit 15)%0A")),
            "{line}"
        );
    }
    assert!(lines[10].starts_with("2 more left out"));
}

#[test]
fn each_format_counts_columns_in_its_own_unit() {
    let repo = Repo::with(&[("src/a é.rs", &format!("\u{feff}/*é𝒳*/ {}", function("né", 16)))]);
    let sarif = document(&repo, &["--format=sarif"]);
    assert_eq!(
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"],
        json!({
            "artifactLocation": { "uri": "src/a%20%C3%A9.rs" },
            "region": { "startLine": 1, "endLine": 1, "startColumn": 11, "endColumn": 13 },
        })
    );
    assert_eq!(
        document(&repo, &["--format=rdjson"])["diagnostics"][0]["location"]["range"],
        json!({ "start": { "line": 1, "column": 15 }, "end": { "line": 1, "column": 18 } })
    );
}

#[test]
fn fingerprints_differ_between_namesakes_and_outlast_edits() {
    let fingerprints = |lead: &str, complexity| {
        let source = format!("{lead}const _: () = {{\n{}}};\n", function("f", complexity)).repeat(2);
        let report = document(&Repo::with(&[("src/a.rs", &source)]), &["--format=gitlab"]);
        [0, 1].map(|at| report[at]["fingerprint"].as_str().unwrap().to_owned())
    };
    let [first, second] = fingerprints("", 16);
    assert_ne!(first, second);
    assert_eq!(fingerprints("\n\n", 17), [first, second]);
}

#[test]
fn what_could_not_be_read_is_a_finding_too() {
    let repo = Repo::with(&[("src/a.rs", "\nfnn f() {}")]);
    for format in ["github", "sarif", "gitlab", "rdjson", "markdown"] {
        assert!(repo.check_in("src", &["--format", format]).exits(2).stdout.contains("src/a.rs"), "{format}");
    }
}

#[test]
fn a_clean_run_still_writes_a_whole_document() {
    let repo = Repo::with(&[("src/a.rs", "fn f() {}")]);
    assert_eq!(repo.check(&["--format=gitlab"]).exits(0).json(), json!([]));
    assert_eq!(repo.check(&["--format=github"]).exits(0).stdout, "");
    assert_eq!(repo.check(&["--format=sarif"]).exits(0).json()["runs"][0]["results"], json!([]));
}

#[test]
fn source_text_cannot_steer_a_terminal_or_a_workflow() {
    let source = "fn f(s: &str) { if s == \"\u{1b}[2J\n::error::x <b>\" { a() } }";
    let repo = Repo::with(&[("src/a.rs", source)]);
    for format in ["text", "github"] {
        let output = repo.check(&["--max-complexity=1", "--format", format]).exits(1).stdout;
        assert!(!output.contains('\u{1b}') && !output.contains("\n::"), "{output}");
    }
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let repo = Repo::with(&[("src/a.rs", &function("f", 20))]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = repo.command(env!("CARGO_BIN_EXE_cfgtest"), ".").arg("check").stdout(writer).status();
    assert_eq!(status.unwrap().code(), Some(1));
}

#[test]
fn tests_are_listed_by_their_line_wherever_the_function_stands() {
    let source = "\nconst F: fn() = || if a {};\nimpl S {\n    pub\n    async fn f(&self) {\n        \
                  run(|| if b {});\n        fn g() {\n            while c {}\n        }\n    }\n}\n";
    let output = Repo::with(&[("src/a.rs", source)]).check(&["--max-complexity=1"]).exits(1).stdout;
    let tests: Vec<_> = output.lines().map(str::trim).filter(|line| line.starts_with("line")).collect();
    assert_eq!(tests, ["line 2  +1  a", "line 6  +1  b", "line 8  +1  c"]);
}
