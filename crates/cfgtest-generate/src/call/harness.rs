//! The code through which a worker calls a function. It is one line, so that it moves no other.
//!
//! It is made of text, since most of its pieces are the very ones that tests are written with.

use std::collections::BTreeSet;

use cfgtest_project::index::Ty;

use super::Callable;
use super::expression::standard_variant;
use super::types::{Types, inner};

/// The name of the module that holds the harness with this number.
pub fn harness_name(number: usize) -> String {
    format!("__cfgtest_{number}_")
}

impl Callable {
    /// A module, to stand in the function's own, whose one test serves as the worker for it.
    pub fn harness(&self, number: usize, cfgs: &[String]) -> String {
        let mut writer =
            Writer { types: &self.types, made: BTreeSet::new(), seen: BTreeSet::new(), items: String::new() };
        let (mut locals, mut arguments, mut looks) = (String::new(), Vec::new(), String::new());
        for (at, parameter) in self.signature.parameters.iter().enumerate() {
            let (local, value) = (format!("__a{at}"), format!("&__v.children()[{at}]"));
            // What a plain reference points to is a local, so that millions of calls leak nothing.
            let (ty, borrow) = match &parameter.ty {
                Ty::Ref { mutable, forever: false, to } if *mutable || **to != Ty::Str => {
                    (owned(to), if *mutable { "&mut " } else { "&" })
                }
                ty => (ty.clone(), ""),
            };
            locals += &format!("let mut {local} = {};", writer.make(&ty, &value));
            arguments.push(format!(
                "{borrow}{local}{}",
                if borrow.is_empty() { "" } else { slicing(&parameter.ty) }
            ));
            if borrow == "&mut " {
                looks += &format!("__trial.seen.push({});", writer.see(&ty, &format!("&{local}")));
            }
        }
        let result = writer.see(&self.signature.output, "&__result");
        let (name, items) = (harness_name(number), writer.items);
        format!(
            "#[cfg(all(test, {cfgs}))] mod {name} {{ extern crate std; use super::*; \
             extern crate __cfgtest; use self::__cfgtest::harness as __h; \
             use self::__h::{{Box, Err, None, Ok, Option, Some, String, Vec}}; {items} \
             fn __call(__v: &'static __cfgtest::Value, __trial: &mut __h::Trial) -> Option<()> {{ \
                 {locals} __trial.begin(); \
                 {{ let __result{unit} = {path}({arguments}){collecting}; if !__trial.end() {{ return Some(()); }} __trial.seen.push({result}); }} \
                 {looks} Some(()) }} \
             #[test] fn __serve() {{ __cfgtest::serve(__call) }} }}",
            cfgs = cfgs.join(", "),
            // A call that never returns has no type of its own.
            unit = if self.signature.output == Ty::Tuple(Vec::new()) { ": ()" } else { "" },
            path = self.path,
            collecting = self.collecting(),
            arguments = arguments.join(", "),
        )
    }
}

/// The type of a variable that holds a `ty`.
pub fn owned(ty: &Ty) -> Ty {
    match ty {
        Ty::Str => Ty::String,
        Ty::Slice(item) => Ty::Vec(item.clone()),
        _ => ty.clone(),
    }
}

fn slicing(reference: &Ty) -> &'static str {
    if matches!(inner(reference), [Ty::Str | Ty::Slice(_)]) { "[..]" } else { "" }
}

struct Writer<'a> {
    types: &'a Types,
    /// The crate's types that have a function to make them, and one to look at them, by number.
    made: BTreeSet<usize>,
    seen: BTreeSet<usize>,
    items: String,
}

