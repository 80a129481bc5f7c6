//! What the server's surroundings may do to it without stopping play.

use std::io::{BufRead, BufReader};
use std::os::unix::net::UnixDatagram;
use std::process::Stdio;

use diesel::connection::SimpleConnection;
use reqwest::Method;
use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::support::mines::{MinesClient, play};
use crate::support::{Api, Casino, OPERATOR_KEY, Process, Reply, eventually};

#[tokio::test]
async fn play_goes_on_when_nobody_reads_the_log() {
    let folder = TempDir::new().unwrap();
    let mut command = croupier();
    command.args(["--listen", "127.0.0.1:0", "--data-dir"]).arg(folder.path());
    command.env("RUST_LOG", "trace").env("CROUPIER_LIMITS__RATE_LIMITING", "false");
    let (_unread, mut pipe) = std::io::pipe().unwrap();
    let mut child = command.stdout(Stdio::piped()).stderr(pipe.try_clone().unwrap()).spawn().unwrap();
    let mut banner = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let address = banner.find_map(|line| Some(line.split_once("http://")?.1.to_owned())).unwrap();
    let api = Api::new(address.parse().unwrap());
    // This blocks once the pipe is full, and from then on so does the server's every write to it.
    std::thread::spawn(move || std::io::copy(&mut std::io::repeat(b'x'), &mut pipe));

    let mut mines = MinesClient::connect(&api, &api.guest().await.token).await;
    for _ in 0..300 {
        mines.call(json!({"action": "get-game-state"})).await;
        api.get("/healthz", "").await.data();
    }
    assert_eq!(mines.call(play(1, 3)).await["status"], "in-game");
    signal(&child, "TERM");
    assert_eq!(eventually("the server exits", async || child.try_wait().unwrap()).await.code(), Some(0));
}

#[tokio::test]
async fn a_wallet_that_is_stuck_is_not_healthy() {
    let casino = Casino::start().await;
    let mut other_process = casino.database();
    other_process.batch_execute("BEGIN IMMEDIATE").unwrap();
    assert_eq!(casino.get("/healthz", "").await.status, 503);
    other_process.batch_execute("COMMIT").unwrap();
    casino.get("/healthz", "").await.data();
}

#[tokio::test]
async fn sighup_is_harmless_and_a_blank_variable_is_an_unset_one() {
    let folder = TempDir::new().unwrap();
    let blank =
        ["RUST_LOG", "CROUPIER_DEMO__ENABLED", "CROUPIER_WALLET__CALLBACK_URL", "CROUPIER_BACKUP__DIRECTORY"];
    let server = Process::start(folder.path(), &blank.map(|name| (name, "")));
    let mut mines = MinesClient::connect(&server, &server.guest().await.token).await;
    signal(&server.child, "HUP");
    server.logged("SIGHUP does nothing").await;
    assert_eq!(mines.call(play(1, 3)).await["status"], "in-game");
}

#[tokio::test]
async fn systemd_is_told_once_the_server_is_ready() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("notify");
    let (systemd, mut message) = (UnixDatagram::bind(&path).unwrap(), [0; 64]);
    systemd.set_read_timeout(Some(crate::support::PATIENCE)).unwrap();
    let _server = Process::start(folder.path(), &[("NOTIFY_SOCKET", path.to_str().unwrap())]);
    let length = systemd.recv(&mut message).unwrap();
    assert_eq!(message[..length].trim_ascii(), b"READY=1");
}

#[tokio::test]
async fn head_is_answered_as_get_is_without_the_body() {
    let casino = Casino::start().await;
    for path in [
        "/healthz",
        "/",
        "/mines",
        "/api/site",
        "/api/game/settings",
        "/api/admin/controls",
        "/api/user/profile",
        "/nowhere",
    ] {
        let (get, head) = (
            casino.get(path, OPERATOR_KEY).await,
            Reply::to(casino.request(Method::HEAD, path, OPERATOR_KEY)).await,
        );
        let seen = |reply: &Reply| (reply.status, reply.headers.get("content-type").cloned());
        assert_eq!((seen(&head), &*head.text), (seen(&get), ""), "{path}");
    }
    assert_eq!(Reply::to(casino.request(Method::HEAD, "/healthz", "")).await.status, 200);
}
