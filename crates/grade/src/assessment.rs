//! Choosing how to read a program, and deciding whether what has been judged can bear a grade.

use super::coverage::Coverage;
use super::judging::{Doubt, Judgement, Manner, judge, quoted_lines};
use super::reading::{Learned, Miscount, Reader, Story, View, Wording, learn};
use super::recording::{End, Entry, Recording};
use super::report::{Report, Ungraded, Unreadable};
use super::rubric::Checklist;

const NOTHING_FITS: &str = "no reading of its numbers as throws and squares fits the rules";
/// A learned reading that fits is kept, and not learned again, once it has explained this many moves.
const SETTLED_MOVES: u64 = 400;

/// Reads and judges one program's recordings, as often as they grow.
pub(crate) struct Assessor<'s> {
    coverage: &'s Coverage<'s>,
    wording: &'s Wording,
    worded: Reader<'s>,
    /// By the program's own dialogue.
    learned: Option<(Reader<'s>, Option<Miscount>)>,
    /// The number of entries that it was learned from.
    learned_from: usize,
}

pub(crate) struct Assessment<'s> {
    pub judgement: Judgement<'s>,
    pub manner: Manner,
    /// Whether the program's moves could be read at all.
    pub is_understood: bool,
}

impl Assessment<'_> {
    fn is_faultless(&self) -> bool {
        let Judgement { evidence, doubt, mismatches, .. } = &self.judgement;
        self.is_understood && doubt.is_none() && *mismatches == 0 && !evidence.has_faults()
    }

    pub fn is_trusted(&self) -> bool {
        self.is_understood && self.judgement.doubt.as_ref().is_none_or(|doubt| doubt.is_passing)
    }
}

impl<'s> Assessor<'s> {
    pub fn new(coverage: &'s Coverage<'s>, wording: &'s Wording, is_transcript: bool) -> Self {
        let learned = wording.dialogue.clone().map(|given| (Reader::new(wording, Some(given), is_transcript), None));
        Self { coverage, wording, worded: Reader::new(wording, None, is_transcript), learned, learned_from: 0 }
    }

