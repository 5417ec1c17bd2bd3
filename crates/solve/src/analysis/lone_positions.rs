//! Best play for a lone player whose game needs whole positions: one who has several tokens, or counts cards.
//!
//! The positions are laid out as the states of a plain game, which policy iteration then solves as it does any other.

use dicerace_core::play::Choice;
use dicerace_core::rules::{Advance, Game, Next, Outcome, Position, Seat, State, Token, Unfolding, Watch};
use rustc_hash::FxHashMap;

use super::error::AnalysisError;
use super::fastest::Fastest;
use super::hint::Hint;
use super::policy::PositionPolicy;
use super::space::RestCode;

const BYTES_PER_POSITION: f64 = 400.0;
/// This many are solved whatever the memory allowed, as `fastest` is for one token.
const USUAL_POSITIONS: f64 = 1e6;
/// A deck's estimate is only an upper bound, so this many are listed before it is refused.
const PROBE_POSITIONS: usize = 50_000;
/// Values within this share of each other are tied.
const TIE: f64 = 1e-9;

#[derive(Debug)]
pub(super) struct LonePositions {
    code: RestCode,
    /// By key.
    states: FxHashMap<u64, u32>,
    unfolded: Game,
    fastest: Fastest,
}

fn key(game: &Game, code: &RestCode, position: &Position) -> u64 {
    code.key(position) * game.state_count() as u64 + position[Seat::FIRST].state.index() as u64
}

/// How a lone player's game has ended, if it has. Nobody can free a held token, so that is out.
fn ending(game: &Game, position: &Position) -> Option<Next> {
    position[Seat::FIRST].ending.map(Next::End).or(position.is_held(game, Seat::FIRST).then_some(Next::OUT))
}

impl LonePositions {
    /// `fastest` for several tokens, wherever rivals may leave them. A deck is taken to be whole at every draw.
    pub fn everywhere(game: &Game, memory: u64, watch: &dyn Watch) -> Result<Self, AnalysisError> {
        let (code, start) = (RestCode::new(game, 1, false), game.board().start());
        let seats = Vec::from_iter(game.states_on(start).filter(|&state| game.can_be_left_in(state)));
        let positions = code.count * seats.len() as f64;
        let bytes = positions * BYTES_PER_POSITION;
        if positions > USUAL_POSITIONS && bytes > memory as f64 || positions > f64::from(u32::MAX / 64) {
            return Err(AnalysisError::TooLarge { positions, bytes, budget: memory });
        }
        let (mut position, mut keys) = (Position::new(game, [start]), Vec::new());
        for placing in 0..code.placings {
            code.read(placing, &mut position);
            if position.rest.squares[0] < game.board().home() {
                keys.extend(seats.iter().map(|seat| placing * game.state_count() as u64 + seat.index() as u64));
            }
        }
        Self::solve(game, code, keys, None, watch)
    }

    /// From `opening` on, for a player who knows which cards are left.
    pub fn counting_cards(
        game: &Game,
        opening: &Position,
        memory: u64,
        watch: &dyn Watch,
    ) -> Result<Self, AnalysisError> {
        let code = RestCode::new(game, 1, true);
        let positions = code.count * game.states().filter(|&state| game.can_be_left_in(state)).count() as f64;
        let bytes = positions * BYTES_PER_POSITION;
        let too_large = AnalysisError::TooLarge { positions, bytes, budget: memory };
        if code.count * game.state_count() as f64 >= 2f64.powi(63) {
            return Err(too_large);
        }
        let (keys, fits) =
            (vec![key(game, &code, opening)], bytes <= memory as f64 && positions < f64::from(u32::MAX / 64));
        Self::solve(game, code, keys, (!fits).then_some(too_large), watch)
    }

