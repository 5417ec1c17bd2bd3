//! The formats that the commands write, and the names that suit them.

use std::path::Path;

/// Endings that make other programs expect one format. Any other, such as `txt` or none, promises nothing.
const KNOWN_ENDINGS: [&str; 26] = [
    "c", "cpp", "cs", "csv", "doc", "docx", "gif", "htm", "html", "java", "jpeg", "jpg", "js", "json", "ods", "odt",
    "pdf", "png", "py", "rs", "svg", "toml", "xls", "xlsx", "xml", "zip",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Rules,
    Save,
    Json,
    Csv,
    Text,
    Markdown,
    Html,
    Svg,
    Zip,
    /// A file of a project, whose name is not the user's to choose.
    Source,
}

impl Format {
    /// What is wrong with giving a file of this format that name.
    pub(super) fn misnamed(self, path: &Path) -> Option<String> {
        let endings: &[&str] = match self {
            // Only dicerace opens a save, so any name will do.
            Self::Save | Self::Source => return None,
            Self::Rules => &["toml"],
            Self::Json => &["json"],
            Self::Csv => &["csv"],
            Self::Text => &["txt"],
            Self::Markdown => &["md"],
            Self::Html => &["html", "htm"],
            Self::Svg => &["svg", "xml"],
            Self::Zip => &["zip"],
        };
        let ending = path.extension()?.to_string_lossy().to_ascii_lowercase();
        (KNOWN_ENDINGS.contains(&ending.as_str()) && !endings.contains(&ending.as_str())).then(|| {
            let (format, better) = (endings[0].to_uppercase(), path.with_extension(endings[0]));
            format!("it is written as {format}, not as .{ending}\n  help: name it {}", better.display())
        })
    }
}
