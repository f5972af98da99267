//! The options that say which requirements are listed.

use cfgtest_graph::{Criterion, Family, Plan};
use cfgtest_report::Request;
use cfgtest_syntax::Wants;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// The default `--limit` where a person reads the listing: about a screen.
pub const LIMIT_FOR_PEOPLE: usize = 40;
/// The default `--limit` for the HTML page, whose lists scroll and can be filtered.
pub const LIMIT_FOR_HTML: usize = 200;
/// The default `--limit` for JSON: all that a test suite could cover, yet bounded.
pub const LIMIT_FOR_JSON: usize = 1000;

const DEFAULT_CRITERIA: [Criterion; 2] = [Criterion::Edge, Criterion::PrimePath];

/// `--criterion`, `--plan` and `--limit`.
#[derive(Debug, clap::Args)]
pub struct ListingOptions {
    /// The coverage criteria, separated by commas [default: edge,prime-path]
    #[arg(long = "criterion", value_name = "A,B", value_delimiter = ',', value_parser = criterion_parser())]
    pub asked: Vec<Criterion>,

    /// How to choose the test paths that tour the listed requirements
    #[arg(long, value_enum, default_value_t = PlanName::Short)]
    plan: PlanName,

    /// List at most N requirements for a function and criterion; 0 lists all [default: 40; HTML 200; JSON 1000]
    #[arg(long, value_name = "N", help_heading = "Output")]
    limit: Option<usize>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum PlanName {
    /// Short paths, none of them redundant
    Short,
    /// As few paths as possible
    Fewest,
    /// No test paths
    None,
}

impl ListingOptions {
    /// The criteria that were asked for, each once, or else the default ones.
    pub fn criteria(&self) -> Vec<Criterion> {
        let is_first = |&(at, criterion): &(usize, &Criterion)| !self.asked[..at].contains(criterion);
        let asked: Vec<_> = self.asked.iter().enumerate().filter(is_first).map(|(_, &first)| first).collect();
        if asked.is_empty() { DEFAULT_CRITERIA.to_vec() } else { asked }
    }

    /// How much must be read from the source to list the criteria.
    pub fn wants(&self) -> Wants {
        let has_data_flow = self.asked.iter().any(|criterion| criterion.family() == Family::DataFlow);
        if has_data_flow { Wants::DataFlow } else { Wants::Words }
    }

    /// A request to show each function in full.
    pub fn request(&self, default_limit: usize) -> Request {
        let plan = match self.plan {
            PlanName::Short => Plan::Short,
            PlanName::Fewest => Plan::Fewest,
            PlanName::None => Plan::None,
        };
        let limit =
            Some(self.limit.unwrap_or(default_limit)).filter(|&limit| limit > 0).unwrap_or(usize::MAX);
        Request { criteria: self.criteria(), detailed: true, plan, limit, ..Request::default() }
    }
}

fn criterion_parser() -> impl TypedValueParser<Value = Criterion> {
    let values = Criterion::ALL.iter().map(|each| PossibleValue::new(each.name()).help(each.description()));
    PossibleValuesParser::new(values).try_map(|name| name.parse::<Criterion>())
}
