//! The text of a rules file, however it was saved, and the files that come with dicerace.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::text::printable;

/// A stretch of a [`Source`]'s text, in bytes.
pub type Span = Range<usize>;

pub const MAX_FILE_BYTES: usize = 16 << 20;

/// The name and text of each file in `games/`. The first is played when no game is named.
pub const BUILT_INS: &[(&str, &str)] = &include!("../../games/index.rs");
const ALIASES: &[(&str, &str)] = &include!("../../games/aliases.rs");

/// A rules file's text, and the name that messages call it by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    name: String,
    text: String,
    pub(crate) too_large: bool,
}

impl Source {
    /// A file that is already text. `name` is usually its path.
    pub fn new(name: &str, text: &str) -> Self {
        let plain = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { name: printable(name), text: plain, too_large: text.len() > MAX_FILE_BYTES }
    }

    /// A file as it was saved: UTF-8, Windows-1252, or UTF-16 with its byte order mark.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Self {
        if bytes.len() > MAX_FILE_BYTES {
            return Self { too_large: true, ..Self::new(name, "") };
        }
        Self::new(name, &decode(bytes))
    }

    /// The rules file of the built-in game with this name.
    pub fn built_in(name: &str) -> Option<Self> {
        let name = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, known)| known);
        let (name, text) = BUILT_INS.iter().find(|(known, _)| *known == name)?;
        Some(Self::new(&format!("{name}.toml"), text))
    }

    /// The name that messages use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, with `\n` for every line ending.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The name without its folders and extension.
    pub(super) fn stem(&self) -> &str {
        let file = self.name.rsplit(['/', '\\']).next().unwrap_or_default();
        file.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()).unwrap_or(file)
    }
}

/// Text from bytes. A byte order mark decides UTF-16. Otherwise only what is not valid UTF-8 is read as Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    if encoding != UTF_8 {
        return encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned();
    }
    let chunks = bytes[mark..].utf8_chunks();
    chunks
        .flat_map(|chunk| [chunk.valid().into(), WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0])
        .collect()
}

/// Why a file cannot be read, if its first character has a zero byte, as in UTF-16 that [`decode`] had no mark for.
pub fn unmarked_utf16(name: &str, text: &str) -> Option<String> {
    (text.chars().take(2).any(|character| character == '\0'))
        .then(|| format!("{name} has zero bytes, like UTF-16 without a byte order mark: save it as UTF-8"))
}
