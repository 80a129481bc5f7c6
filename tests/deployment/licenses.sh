#!/usr/bin/env bash
# Holds every dependency's licence against deny.toml, and each crate's LICENSE against the root's.
source "$(dirname "$0")/common.sh"

tools="${CARGO_TARGET_DIR:-$PWD/target}/cargo-deny"
PATH="$PATH:$tools/bin"
if ! command -v cargo-deny >/dev/null; then
  command -v micromamba >/dev/null || fail "install cargo-deny: cargo install --locked cargo-deny"
  micromamba create --yes --quiet --prefix "$tools" --channel conda-forge cargo-deny >/dev/null
fi
cargo-deny --locked --workspace check licenses
cmp LICENSE actors/LICENSE
cmp LICENSE actors/ledger/LICENSE
cmp LICENSE actors/rules/LICENSE
