//! C and C++: the file with `main`, linked with those of its neighbours that have none.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use super::project::{Project, Recipe, RecipeStep};
use super::source::SourceFile;
use super::toolchain::{C, CPP, Detector, Feature};
use crate::command::files::file_name;
use crate::language::ending;

/// C23's new words, as older C spells them. Asking for C23 itself would refuse programs that define their own.
const NEW_WORDS: [(&str, &str); 4] = [("bool", "_Bool"), ("true", "1"), ("false", "0"), ("nullptr", "((void*)0)")];
const C_FEATURES: [Feature; 1] = [Feature((13, 0), "`constexpr`", Detector::Tokens(&["constexpr"]))];
const CPP_FEATURES: [Feature; 2] = [
    Feature((13, 0), "`<format>`", Detector::Tokens(&["include < format >"])),
    Feature((14, 0), "`<print>`", Detector::Tokens(&["include < print >"])),
];

/// Whether `word` is the program's own name for a type, a variable or a member of an `enum`.
fn declares(source: &SourceFile, word: &str) -> bool {
    let tokens: Vec<&str> = source.tokens.iter().map(String::as_str).collect();
    let is_member = |at: usize| {
        let opening = tokens[..at].iter().rposition(|token| matches!(*token, "{" | "}" | ";")).unwrap_or(0);
        tokens[opening] == "{" && tokens[opening.saturating_sub(2)..opening].contains(&"enum")
    };
    (1..tokens.len()).filter(|&at| tokens[at] == word).any(|at| match tokens[at - 1..] {
        ["int" | "char" | "short" | "long" | "unsigned" | "enum", ..] | [_, "bool", ";", ..] => true,
        [_, _, "=", next, ..] => next != "=",
        _ => is_member(at),
    })
}

fn is_header(source: &SourceFile) -> bool {
    ending(&source.path).starts_with('h')
}

pub(super) fn has_main(source: &SourceFile) -> bool {
    let is_main =
        |run: &[String]| run[1] == "main" && run[2] == "(" && !matches!(run[0].as_str(), "." | ":" | "return");
    !is_header(source) && source.tokens.windows(3).any(is_main)
}

fn includes(source: &SourceFile, other: &SourceFile) -> bool {
    let is_of_other = |name: &str| name.rsplit(['/', '\\', '"']).next() == Some(&file_name(&other.path));
    source.tokens.windows(2).any(|run| run[0] == "include" && is_of_other(&run[1]))
}

pub(super) fn recipe(project: &Project, main: &SourceFile, output: &Path) -> io::Result<Recipe> {
    let neighbours = project.neighbours(main);
    let mut names = BTreeSet::from([file_name(&main.path)]);
    let is_linked = |other: &&SourceFile| {
        let is_anothers = |rival: &&SourceFile| {
            has_main(rival) && !rival.is_side_file() && other.nearness(rival) > other.nearness(main)
        };
        !is_header(other)
            && !has_main(other)
            && (main.is_side_file() || !other.is_side_file())
            && !neighbours.iter().any(is_anothers)
            && !neighbours.iter().chain([&main]).any(|source| includes(source, other))
            && names.insert(file_name(&other.path))
    };
    let units: Vec<&SourceFile> = [main].into_iter().chain(neighbours.iter().copied().filter(is_linked)).collect();
    let here = Path::new(".");
    let mut folders = vec![here];
    for header in neighbours.iter().filter(|other| is_header(other) && other.folder() != Path::new("")) {
        folders.extend(Some(header.folder()).filter(|folder| !folders.contains(folder)));
    }
    let is_c = units.iter().all(|unit| ending(&unit.path) == "c");
    let sources: Vec<&SourceFile> = units.iter().flat_map(|unit| project.imported(unit, includes)).collect();
    let has = |tokens: &[&str]| sources.iter().any(|source| source.has(tokens));
    let compiler: &[&str] = if is_c {
        C.check(&sources, &C_FEATURES)?;
        &["cc", if has(&["constexpr"]) { "-std=gnu2x" } else { "-std=gnu17" }, "-fcommon", "-x", "c"]
    } else {
        CPP.check(&sources, &CPP_FEATURES)?;
        &["c++", if has(&["<", "print", ">"]) { "-std=gnu++2b" } else { "-std=gnu++20" }, "-x", "c++"]
    };
    let is_missing = |word: &str| is_c && has(&[word]) && !sources.iter().any(|source| declares(source, word));
    let words = NEW_WORDS.iter().filter(|(word, _)| is_missing(word)).map(|(word, old)| format!("-D{word}={old}"));
    let program = output.join("program");
    let build = RecipeStep::new(&project.root, compiler)
        .with(words)
        // Since version 14, GCC refuses slips in C that a student's own compiler may have let pass.
        .with(["-fpermissive", "-w", "-pthread", "-o"])
        .with([&program])
        .with(folders.into_iter().flat_map(|folder| ["-I".into(), here.join(folder)]))
        .with(units.iter().map(|unit| here.join(&unit.path)))
        .with(["-lm"]);
    Ok(Recipe { build: Some(build), run: RecipeStep::new(project.working_folder(main), &[]).with([program]) })
}
