//! Tests of plain graphs.
