//! A checked game. Nothing that holds one can meet an invalid rule.

use std::sync::OnceLock;

use super::action::Action;
use super::board::{Board, Occupied};
use super::context::Contexts;
use super::deck::Cards;
use super::dice::Detail;
use super::expr::Expr;
use super::fault::Place;
use super::file::Looks;
use super::ids::{ActionId, RuleId, Square};
use super::rule::Rule;
use super::setting::Setting;
use super::source::{Source, Span};
use super::state::{State, States};
use super::strategy::OwnStrategy;
use super::table::{Decision, MoveTable, Offer};
use super::template::Template;
use super::text::same_word;
use super::token_table::TokenTable;
use super::variable::Variable;
use super::wording::Line;

pub const MAX_PLAYERS: usize = 64;

/// The words of the prompt, which no action may take as its name.
pub(crate) const PROMPT_WORDS: [&str; 6] = ["help", "rules", "board", "hint", "save", "quit"];

/// A rules file that has been checked by trying every move.
///
/// ```
/// use dicerace::{Game, Setting, Source, Square};
///
/// let source = Source::new("short.toml", "[board]\ngoal = 20");
/// let game = Game::load(source, &[Setting::new("goal", 30)])?;
/// assert_eq!((game.name(), game.board().goal()), ("short", Square::new(30)));
/// # Ok::<(), dicerace::RulesError>(())
/// ```
#[derive(Debug)]
pub struct Game {
    pub(super) source: Source,
    pub(super) settings: Vec<Setting>,
    pub(super) name: String,
    pub(super) about: String,
    pub(super) looks: Looks,
    pub(super) players: usize,
    pub(super) board: Board,
    pub(super) goal_span: Span,
    pub(super) constants: Vec<(String, i64)>,
    pub(super) variables: Vec<Variable>,
    /// In ascending order.
    pub(super) safe: Vec<Square>,
    /// The condition that gave them, if they were not listed.
    pub(crate) safe_when: Option<Expr>,
    /// Likewise.
    pub(super) protected: Vec<Square>,
    pub(super) protected_when: Option<Expr>,
    pub(super) must: Option<Expr>,
    pub(super) cards: Cards,
    pub(super) strategies: Vec<OwnStrategy>,
    pub(super) contexts: Contexts,
    pub(super) beyond_lone_moves: Option<&'static str>,
    pub(super) token_table: TokenTable,
    pub(super) actions: Vec<Action>,
    pub(super) rules: Vec<Rule>,
    /// The ordinary rules, then the `before` rules.
    pub(super) rules_tried: [Vec<RuleId>; 2],
    /// One template for each [`Line`].
    pub(super) wording: Vec<Template>,
    pub(super) detail: Detail,
    /// By square, from the lowest; empty if no square holds.
    pub(super) holding: Vec<bool>,
    /// Likewise, and it may stop short: whether no ordinary rule matches any landing there.
    pub(super) plain: Vec<bool>,
    pub(super) states: States,
    pub(super) table: MoveTable,
    pub(super) has_path: OnceLock<Vec<bool>>,
}

impl Game {
    /// The name shown to people.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file's description of the game, which may be empty.
    pub fn about(&self) -> &str {
        &self.about
    }

    #[doc(hidden)]
    pub fn looks(&self) -> &Looks {
        &self.looks
    }

    /// The number of seats, unless told otherwise.
    pub fn players(&self) -> usize {
        self.players
    }

    /// The track.
    #[inline]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The file that it was loaded from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The settings that it was loaded with.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    /// The constants that are single numbers, in the order of the file, with settings applied.
    pub fn constants(&self) -> impl Iterator<Item = (&str, i64)> {
        self.constants.iter().map(|(name, value)| (name.as_str(), *value))
    }

    /// Each player's variables, in the order of the file.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The squares that tokens share whatever the board's [`Occupied`] says, in order.
    pub fn safe_squares(&self) -> &[Square] {
        &self.safe
    }

    /// The squares on which a rival blocks the mover unless they are safe, in order.
    pub fn protected_squares(&self) -> &[Square] {
        &self.protected
    }

    /// The file's own strategies.
    pub fn strategies(&self) -> &[OwnStrategy] {
        &self.strategies
    }

    /// Whether each seat has more than one token.
    #[inline]
    pub fn has_several_tokens(&self) -> bool {
        self.board.tokens > 1
    }

    /// Whether any action or rule draws from a deck.
    #[inline]
    pub fn has_decks(&self) -> bool {
        !self.cards.copies.is_empty()
    }

