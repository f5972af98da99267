//! What cargo is told, so that it builds one crate's tests as it did for the user.

use cfgtest_cover::build::CargoArgs;

use super::Crate;

/// Cargo's arguments that bear on how a crate is compiled, rather than on which tests run.
const FLAGS: [&str; 7] =
    ["--all-features", "--no-default-features", "--workspace", "--all", "--offline", "--locked", "--frozen"];
const OPTIONS: [&str; 8] =
    ["--features", "-F", "--package", "-p", "--exclude", "--manifest-path", "--config", "--target"];

/// The arguments that build the tests of `unit`, given those with which the existing tests ran.
pub fn cargo_args(unit: &Crate, given: &CargoArgs, optimised: bool) -> CargoArgs {
    let [mut args, _] = given.partition(&FLAGS, &OPTIONS);
    let has = |names: &[&str]| args.iter().any(|arg| names.iter().any(|name| arg.starts_with(name)));
    // Features belong to the packages that were chosen, so that choice stays as it is.
    let package = if !has(&["--features", "-F", "--package", "-p", "--workspace", "--manifest-path"])
        && !given.has("--all")
    {
        vec!["--manifest-path".into(), unit.manifest.to_string_lossy().into_owned()]
    } else if given.has("--workspace") || given.has("--all") {
        Vec::new()
    } else {
        vec!["--package".into(), unit.package.clone()]
    };
    args.extend(package.into_iter().chain(unit.selector.iter().cloned()));
    // Cargo keeps overflow checks and debug assertions as the tests have them.
    for setting in [if optimised { "opt-level=2" } else { "opt-level=0" }, "debug=false"] {
        args.extend(["--config".into(), format!("profile.test.package.\"{}\".{setting}", unit.package)]);
    }
    CargoArgs { nextest: false, args }
}

#[test]
fn the_choice_of_features_is_kept_and_that_of_tests_is_not() {
    let given = "--test cli -F a -pcore --target-dir=x --features=b parse --workspace -- --features c";
    let given = CargoArgs { nextest: false, args: given.split(' ').map(String::from).collect() };
    assert_eq!(given.partition(&FLAGS, &OPTIONS)[0], ["-F", "a", "-pcore", "--features=b", "--workspace"]);
}
