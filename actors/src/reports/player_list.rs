//! The players' accounts, in pages. A page looks through them all, since an index on a balance would cost every bet.

use croupier_ledger::storage::Db;
use croupier_ledger::{Player, PlayerId, WalletError, row, sql};
use croupier_rules::money::Currency;

use crate::Services;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlayerOrder {
    LastPlay,
    Balance,
    NetResult,
}

row! {
    /// A row's place in one order.
    #[derive(Clone, Copy)]
    pub struct ListCursor {
        pub key: i64,
        pub account: i64,
    }
}

pub struct PlayerFilter {
    pub order: PlayerOrder,
    pub is_ascending: bool,
    pub currency: Option<Currency>,
    pub blocked: Option<bool>,
    pub excluded: Option<bool>,
    /// Part of an id or a nickname.
    pub text: Option<String>,
    pub after: Option<ListCursor>,
}

row! {
    pub struct ListedAccount {
        pub cursor: ListCursor,
        pub currency: Currency,
        /// In minor units, like the next.
        pub balance: i64,
        pub net_result: i64,
        pub played_at: Option<i64>,
        pub excluded: bool,
    }
}

impl Services {
    /// # Errors
    /// The read fails.
    pub async fn list_players(
        &self,
        filter: PlayerFilter,
        limit: u32,
    ) -> Result<Vec<(Player, ListedAccount)>, WalletError> {
        let key = match filter.order {
            PlayerOrder::LastPlay => "coalesce(a.played_at, 0)",
            PlayerOrder::Balance => "coalesce(a.reported_balance, a.balance)",
            PlayerOrder::NetResult => "a.net_result",
        };
        let (sign, now) = (if filter.is_ascending { "-" } else { "" }, self.clock.now());
        let query = format!(
            "SELECT p.id, {sign}{key} AS key, a.id, a.currency, coalesce(a.reported_balance, a.balance), a.net_result,
                    a.played_at,
                    p.protected AND EXISTS (
                        SELECT 1 FROM breaks WHERE player_id = p.id AND kind = 'exclusion' AND until > ?1) AS excluded
             FROM accounts a CROSS JOIN players p ON p.id = a.player_id
             WHERE (?2 IS NULL OR a.currency = ?2) AND (?3 IS NULL OR p.blocked = ?3) AND (?4 IS NULL OR excluded = ?4)
               AND (?5 IS NULL OR instr(fold(p.external_id), fold(?5)) OR instr(fold(p.nickname), fold(?5)))
               AND (?6 IS NULL OR (key, a.id) < (?6, ?7))
             ORDER BY key DESC, a.id DESC LIMIT ?8"
        );
        let read = move |db: &mut Db| {
            let PlayerFilter { currency, blocked, excluded, text, after, .. } = &filter;
            let (key, account) = after.map(|after| (after.key, after.account)).unzip();
            let rows: Vec<(PlayerId, ListedAccount)> =
                sql!(&query, now, currency.as_ref(), *blocked, *excluded, text.as_ref(), key, account, limit)
                    .load(db)?;
            rows.into_iter().map(|(player, account)| Ok((Player::find(db, player)?, account))).collect()
        };
        self.readers.read(read).await
    }
}
