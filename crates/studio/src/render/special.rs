//! What makes a square special. Every drawing of a board takes it from here.

use std::cmp::Ordering;

use dicerace_core::rules::{Concern, Game, Occupied, Rule, RuleId, Square, Step};

/// Throws tried, for each action, to learn which way a rule sends a token.
const THROWS_TRIED: usize = 12;
/// For each throw, the ways that a rule's own dice and question can go.
const WAYS_TRIED: usize = 40;

/// What a square does to a token, as far as one sign can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Forward,
    Back,
    /// Forward or back, depending on the move.
    Moves,
    Skip,
    Hold,
    Again,
    Lose,
    Swap,
    /// It changes a variable.
    Set,
    /// Tokens share it, and no rule is on it.
    Safe,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct SpecialSquare<'a> {
    /// The first rule that is about the square, unless it is only safe.
    pub rule: Option<&'a Rule>,
    pub effect: Effect,
    /// Where it sends the token, if that is always the same other square of the board.
    pub to: Option<Square>,
    /// False if it depends on the throw, the action, a variable, a die or the player's answer.
    pub always: bool,
}

impl<'a> SpecialSquare<'a> {
    pub fn on(game: &'a Game, square: Square) -> Option<Self> {
        let only_safe = Self { rule: None, effect: Effect::Safe, to: None, always: true };
        Self::by_rule(game, square).or_else(|| is_safe(game, square).then_some(only_safe))
    }

    fn by_rule(game: &'a Game, square: Square) -> Option<Self> {
        let listing = game.rule_ids().find(|&id| game.board().can_move_from(square) && lists(game.rule(id), square));
        // A condition that merely happens to hold on the lowest square would mislead there.
        let matching =
            game.rule_on(square).filter(|&id| square != game.board().lowest() || game.rule(id).when.is_none());
        let id = matching.or(listing)?;
        let rule = game.rule(id);
        let always = matching.is_some() && listing.is_none_or(|first| first >= id);
        let always = always && rule.is_certain() && rule.actions.is_none();

        let fixed = rule.fixed_destination(square);
        let effect = match fixed.map_or_else(|| usual_direction(game, id, square), |to| Some(to.cmp(&square))) {
            _ if rule.lose => Effect::Lose,
            Some(Ordering::Greater) => Effect::Forward,
            Some(Ordering::Less) => Effect::Back,
            None => Effect::Moves,
            // A holding square holds a token that stays, whichever rule matched.
            Some(Ordering::Equal) => match holding_rule(game, square) {
                rule @ Some(_) => return Some(Self { rule, effect: Effect::Hold, to: None, always: true }),
                None if rule.swap.is_some() => Effect::Swap,
                None if rule.skip > 0 => Effect::Skip,
                None if rule.again => Effect::Again,
                None if rule.rival_to.is_some() => Effect::Other,
                None if rule.has_effect() && rule.to.is_none() && rule.jumps.is_none() => Effect::Set,
                // A rule that only keeps a later one off the square leaves it plain.
                None if rule.intends(Concern::NoEffect) && !rule.has_effect() && rule.icon.is_none() => return None,
                None => Effect::Other,
            },
        };
        let to = fixed.filter(|&to| to != square && game.board().contains(to));
        Some(Self { rule: Some(rule), effect, to, always })
    }

    pub fn name(&self) -> &'a str {
        self.rule.map_or("safe", Rule::name)
    }
}

/// Whether a square is safe in a game where that matters.
pub fn is_safe(game: &Game, square: Square) -> bool {
    game.board().occupied() != Occupied::Share && game.safe_squares().binary_search(&square).is_ok()
}

/// Whether a rule about landings names this square, whatever else it asks for.
fn lists(rule: &Rule, square: Square) -> bool {
    let on = rule.on.as_ref().map(|on| on.binary_search(&square).is_ok());
    let jumps = rule.jumps.as_ref().map(|jumps| jumps.binary_search_by_key(&square, |&(from, _)| from).is_ok());
    (!rule.before || rule.hold) && on.into_iter().chain(jumps).reduce(|on, jumps| on && jumps) == Some(true)
}

fn holding_rule(game: &Game, square: Square) -> Option<&Rule> {
    game.holds(square).then(|| game.rules().iter().find(|rule| rule.hold && lists(rule, square)))?
}

/// Which way a rule that reads more than the square sends a token that walks on to it, unless that varies.
fn usual_direction(game: &Game, id: RuleId, square: Square) -> Option<Ordering> {
    let rule = game.rule(id);
    // Only the first state of a square is tried, which says nothing of the others.
    let is_sound = game.has_only_squares() || rule.roll.is_some();
    let tried = |action| game.action(action).throws().iter().take(THROWS_TRIED).map(move |&throw| (action, throw));
    let throws = game.action_ids().take(if is_sound { THROWS_TRIED } else { 0 }).flat_map(tried);
    let moves = throws.filter_map(|(action, throw)| {
        let state = game.first_state_on(Square::new(square.number().checked_sub(throw.total())?)).ok()?;
        game.offer_of(state, action).map(|_| game.ways(state, action, throw).take(WAYS_TRIED))
    });
    let mut directions = moves.flatten().filter_map(|moved| {
        moved.steps().iter().find_map(|step| match *step {
            Step::Rule { rule, square: judged, to, .. } if rule == id && judged == square => Some(to.cmp(&square)),
            _ => None,
        })
    });
    directions.next().filter(|&first| directions.all(|other| other == first))
}
