//! Holds the accounts, the stakes and the revenue against the transfers.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use croupier_rules::money::Money;
use diesel::prelude::*;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::calls;
use crate::audit::{Findings, Ids};
use crate::books::revenue::{QUARTER_HOUR_MS, Takings};
use crate::books::{CASINO_ACCOUNTS, Ending, Entries, Holder, opening_entries};
use crate::storage::Db;
use crate::{row, sql};

const TRANSFERS_PER_PIECE: u32 = 1000;

row! {
    struct Account {
        id: i64,
        kind: String,
        player: Option<String>,
        currency: String,
        decimals: i64,
        balance: i64,
        last_transfer_id: Option<i64>,
    }
}

impl Account {
    /// Those with ids from `first` to `last`.
    fn load(db: &mut Db, first: i64, last: i64) -> QueryResult<Vec<Account>> {
        sql!(
            "SELECT a.id, a.kind, p.external_id, a.currency, coalesce(c.decimals, 0), a.balance, a.last_transfer_id
             FROM accounts a LEFT JOIN players p ON p.id = a.player_id LEFT JOIN currencies c ON c.code = a.currency
             WHERE a.id BETWEEN ? AND ? ORDER BY a.id",
            first,
            last
        )
        .load(db)
    }

    fn find(db: &mut Db, id: i64) -> QueryResult<Account> {
        Account::load(db, id, id)?.pop().ok_or(diesel::NotFound)
    }

    fn name(&self) -> String {
        match &self.player {
            Some(player) => format!("account {} ({} of player {player:?})", self.id, self.currency),
            None => format!("account {} ({} {})", self.id, self.currency, self.kind),
        }
    }

    fn figure(&self, minor_units: i128) -> String {
        let decimal = Decimal::try_from_i128_with_scale(minor_units, self.decimals as u32);
        decimal.map_or_else(|_| format!("{minor_units} minor units"), |decimal| decimal.to_string())
    }
}

/// What the transfers say of one player's account.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Recomputed {
    balance: i128,
    last_transfer_id: Option<i64>,
}

row! {
    struct TransferRow {
        id: i64,
        account_id: i64,
        currency: Option<String>,
        entries: Entries,
        balance_after: Option<i64>,
        previous_id: Option<i64>,
        has_cause: bool,
    }
}

row! {
    struct StakeRow {
        id: i64,
        game: String,
        currency: String,
        amount: Money,
        free: bool,
        holder: Holder,
        return_basis_points: i64,
        expectation_gap: i64,
        status: String,
        payout: Money,
        closed_at: Option<i64>,
        owner_matches: bool,
        is_overpaid: bool,
        opening: Option<Entries>,
        closing: Option<Entries>,
    }
}

/// What the transfers and the closed stakes so far add up to.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Sums {
    last_transfer_id: Option<i64>,
    players: HashMap<i64, Recomputed>,
    /// By currency, in the order of [`CASINO_ACCOUNTS`].
    casino: BTreeMap<String, [i128; 4]>,
    revenue: BTreeMap<String, Takings>,
}

fn revenue_key(quarter_hour: i64, game: &str, currency: &str, return_basis_points: i64) -> String {
    format!("{:?}", (quarter_hour, game, currency, return_basis_points))
}

