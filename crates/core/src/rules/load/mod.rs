//! From a file as written to a checked [`Game`].

mod actions;
mod board;
mod checker;
mod endless;
mod limits;
mod notation;
mod plain_rows;
mod plain_squares;
mod prune;
mod routes;
mod rules;
mod size;
mod strategies;
mod tally;
mod throws;
mod token_moves;
mod trial;
mod variables;

use std::sync::OnceLock;

pub use limits::{Limits, LoadError};

use self::checker::Checker;
use self::tally::Tally;
use super::board::Board;
use super::context::Contexts;
use super::deck::Cards;
use super::dice::Detail;
use super::expr::{self, BuiltIn, Expr, ExprContext, List, Meaning, Names};
use super::fault::{Mending, Problem, Problems, RulesError};
use super::file::{Constant, Looks, RulesFile};
use super::game::{Game, MAX_PLAYERS};
use super::ids::RuleId;
use super::part::Part;
use super::rule::Rule;
use super::setting::Setting;
use super::source::{MAX_FILE_BYTES, Source, unmarked_utf16};
use super::state::States;
use super::table::MoveTable;
use super::template::fill_constants;
use super::text::{printable, printable_lines, quoted};
use super::token_table::TokenTable;
use super::variable::Packing;
use super::watch::{Unwatched, Watch};

/// Trying a fix means reading the file again, for each of up to a hundred faults.
const MAX_MENDED_BYTES: usize = 64 << 10;

impl Game {
    /// Checks a rules file, with `settings` in place of its own values.
    ///
    /// # Errors
    ///
    /// Every fault of the file and the settings at once.
    pub fn load(source: Source, settings: &[Setting]) -> Result<Self, RulesError> {
        Self::load_watched(source, settings, &Unwatched)
    }

    /// As [`Self::load`]. If `watch` cancels, the error says so.
    #[doc(hidden)]
    pub fn load_watched(source: Source, settings: &[Setting], watch: &dyn Watch) -> Result<Self, RulesError> {
        Self::load_within(source, settings, &Limits::FORMAT, watch).map_err(LoadError::into_fault)
    }

    /// As [`Self::load_watched`], for a caller that can afford less than the format allows.
    #[doc(hidden)]
    pub fn load_within(
        source: Source,
        settings: &[Setting],
        limits: &Limits,
        watch: &dyn Watch,
    ) -> Result<Self, LoadError> {
        load(source, settings, None, limits, watch)
    }

    /// A game of one token with no move table, for a caller that loads many large ones and resolves few moves of each.
    /// Any of those may fail. `None` if it has another fault, or an action with a `when`, which only the table answers.
    #[doc(hidden)]
    pub fn load_untried(source: &Source, settings: &[Setting]) -> Option<Self> {
        let mut problems = Problems::default();
        let mut game = assemble(source, settings, None, &mut problems).filter(|_| problems.is_empty())?;
        list_throws_and_states(&mut game);
        trial::try_every_square(&mut game, &mut Tally::new(&Limits::FORMAT, &Unwatched)).ok()?;
        Some(game).filter(|game| !game.has_several_tokens() && game.actions.iter().all(|action| action.when.is_none()))
    }

    /// This game without one of its parts, if the rest is still sound.
    #[doc(hidden)]
    pub fn without(&self, part: Part, watch: &dyn Watch) -> Result<Self, RulesError> {
        load(self.source.clone(), &self.settings, Some(part), &Limits::FORMAT, watch).map_err(LoadError::into_fault)
    }
}

fn load(
    source: Source,
    settings: &[Setting],
    left_out: Option<Part>,
    limits: &Limits,
    watch: &dyn Watch,
) -> Result<Game, LoadError> {
    let mut problems = Problems::default();
    let Some(mut game) = assemble(&source, settings, left_out, &mut problems).filter(|_| problems.is_empty()) else {
        if source.text().len() <= MAX_MENDED_BYTES {
            problems.check_mendings(|mending| fault_after(&source, settings, mending));
        }
        return Err(problems.into_error(&source).into());
    };
    if size::weighted_moves(&game) > limits.moves.into() && *limits != Limits::FORMAT {
        return Err(LoadError::OverLimits);
    }
    complete(&mut game, limits, watch).map_err(|error| error.map(|problems| problems.into_error(&source)))?;
    Ok(game)
}

/// Makes every move of an assembled game, which checks the rest and fills its table.
fn complete(game: &mut Game, limits: &Limits, watch: &dyn Watch) -> Result<(), LoadError<Problems>> {
    let mut tally = Tally::new(limits, watch);
    list_throws_and_states(game);
    game.plain = plain_squares::plain_squares(game, limits);
    trial::try_every_square(game, &mut tally)?;
    trial::try_every_move(game, tally)?;
    endless::endless_turn(game).map_or(Ok(()), |problem| Err(Problems::from(problem)))?;
    prune::keep_playable_states(game);
    Ok(())
}

