#!/bin/sh
# Installs or upgrades Croupier from its tarball, as root. It keeps the settings, and starts and restarts nothing.
set -eu
cd "$(dirname "$0")"

settings=/etc/croupier/croupier.toml
install -D -m 755 croupier /usr/local/bin/croupier
install -D -m 644 croupier.service /usr/local/lib/systemd/system/croupier.service
install -D -m 644 croupier.sysusers /usr/local/lib/sysusers.d/croupier.conf
install -D -m 644 -t /usr/local/share/croupier examples/*
systemd-sysusers /usr/local/lib/sysusers.d/croupier.conf
[ ! -d /run/systemd/system ] || systemctl daemon-reload

if [ -e $settings ]; then
  /usr/local/bin/croupier check-settings --config $settings >/dev/null
  echo "Now: systemctl restart croupier"
else
  install -D -m 640 -g croupier croupier.toml $settings
  echo "Edit $settings, and then: systemctl enable --now croupier"
fi
