//! Checks a database against itself: balances against the ledger, and each game's results against their seeds.

use std::collections::BTreeMap;
use std::path::Path;

use croupier_ledger::audit::{Audit, Findings, Ids, LedgerAudit, RowAudit, STAKES};
use croupier_ledger::sql;
use croupier_ledger::storage::{self, Db, OpenError};
use diesel::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::kit::{About, Games};

/// How far an audit has come, and the sums of all that it has passed.
#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    epoch: String,
    parts: BTreeMap<String, Value>,
}

impl Progress {
    /// Audits what is new in this database, or in a later copy of it, and holds the totals against all of it. It is
    /// safe beside a running server. After an error or a difference, the progress is of no further use.
    ///
    /// # Errors
    /// The database is missing or cannot be read.
    pub fn resume(&mut self, database: &Path, games: &Games) -> Result<Findings, OpenError> {
        let (mut db, mut findings) = (storage::open_for_reading(database)?, Findings::default());
        let epoch = storage::epoch(&mut db)?;
        if epoch != self.epoch {
            *self = Progress { epoch, ..Progress::default() };
        }
        let mut saved = |name: &str| self.parts.remove(name).unwrap_or_default();
        let abouts: Vec<About> = games.iter().map(|game| game.about()).collect();
        let placed = RowAudit::resume(
            saved("stakes"),
            STAKES,
            move |db: &mut Db, ids: &Ids, findings: &mut Findings| {
                abouts.iter().try_for_each(|about| check_stakes(db, about, ids, findings))
            },
        );
        let mut parts: Vec<(String, Box<dyn Audit>)> = vec![
            ("ledger".into(), Box::new(LedgerAudit::resume(saved("ledger")))),
            ("stakes".into(), Box::new(placed)),
        ];
        for game in games.iter() {
            let name = format!("game {}", game.about().scope.id);
            let audit = game.audit(saved(&name));
            parts.push((name, audit));
        }
        while db.transaction(|db| advance(&mut parts, db, &mut findings))? {}
        db.transaction(|db| {
            while advance(&mut parts, db, &mut findings)? {}
            parts.iter_mut().try_for_each(|(_, part)| part.finish(db, &mut findings))
        })?;
        self.parts = parts.into_iter().map(|(name, part)| (name, part.save())).collect();
        Ok(findings)
    }
}

/// Takes a piece of each part. Returns whether more may follow.
fn advance(
    parts: &mut [(String, Box<dyn Audit>)],
    db: &mut Db,
    findings: &mut Findings,
) -> QueryResult<bool> {
    parts.iter_mut().try_fold(false, |more, (_, part)| Ok(part.advance(db, findings)? || more))
}

/// Each confirmed stake must be known to its game, and be of rules that the game can replay.
fn check_stakes(db: &mut Db, game: &About, stakes: &Ids, findings: &mut Findings) -> QueryResult<()> {
    let About { scope, stakes_table, rules_version, .. } = *game;
    let query = format!(
        "SELECT id, rules_version > ? AS is_newer FROM stakes s
         WHERE id IN (SELECT value FROM json_each(?)) AND game = ? AND status NOT IN ('reserved', 'void')
           AND (is_newer OR NOT EXISTS (SELECT 1 FROM {stakes_table} WHERE stake_id = s.id))"
    );
    let strays = sql!(&query, rules_version, &stakes.0, scope.id);
    for (id, is_newer) in strays.load::<(i64, bool)>(db)? {
        let flaw = if is_newer {
            "was played under newer rules than this version has"
        } else {
            "belongs to no round"
        };
        findings.differs(format!("stake {id} of {} {flaw}", scope.id));
    }
    Ok(())
}
