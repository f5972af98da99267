//! What a worker may do. This is the crate's only platform code.
//!
//! A seccomp list of allowed calls traps on any other, so that an attempt is known and not merely refused.
//! Landlock, where the kernel has it, closes the file system a second time.

pub use system::{Sandbox, attempt, threads, was_trapped};

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod system {
    use std::collections::BTreeMap;
    use std::os::fd::{AsRawFd, OwnedFd};
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;

    use cfgtest_search::{Confinement, REPLIES, REQUESTS};
    use landlock::{ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetError, Scope};
    use libc::*;
    use seccompiler::{
        BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
        SeccompFilter, SeccompRule,
    };

    /// Memory, clocks, randomness, threads and ending.
    #[rustfmt::skip]
    const ALLOWED: &[c_long] = &[
        SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise,
        SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep, SYS_getrandom,
        SYS_futex, SYS_sched_yield, SYS_sched_getaffinity, SYS_set_robust_list, SYS_rseq, SYS_gettid, SYS_getpid,
        SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall, SYS_exit, SYS_exit_group,
        // The first filter answers this one.
        SYS_clone3,
    ];

    /// The means of confining workers.
    #[derive(Debug)]
    pub struct Sandbox {
        ruleset: Option<OwnedFd>,
    }

    impl Sandbox {
        /// `None` on a system that has no such means.
        pub fn new() -> Option<Self> {
            let ruleset = ruleset().ok().flatten();
            // SAFETY: this only lets workers inherit a descriptor that is owned here.
            let inherited = ruleset.filter(|file| unsafe { fcntl(file.as_raw_fd(), F_SETFD, 0) } == 0);
            Some(Self { ruleset: inherited })
        }

        /// The limits for the worker with this process id.
        pub fn confinement(&self, worker: u32, memory: u64) -> Result<Confinement, String> {
            let filters = filters(worker).map_err(|error| error.to_string())?;
            let ruleset = self.ruleset.as_ref().map(|file| file.as_raw_fd() as u32);
            Ok(Confinement { memory, ruleset, filters })
        }
    }

    /// A ruleset that allows nothing.
    fn ruleset() -> Result<Option<OwnedFd>, RulesetError> {
        let ruleset = Ruleset::default().handle_access(AccessFs::from_all(ABI::V6))?;
        Ok(ruleset
            .handle_access(AccessNet::from_all(ABI::V6))?
            .scope(Scope::from_all(ABI::V6))?
            .create()?
            .into())
    }

    fn filters(worker: u32) -> Result<Vec<Vec<u64>>, BackendError> {
        use SeccompCmpOp::{Eq, MaskedEq, Ne};
        let has = |flag: c_int| (MaskedEq(flag as u64), flag);
        let limited = [
            (SYS_read, 0, vec![(Eq, REQUESTS)]),
            (SYS_write, 0, vec![(Eq, 1), (Eq, 2), (Eq, REPLIES)]),
            (SYS_writev, 0, vec![(Eq, 1), (Eq, 2)]),
            (SYS_mmap, 3, vec![has(MAP_ANONYMOUS)]),
            (SYS_clone, 0, vec![has(CLONE_THREAD)]),
            (SYS_tgkill, 0, vec![(Eq, worker as c_int)]),
            (SYS_prctl, 0, vec![(Eq, PR_SET_NAME), (Eq, PR_GET_NAME), (Eq, PR_SET_VMA)]),
            (SYS_rt_sigaction, 0, vec![(Ne, SIGSYS)]),
        ];
        let mut allowed: BTreeMap<_, _> = ALLOWED.iter().map(|&call| (call, Vec::new())).collect();
        for (call, argument, values) in limited {
            let rule = |(operator, value): (_, c_int)| {
                SeccompRule::new(vec![SeccompCondition::new(
                    argument,
                    SeccompCmpArgLen::Dword,
                    operator,
                    value as u64,
                )?])
            };
            allowed.insert(call, values.into_iter().map(rule).collect::<Result<_, _>>()?);
        }
        // A filter cannot read the flags of `clone3`. Told that there is none, the C library uses `clone`.
        let missing = compile(
            [(SYS_clone3, Vec::new())].into(),
            SeccompAction::Allow,
            SeccompAction::Errno(ENOSYS as u32),
        )?;
        Ok(vec![missing, compile(allowed, SeccompAction::Trap, SeccompAction::Allow)?])
    }

    fn compile(
        rules: BTreeMap<c_long, Vec<SeccompRule>>,
        others: SeccompAction,
        listed: SeccompAction,
    ) -> Result<Vec<u64>, BackendError> {
        let program: BpfProgram =
            SeccompFilter::new(rules, others, listed, std::env::consts::ARCH.try_into()?)?.try_into()?;
        let word = |step: &seccompiler::sock_filter| {
            u64::from(step.code)
                | u64::from(step.jt) << 16
                | u64::from(step.jf) << 24
                | u64::from(step.k) << 32
        };
        Ok(program.iter().map(word).collect())
    }

    /// How many threads a process has.
    pub fn threads(process: u32) -> usize {
        std::fs::read_dir(format!("/proc/{process}/task")).map_or(0, Iterator::count)
    }

    /// Whether a worker was ended by a trap that it had no chance to note.
    pub fn was_trapped(status: ExitStatus) -> bool {
        status.signal() == Some(SIGSYS)
    }

    /// What a program is after when it makes the system call with this number.
    pub fn attempt(call: i64) -> String {
        #[rustfmt::skip]
        let mut files = vec![
            SYS_openat, SYS_openat2, SYS_statx, SYS_newfstatat, SYS_unlinkat, SYS_mkdirat, SYS_renameat2, SYS_linkat,
            SYS_symlinkat, SYS_readlinkat, SYS_fchmodat, SYS_fchownat, SYS_utimensat, SYS_faccessat, SYS_truncate,
            SYS_getcwd, SYS_chdir,
        ];
        #[cfg(target_arch = "x86_64")]
        #[rustfmt::skip]
        files.extend([
            SYS_open, SYS_stat, SYS_lstat, SYS_unlink, SYS_rmdir, SYS_mkdir, SYS_rename, SYS_link, SYS_symlink,
            SYS_readlink, SYS_chmod, SYS_chown, SYS_access,
        ]);
        let purposes: [(&[c_long], &str); 5] = [
            (&files, "use the file system"),
            (&[SYS_socket, SYS_connect, SYS_bind], "use the network"),
            (&[SYS_clone, SYS_execve, SYS_pipe2, SYS_socketpair, SYS_prlimit64], "start a program"),
            (&[SYS_kill, SYS_tgkill, SYS_pidfd_open], "signal a process"),
            (&[SYS_read, SYS_readv, SYS_write, SYS_writev, SYS_ioctl], "use a terminal or an open file"),
        ];
        let purpose = purposes.iter().find(|(calls, _)| calls.contains(&call));
        purpose.map_or_else(|| format!("make system call {call}"), |(_, purpose)| (*purpose).to_owned())
    }
}

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod system {
    use cfgtest_search::Confinement;

    #[derive(Debug)]
    pub enum Sandbox {}

    impl Sandbox {
        pub fn new() -> Option<Self> {
            None
        }

        pub fn confinement(&self, _worker: u32, _memory: u64) -> Result<Confinement, String> {
            match *self {}
        }
    }

    pub fn threads(_process: u32) -> usize {
        0
    }

    pub fn was_trapped(_status: std::process::ExitStatus) -> bool {
        false
    }

    pub fn attempt(call: i64) -> String {
        format!("make system call {call}")
    }
}
