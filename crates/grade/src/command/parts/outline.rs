//! Finding classes, functions and constants in a source file, and changing them in a copy.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use crate::Language;
use crate::command::languages::SourceFile;

const NO_NUMBERS: [&str; 7] = ["True", "False", "None", "true", "false", "null", "new"];

/// The new text of each file that is changed in a copy.
pub(super) type Edits = BTreeMap<PathBuf, String>;

/// A constant, and the place of its value in the text.
pub(super) struct SourceConstant<'s> {
    pub source: &'s SourceFile,
    pub name: &'s str,
    /// `None` if it is worked out from others.
    pub value: Option<i64>,
    /// Whether the language would let the program change it, though it could have been declared not to.
    pub is_variable: bool,
    span: Range<usize>,
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

impl SourceFile {
    /// Its classes, each with the place of its name among the tokens.
    pub(super) fn classes(&self) -> impl Iterator<Item = (usize, &str)> {
        let declares = |at: &usize| {
            matches!(self.token(at - 1), "class" | "interface")
                && is_name(self.token(*at))
                && self.token(at.wrapping_sub(2)) != "."
        };
        (1..self.tokens.len()).filter(declares).map(|at| (at, self.token(at)))
    }

    /// The token that closes the bracket at `open`.
    fn closing(&self, open: usize) -> Option<usize> {
        let mut depth = 0;
        (open..self.tokens.len()).find(|&at| {
            depth += i32::from(self.token(at) == "(") - i32::from(self.token(at) == ")");
            depth == 0
        })
    }

    /// Each place where a function of this name is defined: its name, and the token that begins its body.
    pub(super) fn definitions<'s>(&'s self, name: &'s str) -> impl Iterator<Item = (usize, usize)> {
        (0..self.tokens.len()).filter(move |&at| self.token(at) == name).filter_map(|at| Some((at, self.body_of(at)?)))
    }

    fn body_of(&self, name: usize) -> Option<usize> {
        if self.language == Language::Python {
            return (self.token(name.checked_sub(1)?) == "def").then_some(name);
        }
        // JavaScript also has `move = (a, b) =>` and `move: function (a, b)`.
        let is_assigned = self.language == Language::JavaScript && matches!(self.token(name + 1), "=" | ":");
        let open = name + 1 + usize::from(is_assigned) + usize::from(is_assigned && self.token(name + 2) == "function");
        let after = self.closing(Some(open).filter(|&open| self.token(open) == "(")?)? + 1;
        match (self.token(after), self.token(after + 1)) {
            ("=", ">") if is_assigned => Some(after + 2),
            ("{", _) => Some(after),
            ("throws" | "noexcept", _) => (after..self.tokens.len()).find(|&at| matches!(self.token(at), "{" | ";")),
            _ => None,
        }
    }

    /// How many parameters the function whose name is at `name` has, in a language that declares them after it.
    pub(super) fn parameter_count(&self, name: usize) -> usize {
        let inside = &self.tokens[name + 2..self.closing(name + 1).unwrap_or(name + 2).max(name + 2)];
        let is_empty = inside.is_empty() || inside == ["void"];
        if is_empty { 0 } else { 1 + inside.iter().filter(|token| *token == ",").count() }
    }

    /// Its text in which a function gives the number in a `variable` of the environment, if it defines that function.
    pub(super) fn with_stub(&self, name: &str, parameters: usize, variable: &str) -> Option<String> {
        let is_typed = matches!(self.language, Language::Java | Language::C);
        let (at, body) = self.definitions(name).find(|&(at, _)| !is_typed || self.parameter_count(at) == parameters)?;
        let inside = self.offsets.get(body)? + 1;
        let (place, stub) = match self.language {
            Language::Java => (inside, format!("if (true) return Integer.parseInt(System.getenv(\"{variable}\"));")),
            Language::Python => {
                let keyword = self.offsets[at - 1];
                let indent = self.text[..keyword].rsplit('\n').next().unwrap_or_default();
                let number = format!("int(__import__('os').environ['{variable}'])");
                (keyword, format!("@eval(\"lambda own: lambda *given, **named: {number}\")\n{indent}"))
            }
            Language::JavaScript if self.token(body) == "{" => (inside, format!("return +process.env.{variable};")),
            Language::JavaScript => (inside - 1, format!("+process.env.{variable} || ")),
            Language::C | Language::Rust => (inside, format!("return atoi(getenv(\"{variable}\"));")),
        };
        let header = if self.language == Language::C { "#include <stdlib.h>\n" } else { "" };
        Some([header, &self.text[..place], &stub, &self.text[place..]].concat())
    }

    /// The names that it gives to whole numbers, outside its functions or as constants.
    pub(super) fn constants(&self) -> Vec<SourceConstant<'_>> {
        (0..self.tokens.len()).filter(|&at| is_name(self.token(at))).filter_map(|at| self.constant_at(at)).collect()
    }

    fn constant_at(&self, name: usize) -> Option<SourceConstant<'_>> {
        let line_start = self.text[..self.offsets[name]].rfind('\n').map_or(0, |at| at + 1);
        let line_end = self.text[line_start..].find('\n').map_or(self.text.len(), |length| line_start + length);
        // JavaScript's statements need no semicolon.
        let earlier =
            (0..name).rev().take_while(|&at| self.language != Language::JavaScript || self.offsets[at] >= line_start);
        let statement: Vec<&str> =
            earlier.map(|at| self.token(at)).take_while(|token| !matches!(*token, ";" | "{" | "}" | "(")).collect();
        let says = |words: &[&str]| statement.iter().any(|word| words.contains(word));
        let is_defined = self.language == Language::C && statement.first() == Some(&"define");
        let is_annotated = self.language == Language::Python && self.token(name + 1) == ":";
        let first = match is_defined {
            true => name + 1,
            false => 1 + (name + 1..name + if is_annotated { 9 } else { 2 }).find(|&at| self.token(at) == "=")?,
        };
        let is_variable = match self.language {
            Language::Java if says(&["int", "Integer", "long", "short", "byte"]) && says(&["final", "static"]) => {
                !says(&["final"])
            }
            Language::Java if says(&["int"]) && self.has(&["interface"]) && !self.has(&["class"]) => false,
            Language::C if is_defined || says(&["const", "constexpr"]) || self.has(&["enum"]) && !says(&["int"]) => {
                false
            }
            Language::JavaScript if says(&["const", "static"]) => false,
            Language::Python if self.is_outside_functions(line_start, self.offsets[name]) => false,
            _ => return None,
        };
        let ends_with_line = is_defined || matches!(self.language, Language::Python | Language::JavaScript);
        let is_in_value = |&at: &usize| {
            !matches!(self.token(at), ";" | "," | "}") && (!ends_with_line || self.offsets[at] < line_end)
        };
        let tokens = &self.tokens[first..(first..self.tokens.len()).take_while(is_in_value).last()? + 1];
        let is_arithmetic = |token: &String| token.starts_with(char::is_alphanumeric) || "_+-*/()".contains(&**token);
        let is_call = |pair: &[String]| is_name(&pair[0]) && pair[1] == "(";
        if !tokens.iter().all(is_arithmetic) || tokens.windows(2).any(is_call) || NO_NUMBERS.contains(&&*tokens[0]) {
            return None;
        }
        let last = first + tokens.len() - 1;
        Some(SourceConstant {
            source: self,
            name: self.token(name),
            value: tokens.concat().replace(['_', '(', ')', 'L'], "").parse().ok(),
            is_variable,
            span: self.offsets[first]..self.offsets[last] + self.token(last).len(),
        })
    }

    /// Whether a name begins its line of Python, in the module itself or directly in a class.
    fn is_outside_functions(&self, line_start: usize, name: usize) -> bool {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let is_outer =
            |line: &&str| indent(line) < name - line_start && line.trim_start().starts_with(char::is_alphabetic);
        self.text[line_start..name].trim().is_empty()
            && self.text[..line_start]
                .lines()
                .rfind(is_outer)
                .is_none_or(|line| line.trim_start().starts_with("class "))
    }
}

