//! Tests of cover.