    pub fn reader(&mut self, is_learned: bool) -> &mut Reader<'s> {
        self.learned.as_mut().filter(|_| is_learned).map_or(&mut self.worded, |(reader, _)| reader)
    }

    /// The game's own wording is tried first.
    pub fn assess(&mut self, recordings: &[&Recording]) -> Assessment<'s> {
        if let Some(given) = self.wording.dialogue.as_ref().and_then(|_| self.by_dialogue(recordings)) {
            return given;
        }
        let (worded, has_throws) = self.by_wording(recordings);
        // A program may use the neutral words for some moves by chance, and its own for others.
        if worded.is_trusted() && has_throws && (self.wording.is_prescribed || worded.is_faultless()) {
            return worded;
        }
        let kept = self.by_dialogue(recordings);
        let kept = kept.filter(|kept| kept.is_faultless() && kept.judgement.evidence.moves >= SETTLED_MOVES);
        let learned = kept.or_else(|| self.learn(recordings));
        let moves = |assessment: &Assessment<'_>| assessment.judgement.evidence.moves;
        let is_better = |learned: &Assessment<'_>| match (worded.is_trusted(), has_throws) {
            (true, true) => learned.is_faultless() && moves(learned) > moves(&worded),
            (true, false) => learned.is_trusted() && !self.worded.is_transcript || moves(learned) > moves(&worded),
            (false, _) => learned.is_understood,
        };
        learned.filter(is_better).unwrap_or(worded)
    }

    /// Learning is the costly part, so it waits until there is a quarter more to learn from, or other recordings.
    fn learn(&mut self, recordings: &[&Recording]) -> Option<Assessment<'s>> {
        let entries = recordings.iter().map(|recording| recording.entries.len()).sum();
        if (self.learned_from..self.learned_from * 5 / 4).contains(&entries) {
            return self.by_dialogue(recordings);
        }
        self.learned_from = entries;
        let (game, wording, is_transcript) = (self.coverage.game, self.wording, self.worded.is_transcript);
        let learned_in = |view| {
            let Learned { dialogue, miscount } = learn(game, recordings, view)?;
            Some((Reader::new(wording, Some(dialogue), is_transcript), miscount))
        };
        // The search may miss what it found last time, so that reading gets another chance.
        let (plain, last) = (learned_in(View::Plain), self.learned.take());
        let others = View::ALL[1..].iter().map(|&(view, _)| learned_in(view));
        let mut best: Option<(_, Assessment<'s>)> = None;
        for learned in [plain, last].into_iter().chain(others) {
            self.learned = learned;
            let Some(assessment) = self.by_dialogue(recordings) else { continue };
            let moves = |assessment: &Assessment<'_>| assessment.judgement.evidence.moves;
            let to_beat = best.as_ref().map(|(_, best)| best).filter(|best| best.is_trusted());
            // Ordinary moves that go wrong are the commonest sign of a misreading, so another is sought.
            let is_clean = assessment.is_trusted() && assessment.judgement.evidence.wrong_ordinary_moves() == 0;
            if is_clean && to_beat.is_none_or(|best| moves(&assessment) >= moves(best)) {
                return Some(assessment);
            } else if best.is_none() || (to_beat.is_none() && assessment.is_trusted()) {
                best = self.learned.take().map(|learned| (learned, assessment));
            }
        }
        let assessment;
        (self.learned, assessment) = best.unzip();
        assessment
    }

    /// With whether every throw that the game has was looked for and found.
    fn by_wording(&mut self, recordings: &[&Recording]) -> (Assessment<'s>, bool) {
        let game = self.coverage.game;
        let told = stories(self.coverage, &mut self.worded, recordings);
        let any = |has: fn(&Story) -> bool| told.iter().any(|(_, story)| has(story));
        let is_alone =
            any(|story| story.has_nameless_square) && !any(|story| story.moves().any(|told| told.player.is_some()));
        let manner = Manner {
            seats: if is_alone { 1 } else { game.players() },
            is_learned: false,
            is_prescribed: self.wording.is_prescribed,
            is_transcript: self.worded.is_transcript,
        };
        let judgement = judge(self.coverage, &told, manner);
        let evidence = &judgement.evidence;
        // A program that breaks down before it has said anything of the game has failed in any wording.
        let is_mute =
            |recording: &Recording| recording.end != End::Overflowed || !recording.entries.iter().any(has_digit);
        let has_failed = |recording: &&Recording| !matches!(recording.end, End::Cut | End::Exited { .. } | End::Asking);
        let is_broken = recordings.iter().any(has_failed)
            && recordings.iter().all(|recording| is_mute(recording) && recording.inputs().count() < 3);
        let has_squares = any(|story| story.squares > 0 || story.moves().any(|told| told.distance.is_some()));
        let is_understood = (has_squares && (evidence.moves > 0 || evidence.has_faults())) || is_broken;
        let has_throws = any(|story| story.throws > 0) || evidence.dice.is_empty();
        (Assessment { judgement, manner, is_understood }, has_throws)
    }

    fn by_dialogue(&mut self, recordings: &[&Recording]) -> Option<Assessment<'s>> {
        let (reader, miscount) = self.learned.as_mut()?;
        let manner = Manner {
            seats: reader.seats(),
            is_learned: true,
            is_prescribed: false,
            is_transcript: reader.is_transcript,
        };
        let mut judgement = judge(self.coverage, &stories(self.coverage, reader, recordings), manner);
        // Games seem to end early, and tokens to be hit from nowhere, where a player has been overlooked.
        let matters = |miscount: &Miscount| miscount.has_stray_throw || judgement.evidence.has_faults();
        if let Some(Miscount { line, .. }) = miscount.clone().filter(matters) {
            let reason = "its players may have been miscounted";
            judgement.doubt = Some(Doubt { reason, lines: vec![line], is_passing: false });
        }
        let mut wrong = judgement.evidence.seen.values().filter(|seen| seen.is_plain && !seen.is_right);
        if let Some(seen) = wrong.next().filter(|_| reader.view() == View::Drawings) {
            let reason = "its board shows a token where no throw that was read would take it";
            judgement.doubt = Some(Doubt { reason, lines: seen.output.clone(), is_passing: false });
        }
        Some(Assessment { is_understood: judgement.evidence.moves > 0, judgement, manner })
    }

    /// The report, unless it would rest on a doubtful reading. `typing` are the options that repeat what was typed.
    pub fn conclude(
        &self,
        assessment: Assessment<'s>,
        sample: Option<&Recording>,
        typing: Vec<String>,
        checklist: &Checklist<'_>,
    ) -> Result<Report, Ungraded> {
        let Assessment { judgement: Judgement { mut evidence, doubt, .. }, manner, is_understood } = assessment;
        let dialogue =
            self.learned.as_ref().and_then(|(reader, _)| reader.dialogue.as_ref()).filter(|_| manner.is_learned);
        let patterns = dialogue.map(|dialogue| dialogue.patterns()).unwrap_or_default();
        let patterns = patterns.into_iter().flat_map(|pattern| ["--pattern".to_owned(), pattern]);
        let reading: Vec<String> = if manner.is_learned { patterns.chain(typing).collect() } else { Vec::new() };
        let tried = if manner.is_learned { Vec::new() } else { self.wording.patterns_tried() };
        let (reason, lines) = match doubt {
            _ if !is_understood => (NOTHING_FITS, sample.map(sample_lines).unwrap_or_default()),
            Some(Doubt { reason, lines, .. }) => (reason, lines),
            None => {
                if manner.is_learned && manner.seats > 1 {
                    evidence
                        .notes
                        .push("Not checked, since the program has its own words: the winner's name.".to_owned());
                }
                return Ok(Report { reading, ..evidence.report(checklist) });
            }
        };
        Err(Ungraded::Unreadable(Unreadable { reason, lines, tried, reading }))
    }
}

fn stories<'r>(
    coverage: &Coverage<'_>,
    reader: &mut Reader<'_>,
    recordings: &[&'r Recording],
) -> Vec<(&'r Recording, Story)> {
    recordings.iter().map(|&recording| (recording, reader.story(coverage.game, recording))).collect()
}

fn has_digit(entry: &Entry) -> bool {
    matches!(entry, Entry::Printed(line) if line.contains(|mark: char| mark.is_ascii_digit()))
}

/// A few lines from the middle of a recording, where its moves must be if it has any.
fn sample_lines(recording: &Recording) -> Vec<String> {
    let length = recording.entries.len();
    if length < 40 {
        quoted_lines(recording, 0..length, true)
    } else {
        quoted_lines(recording, length / 4..length, false)
    }
}
