//! Python: a script, or a module of a package.

use std::io;
use std::path::Path;

use super::project::{Project, Recipe, RecipeStep};
use super::source::SourceFile;
use super::toolchain::{Detector, Feature, PYTHON};
use crate::command::files::file_name;

const FEATURES: [Feature; 4] = [
    Feature((3, 11), "`StrEnum`", Detector::Tokens(&["( StrEnum )", "enum . StrEnum"])),
    Feature((3, 11), "`tomllib`", Detector::Tokens(&["import tomllib"])),
    Feature((3, 12), "`itertools.batched`", Detector::Tokens(&["itertools . batched", "itertools import batched"])),
    Feature((3, 12), "an f-string's own quotes inside it", Detector::Test(nests_quotes)),
];

/// In `f"{a["b"]}"`, the string seems to end inside its braces.
fn nests_quotes(source: &SourceFile) -> bool {
    let is_open = |text: &str| text.rsplit('}').next().is_some_and(|tail| tail.matches('{').count() % 2 == 1);
    source.tokens.windows(2).any(|run| run[0] == "f" && run[1].starts_with('"') && is_open(&run[1]))
}

/// What to save of a file so that Python, which obeys a `coding:` line, reads it as it was meant.
pub(super) fn runnable(bytes: Vec<u8>, text: &str) -> Vec<u8> {
    let comments = text.lines().take(2).filter(|line| line.trim_start().starts_with('#'));
    let mut declared =
        comments.filter_map(|line| Some((line, line.split_once("coding:").or(line.split_once("coding="))?.1)));
    let Some((line, encoding)) = declared.next() else { return text.into() };
    // Only Windows knows the last two.
    let is_ours = ["utf", "ascii", "ansi", "mbcs"].iter().any(|name| encoding.trim().to_lowercase().starts_with(name));
    let is_unicode = str::from_utf8(&bytes).is_ok() || bytes.contains(&0);
    if is_ours || is_unicode { text.replacen(line, "#", 1).into() } else { bytes }
}

/// The names on a file's `import` and `from` lines, with an empty one first where the import is relative.
fn imports(source: &SourceFile) -> impl Iterator<Item = Vec<&str>> {
    let lines = source.text.lines().map(str::trim_start);
    let imports = lines.filter_map(|line| line.strip_prefix("import ").or(line.strip_prefix("from ")));
    imports.map(|line| line.trim().split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect())
}

/// Whether it says that it may be run, or else is not empty and is imported by nothing but tests.
pub(super) fn is_program<'s>(source: &SourceFile, others: impl Iterator<Item = &'s SourceFile>) -> bool {
    let stem = source.stem();
    let is_imported =
        || others.filter(|other| !other.is_side_file()).flat_map(imports).any(|names| names.contains(&stem.as_str()));
    source.has(&["\"__main__"]) || (stem != "__init__" && !source.tokens.is_empty() && !is_imported())
}

pub(super) fn recipe(project: &Project, main: &SourceFile) -> io::Result<Recipe> {
    let uses =
        |source: &SourceFile, other: &SourceFile| imports(source).any(|names| names.contains(&other.stem().as_str()));
    PYTHON.check(&project.imported(main, uses), &FEATURES)?;
    let imported: Vec<&str> = imports(main).map(|names| names[0]).collect();
    let folders = || main.folder().ancestors().filter(|folder| *folder != Path::new(""));
    let is_imported = |folder: &&Path| {
        let name = file_name(folder);
        imported.contains(&name.as_str())
            && !project.sources.iter().any(|other| other.folder() == main.folder() && other.stem() == name)
    };
    // A file that imports its own package can only be run as a module of it, from the folder above.
    let package = folders().find(is_imported).or(folders().next().filter(|_| imported.contains(&"")));
    let run = match package.and_then(Path::parent) {
        Some(above) => {
            let module = main.path.strip_prefix(above).unwrap_or(&main.path).with_extension("");
            let names: Vec<_> = module.iter().map(|name| name.to_string_lossy()).collect();
            RecipeStep::new(project.root.join(above), &["python3", "-m", &names.join(".")])
        }
        None => RecipeStep::new(project.root.join(main.folder()), &["python3"])
            .with([Path::new(".").join(file_name(&main.path))]),
    };
    Ok(Recipe { build: None, run })
}
