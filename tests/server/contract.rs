//! The built-in games, held to what every game must do.

use serde_json::json;

use crate::contract_tests;
use crate::support::Player;
use crate::support::contract::{Contract, Venue};

mod mines {
    use super::*;
    use crate::support::mines::{MinesClient, play, step};

    struct Mines;

    impl Contract for Mines {
        const ID: &str = "mines";
        const HAS_OPEN_ROUNDS: bool = true;
        const FALSIFY: &str = "UPDATE mines_rounds SET status = 'in-game'";

        type Round = Player;

        async fn stake(venue: &Venue<Self>, player: &Player) -> Result<Player, String> {
            let ack = MinesClient::open(venue, &player.token).await?.call(play(10, 3)).await;
            ack["error"].as_str().map_or(Ok(player.clone()), |error| Err(error.to_owned()))
        }

        async fn finish(venue: &Venue<Self>, player: Player) {
            let mut client = MinesClient::connect(venue, &player.token).await;
            if client.call(step(1)).await["status"] == "in-game" {
                assert_eq!(client.action("payout").await["status"], "win");
            }
        }
    }

    contract_tests!(Mines);
}

mod color {
    use super::*;
    use crate::support::eventually;

    struct Color;

    impl Contract for Color {
        const ID: &str = "color";
        const HAS_OPEN_ROUNDS: bool = true;
        const FALSIFY: &str = "UPDATE color_bets SET color = 'green'";

        type Round = ();

        fn settings(lasting: bool) -> Vec<(&'static str, &'static str)> {
            // A day's period, whose end is hours away.
            let hour = jiff::Timestamp::now().as_second() / 3600 % 24;
            let offset = if (6..18).contains(&hour) { "+00:00" } else { "+12:00" };
            let [period, betting] = if lasting { ["86400", "86000"] } else { ["3", "2"] };
            vec![
                ("CROUPIER_COLOR__CURRENCY", "USD"),
                ("CROUPIER_COLOR__UTC_OFFSET", offset),
                ("CROUPIER_COLOR__PERIOD_SECONDS", period),
                ("CROUPIER_COLOR__BETTING_SECONDS", betting),
            ]
        }

        async fn stake(venue: &Venue<Self>, player: &Player) -> Result<(), String> {
            let bet = async || {
                let reply =
                    venue.post("/api/game/bet", &player.token, json!({"color": "red", "amount": 10})).await;
                let is_between_periods = reply.body["message"] == "Betting is closed for this period";
                (!is_between_periods).then(|| reply.into_result().map(drop))
            };
            eventually("betting opens", bet).await
        }

        /// The clock does that.
        async fn finish(_: &Venue<Self>, (): ()) {}
    }

    contract_tests!(Color);
}

mod monopoly {
    use super::*;
    use crate::monopoly::client::{Client, paying, text};

    struct Monopoly;

    impl Contract for Monopoly {
        const ID: &str = "monopoly";
        const HAS_OPEN_ROUNDS: bool = true;
        const FALSIFY: &str = "DELETE FROM monopoly_seats WHERE player = 'b'";

        type Round = Client;

        async fn stake(venue: &Venue<Self>, player: &Player) -> Result<Client, String> {
            let mut host = Client::connect(venue, "a", "").await;
            host.send_with("CREATE_GAME", paying(player, "10")).await;
            let answer = host.socket.json().await;
            if answer["type"] == "ERROR" {
                return Err(text(&answer["message"]));
            }
            (host.code, host.seat_token) =
                (text(&answer["gameId"]), text(&host.expect("SEAT").await["seatToken"]));
            Ok(host)
        }

        async fn finish(venue: &Venue<Self>, mut host: Client) {
            let _old_socket = host.ask_to_rejoin(venue).await;
            host.until("GAME_STATE").await;
            let (rival, mut guest) = (venue.player().await, Client::connect(venue, "b", &host.code).await);
            venue.staking(guest.sit(paying(&rival, "10"))).await;
            host.send("START_GAME").await;
            guest.until("GAME_STARTED").await;
            guest.send("LEAVE_GAME").await;
            host.until("GAME_ENDED").await;
        }
    }

    contract_tests!(Monopoly);
}
