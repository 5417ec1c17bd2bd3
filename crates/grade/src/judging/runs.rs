//! How a run ended: cleanly, on being told to quit, or by crashing, hanging or flooding.

use crate::evidence::Evidence;
use crate::reading::{End, Intent, Recording, Story, Told, with_lines};
use crate::topic::Topic;

pub(crate) fn judge_run(evidence: &mut Evidence<'_>, recording: &Recording, story: &Story) {
    // A program may well play game after game by itself.
    let last_move = story.events.iter().rfind(|event| matches!(event.told, Told::Move(_)));
    let is_playing = last_move.is_some_and(|last| 2 * last.entry > recording.entries.len());
    let end = if recording.end == End::Overflowed && is_playing { &End::Cut } else { &recording.end };
    let Some(key) = recording.quit_key() else {
        let when = circumstance(evidence, recording, story);
        evidence.broke_down |= end.is_breakdown();
        return judge_end(evidence, recording, end, |breakdown| when + &breakdown);
    };
    let asked = (*end == End::Asking).then(|| "asked for more input".to_owned());
    match breakdown(end).map(|(_, words)| words).or(asked) {
        Some(fault) => {
            let example = || with_output(recording, format!("after {key}, the program should end; it {fault}"));
            evidence.fault(Topic::Quitting, "end", (0, 0), example);
        }
        None if recording.end == End::Cut => {}
        None => evidence.credit(Topic::Quitting),
    }
    // A breakdown has been charged to quitting.
    judge_end(evidence, recording, if end.is_breakdown() { &End::Cut } else { end }, |breakdown| breakdown);
}

/// Judges whether a run has come cleanly to this `end`. `describe` adds to the words for a breakdown.
pub(crate) fn judge_end(
    evidence: &mut Evidence<'_>,
    recording: &Recording,
    end: &End,
    describe: impl FnOnce(String) -> String,
) {
    if let Some((kind, failed)) = breakdown(end) {
        let example = || describe(with_output(recording, format!("the program {failed}")));
        evidence.fault(Topic::Running, kind, (recording.entries.len() as u64, 0), example);
    } else if let End::Exited { strays: strays @ 1.. } = *end {
        let children = if strays == 1 { "a child process".to_owned() } else { format!("{strays} child processes") };
        let example = || format!("the program ended and left {children} running, which had to be stopped");
        evidence.fault(Topic::Running, "strays", (0, 0), example);
    } else {
        evidence.credit(Topic::Running);
    }
}

/// Whether a program breaks down before it has said anything of the game, so that it has failed in any wording.
pub(super) fn never_start(recordings: &[&Recording]) -> bool {
    let has_digit = |line: &str| line.contains(|mark: char| mark.is_ascii_digit());
    let is_mute = |run: &Recording| run.end != End::Overflowed || !run.printed(0..usize::MAX).any(has_digit);
    recordings.iter().any(|run| run.end.is_breakdown())
        && recordings.iter().all(|run| is_mute(run) && run.inputs().count() < 3)
}

/// The kind of a breakdown, and words for it that follow "the program".
fn breakdown(end: &End) -> Option<(&'static str, String)> {
    match end {
        End::Failed(status) => Some(("crash", format!("crashed, with exit status {status}"))),
        End::Crashed(words) => Some(("crash", words.clone())),
        End::Hung(time) => Some(("hang", format!("hung: no move or prompt came within the timeout of {time}"))),
        End::Overflowed => Some(("flood", "flooded its output, with no move or prompt in it".to_owned())),
        End::Cut | End::Exited { .. } | End::Asking => None,
    }
}

fn with_output(recording: &Recording, finding: String) -> String {
    let lines = recording.last_lines(recording.entries.len().saturating_sub(8)..usize::MAX);
    if lines.is_empty() { finding } else { with_lines(&format!("{finding}. Its last output:"), &lines) }
}

/// What the program was doing as its run ended.
fn circumstance(evidence: &Evidence<'_>, recording: &Recording, story: &Story) -> String {
    let last = story.events.iter().map(|event| &event.told).rfind(|told| matches!(told, Told::Move(_) | Told::Won(_)));
    let square = story.moves().next_back().and_then(|told| told.last_square().or(told.from));
    match (last, recording.inputs().next_back(), square) {
        (Some(Told::Won(_)), ..) => "after the end of a game, ".to_owned(),
        (_, Some((_, Intent::Action(action))), Some(square)) => {
            format!("told to {}, with the token last seen on {square}, ", evidence.coverage.game.action(*action).name())
        }
        _ => String::new(),
    }
}
