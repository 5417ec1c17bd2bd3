//! From a confirmed theory to evidence: each move of each predicted game is held against the teacher's rules.

use std::collections::BTreeSet;

use dicerace_core::rules::text::{counted, printable};
use dicerace_core::rules::{Dice, Game, Meeting, Move, Next, Occupied, Position, Seat, Throw};

use super::replay::spell;
use super::theory::{Followed, Habit, PatchEffect, Prediction, Theory, TheoryStep, pass_misses, status};
use super::trace::RunTrace;
use super::trial::observed;
use crate::coverage::Coverage;
use crate::evidence::Evidence;
use crate::findings::{landed_wrongly, should_end, the_move};
use crate::judging::judge_end;
use crate::mutants::same_state;
use crate::positions::{changes_turns, displacing_rule};
use crate::reading::with_lines;
use crate::topic::Topic;

/// What a finding is shown by.
pub(super) struct Proofs<'p> {
    pub theory: &'p Theory,
    /// What comes before and after `--replay THROWS`.
    pub command: &'p (String, String),
}

impl Proofs<'_> {
    /// The program's lines on the last of these moves, and the command that plays them all again.
    fn of(&self, trace: &RunTrace, steps: &[TheoryStep], later: Option<&TheoryStep>) -> String {
        let Some(last) = steps.last() else { return String::new() };
        let entries = trace.entries(last.ticks.start..later.map_or(trace.ticks.len(), |later| later.ticks.end));
        with_lines("", &trace.recording.first_lines(entries)) + &self.replay_line(steps.iter().chain(later))
    }

    /// That command alone.
    pub fn replay_line<'s>(&self, steps: impl IntoIterator<Item = &'s TheoryStep>) -> String {
        let throws = steps.into_iter().flat_map(|step| spell(self.theory, step)).collect::<Vec<_>>().join(",");
        let is_plain = throws.chars().all(|mark| mark.is_alphanumeric() || ",+-:".contains(mark));
        let (throws, (before, after)) =
            (if is_plain { (&throws).into() } else { shell_words::quote(&throws) }, self.command);
        format!("\n  to see it from the start: {}", printable(&format!("{before} --replay {throws} {after}")))
    }
}

/// The teacher's own move for a step, where the rules have one.
pub(super) fn ruled_move(teachers: &Game, theory: &Theory, step: &TheoryStep) -> Option<Move> {
    let (game, own) = (theory.game(), &step.moved);
    let state = teachers.facing(same_state(game, own.state(), teachers)?, step.rival);
    let throw =
        if let Dice::Fixed(total) = teachers.action(own.action()).dice { Throw::of(total) } else { own.throw() };
    let mut moved = teachers.resolve_so_far(state, own.action(), throw, own.inputs()).ok()?;
    // The program has passed over a rule, and thrown or asked nothing for it.
    while let Some(need) = moved.need() {
        let inputs = [moved.inputs(), &[need.inputs(teachers).last()?.0]].concat();
        moved = teachers.resolve_so_far(state, own.action(), throw, &inputs).ok()?;
    }
    Some(moved)
}

/// Whether a step is not the teacher's move, rivals aside.
pub(super) fn is_wrong(moved: &Move, step: &TheoryStep) -> bool {
    let (ruled, own) = (moved.outcome(), step.outcome);
    let ending = |next: Next| next.state().is_none().then_some(next);
    step.effect == Some(PatchEffect::BreaksDown)
        || (moved.to() != step.to && !moved.won())
        || (ending(ruled.next), ruled.again, ruled.skip, ruled.swap)
            != (ending(own.next), own.again, own.skip, own.swap)
}

pub(super) fn gather<'c>(coverage: &'c Coverage<'c>, proofs: &Proofs<'_>, traces: &[RunTrace]) -> Evidence<'c> {
    let (theory, teachers) = (proofs.theory, coverage.game);
    let mut judge = Judge { evidence: Evidence::new(coverage), proofs };
    let mut games: Vec<(&RunTrace, Followed)> = traces.iter().map(|trace| (trace, theory.follow(trace))).collect();
    games.retain(|(_, followed)| followed.prediction == Prediction::Right);
    // The shortest games give the shortest proofs.
    games.sort_by_key(|(_, followed)| followed.first_game);
    games.iter().for_each(|(trace, followed)| judge.game(trace, &followed.steps[..followed.first_game]));
    let mut evidence = judge.evidence;
    let (start, own_start) = (teachers.board().start(), theory.game().board().start());
    if let Some((trace, followed)) = games.first().filter(|_| start != own_start) {
        let proof = proofs.of(trace, &followed.steps[..1], None);
        evidence.fault(Topic::Plain, "start", (0, 0), || {
            format!("a token should begin on {start}; the program plays as if it began on {own_start}{proof}")
        });
    }
    evidence.is_cut_short = theory.has_faults();
    evidence
}

