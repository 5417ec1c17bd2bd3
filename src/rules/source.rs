//! The text of a rules file, however it was saved.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::text::printable;

/// A stretch of a [`Source`]'s text, in bytes.
pub(crate) type Span = Range<usize>;

pub(crate) const MAX_FILE_BYTES: usize = 16 << 20;

/// A rules file's text, and the name that messages call it by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    name: String,
    text: String,
    too_large: bool,
}

impl Source {
    /// A file that is already text. `name` is usually its path.
    pub fn new(name: &str, text: &str) -> Self {
        let plain = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { name: printable(name), text: plain, too_large: text.len() > MAX_FILE_BYTES }
    }

    /// A file as it was saved: UTF-8, UTF-16 or Windows-1252, with or without a byte order mark.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Self {
        if bytes.len() > MAX_FILE_BYTES {
            return Self { too_large: true, ..Self::new(name, "") };
        }
        Self::new(name, &decode(bytes))
    }

    /// The name that messages use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, with `\n` for every line ending.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn is_too_large(&self) -> bool {
        self.too_large
    }

    /// The name without its folders and extension.
    pub(super) fn stem(&self) -> &str {
        let file = self.name.rsplit(['/', '\\']).next().unwrap_or_default();
        file.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()).unwrap_or(file)
    }
}

/// Text from bytes in any of the encodings that editors and spreadsheets save.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess_encoding(bytes), 0));
    encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned()
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, _, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, _, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}
