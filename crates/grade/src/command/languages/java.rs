//! Java, whatever its folders and file names say: the files that `main` needs are laid out afresh by package.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::project::{Project, Recipe, RecipeStep};
use super::source::SourceFile;
use super::toolchain::{Detector, Feature, JAVA};
use crate::language::ending;

pub(super) const LAUNCHER: &str = "MainOfJar";
const TYPE_WORDS: [&str; 4] = ["class", "interface", "enum", "record"];
/// A game is started hundreds of times, so a quick start matters more than quick code.
const JVM_OPTIONS: [&str; 4] =
    ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8"];

const FEATURES: [Feature; 9] = [
    Feature((14, 0), "`->` in a `switch`", Detector::Tokens(&["case * - >", "case * , * - >", "default - >"])),
    Feature((14, 0), "`switch` as a value", Detector::Tokens(&["= switch (", "return switch ("])),
    Feature((15, 0), "a text block", Detector::Test(has_text_block)),
    Feature((15, 0), "`formatted`", Detector::Method("formatted")),
    Feature((16, 0), "a record", Detector::Tokens(&["record * (", "record * < * >", "record * < * ,"])),
    Feature((16, 0), "a name after `instanceof`", Detector::Tokens(&["instanceof * * )", "instanceof * * & &"])),
    Feature((17, 0), "a sealed type", Detector::Tokens(&["sealed class", "sealed interface"])),
    Feature((17, 0), "`nextInt` with two bounds", Detector::Test(has_two_bounds)),
    Feature((23, 0), "`IO`", Detector::Tokens(&["IO . println (", "IO . print (", "IO . readln ("])),
];
const NEW_MAIN: Feature =
    Feature((21, 0), "a `main` that is not `public static`, or has no arguments", Detector::Test(|_| true));
/// Where editors and Maven keep resources.
const RESOURCE_FOLDERS: [&str; 2] = ["resources", "res"];

fn has_text_block(source: &SourceFile) -> bool {
    source.text.contains("\"\"\"") && source.tokens.iter().any(|token| token.contains('\n'))
}

/// `Random` gained `nextInt(low, high)` long after `ThreadLocalRandom` and `SplittableRandom` had it.
fn has_two_bounds(source: &SourceFile) -> bool {
    Detector::matches(source, ". nextInt ( * ,")
        && source.has(&["new", "Random", "("])
        && !source.has(&["ThreadLocalRandom"])
        && !source.has(&["SplittableRandom"])
}

/// What a file declares.
#[derive(Default)]
struct Outline<'s> {
    package: Vec<&'s str>,
    /// Its outermost types.
    types: Vec<&'s str>,
    public_type: Option<&'s str>,
    /// The type that has `main`, inside any others. It is empty where `main` stands outside all types.
    main: Option<Vec<&'s str>>,
    /// Whether it has `public static void main(String[] args)`, the only kind before Java 21.
    has_classic_main: bool,
}

impl<'s> Outline<'s> {
    fn of(source: &'s SourceFile) -> Self {
        let (tokens, mut outline) = (&source.tokens, Self::default());
        let token = |at| source.token(at);
        // For each open brace, the type whose body it begins.
        let (mut scopes, mut declared, mut is_public) = (Vec::new(), None, false);
        for at in 0..tokens.len() {
            match token(at) {
                "package" if scopes.is_empty() => {
                    outline.package =
                        (at + 1..tokens.len()).map(token).take_while(|&word| word != ";").step_by(2).collect();
                }
                "public" => is_public = true,
                word if TYPE_WORDS.contains(&word)
                    && is_name(token(at + 1))
                    && (word != "record" || matches!(token(at + 2), "(" | "<")) =>
                {
                    declared = Some(token(at + 1));
                    if scopes.is_empty() {
                        outline.types.extend(declared);
                        outline.public_type = outline.public_type.or(declared.filter(|_| is_public));
                    }
                }
                "void" if (token(at + 1), token(at + 2)) == ("main", "(") => {
                    let owner: Vec<&str> = scopes.iter().copied().flatten().collect();
                    let modifiers = || tokens[..at].iter().rev().take_while(|token| is_name(token));
                    let is_public = modifiers().any(|word| word == "public")
                        || source.has(&["interface", owner.last().unwrap_or(&"")]);
                    let is_classic = is_public && modifiers().any(|word| word == "static") && token(at + 3) != ")";
                    let is_outermost = outline.public_type.is_some_and(|public| owner == [public]);
                    if outline.main.is_none() || (is_classic, is_outermost) > (outline.has_classic_main, false) {
                        (outline.main, outline.has_classic_main) = (Some(owner), is_classic);
                    }
                }
                "{" => scopes.push(declared.take()),
                "}" => (_, is_public) = (scopes.pop(), false),
                ";" => declared = None,
                _ => {}
            }
        }
        outline.package.retain(|name| is_name(name));
        outline
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || matches!(first, '_' | '$'))
}

