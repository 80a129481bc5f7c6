//! Reports as JSON or as a CSV file.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Write;

use actix_web::body::BoxBody;
use actix_web::{HttpRequest, HttpResponse, Responder};
use croupier_ledger::WalletError;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Serialize, Serializer};
use utoipa::openapi::{Content, RefOr};
use utoipa::{IntoParams, IntoResponses, PartialSchema, ToSchema};

use super::download::{CSV, Download, unsent};
use crate::transport::wire::{AsText, Time};
use crate::transport::{ApiError, Responses, Success, ok};

/// A number stays a number, minus sign included. Text is never taken for a formula.
pub enum Cell {
    Text(String),
    Number(String),
}

impl Cell {
    pub fn text(text: impl Display) -> Cell {
        Cell::Text(text.to_string())
    }

    pub fn number(number: impl Display) -> Cell {
        Cell::Number(number.to_string())
    }

    pub fn amount(amount: impl Into<Option<AsText>>) -> Cell {
        amount.into().map_or(Cell::text(""), |amount| Cell::number(amount.0))
    }

    pub fn optional(text: &Option<String>) -> Cell {
        Cell::Text(text.clone().unwrap_or_default())
    }

    pub fn time(Time(time): Time) -> Cell {
        Cell::Number(format!("{:.3}", jiff::Timestamp::from_millisecond(time.0).unwrap_or_default()))
    }

    fn written(&self) -> Cow<'_, str> {
        match self {
            Cell::Number(number) => number.into(),
            Cell::Text(text) => {
                // A spreadsheet set to another separator begins a new cell after each of these, quotes or not.
                let pieces = text.split_inclusive([';', '\t', '\r', '\n']);
                let is_formula = |piece: &str| {
                    piece
                        .trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"')
                        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
                };
                pieces.flat_map(|piece| [if is_formula(piece) { "'" } else { "" }, piece]).collect()
            }
        }
    }
}

/// Its header, and how a row fills it.
pub type Column<T> = (&'static str, fn(&T) -> Cell);

pub trait Row: Sized + 'static {
    const COLUMNS: &[Column<Self>];
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Format {
    /// `csv` for a file.
    format: Option<String>,
}

impl Format {
    /// # Errors
    /// It is neither that nor JSON.
    pub fn is_csv(&self) -> Result<bool, ApiError> {
        match self.format.as_deref().unwrap_or_default() {
            "" | "json" => Ok(false),
            "csv" => Ok(true),
            _ => Err(ApiError::not_one_of("format", &["json", "csv"])),
        }
    }

    /// `name` is the file's, without its ending.
    pub fn reply<T: Row>(&self, name: &str, rows: Vec<T>) -> Result<Report<T>, ApiError> {
        if !self.is_csv()? {
            return ok(rows).map(Report::Json);
        }
        let mut bytes = Vec::new();
        write_csv(&mut bytes, rows.into_iter().map(Ok))?;
        Ok(Report::File(Download::whole(format!("{name}.csv"), CSV, bytes)))
    }
}

/// # Errors
/// A row cannot be read, or `out` fails.
pub fn write_csv<T: Row>(
    out: &mut dyn Write,
    rows: impl Iterator<Item = Result<T, WalletError>>,
) -> Result<(), ApiError> {
    let mut file = csv::Writer::from_writer(out);
    file.write_record(T::COLUMNS.iter().map(|(header, _)| header)).map_err(unsent)?;
    for row in rows {
        let row = row?;
        for (_, cell) in T::COLUMNS {
            file.write_field(&*cell(&row).written()).map_err(unsent)?;
        }
        file.write_record([""; 0]).map_err(unsent)?;
    }
    file.flush().map_err(unsent)
}

/// As [`write_csv`], but a JSON array.
pub fn write_json<T: Serialize>(
    out: &mut dyn Write,
    rows: impl Iterator<Item = Result<T, WalletError>>,
) -> Result<(), ApiError> {
    let mut json = serde_json::Serializer::new(out);
    let mut array = json.serialize_seq(None).map_err(unsent)?;
    for row in rows {
        array.serialize_element(&row?).map_err(unsent)?;
    }
    array.end().map_err(unsent)
}

pub enum JsonOrFile<T> {
    Json(Success<T>),
    File(Download),
}

pub type Report<T> = JsonOrFile<Vec<T>>;

impl<T: Serialize> Responder for JsonOrFile<T> {
    type Body = BoxBody;

    fn respond_to(self, request: &HttpRequest) -> HttpResponse {
        match self {
            JsonOrFile::Json(data) => data.respond_to(request),
            JsonOrFile::File(file) => file.respond_to(request),
        }
    }
}

impl<T: ToSchema> IntoResponses for JsonOrFile<T> {
    fn responses() -> Responses {
        let mut responses = Success::<T>::responses();
        if let Some(RefOr::T(done)) = responses.get_mut("200") {
            done.content.insert("text/csv".into(), Content::new(Some(String::schema())).into());
        }
        responses
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_becomes_a_formula() {
        for (text, written) in [
            ("=1+1", "'=1+1"),
            ("+1", "'+1"),
            ("-1", "'-1"),
            ("@SUM(A1)", "'@SUM(A1)"),
            ("  =1", "'  =1"),
            ("\t=1", "\t'=1"),
            ("a;=1\r\n-2", "a;'=1\r\n'-2"),
            ("a;\"=1", "a;'\"=1"),
            ("2025-10-18", "2025-10-18"),
        ] {
            assert_eq!(Cell::text(text).written(), written);
        }
        assert_eq!(Cell::number("-1.50").written(), "-1.50");
    }
}
