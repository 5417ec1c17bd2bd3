//! Two sample games, as `play` would tell them, chosen to be short and to show many rules.

use std::collections::BTreeSet;
use std::sync::Arc;

use dicerace_core::play::{AtRandom, Choice, Chooser, Given, Needs, PlayError, Race, Roll, Setup};
use dicerace_core::rules::{Game, Line, Move, RuleId, RuleNeed, Watch};
use dicerace_solve::analysis::Bots;
use dicerace_studio::render::dialogue::Speaker;

use crate::Ungraded;

/// What stands before a typed line.
pub(super) const TYPED: &str = "> ";
const GAMES_TRIED: u64 = 300;
/// After this many moves for each player, the first game is quit if it is not over, and so is the second.
const MAX_MOVES: [usize; 2] = [40, 6];
/// A game of several tokens is too long to show to its end.
const MAX_MOVES_OF_SEVERAL: [usize; 2] = [8, 4];
/// A game may be this many moves longer for each further rule that it shows.
const MOVES_PER_RULE: i64 = 4;

#[derive(Default)]
pub(super) struct SampleGame {
    pub lines: Vec<String>,
    pub throws: Vec<String>,
    pub is_finished: bool,
    moves: usize,
    rules: BTreeSet<RuleId>,
}

/// A game that is played well to its end, and one that is played at random and quit.
pub(super) fn choose(game: &Arc<Game>, seed: u32, watch: &dyn Watch) -> Result<[SampleGame; 2], Ungraded> {
    let race = |number: u64| {
        let setup = Setup::new().seed(2 * GAMES_TRIED * u64::from(seed) + number);
        Race::new(game.clone(), &setup).map_err(|error| Ungraded::Refused(error.to_string()))
    };
    let mut bots = Bots::new();
    let is_solved = bots.prepare(&race(0)?, watch).is_ok();
    let (mut first, mut second) = (Vec::new(), Vec::new());
    let limits = if game.has_several_tokens() { MAX_MOVES_OF_SEVERAL } else { MAX_MOVES };
    let [long, short] = limits.map(|moves| moves * game.players().min(4));
    for number in 0..GAMES_TRIED {
        watch.check("choosing sample games", Some(number as f64 / GAMES_TRIED as f64))?;
        let new = race(number)?;
        first.push(if is_solved { play(new, &mut bots, long) } else { play(new, &mut AtRandom, long) });
        second.push(play(race(GAMES_TRIED + number)?, &mut AtRandom, short));
    }
    let merit = |sample: &SampleGame| MOVES_PER_RULE * sample.rules.len() as i64 - sample.moves as i64;
    let first = first.into_iter().max_by_key(|sample| (sample.is_finished, merit(sample))).unwrap_or_default();
    let novelty =
        |sample: &SampleGame| (!sample.is_finished, sample.rules.difference(&first.rules).count(), sample.rules.len());
    let second = second.into_iter().max_by_key(novelty).unwrap_or_default();
    Ok([first, second])
}

fn play(mut race: Race, chooser: &mut impl Chooser, max_moves: usize) -> SampleGame {
    let mut sample = SampleGame::default();
    sample.lines.extend(Speaker::of_mover(&race).announce(Line::Intro));
    while !race.status().is_over() {
        if let Ok(Some(missed)) = race.apply(Given::Pass) {
            sample.lines.extend(Speaker::narrate(&race, &missed));
        } else {
            sample.lines.extend(Speaker::of_mover(&race).position());
            sample.lines.extend(Speaker::of_mover(&race).prompt());
            if sample.moves >= max_moves || sample.make_move(&mut race, chooser).is_err() {
                sample.lines.push(format!("{TYPED}0"));
                break;
            }
        }
        sample.moves += 1;
    }
    sample.is_finished = race.status().is_over();
    sample.lines.extend(Speaker::ending(&race));
    sample.lines.extend(Speaker::of_mover(&race).announce(Line::Bye));
    sample
}

impl SampleGame {
    fn make_move(&mut self, race: &mut Race, chooser: &mut impl Chooser) -> Result<(), PlayError> {
        let mut told = 0;
        let event = loop {
            let story = Speaker::narrate_open_move(race);
            self.lines.extend(story.iter().skip(std::mem::replace(&mut told, story.len())).cloned());
            let asked = race.open_move().zip(race.question()).map(|(open, rule)| {
                self.lines.extend(Speaker::of_mover(race).ask(&open.moved, RuleNeed::Answer(rule)));
                race.clone()
            });
            let given = match race.random_roll() {
                Some(roll) => {
                    self.note_throw(race, &roll);
                    Given::Roll(roll)
                }
                None if race.needs() == Needs::Token => {
                    // A choice that is left to chance could not be shown as typed.
                    let place = match chooser.choose(race) {
                        Choice::Token(place) => place,
                        _ => self.moves % race.token_moves().len(),
                    };
                    self.lines.extend(Speaker::of_mover(race).prompt());
                    self.lines.push(format!("{TYPED}{}", place + 1));
                    Given::Choice(Choice::Token(place))
                }
                None => Given::Choice(race.only_action().map_or_else(|| chooser.choose(race), Choice::Action)),
            };
            let ended = race.apply(given)?;
            if let Some(yes) = asked.and_then(|asked| race.answer_given(&asked, ended.as_ref())) {
                self.lines.push(format!("{TYPED}{}", if yes { "yes" } else { "no" }));
            }
            if let Some(event) = ended {
                break event;
            }
        };
        self.rules.extend(event.moved().into_iter().flat_map(Move::rules));
        self.lines.extend(Speaker::narrate(race, &event).into_iter().skip(told));
        Ok(())
    }

    /// Notes a throw that the race needs, and for an action's, what was typed to choose it.
    fn note_throw(&mut self, race: &Race, roll: &Roll) {
        let (game, total) = (race.game(), roll.throw().total());
        match race.needs() {
            Needs::Throw(action) => {
                let key =
                    if race.only_action().is_some() { "(Enter)".to_owned() } else { (action.index() + 1).to_string() };
                self.lines.push(format!("{TYPED}{key}"));
                self.throws.extend((!game.action(action).dice.is_fixed()).then(|| shown(roll)));
            }
            // A chance's die says only whether the rule goes on, so its two ends stand for every face.
            Needs::RuleThrow(RuleNeed::Chance(rule)) => {
                let face =
                    game.rule(rule).chance.filter(|chance| total > chance.at_most).map_or(1, |chance| chance.sides);
                self.throws.push(face.to_string());
            }
            _ => self.throws.push(total.to_string()),
        }
    }
}

/// A throw as `play --dice` takes it.
fn shown(roll: &Roll) -> String {
    match roll.dice() {
        [] | [_] => roll.throw().total().to_string(),
        faces => faces.iter().map(i64::to_string).collect::<Vec<_>>().join("+"),
    }
}
