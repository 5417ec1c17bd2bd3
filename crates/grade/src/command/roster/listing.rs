//! The files and folders of a class, seen alike on a disk and in a zip.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use dicerace_core::rules::decode;

use crate::Language;
use crate::command::files::unpack::{SubmissionPart, ZipMember, members_of, unhidden};
use crate::command::files::{entries_of, file_name, is_junk};
use crate::command::languages::MAX_SOURCE_BYTES;
use crate::language::ending;

/// The hidden names that tools leave in a folder. Any other hidden name may be a student's.
const TOOL_NAMES: &str = ".DS_Store .Spotlight-V100 .TemporaryItems .Trashes .cache .classpath .eslintrc.js .fseventsd \
                          .git .gitattributes .github .gitignore .gradle .idea .ipynb_checkpoints .metadata \
                          .mypy_cache .project .pytest_cache .ruff_cache .settings .venv .vs .vscode";

#[derive(Clone)]
pub(super) struct Item {
    pub name: String,
    pub is_folder: bool,
    /// It as a whole submission.
    pub part: SubmissionPart,
}

impl Item {
    pub fn at(path: &Path) -> Self {
        Self { name: file_name(path), is_folder: path.is_dir(), part: SubmissionPart::whole(path) }
    }

    pub fn is_zip(&self) -> bool {
        !self.is_folder && ending(self.name.as_ref()) == "zip"
    }

    pub fn is_source(&self) -> bool {
        !self.is_folder && Language::of(self.name.as_ref()).is_some()
    }

    /// Whether it is a folder or a zip.
    pub fn holds_files(&self) -> bool {
        self.is_folder || self.is_zip()
    }

    /// Its path, unless it is in a zip.
    pub fn path(&self) -> Option<&Path> {
        self.part.members.is_none().then_some(&self.part.path)
    }

    /// A file's text. One that cannot be read has none here, and fails when its student is graded.
    pub fn text(&self) -> String {
        decode(&self.part.read_up_to(MAX_SOURCE_BYTES).unwrap_or_default())
    }

    /// What is directly in a folder or zip, in order and without junk. A zip in a zip shows nothing.
    pub fn items(&self) -> io::Result<Vec<Self>> {
        let mut items = match &self.part.members {
            Some(members) => self.group(members),
            None if self.is_folder => {
                let paths = entries_of(&self.part.path)?;
                paths.iter().filter(|path| path.is_dir() || path.is_file()).map(|path| Self::at(path)).collect()
            }
            None => self.group(&members_of(&self.part.path)?),
        };
        items.retain(|Self { name, is_folder, .. }| {
            // A Mac keeps a file's attributes in a twin whose name begins with `._`.
            let is_twin = name.starts_with("._") && !is_folder;
            !is_twin && !is_junk(&unhidden(name)) && !TOOL_NAMES.split(' ').any(|tool| name == tool)
        });
        items.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(items)
    }

    /// A zip's files, gathered by the first name in their paths.
    fn group(&self, members: &[ZipMember]) -> Vec<Self> {
        let mut groups: BTreeMap<(String, bool), Vec<ZipMember>> = BTreeMap::new();
        for member in members {
            let (mut names, mut inner) = (member.place.iter(), member.clone());
            let Some(first) = names.next() else { continue };
            inner.place = names.collect();
            let is_folder = inner.place.file_name().is_some();
            groups.entry((first.to_string_lossy().into_owned(), is_folder)).or_default().push(inner);
        }
        let item = |((name, is_folder), members): ((String, bool), _)| {
            let place = unhidden(if is_folder { "" } else { &name });
            let part = SubmissionPart { path: self.part.path.clone(), place, members: Some(members), doubt: None };
            Self { name, is_folder, part }
        };
        groups.into_iter().map(item).collect()
    }
}
