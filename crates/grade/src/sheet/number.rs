//! Whole numbers as a spreadsheet may show them.

pub(super) fn is_numeric(cell: &str) -> bool {
    whole_number(cell, true).is_ok() || cell.parse::<f64>().is_ok_and(f64::is_finite)
}

/// Reads `12.0`, `12,00`, `'12`, `1.2E+01` or `1 200`. On a board of `small_numbers`, `1,000` can only be a 1
/// with three decimals.
pub(super) fn whole_number(cell: &str, small_numbers: bool) -> Result<i64, &'static str> {
    const NOT_WHOLE: &str = "is not a whole number";
    if let Ok(number) = cell.parse() {
        return Ok(number);
    }
    let is_padding = |mark: &char| mark.is_whitespace() || matches!(mark, '\'' | '’' | '"' | '=');
    let text: String = cell.replace(['−', '–'], "-").chars().filter(|mark| !is_padding(mark)).collect();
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
        for cell in ["-12", "−12", "-12.0", "-12,00", "'-12", "=\"-12\"", "-1.2E+01", "-12.000"] {
            assert_eq!(whole_number(cell, true), Ok(-12), "{cell}");
        }
        for cell in ["1200", "1,200", "1.200", "1\u{a0}200", "1'200", "1,200.00", "1.200,00"] {
            assert_eq!(whole_number(cell, false), Ok(1200), "{cell}");
        }
        for cell in ["", "-", "(12)", "12-", "12.5", "twelve", "1e99", "NaN", "1,000"] {
            assert!(whole_number(cell, false).is_err(), "{cell}");
        }
    }
}
