//! The back office's routes on a long past: each one's time and memory, and then Mines beside them.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::Options;
use crate::figures::{Figures, Window, milliseconds};
use crate::mines::{Load, PLAYERS};
use crate::player::Player;
use crate::servers::Server;
use crate::stored::Past;

const READS: [(&str, &str); 9] = [
    ("dashboard", "/api/admin/dashboard"),
    ("revenue", "/api/admin/reports/ggr?from=2000-01-01"),
    ("feed page", "/api/operator/stakes?after=500000&limit=1000"),
    ("players page", "/api/admin/players?sort=netResult&currency=USD"),
    ("players report", "/api/admin/reports/players?from=2000-01-01&currency=USD&format=csv"),
    ("transfers file", "/api/operator/transfers?format=csv"),
    ("free bets page", "/api/operator/bonuses?campaign=all"),
    ("campaigns", "/api/admin/reports/bonuses"),
    ("player's export", "/api/operator/players/p1/export"),
];
const GRANTS_A_REQUEST: usize = 10_000;
const SAMPLE_EVERY: Duration = Duration::from_millis(5);
const PLAY_SPAN: Duration = Duration::from_secs(8);

/// How long the work took, and how far the server's memory rose meanwhile.
async fn cost(server: &Server, work: impl Future) -> [(&'static str, f64); 2] {
    let (began, before) = (Instant::now(), server.memory_kib());
    let mut peak = before;
    let sample = async {
        loop {
            tokio::time::sleep(SAMPLE_EVERY).await;
            peak = peak.max(server.memory_kib());
        }
    };
    tokio::select! { _ = work => {}, _ = sample => {} }
    [("ms", milliseconds(began.elapsed())), ("MiB more", (peak.max(server.memory_kib()) - before) / 1024.0)]
}

pub async fn run(options: &Options, past: &Past) {
    let (mut figures, run) = (Figures::default(), jiff::Timestamp::now().as_second());
    let server = Server::croupier(past.folder(), &[]).await;
    _ = std::fs::remove_file(past.folder().join("reports.db"));
    println!("summing all rounds: {:.0?}", cost(&server, server.download(READS[0].1)).await);
    println!(
        "every stake as a file: {:.0?}",
        cost(&server, server.download("/api/operator/stakes?format=csv")).await
    );
    let ids: Vec<String> = (1..=past.players).map(|number| format!("p{number}")).collect();
    let grant_to_all = async {
        for ids in ids.chunks(GRANTS_A_REQUEST) {
            let terms = json!({
                "bonusId": run, "playerIds": ids, "campaign": "all", "currency": "EUR", "count": 1, "betAmount": 1,
                "expiresAt": "2999-01-01T00:00:00Z"
            });
            assert_eq!(server.post("/api/operator/bonuses/bulk", terms).await["granted"], ids.len());
        }
    };
    println!("a grant to every player: {:.0?}", cost(&server, grant_to_all).await);
    drop(server);

    while figures.next_pass(options) {
        let server = Server::croupier(past.folder(), &[]).await;
        for (name, path) in READS {
            figures.add(name, cost(&server, server.download(path)).await);
        }
        let id = format!("p{}", past.players - figures.passes_begun());
        let balance = server.get(&format!("/api/operator/players/{id}")).await["balances"]["USD"].take();
        if balance != "0.00" {
            let all =
                json!({"id": id, "playerId": id, "currency": "USD", "type": "withdrawal", "amount": balance});
            server.post("/api/operator/transfers", all).await;
        }
        figures.add(
            "erasure",
            cost(&server, server.post(&format!("/api/operator/players/{id}/erase"), json!({}))).await,
        );

        let tokens = past.tokens(&server, PLAYERS, figures.passes_begun()).await;
        let load = Load::start(Player::connect_all(&server, &tokens).await);
        let usual = Window::after_warm_up(&server, PLAY_SPAN).await;
        let read_for_ever = async {
            for (_, path) in READS.iter().cycle() {
                server.download(path).await;
            }
        };
        let meanwhile = tokio::select! {
            window = Window::after_warm_up(&server, PLAY_SPAN) => window,
            () = read_for_ever => unreachable!(),
        };
        let timings = load.stop().await;
        figures.add("Mines, usual", usual.figures(&timings, &server));
        figures.add("Mines, meanwhile", meanwhile.figures(&timings, &server));
    }
    figures.print();
    figures.print_ratio("Mines, meanwhile", "Mines, usual", "p99 ms");
}
