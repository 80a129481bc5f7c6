#!/usr/bin/env bash
# Has systemd check the units in deploy/, without starting them.
source "$(dirname "$0")/common.sh"

binary=$(realpath "${CROUPIER_BIN:-target/debug/croupier}")
sed "s|/usr/local/bin/croupier|$binary|" deploy/croupier.service >"$scratch/croupier.service"
sed "s|/usr/local/bin/litestream|$binary|" deploy/croupier-litestream.service >"$scratch/croupier-litestream.service"
# A misspelt key is only a warning to systemd.
report=$(systemd-analyze verify "$scratch"/*.service 2>&1) || fail "$report"
if grep croupier <<<"$report"; then fail "systemd has remarks on the unit"; fi
echo "the units are valid"
