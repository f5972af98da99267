//! Where results go: standard output, or a file that is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use anyhow::Context;
use cfgtest_report::{Palette, Problem};

const BUFFER_BYTES: usize = 64 * 1024;

/// Names for a file that is already open. What stands behind one must be added to, never replaced.
const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];

/// The `--output` option.
#[derive(Debug, clap::Args)]
pub struct Output {
    /// Write the results to FILE, not to standard output
    #[arg(long = "output", short = 'o', value_name = "FILE", help_heading = "Output")]
    pub file: Option<PathBuf>,
}

impl Output {
    /// Fails if the results would replace one of `inputs`.
    pub fn spare<'a>(&self, mut inputs: impl Iterator<Item = &'a Path>) -> anyhow::Result<()> {
        let Some(file) = self.file.as_deref().filter(|file| file.is_file()) else { return Ok(()) };
        let target = fs::canonicalize(file)?;
        let is_input = inputs.any(|input| fs::canonicalize(input).is_ok_and(|input| input == target));
        anyhow::ensure!(
            !is_input,
            "--output would replace {}, which is one of the files to read",
            file.display()
        );
        Ok(())
    }

    /// Gives `render` a buffered writer, and the colours that suit it.
    ///
    /// A reader that closes the pipe has seen what it wanted, so that is no error.
    pub fn write(
        &self,
        render: impl FnOnce(&mut dyn Write, Palette) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        match self.file.as_deref().filter(|path| *path != Path::new("-")) {
            Some(path) => write_file(path, |out| render(out, Palette::PLAIN)),
            None => unless_closed(write_stdout(render)).context("cannot write to standard output"),
        }
    }
}

/// Writes a file whole or not at all: after a failure it holds what it held before.
pub fn write_file(path: &Path, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let is_stream = DESCRIPTORS.iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|found| !found.is_file());
    let written = if is_stream {
        File::options().append(true).open(path).and_then(|stream| buffered(stream, render))
    } else {
        replace(path, render)
    };
    unless_closed(written).with_context(|| format!("cannot write {}", path.display()))
}

/// Shows each problem on standard error, with its line of source.
pub fn show_problems(problems: &[Problem]) {
    let mut stderr = anstream::stderr().lock();
    // With standard error gone there is nobody to tell, and the exit status still says it.
    let _ = problems.iter().try_for_each(|problem| writeln!(stderr, "{}\n", problem.render()));
}

/// Shows a warning on standard error.
pub fn warn(message: impl std::fmt::Display) {
    let _ = writeln!(anstream::stderr(), "{}: {message}", Palette::COLOURED.warning("warning"));
}

fn write_stdout(render: impl FnOnce(&mut dyn Write, Palette) -> io::Result<()>) -> io::Result<()> {
    let stdout = io::stdout();
    // Leaving colour out is much faster than stripping it from a long listing.
    match AutoStream::choice(&stdout) {
        ColorChoice::Never => buffered(stdout.lock(), |out| render(out, Palette::PLAIN)),
        choice => buffered(AutoStream::new(stdout.lock(), choice), |out| render(out, Palette::COLOURED)),
    }
}

fn replace(path: &Path, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // A link stays a link: the file behind it is replaced.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let permissions = fs::metadata(&path).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    let draft = tempfile::Builder::new().prefix(".cfgtest").make_in(folder, |name| File::create_new(name))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    buffered(draft.as_file(), render)?;
    // Some file systems tell of a full disk only now.
    draft.as_file().sync_data()?;
    draft.persist(&path)?;
    Ok(())
}

fn buffered(out: impl Write, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
    render(&mut out)?;
    out.flush()
}

fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

#[test]
fn a_write_that_fails_halfway_leaves_the_old_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lib.rs");
    fs::write(&path, "old").unwrap();
    let fills_the_disk =
        |out: &mut dyn Write| out.write_all(&[0; 2 * BUFFER_BYTES]).and(Err(ErrorKind::StorageFull.into()));
    assert!(write_file(&path, fills_the_disk).is_err());
    assert_eq!(
        (fs::read_to_string(&path).unwrap(), fs::read_dir(&folder).unwrap().count()),
        ("old".into(), 1)
    );
}
