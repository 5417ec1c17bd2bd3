//! Finding the program in a submission, and how to build and start it.

mod c;
pub mod java;
mod javascript;
mod project;
mod python;
mod rust;
mod source;
mod toolchain;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use dicerace_core::rules::text::{list, quoted};
use dicerace_core::rules::{Game, Line, Piece, decode};
use dicerace_shell::files::read_up_to;

pub(super) use self::project::Project;
use self::project::Recipe;
pub(super) use self::source::SourceFile;
use self::source::words_of;
use super::files::{file_name, files_in, unpack};
use crate::language::ending;
use crate::{Language, Ungraded};

/// A longer file is data, or made by a tool.
pub(super) const MAX_SOURCE_BYTES: usize = 1 << 20;
/// Of the programs in one submission, no more than this many are tried.
pub(super) const MAX_PROGRAMS: usize = 3;
/// Folders of other people's code, or of what tools make.
const FOREIGN_FOLDERS: [&str; 7] = ["doc", "docs", "javadoc", "node_modules", "CMakeFiles", "target", "venv"];
/// Words in a file's name that make it a likely place for the game.
const MAIN_WORDS: [&str; 7] = ["main", "game", "play", "app", "index", "driver", "run"];

/// A file at which a program starts, with the signs that it is the one which the student meant.
pub struct Candidate<'p> {
    pub source: &'p SourceFile,
    /// Whether each word of its name is one of `MAIN_WORDS`, or is in the game's name.
    pub has_main_name: bool,
    /// How many of the game's name, its rules' names and its set phrases are in its text.
    pub clues: usize,
}

impl Project {
    pub fn of_submission(root: &Path) -> Result<Self, Ungraded> {
        Self::read(root).map_err(|error| Ungraded::Refused(format!("cannot read it: {error}")))
    }

    /// Jars are opened only where there is no source beside them, since otherwise they are libraries.
    pub fn read(root: &Path) -> io::Result<Self> {
        let project = Self::list(root)?;
        let jars: Vec<&PathBuf> = project.files.iter().filter(|file| ending(file) == "jar").collect();
        if !project.sources.is_empty() || jars.is_empty() {
            return Ok(project);
        }
        let opened = unpack::open_jars(root, &jars).map_err(io::Error::other)?;
        let project = Self::list(root)?;
        if !project.sources.is_empty() {
            return Ok(project);
        }
        opened.iter().try_for_each(|folder| java::add_launcher(folder))?;
        Self::list(root)
    }

    fn list(root: &Path) -> io::Result<Self> {
        let (files, mut sources) = (files_in(root)?, Vec::new());
        let is_foreign = |file: &&PathBuf| file.iter().any(|name| FOREIGN_FOLDERS.iter().any(|folder| name == *folder));
        for file in files.iter().filter(|file| !is_foreign(file)) {
            sources.extend(SourceFile::read(root, file)?);
        }
        Ok(Self { root: root.canonicalize()?, files, sources })
    }

    pub fn source(&self, path: &Path) -> Option<&SourceFile> {
        self.sources.iter().find(|source| source.path == path)
    }

    pub fn sources_in(&self, language: Language) -> Vec<&SourceFile> {
        self.sources.iter().filter(|source| source.language == language).collect()
    }

    /// The language that was `asked` for if it has any of that, or else the one that it has most of.
    pub fn language(&self, asked: Language) -> Option<Language> {
        let length = |language| self.sources_in(language).iter().map(|source| source.text.len()).sum::<usize>();
        self.sources.iter().map(|source| source.language).max_by_key(|&own| (own == asked, length(own)))
    }

    /// Whether it is a runnable jar without its sources.
    pub fn is_compiled_only(&self) -> bool {
        self.sources.iter().all(|source| source.stem() == java::LAUNCHER)
    }

