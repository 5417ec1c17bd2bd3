//! The kinds of part that an assignment can ask for, and the games that each suits.

use std::collections::BTreeSet;

use dicerace_core::rules::text::{grouped, quoted};
use dicerace_core::rules::{Detail, Game, Move, Occupied, Square, Throw};

use super::amounts::amounts;
use crate::Language;
use crate::language::snake_case;
use crate::positions::{changes_turns, swaps};

/// Each move is a call, and each changed constant makes them all again.
const MAX_MOVES: usize = 50_000;
/// A die is judged face by face.
const MAX_FACES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Roll,
    Move,
    Program,
    Uses,
    Class,
    Location,
    MoveBy,
    MoveAtRandom,
    NextMove,
    WholeGame,
    Constants,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub kind: Kind,
    /// The class or module, and the function or method in it. Either is empty where the part has none.
    pub owner: String,
    pub member: String,
    pub marks: f64,
}

impl Kind {
    pub const ALL: [(&str, Self); 11] = [
        ("roll", Self::Roll),
        ("move", Self::Move),
        ("program", Self::Program),
        ("uses", Self::Uses),
        ("class", Self::Class),
        ("location", Self::Location),
        ("move_by", Self::MoveBy),
        ("move_at_random", Self::MoveAtRandom),
        ("next_move", Self::NextMove),
        ("whole_game", Self::WholeGame),
        ("constants", Self::Constants),
    ];

    /// Its key in the file, which also begins the names of its checks.
    pub fn key(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    pub fn is_function(self) -> bool {
        matches!(self, Self::Roll | Self::Move)
    }

    pub fn is_method(self) -> bool {
        matches!(self, Self::Location | Self::MoveBy | Self::MoveAtRandom | Self::NextMove | Self::WholeGame)
    }

    pub fn parameters(self) -> &'static [&'static str] {
        match self {
            Self::Move => &["position", "movement"],
            Self::Class => &["players"],
            Self::Location | Self::MoveAtRandom => &["player"],
            Self::MoveBy => &["player", "spaces"],
            _ => &[],
        }
    }

    /// Whether a call gives a number.
    pub fn has_result(self) -> bool {
        matches!(self, Self::Roll | Self::Move | Self::Location)
    }

    /// Why a game has no such part, if it has none.
    pub(super) fn unfitness(self, game: &Game) -> Option<String> {
        let is_own_way = |moved: Move| changes_turns(game, &moved) || swaps(&moved);
        let has_rivals = || game.board().occupied() != Occupied::Share || game.board().finishes_round();
        match self {
            Self::Program | Self::Uses => None,
            _ if game.beyond_lone_moves().is_some() => Some("it has several tokens, rivals or a deck".to_owned()),
            Self::Roll if die_of(game).is_empty() => {
                Some(format!("it has no one kind of die, of up to {MAX_FACES} faces"))
            }
            Self::Roll => None,
            _ if game.table().len() > MAX_MOVES => {
                Some(format!("it has more than the limit of {} moves", grouped(MAX_MOVES as u64)))
            }
            _ if !has_simple_moves(game) => Some("its moves depend on more than a square and a number".to_owned()),
            Self::Move => None,
            Self::Constants => amounts(game).is_empty().then(|| "no constant changes its moves".to_owned()),
            _ if game.actions().len() > 1 => Some("its players have a choice of actions".to_owned()),
            _ if has_rivals() || game.moves().any(is_own_way) => {
                Some("its tokens meet, or its players do not simply take turns".to_owned())
            }
            _ => (!(2..=MAX_FACES).contains(&totals(game).len()))
                .then(|| format!("its dice do not have from 2 to {MAX_FACES} throws")),
        }
    }
}

/// Whether a square and a number settle every move.
fn has_simple_moves(game: &Game) -> bool {
    let is_as_any = |moved: Move| {
        move_of(game, moved.from().number(), moved.throw().total()).is_some_and(|first| first.to() == moved.to())
    };
    game.variables().is_empty()
        && game.seat_kinds() == 1
        && game.detail() == Detail::Total
        && game.rules().iter().all(|rule| rule.is_certain() && rule.roll.is_none())
        && game.moves().all(is_as_any)
}

/// Every number that a token can move by.
pub(crate) fn totals(game: &Game) -> BTreeSet<i64> {
    game.actions().iter().flat_map(|action| action.throws()).map(|throw| throw.total()).collect()
}

/// The move by the first action that can make this total.
pub(crate) fn move_of(game: &Game, from: i64, total: i64) -> Option<Move> {
    let actions = game.action_ids().filter(|&action| game.action(action).dice.can_make(total));
    actions.into_iter().find_map(|action| game.resolve(Square::new(from), action, Throw::of(total)).ok())
}

