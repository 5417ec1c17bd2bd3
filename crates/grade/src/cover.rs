//! The moves of a test table or a handout: all of them, or a few that reach each rule, overlap and edge.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use dicerace_core::rules::{Action, ActionId, Detail, Game, Input, Move, RuleId, RuleNeed, Step, Throw};

use super::coverage::Coverage;
use super::topic::Topic;

/// The most throws of one action that are split by their single dice only for the table's sake.
const MAX_SPLITS: u128 = 1000;

/// Every move, by state, then action, then throw, then the ways of chance and choice.
pub fn table_moves(game: &Game) -> impl Iterator<Item = Move> {
    let throws_of = |id| listed_throws(game, game.action(id)).into_iter().map(move |throw| (id, throw));
    let columns: Vec<(ActionId, Throw)> = game.action_ids().flat_map(throws_of).collect();
    let width = columns.len();
    let cells = game.states().flat_map(move |state| (0..width).map(move |column| (state, column)));
    let cells = cells.map(move |(state, column)| (state, columns[column]));
    let offered = cells.filter(|&(state, (action, _))| game.offer_of(state, action).is_some());
    offered.flat_map(|(state, (action, throw))| game.ways(state, action, throw))
}

/// A table has no column for `doubles`, so a game that reads it has its throws listed by `low` and `high`.
fn listed_throws(game: &Game, action: &Action) -> Vec<Throw> {
    if game.detail() == Detail::Doubles && action.dice.throw_count(Detail::Extremes) <= MAX_SPLITS {
        action.dice.throws(Detail::Extremes)
    } else {
        action.throws().to_vec()
    }
}

/// Something that a short table should have a row for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MoveFeature {
    LeastThrow(ActionId),
    GreatestThrow(ActionId),
    Rule(RuleId, ActionId),
    Overlap(RuleId, RuleId),
    /// The rule leaves the token where another would apply, had it landed there.
    RestsOnRule(RuleId),
    WinsByRule(RuleId),
    Again,
    FromStart,
    EndsOnLowest,
    ShortOfGoal,
    OnGoal(ActionId),
    JustPastGoal,
    /// The board deals with a token past the goal, where no rule has done so first.
    Overshoots,
    FarthestPastGoal,
    Seat(usize),
    PassedOver(RuleId),
    /// A rule's `roll` gives its least, or its greatest.
    Rolled(RuleId, bool),
    /// The variable in this place goes down, stays or goes up.
    Changes(usize, ActionId, Ordering),
    /// The variable in this place ends at its `max`.
    Fills(usize),
    /// The action's own move would end elsewhere without the rival, in the lower or upper half of the board.
    Heeds(ActionId, bool),
    /// The rule applies while the rival is behind, level or ahead.
    Facing(RuleId, Ordering),
}

