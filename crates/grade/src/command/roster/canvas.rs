//! Canvas's file names, which join the student's name and the file's with nothing but numbers between them.

use super::listing::Item;
use super::named::{Named, Platform, is_number};

/// `NAME_ID_NUMBER_FILE`, with `LATE_` before a late one's id. `NUMBER` is the file's own. Anonymous grading has `anon`
/// for a name, and letters in its ids. Text and links are `NAME_ID_text.html` and `NAME_ID_link.html`.
pub(super) fn parse(name: &str) -> Option<Named> {
    let words: Vec<&str> = name.split('_').collect();
    let page = words.len().checked_sub(2).filter(|_| matches!(words[words.len() - 1], "text.html" | "link.html"));
    let first = (1..words.len()).find_map(|at| Some((at, with_id_at(&words, at)?)))?;
    // A page has no number of its own, so in `team_3_71_text.html` the 3 belongs to the name.
    page.filter(|&at| at == first.0 + 1).and_then(|at| with_id_at(&words, at)).or(Some(first.1))
}

fn with_id_at(words: &[&str], at: usize) -> Option<Named> {
    let file = match words[at + 1..] {
        [page @ ("text.html" | "link.html")] => page.to_owned(),
        [number, _, ..] if is_number(number) => words[at + 2..].join("_"),
        _ => return None,
    };
    let is_mark = |word: &&str| at > 1 && word.eq_ignore_ascii_case("late");
    let (marks, student): (Vec<&str>, Vec<&str>) = words[..at].iter().copied().partition(is_mark);
    let (student, id) = (student.join("_"), words[at].to_owned());
    // Canvas writes a name in lower case, without its spaces.
    let is_name = !student.contains(|letter: char| letter.is_ascii_uppercase() || letter == ' ');
    let file_id = Some(words[at + 1].to_owned()).filter(|number| is_number(number));
    let is_late = !marks.is_empty();
    let named = Named { platform: Platform::Canvas, student, id, is_late, file, file_id, ..Named::default() };
    (is_name && (is_number(words[at]) || words[at - 1] == "anon")).then_some(named)
}

/// The numbers that follow the name: the id and the file's number, with one more if either neighbour has a number.
pub(super) fn numbers(name: &str) -> Vec<u128> {
    let words = name.rsplit_once('_').unwrap_or_default().0.split('_').skip(1);
    words.skip_while(|word| !is_number(word)).map_while(|word| word.parse().ok()).take(3).collect()
}

/// `team_3_71_900_a.py` is `a.py` from the group `team_3`, or else `900_a.py` from the student `team`. `parse` reads the
/// latter, and this corrects it where the download shows the former.
pub(super) fn find_groups(items: &[Item], names: &mut [Option<Named>]) {
    let read = |(at, named): (usize, &Option<Named>)| {
        let named = named.as_ref().filter(|named| named.platform == Platform::Canvas && named.student != "anon")?;
        Some((at, named.clone(), numbers(&items[at].name)))
    };
    let files: Vec<(usize, Named, Vec<u128>)> = names.iter().enumerate().filter_map(read).collect();
    let is_certain = |(_, named, numbers): &&(_, Named, Vec<_>)| numbers.len() == 2 && !named.file.ends_with(".html");
    let known: Vec<u128> = files.iter().filter(is_certain).map(|(.., numbers)| numbers[1]).collect();
    for (at, named, numbers) in files.iter().filter(|(_, named, _)| !named.is_late) {
        let [first, second, third] = numbers[..] else { continue };
        let mut namesakes =
            files.iter().filter(|(other_at, other, _)| other_at != at && other.student == named.student);
        let distance = |number: u128| known.iter().map(|known| known.abs_diff(number)).min();
        let is_group = match namesakes.clone().find(|(_, other, _)| other.id == named.id) {
            // No two files have one number.
            Some((.., others)) => others.get(1) == Some(&second),
            // Files are numbered as they arrive, so one assignment's numbers lie close together.
            None if !known.is_empty() => distance(third) < distance(second),
            None => namesakes.next().is_some() || (first < 100 && second < third),
        };
        if is_group {
            let words: Vec<&str> = items[*at].name.split('_').collect();
            names[*at] = with_id_at(&words, named.student.split('_').count() + 1).or(Some(named.clone()));
        }
    }
}

/// A file's name without what Canvas adds to one that it has already: `-1` to `-7`, and after those a UUID.
pub(super) fn without_suffix(file: &str) -> Option<String> {
    const UUID: &str = "-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    let fits = |(mark, byte): (u8, u8)| if mark == b'x' { byte.is_ascii_hexdigit() } else { byte == mark };
    // The suffix comes before all of an ending such as `.test.js`.
    let (stem, ending) = file.split_at(file.rfind('-').map(|at| file[at..].find('.').map_or(file.len(), |n| at + n))?);
    let uuid = stem.split_at_checked(stem.len().saturating_sub(UUID.len()));
    let uuid = uuid.filter(|(first, suffix)| !first.is_empty() && UUID.bytes().zip(suffix.bytes()).all(fits));
    let counted = stem.rsplit_once('-').filter(|(first, n)| !first.is_empty() && matches!(n.as_bytes(), [b'1'..=b'7']));
    uuid.or(counted).map(|(first, _)| format!("{first}{ending}"))
}
