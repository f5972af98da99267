//! The statements of one test: its arguments, the call, and the assertions.

use cfgtest_project::index::{Parameter, Ty};
use cfgtest_search::{Seen, Value};
use heck::ToSnakeCase;

use super::assertions::{assertions, is_unit, pointee};
use crate::call::{Callable, Position, is_literal, owned};

/// A longer argument gets a variable.
const LONGEST_ARGUMENT: usize = 44;
/// Stands for the call until it is known how often the result is needed.
const RESULT: &str = "result";

/// `seen` is the result and then each `&mut` argument. There is no body if it would assert nothing.
pub fn body(callable: &Callable, input: &Value, seen: &[Seen]) -> Option<Vec<String>> {
    let (result, changed) = seen.split_first()?;
    let (types, output) = (&callable.types, &callable.signature.output);
    if changed.is_empty() && borrows_inside(callable, input) {
        return Some(assertions(types, &callable.spell(input), output, result)).filter(|all| !all.is_empty());
    }
    let on_result = assertions(types, RESULT, output, result);
    // A result that gets a variable may borrow from the arguments, which must then outlive the statement.
    let is_formatted = on_result.iter().any(|line| line.contains("format!"));
    let is_kept = on_result.len() > 1 || (is_formatted && callable.spell(input).len() > LONGEST_ARGUMENT);
    let mut writer =
        Writer { callable, lines: Vec::new(), names: vec![RESULT.into(), callable.signature.name.clone()] };
    let (mut arguments, mut on_arguments, mut changed) = (Vec::new(), Vec::new(), changed.iter());
    for (at, (parameter, value)) in callable.arguments(input).enumerate() {
        let (argument, variable) =
            writer.argument(parameter, value, at == 0 && callable.is_method(), is_kept);
        arguments.push(argument);
        if let (Ty::Ref { mutable: true, forever: false, to }, Some(variable)) = (&parameter.ty, variable) {
            on_arguments.extend(assertions(types, &variable, &owned(to), changed.next()?));
        }
    }
    let call = callable.call(&arguments);
    if on_result.is_empty() && on_arguments.is_empty() {
        return None;
    }
    let on_call = match on_result.len() {
        0 => vec![unchecked(&call, output)],
        _ if is_kept => [vec![format!("let {RESULT} = {call};")], on_result].concat(),
        _ => assertions(types, &call, output, result),
    };
    Some([writer.lines, on_call, on_arguments].concat())
}

/// A statement that makes a call whose result is not asserted.
fn unchecked(call: &str, output: &Ty) -> String {
    if is_unit(output) { format!("{call};") } else { format!("let _ = {call};") }
}

/// Whether an argument holds a reference, whose target would live only to the end of a `let`.
fn borrows_inside(callable: &Callable, input: &Value) -> bool {
    callable.arguments(input).any(|(parameter, value)| {
        let text = callable.types.expression(&parameter.ty, value, Position::Argument);
        text.trim_start_matches('&').contains('&') || text.contains(".as_str()")
    })
}

struct Writer<'a> {
    callable: &'a Callable,
    lines: Vec<String>,
    /// The names that are taken.
    names: Vec<String>,
}

impl Writer<'_> {
    /// What to pass, and the variable that holds it, if any.
    fn argument(
        &mut self,
        parameter: &Parameter,
        value: &Value,
        is_receiver: bool,
        is_kept: bool,
    ) -> (String, Option<String>) {
        let types = &self.callable.types;
        let inline = types.expression(&parameter.ty, value, Position::Argument);
        let Some((ty, borrow)) = holder(&parameter.ty, is_kept && !is_literal(&inline)) else {
            return (inline, None);
        };
        let must_stay = borrow == "&mut " || (borrow == "&" && is_kept);
        if !must_stay && !is_receiver && inline.len() <= LONGEST_ARGUMENT {
            return (inline, None);
        }
        let name = self.name(parameter);
        let keyword = if borrow == "&mut " { "let mut" } else { "let" };
        self.lines.push(format!("{keyword} {name} = {};", types.expression(&ty, value, Position::Exact)));
        (format!("{}{name}", if is_receiver { "" } else { borrow }), Some(name))
    }

    /// The parameter's own name or, for `self` and patterns, that of its type.
    fn name(&mut self, parameter: &Parameter) -> String {
        let own =
            parameter.name.as_deref().map(|name| name.trim_start_matches('_')).filter(|&name| name != "self");
        let of_type = self
            .callable
            .types
            .named(pointee(&parameter.ty))
            .map(|named| named.definition.name.to_snake_case());
        let is_usable = |name: &String| syn::parse_str::<syn::Ident>(name).is_ok() && name != "gen";
        let stem = own.map(String::from).into_iter().chain(of_type).find(is_usable).unwrap_or("value".into());
        let name = super::unused(&stem, |name| self.names.iter().any(|taken| taken == name));
        self.names.push(name.clone());
        name
    }
}

/// The type of a variable that could hold an argument of type `ty`, and how it is then passed. A slice is
/// written in place, unless it `must_stay`.
fn holder(ty: &Ty, must_stay: bool) -> Option<(Ty, &'static str)> {
    match ty {
        Ty::Ref { forever: true, .. } => Some((ty.clone(), "")),
        Ty::Ref { mutable: true, to, .. } => Some((owned(to), "&mut ")),
        Ty::Ref { to, .. } => {
            (must_stay || !matches!(**to, Ty::Str | Ty::Slice(_))).then(|| (owned(to), "&"))
        }
        _ => Some((ty.clone(), "")),
    }
}
