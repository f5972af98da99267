//! What a macro does to control flow, as far as its name tells.

use crate::Options;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MacroKind {
    /// It always leaves the function: `panic!`, `bail!`.
    Leaves,
    /// It leaves if its first argument is false: `ensure!`.
    Ensures,
    /// It leaves for some values of its argument, as `?` does: `try!`, `ready!`.
    Unwraps,
    /// It may leave, in a way of its own.
    Checks,
    Select,
    CfgIf,
    CfgSelect,
    /// Its tokens are not code: `quote!`.
    Data,
    /// Only its first argument is an expression: `matches!`.
    Matches,
    /// Its arguments after the first `always` run only in some builds, or on failure: `assert_eq!`.
    Asserts {
        always: usize,
    },
    /// Its arguments run only at some log levels, and may have keys and sigils.
    Logs,
    /// Any other of the standard library's. It hides no jump.
    Standard,
    /// Any other.
    Foreign,
}

const DATA: &[&str] = &[
    "macro_rules",
    "stringify",
    "quote",
    "quote_spanned",
    "parse_quote",
    "parse_quote_spanned",
    "quote_into",
    "quote_in",
    "Token",
    "cfg",
    "concat",
    "env",
    "option_env",
    "offset_of",
    "compile_error",
];

const KNOWN: &[(MacroKind, &[&str])] = &[
    (
        MacroKind::Standard,
        &[
            "vec",
            "format",
            "write",
            "writeln",
            "print",
            "println",
            "eprint",
            "eprintln",
            "format_args",
            "dbg",
            "pin",
            "addr_of",
            "addr_of_mut",
            "line",
            "column",
            "file",
            "module_path",
            "include",
            "include_str",
            "include_bytes",
            "thread_local",
            "asm",
            "naked_asm",
            "is_x86_feature_detected",
            "is_aarch64_feature_detected",
        ],
    ),
    (MacroKind::Asserts { always: 0 }, &["assert", "debug_assert", "debug_assert_eq", "debug_assert_ne"]),
    (MacroKind::Asserts { always: 2 }, &["assert_eq", "assert_ne"]),
    (MacroKind::Leaves, &["panic", "unreachable", "todo", "unimplemented", "bail"]),
    (MacroKind::Matches, &["matches", "assert_matches", "debug_assert_matches"]),
    (MacroKind::Logs, &["trace", "debug", "info", "warn", "error", "log", "event"]),
    (MacroKind::Ensures, &["ensure"]),
    (MacroKind::Unwraps, &["try", "ready"]),
    (MacroKind::Select, &["select", "select_biased"]),
    (MacroKind::CfgIf, &["cfg_if"]),
    (MacroKind::CfgSelect, &["cfg_select"]),
    (MacroKind::Data, DATA),
];

impl MacroKind {
    /// The kind of the macro whose last name is `name`. The project's own come first.
    pub fn of(name: &str, options: &Options) -> Self {
        let is_among = |names: &[String]| names.iter().any(|own| own == name);
        if is_among(&options.returning_macros) {
            Self::Leaves
        } else if is_among(&options.checking_macros) {
            Self::Checks
        } else {
            KNOWN.iter().find(|(_, names)| names.contains(&name)).map_or(Self::Foreign, |&(kind, _)| kind)
        }
    }
}

pub fn is_data(name: &str) -> bool {
    DATA.contains(&name)
}
