#!/usr/bin/env bash
# Watches the server's syncs with strace: commits use fdatasync, and every other file and folder gets fsync.
source "$(dirname "$0")/common.sh"

binary=$(realpath "${CROUPIER_BIN:-target/debug/croupier}")
# With --daemonize, the server keeps the process id that start_croupier knows.
printf '#!/usr/bin/env bash\nexec strace --daemonize --follow-forks --seccomp-bpf --decode-fds=path --trace=fsync,fdatasync --output=syncs %q "$@"\n' \
  "$binary" >"$scratch/traced"
chmod +x "$scratch/traced"
CROUPIER_BACKUP__EVERY_MINUTES=0 start_croupier "$scratch/traced"

# Each line is a call and the last part of its path.
syncs() { sed -nE 's|^[0-9]+ +(f[a-z]+)\([0-9]+<[^>]*/([^/>]+)>.*|\1 \2|p' "$scratch/syncs"; }
commits() { syncs | grep -cx "fdatasync croupier.db-wal" || true; }
before=$(commits)
for _ in $(seq 10); do curl -sf --noproxy '*' --output /dev/null -X POST "http://$address/api/auth/guest"; done
(($(commits) >= before + 10)) || fail "ten commits made $(($(commits) - before)) calls of fdatasync on the log"

[[ $(syncs | grep -m1 -A1 croupier.db-wal | xargs) == "fsync croupier.db-wal fsync data" ]] ||
  fail "a new log's name is not synced: $(syncs | uniq)"
[[ $(syncs | grep fdatasync | sort -u) == "fdatasync croupier.db-wal" ]] || fail "not only the log gets fdatasync: $(syncs | sort -u)"
echo "commits use fdatasync, and all else fsync"
