//! What every game must do, and what only this one does. `cargo test` builds the example that these run.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

#[allow(dead_code, unused_imports, reason = "it also serves the server's own tests")]
#[path = "../../tests/server/support/mod.rs"]
mod support;

use std::path::Path;
use std::process::Command;

use serde_json::json;
use support::contract::{Contract, Venue};
use support::{Player, Reply};

struct Dice;

async fn roll(venue: &Venue<Dice>, player: &Player, amount: &str, under: u32) -> Reply {
    venue
        .post(
            "/api/dice/roll",
            &player.token,
            json!({"amount": amount, "under": under, "clientSeed": "mine"}),
        )
        .await
}

impl Contract for Dice {
    const ID: &str = "dice";
    const HAS_OPEN_ROUNDS: bool = false;
    const FALSIFY: &str = "UPDATE dice_rolls SET roll = roll + 1";

    type Round = ();

    fn command() -> Command {
        Command::new(Path::new(env!("CARGO_BIN_EXE_croupier")).with_file_name("examples").join("dice"))
    }

    async fn stake(venue: &Venue<Self>, player: &Player) -> Result<(), String> {
        roll(venue, player, "10", 50).await.into_result().map(drop)
    }

    async fn finish(_: &Venue<Self>, (): ()) {}
}

contract_tests!(Dice);

#[tokio::test]
async fn each_roll_keeps_its_commitment_and_pays_by_the_rule() {
    let venue = Venue::<Dice>::open().await;
    let player = venue.player().await;
    let mut promised = venue.get("/api/dice/next", &player.token).await.data()["hashedServerSeed"].take();
    let mut cents = 10_000;
    for (under, win) in [(2, 4850), (50, 194), (95, 102)].repeat(8) {
        let mut rolled = roll(&venue, &player, "1", under).await.data();
        assert_eq!(rolled["hashedServerSeed"], promised);
        let seed = rolled["serverSeed"].as_str().unwrap();
        let verified =
            venue.run(&["verify", "dice", "--server-seed", seed, "--client-seed", "mine"]).unwrap();
        assert_eq!(
            verified,
            format!("{}\nhashedServerSeed: {}\n", rolled["roll"], promised.as_str().unwrap())
        );
        cents += if rolled["roll"].as_u64().unwrap() < under.into() { win } else { 0 } - 100;
        promised = rolled["nextHashedServerSeed"].take();
    }
    assert_eq!(venue.balance(&player).await, format!("{}.{:02}", cents / 100, cents % 100));
    for (amount, under, words) in
        [("1", 1, "under"), ("1", 96, "under"), ("0.001", 50, "amount"), ("51", 50, "amount")]
    {
        roll(&venue, &player, amount, under).await.refused(400, words);
    }
}
