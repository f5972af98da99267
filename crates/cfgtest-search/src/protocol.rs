//! What cfgtest and its worker say to each other.

use std::io::{self, BufRead, Read, Write};

use crate::value::{Shape, Shapes, Value, Width};
use crate::wire::{wire_enum, wire_struct, Wire};

/// Starts each message, since the test harness around the worker writes to the same stream.
const MARK: &[u8] = b"\xFFcfgtest\xFE";
const LONGEST_MESSAGE: u64 = 1 << 28;

/// Writes one message.
pub fn send(stream: &mut dyn Write, message: &impl Wire) -> io::Result<()> {
    let mut body = Vec::new();
    message.put(&mut body);
    stream.write_all(&[MARK, &(body.len() as u64).to_le_bytes(), &body].concat())?;
    stream.flush()
}

/// Reads the next message, skipping whatever comes before it. `None` means that no more will come.
pub fn receive<T: Wire>(stream: &mut dyn BufRead) -> Option<T> {
    let mut body = Vec::new();
    while !body.ends_with(MARK) {
        body.clear();
        stream.read_until(MARK[MARK.len() - 1], &mut body).ok().filter(|&read| read > 0)?;
    }
    let mut length = [0; 8];
    stream.read_exact(&mut length).ok()?;
    body.clear();
    stream.take(u64::from_le_bytes(length).min(LONGEST_MESSAGE)).read_to_end(&mut body).ok()?;
    T::take(&mut body.as_slice())
}

/// The first message to a worker.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// What the probes in the program mean.
    pub layout: Layout,
    /// The shapes of the function's arguments.
    pub shapes: Shapes,
    /// The path of the [`Journal`](crate::Journal).
    pub journal: String,
    /// What the worker is to impose on itself before the first call.
    pub confinement: Confinement,
    /// How far to set the clocks forward, in seconds, so that a result that depends on them shows it.
    pub clock_shift: u32,
}

/// The limits of a worker.
#[derive(Clone, Debug, Default)]
pub struct Confinement {
    /// The most address space that it may take, in bytes.
    pub memory: u64,
    /// An inherited Landlock ruleset.
    pub ruleset: Option<u32>,
    /// Seccomp programs, in the order of installing, each instruction in the kernel's layout.
    pub filters: Vec<Vec<u64>>,
}

/// The probes of a program.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The keys of the functions whose paths are sought. Other functions only guide the search.
    pub aimed: Vec<u64>,
    /// Indexed by the number that a comparison's probes give.
    pub comparisons: Vec<Comparison>,
}

/// A place at which two values are compared.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// Which part of the left side must match the right.
    pub mode: Mode,
    /// The literals of a pattern, which stand for the right side.
    pub constants: Vec<Literal>,
}

/// Which part of a string or a list a [`Comparison`] looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// All of it.
    Whole,
    /// Its start.
    Prefix,
    /// Its end.
    Suffix,
    /// Any part.
    Within,
}

/// A constant from the source.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// An integer or a byte.
    Int(i128),
    /// A float.
    Float(f64),
    /// A string, a character, or a run of bytes.
    Bytes(Vec<u8>),
}

/// Any later message to a worker.
#[derive(Clone, Debug)]
pub enum Request {
    /// Start a search. It pauses now and then, and ends when the worker does.
    Search(Plan),
    /// Go on after a pause.
    Resume,
    /// Make one call, of at most this many steps, and look at its results if `true`.
    Call(Value, u64, bool),
}

/// How to search.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Decides every random choice.
    pub seed: u64,
    /// The constants to try.
    pub literals: Vec<Literal>,
    /// The inputs that earlier workers kept.
    pub archive: Vec<Value>,
    /// Report each new whole path, and not only new stretches between repeated tests.
    pub whole_paths: bool,
    /// Try no input that holds an integer of this magnitude or more.
    pub too_large: Option<u64>,
    /// Cut a call short at these probes, after which earlier workers died.
    pub fatal: Vec<u64>,
    /// Use random inputs alone, as a baseline to measure the search against.
    pub blind: bool,
}

/// A message from a worker.
#[derive(Clone, Debug)]
pub enum Reply {
    /// It is confined and waits for requests.
    Ready,
    /// It could not confine itself, for this reason.
    Failed(String),
    /// This input is now the best for the goal with this number.
    Kept(usize, Value),
    /// This input did something new, or was asked for.
    Ran(Value, Run),
    /// The search has done a fixed amount of work, and waits.
    Paused,
}

