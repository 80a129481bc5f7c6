//! Mines on an operator's wallet that takes 200 ms over every call, and what that does to DEMO players.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use actix::Arbiter;
use futures_util::{StreamExt, stream};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};

use crate::Options;
use crate::figures::{Figures, WARM_UP, Window, percentile_ms};
use crate::mines::{Load, PLAYERS};
use crate::player::Player;
use crate::servers::{Server, scratch};

const DELAY: Duration = Duration::from_millis(200);
const OPERATOR_ID: &str = "5d0c9a52-7b1e-4f36-8c44-2e9a61b7d3f0";

/// A wallet that agrees to everything, after the delay.
async fn serve_wallet(listener: std::net::TcpListener, delay: Duration) {
    listener.set_nonblocking(true).unwrap();
    let (listener, calls) =
        (tokio::net::TcpListener::from_std(listener).unwrap(), Arc::<AtomicU64>::default());
    while let Ok((stream, _)) = listener.accept().await {
        let calls = calls.clone();
        stream.set_nodelay(true).unwrap();
        actix::spawn(async move {
            let answer = async |request: Request<Incoming>| {
                let body =
                    request.into_body().collect().await.map(|body| body.to_bytes()).unwrap_or_default();
                let call: Value = serde_json::from_slice(&body).unwrap_or_default();
                if !delay.is_zero() {
                    tokio::time::sleep(delay).await;
                }
                // A balance that changes, as a real one does, is stored and pushed each time.
                let balance = calls.fetch_add(1, Relaxed);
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

/// Who plays for real money beside the DEMO players.
#[derive(Clone, Copy, PartialEq)]
enum Company {
    Nobody,
    /// Their wallet takes the delay over every call.
    SlowWallet,
    /// The controls: they wait out the delay between rounds themselves, and so play at the same pace.
    InstantWallet,
    OwnWallet,
}

/// One pass on a new database.
async fn pass(company: Company, real: usize, demo: usize, span: Duration) -> Vec<(&'static str, f64)> {
    let (delay, pause) =
        if company == Company::SlowWallet { (DELAY, Duration::ZERO) } else { (Duration::ZERO, DELAY) };
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, folder) = (format!("http://{}", listener.local_addr().unwrap()), scratch());
    // On the players' thread, its work would count as their wait.
    let wallet = Arbiter::new();
    wallet.spawn(serve_wallet(listener, delay));
    let environment = [
        ("CROUPIER_OPERATOR__ID", OPERATOR_ID),
        ("CROUPIER_WALLET__CALLBACK_URL", &url),
        ("CROUPIER_WALLET__CALLBACK_SECRET", "the secret of the benchmark"),
    ];
    let server =
        Server::croupier(folder.path(), if company == Company::OwnWallet { &[] } else { &environment }).await;
    let tokens = match company {
        Company::Nobody => Vec::new(),
        Company::OwnWallet => server.players(demo + 1..=demo + real, "USD").await,
        Company::SlowWallet | Company::InstantWallet => sign_in(&server, real).await,
    };
    let real_players = Player::connect_all(&server, &tokens).await;
    let demo_players = Player::connect_all(&server, &server.players(1..=demo, "DEMO").await).await;
    let (real_load, demo_load) = (Load::paced(real_players, DELAY, pause), Load::start(demo_players));

    let rounds_before = async {
        tokio::time::sleep(WARM_UP).await;
        real_load.rounds()
    };
    let (window, before) = tokio::join!(Window::after_warm_up(&server, span), rounds_before);
    let (rounds, seconds) = (real_load.rounds() - before, (window.to - window.from).as_secs_f64());
    let (_, demo_timings) = tokio::join!(real_load.stop(), demo_load.stop());
    drop(server);
    wallet.stop();

    let mut figures = Vec::new();
    if company != Company::Nobody {
        figures.push(("rounds/s", rounds as f64 / seconds));
    }
    if demo > 0 {
        let mut latencies = window.latencies(&demo_timings);
        figures.push(("DEMO actions/s", latencies.len() as f64 / seconds));
        figures.push(("DEMO p50 ms", percentile_ms(&mut latencies, 50)));
        figures.push(("DEMO p99 ms", percentile_ms(&mut latencies, 99)));
    } else {
        figures.push(("CPU µs/round", window.cpu.as_secs_f64() * 1e6 / rounds as f64));
    }
    figures
}

/// One DEMO player shows whether anything waits for the wallet. A full house of them takes all the CPU there
/// is, and so shows what the others' rounds cost.
pub async fn run(options: &Options) {
    let (players, mut figures) = (options.size(PLAYERS), Figures::default());
    let companies = [
        ("nobody", Company::Nobody),
        ("own", Company::OwnWallet),
        ("instant", Company::InstantWallet),
        ("slow", Company::SlowWallet),
    ];
    while figures.next_pass(options) {
        for demo in [0, 1, players] {
            for (name, company) in
                companies.into_iter().filter(|&(_, company)| demo > 0 || company != Company::Nobody)
            {
                figures.add(&format!("{demo}+{name}"), pass(company, players, demo, options.span()).await);
            }
        }
    }
    figures.print();
    println!("the delay allows {:.0} rounds/s", players as f64 / DELAY.as_secs_f64());
}
