//! Reports as JSON or as a CSV file.

use std::borrow::Cow;
use std::fmt::Display;

use actix_web::body::BoxBody;
use actix_web::http::header::ContentDisposition;
use actix_web::{HttpRequest, HttpResponse, Responder};
use serde::{Deserialize, Serialize};
use utoipa::openapi::{Content, RefOr};
use utoipa::{IntoParams, IntoResponses, PartialSchema, ToSchema};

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

pub trait Row {
    const COLUMNS: &[&str];

    fn cells(&self) -> Vec<Cell>;
}

#[derive(Deserialize, IntoParams)]
pub struct Format {
    /// `csv` for a file.
    format: Option<String>,
}

impl Format {
    /// `name` is the file's, without its ending.
    pub fn reply<T: Row>(&self, name: &str, rows: Vec<T>) -> Result<Report<T>, ApiError> {
        match self.format.as_deref().unwrap_or_default() {
            "" | "json" => ok(rows).map(Report::Json),
            "csv" => Ok(Report::Csv {
                name: format!("{name}.csv"),
                bytes: write(&rows).expect("memory takes rows of one length"),
            }),
            _ => Err(ApiError::bad_request("Invalid format: use json or csv").at("format")),
        }
    }
}

fn write<T: Row>(rows: &[T]) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let mut file = csv::Writer::from_writer(Vec::new());
    file.write_record(T::COLUMNS)?;
    for row in rows {
        file.write_record(row.cells().iter().map(|cell| cell.written().into_owned()))?;
    }
    Ok(file.into_inner()?)
}

pub enum Report<T> {
    Json(Success<Vec<T>>),
    Csv { name: String, bytes: Vec<u8> },
}

impl<T: Serialize> Responder for Report<T> {
    type Body = BoxBody;

    fn respond_to(self, request: &HttpRequest) -> HttpResponse {
        match self {
            Report::Json(rows) => rows.respond_to(request),
            Report::Csv { name, bytes } => HttpResponse::Ok()
                .content_type("text/csv; charset=utf-8")
                .insert_header(ContentDisposition::attachment(name))
                .body(bytes),
        }
    }
}

impl<T> IntoResponses for Report<T>
where
    Vec<T>: ToSchema,
{
    fn responses() -> Responses {
        let mut responses = Success::<Vec<T>>::responses();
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
