//! The child process in which the user's code runs, and what becomes of it.

mod sandbox;

use std::io::{BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use cfgtest_search::{
    Confinement, Denied, Journal, Progress, Reply, Request, Run, Setup, Value, receive, send,
};
pub use sandbox::Sandbox;
use tempfile::{NamedTempFile, TempDir};

use crate::Error;

/// The address space that a worker may take.
pub const MEMORY: u64 = 2 << 30;
/// How often a silent worker is checked on.
const PULSE: Duration = Duration::from_millis(20);
const START_LIMIT: Duration = Duration::from_secs(60);

/// How to start the workers for one function.
pub struct Launch<'a> {
    pub program: &'a Path,
    /// What picks its harness from among the program's tests.
    pub harness: String,
    pub setup: Setup,
    pub sandbox: Option<&'a Sandbox>,
}

pub struct Worker {
    child: Child,
    requests: ChildStdin,
    replies: Receiver<Reply>,
    /// Gives the end of what it wrote to standard error.
    last_words: Option<JoinHandle<String>>,
    journal: NamedTempFile,
    /// How many threads it had before its first call.
    threads: usize,
    /// Its working folder, which is empty.
    _folder: TempDir,
}

/// What a worker did next.
pub enum Event {
    Reply(Reply),
    Died(Death),
    /// Nothing, by the deadline.
    Nothing,
}

/// Why a worker is gone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Death {
    /// It tried to do this, which it may not: `use the network`.
    Denied(String),
    /// One call took too long, so it was killed.
    Stalled,
    OutOfMemory,
    /// It ended in this other way.
    Crashed(String),
}

impl Launch<'_> {
    /// Starts a worker. Those of different `guise` see different clocks and arguments.
    pub fn start(&self, guise: u32) -> Result<Worker, Error> {
        let (journal, folder) = (NamedTempFile::new()?, TempDir::new()?);
        journal.as_file().set_len(Journal::SIZE as u64)?;
        let mut command = Command::new(self.program);
        command
            .args([&self.harness, "--nocapture", "--test-threads=1"])
            .args((0..guise).map(|_| &self.harness));
        command.env_clear().current_dir(folder.path());
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((requests, stdout), stderr) = pipes.expect("all three were asked for");
        let (sender, replies) = mpsc::sync_channel(256);
        thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            while receive(&mut stdout).is_some_and(|reply| sender.send(reply).is_ok()) {}
        });
        let last_words = Some(thread::spawn(|| tail(stderr)));
        let mut worker =
            Worker { child, requests, replies, last_words, journal, threads: 0, _folder: folder };
        self.set_up(&mut worker, guise)?;
        worker.threads = sandbox::threads(worker.child.id());
        Ok(worker)
    }

    fn set_up(&self, worker: &mut Worker, guise: u32) -> Result<(), Error> {
        let confinement = match self.sandbox {
            Some(sandbox) => sandbox.confinement(worker.child.id(), MEMORY).map_err(Error::NoSandbox)?,
            None => Confinement { memory: MEMORY, ..Confinement::default() },
        };
        let journal = worker.journal.path().to_string_lossy().into_owned();
        // Over a year, and no whole number of any unit of time.
        let clock_shift = guise * 41_234_567;
        // If this fails the worker is gone, and its last words say why.
        let _ =
            send(&mut worker.requests, &Setup { confinement, journal, clock_shift, ..self.setup.clone() });
        match worker.replies.recv_timeout(START_LIMIT) {
            Ok(Reply::Ready) => Ok(()),
            Ok(Reply::Failed(reason)) if self.sandbox.is_some() => Err(Error::NoSandbox(reason)),
            Ok(Reply::Failed(reason)) => Err(Error::Worker(reason)),
            _ => {
                let (status, last_words) = worker.end()?;
                Err(Error::Worker(format!("{status}\n{last_words}").trim_end().to_owned()))
            }
        }
    }
}

impl Worker {
    pub fn send(&mut self, request: &Request) {
        // If this fails the worker is gone, which `next` will find.
        let _ = send(&mut self.requests, request);
    }

