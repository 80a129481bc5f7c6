//! The countries whose players are kept out.

use std::collections::BTreeSet;

use actix_web::{get, put};
use croupier_actors::Services;
use croupier_ledger::{DeniedCountries, WalletError};
use croupier_rules::country::Country;
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use crate::access::{Staff, may};
use crate::settings::Settings;
use crate::transport::{ApiError, ApiResult, Body, Expected, Routes, Shared, ok};

pub fn routes(config: &mut Routes) {
    config.service(read).service(replace);
}

#[derive(Serialize, ToSchema)]
pub struct Countries {
    #[schema(value_type = Vec<String>)]
    denied: BTreeSet<Country>,
    /// Set while the list keeps nobody out, since no player's country has been known.
    pub warning: Option<String>,
}

impl Countries {
    pub async fn read(services: &Services, settings: &Settings) -> Result<Countries, WalletError> {
        let DeniedCountries { list, is_blind } = services.readers.read(DeniedCountries::read).await?;
        let advice = match &settings.proxy.country_header {
            Some(name) => format!("Check that your proxy sends {} and is in proxy.trusted", name.0),
            None => "Set proxy.country_header".to_owned(),
        };
        let warning = is_blind.then(|| {
            format!(
                "The list of denied countries keeps nobody out, since no player's country has been known so far. \
                 {advice}, or name the country in each launch."
            )
        });
        Ok(Countries { denied: list, warning })
    }
}

/// The countries whose players cannot sign in, or stake real money.
#[utoipa::path]
#[get("/api/admin/countries")]
async fn read(
    services: Shared<Services>,
    settings: Shared<Settings>,
    _: Staff<may::View>,
) -> ApiResult<Countries> {
    ok(Countries::read(&services, &settings).await?)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct CountriesChange {
    /// Codes of ISO 3166-1, such as `US`.
    denied: Vec<String>,
    #[serde(default)]
    expected: Expected,
    reason: Option<String>,
    /// A reply may be sent back whole.
    #[serde(rename = "warning")]
    _warning: Option<String>,
}

/// Replace the list. Open rounds finish, and withdrawals go on.
#[utoipa::path(request_body = CountriesChange)]
#[put("/api/admin/countries")]
async fn replace(
    services: Shared<Services>,
    settings: Shared<Settings>,
    caller: Staff<may::Configure>,
    Body(body): Body<CountriesChange>,
) -> ApiResult<Countries> {
    let denied: Result<BTreeSet<Country>, _> = body.denied.iter().map(|code| code.parse()).collect();
    let denied = denied.map_err(|cause| ApiError::invalid("denied", cause))?;
    let (author, expected) = (caller.author(body.reason)?, body.expected);
    let replaced = services.wallet.request(move |tx| {
        let before = json!({"denied": DeniedCountries::read(tx.db())?.list});
        expected.check(&before)?;
        tx.deny_countries(&denied)?;
        author.record(tx, "countries.change", "countries", before, json!({"denied": denied}))?;
        Ok::<_, ApiError>(())
    });
    replaced.await?;
    ok(Countries::read(&services, &settings).await?)
}
