//! From a file as written to a checked [`Game`]. `assemble` checks what the file says, and `complete` tries its moves.

mod actions;
mod board;
mod budget;
mod checker;
mod endless;
mod features;
mod notation;
mod parallel;
mod prune;
mod rules;
mod settings;
mod size;
mod squares;
mod strategies;
mod throws;
mod token_table;
mod trial;
mod variables;

use std::sync::OnceLock;

pub use budget::{Limits, LoadError};

use self::board::check_ends;
use self::budget::{LoadBudget, LoadStop};
use self::checker::{Checker, file_names};
use self::endless::endless_turn;
use self::features::{find_features, seat_kinds};
use self::prune::keep_playable_states;
use self::settings::apply_setting;
use self::size::{check_size, weighted_moves};
use self::squares::{plain_squares, try_every_square};
use self::strategies::try_choices;
use self::token_table::fill_token_table;
use self::trial::try_every_move;
use super::file::{Constant, RulesFile};
use super::text::{printable, printable_lines};
use super::{
    BUILT_INS, Cards, Contexts, Detail, ExprContext, Game, LineFix, Looks, MAX_FILE_BYTES, MAX_PLAYERS, MoveTable,
    Packing, Part, Problem, Problems, Rule, RuleId, RulesError, Setting, Source, States, TokenTable, Unwatched, Watch,
    fill_constants, unmarked_utf16,
};

/// Trying a fix means reading the file again, for each of up to a hundred faults.
const MAX_BYTES_TO_TRY_FIXES: usize = 64 << 10;

impl Game {
    /// The built-in game with this name, as it comes.
    pub fn built_in(name: &str) -> Option<Self> {
        Self::load(Source::built_in(name)?, &[]).ok()
    }

    /// The names of the built-in games.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_INS.iter().map(|(name, _)| *name)
    }

    /// Checks a rules file, with `settings` in place of its own values.
    ///
    /// # Errors
    ///
    /// Every fault of the file and the settings at once.
    pub fn load(source: Source, settings: &[Setting]) -> Result<Self, RulesError> {
        Self::load_watched(source, settings, &Unwatched)
    }
}

#[doc(hidden)]
impl Game {
    /// As [`Self::load`]. If `watch` cancels, the error says so.
    pub fn load_watched(source: Source, settings: &[Setting], watch: &dyn Watch) -> Result<Self, RulesError> {
        load(&source, settings, None, &Limits::FORMAT, watch).map_err(LoadError::into_fault)
    }

    /// As [`Self::load_watched`], for a caller that can afford less than the format allows.
    pub fn load_within(
        source: Source,
        settings: &[Setting],
        limits: &Limits,
        watch: &dyn Watch,
    ) -> Result<Self, LoadError> {
        load(&source, settings, None, limits, watch)
    }

    /// This game without one of its parts, if the rest is still sound.
    pub fn without(&self, part: Part, watch: &dyn Watch) -> Result<Self, RulesError> {
        load(&self.source, &self.settings, Some(part), &Limits::FORMAT, watch).map_err(LoadError::into_fault)
    }

    /// Loads a game up to the trying of its moves, for a caller that loads many large ones and plays little of each.
    ///
    /// Its moves can be resolved, though any may fail, and its positions advanced and asked their status. It has no
    /// move table, so nothing may ask for its offers. `None` if it has a fault, or else several tokens or an action
    /// with a `when`, which cannot move without the table.
    pub fn load_untried(source: &Source, settings: &[Setting]) -> Option<Self> {
        let mut problems = Problems::default();
        let mut game = assemble(source, settings, None, &mut problems).filter(|_| problems.is_empty())?;
        if game.has_several_tokens() || game.actions.iter().any(|action| action.when.is_some()) {
            return None;
        }
        prepare(&mut game, &mut LoadBudget::new(&Limits::FORMAT, &Unwatched)).ok()?;
        Some(game)
    }
}

fn load(
    source: &Source,
    settings: &[Setting],
    left_out: Option<Part>,
    limits: &Limits,
    watch: &dyn Watch,
) -> Result<Game, LoadError> {
    let mut problems = Problems::default();
    let Some(mut game) = assemble(source, settings, left_out, &mut problems).filter(|_| problems.is_empty()) else {
        if source.text().len() <= MAX_BYTES_TO_TRY_FIXES {
            problems.check_fixes(|fix| fault_after(source, settings, fix));
        }
        return Err(LoadError::Faulty(problems.into_error(source)));
    };
    if weighted_moves(&game) > limits.moves.into() && *limits != Limits::FORMAT {
        return Err(LoadError::OverLimits);
    }
    let mut budget = LoadBudget::new(limits, watch);
    complete(&mut game, limits, &mut budget).map_err(|stop| budget.into_error(stop, &game))?;
    Ok(game)
}

