//! Findings that come from the graph: traps, games with no winner, and games that nobody can win.

use std::collections::BTreeSet;

use dicerace_core::rules::text::{counted, list};
use dicerace_core::rules::{Concern, Game, Next, Position, Rule, RuleId, Seat, Square, State, Step, Watch};

use super::finding::{Finding, OPEN_A_WAY, all_intend, named_rules, named_squares};
use super::search::{Winnability, search};
use crate::analysis::error::AnalysisError;
use crate::analysis::fastest::can_finish_alone;

/// What can happen to one seat's token with no rivals.
struct LoneToken {
    /// The states that it can reach between moves and never finish from.
    traps: Vec<State>,
    is_trapped_at_start: bool,
    can_be_put_out: bool,
}

impl LoneToken {
    fn new(game: &Game, seat: Seat, can_finish: &[bool]) -> Self {
        let start = game.opening_state(seat, game.board().start());
        let is_held = |state| game.holds(game.square_of(state));
        let successors = |state| game.table().successors(state).filter(move |_| !is_held(state));
        let is_reached = game.reachable_alone([start], successors);
        let reached = || game.states().filter(|state| is_reached[state.index()]);
        let is_trap = |state: State| is_held(state) || !can_finish[state.index()];
        Self {
            traps: reached().filter(|&state| game.question_of(state).is_none() && is_trap(state)).collect(),
            is_trapped_at_start: is_trap(start),
            can_be_put_out: game.can_lose() && reached().flat_map(successors).any(|next| next == Next::OUT),
        }
    }
}

pub(super) fn find(game: &Game, watch: &dyn Watch) -> Result<Vec<Finding>, AnalysisError> {
    let board = game.board();
    let can_finish = can_finish_alone(game);
    let lone: Vec<LoneToken> =
        (0..game.seat_kinds()).map(|seat| LoneToken::new(game, Seat::new(seat), &can_finish)).collect();
    let mut trapped: Vec<State> = lone.iter().flat_map(|token| &token.traps).copied().collect();
    trapped.sort_unstable();
    let is_hopeless = lone.iter().all(|token| token.is_trapped_at_start);
    let losing = game.rule_ids().filter(|&id| game.rule(id).lose && lone.iter().any(|token| token.can_be_put_out));
    let losing: Vec<RuleId> = losing.collect();
    let Causes { rules, clause: causes, .. } = Causes::of(game, &trapped);

    let mut findings = Vec::new();
    let players = counted(game.players() as u64, "player");
    let stopping = Vec::from_iter(BTreeSet::from_iter(rules.iter().chain(&losing).copied()));
    let stopping_is_intended = !stopping.is_empty()
        && unintended(game, &trapped, Concern::NoWinner).is_empty()
        && losing.iter().all(|&id| game.rule(id).intends(Concern::NoWinner));
    let no_winner = |squares: Vec<Square>, message| {
        let help = "give stuck tokens a way out, or play with more players";
        Finding::new(game, Concern::NoWinner, BTreeSet::from_iter(squares), &stopping, message, help)
    };
    match winnability(game, &lone, watch)? {
        Winnability::AlwaysWinnable => {}
        Winnability::Unwinnable => {
            let (start_square, goal) = (board.start(), board.goal());
            let (reason, help) = if is_hopeless {
                (format!("no throws lead from {start_square} to the goal, {goal}{causes}"), OPEN_A_WAY)
            } else {
                let help = "change `occupied`, or give the moves more variety";
                (format!("with {players}, the tokens keep each other from the goal for ever"), help)
            };
            let message = format!("nobody can win: {reason}");
            findings.push(Finding::new(game, Concern::Unwinnable, [start_square], &rules, message, help));
        }
        _ if stopping_is_intended => {}
        Winnability::CanAllLose => {
            let by = named_rules(game, &losing);
            let message = format!("with {players} the game can end with no winner, once everyone is put out by {by}");
            let squares = BTreeSet::from_iter(losing.iter().flat_map(|&id| game.rule(id).listed_squares()));
            let help =
                "the last player left must still reach the goal; if that is meant, add `intended = [\"no-winner\"]`";
            findings.push(Finding::new(game, Concern::NoWinner, squares, &losing, message, help));
        }
        Winnability::CanStick(squares) => {
            let stuck = list(&squares, "and");
            let message = format!("with {players} the game can end with no winner, as when play is stuck on {stuck}");
            findings.push(no_winner(squares, message));
        }
        Winnability::MightStick => {
            let message =
                format!("with {players} the game may end with no winner; there are too many positions to be sure");
            findings.push(no_winner(squares_of(game, &trapped), message));
        }
    }
    let trapped = unintended(game, &trapped, Concern::Trap);
    if !trapped.is_empty() {
        let (traps, Causes { rules, clause: causes, .. }) = (squares_of(game, &trapped), Causes::of(game, &trapped));
        let (squares, example) = (named_squares(&traps), example(game, &trapped));
        let message = format!("a lone player can reach {squares} and never finish from there{causes}{example}");
        let help = if traps.iter().all(|&square| game.holds(square)) {
            "only another player can free a held token"
        } else {
            "give these squares a way to the goal"
        };
        findings.push(Finding::new(game, Concern::Trap, traps, &rules, message, help));
    }
    Ok(findings)
}

