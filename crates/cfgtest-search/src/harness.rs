//! What the harness that cfgtest writes for a function calls.

use std::fmt::{self, Debug, Display, Write};

// The crate under test may be `no_std`, or may use these names for other things.
pub use std::boxed::Box;
pub use std::option::Option::{self, None, Some};
pub use std::result::Result::{self, Err, Ok};
pub use std::string::String;
pub use std::vec::Vec;

use crate::protocol::{Form, Seen};
use crate::recorder;
use crate::value::Value;

/// Longer texts and lists make no readable assertion.
const LONGEST_TEXT: usize = 1000;
const LONGEST_LIST: usize = 64;

/// Makes a function's arguments of an input, and calls it. `None` means that they could not be made.
pub type Harness = fn(&'static Value, &mut Trial) -> Option<()>;

/// One call of a [`Harness`].
#[derive(Debug, Default)]
pub struct Trial {
    pub(crate) begun: bool,
    pub(crate) ended: bool,
    pub(crate) look: bool,
    /// The result, and then each `&mut` argument.
    pub seen: Vec<Seen>,
}

impl Trial {
    /// The arguments are made, so a panic from here on is the function's own.
    pub fn begin(&mut self) {
        self.begun = true;
    }

    /// The function has come back. Gives whether to fill `seen`.
    pub fn end(&mut self) -> bool {
        recorder::stop();
        self.ended = true;
        self.look
    }
}

/// Makes the items of a list.
pub fn list<T>(value: &'static Value, item: impl FnMut(&'static Value) -> Option<T>) -> Option<Vec<T>> {
    value.children().iter().map(item).collect()
}

/// Makes the items of an array.
pub fn array<T, const N: usize>(
    value: &'static Value,
    item: impl FnMut(&'static Value) -> Option<T>,
) -> Option<[T; N]> {
    list(value, item)?.try_into().ok()
}

/// A reference to `value` that can be stored in any other.
pub fn leak<T>(value: T) -> &'static mut T {
    Box::leak(Box::new(value))
}

impl Form {
    /// The form of a string.
    pub fn text(text: &str) -> Self {
        if text.len() > LONGEST_TEXT {
            Self::Long(text.len())
        } else {
            Self::Leaf(Value::Text(text.into()))
        }
    }

    /// The form of a list.
    pub fn list<T>(items: &[T], see: impl FnMut(&T) -> Seen) -> Self {
        if items.len() > LONGEST_LIST {
            return Self::Long(items.len());
        }
        Self::Parts(0, items.iter().map(see).collect())
    }

    /// The form of a tuple, a struct or an enum.
    pub fn parts<const N: usize>(variant: usize, parts: [Seen; N]) -> Self {
        Self::Parts(variant, parts.into())
    }
}

/// Makes a [`Seen`] of a reference to a value, and its form.
///
/// Method lookup prefers the impls on `Look`, which ask for a trait, to those on `&Look`, which do not.
/// So the compiler itself says which traits the type has.
#[macro_export]
macro_rules! see {
    ($value:expr, $form:expr) => {{
        use $crate::harness::{Lacks as _, WithDebug as _, WithDisplay as _, WithEquality as _};
        let look = $crate::harness::Look($value);
        let (debug, display, comparable) = ((&look).debug(), (&look).display(), (&look).comparable());
        $crate::Seen { debug, display, comparable, form: $form }
    }};
}

/// A value whose traits [`see!`] asks for.
pub struct Look<'a, T: ?Sized>(pub &'a T);

/// For types that have `Debug`.
pub trait WithDebug {
    /// The `Debug` text.
    fn debug(&self) -> Option<String>;
}

/// For types that have `Display`.
pub trait WithDisplay {
    /// The `Display` text.
    fn display(&self) -> Option<String>;
}

/// For types that `assert_eq!` takes.
pub trait WithEquality {
    /// Whether the value equals itself, as one that holds a NaN does not.
    fn comparable(&self) -> bool;
}

/// For all other types.
pub trait Lacks {
    /// No text.
    fn debug(&self) -> Option<String> {
        None
    }

    /// No text.
    fn display(&self) -> Option<String> {
        None
    }

    /// Not comparable.
    fn comparable(&self) -> bool {
        false
    }
}

impl<T: ?Sized> Lacks for &Look<'_, T> {}

impl<T: Debug + ?Sized> WithDebug for Look<'_, T> {
    fn debug(&self) -> Option<String> {
        short_text(format_args!("{:?}", self.0))
    }
}

impl<T: Display + ?Sized> WithDisplay for Look<'_, T> {
    fn display(&self) -> Option<String> {
        short_text(format_args!("{}", self.0))
    }
}

impl<T: PartialEq + Debug + ?Sized> WithEquality for Look<'_, T> {
    fn comparable(&self) -> bool {
        PartialEq::eq(self.0, self.0)
    }
}

fn short_text(arguments: fmt::Arguments) -> Option<String> {
    struct Short(String);

    impl Write for Short {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.push_str(text);
            if self.0.len() > LONGEST_TEXT {
                Err(fmt::Error)
            } else {
                Ok(())
            }
        }
    }

    let mut short = Short(String::new());
    // A formatter that panics costs its text, and not the other ways of looking at the value.
    let written = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| short.write_fmt(arguments)));
    matches!(written, Ok(Ok(()))).then_some(short.0)
}
