//! A Mines player, who opens two cells and cashes out.

use rand::RngExt;
use rand::rngs::StdRng;
use serde_json::{Value, json};

use super::{Move, Purse, Setback, amount, cents, link};
use crate::support::mines::{MinesClient, play, step};
use crate::support::{Api, Socket};

const MINES: u8 = 3;
/// In hundredths, after one cell and after two.
const LADDER: [i64; 2] = [107, 123];

pub struct Miner {
    purse: Purse,
    random: StdRng,
    socket: Option<Socket>,
    round: Option<Round>,
    /// Oldest first: the rounds that ended since the last check, after the newest one that it saw.
    ended: Vec<Ended>,
    unanswered: Option<Call>,
}

#[derive(Clone, Debug, PartialEq)]
struct Round {
    stake: i64,
    opened: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq)]
struct Ended {
    id: Value,
    round: Round,
    win: i64,
}

#[derive(Clone, Copy, Debug)]
enum Call {
    Play(i64),
    Step(u8),
    Payout,
}

impl Round {
    fn read(stake: &Value, opened: &Value) -> Round {
        Round { stake: cents(stake), opened: serde_json::from_value(opened.clone()).unwrap() }
    }

    fn open_in(state: &Value) -> Option<Round> {
        (state["status"] == "in-game").then(|| Round::read(&state["bet"]["amount"], &state["openedCells"]))
    }
}

impl Ended {
    fn in_state(state: &Value) -> Ended {
        let round = Round::read(&state["bet"]["amount"], &state["openedCells"]);
        Ended { id: state["gameId"].clone(), round, win: cents(&state["winAmount"]) }
    }

    fn in_history(row: &Value) -> Ended {
        let round = Round::read(&row["betAmount"], &row["openedCells"]);
        Ended { id: row["gameId"].clone(), round, win: cents(&row["win"]) }
    }
}

impl Miner {
    pub(super) fn new(purse: Purse, random: StdRng) -> Miner {
        Miner { purse, random, socket: None, round: None, ended: Vec::new(), unanswered: None }
    }

    pub fn next_move(&self) -> Move {
        match &self.round {
            None => Move::Play,
            Some(round) if round.opened.len() < LADDER.len() => Move::Step,
            Some(_) => Move::Payout,
        }
    }

    pub async fn act(&mut self) -> Result<(), Setback> {
        let (call, argument) = match &self.round {
            None => {
                let stake = self.random.random_range(1..=2000);
                (Call::Play(stake), play(amount(stake), MINES))
            }
            Some(round) if round.opened.len() < LADDER.len() => {
                let cell = round.opened.len() as u8 * 12 + self.random.random_range(1..=12);
                (Call::Step(cell), step(cell))
            }
            Some(_) => (Call::Payout, json!({"action": "payout"})),
        };
        self.unanswered = Some(call);
        let state = self.call(argument).await?;
        self.unanswered = None;
        if let Some(error) = state.get("error") {
            return Err(Setback::refusal(error));
        }
        self.record(
            call,
            Round::open_in(&state),
            (state["isFinished"] == true).then(|| Ended::in_state(&state)),
        );
        Ok(())
    }

    pub async fn check(&mut self, api: &Api) {
        self.socket = Some(MinesClient::open(api, &self.purse.player.token).await.unwrap().socket);
        let open = Round::open_in(&self.call(json!({"action": "get-game-state"})).await.unwrap());
        let mut history = self.history(self.ended.len() + 1).await;
        if let Some(call) = self.unanswered.take() {
            let is_news = history.first() != self.ended.last();
            if is_news || open != self.round {
                self.record(call, open.clone(), history.first().filter(|_| is_news).cloned());
            }
        }
        assert_eq!(open, self.round);
        history.truncate(self.ended.len().max(1));
        history.reverse();
        assert_eq!(history, self.ended);
        assert_eq!(self.purse.stored(api).await, self.purse.expected);
        self.ended = history.pop().into_iter().collect();
    }

    /// Works out what `call` does, and requires the server's account of it to agree.
    fn record(&mut self, call: Call, open: Option<Round>, ended: Option<Ended>) {
        let (round, win) = match (call, self.round.take()) {
            (Call::Play(stake), None) => {
                self.purse.expected -= stake;
                (Round { stake, opened: Vec::new() }, None)
            }
            (Call::Step(cell), Some(mut round)) => {
                round.opened.push(cell);
                (round, ended.is_some().then_some(0))
            }
            (Call::Payout, Some(round)) => {
                let win = round.stake * LADDER[round.opened.len() - 1] / 100;
                (round, Some(win))
            }
            other => unreachable!("{other:?}"),
        };
        self.purse.expected += win.unwrap_or(0);
        assert_eq!(ended.as_ref().map(|ended| (&ended.round, ended.win)), win.map(|win| (&round, win)));
        assert_eq!(open, win.is_none().then_some(round));
        self.round = open;
        self.ended.extend(ended);
    }

    /// Newest first.
    async fn history(&mut self, wanted: usize) -> Vec<Ended> {
        let mut rows: Vec<Ended> = Vec::new();
        while rows.len() < wanted {
            let payload = json!({"limit": wanted - rows.len(), "before": rows.last().map(|row| &row.id)});
            let page = self.call(json!({"action": "get-game-history", "payload": payload})).await.unwrap();
            let Some(page) = page.as_array().filter(|page| !page.is_empty()) else { break };
            rows.extend(page.iter().map(Ended::in_history));
        }
        rows
    }

    async fn call(&mut self, argument: Value) -> Result<Value, Setback> {
        let socket = self.socket.as_mut().unwrap();
        link::send(socket, format!("421{}", json!(["gameService", argument]))).await?;
        loop {
            let frame = link::receive(socket).await?;
            if let Some(ack) = frame.strip_prefix("431") {
                return Ok(serde_json::from_str::<Value>(ack).unwrap()[0].take());
            } else if frame == "2" {
                link::send(socket, "3").await?;
            }
        }
    }
}
