//! Talking to a program: running copies of it, answering their prompts and recording them, until the evidence is in.

mod conclusion;
mod copies;
mod enough;
mod menu;
mod offers;
mod plan;
mod run;
mod steering;
mod tour;
mod typist;

use std::time::Duration;

use dicerace_core::rules::Watch;
use dicerace_core::rules::text::quoted;
use rustc_hash::FxHashSet;

use self::enough::Enough;
use self::menu::{Finding, Menu};
use self::offers::Answer;
pub use self::plan::{Keys, Plan};
use self::run::Run;
use self::steering::Steering;
use self::tour::Tour;
use self::typist::Typist;
use super::assessment::{Assessment, Assessor};
use super::coverage::Coverage;
use super::dice::DiceLog;
use super::judging::Manner;
use super::positions;
use super::program::{Heard, Program};
use super::reading::Wording;
use super::recording::{Input, Recording};
use super::report::{Report, Ungraded};
use super::rubric::{Checklist, PlayChecks, Rubric};

const GLANCE: Duration = Duration::from_millis(10);
/// The recordings are judged anew when they have grown by half, or after this long if that takes little of the time.
const REVIEW_EVERY: Duration = Duration::from_millis(500);
const WAIT_FOR_EACH_REVIEW: u32 = 6;
/// Each hang costs a whole timeout, so few are sat through.
const MOST_HANGS: u32 = 2;
const MOST_BREAKDOWNS: u32 = 100;
/// Runs in a row that add no judged move: of a program that asks nothing, and of one whose answers are being sought.
const MOST_BARREN_RUNS: [u32; 2] = [12, 60];
/// An answer whose play cannot be read after so many turns is the wrong one, and only so many are tried.
const TURNS_TO_BE_READ: usize = 200;
const MOST_REVISIONS: u32 = 6;
/// The keys of other actions are tried once the first has been read for so long.
const MOVES_BEFORE_OTHER_KEYS: u64 = 100;
/// A reading that is in doubt after so many moves will stay so.
const MOVES_IN_DOUBT: u64 = 1500;
/// A seed that stays the same for this long does not come from the clock.
const STALE_SEED: Duration = Duration::from_millis(2500);
/// Copies that open with so many of the same moves share a seed, and are then started this far apart.
const SAME_MOVES: usize = 7;
const BETWEEN_SEEDS: Duration = Duration::from_millis(500);

pub fn grade_program(
    coverage: &Coverage<'_>,
    wording: &Wording,
    plan: &Plan,
    rubric: &Rubric,
    program: &mut dyn Program,
    watch: &dyn Watch,
) -> Result<Report, Ungraded> {
    let game = coverage.game;
    positions::check_followable(game)?;
    let mut assessor = Assessor::new(coverage, wording, false);
    let has_choices = positions::has_choices(game);
    let quitting = has_choices || plan.keys.is_quit_given();
    let checks = PlayChecks { distance: wording.tells_distance(), quitting, running: true };
    let mut session = Session {
        coverage,
        checklist: rubric.for_play(coverage, checks),
        plan,
        program,
        manner: Manner { seats: 1, ..assessor.assess(&[]).manner },
        assessor,
        is_understood: false,
        has_choices,
        typist: Typist::new(game, plan),
        menu: Menu::new(game, &plan.keys),
        steering: Steering::new(coverage),
        tour: Tour::new(coverage),
        opening_length: DiceLog::new(coverage).opening_length,
        has_tried_quitting: false,
        live: Vec::new(),
        finished: Vec::new(),
        fingerprints: FxHashSet::default(),
        last_refused: None,
        pace: Pace { copies: copies::USUAL_COPIES, ..Pace::default() },
    };
    let played = session.play(watch);
    session.live.iter().for_each(|run| session.program.stop(run.id));
    session.conclude(played?)
}

