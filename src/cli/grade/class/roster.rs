//! From the paths of `--each` to students, each with their files.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use super::download::Named;
use crate::cli::failure::{Failure, warn};
use crate::cli::grade::languages::{are_separate_programs, is_source};
use crate::cli::grade::scratch::Scratch;
use crate::cli::grade::unpack::{Allowance, Part, entries_of, file_name, is_zip, unzip};
use crate::render::grade::class::Student;
use crate::rules::text::printable;

/// A folder with one of these in it is one project, not a class.
const PROJECT_ENTRIES: [&str; 6] = ["src", "Cargo.toml", "pom.xml", "build.gradle", "package.json", "node_modules"];

pub(super) struct Entry {
    pub student: Student,
    pub parts: Vec<Part>,
    /// Whether this is a folder that the teacher named, in which their own commands are run.
    pub is_named_folder: bool,
}

pub(super) struct Roster {
    pub entries: Vec<Entry>,
    /// Whether programs are to be found, so that a lone source file may be a submission and a lone folder a class.
    is_finding: bool,
    /// The paths that have been taken, or that are no submission since results go there.
    taken: BTreeSet<PathBuf>,
    /// The downloads that have been opened.
    scratch: Vec<Scratch>,
}

impl Roster {
    pub fn read(paths: &[PathBuf], is_finding: bool, outputs: &[&PathBuf]) -> Result<Self, Failure> {
        let taken = outputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let mut roster = Self { entries: Vec::new(), is_finding, taken, scratch: Vec::new() };
        for path in paths {
            roster.add_given(path, paths.len() == 1).map_err(|error| Failure::file("grade", path, error))?;
        }
        if roster.entries.is_empty() {
            return Err(Failure::new(
                "--each found no submission: it needs a class's zip, or a folder for each student",
            ));
        }
        Ok(roster)
    }

    fn add_given(&mut self, path: &Path, is_alone: bool) -> io::Result<()> {
        if !self.taken.insert(path.canonicalize()?) {
            return Ok(());
        }
        let is_own_zip = Named::parse(&file_name(path), false).is_some();
        let class = if path.is_dir() {
            self.class_in(path, is_alone && self.is_finding)?
        } else if is_zip(path) && path.is_file() && !is_own_zip {
            let scratch = Scratch::new()?;
            let mut allowance = if is_alone { Allowance::CLASS } else { Allowance::SUBMISSION };
            let class =
                unzip(path, scratch.path(), &mut allowance).and_then(|()| self.class_in(scratch.path(), is_alone));
            // Among others, a zip that will not open is one student's, and is reported in their row.
            let class = class.or_else(|error| if is_alone { Err(error) } else { Ok(None) })?;
            self.scratch.extend(class.is_some().then_some(scratch));
            class
        } else {
            None
        };
        match class {
            Some(entries) => entries.iter().for_each(|entry| self.add(entry, file_name(entry), false)),
            None => self.add(path, path.components().as_path().to_string_lossy().into_owned(), true),
        }
        Ok(())
    }

    /// What a folder holds, if that is a class: a download's files, or if `may_be_plain`, something for each student.
    fn class_in(&self, folder: &Path, may_be_plain: bool) -> io::Result<Option<Vec<PathBuf>>> {
        let mut entries = entries_of(folder)?;
        entries.retain(|entry| entry.canonicalize().is_ok_and(|real| !self.taken.contains(&real)));
        let named = entries.iter().filter(|entry| Named::parse(&file_name(entry), entry.is_dir()).is_some()).count();
        if 2 * named > entries.len() {
            return Ok(Some(entries));
        } else if entries.iter().any(|entry| PROJECT_ENTRIES.contains(&file_name(entry).as_str())) {
            return Ok(None);
        }
        let bundles: Vec<&PathBuf> = entries.iter().filter(|entry| entry.is_dir() || is_zip(entry)).collect();
        let sources: Vec<&PathBuf> = entries.iter().filter(|entry| entry.is_file() && is_source(entry)).collect();
        if let ([wrapper], []) = (&bundles[..], &sources[..])
            && wrapper.is_dir()
            && !wrapper.is_symlink()
            && let Some(inner) = self.class_in(wrapper, may_be_plain)?
        {
            return Ok(Some(inner));
        }
        let is_class = may_be_plain
            && (sources.is_empty() || bundles.len() > 1 || (sources.len() > 1 && are_separate_programs(&sources)));
        Ok(is_class.then_some(entries))
    }

    fn add(&mut self, path: &Path, label: String, is_given: bool) {
        let is_folder = path.is_dir();
        let Some(named) = Named::parse(&file_name(path), is_folder) else {
            if is_folder || is_zip(path) || (self.is_finding && is_source(path)) {
                let name = file_name(&if is_folder { path.to_owned() } else { path.with_extension("") });
                let student = Student { submission: label, name, id: String::new(), late: false };
                self.entries.push(Entry {
                    student,
                    parts: vec![Part::whole(path)],
                    is_named_folder: is_folder && is_given,
                });
            } else {
                warn(&format!(
                    "warning: {} is no student's folder, zip or program, so it is left out",
                    printable(&label)
                ));
            }
            return;
        };
        let Named { student: name, id, is_late: late, file } = named;
        let is_named_folder = is_folder && is_given && !self.is_finding;
        let is_same = |entry: &&mut Entry| (&entry.student.name, &entry.student.id) == (&name, &id);
        if let Some(entry) = self.entries.iter_mut().find(is_same).filter(|_| !is_named_folder) {
            // Two files that were given one name both stay, the later in a folder of its own.
            let is_taken = !is_folder && entry.parts.iter().any(|part| part.place == Path::new(&file));
            let folder = if is_taken { entry.parts.len().to_string() } else { String::new() };
            entry.parts.push(Part { path: path.to_owned(), place: Path::new(&folder).join(safe(&file, is_folder)) });
            entry.student.late |= late;
        } else {
            let submission =
                if is_named_folder { label } else { format!("{name}_{id}").trim_end_matches('_').to_owned() };
            let parts = vec![Part { path: path.to_owned(), place: safe(&file, is_folder).into() }];
            self.entries.push(Entry { student: Student { submission, name, id, late }, parts, is_named_folder });
        }
    }
}

/// What is left of a file's name may be nothing, or only dots.
fn safe(file: &str, is_folder: bool) -> &str {
    if !is_folder && file.trim_matches('.').is_empty() { "unnamed" } else { file }
}