    /// The files at which a program starts, the likeliest to be this game first. Tests count only if they are alone.
    pub fn programs(&self, game: &Game) -> Vec<Candidate<'_>> {
        let mut programs: Vec<&SourceFile> =
            self.sources.iter().filter(|source| source.is_program(&self.sources)).collect();
        if !programs.iter().all(|source| source.is_side_file()) {
            programs.retain(|source| !source.is_side_file());
        }
        let prescribed = [Line::Position, Line::Prompt, Line::Won].map(|line| game.line(line).pieces());
        let phrases = prescribed.into_iter().flatten().filter_map(|piece| match piece {
            Piece::Text(text) => Some(text.trim()),
            _ => None,
        });
        let names = game.rules().iter().map(|rule| rule.name()).chain([game.name()]);
        let clues: BTreeSet<String> =
            phrases.chain(names).filter(|clue| clue.len() > 3).map(str::to_lowercase).collect();
        let own_words = words_of(game.name());
        let is_main_word = |word: &String| MAIN_WORDS.contains(&word.as_str()) || own_words.contains(word);
        let mut candidates = Vec::new();
        for source in programs {
            let (text, mut words) = (source.text.to_lowercase(), words_of(&source.stem()));
            words.retain(|word| !word.is_empty());
            let has_main_name = !words.is_empty() && words.iter().all(is_main_word);
            let clues = clues.iter().filter(|clue| text.contains(*clue)).count();
            candidates.push(Candidate { source, has_main_name, clues });
        }
        candidates.sort_by_key(|one| {
            (Reverse((one.has_main_name, one.clues)), one.source.path.iter().count(), Reverse(one.source.text.len()))
        });
        candidates
    }

    pub fn why_no_program(&self) -> String {
        const MAX_LISTED: usize = 5;
        let (lack, files): (&str, Vec<&PathBuf>) = match (&self.files[..], &self.sources[..]) {
            ([], _) => return "it has no files".to_owned(),
            (files, []) => ("Java, Python, C, C++, JavaScript or Rust", files.iter().collect()),
            (_, sources) => ("`main` to start", sources.iter().map(|source| &source.path).collect()),
        };
        let names = files.iter().map(|file| quoted(&file_name(file))).collect();
        format!("there is no {lack} in {}", first_few(names, MAX_LISTED))
    }

    /// Lays out what the program that starts at `main` needs.
    pub fn recipe(&self, main: &SourceFile) -> io::Result<Recipe> {
        // Hidden names are never copied from a submission, so this one is free.
        let output = self.root.join(".build");
        if output.exists() {
            fs::remove_dir_all(&output)?;
        }
        fs::create_dir(&output)?;
        match main.language {
            Language::Java => java::recipe(self, main, &output),
            Language::Python => python::recipe(self, main),
            Language::C => c::recipe(self, main, &output),
            Language::JavaScript => javascript::recipe(self, main),
            Language::Rust => rust::recipe(self, main, &output),
        }
    }
}

impl SourceFile {
    /// Reads a source file and saves it as UTF-8, which is the one encoding that all compilers take.
    fn read(root: &Path, path: &Path) -> io::Result<Option<Self>> {
        let Some(language) = Language::of(path) else { return Ok(None) };
        let bytes = read_up_to(&root.join(path), MAX_SOURCE_BYTES)?;
        if bytes.len() > MAX_SOURCE_BYTES {
            return Ok(None);
        }
        let text = decode(&bytes);
        let saved = if language == Language::Python { python::runnable(bytes, &text) } else { text.clone().into() };
        fs::write(root.join(path), saved)?;
        Ok(Some(Self::new(path, language, text)))
    }

    /// What to add to the reason why this program does not start, if an old toolchain may be the cause.
    pub fn toolchain_warning(&self) -> Option<String> {
        match self.language {
            Language::Java => &toolchain::JAVA,
            Language::Python => &toolchain::PYTHON,
            Language::C if ending(&self.path) == "c" => &toolchain::C,
            Language::C => &toolchain::CPP,
            Language::JavaScript => &toolchain::NODE,
            Language::Rust => &toolchain::RUST,
        }
        .age_warning()
    }