struct Session<'s> {
    coverage: &'s Coverage<'s>,
    checklist: Checklist<'s>,
    plan: &'s Plan,
    program: &'s mut dyn Program,
    assessor: Assessor<'s>,
    /// How the program was read at the last review, and whether that worked.
    manner: Manner,
    is_understood: bool,
    has_choices: bool,
    typist: Typist<'s>,
    menu: Menu,
    steering: Steering<'s>,
    tour: Tour<'s>,
    /// The number of throws that tell one game from another.
    opening_length: usize,
    has_tried_quitting: bool,
    live: Vec<Run<'s>>,
    /// The runs that are over and fit to be judged, each different from the others.
    finished: Vec<Recording>,
    fingerprints: FxHashSet<u64>,
    /// The last run that went nowhere, to be shown if none goes further.
    last_refused: Option<Recording>,
    pace: Pace,
}

/// How the runs have gone, and when more are started.
#[derive(Default)]
struct Pace {
    copies: usize,
    started: u64,
    next_start: Duration,
    between_starts: Duration,
    next_sample: Duration,
    has_spoken: bool,
    is_seen_waiting: bool,
    is_seen_breaking_down: bool,
    plays_past_wins: bool,
    hangs: u32,
    breakdowns: u32,
    barren_runs: u32,
    /// The runs that only repeated another, and when one last did not.
    repeats: u32,
    last_novelty: Duration,
}

/// What the last review found, which decides when the next is due.
#[derive(Clone, Copy, Default)]
struct Review {
    next: Duration,
    entries: usize,
    moves: u64,
}