/// The name to give `java`.
pub fn main_class(source: &SourceFile) -> Option<String> {
    let Outline { package, main, .. } = Outline::of(source);
    let class = main.map(|owner| if owner.is_empty() { "Main".to_owned() } else { owner.join("$") })?;
    Some([&package[..], &[&class]].concat().join("."))
}

pub fn package(source: &SourceFile) -> Option<String> {
    Some(Outline::of(source).package.join(".")).filter(|name| !name.is_empty())
}

/// Gives an opened jar that has no sources one which starts its `Main-Class`, if it has that.
pub(super) fn add_launcher(folder: &Path) -> io::Result<()> {
    let manifest = fs::read_to_string(folder.join("META-INF/MANIFEST.MF")).unwrap_or_default();
    let Some(class) = manifest.lines().find_map(|line| line.strip_prefix("Main-Class:")) else { return Ok(()) };
    let text = format!(
        "public class {LAUNCHER} {{ public static void main(String[] args) throws Throwable {{
            java.lang.reflect.Method main = Class.forName({:?}).getMethod(\"main\", String[].class);
            main.setAccessible(true);
            try {{ main.invoke(null, (Object) args); }}
            catch (java.lang.reflect.InvocationTargetException error) {{ throw error.getCause(); }} }} }}",
        class.trim()
    );
    fs::write(folder.join(format!("{LAUNCHER}.java")), text)
}

pub(super) fn recipe(project: &Project, main: &SourceFile, output: &Path) -> io::Result<Recipe> {
    let needed = needed(project, main);
    let sources: Vec<&SourceFile> = needed.iter().map(|(source, _)| *source).collect();
    let jars: Vec<_> =
        project.files.iter().filter(|file| ending(file) == "jar").map(|jar| project.root.join(jar)).collect();
    let has_own_io = needed.iter().any(|(_, outline)| outline.types.contains(&"IO")) || !jars.is_empty();
    let features = FEATURES.iter().filter(|feature| feature.1 != "`IO`" || !has_own_io);
    JAVA.check(&sources, features.chain((!needed[0].1.has_classic_main).then_some(&NEW_MAIN)))?;
    // These versions have the new kinds of `main` only as a preview.
    let preview = JAVA.major().filter(|major| (21..25).contains(major));
    let reads_resources = ["getResource", "getResourceAsStream", "getBundle"]
        .iter()
        .any(|method| sources.iter().any(|source| source.has(&[method])));
    let (mut files, mut packages) = (Vec::new(), BTreeSet::new());
    for (source, outline) in needed {
        let is_classless = outline.main.is_some_and(|owner| owner.is_empty());
        let name = outline.public_type.or(outline.types.first().copied()).filter(|_| !is_classless).unwrap_or("Main");
        let folder: PathBuf = outline.package.iter().collect();
        fs::create_dir_all(output.join(&folder))?;
        files.push(folder.join(format!("{name}.java")));
        // Since version 23, a file without a class need not import these.
        let lacks_imports = is_classless && matches!(preview, Some(21 | 22));
        let imports = if lacks_imports { "import java.util.*; import java.io.*; " } else { "" };
        fs::write(output.join(&files[files.len() - 1]), [imports, &source.text].concat())?;
        packages.insert((source.folder(), folder));
    }
    if reads_resources {
        link_resources(project, &packages, output)?;
    }
    // The folder of `main` is there for the compiled classes that a teacher hands out.
    let folders = [output.to_owned(), project.root.join(main.folder())];
    let class_path = env::join_paths(folders.into_iter().chain(jars).filter(|path| env::join_paths([path]).is_ok()));
    let class_path = ["-cp".into(), class_path.map_err(io::Error::other)?];
    let javac = ["javac", "-encoding", "UTF-8", "-nowarn", "-proc:none", "-sourcepath", ".", "-d", "."];
    let build = RecipeStep::new(output, &javac)
        .with(JVM_OPTIONS.map(|option| format!("-J{option}")))
        .with(preview.iter().flat_map(|major| ["--enable-preview".to_owned(), format!("--source={major}")]))
        .with(class_path.clone())
        .with(files);
    let run = RecipeStep::new(project.working_folder(main), &["java"])
        .with(JVM_OPTIONS)
        // Java does not heed TMPDIR, and only its working folder can be written to.
        .with(["-Djava.io.tmpdir=."])
        .with(preview.map(|_| "--enable-preview"))
        .with(class_path)
        .with(main_class(main));
    Ok(Recipe { build: Some(build), run })
}

