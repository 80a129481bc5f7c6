//! Mines on an operator's wallet that takes 200 ms over every call, and what that does to DEMO players.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};

use crate::Options;
use crate::figures::{Figures, Window, percentile_ms};
use crate::mines::{Load, PLAYERS, Player};
use crate::servers::{Server, scratch};

const DELAY: Duration = Duration::from_millis(200);
const OPERATOR_ID: &str = "5d0c9a52-7b1e-4f36-8c44-2e9a61b7d3f0";

#[derive(Default)]
struct Calls {
    bets: AtomicU64,
    withdraws: AtomicU64,
}

/// A wallet that agrees to everything, after the delay.
async fn slow_wallet(listener: tokio::net::TcpListener, calls: Arc<Calls>) {
    while let Ok((stream, _)) = listener.accept().await {
        let calls = calls.clone();
        stream.set_nodelay(true).unwrap();
        actix::spawn(async move {
            let answer = async |request: Request<Incoming>| {
                let body =
                    request.into_body().collect().await.map(|body| body.to_bytes()).unwrap_or_default();
                let call: Value = serde_json::from_slice(&body).unwrap_or_default();
                tokio::time::sleep(DELAY).await;
                // A balance that changes, as a real one does, is stored and pushed each time.
                let balance = match call["action"].as_str() {
                    Some("bet") => calls.bets.fetch_add(1, Relaxed),
                    Some("withdraw") => calls.withdraws.fetch_add(1, Relaxed) + 1_000_000,
                    _ => 0,
                };
                let reply = json!({"code": "OK", "userId": call["token"], "balance": balance});
                Ok::<_, Infallible>(Response::new(reply.to_string()))
            };
            let service = hyper::service::service_fn(&answer);
            _ = hyper::server::conn::http1::Builder::new()
                .serve_connection(TokioIo::new(stream), service)
                .await;
        });
    }
}

async fn sign_in(server: &Server, players: usize) -> Vec<String> {
    let trade = async |number| {
        let body = json!({"operator": OPERATOR_ID, "auth_token": format!("real{number}"), "currency": "USD"});
        server.post("/api/auth", body).await.as_str().unwrap().to_owned()
    };
    stream::iter((0..players).map(trade)).buffered(64).collect().await
}

/// One pass on a new database: `real` players on the slow wallet, and `demo` players beside them.
async fn pass(real: usize, demo: usize, span: Duration) -> Vec<(&'static str, f64)> {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (url, calls) = (format!("http://{}", listener.local_addr().unwrap()), Arc::<Calls>::default());
    let (wallet, folder) = (actix::spawn(slow_wallet(listener, calls.clone())), scratch());
    let environment = [
        ("CROUPIER_OPERATOR__ID", OPERATOR_ID),
        ("CROUPIER_WALLET__CALLBACK_URL", &url),
        ("CROUPIER_WALLET__CALLBACK_SECRET", "the secret of the benchmark"),
    ];
    let server = Server::croupier(folder.path(), &environment).await;
    let real_players = Player::connect_all(&server, &sign_in(&server, real).await).await;
    let demo_players = Player::connect_all(&server, &server.players(1..=demo, "DEMO").await).await;
    let (real_load, demo_load) = (Load::start(real_players), Load::start(demo_players));

    let counts = || [&calls.bets, &calls.withdraws].map(|count| count.load(Relaxed));
    let warm = async {
        tokio::time::sleep(crate::figures::WARM_UP).await;
        counts()
    };
    let (window, before) = tokio::join!(Window::after_warm_up(&server, span), warm);
    let (after, seconds) = (counts(), (window.to - window.from).as_secs_f64());
    let (real_timings, demo_timings) = tokio::join!(real_load.stop(), demo_load.stop());
    wallet.abort();

    let mut figures = Vec::new();
    if real > 0 {
        let [bets, withdraws] = [0, 1].map(|index| (after[index] - before[index]) as f64 / seconds);
        figures.push(("rounds/s", bets));
        figures.push(("% of what the delay allows", 100.0 * bets * DELAY.as_secs_f64() / real as f64));
        figures.push(("withdraws/s", withdraws));
        figures.push(("p99 ms", percentile_ms(&mut window.latencies(&real_timings), 99)));
    }
    if demo > 0 {
        let mut latencies = window.latencies(&demo_timings);
        figures.push(("DEMO actions/s", latencies.len() as f64 / seconds));
        figures.push(("DEMO p50 ms", percentile_ms(&mut latencies, 50)));
        figures.push(("DEMO p99 ms", percentile_ms(&mut latencies, 99)));
    }
    figures
}

/// One DEMO player shows whether anything waits for the wallet. A full house of them takes all the CPU there
/// is, and so shows what the others' rounds cost.
pub async fn run(options: &Options) {
    let (players, mut figures) = (options.size(PLAYERS), Figures::default());
    let subjects = [
        ("wallet", players, 0),
        ("one", 0, 1),
        ("one+wallet", players, 1),
        ("many", 0, players),
        ("many+wallet", players, players),
    ];
    for _ in 0..options.passes {
        for (subject, real, demo) in subjects {
            figures.add(subject, pass(real, demo, options.span()).await);
        }
    }
    figures.print();
    figures.print_ratio("one+wallet", "one", "DEMO p50 ms");
    figures.print_ratio("many+wallet", "many", "DEMO actions/s");
}
