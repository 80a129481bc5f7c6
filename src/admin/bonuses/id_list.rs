//! Reads players' ids from a pasted list or a spreadsheet's CSV file. It never guesses which column is meant.

const END: &str = "the end";
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];
/// Headers, without case, spaces or punctuation. One that comes earlier is the likelier.
const HEADERS: [&str; 3] = ["playerid", "playerids", "userid"];
/// Beside other columns these may be a row's number or a name, and further down a list they are somebody's id.
const LONE_HEADERS: [&str; 3] = ["id", "player", "players"];
/// A title and notes may come before the header.
const HEADER_WITHIN_ROWS: usize = 20;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct IdList {
    /// Each with its line, counted from 1.
    pub ids: Vec<(u64, String)>,
    /// The header under which they stood, if there was one.
    pub column: Option<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unclear {
    #[error(
        "line {0} has several columns, so it is unclear which holds the players; put one id on each line, or name one \
         column playerId in a header"
    )]
    Columns(u64),
    #[error("a quotation mark on line {0} is never closed, so the lines after it would be lost")]
    Quote(u64),
}

type Row = (u64, Vec<String>);

pub fn read(text: &str) -> Result<IdList, Unclear> {
    // An open quotation swallows this last line, and so shows itself.
    let text = format!("{}\n{END}", text.replace("\r\n", "\n").replace('\r', "\n"));
    let tables = SEPARATORS.map(|separator| rows(&text, separator));
    // Under a wrong separator a header is at best found alone on its line.
    let header_width = |rows: &[Row]| header(rows).map(|(row, _)| rows[row].1.len());
    let cell_count = |rows: &[Row]| rows.iter().map(|(_, cells)| cells.len()).sum::<usize>();
    let mut rows =
        tables.into_iter().max_by_key(|rows| (header_width(rows), cell_count(rows))).unwrap_or_default();
    if let Some((line, _)) = rows.pop().filter(|(_, cells)| cells != &[END]) {
        return Err(Unclear::Quote(line));
    }
    match header(&rows) {
        Some((row, column)) if filled(&rows[row]).count() > 1 => under_header(&rows[row..], column),
        _ => of_one_column(&rows),
    }
}

fn under_header(rows: &[Row], column: usize) -> Result<IdList, Unclear> {
    let (header_line, names) = &rows[0];
    if names.iter().filter(|name| plain(name) == plain(&names[column])).count() > 1 {
        return Err(Unclear::Columns(*header_line));
    }
    let mut ids = Vec::new();
    for (line, cells) in rows.iter().filter(|(_, cells)| cells != names) {
        if cells.iter().skip(names.len()).any(|cell| !cell.is_empty()) {
            return Err(Unclear::Columns(*line));
        }
        ids.extend(cells.get(column).filter(|id| !id.is_empty()).map(|id| (*line, id.clone())));
    }
    Ok(IdList { ids, column: Some(names[column].clone()) })
}

/// Or of one row. Only headers are left out, so a title shows as an id that names nobody.
fn of_one_column(rows: &[Row]) -> Result<IdList, Unclear> {
    if let Some((line, _)) = rows.iter().find(|row| rows.len() > 1 && filled(row).count() > 1) {
        return Err(Unclear::Columns(*line));
    }
    let mut list = IdList::default();
    for (place, (line, cell)) in rows.iter().flat_map(|row| filled(row).map(|cell| (row.0, cell))).enumerate()
    {
        let name = plain(cell);
        if HEADERS.contains(&&*name) || place == 0 && LONE_HEADERS.contains(&&*name) {
            list.column.get_or_insert_with(|| cell.clone());
        } else {
            list.ids.push((line, cell.clone()));
        }
    }
    Ok(list)
}

fn filled((_, cells): &Row) -> impl Iterator<Item = &String> {
    cells.iter().filter(|cell| !cell.is_empty())
}

