//! Every key of a rules file: what the loader allows, what the page explains and what the schema describes.

use self::Shape::*;
use crate::rules::Looks;

/// What a key's value looks like.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Integer,
    Switch,
    Text,
    /// Text, or a bare `true` or `false`.
    Condition,
    /// A whole number, or an expression or a constant's name as text.
    Amount,
    Fraction,
    Dice,
    Overshoot,
    Occupied,
    Own,
    Swap,
    Concern,
    /// One of these words.
    Word(&'static [&'static str]),
    /// The lines of the dialogue, each as text.
    Wording,
    Either(&'static Shape, &'static Shape),
    List(&'static Shape),
    /// A table whose keys are the author's.
    Map(&'static Shape),
    Table(&'static Section),
}

#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    pub guide: Guide,
}

/// What an author needs to know of a key. The loader needs none of it.
#[derive(Debug)]
pub struct Guide {
    pub shape: Shape,
    pub help: &'static str,
    /// TOML that uses it.
    pub example: &'static str,
}

#[derive(Debug)]
pub struct Section {
    /// What stands between the brackets above its keys; nothing at the top of the file.
    pub heading: &'static str,
    pub required: &'static [&'static str],
    pub keys: &'static [Key],
}

impl Section {
    pub fn names(&self) -> Vec<&'static str> {
        self.keys.iter().map(|key| key.name).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.keys.iter().any(|key| key.name == name)
    }
}

macro_rules! keys {
    ($($name:literal: $shape:expr, $example:literal, $help:literal;)*) => {
        &[$(Key { name: $name, guide: Guide { shape: $shape, help: $help, example: $example } },)*]
    };
}

pub(super) const CONSTANT: Shape = Either(&Integer, &List(&Integer));

pub static SECTIONS: [&Section; 7] = [&TOP, &BOARD, &VARIABLE, &ACTION, &RULE, &STRATEGY, &LOOKS];

pub static TOP: Section = Section {
    heading: "",
    required: &["board"],
    keys: keys! {
        "format": Integer, "format = 1", "The version of the file format.";
        "name": Text, r#"name = "Puddles""#, "The game's name.";
        "about": Text, r#"about = "First to {goal} wins.""#, "A line about the game. `{goal}` and constants in braces are filled in.";
        "players": Integer, "players = 3", "The usual number of players, from 1 to 64.";
        "board": Table(&BOARD), "[board]\ngoal = 40", "The track: its ends, and what happens at the goal and between tokens.";
        "constants": Map(&CONSTANT), "[constants]\nsides = 6", "Named numbers, or lists of them, for rules and dice to use.";
        "variables": Map(&Table(&VARIABLE)), "[variables]\ncoins = { max = 5 }", "Numbers of which each player keeps their own.";
        "actions": List(&Table(&ACTION)), "[[actions]]\nname = \"roll\"\nmove = \"2d6\"", "What a player may do on a turn. Without any, they throw one die.";
        "rules": List(&Table(&RULE)), "[[rules]]\nname = \"nap\"\non = [7]\nskip = 1", "What happens on a landing. Only the first rule that fits applies.";
        "strategies": Map(&Table(&STRATEGY)), "[strategies.eager]\ntake = { roll = true }", "Ways to play of your own, for bots and for solving.";
        "looks": Table(&LOOKS), "[looks]\ntheme = \"jungle\"", "How the game is drawn and offered. It changes no move.";
        "text": Wording, "[text]\nwon = \"Hooray for {player}!\"", "Your own words for any line that the game says.";
    },
};

