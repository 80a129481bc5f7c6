//! Recomputes everything the wallet stores from the transfers alone.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use croupier_rules::money::Money;
use diesel::connection::DefaultLoadingMode;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Bool, Nullable, Text};
use rust_decimal::Decimal;

use super::accounts::CASINO_ACCOUNTS;
use super::callbacks::{self, Holder};
use super::ledger::Entries;
use super::revenue::{QUARTER_HOUR_MS, Takings};
use super::stakes::{Ending, opening_entries};
use crate::audit::Findings;
use crate::storage::cached;

#[derive(Queryable)]
struct Account {
    id: i64,
    kind: String,
    player: Option<String>,
    currency: String,
    decimals: i64,
    balance: i64,
    last_transfer_id: Option<i64>,
}

impl Account {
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

/// What the transfers say of one account.
#[derive(Default)]
struct Recomputed {
    balance: i128,
    last_transfer_id: Option<i64>,
}

pub(crate) fn check(db: &mut SqliteConnection, findings: &mut Findings) -> QueryResult<()> {
    let accounts: Vec<Account> = cached!(
        "SELECT a.id, a.kind, p.external_id, a.currency, coalesce(c.decimals, 0), a.balance, a.last_transfer_id
         FROM accounts a LEFT JOIN players p ON p.id = a.player_id LEFT JOIN currencies c ON c.code = a.currency
         ORDER BY a.id"
    )
    .returning::<(BigInt, Text, Nullable<Text>, Text, BigInt, BigInt, Nullable<BigInt>)>()
    .load(db)?;
    findings.checked("accounts", accounts.len() as u64);
    let mut recomputed = replay_transfers(db, &accounts, findings)?;
    let in_play = check_stakes(db, findings)?;
    for account in &accounts {
        let Recomputed { balance, last_transfer_id } = recomputed.remove(&account.id).unwrap_or_default();
        let stored = account.figure(account.balance.into());
        if balance != i128::from(account.balance) {
            findings.differs(format!(
                "{} holds {stored}, but its entries add up to {}",
                account.name(),
                account.figure(balance)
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
    callbacks::audit::check(db, findings)?;
    check_keys(db, findings)
}

fn replay_transfers(
    db: &mut SqliteConnection,
    accounts: &[Account],
    findings: &mut Findings,
) -> QueryResult<HashMap<i64, Recomputed>> {
    use super::schema::transfers::dsl::*;
    let by_id: HashMap<i64, &Account> = accounts.iter().map(|account| (account.id, account)).collect();
    let of_the_casino: HashMap<(&str, &str), i64> = accounts
        .iter()
        .filter(|account| account.player.is_none())
        .map(|account| ((&*account.currency, &*account.kind), account.id))
        .collect();
    let mut recomputed = HashMap::<i64, Recomputed>::new();
    let rows = transfers.order(id).select((
        id,
        account_id,
        (player, escrow, house, bonus, cashier),
        balance_after,
        previous_id,
    ));
    for row in rows.load_iter::<(i64, i64, Entries, Option<i64>, Option<i64>), DefaultLoadingMode>(db)? {
        let (transfer, owner, entries, stored_balance, previous) = row?;
        findings.checked("transfers", 1);
        let Some(account) = by_id.get(&owner) else {
            findings.differs(format!("transfer {transfer} names account {owner}, which does not exist"));
            continue;
        };
        let mut sum = i128::from(entries.player);
        for (casino_kind, amount) in CASINO_ACCOUNTS.into_iter().zip(entries.of_the_casino()) {
            sum += i128::from(amount);
            match of_the_casino.get(&(&*account.currency, casino_kind)) {
                Some(&casino_account) => {
                    recomputed.entry(casino_account).or_default().balance += i128::from(amount)
                }
                None => findings.differs(format!(
                    "transfer {transfer}: there is no {} {casino_kind} account",
                    account.currency
                )),
            }
        }
        if sum != 0 {
            findings.differs(format!(
                "the entries of transfer {transfer} add up to {}, not zero",
                account.figure(sum)
            ));
        }
        let running = recomputed.entry(owner).or_default();
        running.balance += i128::from(entries.player);
        if stored_balance.is_none() && entries.player == 0 {
            continue;
        }
        if stored_balance.map(i128::from) != Some(running.balance) || previous != running.last_transfer_id {
            findings.differs(format!(
                "transfer {transfer} does not follow from the one before it in {}",
                account.name()
            ));
        }
        running.last_transfer_id = Some(transfer);
    }
    Ok(recomputed)
}

#[derive(Queryable)]
struct StakeRow {
    id: i64,
    game: String,
    currency: String,
    amount: i64,
    free: bool,
    by_operator: bool,
    return_basis_points: i64,
    status: String,
    payout: i64,
    closed_at: Option<i64>,
    owner_matches: bool,
    opening: Option<Entries>,
    closing: Option<Entries>,
}

type RevenueKey = (i64, String, String, i64);

/// Holds each stake against its two transfers, and the revenue sums against the stakes. Returns what is
/// still in play in each currency.
fn check_stakes(db: &mut SqliteConnection, findings: &mut Findings) -> QueryResult<HashMap<String, i128>> {
    type Legs = Nullable<(BigInt, BigInt, BigInt, BigInt, BigInt)>;
    let rows = cached!(
        "SELECT s.id, s.game, s.currency, s.amount, s.bonus_id IS NOT NULL, s.holder = 'operator',
                s.return_basis_points, s.status, coalesce(s.payout, 0), s.closed_at,
                a.player_id IS s.player_id AND a.currency IS s.currency AND o.account_id IS s.account_id
                    AND coalesce(c.account_id, s.account_id) IS s.account_id,
                o.player, o.escrow, o.house, o.bonus, o.cashier, c.player, c.escrow, c.house, c.bonus, c.cashier
         FROM stakes s
         LEFT JOIN accounts a ON a.id = s.account_id
         LEFT JOIN transfers o ON o.stake_id = s.id AND o.escrow >= 0
         LEFT JOIN transfers c ON c.stake_id = s.id AND c.escrow < 0"
    )
    .returning::<(BigInt, Text, Text, BigInt, Bool, Bool, BigInt, Text, BigInt, Nullable<BigInt>, Bool, Legs, Legs)>();
    let mut in_play = HashMap::<String, i128>::new();
    let mut takings = BTreeMap::<RevenueKey, Takings>::new();
    for row in rows.load_iter::<StakeRow, DefaultLoadingMode>(db)? {
        let stake = row?;
        findings.checked("stakes", 1);
        let (amount, holder) = (Money(stake.amount), Holder::stored(stake.by_operator));
        let ending = Ending::stored(&stake.status, Money(stake.payout));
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
        match ending.zip(stake.closed_at) {
            None => *in_play.entry(stake.currency).or_default() += i128::from(stake.amount),
            Some((ending, closed_at)) => {
                if let Some(more) = Takings::of(ending, amount, stake.free) {
                    let key = (
                        closed_at.div_euclid(QUARTER_HOUR_MS),
                        stake.game,
                        stake.currency,
                        stake.return_basis_points,
                    );
                    takings.entry(key).or_default().add(more);
                }
            }
        }
    }
    check_revenue(db, &takings, findings)?;
    Ok(in_play)
}

fn check_revenue(
    db: &mut SqliteConnection,
    recomputed: &BTreeMap<RevenueKey, Takings>,
    findings: &mut Findings,
) -> QueryResult<()> {
    use super::schema::revenue::dsl::*;
    let rows = revenue.select((
        (quarter_hour, game, currency, return_basis_points),
        (stakes, wins, refunds, bonus_wins, rounds),
    ));
    let stored: BTreeMap<RevenueKey, Takings> = rows.load(db)?.into_iter().collect();
    for key in stored.keys().chain(recomputed.keys()).collect::<BTreeSet<_>>() {
        let [stored, recomputed] =
            [&stored, recomputed].map(|sums| sums.get(key).copied().unwrap_or_default());
        if stored != recomputed {
            findings.differs(format!(
                "revenue {key:?} holds {stored:?}, but the stakes add up to {recomputed:?}"
            ));
        }
    }
    Ok(())
}

fn check_keys(db: &mut SqliteConnection, findings: &mut Findings) -> QueryResult<()> {
    let unexplained: Vec<i64> = cached!(
        "SELECT id FROM transfers t
         WHERE NOT EXISTS (SELECT 1 FROM stakes WHERE id = t.stake_id)
           AND NOT EXISTS (SELECT 1 FROM cashier_orders WHERE transfer_id = t.id)"
    )
    .returning::<BigInt>()
    .load(db)?;
    for id in unexplained {
        findings.differs(format!("transfer {id} belongs to no stake and no cashier order"));
    }
    Ok(())
}
