//! How a function is called: the values that its arguments can take, and the code that makes them.

mod expression;
mod harness;
mod types;

use cfgtest_project::index::{Index, Parameter, Qualifier, Signature, Ty};
use cfgtest_search::{Shapes, Value};

pub use expression::{ORDERINGS, Position, is_literal, standard_variant, string_literal};
pub use harness::{harness_name, owned};
pub use types::{Types, standard_choices};

/// A function whose arguments can all be made.
#[derive(Debug)]
pub struct Callable {
    pub signature: Signature,
    pub types: Types,
    pub shapes: Shapes,
    /// The path by which a module inside its own calls it.
    path: String,
}

impl Callable {
    /// The error says what keeps the function from being called.
    pub fn new(index: &Index, mut signature: Signature) -> Result<Self, String> {
        if let Some(item) = &signature.yields {
            signature.output = Ty::Vec(Box::new(item.clone()));
        }
        let types = Types::new(index, &signature);
        let obstacle = signature.parameters.iter().find_map(|parameter| obstacle(&types, parameter));
        let refusal = match signature.qualifier {
            Some(Qualifier::Unsafe) => {
                Some("it is an `unsafe fn`, whose contract a search cannot know".into())
            }
            Some(Qualifier::Async) => Some("it is an `async fn`, which needs an executor".into()),
            Some(Qualifier::Generic) => obstacle.or(Some("it is generic".into())),
            None if signature.name == "drop" && signature.of_trait.is_some() => {
                Some("a destructor cannot be called by name".into())
            }
            None => obstacle,
        };
        if let Some(refusal) = refusal {
            return Err(refusal);
        }
        let path = path(&types, &signature).ok_or("a test could not name the type that it belongs to")?;
        let shapes =
            types.shapes(signature.parameters.iter().map(|parameter| parameter.ty.clone()).collect());
        Ok(Self { signature, types, shapes, path })
    }

    /// The function's parameters, each with its part of `input`.
    pub fn arguments<'a>(&'a self, input: &'a Value) -> impl Iterator<Item = (&'a Parameter, &'a Value)> {
        self.signature.parameters.iter().zip(input.children())
    }

    /// Whether it is called with a dot. A trait's method is not, since another of its name might be found first.
    pub fn is_method(&self) -> bool {
        let has_receiver =
            self.signature.parameters.first().is_some_and(|first| first.name.as_deref() == Some("self"));
        has_receiver && self.signature.of_trait.is_none()
    }

    /// A call with these arguments. That of a method takes its receiver as it is, with no `&`.
    pub fn call(&self, arguments: &[String]) -> String {
        let is_parser = self.signature.of_trait.as_ref().is_some_and(|name| name.ends_with("FromStr"));
        let parsed = self
            .signature
            .owner
            .as_ref()
            .filter(|_| is_parser)
            .and_then(|owner| self.types.written(owner, "'_"));
        let call = match (arguments, parsed) {
            ([text], Some(ty)) if !text.starts_with('&') => format!("{text}.parse::<{ty}>()"),
            ([receiver, rest @ ..], _) if self.is_method() => {
                format!("{receiver}.{}({})", self.signature.name, rest.join(", "))
            }
            _ => format!("{}({})", self.path, arguments.join(", ")),
        };
        call + self.collecting()
    }

    /// What turns a result that is an iterator into a list. It may have no end.
    fn collecting(&self) -> &'static str {
        if self.signature.yields.is_some() { ".take(50).collect::<Vec<_>>()" } else { "" }
    }

    /// The call with `input`, as one expression.
    pub fn spell(&self, input: &Value) -> String {
        let arguments =
            self.arguments(input).enumerate().map(|(at, (parameter, value))| match &parameter.ty {
                Ty::Ref { to, .. } if at == 0 && self.is_method() => {
                    self.types.expression(to, value, Position::Exact)
                }
                ty => self.types.expression(ty, value, Position::Argument),
            });
        self.call(&arguments.collect::<Vec<_>>())
    }
}

fn obstacle(types: &Types, parameter: &Parameter) -> Option<String> {
    let reason = types.obstacle(&parameter.ty)?;
    Some(format!("its argument `{}` cannot be made: {reason}", parameter.text))
}

fn path(types: &Types, Signature { name, owner, of_trait, .. }: &Signature) -> Option<String> {
    Some(match (owner, of_trait) {
        (None, _) => name.clone(),
        (Some(owner @ Ty::Named(..)), None) => format!("{}::{name}", types.named(owner)?.path.as_ref()?),
        (Some(owner), None) => format!("<{}>::{name}", types.written(owner, "'_")?),
        (Some(owner), Some(of_trait)) => format!("<{} as {of_trait}>::{name}", types.written(owner, "'_")?),
    })
}