/// The files of these constants, with an expression added to each. They come in the order of their files' text.
pub(super) fn with_added<'c>(changes: impl IntoIterator<Item = (&'c SourceConstant<'c>, String)>) -> Edits {
    let mut edits = Edits::new();
    for (SourceConstant { source, span, .. }, added) in Vec::from_iter(changes).into_iter().rev() {
        let text = edits.entry(source.path.clone()).or_insert_with(|| source.text.clone());
        text.replace_range(span.clone(), &format!("(({}) + ({added}))", &source.text[span.clone()]));
    }
    edits
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(name: &str, text: &str) -> SourceFile {
        SourceFile::new(name.as_ref(), Language::of(name.as_ref()).unwrap(), text.to_owned())
    }

    fn constants(name: &str, text: &str) -> String {
        let shown = |constant: SourceConstant<'_>| {
            let value = constant.value.map_or("?".to_owned(), |value| value.to_string());
            format!("{}={value}{}", constant.name, if constant.is_variable { "!" } else { "" })
        };
        source(name, text).constants().into_iter().map(shown).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn constants_are_told_from_variables_and_calls() {
        let java = "class A { static final int B = 1, C = -2; final int D = B * 2; static int e = 4; int f = 5;
            static final int G = g(); static final String H = \"6\"; void i(final int j) { int k = 7; } }";
        assert_eq!(constants("A.java", java), "B=1 C=-2 D=? e=4!");
        let python = "A = 1  # one\nB: Final[int] = A + 1\nclass C:\n    D = 3\n    def e(self, f=4):\n        g = 5\n";
        assert_eq!(constants("a.py", python), "A=1 B=? D=3");
        assert_eq!(constants("a.c", "#define A (1)\nconst int B = 2; int c = 3; enum { D = 4 };"), "A=1 B=2 D=4");
        assert_eq!(constants("a.js", "const A = 1\nlet b = 2; export const C = 3;"), "A=1 C=3");
    }

    #[test]
    fn a_changed_constant_keeps_the_rest_of_its_line() {
        let file = source("a.py", "A = 2 - 1  # one\nB = 5\nC = True\n");
        let edits = with_added(file.constants().iter().zip(["-3", "1"].map(str::to_owned)));
        assert_eq!(edits[&file.path], "A = ((2 - 1) + (-3))  # one\nB = ((5) + (1))\nC = True\n");
    }

    #[test]
    fn a_stub_goes_into_the_definition_with_the_right_parameters() {
        let java = source("A.java", "int go(int a) { return go(a, 1); } int go(int a, int b) throws E { return 0; }");
        assert!(java.with_stub("go", 2, "V").unwrap().contains("throws E {if (true) return"));
        assert_eq!(java.with_stub("went", 2, "V"), None);
        let arrow = source("a.js", "export const go = (a, b) => a + b;");
        assert!(arrow.with_stub("go", 2, "V").unwrap().ends_with("=> +process.env.V || a + b;"));
    }
}
