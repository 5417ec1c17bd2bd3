//! An override of one constant or `board` key.

use std::fmt;
use std::str::FromStr;

use super::text::printable;

/// A value that replaces a constant or a `board` key of a rules file.
///
/// ```
/// use dicerace::Setting;
///
/// assert_eq!("goal=50".parse(), Ok(Setting::new("goal", 50)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    name: String,
    value: String,
}

impl Setting {
    /// Sets `name` to a whole number, to a word such as `bounce` or `true`, or to numbers such as `8,21` for a list.
    pub fn new(name: &str, value: impl fmt::Display) -> Self {
        let name = name.trim();
        let name = name.strip_prefix("board.").or_else(|| name.strip_prefix("constants.")).unwrap_or(name);
        Self { name: printable(name), value: printable(value.to_string().trim().trim_matches(['"', '\''])) }
    }

    /// The constant or `board` key.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The value as it was given.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// The value as a list, with or without its square brackets.
    #[doc(hidden)]
    pub fn numbers(&self) -> Option<Vec<i64>> {
        let items = self.value.trim_start_matches('[').trim_end_matches(']').split(',').map(str::trim);
        items.filter(|item| !item.is_empty()).map(|item| item.replace('_', "").parse().ok()).collect()
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}

/// The text was not of the form `NAME=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a setting is written NAME=VALUE, as in goal=50")]
#[non_exhaustive]
pub struct SettingError;

impl FromStr for Setting {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, SettingError> {
        text.split_once('=').map(|(name, value)| Self::new(name, value)).ok_or(SettingError)
    }
}
