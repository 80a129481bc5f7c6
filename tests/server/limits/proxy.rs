//! Behind a proxy on the same machine, with the default settings.

use std::time::Duration;

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::*;
use crate::support::{OPERATOR_KEY, Process, STAFF_PASSWORD, croupier, eventually};

/// A launch's link, a new member's and a password reset's.
async fn links(api: &Api, name: &str, headers: &[(&str, &str)]) -> Vec<String> {
    let account = json!({"username": name, "password": "long enough"});
    let user = api.post("/api/auth/register", "", account).await.data()["user"].take();
    let reset = format!("/api/admin/players/{}/password-reset", user["playerId"].as_str().unwrap());
    let mut links = Vec::new();
    for (path, body, field) in [
        ("/api/operator/launch", json!({"playerId": "p", "currency": "USD", "game": "mines"}), "url"),
        ("/api/admin/staff", json!({"name": name, "role": "support"}), "setupUrl"),
        (&reset, json!({"reason": "forgotten"}), "url"),
    ] {
        let request = api.request(Method::POST, path, OPERATOR_KEY).json(&body);
        let request = headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
        links.push(Reply::to(request).await.data()[field].as_str().unwrap().to_owned());
    }
    links
}

#[track_caller]
fn assert_base(links: &[String], base: &str) {
    for (link, page) in links.iter().zip(["/mines?", "/console#", "/#reset="]) {
        assert!(link.starts_with(&format!("{base}{page}")), "{link}");
    }
}

#[tokio::test]
async fn links_begin_as_the_first_proxy_was_reached() {
    let casino = Casino::start().await;
    for (name, scheme, host, base) in [
        ("one", "https", "games.example", "https://games.example"),
        ("two", "https, https", "games.example, inner:8080", "https://games.example"),
        ("three", "HTTPS,http", "games.example:8443", "https://games.example:8443"),
        ("four", "http, https", "games.example", "http://games.example"),
    ] {
        let headers = [("x-forwarded-proto", scheme), ("x-forwarded-host", host)];
        assert_base(&links(&casino, name, &headers).await, base);
    }
}

#[tokio::test]
async fn the_public_url_is_the_base_of_every_link() {
    let (casino, setting) = (Casino::stopped(""), ("CROUPIER_WEB__PUBLIC_URL", "https://games.example/"));
    let server = Process::start(casino.folder(), &[setting]);
    assert_base(
        &links(&server, "one", &[("x-forwarded-host", "other.example")]).await,
        "https://games.example",
    );
    assert!(server.banner.contains("First admin   https://games.example/console#"), "{}", server.banner);
    assert!(server.banner.contains("Play at       https://games.example\n"), "{}", server.banner);
    let mut add = croupier();
    add.args(["staff", "add", "lin", "--role", "admin", "--data-dir"]).arg(casino.folder()).envs([setting]);
    assert!(add.output().unwrap().stdout.starts_with(b"https://games.example/console#"));
    for bad in ["games.example", "https://games.example/?a", "https://me@games.example"] {
        let refusal = croupier().arg("check-settings").env(setting.0, bad).output().unwrap().stderr;
        assert!(String::from_utf8(refusal).unwrap().contains("public_url"), "{bad}");
    }
}

#[tokio::test]
async fn an_unlisted_proxy_is_ignored_and_logged_once() {
    for (trusted, header) in [("[]", "x-forwarded-for"), ("['10.0.0.0/8']", "x-forwarded-proto")] {
        let casino = Casino::stopped("");
        let server = Process::start(casino.folder(), &[("CROUPIER_PROXY__TRUSTED", trusted)]);
        assert_base(
            &links(&server, "one", &[(header, "https")]).await,
            &format!("http://{}", server.address),
        );
        // The log keeps its order, so this line comes after any second warning.
        server.post("/api/admin/login", "", json!({"name": "nobody", "password": "x"})).await;
        eventually("the log has caught up", async || server.log().find("a staff login failed")).await;
        assert_eq!(server.log().matches("list it in proxy.trusted").count(), 1, "{}", server.log());
    }
}

#[tokio::test]
async fn strangers_at_the_same_address_cannot_lock_out_a_members_browser() {
    async fn log_in(api: &Api, name: &str, password: &str, cookie: &str) -> Reply {
        let request = api.request(Method::POST, "/api/admin/login", "").header("cookie", cookie);
        Reply::to(request.json(&json!({"name": name, "password": password}))).await
    }
    let mut casino = Casino::start().await;
    let mut cookies = Vec::new();
    for name in ["ada", "bob"] {
        casino.staff(name, "admin").await;
        let reply = log_in(&casino, name, STAFF_PASSWORD, "").await;
        let (cookie, attributes) = reply.headers["set-cookie"].to_str().unwrap().split_once(';').unwrap();
        assert!(attributes.contains("HttpOnly; SameSite=Strict"));
        cookies.push(cookie.to_owned());
    }
    casino.restart().await;
    for guess in 0..25 {
        let name = if guess < 5 { "ada".to_owned() } else { format!("guess{guess}") };
        assert_eq!(log_in(&casino, &name, "a wrong guess", "").await.status, 401);
    }
    let [(ada_name, _), (_, bob_value)] = [0, 1].map(|index| cookies[index].split_once('=').unwrap());
    for cookie in ["", &cookies[1], &format!("{ada_name}={bob_value}"), &format!("{ada_name}=a.bc")] {
        log_in(&casino, "ada", STAFF_PASSWORD, cookie).await.refused(429, "Too many failed attempts");
    }
    let both = format!("{}; {}", cookies[1], cookies[0]);
    log_in(&casino, " Ada", STAFF_PASSWORD, &both).await.data();
    for status in [401, 401, 401, 401, 401, 429] {
        assert_eq!(log_in(&casino, "ada", "a wrong guess", &both).await.status, status);
    }
    log_in(&casino, "bob", STAFF_PASSWORD, &both).await.data();
}

#[tokio::test]
#[ignore = "it waits for a minute of real time"]
async fn an_idle_connection_outlasts_a_proxys_minute() {
    let casino = Casino::start().await;
    let mut connection = TcpStream::connect(casino.address).await.unwrap();
    for pause in [0, 62] {
        tokio::time::sleep(Duration::from_secs(pause)).await;
        connection.write_all(b"HEAD /healthz HTTP/1.1\r\nhost: x\r\n\r\n").await.unwrap();
        let mut reply = Vec::new();
        while !reply.ends_with(b"\r\n\r\n") {
            reply.push(connection.read_u8().await.unwrap());
        }
        assert!(reply.starts_with(b"HTTP/1.1 200"));
    }
}
