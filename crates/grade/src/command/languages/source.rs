//! A source file as words, marks and strings: enough to find declarations and imports, without a parser.

use std::path::{Path, PathBuf};

use dicerace_core::rules::text::quoted;

use crate::Language;
use crate::command::files::file_name;
use crate::language::snake_case;

/// Words in a file's or folder's name that mark it as a test or a leftover.
const SIDE_WORDS: [&str; 9] = ["test", "tests", "tester", "spec", "harness", "setup", "old", "backup", "copy"];

pub struct SourceFile {
    /// Relative to the project.
    pub path: PathBuf,
    pub language: Language,
    pub text: String,
    /// Its words, marks and strings, without its comments.
    pub tokens: Vec<String>,
    /// Where each begins in the text.
    pub offsets: Vec<usize>,
}

impl SourceFile {
    pub fn new(path: &Path, language: Language, text: String) -> Self {
        let (offsets, tokens) = tokenize(&text, language).into_iter().unzip();
        Self { path: path.to_owned(), language, tokens, offsets, text }
    }

    pub fn shown(&self) -> String {
        quoted(&self.path.to_string_lossy())
    }

    /// Whether its path marks it as a test or a leftover.
    pub fn is_side_file(&self) -> bool {
        words_of(&self.path.to_string_lossy()).iter().any(|word| SIDE_WORDS.contains(&word.as_str()))
    }

    /// It is empty past the end.
    pub fn token(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", String::as_str)
    }

    pub fn has(&self, tokens: &[&str]) -> bool {
        self.tokens.windows(tokens.len()).any(|run| run == tokens)
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub fn stem(&self) -> String {
        file_name(&self.path.with_extension(""))
    }

    /// How many folders their paths share, and then whether they are side by side.
    pub(super) fn nearness(&self, other: &Self) -> (usize, bool) {
        let shared = self.folder().iter().zip(other.folder()).take_while(|(own, theirs)| own == theirs).count();
        (shared, self.folder() == other.folder())
    }
}

/// The words of `UtilsTest.java` or `test_game.py`, in lower case.
pub(super) fn words_of(name: &str) -> Vec<String> {
    snake_case(name).split(|letter: char| !letter.is_alphabetic()).map(str::to_owned).collect()
}

/// The tokens of `text` and their places, without its comments. A string keeps its opening quote, so that it is never taken for a word.
fn tokenize(text: &str, language: Language) -> Vec<(usize, String)> {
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
            tokens.push((text.len() - rest.len(), format!("\"{inside}")));
            quote.len() + length
        } else {
            let word = rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()).max(first.len_utf8());
            tokens.push((text.len() - rest.len(), rest[..word].to_owned()));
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
        let tokenize = |text: &str, language| SourceFile::new("".as_ref(), language, text.to_owned()).tokens;
        let java = tokenize("/* class A { */ class É { // }\n s = \"a\\\"}//\" + '{'; /*/", Language::Java);
        assert_eq!(java, ["class", "É", "{", "s", "=", "\"a\\\"}//", "+", "\"{", ";"]);
        assert_eq!(tokenize("'''import a\n''' # b\nc // 2", Language::Python), ["\"import a\n", "c", "/", "/", "2"]);
    }
}
