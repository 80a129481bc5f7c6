use std::num::NonZeroU32;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow, ensure};
use clap::Args;
use croupier_ledger::{SessionToken, standard_decimals};
use croupier_rules::money::{Currency, Denomination};
use serde::Deserialize;
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::callbacks::check::{self, Subject};
use crate::kit::GameList;
use crate::settings::{Secret, WalletSettings, WebUrl};

const SECRET_VARIABLE: &str = "CROUPIER_WALLET__CALLBACK_SECRET";

#[derive(Args)]
pub struct Options {
    /// The wallet's endpoint, as in wallet.callback_url
    #[arg(long)]
    url: String,
    /// As in wallet.callback_secret [default: $CROUPIER_WALLET__CALLBACK_SECRET, which other users cannot see]
    #[arg(long, allow_hyphen_values = true)]
    secret: Option<String>,
    /// A live token of a test player, whom nothing else uses meanwhile
    #[arg(long, allow_hyphen_values = true)]
    token: String,
    /// The player's currency, such as USD
    #[arg(long)]
    currency: Currency,
    /// The currency's decimals, if you have changed them in the console
    #[arg(long, value_parser = clap::value_parser!(u8).range(..=i64::from(Denomination::MAX_DECIMALS)))]
    decimals: Option<u8>,
    /// The operator id, if the wallet checks it
    #[arg(long, value_name = "UUID", default_value = "00000000-0000-4000-8000-000000000000")]
    operator: Uuid,
    /// The game in which most bets are made [default: the first]
    #[arg(long, value_name = "ID")]
    game: Option<String>,
    /// As wallet.callback_timeout_ms
    #[arg(long, value_name = "MS", default_value_t = WalletSettings::default().callback_timeout_ms)]
    timeout_ms: NonZeroU32,
    /// As wallet.callback_ca_file
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
}

pub fn run(options: Options, games: &GameList) -> anyhow::Result<ExitCode> {
    let Options { currency, token, .. } = options;
    ensure!(currency != Currency::DEMO, "--currency: DEMO stays in Croupier, and never reaches your wallet");
    let standard = standard_decimals(currency).with_context(|| {
        format!("--currency: {currency} is neither in ISO 4217 nor a coin that Croupier knows")
    })?;
    ensure!(!token.trim().is_empty(), "--token: it is empty");
    let url = WebUrl::try_from(options.url).map_err(|flaw| anyhow!("--url: {flaw}"))?;
    let secret = options.secret.or_else(|| std::env::var(SECRET_VARIABLE).ok());
    let secret = Secret::deserialize(Value::from(secret))
        .map_err(|_| anyhow!("--secret: give the wallet's secret here or in {SECRET_VARIABLE}"))?;
    let ids = games.actors.ids();
    let game = ids.iter().find(|&id| options.game.as_deref().is_none_or(|wanted| wanted == *id));
    let subject = Subject {
        wallet: WalletSettings {
            callback_url: Some(url),
            callback_secret: Some(secret),
            callback_timeout_ms: options.timeout_ms,
            callback_ca_file: options.ca_file,
        },
        token: SessionToken(token),
        denomination: Denomination { currency, decimals: options.decimals.unwrap_or(standard) },
        operator_id: options.operator.to_string(),
        game: game.with_context(|| format!("--game: it must be one of {}", ids.join(", ")))?,
        games: games.clone(),
    };
    actix::System::new().block_on(async {
        let interrupted = CancellationToken::new();
        let interrupt = interrupted.clone();
        actix::spawn(async move {
            if tokio::signal::ctrl_c().await.is_ok() {
                interrupt.cancel();
                eprintln!("Stopping after this rule, to put the balance back.");
            }
        });
        let has_passed = check::run(subject, &interrupted, &mut std::io::stdout()).await?;
        Ok(if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    })
}