struct Judge<'j, 'c> {
    evidence: Evidence<'c>,
    proofs: &'j Proofs<'j>,
}

impl Judge<'_, '_> {
    fn game(&mut self, trace: &RunTrace, steps: &[TheoryStep]) {
        let (theory, teachers, recording) = (self.proofs.theory, self.evidence.coverage.game, &trace.recording);
        let (mut position, observed) =
            (theory.opening(), observed(steps).map(|step| step.seat).collect::<BTreeSet<Seat>>());
        let (proofs, mut is_decided) = (self.proofs, false);
        for (place, step) in steps.iter().enumerate() {
            let before = position.clone();
            let meeting = theory.advance(&mut position, step);
            let Some(moved) = ruled_move(teachers, theory, step).filter(|_| !is_decided) else { continue };
            let proof = || proofs.of(trace, &steps[..=place], steps.get(place + 1));
            if step.effect == Some(PatchEffect::BreaksDown) {
                self.evidence.tested_wrongly.extend(self.evidence.coverage.topics_of(&moved));
                let (when, replay) =
                    (the_move(teachers, &moved), self.proofs.replay_line(steps.iter().take(place + 2)));
                return judge_end(&mut self.evidence, recording, &recording.end, |text| {
                    format!("{when}: {text}{replay}")
                });
            } else if let Some((topic, text)) = self.lone_fault(&moved, step) {
                let text = text + &self.as_if(step) + &proof();
                self.evidence.tested_wrongly.extend(self.evidence.coverage.topics_of(&moved));
                self.evidence.moves += 1;
                self.evidence.fault(topic, "effect", (place as u64, 0), || text);
            } else if is_wrong(&moved, step) && observed.contains(&step.seat) {
                self.evidence.judge(std::slice::from_ref(&moved), step.to.number(), proof);
            } else if !is_wrong(&moved, step) {
                if observed.contains(&step.seat) {
                    self.evidence.judge(std::slice::from_ref(&moved), moved.to().number(), String::new);
                }
                let Some(ruled) = ruled_position(teachers, theory, &before) else { continue };
                if let Some((topic, text)) = self.joint_fault(ruled, &position, &moved, meeting) {
                    let text = text + &self.as_if(step) + &proof();
                    self.evidence.fault(topic, "effect", (place as u64, 0), || text);
                    is_decided = topic == Topic::Winning;
                }
            }
        }
        judge_end(&mut self.evidence, recording, &recording.end, |text| format!("after the end of a game: {text}"));
    }

    /// A fault in a move other than the square that it ends on.
    fn lone_fault(&self, moved: &Move, step: &TheoryStep) -> Option<(Topic, String)> {
        let (coverage, game, theory) = (self.evidence.coverage, self.evidence.coverage.game, self.proofs.theory);
        let gives_again = |game: &Game, moved: &Move| moved.rules().any(|rule| game.rule(rule).again);
        let (should, (ruled, own)) = (should_end(game, moved), (moved.outcome(), step.outcome));
        let rule = moved.rules().last().map(|rule| coverage.rule_topic(rule));
        // A theory has no square for a token that is on the goal and plays on, so one near it stands in.
        let is_near = step.to.number() + 1 == game.board().goal().number() || step.to == moved.from();
        let is_stand_in = step.to >= game.board().goal() || (is_near && step.effect.is_some());
        let passes = moved.landed() > game.board().goal();
        let (topic, did) = match (ruled.next == Next::WON, own.next == Next::WON) {
            (false, true) if step.effect.is_some() || passes || step.to != game.board().goal() => {
                let by_passing = passes && !matches!(theory.habit, Some(Habit::WinsFrom(_)));
                let topic = if by_passing { coverage.topics_of(moved)[0] } else { Topic::Winning };
                (topic, "; the program ended the game".to_owned())
            }
            (true, false) if is_stand_in => (Topic::Winning, "; the program played on".to_owned()),
            (true, _) | (_, true) => return None,
            _ if moved.lost() && own.next != Next::OUT => {
                (rule.unwrap_or(Topic::Plain), " and put the player out; the program let them play on".to_owned())
            }
            _ if !moved.lost() && own.next == Next::OUT => {
                (rule.unwrap_or(Topic::Plain), "; the program put the player out".to_owned())
            }
            // A rule that reads the rival would have applied, but the throw itself has gone astray.
            _ if game.reads_rival() && rule.is_some() && moved.landed() != step.moved.landed() => {
                return Some((Topic::Plain, landed_wrongly(game, moved, step.moved.landed().number())));
            }
            _ if moved.to() != step.to => return None,
            _ if ruled.again != own.again => {
                let by_rule = gives_again(game, moved) || (own.again && gives_again(theory.game(), &step.moved));
                let did = match ruled.again {
                    true => " and earn another move; the program gave none",
                    false => " and end the turn; the program gave another move",
                };
                (rule.filter(|_| by_rule).unwrap_or(Topic::Turns), did.to_owned())
            }
            _ if ruled.skip != own.skip => (
                rule.unwrap_or(Topic::Turns),
                format!(" and cost {}; in the program it cost {}", counted(ruled.skip.into(), "turn"), own.skip),
            ),
            _ if ruled.swap != own.swap => {
                (rule.unwrap_or(Topic::Meeting), "; the program swapped the wrong tokens, or none".to_owned())
            }
            _ => {
                let kept = |game: &Game, next: Next| next.state().map(|state| game.values_of(state).to_vec());
                let (right, wrong) = (kept(game, ruled.next)?, kept(theory.game(), own.next)?);
                let place =
                    (0..right.len()).find(|&place| wrong.get(place) != Some(&right[place]) && step.effect.is_none())?;
                let (name, right, wrong) = (game.variables()[place].name(), right[place], wrong.get(place)?);
                let did = format!(" and leave {name} at {right}; the program went on with {wrong}");
                (rule.unwrap_or(Topic::Plain), did)
            }
        };
        Some((topic, should + &did))
    }

