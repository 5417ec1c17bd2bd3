//! A checked game. Nothing that holds one can meet an invalid rule.
//!
//! This file has what the rules file says, and `states.rs` has what a token's states stand for.

mod states;

use std::sync::OnceLock;

use super::text::same_word;
use super::{
    Action, ActionId, Board, Cards, Contexts, Decision, Detail, Expr, Line, Looks, MoveTable, Occupied, Offer,
    OwnStrategy, Part, Place, Rule, RuleId, Setting, Source, Span, Square, State, States, Template, TokenTable,
    Variable,
};

pub const MAX_PLAYERS: usize = 64;

/// A rules file that has been checked by trying every move.
///
/// ```
/// use dicerace::{Game, Setting, Source};
///
/// let source = Source::new("short.toml", "[board]\ngoal = 20");
/// let game = Game::load(source, &[Setting::new("goal", 30)])?;
/// assert_eq!((game.name(), game.players()), ("short", 1));
/// # Ok::<(), dicerace::RulesError>(())
/// ```
#[derive(Debug)]
pub struct Game {
    pub(crate) source: Source,
    pub(crate) settings: Vec<Setting>,
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) looks: Looks,
    pub(crate) players: usize,
    pub(crate) board: Board,
    pub(crate) goal_span: Span,
    pub(crate) constants: Vec<(String, i64)>,
    pub(crate) variables: Vec<Variable>,
    /// In ascending order.
    pub(crate) safe: Vec<Square>,
    /// The condition that gave them, if they were not listed.
    pub(crate) safe_when: Option<Expr>,
    /// These two are kept as the safe squares are.
    pub(crate) protected: Vec<Square>,
    pub(crate) protected_when: Option<Expr>,
    pub(crate) must: Option<Expr>,
    pub(crate) cards: Cards,
    pub(crate) strategies: Vec<OwnStrategy>,
    pub(crate) contexts: Contexts,
    pub(crate) beyond_lone_moves: Option<&'static str>,
    pub(crate) token_table: TokenTable,
    pub(crate) actions: Vec<Action>,
    pub(crate) rules: Vec<Rule>,
    /// The ordinary rules, then the `before` rules. Index it by `usize::from(before)`.
    pub(crate) rules_tried: [Vec<RuleId>; 2],
    /// One template for each [`Line`].
    pub(crate) wording: Vec<Template>,
    pub(crate) detail: Detail,
    /// By square, from the lowest; empty if no square holds.
    pub(crate) holding: Vec<bool>,
    /// By square, from the lowest, and perhaps not to the end: whether no ordinary rule matches any landing there.
    pub(crate) plain: Vec<bool>,
    pub(crate) states: States,
    pub(crate) table: MoveTable,
    pub(crate) has_path: OnceLock<Vec<bool>>,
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

    /// The number of seats, unless told otherwise.
    pub fn players(&self) -> usize {
        self.players
    }

    /// Each player's variables, in the order of the file.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The action with this name, in any letter case.
    pub fn action_named(&self, name: &str) -> Option<ActionId> {
        self.action_ids().find(|&id| same_word(self.action(id).name(), name))
    }

    /// One action. The id must come from this game.
    #[inline]
    pub fn action(&self, id: ActionId) -> &Action {
        &self.actions[id.index()]
    }

    /// One rule. The id must come from this game.
    #[inline]
    pub fn rule(&self, id: RuleId) -> &Rule {
        &self.rules[id.index()]
    }
}

#[doc(hidden)]
impl Game {
    pub fn looks(&self) -> &Looks {
        &self.looks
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
    pub fn needs_positions(&self) -> bool {
        self.has_several_tokens() || self.has_decks()
    }

    pub fn cards(&self) -> &Cards {
        &self.cards
    }

    pub fn must(&self) -> Option<&Expr> {
        self.must.as_ref()
    }

    /// The table that positions take their offers from.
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

    /// The rules in the order of the file.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    pub fn rule_ids(&self) -> impl Iterator<Item = RuleId> + use<> {
        (0..self.rules.len() as u32).map(RuleId)
    }

    /// Each listed jump, and each rule that lists none, in the order of the file.
    pub fn parts(&self) -> impl Iterator<Item = Part> {
        self.rule_ids().flat_map(|rule| {
            let jumps = self.rule(rule).jumps.as_ref();
            let listed = jumps.into_iter().flatten().copied().map(Some);
            listed.chain(jumps.is_none().then_some(None)).map(move |jump| Part { rule, jump })
        })
    }

    /// Whether a landing on this square, which is not below the board, is known to match no ordinary rule.
    #[inline]
    pub fn is_plain(&self, square: Square) -> bool {
        square < self.board.goal && self.plain.get(self.board.index(square) as usize) == Some(&true)
    }

    /// The rule that makes this square special: the first that matches there whatever was thrown.
    pub fn rule_on(&self, square: Square) -> Option<RuleId> {
        self.rule_ids().find(|&id| self.board.can_move_from(square) && self.rule(id).belongs_to(square))
    }

    pub fn line(&self, line: Line) -> &Template {
        &self.wording[line as usize]
    }

    /// An action's entry in the menu: its own wording, or the game's.
    pub fn menu_line(&self, action: ActionId) -> &Template {
        self.action(action).menu.as_ref().unwrap_or(self.line(Line::MenuAction))
    }

    /// The line that tells an action's move: its own wording, or the game's.
    pub fn move_line(&self, action: ActionId) -> &Template {
        let action = self.action(action);
        action.says.as_ref().unwrap_or(self.line(if action.dice.is_fixed() { Line::Stepped } else { Line::Threw }))
    }

    /// How much of the single dice the rules read.
    pub fn detail(&self) -> Detail {
        self.detail
    }

    /// Where a rule is written, or else the goal.
    pub fn place_in_file(&self, rule: Option<RuleId>) -> Place {
        Place::new(&self.source, rule.map_or(&self.goal_span, |rule| &self.rule(rule).span))
    }

    pub fn table(&self) -> &MoveTable {
        &self.table
    }

    /// An action's part of the move table in a state, if it is offered there.
    pub fn offer_of(&self, state: State, action: ActionId) -> Option<Offer<'_>> {
        self.table.offers(state).find(|offer| offer.decision == Decision::Action(action))
    }

    /// Whether a player can ever have more than one thing to choose.
    pub fn has_choices(&self) -> bool {
        self.table.has_choices() || self.has_several_tokens()
    }

    /// Whether this square holds a lone token.
    #[inline]
    pub fn holds(&self, square: Square) -> bool {
        self.holding.get(self.board.index(square) as usize).copied().unwrap_or(false)
    }

    pub fn has_holds(&self) -> bool {
        !self.holding.is_empty()
    }

    #[inline]
    pub fn is_safe(&self, square: Square) -> bool {
        self.safe.binary_search(&square).is_ok()
    }

    /// Whether a token on this square can ever be captured.
    pub fn is_exposed(&self, square: Square) -> bool {
        self.board.is_shared(square)
            && self.board.is_meeting_square(square)
            && self.occupied_on(square) == Occupied::Bump
    }

    /// What happens when a move ends on a rival on this square.
    #[inline]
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
