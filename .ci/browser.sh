#!/bin/sh
# Tests the HTML report in headless Chromium, and the pictures against Graphviz and Mermaid.
set -eu
cd "$(dirname "$0")/.."

missing=
command -v "${CHROMIUM:-chromium}" >/dev/null || missing="$missing chromium fonts-dejavu-core"
command -v dot >/dev/null || missing="$missing graphviz"
command -v npm >/dev/null || missing="$missing nodejs npm"
if [ -n "$missing" ]; then
    [ "$(id -u)" = 0 ] && sudo= || sudo=sudo
    $sudo apt-get update -qq
    # shellcheck disable=SC2086 # The list is meant to be split.
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
fi

if [ -z "${CFGTEST:-}" ]; then
    cargo build --quiet --bin cfgtest
    CFGTEST="$(cd "${CARGO_TARGET_DIR:-target}" && pwd)/debug/cfgtest"
    export CFGTEST
fi

cd tests/browser
npm install --no-audit --no-fund --loglevel=error
npm test
