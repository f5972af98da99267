//! `--format html`, as far as it can be judged without a browser. `tests/browser` has the rest.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, cfgtest, fixture};

const DATA: &str = "<script type=\"application/json\">";

fn sandbox(name: &str) -> Sandbox {
    Sandbox::with(&[("a.rs", &fs::read_to_string(fixture(name)).unwrap())])
}

/// The text of each JSON document in `page`: the index, then groups of functions.
fn documents(page: &str) -> Vec<&str> {
    page.lines().filter_map(|line| line.strip_prefix(DATA)?.strip_suffix("</script>")).collect()
}

#[test]
fn every_function_has_its_graph_and_the_default_criteria() {
    let page = sandbox("rust/gcd.rs").run(&["--format", "html"]).exits(0).stdout;
    let documents: Vec<Value> =
        documents(&page).iter().map(|text| serde_json::from_str(text).unwrap()).collect();
    assert_eq!(documents[1].as_array().unwrap().len(), 3);
    assert_eq!(documents[0]["files"][0][1][0], json!(["gcd", 1, "fn", false, 3, "13", null]));
    let tabs = documents[1][0]["tabs"].as_array().unwrap().iter();
    let listed =
        tabs.map(|tab| (tab["criterion"].as_str().unwrap(), tab["requirements"].as_array().unwrap().len()));
    assert_eq!(listed.collect::<Vec<_>>(), [("edge", 8), ("prime-path", 13)]);
}

#[test]
fn no_angle_bracket_of_the_source_is_left_in_the_page() {
    let page = sandbox("rust/markup_in_source.rs").run(&["--format", "html"]).exits(0).stdout;
    let documents = documents(&page);
    assert!(documents.iter().all(|text| !text.contains('<')));
    assert!(documents[1].contains(r"\u003c/script>\u003cb id=x>"));
    assert_eq!(page.matches("</script").count(), documents.len() + 1);
}

#[test]
fn a_line_of_many_functions_is_not_copied_for_each() {
    let size = |functions: usize| {
        let line: String = (0..functions).map(|n| format!("fn f{n}() {{}} ")).collect();
        documents(&Sandbox::with(&[("a.rs", &line)]).run(&["--format", "html"]).exits(0).stdout)
            .concat()
            .len()
    };
    assert!(size(1000) < 11 * size(100));
}

#[test]
fn the_page_is_the_same_on_any_number_of_threads() {
    let page = |threads| {
        let mut command = cfgtest(&fixture("rust"));
        Run::from(command.args(["--format", "html"]).env("RAYON_NUM_THREADS", threads).output().unwrap())
            .exits(0)
    };
    assert!(page("1").stdout == page("4").stdout);
}

#[test]
fn a_variable_that_is_meant_to_be_unused_is_no_anomaly() {
    let sandbox = Sandbox::with(&[("a.rs", "fn f(_a: u8, b: u8) {}")]);
    let page = sandbox.run(&["--format", "html", "--criterion", "all-uses"]).exits(0).stdout;
    assert_eq!(documents(&page)[1].matches("is not used").count(), 1);
}
