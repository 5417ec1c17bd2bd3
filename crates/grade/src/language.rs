//! The languages that students write in, and how they spell names.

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
        Some(match ending(path).as_str() {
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

pub(crate) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// `getLocation` as `get_location`.
pub(crate) fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for (before, letter) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
        snake.extend((before.is_lowercase() && letter.is_uppercase()).then_some('_'));
        snake.extend(letter.to_lowercase());
    }
    snake
}
