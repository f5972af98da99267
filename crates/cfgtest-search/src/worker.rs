//! The worker's main loop.

use std::io::{self, BufRead, BufReader, Write};

use crate::caller::Caller;
use crate::harness::Harness;
use crate::journal::Journal;
use crate::platform::{self, SharedFile};
use crate::protocol::{receive, send, Reply, Request, Setup};
use crate::search::Search;

/// Confines this process and serves cfgtest's requests for one function, until cfgtest hangs up.
pub fn serve(harness: Harness) -> ! {
    let (requests, replies) = platform::streams().expect("a worker has its standard streams");
    let mut requests = BufReader::new(requests);
    let Some(setup) = receive::<Setup>(&mut requests) else { std::process::exit(0) };
    if setup.clock_shift != 0 {
        // A result that depends on the thread's name or id is to show that too.
        let thread = std::thread::Builder::new().name(setup.clock_shift.to_string());
        let _ = thread.spawn(move || work(harness, setup, requests, replies)).map(|thread| thread.join());
        std::process::exit(1)
    }
    work(harness, setup, requests, replies);
    std::process::exit(1)
}

fn work(harness: Harness, setup: Setup, mut requests: impl BufRead, mut replies: impl Write) {
    let journal = confined_journal(&setup).unwrap_or_else(|error| {
        reply(&mut replies, &Reply::Failed(error.to_string()));
        std::process::exit(1)
    });
    let mut caller = Caller::new(harness, setup.layout, journal);
    reply(&mut replies, &Reply::Ready);
    while let Some(request) = receive(&mut requests) {
        match request {
            Request::Search(plan) => {
                let mut search = Search::new(&mut caller, &setup.shapes, &mut replies, &plan);
                search.run();
                while let Some(Request::Resume) = receive(&mut requests) {
                    search.run();
                }
            }
            Request::Resume => {}
            Request::Call(input, steps, look) => {
                let run = caller.run(input.clone(), steps, look);
                reply(&mut replies, &Reply::Ran(input, run));
            }
        }
    }
    std::process::exit(0)
}

fn confined_journal(setup: &Setup) -> io::Result<Journal> {
    let file = SharedFile::open(&setup.journal)?;
    platform::confine(setup, &file)?;
    Ok(Journal::new(file))
}

/// Sends a reply, or ends the process if nobody listens any more.
pub(crate) fn reply(stream: &mut dyn Write, reply: &Reply) {
    if send(stream, reply).is_err() {
        std::process::exit(0);
    }
}
