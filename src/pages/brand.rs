//! The casino's name, pictures, colours and texts.

use std::collections::BTreeMap;

use croupier_actors::controls;
use croupier_ledger::storage::{Db, corrupt};
use diesel::QueryResult;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Picture;

/// By language, and then by key.
pub type Texts = BTreeMap<String, BTreeMap<String, String>>;

/// What is `null` is our own.
#[derive(Clone, Default, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Brand {
    pub name: Option<String>,
    #[schema(value_type = Option<String>)]
    pub accent_color: Option<Rgb>,
    #[schema(value_type = Option<String>)]
    pub background_color: Option<Rgb>,
    #[schema(value_type = Option<String>)]
    pub logo: Option<Picture>,
    #[schema(value_type = Option<String>)]
    pub icon: Option<Picture>,
    #[schema(value_type = Object)]
    pub texts: Texts,
}

impl Brand {
    pub fn stored(db: &mut Db) -> QueryResult<Brand> {
        let document = controls::stored_brand(db)?;
        document.map_or(Ok(Brand::default()), |document| serde_json::from_str(&document).map_err(corrupt))
    }

    pub fn shown_name(&self) -> &str {
        self.name.as_deref().unwrap_or("Croupier")
    }
}

/// `#rrggbb`, in small letters.
#[derive(Clone, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub struct Rgb(String);

impl TryFrom<String> for Rgb {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let digits = text.trim().trim_start_matches('#').to_ascii_lowercase();
        match (digits.len(), digits.bytes().all(|byte| byte.is_ascii_hexdigit())) {
            (6, true) => Ok(Rgb(format!("#{digits}"))),
            (3, true) => {
                Ok(Rgb(digits.chars().fold("#".to_owned(), |text, digit| format!("{text}{digit}{digit}"))))
            }
            _ => Err("it must be a colour such as #ffcb5c"),
        }
    }
}
