//! Two players, who play one staked Monopoly game after another and come back to their seats.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Move, Purse, Setback, amount, cents, link};
use crate::support::{Api, Socket, eventually};

const IDS: [&str; 2] = ["a", "b"];
const STAKE: i64 = 777;

pub struct Table {
    purses: [Purse; 2],
    /// Stakes behind seats whose tokens a crash kept from their players. They come back when the grace ends.
    stranded: [i64; 2],
    code: Value,
    seats: Vec<Seat>,
    /// `None` before the start.
    view: Option<View>,
    rolls: Vec<Value>,
    doubt: Option<Doubt>,
}

struct Seat {
    token: Value,
    socket: Socket,
}

/// What the players have been told of a game under way.
#[derive(Clone, Debug, Default, PartialEq)]
struct View {
    /// Each player's position, cash and properties.
    players: BTreeMap<String, [Value; 3]>,
    mover: usize,
    /// The open offer or debt.
    pending: Value,
}

/// A move that was not answered in full.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Doubt {
    Unanswered,
    /// Some of its messages came, so it must stand.
    PartlyAnswered,
    /// It must not stand, though the refund of a buy-in may take a moment.
    Refused,
}

impl View {
    fn of(state: &Value) -> View {
        let mut view = View::default();
        view.learn(state);
        view.pending = state["pending"].clone();
        view
    }

    fn learn(&mut self, message: &Value) {
        let named = ["player", "payer", "owner"].iter().filter_map(|field| message.get(field));
        for player in named.chain(message["players"].as_array().into_iter().flatten()) {
            let figures = ["position", "poolAmt", "ownedBlocks"].map(|field| player[field].clone());
            self.players.insert(player["id"].as_str().unwrap().to_owned(), figures);
        }
        if let Some(mover) = IDS.iter().position(|id| message["currentPlayer"]["id"] == *id) {
            (self.mover, self.pending) = (mover, Value::Null);
        } else if is_private(message) {
            self.pending = message.clone();
        }
    }

    fn properties(&self, seat: usize) -> usize {
        self.players[IDS[seat]][2].as_array().unwrap().len()
    }
}

fn is_private(message: &Value) -> bool {
    message["type"] == "BUY_OR_PASS" || message["type"] == "INSUFFICIENT_FUNDS"
}

/// The next message that is not about who is present.
async fn next(socket: &mut Socket) -> Result<Value, Setback> {
    const PRESENCE: [&str; 3] = ["CONNECTION_ESTABLISHED", "PLAYER_DISCONNECTED", "PLAYER_RECONNECTED"];
    loop {
        let message = link::json(socket).await?;
        if message["type"] == "ERROR" {
            return Err(Setback::refusal(&message["message"]));
        } else if !PRESENCE.iter().any(|kind| message["type"] == *kind) {
            return Ok(message);
        }
    }
}

impl Table {
    pub(super) fn new(purses: [Purse; 2]) -> Table {
        let (seats, rolls) = (Vec::new(), Vec::new());
        Table { purses, stranded: [0; 2], code: Value::Null, seats, view: None, rolls, doubt: None }
    }

    pub fn next_move(&self) -> Move {
        let Some(View { pending, .. }) = &self.view else {
            return [Move::Create, Move::Join, Move::Start][self.seats.len()];
        };
        match pending["type"].as_str() {
            None => Move::Roll,
            Some("INSUFFICIENT_FUNDS") => Move::Sell,
            _ if cents(&pending["playerMoney"]) * 100 >= cents(&pending["block"]["price"]) * 101 => Move::Buy,
            _ => Move::Pass,
        }
    }

    pub async fn act(&mut self, api: &Api) -> Result<(), Setback> {
        self.doubt = Some(Doubt::Unanswered);
        let outcome = if self.seats.len() < IDS.len() { self.sit(api).await } else { self.play().await };
        match outcome {
            Ok(()) => self.doubt = None,
            Err(Setback::StorageFailed) => self.doubt = Some(Doubt::Refused),
            Err(Setback::ConnectionLost) => {}
        }
        outcome
    }

    async fn sit(&mut self, api: &Api) -> Result<(), Setback> {
        let seat = self.seats.len();
        let mut request = json!({
            "type": "CREATE_GAME", "playerId": IDS[seat],
            "token": self.purses[seat].player.token, "stakeAmount": amount(STAKE),
        });
        if seat > 0 {
            (request["type"], request["gameId"]) = ("JOIN_GAME".into(), self.code.clone());
        }
        let mut socket = link::connect(api, "/").await?;
        link::send(&mut socket, request).await?;
        self.code = next(&mut socket).await?["gameId"].take();
        self.doubt = Some(Doubt::PartlyAnswered);
        let token = next(&mut socket).await?["seatToken"].take();
        if let Some(creator) = self.seats.first_mut()
            && let Ok(heard) = next(&mut creator.socket).await
        {
            assert_eq!(heard["type"], "PLAYER_JOINED");
        }
        self.seats.push(Seat { token, socket });
        self.purses[seat].expected -= STAKE;
        Ok(())
    }

