//! Reading the operands of comparisons, whatever their types.
//!
//! A probe must compile around any operand and leave type inference alone, so it can ask for no trait.
//! The type is recognised at run time instead, by its name. No other crate can give a type a name of
//! the standard library's, and a type that is not recognised is not read.

use std::any::type_name;
use std::borrow::Cow;
use std::num::ParseIntError;
use std::ops::{Range, RangeInclusive};

/// The most items that are read of a list.
const MOST_ITEMS: usize = 16;
/// The most bytes that are read of a string.
const MOST_BYTES: usize = 256;

/// An integer or a float.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Int(i128),
    Float(f64),
}

impl Number {
    pub fn float(self) -> f64 {
        match self {
            // Converting 128 bits is a library call, and most numbers fit in 64.
            Self::Int(number) => i64::try_from(number).map_or_else(|_| wide_float(number), |n| n as f64),
            Self::Float(number) => number,
        }
    }

    pub fn int(self) -> i128 {
        match self {
            Self::Int(number) => number,
            Self::Float(number) => number as i128,
        }
    }

    pub fn minus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Self::Int(a.wrapping_sub(b)),
            _ => Self::Float(self.float() - other.float()),
        }
    }
}

#[cold]
#[inline(never)]
fn wide_float(number: i128) -> f64 {
    number as f64
}

/// A value that was compared.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Operand {
    Number(Number),
    Char(char),
    /// The start and end of a stretch of [`Operands::bytes`].
    Bytes(usize, usize),
}

/// Where operands are read to.
#[derive(Default)]
pub(crate) struct Operands {
    pub items: Vec<Operand>,
    pub bytes: Vec<u8>,
}

impl Operands {
    pub fn push_bytes(&mut self, bytes: &[u8]) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(&bytes[..bytes.len().min(MOST_BYTES)]);
        self.items.push(Operand::Bytes(start, self.bytes.len()));
    }
}

/// How to read values of one type.
#[derive(Clone, Copy)]
pub(crate) struct Reader {
    /// The number of references in front of the value.
    references: usize,
    /// The length, if it is an array.
    length: Option<usize>,
    read: Read,
}

/// Reads the value at an address, given its size in bytes or, for an array, its length.
type Read = unsafe fn(*const u8, Extent, &mut Operands);

#[derive(Clone, Copy)]
enum Extent {
    Bytes(usize),
    Items(usize),
}

impl Reader {
    /// The reader for the type of this name, if it is one that can be read.
    pub fn of(name: &str, known: &Known) -> Option<Self> {
        let find = |name: &str| known.0.iter().find(|(known, _)| *known == name).map(|&(_, read)| read);
        let mut name = name;
        let mut references = 0;
        loop {
            // A reference to a slice is known as such, so one that is stripped here is a plain address.
            if let Some(read) = find(name) {
                return Some(Self { references, length: None, read });
            }
            let Some(inner) = name.strip_prefix("&mut ").or(name.strip_prefix('&')) else { break };
            name = inner;
            references += 1;
        }
        let (item, length) = name.strip_suffix(']')?.rsplit_once("; ")?;
        Some(Self { references, length: Some(length.parse().ok()?), read: find(&format!("{item}]"))? })
    }

    /// # Safety
    /// `address` and `size` must be those of a live value of the type that this reader was made for.
    pub unsafe fn read(&self, mut address: *const u8, size: usize, out: &mut Operands) {
        for _ in 0..self.references {
            address = *address.cast::<*const u8>();
        }
        (self.read)(address, self.length.map_or(Extent::Bytes(size), Extent::Items), out);
    }
}

