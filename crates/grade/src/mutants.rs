//! Likely misreadings of a game, each loaded as a game of its own, so that the engine says where it would lead.

use dicerace_core::rules::{Game, Move, Overshoot, RuleId, Setting, Source, Step};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use super::coverage::may_end_on;

/// The moves and bytes of rules that may be loaded in all. A huge game gets findings without causes.
const BUDGET: usize = 2_000_000;
const MAX_MUTANTS: usize = 300;
/// The changed copies of a game with more moves than this are loaded without trying them all.
const MAX_TRIED: usize = 100_000;
/// Only this many rules are tried against each other.
const MAX_REORDERED: usize = 12;

/// A game that differs from the real one in one way.
pub(crate) struct Mutant<'g> {
    original: &'g Game,
    game: Game,
    change: RuleChange,
}

#[derive(Clone)]
enum RuleChange {
    /// A change to the order or reach of the rules, in words.
    Rules(String),
    /// A constant's value, in words.
    Constant(String),
    /// This rule applies to every landing.
    Forced(RuleId, String),
}

impl Mutant<'_> {
    /// What this game makes of a move of the original, with the same seat, variables, dice and answers.
    fn replay(&self, moved: &Move) -> Option<Move> {
        let (seat, values) = (self.original.seat_of(moved.state()), self.original.values_of(moved.state()));
        let state = self.game.state_with(moved.from(), seat, &values)?;
        let state = self.game.facing(state, self.original.rival_in(moved.state()));
        let own = self.game.resolve_so_far(state, moved.action(), moved.throw(), moved.inputs()).ok()?;
        own.need().is_none().then_some(own)
    }

    /// Whether this game ends the move on `end`.
    pub fn ends_on(&self, moved: &Move, end: i64) -> bool {
        let Some(own) = self.replay(moved) else { return false };
        match (&self.change, own.steps().first()) {
            (RuleChange::Forced(rule, _), Some(Step::Rule { to, square, .. })) => {
                to.number() == end && to != square && moved.rules().next() != Some(*rule)
            }
            (RuleChange::Forced(..), _) => false,
            _ => may_end_on(&self.game, &own, end),
        }
    }

    /// The name of the first rule that this game applies to the move.
    pub fn rule_applied(&self, moved: &Move) -> Option<&str> {
        if let RuleChange::Forced(_, name) = &self.change {
            return Some(name);
        }
        let rule = self.replay(moved)?.rules().next()?;
        Some(self.game.rule(rule).name())
    }

    /// Whether it is worth naming for one move though other moves contradict it. A constant fits by chance too often.
    pub fn may_be_local(&self) -> bool {
        !matches!(self.change, RuleChange::Constant(_))
    }

    /// The words that follow "as if".
    pub fn as_if(&self, moved: &Move) -> String {
        match &self.change {
            RuleChange::Rules(words) | RuleChange::Constant(words) => words.clone(),
            RuleChange::Forced(_, name) => format!("{name} applied on {}", moved.landed()),
        }
    }
}

/// The games among the [`mutants`] that a whole program might play, each with the words that follow "as if".
pub(crate) fn playable_mutants(game: &Game) -> impl Iterator<Item = (Game, String)> + use<'_> {
    mutants(game).into_iter().filter_map(|mutant| match mutant.change {
        RuleChange::Rules(words) | RuleChange::Constant(words) => Some((mutant.game, words)),
        RuleChange::Forced(..) => None,
    })
}

/// How many changed copies of a game there is time to load.
pub(crate) fn affordable(game: &Game) -> usize {
    let work = if is_left_untried(game) { game.board().size() as usize } else { game.table().len() };
    (BUDGET / (work + game.source().text().len())).min(MAX_MUTANTS)
}

fn is_left_untried(game: &Game) -> bool {
    !(1..=MAX_TRIED).contains(&game.table().len()) && game.actions().iter().all(|action| action.when.is_none())
}

/// A game from another text, with `changed` on top of its own settings.
pub(crate) fn reload(game: &Game, text: &str, changed: &[Setting]) -> Option<Game> {
    Game::load(Source::new("mutant", text), &settings(game, changed)).ok()
}

/// As [`reload`], where single moves are all that is asked of the game. It may have no move table.
pub(crate) fn reload_rules(game: &Game, text: &str, changed: &[Setting]) -> Option<Game> {
    match is_left_untried(game) {
        true => Game::load_untried(&Source::new("mutant", text), &settings(game, changed)),
        false => reload(game, text, changed),
    }
}

