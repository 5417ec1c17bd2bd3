//! What a game's rules read and use, which decides what its states hold, and which of those things do not go together.

use crate::rules::file::BoardFile;
use crate::rules::text::quoted;
use crate::rules::{
    Action, BuiltIn, Contexts, Detail, Expr, Game, Occupied, OwnStrategy, Problem, Problems, Rule, Span,
};

pub(super) fn find_features(game: &mut Game, file: &BoardFile, problems: &mut Problems) {
    // With one token, `must` and `prefer` judge nothing.
    let judges = all_expressions(game).filter(|_| game.has_several_tokens());
    game.detail = move_expressions(game).chain(judges).map(Expr::detail).max().unwrap_or(Detail::Total);
    let reads = |name| move_expressions(game).any(|expression| expression.reads.has(name));
    let [waiting, finished] =
        [BuiltIn::Waiting, BuiltIn::Finished].map(|name| game.has_several_tokens() && reads(name));
    game.contexts = Contexts { rival: reads(BuiltIn::Rival), waiting, finished };
    game.beyond_lone_moves = beyond_lone_moves(game);
    note_clashes(game, file, problems);
    if let Some(seat) = seat_reader(game).filter(|_| game.players == 1) {
        let message = "`seat` tells players apart, so the file's `players` must be 2 or more";
        problems.report(&seat.span, message, "add `players = 2` at the top of the file");
    }
}

/// The seats that the rules tell apart.
pub(super) fn seat_kinds(game: &Game) -> usize {
    if seat_reader(game).is_some() { game.players } else { 1 }
}

fn seat_reader(game: &Game) -> Option<&Expr> {
    all_expressions(game).find(|expression| expression.reads.has(BuiltIn::Seat))
}

/// Those that decide a move.
fn move_expressions(game: &Game) -> impl Iterator<Item = &Expr> {
    let of_actions = game.actions.iter().flat_map(Action::expressions);
    let each_turn = game.variables.iter().flat_map(|variable| &variable.each_turn);
    of_actions.chain(game.rules.iter().flat_map(Rule::expressions)).chain(each_turn)
}

fn all_expressions(game: &Game) -> impl Iterator<Item = &Expr> {
    let starts = game.variables.iter().flat_map(|variable| &variable.start_by_seat);
    let of_strategies = game.strategies.iter().flat_map(OwnStrategy::expressions);
    move_expressions(game).chain(starts).chain(&game.must).chain(of_strategies)
}

/// Refuses what has no meaning with several tokens, or where seats number their squares differently.
fn note_clashes(game: &Game, file: &BoardFile, problems: &mut Problems) {
    let (board, several) = (&game.board, game.has_several_tokens());
    let with = match (board.shared, board.ring) {
        _ if several => "several `tokens`",
        (Some(_), _) => "`shared`",
        (None, Some(_)) => "a `ring`",
        (None, None) => return,
    };
    let mut refuse = |span: &Span, what: String| {
        problems.add(Problem::at_or_set(span, format!("{what} cannot be used with {with}")))
    };
    if let Some(occupied) = file.occupied.as_ref().filter(|occupied| occupied.value == Occupied::Swap) {
        refuse(&occupied.span, "`occupied = \"swap\"`".to_owned());
    }
    for rule in &game.rules {
        let keys = [
            ("hold", rule.hold),
            ("swap", rule.swap.is_some()),
            ("rival_to", rule.rival_to.is_some()),
            ("chance", several && rule.chance.is_some()),
            ("roll", several && rule.roll.is_some()),
            ("optional", several && rule.optional),
            ("lose", several && rule.lose),
        ];
        for (key, _) in keys.into_iter().filter(|&(_, is_used)| is_used) {
            refuse(&rule.span, format!("the `{key}` of rule {}", quoted(rule.name())));
        }
    }
    for expression in all_expressions(game).filter(|read| several && read.reads.has(BuiltIn::Rival)) {
        refuse(&expression.span, "`rival`".to_owned());
    }
}

/// See [`Game::beyond_lone_moves`].
fn beyond_lone_moves(game: &Game) -> Option<&'static str> {
    let board = &game.board;
    let keys = [
        ("tokens", game.has_several_tokens()),
        ("rival", game.contexts.rival),
        ("rival_to", game.sends_rivals()),
        ("deck", game.has_decks()),
        ("shared", board.shared.is_some()),
        ("ring", board.ring.is_some()),
        ("protected", !game.protected.is_empty() || game.protected_when.is_some()),
        ("capture_again", board.capture_again),
        ("home", board.home < board.goal),
    ];
    keys.into_iter().find(|&(_, is_used)| is_used).map(|(key, _)| key)
}
