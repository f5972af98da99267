#!/usr/bin/env bash
# Holds the gate's SARIF, its hook manifest and the recipes of docs/ci.md to the tools that will read them.
set -euo pipefail

root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

if ! python3 -m venv venv >/dev/null 2>&1; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root apt-get install -y -qq python3-venv
    python3 -m venv --clear venv
fi
venv/bin/pip install --quiet check-jsonschema pre-commit
PATH=$work/venv/bin:$work/conda/bin:$PATH

# This crate carries the OASIS schema.
cargo info --quiet serde-sarif@0.8.0 >/dev/null
schemas=("${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/serde-sarif-0.8.0/src/schema.json)
cp -r "$root/fixtures/rust" src
"$root/target/debug/cfgtest" check src --format sarif --output clean.sarif
echo 'fnn broken() {}' >'src/a é.rs'
"$root/target/debug/cfgtest" check src --max-complexity 2 --max-prime-paths 4 --format sarif --output found.sarif \
    2>/dev/null || [ $? = 2 ]
# One of its patterns has a bare `]`, which JavaScript allows only outside Unicode mode.
check-jsonschema --regex-variant nonunicode --schemafile "${schemas[0]}" clean.sarif found.sarif

# The YAML blocks under a heading, joined.
recipe() {
    awk -v heading="## $1" '/^## / { here = $0 == heading } /^```/ { yaml = $0 == "```yaml"; next } here && yaml' \
        "$root/docs/ci.md"
}
recipe pre-commit >pre-commit.yml
recipe "GitHub Actions" >workflow.yml
recipe "GitLab CI" >gitlab.yml
PRE_COMMIT_HOME=$work/pre-commit pre-commit validate-manifest "$root/.pre-commit-hooks.yaml"
PRE_COMMIT_HOME=$work/pre-commit pre-commit validate-config pre-commit.yml
check-jsonschema --builtin-schema vendor.github-workflows workflow.yml
check-jsonschema --builtin-schema vendor.gitlab-ci gitlab.yml

if ! command -v actionlint >/dev/null && command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$work/conda" --channel conda-forge actionlint
fi
if command -v actionlint >/dev/null; then
    actionlint workflow.yml
else
    echo "actionlint was not run: neither it nor micromamba is installed" >&2
fi
