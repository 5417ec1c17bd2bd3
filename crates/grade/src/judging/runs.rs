//! How a run ended: cleanly, on being told to quit, or by crashing, hanging or flooding.

use super::quoted_lines;
use crate::coverage::Topic;
use crate::evidence::Evidence;
use crate::reading::{Story, Told, with_lines};
use crate::recording::{End, Input, Recording};

pub(crate) fn judge_run(evidence: &mut Evidence<'_>, recording: &Recording, story: &Story) {
    let length = recording.entries.len();
    let with_output = |finding: String| match quoted_lines(recording, length.saturating_sub(8)..length, true) {
        lines if lines.is_empty() => finding,
        lines => with_lines(&format!("{finding}. Its last output:"), &lines),
    };
    let last_move = story.events.iter().rfind(|event| matches!(event.told, Told::Move(_)));
    let failure = match &recording.end {
        End::Failed(status) => Some(("crash", format!("crashed, with exit status {status}"))),
        End::Crashed(words) => Some(("crash", words.clone())),
        End::Hung(time) => Some(("hang", format!("hung: no move or prompt came within the timeout of {time}"))),
        // A program may well play game after game by itself.
        End::Overflowed if last_move.is_some_and(|last| 2 * last.entry > length) => None,
        End::Overflowed => Some(("flood", "flooded its output, with no move or prompt in it".to_owned())),
        End::Cut | End::Exited { .. } | End::Asking => None,
    };
    if let Some((key, _)) = recording.inputs().find(|(_, input)| **input == Input::Quit) {
        let asked = (recording.end == End::Asking).then(|| "asked for more input".to_owned());
        match failure.map(|(_, words)| words).or(asked) {
            Some(fault) => {
                let example = || with_output(format!("after {key}, the program should end; it {fault}"));
                evidence.fault(Topic::Quitting, "end", (0, 0), example);
            }
            None if recording.end == End::Cut => {}
            None => evidence.credit(Topic::Quitting),
        }
    } else if let Some((kind, failed)) = failure {
        let when = circumstance(evidence, recording, story);
        evidence.fault(Topic::Running, kind, (length as u64, 0), || with_output(format!("{when}the program {failed}")));
        evidence.broke_down = true;
        return;
    }
    match recording.end {
        End::Exited { strays: strays @ 1.. } => {
            let children = if strays == 1 { "a child process".to_owned() } else { format!("{strays} child processes") };
            let example = || format!("the program ended and left {children} running, which had to be stopped");
            evidence.fault(Topic::Running, "strays", (0, 0), example);
        }
        _ => evidence.credit(Topic::Running),
    }
}

fn ends_with_a_win(story: &Story) -> bool {
    let last = story.events.iter().rfind(|event| matches!(event.told, Told::Move(_) | Told::Won(_)));
    last.is_some_and(|last| matches!(last.told, Told::Won(_)))
}

/// What the program was doing when it broke down.
fn circumstance(evidence: &Evidence<'_>, recording: &Recording, story: &Story) -> String {
    let square = story.moves().next_back().and_then(|told| told.last_square().or(told.from));
    match (recording.inputs().next_back(), square) {
        _ if ends_with_a_win(story) => "after the end of a game, ".to_owned(),
        (Some((_, Input::Action(action))), Some(square)) => {
            format!("told to {}, with the token last seen on {square}, ", evidence.coverage.game.action(*action).name())
        }
        _ => String::new(),
    }
}
