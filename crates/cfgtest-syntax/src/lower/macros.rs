//! Macro calls in a body. They are not expanded: their names and their arguments tell what they do.

use syn::ext::IdentExt;
use syn::{Block, Macro};

use super::builder::SlotId;
use super::condition::{Role, is_compound};
use super::macro_arguments::{self as parse, Argument};
use super::sinks::{Mark, TestSource};
use super::{Lowering, Position, Rest};
use crate::limits::{MAX_NESTING, too_deep};
use crate::macro_kind::MacroKind;
use crate::{OpaqueMacro, Site, TestKind};

impl Lowering<'_, '_> {
    pub(super) fn macro_call(&mut self, call: &Macro, position: Position) -> Rest {
        if self.scope.depth + self.macro_depth >= MAX_NESTING {
            self.context.found.faults.push(too_deep(self.context.source.call(call)));
            return Rest::Work;
        }
        let name = self.macro_name(call);
        let kind = MacroKind::of(&name, self.context.options);
        self.sinks.variables(|variables, source| variables.call_macro(source, &name));
        self.macro_depth += 1;
        let rest = self.known_macro(call, &name, kind, position).unwrap_or_else(|| {
            self.opaque(call, name);
            if kind == MacroKind::Standard { Rest::Work } else { self.foreign() }
        });
        self.macro_depth -= 1;
        rest
    }

    fn macro_name(&self, call: &Macro) -> String {
        let name =
            call.path.segments.last().map(|segment| segment.ident.unraw().to_string()).unwrap_or_default();
        // This is how `try!` is respelt for syn.
        if name == "tr_" { "try".into() } else { name }
    }

    /// Gives `None` if the arguments cannot be read as the kind has them.
    fn known_macro(&mut self, call: &Macro, name: &str, kind: MacroKind, position: Position) -> Option<Rest> {
        let mark = self.sinks.mark();
        match kind {
            MacroKind::Data => self.data(call),
            MacroKind::Standard => self.arguments(call)?,
            MacroKind::Foreign => return self.arguments(call).map(|()| self.foreign()),
            MacroKind::Asserts { always } => self.assertion(call, always)?,
            MacroKind::Logs => self.log(call)?,
            MacroKind::Matches => self.matches(call)?,
            _ => return self.flow_macro(call, name, kind, mark, position).map(|()| Rest::Nothing),
        }
        Some(Rest::Work)
    }

    fn flow_macro(
        &mut self,
        call: &Macro,
        name: &str,
        kind: MacroKind,
        mark: Mark,
        position: Position,
    ) -> Option<()> {
        match kind {
            MacroKind::Select => self.select(&call.parse_body_with(parse::select_branches).ok()?, position),
            MacroKind::CfgIf => self.cfg_chain(&call.parse_body_with(parse::cfg_if_branches).ok()?, position),
            MacroKind::CfgSelect => {
                self.cfg_chain(&call.parse_body_with(parse::cfg_select_branches).ok()?, position)
            }
            MacroKind::Leaves => self.leave(call, name, mark),
            _ => self.check(call, name, kind, mark),
        }
        Some(())
    }

    /// Lowers arguments that are expressions or statements, in order.
    fn arguments(&mut self, call: &Macro) -> Option<()> {
        let (start, was_live) = (self.save(), self.builder.is_live());
        if let Ok(arguments) = call.parse_body_with(parse::expressions) {
            self.argument_values(&arguments);
        } else {
            let statements = call.parse_body_with(Block::parse_within).ok()?;
            if !self.absorbs(|lowering| {
                lowering.scoped(|lowering| lowering.statements(&statements, Position::Inner))
            }) {
                self.sinks.arguments_hole(call);
            }
        }
        // In `unwrap_or!(x, return)` the macro decides whether the jump is made, so it cannot be drawn.
        if was_live && !self.builder.is_live() {
            self.flatten(start);
            return None;
        }
        Some(())
    }

    fn argument_values(&mut self, arguments: &[Argument]) {
        self.values(arguments.iter().map(|argument| &argument.value));
        self.sinks.variables(|variables, source| variables.format_strings(source, arguments));
    }

    /// Lowers arguments that do not always run. Their tests could not be covered, so they are left out unless
    /// they hold a way out. Gives whether they were kept.
    fn rare_values(&mut self, arguments: &[Argument]) -> bool {
        let start = self.save();
        self.argument_values(arguments);
        let is_kept = !self.builder.jumps_since(start.builder).is_empty();
        if !is_kept {
            self.flatten(start);
        }
        is_kept
    }

