//! A table of moves, read however a program or a spreadsheet saved it.

use crate::rules::text::quoted;

const DELIMITERS: [u8; 5] = *b",;\t| ";
/// A header, or the first row of numbers, must come within this many lines.
const MOST_TITLE_LINES: usize = 50;

/// The headings that each column goes by, in lower case and without punctuation.
const HEADINGS: [&[&str]; 6] = [
    &["from", "position"],
    &["move", "movement", "throw", "roll"],
    &["to", "result"],
    &["action"],
    &["low"],
    &["high"],
];

/// The place of each of [`HEADINGS`] in a row. The first three are always there.
type Columns = [Option<usize>; 6];

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Row {
    pub line: u64,
    pub from: i64,
    pub total: i64,
    pub to: i64,
    pub action: Option<String>,
    /// The lowest and highest single die.
    pub extremes: Option<(i64, i64)>,
}

/// The rows of a table. On a board of `small_numbers`, `1,000` can only be a 1 with three decimals.
pub(super) fn read(text: &str, small_numbers: bool) -> Result<Vec<Row>, String> {
    if text.starts_with("PK\u{3}\u{4}") || text.contains('\0') {
        return Err("it is not text; from a spreadsheet, save it as CSV".to_owned());
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let top = |delimiter| records(&text, delimiter).take(MOST_TITLE_LINES).map(|(_, cells)| cells).enumerate();
    let headed = |delimiter| top(delimiter).find_map(|(row, cells)| Some((delimiter, row + 1, header(&cells)?)));
    let bare = |delimiter| top(delimiter).find_map(|(row, cells)| Some((delimiter, row, three_numbers(&cells)?)));
    let layout = DELIMITERS.into_iter().find_map(headed).or_else(|| DELIMITERS.into_iter().find_map(bare));
    let Some((delimiter, first_row, columns)) = layout else {
        return Err(match text.lines().find(|line| !line.trim().is_empty()) {
            Some(line) => format!("it needs the columns from, move and to, but it begins {}", quoted(line)),
            None => "it is empty".to_owned(),
        });
    };
    let mut rows = Vec::new();
    for (line, cells) in records(&text, delimiter).skip(first_row) {
        let cell = |column: usize| columns[column].and_then(|place| cells.get(place)).map_or("", String::as_str);
        let is_total = cells.iter().find(|cell| !cell.is_empty()).is_some_and(|cell| is_sum_label(cell));
        // Blank rows, footnotes and repeated headers have no number in any of the three columns.
        if is_total || (0..3).all(|column| whole_number(cell(column), true).is_err()) && !is_numeric(cell(1)) {
            continue;
        }
        let number = |column: usize| {
            whole_number(cell(column), small_numbers).map_err(|fault| match cell(column) {
                "" => format!("line {line} has nothing under `{}`", HEADINGS[column][0]),
                text => format!("line {line} has {} under `{}`, which {fault}", quoted(text), HEADINGS[column][0]),
            })
        };
        let extremes = if cell(4).is_empty() || cell(5).is_empty() { None } else { Some((number(4)?, number(5)?)) };
        let action = Some(cell(3).to_owned()).filter(|name| !name.is_empty());
        rows.push(Row { line, from: number(0)?, total: number(1)?, to: number(2)?, action, extremes });
    }
    if rows.is_empty() { Err("it has a header but no moves".to_owned()) } else { Ok(rows) }
}

/// Each record's line number and trimmed cells.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (u64, Vec<String>)> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    // Text in memory, read without a fixed width, gives no errors.
    reader.into_records().map_while(Result::ok).map(move |record| {
        let position = record.position().map_or((0, 0), |position| (position.line(), position.byte() as usize));
        let blank_lines = text.bytes().skip(position.1).take_while(|&byte| byte == b'\n').count() as u64;
        let cells = record.iter().map(|cell| cell.trim().trim_matches(['"', '\u{feff}', '\u{200b}']).trim().to_owned());
        (position.0 + blank_lines, cells.filter(|cell| delimiter != b' ' || !cell.is_empty()).collect())
    })
}

