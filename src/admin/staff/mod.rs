//! Staff accounts: logging in, one's own credentials, and an admin's list of everybody.

mod browsers;
mod credentials;
mod login;
mod members;
mod throttle;
mod totp;

use std::sync::Arc;

use croupier_actors::Services;
use croupier_actors::staff::{Member, Role, StaffError};
use serde::Serialize;
use utoipa::ToSchema;

use crate::access::{Passwords, tokens};
use crate::settings::StaffSettings;
use crate::transport::wire::Time;
use crate::transport::{ApiError, Routes};
use throttle::LoginThrottle;

pub fn routes(config: &mut Routes) {
    config.configure(login::routes).configure(credentials::routes).configure(members::routes);
}

/// Checks members' credentials, and opens their sessions.
pub struct Logins {
    services: Services,
    passwords: Arc<Passwords>,
    throttle: LoginThrottle,
    idle_minutes: u32,
}

impl Logins {
    pub fn new(
        services: Services,
        passwords: Arc<Passwords>,
        secret: &str,
        settings: &StaffSettings,
    ) -> Self {
        Logins {
            services,
            passwords,
            throttle: LoginThrottle::new(secret),
            idle_minutes: settings.idle_minutes.get(),
        }
    }
}

/// A one-time link with which a member of staff chooses their password.
pub struct SetupLink {
    token: String,
}

impl SetupLink {
    pub fn random() -> Self {
        SetupLink { token: tokens::random_secret() }
    }

    pub fn hash(&self) -> String {
        tokens::fingerprint(&self.token)
    }

    /// The token is in the fragment, which reaches no server's log. The first admin has no name yet.
    pub fn url(&self, origin: &str, name: Option<&str>) -> String {
        let mut fragment = url::form_urlencoded::Serializer::new(String::new());
        fragment.append_pair("setup", &self.token).extend_pairs(name.map(|name| ("name", name)));
        format!("{origin}/console#{}", fragment.finish())
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct MemberView {
    name: String,
    role: Role,
    disabled: bool,
    /// False until the member has used their set-up link.
    has_password: bool,
    has_totp: bool,
    created_at: Time,
}

impl From<&Member> for MemberView {
    fn from(member: &Member) -> Self {
        MemberView {
            name: member.name.clone(),
            role: member.role,
            disabled: member.disabled,
            has_password: member.password_hash.is_some(),
            has_totp: member.totp_secret.is_some(),
            created_at: Time(member.created_at),
        }
    }
}

impl From<StaffError> for ApiError {
    fn from(error: StaffError) -> Self {
        match error {
            StaffError::InvalidName => ApiError::bad_request(error).at("name"),
            StaffError::NameTaken => ApiError::conflict(error).at("name"),
            StaffError::NotFound => ApiError::not_found(error),
            StaffError::Disabled | StaffError::LastAdmin => ApiError::conflict(error),
            StaffError::DeadLink => ApiError::bad_request(error).at("token"),
            StaffError::CodeUsed => ApiError::bad_request(error).at("code"),
            StaffError::Wallet(error) => error.into(),
        }
    }
}