/// Puts data files where the classes look for them. Each of `packages` is a folder of sources and its place in `output`.
fn link_resources(project: &Project, packages: &BTreeSet<(&Path, PathBuf)>, output: &Path) -> io::Result<()> {
    let beside = packages.iter().map(|(folder, package)| (*folder, package.as_path()));
    let roots = packages.iter().filter(|(folder, package)| folder.ends_with(package));
    let roots = roots.filter_map(|(folder, package)| folder.ancestors().nth(package.iter().count()));
    let is_for_resources = |folder: &&Path| RESOURCE_FOLDERS.iter().any(|name| folder.ends_with(name));
    let apart: BTreeSet<&Path> =
        project.files.iter().filter_map(|file| file.ancestors().find(is_for_resources)).collect();
    for (folder, package) in beside.chain(roots.chain(apart).map(|root| (root, Path::new("")))) {
        for file in project.files.iter().filter(|file| !matches!(ending(file).as_str(), "java" | "class")) {
            let Ok(place) = file.strip_prefix(folder).map(|rest| output.join(package).join(rest)) else { continue };
            if !place.exists() {
                fs::create_dir_all(place.parent().unwrap_or(output))?;
                fs::hard_link(project.root.join(file), place)?;
            }
        }
    }
    Ok(())
}

/// `main`'s file and those whose types it names, in turn. That leaves out tests, which may not compile here.
fn needed<'p>(project: &'p Project, main: &'p SourceFile) -> Vec<(&'p SourceFile, Outline<'p>)> {
    let mut rest: Vec<_> = project.neighbours(main).into_iter().map(|source| (source, Outline::of(source))).collect();
    let mut files = vec![(main, Outline::of(main))];
    let mut words: BTreeSet<&str> = main.tokens.iter().map(String::as_str).collect();
    let mut packages = BTreeSet::from([files[0].1.package.clone()]);
    loop {
        let is_wanted = |(_, outline): &(&SourceFile, Outline<'_>)| {
            let is_declared = |name: &&str| {
                files.iter().any(|(_, known)| known.package == outline.package && known.types.contains(name))
            };
            let is_visible = packages.contains(&outline.package)
                || (!outline.package.is_empty() && outline.package.iter().all(|name| words.contains(name)));
            let is_used = is_visible && outline.types.iter().any(|name| words.contains(name));
            // An import of a whole package fails unless something is in it, used or not.
            let is_imported = || {
                let import: Vec<&str> = outline.package.iter().flat_map(|name| [name, "."]).chain(["*"]).collect();
                !outline.package.is_empty() && files.iter().any(|(source, _)| source.has(&import))
            };
            (is_used || (is_visible && !packages.contains(&outline.package) && is_imported()))
                && !outline.types.iter().any(is_declared)
        };
        let Some(next) = rest.iter().position(is_wanted) else { return files };
        let (source, outline) = rest.remove(next);
        words.extend(source.tokens.iter().map(String::as_str));
        packages.insert(outline.package.clone());
        files.push((source, outline));
    }
}
