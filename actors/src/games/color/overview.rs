//! Every table as it is set up, and what its open period could cost the house.

use croupier_ledger::Catalog;
use croupier_ledger::storage::Db;
use croupier_rules::color::{Color, DrawMode, DrawnSettings};
use croupier_rules::money::{Currency, Denomination, Money};
use diesel::QueryResult;

use super::tables::{self, Exposure};
use super::{TableId, periods, settings};

pub struct TableOverview {
    pub id: TableId,
    /// What the next period opens with.
    pub settings: DrawnSettings,
    pub draw_mode: DrawMode,
    pub enabled: bool,
    pub currencies: Vec<Currency>,
    /// Empty unless the draw is random, in the latest period or the next.
    pub risks: Vec<Risk>,
    /// Each currency's that staff have set, in force or not, as a decimal.
    pub ceilings: Vec<(String, String)>,
}

pub struct Risk {
    pub denomination: Denomination,
    pub ceiling: Money,
    pub is_ceiling_set: bool,
    /// If the worst colour for the house wins.
    pub loss: Money,
}

/// `classic` comes first.
pub(super) fn read(
    db: &mut Db,
    classic_currency: Currency,
    catalog: &Catalog,
) -> QueryResult<Vec<TableOverview>> {
    let classic = settings::read(db, classic_currency)?.settings;
    let mut all = vec![TableOverview {
        id: TableId::classic(),
        settings: classic.timing_and_odds(),
        draw_mode: classic.draw_mode,
        enabled: true,
        currencies: vec![classic_currency],
        risks: Vec::new(),
        ceilings: Vec::new(),
    }];
    all.extend(tables::drawn(db)?.into_iter().map(|table| TableOverview {
        id: table.id,
        settings: table.settings,
        draw_mode: DrawMode::Random,
        enabled: table.enabled,
        currencies: catalog.all_enabled().map(|terms| terms.denomination.currency).collect(),
        risks: Vec::new(),
        ceilings: Vec::new(),
    }));
    for table in &mut all {
        table.ceilings = tables::ceilings(db, &table.id)?;
        let latest = periods::latest(db, &table.id)?.map(|row| row.public()).transpose()?;
        if table.draw_mode != DrawMode::Random
            && latest.as_ref().is_none_or(|it| it.draw_mode != DrawMode::Random)
        {
            continue;
        }
        let (period, multiplier) =
            latest.map_or((0, table.settings.multiplier), |period| (period.id, period.multiplier));
        for terms in table.currencies.iter().filter_map(|currency| catalog.terms.get(currency)) {
            let Exposure { ceiling, is_ceiling_set, totals } = Exposure::read(db, &table.id, period, terms)?;
            let loss = Color::ALL
                .into_iter()
                .fold(Money::ZERO, |worst, color| worst.max(totals.house_loss(color, multiplier)));
            table.risks.push(Risk { denomination: terms.denomination, ceiling, is_ceiling_set, loss });
        }
    }
    Ok(all)
}