pub(crate) static BOARD: Section = Section {
    heading: "board",
    required: &["goal"],
    keys: keys! {
        "goal": Integer, "goal = 40", "The square that wins.";
        "start": Integer, "start = 1", "Where tokens begin: 0 unless you say.";
        "lowest": Integer, "lowest = -5", "No token goes below this square. It is the start unless you say.";
        "overshoot": Overshoot, r#"overshoot = "bounce""#, "Past the goal: `win` anyway, `stay` put, `bounce` back, or leave it to `rules`.";
        "occupied": Occupied, r#"occupied = "bump""#, "Ending on another token: `share` the square, `bump` it to the start, `swap` with it, or `block`, which sends the mover back.";
        "safe": Either(&List(&Amount), &Text), "safe = [8, 21]", "Squares that tokens always share: a list, or a condition on `square`.";
        "finish_round": Switch, "finish_round = true", "When a token reaches the goal, the later players still take their turns, and all who reach it tie.";
        "shared": List(&Amount), "shared = [5, 12]", "The first and last square that players have in common. The others are each player's own.";
        "ring": Amount, "ring = 52", "The shared squares lie on a ring of this many places, which each player joins at their own arm.";
        "arms": Amount, "arms = 4\nring = 52", "The evenly spaced places where players join the ring: `players` unless you say.";
        "protected": Either(&List(&Amount), &Text), "protected = [8]", "Squares on which a rival blocks the mover: a list, or a condition on `square`.";
        "capture_again": Condition, "capture_again = true", "A move that bumps a token earns another.";
        "tokens": Amount, "tokens = 1", "How many tokens each player has, up to 16.";
        "own": Own, r#"own = "block""#, "Ending on a token of your own: `share` the square, or `block` the move.";
        "wall": Amount, "wall = 2", "This many tokens of one rival on a square stop any move on to it or over it. 0 is no walls.";
        "home": Amount, "home = 37", "A player wins when all their tokens are here or beyond: the goal unless you say.";
        "must": Condition, r#"must = "captures > 0""#, "If some tokens' moves meet this, the player must make one of those.";
    },
};

pub(super) static VARIABLE: Section = Section {
    heading: "variables",
    required: &["max"],
    keys: keys! {
        "min": Amount, "min = -2", "Its least value: 0 unless you say.";
        "max": Amount, "max = 5", "Its greatest value.";
        "start": Amount, "start = 3", "Its first value: `min` unless you say.";
        "each_turn": Amount, "each_turn = 0", "The value that it takes as each of its owner's turns begins.";
        "about": Text, r#"about = "Count your coins.""#, "What it is, in your own words. Empty text hides it from players.";
    },
};

pub(super) static ACTION: Section = Section {
    heading: "actions",
    required: &["name", "move"],
    keys: keys! {
        "name": Text, r#"name = "hop""#, "What the action is called on its button.";
        "move": Dice, r#"move = "2d6""#, "How far it goes: a number, dice, a list of faces, or a table of faces and weights.";
        "when": Condition, r#"when = "square < 20""#, "It is offered only while this holds.";
        "to": Amount, r#"to = "from + 2 * move""#, "Where the throw takes the token, in place of `from + move`.";
        "set": Map(&Amount), r#"set = { coins = "coins - 1" }"#, "New values for the mover's variables.";
        "again": Condition, r#"again = "move == 6""#, "The player moves again if this holds.";
        "labels": Map(&Text), r#"labels = { 1 = "red", 2 = "blue" }"#, "Names to show in place of the numbers thrown.";
        "deck": Switch, "move = [1, 1, 2, 3]\ndeck = true", "Its faces are cards, which are not put back until all are drawn.";
        "menu": Text, r#"menu = "{number} to hop""#, "Its line in the terminal's menu.";
        "says": Text, r#"says = "{player} hops {move}.""#, "The line that tells its move.";
        "about": Text, r#"about = "hop as far as the die says""#, "What it does, to follow “On your turn,” in the printed rules.";
    },
};

