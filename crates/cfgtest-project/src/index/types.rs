//! From types as they are written to [`Ty`].

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{
    BinOp, Expr, GenericArgument, Generics, ImplItem, ItemImpl, Lit, PathArguments, Type, TypeParamBound,
    TypePath,
};

use super::names::{Target, segments};
use super::{Index, ModuleId, Ty};

const INTEGERS: [&str; 12] =
    ["u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize"];
/// Aliases and constants that refer to others are followed this far, since wrong code may have a cycle.
const DEEPEST: usize = 32;

/// The place at which a type is written.
#[derive(Clone)]
pub(super) struct Context<'a> {
    pub index: &'a Index,
    pub module: ModuleId,
    /// The type parameters in scope, and `Self`.
    pub parameters: Vec<(String, Ty)>,
    pub within: Option<&'a ItemImpl>,
    depth: usize,
}

impl<'a> Context<'a> {
    pub fn new(index: &'a Index, module: ModuleId) -> Self {
        Self { index, module, parameters: Vec::new(), within: None, depth: 0 }
    }

    /// Brings `generics` into scope with these arguments. Those that have none stay unknown.
    pub fn with(mut self, generics: &Generics, arguments: &[Ty]) -> Self {
        for (at, parameter) in generics.type_params().enumerate() {
            let name = parameter.ident.to_string();
            let ty = arguments.get(at).cloned().unwrap_or_else(|| Ty::Other(name.clone()));
            self.parameters.push((name, ty));
        }
        self
    }

    pub fn ty(&self, ty: &Type) -> Ty {
        let inner = |ty| Box::new(self.ty(ty));
        let known = match ty {
            _ if self.depth > DEEPEST => None,
            Type::Paren(paren) => Some(self.ty(&paren.elem)),
            Type::Never(_) => Some(Ty::Tuple(Vec::new())),
            Type::Slice(slice) => Some(Ty::Slice(inner(&slice.elem))),
            Type::Tuple(tuple) => Some(Ty::Tuple(tuple.elems.iter().map(|ty| self.ty(ty)).collect())),
            Type::Array(array) => self.length(&array.len).map(|length| Ty::Array(inner(&array.elem), length)),
            Type::Reference(reference) => Some(Ty::Ref {
                mutable: reference.mutability.is_some(),
                forever: reference.lifetime.as_ref().is_some_and(|lifetime| lifetime.ident == "static"),
                to: inner(&reference.elem),
            }),
            Type::Path(path) => self.named(path),
            _ => None,
        };
        known.unwrap_or_else(|| Ty::Other(written(ty)))
    }

    /// As [`ty`](Self::ty), but an `impl Trait` that stands for any string becomes `&str`.
    pub fn argument(&self, ty: &Type) -> Ty {
        match self.ty(ty) {
            Ty::Other(text) if ["impl AsRef<str>", "impl Into<String>"].contains(&text.as_str()) => {
                Ty::Ref { mutable: false, forever: false, to: Box::new(Ty::Str) }
            }
            ty => ty,
        }
    }

    /// The `T` of an `impl Iterator<Item = T>`.
    pub fn item(&self, ty: &Type) -> Option<Ty> {
        let Type::ImplTrait(bounded) = ty else { return None };
        let traits = bounded.bounds.iter().filter_map(|bound| match bound {
            TypeParamBound::Trait(bound) => bound.path.segments.last(),
            _ => None,
        });
        let iterator = traits.into_iter().find(|name| {
            ["Iterator", "DoubleEndedIterator", "ExactSizeIterator"].iter().any(|it| name.ident == it)
        })?;
        let PathArguments::AngleBracketed(list) = &iterator.arguments else { return None };
        let GenericArgument::AssocType(item) = list.args.first()? else { return None };
        Some(self.ty(&item.ty))
    }

    fn named(&self, TypePath { qself, path, .. }: &TypePath) -> Option<Ty> {
        let names = segments(path);
        let parameter = self.parameters.iter().rfind(|(name, _)| names.first() == Some(name));
        match (parameter, &names[..]) {
            _ if qself.is_some() => return None,
            (Some((_, ty)), [_]) => return Some(ty.clone()),
            (Some(_), [owner, name]) if owner == "Self" => return self.associated(name),
            (Some(_), _) => return None,
            (None, _) => {}
        }
        let arguments = self.arguments(path);
        match self.index.resolve(self.module, &names)? {
            Target::Type(id) => {
                Some(Ty::Named(id, self.with_defaults(&self.index.types[id.0].item.generics, arguments)))
            }
            Target::Alias(id) => {
                let alias = &self.index.aliases[id];
                let context = Self { depth: self.depth + 1, ..Self::new(self.index, alias.module) };
                let arguments = context.with_defaults(&alias.item.generics, arguments);
                Some(context.with(&alias.item.generics, &arguments).ty(&alias.item.ty))
            }
            // A module may share its name with a primitive type.
            Target::Module(_) => standard(&names, arguments).filter(|_| names.len() == 1),
            Target::Import(path) => standard(&path, arguments),
        }
    }

