//! A source file as words, marks and strings: enough to find declarations and imports, without a parser.

use std::path::{Path, PathBuf};

use dicerace_core::rules::text::quoted;

use crate::command::unpack::file_name;

/// Words in a file's or folder's name that mark it as a test or a leftover.
const SIDE_WORDS: [&str; 9] = ["test", "tests", "tester", "spec", "harness", "setup", "old", "backup", "copy"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Java,
    Python,
    /// C and C++, which share their headers.
    C,
    JavaScript,
    Rust,
}

impl Language {
    pub(super) fn of(path: &Path) -> Option<Self> {
        Some(match ending(path).as_str() {
            "java" => Self::Java,
            "py" => Self::Python,
            "c" | "cc" | "cpp" | "cxx" | "c++" | "h" | "hh" | "hpp" => Self::C,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            "rs" => Self::Rust,
            _ => return None,
        })
    }
}

pub(in crate::command) struct SourceFile {
    /// Relative to the project.
    pub path: PathBuf,
    pub(super) language: Language,
    pub text: String,
    /// Its words, marks and strings, without its comments.
    pub(super) tokens: Vec<String>,
}

impl SourceFile {
    pub(super) fn new(path: &Path, language: Language, text: String) -> Self {
        Self { path: path.to_owned(), language, tokens: tokenize(&text, language), text }
    }

    pub fn shown(&self) -> String {
        quoted(&self.path.to_string_lossy())
    }

    /// Whether its path marks it as a test or a leftover.
    pub(super) fn is_side_file(&self) -> bool {
        words_of(&self.path.to_string_lossy()).iter().any(|word| SIDE_WORDS.contains(&word.as_str()))
    }

    pub(super) fn has(&self, tokens: &[&str]) -> bool {
        self.tokens.windows(tokens.len()).any(|run| run == tokens)
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub(super) fn stem(&self) -> String {
        file_name(&self.path.with_extension(""))
    }

    /// How many folders their paths share, and then whether they are side by side.
    pub(super) fn nearness(&self, other: &Self) -> (usize, bool) {
        let shared = self.folder().iter().zip(other.folder()).take_while(|(own, theirs)| own == theirs).count();
        (shared, self.folder() == other.folder())
    }
}

pub(super) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The words of `UtilsTest.java` or `test_game.py`, in lower case.
pub(super) fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(|letter: char| !letter.is_alphabetic()).map(str::to_owned).collect()
}

/// The tokens of `text`, without its comments. A string keeps its opening quote, so that it is never taken for a word.
fn tokenize(text: &str, language: Language) -> Vec<String> {
    let (line_comment, quotes): (&str, &[&str]) = match language {
        Language::Python => ("#", &["\"\"\"", "'''", "\"", "'"]),
        Language::Java => ("//", &["\"\"\"", "\"", "'"]),
        Language::JavaScript => ("//", &["`", "\"", "'"]),
        Language::C | Language::Rust => ("//", &["\"", "'"]),
    };
    let is_in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '$');
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let length = if rest.starts_with(line_comment) {
            rest.find(['\n', '\r']).unwrap_or(rest.len())
        } else if language != Language::Python && rest.starts_with("/*") {
            rest[2..].find("*/").map_or(rest.len(), |end| end + 4)
        } else if let Some(quote) = quotes.iter().find(|quote| rest.starts_with(**quote)) {
            let (inside, length) = string(&rest[quote.len()..], quote);
            tokens.push(format!("\"{inside}"));
            quote.len() + length
        } else {
            let word = rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()).max(first.len_utf8());
            tokens.push(rest[..word].to_owned());
            word
        };
        rest = rest[length..].trim_start();
    }
    tokens
}

/// What is inside a string, and its length with the closing quote. An unclosed `'` or `"` ends with its line.
fn string<'t>(text: &'t str, quote: &str) -> (&'t str, usize) {
    let mut letters = text.char_indices();
    while let Some((at, letter)) = letters.next() {
        match letter {
            _ if text[at..].starts_with(quote) => return (&text[..at], at + quote.len()),
            '\n' if matches!(quote, "'" | "\"") => return (&text[..at], at),
            '\\' => drop(letters.next()),
            _ => {}
        }
    }
    (text, text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_and_strings_stay_whole() {
        let java = tokenize("/* class A { */ class É { // }\n s = \"a\\\"}//\" + '{'; /*/", Language::Java);
        assert_eq!(java, ["class", "É", "{", "s", "=", "\"a\\\"}//", "+", "\"{", ";"]);
        assert_eq!(tokenize("'''import a\n''' # b\nc // 2", Language::Python), ["\"import a\n", "c", "/", "/", "2"]);
    }
}