impl<'s> Session<'s> {
    fn play(&mut self, watch: &dyn Watch) -> Result<Assessment<'s>, Ungraded> {
        let (enough, mut last, mut revision) = (Enough::new(self.coverage, self.plan.time_limit), Review::default(), 0);
        loop {
            watch.check("grading", Some(self.share_of_time().max(last.moves as f64 / self.plan.most_moves as f64)))?;
            self.start_copies()?;
            for (id, heard) in self.program.listen(GLANCE) {
                self.pace.is_seen_waiting |= matches!(heard, Heard::Waiting);
                if let Some(place) = self.live.iter().position(|run| run.id == id && self.typist.revision == revision) {
                    self.hear(place, heard)?;
                }
            }
            if self.typist.revision == revision {
                self.check_silences()?;
            }
            if self.typist.revision == revision && self.is_review_due(last) {
                let (began, entries) = (self.program.elapsed(), self.entries());
                let assessment = self.review()?;
                let (now, moves) = (self.program.elapsed(), assessment.judgement.told);
                self.live.iter_mut().for_each(|run| run.last_active += now - began);
                self.pace.barren_runs *= u32::from(moves <= last.moves || !assessment.is_understood);
                last = Review { next: now + REVIEW_EVERY.max((now - began) * WAIT_FOR_EACH_REVIEW), entries, moves };
                if self.is_over(&assessment, &enough)
                    && (self.typist.revision == revision || self.share_of_time() >= 1.0)
                {
                    return Ok(assessment);
                }
            }
            if std::mem::replace(&mut revision, self.typist.revision) != self.typist.revision {
                self.discard(|_| true);
                (last, self.is_understood, self.pace.barren_runs, self.pace.repeats) = (Review::default(), false, 0, 0);
                self.menu = Menu::new(self.coverage.game, &self.plan.keys);
            }
        }
    }

    fn share_of_time(&self) -> f64 {
        self.program.elapsed().div_duration_f64(self.plan.time_limit)
    }

    /// Moves that repeat earlier ones, or that come after a win, show nothing, so more are allowed.
    fn max_moves(&self) -> u64 {
        self.plan.most_moves.saturating_mul(if self.steering.is_repeating || self.pace.plays_past_wins {
            10
        } else {
            1
        })
    }

    fn entries(&self) -> usize {
        self.finished
            .iter()
            .chain(self.live.iter().map(|run| &run.recording))
            .map(|recording| recording.entries.len())
            .sum()
    }

    fn is_review_due(&self, last: Review) -> bool {
        let entries = self.entries();
        let has_enough_moves =
            last.moves > 0 && last.moves * entries as u64 >= self.max_moves().saturating_mul(last.entries as u64);
        entries >= 20 + last.entries * 3 / 2
            || (entries > last.entries && has_enough_moves)
            || self.program.elapsed() >= last.next
            || self.is_hopeless()
    }

    /// Reads and judges all that has been recorded, and adjusts the play to it.
    fn review(&mut self) -> Result<Assessment<'s>, Ungraded> {
        let (game, main) = (self.coverage.game, self.typist.main_action);
        let live = self.live.iter().filter(|run| !run.talk.is_spoilt).map(|run| &run.recording);
        let recordings: Vec<&Recording> = self.finished.iter().chain(live).collect();
        let assessment = self.assessor.assess(&recordings);
        self.pace.is_seen_breaking_down = assessment.judgement.evidence.broke_down;
        self.pace.plays_past_wins = assessment.judgement.plays_past_wins();
        let dice = &assessment.judgement.evidence.dice;
        self.steering.wants_throws = game.action_ids().map(|action| dice.wants_more(action)).collect();
        self.steering.is_repeating = dice.repeats_itself();
        let is_sound = assessment.is_trusted() && assessment.judgement.told >= MOVES_BEFORE_OTHER_KEYS;
        let needs_keys =
            self.typist.has_proven() && !self.menu.is_complete(main) && (is_sound || self.menu.on_trial().is_some());
        let judgement = assessment.is_understood.then_some(&assessment.judgement);
        let finding = needs_keys.then(|| self.menu.review(main, &self.typist.other_keys(), judgement, &recordings));
        if assessment.is_understood || self.menu.on_trial().is_none() {
            let is_same = !assessment.manner.is_learned
                && !self.manner.is_learned
                && assessment.manner.seats == self.manner.seats;
            if assessment.is_understood && !is_same {
                self.manner = assessment.manner;
                self.live.iter_mut().for_each(|run| run.read_afresh(game));
            }
            self.is_understood = assessment.is_understood;
        }
        let is_misled = self.is_misled(&assessment);
        match finding {
            Some(Finding::NoKey(action)) => {
                let name = game.action(action).name();
                let help = format!("help: give it, as in --key {}", quoted(&format!("{name}=x")));
                return Err(Ungraded::Refused(format!(
                    "cannot find what to type for {}, so there is no grade\n  {help}",
                    quoted(name)
                )));
            }
            Some(Finding::WrongKey(action)) => {
                self.discard(|recording| recording.inputs().any(|(_, input)| *input == Input::Action(action)));
            }
            _ if is_misled && self.has_typed_enough() && self.typist.revision < MOST_REVISIONS => {
                self.last_refused =
                    self.last_refused.take().filter(|_| self.typist.revision > 0).or_else(|| self.sample().cloned());
                self.typist.drop_main_answer();
            }
            _ if self.is_understood && !self.has_choices => self.thin_repeats(),
            _ => {}
        }
        Ok(assessment)
    }

    /// Whether the main answer, though accepted, may not mean what it is taken to.
    fn is_misled(&self, assessment: &Assessment<'_>) -> bool {
        let main = self.typist.main_answer();
        let is_number = main.is_some_and(Answer::is_number);
        // A number that is taken for the die gives the same game each time, and no throw is printed.
        let is_the_die = is_number && self.pace.repeats > 2 && !assessment.judgement.has_throws;
        // A total may be taken for one die, and a key may be another action's. Play of either kind is read badly.
        let may_mislead = self.has_choices || is_number || main.is_some_and(Answer::is_dice);
        let is_read_badly = is_the_die || (may_mislead && !assessment.is_trusted());
        !self.is_understood || (is_read_badly && assessment.manner.is_learned && self.menu.on_trial().is_none())
    }

    /// Stops the copies that are playing the same game as another.
    fn thin_repeats(&mut self) {
        let (game, reader, mut openings) =
            (self.coverage.game, self.assessor.reader(self.manner.is_learned), FxHashSet::default());
        let is_repeat = |run: &mut Run<'_>| {
            let opening: Vec<_> = reader.story(game, &run.recording).moves().take(SAME_MOVES + 1).cloned().collect();
            opening.len() > SAME_MOVES && !openings.insert(opening[..SAME_MOVES].to_vec())
        };
        let is_crowded = self.live.len() > copies::USUAL_COPIES;
        let repeats: Vec<Run<'_>> = if is_crowded { self.live.extract_if(.., is_repeat).collect() } else { Vec::new() };
        repeats.iter().for_each(|run| self.program.stop(run.id));
        if repeats.len() > 2 {
            (self.pace.between_starts, self.pace.repeats) = (BETWEEN_SEEDS, self.pace.repeats + repeats.len() as u32);
        }
    }

    fn discard(&mut self, is_useless: impl Fn(&Recording) -> bool) {
        self.finished.retain(|recording| !is_useless(recording));
        self.live.extract_if(.., |run| is_useless(&run.recording)).for_each(|run| self.program.stop(run.id));
        self.fingerprints.clear();
        self.has_tried_quitting = false;
    }

    /// Whether enough has been typed, in runs that are fit to be judged, that it should have been understood.
    fn has_typed_enough(&self) -> bool {
        let live = self.live.iter().filter(|run| !run.talk.is_spoilt).map(|run| &run.recording);
        let typed = self.finished.iter().chain(live).map(|recording| recording.inputs().count());
        // The same answers lead to the same game again and again where they are its throws.
        self.typist.has_proven() && (typed.sum::<usize>() >= TURNS_TO_BE_READ || self.pace.repeats > 2)
    }

    fn is_hopeless(&self) -> bool {
        let Pace { hangs, breakdowns, barren_runs, repeats, last_novelty, .. } = self.pace;
        let is_stale = repeats >= 10
            && self.program.elapsed() > last_novelty + STALE_SEED
            && self.pace.copies <= copies::USUAL_COPIES;
        let is_asked =
            self.last_refused.is_some() || self.finished.iter().any(|recording| recording.inputs().next().is_some());
        hangs >= MOST_HANGS
            || (hangs > 0 && !self.pace.has_spoken)
            || breakdowns >= MOST_BREAKDOWNS
            || barren_runs >= MOST_BARREN_RUNS[usize::from(is_asked || self.is_understood)]
            || is_stale
            || self.share_of_time() >= 1.0
    }

    fn is_over(&self, assessment: &Assessment<'_>, enough: &Enough) -> bool {
        let judgement = &assessment.judgement;
        let is_in_doubt =
            judgement.doubt.as_ref().is_some_and(|doubt| !doubt.is_passing) && judgement.told >= MOVES_IN_DOUBT;
        let is_unread = !assessment.is_understood && self.has_typed_enough() && self.menu.on_trial().is_none();
        let has_keys = !self.typist.has_proven() || self.menu.is_complete(self.typist.main_action);
        let types_dice = self.typist.main_answer().is_some_and(Answer::is_dice);
        let is_steered = (self.has_choices || types_dice) && self.pace.is_seen_waiting;
        let is_repeating = self.steering.is_repeating || self.pace.repeats > 2;
        self.is_hopeless()
            || is_unread
            || (has_keys && (is_in_doubt || judgement.told >= self.max_moves()))
            || (has_keys
                && assessment.is_understood
                && enough.is_met(assessment, self.program.elapsed(), is_steered, is_repeating)
                && judgement.evidence.unreached(&self.checklist).is_empty())
    }

    /// The recording that shows the program best.
    fn sample(&self) -> Option<&Recording> {
        let recordings = self.finished.iter().chain(self.live.iter().map(|run| &run.recording));
        recordings.chain(&self.last_refused).max_by_key(|recording| recording.entries.len())
    }
}
