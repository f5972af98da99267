//! The crate's own types that a function touches, and the ways to make each.

use std::collections::HashMap;

use cfgtest_project::index::{Constructor, Definition, Field, Index, Maker, ModuleId, Signature, Ty, TypeId};
use cfgtest_search::{Shape, ShapeId, Shapes, Width};

/// Types past this many count as unknown. A generic type can lead to ever new ones.
const MOST_TYPES: usize = 300;
/// A longer array makes no test that anyone would read.
const LONGEST_ARRAY: usize = 4096;

#[derive(Debug, Default)]
pub struct Types {
    /// In the order in which they were met.
    pub all: Vec<Named>,
    by_type: HashMap<Ty, usize>,
}

/// A struct or an enum, with its type arguments.
#[derive(Debug)]
pub struct Named {
    pub ty: Ty,
    pub definition: Definition,
    /// Its name with no arguments, as a test can write it.
    bare_path: Option<String>,
    /// That with its arguments, as an expression has them.
    pub path: Option<String>,
    /// For each variant, whether a test can use each field.
    pub visible: Vec<Vec<bool>>,
    /// The first leads to the fewest further types.
    pub ways: Vec<Way>,
    /// It has private fields, and the function stands in another module.
    guarded: bool,
}

/// A way to make a [`Named`].
#[derive(Debug)]
pub struct Way {
    pub means: Means,
    pub parts: Vec<Ty>,
}

#[derive(Debug)]
pub enum Means {
    /// The variant at this index, written out.
    Literal(usize),
    Call(Constructor),
}

impl Types {
    pub fn new(index: &Index, signature: &Signature) -> Self {
        let mut types = Self::default();
        let mut pending: Vec<Ty> =
            signature.parameters.iter().map(|parameter| parameter.ty.clone()).collect();
        pending.extend(signature.owner.iter().chain([&signature.output]).cloned());
        let mut next = 0;
        while let Some(ty) = pending.get(next).cloned() {
            next += 1;
            pending.extend(inner(&ty).iter().cloned());
            if let Ty::Named(id, arguments) = &ty
                && types.all.len() < MOST_TYPES
                && !types.by_type.contains_key(&ty)
            {
                let named = Named::new(index, *id, arguments, signature.module);
                pending.extend(named.fields().map(|field| field.ty.clone()));
                pending.extend(named.ways.iter().flat_map(|way| way.parts.iter().cloned()));
                types.by_type.insert(ty, types.all.len());
                types.all.push(named);
            }
        }
        types.name_all();
        types.drop_dead_ends();
        types.choose_ways();
        types.drop_dead_ends();
        types
    }

    pub fn number(&self, ty: &Ty) -> Option<usize> {
        self.by_type.get(ty).copied()
    }

    pub fn named(&self, ty: &Ty) -> Option<&Named> {
        self.number(ty).map(|number| &self.all[number])
    }

    /// The type as source text, with this lifetime throughout, if a test can name it.
    pub fn written(&self, ty: &Ty, lifetime: &str) -> Option<String> {
        let inner: Vec<_> = inner(ty).iter().map(|ty| self.written(ty, lifetime)).collect::<Option<_>>()?;
        let list = inner.join(", ");
        Some(match ty {
            Ty::Int(name) | Ty::Float(name) => (*name).to_owned(),
            Ty::Ref { mutable, .. } => {
                let lifetime = if lifetime == "'_" { String::new() } else { format!("{lifetime} ") };
                format!("&{lifetime}{}{list}", if *mutable { "mut " } else { "" })
            }
            Ty::Slice(_) => format!("[{list}]"),
            Ty::Array(_, length) => format!("[{list}; {length}]"),
            Ty::Tuple(_) => tuple(&inner),
            Ty::Named(..) => {
                let named = self.named(ty)?;
                let lifetimes = vec![lifetime.to_owned(); named.definition.lifetimes];
                with_arguments(named.bare_path.as_ref()?, "", &[lifetimes, inner].concat())
            }
            _ => with_arguments(standard_name(ty)?, "", &inner),
        })
    }