impl Sums {
    /// Takes the next piece of the ledger. Returns whether more may follow.
    pub fn replay_transfers(&mut self, db: &mut Db, findings: &mut Findings) -> QueryResult<bool> {
        let after = self.last_transfer_id.unwrap_or(i64::MIN);
        let piece: Vec<TransferRow> = sql!(
            "SELECT t.id, t.account_id, a.currency, t.player, t.escrow, t.house, t.bonus, t.cashier,
                    t.balance_after, t.previous_id,
                    EXISTS (SELECT 1 FROM stakes WHERE id = t.stake_id)
                        OR EXISTS (SELECT 1 FROM cashier_orders WHERE transfer_id = t.id)
             FROM transfers t LEFT JOIN accounts a ON a.id = t.account_id WHERE t.id > ? ORDER BY t.id LIMIT ?",
            after,
            TRANSFERS_PER_PIECE
        )
        .load(db)?;
        findings.checked("transfers", piece.len() as u64);
        let more = piece.len() == TRANSFERS_PER_PIECE as usize;
        for transfer in piece {
            self.last_transfer_id = Some(transfer.id);
            self.replay(db, transfer, findings)?;
        }
        let through = self.last_transfer_id.filter(|_| more).unwrap_or(i64::MAX);
        calls::check_strays(db, after, through, findings)?;
        Ok(more)
    }

    fn replay(&mut self, db: &mut Db, row: TransferRow, findings: &mut Findings) -> QueryResult<()> {
        let TransferRow { id, account_id, entries, balance_after, .. } = row;
        if !row.has_cause {
            findings.differs(format!("transfer {id} belongs to no stake and no cashier order"));
        }
        let Some(currency) = row.currency else {
            findings.differs(format!("transfer {id} names account {account_id}, which does not exist"));
            return Ok(());
        };
        let mut sum = i128::from(entries.player);
        for (total, amount) in
            self.casino.entry(currency).or_default().iter_mut().zip(entries.of_the_casino())
        {
            sum += i128::from(amount);
            *total += i128::from(amount);
        }
        if sum != 0 {
            let sum = Account::find(db, account_id)?.figure(sum);
            findings.differs(format!("the entries of transfer {id} add up to {sum}, not zero"));
        }
        let running = self.players.entry(account_id).or_default();
        running.balance += i128::from(entries.player);
        if balance_after.is_none() && entries.player == 0 {
            return Ok(());
        }
        if balance_after.map(i128::from) != Some(running.balance)
            || row.previous_id != running.last_transfer_id
        {
            let account = Account::find(db, account_id)?.name();
            findings.differs(format!("transfer {id} does not follow from the one before it in {account}"));
        }
        running.last_transfer_id = Some(id);
        Ok(())
    }

    /// Holds each stake against its two transfers.
    pub fn check_stakes(&mut self, db: &mut Db, stakes: &Ids, findings: &mut Findings) -> QueryResult<()> {
        let rows = sql!(
            "SELECT s.id, s.game, s.currency, s.amount, s.bonus_id IS NOT NULL, s.holder = 'operator',
                    s.return_basis_points, s.expectation_gap, s.status, coalesce(s.payout, 0), s.closed_at,
                    a.player_id IS s.player_id AND a.currency IS s.currency AND o.account_id IS s.account_id
                        AND coalesce(c.account_id, s.account_id) IS s.account_id,
                    s.status = 'settled' AND s.payout > coalesce(s.max_payout, s.payout),
                    o.player, o.escrow, o.house, o.bonus, o.cashier, c.player, c.escrow, c.house, c.bonus, c.cashier
             FROM stakes s
             LEFT JOIN accounts a ON a.id = s.account_id
             LEFT JOIN transfers o ON o.stake_id = s.id AND o.escrow >= 0
             LEFT JOIN transfers c ON c.stake_id = s.id AND c.escrow < 0
             WHERE s.id IN (SELECT value FROM json_each(?))",
            &stakes.0
        );
        for row in rows.load_iter::<StakeRow>(db)? {
            let stake = row?;
            findings.checked("stakes", 1);
            let (amount, holder) = (stake.amount, stake.holder);
            let ending = Ending::stored(&stake.status, stake.payout);
            if !stake.owner_matches
                || stake.opening != Some(opening_entries(amount, stake.free).held_by(holder))
                || stake.closing != ending.map(|ending| ending.entries(amount, stake.free).held_by(holder))
                || stake.closed_at.is_some() != ending.is_some()
            {
                findings.differs(format!(
                    "stake {} ({}, {}) does not match its transfers",
                    stake.id, stake.game, stake.status
                ));
            }
            if stake.is_overpaid {
                findings.differs(format!("stake {} paid more than it could", stake.id));
            }
            if let Some(closed_at) = stake.closed_at
                && let Some(more) =
                    ending.and_then(|ending| Takings::of(ending, amount, stake.free, stake.expectation_gap))
            {
                let quarter_hour = closed_at.div_euclid(QUARTER_HOUR_MS);
                let key = revenue_key(quarter_hour, &stake.game, &stake.currency, stake.return_basis_points);
                self.revenue.entry(key).or_default().add(more);
            }
        }
        calls::check_stakes(db, stakes, findings)
    }

