use super::*;
use crate::monopoly::client::{stakers, started};

#[tokio::test]
async fn it_shows_today_beside_last_week_what_is_open_and_the_largest_wins() {
    let casino = Casino::start().await;
    assert_eq!(
        pick(&read(&casino, "dashboard").await, "lines exposure largestWins improbable"),
        json!([[], [], [], []])
    );
    let mut ann = MinesClient::connect(&casino, &player(&casino, "ann").await.token).await;
    win(&casino, &mut ann, "50").await;
    casino.clock.set(at("2025-10-25T12:00:00Z"));
    let mut bob = MinesClient::connect(&casino, &player(&casino, "bob").await.token).await;
    for amount in ["1", "6", "2", "5", "3", "4"] {
        win(&casino, &mut bob, amount).await;
    }
    lose(&casino, &mut ann, "10").await;
    ann.call(play("1", 24)).await;
    let _seats = started(&casino, stakers::<2>(&casino).await.1).await;

    let shown = read(&casino, "dashboard").await;
    assert_eq!(pick(&shown, "day comparedDay improbable"), json!(["2025-10-25", "2025-10-18", []]));
    assert_eq!(
        shown["lines"],
        json!([{
            "game": "mines", "currency": "USD",
            "today": {"stakes": "31.00", "ggr": "8.53", "rounds": 7, "players": 2},
            "lastWeek": {"stakes": "50.00", "ggr": "-3.50", "rounds": 1, "players": 1},
        }])
    );
    assert_eq!(
        rows(&shown["exposure"], "game currency openRounds staked mostPayable"),
        json!([["mines", "USD", 1, "1.00", "23.75"], ["monopoly", "DEMO", 2, "20.00", "20.00"]])
    );
    assert_eq!(column(&shown["largestWins"], "/payout"), json!(["6.42", "5.35", "4.28", "3.21", "2.14"]));
}

#[tokio::test]
async fn a_player_who_knows_the_boards_makes_the_return_improbable() {
    let casino = Casino::start().await;
    let mut mines = MinesClient::connect(&casino, &player(&casino, "seer").await.token).await;
    for round in 1..=40 {
        let board = mines.next_board(&casino, 24).await;
        mines.call(play("1", 24)).await;
        mines.call(step(board.safe[0])).await;
        if round == 1 {
            assert_eq!(read(&casino, "dashboard").await["improbable"], json!([]), "one long shot is luck");
        }
    }
    assert_eq!(
        read(&casino, "dashboard").await["improbable"],
        json!([{
            "game": "mines", "currency": "USD", "days": 1, "rounds": 40, "actualReturn": "2375.00",
            "theoreticalReturn": "95.00", "deviations": 6.2
        }])
    );
}
