//! Colour prediction as the host sees it.

use croupier_ledger::audit::{Audit, RowAudit};
use croupier_ledger::runtime::{Behavior, Seeds};
use croupier_ledger::storage::{Db, GameScope};
use croupier_ledger::{GameTx, Kit, StakeId, WalletError};
use croupier_rules::color::DrawMode;
use croupier_rules::money::Currency;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel_migrations::EmbeddedMigrations;
use futures_util::future::BoxFuture;
use serde_json::Value;

use super::clock::ClockActor;
use super::{
    ColorGame, RULES_VERSION, TableId, audit, periods, settings, settlement, slots, story, tables, turnover,
};
use crate::kit::{
    About, ActorKind, Game, HostChange, Keys, LobbyTerms, Matches, Records, RoundKey, Story, Undone,
    VoidOrder,
};

const RECORDS: &[Records] = &[
    Records {
        name: "colorBets",
        keys: Keys::Stakes,
        // A pending bet's colour is for its owner alone, and staff handle an export.
        export: "SELECT json_object('stakeId', stake_id, 'periodId', period_id, 'clientSeed', b.client_seed,
                                    'color', iif(status IN ('paying', 'completed'), color, NULL), 'winningColor', winning_color)
                 FROM json_each(?1) CROSS JOIN color_bets b ON stake_id = value JOIN color_periods p ON p.id = period",
        // The first seeds of a period are part of its draw.
        erase: &["UPDATE color_bets AS own SET client_seed = NULL
                  WHERE stake_id IN (SELECT value FROM json_each(?1)) AND client_seed IS NOT NULL AND stake_id > (
                      SELECT stake_id FROM color_bets WHERE period = own.period AND client_seed IS NOT NULL
                      ORDER BY stake_id LIMIT 1 OFFSET 2)"],
    },
    Records {
        name: "colorIdempotencyKeys",
        keys: Keys::Player,
        export: "SELECT json_object('key', key, 'stakeId', stake_id) FROM color_bet_keys WHERE player_id = ?1 ->> 0",
        erase: &["DELETE FROM color_bet_keys WHERE player_id = ?1 ->> 0"],
    },
];
const _: () = assert!(croupier_rules::color::PLAYERS_SEEDS == 3, "the erasure keeps that many");

impl Game for ColorGame {
    fn about(&self) -> About {
        About {
            scope: GameScope { id: "color", also_writes: &["game_settings"] },
            rules_version: RULES_VERSION,
            stakes_table: "color_bets",
            shared_round: Some("period"),
            actor_kinds: &[ActorKind { name: ClockActor::KIND, is_per_player: false }],
        }
    }

    fn migrations(&self) -> Option<EmbeddedMigrations> {
        None
    }

    /// Settles every period that ended while the server was down.
    fn recover<'a>(&'a self, kit: &'a Kit) -> BoxFuture<'a, Result<(), WalletError>> {
        Box::pin(async {
            for table in kit.readers.read(tables::ids).await? {
                let (now, to_close) = (kit.clock.now(), table.clone());
                kit.wallet.submit(move |tx| turnover::close_due(tx, &to_close, now)).await?;
                settlement::pay_all(&kit.wallet, table).await?;
            }
            Ok(())
        })
    }

    /// No id of a slot that has begun by now will be used.
    fn after_restore(&self, tx: &mut GameTx, _: &dyn Seeds) -> Result<Vec<Undone>, WalletError> {
        let now = tx.now();
        slots::note_restore(tx.db(), now)?;
        let mut voided = 0;
        for table in tables::ids(tx.db())? {
            voided += turnover::void_latest(tx, &table)?.iter().count();
        }
        Ok(vec![Undone { key: "colorPeriods", label: "Colour periods refunded", count: voided }])
    }

