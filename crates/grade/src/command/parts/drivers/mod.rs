//! The small programs that stand beside a student's code and call it as we ask.
//!
//! A request is a line: `list all`, `new game 3`, `call move 94 10` or `field squares 0`. Each line of the answer begins
//! with [`MARK`], and then `+` for a member that is listed, `=` for the result, or `!` for what was thrown.

use std::path::PathBuf;

use crate::Language;
use crate::assignment::PartSpec;
use crate::command::files::file_name;
use crate::command::languages::{SourceFile, java};
use crate::language::ending;

pub(super) const MARK: &str = "@dicerace@";

pub(super) struct Driver<'s> {
    /// The student's file that it calls.
    pub source: &'s SourceFile,
    pub path: PathBuf,
    pub text: String,
}

/// A driver for the class or module `owner` in `source`. In C it has only the `functions`.
pub(super) fn driver<'s>(source: &'s SourceFile, owner: &str, functions: &[&PartSpec]) -> Driver<'s> {
    // Each of these languages takes a string as JSON writes it.
    let in_quotes = |text: &str| serde_json::Value::from(text).to_string().trim_matches('"').to_owned();
    let file = in_quotes(&file_name(&source.path));
    let (name, text) = match source.language {
        Language::Java => {
            let package = java::package(source).map_or(String::new(), |package| format!("package {package}; "));
            ("DiceraceDriver.java".to_owned(), package + &include_str!("Driver.java").replace("OWNER", owner))
        }
        Language::Python => {
            let imports = if source.has(&["from", "."]) { "relative" } else { "absolute" };
            let text = include_str!("driver.py").replace("IMPORTS", imports).replace("OWNER", owner);
            ("dicerace_driver.py".to_owned(), text.replace("MODULE", &in_quotes(&source.stem())))
        }
        Language::JavaScript => {
            let text = include_str!("driver.cjs").replace("OWNER", owner);
            ("dicerace_driver.cjs".to_owned(), text.replace("MODULE", &file))
        }
        Language::C | Language::Rust => {
            let is_scoped = ["class", "struct", "namespace"].iter().any(|word| source.has(&[word, owner]))
                || source.has(&[owner, ":", ":"]);
            let scope = if is_scoped { format!("{owner}::") } else { String::new() };
            let entry = |part: &&PartSpec| {
                let (name, count) = (&part.member, part.kind.parameters().len());
                let arguments = ["first", "second"][..count].join(", ");
                format!("DICERACE_FUNCTION({name}, {count}, {scope}{name}({arguments})) ")
            };
            let text = include_str!("driver.c").replace("FUNCTIONS", &String::from_iter(functions.iter().map(entry)));
            let ending = if ending(&source.path) == "c" { "c" } else { "cpp" };
            (format!("dicerace_driver.{ending}"), text.replace("MODULE", &file))
        }
    };
    Driver { source, path: source.folder().join(name), text }
}