    /// Waits for the worker's next deed. It is killed if one call takes longer than `patience`.
    pub fn next(&mut self, patience: Duration, deadline: Option<Instant>) -> Result<Event, Error> {
        let (mut calls, mut since) = (None, Instant::now());
        while deadline.is_none_or(|deadline| Instant::now() < deadline) {
            match self.replies.recv_timeout(PULSE) {
                Ok(reply) => return Ok(Event::Reply(reply)),
                Err(RecvTimeoutError::Disconnected) => return self.autopsy().map(Event::Died),
                Err(RecvTimeoutError::Timeout) => {}
            }
            let now = Some(self.progress()?.calls);
            if calls != now {
                (calls, since) = (now, Instant::now());
            } else if since.elapsed() > patience {
                self.end()?;
                return Ok(Event::Died(Death::Stalled));
            }
        }
        Ok(Event::Nothing)
    }

    /// Makes one call of at most `steps` steps, and looks at its results if `look`.
    pub fn call(
        &mut self,
        input: &Value,
        steps: u64,
        look: bool,
        patience: Duration,
    ) -> Result<Result<Run, Death>, Error> {
        self.send(&Request::Call(input.clone(), steps, look));
        match self.next(patience, None)? {
            Event::Reply(Reply::Ran(_, run)) => Ok(Ok(run)),
            Event::Died(death) => Ok(Err(death)),
            _ => Err(Error::Worker("it gave the wrong kind of answer".into())),
        }
    }

    /// Whether it soon has just the threads that it started with.
    pub fn settles(&self) -> bool {
        let deadline = Instant::now() + PULSE * 10;
        while sandbox::threads(self.child.id()) != self.threads {
            if Instant::now() > deadline {
                return false;
            }
            thread::sleep(Duration::from_micros(200));
        }
        true
    }

    pub fn progress(&self) -> Result<Progress, Error> {
        Ok(Journal::progress(self.journal.as_file())?)
    }

    /// The input that it died of.
    pub fn last_input(&self) -> Result<Option<Value>, Error> {
        Ok(Journal::input(self.journal.as_file())?.filter(|_| self.progress().is_ok_and(|it| it.calls > 0)))
    }

    /// Kills it, and tells what it had been denied by then, if anything.
    pub fn stop(&mut self) -> Result<Option<String>, Error> {
        Ok(if let Death::Denied(attempt) = self.autopsy()? { Some(attempt) } else { None })
    }

    fn autopsy(&mut self) -> Result<Death, Error> {
        let (status, last_words) = self.end()?;
        Ok(match self.progress()?.denied {
            Some(Denied::SystemCall(call)) => Death::Denied(sandbox::attempt(call)),
            Some(Denied::Environment) => Death::Denied("read an environment variable".into()),
            // The C library blocks all signals while it starts a process.
            None if sandbox::was_trapped(status) => Death::Denied("start a program".into()),
            None if last_words.contains("memory allocation of") => Death::OutOfMemory,
            None if last_words.contains("overflowed its stack") => Death::Crashed("stack overflow".into()),
            None => Death::Crashed(status.to_string()),
        })
    }

    fn end(&mut self) -> Result<(ExitStatus, String), Error> {
        self.child.kill()?;
        let status = self.child.wait()?;
        // With no sandbox, a program that it started may hold the pipe open.
        let deadline = Instant::now() + PULSE * 25;
        while self.last_words.as_ref().is_some_and(|reader| !reader.is_finished())
            && Instant::now() < deadline
        {
            thread::sleep(Duration::from_micros(100));
        }
        let last_words =
            self.last_words.take().filter(JoinHandle::is_finished).and_then(|reader| reader.join().ok());
        Ok((status, last_words.unwrap_or_default()))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }
}

fn tail(mut stream: impl Read) -> String {
    let (mut kept, mut buffer) = (Vec::new(), [0; 4096]);
    while let Ok(read @ 1..) = stream.read(&mut buffer) {
        kept.drain(..kept.len().saturating_sub(1024));
        kept.extend_from_slice(&buffer[..read]);
    }
    String::from_utf8_lossy(&kept).into_owned()
}
