//! Any game's round: its story, and calling it off.

use croupier_ledger::{Author, StakeId, Transaction, WalletError};

use crate::Services;
use crate::kit::{RoundKey, Story, VoidOrder};

impl Services {
    /// `None` if the game has no such round, or is not one of this server's.
    pub async fn story(&self, game: String, round: RoundKey) -> Result<Option<Story>, WalletError> {
        let (games, now) = (self.games.clone(), self.clock.now());
        self.readers
            .read(move |db| games.get(&game).map_or(Ok(None), |game| game.story(db, round, now)))
            .await
    }

    /// Each transaction with the id by which its game's page knows its round.
    ///
    /// # Errors
    /// The read fails.
    pub async fn with_round_ids(
        &self,
        transactions: Vec<Transaction>,
    ) -> Result<Vec<(Transaction, Option<String>)>, WalletError> {
        let games = self.games.clone();
        let read = self.readers.read(move |db| {
            let with_id =
                |row: Transaction| match row.game.as_deref().and_then(|id| games.get(id)).zip(row.stake) {
                    Some((game, stake)) => Ok((row, game.round_id(db, stake)?)),
                    None => Ok((row, None)),
                };
            transactions.into_iter().map(with_id).collect()
        });
        read.await
    }

    /// `kind` is `round`, with a stake's id, or what a game calls its shared rounds.
    ///
    /// # Errors
    /// [`WalletError::Stale`] unless that names an open round.
    pub async fn void(&self, kind: &str, id: String, author: Author) -> Result<(), WalletError> {
        let (game, round) = match (self.games.with_shared_round(kind), id.parse().map(StakeId)) {
            (Some(game), _) => (game, RoundKey::Shared { id, after: None }),
            (None, Ok(stake)) if kind == "round" => {
                let found = self.stake_records(vec![stake]).await?.pop();
                (
                    found.and_then(|it| self.games.get(&it.game)).ok_or(WalletError::Stale)?,
                    RoundKey::Stake(stake),
                )
            }
            (None, _) => return Err(WalletError::Stale),
        };
        // The game spells the id as its story does, so that the two find each other in the change log.
        let story = self.story(game.about().scope.id.to_owned(), round.clone()).await?;
        let id = match (&round, story.ok_or(WalletError::Stale)?.shared_id) {
            (RoundKey::Stake(stake), None) => stake.0.to_string(),
            (RoundKey::Shared { .. }, Some(id)) => id,
            _ => return Err(WalletError::Stale),
        };
        game.void(&self.kit_of(game), round, VoidOrder { author, subject: format!("{kind}:{id}") }).await
    }
}
