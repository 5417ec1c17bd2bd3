//! From a confirmed theory to evidence: each move of each predicted game is held against the teacher's rules.

use std::collections::BTreeSet;

use dicerace_core::rules::text::counted;
use dicerace_core::rules::{Dice, Game, Meeting, Move, Next, Occupied, Position, Seat, Throw};

use super::planner::spell;
use super::tape::Tape;
use super::theory::{Effect, Followed, Habit, Step, Theory, Verdict, pass_misses, status};
use super::trial::observed;
use crate::coverage::{Coverage, Topic};
use crate::evidence::Evidence;
use crate::findings::{landed_wrongly, should_end, the_move};
use crate::judging::{judge_run, quoted_lines};
use crate::positions::{changes_turns, displacing_rule};
use crate::reading::{Story, with_lines};

/// What a finding is shown by.
pub(super) struct Proofs<'p> {
    pub theory: &'p Theory,
    /// What comes before and after `--replay THROWS`.
    pub command: &'p (String, String),
}

impl Proofs<'_> {
    /// The program's lines on the last of these moves, and the command that plays them all again.
    pub fn of(&self, tape: &Tape, steps: &[Step], later: Option<&Step>) -> String {
        let Some(last) = steps.last() else { return String::new() };
        let entries = tape.entries(last.ticks.start..later.map_or(tape.ticks.len(), |later| later.ticks.end));
        let throws = steps.iter().chain(later).flat_map(|step| spell(self.theory, step)).collect::<Vec<_>>().join(",");
        let (lines, (before, after)) = (with_lines("", &quoted_lines(&tape.recording, entries, false)), self.command);
        let command = format!("{before} --replay {} {after}", quoted_if_needed(&throws));
        format!("{lines}\n  to see it from the start: {}", dicerace_core::rules::text::printable(&command))
    }
}

fn quoted_if_needed(throws: &str) -> String {
    let is_plain = throws.chars().all(|mark| mark.is_alphanumeric() || ",+-:".contains(mark));
    if is_plain { throws.to_owned() } else { shell_words::quote(throws).into_owned() }
}

