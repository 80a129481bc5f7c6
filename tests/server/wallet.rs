//! The wallet through its own interface, on real SQLite.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use croupier_ledger::storage::{Db, GameScope};
use croupier_ledger::{
    AccountKey, CashierError, Ending, GameTx, GameWallet, Order, OrderKind, Pending, PlayerId, Stake,
    StakeId, StakeJob, StakeRequest, Tx, Wallet, WalletError, cached,
};
use croupier_rules::money::{Currency, Money};
use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::support::{Casino, OPERATOR_KEY};

const WELCOME: i64 = 1_000_000;
const TEST: GameScope = GameScope { id: "test", also_writes: &[] };

async fn account(casino: &Casino) -> AccountKey {
    let id =
        casino.get("/api/user/profile", &casino.guest().await.token).await.data()["id"].as_i64().unwrap();
    AccountKey { player: PlayerId(id), currency: Currency::DEMO }
}

fn order(account: AccountKey, key: impl ToString, change: i64) -> Order {
    let kind = if change > 0 { OrderKind::Deposit } else { OrderKind::Withdrawal };
    Order { source: "test", key: key.to_string(), account, kind, amount: Money(change.abs()) }
}

fn stake(account: AccountKey, amount: i64) -> StakeRequest {
    StakeRequest {
        account,
        session: None,
        max_payout: Money(2 * amount),
        rules_version: 1,
        table_id: None,
        amount: Money(amount),
        bonus_id: None,
        return_basis_points: 10_000,
    }
}

pub struct NoGame;

impl StakeJob for NoGame {
    type Output = StakeId;
    type Error = WalletError;

    fn record(self, _: &mut GameTx, stake: &Stake) -> Result<StakeId, WalletError> {
        Ok(stake.id)
    }
}

/// Holds the writer inside a batch, so that what is queued next shares the one after it.
async fn hold(wallet: &Wallet) -> impl AsyncFnOnce() {
    let ((entered, inside), (release, released)) =
        (tokio::sync::oneshot::channel(), std::sync::mpsc::channel::<()>());
    let held = wallet.submit(move |_| {
        _ = entered.send(());
        _ = released.recv();
        Ok::<_, WalletError>(())
    });
    inside.await.unwrap();
    async move || {
        drop(release);
        held.await.unwrap();
    }
}

#[derive(Clone, Copy, Debug)]
enum Operation {
    Cashier { player: usize, key: u32, change: i64 },

    Settle(i64, i64),
    Refund(i64),
}

impl Operation {
    fn random(random: &mut StdRng, stakes: usize) -> Operation {
        let (player, amount) = (random.random_range(0..3), random.random_range(1..WELCOME / 20));
        let stake = stakes as i64 + 1 - random.random_range(0..8);
        match random.random_range(0..4) {
            0 => Operation::Cashier {
                player,
                key: random.random_range(0..20),
                change: [-400_000, 400_000][random.random_range(0..2)],
            },
            1 | 2 => Operation::Settle(stake, amount * random.random_range(-1..4)),
            _ => Operation::Refund(stake),
        }
    }

    fn run(self, tx: &mut Tx, accounts: &[AccountKey]) -> Result<(), CashierError> {
        match self {
            Operation::Cashier { player, key, change } => {
                _ = tx.transfer(&order(accounts[player], key, change))?
            }
            Operation::Settle(id, payout) => {
                tx.for_game(TEST).close(StakeId(id), Ending::Settled(Money(payout)))?
            }
            Operation::Refund(id) => tx.for_game(TEST).close(StakeId(id), Ending::Refunded)?,
        }
        Ok(())
    }
}

/// What the wallet should do, with none of its code.
#[derive(Clone, Default)]
struct Model {
    balances: [i64; 3],
    orders: BTreeMap<u32, (usize, i64)>,
    /// Player, amount and whether it is open.
    stakes: Vec<(usize, i64, bool)>,
}

impl Model {
    fn apply(&mut self, operation: Operation) -> Option<()> {
        let (id, payout) = match operation {
            Operation::Cashier { player, key, change } => {
                return match self.orders.insert(key, (player, change)) {
                    Some(earlier) => (earlier == (player, change)).then_some(()),
                    None => self.credit(player, change),
                };
            }
            Operation::Settle(id, payout) => (id, Some(payout)),
            Operation::Refund(id) => (id, None),
        };
        let stake = self.stakes.get_mut(usize::try_from(id - 1).ok()?).filter(|stake| stake.2)?;
        (0..=2 * stake.1).contains(&payout.unwrap_or(0)).then_some(())?;
        stake.2 = false;
        let (player, back) = (stake.0, payout.unwrap_or(stake.1));
        self.credit(player, back)
    }

