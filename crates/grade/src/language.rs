//! The languages that students write in.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[value(rename_all = "lower")]
pub enum Language {
    Java,
    Python,
    /// C and C++, which share their headers
    C,
    JavaScript,
    #[value(skip)]
    Rust,
}

impl Language {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_string_lossy().to_lowercase().as_str() {
            "java" => Self::Java,
            "py" => Self::Python,
            "c" | "cc" | "cpp" | "cxx" | "c++" | "h" | "hh" | "hpp" => Self::C,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            "rs" => Self::Rust,
            _ => return None,
        })
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Java => "Java",
            Self::Python => "Python",
            Self::C => "C",
            Self::JavaScript => "JavaScript",
            Self::Rust => "Rust",
        }
    }

    /// Whether a student's class can be called in it.
    pub(crate) fn has_classes(self) -> bool {
        matches!(self, Self::Java | Self::Python)
    }
}
