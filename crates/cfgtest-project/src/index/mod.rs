//! An index of a crate's types and impls.
