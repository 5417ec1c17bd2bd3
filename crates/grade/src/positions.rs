//! All that reading and judging ask of the engine about moves and turns.

use dicerace_core::rules::text::quoted;
use dicerace_core::rules::{
    ActionId, Detail, Ending, Game, Input, Move, Position, RuleId, Seat, Square, State, Status, Throw,
};

use super::coverage::{is_home, splits};
use super::report::Ungraded;

/// What is known of a throw.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Thrown {
    pub action: Option<ActionId>,
    pub total: Option<i64>,
    /// The single dice, where they are shown.
    pub faces: Vec<i64>,
    /// The cards that rules drew, where they are told.
    pub cards: Vec<i64>,
}

/// How many dice an action throws, and what it adds to them. With no action given, it is the one with the most.
pub(crate) fn dice_thrown(game: &Game, action: Option<ActionId>) -> (usize, i64) {
    let of = |id| game.action(id).dice.single_dice().map_or((1, 0), |(sides, bonus)| (sides.len(), bonus));
    action.map(of).or_else(|| game.action_ids().map(of).max()).unwrap_or((1, 0))
}

/// The number that an action always moves, if it throws nothing.
pub(crate) fn fixed_total(game: &Game, action: ActionId) -> Option<i64> {
    if let [only] = game.action(action).throws() { Some(only.total()) } else { None }
}

/// Refuses a game whose moves depend on more than the action, its throw and cards, which is all that a program is read for.
pub(crate) fn check_followable(game: &Game) -> Result<(), Ungraded> {
    for rule in game.rules() {
        let has_dice = rule.roll.as_ref().is_some_and(|roll| roll.deck.is_none());
        let keys = [("chance", rule.chance.is_some()), ("roll", has_dice), ("optional", rule.optional)];
        if let Some((key, _)) = keys.into_iter().find(|(_, is_used)| *is_used) {
            let name = quoted(rule.name());
            let place =
                if game.has_decks() { "a game without a `deck`" } else { "a program whose dice dicerace supplies" };
            return Err(Ungraded::Refused(format!("rule {name} has `{key}`, which can be graded only in {place}")));
        }
    }
    Ok(())
}

/// Whether a player ever has more than one action to choose from.
pub fn has_choices(game: &Game) -> bool {
    game.actions().len() > 1 && game.states().any(|state| game.table().offers(state).len() > 1)
}

/// Whether the move's action is the only one with dice that its player could have taken.
pub(crate) fn has_the_only_dice(game: &Game, moved: &Move) -> bool {
    let is_rival = |action| action != moved.action() && fixed_total(game, action).is_none();
    !game.action_ids().any(|action| is_rival(action) && game.offer_of(moved.state(), action).is_some())
}

pub fn opening(game: &Game, seats: usize) -> Position {
    Position::new(game, (0..seats).map(|_| game.board().start()))
}

/// A lone token, if a move can begin on `square`.
pub(crate) fn alone_on(game: &Game, square: i64) -> Option<Position> {
    let square = Square::new(square);
    game.board().can_move_from(square).then(|| Position::new(game, [square]))
}

pub fn square(game: &Game, position: &Position, seat: Seat) -> i64 {
    position[seat].square(game).number()
}

/// Whether a token may be said to be on `square`. A winner may be past the goal, and one that is out may be anywhere.
pub(crate) fn stands_on(game: &Game, position: &Position, seat: Seat, square: i64) -> bool {
    let own = self::square(game, position, seat);
    own == square || (is_home(game, own) && is_home(game, square)) || position.is_out(seat)
}

pub(crate) fn winner(game: &Game, position: &Position) -> Option<Seat> {
    if let Status::Won(seat) = position.status(game) { Some(seat) } else { None }
}

/// Puts a token on `square` with no rule or meeting. False, and it stays, if the board has no such square.
pub(crate) fn put(game: &Game, position: &mut Position, seat: Seat, square: i64) -> bool {
    let (token, is_home) = (&mut position[seat], is_home(game, square));
    let can_move = game.board().can_move_from(Square::new(square));
    token.ending = is_home.then_some(Ending::Won);
    // Placing it anew would end its turn for the variables that last one turn.
    if can_move && game.square_of(token.state).number() != square {
        token.state = game.placed(token.state, Square::new(square));
    }
    can_move || is_home
}

/// Plays every turn that must be missed, and counts them.
pub(crate) fn pass_misses(game: &Game, position: &mut Position) -> u32 {
    let mut missed = 0;
    while position.miss(game).is_some() && !position.status(game).is_over() {
        position.advance(game, None);
        missed += 1;
    }
    missed
}