    /// Why no value of `ty` can be made, if that is so.
    pub fn obstacle(&self, ty: &Ty) -> Option<String> {
        if self.can_make(ty) {
            return None;
        }
        Some(match (ty, self.named(ty)) {
            (Ty::Other(text), _) => {
                format!("`{text}` is no plain data type, and no struct or enum of this crate")
            }
            (Ty::Array(_, length), _) if *length > LONGEST_ARRAY => {
                format!("the array has over {LONGEST_ARRAY} items")
            }
            (_, Some(named)) => self.obstacle_in(named),
            _ => inner(ty)
                .iter()
                .find_map(|ty| self.obstacle(ty))
                .unwrap_or("it leads to too many types".into()),
        })
    }

    fn obstacle_in(&self, named: &Named) -> String {
        let name = &named.definition.name;
        let field = named.fields().find(|field| !self.can_make(&field.ty));
        match field {
            _ if named.path.is_none() => format!("a test could not name `{name}`"),
            Some(field) if !named.guarded => {
                format!(
                    "the field `{}` of `{name}` cannot, and no constructor takes only what can",
                    field.name
                )
            }
            _ => format!(
                "`{name}` has fields that a test cannot set, and no constructor that the search can call"
            ),
        }
    }

    /// The names of the functions through which values are made.
    pub fn constructor_names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().flat_map(|named| &named.ways).filter_map(|way| match &way.means {
            Means::Literal(_) => None,
            Means::Call(Constructor { maker: Maker::Function(name) | Maker::Method(name), .. }) => {
                Some(name.as_str())
            }
            Means::Call(_) => Some("from_str"),
        })
    }

    /// The variants of enums among `ty` and its parts that cannot be made, by name.
    pub fn unmade_variants(&self, ty: &Ty) -> Vec<String> {
        let Some(named) = self.named(ty) else {
            return inner(ty).iter().flat_map(|ty| self.unmade_variants(ty)).collect();
        };
        let is_made = |at| named.ways.iter().any(|way| matches!(way.means, Means::Literal(own) if own == at));
        let unmade = named.definition.variants.iter().enumerate().filter(|&(at, _)| !is_made(at));
        unmade
            .filter_map(|(_, variant)| Some(format!("{}::{}", named.definition.name, variant.name.as_ref()?)))
            .collect()
    }

    /// The shapes of a list of arguments, all of which can be made.
    pub fn shapes(&self, parameters: Vec<Ty>) -> Shapes {
        let mut shapes = Shapes::default();
        self.shape(&Ty::Tuple(parameters), &mut shapes, &mut HashMap::new());
        shapes
    }

    fn shape(&self, ty: &Ty, shapes: &mut Shapes, known: &mut HashMap<Ty, ShapeId>) -> ShapeId {
        // Types that hold the same values share a shape, so that the search copies between them.
        match ty {
            Ty::Ref { to: ty, .. } | Ty::Box(ty) => return self.shape(ty, shapes, known),
            Ty::String => return self.shape(&Ty::Str, shapes, known),
            Ty::Vec(item) => return self.shape(&Ty::Slice(item.clone()), shapes, known),
            _ if known.contains_key(ty) => return known[ty],
            _ => {}
        }
        let id = shapes.0.len();
        known.insert(ty.clone(), id);
        shapes.0.push(Shape::Text);
        let mut shape = |ty: &Ty| self.shape(ty, shapes, known);
        shapes.0[id] = match ty {
            Ty::Bool => Shape::Int(Width { bits: 1, signed: false }),
            Ty::Char => Shape::Char,
            Ty::Int(name) => Shape::Int(width(name)),
            Ty::Float(name) => Shape::Float(*name == "f32"),
            Ty::Str => Shape::Text,
            Ty::Slice(item) => Shape::List(shape(item), None),
            Ty::Array(item, length) => Shape::List(shape(item), Some(*length)),
            _ => Shape::Choice(
                self.choices(ty).iter().map(|parts| parts.iter().map(&mut shape).collect()).collect(),
            ),
        };
        id
    }

    /// The parts of each way to make a tuple, an `Option`, a `Result` or a type of the crate.
    pub fn choices<'a>(&'a self, ty: &'a Ty) -> Vec<&'a [Ty]> {
        self.named(ty).map_or_else(
            || standard_choices(ty),
            |named| named.ways.iter().map(|way| &way.parts[..]).collect(),
        )
    }

    fn can_make(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Other(_) => false,
            Ty::Array(_, length) if *length > LONGEST_ARRAY => false,
            Ty::Named(..) => self.named(ty).is_some_and(|named| !named.ways.is_empty()),
            _ => inner(ty).iter().all(|ty| self.can_make(ty)),
        }
    }

    fn name_all(&mut self) {
        for at in 0..self.all.len() {
            let named = &self.all[at];
            let arguments: Option<Vec<_>> =
                inner(&named.ty).iter().map(|ty| self.written(ty, "'_")).collect();
            let path = named
                .bare_path
                .as_ref()
                .zip(arguments)
                .map(|(path, arguments)| with_arguments(path, "::", &arguments));
            if path.is_none() {
                self.all[at].ways.clear();
            }
            self.all[at].path = path;
        }
    }

    /// Drops the ways that need what cannot be made or that never come to an end, and sorts the rest.
    fn drop_dead_ends(&mut self) {
        let mut dropped = true;
        while std::mem::take(&mut dropped) {
            let depths = self.depths();
            for at in 0..self.all.len() {
                let depth = |way: &Way| self.depth_of(&way.parts, &depths);
                let is_live = |way: &Way| way.parts.iter().all(|ty| self.can_make(ty));
                let ranks: Vec<_> =
                    self.all[at].ways.iter().map(|way| depth(way).filter(|_| is_live(way))).collect();
                dropped |= ranks.contains(&None);
                let mut ways: Vec<_> = ranks.into_iter().zip(self.all[at].ways.drain(..)).collect();
                ways.sort_by_key(|(rank, _)| *rank);
                self.all[at].ways = ways.into_iter().filter_map(|(rank, way)| rank.map(|_| way)).collect();
            }
        }
    }

    /// For each type, how many others deep its simplest value is, if it has any.
    fn depths(&self) -> Vec<Option<usize>> {
        let mut depths = vec![None; self.all.len()];
        loop {
            let least =
                |named: &Named| named.ways.iter().filter_map(|way| self.depth_of(&way.parts, &depths)).min();
            let next: Vec<_> = self.all.iter().map(|named| least(named).map(|depth| depth + 1)).collect();
            if next == depths {
                return depths;
            }
            depths = next;
        }
    }

    fn depth_of(&self, parts: &[Ty], depths: &[Option<usize>]) -> Option<usize> {
        let depth = |ty: &Ty| match ty {
            Ty::Option(_) | Ty::Vec(_) | Ty::Slice(_) => Some(0),
            Ty::Named(..) => depths[self.number(ty)?],
            _ => self.depth_of(inner(ty), depths),
        };
        parts.iter().try_fold(0, |deepest, ty| Some(depth(ty)?.max(deepest)))
    }

    /// Keeps a guarded type to its constructors, which uphold its invariants, and any other to its literals,
    /// which reach every value.
    fn choose_ways(&mut self) {
        let has_literal = |named: &Named| named.ways.iter().any(|way| matches!(way.means, Means::Literal(_)));
        let is_opaque = |ty: &Ty| self.named(ty).is_some_and(|named| named.guarded || !has_literal(named));
        let wanted: Vec<_> = (self.all.iter())
            .map(|named| {
                let can_start =
                    |way: &Way| matches!(way.means, Means::Call(_)) && !way.parts.contains(&named.ty);
                let calls_only = named.guarded && named.ways.iter().any(can_start);
                // A constructor may make a private field in ways that the field's own constructors cannot.
                let hides = named.fields().any(|field| field.private && is_opaque(&field.ty));
                (!calls_only, calls_only || hides || !has_literal(named))
            })
            .collect();
        for (named, (literals, calls)) in self.all.iter_mut().zip(wanted) {
            named.ways.retain(|way| if matches!(way.means, Means::Literal(_)) { literals } else { calls });
        }
    }
}

