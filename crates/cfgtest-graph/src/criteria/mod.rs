//! The coverage criteria. Each is a module with a [`Definition`], and has one line in the list below.

mod all_du_paths;
mod all_paths;
mod basis;
mod complete_round_trip;
mod condition;
mod def_use;
mod edge;
mod edge_pair;
mod mcdc;
mod multiple_condition;
mod node;
pub(crate) mod prime_path;
mod requirements;
mod simple_path;
mod simple_round_trip;
mod specified;

use std::fmt;
use std::ops::ControlFlow;
use std::str::FromStr;

pub use requirements::Requirements;
pub(crate) use requirements::Sink;
use requirements::count_by_listing;

use crate::{Count, Subject};

macro_rules! criteria {
    ($($variant:ident => $definition:path,)*) => {
        /// A rule that says what a set of tests must do.
        ///
        /// ```
        /// use cfgtest_graph::{Criterion, Family};
        ///
        /// let criterion: Criterion = "all-uses".parse()?;
        /// assert_eq!(criterion.family(), Family::DataFlow);
        /// # Ok::<(), cfgtest_graph::UnknownCriterion>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Criterion {
            $(
                #[doc = concat!("The criterion ", stringify!($variant), ": see [`description`](Self::description).")]
                $variant,
            )*
        }

        impl Criterion {
            /// Every criterion, by family.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        static DEFINITIONS: &[Definition] = &[$($definition),*];
    };
}

criteria! {
    Node => node::DEFINITION,
    Edge => edge::DEFINITION,
    EdgePair => edge_pair::DEFINITION,
    PrimePath => prime_path::DEFINITION,
    SimpleRoundTrip => simple_round_trip::DEFINITION,
    CompleteRoundTrip => complete_round_trip::DEFINITION,
    Basis => basis::DEFINITION,
    SimplePath => simple_path::DEFINITION,
    AllPaths => all_paths::DEFINITION,
    Specified => specified::DEFINITION,
    Condition => condition::DEFINITION,
    MultipleCondition => multiple_condition::DEFINITION,
    Mcdc => mcdc::DEFINITION,
    AllDefs => def_use::ALL_DEFS,
    AllUses => def_use::ALL_USES,
    AllPUses => def_use::ALL_P_USES,
    AllCUses => def_use::ALL_C_USES,
    AllPUsesSomeC => def_use::ALL_P_USES_SOME_C,
    AllCUsesSomeP => def_use::ALL_C_USES_SOME_P,
    AllDuPaths => all_du_paths::DEFINITION,
}

impl Criterion {
    /// Its name on the command line and in JSON, such as `prime-path`.
    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// What it requires, such as `each simple path that is no proper part of another`.
    pub fn description(self) -> &'static str {
        self.definition().description
    }

    /// What it looks at.
    pub fn family(self) -> Family {
        self.definition().family
    }

    /// Whether it looks at more of a call than its prime paths, so that a measurement must follow whole calls.
    pub fn needs_whole_calls(self) -> bool {
        self.family() == Family::DataFlow || matches!(self, Self::Basis | Self::SimplePath | Self::AllPaths)
    }

    /// What it requires of `subject`. Nothing is counted or listed until it is asked for.
    pub fn requirements<'a>(self, subject: &Subject<'a>) -> Result<Requirements<'a>, NotApplicable> {
        (self.definition().applies)(subject)?;
        Ok(Requirements::new(self, *subject))
    }

    fn definition(self) -> &'static Definition {
        &DEFINITIONS[self as usize]
    }
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Criterion {
    type Err = UnknownCriterion;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.iter().find(|criterion| criterion.name() == name);
        found.copied().ok_or_else(|| UnknownCriterion(name.to_owned()))
    }
}

/// What a [`Criterion`] looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// The graph alone.
    Graph,
    /// [`Subject::decisions`].
    Conditions,
    /// [`Subject::accesses`].
    DataFlow,
}

/// A name that no [`Criterion`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no criterion is named `{0}`")]
pub struct UnknownCriterion(pub String);

/// Why a [`Criterion`] has no meaning for a subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotApplicable {
    /// The graph is irreducible, so there is no telling when a loop has gone round.
    #[error("a loop of this graph has several entries, so a loop bound has no meaning here")]
    LoopWithSeveralEntries,
}

/// Hands each requirement that the subject's filter keeps to a sink, always in the same order.
type List = fn(&Subject<'_>, &mut Sink<'_>) -> ControlFlow<()>;

/// All that makes a criterion.
struct Definition {
    name: &'static str,
    description: &'static str,
    family: Family,
    applies: fn(&Subject<'_>) -> Result<(), NotApplicable>,
    list: List,
    count: fn(&Subject<'_>) -> Count,
}

/// The [`Definition::applies`] of a criterion that has a meaning for every subject.
fn always(_: &Subject<'_>) -> Result<(), NotApplicable> {
    Ok(())
}
