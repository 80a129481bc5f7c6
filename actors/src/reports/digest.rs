//! Sums for each day, which no bet should wait for. They follow the ledger from behind, in a file of their own that
//! needs no backup: it is made again whenever it is missing or does not match the ledger.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use croupier_ledger::storage::files::{companion, private_file};
use croupier_ledger::storage::{Db, corrupt};
use croupier_ledger::{WalletError, cached, row, sql};
use croupier_rules::time::Timestamp;
use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Double, Text};
use parking_lot::Mutex;
use sha2::{Digest as _, Sha256};

use super::Calendar;
use super::risk::{Spread, WINS_KEPT};
use crate::Services;

const FILE: &str = "reports.db";
const SCHEMA: &str = include_str!("digest.sql");
const TRANSFERS_PER_PIECE: u32 = 10_000;
const CATCH_UP_EVERY: Duration = Duration::from_secs(60);
/// The stakes of a game with shared rounds that end within one such stretch count as one round.
const SHARED_ROUND_MS: i64 = 5000;

/// Cloning it is cheap.
#[derive(Clone)]
pub struct Digest {
    pub(super) services: Services,
    pub calendar: Calendar,
    /// Held while the file is written.
    path: Arc<Mutex<PathBuf>>,
}

row! {
    /// A transfer that ends a stake, or one of the cashier's.
    struct Ended {
        id: i64,
        at: i64,
        stake: Option<Stake>,
    }
}

row! {
    struct Stake {
        currency: String,
        game: String,
        player: i64,
        is_settled: bool,
        is_free: bool,
        amount: i64,
        payout: i64,
        expected: f64,
    }
}

impl Digest {
    pub fn new(services: Services, calendar: Calendar) -> Self {
        let path = Arc::new(Mutex::new(services.readers.database().with_file_name(FILE)));
        Digest { services, calendar, path }
    }

    /// So that a report never has much to catch up with.
    pub async fn keep_up(self) {
        loop {
            tokio::time::sleep(CATCH_UP_EVERY).await;
            // The cause is in the log, and the next try starts where this one stopped.
            _ = self.read(|_, _| Ok::<_, WalletError>(())).await;
        }
    }

    /// Runs `work` with the ledger, and with sums that hold all that has been acknowledged so far.
    pub(super) async fn read<T: Send + 'static, E: From<WalletError> + Send + 'static>(
        &self,
        work: impl FnOnce(&mut Db, &mut SqliteConnection) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E> {
        let digest = self.clone();
        let read = move |ledger: &mut Db| {
            let mut sums = digest.catch_up(ledger).map_err(WalletError::from)?;
            work(ledger, &mut sums)
        };
        self.services.readers.read_at_length(read).await
    }

    fn catch_up(&self, ledger: &mut Db) -> QueryResult<SqliteConnection> {
        let path = self.path.lock();
        let made_for = format!(
            "{} {} {}",
            hex::encode(Sha256::digest(SCHEMA)),
            self.services.epoch,
            self.calendar.name()
        );
        let open = || {
            // SQLite would create it for all to read. No connection is open then, whose locks this would drop.
            if !path.exists() {
                private_file().open(&*path).map_err(corrupt)?;
            }
            let mut sums = SqliteConnection::establish(&path.to_string_lossy()).map_err(corrupt)?;
            sums.batch_execute(
                "PRAGMA busy_timeout = 30000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL",
            )?;
            QueryResult::Ok(sums)
        };
        let found =
            open().and_then(|mut sums| Ok(matches_ledger(&mut sums, ledger, &made_for)?.then_some(sums)));
        let mut sums = match found {
            Ok(Some(sums)) => sums,
            _ => {
                _ = ["-wal", "-shm", ""].map(|suffix| std::fs::remove_file(companion(&path, suffix)));
                let mut sums = open()?;
                sums.batch_execute(SCHEMA)?;
                sql!("INSERT INTO progress VALUES (?, 0, NULL)", &made_for).execute(&mut sums)?;
                sums
            }
        };
        while sums.immediate_transaction(|sums| self.add_piece(ledger, sums))? {}
        Ok(sums)
    }

    /// Returns whether more may follow.
    fn add_piece(&self, ledger: &mut Db, sums: &mut SqliteConnection) -> QueryResult<bool> {
        let through: i64 = sql!("SELECT through FROM progress").get_result(sums)?;
        let piece: Vec<Ended> = sql!(
            "SELECT t.id, t.created_at, s.currency, s.game, s.player_id, s.status = 'settled',
                    iif(s.id IS NULL, NULL, s.bonus_id IS NOT NULL), s.amount, s.payout,
                    (1.0 * s.amount * s.return_basis_points + s.expectation_gap) / 10000
             FROM transfers t LEFT JOIN stakes s ON s.id = t.stake_id AND t.kind <> 'void'
             WHERE t.id > ? AND t.escrow <= 0 ORDER BY t.id LIMIT ?",
            through,
            TRANSFERS_PER_PIECE
        )
        .load(ledger)?;
        let Some(last) = piece.last() else { return Ok(false) };
        let day_of = |ended: &Ended| self.calendar.day_of(Timestamp(ended.at));
        for of_day in piece.chunk_by(|one, next| day_of(one) == day_of(next)) {
            let day = day_of(&of_day[0]);
            sql!(
                "INSERT INTO days VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET last_transfer = excluded.last_transfer",
                day,
                of_day[0].id,
                of_day[of_day.len() - 1].id
            )
            .execute(sums)?;
            let mut lines = BTreeMap::<_, Vec<_>>::new();
            for ended in of_day {
                if let Some(stake) = &ended.stake {
                    lines.entry((&*stake.currency, &*stake.game)).or_default().push((ended, stake));
                }
            }
            for ((currency, game), stakes) in lines {
                let line = DayLine { day, currency, game, stakes };
                let is_shared =
                    self.services.games.get(game).is_some_and(|game| game.about().shared_round.is_some());
                line.add_players(sums)?;
                line.add_spread(sums, is_shared)?;
                line.add_wins(sums)?;
            }
        }
        sql!("UPDATE progress SET through = ?, through_at = ?", last.id, last.at).execute(sums)?;
        Ok(piece.len() == TRANSFERS_PER_PIECE as usize)
    }
}

/// A copy of a running server's folder can hold sums that are ahead of its ledger.
fn matches_ledger(sums: &mut SqliteConnection, ledger: &mut Db, made_for: &str) -> QueryResult<bool> {
    let (through, at): (i64, Option<i64>) =
        sql!("SELECT through, through_at FROM progress WHERE made_for = ?", made_for).get_result(sums)?;
    let stored = sql!("SELECT created_at FROM transfers WHERE id = ?", through);
    Ok(stored.get_result(ledger).optional()? == at)
}

/// The stakes of one game and currency that ended on one day, in that order.
struct DayLine<'a> {
    day: i64,
    currency: &'a str,
    game: &'a str,
    stakes: Vec<(&'a Ended, &'a Stake)>,
}