/// The teacher's own move for a step, where her rules have one.
pub(super) fn ruled_move(teachers: &Game, theory: &Theory, step: &Step) -> Option<Move> {
    let (game, own) = (theory.game(), &step.moved);
    let state = teachers.state_with(own.from(), game.seat_of(own.state()), &game.values_of(own.state()))?;
    let state = teachers.facing(state, step.rival);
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
pub(super) fn is_wrong(moved: &Move, step: &Step) -> bool {
    let (ruled, own) = (moved.outcome(), step.outcome);
    let ending = |next: Next| next.state().is_none().then_some(next);
    step.effect == Some(Effect::BreaksDown)
        || (moved.to() != step.to && !moved.won())
        || (ending(ruled.next), ruled.again, ruled.skip, ruled.swap)
            != (ending(own.next), own.again, own.skip, own.swap)
}

pub(super) fn gather<'c>(coverage: &'c Coverage<'c>, proofs: &Proofs<'_>, tapes: &[Tape]) -> Evidence<'c> {
    let (theory, teachers) = (proofs.theory, coverage.game);
    let mut judge = Judge { evidence: Evidence::new(coverage), proofs };
    let mut games: Vec<(&Tape, Followed)> = tapes.iter().map(|tape| (tape, theory.follow(tape))).collect();
    games.retain(|(_, followed)| followed.verdict == Verdict::Predicted);
    // The shortest games give the shortest proofs.
    games.sort_by_key(|(_, followed)| followed.first_game);
    games.iter().for_each(|(tape, followed)| judge.game(tape, &followed.steps[..followed.first_game]));
    let mut evidence = judge.evidence;
    let (start, own_start) = (teachers.board().start(), theory.game().board().start());
    if let Some((tape, followed)) = games.first().filter(|_| start != own_start) {
        let proof = proofs.of(tape, &followed.steps[..1], None);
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
    fn game(&mut self, tape: &Tape, steps: &[Step]) {
        let (theory, teachers) = (self.proofs.theory, self.evidence.coverage.game);
        let (mut position, observed) =
            (theory.opening(), observed(steps).map(|step| step.seat).collect::<BTreeSet<Seat>>());
        let mut is_decided = false;
        for (place, step) in steps.iter().enumerate() {
            let before = position.clone();
            let meeting = theory.advance(&mut position, step);
            let Some(moved) = ruled_move(teachers, theory, step).filter(|_| !is_decided) else { continue };
            let proof = || self.proofs.of(tape, &steps[..=place], steps.get(place + 1));
            if step.effect == Some(Effect::BreaksDown) {
                self.evidence.tested_wrongly.extend(self.evidence.coverage.topics_of(&moved));
                return self.breakdown(tape, Some(&moved), &proof());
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
                    let text = text + &self.as_if(step) + &self.proofs.of(tape, &steps[..=place], steps.get(place + 1));
                    self.evidence.fault(topic, "effect", (place as u64, 0), || text);
                    is_decided = topic == Topic::Winning;
                }
            }
        }
        self.breakdown(tape, None, "");
    }

    /// How a run ended, which was in this move or else after the game.
    fn breakdown(&mut self, tape: &Tape, moved: Option<&Move>, proof: &str) {
        let (mut own, game) = (Evidence::new(self.evidence.coverage), self.evidence.coverage.game);
        judge_run(&mut own, &tape.recording, &Story::default());
        let when = moved.map_or("after the end of a game".to_owned(), |moved| the_move(game, moved));
        let replay = proof.rsplit_once('\n').map_or(String::new(), |(_, command)| format!("\n{command}"));
        let Some(tally) = own.tallies.remove(&Topic::Running) else { return };
        self.evidence.include(Topic::Running).right += tally.right;
        for (kind, (size, text)) in tally.examples {
            self.evidence.fault(Topic::Running, &kind, size, || {
                if tape.has_broken_down { format!("{when}: {text}{replay}") } else { text }
            });
        }
    }

    /// A fault in a move other than the square that it ends on.
    fn lone_fault(&self, moved: &Move, step: &Step) -> Option<(Topic, String)> {
        let (coverage, game) = (self.evidence.coverage, self.evidence.coverage.game);
        let (should, (ruled, own)) = (should_end(game, moved), (moved.outcome(), step.outcome));
        let rule = moved.rules().last().map(|rule| coverage.rule_topic(rule));
        // A theory has no square for a token that is on the goal and plays on, so one near it stands in.
        let is_near = step.to.number() + 1 == game.board().goal().number() || step.to == moved.from();
        let is_stand_in = step.to >= game.board().goal() || (is_near && step.effect.is_some());
        let (topic, did) = match (ruled.next == Next::WON, own.next == Next::WON) {
            (false, true)
                if step.effect.is_some() || moved.landed() > game.board().goal() || step.to != game.board().goal() =>
            {
                let passes = moved.landed() > game.board().goal()
                    && !matches!(self.proofs.theory.habit, Some(Habit::WinsFrom(_)));
                (
                    coverage.topics_of(moved).into_iter().next().filter(|_| passes).unwrap_or(Topic::Winning),
                    "; the program ended the game".to_owned(),
                )
            }
            (true, false) if is_stand_in => (Topic::Winning, "; the program played on".to_owned()),
            (true, _) | (_, true) => return None,
            _ if moved.lost() != (own.next == Next::OUT) => {
                let did = if moved.lost() {
                    " and put the player out; the program let them play on"
                } else {
                    "; the program put the player out"
                };
                (rule.unwrap_or(Topic::Plain), did.to_owned())
            }
            // A rule that reads the rival would have applied, but the throw itself has gone astray.
            _ if game.reads_rival() && rule.is_some() && moved.landed() != step.moved.landed() => {
                return Some((Topic::Plain, landed_wrongly(game, moved, step.moved.landed().number())));
            }
            _ if moved.to() != step.to => return None,
            _ if ruled.again != own.again => {
                let by_rule = rule.filter(|_| {
                    moved.rules().any(|rule| game.rule(rule).again)
                        || (own.again && step.moved.rules().any(|rule| self.proofs.theory.game().rule(rule).again))
                });
                let did = if ruled.again {
                    " and earn another move; the program gave none"
                } else {
                    " and end the turn; the program gave another move"
                };
                (by_rule.unwrap_or(Topic::Turns), did.to_owned())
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
                let (right, wrong) = (kept(game, ruled.next)?, kept(self.proofs.theory.game(), own.next)?);
                let place =
                    (0..right.len()).find(|&place| wrong.get(place) != Some(&right[place]) && step.effect.is_none())?;
                let did = format!(
                    " and leave {} at {}; the program went on with {}",
                    game.variables()[place].name(),
                    right[place],
                    wrong.get(place)?
                );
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
            let [right, wrong] = squares(other);
            if let Some(rule) = displacing_rule(game, moved).filter(|_| game.sends_to(moved.outcome()).is_some()) {
                let text = format!(
                    "{should}, and leave player {} on {right}; the program had them on {wrong}",
                    other.number()
                );
                return Some((self.evidence.coverage.rule_topic(rule), text));
            }
            let who = if other == seat { "the mover".to_owned() } else { format!("player {}", other.number()) };
            Some((
                Topic::Meeting,
                format!(
                    "{} meets another token, which should leave {who} on {right}; the program had them on {wrong}",
                    the_move(game, moved)
                ),
            ))
        } else if is_over[0] != is_over[1] {
            Some((
                Topic::Winning,
                should
                    + if is_over[0] {
                        ", and the game should end; the program played on"
                    } else {
                        ", and the round should be finished; the program stopped"
                    },
            ))
        } else if !is_over[0] && ruled.mover != own.mover {
            let topic = rule.filter(|_| changes_turns(game, moved)).unwrap_or(Topic::Turns);
            Some((
                topic,
                format!(
                    "{should}, and player {} should be next; the program moved player {}",
                    ruled.mover.number(),
                    own.mover.number()
                ),
            ))
        } else {
            let is_met = meeting.or(met).is_some_and(|meeting| meeting.kind() != Occupied::Share)
                && moved.outcome().swap.is_none();
            let credits = [(theory.seats > 1, Topic::Turns), (is_met, Topic::Meeting)];
            credits.into_iter().filter(|(is_shown, _)| *is_shown).for_each(|(_, topic)| self.evidence.credit(topic));
            None
        }
    }

    /// The cause, where the theory has only one that it can be.
    fn as_if(&self, step: &Step) -> String {
        match (&self.proofs.theory.variant.changes[..], self.proofs.theory.habit) {
            ([change], None) if step.effect.is_none() => format!(", as if {change}"),
            _ => String::new(),
        }
    }
}

/// A position of the theory's game as the teacher's has it.
fn ruled_position(teachers: &Game, theory: &Theory, position: &Position) -> Option<Position> {
    let (game, mut ruled) = (theory.game(), position.clone());
    for token in &mut ruled.tokens {
        token.state = teachers.state_with(
            game.square_of(token.state),
            game.seat_of(token.state),
            &game.values_of(token.state),
        )?;
    }
    Some(ruled)
}
