#!/usr/bin/env bash
# Runs deploy/nginx.conf and deploy/croupier.toml on loopback, with a self-signed certificate, and plays through them.
# Only ports and paths are changed, and 127.0.0.3 stands for the CDN.
# It needs nginx, openssl, curl and `npm ci`.
source "$(dirname "$0")/common.sh"
PATH="$PATH:/usr/sbin"

export CROUPIER_BACKUP__DIRECTORY="$scratch/backups" CROUPIER_LIMITS__LOGINS_PER_MINUTE=1
binary=$(realpath "${CROUPIER_BIN:-target/debug/croupier}")
start_croupier "$binary" --config "$PWD/deploy/croupier.toml"

free_port() { node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(`${s.address().port}`); s.close(); })'; }
plain=$(free_port) secure=$(free_port)
openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=croupier -addext subjectAltName=IP:127.0.0.1 \
  -keyout "$scratch/privkey.pem" -out "$scratch/fullchain.pem" 2>/dev/null
sed -e "s|127.0.0.1:8080|$address|; s|listen 80;|listen 127.0.0.1:$plain;|; s|listen 443 |listen 127.0.0.1:$secure |" \
  -e "s|#set_real_ip_from .*|set_real_ip_from 127.0.0.3;|; s|#real_ip|real_ip|" \
  -e "/listen \[::\]/d; s|/etc/ssl/croupier|$scratch|; s|/var/log/nginx|$scratch|" deploy/nginx.conf >"$scratch/site.conf"
cat >"$scratch/nginx.conf" <<CONF
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
  access_log off;
  $(for kind in client_body proxy fastcgi uwsgi scgi; do echo "${kind}_temp_path $kind;"; done)
  include site.conf;
}
CONF
nginx -p "$scratch" -c nginx.conf -e stderr &
started+=($!)

url="https://127.0.0.1:$secure"
call() { curl --silent --noproxy '*' --cacert "$scratch/fullchain.pem" "$@"; }
wait_for nginx call --fail --output /dev/null "$url/healthz"
NODE_EXTRA_CA_CERTS="$scratch/fullchain.pem" node tests/deployment/play.js "$url"

[[ $(call --output /dev/null --write-out '%{redirect_url}' "http://127.0.0.1:$plain/mines") == https://*/mines ]] ||
  fail "plain HTTP is not redirected"

launch=$(call -H "Authorization: Bearer $(cat "$scratch/data/operator.key")" -H "X-Forwarded-Host: forged.example" \
  --data '{"playerId":"p","currency":"USD","game":"mines"}' "$url/api/operator/launch")
[[ $launch == *"\"$url/mines?"* ]] || fail "the launch link does not lead through the proxy: $launch"

# One login a minute for each address: a forged header changes nothing, and another address has its own.
login() { call --output /dev/null --write-out '%{http_code}' --data '{"username":"x","password":"x"}' "$@" "$url/api/auth/login"; }
statuses="$(login) $(login -H 'X-Forwarded-For: 192.0.2.1') $(login --interface 127.0.0.2)"
[[ $statuses == "401 429 401" ]] || fail "logins are not counted by the client's address: $statuses"
through_cdn() { login --interface 127.0.0.3 -H "X-Forwarded-For: $1"; }
statuses="$(through_cdn 192.0.2.1) $(through_cdn '192.0.2.9, 192.0.2.1') $(through_cdn 192.0.2.2)"
[[ $statuses == "401 429 401" ]] || fail "visitors behind a CDN are not told apart: $statuses"
[[ $(call --http2 --output /dev/null --write-out '%{http_version}' "$url/") == 2 ]] || fail "HTTP/2 is not spoken"

grep -q "GET /socket.io/ 101" "$scratch/croupier.log" || fail "the access log lacks the socket"
if grep -i "token=" "$scratch"/*.log; then fail "nginx logged a token"; fi
wait_for "the first backup" compgen -G "$scratch/backups/croupier-*Z.db" >/dev/null
"$binary" audit --data-dir "$scratch/data" | tail -1
echo "nginx serves everything over TLS"