pub(crate) fn must_miss(game: &Game, position: &Position, seat: Seat) -> bool {
    Position { mover: seat, ..position.clone() }.miss(game).is_some()
}

/// Gives the turn to `seat`, whether or not the rules do.
pub(crate) fn give_turn(position: &mut Position, seat: Seat) {
    position.mover = seat;
    position[seat].skip = 0;
    position[seat].ending.take_if(|ending| *ending == Ending::Out);
}

/// Ends the mover's turn without a move.
pub(crate) fn pass_turn(position: &mut Position) {
    position.mover = position.seat_after(1);
}

/// The mover's moves that agree with what is known of the throw. A throw that the dice cannot make is moved too.
pub(crate) fn moves(game: &Game, position: &Position, thrown: &Thrown) -> Vec<Move> {
    let state = position.state_of(game, position.mover);
    let is_meant =
        |&action: &ActionId| thrown.action.map_or(game.offer_of(state, action).is_some(), |own| own == action);
    let actions = || game.action_ids().filter(is_meant);
    let mut throws: Vec<(ActionId, Throw)> = Vec::new();
    for action in actions() {
        let possible = thrown.total.map_or(game.action(action).throws(), |total| splits(game, action, total).1);
        let has_dice = game.detail() != Detail::Total && thrown.faces.len() == dice_thrown(game, Some(action)).0;
        match thrown.total.filter(|_| has_dice).map(|total| Throw::showing(total, &thrown.faces)) {
            Some(shown) => throws.push((action, shown)),
            None => throws.extend(possible.iter().map(|&throw| (action, throw))),
        }
    }
    if throws.is_empty() {
        let action = actions().min_by_key(|&action| fixed_total(game, action).is_some());
        throws.extend(action.zip(thrown.total.map(Throw::of)));
    }
    let ways = |(action, throw)| ways(game, state, action, throw, Vec::new(), &thrown.cards);
    throws.into_iter().flat_map(ways).collect()
}

/// Each way in which a move can go on from `inputs`, with the `cards` that it is told to have drawn or else with any.
/// Unlike [`Game::ways`], this takes throws and cards that the rules do not have.
fn ways(game: &Game, state: State, action: ActionId, throw: Throw, inputs: Vec<Input>, cards: &[i64]) -> Vec<Move> {
    let Ok(moved) = game.resolve_so_far(state, action, throw, &inputs) else { return Vec::new() };
    let Some(need) = moved.need() else { return vec![moved] };
    let any = || need.inputs(game).into_iter().map(|(input, _)| input).filter(|_| need.deck(game).is_some()).collect();
    let next: Vec<Input> = cards.get(inputs.len()).map_or_else(any, |&card| vec![Input::Rolled(card)]);
    next.into_iter()
        .flat_map(|input| ways(game, state, action, throw, [&inputs[..], &[input]].concat(), cards))
        .collect()
}

/// Whether the move gains or loses a turn.
pub(crate) fn changes_turns(game: &Game, moved: &Move) -> bool {
    moved.skip() > 0 || moved.again() || moved.lost() || game.holds(moved.to())
}

/// Whether a rule or the end of the board keeps the token where it was. Programs often say little of such a move.
pub(crate) fn is_refused(moved: &Move) -> bool {
    moved.to() == moved.from() && !moved.steps().is_empty() && !moved.lost() && !swaps(moved)
}

/// Whether a rule has the token change places with a rival's, should there be one to change with.
pub(crate) fn swaps(moved: &Move) -> bool {
    moved.outcome().swap.is_some()
}

/// The last rule of a move that has moved a rival, other than by meeting it.
pub(crate) fn displacing_rule(game: &Game, moved: &Move) -> Option<RuleId> {
    moved.rules().filter(|&id| game.rule(id).swap.is_some() || game.rule(id).rival_to.is_some()).last()
}

/// The squares that the token touches in a move.
pub fn path(moved: &Move) -> impl Iterator<Item = i64> {
    moved.steps().iter().map(|step| step.reached()).chain([moved.landed()]).map(Square::number)
}

/// The moves that the same action would have made with each of its throws.
pub(crate) fn alternatives(game: &Game, moved: &Move) -> Vec<Move> {
    let throws = game.action(moved.action()).throws().iter();
    throws.flat_map(|&throw| ways(game, moved.state(), moved.action(), throw, Vec::new(), &[])).collect()
}
