//! Telling a class from one student's folder or zip.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use dicerace_core::rules::text::quoted;

use super::canvas;
use super::listing::Item;
use super::named::Platform;
use super::names::read_names;
use crate::command::languages::are_programs;

/// A folder with one of these in it is one project, not a class.
const PROJECT_ENTRIES: [&str; 6] = ["src", "Cargo.toml", "pom.xml", "build.gradle", "package.json", "node_modules"];
/// Enough files to tell a class from a project, and enough folders around either.
const MAX_SOURCES_READ: usize = 200;
const MAX_WRAPPERS: usize = 16;

/// What `folder` holds, if that is a class: a download's files, or if `may_be_plain`, something for each student.
/// What is at the `ignored` paths does not count. The error is for a folder that cannot be read, or is in doubt.
pub(super) fn class_in(
    folder: &Item,
    may_be_plain: bool,
    ignored: &BTreeSet<PathBuf>,
) -> io::Result<Option<Vec<Item>>> {
    let (mut folder, mut class) = (folder.clone(), None);
    for _ in 0..MAX_WRAPPERS {
        let mut items = folder.items()?;
        items.retain(|item| {
            item.path().is_none_or(|path| path.canonicalize().is_ok_and(|real| !ignored.contains(&real)))
        });
        if is_download(&items)? {
            return Ok(Some(items));
        } else if items.iter().any(|item| PROJECT_ENTRIES.contains(&item.name.as_str())) {
            break;
        }
        let bundles: Vec<&Item> = items.iter().filter(|item| item.holds_files()).collect();
        let sources: Vec<&Item> = items.iter().filter(|item| item.is_source()).take(MAX_SOURCES_READ).collect();
        let visible = bundles.iter().filter(|item| !item.name.starts_with('.')).count();
        if may_be_plain && (sources.is_empty() || are_one_each(&sources)? || visible > 1) {
            class = Some(items.clone());
        } else if let (true, None, [one, other, ..]) = (may_be_plain, &class, &programs_among(&sources)[..]) {
            return Err(doubt(one, other));
        }
        match (&bundles[..], &sources[..]) {
            (&[only], []) if only.is_folder && !only.path().is_some_and(Path::is_symlink) => folder = only.clone(),
            _ => break,
        }
    }
    Ok(class)
}

/// Whether the names are a download's. Other files can be named as Canvas's are, so it takes more to believe those.
pub(super) fn is_download(items: &[Item]) -> io::Result<bool> {
    let named: Vec<_> = items.iter().zip(read_names(items)).filter_map(|(item, named)| Some((item, named?))).collect();
    let students: BTreeSet<_> = named.iter().map(|(_, named)| (&named.student, &named.id)).collect();
    let is_most = 2 * named.len() > items.iter().filter(|item| item.name != "index.html").count();
    if named.iter().any(|(_, named)| named.platform != Platform::Canvas) {
        return Ok(is_most || students.len() > 1);
    } else if !is_most || students.len() > 1 {
        return Ok(is_most);
    }
    // `lab_3_1001_game.py` and `lab_3_1002_game.py` read as two files of one student, who is called `lab`.
    let files: Vec<Item> = named
        .iter()
        .map(|(item, named)| Item { name: named.file_names().pop().unwrap_or_default(), ..(*item).clone() })
        .collect();
    let sources: Vec<&Item> = files.iter().filter(|file| file.is_source()).take(MAX_SOURCES_READ).collect();
    let is_repeated = named.iter().map(|(_, named)| &named.file).collect::<BTreeSet<_>>().len() < named.len();
    if is_repeated || are_one_each(&sources)? {
        return Err(doubt(named[0].0, named[1].0));
    }
    // The numbers in `lab_1_2_game.py` are too small to be Canvas's.
    Ok(named.iter().all(|(item, _)| canvas::numbers(&item.name).iter().take(2).any(|number| *number >= 100))
        || named[0].1.student == "anon")
}

/// Whether each of these source files is a student's whole program.
fn are_one_each(sources: &[&Item]) -> io::Result<bool> {
    if sources.len() < 2 {
        return Ok(false);
    }
    let programs = programs_among(sources);
    // In a large class, somebody's file has no `main`.
    let are_all_programs = 4 * programs.len() > 3 * sources.len();
    // `ann_game.py` beside `bo_game.py` suggests two students, who cannot be told apart if either has a second file.
    let halves = |item: &Item| {
        let (owner, file) = item.name.rsplit_once(" - ").or(item.name.rsplit_once('_'))?;
        Some((owner.to_owned(), file.to_owned()))
    };
    let owners: Vec<String> = sources.iter().filter_map(|item| Some(halves(item)?.0)).collect();
    let is_one_each = are_all_programs && owners.iter().collect::<BTreeSet<_>>().len() == owners.len();
    for (at, one) in programs.iter().enumerate().filter(|_| !is_one_each) {
        let is_twin = |other: &&&Item| halves(one).zip(halves(other)).is_some_and(|(own, theirs)| own.1 == theirs.1);
        if let Some(other) = programs[at + 1..].iter().find(is_twin) {
            return Err(doubt(one, other));
        }
    }
    Ok(are_all_programs)
}

fn programs_among<'i>(sources: &[&'i Item]) -> Vec<&'i Item> {
    let verdicts = are_programs(sources.iter().map(|item| (item.name.as_ref(), item.text())));
    sources.iter().zip(verdicts).filter_map(|(item, is)| is.then_some(*item)).collect()
}

fn doubt(one: &Item, other: &Item) -> io::Error {
    io::Error::other(format!(
        "it is not clear whether {} and {} are from one student or two\n  help: put each student's files in a folder \
         of their own, or use --submission if all of it is one student's",
        quoted(&one.name),
        quoted(&other.name)
    ))
}