    fn arguments(&self, path: &syn::Path) -> Vec<Ty> {
        let Some(PathArguments::AngleBracketed(list)) = path.segments.last().map(|last| &last.arguments)
        else {
            return Vec::new();
        };
        let argument = |argument: &GenericArgument| match argument {
            GenericArgument::Lifetime(_) => None,
            GenericArgument::Type(ty) => Some(self.ty(ty)),
            other => Some(Ty::Other(written(other))),
        };
        list.args.iter().filter_map(argument).collect()
    }

    fn with_defaults(&self, generics: &Generics, mut arguments: Vec<Ty>) -> Vec<Ty> {
        let defaults =
            generics.type_params().skip(arguments.len()).filter_map(|parameter| parameter.default.as_ref());
        arguments.extend(defaults.map(|(_, ty)| self.deeper().ty(ty)));
        arguments
    }

    fn associated(&self, name: &str) -> Option<Ty> {
        self.within?.items.iter().find_map(|item| match item {
            ImplItem::Type(item) if item.ident == name => Some(self.deeper().ty(&item.ty)),
            _ => None,
        })
    }

    fn deeper(&self) -> Self {
        Self { depth: self.depth + 1, ..self.clone() }
    }

    /// The length of an array, if it is made of literals, constants, sums and products.
    fn length(&self, length: &Expr) -> Option<usize> {
        match length {
            Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
            Expr::Paren(paren) => self.length(&paren.expr),
            Expr::Binary(binary) => {
                let (left, right) = self.length(&binary.left).zip(self.length(&binary.right))?;
                match binary.op {
                    BinOp::Add(_) => left.checked_add(right),
                    BinOp::Mul(_) => left.checked_mul(right),
                    _ => None,
                }
            }
            Expr::Path(path) if self.depth < DEEPEST => {
                let constants = self.index.constants.get(&segments(&path.path).pop()?)?;
                let nearest = constants.iter().min_by_key(|constant| constant.module != self.module)?;
                self.deeper().length(&nearest.item)
            }
            _ => None,
        }
    }
}

/// A type of the language or of its standard library, by a path that leads out of the crate.
fn standard(path: &[String], arguments: Vec<Ty>) -> Option<Ty> {
    let name = path.last()?.as_str();
    let is_standard = path.len() == 1 || ["std", "core", "alloc"].contains(&path[0].as_str());
    let mut arguments = arguments.into_iter();
    let mut next = || arguments.next().map(Box::new);
    match name {
        // Many crates and modules have an alias of this name, with the error filled in.
        "Result" => {
            let value = next().map_or(Ty::Tuple(Vec::new()), |ty| *ty);
            Some(Ty::Result(Box::new([value, next().map_or_else(|| Ty::Other(path.join("::")), |ty| *ty)])))
        }
        _ if !is_standard => None,
        "Vec" => next().map(Ty::Vec),
        "Option" => next().map(Ty::Option),
        "Box" => next().map(Ty::Box),
        "Ordering" if path.iter().any(|module| module == "cmp") => Some(Ty::Ordering),
        _ => scalar(name),
    }
}

fn scalar(name: &str) -> Option<Ty> {
    match name {
        "bool" => Some(Ty::Bool),
        "char" => Some(Ty::Char),
        "str" => Some(Ty::Str),
        "String" => Some(Ty::String),
        "f32" => Some(Ty::Float("f32")),
        "f64" => Some(Ty::Float("f64")),
        _ => INTEGERS.into_iter().find(|integer| *integer == name).map(Ty::Int),
    }
}

/// A type, a path or a parameter as people space it, with each lifetime but `'static` left to inference.
pub(super) fn written(node: &impl ToTokens) -> String {
    let mut text = String::new();
    write_tokens(node.to_token_stream(), &mut text);
    text
}

fn write_tokens(tokens: TokenStream, text: &mut String) {
    for token in tokens {
        let follows_word = text.ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
        match token {
            TokenTree::Group(group) => {
                let [open, close] =
                    if group.delimiter() == Delimiter::Bracket { ["[", "]"] } else { ["(", ")"] };
                text.push_str(if text.ends_with("mut") { " " } else { "" });
                text.push_str(open);
                write_tokens(group.stream(), text);
                text.push_str(close);
            }
            TokenTree::Punct(punct) => {
                let (mark, ends_path) = (punct.as_char(), text.ends_with(':'));
                text.push(mark);
                if punct.spacing() == Spacing::Alone && matches!(mark, ',' | ';' | ':') && !ends_path {
                    text.push(' ');
                }
            }
            word if text.ends_with('\'') && word.to_string() != "static" => text.push('_'),
            word => text.push_str(&format!("{}{word}", if follows_word { " " } else { "" })),
        }
    }
}
