//! `cfgtest check`, in real git repositories.

mod baseline;
mod configuration;
mod files;
mod formats;
mod git;
mod limits;
mod pairing;
mod repo;
mod skipping;