fn list_throws_and_states(game: &mut Game) {
    game.actions.iter_mut().for_each(|action| action.throws = action.dice.throws(game.detail));
    for roll in game.rules.iter_mut().flat_map(|rule| &mut rule.roll) {
        roll.throws = roll.dice.throws(Detail::Total);
    }
    game.states.packing =
        Packing::new(&game.variables, size::seat_kinds(game), game.contexts.count(&game.board) as u32);
    game.states.before_move = game.board.size() as usize * game.states.packing.count() as usize;
}

/// The names of a file's constants, if its keys are sound and each of `settings` fits one. Values are not checked.
pub fn constant_names(source: &Source, settings: &[Setting]) -> Result<Vec<String>, RulesError> {
    let mut problems = Problems::default();
    let file = read(source, settings, &mut problems).filter(|_| problems.is_empty());
    let (file, _) = file.ok_or_else(|| problems.into_error(source))?;
    Ok(file.constants.into_iter().map(|(name, _)| name.value).collect())
}

/// What a list of games tells of one.
pub struct Introduction {
    pub name: String,
    pub about: String,
    pub players: usize,
    pub looks: Looks,
    pub actions: usize,
    /// The names of the file's own.
    pub strategies: Vec<String>,
}

/// That of a sound file, without the work of trying its moves.
pub fn introduction(source: &Source) -> Option<Introduction> {
    let Game { name, about, players, looks, actions, strategies, .. } =
        assemble(source, &[], None, &mut Problems::default())?;
    let strategies = strategies.iter().map(|strategy| strategy.name().to_owned()).collect();
    Some(Introduction { name, about, players, looks, actions: actions.len(), strategies })
}

/// The first fault that a line would still have if it were mended so.
fn fault_after(source: &Source, settings: &[Setting], Mending { line, text }: &Mending) -> Option<Problem> {
    let (whole, mut problems) = (source.text(), Problems::default());
    let mended = Source::new(source.name(), &[&whole[..line.start], text, &whole[line.end..]].concat());
    assemble(&mended, settings, None, &mut problems);
    problems.first_in(line.start..line.start + text.len())
}

/// The file with the settings written in, and the start that it had before.
fn read(source: &Source, settings: &[Setting], problems: &mut Problems) -> Option<(RulesFile, i64)> {
    if source.is_too_large() {
        problems.add(Problem::unplaced(format!(
            "{} is over the limit of {} MiB for a rules file",
            source.name(),
            MAX_FILE_BYTES >> 20
        )));
        return None;
    }
    if let Some(cause) = unmarked_utf16(source.name(), source.text()) {
        problems.add(Problem::unplaced(cause));
        return None;
    }
    let mut file = RulesFile::read(source.text(), problems)?;
    let written_start = file.board.start.as_ref().map_or(0, |start| start.value);
    for setting in settings {
        let named =
            |problem: Problem| Problem { message: format!("cannot set {setting}: {}", problem.message), ..problem };
        problems.note(board::apply(&mut file, setting).map_err(named));
    }
    Some((file, written_start))
}