    /// The record changes only once both players have heard all of the move.
    async fn play(&mut self) -> Result<(), Setback> {
        let mut view = self.view.clone().unwrap_or_default();
        let (mover, mut roll) = (view.mover, None);
        let request = match self.next_move() {
            Move::Start => json!({"type": "START_GAME"}),
            Move::Roll => json!({"type": "ROLL_DICE"}),
            Move::Buy => json!({"type": "BUY_PROPERTY"}),
            Move::Sell => json!({"type": "SELL_PROPERTY", "blockName": view.pending["ownedProperties"][0]}),
            _ => json!({"type": "PASS_PROPERTY"}),
        };
        link::send(&mut self.seats[mover].socket, request).await?;
        loop {
            let message = next(&mut self.seats[mover].socket).await?;
            self.doubt = Some(Doubt::PartlyAnswered);
            if !is_private(&message) {
                assert_eq!(next(&mut self.seats[1 - mover].socket).await?, message);
            }
            view.learn(&message);
            roll = roll.or(message.get("diceRoll").cloned());
            if message["type"] == "GAME_ENDED" {
                self.rolls.extend(roll);
                self.settle(&message);
                return Ok(());
            } else if is_private(&message) || message.get("currentPlayer").is_some() {
                self.rolls.extend(roll);
                self.view = Some(view);
                return Ok(());
            }
        }
    }

    /// A roll that a crash lost or doubled would show here, in the game's list of dice.
    fn settle(&mut self, ending: &Value) {
        assert_eq!(ending["fairness"]["rolls"], json!(self.rolls), "{ending}");
        let winner = IDS.iter().position(|id| ending["winnerId"] == *id).unwrap();
        self.purses[winner].expected += 2 * STAKE;
        (self.seats, self.view, self.rolls) = (Vec::new(), None, Vec::new());
    }

    pub async fn check(&mut self, api: &Api) {
        let (doubt, mut state) = (self.doubt.take(), Value::Null);
        for seat in &mut self.seats {
            seat.socket = Socket::connect(api, "/").await;
            seat.socket
                .send(json!({"type": "REJOIN_GAME", "gameId": self.code, "seatToken": seat.token}))
                .await;
            state = next(&mut seat.socket).await.unwrap();
        }
        let stands = if self.seats.len() < IDS.len() {
            self.check_lobby(api, &state, doubt).await
        } else {
            self.check_game(&state)
        };
        match doubt {
            None | Some(Doubt::Refused) => assert!(!stands, "a move that was not made stands: {state}"),
            Some(Doubt::PartlyAnswered) => assert!(stands, "a move that was announced is gone: {state}"),
            Some(Doubt::Unanswered) => {}
        }
        for purse in &self.purses {
            assert_eq!(purse.stored(api).await, purse.expected);
        }
    }

    /// Whether the next seat was taken after all.
    async fn check_lobby(&mut self, api: &Api, state: &Value, doubt: Option<Doubt>) -> bool {
        let seat = self.seats.len();
        let purse = &mut self.purses[seat];
        if doubt == Some(Doubt::Refused) {
            eventually("the buy-in is back", async || {
                (purse.stored(api).await == purse.expected).then_some(())
            })
            .await;
        }
        let has_paid = purse.stored(api).await != purse.expected;
        if has_paid {
            purse.expected -= STAKE;
            self.stranded[seat] += STAKE;
        }
        if let Some(creator) = self.seats.first_mut() {
            assert_eq!(state["players"].as_array().unwrap().len(), 1 + usize::from(has_paid), "{state}");
            if has_paid {
                creator.socket.send(json!({"type": "LEAVE_GAME"})).await;
                let has_left =
                    |heard: Value| heard["type"] == "PLAYER_DISCONNECTED" && heard["playerId"] == IDS[0];
                while !has_left(creator.socket.json().await) {}
                self.purses[0].expected += STAKE;
                self.seats.clear();
            }
        }
        has_paid
    }

    /// Whether the next move was made after all. The game may be no further on than that.
    fn check_game(&mut self, state: &Value) -> bool {
        let made = self.next_move();
        if state["type"] == "GAME_ENDED" {
            if made == Move::Roll {
                self.rolls.push(state["fairness"]["rolls"][self.rolls.len()].clone());
            }
            self.settle(state);
            return true;
        }
        assert_eq!(state["players"].as_array().unwrap().len(), IDS.len(), "{state}");
        let stored = (state["started"] == true).then(|| View::of(state));
        if stored == self.view {
            return false;
        }
        let after = stored.as_ref().expect("a started game stays started");
        if let Some(before @ View { mover, .. }) = &self.view {
            let gained = after.properties(*mover) as i64 - before.properties(*mover) as i64;
            let is_the_move = match made {
                Move::Roll => gained == 0 && state["lastRoll"]["playerId"] == IDS[*mover],
                Move::Buy => gained == 1,
                Move::Sell => gained == -1,
                _ => after.players == before.players && after.mover != *mover,
            };
            assert!(is_the_move, "{made:?} does not lead from {before:?} to {after:?}");
        }
        if made == Move::Roll {
            self.rolls.push(state["lastRoll"]["diceRoll"].clone());
        }
        self.view = stored;
        true
    }

    pub fn expect_refunds(&mut self) {
        for (purse, stranded) in self.purses.iter_mut().zip(std::mem::take(&mut self.stranded)) {
            purse.expected += stranded;
        }
    }
}
