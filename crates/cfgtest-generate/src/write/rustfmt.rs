//! Lays out tests in the project's own style.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

pub struct Rustfmt<'a> {
    /// The file that the code is for.
    pub file: &'a Path,
    pub edition: &'a str,
}

impl Rustfmt<'_> {
    /// The tests, as rustfmt would have them in a module at the top of a file.
    pub fn tidied(&self, tests: &[String]) -> Vec<String> {
        let module = self.formatted(&format!("mod m {{\n{}}}\n", indented(&tests.join("\n"), 1)), 0);
        let lines: Vec<_> = module.lines().collect();
        let margin = lines.get(1).map_or("", |line| &line[..line.len() - line.trim_start().len()]);
        let inside: String = lines[1..lines.len() - 1]
            .iter()
            .map(|line| format!("{}\n", line.strip_prefix(margin).unwrap_or(line)))
            .collect();
        let tidied: Vec<_> = inside.split("\n\n").map(|test| format!("{}\n", test.trim_end())).collect();
        if tidied.len() == tests.len() { tidied } else { tests.to_vec() }
    }

    /// `items` as rustfmt would have them within `depth` modules. Without rustfmt they are only indented.
    pub fn formatted(&self, items: &str, depth: usize) -> String {
        let nested = format!("{}{items}{}", "mod m {\n".repeat(depth), "}\n".repeat(depth));
        let Some(formatted) = self.run(&nested) else { return indented(items, depth) };
        let lines: Vec<_> = formatted.lines().collect();
        // A style may put an opening brace on a line of its own.
        let head = lines.iter().take_while(|line| ["mod m {", "mod m", "{"].contains(&line.trim())).count();
        lines[if depth == 0 { 0 } else { head }..lines.len() - depth]
            .iter()
            .map(|line| format!("{line}\n"))
            .collect()
    }

    fn run(&self, text: &str) -> Option<String> {
        let mut command = Command::new(std::env::var_os("RUSTFMT").unwrap_or("rustfmt".into()));
        // It finds the project's style from its working folder.
        command.args(["--edition", self.edition]).current_dir(self.file.parent()?);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
        let sent = child.stdin.take()?.write_all(text.as_bytes());
        let output =
            child.wait_with_output().ok().filter(|output| sent.is_ok() && output.status.success())?;
        String::from_utf8(output.stdout).ok().filter(|formatted| !formatted.is_empty())
    }
}

pub fn indented(text: &str, levels: usize) -> String {
    let margin = "    ".repeat(levels);
    text.lines().map(|line| if line.is_empty() { "\n".into() } else { format!("{margin}{line}\n") }).collect()
}