    /// The next period opens on time.
    fn void<'a>(
        &'a self,
        kit: &'a Kit,
        round: RoundKey,
        order: VoidOrder,
    ) -> BoxFuture<'a, Result<(), WalletError>> {
        Box::pin(async move {
            let RoundKey::Shared { id, .. } = round else { return Err(WalletError::Stale) };
            let registry = kit.registry.clone();
            let void = kit.wallet.request(move |tx| {
                let table = periods::named(tx.db(), &id)?.ok_or(WalletError::Stale)?.public()?.table.clone();
                turnover::void_latest(tx, &table)?
                    .filter(|voided| *voided == id)
                    .ok_or(WalletError::Stale)?;
                tx.after_commit(move || ClockActor::reload(&registry, table.clock_id()));
                order.record(tx)
            });
            void.await
        })
    }

    fn notice(&self, kit: &Kit, change: HostChange) {
        if let HostChange::Pauses = change {
            kit.registry.ids(ClockActor::KIND).iter().for_each(|id| ClockActor::reload(&kit.registry, id));
        }
    }

    fn audit(&self, saved: Value) -> Box<dyn Audit> {
        Box::new(RowAudit::resume(saved, audit::PERIODS, audit::check_periods))
    }

    fn find(&self, db: &mut Db, _: &str, id: &str) -> QueryResult<Matches> {
        let mut round = None;
        for table in tables::ids(db)?.iter().rev() {
            round = periods::named(db, &table.qualify(id))?.map(|row| row.name).or(round);
        }
        Ok(Matches { round, seats: Vec::new() })
    }

    fn story(&self, db: &mut Db, round: RoundKey, now: Timestamp) -> QueryResult<Option<Story>> {
        story::tell(db, round, now).optional()
    }

    fn round_id(&self, _: &mut Db, stake: StakeId) -> QueryResult<Option<String>> {
        Ok(Some(stake.0.to_string()))
    }

    fn personal_records(&self) -> &'static [Records] {
        RECORDS
    }

    fn table_fault(&self, db: &mut Db, table: &str) -> QueryResult<Option<String>> {
        let ids: Vec<String> = tables::ids(db)?.iter().map(TableId::to_string).collect();
        Ok((!ids.iter().any(|id| id == table)).then(|| format!("use {}", ids.join(" or "))))
    }

    fn lobby_terms(&self, db: &mut Db) -> QueryResult<LobbyTerms> {
        let open = tables::drawn(db)?.into_iter().filter(|table| table.enabled);
        let (multiplier, only_currency) = match open.min_by_key(|table| table.id.as_str() != "fair") {
            Some(table) => (table.settings.multiplier, None),
            None => (settings::read(db, self.currency)?.settings.multiplier, Some(self.currency)),
        };
        Ok(LobbyTerms { return_basis_points: multiplier.return_basis_points(), only_currency })
    }

    fn warnings(&self, db: &mut Db, now: Timestamp) -> QueryResult<Vec<String>> {
        let (color, mut warnings) = (settings::read(db, self.currency)?, Vec::new());
        let currency = color.denomination.currency;
        if currency != Currency::DEMO && color.settings.draw_mode == DrawMode::LowestTotal {
            warnings.push(format!(
            "Colour prediction takes real money ({currency}) under the lowest-total rule. The colour with the least \
                 money on it wins, so the stakes decide the result and a player alone at the table always loses. Gaming \
                 standards forbid such a rule. Set color.currency to DEMO, since the fair table takes every currency, or switch the draw to random under Controls."
        ));
        }
        // The settings are those of the next period.
        if warnings.is_empty()
            && let Some(period) =
                periods::latest(db, &TableId::classic())?.map(|row| row.public()).transpose()?
            && period.denomination.is_some_and(|only| only.currency != Currency::DEMO)
            && period.draw_mode == DrawMode::LowestTotal
        {
            warnings.push(
                "Colour prediction takes real money under the lowest-total rule until this period ends."
                    .into(),
            );
        }
        if color.limits().is_none() {
            warnings.push(format!(
                "The classic colour table takes no bets until its limits are saved in {currency}, under Controls."
            ));
        }
        if let Some(period) = slots::set_back_from(db, now)? {
            warnings.push(format!(
            "Colour period {period} was opened by a clock that has since been set back. Any bets still open in it \
                 were refunded, and the game goes on at the new time."
        ));
        }
        Ok(warnings)
    }
}
