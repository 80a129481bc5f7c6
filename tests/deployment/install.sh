#!/usr/bin/env bash
# Installs the committed code as a user would, deletes the sources, and plays on the installed binary.
#   install.sh git        cargo install --locked --git file://...
#   install.sh packages   the crates of `cargo package --workspace`, unpacked elsewhere and joined with [patch]
# Each makes a release build; set CARGO_TARGET_DIR to share the dependencies. It needs `npm ci`.
source "$(dirname "$0")/common.sh"

export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$scratch/target}"
name=croupier-install-check
clone="$scratch/$name"
git clone --quiet . "$clone"

case "${1:-}" in
git)
  cargo install --locked --git "file://$clone" --root "$scratch/installed" croupier
  rm -rf "${CARGO_HOME:-$HOME/.cargo}"/git/{checkouts,db}/"$name"-*
  ;;
packages)
  (cd "$clone" && cargo package --workspace --locked --no-verify --target-dir "$scratch/packed")
  rm -rf "$clone"
  for crate in "$scratch"/packed/package/*.crate; do
    folder="$scratch/crates/$(basename "${crate%-*}")"
    mkdir -p "$folder"
    tar --extract --file "$crate" --directory "$folder" --strip-components 1
    cmp LICENSE "$folder/LICENSE"
  done
  (
    cd "$scratch/crates/croupier"
    cat >>Cargo.toml <<'TOML'

[patch.crates-io]
croupier-actors = { path = "../croupier-actors" }
croupier-ledger = { path = "../croupier-ledger" }
croupier-rules = { path = "../croupier-rules" }
TOML
    cargo update croupier-actors croupier-ledger croupier-rules
    cargo install --locked --path . --root "$scratch/installed"
  )
  ;;
*) fail "usage: $0 git|packages" ;;
esac
rm -rf "$clone" "$scratch/crates"

start_croupier "$scratch/installed/bin/croupier"
node tests/deployment/play.js "http://$address"
"$scratch/installed/bin/croupier" audit --data-dir "$scratch/data" | tail -1
CROUPIER_BIN="$scratch/installed/bin/croupier" tests/deployment/syncs.sh
echo "the binary installed from $1 plays all three games"
