# What the deployment checks share: a scratch folder, and servers that end with the script.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

scratch=$(mktemp -d)
started=()
clean_up() {
  for id in "${started[@]}"; do kill "$id" 2>/dev/null && wait "$id" || true; done
  rm -rf "$scratch"
}
trap clean_up EXIT

fail() { echo "FAILED: $*" >&2; exit 1; }

# wait_for WHAT COMMAND...
wait_for() {
  for _ in $(seq 300); do "${@:2}" && return; sleep 0.1; done
  fail "$1 did not start"
}

# start_croupier BINARY [OPTION]... Runs it outside the checkout, with short colour periods, and sets $address.
start_croupier() {
  (
    cd "$scratch"
    export CROUPIER_COLOR__PERIOD_SECONDS=4 CROUPIER_COLOR__BETTING_SECONDS=3 RUST_LOG=warn
    exec "$1" --listen 127.0.0.1:0 --data-dir data "${@:2}" >banner
  ) &
  started+=($!)
  wait_for croupier grep -qs "Operator key" "$scratch/banner"
  address=$(sed -n 's|.*Play at *http://||p' "$scratch/banner")
}
