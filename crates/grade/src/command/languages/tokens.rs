//! Source code as words, marks and strings: enough to find declarations and imports, and no parser.

use super::Language;

/// The tokens of `text`, without its comments. A string keeps its opening quote, so that it is never taken for a word.
pub(super) fn split(text: &str, language: Language) -> Vec<String> {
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

/// What is inside a string, and its length with the closing quote. A stray `'` or `"` spoils only its own line.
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
        let java = split("/* class A { */ class É { // }\n s = \"a\\\"}//\" + '{'; /*/", Language::Java);
        assert_eq!(java, ["class", "É", "{", "s", "=", "\"a\\\"}//", "+", "\"{", ";"]);
        assert_eq!(split("'''import a\n''' # b\nc // 2", Language::Python), ["\"import a\n", "c", "/", "/", "2"]);
    }
}