    /// The first key or name by which a move depends on more than one token's state, or tokens meet or win otherwise
    /// than on equal squares and the goal.
    #[inline]
    pub fn beyond_lone_moves(&self) -> Option<&'static str> {
        self.beyond_lone_moves
    }

    /// Whether even a lone player's game needs whole positions, because the move table does not hold all of it.
    #[doc(hidden)]
    pub fn needs_positions(&self) -> bool {
        self.has_several_tokens() || self.has_decks()
    }

    #[doc(hidden)]
    pub fn cards(&self) -> &Cards {
        &self.cards
    }

    #[doc(hidden)]
    pub fn must(&self) -> Option<&Expr> {
        self.must.as_ref()
    }

    /// The table that positions take their offers from.
    #[doc(hidden)]
    pub fn offer_table(&self) -> &MoveTable {
        if self.has_several_tokens() { &self.token_table.offers } else { &self.table }
    }

    /// The actions in menu order. There is at least one.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// The actions' ids in menu order.
    pub fn action_ids(&self) -> impl ExactSizeIterator<Item = ActionId> + Clone + use<> {
        (0..self.actions.len() as u32).map(ActionId)
    }

    /// One action.
    ///
    /// # Panics
    ///
    /// If the id comes from another game that has more actions.
    #[inline]
    pub fn action(&self, id: ActionId) -> &Action {
        &self.actions[id.index()]
    }

    /// The action with this name, in any letter case.
    pub fn action_named(&self, name: &str) -> Option<ActionId> {
        self.action_ids().find(|&id| same_word(self.action(id).name(), name))
    }

    /// The rules in the order of the file.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// One rule.
    ///
    /// # Panics
    ///
    /// If the id comes from another game that has more rules.
    #[inline]
    pub fn rule(&self, id: RuleId) -> &Rule {
        &self.rules[id.index()]
    }

    #[doc(hidden)]
    pub fn rule_ids(&self) -> impl Iterator<Item = RuleId> + use<> {
        (0..self.rules.len() as u32).map(RuleId)
    }

    #[inline]
    pub(super) fn rules_tried(&self, before: bool) -> &[RuleId] {
        &self.rules_tried[usize::from(before)]
    }

    /// Whether a landing on this square, which is not below the board, is known to match no ordinary rule.
    #[inline]
    #[doc(hidden)]
    pub fn is_plain(&self, square: Square) -> bool {
        square < self.board.goal && self.plain.get(self.board.index(square) as usize) == Some(&true)
    }

    /// The rule that makes this square special: the first that matches there whatever was thrown.
    #[doc(hidden)]
    pub fn rule_on(&self, square: Square) -> Option<RuleId> {
        self.rule_ids().find(|&id| self.board.can_move_from(square) && self.rule(id).belongs_to(square))
    }

    #[doc(hidden)]
    pub fn line(&self, line: Line) -> &Template {
        &self.wording[line as usize]
    }

    /// An action's entry in the menu: its own wording, or the game's.
    #[doc(hidden)]
    pub fn menu_line(&self, action: ActionId) -> &Template {
        self.action(action).menu.as_ref().unwrap_or(self.line(Line::MenuAction))
    }

    /// The line that tells an action's move: its own wording, or the game's.
    #[doc(hidden)]
    pub fn move_line(&self, action: ActionId) -> &Template {
        let action = self.action(action);
        action.says.as_ref().unwrap_or(self.line(if action.dice.is_fixed() { Line::Stepped } else { Line::Threw }))
    }

    /// How much of the single dice the rules read.
    #[doc(hidden)]
    pub fn detail(&self) -> Detail {
        self.detail
    }

    /// Where a rule is written, or else the goal.
    #[doc(hidden)]
    pub fn place_in_file(&self, rule: Option<RuleId>) -> Place {
        Place::new(&self.source, rule.map_or(&self.goal_span, |rule| &self.rule(rule).span))
    }

    #[doc(hidden)]
    pub fn table(&self) -> &MoveTable {
        &self.table
    }

    /// An action's part of the move table in a state, if it is offered there.
    #[doc(hidden)]
    pub fn offer_of(&self, state: State, action: ActionId) -> Option<Offer<'_>> {
        self.table.offers(state).find(|offer| offer.decision == Decision::Action(action))
    }

    /// Whether a player can ever have more than one thing to choose.
    #[doc(hidden)]
    pub fn has_choices(&self) -> bool {
        self.table.has_choices() || self.has_several_tokens()
    }

    /// Whether this square holds a lone token.
    #[inline]
    #[doc(hidden)]
    pub fn holds(&self, square: Square) -> bool {
        self.holding.get(self.board.index(square) as usize).copied().unwrap_or(false)
    }

    #[doc(hidden)]
    pub fn has_holds(&self) -> bool {
        !self.holding.is_empty()
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_safe(&self, square: Square) -> bool {
        self.safe.binary_search(&square).is_ok()
    }

    /// What happens when a move ends on a rival on this square.
    #[inline]
    #[doc(hidden)]
    pub fn occupied_on(&self, square: Square) -> Occupied {
        if self.holds(square) || self.is_safe(square) {
            Occupied::Share
        } else if self.protected.binary_search(&square).is_ok() {
            Occupied::Block
        } else {
            self.board.occupied
        }
    }
}
