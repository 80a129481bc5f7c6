//! Argon2id, off the event loop. A hash takes 19 MiB and tens of milliseconds, so they take turns.

use std::sync::Arc;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use croupier_ledger::{WalletError, text};
use tokio::sync::Semaphore;

use crate::transport::{ApiError, Reason};

const MIN_CHARS: usize = 8;
const MAX_CHARS: usize = 256;
const MAX_WAITING: usize = 256;

pub struct Passwords {
    waiting: Semaphore,
    running: Arc<Semaphore>,
}

impl Default for Passwords {
    fn default() -> Self {
        // Half the cores, so that a rush of logins leaves the games theirs.
        let at_once = std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(2));
        Passwords { waiting: Semaphore::new(MAX_WAITING), running: Arc::new(Semaphore::new(at_once)) }
    }
}

impl Passwords {
    /// Hashes a new password.
    pub async fn hash(&self, password: String) -> Result<String, ApiError> {
        let password = text::composed(&password);
        if !(MIN_CHARS..=MAX_CHARS).contains(&password.chars().count()) {
            let why = format!("it must be {MIN_CHARS} to {MAX_CHARS} characters");
            let reason = Reason::new("invalid_password").with("min", MIN_CHARS).with("max", MAX_CHARS);
            return Err(ApiError::invalid("password", why).because(reason));
        }
        self.run(move || hash(&password)).await?.ok_or(WalletError::Busy.into())
    }

    /// With no stored hash it does the same work, so that the time taken does not tell who has an account.
    pub async fn matches(&self, password: String, stored: Option<String>) -> Result<bool, ApiError> {
        let stored = stored.and_then(|stored| PasswordHash::new(&stored).ok());
        // A hash from 0.1.0 is of the password in whichever form it was typed.
        self.run(move || {
            text::forms(&password).iter().any(|form| match &stored {
                Some(stored) => Argon2::default().verify_password(form.as_bytes(), stored).is_ok(),
                None => {
                    std::hint::black_box(hash(form));
                    false
                }
            })
        })
        .await
    }

    async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, ApiError> {
        let _place = self.waiting.try_acquire().map_err(|_| WalletError::Busy)?;
        let turn = self.running.clone().acquire_owned().await.map_err(|_| WalletError::Busy)?;
        let task = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work()
        });
        Ok(task.await.map_err(|_| WalletError::Busy)?)
    }
}

fn hash(password: &str) -> Option<String> {
    Argon2::default().hash_password(password.as_bytes()).ok().map(|hash| hash.to_string())
}
