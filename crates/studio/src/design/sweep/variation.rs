//! The values that a sweep gives to each name.

use std::str::FromStr;

use dicerace_core::rules::Setting;
use dicerace_core::rules::text::{grouped, quoted};

const MAX_ROWS: u32 = 100_000;

/// One name's settings, in order.
#[derive(Clone, Debug)]
pub struct Variation(pub(super) Vec<Setting>);

fn too_many_rows() -> String {
    format!("a sweep has a limit of {} rows", grouped(MAX_ROWS))
}

impl FromStr for Variation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, values) =
            text.split_once('=').ok_or("write NAME=VALUES, as in goal=20..40 or overshoot=win,stay")?;
        let mut settings = Vec::new();
        for item in values.split(',') {
            let Some((first, last)) = item.split_once("..") else {
                settings.push(Setting::new(name, item));
                continue;
            };
            let end = |end: &str| {
                end.trim().parse::<i64>().map_err(|_| format!("{} is not a range of whole numbers", quoted(item)))
            };
            let (first, last) = (end(first)?, end(last.trim_start_matches('='))?);
            if first > last {
                return Err(format!("the range {first}..{last} is empty: put the lower number first"));
            }
            if last.abs_diff(first).saturating_add(settings.len() as u64) >= MAX_ROWS.into() {
                return Err(too_many_rows());
            }
            settings.extend((first..=last).map(|value| Setting::new(name, value)));
        }
        if settings.iter().any(|setting| setting.value().is_empty()) {
            Err("a value is missing".to_owned())
        } else {
            Ok(Self(settings))
        }
    }
}

/// Every combination, with the last name changing fastest.
pub(super) fn combinations(variations: &[Variation]) -> Result<Vec<Vec<Setting>>, String> {
    let mut rows = vec![Vec::new()];
    for Variation(settings) in variations {
        if rows[0].iter().any(|earlier: &Setting| earlier.name() == settings[0].name()) {
            return Err(format!("{} is varied twice: give all its values in one list", quoted(settings[0].name())));
        }
        if rows.len().saturating_mul(settings.len()) > MAX_ROWS as usize {
            return Err(too_many_rows());
        }
        rows = rows.iter().flat_map(|row| settings.chunks(1).map(move |one| [row.as_slice(), one].concat())).collect();
    }
    Ok(rows)
}
