//! The user's arguments for cargo.

/// What to run, and with which arguments.
#[derive(Clone, Debug, Default)]
pub struct CargoArgs {
    /// Run `cargo nextest run` in place of `cargo test`.
    pub nextest: bool,
    /// Its arguments. Those after a `--` are for the tests.
    pub args: Vec<String>,
}

impl CargoArgs {
    /// The value of an option of cargo's, written as one argument or as two.
    pub fn value(&self, name: &str) -> Option<&str> {
        option_value(self.for_cargo(), name)
    }

    /// Whether cargo is given this flag.
    pub fn has(&self, flag: &str) -> bool {
        self.for_cargo().iter().any(|arg| arg == flag)
    }

    /// Cargo's own arguments in two lists: the `flags` and the `options` with their values, and then the rest.
    pub fn partition(&self, flags: &[&str], options: &[&str]) -> [Vec<String>; 2] {
        let (mut named, mut rest) = (Vec::new(), Vec::new());
        let mut args = self.for_cargo().iter().cloned();
        while let Some(arg) = args.next() {
            let holds_value = |name: &&str| {
                arg.strip_prefix(name).is_some_and(|value| name.len() == 2 || value.starts_with('='))
            };
            if options.contains(&&*arg) {
                named.extend([arg].into_iter().chain(args.next()));
            } else if flags.contains(&&*arg) || options.iter().any(holds_value) {
                named.push(arg);
            } else {
                rest.push(arg);
            }
        }
        [named, rest]
    }

    /// The `--` and all that follows it.
    pub(super) fn for_tests(&self) -> &[String] {
        &self.args[self.for_cargo().len()..]
    }

    fn for_cargo(&self) -> &[String] {
        self.args.split(|arg| arg == "--").next().unwrap_or_default()
    }
}

/// The value that follows `name` in `args`, as the next argument or after a `=`.
pub(super) fn option_value<'a>(args: &'a [String], name: &str) -> Option<&'a str> {
    args.iter().enumerate().find_map(|(at, arg)| match arg.strip_prefix(name)? {
        "" => args.get(at + 1).map(String::as_str),
        rest => rest.strip_prefix('='),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_of_the_tests_are_not_cargos() {
        let args =
            ["--target-dir=a", "-q", "--target", "b", "-pcore", "--lib", "--", "--target-dir", "c", "--doc"];
        let args = CargoArgs { nextest: false, args: args.map(String::from).into() };
        assert_eq!((args.value("--target-dir"), args.value("--target")), (Some("a"), Some("b")));
        assert!(args.has("--lib") && !args.has("--doc"));
        let [named, rest] = args.partition(&["-q"], &["--target-dir", "--target", "-p"]);
        assert_eq!([named.join(" "), rest.join(" ")], ["--target-dir=a -q --target b -pcore", "--lib"]);
        assert_eq!(args.for_tests().len(), 4);
    }
}
