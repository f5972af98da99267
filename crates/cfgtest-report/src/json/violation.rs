//! A limit that a function breaks.

use cfgtest_graph::Count;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::Violation;

#[derive(Serialize)]
pub(super) struct ViolationObject<'a> {
    file: &'a str,
    line: u32,
    path: &'a str,
    metric: &'a str,
    value: Number<'a>,
    limit: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<Number<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    at_least: bool,
}

impl<'a> ViolationObject<'a> {
    pub fn of(violation: &'a Violation) -> Self {
        Self {
            file: &violation.file,
            line: violation.line,
            path: &violation.path,
            metric: violation.metric.id,
            value: Number(&violation.value),
            limit: violation.limit,
            before: violation.before.as_ref().map(Number),
            at_least: !violation.value.is_exact(),
        }
    }
}

/// A count, or its lower bound, as a JSON number of any length.
struct Number<'a>(&'a Count);

impl Serialize for Number<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let digits = RawValue::from_string(self.0.number().to_string()).map_err(serde::ser::Error::custom)?;
        digits.serialize(serializer)
    }
}
