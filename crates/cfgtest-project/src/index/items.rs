//! The signatures of functions, the definitions of types, and the ways to make them.

use std::path::Path;

use syn::{Fields, FnArg, Pat, ReceiverKind, ReturnType, Safety};

use super::types::{Context, written};
use super::{
    Constructor, Definition, Field, Function, Index, Made, Maker, ModuleId, Parameter, Qualifier, Signature,
    Style, Ty, TypeId, Variant, is_conditional, mentions,
};

impl Index {
    /// The function of a module or an impl whose name starts at the byte `offset` of `file`.
    pub fn signature(&self, file: &Path, offset: usize) -> Option<Signature> {
        let is_it =
            |function: &&Function| function.offset == offset && self.module(function.module).file == file;
        self.functions.iter().find(is_it).map(|function| self.signature_of(function, &[]))
    }

    /// The definition of a type with these arguments.
    pub fn definition(&self, id: TypeId, arguments: &[Ty]) -> Definition {
        let (module, item) = (self.types[id.0].module, &self.types[id.0].item);
        let mut context = Context::new(self, module).with(&item.generics, arguments);
        context.parameters.push(("Self".into(), Ty::Named(id, arguments.to_vec())));
        let variants = item.variants.iter().filter(|(variant, fields)| {
            let attrs =
                variant.iter().map(|variant| &variant.attrs).chain(fields.iter().map(|field| &field.attrs));
            !attrs.into_iter().any(|attrs| is_conditional(attrs))
        });
        Definition {
            name: item.name.clone(),
            module,
            lifetimes: item.generics.lifetimes().count(),
            packed: mentions(&item.attrs, "repr", "packed"),
            variants: variants
                .map(|(variant, fields)| self.variant(&context, variant.as_ref(), fields))
                .collect(),
        }
    }

    /// The constructors of a type that the module `from` may call.
    pub fn constructors(&self, id: TypeId, arguments: &[Ty], from: ModuleId) -> Vec<Constructor> {
        let ty = Ty::Named(id, arguments.to_vec());
        let name = &self.types[id.0].item.name;
        // Comparing names first saves resolving every signature of the crate.
        let may_own = |owner: usize| written(&self.impls[owner].item.self_ty).contains(name.as_str());
        let functions = self
            .functions
            .iter()
            .filter(|function| !function.conditional && function.owner.is_some_and(may_own));
        let derived = mentions(&self.types[id.0].item.attrs, "derive", "Default").then(|| Constructor {
            maker: Maker::Function("default".into()),
            parameters: Vec::new(),
            made: Made::Plain,
        });
        let callable = functions.filter(|function| !self.module(function.module).for_tests);
        callable.filter_map(|function| self.as_constructor(function, &ty, from)).chain(derived).collect()
    }

    fn as_constructor(&self, function: &Function, ty: &Ty, from: ModuleId) -> Option<Constructor> {
        let Ty::Named(_, arguments) = ty else { return None };
        let signature = self.signature_of(function, arguments);
        let is_plain = signature.qualifier.is_none()
            || (signature.qualifier == Some(Qualifier::Generic)
                && !has_parameters(&function.signature.generics));
        if signature.owner.as_ref() != Some(ty) || !is_plain {
            return None;
        }
        let is_method = function.signature.receiver().is_some();
        let maker = match (signature.of_trait.is_some(), signature.name.as_str()) {
            (true, "from_str") => Maker::Parse,
            (true, "default" | "from") => Maker::Function(signature.name),
            (false, _) if self.is_within(from, function.visible_in) => {
                if is_method {
                    Maker::Method(signature.name)
                } else {
                    Maker::Function(signature.name)
                }
            }
            _ => return None,
        };
        let made = self.made(&signature.output, ty)?;
        let parameters: Vec<_> = signature.parameters.into_iter().map(|parameter| parameter.ty).collect();
        (!is_method || parameters[0] == *ty).then_some(Constructor { maker, parameters, made })
    }

    fn made(&self, output: &Ty, ty: &Ty) -> Option<Made> {
        match output {
            Ty::Option(value) if **value == *ty => Some(Made::Optional),
            Ty::Result(sides) if sides[0] == *ty => Some(Made::Fallible(self.has_debug(&sides[1]))),
            _ => (output == ty).then_some(Made::Plain),
        }
    }

