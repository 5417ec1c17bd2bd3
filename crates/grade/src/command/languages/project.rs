//! A submission's source files, and the commands that build and start its program.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::source::SourceFile;

/// A command, and the folder to run it in.
pub struct RecipeStep {
    pub command: Vec<OsString>,
    pub folder: PathBuf,
}

pub struct Recipe {
    pub build: Option<RecipeStep>,
    pub run: RecipeStep,
}

/// A submission's files, in a scratch folder that may be changed.
pub struct Project {
    pub(super) root: PathBuf,
    pub(super) files: Vec<PathBuf>,
    pub(super) sources: Vec<SourceFile>,
}

impl Project {
    /// The other sources in its language, the nearest first.
    pub(super) fn neighbours(&self, main: &SourceFile) -> Vec<&SourceFile> {
        let is_neighbour = |other: &&SourceFile| other.language == main.language && other.path != main.path;
        let mut others: Vec<&SourceFile> = self.sources.iter().filter(is_neighbour).collect();
        others.sort_by_key(|other| (Reverse(main.nearness(other)), other.is_side_file(), other.path.as_os_str().len()));
        others
    }

    /// `main`, and the sources that it `imports`, in turn.
    pub(super) fn imported<'p>(
        &'p self,
        main: &'p SourceFile,
        imports: fn(&SourceFile, &SourceFile) -> bool,
    ) -> Vec<&'p SourceFile> {
        let (mut found, mut rest, mut at) = (vec![main], self.neighbours(main), 0);
        while let Some(&source) = found.get(at) {
            found.extend(rest.extract_if(.., |other| imports(source, other)));
            at += 1;
        }
        found
    }

    /// Where an editor would run the program, and so where it looks for its data: above `src`, or else beside it.
    pub(super) fn working_folder(&self, main: &SourceFile) -> PathBuf {
        let above_src = main.path.ancestors().find(|folder| folder.ends_with("src")).and_then(Path::parent);
        self.root.join(above_src.unwrap_or(main.folder()))
    }
}

impl RecipeStep {
    pub(super) fn new(folder: impl Into<PathBuf>, words: &[&str]) -> Self {
        Self { command: words.iter().map(OsString::from).collect(), folder: folder.into() }
    }

    pub(super) fn with(mut self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.command.extend(words.into_iter().map(Into::into));
        self
    }
}