/// The types that can be read, by name.
pub(crate) struct Known(Vec<(&'static str, Read)>);

impl Known {
    pub fn new() -> Self {
        let mut known = Self(vec![(type_name::<str>(), read_slice::<u8>)]);
        macro_rules! with_containers {
            ($($item:ty),*) => {$(known.add_with_containers::<$item>();)*};
        }
        with_containers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64, char);
        with_containers!(&str, String);
        known.add::<&mut str>();
        known.add::<Box<str>>();
        known.add::<Cow<str>>();
        known.add::<Option<&[u8]>>();
        known
    }

    fn add<T: Readable>(&mut self) {
        self.0.push((type_name::<T>(), read_sized::<T>));
    }

    fn add_with_containers<T: Readable>(&mut self) {
        self.0.push((type_name::<[T]>(), read_slice::<T>));
        self.0.push((type_name::<&mut [T]>(), read_sized::<&[T]>));
        self.add::<T>();
        self.add::<&[T]>();
        self.add::<Vec<T>>();
        self.add::<Option<T>>();
        self.add::<Option<&T>>();
        self.add::<Result<T, ParseIntError>>();
        self.add::<Range<T>>();
        self.add::<RangeInclusive<T>>();
    }
}

unsafe fn read_sized<T: Readable>(address: *const u8, _: Extent, out: &mut Operands) {
    (*address.cast::<T>()).read(out);
}

unsafe fn read_slice<T: Readable>(address: *const u8, extent: Extent, out: &mut Operands) {
    let length = match extent {
        Extent::Bytes(size) => size / size_of::<T>(),
        Extent::Items(length) => length,
    };
    T::read_all(std::slice::from_raw_parts(address.cast(), length), out);
}

trait Readable: Sized {
    fn read(&self, out: &mut Operands);

    // Not inlining these keeps the crate quick to compile.
    #[inline(never)]
    fn read_all(items: &[Self], out: &mut Operands) {
        items.iter().take(MOST_ITEMS).for_each(|item| item.read(out));
    }
}

macro_rules! readable {
    ($($type:ty),* => |$this:ident, $out:ident| $body:expr) => {$(
        impl Readable for $type {
            #[inline(never)]
            fn read(&self, $out: &mut Operands) {
                let $this = self;
                $body
            }
        }
    )*};
}
readable!(u16, u32, u64, u128, usize, i8, i16, i32, i64, isize => |n, out| (*n as i128).read(out));
readable!(i128 => |number, out| out.items.push(Operand::Number(Number::Int(*number))));
readable!(f64 => |number, out| out.items.push(Operand::Number(Number::Float(*number))));
readable!(f32 => |number, out| f64::from(*number).read(out));
readable!(char => |letter, out| out.items.push(Operand::Char(*letter)));
readable!(&str, &mut str, String, Box<str>, Cow<'_, str> => |text, out| out.push_bytes(text.as_bytes()));

impl Readable for u8 {
    fn read(&self, out: &mut Operands) {
        i128::from(*self).read(out);
    }

    fn read_all(items: &[Self], out: &mut Operands) {
        out.push_bytes(items);
    }
}

macro_rules! containers {
    ($($type:ty => |$this:ident, $out:ident| $body:expr;)*) => {$(
        impl<T: Readable> Readable for $type {
            fn read(&self, $out: &mut Operands) {
                let $this = self;
                $body
            }
        }
    )*};
}
containers! {
    &T => |item, out| T::read(item, out);
    &[T] => |items, out| T::read_all(items, out);
    Vec<T> => |items, out| T::read_all(items, out);
    Option<T> => |item, out| item.iter().for_each(|item| item.read(out));
    Result<T, ParseIntError> => |item, out| item.iter().for_each(|item| item.read(out));
    Range<T> => |range, out| { range.start.read(out); range.end.read(out) };
    RangeInclusive<T> => |range, out| { range.start().read(out); range.end().read(out) };
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read<T: ?Sized>(value: &T) -> Option<String> {
        let mut out = Operands::default();
        let reader = Reader::of(type_name::<T>(), &Known::new())?;
        // SAFETY: the reader was made for `T`.
        unsafe { reader.read((value as *const T).cast(), size_of_val(value), &mut out) };
        let words = out.items.iter().map(|item| match *item {
            Operand::Number(number) => number.float().to_string(),
            Operand::Char(letter) => letter.to_string(),
            Operand::Bytes(start, end) => String::from_utf8_lossy(&out.bytes[start..end]).into_owned(),
        });
        Some(words.collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn operands_are_read_through_references_and_containers() {
        assert_eq!(read(&&&-7i16).unwrap(), "-7");
        assert_eq!(read("key").unwrap(), "key");
        assert_eq!(read(&&"key").unwrap(), "key");
        assert_eq!(read(&b"GIF").unwrap(), "GIF");
        assert_eq!(read(&&mut [1u32, 2][..]).unwrap(), "1 2");
        assert_eq!(read(&["if", "else"]).unwrap(), "if else");
        assert_eq!(read(&Some(&'x')).unwrap(), "x");
        assert_eq!(read(&(1.5..=2.5f32)).unwrap(), "1.5 2.5");
    }

    #[test]
    fn other_types_are_left_alone() {
        assert_eq!(read(&(1, 2)), None);
        assert_eq!(read(&&[[1u8; 2]; 3][..]), None);
        assert_eq!(read(&[[1u8; 2]; 3]), None);
        assert_eq!(read(&&[(1u8, 2u8)][..]), None);
    }
}
