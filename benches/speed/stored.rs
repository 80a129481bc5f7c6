//! Mines on a database with a long past.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use croupier::data_dir::database_path;
use croupier_rules::fairness::ServerSeed;
use croupier_rules::mines::{MinesCount, draw_mines};
use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Bool, Text};
use tempfile::TempDir;

use crate::Options;
use crate::figures::{Figures, milliseconds, percentile_ms};
use crate::mines::{self, PLAYERS};
use crate::player::Player;
use crate::servers::{BINARY, Server, scratch};

const STORED_PLAYERS: usize = 100_000;
const ROUNDS_EACH: usize = 100;
/// A larger database is audited only by hand, since that takes minutes.
const MOST_ROUNDS_TO_AUDIT: usize = 1_000_000;

/// A data folder with the stored rounds, which the scenarios of one run share.
pub struct Past {
    folder: PathBuf,
    pub players: usize,
    _scratch: TempDir,
}

impl Past {
    pub async fn new(options: &Options) -> Past {
        let (scratch, players) = (scratch(), options.size(STORED_PLAYERS));
        let folder = std::path::absolute(options.keep.as_deref().unwrap_or(scratch.path())).unwrap();
        if !database_path(&folder).exists() {
            drop(Server::croupier(&folder, &[]).await);
            fill(&folder, players);
            // The reports' sums are made now, and not beside a measurement.
            Server::croupier(&folder, &[]).await.get("/api/admin/dashboard").await;
        }
        Past { folder, players, _scratch: scratch }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Spread evenly, so that no two players share a page; and others in each pass.
    pub async fn tokens(&self, server: &Server, count: usize, pass: usize) -> Vec<String> {
        server.players((pass..=self.players).step_by(self.players / count).take(count), "USD").await
    }
}

pub async fn run(options: &Options, past: &Past) {
    let (folder, players) = (past.folder(), PLAYERS);
    let mut figures = Figures::default();
    while figures.next_pass(options) {
        let pass = figures.passes_begun();
        figures.add("empty", mines::on_an_empty_database(Path::new(BINARY), players, options.span()).await);
        // The server before it was killed, so this start includes SQLite's recovery.
        let server = Server::croupier(folder, &[]).await;
        let tokens = past.tokens(&server, players, pass).await;
        let mut history_pages = Vec::new();
        for mut player in Player::connect_all(&server, &tokens).await {
            let asked = Instant::now();
            let page = player.call(r#"420["gameService",{"action":"get-game-history"}]"#).await;
            history_pages.push(asked.elapsed());
            assert_eq!(page.matches("gameId").count(), 50);
        }
        figures.add("stored", mines::measure(&server, &tokens, options.span()).await);
        let history = [("history page p50 ms", 50), ("history page p99 ms", 99)];
        figures
            .add("stored", history.map(|(name, percent)| (name, percentile_ms(&mut history_pages, percent))));
        figures.add("stored", [("ready after ms", milliseconds(server.ready_after))]);
    }
    figures.print();
    figures.print_ratio("stored", "empty", "actions/s");
    println!("database: {} MiB", database_path(folder).metadata().unwrap().len() >> 20);
    if past.players * ROUNDS_EACH <= MOST_ROUNDS_TO_AUDIT {
        assert!(Command::new(BINARY).arg("audit").arg("--data-dir").arg(folder).status().unwrap().success());
    }
}

#[diesel::declare_sql_function]
extern "SQL" {
    /// The one cell that a generated round opened: a safe one, or a mine.
    fn opened_cell(server_seed: Text, nonce: BigInt, safe: Bool) -> Binary;
}

/// Writes the rows that playing would have written, in the same order. Playing them would take many minutes.
fn fill(folder: &Path, players: usize) {
    let mut db = SqliteConnection::establish(database_path(folder).to_str().unwrap()).unwrap();
    let choose = |seed: String, nonce: i64, safe: bool| {
        let mines = draw_mines(
            &ServerSeed::from_text(seed),
            "0123456789abcdef",
            nonce as u64,
            MinesCount::new(3).unwrap(),
        );
        Vec::from_iter((1..=25).find(|&cell| mines.iter().any(|mine| mine.position() == cell) != safe))
    };
    opened_cell_utils::register_impl(&mut db, choose).unwrap();
    let script = include_str!("stored.sql")
        .replace(
            ":began",
            &(jiff::Timestamp::now().as_millisecond() - (players * ROUNDS_EACH * 250) as i64).to_string(),
        )
        .replace(":players", &players.to_string())
        .replace(":each", &ROUNDS_EACH.to_string());
    db.batch_execute(&script).unwrap();
    // Otherwise the first checkpoint under load would have all of this to sync.
    std::fs::File::open(database_path(folder)).unwrap().sync_all().unwrap();
}
