#!/usr/bin/env bash
# Has systemd check deploy/croupier.service, without starting it.
source "$(dirname "$0")/common.sh"

binary=$(realpath "${CROUPIER_BIN:-target/debug/croupier}")
sed "s|/usr/local/bin/croupier|$binary|" deploy/croupier.service >"$scratch/croupier.service"
# A misspelt key is only a warning to systemd.
report=$(systemd-analyze verify "$scratch/croupier.service" 2>&1) || fail "$report"
if grep croupier <<<"$report"; then fail "systemd has remarks on the unit"; fi
echo "the unit is valid"
