//! The JSON document.

use cfgtest_graph::Count;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

/// Serialises a count, or its lower bound, as a JSON number of any length.
pub(crate) fn serialize_count<S: Serializer>(count: &Count, serializer: S) -> Result<S::Ok, S::Error> {
    RawValue::from_string(count.number().to_string()).map_err(serde::ser::Error::custom)?.serialize(serializer)
}
