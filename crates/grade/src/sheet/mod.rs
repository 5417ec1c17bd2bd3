//! A table of moves, read however a program or a spreadsheet saved it.

mod columns;
mod number;

use std::io::Read;

use csv::StringRecord;
use dicerace_core::rules::text::quoted;

use self::columns::Columns;
use self::number::{is_numeric, whole_number};

const DELIMITERS: [u8; 5] = *b",;\t| ";
/// A header, or the first row of numbers, must come within this many rows.
const MAX_TITLE_ROWS: usize = 50;
const MAX_LINE_KIB: usize = 64;
/// Quotes let a row run over many lines.
const MAX_ROW_KIB: u64 = 1024;
/// Cells further right than this are ignored.
const MAX_COLUMNS: usize = 1000;
/// What the runtimes of Java, Python, Rust, C++, C and Node print when a program breaks down.
const CRASH_MARKS: [&str; 9] = [
    "Exception in thread ",
    "Traceback (most recent call last)",
    " panicked at ",
    " has overflowed its stack",
    "terminate called ",
    "Segmentation fault",
    "Floating point exception",
    "(core dumped)",
    "Node.js v",
];
const TRACE_LINES_SHOWN: usize = 6;

pub(super) enum SheetEntry {
    Move(MoveRow),
    /// One throw of a single die.
    Die(i64),
    /// The line with this number belongs to a stack trace.
    Crash(u64),
}

#[derive(Default)]
pub(super) struct MoveRow {
    pub line: u64,
    pub from: i64,
    pub total: i64,
    pub to: i64,
    pub action: Option<String>,
    /// The lowest and highest single die.
    pub extremes: Option<(i64, i64)>,
    /// The cell of each further column that the table has, as `table` would write it.
    pub extras: Vec<Option<String>>,
}

pub(super) struct MoveSheet {
    text: String,
    delimiter: u8,
    /// The rows of titles and headings above the first move.
    first_row: usize,
    columns: Columns,
    has_header: bool,
    small_numbers: bool,
}

