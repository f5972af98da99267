//! Writes JSON objects and arrays a member at a time, so that a listing of any length streams.

use std::io::{self, Write};

use cfgtest_graph::Count;
use serde::Serialize;

/// How much is gathered before it is passed on.
const BUFFER_BYTES: usize = 64 * 1024;

/// A JSON text that is being written.
pub(super) struct Json<'a> {
    out: &'a mut dyn Write,
    buffer: Vec<u8>,
    /// The open object or array has a member already.
    needs_comma: bool,
}

impl<'a> Json<'a> {
    /// Writes what `fill` adds, all of it, to `out`.
    pub fn write(out: &'a mut dyn Write, fill: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        let mut json = Self { out, buffer: Vec::with_capacity(512), needs_comma: false };
        fill(&mut json)?;
        json.flush()
    }

    /// Starts a member of the open object. Its value must follow.
    pub fn key(&mut self, key: &str) -> &mut Self {
        self.comma().raw("\"").raw(key).raw("\":")
    }

    /// Starts an element of the open array, on a line of its own. Its value must follow.
    pub fn element(&mut self) -> &mut Self {
        self.comma().raw("\n")
    }

    /// Adds elements to the open array that are JSON already, with commas between them.
    pub fn elements(&mut self, text: &str) -> io::Result<()> {
        self.comma().raw(text).flush_if_full()
    }

    /// Adds a member to the open object.
    pub fn field(&mut self, key: &str, value: impl Serialize) -> &mut Self {
        self.key(key);
        serde_json::to_writer(&mut self.buffer, &value)
            .expect("the model has no map, and memory takes any write");
        self
    }

    /// Adds a member, if there is a value for it.
    pub fn optional(&mut self, key: &str, value: Option<impl Serialize>) -> &mut Self {
        match value {
            Some(value) => self.field(key, value),
            None => self,
        }
    }

    /// Adds a member that is `true`, or none.
    pub fn flag(&mut self, key: &str, is_set: bool) -> &mut Self {
        self.optional(key, is_set.then_some(true))
    }

    /// Adds `key` as a number or, for a bound, as `null` beside `key_at_least`.
    pub fn count(&mut self, key: &str, count: &Count) -> &mut Self {
        match count.to_u64() {
            Some(small) => self.field(key, small),
            None if count.is_exact() => self.key(key).raw(&count.to_string()),
            None => self.field(key, ()).key(&format!("{key}_at_least")).raw(&count.number().to_string()),
        }
    }

    /// Adds text that is JSON already.
    pub fn raw(&mut self, text: &str) -> &mut Self {
        self.buffer.extend_from_slice(text.as_bytes());
        self
    }

    /// Writes an object with the members that `fill` adds.
    pub fn object<T>(&mut self, fill: impl FnOnce(&mut Self) -> io::Result<T>) -> io::Result<T> {
        self.enclose(["{", "}"], fill)
    }

    /// Writes an array with the elements that `fill` adds.
    pub fn array<T>(&mut self, fill: impl FnOnce(&mut Self) -> io::Result<T>) -> io::Result<T> {
        self.enclose(["[", "]"], fill)
    }

    /// Adds a member that is an array, with an object for each of `items`.
    pub fn objects<T>(
        &mut self,
        key: &str,
        items: impl IntoIterator<Item = T>,
        mut fill: impl FnMut(&mut Self, T),
    ) -> io::Result<()> {
        self.key(key)
            .array(|json| items.into_iter().try_for_each(|item| json.record(|json| fill(json, item))))
    }

    /// Adds an object to the open array.
    pub fn record(&mut self, fill: impl FnOnce(&mut Self)) -> io::Result<()> {
        self.element().object(|json| {
            fill(json);
            Ok(())
        })
    }

    /// The writer itself, with everything so far passed on to it.
    pub fn writer(&mut self) -> io::Result<&mut dyn Write> {
        self.flush()?;
        Ok(self.out)
    }

    fn enclose<T>(
        &mut self,
        ends: [&str; 2],
        fill: impl FnOnce(&mut Self) -> io::Result<T>,
    ) -> io::Result<T> {
        self.raw(ends[0]).needs_comma = false;
        let result = fill(self)?;
        self.raw(ends[1]).needs_comma = true;
        self.flush_if_full()?;
        Ok(result)
    }

    fn flush_if_full(&mut self) -> io::Result<()> {
        if self.buffer.len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    fn comma(&mut self) -> &mut Self {
        if std::mem::replace(&mut self.needs_comma, true) { self.raw(",") } else { self }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.write_all(&self.buffer)?;
        self.buffer.clear();
        Ok(())
    }
}
