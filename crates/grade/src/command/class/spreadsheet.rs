//! CSV as a spreadsheet may have saved it.

use csv::{ReaderBuilder, Terminator, WriterBuilder};

pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Each delimiter that a text may have, with the rows that it gives.
pub(super) fn readings(text: &str) -> impl Iterator<Item = (u8, Vec<Vec<String>>)> {
    b",;\t".iter().filter_map(move |&delimiter| {
        let mut reader = ReaderBuilder::new();
        let reader = reader.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
        Some((delimiter, reader.into_deserialize().collect::<Result<_, _>>().ok()?))
    })
}

pub(super) fn write<'r>(
    mut rows: impl Iterator<Item = &'r Vec<String>>,
    delimiter: u8,
    has_crlf: bool,
) -> csv::Result<Vec<u8>> {
    let ending = if has_crlf { Terminator::CRLF } else { Terminator::Any(b'\n') };
    let mut sheet = WriterBuilder::new().flexible(true).delimiter(delimiter).terminator(ending).from_writer(Vec::new());
    rows.try_for_each(|row| sheet.write_record(row))?;
    Ok(sheet.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

pub(super) fn place_of(headings: &[String], heading: &str) -> Option<usize> {
    headings.iter().position(|own| own.trim().eq_ignore_ascii_case(heading.trim()))
}

/// A cell's number, with a decimal point or comma.
pub(super) fn number(cell: &str) -> Option<f64> {
    cell.trim().replace(',', ".").parse().ok()
}