impl Writer<'_> {
    /// Code that makes a `ty` of `value`, which is a `&'static Value`.
    fn make(&mut self, ty: &Ty, value: &str) -> String {
        let body = match ty {
            Ty::Bool => "__v.int() != 0".into(),
            Ty::Char => "__v.char()".into(),
            Ty::Int(name) => format!("__v.int() as {name}"),
            Ty::Float(name) => format!("__v.float() as {name}"),
            Ty::String | Ty::Str => "String::from(__v.text())".into(),
            Ty::Ref { .. } | Ty::Box(_) => self.make_pointer(ty),
            Ty::Slice(item) | Ty::Vec(item) => {
                format!("__h::list(__v, |__v| Some({}))?", self.make(item, "__v"))
            }
            Ty::Array(item, length) => {
                format!("__h::array::<_, {length}>(__v, |__v| Some({}))?", self.make(item, "__v"))
            }
            Ty::Named(..) => format!("__make_{}(__v)?", self.maker(ty)),
            _ => self.make_choice(ty),
        };
        format!("({{ let __v: &'static __cfgtest::Value = {value}; {body} }})")
    }

    fn make_pointer(&mut self, ty: &Ty) -> String {
        let to = &inner(ty)[0];
        let target = self.make(to, "__v");
        match (ty, to) {
            (Ty::Box(_), Ty::Str) => format!("{target}.into_boxed_str()"),
            (Ty::Box(_), Ty::Slice(_)) => format!("{target}.into_boxed_slice()"),
            (Ty::Box(_), _) => format!("Box::new({target})"),
            (Ty::Ref { mutable: false, .. }, Ty::Str) => "__v.text()".into(),
            (Ty::Ref { mutable: false, .. }, _) => format!("&(*__h::leak({target})){}", slicing(ty)),
            _ => format!("&mut (*__h::leak({target})){}", slicing(ty)),
        }
    }

    fn make_choice(&mut self, ty: &Ty) -> String {
        let types = self.types;
        let mut arms = String::new();
        for (variant, parts) in types.choices(ty).into_iter().enumerate() {
            let parts: Vec<_> = parts
                .iter()
                .enumerate()
                .map(|(at, ty)| self.make(ty, &format!("&__v.children()[{at}]")))
                .collect();
            let made = match types.named(ty) {
                Some(named) => named.make(&named.ways[variant], parts, true),
                None => standard_variant(ty, variant, &parts),
            };
            arms += &format!("{variant} => {made},");
        }
        format!("match __v.variant() {{ {arms} _ => return None }}")
    }

    /// The number of the function that makes one of the crate's types.
    fn maker(&mut self, ty: &Ty) -> usize {
        let number = self.types.number(ty).unwrap_or_default();
        if self.made.insert(number) {
            let (written, body) =
                (self.types.written(ty, "'static").unwrap_or_default(), self.make_choice(ty));
            self.items += &format!(
                "fn __make_{number}(__v: &'static __cfgtest::Value) -> Option<{written}> {{ Some({body}) }}"
            );
        }
        number
    }

    /// Code that makes a `Seen` of `reference`, which is a `&ty`.
    fn see(&mut self, ty: &Ty, reference: &str) -> String {
        let leaf = |value: &str| format!("__cfgtest::Form::Leaf(__cfgtest::Value::{value})");
        let form = match ty {
            Ty::Ref { to, .. } | Ty::Box(to) => return self.see(to, &format!("&**({reference})")),
            Ty::Bool | Ty::Char | Ty::Int(_) => leaf("Int(*__x as i128)"),
            Ty::Float(_) => leaf("Float(*__x as f64)"),
            Ty::Str | Ty::String => "__cfgtest::Form::text(__x)".into(),
            Ty::Slice(item) | Ty::Vec(item) | Ty::Array(item, _) => {
                format!("__cfgtest::Form::list(&__x[..], |__x| {})", self.see(item, "__x"))
            }
            Ty::Tuple(_) | Ty::Option(_) | Ty::Result(_) | Ty::Ordering => self.see_standard(ty),
            _ => self
                .looker(ty)
                .map_or("__cfgtest::Form::Opaque".into(), |number| format!("__see_{number}(__x)")),
        };
        format!("{{ let __x = {reference}; __cfgtest::see!(__x, {form}) }}")
    }

    fn see_standard(&mut self, ty: &Ty) -> String {
        let mut arms = String::new();
        for (variant, parts) in self.types.choices(ty).into_iter().enumerate() {
            let names: Vec<_> = (0..parts.len()).map(|at| format!("__f{at}")).collect();
            let seen: Vec<_> = parts.iter().zip(&names).map(|(ty, name)| self.see(ty, name)).collect();
            arms += &arm(&standard_variant(ty, variant, &names), variant, &seen);
        }
        format!("match __x {{ {arms} }}")
    }

    /// The number of the function that gives the form of one of the crate's types, if it can have one.
    fn looker(&mut self, ty: &Ty) -> Option<usize> {
        let (number, written) = self.types.number(ty).zip(self.types.written(ty, "'_"))?;
        let named = Some(&self.types.all[number]).filter(|named| !named.definition.packed)?;
        if !self.seen.insert(number) {
            return Some(number);
        }
        let mut arms = String::new();
        for (at, variant) in named.definition.variants.iter().enumerate() {
            let (mut bindings, mut seen) = (String::new(), Vec::new());
            for (field, &visible) in variant.fields.iter().zip(&named.visible[at]) {
                let name = format!("__f{}", seen.len());
                bindings.extend(visible.then(|| format!("{}: {name}, ", field.name)));
                seen.push(if visible {
                    self.see(&field.ty, &name)
                } else {
                    "__cfgtest::Seen::HIDDEN".into()
                });
            }
            let path = named.path.iter().chain(&variant.name).cloned().collect::<Vec<_>>().join("::");
            arms += &arm(&format!("{path} {{ {bindings} .. }}"), at, &seen);
        }
        self.items += &format!(
            "fn __see_{number}(__x: &{written}) -> __cfgtest::Form {{ match __x {{ {arms} _ => __cfgtest::Form::Opaque }} }}"
        );
        Some(number)
    }
}

fn arm(pattern: &str, variant: usize, seen: &[String]) -> String {
    format!("{pattern} => __cfgtest::Form::parts({variant}, [{}]),", seen.join(", "))
}
