//! From the paths of `--each` to students, each with their files.

mod canvas;
mod layout;
mod listing;
mod named;
mod names;

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use dicerace_core::rules::text::{printable, quoted};
use dicerace_shell::failure::{Failure, warn};

use self::layout::{class_in, is_download};
use self::listing::Item;
use self::named::Named;
pub(super) use self::named::{Platform, is_number};
use self::names::read_names;
use super::files::unpack::SubmissionPart;
use crate::Language;
use crate::language::ending;
use crate::render::student::Student;

pub(super) struct Submission {
    pub student: Student,
    pub parts: Vec<SubmissionPart>,
    /// Where it was downloaded from, and Canvas's number for one of its files.
    pub platform: Option<Platform>,
    pub file_id: Option<String>,
}

/// A file or folder that belongs to one student.
struct Work<'p> {
    item: Item,
    named: Option<Named>,
    /// The path that the teacher gave, and whether this is that path itself or lies in it.
    given: &'p Path,
    is_given: bool,
}

/// `is_finding` says whether programs are to be found, so that a lone source file may be a submission and a lone
/// folder a class. The `outputs` are where results go, and so are no submissions.
pub(super) fn read(paths: &[PathBuf], is_finding: bool, outputs: &[PathBuf]) -> Result<Vec<Submission>, Failure> {
    let mut students: Vec<Vec<Work<'_>>> = Vec::new();
    let mut places = BTreeMap::new();
    for work in all_work(paths, is_finding, outputs)? {
        let key = work.named.as_ref().map(identity);
        let at = key.map_or(students.len(), |key| *places.entry(key).or_insert(students.len()));
        students.resize_with(students.len().max(at + 1), Vec::new);
        students[at].push(work);
    }
    let mut entries = Vec::new();
    for works in &students {
        let named: Vec<_> = works.iter().filter_map(|work| Some((work, work.named.as_ref()?))).collect();
        match named.is_empty() {
            true => entries.extend(plain_entry(&works[0], is_finding)),
            false => entries.push(download_entry(named, is_finding)?),
        }
    }
    if entries.is_empty() {
        return Err(Failure::new("--each found no submission: it needs a class's zip, or a folder for each student"));
    }
    Ok(entries)
}

/// What all of one student's files have in common. With an attempt, the name beside an id can change.
fn identity(named: &Named) -> (String, String) {
    (if named.attempt.date.is_empty() { named.student.clone() } else { String::new() }, named.id.clone())
}

fn all_work<'p>(paths: &'p [PathBuf], is_finding: bool, outputs: &[PathBuf]) -> Result<Vec<Work<'p>>, Failure> {
    let mut taken: BTreeSet<PathBuf> = outputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let (items, mut works): (Vec<Item>, _) = (paths.iter().map(|path| Item::at(path)).collect(), Vec::new());
    is_download(&items).map_err(Failure::new)?;
    for ((given, named), item) in paths.iter().zip(read_names(&items)).zip(items) {
        let (refusal, is_alone) = (|error| Failure::file("grade", given, error), paths.len() == 1);
        if !taken.insert(given.canonicalize().map_err(refusal)?) {
            continue;
        }
        // A class's zip may well be called `cs_101_2026_lab.zip`, so a name like Canvas's does not settle it.
        let class = if item.holds_files() && named.as_ref().is_none_or(|named| named.platform == Platform::Canvas) {
            class_in(&item, is_alone && (is_finding || !item.is_folder), &taken)
        } else {
            Ok(None)
        };
        // Among others, what will not open is one student's, and is reported in their row.
        let class = class.or_else(|error| if is_alone { Err(refusal(error)) } else { Ok(None) })?;
        let has_several =
            |items: &Vec<Item>| items.iter().filter(|item| item.holds_files() || item.is_source()).count() > 1;
        match class.filter(|items| named.is_none() || has_several(items) || is_download(items).is_ok_and(|is| is)) {
            Some(items) => {
                let named = read_names(&items).into_iter().zip(items);
                works.extend(named.map(|(named, item)| Work { item, named, given, is_given: false }));
            }
            None => works.push(Work { item, named, given, is_given: true }),
        }
    }
    // Brightspace adds a page that lists the students' comments.
    if works.iter().flat_map(|work| &work.named).any(|named| named.platform == Platform::Brightspace) {
        works.retain(|work| work.item.name != "index.html");
    }
    Ok(works)
}

