//! The names that Moodle, Brightspace, Blackboard and Canvas give to the files and folders of a download.

use std::cmp::Reverse;

use super::canvas;
use super::listing::Item;
use super::named::{AttemptDate, Named, Platform, is_number};

impl Platform {
    /// Canvas comes last because its names say the least: others' names can be misread as its own.
    const ALL: [Self; 4] = [Self::Moodle, Self::Brightspace, Self::Blackboard, Self::Canvas];

    fn parse(self, Item { name, is_folder, .. }: &Item) -> Option<Named> {
        match self {
            Self::Moodle => moodle(name, *is_folder),
            Self::Brightspace => brightspace(name, *is_folder),
            // The download itself has a date in its name too.
            Self::Blackboard => blackboard(name, *is_folder).filter(|_| !name.starts_with("gradebook_")),
            Self::Canvas => canvas::parse(name).filter(|_| !is_folder),
        }
    }
}

/// What each item's name says. They are read together, since one name alone can have two meanings.
pub(super) fn read_names(items: &[Item]) -> Vec<Option<Named>> {
    let mut platforms = Platform::ALL;
    platforms.sort_by_cached_key(|platform| Reverse(items.iter().filter_map(|item| platform.parse(item)).count()));
    let mut names: Vec<_> =
        items.iter().map(|item| platforms.iter().find_map(|platform| platform.parse(item))).collect();
    canvas::find_groups(items, &mut names);
    split_titles(&mut names);
    read_receipts(items, &mut names);
    names
}

/// `NAME_ID_assignsubmission_KIND`, and then `_FILE` unless it is a folder. The default group has no id.
fn moodle(name: &str, is_folder: bool) -> Option<Named> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, ""));
    let file = if is_folder { "" } else { rest.split_once('_').map_or(rest, |(_, file)| file) };
    Some(Named { student: student.to_owned(), id: id.to_owned(), file: file.to_owned(), ..Named::default() })
}

/// `ID-ASSIGNMENT - NAME - DATE`, and then ` - FILE` unless it is a folder.
fn brightspace(name: &str, is_folder: bool) -> Option<Named> {
    let fields: Vec<&str> = name.split(" - ").collect();
    let (id, assignment) = fields[0].split_once('-').filter(|(id, other)| is_number(id) && is_number(other))?;
    let (at, attempt) = (2..fields.len()).find_map(|at| Some((at, AttemptDate::brightspace(fields[at])?)))?;
    let (student, id, assignment) = (fields[1..at].join(" - "), id.to_owned(), assignment.to_owned());
    let file = if is_folder { String::new() } else { fields[at + 1..].join(" - ") };
    Some(Named { platform: Platform::Brightspace, student, id, assignment, attempt, file, ..Named::default() })
}

/// `TITLE_USER_attempt_DATE_FILE`, with `attempt` in the teacher's language. Each attempt has a receipt, which ends in
/// `DATE.txt`. Until `split_titles`, the id is `TITLE_USER`.
fn blackboard(name: &str, is_folder: bool) -> Option<Named> {
    let words: Vec<&str> = name.split('_').collect();
    let (at, attempt) = (3..words.len()).find_map(|at| {
        let date = words[at].strip_suffix(".txt").unwrap_or(words[at]);
        let follows_a_word = !words[at - 1].contains(|mark: char| mark.is_ascii_digit());
        Some((at, AttemptDate::blackboard(date).filter(|_| follows_a_word)?))
    })?;
    let file = if is_folder { String::new() } else { words[at + 1..].join("_") };
    Some(Named { platform: Platform::Blackboard, id: words[..at - 1].join("_"), attempt, file, ..Named::default() })
}

/// Both a title and a user's name may have `_` in them, so the title is the words that all of Blackboard's names share.
fn split_titles(names: &mut [Option<Named>]) {
    let mut names: Vec<_> = names.iter_mut().flatten().filter(|named| named.platform == Platform::Blackboard).collect();
    let Some(first) = names.first().map(|named| named.id.clone()) else { return };
    let mut ends = first.rmatch_indices('_').map(|(at, _)| at);
    let shared = ends.find(|&at| names.iter().all(|named| named.id.starts_with(&first[..=at])));
    for named in &mut names {
        let at = shared.or(named.id.find('_')).unwrap_or_default();
        (named.assignment, named.id) = (named.id[..at].to_owned(), named.id[at + 1..].to_owned());
        named.student = named.id.clone();
    }
}

