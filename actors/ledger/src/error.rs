use croupier_rules::country::Country;
use croupier_rules::money::Currency;
use croupier_rules::protection::Refusal;

/// Why a job was not committed. In every case nothing changed. The texts are fit for players.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WalletError {
    #[error("Insufficient balance")]
    InsufficientBalance,
    #[error("Invalid currency: {0} is not enabled")]
    CurrencyDisabled(Currency),
    #[error("This account is blocked")]
    Blocked,
    #[error("This casino is not available in your country ({0})")]
    CountryDenied(Country),
    #[error("{0}")]
    Protected(Box<Refusal>),
    #[error("Betting is closed: the game is paused")]
    Paused,
    #[error("Unauthorized: the casino has ended this session; open the game again")]
    SessionEnded,
    #[error("Unauthorized: this session has ended")]
    SignedOut,
    #[error("The casino declined this bet")]
    Declined,
    #[error(
        "The casino's wallet did not answer; the bet is cancelled, and anything it took will be returned"
    )]
    NoAnswer,
    #[error("Invalid currency: {0} is held in the operator's own wallet, so it takes no transfers here")]
    HeldByOperator(Currency),
    #[error("Invalid currency: an account made here plays in DEMO only")]
    DemoOnly,
    /// The job names a version of its game's state, or a stake's status, that is no longer the stored one.
    #[error("The game has moved on; nothing was changed")]
    Stale,
    #[error("The server is busy; try again")]
    Busy,
    /// The cause is in the log.
    #[error("The server's storage failed; nothing was changed")]
    Storage,
}

impl From<diesel::result::Error> for WalletError {
    fn from(cause: diesel::result::Error) -> Self {
        tracing::error!(cause = ?cause.to_string(), "storage failed");
        WalletError::Storage
    }
}

/// Lets a job use `?` on queries, for an error type that has a `#[from] WalletError` variant.
#[macro_export]
macro_rules! wraps_wallet_errors {
    ($error:ty) => {
        impl From<diesel::result::Error> for $error {
            fn from(cause: diesel::result::Error) -> Self {
                $crate::WalletError::from(cause).into()
            }
        }
    };
}

impl From<Refusal> for WalletError {
    fn from(refusal: Refusal) -> Self {
        WalletError::Protected(Box::new(refusal))
    }
}
