//! Tests of what is found in source text.

mod bad_input;
mod data_flow;
mod directives;
mod graph_rules;
mod items;
mod limits;
mod outline_against_syn;
mod probe_sites;
mod random_programs;
mod support;
mod words;
