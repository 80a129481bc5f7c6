//! The real binary against a wallet that misbehaves, killed at random, in all three games. Afterwards both
//! sides' books must agree. `CROUPIER_FAULT_ROUNDS` sets the size and `CROUPIER_FAULT_SEED` the dice.

mod mischief;
mod players;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use diesel::prelude::*;
use diesel::sql_types::{BigInt, Nullable, Text};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::support::books::Books;
use crate::support::platform::{Platform, SECRET};
use crate::support::{OPERATOR_KEY, PATIENCE, Process, audit, eventually};
use mischief::Mischief;
use players::Floor;

const GAMES: [&str; 3] = ["mines", "color", "monopoly"];
const TIMEOUT: Duration = Duration::from_millis(400);
const PLAYERS: usize = 60;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// Every tenth player soon runs out of money.
fn opening_balance(player: usize) -> i64 {
    if player.is_multiple_of(10) { 3000 } else { 10_000_000 }
}

async fn serve(folder: &Path, platform: &Platform) -> Process {
    let (folder, url, timeout) = (folder.to_owned(), platform.url.clone(), TIMEOUT.as_millis().to_string());
    let start = move || {
        let environment = [
            ("CROUPIER_WALLET__CALLBACK_URL", &*url),
            ("CROUPIER_WALLET__CALLBACK_SECRET", SECRET),
            ("CROUPIER_WALLET__CALLBACK_TIMEOUT_MS", &timeout),
            ("CROUPIER_COLOR__CURRENCY", "USD"),
            ("CROUPIER_COLOR__PERIOD_SECONDS", "3"),
            ("CROUPIER_COLOR__BETTING_SECONDS", "2"),
            ("CROUPIER_MONOPOLY__TURN_SECONDS", "1"),
            ("CROUPIER_MONOPOLY__GRACE_SECONDS", "1"),
            ("CROUPIER_MONOPOLY__MAX_TURNS", "4"),
            ("CROUPIER_MONOPOLY__RAKE_PERCENT", "2.5"),
            ("RUST_LOG", "croupier=debug"),
        ];
        Process::start(&folder, &environment)
    };
    tokio::task::spawn_blocking(start).await.unwrap()
}

#[tokio::test]
async fn both_sides_books_agree_whatever_fails() {
    let (rounds, seed) = (setting("CROUPIER_FAULT_ROUNDS", 300), setting("CROUPIER_FAULT_SEED", 1));
    let (began, mut random) = (Instant::now(), StdRng::seed_from_u64(seed));
    let (folder, platform) = (tempfile::tempdir().unwrap(), Arc::new(Platform::start(None).await));
    for player in 0..PLAYERS {
        platform.books.lock().open(&format!("p{player}"), opening_balance(player));
    }
    let mischief = Mischief::start(platform.clone(), random.random());
    let mut server = serve(folder.path(), &platform).await;
    let floor = Floor::open(&server, random.random()).await;

    let mut kills = 0;
    while floor.rounds() < rounds || GAMES.iter().any(|game| floor.rounds_of(game) < rounds / 20) {
        let kill_at = floor.rounds() + random.random_range(1..200);
        while floor.rounds() < kill_at {
            let before = floor.rounds();
            eventually("play goes on", async || (floor.rounds() > before).then_some(())).await;
        }
        tokio::time::sleep(Duration::from_micros(random.random_range(0..50_000))).await;
        drop(server);
        kills += 1;
        server = serve(folder.path(), &platform).await;
        floor.move_to(&server);
    }

    let told = tokio::time::timeout(PATIENCE, floor.close()).await.expect("the players finish their rounds");
    let mut db = SqliteConnection::establish(folder.path().join("croupier.db").to_str().unwrap()).unwrap();
    let in_play = || diesel::dsl::sql::<BigInt>("SELECT count(*) FROM stakes WHERE closed_at IS NULL");
    eventually("every round ends", async || (in_play().get_result(&mut db) == Ok(0_i64)).then_some(())).await;
    let faults = mischief.end().await;
    let drained = async || {
        // The button spares the test the waits that the back-off has grown to.
        let queued = server.post("/api/admin/payments/retry", OPERATOR_KEY, json!({})).await.data();
        (queued["retried"] == 0).then_some(())
    };
    eventually("every payment is accepted", drained).await;

    let stakes = compare(&mut db, &platform.books.lock(), &told);
    audit(folder.path()).unwrap();
    assert!(!server.log().contains("token-of") && !server.log().contains(SECRET), "a secret is in the log");
    assert!(server.log().contains("a payment was not accepted"));
    println!(
        "seed {seed}: {kills} kills in {:.0?}\nstakes: {stakes:#?}\ncalls: {faults:#?}",
        began.elapsed()
    );
}

/// Holds our ledger against the platform's books, and against the results that players were `told`.
/// Returns how many stakes ended in each way.
fn compare(db: &mut SqliteConnection, books: &Books, told: &BTreeMap<i64, i64>) -> BTreeMap<String, u32> {
    assert_eq!(books.offences, [""; 0]);
    let stakes = diesel::dsl::sql::<(BigInt, Text, Text, Text, BigInt, BigInt, Nullable<Text>)>(
        "SELECT s.id, game, status, transaction_id, amount, payout, bonus_id
         FROM stakes s JOIN wallet_calls ON stake_id = s.id AND action = 'bet'",
    );
    let (mut endings, mut booked, mut paid) = (BTreeMap::new(), 0, BTreeMap::new());
    for (id, game, status, bet_id, amount, payout, bonus) in
        stakes.load::<(i64, String, String, String, i64, i64, Option<String>)>(db).unwrap()
    {
        let theirs = books.bets.get(&bet_id).map(|bet| (bet.amount, bet.closed.clone()));
        let closing = if status == "settled" { "withdraw" } else { "rollback" };
        let ours = (if bonus.is_some() { 0 } else { amount }, Some((closing.to_owned(), payout)));
        assert!(
            theirs == Some(ours.clone()) || theirs.is_none() && status == "void",
            "{bet_id}: {ours:?}, {theirs:?}"
        );
        booked += usize::from(theirs.is_some());
        paid.insert(id, payout);
        let kind = if bonus.is_some() { "mines free bet" } else { &game };
        let never_booked = if theirs.is_none() { ", never booked" } else { "" };
        *endings.entry(format!("{kind} {status}{never_booked}")).or_default() += 1;
    }
    assert_eq!(booked, books.bets.len(), "the platform booked a bet that we have no record of");
    assert!(!told.is_empty() && told.iter().all(|(round, win)| paid.get(round) == Some(win)));

    let net = diesel::dsl::sql::<(Text, BigInt)>(
        "SELECT external_id, sum(cashier) FROM transfers t JOIN accounts a ON a.id = t.account_id
         JOIN players p ON p.id = a.player_id GROUP BY p.id",
    );
    let net: BTreeMap<String, i64> = net.load(db).unwrap().into_iter().collect();
    for (user, opening) in (0..PLAYERS).map(|player| (format!("p{player}"), opening_balance(player))) {
        assert_eq!(books.balances[&user], opening + net.get(&user).unwrap_or(&0), "the balance of {user}");
    }
    let revenue = diesel::dsl::sql::<BigInt>("SELECT sum(stakes - wins - refunds - bonus_wins) FROM revenue");
    let lost = (0..PLAYERS).map(opening_balance).sum::<i64>() - books.balances.values().sum::<i64>();
    assert_eq!(revenue.get_result(db), Ok(lost), "reported revenue is what the players lost");
    endings
}