    fn credit(&mut self, player: usize, change: i64) -> Option<()> {
        self.balances[player] += change;
        (self.balances[player] >= 0).then_some(())
    }
}

#[tokio::test]
async fn a_refused_job_changes_nothing_and_the_ledger_sums_to_zero() {
    for seed in 0..4 {
        let casino = Casino::start().await;
        let accounts = [account(&casino).await, account(&casino).await, account(&casino).await];
        let (wallet, mut random) = (&casino.services().wallet, StdRng::seed_from_u64(seed));
        let mut model = Model { balances: [WELCOME; 3], ..Model::default() };
        let mut outcomes = [0, 0];
        for _ in 0..20 {
            let mut batch: Vec<(bool, BoxFuture<bool>)> = Vec::new();
            for _ in 0..random.random_range(1..60) {
                let (player, amount) = (random.random_range(0..3), random.random_range(1..WELCOME / 10));
                if random.random_ratio(1, 3) {
                    let accepted = model.balances[player] >= amount;
                    if accepted {
                        model.stakes.push((player, amount, true));
                        model.credit(player, -amount);
                    }
                    let taking = casino.wallet_of(TEST.id).stake(stake(accounts[player], amount), NoGame);
                    batch.push((accepted, taking.map(|taken| taken.is_ok()).boxed()));
                }
                // Two operations in a job, so that a refusal often has a write to undo.
                let job = [(); 2].map(|()| Operation::random(&mut random, model.stakes.len()));
                let mut next = model.clone();
                let accepted = job.iter().all(|&operation| next.apply(operation).is_some());
                if accepted {
                    model = next;
                }
                batch.push((
                    accepted,
                    wallet
                        .request(move |tx| job.iter().try_for_each(|operation| operation.run(tx, &accounts)))
                        .map(|done| done.is_ok())
                        .boxed(),
                ));
            }
            for (accepted, pending) in batch {
                assert_eq!(pending.await, accepted, "seed {seed}");
                outcomes[usize::from(accepted)] += 1;
            }
            for (account, expected) in accounts.into_iter().zip(model.balances) {
                assert_eq!(
                    casino.services().readers.balance(account).await.unwrap().amount,
                    Money(expected),
                    "seed {seed}"
                );
            }
            let in_play: i64 = model.stakes.iter().filter(|stake| stake.2).map(|stake| stake.1).sum();
            assert_eq!(
                casino.number("SELECT balance FROM accounts WHERE kind = 'escrow'"),
                in_play,
                "seed {seed}"
            );
            assert_eq!(casino.number("SELECT sum(balance) FROM accounts"), 0, "seed {seed}");
        }
        assert!(outcomes.iter().all(|&count| count > 30), "seed {seed} tried too little: {outcomes:?}");
    }
}

#[tokio::test]
async fn a_job_that_fails_or_panics_in_the_middle_of_a_batch_takes_no_neighbour_with_it() {
    let casino = Casino::start().await;
    let (account, wallet) = (account(&casino).await, &casino.services().wallet);
    let watch = wallet.watch(account, || {});
    let release = hold(wallet).await;
    let jobs = [1, 20, 300, 4000].map(|amount| {
        let own = wallet.clone();
        let commits_so_far = move || own.stats().commits.load(Ordering::SeqCst);
        wallet.request(move |tx| {
            tx.transfer(&order(account, amount, amount))?;
            assert_ne!(amount, 20, "the test asked for this panic");
            if amount == 300 { Err(CashierError::from(WalletError::Stale)) } else { Ok(commits_so_far()) }
        })
    });
    assert_eq!(watch.latest().version, 0, "nothing is published before its commit");
    release().await;
    let results = join_all(jobs).await;
    assert_eq!(results.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, false, true]);
    assert_eq!(results[0].as_ref().unwrap(), results[3].as_ref().unwrap(), "the four shared a commit");
    assert_eq!(
        (watch.latest().amount, watch.latest()),
        (Money(WELCOME + 4001), casino.services().readers.balance(account).await.unwrap())
    );
}

