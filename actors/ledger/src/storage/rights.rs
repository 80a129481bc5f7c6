//! Who may write what.

use diesel::sqlite::AuthorizerContext;

/// Only the ledger writes these, whatever a game claims and whatever trigger is in the way.
const LEDGER_TABLES: [&str; 16] = [
    "accounts",
    "bonuses",
    "breaks",
    "cashier_orders",
    "currencies",
    "installation",
    "loss_accounts",
    "loss_limits",
    "loss_marks",
    "loss_peaks",
    "revenue",
    "stakes",
    "stakes_set_aside",
    "transfers",
    "wallet_attempts",
    "wallet_calls",
];

/// A game as the ledger knows it.
#[derive(Clone, Copy, Debug)]
pub struct GameScope {
    /// It is stored with each stake. The tables whose names begin with it and `_` are the game's own.
    pub id: &'static str,
    /// Any other `table`, or `table.column`, that it writes.
    pub also_writes: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub(crate) enum Rights {
    Ledger,
    Host,
    Game(GameScope),
    Reader,
}

impl Rights {
    pub(super) fn allow(self, action: &AuthorizerContext) -> bool {
        use AuthorizerContext::*;
        let (table, column, trigger) = match action {
            _ if matches!(self, Rights::Ledger) => return true,
            Read(_) | Select(_) | Function(_) | Recursive(_) => return true,
            Transaction(_) => return matches!(self, Rights::Reader),
            Insert(write) => (write.table, None, write.accessor),
            Update(write) => (write.table, write.column, write.accessor),
            Delete(write) => (write.table, None, write.accessor),
            _ => return false,
        };
        match (self, table.unwrap_or_default()) {
            // Asked when a function such as `json_each` is first used. SQLite itself refuses real writes to it.
            (_, "sqlite_master") => true,
            (_, table) if LEDGER_TABLES.contains(&table) => false,
            (Rights::Game(game), table) => {
                table == "changes" || trigger.is_some() || game.owns(table, column)
            }
            (rights, _) => matches!(rights, Rights::Host),
        }
    }
}

impl GameScope {
    fn owns(self, table: &str, column: Option<&str>) -> bool {
        let is_named = |name: &&str| match name.split_once('.') {
            Some((named, only)) => named == table && column == Some(only),
            None => *name == table,
        };
        table.strip_prefix(self.id).is_some_and(|rest| rest.starts_with('_'))
            || self.also_writes.iter().any(is_named)
    }
}
