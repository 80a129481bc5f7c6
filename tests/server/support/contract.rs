//! What every game must do, asked of the real binary. A game implements [`Contract`], and calls `contract_tests!`.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Deref;
use std::process::Command;

use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use futures_util::future::join_all;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::Notify;

use super::platform::{Incoming, Platform};
use super::{Api, OPERATOR_KEY, Player, Process, eventually};

const FAR_OFF: &str = "2099-01-01T00:00:00Z";

pub trait Contract: Sized {
    const ID: &str;
    /// Whether a round is still open when its stake has been answered.
    const HAS_OPEN_ROUNDS: bool;
    /// SQL that changes how a finished round went, and leaves the ledger alone.
    const FALSIFY: &str;

    type Round;

    fn command() -> Command {
        super::croupier()
    }

    /// With `lasting`, no round may end by itself during the test. Without it, [`Self::finish`] must be quick.
    fn settings(_lasting: bool) -> Vec<(&'static str, &'static str)> {
        Vec::new()
    }

    /// Stakes 10 USD, or gives the words of the refusal.
    async fn stake(venue: &Venue<Self>, player: &Player) -> Result<Self::Round, String>;

    /// Plays the round to a result. The server may have been restarted since the stake.
    async fn finish(venue: &Venue<Self>, round: Self::Round);
}

#[macro_export]
macro_rules! contract_tests {
    ($game:ty) => {
        $crate::contract_tests!(
            $game:
            is_listed_launched_and_served,
            takes_no_stake_that_the_gate_refuses,
            shows_in_reports_timelines_and_the_audit,
            is_voided_once_and_only_while_open,
            is_refunded_and_paused_by_a_restore,
            keeps_an_answered_stake_through_a_kill,
            loses_nothing_to_kills_in_the_middle_of_play,
            closes_each_bet_of_the_operators_wallet_once_through_kills
        );
    };
    ($game:ty: $($test:ident),*) => {$(
        #[tokio::test]
        async fn $test() {
            $crate::support::contract::$test::<$game>().await;
        }
    )*};
}

/// A server that has the game, with USD enabled.
pub struct Venue<G> {
    process: Option<Process>,
    folder: TempDir,
    environment: Vec<(&'static str, String)>,
    platform: Option<Platform>,
    game: PhantomData<G>,
}

impl<G> Deref for Venue<G> {
    type Target = Api;

    fn deref(&self) -> &Api {
        self.process.as_ref().unwrap()
    }
}

impl<G: Contract> Venue<G> {
    pub async fn open() -> Self {
        Self::with(false, None).await
    }

    async fn with(lasting: bool, platform: Option<Platform>) -> Self {
        let mut environment: Vec<_> =
            G::settings(lasting).into_iter().map(|(name, value)| (name, value.to_owned())).collect();
        environment.extend(platform.iter().flat_map(Platform::environment));
        let mut venue = Venue {
            process: None,
            folder: TempDir::new().unwrap(),
            environment,
            platform,
            game: PhantomData,
        };
        venue.restart();
        venue.enable_currency("USD", "1", "50", "10000").await;
        venue
    }

    /// After `kill -9`, if it is running.
    fn restart(&mut self) {
        self.process = None;
        let environment: Vec<_> = self.environment.iter().map(|(name, value)| (*name, &**value)).collect();
        self.process = Some(Process::start_with(G::command(), self.folder.path(), &environment));
    }

    /// A new player with 100 USD.
    pub async fn player(&self) -> Player {
        match &self.platform {
            Some(platform) => platform.player(self, &uuid::Uuid::new_v4().to_string()).await,
            None => self.funded("USD", "100").await,
        }
    }

    /// Waits for a stake that is meant to be taken, and lets the operator's wallet accept it.
    pub async fn staking<T>(&self, request: impl Future<Output = T>) -> T {
        match &self.platform {
            Some(platform) => platform.accepting("bet", request).await.0,
            None => request.await,
        }
    }

    /// What a command printed, as `Ok` if it succeeded.
    pub fn run(&self, arguments: &[&str]) -> Result<String, String> {
        super::outcome(G::command().current_dir(&self.folder).args(arguments))
    }

    fn audit(&self) -> Result<String, String> {
        self.run(&["audit", "--data-dir", "."])
    }

