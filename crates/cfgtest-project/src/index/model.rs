//! What the index tells of types and functions.

/// A module of an [`Index`](super::Index). The default is the crate's root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ModuleId(pub(super) usize);

/// A struct or an enum of an [`Index`](super::Index).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(pub(super) usize);

/// A type, with aliases and `Self` resolved.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    /// `bool`.
    Bool,
    /// `char`.
    Char,
    /// An integer type, by name.
    Int(&'static str),
    /// `f32` or `f64`.
    Float(&'static str),
    /// `str`.
    Str,
    /// `String`.
    String,
    /// A reference.
    Ref {
        /// It is `&mut`.
        mutable: bool,
        /// Its lifetime is written as `'static`.
        forever: bool,
        /// What it points to.
        to: Box<Ty>,
    },
    /// `[T]`.
    Slice(Box<Ty>),
    /// `Vec<T>`.
    Vec(Box<Ty>),
    /// `[T; N]`.
    Array(Box<Ty>, usize),
    /// A tuple, `()` or `!`.
    Tuple(Vec<Ty>),
    /// `Option<T>`.
    Option(Box<Ty>),
    /// `Result<T, E>`.
    Result(Box<[Ty; 2]>),
    /// `cmp::Ordering`.
    Ordering,
    /// `Box<T>`.
    Box(Box<Ty>),
    /// A struct or an enum of the crate, with its type arguments.
    Named(TypeId, Vec<Ty>),
    /// Any other, as it is written.
    Other(String),
}

/// What a function takes and gives.
#[derive(Clone, Debug)]
pub struct Signature {
    /// The module in which it stands.
    pub module: ModuleId,
    /// Its name.
    pub name: String,
    /// The type whose impl holds it.
    pub owner: Option<Ty>,
    /// The trait of that impl, as it is written there.
    pub of_trait: Option<String>,
    /// The first is named `self` if it is a method.
    pub parameters: Vec<Parameter>,
    /// Its result.
    pub output: Ty,
    /// If it gives an `impl Iterator`, the type of the items.
    pub yields: Option<Ty>,
    /// What makes it more than a plain function.
    pub qualifier: Option<Qualifier>,
}

/// What keeps a function from being called with just its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Qualifier {
    /// It is `unsafe`.
    Unsafe,
    /// It is `async`.
    Async,
    /// It or its impl has type or const parameters.
    Generic,
}

/// A parameter of a function.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Its name, unless it is a pattern.
    pub name: Option<String>,
    /// How it is written: `file: &File`.
    pub text: String,
    /// Its type.
    pub ty: Ty,
}

/// A struct or an enum, with its type arguments filled in.
#[derive(Clone, Debug)]
pub struct Definition {
    /// Its name.
    pub name: String,
    /// The module in which it stands.
    pub module: ModuleId,
    /// The number of its lifetime parameters.
    pub lifetimes: usize,
    /// It is `repr(packed)`, so its fields cannot be borrowed.
    pub packed: bool,
    /// A struct has one. Those that `#[cfg]` touches are left out.
    pub variants: Vec<Variant>,
}

/// A struct, or a variant of an enum.
#[derive(Clone, Debug)]
pub struct Variant {
    /// The name of an enum's variant.
    pub name: Option<String>,
    /// How its fields are written.
    pub style: Style,
    /// Its fields.
    pub fields: Vec<Field>,
}

/// How the fields of a [`Variant`] are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// There are none.
    Unit,
    /// In parentheses.
    Tuple,
    /// In braces, by name.
    Named,
}

/// A field of a [`Variant`].
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name or its number.
    pub name: String,
    /// Its type.
    pub ty: Ty,
    /// The outermost module that may use it.
    pub visible_in: ModuleId,
    /// It is a struct's, and has no `pub` of any kind.
    pub private: bool,
}

/// A safe function that makes a value of a type.
#[derive(Clone, Debug)]
pub struct Constructor {
    /// How it is called.
    pub maker: Maker,
    /// The types of its arguments.
    pub parameters: Vec<Ty>,
    /// How it gives the value.
    pub made: Made,
}

/// How a [`Constructor`] is called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Maker {
    /// `Type::name(…)`, which may be a method of a trait in the prelude.
    Function(String),
    /// `value.name(…)`, as a builder's methods are. The first argument is the value.
    Method(String),
    /// `text.parse::<Type>()`.
    Parse,
}

/// How a [`Constructor`] gives its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Made {
    /// As it is.
    Plain,
    /// In an `Option`.
    Optional,
    /// In a `Result`. `unwrap` needs an error that has `Debug`, as this one does if `true`.
    Fallible(bool),
}