/// The faces of the game's die, each with its chance. It is empty unless there is one kind of die.
pub(crate) fn die_of(game: &Game) -> Vec<(i64, f64)> {
    let mut thrown = game.actions().iter().filter(|action| action.throws().len() > 1);
    let (Some(action), None) = (thrown.next(), thrown.next()) else { return Vec::new() };
    let faces: Vec<(i64, f64)> = match action.dice.single_dice() {
        Some((dice, _)) if dice.iter().any(|&sides| sides != dice[0] || sides > MAX_FACES as i64) => Vec::new(),
        Some((dice, _)) => (1..=dice[0]).map(|face| (face, 1.0 / dice[0] as f64)).collect(),
        None => {
            let chance = |throw: &Throw| throw.weight() as f64 / action.total_weight() as f64;
            action.throws().iter().map(|throw| (throw.total(), chance(throw))).collect()
        }
    };
    if faces.len() <= MAX_FACES { faces } else { Vec::new() }
}

impl Part {
    /// The name of its function or method, as is usual in a language.
    pub fn member_in(&self, language: Language) -> String {
        if language == Language::Python { snake_case(&self.member) } else { self.member.clone() }
    }

    /// The file that it would be written in.
    pub fn file_in(&self, language: Language) -> String {
        match language {
            Language::Java => format!("{}.java", self.owner),
            Language::Python => format!("{}.py", snake_case(&self.owner)),
            Language::JavaScript => format!("{}.js", snake_case(&self.owner)),
            Language::C | Language::Rust => format!("{}.c", snake_case(&self.owner)),
        }
    }

    /// What a report calls it.
    pub fn title(&self, language: Language) -> String {
        match (self.kind, language) {
            (Kind::Uses, _) => "using the functions".to_owned(),
            (Kind::Constants, _) => "named constants".to_owned(),
            (Kind::Class, _) => format!("class {}", self.owner),
            (Kind::Program, _) if self.owner.is_empty() || language == Language::C => "the program".to_owned(),
            (kind, _) if kind.is_method() => format!("{}({})", self.member_in(language), kind.parameters().join(", ")),
            (_, Language::Java) => format!("{}.{}", self.owner, self.member),
            (Kind::Program, _) => self.file_in(language),
            _ => format!("{}({})", self.member_in(language), self.kind.parameters().join(", ")),
        }
    }

    /// Its first line, as a student would write it.
    pub fn signature(&self, language: Language) -> String {
        let (name, parameters) = (self.member_in(language), self.kind.parameters());
        let typed = parameters.iter().map(|parameter| format!("int {parameter}")).collect::<Vec<_>>().join(", ");
        let result = if self.kind.has_result() { "int" } else { "void" };
        let with_self = [&["self"], parameters].concat().join(", ");
        match (language, self.kind) {
            (Language::Java, Kind::Program) => "public static void main(String[] args)".to_owned(),
            (Language::Java, Kind::Class) => format!("public {}({typed})", self.owner),
            (Language::Java, kind) if kind.is_function() => format!("public static {result} {name}({typed})"),
            (Language::Java, _) => format!("public {result} {name}({typed})"),
            (Language::Python, Kind::Class) => format!("def __init__({with_self})"),
            (Language::Python, kind) if kind.is_method() => format!("def {name}({with_self})"),
            (Language::Python, _) => format!("def {name}({})", parameters.join(", ")),
            (Language::JavaScript, _) => format!("export function {name}({})", parameters.join(", ")),
            (Language::C | Language::Rust, _) => {
                format!("int {name}({})", if typed.is_empty() { "void" } else { &typed })
            }
        }
    }

    /// "`def roll()` in `utils.py`".
    pub fn described(&self, language: Language) -> String {
        let (signature, file) = (quoted_whole(&self.signature(language)), quoted(&self.file_in(language)));
        match (language, self.kind) {
            (_, Kind::Uses | Kind::Constants) => self.title(language),
            (_, Kind::Program) if self.owner.is_empty() || language == Language::C => "a program".to_owned(),
            (Language::Python | Language::JavaScript, Kind::Program) => format!("a program that starts in {file}"),
            (Language::C, _) => signature,
            (_, Kind::Class) => format!("class {}, with {signature}", quoted(&self.owner)),
            (Language::Java, _) => format!("{signature} in class {}", quoted(&self.owner)),
            (_, kind) if kind.is_method() => format!("{signature} in class {}", quoted(&self.owner)),
            _ => format!("{signature} in {file}"),
        }
    }
}

/// Names are checked to be plain, and a signature must not be cut short.
fn quoted_whole(text: &str) -> String {
    format!("`{text}`")
}
