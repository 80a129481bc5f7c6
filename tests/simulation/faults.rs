//! A connection of the simulation's own: it sees only what is committed, and it makes writes fail.

use std::path::Path;

use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use diesel::sql_types::Text;

pub const LEDGER_WRITES: [&str; 3] =
    ["INSERT ON transfers", "UPDATE ON stakes", "UPDATE OF last_transfer_id ON accounts"];
pub const TABLE_WRITES: [&str; 2] = ["INSERT ON monopoly_moves", "UPDATE ON monopoly_seats"];
const OTHER_WRITES: [&str; 8] = [
    "INSERT ON mines_rounds",
    "UPDATE ON mines_rounds",
    "UPDATE OF available ON bonuses",
    "INSERT ON color_bets",
    "INSERT ON color_periods",
    "UPDATE ON color_periods",
    "INSERT ON monopoly_seats",
    "UPDATE OF ending ON monopoly_tables",
];

/// The writes that can be made to fail. Most lie in the middle of a job, after money has moved.
pub fn all_writes() -> Vec<&'static str> {
    [&LEDGER_WRITES[..], &TABLE_WRITES, &OTHER_WRITES].concat()
}

/// How much a failing write takes with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Job,
    Batch,
    /// Every job runs, and then `COMMIT` fails.
    Commit,
}

pub struct Database(SqliteConnection);

impl Database {
    pub fn open(path: &Path) -> Database {
        let mut db = SqliteConnection::establish(path.to_str().unwrap()).unwrap();
        db.batch_execute("PRAGMA busy_timeout = 30000; PRAGMA synchronous = OFF").unwrap();
        Database(db)
    }

    pub fn install_triggers(&mut self) {
        self.run(
            "CREATE TABLE faults (write TEXT, reach TEXT);
             CREATE TABLE dangling (id REFERENCES players DEFERRABLE INITIALLY DEFERRED)",
        );
        for (number, write) in all_writes().iter().enumerate() {
            self.run(&format!(
                "CREATE TRIGGER fault_{number} AFTER {write}
                 WHEN EXISTS (SELECT 1 FROM faults WHERE write = '{write}') BEGIN
                     SELECT RAISE(ABORT, 'fault') FROM faults WHERE reach = 'Job';
                     SELECT RAISE(ROLLBACK, 'fault') FROM faults WHERE reach = 'Batch';
                     INSERT INTO dangling VALUES (-1);
                 END"
            ));
        }
    }

    pub fn fail(&mut self, write: &str, reach: Reach) {
        self.run(&format!("INSERT INTO faults VALUES ('{write}', '{reach:?}')"));
    }

    pub fn mend(&mut self) {
        self.run("DELETE FROM faults");
    }

    /// Every player's account and every escrow that is not empty, in the words of the model's books.
    pub fn balances(&mut self) -> Vec<String> {
        self.sorted(
            "coalesce(external_id, kind) || ' ' || currency || ' ' || balance",
            "accounts LEFT JOIN players ON players.id = player_id
             WHERE accounts.kind IN ('player', 'escrow') AND balance <> 0",
        )
    }

    /// Every stake that was not given back, in the words of the model's books.
    pub fn settlements(&mut self) -> Vec<String> {
        self.sorted(
            "concat_ws(' ', external_id, currency, game, amount, payout)",
            "stakes JOIN players ON players.id = player_id WHERE status <> 'refunded'",
        )
    }

    fn sorted(&mut self, line: &str, rows: &str) -> Vec<String> {
        let query = format!("(SELECT coalesce(group_concat({line}, char(10)), '') FROM {rows})");
        let text: String = diesel::select(diesel::dsl::sql::<Text>(&query)).get_result(&mut self.0).unwrap();
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        lines.sort();
        lines
    }

    fn run(&mut self, statements: &str) {
        self.0.batch_execute(statements).unwrap();
    }
}