impl MoveSheet {
    /// Finds the table in `text`, with any columns headed as in `extras`.
    /// On a board of `small_numbers`, no number has a separator of thousands.
    pub fn new(text: &str, extras: &[String], small_numbers: bool) -> Result<Self, String> {
        if text.starts_with("PK\u{3}\u{4}") || text.contains('\0') {
            return Err("it is not text; from a spreadsheet, save it as CSV".to_owned());
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if let Some(line) = text.split('\n').position(|line| line.len() > MAX_LINE_KIB << 10) {
            return Err(format!("line {} is over the limit of {MAX_LINE_KIB} KiB", line + 1));
        }
        let find = |columns_of: &dyn Fn(&[&str]) -> Option<Columns>| {
            DELIMITERS.into_iter().find_map(|delimiter| {
                let mut top = records(&text, delimiter).flatten().take(MAX_TITLE_ROWS).enumerate();
                top.find_map(|(row, record)| Some((delimiter, row, columns_of(&cells(&record, delimiter))?)))
            })
        };
        let header =
            find(&|cells| Columns::named(cells, extras)).map(|(delimiter, row, columns)| (delimiter, row + 1, columns));
        let has_header = header.is_some();
        let Some((delimiter, first_row, columns)) = header.or_else(|| find(&Columns::unnamed)) else {
            return Err(match text.lines().find(|line| !line.trim().is_empty()) {
                Some(line) => format!("it needs the columns from, move and to, but it begins {}", quoted(line)),
                None => "it is empty".to_owned(),
            });
        };
        Ok(Self { text, delimiter, first_row, columns, has_header, small_numbers })
    }

    pub fn has_extra(&self, place: usize) -> bool {
        self.columns.extras.get(place).is_some_and(Option::is_some)
    }

    /// The three words above the three columns, where they are not ones that name them.
    pub fn unknown_headings(&self) -> Option<String> {
        let above = self.first_row.checked_sub(1).filter(|_| !self.has_header)?;
        let record = records(&self.text, self.delimiter).nth(above)?.ok()?;
        let cells = cells(&record, self.delimiter);
        let heading = |&place: &usize| cells.get(place).copied().filter(|cell| !cell.is_empty());
        Some(self.columns.numbers.iter().map(heading).collect::<Option<Vec<_>>>()?.join(","))
    }

    /// What each row says, or what is wrong with it.
    pub fn entries(&self) -> impl Iterator<Item = Result<SheetEntry, String>> {
        records(&self.text, self.delimiter).enumerate().filter_map(|(row, record)| {
            let (line, source) = self.line_of(record.as_ref().unwrap_or_else(|cut| cut));
            let Ok(record) = record else {
                return Some(Err(format!(
                    "the row on line {line} is over the limit of {MAX_ROW_KIB} KiB; is a quote left open?"
                )));
            };
            let entry = (row >= self.first_row).then(|| self.entry(line, &cells(&record, self.delimiter))).flatten();
            // A row is never taken for a crash, whatever its rules are called.
            let is_crash = !matches!(entry, Some(Ok(_))) && is_of_stack_trace(source);
            if is_crash { Some(Ok(SheetEntry::Crash(line))) } else { entry }
        })
    }

    /// The first lines of the stack trace that this line is the first sure sign of.
    pub fn trace(&self, line: u64) -> Vec<&str> {
        let is_row = |line: &&str| line.trim_start().starts_with(|first: char| first.is_ascii_digit());
        let above = self.text.lines().nth((line as usize).saturating_sub(2)).filter(|_| line > 1);
        let message = above.filter(|above| above.contains("Error") || above.contains("Exception"));
        let mut rest = self.text.lines().skip(line as usize - 1);
        let lines = message.into_iter().chain(rest.next()).chain(rest.take_while(|line| !is_row(line)));
        lines.take(TRACE_LINES_SHOWN).collect()
    }

    /// The number and text of the line on which a record begins.
    fn line_of(&self, record: &StringRecord) -> (u64, &str) {
        let (line, byte) = record.position().map_or((1, 0), |position| (position.line(), position.byte() as usize));
        let rest = self.text.get(byte..).unwrap_or_default();
        let text = rest.trim_start_matches('\n');
        (line + (rest.len() - text.len()) as u64, text.lines().next().unwrap_or_default())
    }

    fn entry(&self, line: u64, cells: &[&str]) -> Option<Result<SheetEntry, String>> {
        let cell = |place: usize| cells.get(place).copied().unwrap_or_default();
        let number = |place: usize, heading: &str| {
            whole_number(cell(place), self.small_numbers).map_err(|fault| match cell(place) {
                "" => format!("line {line} has nothing under `{heading}`"),
                text => format!("line {line} has {} under `{heading}`, which {fault}", quoted(text)),
            })
        };
        let Columns { numbers: numbers @ [from, total, to], action, extremes, ref extras } = self.columns;
        let mut filled = (0..cells.len()).filter(|&place| !cells[place].is_empty());
        match (cell(filled.next()?), filled.next(), filled.next()) {
            (label, Some(face), None) if label.eq_ignore_ascii_case("die") => {
                return Some(number(face, "die").map(SheetEntry::Die));
            }
            (label, ..) if is_sum_label(label) => return None,
            // Footnotes and repeated headers have no number in any of the three columns.
            _ if numbers.iter().all(|&place| whole_number(cell(place), true).is_err()) && !is_numeric(cell(total)) => {
                return None;
            }
            _ => {}
        }
        let row = || {
            let extremes = match extremes.filter(|&(low, high)| !cell(low).is_empty() && !cell(high).is_empty()) {
                Some((low, high)) => Some((number(low, "low")?, number(high, "high")?)),
                None => None,
            };
            let action = action.map(cell).filter(|name| !name.is_empty()).map(str::to_owned);
            let (from, total, to) = (number(from, "from")?, number(total, "move")?, number(to, "to")?);
            let tidy = |place: usize| match whole_number(cell(place), self.small_numbers) {
                Ok(number) => number.to_string(),
                Err(_) => cell(place).trim_start_matches('\'').to_lowercase(),
            };
            let extras = extras.iter().map(|place| place.map(tidy)).collect();
            Ok(SheetEntry::Move(MoveRow { line, from, total, to, action, extremes, extras }))
        };
        Some(row())
    }
}

/// A row that is too long is an error that holds its beginning, and is the last.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Result<StringRecord, StringRecord>> {
    let mut reader = csv::ReaderBuilder::new();
    let mut reader = reader.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes().take(0));
    std::iter::from_fn(move || {
        reader.get_mut().set_limit(MAX_ROW_KIB << 10);
        let mut record = StringRecord::new();
        let is_read = reader.read_record(&mut record).is_ok_and(|is_read| is_read);
        if reader.get_ref().limit() == 0 { Some(Err(record)) } else { is_read.then_some(Ok(record)) }
    })
}

fn cells(record: &StringRecord, delimiter: u8) -> Vec<&str> {
    let trimmed = record.iter().map(|cell| cell.trim().trim_matches(['"', '\u{feff}', '\u{200b}']).trim());
    trimmed.filter(|cell| delimiter != b' ' || !cell.is_empty()).take(MAX_COLUMNS).collect()
}

fn is_sum_label(cell: &str) -> bool {
    let word = cell.trim_end_matches([':', 's', 'S']);
    ["total", "sum", "grand total"].iter().any(|label| label.eq_ignore_ascii_case(word))
}

/// Whether a line has a runtime's words for a crash, or is a frame such as `at Utils.move(Utils.java:14)`.
fn is_of_stack_trace(line: &str) -> bool {
    let is_frame = line.trim_start().starts_with("at ") && line.contains('(') && line.trim_end().ends_with(')');
    is_frame || CRASH_MARKS.iter().any(|mark| line.contains(mark))
}
