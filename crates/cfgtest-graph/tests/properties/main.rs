//! Each algorithm against a brute force written from its definition, on seeded random graphs.

mod complexity;
mod conditions;
mod data_flow;
mod graph_criteria;
mod large;
mod plain;
mod plans;
mod random;
mod subsumption;
mod touring;