fn settings(game: &Game, changed: &[Setting]) -> Vec<Setting> {
    let is_kept = |setting: &&Setting| changed.iter().all(|other| other.name() != setting.name());
    game.settings().iter().filter(is_kept).chain(changed).cloned().collect()
}

/// A rules file, the settings that go on top of the game's own, and what they change.
type Mutation = (String, Vec<Setting>, RuleChange);

/// The mutants that load, likeliest first.
pub(crate) fn mutants(game: &Game) -> Vec<Mutant<'_>> {
    let load = |(text, changed, change): Mutation| {
        Some(Mutant { original: game, game: reload_rules(game, &text, &changed)?, change })
    };
    let file = Editable::of(game);
    let of_rules = file.iter().flat_map(|file| file.reordered().chain(file.altered()));
    of_rules.chain(other_settings(game)).take(affordable(game)).filter_map(load).collect()
}

fn other_settings(game: &Game) -> impl Iterator<Item = Mutation> {
    let text = || game.source().text().to_owned();
    let overshoots = [
        (Overshoot::Win, "win", "going past the goal won"),
        (Overshoot::Stay, "stay", "a token stayed put when it would pass the goal"),
        (Overshoot::Bounce, "bounce", "a token bounced off the goal"),
    ];
    let overshoots = overshoots.into_iter().filter(|(other, ..)| *other != game.board().overshoot()).map(
        move |(_, word, effect)| (text(), vec![Setting::new("overshoot", word)], RuleChange::Rules(effect.to_owned())),
    );
    let constants = [1, -1, 2, -2, 3, -3, 4, -4, 5, -5].into_iter().flat_map(move |step: i64| {
        game.constants().map(move |(name, right)| {
            let wrong = right.saturating_add(step);
            (text(), vec![Setting::new(name, wrong)], RuleChange::Constant(format!("{name} were {wrong}, not {right}")))
        })
    });
    overshoots.chain(constants)
}

/// A game's file with its rules taken out, to be put back in other ways.
struct Editable<'g> {
    game: &'g Game,
    rest: DocumentMut,
    rules: Vec<Table>,
}

impl<'g> Editable<'g> {
    fn of(game: &'g Game) -> Option<Self> {
        let mut rest: DocumentMut = game.source().text().parse().ok()?;
        let rules = rest.remove("rules")?.into_array_of_tables().ok()?;
        // Tables remember their place in the file, and would be printed in their old order.
        let unplaced = |rule: Table| rule.into_inline_table().into_table();
        Some(Self { game, rest, rules: rules.into_iter().map(unplaced).collect() })
    }

    fn name(&self, rule: usize) -> &str {
        self.game.rules()[rule].name()
    }

    fn with(&self, edit: impl FnOnce(&mut Vec<Table>)) -> String {
        let (mut file, mut rules) = (self.rest.clone(), self.rules.clone());
        edit(&mut rules);
        file.insert("rules", Item::ArrayOfTables(ArrayOfTables::from_iter(rules)));
        file.to_string()
    }

    fn reordered(&self) -> impl Iterator<Item = Mutation> {
        (1..self.rules.len().min(MAX_REORDERED)).map(|later| {
            let text = self.with(|rules| rules[..=later].rotate_right(1));
            (text, Vec::new(), RuleChange::Rules(format!("{} came first", self.name(later))))
        })
    }

    fn altered(&self) -> impl Iterator<Item = Mutation> {
        (0..self.rules.len()).flat_map(|rule| {
            let (name, chains) = (self.name(rule), self.game.rules()[rule].chain);
            let chained = self.with(|rules| rules[rule]["chain"] = value(!chains));
            let again = format!("the rules were {}tried again after {name}", if chains { "not " } else { "" });
            let dropped = self.with(|rules| drop(rules.remove(rule)));
            let forced = self.rules[rule].get("to").map(|to| {
                let switches = [("name", value("forced")), ("when", value("true")), ("before", value(true))];
                let always = Table::from_iter(switches.into_iter().chain([("to", to.clone())]));
                let text = self.with(|rules| *rules = vec![always]);
                (text, vec![Setting::new("overshoot", "win")], RuleChange::Forced(RuleId::new(rule), name.to_owned()))
            });
            let missed = RuleChange::Rules(format!("{name} did not apply"));
            [(chained, Vec::new(), RuleChange::Rules(again)), (dropped, Vec::new(), missed)].into_iter().chain(forced)
        })
    }
}