    async fn admin(&self, path: &str) -> Value {
        self.get(&format!("/api/admin/{path}"), OPERATOR_KEY).await.data()
    }

    async fn movements(&self, player: &Player) -> Vec<Value> {
        let path = format!("players/{}/transactions?currency=USD&game={}&limit=500", player.player_id, G::ID);
        serde_json::from_value(self.admin(&path).await).unwrap()
    }

    async fn stakes_of(&self, player: &Player) -> usize {
        self.movements(player).await.iter().filter(|movement| movement["type"] == "stake").count()
    }

    /// Of the player's latest round.
    async fn timeline(&self, player: &Player) -> Value {
        self.admin(&format!("timeline/round/{}", self.movements(player).await[0]["round"])).await
    }

    async fn ended(&self, player: &Player) -> Value {
        eventually("the round ends", async || {
            Some(self.timeline(player).await).filter(|round| round["isOpen"] == false)
        })
        .await
    }

    async fn void(&self, timeline: &Value) -> super::Reply {
        let path = format!("/api/admin/{}s/{}/void", text(&timeline["kind"]), text(&timeline["id"]));
        self.post(&path, OPERATOR_KEY, json!({"reason": "a test"})).await
    }

    async fn listing(&self) -> Value {
        let site = self.get("/api/site", "").await.data();
        site["games"].as_array().unwrap().iter().find(|game| game["id"] == G::ID).unwrap().clone()
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

fn cents(amount: &str) -> i64 {
    amount.replace('.', "").parse().unwrap()
}

/// The one stake that a player has in a timeline.
fn stake_of<'a>(timeline: &'a Value, player: &Player) -> &'a Value {
    timeline["stakes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|stake| stake["playerId"] == *player.player_id)
        .unwrap()
}

pub async fn is_listed_launched_and_served<G: Contract>() {
    let venue = Venue::<G>::open().await;
    let body = json!({"playerId": "p", "currency": "USD", "game": G::ID});
    let launch = venue.post("/api/operator/launch", OPERATOR_KEY, body).await.data();
    assert!(text(&launch["url"]).contains(&format!("/{}?", G::ID)), "{launch}");
    let trade = json!({
        "operator": launch["operator"], "auth_token": launch["authToken"], "currency": "USD",
        "game_mode": venue.listing().await["gameMode"],
    });
    assert_eq!(venue.post("/api/auth", "", trade).await.status, 200);
    assert!(venue.get(&format!("/{}", G::ID), "").await.text.contains("<html"));
    for file in ["cover.svg", "console.js", "verify.js"] {
        assert_eq!(venue.get(&format!("/games/{}/{file}", G::ID), "").await.status, 200, "{file}");
    }
    assert!(venue.run(&["verify", G::ID, "--help"]).unwrap().contains("--server-seed"));
    assert_eq!(venue.get("/api/openapi.json", "").await.status, 200);
}

pub async fn takes_no_stake_that_the_gate_refuses<G: Contract>() {
    let venue = Venue::<G>::with(true, None).await;
    let refused = async |player: &Player, words: &str| {
        let refusal =
            G::stake(&venue, player).await.err().unwrap_or_else(|| panic!("taken in spite of {words:?}"));
        assert!(refusal.contains(words), "{refusal}");
        assert_eq!(venue.movements(player).await, [Value::Null; 0]);
    };
    refused(&venue.funded("USD", "9.99").await, "Insufficient").await;
    for (route, change, words) in [
        ("blocked", json!({"blocked": true, "reason": "a test"}), "blocked"),
        ("limits", json!({"excludedUntil": FAR_OFF, "reason": "a test"}), "Exclusion"),
        ("limits", json!({"currency": "USD", "dailyLoss": "9.99", "reason": "a test"}), "limit"),
    ] {
        let player = venue.player().await;
        venue
            .put(&format!("/api/admin/players/{}/{route}", player.player_id), OPERATOR_KEY, change)
            .await
            .data();
        refused(&player, words).await;
    }
    let player = venue.player().await;
    for game in [G::ID, "all"] {
        venue.post("/api/admin/pause", OPERATOR_KEY, json!({"game": game})).await.data();
        refused(&player, "Betting is closed").await;
        let metrics = venue.get("/metrics", OPERATOR_KEY).await.text;
        assert!(metrics.contains(&format!("croupier_game_paused{{game=\"{}\"}} 1", G::ID)), "{metrics}");
        venue.post("/api/admin/resume", OPERATOR_KEY, json!({"game": game})).await.data();
    }
    assert!(G::stake(&venue, &player).await.is_ok());
    let leaver = venue.player().await;
    venue.post("/api/auth/logout", &leaver.token, "").await.data();
    refused(&leaver, "ended").await;
}

pub async fn shows_in_reports_timelines_and_the_audit<G: Contract>() {
    let mut venue = Venue::<G>::open().await;
    let player = venue.player().await;
    G::finish(&venue, G::stake(&venue, &player).await.unwrap()).await;
    let timeline = venue.ended(&player).await;
    let stake = stake_of(&timeline, &player);
    assert_eq!(
        [&timeline["game"], &timeline["seedCheck"]["verdict"], &stake["status"]],
        [G::ID, "passed", "settled"]
    );
    assert_eq!(cents(&venue.balance(&player).await), 9000 + cents(text(&stake["payout"])));
    assert_eq!(venue.admin(&format!("search?q={}", stake["id"])).await["round"]["game"], G::ID);

    let stakes = timeline["stakes"].as_array().unwrap();
    let paid: i64 = stakes.iter().map(|stake| cents(text(&stake["payout"]))).sum();
    let report = venue.admin("reports/ggr").await;
    assert_eq!((&report[0]["game"], report.as_array().unwrap().len()), (&json!(G::ID), 1));
    assert_eq!(
        [&report[0]["stakes"], &report[0]["wins"]].map(|sum| cents(text(sum))),
        [1000 * stakes.len() as i64, paid]
    );
    assert_eq!(venue.admin("stakes").await["stakes"].as_array().unwrap().len(), stakes.len());

    let file = venue.admin(&format!("players/{}/export", player.player_id)).await;
    let own = file.as_object().unwrap().iter().filter(|(name, _)| name.starts_with(G::ID));
    assert!(
        own.flat_map(|(_, rows)| rows.as_array().unwrap()).any(|row| row["stakeId"] == stake["id"]),
        "{file}"
    );
    venue.transfer(&player, "withdrawal", &venue.balance(&player).await).await.data();
    venue.post(&format!("/api/operator/players/{}/erase", player.player_id), OPERATOR_KEY, "").await.data();

    venue.process = None;
    venue.audit().unwrap();
    let mut db =
        SqliteConnection::establish(venue.folder.path().join("croupier.db").to_str().unwrap()).unwrap();
    db.batch_execute(G::FALSIFY).unwrap();
    assert!(venue.audit().unwrap_err().contains("DIFFERS"));
}

pub async fn is_voided_once_and_only_while_open<G: Contract>() {
    let venue = Venue::<G>::with(true, None).await;
    let player = venue.player().await;
    let _round = G::stake(&venue, &player).await.unwrap();
    let timeline = venue.timeline(&player).await;
    assert_eq!(timeline["isOpen"], G::HAS_OPEN_ROUNDS);
    if G::HAS_OPEN_ROUNDS {
        assert_eq!(timeline["seedCheck"]["inputs"], json!([]), "an open round keeps its seed");
        venue.void(&timeline).await.data();
        assert!(venue.ended(&player).await["events"].to_string().contains("Voided by operator key: a test"));
        assert_eq!(venue.balance(&player).await, "100.00");
    }
    let balance = venue.balance(&player).await;
    venue.void(&timeline).await.refused(409, "no open");
    assert_eq!(venue.balance(&player).await, balance);
    venue.audit().unwrap();
}

pub async fn is_refunded_and_paused_by_a_restore<G: Contract>() {
    let mut venue = Venue::<G>::with(true, None).await;
    let player = venue.player().await;
    let _round = G::stake(&venue, &player).await.unwrap();
    let kept = if G::HAS_OPEN_ROUNDS { "100.00".to_owned() } else { venue.balance(&player).await };
    venue.run(&["backup", "--data-dir", ".", "copy.db"]).unwrap();
    venue.process = None;
    let lost = std::mem::replace(&mut venue.folder, TempDir::new().unwrap());
    venue.run(&["restore", "--data-dir", ".", lost.path().join("copy.db").to_str().unwrap()]).unwrap();
    venue.restart();
    assert_eq!(
        (venue.balance(&player).await, &venue.timeline(&player).await["isOpen"]),
        (kept, &json!(false))
    );
    assert!(venue.admin("controls").await["paused"].as_array().unwrap().contains(&json!(G::ID)));
    venue.audit().unwrap();
}

pub async fn keeps_an_answered_stake_through_a_kill<G: Contract>() {
    let mut venue = Venue::<G>::open().await;
    let player = venue.player().await;
    let round = G::stake(&venue, &player).await.unwrap();
    venue.restart();
    G::finish(&venue, round).await;
    let timeline = venue.ended(&player).await;
    venue.restart();
    let stake = stake_of(&timeline, &player);
    assert_eq!((&stake["status"], venue.stakes_of(&player).await), (&json!("settled"), 1));
    assert_eq!(cents(&venue.balance(&player).await), 9000 + cents(text(&stake["payout"])));
    venue.audit().unwrap();
}

pub async fn loses_nothing_to_kills_in_the_middle_of_play<G: Contract>() {
    let mut venue = Venue::<G>::open().await;
    for answers_before_the_kill in [1, 3, 6, 9] {
        let mut players = Vec::new();
        for _ in 0..4 {
            players.push((venue.funded("USD", "1000").await, Cell::new(0)));
        }
        let is_time = Notify::new();
        let playing = join_all(players.iter().map(async |(player, answered)| {
            loop {
                let round = G::stake(&venue, player).await.unwrap();
                answered.set(answered.get() + 1);
                if players.iter().map(|(_, answered)| answered.get()).sum::<usize>()
                    >= answers_before_the_kill
                {
                    is_time.notify_one();
                }
                G::finish(&venue, round).await;
            }
        }));
        tokio::select! {
            () = is_time.notified() => {}
            _ = playing => {}
        }
        venue.restart();
        for (player, answered) in &players {
            // One that got no answer may have been taken too.
            let stakes = venue.stakes_of(player).await;
            assert!((answered.get()..=answered.get() + 1).contains(&stakes), "{stakes} for {answered:?}");
        }
        venue.audit().unwrap();
    }
}

pub async fn closes_each_bet_of_the_operators_wallet_once_through_kills<G: Contract>() {
    let mut venue = Venue::<G>::with(false, Some(Platform::start(None).await)).await;
    let (player, game_mode) = (venue.player().await, venue.listing().await["gameMode"].take());
    // The calls for other players of the round are accepted on the way.
    let own_call = async |venue: &Venue<G>| -> Incoming {
        loop {
            match venue.platform.as_ref().unwrap().next_call().await {
                call if call.data("user_id") == player.player_id => return call,
                other => _ = other.accept(),
            }
        }
    };
    let held = |venue: &Venue<G>| venue.platform.as_ref().unwrap().cents(&player.player_id);

    let unanswered = tokio::select! {
        call = own_call(&venue) => call,
        _ = G::stake(&venue, &player) => panic!("the stake did not wait for the wallet"),
    };
    assert_eq!([&unanswered.body["action"], &unanswered.body["gameMode"]], [&json!("bet"), &game_mode]);
    unanswered.book();
    venue.restart();
    let rollback = own_call(&venue).await;
    assert_eq!(
        (text(&rollback.body["action"]), rollback.data("debitId")),
        ("rollback", unanswered.data("transactionId"))
    );
    rollback.accept();
    assert_eq!(held(&venue), 10_000);

    // A game may give a bet back, as when betting closes meanwhile, and the stake is then tried again.
    let mut early = None;
    let answering = async {
        loop {
            match own_call(&venue).await {
                call if call.body["action"] == "withdraw" => early = Some(call),
                call => _ = call.accept(),
            }
        }
    };
    let round = tokio::select! {
        round = G::stake(&venue, &player) => round.unwrap(),
        () = answering => unreachable!(),
    };
    G::finish(&venue, round).await;
    let next_withdraw = async |venue: &Venue<G>| loop {
        match own_call(venue).await {
            call if call.body["action"] == "withdraw" => return call,
            call => _ = call.accept(),
        }
    };
    let first = match early {
        Some(call) => call,
        None => next_withdraw(&venue).await,
    };
    first.book();
    venue.restart();
    let second = next_withdraw(&venue).await;
    assert_eq!(second.body, first.body);
    second.accept();
    assert_eq!(held(&venue), 9000 + cents(first.data("result")));
    venue.audit().unwrap();
}