    fn is_program(&self, all: &[Self]) -> bool {
        let mut others = all.iter().filter(|other| other.language == self.language && other.path != self.path);
        match self.language {
            Language::Java => java::main_class(self).is_some(),
            Language::C => c::has_main(self),
            Language::Rust => self.has(&["fn", "main", "("]) && !self.path.ends_with("build.rs"),
            Language::Python => python::is_program(self, others),
            Language::JavaScript => !others.any(|other| !other.is_side_file() && javascript::imports(other, self)),
        }
    }
}

/// "a, b and 3 more".
pub(super) fn first_few(names: Vec<String>, most: usize) -> String {
    let more = (names.len() > most).then(|| format!("{} more", names.len() - most));
    list(names.into_iter().take(most).chain(more), "and")
}

pub(super) fn which_of<'s>(programs: impl Iterator<Item = &'s SourceFile>) -> Ungraded {
    Ungraded::Refused(format!(
        "it does not show which program is meant: {}\n  help: grade that one alone, with --submission",
        list(programs.take(MAX_PROGRAMS + 1).map(SourceFile::shown), "or")
    ))
}

/// For each of some source files that lie side by side, whether a program starts there that is no test.
pub(super) fn are_programs<'p>(files: impl Iterator<Item = (&'p Path, String)>) -> Vec<bool> {
    let sources: Vec<SourceFile> =
        files.filter_map(|(path, text)| Some(SourceFile::new(path, Language::of(path)?, text))).collect();
    sources.iter().map(|source| source.is_program(&sources) && !source.is_side_file()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The words of the commands that build and start the likeliest program for Hundred.
    fn commands(files: &[(&str, &str)]) -> String {
        let folder = tempfile::TempDir::new().unwrap();
        for (name, text) in files {
            fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
            fs::write(folder.path().join(name), text).unwrap();
        }
        let project = Project::read(folder.path()).unwrap();
        let Recipe { build, run } =
            project.recipe(project.programs(&Game::built_in("hundred").unwrap())[0].source).unwrap();
        let words = build.into_iter().chain([run]).flat_map(|step| step.command);
        words.map(|word| word.to_string_lossy().replace('\\', "/")).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn java_is_laid_out_by_what_its_files_declare() {
        let commands = commands(&[
            (
                "a/x.java",
                "package hw; import more.*; public class Game { class In { public static void main(String[] a) { D.go(); } } }",
            ),
            ("a/GameTest.java", "package hw; class GameTest { void main() { Game.go(); } }"),
            ("a/y.java", "package hw; // void main(\nclass C {} class D { String s = \"void main(\"; }"),
            ("a/z.java", "package more; interface Unused {}"),
            ("b/D.java", "package hw; class D {}"),
        ]);
        assert!(commands.contains(" hw/Game.java hw/C.java more/Unused.java java "), "{commands}");
        assert!(commands.ends_with(" hw.Game$In"), "{commands}");
    }

    #[test]
    fn c_links_only_its_own_files() {
        let commands = commands(&[
            ("v2/game.c", "#include \"dice.c\"\nint main(void) {}"),
            ("v2/dice.c", ""),
            ("v2/board.c", ""),
            ("v1/first.c", "int main() {}"),
            ("v1/helpers.c", ""),
        ]);
        assert!(commands.starts_with("cc ") && commands.contains(" ./v2/game.c ./v2/board.c -lm "), "{commands}");
    }

    #[test]
    fn scripts_start_at_the_file_that_nothing_imports() {
        let python = [("hw/z.py", "import main"), ("hw/main.py", "x = 1"), ("hw/test_z.py", "import z")];
        assert_eq!(commands(&python), "python3 ./z.py");
        assert_eq!(commands(&[("src/go.py", "from src.a import b"), ("src/a.py", "b = 1")]), "python3 -m src.go");
        assert_eq!(commands(&[("z.js", "require('./lib')"), ("lib/index.js", ""), ("doc/main.js", "")]), "node ./z.js");
    }
}
