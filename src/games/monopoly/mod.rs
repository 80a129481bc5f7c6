//! Monopoly on the wire: the socket at `/`, and the routes that find tables, seats and finished games.

mod history;
#[doc(hidden)]
pub mod incoming;
mod lookup;
mod outgoing;
mod pairs;
mod refusals;
mod socket;
mod verify;
mod views;

use std::num::NonZeroU32;
use std::sync::Arc;

use actix_web::web;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use croupier_actors::games::monopoly::{Monopoly, MonopolyGame};
use croupier_actors::kit::{Fact, Game, fact};
use croupier_ledger::Kit;
use croupier_rules::monopoly::Rake;
use futures_util::future::LocalBoxFuture;
use rust_embed::EmbeddedFile;
use serde_json::{Value, json};

use crate::access::Tokens;
use crate::kit::{Card, EdgeKit, GameEdge, RouteData, StaticFiles};
use crate::settings::{self, Percent, Sections, positive, section};
use crate::transport::{Routes, websocket};

section!(MonopolySettings {
    turn_seconds: NonZeroU32 = positive(60),
    grace_seconds: NonZeroU32 = positive(60),
    max_turns: NonZeroU32 = positive(1000),
    rake_percent: Percent = Percent::ZERO,
    chat: bool = true,
});

section!(RoomSettings { max_rooms: NonZeroU32 = positive(20_000) });

struct MonopolyEdge {
    game: MonopolyGame,
    settings: MonopolySettings,
}

struct Running {
    monopoly: Monopoly,
    tokens: Arc<Tokens>,
    kit: Kit,
    has_chat: bool,
}

pub fn plugin(sections: &mut Sections) -> anyhow::Result<Arc<dyn GameEdge>> {
    let (own, rooms): (MonopolySettings, RoomSettings) =
        (sections.read("monopoly")?, sections.read("limits")?);
    let game = MonopolyGame {
        rake: Rake::from_hundredths(own.rake_percent.hundredths.into())?,
        turn_time: settings::seconds(own.turn_seconds),
        grace: settings::seconds(own.grace_seconds),
        max_turns: own.max_turns.get(),
        max_open_tables: rooms.max_rooms.get() as usize,
    };
    Ok(Arc::new(MonopolyEdge { game, settings: own }))
}

impl GameEdge for MonopolyEdge {
    fn game(&self) -> Arc<dyn Game> {
        Arc::new(self.game)
    }

    fn card(&self) -> Card {
        Card {
            name: "Monopoly",
            blurb: "A quick board for two to four. Play friends, strangers or the computer.",
            game_mode: "monopoly",
            login_currency: None,
            takes_free_bets: false,
            http_areas: &[("/api/monopoly/", "monopoly")],
        }
    }

    fn routes(&self, routes: &mut Routes) {
        // The guard is on the resource, so that a plain GET goes on to the lobby page.
        routes.undocumented(|plain| {
            plain.service(web::resource("/").guard(websocket::is_upgrade()).to(socket::connect))
        });
        routes.service(lookup::rooms).service(lookup::room).service(lookup::split);
        routes.service(history::seats).service(history::history).service(pairs::pairs);
    }

    fn start(&self, EdgeKit { kit, tokens, .. }: EdgeKit) -> LocalBoxFuture<'_, anyhow::Result<RouteData>> {
        Box::pin(async move {
            let monopoly = self.game.start(kit.clone(), outgoing::encode).await?;
            Ok(RouteData::new(Running { monopoly, tokens, kit, has_chat: self.settings.chat }))
        })
    }

    fn file(&self, path: &str) -> Option<EmbeddedFile> {
        StaticFiles::get(&format!("games/monopoly/{path}"))
    }

    fn site_fields(&self) -> Vec<(&'static str, Value)> {
        let MonopolySettings { turn_seconds, grace_seconds, max_turns, rake_percent, chat } = self.settings;
        let terms = json!({
            "rakePercent": rake_percent, "turnSeconds": turn_seconds, "graceSeconds": grace_seconds, "maxTurns": max_turns,
            "chat": chat,
        });
        vec![("monopoly", terms)]
    }

    fn shown_settings(&self) -> Vec<Fact> {
        vec![
            fact("monopoly.turn_seconds", self.settings.turn_seconds),
            fact("monopoly.grace_seconds", self.settings.grace_seconds),
            fact("monopoly.max_turns", self.settings.max_turns),
            fact("monopoly.rake_percent", self.settings.rake_percent.decimal()),
            fact("monopoly.chat", self.settings.chat),
        ]
    }

    fn verify_options(&self, command: Command) -> Command {
        verify::Options::augment_args(command)
    }

    fn verify(&self, options: &ArgMatches) -> anyhow::Result<()> {
        verify::run(verify::Options::from_arg_matches(options)?)
    }
}
