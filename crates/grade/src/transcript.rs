//! Grading saved output, in which typed choices and commentary may be mixed.

use super::coverage::Coverage;
use super::judging::judge;
use super::positions::{check_followable, has_choices};
use super::reading::{Intent, RecordedLine, Recording};
use super::reading::{LineKind, LineReader, Lines, Wording, without_comment};
use super::report::{Report, Ungraded};
use super::rubric::{PlayChecks, Rubric};
use super::talking::Keys;

pub fn grade_transcript(
    coverage: &Coverage<'_>,
    wording: &Wording,
    keys: &Keys,
    rubric: &Rubric,
    text: &str,
) -> Result<Report, Ungraded> {
    check_followable(coverage.game)?;
    if text.trim().is_empty() {
        return Err(Ungraded::Refused("it is empty".to_owned()));
    }
    let checks =
        PlayChecks { distance: wording.tells_distance(), quitting: has_choices(coverage.game), running: false };
    let mut reader = LineReader::new(wording, true);
    let recording = recording(&mut reader, keys, text);
    judge(coverage, &mut reader, &[&recording]).conclude(wording, &recording, &rubric.for_play(coverage, checks))
}

/// Finds what was typed at the game's own menu, which only its wording can show.
fn recording(reader: &mut LineReader<'_>, keys: &Keys, text: &str) -> Recording {
    let (mut lines, mut entries) = (Lines::default(), Vec::new());
    // A choice counts only once the program answers, since it may be refused or mistyped.
    let (mut typed, mut is_asking, mut has_menus, mut offers_quit) = (None, false, false, false);
    for line in text.as_bytes().chunks(1 << 16).chain([&b"\n"[..]]).flat_map(|chunk| lines.feed(chunk)) {
        let line = line.trim_start().to_owned();
        let kinds = reader.kinds(&line);
        let is_menu = |kind: &LineKind| matches!(kind, LineKind::Menu | LineKind::MenuQuit);
        if kinds.iter().all(is_menu) {
            (has_menus, offers_quit) =
                (has_menus || !kinds.is_empty(), offers_quit || kinds.contains(&LineKind::MenuQuit));
            is_asking |= !kinds.is_empty();
            let key = typed_key(without_comment(&line), kinds.is_empty()).filter(|_| is_asking);
            typed = key.and_then(|key| Some(RecordedLine::Typed(key.to_owned(), keys.meaning(key)?))).or(typed);
        } else if kinds.iter().any(|kind| *kind != LineKind::Aside) {
            // A farewell straight after the menu answers a choice to quit, whether or not that was recorded.
            let has_quit = is_asking && offers_quit && kinds[0] == LineKind::Bye;
            entries.extend(typed.take().or(has_quit.then(|| RecordedLine::Typed(String::new(), Intent::Quit))));
            is_asking = kinds.last().is_some_and(|kind| is_menu(kind) || (*kind == LineKind::Position && !has_menus));
        }
        if !line.starts_with("# ") && !line.starts_with("//") {
            entries.push(RecordedLine::Printed(line));
        }
    }
    entries.extend(typed.filter(|typed| matches!(typed, RecordedLine::Typed(_, Intent::Quit))));
    Recording { entries, ..Recording::default() }
}

/// What was typed on this line: all of it, or what follows a prompt. `is_unknown` if it is no line of the game's.
fn typed_key(line: &str, is_unknown: bool) -> Option<&str> {
    let line = line.split_once(" (").map_or(line, |(typed, _)| typed);
    let after_prompt = line.rsplit_once([':', '?', '>']).map(|(_, typed)| typed);
    let key = after_prompt.or(is_unknown.then_some(line))?.trim_matches(|edge: char| !edge.is_alphanumeric());
    (!key.is_empty()).then_some(key)
}

#[cfg(test)]
mod tests {
    use dicerace_core::play::Generator;
    use dicerace_core::rules::{Game, Unwatched};

    use super::*;

    #[test]
    fn jumbled_output_gets_a_report_or_a_complaint() {
        const LINES: &str = "You are now at position N|You rolled N and moved N spaces|You won|Bye|2 to roll|0 to exit|N|\
            Choice: N|Player N: You are now at position N|Player N: You rolled N and moved N spaces|\
            Player N chooses to step.|It is Player N's turn, on square N.|Player N wins!|Player N misses this turn.|\
            Player N throws N + N = N and moves from N to N.|Goose! Player N goes back to N.|Rolled N|Back N spaces|\
            Ann rolled N and N, N -> N|Bob rolls N and is on N|Ann's turn|The winner is Bob";
        const NUMBERS: [&str; 12] =
            ["0", "1", "1", "2", "2", "3", "6", "31", "99", "100", "-4", "-99999999999999999999"];
        let (all, mut generator) = (Vec::from_iter(LINES.split('|')), Generator::new(5));
        let mut pick = |choices: &[&'static str]| choices[generator.below(choices.len() as u64) as usize];
        for game in ["hundred", "shots-and-lattes", "goose"].map(|name| Game::built_in(name).unwrap()) {
            let (coverage, wording) = (Coverage::new(&game, &Unwatched).unwrap(), Wording::new(&game, &[]));
            let mut reports = 0;
            for _ in 0..150 {
                let kinds = [(); 6].map(|()| pick(&all));
                let lines = [(); 30].map(|()| pick(&kinds)).join("\n");
                let text: String = lines.split('N').map(|part| part.to_owned() + pick(&NUMBERS)).collect();
                match grade_transcript(&coverage, &wording, &Keys::new(&game, &[]).unwrap(), &Rubric::default(), &text)
                {
                    Ok(report) => reports += u32::from((0.0..=1.0).contains(&report.score)),
                    Err(ungraded) => assert!(matches!(ungraded, Ungraded::Unreadable(_)), "{text}"),
                }
            }
            assert!(reports > 0, "{}", game.name());
        }
    }
}