/// Lists the throws, states and squares of an assembled game, which is all that resolving a move needs.
fn prepare(game: &mut Game, budget: &mut LoadBudget<'_>) -> Result<(), LoadStop> {
    game.actions.iter_mut().for_each(|action| action.throws = action.dice.throws(game.detail));
    for roll in game.rules.iter_mut().flat_map(|rule| &mut rule.roll) {
        roll.throws = roll.dice.throws(Detail::Total);
    }
    game.states.packing = Packing::new(&game.variables, seat_kinds(game), game.contexts.count(&game.board) as u32);
    game.states.before_move = game.board.size() as usize * game.states.packing.count() as usize;
    try_every_square(game, budget)
}

/// Makes every move of an assembled game, which checks the rest and fills its tables.
fn complete(game: &mut Game, limits: &Limits, budget: &mut LoadBudget<'_>) -> Result<(), LoadStop> {
    prepare(game, budget)?;
    game.plain = plain_squares(game, limits);
    try_every_move(game, budget)?;
    if game.has_several_tokens() {
        game.token_table = fill_token_table(game, budget)?;
    }
    try_choices(game, budget)?;
    if let Some(problem) = endless_turn(game) {
        budget.problems.add(problem);
        return Err(LoadStop::Faulty);
    }
    keep_playable_states(game);
    Ok(())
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

/// A file's introduction, without the work of trying its moves.
pub fn introduction(source: &Source) -> Option<Introduction> {
    let Game { name, about, players, looks, actions, strategies, .. } =
        assemble(source, &[], None, &mut Problems::default())?;
    let strategies = strategies.iter().map(|strategy| strategy.name().to_owned()).collect();
    Some(Introduction { name, about, players, looks, actions: actions.len(), strategies })
}

/// The first fault that a line would still have after this fix.
fn fault_after(source: &Source, settings: &[Setting], LineFix { line, text }: &LineFix) -> Option<Problem> {
    let (whole, mut problems) = (source.text(), Problems::default());
    let fixed = Source::new(source.name(), &[&whole[..line.start], text, &whole[line.end..]].concat());
    assemble(&fixed, settings, None, &mut problems);
    problems.first_in(line.start..line.start + text.len())
}

/// The file with the settings written in, and the start that it had before.
fn read(source: &Source, settings: &[Setting], problems: &mut Problems) -> Option<(RulesFile, i64)> {
    let name = source.name();
    let too_large = || format!("{name} is over the limit of {} MiB for a rules file", MAX_FILE_BYTES >> 20);
    if let Some(cause) = source.too_large.then(too_large).or_else(|| unmarked_utf16(name, source.text())) {
        problems.add(Problem::unplaced(cause));
        return None;
    }
    let mut file = RulesFile::read(source.text(), problems)?;
    let written_start = file.board.start.as_ref().map_or(0, |start| start.value);
    for setting in settings {
        let named =
            |problem: Problem| Problem { message: format!("cannot set {setting}: {}", problem.message), ..problem };
        problems.note(apply_setting(&mut file, setting).map_err(named));
    }
    Some((file, written_start))
}

/// Checks all that can be checked without making a move. It makes nothing for each square, as the size may be any.
fn assemble(source: &Source, settings: &[Setting], left_out: Option<Part>, problems: &mut Problems) -> Option<Game> {
    let (file, written_start) = read(source, settings, problems)?;
    let board = check_ends(&file.board, written_start, settings, problems);
    let mut checker =
        Checker { names: file_names(&file, board.as_ref(), problems), board, cards: Cards::default(), problems };

    let players = file.players.as_ref().filter(|players| !(1..=MAX_PLAYERS as i64).contains(&players.value));
    if let Some(players) = players {
        checker.problems.report(&players.span, format!("`players` must be from 1 to the limit of {MAX_PLAYERS}"), "");
    }
    let players = file.players.as_ref().map_or(1, |players| players.value.clamp(1, MAX_PLAYERS as i64) as usize);
    checker.routes(&file.board, players);
    let variables = checker.variables(&file.variables, players);
    let safe = checker.squares(&file.board.safe.listed, "a safe square is");
    let safe_when = checker.condition(file.board.safe.when.as_ref(), ExprContext::SAFE);
    let protected = checker.squares(&file.board.protected.listed, "a protected square is");
    let protected_when = checker.condition(file.board.protected.when.as_ref(), ExprContext::SAFE);
    let must = checker.condition(file.board.must.as_ref(), ExprContext::TOKEN_MOVE);
    let actions = checker.actions(&file.actions);
    // An action with a fault is left out, and naming it is then no second fault.
    let all_actions = Some(&actions[..]).filter(|_| file.actions.len() == actions.len());
    let mut rules: Vec<Rule> = file.rules.iter().filter_map(|rule| checker.rule(rule, all_actions)).collect();
    left_out.inspect(|part| part.remove_from(&mut rules));
    let strategies = checker.strategies(&file.strategies, all_actions);
    let wording = checker.wording(&file.text);
    let name = file.name.as_ref().map(|name| name.value.trim()).filter(|name| !name.is_empty());
    let about = fill_constants(file.about.as_ref().map_or("", |about| about.value.trim()), &checker.names);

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
        name: printable(name.unwrap_or(source.stem())),
        about: printable_lines(&about),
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
    find_features(&mut game, &file.board, problems);
    problems.note(check_size(&game))?;
    Some(game)
}