fn features(game: &Game, moved: &Move) -> Vec<MoveFeature> {
    let (board, action, total) = (game.board(), moved.action(), moved.throw().total());
    let throws = game.action(action).throws();
    let (least, greatest) = (throws[0].total(), throws[throws.len() - 1].total());
    let past = moved.landed().number().saturating_sub(board.goal().number());
    let edges = [
        (total == least, MoveFeature::LeastThrow(action)),
        (total == greatest, MoveFeature::GreatestThrow(action)),
        (moved.again(), MoveFeature::Again),
        (moved.from() == board.start(), MoveFeature::FromStart),
        (moved.to() == board.lowest(), MoveFeature::EndsOnLowest),
        (past == -1, MoveFeature::ShortOfGoal),
        (past == 0, MoveFeature::OnGoal(action)),
        (past == 1, MoveFeature::JustPastGoal),
        (moved.steps().iter().any(|step| matches!(step, Step::Overshoot { .. })), MoveFeature::Overshoots),
        (past > 0 && total == greatest && past == total - 1, MoveFeature::FarthestPastGoal),
    ];
    let mut features: Vec<MoveFeature> = edges.into_iter().filter_map(|(holds, edge)| holds.then_some(edge)).collect();
    features.extend(moved.rules().map(|rule| MoveFeature::Rule(rule, action)));
    features.extend(game.overlaps(moved).into_iter().map(|(_, first, later)| MoveFeature::Overlap(first, later)));
    if let Some(last) = moved.rules().last().filter(|_| moved.to() != moved.landed()) {
        features.extend(moved.won().then_some(MoveFeature::WinsByRule(last)));
        features.extend(game.rule_on(moved.to()).map(|_| MoveFeature::RestsOnRule(last)));
    }
    features.extend((game.seat_kinds() > 1).then(|| MoveFeature::Seat(game.seat_of(moved.state()).index())));
    features.extend(moved.steps().iter().filter_map(passed_over).map(MoveFeature::PassedOver));
    for step in moved.steps() {
        if let Step::Rule { rule, rolled: Some(rolled), .. } = *step {
            let totals = RuleNeed::Roll(rule).inputs(game);
            let is = |end: Option<&(Input, u64)>| end.is_some_and(|&(input, _)| input == Input::Rolled(rolled));
            features.extend(
                (is(totals.first()) || is(totals.last())).then(|| MoveFeature::Rolled(rule, is(totals.last()))),
            );
        }
    }
    if game.reads_rival() {
        let (rival, alone) = (game.rival_in(moved.state()), game.facing(moved.state(), board.start()));
        let heeds = game.action(action).to.is_some()
            && game.resolve_so_far(alone, action, moved.throw(), &[]).is_ok_and(|own| own.landed() != moved.landed());
        features.extend(heeds.then_some(MoveFeature::Heeds(action, 2 * board.index(rival) >= board.size())));
        features.extend(moved.rules().map(|rule| MoveFeature::Facing(rule, rival.cmp(&moved.landed()))));
    }
    let before = game.values_of(moved.state());
    for (place, (variable, after)) in game.variables().iter().zip(moved.variables()).enumerate() {
        features.push(MoveFeature::Changes(place, action, after.cmp(&before[place])));
        features.extend((*after == variable.max()).then_some(MoveFeature::Fills(place)));
    }
    features
}

/// For each feature, the first of the simplest moves that have it, so that a failing row points at one thing.
/// No move leaves the board, because programs may rightly differ there.
pub fn cover(game: &Game) -> Vec<Move> {
    let mut simplest: BTreeMap<MoveFeature, (usize, usize, Move)> = BTreeMap::new();
    for (row, moved) in table_moves(game).enumerate().filter(|(_, moved)| moved.off_board().is_none()) {
        let complexity = moved.steps().len() + game.overlaps(&moved).len();
        for feature in features(game, &moved) {
            if simplest.get(&feature).is_none_or(|(least, ..)| complexity < *least) {
                simplest.insert(feature, (complexity, row, moved.clone()));
            }
        }
    }
    let rows: BTreeMap<usize, Move> = simplest.into_values().map(|(_, row, moved)| (row, moved)).collect();
    rows.into_values().collect()
}

/// For each thing that moves test, the clearest move that shows it: one that play can reach, that stays on the board,
/// shows nothing else, and has a likely throw.
pub fn worked_moves(coverage: &Coverage<'_>) -> Vec<(Topic, Move)> {
    let game = coverage.game;
    let mut clearest = BTreeMap::new();
    for moved in game.moves() {
        let topics = coverage.topics_of(&moved);
        let is_off_board = moved.off_board().is_some() && !game.board().states_lowest();
        let is_odd = (is_off_board, !coverage.can_reach(&moved), topics.len(), moved.steps().len());
        let rank = (
            is_odd,
            moved.from() == game.board().start() || game.rule_on(moved.from()).is_some(),
            Reverse(moved.throw().weight()),
            Reverse(moved.throw().total()),
        );
        for topic in topics {
            // Rules that share a name each have their own example.
            let rule = moved.rules().find(|&rule| coverage.rule_topic(rule) == topic);
            // So has each way in which an ordinary move can go.
            let passed = moved.steps().iter().find_map(passed_over);
            let way =
                (topic == Topic::Plain).then_some((passed, passed.is_none().then(|| (moved.action(), moved.again()))));
            if clearest.get(&(topic, rule, way)).is_none_or(|(best, _)| rank < *best) {
                clearest.insert((topic, rule, way), (rank, moved.clone()));
            }
        }
    }
    clearest.into_iter().map(|((topic, ..), (_, moved))| (topic, moved)).collect()
}

/// The rule that chance or the player turned down at this step.
fn passed_over(step: &Step) -> Option<RuleId> {
    if let Step::Spared { rule, .. } | Step::Declined { rule, .. } = *step { Some(rule) } else { None }
}