#[tokio::test]
async fn a_failed_commit_fails_its_whole_batch_and_health_returns_with_the_storage() {
    let casino = Casino::start().await;
    let (account, wallet) = (account(&casino).await, &casino.services().wallet);
    // A deferred constraint fails the COMMIT itself, after every job has run.
    casino.sql(
        "CREATE TABLE fault (id REFERENCES players DEFERRABLE INITIALLY DEFERRED);
         CREATE TRIGGER on_transfer AFTER INSERT ON transfers WHEN new.player = 2 BEGIN INSERT INTO fault VALUES (-1); END;
         CREATE TRIGGER on_probe AFTER UPDATE ON installation BEGIN INSERT INTO fault VALUES (-1); END;",
    );
    let watch = wallet.watch(account, || {});
    let release = hold(wallet).await;
    let jobs = [1, 2, 3].map(|amount| wallet.request(move |tx| tx.transfer(&order(account, amount, amount))));
    release().await;
    assert!(join_all(jobs).await.iter().all(|result| *result == Err(WalletError::Storage.into())));
    assert_eq!(
        (watch.latest().version, casino.services().readers.balance(account).await.unwrap().amount),
        (0, Money(WELCOME))
    );
    casino.get("/healthz", "").await.refused(503, "cannot commit");
    casino.sql("DROP TRIGGER on_probe");
    casino.get("/healthz", "").await.data();
}

#[tokio::test]
async fn a_full_queue_refuses_new_requests_but_takes_settlements() {
    let casino = Casino::start().await;
    let (account, wallet) = (account(&casino).await, &casino.services().wallet);
    let release = hold(wallet).await;
    let filling: Vec<Pending<()>> = (0..8192).map(|_| wallet.request(|_| Ok(()))).collect();
    let refused = wallet.request(move |tx| tx.transfer(&order(account, "refused", 1)));
    assert_eq!(refused.await, Err(WalletError::Busy.into()));
    casino.post("/api/auth/guest", "", "").await.refused(503, "busy");
    // Nobody waits for this one, and it still happens.
    drop(wallet.submit(move |tx| tx.transfer(&order(account, "settlement", 5))));
    release().await;
    assert!(join_all(filling).await.iter().all(Result::is_ok));
    assert_eq!(
        wallet.request(move |tx| Ok::<_, WalletError>(tx.balance(account)?.amount)).await,
        Ok(Money(WELCOME + 5))
    );
    assert_eq!(casino.get("/api/admin/actors/wallet/main", OPERATOR_KEY).await.data()["refusals"], 2);
}

#[tokio::test]
async fn a_game_closes_only_its_own_stakes_and_pays_no_more_than_it_declared() {
    let casino = Casino::start().await;
    let (account, own) = (account(&casino).await, casino.wallet_of("test"));
    let id = own.stake(stake(account, 700), NoGame).await.unwrap();
    let close = |wallet: &GameWallet, ending| wallet.submit(move |tx| tx.close(id, ending));
    assert_eq!(close(&casino.wallet_of("other"), Ending::Refunded).await, Err(WalletError::Stale));
    assert_eq!(close(&own, Ending::Void).await, Err(WalletError::Stale));
    for payout in [1401, -1] {
        assert_eq!(close(&own, Ending::Settled(Money(payout))).await, Err(WalletError::Storage));
    }
    close(&own, Ending::Settled(Money(1400))).await.unwrap();
    assert_eq!(casino.services().readers.balance(account).await.unwrap().amount, Money(WELCOME + 700));
}