    fn assertion(&mut self, call: &Macro, always: usize) -> Option<()> {
        let arguments = call.parse_body_with(parse::expressions).ok()?;
        let (operands, rest) = arguments.split_at(always.min(arguments.len()));
        self.argument_values(operands);
        let closures = self.context.found.functions.len();
        let may_change = self.rare_values(rest) || self.context.found.functions.len() > closures;
        if may_change && let [only] = &arguments[..] {
            self.sinks.site(|source| Site::Quoted { condition: source.expr(&only.value) });
        }
        Some(())
    }

    fn data(&mut self, call: &Macro) {
        self.context.directives.claim_all(self.context.source.call(call));
        self.sinks.variables(|variables, source| variables.interpolate(source, call.tokens.clone()));
    }

    fn log(&mut self, call: &Macro) -> Option<()> {
        self.rare_values(&call.parse_body_with(parse::log_fields).ok()?);
        Some(())
    }

    /// The guard has no tests in the graph, but its closures are functions.
    fn matches(&mut self, call: &Macro) -> Option<()> {
        let (value, pattern, guard, rest) = call.parse_body_with(parse::value_and_pattern).ok()?;
        self.value(&value);
        self.sinks.probes(|probes, source| probes.pattern(source, &pattern, source.expr(&value)));
        let start = self.save();
        guard.iter().for_each(|guard| self.value(guard));
        self.argument_values(&rest);
        self.flatten(start);
        Some(())
    }

    fn leave(&mut self, call: &Macro, name: &str, mark: Mark) {
        if self.arguments(call).is_none() {
            self.opaque(call, name.to_owned());
        }
        if name == "unreachable" {
            let block = self.builder.current();
            self.sinks.probes(|probes, _| probes.unreachable_block(block));
        }
        self.diverge(mark, |source| source.call(call));
    }

    fn check(&mut self, call: &Macro, name: &str, kind: MacroKind, mark: Mark) {
        let arguments = call.parse_body_with(parse::expressions).unwrap_or_else(|_| {
            self.opaque(call, name.to_owned());
            Vec::new()
        });
        let first = arguments.first().map(|argument| &argument.value);
        match first.filter(|_| kind == MacroKind::Ensures) {
            Some(condition) if is_compound(condition) => {
                return self.ensure_each(call, condition, &arguments[1..]);
            }
            Some(condition) => {
                self.value(condition);
                self.rare_values(&arguments[1..]);
            }
            None => self.argument_values(&arguments),
        }
        let test = self.may_leave(TestKind::Check, SlotId::EXIT, mark, |source| {
            TestSource::check(source, source.call(call), name)
        });
        if let Some(condition) = first.filter(|_| kind == MacroKind::Ensures) {
            self.sinks.lone_condition(condition, test);
        }
        let test = test.provisional();
        self.sinks.site(|source| match first.map(|first| source.expr(first)) {
            Some(operand) if kind == MacroKind::Unwraps => {
                Site::Try { test, operand, polled: name == "ready" }
            }
            first => Site::Check {
                test,
                call: source.call(call),
                condition: first.filter(|_| kind == MacroKind::Ensures),
            },
        });
    }

    /// `ensure!(a && b)` tests each operand, so that no path has `a` false and the whole true.
    fn ensure_each(&mut self, call: &Macro, condition: &syn::Expr, message: &[Argument]) {
        if message.is_empty() {
            self.sinks.site(|source| Site::Ensured { condition: source.expr(condition) });
        }
        let sides = self.builder.sides();
        self.decide(condition, sides, Role::Branch(None));
        self.builder.enter(sides.no);
        let mark = self.sinks.mark();
        self.rare_values(message);
        self.sinks.forget_macros(mark);
        self.code(mark, |source| source.call(call));
        self.builder.jump(SlotId::EXIT);
        self.builder.enter(sides.yes);
    }

    fn foreign(&mut self) -> Rest {
        self.foreign_macros += 1;
        self.sinks.probes(|probes, _| probes.foreign_macro());
        Rest::Work
    }

    fn opaque(&mut self, call: &Macro, name: String) {
        let source = self.context.source;
        let span = source.call(call);
        let opaque = OpaqueMacro { name, line: source.line(span.start) };
        if source.tokens.holds_fn(source.tokens.within(span)) {
            self.context.found.opaque.push(opaque.clone());
        }
        self.context.directives.claim_all(span);
        self.sinks.mention(&call.tokens);
        self.sinks.opaque(opaque);
    }
}
