//! Stands between cargo and rustc, and compiles the workspace's crates from the mirror.

use std::env;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus};

use super::args::option_value;
use super::home::{Home, real_path};
use super::runtime::{Part, Runtime};
use super::{RUNTIME_CRATE, dep_info};

/// Does the job of a rustc wrapper if cargo called this program as one. A program that uses a
/// [`Builder`](super::Builder) must call this first, and exit with the code if there is one.
pub fn run_as_wrapper() -> Option<ExitCode> {
    let mut args = env::args_os();
    let home = Home::of_wrapper(Path::new(&args.next()?))?;
    let next = PathBuf::from(args.next()?);
    // This program is the wrapper of all crates and that of members too, so for a member it is named twice.
    let status = match Home::of_wrapper(&next) {
        Some(_) => Call::new(home, args.next()?.into(), args).and_then(|call| call.run()),
        None => Command::new(next).args(args).status(),
    };
    Some(match status {
        Ok(status) => ExitCode::from(status.code().map_or(1, |code| u8::try_from(code).unwrap_or(1))),
        Err(error) => {
            eprintln!("error: cfgtest could not run rustc: {error}");
            ExitCode::FAILURE
        }
    })
}

struct Call {
    home: Home,
    rustc: PathBuf,
    args: Vec<String>,
    /// The file in which cargo has put the arguments, as it does when the system would not take so many.
    argument_file: Option<PathBuf>,
}

impl Call {
    fn new(home: Home, rustc: PathBuf, args: env::ArgsOs) -> io::Result<Self> {
        // Neither cargo nor rustc takes arguments that are not UTF-8.
        let mut args: Vec<String> = args.map(|arg| arg.to_string_lossy().into_owned()).collect();
        let argument_file = args.first().and_then(|arg| arg.strip_prefix('@')).map(PathBuf::from);
        if let Some(file) = &argument_file {
            args.splice(..1, fs_err::read_to_string(file)?.lines().map(String::from));
        }
        Ok(Self { home, rustc, args, argument_file })
    }

    fn run(&self) -> io::Result<ExitStatus> {
        let Some((name, out_dir)) = self.crate_to_probe() else {
            return self.rustc_with(self.args.clone())?.status();
        };
        let (folder, target) = (env::current_dir()?, option_value(&self.args, "--target"));
        let runtime = Runtime { home: &self.home, rustc: &self.rustc, folder: &folder, target };
        let part = if self.links() { Part::Library } else { Part::Metadata };
        let root = folder.ancestors().last().unwrap_or(&folder);
        let mirrored_root = self.home.mirrored(root).components().collect::<PathBuf>();
        let args = self.args.iter().map(|arg| self.in_mirror(arg));
        let status = self
            .rustc_with(["--cap-lints=allow".to_owned()].into_iter().chain(args).collect())?
            .current_dir(self.home.mirrored(&real_path(&folder)))
            .arg(format!("--extern={RUNTIME_CRATE}={}", runtime.place(part, out_dir)?.display()))
            .arg(format!("--remap-path-prefix={}={}", mirrored_root.display(), root.display()))
            .status()?;
        if status.success() {
            // Doc tests link the library without this wrapper.
            if part == Part::Metadata {
                runtime.place(Part::Library, out_dir)?;
            }
            let suffix =
                self.args.iter().find_map(|arg| arg.strip_prefix("extra-filename=")).unwrap_or_default();
            dep_info::rewrite(&self.home, out_dir, &format!("{name}{suffix}"), [&mirrored_root, root])?;
        }
        Ok(status)
    }

    fn rustc_with(&self, args: Vec<String>) -> io::Result<Command> {
        let mut command = Command::new(&self.rustc);
        match &self.argument_file {
            Some(file) => {
                fs_err::write(file, args.join("\n"))?;
                command.arg(format!("@{}", file.display()))
            }
            None => command.args(args),
        };
        Ok(command)
    }

    /// The crate's name and output folder, unless this is a query, a build script's own call of rustc, or code
    /// that runs at build time.
    fn crate_to_probe(&self) -> Option<(&str, &Path)> {
        let name = option_value(&self.args, "--crate-name")?;
        let out_dir = Path::new(option_value(&self.args, "--out-dir")?);
        let is_cargos =
            env::var("CARGO_CRATE_NAME").is_ok_and(|own| own == name) && out_dir.starts_with(&self.home.0);
        let runs_in_build = name.starts_with("build_script_")
            || option_value(&self.args, "--crate-type") == Some("proc-macro");
        (is_cargos && !runs_in_build).then_some((name, out_dir))
    }

    /// Tests have no `--crate-type`, and a library may have several.
    fn links(&self) -> bool {
        let mut types = self.args.windows(2).filter(|pair| pair[0] == "--crate-type").peekable();
        types.peek().is_none() || types.any(|pair| !matches!(&*pair[1], "lib" | "rlib"))
    }

    fn in_mirror(&self, arg: &str) -> String {
        let path = Path::new(arg);
        // Cargo names a crate root by its absolute path only if it is outside the workspace's folder.
        if path.is_absolute() && path.extension().is_some_and(|extension| extension == "rs") {
            return self.home.mirrored(&real_path(path)).display().to_string();
        }
        // Backtraces need names and lines. Types and variables are for a debugger, and take longer than probes do.
        if arg == "debuginfo=2" { "debuginfo=1" } else { arg }.to_owned()
    }
}