/// A receipt begins `Name: Ann Lee (USER)`, and ends with two indented lines for each file: the student's name for it,
/// and the download's. The latter is a mere code where Blackboard could not use the former.
fn read_receipts(items: &[Item], names: &mut [Option<Named>]) {
    let owner = |named: &Named| format!("{}_{}", named.assignment, named.id);
    for (at, item) in items.iter().enumerate().filter(|(_, item)| !item.is_folder) {
        let is_receipt = |named: &Named| named.platform == Platform::Blackboard && named.file.is_empty();
        let Some(receipt) = names[at].clone().filter(is_receipt) else { continue };
        let text = item.text();
        let value = |line: &str| Some(line.split_once(": ")?.1.trim().to_owned());
        let files: Vec<String> = text.lines().filter(|line| line.starts_with('\t')).filter_map(value).collect();
        for pair in files.rchunks_exact(2) {
            if let Some(coded) = items.iter().position(|item| item.name == pair[1]) {
                let file = pair[0].replace(['/', '\\', ':', '\0'], "_");
                names[coded].get_or_insert(Named { file, ..receipt.clone() });
            }
        }
        let (heading, whole) = (text.lines().next().and_then(value).unwrap_or_default(), owner(&receipt));
        if let Some((student, id)) = heading.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("))
            && let Some(title) = whole.strip_suffix(&format!("_{id}"))
        {
            for named in names.iter_mut().flatten().filter(|named| owner(named) == whole) {
                (named.student, named.id, named.assignment) = (student.to_owned(), id.to_owned(), title.to_owned());
            }
        }
    }
}

impl Named {
    /// What the student may have called the file: its name here, and then that without each suffix which Canvas adds
    /// when it is handed in again, or a browser when it is saved again.
    pub fn file_names(&self) -> Vec<String> {
        let unnumbered = |file: &String| {
            let (stem, ending) = file.rsplit_once(").")?;
            let (stem, _) = stem.rsplit_once(" (").filter(|(stem, number)| !stem.is_empty() && is_number(number))?;
            Some(format!("{stem}.{ending}"))
        };
        let earlier = |file: &String| {
            unnumbered(file).or_else(|| canvas::without_suffix(file).filter(|_| self.platform == Platform::Canvas))
        };
        std::iter::successors(Some(self.file.clone()), earlier).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The student, id, lateness and file of each name. A folder's name ends with a slash.
    fn read(names: &[&str]) -> Vec<String> {
        let item = |name: &&str| Item { is_folder: name.ends_with('/'), ..Item::at(name.as_ref()) };
        let shown = |named: Named| {
            let late = if named.is_late { " late" } else { "" };
            format!("{}|{}{late}|{}", named.student, named.id, named.file_names().pop().unwrap())
        };
        let items: Vec<Item> = names.iter().map(item).collect();
        read_names(&items).into_iter().map(|named| named.map(shown).unwrap_or_default()).collect()
    }

    #[test]
    fn names_give_the_student_and_their_own_file() {
        let cases = [
            ("Zoë O'Neil_71_assignsubmission_file_/", "Zoë O'Neil|71|"),
            ("Participant_8_assignsubmission_onlinetext/", "Participant|8|"),
            ("Default group_assignsubmission_file/", "Default group||"),
            ("Ann Lee_7_assignsubmission_file_my_1_2_game (2).py", "Ann Lee|7|my_1_2_game.py"),
            ("Ann Lee_7_assignsubmission_file_rules-1.js", "Ann Lee|7|rules-1.js"),
            ("leeann_7_900_Game-1-2.java", "leeann|7|Game.java"),
            ("leeann_7_900_rules-100-7.test.js", "leeann|7|rules-100.test.js"),
            ("leeann_7_900_Makefile-1", "leeann|7|Makefile"),
            ("leeann_7_900_utils-0b9e7c1a-52d4-4f6e-9a3b-000000000001.py", "leeann|7|utils.py"),
            ("de_la_cruzana_LATE_7_900_lab_3_4_a.c", "de_la_cruzana|7 late|lab_3_4_a.c"),
            ("late_7_900_2_game.py", "late|7|2_game.py"),
            ("LATE_anon_x9KpQ_900_game.py", "anon|x9KpQ late|game.py"),
            ("leeann_7_text.html", "leeann|7|text.html"),
            ("team_3_71_text.html", "team_3|71|text.html"),
            ("team_3_71_900_game.py", "team_3|71|game.py"),
            ("team_3_LATE_71_900_game.py", "team_3|71 late|game.py"),
            ("lab_3_1001_attempt_2026-10-01-12-00-00_my_game-1.py", "1001|1001|my_game-1.py"),
            ("Opdracht 1_alee_poging_2026-10-01-12-00-00.txt", "alee|alee|"),
            ("12340-67890 - Ann Lee - Oct 1, 2026 1200 PM - Lee - lab_1_2_a.py", "Ann Lee|12340|Lee - lab_1_2_a.py"),
            ("12340-67890 - Class 2026 - Ann - 1 oktober 2026 1400/", "Class 2026 - Ann|12340|"),
            ("lab_1_2_final/", ""),
            ("Lab_3_1001_game.py", ""),
            ("lab_1_2.py", ""),
            ("_", ""),
        ];
        for (name, expected) in cases {
            assert_eq!(read(&[name]), [expected]);
        }
    }

    #[test]
    fn the_other_names_settle_one_with_two_meanings() {
        let cases: [(&[&str], &str); 6] = [
            (&["leeann_7_900_20261234_game.py", "wubo_8_905_game.py"], "leeann|7|20261234_game.py"),
            (&["leeann_7_900_20261234_a.py", "leeann_7_901_20261234_b.py"], "leeann|7|20261234_a.py"),
            (&["cs_101_7100_900_game.py", "owls_8_905_game.py"], "cs_101|7100|game.py"),
            (&["cs_101_7100_900_a.py", "cs_101_7100_901_b.py"], "cs_101|7100|a.py"),
            (&["cs_101_7100_900_a.py", "cs_102_7200_901_a.py"], "cs_101|7100|a.py"),
            (&["L_3_a_lee_attempt_2026-10-01-12-00-00_a", "L_3_bo_attempt_2026-10-01-12-00-00_a"], "a_lee|a_lee|a"),
        ];
        for (names, expected) in cases {
            assert_eq!(read(names)[0], expected);
        }
    }
}
