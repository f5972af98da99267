//! Starts processes, and ends them all if this one is interrupted.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::platform;
use crate::Error;

/// A folder to remove on an interrupt. The handler keeps the lock, so that nothing starts after it has run.
static LITTER: Mutex<Option<PathBuf>> = Mutex::new(None);

/// From now on, Ctrl-C or a request to terminate ends every descendant of this process, and then the process.
pub fn end_children_on_interrupt() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        platform::adopt_orphans();
        // This fails only if the program has a handler of its own, which then stays in charge.
        let _ = ctrlc::set_handler(|| {
            let litter = lock();
            end_descendants();
            if let Some(folder) = &*litter {
                let _ = fs_err::remove_dir_all(folder);
            }
            std::process::exit(130);
        });
    });
}

pub(super) fn remove_on_interrupt(folder: &Path) {
    *lock() = Some(folder.to_owned());
}

pub(super) fn spawn(command: &mut Command) -> io::Result<Child> {
    let _not_interrupted = lock();
    command.spawn().map_err(|error| {
        io::Error::new(error.kind(), format!("cannot run `{}`: {error}", command.get_program().display()))
    })
}

pub(super) fn wait(child: &mut Child) -> Result<ExitStatus, Error> {
    let status = child.wait()?;
    let _not_interrupted = lock();
    if status.code().is_none() {
        end_descendants();
        return Err(Error::Interrupted);
    }
    Ok(status)
}

fn lock() -> MutexGuard<'static, Option<PathBuf>> {
    LITTER.lock().unwrap_or_else(PoisonError::into_inner)
}

fn end_descendants() {
    let mut system = System::new();
    // A second round finds what was started during the first.
    for _ in 0..2 {
        system.refresh_processes_specifics(
            ProcessesToUpdate::All,
            true,
            ProcessRefreshKind::nothing().without_tasks(),
        );
        let mut children: HashMap<Option<Pid>, Vec<_>> = HashMap::new();
        for process in system.processes().values() {
            children.entry(process.parent()).or_default().push(process);
        }
        let mut parents = vec![Pid::from_u32(std::process::id())];
        while let Some(parent) = parents.pop() {
            for process in children.remove(&Some(parent)).unwrap_or_default() {
                process.kill();
                parents.push(process.pid());
            }
        }
    }
}
