//! Rust: a Cargo package, or files for `rustc` alone.

use std::path::Path;
use std::{fs, io};

use dicerace_core::rules::decode;
use toml_edit::DocumentMut;

use super::project::{Project, Recipe, RecipeStep};
use super::source::SourceFile;
use crate::command::files::file_name;

pub(super) fn recipe(project: &Project, main: &SourceFile, output: &Path) -> io::Result<Recipe> {
    let package = main.folder().ancestors().find(|folder| project.root.join(folder).join("Cargo.toml").is_file());
    let Some(package) = package else {
        let program = output.join("program");
        let rustc = ["rustc", "--edition=2021", "--cap-lints=allow", "--crate-name=program", "-o"];
        let build = RecipeStep::new(&project.root, &rustc).with([program.clone(), Path::new(".").join(&main.path)]);
        let run = RecipeStep::new(project.working_folder(main), &[]).with([program]);
        return Ok(Recipe { build: Some(build), run });
    };
    let root = project.root.join(package);
    // Handed in file by file, a package has lost its `src`.
    if main.folder() == package && !root.join("src").exists() {
        fs::create_dir(root.join("src"))?;
        for source in project.neighbours(main).into_iter().chain([main]).filter(|source| source.folder() == package) {
            fs::write(root.join("src").join(file_name(&source.path)), &source.text)?;
        }
    }
    // Nothing is fetched, so the versions of crates that this machine has must do.
    if root.join("Cargo.lock").is_file() {
        fs::remove_file(root.join("Cargo.lock"))?;
    }
    let manifest: DocumentMut = decode(&fs::read(root.join("Cargo.toml"))?).parse().map_err(io::Error::other)?;
    let name = program_name(&manifest, main.path.strip_prefix(package).unwrap_or(&main.path));
    let cargo = ["cargo", "build", "--quiet", "--offline", "--config=build.rustflags=['--cap-lints=allow']"];
    let build = RecipeStep::new(&root, &cargo).with([&format!("--bin={name}"), "--target-dir"]).with([output]);
    Ok(Recipe { build: Some(build), run: RecipeStep::new(root, &[]).with([output.join("debug").join(name)]) })
}

/// What Cargo calls the program that starts at `main`.
fn program_name(manifest: &DocumentMut, main: &Path) -> String {
    let listed = manifest.get("bin").and_then(|bins| bins.as_array_of_tables()).into_iter().flatten();
    let mut own = listed.filter(|bin| {
        bin.get("path").and_then(|path| path.as_str()).is_some_and(|path| Path::new(path).ends_with(main))
    });
    let package = manifest.get("package").and_then(|package| package.get("name"));
    let name = own.next().and_then(|bin| bin.get("name")).or(package.filter(|_| !main.starts_with("src/bin")));
    let own_path = if main.ends_with("main.rs") { main.parent().unwrap_or(main) } else { &main.with_extension("") };
    name.and_then(|name| name.as_str()).map_or_else(|| file_name(own_path), str::to_owned)
}