fn plain(cell: &str) -> String {
    cell.to_lowercase().replace([' ', '\u{a0}', '_', '-', '.', ':'], "")
}

/// The row and the column of the players' header.
fn header(rows: &[Row]) -> Option<(usize, usize)> {
    HEADERS.into_iter().find_map(|name| {
        let column = |(_, cells): &Row| cells.iter().position(|cell| plain(cell) == name);
        rows.iter().take(HEADER_WITHIN_ROWS).enumerate().find_map(|(place, row)| Some((place, column(row)?)))
    })
}

/// Those that hold anything, but for Excel's `sep=;`.
fn rows(text: &str, separator: u8) -> Vec<Row> {
    let mut format = csv::ReaderBuilder::new();
    let reader = format.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let (mut line, mut counted_to) = (1, 0);
    let row = |record: csv::StringRecord| {
        // A record's position lies before the blank lines that were skipped for it.
        let after_last = record.position().map_or(0, |position| position.byte() as usize);
        let start =
            after_last + text.as_bytes()[after_last..].iter().take_while(|&&byte| byte == b'\n').count();
        line += text.as_bytes()[counted_to..start].iter().filter(|&&byte| byte == b'\n').count() as u64;
        counted_to = start;
        (line, record.iter().map(bare).collect::<Vec<_>>())
    };
    let is_content =
        |(_, cells): &Row| cells.iter().any(|cell| !cell.is_empty()) && !cells[0].starts_with("sep=");
    reader.into_records().flatten().map(row).filter(is_content).collect()
}

/// Without the spaces that pasting brings along, seen or unseen, or the `="…"` that keeps a spreadsheet from
/// taking it for a number.
fn bare(cell: &str) -> String {
    let cell = cell.trim_matches(|letter: char| {
        letter.is_whitespace()
            || letter.is_control()
            || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
    });
    let quoted =
        cell.strip_prefix('=').unwrap_or(cell).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    quoted.unwrap_or(cell).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_reads_the_same_however_it_was_saved() {
        for text in [
            "ann\nbo b\n007",
            "\u{feff}ann\r\n\r\n bo b\u{a0}\r\n007\u{200b}\r\n\r\n",
            "ann\rbo b\r007\r\u{1a}",
            "ann, bo b, 007",
            "ann;\n\"bo b\";\n=\"007\";\n;",
            "playerId\nann\nbo b\n007",
            "sep=;\nWinners, May\n\nid;Player ID;note\n1;ann;\"a;\nb\"\n2;bo b\n;;\n3;007;1,5",
            "nickname\tplayer_id\nA\tann\nnickname\tplayer_id\nB, C\tbo b\nD\t007",
        ] {
            let ids: Vec<String> = read(text).expect(text).ids.into_iter().map(|(_, id)| id).collect();
            assert_eq!(ids, ["ann", "bo b", "007"], "{text:?}");
        }
    }

    #[test]
    fn lines_are_those_of_the_file_and_columns_are_not_guessed() {
        let lines =
            |text| read(text).map(|list| list.ids.into_iter().map(|(line, _)| line).collect::<Vec<_>>());
        assert_eq!(lines("\n\na\r\n\r\n\r\nplayer\nc"), Ok(vec![3, 6, 7]));
        assert_eq!(lines("7,ann\n8,bob"), Err(Unclear::Columns(1)));
        assert_eq!(lines("playerId\nann\n\nbob,5"), Err(Unclear::Columns(4)));
        assert_eq!(lines("id,username\n1,ann"), Err(Unclear::Columns(1)));
        assert_eq!(lines("playerId,Player ID\n1,ann"), Err(Unclear::Columns(1)));
        assert_eq!(lines("playerId,note\nann,\"5 inch\nbob,x\n"), Err(Unclear::Quote(2)));
        assert_eq!(lines("ID\nann\nuserid\n007"), Ok(vec![2, 4]));
        assert_eq!(lines(""), Ok(vec![]));
    }
}