impl Named {
    fn new(index: &Index, id: TypeId, arguments: &[Ty], from: ModuleId) -> Self {
        let definition = index.definition(id, arguments);
        let sees = |field: &Field| index.is_within(from, field.visible_in);
        let visible: Vec<Vec<_>> =
            definition.variants.iter().map(|variant| variant.fields.iter().map(sees).collect()).collect();
        let literals =
            definition.variants.iter().enumerate().filter(|&(at, _)| !visible[at].contains(&false));
        let literals = literals.map(|(at, variant)| Way {
            means: Means::Literal(at),
            parts: variant.fields.iter().map(|field| field.ty.clone()).collect(),
        });
        let mut constructors = index.constructors(id, arguments, from);
        // Of two that are equally simple, a conversion reads worse.
        constructors.sort_by_key(|constructor| constructor.maker == Maker::Function("from".into()));
        let calls = constructors
            .into_iter()
            .map(|call| Way { parts: call.parameters.clone(), means: Means::Call(call) });
        let ways = literals.chain(calls).collect();
        let has_private =
            definition.variants.iter().flat_map(|variant| &variant.fields).any(|field| field.private);
        let guarded = has_private && definition.module != from;
        let ty = Ty::Named(id, arguments.to_vec());
        Self { ty, bare_path: index.path_to(id, from), path: None, visible, ways, guarded, definition }
    }