fn header(cells: &[String]) -> Option<Columns> {
    let plain = |cell: &String| cell.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
    let cells: Vec<String> = cells.iter().map(plain).collect();
    let columns = HEADINGS.map(|names| names.iter().find_map(|name| cells.iter().position(|cell| cell == name)));
    columns[..3].iter().all(Option::is_some).then_some(columns)
}

/// The columns of a table without a header, if this row is three numbers and nothing else.
fn three_numbers(cells: &[String]) -> Option<Columns> {
    let filled: Vec<usize> = (0..cells.len()).filter(|&place| !cells[place].is_empty()).collect();
    let &[from, total, to] = filled.as_slice() else { return None };
    (is_numeric(&cells[from]) && is_numeric(&cells[total])).then_some([
        Some(from),
        Some(total),
        Some(to),
        None,
        None,
        None,
    ])
}

fn is_sum_label(cell: &str) -> bool {
    ["total", "sum", "grand total"].contains(&cell.to_lowercase().trim_end_matches([':', 's']))
}

fn is_numeric(cell: &str) -> bool {
    whole_number(cell, true).is_ok() || cell.parse::<f64>().is_ok_and(f64::is_finite)
}

/// A whole number as a spreadsheet may show it: `12.0`, `12,00`, `'12`, `1.2E+01`, `(12)` or `1 200`.
fn whole_number(cell: &str, small_numbers: bool) -> Result<i64, &'static str> {
    const NOT_WHOLE: &str = "is not a whole number";
    let is_padding = |mark: &char| mark.is_whitespace() || matches!(mark, '\'' | '’' | '"' | '=');
    let mut text: String = cell.replace(['−', '–'], "-").chars().filter(|mark| !is_padding(mark)).collect();
    if let Some(debt) = text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).or(text.strip_suffix('-')) {
        text = format!("-{debt}");
    }
    let groups: Vec<&str> = text.split([',', '.']).collect();
    let is_group = |group: &&str| group.len() == 3 && group.bytes().all(|digit| digit.is_ascii_digit());
    let is_zeros = |group: &str| group.bytes().all(|digit| digit == b'0');
    let has_both_marks = text.contains(',') && text.contains('.');
    let digits = match groups.as_slice() {
        [whole] if !whole.contains(['e', 'E']) => return whole.parse().map_err(|_| NOT_WHOLE),
        [whole, "000"] if !small_numbers && whole.trim_start_matches('-').len() <= 3 && !is_zeros(whole) => {
            return Err("could be thousands or decimals: save the numbers without separators");
        }
        [whole @ .., decimals] if has_both_marks && is_zeros(decimals) && whole[1..].iter().all(is_group) => {
            whole.concat()
        }
        [_, rest @ ..] if !small_numbers && !has_both_marks && !rest.is_empty() && rest.iter().all(is_group) => {
            groups.concat()
        }
        _ => text.replace(',', "."),
    };
    let number: f64 = digits.parse().map_err(|_| NOT_WHOLE)?;
    if number.fract() == 0.0 && number.abs() < 1e15 { Ok(number as i64) } else { Err(NOT_WHOLE) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_spreadsheets_show_them() {
        for cell in ["-12", "−12", "-12.0", "-12,00", "'-12", "=\"-12\"", "(12)", "12-", "-1.2E+01", "-12.000"] {
            assert_eq!(whole_number(cell, true), Ok(-12), "{cell}");
        }
        for cell in ["1200", "1,200", "1.200", "1\u{a0}200", "1'200", "1,200.00", "1.200,00"] {
            assert_eq!(whole_number(cell, false), Ok(1200), "{cell}");
        }
        for cell in ["", "-", "12.5", "twelve", "1e99", "NaN", "1,000"] {
            assert!(whole_number(cell, false).is_err(), "{cell}");
        }
    }
}
