//! One actor for each player, so that their rolls take turns with their seed.

use croupier_ledger::runtime::Behavior;
use croupier_ledger::{Kit, PlayerId, StakeRequest, WalletError};
use croupier_rules::fairness::{ClientSeed, ServerSeed};
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::rolls::{self, RollJob, Rolled};

type Reply<T> = oneshot::Sender<Result<T, WalletError>>;

pub enum Message {
    Commitment(Reply<String>),
    Roll { stake: StakeRequest, under: u32, client_seed: ClientSeed, reply: Reply<Rolled> },
}

pub struct DicePlayer {
    kit: Kit,
    id: PlayerId,
    /// `None` until it has been loaded.
    next_seed: Option<ServerSeed>,
}

impl DicePlayer {
    /// Starts the player's actor if need be, and waits for its answer.
    pub async fn ask<T>(
        kit: &Kit,
        id: PlayerId,
        message: impl FnOnce(Reply<T>) -> Message,
    ) -> Result<T, WalletError> {
        let (own_kit, (reply, answer)) = (kit.clone(), oneshot::channel());
        let actor = kit.registry.get_or_start(&id.0.to_string(), move |_| DicePlayer {
            kit: own_kit,
            id,
            next_seed: None,
        });
        actor.request(message(reply)).map_err(|_| WalletError::Busy)?;
        answer.await.map_err(|_| WalletError::Storage)?
    }

    async fn seed(&mut self) -> Result<ServerSeed, WalletError> {
        if let Some(seed) = &self.next_seed {
            return Ok(seed.clone());
        }
        let (id, fresh) = (self.id, self.kit.seeds.server_seed());
        let seed = self.kit.wallet.request(move |tx| rolls::next_seed(tx, id, &fresh)).await?;
        Ok(self.next_seed.insert(seed).clone())
    }

    async fn roll(
        &mut self,
        stake: StakeRequest,
        under: u32,
        client_seed: ClientSeed,
    ) -> Result<Rolled, WalletError> {
        let (server_seed, next_seed) = (self.seed().await?, self.kit.seeds.server_seed());
        let (player, win) = (self.id, stake.max_payout);
        let job = RollJob { player, under, win, client_seed, server_seed, next_seed: next_seed.clone() };
        let rolled = self.kit.wallet.stake(stake, job).await?;
        // State is adopted only once it is on disk.
        self.next_seed = Some(next_seed);
        Ok(rolled)
    }
}

impl Behavior for DicePlayer {
    const KIND: &'static str = "dice_player";
    const CAPACITY: usize = 32;

    type Message = Message;

    async fn handle(&mut self, message: Message) {
        match message {
            Message::Commitment(reply) => _ = reply.send(self.seed().await.map(|seed| seed.commitment())),
            Message::Roll { stake, under, client_seed, reply } => {
                _ = reply.send(self.roll(stake, under, client_seed).await);
            }
        }
    }

    fn rebuild(&mut self) {
        self.next_seed = None;
    }

    fn is_idle(&self) -> bool {
        true
    }

    fn describe(&self) -> Value {
        json!({"hashedServerSeed": self.next_seed.as_ref().map(ServerSeed::commitment)})
    }
}
