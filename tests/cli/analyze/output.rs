//! Where the results go.

use std::io::Read;
use std::process::{Command, Stdio};

use super::ifs_in_a_row;
use crate::support::{Run, Sandbox, cfgtest};

#[test]
fn an_output_file_gets_what_standard_output_would() {
    let sandbox = Sandbox::with(&[("a.rs", "fn f() {}"), ("out.txt", "old")]);
    assert_eq!(sandbox.run(&["--output", "out.txt"]).exits(0).stdout, "");
    assert_eq!(sandbox.read("out.txt"), sandbox.run(&[]).stdout);
    assert_eq!(std::fs::read_dir(sandbox.path()).unwrap().count(), 2);
}

#[test]
fn output_never_replaces_an_input_and_a_failed_call_leaves_it_be() {
    let sandbox = Sandbox::with(&[("a.rs", "fn f() {}"), ("out.txt", "old")]);
    sandbox.run(&["--output", "./a.rs"]).exits(2);
    sandbox.run(&["--fn", "g", "--output", "out.txt"]).exits(2);
    assert_eq!((sandbox.read("a.rs"), sandbox.read("out.txt")), ("fn f() {}".to_owned(), "old".to_owned()));
    assert!(sandbox.run(&["--output", "no/out.txt"]).exits(2).stderr.contains("cannot write no/out.txt"));
}

#[cfg(unix)]
#[test]
fn output_goes_through_links_and_to_devices() {
    let sandbox = Sandbox::with(&[("a.rs", "fn f() {}"), ("real.txt", "old")]);
    let expected = sandbox.run(&[]).stdout;
    std::os::unix::fs::symlink("real.txt", sandbox.path().join("link.txt")).unwrap();
    sandbox.run(&["--output", "link.txt"]).exits(0);
    assert_eq!(sandbox.read("real.txt"), expected);
    assert_eq!(sandbox.run(&["--output", "/dev/stdout"]).exits(0).stdout, expected);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_device_is_an_error() {
    let run = Sandbox::with(&[("a.rs", "fn f() {}")]).run(&["--output", "/dev/full"]).exits(2);
    assert!(run.stderr.contains("cannot write /dev/full"), "{run:?}");
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    // The listing would never end if it went on after the pipe had closed.
    let sandbox = Sandbox::with(&[("many.rs", &ifs_in_a_row(50)), ("stray.rs", "fnn f() {}")]);
    for (path, format, status) in [("many.rs", "text", 0), ("many.rs", "json", 0), (".", "text", 2)] {
        let mut child = Command::new(env!("CARGO_BIN_EXE_cfgtest"))
            .current_dir(sandbox.path())
            .args([path, "--fn", "many", "--limit", "0", "--format", format])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 100_000]).unwrap();
        let run = Run::from(child.wait_with_output().unwrap()).exits(status);
        assert_eq!(run.stderr.matches("error").count(), usize::from(status == 2), "{run:?}");
    }
}

#[test]
fn colour_is_for_terminals_and_changes_no_text() {
    let sandbox = Sandbox::with(&[("a.rs", &ifs_in_a_row(2))]);
    let plain = sandbox.run(&["--fn", "many"]).stdout;
    let forced = cfgtest(sandbox.path())
        .args(["--fn", "many"])
        .env_remove("NO_COLOR")
        .env("CLICOLOR_FORCE", "1")
        .output();
    let coloured = Run::from(forced.unwrap()).stdout;
    assert!(coloured.contains('\x1b') && !plain.contains('\x1b'));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
}

#[test]
fn the_bytes_are_the_same_at_any_number_of_threads() {
    let sandbox = Sandbox::with(&[]);
    for file in 0..12 {
        // The comment makes the files large enough to be worth threads.
        let functions: String = (0..25).map(|function| ifs_in_a_row((file + function) % 4)).collect();
        sandbox.write(&format!("f{file}.rs"), format!("{functions}// {}\n", "-".repeat(40_000)));
    }
    for format in ["text", "json"] {
        let run = |threads: &str| {
            let mut command = cfgtest(sandbox.path());
            command.args(["--criterion", "prime-path", "--format", format]).env("RAYON_NUM_THREADS", threads);
            Run::from(command.output().unwrap()).exits(0).stdout
        };
        let alone = run("1");
        assert_eq!(alone.matches("many").count(), if format == "json" { 600 } else { 300 });
        assert!(alone == run("5"), "{format}");
    }
}