#[tokio::test]
async fn sqlite_lets_a_game_write_its_own_tables_and_the_host_none_of_the_ledgers() {
    let casino = Casino::start().await;
    account(&casino).await;
    casino.sql(
        "CREATE TABLE test_notes (note); CREATE TABLE test_traps (note);
         CREATE TRIGGER trap AFTER INSERT ON test_traps BEGIN UPDATE accounts SET balance = 5 WHERE kind = 'player'; END",
    );
    let as_game = async |statement: &'static str| {
        let job = move |tx: &mut GameTx| Ok::<_, WalletError>(tx.db().batch_execute(statement)?);
        casino.wallet_of("test").submit(job).await.is_ok()
    };
    let as_host = async |statement: &'static str| {
        let job = move |tx: &mut Tx| Ok::<_, WalletError>(tx.db().batch_execute(statement)?);
        casino.services().wallet.submit(job).await.is_ok()
    };
    assert!(as_game("INSERT INTO test_notes SELECT balance FROM accounts").await);
    for statement in ["DELETE FROM mines_players", "UPDATE players SET blocked = 0", "DELETE FROM pauses"] {
        assert_eq!((as_game(statement).await, as_host(statement).await), (false, true), "{statement}");
    }
    for statement in [
        "UPDATE accounts SET balance = balance + 1",
        "REPLACE INTO transfers SELECT * FROM transfers",
        "DELETE FROM cashier_orders",
        "INSERT INTO test_traps VALUES (1)",
        "DROP TABLE test_notes",
        "CREATE TEMP TABLE accounts (balance)",
        "PRAGMA writable_schema = ON",
        "ATTACH ':memory:' AS other",
        "COMMIT",
        "RELEASE job",
    ] {
        assert_eq!((as_game(statement).await, as_host(statement).await), (false, false), "{statement}");
    }
}

#[tokio::test]
async fn a_game_cannot_run_a_statement_that_was_prepared_for_the_host() {
    let casino = Casino::start().await;
    let delete =
        |db: &mut Db| Ok::<_, WalletError>(cached!("DELETE FROM players WHERE id = -1").execute(db)?);
    assert_eq!(casino.services().wallet.submit(move |tx| delete(tx.db())).await, Ok(0));
    assert_eq!(casino.wallet_of("test").submit(move |tx| delete(tx.db())).await, Err(WalletError::Storage));
}

#[tokio::test]
async fn the_schema_itself_guards_the_ledger() {
    let casino = Casino::start().await;
    let account = account(&casino).await;
    let id = casino.wallet_of("test").stake(stake(account, 5), NoGame).await.unwrap();
    casino.wallet_of("test").submit(move |tx| tx.close(id, Ending::Refunded)).await.unwrap();
    let append = "INSERT INTO transfers (kind, account_id, stake_id, player, escrow, house, bonus, cashier, created_at) VALUES";
    let edits = [
        ("UPDATE transfers SET player = 1".to_owned(), "append-only"),
        ("DELETE FROM transfers".to_owned(), "append-only"),
        ("REPLACE INTO transfers SELECT * FROM transfers".to_owned(), "append-only"),
        ("REPLACE INTO stakes SELECT * FROM stakes".to_owned(), "append-only"),
        ("UPDATE stakes SET max_payout = 99".to_owned(), "final"),
        ("UPDATE accounts SET balance = -1 WHERE kind = 'player'".to_owned(), "never_overdrawn"),
        ("UPDATE accounts SET balance = 0.5".to_owned(), "cannot store REAL"),
        ("UPDATE stakes SET status = 'open'".to_owned(), "final"),
        (format!("{append} ('deposit', 5, NULL, 1, 0, 0, 0, 0, 0)"), "sums_to_zero"),
        (format!("{append} ('settled', 5, 1, 5, -5, 0, 0, 0, 0)"), "append-only"),
    ];
    for (edit, words) in edits {
        let error = casino.database().batch_execute(&edit).unwrap_err().to_string();
        assert!(error.contains(words), "{edit}: {error}");
    }
}

#[tokio::test]
async fn the_audit_names_an_edited_account_and_both_figures() {
    let edits = [
        (
            "UPDATE accounts SET balance = balance + 1 WHERE kind = 'player'",
            "(USD of player \"p\") holds 12.51, but its entries add up to 12.50",
        ),
        (
            "UPDATE accounts SET balance = 7 WHERE kind = 'escrow'",
            "(USD escrow) holds 0.07, but its entries add up to 0.00",
        ),
        ("DELETE FROM cashier_orders", "transfer 1 belongs to no stake and no cashier order"),
        ("INSERT INTO revenue VALUES (1, 'mines', 'USD', 9500, 1, 0, 0, 0, 1, 0)", "revenue"),
    ];
    for (edit, words) in edits {
        let mut casino = Casino::start().await;
        casino.transfer(&casino.launch("p", "USD").await, "deposit", "12.50").await.data();
        let report = casino.tamper(edit);
        assert!(report.contains(words), "{report}");
    }
}