/// The seat and variables of the furthest trap, in a game that has either.
fn example(game: &Game, traps: &[State]) -> String {
    let Some(&state) = traps.last().filter(|_| !game.has_only_squares()) else { return String::new() };
    let seat = (game.seat_kinds() > 1).then(|| format!("seat {}", game.seat_of(state).number()));
    let values = game.variables().iter().zip(game.values_of(state));
    let values = values.map(|(variable, value)| format!("{} = {value}", variable.name()));
    format!(" (as on {} with {})", game.square_of(state), list(seat.into_iter().chain(values), "and"))
}

fn squares_of(game: &Game, states: &[State]) -> Vec<Square> {
    Vec::from_iter(BTreeSet::from_iter(states.iter().map(|&state| game.square_of(state))))
}

/// The traps, without those whose rules all intend `concern`.
fn unintended(game: &Game, traps: &[State], concern: Concern) -> Vec<State> {
    let intending = game.rules().iter().filter(|rule| rule.intends(concern));
    if intending.clone().next().is_none() {
        return traps.to_vec();
    }
    let meant: BTreeSet<Square> = intending.filter(|rule| rule.hold).flat_map(Rule::listed_squares).collect();
    let (mut left, free): (Vec<State>, Vec<State>) =
        traps.iter().partition(|&&state| game.holds(game.square_of(state)));
    left.retain(|&state| !meant.contains(&game.square_of(state)));
    let causes = Causes::of(game, &free);
    if causes.overshoots || !all_intend(game, causes.rules, concern) {
        left.extend(free);
    }
    left
}

fn winnability(game: &Game, lone: &[LoneToken], watch: &dyn Watch) -> Result<Winnability, AnalysisError> {
    let (board, seats) = (game.board(), game.players());
    let stuck_on = BTreeSet::from_iter(lone.iter().filter_map(|token| Some(game.square_of(*token.traps.first()?))));
    let by_lone_token = if lone.iter().all(|token| token.is_trapped_at_start) {
        Winnability::Unwinnable
    } else if lone.iter().any(|token| token.traps.is_empty() && !token.can_be_put_out) {
        Winnability::AlwaysWinnable
    } else if stuck_on.is_empty() {
        Winnability::CanAllLose
    } else {
        Winnability::CanStick(Vec::from_iter(stuck_on))
    };
    if seats == 1 && !game.has_decks() || !game.tokens_interact() {
        return Ok(by_lone_token);
    }

    if let Some(found) = search(game, seats, watch)? {
        return Ok(found);
    }
    if Position::new(game, vec![board.start(); seats]).tokens.iter().all(|token| !game.has_path(token.state)) {
        return Ok(Winnability::Unwinnable);
    }
    let has_path = game.paths_to_goal(|state| game.table().successors(state));
    let has_dead_end = lone.iter().flat_map(|token| &token.traps).any(|trap| !has_path[trap.index()]);
    Ok(if game.could_stop_all(seats) || has_dead_end { Winnability::MightStick } else { Winnability::AlwaysWinnable })
}

/// What keeps a token in some traps.
struct Causes {
    rules: Vec<RuleId>,
    overshoots: bool,
    /// The end of a sentence that names them.
    clause: String,
}

impl Causes {
    fn of(game: &Game, traps: &[State]) -> Self {
        const MAX_MOVES: usize = 1_000_000;
        let (held, closed): (Vec<State>, Vec<State>) =
            traps.iter().partition(|&&state| game.holds(game.square_of(state)));
        let held: BTreeSet<Square> = held.into_iter().map(|state| game.square_of(state)).collect();
        let holds_one =
            |id: &RuleId| game.rule(*id).hold && game.rule(*id).on.iter().flatten().any(|square| held.contains(square));
        let mut rules: BTreeSet<RuleId> = game.rule_ids().filter(holds_one).collect();
        let mut overshoots = false;
        // From the top down, since it is the far end of a trap that closes it.
        let moves = closed.iter().rev().flat_map(|&from| game.moves_from(from));
        for moved in moves.take(MAX_MOVES) {
            rules.extend(moved.rules());
            overshoots |= moved.steps().iter().any(|step| matches!(step, Step::Overshoot { .. }));
        }
        let rules = Vec::from_iter(rules);
        let causes = [
            (!rules.is_empty()).then(|| named_rules(game, &rules)),
            overshoots.then(|| "the exact landing that `overshoot` asks for".to_owned()),
        ];
        let causes = list(causes.into_iter().flatten(), "and");
        let clause =
            if causes.is_empty() { ", since no throw leads out".to_owned() } else { format!(", because of {causes}") };
        Self { rules, overshoots, clause }
    }
}