    fn fields(&self) -> impl Iterator<Item = &Field> {
        self.definition.variants.iter().flat_map(|variant| &variant.fields)
    }
}

/// The types that `ty` is written with.
pub fn inner(ty: &Ty) -> &[Ty] {
    match ty {
        Ty::Ref { to: ty, .. }
        | Ty::Slice(ty)
        | Ty::Vec(ty)
        | Ty::Array(ty, _)
        | Ty::Option(ty)
        | Ty::Box(ty) => std::slice::from_ref(ty),
        Ty::Result(sides) => &sides[..],
        Ty::Tuple(types) | Ty::Named(_, types) => types,
        _ => &[],
    }
}

/// The parts of each variant of a tuple or of one of the standard enums.
pub fn standard_choices(ty: &Ty) -> Vec<&[Ty]> {
    match ty {
        Ty::Option(_) => vec![&[], inner(ty)],
        Ty::Result(sides) => sides.chunks(1).collect(),
        Ty::Ordering => vec![&[]; 3],
        _ => vec![inner(ty)],
    }
}

/// The range of the integer type of this name.
pub fn width(name: &str) -> Width {
    Width { bits: name[1..].parse().unwrap_or(usize::BITS), signed: name.starts_with('i') }
}

pub fn tuple(parts: &[String]) -> String {
    format!("({}{})", parts.join(", "), if parts.len() == 1 { "," } else { "" })
}

fn standard_name(ty: &Ty) -> Option<&'static str> {
    match ty {
        Ty::Bool => Some("bool"),
        Ty::Char => Some("char"),
        Ty::Str => Some("str"),
        Ty::String => Some("String"),
        Ty::Vec(_) => Some("Vec"),
        Ty::Option(_) => Some("Option"),
        // Many crates have an alias of this name.
        Ty::Result(_) => Some("std::result::Result"),
        Ty::Box(_) => Some("Box"),
        Ty::Ordering => Some("std::cmp::Ordering"),
        _ => None,
    }
}

fn with_arguments(path: &str, joint: &str, arguments: &[String]) -> String {
    if arguments.is_empty() { path.to_owned() } else { format!("{path}{joint}<{}>", arguments.join(", ")) }
}
