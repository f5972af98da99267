#!/usr/bin/env bash
# The fuzz targets are a workspace of their own, so they are linted apart.
set -euo pipefail
cargo fmt --manifest-path tests/fuzz/Cargo.toml --check
cp Cargo.lock tests/fuzz/Cargo.lock
cargo clippy --manifest-path tests/fuzz/Cargo.toml --target-dir target --no-default-features -- --deny warnings
