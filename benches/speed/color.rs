//! Colour bets over keep-alive HTTP, and then their settlement while Mines is under its full load.

use std::path::Path;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::Options;
use crate::figures::{Figures, Timing, WARM_UP, Window, milliseconds, percentile_ms};
use crate::mines::{self, Load, PLAYERS};
use crate::player::Player;
use crate::servers::{Server, scratch};

const BETS: usize = 100_000;
/// Long enough for all the bets at 9,000 a second.
const PERIOD: [(&str, &str); 2] =
    [("CROUPIER_COLOR__PERIOD_SECONDS", "15"), ("CROUPIER_COLOR__BETTING_SECONDS", "14")];
const BETTING_TIME: Duration = Duration::from_secs(11);

pub async fn run(options: &Options) {
    let mut figures = Figures::default();
    while figures.next_pass(options) {
        for (name, binary) in options.builds() {
            figures.add(&name, one_period(options, binary).await);
        }
        if !options.no_baseline {
            figures
                .add("tuned", mines::on_the_baseline("tuned", options.size(PLAYERS), options.span()).await);
        }
    }
    figures.print();
    if !options.no_baseline {
        figures.print_ratio("croupier", "tuned", "actions/s");
    }
}

async fn one_period(options: &Options, binary: &Path) -> Vec<(&'static str, f64)> {
    let (folder, players) = (scratch(), options.size(PLAYERS));
    let server = Server::build(binary, folder.path(), &PERIOD).await;
    let (bettors, miners) =
        (server.players(1..=players, "DEMO").await, server.players(players + 1..=2 * players, "USD").await);
    let period = loop {
        let period = server.get("/api/game/period/current").await;
        if moment(&period["bettingEndTime"]) > Instant::now() + BETTING_TIME {
            break period;
        }
        tokio::time::sleep_until(moment(&period["endTime"]).into()).await;
    };
    // Only now, since the server closes a connection that sends nothing for long.
    let connections = join_all(bettors.iter().map(|_| server.connect())).await;

    let (from, cpu_before, bets_each) = (Instant::now(), server.cpu(), options.size(BETS).div_ceil(players));
    let betting = connections
        .into_iter()
        .zip(bettors)
        .map(|(connection, token)| actix::spawn(bet(connection, token, bets_each)));
    let timings: Vec<Timing> = join_all(betting).await.into_iter().flat_map(Result::unwrap).collect();
    let mut figures =
        Window { from, to: Instant::now(), cpu: server.cpu() - cpu_before }.figures(&timings, &server);

    let (ends, miners) = (moment(&period["endTime"]), Player::connect_all(&server, &miners).await);
    tokio::time::sleep_until((ends - WARM_UP).into()).await;
    let load = Load::start(miners);
    tokio::time::sleep_until(ends.into()).await;
    while server.get("/api/game/period/history?limit=1").await[0]["periodId"] != period["periodId"] {
        assert!(ends.elapsed() < BETTING_TIME, "the period was not settled");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    let settling = Window { from: ends, to: Instant::now(), cpu: Duration::ZERO };
    figures.push(("settlement ms", milliseconds(settling.to - ends)));
    figures.push(("Mines p99 ms meanwhile", percentile_ms(&mut settling.latencies(&load.stop().await), 99)));
    figures
}

fn moment(time: &Value) -> Instant {
    let ahead = jiff::Timestamp::now().duration_until(time.as_str().unwrap().parse().unwrap());
    Instant::now() + Duration::try_from(ahead).unwrap_or_default()
}

/// A full HTTP client would cost more CPU than the server does, on cores that the two share.
async fn bet(mut connection: TcpStream, token: String, bets: usize) -> Vec<Timing> {
    let requests = ["green", "purple", "red"].map(|color| {
        let body = format!(r#"{{"color":"{color}","amount":10}}"#);
        format!("POST /api/game/bet HTTP/1.1\r\nhost: croupier\r\nauthorization: Bearer {token}\r\ncontent-length: {}\r\n\r\n{body}", body.len())
    });
    let (mut timings, mut response) = (Vec::with_capacity(bets), Vec::with_capacity(2048));
    for request in requests.iter().cycle().take(bets) {
        let sent = Instant::now();
        connection.write_all(request.as_bytes()).await.unwrap();
        response.clear();
        while !response.ends_with(b"}") {
            assert_ne!(connection.read_buf(&mut response).await.unwrap(), 0);
        }
        assert!(response.starts_with(b"HTTP/1.1 200"), "{}", String::from_utf8_lossy(&response));
        timings.push((Instant::now(), sent.elapsed()));
    }
    timings
}