/// What a call did.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// How it ended.
    pub outcome: Outcome,
    /// Each call of an aimed function within it, in the order in which they ended.
    pub calls: Vec<Call>,
    /// The key of each function with probes that it entered.
    pub entered: Vec<u64>,
    /// The result and then each `&mut` argument, if they were asked for and could be looked at.
    pub seen: Vec<Seen>,
}

/// How a call ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It came back.
    Returned,
    /// It came to nothing: a constructor would not make one of its arguments, or it met a fatal probe.
    Abandoned,
    /// It panicked at this place, with this message.
    Panicked(String, String),
    /// It used up its steps.
    Stopped,
}

/// One call of an aimed function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// The index in [`Layout::aimed`].
    pub function: usize,
    /// The numbers of the probes that fired, in order. Of a very long call, the first ones.
    pub steps: Vec<u32>,
    /// It came back, and `steps` is complete.
    pub returned: bool,
}

/// What can be told of a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Seen {
    /// Its `Debug` text, if it has one of a length fit for a test.
    pub debug: Option<String>,
    /// Likewise its `Display` text.
    pub display: Option<String>,
    /// It can be given to `assert_eq!`.
    pub comparable: bool,
    /// What it is made of.
    pub form: Form,
}

impl Seen {
    /// A value of which nothing can be told.
    pub const HIDDEN: Self = Self { debug: None, display: None, comparable: false, form: Form::Opaque };

    /// What holds of both this and another look at the same thing.
    pub fn common(&self, other: &Self) -> Self {
        let form = match (&self.form, &other.form) {
            (Form::Parts(i, a), Form::Parts(j, b)) if i == j && a.len() == b.len() => {
                Form::Parts(*i, a.iter().zip(b).map(|(a, b)| a.common(b)).collect())
            }
            (a, b) if a == b => a.clone(),
            _ => Form::Opaque,
        };
        Self {
            debug: self.debug.clone().filter(|_| self.debug == other.debug),
            display: self.display.clone().filter(|_| self.display == other.display),
            comparable: self.comparable && other.comparable,
            form,
        }
    }
}

/// What a [`Seen`] value is made of.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// Its inside is hidden.
    Opaque,
    /// A number or a string.
    Leaf(Value),
    /// The index of its variant with its visible fields, or the items of a list.
    Parts(usize, Vec<Seen>),
    /// A list or a string that is too long to write out, by its length.
    Long(usize),
}

wire_struct!(Setup { layout, shapes, journal, confinement, clock_shift });
wire_struct!(Confinement { memory, ruleset, filters });
wire_struct!(Layout { aimed, comparisons });
wire_struct!(Comparison { mode, constants });
wire_struct!(Plan { seed, literals, archive, whole_paths, too_large, fatal, blind });
wire_struct!(Run { outcome, calls, entered, seen });
wire_struct!(Call { function, steps, returned });
wire_struct!(Seen { debug, display, comparable, form });
wire_struct!(Width { bits, signed });
wire_struct!(Shapes { 0 });
wire_enum!(Mode { 0 Whole, 1 Prefix, 2 Suffix, 3 Within });
wire_enum!(Literal { 0 Int(number), 1 Float(number), 2 Bytes(text) });
wire_enum!(Request { 0 Search(plan), 1 Resume, 2 Call(input, steps, look) });
wire_enum!(Reply { 0 Ready, 1 Failed(reason), 2 Kept(goal, input), 3 Ran(input, run), 4 Paused });
wire_enum!(Outcome { 0 Returned, 1 Abandoned, 2 Panicked(place, message), 3 Stopped });
wire_enum!(Form { 0 Opaque, 1 Leaf(value), 2 Parts(variant, parts), 3 Long(length) });
wire_enum!(Value { 0 Int(number), 1 Float(number), 2 Text(text), 3 List(items), 4 Variant(variant, parts) });
wire_enum!(Shape { 0 Int(width), 1 Char, 2 Float(single), 3 Text, 4 List(item, length), 5 Choice(variants) });

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_found_among_other_output() {
        let input = Value::Variant(1, vec![Value::Float(f64::NAN), Value::Text("é".into()), Value::Int(-3)]);
        let mut stream = b"running 1 test\n\xFE".to_vec();
        send(&mut stream, &input).unwrap();
        let mut stream = stream.as_slice();
        assert_eq!(receive(&mut stream), Some(input));
        assert_eq!(receive::<Value>(&mut stream), None);
    }
}