/// The student whose name is that of a folder, zip or source file.
fn plain_entry(work: &Work<'_>, is_finding: bool) -> Option<Submission> {
    let item = &work.item;
    let label = if work.is_given { work.given.components().as_path().display().to_string() } else { item.name.clone() };
    if !(item.holds_files() || ending(item.name.as_ref()) == "jar" || (is_finding && item.is_source())) {
        if work.is_given || !label.starts_with('.') {
            warn(&format!("warning: {} is no student's folder, zip or program, so it is left out", printable(&label)));
        }
        return None;
    }
    let inner = (!work.is_given && item.holds_files()).then(|| class_in(item, false, &BTreeSet::new()).ok()?).flatten();
    let students: BTreeSet<_> = read_names(&inner.unwrap_or_default()).iter().flatten().map(identity).collect();
    let doubt = (students.len() > 1).then(|| {
        format!("{} holds the work of {} students: give it to --each by itself", quoted(&label), students.len())
    });
    let name = item.name.rsplit_once('.').filter(|_| !item.is_folder).map_or(&*item.name, |(stem, _)| stem).to_owned();
    Some(Submission {
        student: Student { submission: label, name, id: String::new(), late: false },
        parts: vec![SubmissionPart { doubt, ..item.part.clone() }],
        platform: None,
        file_id: None,
    })
}

/// One student of a download, with the files of their latest attempt.
fn download_entry(mut works: Vec<(&Work<'_>, &Named)>, is_finding: bool) -> Result<Submission, Failure> {
    let (work, latest) = *works.iter().max_by_key(|(_, named)| &named.attempt.order).unwrap_or(&works[0]);
    let student = quoted(&latest.student);
    if let Some((_, other)) = works.iter().find(|(_, named)| named.assignment != latest.assignment) {
        let (one, other) = (quoted(&other.assignment), quoted(&latest.assignment));
        return Err(Failure::new(format!(
            "{student} has work for two assignments, {one} and {other}\n  help: grade one assignment at a time"
        )));
    }
    let unread = works.iter().map(|(_, named)| &named.attempt).find(|attempt| attempt.order.is_none());
    let doubt = unread.filter(|_| works.iter().any(|(_, named)| named.attempt != latest.attempt)).map(|attempt| {
        let date = quoted(&attempt.date);
        format!("the date {date} cannot be read, so the latest attempt is not known: remove the earlier ones")
    });
    works.retain(|(_, named)| named.attempt == latest.attempt);
    let is_elsewhere = |other: &Work<'_>| other.given != work.given && !(other.is_given && work.is_given);
    if let Some((other, _)) = works.iter().find(|(other, _)| is_elsewhere(other)) {
        // An attempt with a date is the same in every download. Without one, either download may be the newer.
        if latest.attempt.date.is_empty() {
            let (one, other) = (other.given.display(), work.given.display());
            return Err(Failure::new(format!(
                "{student} is in both {one} and {other}\n  help: give only the newer download, or one at a time"
            )));
        }
        works.retain(|(other, _)| !is_elsewhere(other));
    }
    let (name, id) = (latest.student.clone(), latest.id.clone());
    let submission = if id.is_empty() || id == name { name.clone() } else { format!("{name}_{id}") };
    let mut parts = parts_of(&works, is_finding);
    parts.extend(doubt.map(|doubt| SubmissionPart { doubt: Some(doubt), ..work.item.part.clone() }));
    let late = works.iter().any(|(_, named)| named.is_late);
    let file_id = works.iter().find_map(|(_, named)| named.file_id.clone());
    Ok(Submission { student: Student { submission, name, id, late }, parts, platform: Some(latest.platform), file_id })
}

/// A student's files, under the names that they gave them. A receipt has no such name, and is left out.
fn parts_of(works: &[(&Work<'_>, &Named)], is_finding: bool) -> Vec<SubmissionPart> {
    let mut parts: Vec<SubmissionPart> = Vec::new();
    let sources = LazyCell::new(|| -> String {
        works.iter().filter(|(work, _)| work.item.is_source()).map(|(work, _)| work.item.text()).collect()
    });
    for (Work { item, .. }, named) in works.iter().filter(|(work, named)| work.item.is_folder || !named.file.is_empty())
    {
        // `rules-2.js` may be the file's own name. It is if the program asks for that, and the teacher's command may.
        let mut names = named.file_names();
        let is_asked_for = |name: &String| {
            let stem = name.rsplit_once('.').map_or(&**name, |(stem, _)| stem);
            ["\"", "'", "./"].iter().any(|before| sources.contains(&format!("{before}{stem}")))
        };
        // A build would take in a second copy of such a file, and fail.
        let is_compiled = matches!(Language::of(named.file.as_ref()), Some(Language::Java | Language::C));
        if is_finding || item.is_zip() || is_compiled {
            let own = names[..names.len() - 1].iter().position(is_asked_for).unwrap_or(names.len() - 1);
            names = vec![names.swap_remove(own)];
        }
        for name in names {
            // Two files that were given one name both stay, the later in a folder of its own.
            let is_taken = !item.is_folder && parts.iter().any(|part| part.place == Path::new(&name));
            let folder = if is_taken { parts.len().to_string() } else { String::new() };
            parts.push(SubmissionPart { place: Path::new(&folder).join(name), ..item.part.clone() });
        }
    }
    parts
}
