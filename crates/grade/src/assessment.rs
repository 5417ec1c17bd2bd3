//! Reading and judging recordings by the game's wording, and deciding whether that can bear a grade.

use super::coverage::Coverage;
use super::judging::{Doubt, Judgement, Manner, judge, quoted_lines};
use super::reading::{Reader, Story, Wording};
use super::recording::{End, Entry, Recording};
use super::report::{Report, Ungraded, Unreadable};
use super::rubric::Checklist;

/// Of a program, of a transcript, and of a program that draws cards.
const NOT_WORDED: [&str; 3] = [
    "its dice cannot be chosen, and its moves are not told in the game's own wording",
    "its moves are not told in the game's own wording",
    "cards must be read from what it prints, and its moves are not told in the game's own wording",
];
const HELP: &str = "describe its own wording, as in --pattern 'position=Square {square}', or what to type, with --key";

pub(crate) struct Assessment<'s> {
    pub judgement: Judgement<'s>,
    pub manner: Manner,
    /// Whether the program's moves could be read at all.
    pub is_understood: bool,
}

pub(crate) fn assess<'s>(
    coverage: &'s Coverage<'s>,
    reader: &mut Reader<'_>,
    recordings: &[&Recording],
) -> Assessment<'s> {
    let game = coverage.game;
    let told: Vec<_> = recordings.iter().map(|&recording| (recording, reader.story(game, recording))).collect();
    let any = |has: fn(&Story) -> bool| told.iter().any(|(_, story)| has(story));
    let is_alone =
        any(|story| story.has_nameless_square) && !any(|story| story.moves().any(|told| told.player.is_some()));
    let manner = Manner {
        seats: if is_alone { 1 } else { game.players() },
        has_own_patterns: reader.wording.has_own_patterns,
        is_prescribed: reader.wording.is_prescribed,
        is_transcript: reader.is_transcript,
    };
    let judgement = judge(coverage, &told, manner);
    let evidence = &judgement.evidence;
    // A program that breaks down before it has said anything of the game has failed in any wording.
    let is_mute = |recording: &Recording| recording.end != End::Overflowed || !recording.entries.iter().any(has_digit);
    let is_broken = recordings.iter().any(|recording| recording.end.is_breakdown())
        && recordings.iter().all(|recording| is_mute(recording) && recording.inputs().count() < 3);
    let has_squares = any(|story| story.squares > 0 || story.moves().any(|told| told.distance.is_some()));
    let is_understood = (has_squares && (evidence.moves > 0 || evidence.has_faults())) || is_broken;
    Assessment { judgement, manner, is_understood }
}

impl Assessment<'_> {
    /// The report, unless it would rest on a doubtful reading.
    pub fn conclude(
        self,
        wording: &Wording,
        sample: Option<&Recording>,
        checklist: &Checklist<'_>,
    ) -> Result<Report, Ungraded> {
        let (reason, lines) = match self.judgement.doubt {
            _ if !self.is_understood => {
                let has_decks = self.judgement.evidence.coverage.game.has_decks();
                let kind = if self.manner.is_transcript { 1 } else { 2 * usize::from(has_decks) };
                (NOT_WORDED[kind], sample.map(sample_lines).unwrap_or_default())
            }
            Some(Doubt { reason, lines }) => (reason, lines),
            None => return Ok(self.judgement.evidence.report(checklist)),
        };
        let tried = wording.patterns_tried().iter().map(|pattern| format!("pattern tried: {pattern}")).collect();
        Err(Ungraded::Unreadable(Unreadable { reason: reason.to_owned(), lines, tried, help: HELP }))
    }
}

fn has_digit(entry: &Entry) -> bool {
    matches!(entry, Entry::Printed(line) if line.contains(|mark: char| mark.is_ascii_digit()))
}

/// A few lines from the middle of a recording, where its moves must be if it has any.
pub(crate) fn sample_lines(recording: &Recording) -> Vec<String> {
    let length = recording.entries.len();
    if length < 40 {
        quoted_lines(recording, 0..length, true)
    } else {
        quoted_lines(recording, length / 4..length, false)
    }
}
