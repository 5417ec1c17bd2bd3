//! JavaScript, for Node.

use std::path::Path;
use std::{fs, io};

use super::project::{Project, Recipe, RecipeStep};
use super::source::SourceFile;
use super::toolchain::{Detector, Feature, NODE};
use crate::command::files::file_name;
use crate::language::ending;

/// Node misses a method only when it is called, which would look like the student's own crash.
const FEATURES: [Feature; 16] = [
    Feature((14, 8), "`await` outside a function", Detector::Test(awaits_at_top)),
    Feature((14, 10), "`randomInt`", Detector::Tokens(&["crypto . randomInt", "{ randomInt } from \"crypto"])),
    Feature((14, 18), "`require(\"node:…\")`", Detector::Test(requires_with_prefix)),
    Feature((15, 0), "`??=`, `||=` or `&&=`", Detector::Tokens(&["? ? =", "| | =", "& & ="])),
    Feature((15, 0), "`timers/promises`", Detector::Tokens(&["\"timers/promises", "\"node:timers/promises"])),
    Feature((17, 0), "`readline/promises`", Detector::Tokens(&["\"readline/promises", "\"node:readline/promises"])),
    Feature((17, 0), "`structuredClone`", Detector::Tokens(&["= structuredClone (", "( structuredClone ("])),
    Feature((20, 11), "`import.meta.dirname`", Detector::Tokens(&["import . meta . dirname"])),
    Feature((22, 0), "`Promise.withResolvers`", Detector::Tokens(&["Promise . withResolvers"])),
    Feature((15, 0), "`replaceAll`", Detector::Method("replaceAll")),
    Feature((16, 6), "`at`", Detector::Method("at")),
    Feature((16, 9), "`Object.hasOwn`", Detector::Method("hasOwn")),
    Feature((18, 0), "`findLast`", Detector::Method("findLast")),
    Feature((20, 0), "`toSorted`", Detector::Method("toSorted")),
    Feature((20, 0), "`toReversed`", Detector::Method("toReversed")),
    Feature((21, 0), "`groupBy`", Detector::Tokens(&["Object . groupBy", "Map . groupBy"])),
];

/// An `await` is surely outside every function where nothing before it is `async`.
fn awaits_at_top(source: &SourceFile) -> bool {
    source.tokens.iter().take_while(|token| *token != "async").any(|token| token == "await")
}

fn requires_with_prefix(source: &SourceFile) -> bool {
    source.tokens.windows(3).any(|run| run[0] == "require" && run[2].starts_with("\"node:"))
}

/// Whether `source` has a string such as `"./utils"` or `"../lib/utils.js"` that leads to `other`.
pub(super) fn imports(source: &SourceFile, other: &SourceFile) -> bool {
    let folder = (other.stem() == "index").then(|| file_name(other.folder()));
    let names = [Some(other.stem()), Some(file_name(&other.path)), folder];
    let paths = source.tokens.iter().filter(|token| token.starts_with("\"./") || token.starts_with("\"../"));
    paths.filter_map(|path| path.rsplit('/').next()).any(|last| names.iter().flatten().any(|name| name == last))
}

pub(super) fn recipe(project: &Project, main: &SourceFile) -> io::Result<Recipe> {
    NODE.check(&project.imported(main, imports), &FEATURES)?;
    // Node 12 has `?.` and `??`, but only on request.
    let options = ["--harmony-optional-chaining", "--harmony-nullish"].into_iter().filter(|_| NODE.major() == Some(12));
    let is_module = main
        .tokens
        .windows(2)
        .any(|run| matches!(&*run[0], "import" | "export") && !matches!(&*run[1], "(" | ":" | "="));
    let has_manifest = main.folder().ancestors().any(|folder| project.root.join(folder).join("package.json").exists());
    if !has_manifest && ending(&main.path) == "js" {
        // Before version 22, Node must be told that `.js` files use `import`.
        let kind = if is_module { "module" } else { "commonjs" };
        fs::write(project.root.join("package.json"), format!("{{\"type\": \"{kind}\"}}"))?;
    }
    let folder = project.working_folder(main);
    let file = project.root.join(&main.path);
    let run = RecipeStep::new(&folder, &["node"])
        .with(options)
        .with([Path::new(".").join(file.strip_prefix(&folder).unwrap_or(&file))]);
    Ok(Recipe { build: None, run })
}