impl DayLine<'_> {
    /// A refund is neither a stake nor a win, and a free bet's stake was never the player's.
    fn add_players(&self, sums: &mut SqliteConnection) -> QueryResult<()> {
        let mut players = BTreeMap::<i64, [i64; 3]>::new();
        for (_, stake) in &self.stakes {
            let [stakes, wins, rounds] = players.entry(stake.player).or_default();
            *rounds += 1;
            if stake.is_settled {
                *stakes = stakes.saturating_add(if stake.is_free { 0 } else { stake.amount });
                *wins = wins.saturating_add(stake.payout);
            }
        }
        players.into_iter().try_for_each(|(player, [stakes, wins, rounds])| {
            // As in the ledger's revenue, the cast saturates a sum that overflows.
            cached!(
                "INSERT INTO player_days VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
                     stakes = CAST(stakes + excluded.stakes AS INTEGER), wins = CAST(wins + excluded.wins AS INTEGER),
                     rounds = rounds + excluded.rounds",
                self.day, self.currency, self.game, player, stakes, wins, rounds
            )
            .execute(sums)
            .map(drop)
        })
    }

    /// The stakes of a shared round win and lose together, so they are one draw.
    fn add_spread(&self, sums: &mut SqliteConnection, is_shared: bool) -> QueryResult<()> {
        let mut spread = Spread::default();
        let together =
            |one: &Ended, next: &Ended| is_shared && one.at / SHARED_ROUND_MS == next.at / SHARED_ROUND_MS;
        for round in self.stakes.chunk_by(|one, next| together(one.0, next.0)) {
            let played =
                || round.iter().map(|(_, stake)| stake).filter(|stake| stake.is_settled && !stake.is_free);
            spread.add(
                played().map(|stake| stake.payout as f64).sum(),
                played().map(|stake| stake.expected).sum(),
            );
        }
        diesel::sql_query(
            "INSERT INTO spreads VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
                 excess = excess + excluded.excess, excess_squared = excess_squared + excluded.excess_squared,
                 excess_by_payout = excess_by_payout + excluded.excess_by_payout,
                 expected_squared = expected_squared + excluded.expected_squared",
        )
        .bind::<BigInt, _>(self.day)
        .bind::<Text, _>(self.currency)
        .bind::<Text, _>(self.game)
        .bind::<Double, _>(spread.excess)
        .bind::<Double, _>(spread.excess_squared)
        .bind::<Double, _>(spread.excess_by_payout)
        .bind::<Double, _>(spread.expected_squared)
        .execute(sums)
        .map(drop)
    }

    fn add_wins(&self, sums: &mut SqliteConnection) -> QueryResult<()> {
        let is_win =
            |stake: &Stake| stake.is_settled && stake.payout > if stake.is_free { 0 } else { stake.amount };
        let won = self.stakes.iter().filter(|(_, stake)| is_win(stake));
        let mut wins: Vec<(i64, i64)> = won.map(|(ended, stake)| (stake.payout, ended.id)).collect();
        wins.sort_unstable();
        for &(payout, id) in wins.iter().rev().take(WINS_KEPT as usize) {
            cached!("INSERT INTO largest_wins VALUES (?, ?, ?, ?)", self.day, self.currency, payout, id)
                .execute(sums)?;
        }
        sql!(
            "DELETE FROM largest_wins WHERE day = ?1 AND currency = ?2 AND transfer_id NOT IN (
                 SELECT transfer_id FROM largest_wins WHERE day = ?1 AND currency = ?2
                 ORDER BY payout DESC, transfer_id DESC LIMIT ?3)",
            self.day,
            self.currency,
            WINS_KEPT
        )
        .execute(sums)
        .map(drop)
    }
}
