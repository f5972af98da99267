//! Inputs as trees, and the shapes that they must have.

/// An input, or a part of one.
#[derive(Debug)]
pub enum Value {
    /// An integer, a `bool` or a `char`. A `u128` is held by its bits.
    Int(i128),
    /// An `f64` or an `f32`.
    Float(f64),
    /// A string.
    Text(String),
    /// The items of a slice, a `Vec` or an array.
    List(Vec<Value>),
    /// One of the ways to make a type, by its index, with the parts that it takes.
    Variant(usize, Vec<Value>),
}

/// The index of a [`Shape`] in its [`Shapes`].
pub type ShapeId = usize;

/// The values that a type can take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// An integer. A `bool` is an unsigned one of one bit.
    Int(Width),
    /// A `char`.
    Char,
    /// An `f64`, or an `f32` if `true`.
    Float(bool),
    /// A string.
    Text,
    /// A list of one shape, of the given length if it is an array.
    List(ShapeId, Option<usize>),
    /// The parts of each variant. Taking the first variant each time must come to an end.
    Choice(Vec<Vec<ShapeId>>),
}

/// The range of an integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Width {
    /// From 1 to 128.
    pub bits: u32,
    /// Whether it holds negative numbers.
    pub signed: bool,
}

impl Width {
    /// That of `u8`.
    pub const BYTE: Self = Self { bits: 8, signed: false };

    /// The number with the same low bits.
    pub fn wrap(self, number: i128) -> i128 {
        let spare = 128 - self.bits;
        if self.signed {
            number << spare >> spare
        } else {
            ((number as u128) << spare >> spare) as i128
        }
    }

    /// The least number.
    pub fn min(self) -> i128 {
        if self.signed {
            i128::MIN >> (128 - self.bits)
        } else {
            0
        }
    }

    /// The greatest number that `i128` holds too.
    pub fn max(self) -> i128 {
        i128::MAX >> (128 - self.bits).saturating_sub(u32::from(!self.signed))
    }
}

/// The shapes of a function's arguments. Shape 0 is that of them all together.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shapes(pub Vec<Shape>);

/// A part of an input: the indexes that lead to it, and its shape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// The index to follow at each level.
    pub place: Vec<usize>,
    /// Its shape.
    pub shape: ShapeId,
}

impl Shapes {
    /// The plainest value of a shape.
    pub fn simplest(&self, shape: ShapeId) -> Value {
        match &self.0[shape] {
            Shape::Int(_) => Value::Int(0),
            Shape::Char => Value::Int('a' as i128),
            Shape::Float(_) => Value::Float(0.0),
            Shape::Text => Value::Text(String::new()),
            Shape::List(item, length) => {
                Value::List((0..length.unwrap_or(0)).map(|_| self.simplest(*item)).collect())
            }
            Shape::Choice(_) => self.simplest_variant(shape, 0),
        }
    }

    /// The plainest value of one variant of a shape.
    pub fn simplest_variant(&self, shape: ShapeId, variant: usize) -> Value {
        Value::Variant(variant, self.fields(shape, variant).iter().map(|&part| self.simplest(part)).collect())
    }

    /// The shapes of the parts of one variant.
    pub fn fields(&self, shape: ShapeId, variant: usize) -> &[ShapeId] {
        match &self.0[shape] {
            Shape::Choice(variants) => &variants[variant],
            _ => &[],
        }
    }

    /// The shape of the child at `index` of a value of `shape`.
    pub fn child(&self, shape: ShapeId, value: &Value, index: usize) -> ShapeId {
        match (&self.0[shape], value) {
            (Shape::List(item, _), _) => *item,
            (_, Value::Variant(variant, _)) => self.fields(shape, *variant)[index],
            _ => shape,
        }
    }

    /// Whether `shape` is that of a list of `u8`.
    pub fn is_bytes(&self, shape: ShapeId) -> bool {
        matches!(self.0[shape], Shape::List(item, _) if self.0[item] == Shape::Int(Width::BYTE))
    }

    /// Every part of an input, outer ones first, with at most `per_list` items of each list.
    pub fn parts(&self, input: &Value, per_list: usize) -> Vec<Part> {
        let mut parts = vec![Part { place: Vec::new(), shape: 0 }];
        let mut next = 0;
        while let Some(Part { place, shape }) = parts.get(next).cloned() {
            let value = input.at(&place);
            let most = if matches!(value, Value::List(_)) { per_list } else { usize::MAX };
            parts.extend((0..value.children().len().min(most)).map(|index| Part {
                place: place.iter().copied().chain([index]).collect(),
                shape: self.child(shape, value, index),
            }));
            next += 1;
        }
        parts
    }
}

