//! Findings as diagnostics and code-review annotations.