    /// Errors from outside the crate are taken to have it.
    fn has_debug(&self, ty: &Ty) -> bool {
        let Ty::Named(id, _) = ty else { return true };
        mentions(&self.types[id.0].item.attrs, "derive", "Debug")
            || self.impls.iter().any(|found| {
                found.item.trait_.as_ref().is_some_and(|(path, _)| written(path).ends_with("Debug"))
                    && Context::new(self, found.module).ty(&found.item.self_ty) == *ty
            })
    }

    /// `arguments` are for the type parameters of the function's impl.
    fn signature_of(&self, function: &Function, arguments: &[Ty]) -> Signature {
        let signature = &function.signature;
        let mut context = Context::new(self, function.module);
        context.within = function.owner.map(|owner| &self.impls[owner].item);
        let mut owner = None;
        if let Some(within) = context.within {
            context = context.with(&within.generics, arguments);
            let ty = owner.insert(context.ty(&within.self_ty));
            context.parameters.push(("Self".into(), ty.clone()));
        }
        let is_generic = has_parameters(&signature.generics)
            || context.within.is_some_and(|within| has_parameters(&within.generics));
        let qualifiers = [
            (matches!(signature.safety, Safety::Unsafe(_)), Qualifier::Unsafe),
            (signature.asyncness.is_some(), Qualifier::Async),
            (is_generic, Qualifier::Generic),
        ];
        let context = context.with(&signature.generics, &[]);
        Signature {
            module: function.module,
            name: signature.ident.to_string(),
            of_trait: context.within.and_then(|within| within.trait_.as_ref()).map(|(path, _)| written(path)),
            parameters: signature
                .inputs
                .iter()
                .map(|input| parameter(&context, input, owner.as_ref()))
                .collect(),
            output: match &signature.output {
                ReturnType::Default => Ty::Tuple(Vec::new()),
                ReturnType::Type(_, ty) => context.ty(ty),
            },
            yields: match &signature.output {
                ReturnType::Default => None,
                ReturnType::Type(_, ty) => context.item(ty),
            },
            qualifier: qualifiers.into_iter().find_map(|(holds, qualifier)| holds.then_some(qualifier)),
            owner,
        }
    }

    fn variant(&self, context: &Context, variant: Option<&syn::Variant>, fields: &Fields) -> Variant {
        let field = |(at, field): (usize, &syn::Field)| Field {
            name: field.ident.as_ref().map_or(at.to_string(), ToString::to_string),
            ty: context.ty(&field.ty),
            private: variant.is_none() && matches!(field.vis, syn::Visibility::Inherited),
            visible_in: if variant.is_some() {
                ModuleId::default()
            } else {
                self.scope(context.module, &field.vis)
            },
        };
        let style = match fields {
            Fields::Unit => Style::Unit,
            Fields::Unnamed(_) => Style::Tuple,
            Fields::Named(_) => Style::Named,
        };
        let name = variant.map(|variant| variant.ident.to_string());
        Variant { name, style, fields: fields.iter().enumerate().map(field).collect() }
    }
}

fn has_parameters(generics: &syn::Generics) -> bool {
    generics.params.len() > generics.lifetimes().count()
}

fn parameter(context: &Context, input: &FnArg, owner: Option<&Ty>) -> Parameter {
    let owner = || owner.cloned().unwrap_or_else(|| Ty::Other("Self".into()));
    let (name, ty) = match input {
        FnArg::Typed(typed) => {
            let name = if let Pat::Ident(name) = &*typed.pat { Some(name.ident.to_string()) } else { None };
            (name, context.argument(&typed.ty))
        }
        FnArg::Receiver(receiver) => {
            let ty = match &receiver.kind {
                ReceiverKind::Reference(_, lifetime, mutable) => Ty::Ref {
                    mutable: mutable.is_some(),
                    forever: lifetime.as_ref().is_some_and(|lifetime| lifetime.ident == "static"),
                    to: Box::new(owner()),
                },
                ReceiverKind::Typed(_, ty) => context.ty(ty),
                _ => owner(),
            };
            (Some("self".into()), ty)
        }
    };
    Parameter { name, text: written(input), ty }
}
