//! Reads a query's columns, from left to right, as the Rust types that its caller asks for.

use croupier_rules::money::{Currency, Denomination, Money};
use croupier_rules::time::Timestamp;
use diesel::deserialize::Result;
use diesel::result::UnexpectedNullError;
use diesel::row::Row;
use diesel::sql_types::{BigInt, Binary, Bool, Double, Text};
use diesel::sqlite::Sqlite;

/// A value that is stored in one column, or in several side by side.
pub trait FromRow: Sized {
    const COLUMNS: usize;

    /// Moves `column` past what it has read.
    ///
    /// # Errors
    /// A column is missing or `NULL`, or holds what the type cannot.
    fn from_row<'a>(row: &impl Row<'a, Sqlite>, column: &mut usize) -> Result<Self>;
}

/// Declares a struct whose fields are a query's columns, in the same order.
#[macro_export]
macro_rules! row {
    ($(#[$about:meta])* $vis:vis struct $name:ident {
        $($(#[$field_about:meta])* $field_vis:vis $field:ident: $type:ty,)*
    }) => {
        $(#[$about])* $vis struct $name { $($(#[$field_about])* $field_vis $field: $type,)* }
        $crate::stored_as!($name = |($($field,)*): ($($type,)*)| $name { $($field),* });
    };
}

/// Reads a type by way of another: `stored_as!(Money = |units: i64| Money(units))`. It may fail with `?`.
#[macro_export]
macro_rules! stored_as {
    ($type:ty = |$stored:tt: $stored_type:ty| $value:expr) => {
        impl $crate::storage::FromRow for $type {
            const COLUMNS: usize = <$stored_type as $crate::storage::FromRow>::COLUMNS;

            fn from_row<'a>(
                row: &impl diesel::row::Row<'a, diesel::sqlite::Sqlite>,
                column: &mut usize,
            ) -> diesel::deserialize::Result<Self> {
                let $stored = <$stored_type as $crate::storage::FromRow>::from_row(row, column)?;
                Ok($value)
            }
        }
    };
}

stored_as!(u8 = |number: i64| number.try_into()?);
stored_as!(u32 = |number: i64| number.try_into()?);
stored_as!(i128 = |number: i64| number.into());
stored_as!(Money = |minor_units: i64| Money(minor_units));
stored_as!(Timestamp = |millis: i64| Timestamp(millis));
stored_as!(Currency = |code: String| code.parse()?);
stored_as!(Denomination = |(currency, decimals): (Currency, u8)| Denomination { currency, decimals });

macro_rules! columns {
    ($($type:ty: $sql_type:ty),*) => {$(
        impl FromRow for $type {
            const COLUMNS: usize = 1;

            fn from_row<'a>(row: &impl Row<'a, Sqlite>, column: &mut usize) -> Result<Self> {
                *column += 1;
                row.get_value::<$sql_type, Self, usize>(*column - 1)
            }
        }
    )*};
}

columns!(i64: BigInt, f64: Double, bool: Bool, String: Text, Vec<u8>: Binary);

/// `None` if any column that `T` needs is `NULL`, as after a `LEFT JOIN` that found nothing.
impl<T: FromRow> FromRow for Option<T> {
    const COLUMNS: usize = T::COLUMNS;

    fn from_row<'a>(row: &impl Row<'a, Sqlite>, column: &mut usize) -> Result<Self> {
        let mut first = *column;
        *column += T::COLUMNS;
        match T::from_row(row, &mut first) {
            Err(cause) if cause.is::<UnexpectedNullError>() => Ok(None),
            value => value.map(Some),
        }
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: FromRow, $($rest: FromRow),*> FromRow for ($first, $($rest),*) {
            const COLUMNS: usize = $first::COLUMNS $(+ $rest::COLUMNS)*;

            fn from_row<'a>(row: &impl Row<'a, Sqlite>, column: &mut usize) -> Result<Self> {
                Ok(($first::from_row(row, column)?, $($rest::from_row(row, column)?),*))
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P Q R S T U V);

#[cfg(test)]
mod tests {
    use diesel::{Connection, SqliteConnection};

    use super::*;
    use crate::sql;

    #[test]
    fn a_missing_part_leaves_the_later_columns_in_place_and_a_bad_one_is_an_error() {
        let db = &mut SqliteConnection::establish(":memory:").unwrap();
        let row = sql!("SELECT NULL, 2, 5, 'DEMO', NULL").get_result(db);
        assert_eq!(row, Ok((None::<Denomination>, Money(5), Some((Currency::DEMO, None::<i64>)))));
        for columns in ["'?', 2", "'DEMO', 256", "'DEMO'"] {
            let row = sql!(&format!("SELECT {columns}")).get_result::<Option<Denomination>>(db);
            assert!(matches!(row, Err(diesel::result::Error::DeserializationError(_))), "{columns}");
        }
    }
}
