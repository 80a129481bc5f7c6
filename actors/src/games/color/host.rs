//! Colour prediction as the host sees it.

use croupier_ledger::audit::{Audit, RowAudit};
use croupier_ledger::runtime::Behavior;
use croupier_ledger::runtime::{Registry, Seeds};
use croupier_ledger::storage::{Db, GameScope};
use croupier_ledger::{GameTx, Kit, StakeId, WalletError, sql};
use croupier_rules::color::DrawMode;
use croupier_rules::money::Currency;
use croupier_rules::time::Timestamp;
use diesel::prelude::*;
use diesel::sql_types::Text;
use diesel_migrations::EmbeddedMigrations;
use futures_util::future::BoxFuture;
use serde_json::Value;

use super::clock::{ClockActor, Message};
use super::{CLOCK, ColorGame, RULES_VERSION, audit, periods, settings, settlement, slots, story, turnover};
use crate::kit::{About, ActorKind, Game, HostChange, Matches, RoundKey, Story, VoidOrder};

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
            let now = kit.clock.now();
            kit.wallet.submit(move |tx| turnover::close_due(tx, now)).await?;
            settlement::pay_all(&kit.wallet).await
        })
    }

    /// No id of a slot that has begun by now will be used.
    fn after_restore(
        &self,
        tx: &mut GameTx,
        _: &dyn Seeds,
    ) -> Result<Vec<(&'static str, usize)>, WalletError> {
        let now = tx.now();
        slots::note_restore(tx.db(), now)?;
        Ok(vec![("Colour periods refunded", turnover::void_latest(tx)?.iter().count())])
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
                turnover::void_latest(tx)?.filter(|voided| *voided == id).ok_or(WalletError::Stale)?;
                tx.after_commit(move || reload_clock(&registry));
                order.record(tx)
            });
            void.await
        })
    }

    fn notice(&self, kit: &Kit, change: HostChange) {
        if let HostChange::Pauses = change {
            reload_clock(&kit.registry);
        }
    }

    fn audit(&self, saved: Value) -> Box<dyn Audit> {
        Box::new(RowAudit::resume(saved, audit::PERIODS, audit::check_periods))
    }

    fn find(&self, db: &mut Db, _: &str, id: &str) -> QueryResult<Matches> {
        Ok(Matches { round: periods::named(db, id)?.map(|row| row.period_id), seats: Vec::new() })
    }

    fn story(&self, db: &mut Db, round: RoundKey, now: Timestamp) -> QueryResult<Option<Story>> {
        story::tell(db, round, now).optional()
    }

    fn round_id(&self, db: &mut Db, stake: StakeId) -> QueryResult<Option<String>> {
        sql!("SELECT p.period_id FROM color_bets b JOIN color_periods p ON p.id = b.period WHERE b.stake_id = ?", stake)
            .returning::<Text>()
            .get_result(db)
            .optional()
    }

    fn warnings(&self, db: &mut Db, now: Timestamp) -> QueryResult<Vec<String>> {
        let (color, mut warnings) = (settings::read(db, self.currency)?, Vec::new());
        let currency = color.denomination.currency;
        if currency != Currency::DEMO && color.settings.draw_mode == DrawMode::LowestTotal {
            warnings.push(format!(
            "Colour prediction takes real money ({currency}) under the lowest-total rule. The colour with the least \
                 money on it wins, so the stakes decide the result and a player alone at the table always loses. Gaming \
                 standards forbid such a rule. Switch the draw to random under Controls."
        ));
        }
        // The settings are those of the next period.
        if warnings.is_empty()
            && let Some(period) = periods::latest(db)?.map(|row| row.public()).transpose()?
            && period.denomination.currency != Currency::DEMO
            && period.draw_mode == DrawMode::LowestTotal
        {
            warnings.push(
                "Colour prediction takes real money under the lowest-total rule until this period ends."
                    .into(),
            );
        }
        if color.limits().is_none() {
            warnings.push(format!(
                "Colour prediction takes no bets until its limits are saved in {currency}, under Controls."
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

fn reload_clock(registry: &Registry) {
    if let Some(clock) = registry.get::<ClockActor>(CLOCK) {
        clock.notify(Message::Reload);
    }
}
