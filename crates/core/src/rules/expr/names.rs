//! The names that an expression can use.

use std::collections::BTreeMap;
use std::sync::Arc;

/// Whole numbers, for `in`, `next` and `item`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List {
    /// The constant's, unless the list is written in place.
    pub name: Option<String>,
    /// In ascending order, each once.
    pub items: Vec<i64>,
    pub written: Vec<i64>,
}

impl List {
    pub fn new(name: Option<&str>, written: Vec<i64>) -> Arc<Self> {
        let mut items = written.clone();
        items.sort_unstable();
        items.dedup();
        Arc::new(Self { name: name.map(str::to_owned), items, written })
    }
}

/// What one of a file's own names stands for.
#[derive(Clone, Debug)]
pub(crate) enum Meaning {
    /// A constant, or `start`, `goal` or `lowest`.
    Number(i64),
    List(Arc<List>),
    /// With its place among the game's variables.
    Variable(usize),
}

/// A file's own names. They are looked up first, so that a word added later never changes an old file.
#[derive(Clone, Debug, Default)]
pub struct Names(BTreeMap<String, Meaning>);

impl Names {
    pub fn insert(&mut self, name: &str, meaning: Meaning) {
        self.0.insert(name.to_owned(), meaning);
    }

    pub fn get(&self, name: &str) -> Option<&Meaning> {
        self.0.get(name)
    }

    pub fn number(&self, name: &str) -> Option<i64> {
        if let Some(&Meaning::Number(number)) = self.get(name) { Some(number) } else { None }
    }

    /// Some of the names whose meaning is `wanted`, to suggest.
    pub fn some(&self, wanted: impl Fn(&Meaning) -> bool) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(_, meaning)| wanted(meaning)).map(|(name, _)| name.as_str()).take(100)
    }

    pub fn some_numbers(&self) -> Vec<&str> {
        self.some(|meaning| matches!(meaning, Meaning::Number(_))).collect()
    }
}

/// A built-in name, whose value changes from move to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltIn {
    Square,
    From,
    Move,
    Low,
    High,
    Doubles,
    Direction,
    Seat,
    Rolled,
    Rival,
    Waiting,
    Finished,
    Captures,
}

pub(super) const BUILT_IN_NAMES: [(&str, BuiltIn); 13] = [
    ("square", BuiltIn::Square),
    ("from", BuiltIn::From),
    ("move", BuiltIn::Move),
    ("low", BuiltIn::Low),
    ("high", BuiltIn::High),
    ("doubles", BuiltIn::Doubles),
    ("direction", BuiltIn::Direction),
    ("seat", BuiltIn::Seat),
    ("rolled", BuiltIn::Rolled),
    ("rival", BuiltIn::Rival),
    ("waiting", BuiltIn::Waiting),
    ("finished", BuiltIn::Finished),
    ("captures", BuiltIn::Captures),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Abs,
    Min,
    Max,
    IsPrime,
    DigitSum,
    If,
}

pub(super) const FUNCTIONS: [(&str, Function); 6] = [
    ("abs", Function::Abs),
    ("min", Function::Min),
    ("max", Function::Max),
    ("is_prime", Function::IsPrime),
    ("digit_sum", Function::DigitSum),
    ("if", Function::If),
];

pub(super) const KEYWORDS: [&str; 5] = ["true", "false", "and", "or", "not"];

/// Words that came after the first release, and so yield to a file's own use of them.
const LATER_WORDS: [&str; 7] = ["seat", "rolled", "if", "rival", "waiting", "finished", "captures"];

/// Whether no constant or variable may have this name.
pub(crate) fn is_reserved(word: &str) -> bool {
    let names = BUILT_IN_NAMES.iter().map(|(name, _)| name).chain(FUNCTIONS.iter().map(|(name, _)| name));
    names.chain(&KEYWORDS).any(|name| *name == word) && !LATER_WORDS.contains(&word)
}

/// A set of the things that vary: one bit for each [`BuiltIn`], and one for all the variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reads(u32);

impl Reads {
    pub const NOTHING: Self = Self(0);
    pub const VARIABLES: Self = Self(1 << BUILT_IN_NAMES.len());
    /// All but `rolled` and `captures`.
    pub const MOVE: Self = Self(!Self::NOTHING.and(BuiltIn::Rolled).and(BuiltIn::Captures).0);
    /// What is known of a seat before it throws, wherever its tokens are.
    const SEAT: Self =
        Self::VARIABLES.and(BuiltIn::Seat).and(BuiltIn::Rival).and(BuiltIn::Waiting).and(BuiltIn::Finished);

    pub const fn and(self, name: BuiltIn) -> Self {
        Self(self.0 | 1 << name as u32)
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    pub fn has(self, name: BuiltIn) -> bool {
        Self::NOTHING.and(name).is_within(self)
    }
}

/// What an expression may read where it stands, and the advice for one that reads more.
#[derive(Clone, Copy, Debug)]
pub struct ExprContext {
    pub(super) allows: Reads,
    pub(super) help: &'static str,
}

impl ExprContext {
    pub const RANGE: Self = Self { allows: Reads::NOTHING, help: "`min` and `max` may read only constants" };
    pub const BOARD: Self = Self { allows: Reads::NOTHING, help: "this key of the board may read only constants" };
    pub const START: Self =
        Self { allows: Reads::NOTHING.and(BuiltIn::Seat), help: "`start` may read only constants and `seat`" };
    pub const SAFE: Self = Self {
        allows: Reads::NOTHING.and(BuiltIn::Square),
        help: "`safe` and `protected` may read only `square` and constants",
    };
    pub const EACH_TURN_OF_TOKENS: Self = Self {
        allows: Reads::NOTHING.and(BuiltIn::Seat),
        help: "with several tokens, `each_turn` may read only `seat` and constants",
    };
    pub const MENU_OF_TOKENS: Self = Self {
        allows: Reads::SEAT,
        help: "with several tokens, an action is chosen before the throw and the token, so this may read only \
               `waiting`, `finished`, `seat`, variables and constants",
    };
    pub const TOKEN_MOVE: Self = Self { allows: Reads::MOVE.and(BuiltIn::Captures), ..Self::MOVE };
    pub const EACH_TURN: Self = Self {
        allows: Reads::NOTHING.and(BuiltIn::Square).and(BuiltIn::Seat),
        help: "`each_turn` may read only `square`, `seat` and constants",
    };
    pub const MENU: Self = Self {
        allows: Reads::SEAT.and(BuiltIn::Square).and(BuiltIn::From),
        help: "an action is offered before anything is thrown, so its `when` may read only `square`, `from`, `seat`, \
               `rival`, variables and constants",
    };
    pub const MOVE: Self =
        Self { allows: Reads::MOVE, help: "`rolled` is for the `to` and `set` of a rule that has a `roll`" };
    pub const AFTER_ROLL: Self = Self { allows: Reads::MOVE.and(BuiltIn::Rolled), help: "" };
}