/// Checks all that can be checked without making a move.
fn assemble(source: &Source, settings: &[Setting], left_out: Option<Part>, problems: &mut Problems) -> Option<Game> {
    let (file, written_start) = read(source, settings, problems)?;
    let board = board::settle(&file.board, written_start, settings, problems);
    let mut checker =
        Checker { names: names(&file, board.as_ref(), problems), board, cards: Cards::default(), problems };

    let players = file.players.as_ref().filter(|players| !(1..=MAX_PLAYERS as i64).contains(&players.value));
    if let Some(players) = players {
        checker
            .problems
            .add(Problem::at(&players.span, format!("`players` must be from 1 to the limit of {MAX_PLAYERS}")));
    }
    let players = file.players.as_ref().map_or(1, |players| players.value.clamp(1, MAX_PLAYERS as i64) as usize);
    checker.routes(&file.board, players);
    let variables = checker.variables(&file.variables, players);
    let safe = checker.squares(&file.board.safe.listed, "a safe square is");
    let safe_when = checker.condition(file.board.safe.when.as_ref(), ExprContext::SAFE);
    let protected = checker.squares(&file.board.protected.listed, "a protected square is");
    let protected_when = checker.condition(file.board.protected.when.as_ref(), ExprContext::SAFE);
    let must = checker.condition(file.board.must.as_ref(), ExprContext::TOKEN_MOVE);
    let actions = checker.actions(file.actions.as_deref());
    // An action with a fault is left out, and naming it is then no second fault.
    let all_actions =
        Some(&actions[..]).filter(|_| file.actions.as_ref().is_none_or(|written| written.len() == actions.len()));
    let mut rules: Vec<Rule> = file.rules.iter().filter_map(|rule| checker.rule(rule, all_actions)).collect();
    left_out.inspect(|part| part.remove_from(&mut rules));
    let strategies = checker.strategies(&file.strategies, all_actions);
    let wording = checker.wording(&file.text);
    let about = file
        .about
        .map(|about| printable_lines(&fill_constants(about.value.trim(), &checker.names)))
        .unwrap_or_default();

    let (board, cards, goal_span) = (checker.board?, checker.cards, file.board.goal.as_ref()?.span.clone());
    let tried =
        |before| (0..).zip(&rules).filter(|(_, rule)| rule.before == before).map(|(id, _)| RuleId(id)).collect();
    let numbers = file.constants.into_iter().filter_map(|(name, constant)| match constant {
        Constant::Number(number) => Some((name.value, number)),
        Constant::List(_) => None,
    });
    let mut game = Game {
        source: source.clone(),
        settings: settings.to_vec(),
        name: printable(
            file.name.as_ref().map(|name| name.value.trim()).filter(|name| !name.is_empty()).unwrap_or(source.stem()),
        ),
        about,
        looks: file.looks,
        players,
        board,
        goal_span,
        constants: numbers.collect(),
        variables,
        safe,
        safe_when,
        protected,
        protected_when,
        must,
        cards,
        strategies,
        contexts: Contexts::default(),
        beyond_lone_moves: None,
        token_table: TokenTable::default(),
        actions,
        rules_tried: [tried(false), tried(true)],
        holding: Vec::new(),
        plain: Vec::new(),
        rules,
        wording,
        detail: Detail::Total,
        states: States::default(),
        table: MoveTable::default(),
        has_path: OnceLock::new(),
    };
    // With one token, `must` and `prefer` judge nothing.
    let judges = size::all_expressions(&game).filter(|_| game.has_several_tokens());
    game.detail = size::expressions(&game).chain(judges).map(Expr::detail).max().unwrap_or(Detail::Total);
    let reads = |name| size::expressions(&game).any(|expression| expression.reads.has(name));
    let [waiting, finished] =
        [BuiltIn::Waiting, BuiltIn::Finished].map(|name| game.has_several_tokens() && reads(name));
    game.contexts = Contexts { rival: reads(BuiltIn::Rival), waiting, finished };
    game.beyond_lone_moves = routes::beyond_lone_moves(&game);
    routes::note_clashes(&game, &file.board, problems);
    if let Some(seat) = size::seat_reader(&game).filter(|_| game.players == 1) {
        let message = "`seat` tells players apart, so the file's `players` must be 2 or more";
        problems.add(Problem::at(&seat.span, message).help("add `players = 2` at the top of the file"));
    }
    // Until the size is known to be within the limits, nothing may be made for each square.
    problems.note(size::check(&game))?;
    game.holding = holding_squares(&board, &game.rules);
    Some(game)
}

fn names(file: &RulesFile, board: Option<&Board>, problems: &mut Problems) -> Names {
    let ends = board.map_or([1, 0, 0], |board| [board.goal.0, board.start.0, board.lowest.0]);
    let mut names = Names::default();
    Board::KEYS.into_iter().zip(ends).for_each(|(name, end)| names.insert(name, Meaning::Number(end)));
    let constants = file.constants.iter().map(|(name, constant)| match constant {
        Constant::Number(number) => ("constant", name, Meaning::Number(*number)),
        Constant::List(items) => ("constant", name, Meaning::List(List::new(Some(&name.value), items.clone()))),
    });
    let variables =
        (0..).zip(&file.variables).map(|(place, variable)| ("variable", &variable.name, Meaning::Variable(place)));
    for (kind, name, meaning) in constants.chain(variables) {
        let refusal =
            |reason| Problem::at(&name.span, format!("a {kind} cannot be called {}: {reason}", quoted(&name.value)));
        if expr::is_reserved(&name.value) || Board::KEYS.contains(&name.value.as_str()) {
            problems.add(refusal("the name is reserved").help("choose another name"));
        } else if names.get(&name.value).is_some() {
            problems.add(refusal("a constant has that name").help("choose another name"));
        } else if !expr::is_name(&name.value) {
            problems.add(
                refusal("no expression could use it").help("use letters, digits and `_`, and begin with a letter"),
            );
        } else {
            names.insert(&name.value, meaning);
        }
    }
    names
}

fn holding_squares(board: &Board, rules: &[Rule]) -> Vec<bool> {
    let mut holding = Vec::new();
    let squares = rules.iter().filter(|rule| rule.hold).flat_map(|rule| rule.on.iter().flatten());
    for &square in squares {
        holding.resize(board.size() as usize, false);
        // The game has ended on the goal, so nothing is held there.
        if board.can_move_from(square) {
            holding[board.index(square) as usize] = true;
        }
    }
    holding
}
