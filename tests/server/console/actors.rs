use croupier_ledger::runtime::Behavior;

use super::*;
use crate::monopoly::client::stall_the_wallet;
use crate::support::eventually;
use crate::support::mines::play;

#[tokio::test]
async fn a_stuck_actor_shows_even_to_staff_while_the_wallet_is_stuck() {
    let casino = Casino::start().await;
    let (player, token) = (casino.guest().await, casino.staff("ada", "read-only").await);
    let mut mines = MinesClient::connect(&casino, &player.token).await;
    casino.clock.advance(Duration::from_secs(20));
    let stall = stall_the_wallet(&casino);
    for _ in 0..4 {
        mines.send(play("1", 3)).await;
    }
    let deepest = async || casino.get("/api/admin/actors?kind=mines_session", &token).await.data()[0].take();
    let row = eventually("the requests are queued", async || {
        Some(deepest().await).filter(|row| row["mailboxDepth"] == 4 && row["busyForMs"].is_u64())
    })
    .await;
    assert_eq!(pick(&row, "kind playerId"), json!(["mines_session", player.player_id]));
    let path = format!("actors/mines_session/{}", text(&row["id"]));
    assert_eq!(pick(&read(&casino, &path).await, "mailboxDepth state"), json!([4, null]));
    let totals = read(&casino, "totals").await;
    assert!(
        totals["wallet"]["queue"].as_u64() >= Some(2)
            && totals["kinds"][1]["longestBusyMs"].as_u64() >= Some(1000),
        "{totals}"
    );

    drop(stall);
    let freed = eventually("it answers", async || {
        Some(read(&casino, &path).await).filter(|row| row["mailboxDepth"] == 0)
    })
    .await;
    assert_eq!(freed["state"]["openRounds"][0]["minesCount"], 3);
    assert!(
        freed["mailboxHighWater"].as_u64() >= Some(4) && freed["waitMicrosP99"].as_u64() >= Some(1_000_000),
        "{freed}"
    );
}

/// Stands in for a room, since ten thousand tables would take as many sockets.
struct Idler;

impl Behavior for Idler {
    const KIND: &'static str = "monopoly_room";
    const CAPACITY: usize = 64;

    type Message = ();

    async fn handle(&mut self, (): ()) {}

    fn rebuild(&mut self) {}

    fn describe(&self) -> Value {
        Value::Null
    }
}

#[tokio::test]
async fn ten_thousand_actors_are_filtered_sorted_and_cut_by_the_server() {
    let casino = Casino::start().await;
    let (registry, (stop, stopped)) =
        (casino.services().registry.clone(), tokio::sync::oneshot::channel::<()>());
    let host = std::thread::spawn(move || {
        actix::System::new().block_on(async {
            for id in 0..10_000 {
                let mailbox = registry.get_or_start(&id.to_string(), |_| Idler);
                (0..[(7, 30), (9000, 20), (42, 10)]
                    .iter()
                    .find(|busy| busy.0 == id)
                    .map_or(0, |busy| busy.1))
                    .for_each(|_| mailbox.notify(()));
            }
            _ = stopped.await;
        });
    });
    eventually("all have run", async || {
        (read(&casino, "totals").await["kinds"][3]["messagesHandled"] == 10_060).then_some(())
    })
    .await;
    let ids = async |query: &str| {
        column(&read(&casino, &format!("actors?kind=monopoly_room&{query}")).await, "/id")
    };
    assert_eq!(ids("sort=messagesHandled&limit=4").await, json!(["7", "9000", "42", "0"]));
    assert_eq!(ids("sort=id&order=desc&limit=2").await, json!(["9999", "9998"]));
    assert_eq!(ids("sort=&limit=").await.as_array().unwrap().len(), 100);
    assert_eq!(ids("limit=20000").await.as_array().unwrap().len(), 10_000);
    assert_eq!(
        column(&read(&casino, "actors?sort=kind&limit=2").await, "/kind"),
        json!(["wallet", "color_clock"])
    );
    for field in ["kind", "sort", "order", "limit"] {
        refused_at(casino.get(&format!("/api/admin/actors?{field}=x"), OPERATOR_KEY).await, 400, field);
    }
    drop(stop);
    host.join().unwrap();
}

#[tokio::test]
async fn the_history_holds_the_last_hour() {
    let casino = Casino::start().await;
    let after = async |seconds, time: &str| {
        casino.clock.advance(Duration::from_secs(seconds));
        let time = json!(format!("2025-10-18T{time}.000Z"));
        let is_sampled =
            |samples: &Value| samples.as_array().unwrap().last().is_some_and(|last| last["at"] == time);
        eventually("a sample is taken", async || {
            Some(read(&casino, "totals/history").await).filter(is_sampled)
        })
        .await
    };
    after(10, "00:00:10").await;
    let mut mines = MinesClient::connect(&casino, &casino.guest().await.token).await;
    mines.begin(&casino, "1", 5).await;
    let samples = after(10, "00:00:20").await;
    assert_eq!(column(&samples, "/kinds/mines_session/actors"), json!([0, 1]));
    assert!(samples[1]["kinds"]["mines_session"]["messagesPerSecond"].as_f64() >= Some(0.7), "{samples}");
    assert!(samples[1]["wallet"]["commitMicrosP99"].as_u64() > Some(0));
    let samples = after(3595, "01:00:15").await;
    assert_eq!(column(&samples, "/at"), json!(["2025-10-18T00:00:20.000Z", "2025-10-18T01:00:15.000Z"]));
    assert_eq!(samples[1]["kinds"]["mines_session"]["messagesPerSecond"], 0.0);
}