    /// A fault in what a right move did to the rivals, the turns or the end of the game.
    fn joint_fault(
        &mut self,
        mut ruled: Position,
        own: &Position,
        moved: &Move,
        met: Option<Meeting>,
    ) -> Option<(Topic, String)> {
        let (theory, game, seat) = (self.proofs.theory, self.evidence.coverage.game, ruled.mover);
        let meeting = ruled.advance(game, Some(moved.outcome())).meeting;
        pass_misses(game, &mut ruled);
        let (should, rule) =
            (should_end(game, moved), moved.rules().last().map(|rule| self.evidence.coverage.rule_topic(rule)));
        let squares = |other: Seat| [ruled[other].square(game), own[other].square(theory.game())];
        let displaced =
            ruled.seats().find(|&other| own[other].ending.is_none() && squares(other)[0] != squares(other)[1]);
        let is_over = [status(game, &ruled), theory.status(own)].map(|status| status.is_over());
        if let Some(other) = displaced {
            let ([right, wrong], player) = (squares(other), format!("player {}", other.number()));
            let leaves = |who: &str| format!("leave {who} on {right}; the program had them on {wrong}");
            if let Some(rule) = displacing_rule(game, moved).filter(|_| game.sends_to(moved.outcome()).is_some()) {
                return Some((self.evidence.coverage.rule_topic(rule), format!("{should}, and {}", leaves(&player))));
            }
            let leaves = leaves(if other == seat { "the mover" } else { &player });
            Some((Topic::Meeting, format!("{} meets another token, which should {leaves}", the_move(game, moved))))
        } else if is_over == [true, false] {
            Some((Topic::Winning, should + ", and the game should end; the program played on"))
        } else if is_over == [false, true] {
            Some((Topic::Winning, should + ", and the round should be finished; the program stopped"))
        } else if !is_over[0] && ruled.mover != own.mover {
            let topic = rule.filter(|_| changes_turns(game, moved)).unwrap_or(Topic::Turns);
            let (right, wrong) = (ruled.mover.number(), own.mover.number());
            Some((topic, format!("{should}, and player {right} should be next; the program moved player {wrong}")))
        } else {
            let is_met = meeting.or(met).is_some_and(|meeting| meeting.kind() != Occupied::Share)
                && moved.outcome().swap.is_none();
            let credits = [(theory.seats > 1, Topic::Turns), (is_met, Topic::Meeting)];
            credits.into_iter().filter(|(is_shown, _)| *is_shown).for_each(|(_, topic)| self.evidence.credit(topic));
            None
        }
    }

    /// The cause, where the theory has only one that it can be.
    fn as_if(&self, step: &TheoryStep) -> String {
        match (&self.proofs.theory.variant.changes[..], self.proofs.theory.habit) {
            ([change], None) if step.effect.is_none() => format!(", as if {change}"),
            _ => String::new(),
        }
    }
}

/// A position of the theory's game as the teacher's has it.
fn ruled_position(teachers: &Game, theory: &Theory, position: &Position) -> Option<Position> {
    let mut ruled = position.clone();
    for token in &mut ruled.tokens {
        token.state = same_state(theory.game(), token.state, teachers)?;
    }
    Some(ruled)
}