    /// Solves all that can follow `keys`. With a `refusal`, that must prove to be little.
    fn solve(
        game: &Game,
        code: RestCode,
        mut keys: Vec<u64>,
        refusal: Option<AnalysisError>,
        watch: &dyn Watch,
    ) -> Result<Self, AnalysisError> {
        let (mut position, states) = (Position::new(game, [game.board().start()]), game.state_count() as u64);
        let read = |key: u64, position: &mut Position| {
            position[Seat::FIRST] = Token::new(State::new((key % states) as usize));
            let thrown = code.read(key / states, position);
            position.throw(game, thrown);
        };
        let (mut next, mut numbers) = (position.clone(), FxHashMap::from_iter(keys.iter().map(|&key| (key, 0u32))));
        let mut follow = |position: &Position, outcome| {
            next.copy_from(position);
            let advance = next.advance(game, Some(outcome));
            (ending(game, &next).map_or_else(|| Ok(key(game, &code, &next)), Err), advance)
        };

        let mut ranked = Vec::new();
        while let Some(&key) = keys.get(ranked.len()) {
            read(key, &mut position);
            ranked.push((code.progress(key / states), key % states, key));
            for outcome in position.offers(game).outcomes().filter(|&outcome| position.is_possible(game, outcome)) {
                keys.extend(follow(&position, outcome).0.ok().filter(|&key| numbers.insert(key, 0).is_none()));
            }
            if let Some(refusal) = refusal.as_ref().filter(|_| keys.len() > PROBE_POSITIONS) {
                return Err(refusal.clone());
            } else if ranked.len().is_multiple_of(8192) {
                watch.check("Listing a lone player's positions", None)?;
            }
        }
        // Policy iteration is quickest where play runs upwards.
        ranked.sort_unstable();
        numbers.extend(ranked.iter().map(|&(.., key)| key).zip(0..));

        let (mut unfolding, mut outcomes) = (Unfolding::default(), Vec::new());
        for (.., key) in ranked {
            read(key, &mut position);
            for offer in position.offers(game) {
                outcomes.clear();
                for (weight, outcome) in offer.outcomes().filter(|&(_, outcome)| position.is_possible(game, outcome)) {
                    let (key, Advance { skip, turn_over, .. }) = follow(&position, outcome);
                    let next = key.map_or_else(|end| end, |key| Next::State(State::new(numbers[&key] as usize)));
                    let weight = position.weight(game, weight, outcome);
                    outcomes.push((weight, Outcome { skip, again: !turn_over, ..Outcome::plain(next) }));
                }
                unfolding.add_choice(offer.decision, &outcomes);
            }
            unfolding.end_position();
        }
        let unfolded = unfolding.finish();
        Ok(Self { fastest: Fastest::find(&unfolded, watch)?, code, states: numbers, unfolded })
    }

    fn state(&self, game: &Game, lone: &Position) -> Option<State> {
        self.states.get(&key(game, &self.code, lone)).map(|&state| State::new(state as usize))
    }

    pub fn covers(&self, game: &Game, lone: &Position) -> bool {
        self.state(game, lone).is_some()
    }

    /// What each choice that is really on offer would be worth to the mover if it were alone.
    pub fn hints(&self, game: &Game, position: &Position) -> Vec<Hint> {
        let alone = position.alone(game);
        if position.token_moves().is_empty() {
            let offers = self.state(game, &alone).map(|state| self.unfolded.table().offers(state));
            return offers.into_iter().flat_map(|offers| self.fastest.hints(&self.unfolded, offers)).collect();
        }
        let mut next = alone.clone();
        let hint = |(place, &moved)| {
            next.copy_from(&alone);
            let Advance { skip, turn_over, .. } = next.move_token(game, moved);
            let next = ending(game, &next).or_else(|| self.state(game, &next).map(Next::State)).unwrap_or(Next::OUT);
            let (finish_chance, turns) = self.fastest.worth(next.place(self.unfolded.state_count()));
            let turns = (finish_chance > 0.0).then(|| turns + if turn_over { f64::from(1 + skip) } else { 0.0 });
            Hint { choice: Choice::Token(place), is_best: false, finish_chance, turns, fewest_turns: None }
        };
        let mut hints = Vec::from_iter(position.token_moves().iter().enumerate().map(hint));
        let surest = hints.iter().map(Hint::finish_chance).fold(0.0, f64::max) * (1.0 - TIE);
        let turns = |hint: &Hint| hint.turns.filter(|_| hint.finish_chance >= surest).unwrap_or(f64::INFINITY);
        let fewest = hints.iter().map(turns).fold(f64::INFINITY, f64::min) * (1.0 + TIE);
        if let Some(best) = hints.iter_mut().find(|hint| turns(hint) <= fewest) {
            best.is_best = best.turns.is_some();
        }
        hints
    }
}

impl PositionPolicy for LonePositions {
    fn place(&self, game: &Game, position: &Position) -> usize {
        if position.tokens.len() == 1 {
            return self.state(game, position).map_or(0, |state| self.fastest.place(state));
        }
        self.hints(game, position).iter().position(Hint::is_best).unwrap_or(0)
    }
}
