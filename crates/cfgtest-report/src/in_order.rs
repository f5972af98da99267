//! Renders functions on all cores, and writes them in order.

use std::io::{self, Write};

use rayon::prelude::*;

use crate::{Entry, Request};

/// Fewer functions than this are rendered before threads would have started.
const WORTH_THREADS: usize = 32;
/// Above this limit one function's listing may be too long to hold, so it goes straight to the writer.
const LONGEST_HELD_LISTING: usize = 10_000;
/// How many functions are held in memory at once.
const BATCH: usize = 256;

/// Writes what `render` makes of each entry and its index.
pub(crate) fn write_each(
    entries: &[&Entry],
    request: &Request,
    out: &mut dyn Write,
    render: impl Fn(usize, &Entry, &mut dyn Write) -> io::Result<()> + Sync,
) -> io::Result<()> {
    let is_summary = entries.first().is_none_or(|entry| entry.source.is_none());
    if is_summary || entries.len() < WORTH_THREADS || request.limit > LONGEST_HELD_LISTING {
        return entries.iter().enumerate().try_for_each(|(index, entry)| render(index, entry, out));
    }
    let mut ready: Vec<Vec<u8>> = Vec::new();
    for (batch, start) in entries.chunks(BATCH).zip((0..).step_by(BATCH)) {
        let mut rendered = Ok(Vec::new());
        // One batch is written while the next is rendered.
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                let to_bytes = |(at, entry): (usize, &&Entry)| {
                    let mut bytes = Vec::new();
                    render(start + at, entry, &mut bytes).map(|()| bytes)
                };
                rendered = batch.par_iter().with_max_len(4).enumerate().map(to_bytes).collect();
            });
            ready.iter().try_for_each(|bytes| out.write_all(bytes))
        })?;
        ready = rendered?;
    }
    ready.iter().try_for_each(|bytes| out.write_all(bytes))
}
