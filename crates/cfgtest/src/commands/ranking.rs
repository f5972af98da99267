//! The options that say in what order functions are shown.

use cfgtest_report::{Order, Request};

/// `--sort` and `--top`.
#[derive(Debug, clap::Args)]
pub struct Ranking {
    /// The order of functions
    #[arg(long, value_enum, value_name = "KEY", help_heading = "Output")]
    sort: Option<SortKey>,

    /// Show only the N worst functions
    #[arg(long, value_name = "N", help_heading = "Output")]
    top: Option<std::num::NonZeroUsize>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum SortKey {
    /// The most missed requirements first or, where no tests ran, the most complex
    Worst,
    /// The most complex first
    Complexity,
    /// The most prime paths first
    #[value(alias = "paths")]
    PrimePaths,
    /// By file and line
    Place,
}

impl Ranking {
    /// `request`, with functions in the order that was asked for.
    pub fn applied_to(&self, request: Request) -> Request {
        let order = self.sort.or(self.top.map(|_| SortKey::Worst)).map(|key| match key {
            SortKey::Worst => Order::Missed,
            SortKey::Complexity => Order::Complexity,
            SortKey::PrimePaths => Order::PrimePaths,
            SortKey::Place => Order::Place,
        });
        Request { order, top: self.top.map(usize::from), ..request }
    }
}
