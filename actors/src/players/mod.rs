//! Players: guests, registered players, and those whom the operator knows by an id of its own.

mod holdings;
mod launches;
mod nicknames;
mod passwords;
mod privacy;
mod records;
mod sitting;

use croupier_ledger::storage::Db;
use croupier_ledger::{
    AccountKey, CashierError, CurrencyTerms, OWN_ID_PREFIX, Order, OrderKind, Player, PlayerId, Tx,
    WalletError, sql, wraps_wallet_errors,
};
use croupier_rules::money::{Currency, Denomination, Money};
use diesel::prelude::*;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::Services;

pub use holdings::{Holding, OpenStakes};
pub use launches::{CasinoLinks, Ended, Launch, end_sessions};
pub use passwords::{offer_reset, owner_of_reset, set_password, still_has_password};
pub use privacy::PrivacyError;
pub use sitting::{Count, Sitting};

const WELCOME_DEMO: Money = Money(1_000_000);

/// A player in one currency, which is what a token names.
#[derive(Clone, Debug)]
pub struct Profile {
    pub player: Player,
    pub denomination: Denomination,
    pub balance: Money,
}

pub struct Credentials {
    pub username: String,
    pub password_hash: String,
}

#[derive(Debug, thiserror::Error)]
pub enum PlayerError {
    #[error("That username is taken")]
    UsernameTaken,
    #[error("Player not found")]
    NotFound,
    #[error("Only a player who registered here has a password")]
    NoPassword,
    #[error("This link has expired or has been used; ask for a new one")]
    DeadResetLink,
    #[error(transparent)]
    Cashier(#[from] CashierError),
    #[error(transparent)]
    Wallet(#[from] WalletError),
}
wraps_wallet_errors!(PlayerError);

/// How the change log names the player with this `playerId`.
pub fn subject(external_id: &str) -> String {
    format!("player:{external_id}")
}

fn find_login(db: &mut Db, username: &str) -> QueryResult<Option<(PlayerId, String)>> {
    sql!("SELECT id, password_hash FROM players WHERE username = ?", username).get_result(db).optional()
}

fn login_fingerprint(username: &str) -> String {
    hex::encode(Sha256::digest(username.to_ascii_lowercase()))
}

/// The username of a player who was erased during a break stays taken while that lasts.
fn check_free(tx: &mut Tx, username: &str) -> Result<(), PlayerError> {
    let fingerprint = login_fingerprint(username);
    let barred = sql!(
        "SELECT EXISTS (SELECT 1 FROM players JOIN breaks ON player_id = id WHERE barred_login = ? AND until > ?)",
        &fingerprint,
        tx.now()
    );
    let is_taken = barred.get_result(tx.db())? || find_login(tx.db(), username)?.is_some();
    if is_taken { Err(PlayerError::UsernameTaken) } else { Ok(()) }
}

fn insert(tx: &mut Tx, external_id: Option<&str>, credentials: Option<&Credentials>) -> QueryResult<Player> {
    let (uuid, username) = (Uuid::new_v4().to_string(), credentials.map(|credentials| &credentials.username));
    sql!(
        "INSERT INTO players (external_id, uuid, nickname, username, password_hash, created_at)
         VALUES (?, ?, ?, ?, ?, ?)",
        &external_id.map_or_else(|| format!("{OWN_ID_PREFIX}{uuid}"), str::to_owned),
        &uuid,
        &username.cloned().unwrap_or_else(nicknames::random),
        username,
        credentials.map(|credentials| &credentials.password_hash),
        tx.now()
    )
    .execute(tx.db())?;
    let id = PlayerId(tx.db().last_inserted_id()?);
    Player::find(tx.db(), id)
}

/// Creates a guest, or with `credentials` a registered player. `welcome` gives them their play money.
///
/// # Errors
/// The username is taken.
pub fn sign_up(
    tx: &mut Tx,
    credentials: Option<&Credentials>,
    welcome: bool,
) -> Result<PlayerId, PlayerError> {
    credentials.iter().try_for_each(|credentials| check_free(tx, &credentials.username))?;
    let player = insert(tx, None, credentials)?.id;
    if welcome {
        let account = AccountKey { player, currency: Currency::DEMO };
        tx.transfer(&Order {
            source: "welcome",
            key: player.0.to_string(),
            account,
            kind: OrderKind::Deposit,
            amount: WELCOME_DEMO,
        })?;
    }
    Ok(player)
}

/// Makes a guest a registered player, who keeps everything.
///
/// # Errors
/// The username is taken.
pub fn register_guest(tx: &mut Tx, guest: PlayerId, credentials: &Credentials) -> Result<(), PlayerError> {
    let Credentials { username, password_hash } = credentials;
    check_free(tx, username)?;
    sql!("UPDATE players SET username = ?1, nickname = ?1 WHERE id = ?2", username, guest)
        .execute(tx.db())?;
    Ok(set_password(tx, guest, password_hash)?)
}

/// The player whom the operator calls `external_id`, created on first mention.
///
/// # Errors
/// The id has our own prefix and names nobody.
pub fn find_or_create(tx: &mut Tx, external_id: &str) -> Result<Player, PlayerError> {
    match Player::by_external_id(tx.db(), external_id)? {
        Some(player) => Ok(player),
        None if external_id.starts_with(OWN_ID_PREFIX) => Err(PlayerError::NotFound),
        None => Ok(insert(tx, Some(external_id), None)?),
    }
}

pub fn set_nickname(tx: &mut Tx, player: PlayerId, nickname: &str) -> Result<(), WalletError> {
    sql!("UPDATE players SET nickname = ? WHERE id = ?", nickname, player).execute(tx.db())?;
    Ok(())
}

/// Readies an account for a token.
///
/// # Errors
/// The currency is not enabled.
pub fn enter(tx: &mut Tx, account: AccountKey) -> Result<Profile, WalletError> {
    let terms = CurrencyTerms::find(tx.db(), account.currency)?.filter(|terms| terms.enabled);
    terms.ok_or(WalletError::CurrencyDisabled(account.currency))?;
    profile(tx, account)
}

/// As [`enter`], but the currency may be disabled.
///
/// # Errors
/// The currency was never set up.
pub fn profile(tx: &mut Tx, account: AccountKey) -> Result<Profile, WalletError> {
    let (player, denomination) = (tx.player(account.player)?, tx.denomination(account.currency)?);
    // They are back, and what is stored from now on has not been erased.
    if player.erased_at.is_some() {
        sql!("UPDATE players SET erased_at = NULL WHERE id = ?", player.id).execute(tx.db())?;
    }
    Ok(Profile { player, denomination, balance: tx.open_account(account)?.amount })
}

/// Unlike the operator's API, the console creates no player: a mistyped id must not receive money.
///
/// # Errors
/// There is no such player.
pub fn known(tx: &mut Tx, external_id: &str) -> Result<Player, PlayerError> {
    Player::by_external_id(tx.db(), external_id)?.ok_or(PlayerError::NotFound)
}

/// Whether a campaign must leave the player alone: they are on a break, or had their data erased.
///
/// # Errors
/// Storage fails.
pub fn wants_no_offers(tx: &mut Tx, player: &Player) -> Result<bool, WalletError> {
    let on_break =
        sql!("SELECT EXISTS (SELECT 1 FROM breaks WHERE player_id = ? AND until > ?)", player.id, tx.now());
    Ok(player.erased_at.is_some() || on_break.get_result(tx.db())?)
}

impl Services {
    pub async fn profile(&self, account: AccountKey) -> Result<Profile, WalletError> {
        let denomination = self.currencies.current().denomination(account.currency)?;
        let player = self.readers.read(move |db| Player::find(db, account.player)).await?;
        Ok(Profile { player, denomination, balance: self.readers.balance(account).await?.amount })
    }

    pub async fn known_player(&self, external_id: String) -> Result<Player, PlayerError> {
        self.readers
            .read(move |db| Player::by_external_id(db, &external_id))
            .await?
            .ok_or(PlayerError::NotFound)
    }

    /// The player with this username, in any letter case, and their password's hash.
    pub async fn login(&self, username: String) -> Result<Option<(PlayerId, String)>, WalletError> {
        self.readers.read(move |db| find_login(db, &username)).await
    }
}