    /// Holds the balances and the revenue against the sums, which must have reached the end of this snapshot.
    pub fn check_totals(&self, db: &mut Db, findings: &mut Findings) -> QueryResult<()> {
        let (accounts, in_play) = (Account::load(db, i64::MIN, i64::MAX)?, in_play(db)?);
        findings.checked("accounts", accounts.len() as u64);
        let mut casino: BTreeMap<(&str, &str), i128> = self
            .casino
            .iter()
            .flat_map(|(currency, sums)| {
                CASINO_ACCOUNTS.map(|kind| (&**currency, kind)).into_iter().zip(*sums)
            })
            .collect();
        for account in &accounts {
            let Recomputed { mut balance, last_transfer_id } =
                self.players.get(&account.id).copied().unwrap_or_default();
            balance += casino.remove(&(&*account.currency, &*account.kind)).unwrap_or(0);
            if balance != i128::from(account.balance) {
                let (stored, entries) = (account.figure(account.balance.into()), account.figure(balance));
                findings.differs(format!(
                    "{} holds {stored}, but its entries add up to {entries}",
                    account.name()
                ));
            }
            if last_transfer_id != account.last_transfer_id {
                findings.differs(format!("{} does not point at its latest transfer", account.name()));
            }
            let staked = in_play.get(&account.currency).copied().unwrap_or(0);
            if account.kind == "escrow" && staked != balance {
                let (entries, staked) = (account.figure(balance), account.figure(staked));
                findings.differs(format!(
                    "{} has entries of {entries}, but the open stakes add up to {staked}",
                    account.name()
                ));
            }
        }
        for (currency, kind) in casino.into_keys() {
            findings.differs(format!("there is no {currency} {kind} account"));
        }
        self.check_revenue(db, findings)
    }

    fn check_revenue(&self, db: &mut Db, findings: &mut Findings) -> QueryResult<()> {
        let rows: Vec<((i64, String, String, i64), Takings)> = sql!(
            "SELECT quarter_hour, game, currency, return_basis_points,
                    stakes, wins, refunds, bonus_wins, rounds, expectation_gap FROM revenue"
        )
        .load(db)?;
        let stored: BTreeMap<String, Takings> = rows
            .into_iter()
            .map(|(key, takings)| (revenue_key(key.0, &key.1, &key.2, key.3), takings))
            .collect();
        for key in stored.keys().chain(self.revenue.keys()).collect::<BTreeSet<_>>() {
            let [stored, recomputed] =
                [&stored, &self.revenue].map(|sums| sums.get(key).copied().unwrap_or_default());
            if stored != recomputed {
                findings.differs(format!(
                    "revenue {key} holds {stored:?}, but the stakes add up to {recomputed:?}"
                ));
            }
        }
        Ok(())
    }
}

/// The open stakes of each currency.
fn in_play(db: &mut Db) -> QueryResult<HashMap<String, i128>> {
    let open = sql!("SELECT currency, amount FROM stakes WHERE closed_at IS NULL");
    let mut sums = HashMap::<String, i128>::new();
    for stake in open.load_iter::<(String, i64)>(db)? {
        let (currency, amount) = stake?;
        *sums.entry(currency).or_default() += i128::from(amount);
    }
    Ok(sums)
}
