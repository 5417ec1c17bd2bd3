//! The lines of the dialogue: their keys under `[text]`, their placeholders and their neutral English.

use super::template::Field::{self, *};

const GAME: &[Field] = &[Game];
const SEAT: &[Field] = &[Game, Player, Square];
const CHOICE: &[Field] = &[Game, Player, Square, Action, Number, Notation];
const MOVE: &[Field] = &[Game, Player, Action, From, Move, Throw, Landed, To, Distance];
const HOP: &[Field] = &[Game, Player, From, Move, Square, To, Spaces];
const RULE: &[Field] = &[Game, Player, Rule, From, Move, Square, To, Spaces, Turns];
const ROLLED: &[Field] = &[Game, Player, Rule, From, Move, Square, To, Spaces, Turns, Rolled];
const QUESTION: &[Field] = &[Game, Player, Rule, From, Move, Square];
const ANSWER: &[Field] = &[Game, Player, Rule, Square, Answer];
const VALUES: &[Field] = &[Game, Player, Square, Variables];
const MEETING: &[Field] = &[Game, Player, Rival, Square, To];
const WAIT: &[Field] = &[Game, Player, Square, Turns];
const TOKEN: &[Field] = &[Game, Player, Number, From, To];
const THROWN: &[Field] = &[Game, Player, Action, Move, Throw];
const PLACE: &[Field] = &[Game, Player, Number];
const TIE: &[Field] = &[Game, Winners];
const LENGTH: &[Field] = &[Game, Turns];

macro_rules! lines {
    ($($line:ident $key:literal $fields:ident $english:literal,)*) => {
        /// A line of the dialogue that a rules file may reword.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Line {
            $($line,)*
        }

        impl Line {
            pub const ALL: &[Self] = &[$(Self::$line,)*];

            pub fn key(self) -> &'static str {
                match self { $(Self::$line => $key,)* }
            }

            pub fn fields(self) -> &'static [Field] {
                match self { $(Self::$line => $fields,)* }
            }

            pub fn english(self) -> &'static str {
                match self { $(Self::$line => $english,)* }
            }
        }
    };
}

lines! {
    Intro "intro" GAME "{game}: race to square {goal}!",
    Position "position" SEAT "It is {player}'s turn, on square {square}.",
    Prompt "prompt" SEAT "What will you do?",
    MenuQuit "menu_quit" GAME "0 to quit",
    MenuAction "menu_action" CHOICE "{number} to {action}",
    OnlyAction "only_action" CHOICE "{player}, press Enter to {action} (or type help).",
    NotUnderstood "not_understood" GAME "Sorry, that is not a choice. Type help to see them all.",
    AskDice "ask_dice" CHOICE "Throw {notation} for {player} and type the total.",
    BotChose "bot_chose" CHOICE "{player} chooses to {action}.",
    Threw "threw" MOVE "{player} throws {throw} and moves from {from} to {landed}.",
    Stepped "stepped" MOVE "{player} moves from {from} to {landed}.",
    ThrewOnly "threw_only" MOVE "{player} throws {throw}.",
    Stood "stood" MOVE "{player} stays on {from}.",
    Question "question" QUESTION "{rule}! Does {player} take it, yes or no?",
    BotAnswered "bot_answered" ANSWER "{rule}! {player} says {answer}.",
    Spared "spared" QUESTION "{rule}? Not this time.",
    RuleThrew "rule_threw" ROLLED "{rule}! {player} gets {rolled}, and is now on {to}.",
    RuleForward "rule_forward" RULE "{rule}! {player} goes forward to {to}.",
    RuleBack "rule_back" RULE "{rule}! {player} goes back to {to}.",
    RuleStay "rule_stay" RULE "{rule}!",
    Bounce "bounce" HOP "Too far! {player} bounces back to {to}.",
    Stay "stay" HOP "Too far! {player} stays on {to}.",
    Lowest "lowest" HOP "The board ends here, so {player} stops on {to}.",
    Bump "bump" MEETING "{player} bumps {rival} back to {to}.",
    Swap "swap" MEETING "{player} swaps places with {rival}, who goes to {to}.",
    Block "block" MEETING "{rival} is in the way on {square}, so {player} goes back to {to}.",
    Free "free" MEETING "{player} sets {rival} free.",
    Hold "hold" SEAT "{player} must wait on {square} until another player lands there.",
    SkipOne "skip_one" WAIT "{player} will miss a turn.",
    SkipMany "skip_many" WAIT "{player} will miss {turns} turns.",
    Values "variables" VALUES "{player} now has {variables}.",
    Out "out" SEAT "{player} is out of the game.",
    Again "again" SEAT "{player} moves again!",
    Missed "missed" SEAT "{player} misses this turn.",
    Held "held" SEAT "{player} is still waiting on {square}.",
    Finished "finished" SEAT "{player} is at the goal, and the round is played out.",
    Won "won" SEAT "{player} wins!",
    Tied "tied" TIE "It is a tie between {winners}!",
    AllHeld "all_held" GAME "Nobody wins: every player is stuck, and no one is left to set them free.",
    AllOut "all_out" GAME "Nobody wins: no player is left in the race.",
    NoPath "no_path" GAME "Nobody wins: no player can reach square {goal} from here.",
    GaveUp "gave_up" LENGTH "Nobody has won after {turns} turns, so the game stops here.",
    Bye "bye" GAME "Thanks for playing!",
    Tokens "tokens" SEAT "It is {player}'s turn, with tokens on {square}.",
    ChooseToken "choose_token" THROWN "{player} throws {throw}. Which token moves?",
    MenuToken "menu_token" TOKEN "{number} to move the token on {from} to {to}",
    NoMove "no_move" THROWN "{player} throws {throw}, and no token can move.",
    TokenHome "token_home" SEAT "{player} brings a token home.",
    Sent "sent" MEETING "{player} sends {rival} to square {to}.",
    Shuffled "shuffled" GAME "That was the last card, so the deck is shuffled.",
    Placed "placed" PLACE "{player} finishes in place {number}.",
}

impl Line {
    /// The line whose rewording serves for this one too, unless the file rewords both.
    pub(super) fn more_general(self) -> Self {
        match self {
            Self::ThrewOnly => Self::Threw,
            Self::Stood => Self::Stepped,
            other => other,
        }
    }
}
