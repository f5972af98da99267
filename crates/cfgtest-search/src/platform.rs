//! All that a worker needs of its operating system. Only Linux can confine it.

pub(crate) use system::*;

/// The descriptor from which a confined worker reads requests.
pub const REQUESTS: i32 = 100;
/// The descriptor to which it writes replies.
pub const REPLIES: i32 = 101;

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod system {
    use std::ffi::{c_char, c_int, c_long, c_ulong, CStr};
    use std::fs::File;
    use std::io::{self, Read, Write};
    use std::os::fd::{AsRawFd, FromRawFd};
    use std::ptr;
    use std::sync::atomic::{AtomicPtr, AtomicU32, Ordering::Relaxed};

    use super::{REPLIES, REQUESTS};
    use crate::journal::{Denied, Journal};
    use crate::protocol::Setup;

    const PROT_READ_WRITE: c_int = 3;
    const MAP_SHARED: c_int = 1;
    const RLIMIT_CORE: c_int = 4;
    const RLIMIT_AS: c_int = 9;
    const PR_SET_PDEATHSIG: c_int = 1;
    const PR_SET_DUMPABLE: c_int = 4;
    const PR_SET_NO_NEW_PRIVS: c_int = 38;
    const SIGKILL: c_ulong = 9;
    const SIGBUS: c_int = 7;
    const SIGSYS: c_int = 31;
    const SA_SIGINFO: c_int = 4;
    const SYS_LANDLOCK_RESTRICT_SELF: c_long = 446;
    const SYS_SECCOMP: c_long = if cfg!(target_arch = "x86_64") { 317 } else { 277 };
    const SYS_CLOCK_GETTIME: c_long = if cfg!(target_arch = "x86_64") { 228 } else { 113 };
    const SECCOMP_SET_MODE_FILTER: c_long = 1;
    const SECCOMP_FILTER_FLAG_TSYNC: c_long = 1;
    /// `M_ARENA_MAX`, `M_TRIM_THRESHOLD` and `M_MMAP_THRESHOLD`, with their values.
    #[cfg(target_env = "gnu")]
    const ALLOCATOR_OPTIONS: [(c_int, c_int); 3] = [(-8, 1), (-1, c_int::MAX), (-3, 4 << 20)];
    /// Where `siginfo_t` holds `si_syscall`, counted in `int`s.
    const SI_SYSCALL: usize = 6;

    #[repr(C)]
    struct SignalAction(extern "C" fn(c_int, *const c_int), [u64; 16], c_int, usize);

    #[repr(C)]
    struct FilterProgram(u16, *const u64);

    extern "C" {
        fn dup2(old: c_int, new: c_int) -> c_int;
        fn mmap(at: *mut u8, size: usize, access: c_int, flags: c_int, file: c_int, offset: i64) -> *mut u8;
        fn setrlimit(resource: c_int, limits: *const [u64; 2]) -> c_int;
        fn sigaction(signal: c_int, new: *const SignalAction, old: *mut SignalAction) -> c_int;
        fn prctl(option: c_int, ...) -> c_int;
        fn syscall(number: c_long, ...) -> c_long;
        fn _exit(status: c_int) -> !;
        static mut environ: *const u8;
        #[cfg(target_env = "gnu")]
        fn mallopt(option: c_int, value: c_int) -> c_int;
    }

    /// The start of the journal, once the worker is confined.
    static JOURNAL: AtomicPtr<u8> = AtomicPtr::new(ptr::null_mut());
    static CLOCK_SHIFT: AtomicU32 = AtomicU32::new(0);

    fn check(status: impl Into<c_long>) -> io::Result<()> {
        if status.into() == -1 {
            Err(io::Error::last_os_error())
        } else {
            Ok(())
        }
    }

    /// A file that is mapped into memory, so that writing to it takes no system call.
    pub struct SharedFile(*mut u8);

    impl SharedFile {
        pub fn open(path: &str) -> io::Result<Self> {
            let file = File::options().read(true).write(true).open(path)?;
            // SAFETY: this makes a new mapping, which is never removed.
            let start = unsafe {
                mmap(ptr::null_mut(), Journal::SIZE + 1, PROT_READ_WRITE, MAP_SHARED, file.as_raw_fd(), 0)
            };
            check(start as c_long).map(|()| Self(start))
        }

        pub fn write(&mut self, at: usize, bytes: &[u8]) {
            assert!(at + bytes.len() <= Journal::SIZE);
            // SAFETY: the range lies within the mapping.
            unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), self.0.add(at), bytes.len()) }
        }
    }

    /// Moves the pipes to cfgtest out of the way of the code under test.
    pub fn streams() -> io::Result<(Box<dyn Read + Send>, Box<dyn Write + Send>)> {
        let null = File::options().read(true).write(true).open("/dev/null")?;
        // SAFETY: nothing else in the process uses the two new descriptors.
        unsafe {
            for (old, new) in [(0, REQUESTS), (1, REPLIES), (null.as_raw_fd(), 0), (null.as_raw_fd(), 1)] {
                check(dup2(old, new))?;
            }
            Ok((Box::new(File::from_raw_fd(REQUESTS)), Box::new(File::from_raw_fd(REPLIES))))
        }
    }

    /// Imposes the limits that cfgtest sent, for good.
    pub fn confine(setup: &Setup, journal: &SharedFile) -> io::Result<()> {
        let limits = &setup.confinement;
        CLOCK_SHIFT.store(setup.clock_shift, Relaxed);
        let (on, zero): (c_ulong, c_ulong) = (1, 0);
        // SAFETY: each call is given what its manual asks for, and every pointer outlives its call.
        unsafe {
            // glibc's allocator opens files under /proc and /sys when it adds an arena or trims one.
            #[cfg(target_env = "gnu")]
            for (option, value) in ALLOCATOR_OPTIONS {
                mallopt(option, value);
            }
            check(prctl(PR_SET_PDEATHSIG, SIGKILL))?;
            check(prctl(PR_SET_DUMPABLE, zero))?;
            check(setrlimit(RLIMIT_CORE, &[0; 2]))?;
            // This fails only where a lower limit stands already.
            setrlimit(RLIMIT_AS, &[limits.memory; 2]);
            if limits.filters.is_empty() {
                return Ok(());
            }
            JOURNAL.store(journal.0, Relaxed);
            check(sigaction(SIGSYS, &SignalAction(trapped, [0; 16], SA_SIGINFO, 0), ptr::null_mut()))?;
            // Listing the environment takes no call, so the list is moved past the journal's end, where a read faults.
            check(sigaction(SIGBUS, &SignalAction(listed, [0; 16], SA_SIGINFO, 0), ptr::null_mut()))?;
            environ = journal.0.add(Journal::SIZE);
            check(prctl(PR_SET_NO_NEW_PRIVS, on, zero, zero, zero))?;
            if let Some(ruleset) = limits.ruleset {
                check(syscall(SYS_LANDLOCK_RESTRICT_SELF, c_long::from(ruleset), zero))?;
            }
            limits.filters.iter().try_for_each(|filter| install(filter))
        }
    }

    fn install(filter: &[u64]) -> io::Result<()> {
        let program = FilterProgram(filter.len() as u16, filter.as_ptr());
        // SAFETY: the kernel copies the program during the call.
        match unsafe { syscall(SYS_SECCOMP, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program) } {
            0 => Ok(()),
            -1 => Err(io::Error::last_os_error()),
            thread => Err(io::Error::other(format!("thread {thread} would not take the filter"))),
        }
    }

    extern "C" fn trapped(_signal: c_int, info: *const c_int) {
        // SAFETY: with SA_SIGINFO, the kernel passes a whole `siginfo_t`.
        deny(Denied::SystemCall(unsafe { *info.add(SI_SYSCALL) }.into()));
    }

    extern "C" fn listed(_signal: c_int, _info: *const c_int) {
        deny(Denied::Environment);
    }

    /// Ends the worker with a note of why, if it is confined.
    fn deny(denied: Denied) {
        let journal = JOURNAL.load(Relaxed);
        if !journal.is_null() {
            // SAFETY: the mapping is aligned, and is never removed.
            unsafe {
                journal.add(Journal::DENIED_AT).cast::<u64>().write_volatile(denied.code().to_le());
                _exit(1)
            }
        }
    }

    /// Stands in for the C library's. The environment is empty here and will not be so in a test, where
    /// the same call could take a path that was never seen.
    #[allow(dead_code, reason = "only a worker exports it")]
    pub unsafe fn getenv(name: *const c_char) -> *const c_char {
        // The standard library reads variables of its own when it starts a thread or takes a backtrace.
        let own = [c"RUST_MIN_STACK", c"RUST_BACKTRACE", c"RUST_LIB_BACKTRACE"];
        if !own.contains(&CStr::from_ptr(name)) {
            deny(Denied::Environment);
        }
        ptr::null()
    }

    /// Stands in for the C library's, to set the clocks forward.
    #[allow(dead_code, reason = "only a worker exports it")]
    pub unsafe fn clock_gettime(clock: c_int, time: *mut [i64; 2]) -> c_int {
        let status = syscall(SYS_CLOCK_GETTIME, c_long::from(clock), time);
        // Timed waits compare the monotonic clock with the kernel's, so only the calendar moves.
        if status == 0 && clock == 0 {
            (*time)[0] += i64::from(CLOCK_SHIFT.load(Relaxed));
        }
        status as c_int
    }

    /// Exports the two under their C names, which cfgtest itself must not do.
    #[allow(unused_macros, reason = "only a worker calls it")]
    macro_rules! replace_c_functions {
        () => {
            #[no_mangle]
            unsafe extern "C" fn getenv(name: *const std::ffi::c_char) -> *const std::ffi::c_char {
                crate::platform::getenv(name)
            }

            #[no_mangle]
            unsafe extern "C" fn clock_gettime(
                clock: std::ffi::c_int,
                time: *mut [i64; 2],
            ) -> std::ffi::c_int {
                crate::platform::clock_gettime(clock, time)
            }
        };
    }
    #[allow(unused_imports, reason = "only a worker calls it")]
    pub(crate) use replace_c_functions;
}

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod system {
    use std::fs::File;
    use std::io::{self, Read, Seek, SeekFrom, Write};

    use crate::protocol::Setup;

    pub struct SharedFile(File);

    impl SharedFile {
        pub fn open(path: &str) -> io::Result<Self> {
            File::options().write(true).open(path).map(Self)
        }

        pub fn write(&mut self, at: usize, bytes: &[u8]) {
            let written = self.0.seek(SeekFrom::Start(at as u64)).and_then(|_| self.0.write_all(bytes));
            written.expect("the journal was made at its full size");
        }
    }

    pub fn streams() -> io::Result<(Box<dyn Read + Send>, Box<dyn Write + Send>)> {
        Ok((Box::new(io::stdin()), Box::new(io::stdout())))
    }

    pub fn confine(setup: &Setup, _journal: &SharedFile) -> io::Result<()> {
        if setup.confinement.filters.is_empty() {
            Ok(())
        } else {
            Err(io::ErrorKind::Unsupported.into())
        }
    }

    #[allow(unused_macros, reason = "only a worker calls it")]
    macro_rules! replace_c_functions {
        () => {};
    }
    #[allow(unused_imports, reason = "only a worker calls it")]
    pub(crate) use replace_c_functions;
}