pub(super) static RULE: Section = Section {
    heading: "rules",
    required: &["name"],
    keys: keys! {
        "name": Text, r#"name = "puddle""#, "What the rule is called, on the board and in play.";
        "when": Condition, r#"when = "square % 9 == 0""#, "It applies where this holds. It may read `square`, `from`, `move` and more.";
        "on": List(&Amount), "on = [5, 12]", "It applies on these squares.";
        "jumps": Map(&Amount), "jumps = { 4 = 14, 17 = 7 }", "Ladders and chutes, each from one square to another.";
        "actions": List(&Text), r#"actions = ["roll"]"#, "It applies only to moves made by these actions.";
        "chance": Fraction, r#"chance = "1/3""#, "It applies only this often.";
        "optional": Switch, "optional = true", "The player is asked, and may say no.";
        "roll": Dice, r#"roll = "d4""#, "Dice of the rule's own, which `to`, `set` and `says` read as `rolled`.";
        "labels": Map(&Text), r#"labels = { 1 = "sun", 2 = "rain" }"#, "Names for the throws of its `roll`.";
        "deck": Switch, "deck = true\nroll = [1, 1, 2]", "The faces of its `roll` are cards, which are not put back until all are drawn.";
        "to": Amount, r#"to = "square - 3""#, "Where the token goes: a square, or a sum.";
        "rival_to": Amount, r#"rival_to = "rival - 3""#, "Where the rival who is furthest ahead goes.";
        "set": Map(&Amount), r#"set = { coins = "coins + 1" }"#, "New values for the mover's variables.";
        "skip": Integer, "skip = 1", "Turns to miss.";
        "again": Switch, "again = true", "The player moves again.";
        "chain": Switch, "chain = true", "The rules are tried again where it puts the token.";
        "hold": Switch, "hold = true", "A token waits on these squares until another lands there.";
        "swap": Swap, r#"swap = "leader""#, "Change places with the `leader` or the `last`.";
        "lose": Switch, "lose = true", "The player is out of the game.";
        "before": Switch, "before = true", "It is about the throw, and is tried before the goal is judged.";
        "says": Text, r#"says = "Splash! {player} is wet.""#, "The line that is said when it applies.";
        "asks": Text, r#"asks = "Will {player} jump in?""#, "The question of an optional rule.";
        "about": Text, r#"about = "Wet socks: miss a turn.""#, "The rule in your own words, for the printed rules.";
        "icon": Text, r#"icon = "🐸""#, "One emoji, or one or two letters, for its squares.";
        "intended": Either(&List(&Concern), &Concern), r#"intended = ["overlap"]"#, "Warnings about this rule that are no mistake.";
    },
};

pub(super) static STRATEGY: Section = Section {
    heading: "strategies",
    required: &[],
    keys: keys! {
        "take": Map(&Condition), r#"take = { hold = "pot >= 20" }"#, "The first action on offer whose condition holds is taken, and else the first on offer.";
        "prefer": Amount, r#"prefer = "100 * captures + square""#, "The token's move with the highest value is made.";
    },
};

pub(super) static LOOKS: Section = Section {
    heading: "looks",
    required: &[],
    keys: keys! {
        "theme": Word(&Looks::THEMES), r#"theme = "jungle""#, "The board's colours: `plain`, `jungle`, `playground`, `pond`, `track`, `sweets`, `wood` or `clay`.";
        "up": Word(&Looks::UP), r#"up = "arrow""#, "A listed jump forward is drawn as a `ladder` or an `arrow`.";
        "down": Word(&Looks::DOWN), r#"down = "snake""#, "A listed jump back is drawn as a `chute`, a `snake` or an `arrow`.";
        "colours": List(&Word(&Looks::COLOURS)), r#"colours = ["red", "blue"]"#, "The colours of the squares in turn, from the one after the start.";
        "creatures": List(&Word(&Looks::CREATURES)), r#"creatures = ["tortoise", "hare"]"#, "The creature of each seat, whoever sits there.";
        "scores": Switch, "scores = true", "A player's square is a score, which the page shows as a bar.";
        "pot": Text, r#"pot = "coins""#, "The variable that holds points not yet banked.";
        "switches": Map(&Text), r#"switches = { walls = "Walls" }"#, "Constants that are 1 or 0, which the page offers as house rules under these labels.";
    },
};
