#!/usr/bin/env bash
# Measures one of cfgtest's own crates, and has lcov's genhtml read the result.
set -euo pipefail

if ! command -v genhtml >/dev/null; then
    sudo=()
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update
    "${sudo[@]}" apt-get install --yes --no-install-recommends lcov
fi

target/debug/cfgtest cover crates/cfgtest-gate --fail-under 60 -- --package cfgtest-gate
target/debug/cfgtest cover crates/cfgtest-gate --last --format lcov --output target/cfgtest/lcov.info
genhtml --quiet --branch-coverage --output-directory target/cfgtest/lcov target/cfgtest/lcov.info
test -s target/cfgtest/lcov/index.html
