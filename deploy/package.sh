#!/usr/bin/env bash
# Builds a Debian package and a tarball with the same binary: deploy/package.sh [FOLDER], by default target/packages.
# CROUPIER_BIN names a binary to pack in place of a release build, and GZIP_LEVEL is 9. It needs dpkg-dev.
set -euo pipefail
umask 022

binary=${CROUPIER_BIN:+$(realpath "$CROUPIER_BIN")}
out=${1:+$(realpath --canonicalize-missing "$1")}
cd "$(dirname "$0")/.."
target=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-target}")
out=${out:-$target/packages}
if [[ -z $binary ]]; then
  cargo build --release --locked --bin croupier --target-dir "$target"
  binary=$target/release/croupier
fi
version=$("$binary" --version | cut -d' ' -f2)
level=${GZIP_LEVEL:-9}
examples=(deploy/{alerts.yml,croupier-litestream.service,litestream.yml,nginx.conf})
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$out"

name=croupier-$version-linux-$(uname -m)
install -D -m 755 "$binary" "$work/$name/croupier"
install -m 755 deploy/install.sh "$work/$name"
install -m 644 deploy/croupier.{service,sysusers,toml} LICENSE CHANGELOG.md "$work/$name"
install -D -m 644 -t "$work/$name/examples" "${examples[@]}"
tar --create --owner 0 --group 0 --sort name --directory "$work" "$name" | gzip "-$level" >"$out/$name.tar.gz"

root=$work/root
install -D -m 755 "$binary" "$root/usr/bin/croupier"
install -D -m 644 deploy/croupier.service "$root/usr/lib/systemd/system/croupier.service"
sed -i 's|/usr/local/bin/|/usr/bin/|' "$root/usr/lib/systemd/system/croupier.service"
install -D -m 644 deploy/croupier.sysusers "$root/usr/lib/sysusers.d/croupier.conf"
install -D -m 640 deploy/croupier.toml "$root/etc/croupier/croupier.toml"
install -D -m 644 -t "$root/usr/share/croupier" "${examples[@]}"
install -D -m 644 LICENSE "$root/usr/share/doc/croupier/copyright"
gzip -9n <CHANGELOG.md >"$root/usr/share/doc/croupier/changelog.gz"
(cd "$root" && install -d DEBIAN && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
install -m 755 deploy/debian/{postinst,prerm,postrm} "$root/DEBIAN"
echo /etc/croupier/croupier.toml >"$root/DEBIAN/conffiles"
# dpkg-shlibdeps insists on a source package's folder.
libraries=$(cd "$work" && install -D /dev/null debian/control && dpkg-shlibdeps -O root/usr/bin/croupier)
architecture=$(dpkg --print-architecture)
# To dpkg, only a tilde puts 1.0.0-rc.1 before 1.0.0.
version=${version/-/\~}
cat >"$root/DEBIAN/control" <<CONTROL
Package: croupier
Version: $version
Architecture: $architecture
Maintainer: The Croupier authors
Installed-Size: $(du -sk "$root" | cut -f1)
Depends: ${libraries#shlibs:Depends=}, systemd | systemd-sysusers
Recommends: ca-certificates, tzdata
Section: net
Priority: optional
Description: casino game server
 Mines, colour prediction and Monopoly on one durable wallet.
CONTROL
package=$out/croupier_${version}_$architecture.deb
dpkg-deb --root-owner-group -Zgzip "-z$level" --build "$root" "$package" >/dev/null
printf '%s\n' "$package" "$out/$name.tar.gz"
