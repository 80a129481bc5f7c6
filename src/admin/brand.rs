//! Reading and changing the casino's brand.

use std::collections::BTreeMap;

use actix_web::{get, put};
use croupier_actors::{Services, controls};
use croupier_ledger::storage::corrupt;
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::access::{Staff, may};
use crate::pages::brand::{Rgb, Texts};
use crate::pages::{Brand, Catalogue, Pages, Picture, language_code};
use crate::transport::wire::{check_text, present};
use crate::transport::{ApiError, ApiResult, Body, LargeBody, Routes, Shared, ok};

const MAX_NAME_CHARS: usize = 40;
const MAX_TEXT_CHARS: usize = 2000;
const MAX_LANGUAGES: usize = 32;
const MAX_STORED_MIB: usize = 4;

pub fn routes(config: &mut Routes) {
    config.service(read).service(change);
}

type TextChanges = BTreeMap<String, Option<BTreeMap<String, Option<String>>>>;

/// A field that is left out stays as it is, and `null` gives back our own.
#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct BrandChange {
    #[serde(default, deserialize_with = "present")]
    name: Option<Option<String>>,
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<String>)]
    accent_color: Option<Option<Rgb>>,
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<String>)]
    background_color: Option<Option<Rgb>>,
    /// A `data:` URL.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<String>)]
    logo: Option<Option<Picture>>,
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<String>)]
    icon: Option<Option<Picture>>,
    /// By language and then by key, each of which is changed by itself.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Object>)]
    texts: Option<Option<TextChanges>>,
    reason: Option<String>,
}

impl BrandChange {
    fn apply(self, brand: Brand, english: &Catalogue) -> Result<Brand, ApiError> {
        let name = self.name.unwrap_or(brand.name).map(|name| name.trim().to_owned());
        name.as_deref().map(|name| check_text("name", name, MAX_NAME_CHARS)).transpose()?;
        Ok(Brand {
            name,
            accent_color: self.accent_color.unwrap_or(brand.accent_color),
            background_color: self.background_color.unwrap_or(brand.background_color),
            logo: self.logo.unwrap_or(brand.logo),
            icon: self.icon.unwrap_or(brand.icon),
            texts: match self.texts {
                None => brand.texts,
                Some(None) => Texts::new(),
                Some(Some(changes)) => change_texts(brand.texts, changes, english)?,
            },
        })
    }
}

fn change_texts(mut texts: Texts, changes: TextChanges, english: &Catalogue) -> Result<Texts, ApiError> {
    for (tag, changes) in changes {
        let field = format!("texts.{tag}");
        let code = language_code(&tag)
            .ok_or_else(|| ApiError::invalid(&field, "a language is named as in de or pt-PT"))?;
        let mut language = texts.remove(&code).filter(|_| changes.is_some()).unwrap_or_default();
        for (key, text) in changes.unwrap_or_default() {
            // A text whose key an upgrade has dropped may be sent back as it is.
            if let Some(text) = text.as_ref().filter(|&text| language.get(&key) != Some(text)) {
                let field = format!("{field}.{key}");
                check_text(&field, text, MAX_TEXT_CHARS)?;
                english.check_override(&key, text).map_err(|why| ApiError::invalid(&field, why))?;
            }
            language.remove(&key);
            language.extend(text.map(|text| (key, text)));
        }
        texts.extend((!language.is_empty()).then_some((code, language)));
    }
    if texts.len() > MAX_LANGUAGES {
        return Err(ApiError::invalid("texts", format!("they can be in at most {MAX_LANGUAGES} languages")));
    }
    Ok(texts)
}

/// For the change log: pictures by their fingerprints, and only the texts that `other` does not have.
fn logged(brand: &Brand, other: &Brand) -> Value {
    let fingerprint = |picture: &Option<Picture>| picture.as_ref().map(|picture| picture.asset().fingerprint);
    let mut entry = json!({
        "name": brand.name, "accentColor": brand.accent_color, "backgroundColor": brand.background_color,
        "logo": fingerprint(&brand.logo), "icon": fingerprint(&brand.icon),
    });
    for (code, texts) in &brand.texts {
        let is_kept = |key, text| other.texts.get(code).and_then(|texts| texts.get(key)) == Some(text);
        for (key, text) in texts.iter().filter(|&(key, text)| !is_kept(key, text)) {
            entry[format!("texts.{code}.{key}")] = json!(text);
        }
    }
    entry
}

/// The casino's name, pictures, colours and texts.
#[utoipa::path]
#[get("/api/admin/brand")]
async fn read(pages: Shared<Pages>, _: Staff<may::View>) -> ApiResult<Brand> {
    ok(pages.current().brand.clone())
}

/// Change the brand. It shows on the next page that a player opens.
#[utoipa::path(request_body = BrandChange)]
#[put("/api/admin/brand")]
async fn change(
    services: Shared<Services>,
    pages: Shared<Pages>,
    caller: Staff<may::Configure>,
    Body(mut body): LargeBody<BrandChange>,
) -> ApiResult<Brand> {
    let (author, built_in) = (caller.author(body.reason.take())?, pages.current().built_in_catalogues()?);
    let changed = services.wallet.request(move |tx| {
        let before = Brand::stored(tx.db())?;
        let after = body.apply(before.clone(), built_in.english())?;
        let document = serde_json::to_string(&after).map_err(corrupt)?;
        if document.len() > MAX_STORED_MIB << 20 {
            return Err(ApiError::invalid("texts", format!("a brand may have at most {MAX_STORED_MIB} MiB")));
        }
        controls::store_brand(tx, &document)?;
        author.record(tx, "brand.change", "brand", logged(&before, &after), logged(&after, &before))?;
        let shown = after.clone();
        tx.after_commit(move || pages.rebrand(shown));
        Ok(after)
    });
    ok(changed.await?)
}
