//! All that differs between operating systems.

use std::io;
use std::path::Path;

/// Makes `link` show what the absolute path `original` holds.
#[cfg(unix)]
pub(super) fn link(original: &Path, link: &Path) -> io::Result<()> {
    fs_err::os::unix::fs::symlink(original, link)
}

/// Makes `link` show what the absolute path `original` holds. Symbolic links would need a privilege.
#[cfg(windows)]
pub(super) fn link(original: &Path, link: &Path) -> io::Result<()> {
    if original.is_dir() {
        return junction::create(original, link);
    }
    fs_err::hard_link(original, link).or_else(|_| fs_err::copy(original, link).map(drop))
}

/// Keeps processes whose parent has died among this one's descendants, where the system can.
pub(super) fn adopt_orphans() {
    // Without it they are only harder to find.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}
