//! Mines on the wire, over Socket.IO.

#[doc(hidden)]
pub mod incoming;
mod outgoing;
mod socket;
mod verify;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use clap::{ArgMatches, Args, Command, FromArgMatches};
use croupier_actors::games::mines::MinesGame;
use croupier_actors::kit::{Fact, Game, fact};
use futures_util::future::LocalBoxFuture;
use rust_embed::EmbeddedFile;
use serde_json::Value;

use crate::kit::{Card, EdgeKit, GameEdge, RouteData, StaticFiles};
use crate::settings::{Sections, positive, section};
use crate::transport::{Routes, socket_io};

section!(MinesSettings { abandon_hours: NonZeroU32 = positive(24) });

section!(PaceSettings {
    /// Zero turns it off.
    min_mines_round_ms: u32 = 0,
});

pub fn plugin(sections: &mut Sections) -> anyhow::Result<Arc<dyn GameEdge>> {
    let (own, pace): (MinesSettings, PaceSettings) = (sections.read("mines")?, sections.read("protection")?);
    let game = MinesGame {
        abandon_after: Duration::from_hours(own.abandon_hours.get().into()),
        min_round: Duration::from_millis(pace.min_mines_round_ms.into()),
    };
    Ok(Arc::new(game))
}

impl GameEdge for MinesGame {
    fn game(&self) -> Arc<dyn Game> {
        Arc::new(*self)
    }

    fn card(&self) -> Card {
        Card {
            name: "Mines",
            blurb: "Find the stars, dodge the bombs, and cash out when your nerve says so.",
            game_mode: incoming::GAME_TYPE,
            login_currency: None,
            takes_free_bets: true,
            http_areas: &[("/socket.io", "socketio")],
        }
    }

    fn routes(&self, routes: &mut Routes) {
        routes.undocumented(|plain| plain.configure(socket_io::routes));
    }

    fn start(
        &self,
        EdgeKit { kit, tokens, socket_io }: EdgeKit,
    ) -> LocalBoxFuture<'_, anyhow::Result<RouteData>> {
        Box::pin(async move {
            let (currencies, mines) = (kit.currencies.clone(), MinesGame::start(*self, kit));
            socket_io.serve(Arc::new(socket::Running { mines, currencies, tokens }))?;
            Ok(RouteData::new(()))
        })
    }

    fn file(&self, path: &str) -> Option<EmbeddedFile> {
        StaticFiles::get(&format!("games/mines/{path}"))
    }

    fn site_fields(&self) -> Vec<(&'static str, Value)> {
        Vec::new()
    }

    fn shown_settings(&self) -> Vec<Fact> {
        vec![fact("mines.abandon_hours", self.abandon_after.as_secs() / 3600)]
    }

    fn verify_options(&self, command: Command) -> Command {
        verify::Options::augment_args(command)
    }

    fn verify(&self, options: &ArgMatches) -> anyhow::Result<()> {
        verify::run(verify::Options::from_arg_matches(options)?)
    }
}
