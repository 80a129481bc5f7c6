//! An admin's view of the staff.

use actix_web::web::Path;
use actix_web::{HttpRequest, get, post, put};
use croupier_actors::Services;
use croupier_actors::staff::{Member, Role, Roster, StaffError};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{MemberView, SetupLink};
use crate::access::{Staff, may};
use crate::admin::ChangeReason;
use crate::transport::wire::Time;
use crate::transport::{self, ApiError, ApiResult, Body, Expected, Routes, Shared, check_read_only, ok};

pub fn routes(config: &mut Routes) {
    config.service(list).service(add).service(change).service(reset);
}

/// Every member of staff.
#[utoipa::path]
#[get("/api/admin/staff")]
async fn list(services: Shared<Services>, _: Staff<may::ManageStaff>) -> ApiResult<Vec<MemberView>> {
    ok(services.staff().await?.iter().map(Into::into).collect())
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Invitation {
    member: MemberView,
    /// Good once, for 24 hours. It is not shown again.
    setup_url: String,
}

/// `give` hands the hash of a new link to its member.
async fn invite(
    services: &Services,
    request: &HttpRequest,
    give: impl FnOnce(&mut Roster, &str) -> Result<Member, StaffError> + Send + 'static,
) -> ApiResult<Invitation> {
    let link = SetupLink::random();
    let hash = link.hash();
    let member = services.wallet.request(move |tx| give(&mut Roster::of(tx), &hash)).await?;
    let setup_url = link.url(&transport::origin(request), Some(&member.name));
    ok(Invitation { member: (&member).into(), setup_url })
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct NewMember {
    name: String,
    /// `admin`, `finance`, `support` or `read-only`.
    role: Role,
    reason: Option<String>,
}

/// Add a member, and get their set-up link.
#[utoipa::path(request_body = NewMember)]
#[post("/api/admin/staff")]
async fn add(
    services: Shared<Services>,
    caller: Staff<may::ManageStaff>,
    request: HttpRequest,
    Body(body): Body<NewMember>,
) -> ApiResult<Invitation> {
    let author = caller.author(body.reason)?;
    invite(&services, &request, move |roster, link| roster.add(&author, &body.name, body.role, link)).await
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct MemberChange {
    role: Option<Role>,
    disabled: Option<bool>,
    #[serde(default)]
    expected: Expected,
    reason: Option<String>,
    #[schema(read_only)]
    name: Option<String>,
    #[schema(read_only)]
    has_password: Option<bool>,
    #[schema(read_only)]
    has_totp: Option<bool>,
    #[schema(read_only)]
    created_at: Option<Time>,
}

/// Change a member's role, or disable them. It holds from their next request.
#[utoipa::path(request_body = MemberChange)]
#[put("/api/admin/staff/{name}")]
async fn change(
    services: Shared<Services>,
    caller: Staff<may::ManageStaff>,
    name: Path<String>,
    Body(body): Body<MemberChange>,
) -> ApiResult<MemberView> {
    let author = caller.author(body.reason)?;
    let changed = services.wallet.request(move |tx| {
        let before = MemberView::from(&Roster::of(tx).named(&name)?);
        body.expected.check(&before)?;
        check_read_only("name", body.name, before.name)?;
        check_read_only("hasPassword", body.has_password, before.has_password)?;
        check_read_only("hasTotp", body.has_totp, before.has_totp)?;
        check_read_only("createdAt", body.created_at.map(|time| time.0), before.created_at.0)?;
        Ok::<_, ApiError>(Roster::of(tx).change(&author, &name, body.role, body.disabled)?)
    });
    ok((&changed.await?).into())
}

/// Forget a member's password and second factor, and get a new set-up link for them.
#[utoipa::path(request_body = ChangeReason)]
#[post("/api/admin/staff/{name}/reset")]
async fn reset(
    services: Shared<Services>,
    caller: Staff<may::ManageStaff>,
    request: HttpRequest,
    name: Path<String>,
    Body(body): Body<ChangeReason>,
) -> ApiResult<Invitation> {
    let author = caller.author(body.reason)?;
    invite(&services, &request, move |roster, link| roster.reset(&author, &name, link)).await
}