impl Value {
    /// The items of a list or the parts of a variant.
    pub fn children(&self) -> &[Value] {
        match self {
            Self::List(children) | Self::Variant(_, children) => children,
            _ => &[],
        }
    }

    pub(crate) fn children_mut(&mut self) -> &mut [Value] {
        match self {
            Self::List(children) | Self::Variant(_, children) => children,
            _ => &mut [],
        }
    }

    /// The part at `place`.
    pub fn at(&self, place: &[usize]) -> &Value {
        place.iter().fold(self, |value, &index| &value.children()[index])
    }

    /// The part at `place`, to be changed.
    pub fn at_mut(&mut self, place: &[usize]) -> &mut Value {
        place.iter().fold(self, |value, &index| &mut value.children_mut()[index])
    }

    /// A copy with `part` at `place`.
    pub fn with(&self, place: &[usize], part: Value) -> Value {
        let mut copy = self.clone();
        *copy.at_mut(place) = part;
        copy
    }

    /// Roughly the number of characters that it takes to write.
    pub fn size(&self) -> usize {
        match self {
            Self::Int(number) => 1 + (128 - number.unsigned_abs().leading_zeros() as usize) / 4,
            Self::Float(number) => 2 + (64 - (number.to_bits() | 1 << 52).trailing_zeros() as usize) / 8,
            Self::Text(text) => 1 + text.len(),
            Self::List(children) | Self::Variant(_, children) => {
                2 + children.iter().map(Self::size).sum::<usize>()
            }
        }
    }

    /// The greatest magnitude of any integer in it.
    pub fn largest(&self) -> u64 {
        let own = u64::try_from(self.int().unsigned_abs()).unwrap_or(u64::MAX);
        self.children().iter().map(Self::largest).fold(own, u64::max)
    }

    /// The integer, or 0 for any other kind of value.
    pub fn int(&self) -> i128 {
        if let Self::Int(number) = self {
            *number
        } else {
            0
        }
    }

    /// The float, or 0 for any other kind of value.
    pub fn float(&self) -> f64 {
        if let Self::Float(number) = self {
            *number
        } else {
            0.0
        }
    }

    /// The character with the integer's code.
    pub fn char(&self) -> char {
        to_char(self.int()).unwrap_or('a')
    }

    /// The string, or an empty one for any other kind of value.
    pub fn text(&self) -> &str {
        if let Self::Text(text) = self {
            text
        } else {
            ""
        }
    }

    /// The index of the variant, or 0 for any other kind of value.
    pub fn variant(&self) -> usize {
        if let Self::Variant(variant, _) = self {
            *variant
        } else {
            0
        }
    }

    pub(crate) fn of_bytes(bytes: &[u8]) -> Self {
        Self::List(bytes.iter().map(|&byte| Self::Int(byte.into())).collect())
    }
}

pub(crate) fn to_char(code: i128) -> Option<char> {
    char::from_u32(u32::try_from(code).ok()?)
}

impl Clone for Value {
    fn clone(&self) -> Self {
        match self {
            Self::Int(number) => Self::Int(*number),
            Self::Float(number) => Self::Float(*number),
            Self::Text(text) => Self::Text(text.clone()),
            Self::List(items) => Self::List(items.clone()),
            Self::Variant(variant, parts) => Self::Variant(*variant, parts.clone()),
        }
    }

    // The search copies an input for each call, and this way it seldom allocates.
    fn clone_from(&mut self, source: &Self) {
        match (self, source) {
            (Self::Text(text), Self::Text(other)) => text.clone_from(other),
            (Self::List(items), Self::List(others)) => items.clone_from(others),
            (Self::Variant(variant, parts), Self::Variant(other, others)) => {
                *variant = *other;
                parts.clone_from(others);
            }
            (this, _) => *this = source.clone(),
        }
    }
}

/// Floats are equal if their bits are, so that a NaN equals itself.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Variant(i, a), Self::Variant(j, b)) => i == j && a == b,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_have_the_ranges_of_their_types() {
        let range = |bits, signed| (Width { bits, signed }.min(), Width { bits, signed }.max());
        assert_eq!(range(1, false), (0, 1));
        assert_eq!(range(8, true), (-128, 127));
        assert_eq!(range(64, false), (0, u64::MAX.into()));
        assert_eq!(range(128, true), (i128::MIN, i128::MAX));
        assert_eq!(range(128, false), (0, i128::MAX));
        assert_eq!(Width::BYTE.wrap(-1), 255);
        assert_eq!(Width { bits: 8, signed: true }.wrap(200), -56);
    }
}
