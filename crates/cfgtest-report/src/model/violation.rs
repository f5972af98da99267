//! A limit that a function breaks.

use cfgtest_graph::Count;
use serde::Serialize;

/// A function that is over a limit. Its serialised form is the JSON document's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Violation {
    /// The function's file.
    pub file: String,
    /// The line of its name.
    pub line: u32,
    /// Its name within the file.
    pub path: String,
    /// What was measured.
    pub metric: &'static str,
    /// The measurement.
    #[serde(serialize_with = "crate::json::serialize_count")]
    pub value: Count,
    /// The most that is allowed.
    #[serde(serialize_with = "crate::json::serialize_count")]
    pub limit: Count,
}
