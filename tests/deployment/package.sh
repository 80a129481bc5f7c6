#!/usr/bin/env bash
# Packs $CROUPIER_BIN, installs the package with dpkg, plays, upgrades, removes and purges it, and then installs the
# tarball over the same data. It needs root, dpkg-dev, systemd's tools and `npm ci`.
# The machine stays as it is: the test has its own mounts, network and processes, and writes to overlays in memory.
if [[ ${1:-} != inside || $$ != 1 ]]; then
  [[ $EUID == 0 ]] || { echo "FAILED: it needs root, to run the server as another user" >&2; exit 1; }
  exec unshare --mount --propagation private --net --pid --fork --kill-child --mount-proc "$0" inside
fi
source "$(dirname "$0")/common.sh"
PATH="$PATH:/usr/sbin"
binary=$(realpath "${CROUPIER_BIN:-target/debug/croupier}")
settings=/etc/croupier/croupier.toml data=/var/lib/croupier
for path in /etc/croupier $data $data-backups /usr/{,local/}bin/croupier; do
  [[ ! -e $path ]] || fail "$path exists; run this on a machine without Croupier"
done

CROUPIER_BIN=$binary GZIP_LEVEL=1 deploy/package.sh "$scratch" >/dev/null

ip link set lo up
mount -t tmpfs -o mode=755 none /run
for folder in etc usr var; do
  mkdir -p /run/layers/$folder/{upper,work}
  mount -t overlay -o "lowerdir=/$folder,upperdir=/run/layers/$folder/upper,workdir=/run/layers/$folder/work" none /$folder
done
# No systemd runs here, so this notes what it would be asked.
mkdir -p /run/systemd/system /run/bin
printf '#!/bin/sh\necho "$*" >>/run/asked\n' >/run/bin/systemctl
chmod +x /run/bin/systemctl
PATH="/run/bin:$PATH"
# Container images forbid packages to touch services.
rm -f /usr/sbin/policy-rc.d

# dpkg_does EXPECTED ARGUMENT... What it asks of the service must be EXPECTED.
dpkg_does() {
  : >/run/asked
  dpkg "${@:2}" >"$scratch/dpkg.log" 2>&1 </dev/null || fail "$(cat "$scratch/dpkg.log")"
  local asked
  asked=$(grep -owE 'start|restart|try-restart|stop|enable|disable' /run/asked | xargs || true)
  [[ $asked == "$1" ]] || fail "dpkg ${*:2} asked systemd for '$asked', not '$1'"
}

# Starts the server with the user, folders, mask and command line of the unit $1.
start_unit() {
  key() { sed -n "s/^$1=//p" "$unit"; }
  local unit=$1 user folder
  user=$(key User)
  for folder in $(key StateDirectory); do install -d -o "$user" -g "$user" -m "$(key StateDirectoryMode)" "/var/lib/$folder"; done
  local as_user=(setpriv --reuid "$user" --regid "$user" --init-groups --reset-env)
  "${as_user[@]}" test -r $settings -a ! -w $settings || fail "its user must read the settings, and not write them"
  [[ $(stat -c %a $settings) == 640 ]] || fail "others can read the settings"
  rm -f "$scratch/banner"
  # A debug binary reads its pages from the checkout, which may be closed to that user.
  (cd / && umask "$(key UMask)" && exec "${as_user[@]}" --{inh,ambient}-caps=+dac_read_search $(key ExecStart) &>"$scratch/banner") &
  started=($!)
  wait_for croupier grep -qs "Operator key" "$scratch/banner"
  cmp "$binary" "/proc/${started[0]}/exe"
  [[ $(stat -c %U $data/croupier.db) == croupier ]] || fail "the database is not its user's"
}
stop_unit() { kill "${started[0]}" && wait "${started[0]}" && started=(); }
operator() { curl -sf --noproxy '*' -H "Authorization: Bearer $(cat $data/operator.key)" "${@:2}" "http://127.0.0.1:8080/api/operator/$1"; }
has_the_deposit() { [[ $(operator players/bob) == *'"USD":"50.00"'* ]] || fail "the deposit is gone"; }
checksums() { find $data $data-backups -type f -exec sha256sum {} + | sort; }

dpkg_does "" --install "$scratch"/croupier_*.deb
[[ -z $(dpkg --verify croupier) ]] || fail "the files are not as the package lists them"
report=$(systemd-analyze verify croupier.service 2>&1) || fail "$report"
sed -i 's/^#period_seconds.*/period_seconds = 4/; s/^#betting_seconds.*/betting_seconds = 3/' $settings
cp $settings "$scratch/edited.toml"
start_unit /usr/lib/systemd/system/croupier.service
node tests/deployment/play.js http://127.0.0.1:8080
operator transfers --output /dev/null --data '{"id":"d","playerId":"bob","currency":"USD","type":"deposit","amount":"50.00"}'
wait_for "the first backup" compgen -G "$data-backups/croupier-*Z.db" >/dev/null

# A later version, whose own settings differ. dpkg would ask, and its default answer is taken.
dpkg-deb --raw-extract "$scratch"/croupier_*.deb "$scratch/next"
sed -i 's/^Version: .*/&.1/' "$scratch/next/DEBIAN/control"
echo "# A new key." >>"$scratch/next$settings"
dpkg-deb -Znone --build "$scratch/next" "$scratch/next.deb" >/dev/null
dpkg_does try-restart --force-confdef --install "$scratch/next.deb"
cmp $settings "$scratch/edited.toml"
stop_unit
start_unit /usr/lib/systemd/system/croupier.service
has_the_deposit
stop_unit

echo "misspelt = 1" >>$settings
dpkg_does "" --install "$scratch/next.deb"
grep -q "was not restarted" "$scratch/dpkg.log" || fail "an upgrade says nothing of settings that it refuses"

before=$(checksums)
dpkg_does "stop disable" --remove croupier
[[ ! -e /usr/bin/croupier && -e $settings ]] || fail "a removal must take the binary and leave the settings"
dpkg_does "" --purge croupier
[[ ! -e $settings ]] || fail "a purge left the settings"
[[ $(checksums) == "$before" && $(stat -c %U $data) == croupier ]] || fail "a removal or a purge touched the data or their user"

tar --extract --file "$scratch"/croupier-*.tar.gz --directory "$scratch"
"$scratch"/croupier-*/install.sh >/dev/null
cp "$scratch/edited.toml" $settings
"$scratch"/croupier-*/install.sh >/dev/null
cmp $settings "$scratch/edited.toml"
report=$(systemd-analyze verify croupier.service 2>&1) || fail "$report"
start_unit /usr/local/lib/systemd/system/croupier.service
has_the_deposit
stop_unit
runuser -u croupier -- /usr/local/bin/croupier audit --data-dir $data | tail -1
echo "the package and the tarball install, play, and keep the settings and the data"
