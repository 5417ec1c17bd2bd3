//! The further columns of a table of moves, which only games with more to a move than its squares have.

use dicerace_core::rules::{Game, Input, Move, Swap};

/// The columns that every table has.
pub const COLUMNS: [&str; 11] =
    ["from", "action", "move", "landed", "to", "rules", "off_board", "skip", "again", "low", "high"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtraColumn {
    Seat,
    /// Where the leading rival is as the move begins.
    Rival,
    /// The variable in this place, as the move begins.
    Before(usize),
    /// Whether each rule with a `chance` went on.
    Chance,
    Answer,
    Rolled,
    /// The variable in this place, as the move ends.
    After(usize),
    /// The rival that the move would swap with.
    Swap,
    /// Where a rule sends the leading rival.
    RivalTo,
    Out,
}

impl ExtraColumn {
    /// The columns that this game needs, in order.
    pub fn of(game: &Game) -> Vec<Self> {
        let (variables, rules) = (0..game.variables().len(), game.rules());
        let inputs = [
            rules.iter().any(|rule| rule.chance.is_some()).then_some(Self::Chance),
            rules.iter().any(|rule| rule.optional).then_some(Self::Answer),
            rules
                .iter()
                .any(|rule| rule.roll.as_ref().is_some_and(|roll| !roll.dice.is_fixed()))
                .then_some(Self::Rolled),
        ];
        let others = [(game.seat_kinds() > 1).then_some(Self::Seat), game.reads_rival().then_some(Self::Rival)];
        let before = others.into_iter().flatten().chain(variables.clone().map(Self::Before));
        let effects = [
            rules.iter().any(|rule| rule.swap.is_some()).then_some(Self::Swap),
            game.sends_rivals().then_some(Self::RivalTo),
            game.can_lose().then_some(Self::Out),
        ];
        let after = variables.map(Self::After).chain(effects.into_iter().flatten());
        before.chain(inputs.into_iter().flatten()).chain(after).collect()
    }

    /// Whether it says what comes of a move, and not which move it is.
    pub fn is_result(self) -> bool {
        matches!(self, Self::After(_) | Self::Swap | Self::RivalTo | Self::Out)
    }

    /// Whether this column is needed to show what comes of a move.
    pub(crate) fn is_changed_by(self, game: &Game, moved: &Move) -> bool {
        match self {
            Self::After(place) => moved.variables()[place] != game.values_of(moved.state())[place],
            Self::Swap => moved.outcome().swap.is_some(),
            Self::RivalTo => game.sends_to(moved.outcome()).is_some(),
            Self::Out => moved.lost(),
            _ => false,
        }
    }

    pub fn heading(self, game: &Game) -> String {
        const OTHERS: [&str; 6] = ["seat", "chance", "answer", "rolled", "swap", "out"];
        match self {
            Self::Seat => "seat".to_owned(),
            Self::Chance => "chance".to_owned(),
            Self::Answer => "answer".to_owned(),
            Self::Rolled => "rolled".to_owned(),
            Self::Swap => "swap".to_owned(),
            Self::Rival => "rival".to_owned(),
            Self::RivalTo => "rival_to".to_owned(),
            Self::Out => "out".to_owned(),
            Self::After(place) => format!("new_{}", game.variables()[place].name()),
            Self::Before(place) => {
                let name = game.variables()[place].name();
                let is_taken = COLUMNS.iter().chain(&OTHERS).any(|column| column.eq_ignore_ascii_case(name))
                    || (game.sends_rivals() && name.eq_ignore_ascii_case("rival_to"))
                    || name.starts_with("new_")
                    || name.starts_with("old_");
                if is_taken { format!("old_{name}") } else { name.to_owned() }
            }
        }
    }

    /// Whether a program may write this. One that resets a variable as a turn ends, and not as the next begins, is right too.
    pub fn accepts(self, game: &Game, moved: &Move, cell: &str) -> bool {
        cell == self.cell(game, moved)
            || match self {
                Self::After(place) if !moved.again() && game.variables()[place].each_turn.is_some() => {
                    moved.outcome().next.state().is_none_or(|next| game.values_of(next)[place].to_string() == cell)
                }
                // A harness may well print the rival's square whether or not it has changed.
                Self::RivalTo if game.reads_rival() && game.sends_to(moved.outcome()).is_none() => {
                    moved.won() || cell == Self::Rival.cell(game, moved)
                }
                _ => false,
            }
    }

    pub fn cell(self, game: &Game, moved: &Move) -> String {
        let word = |yes| if yes { "yes" } else { "no" }.to_owned();
        let of_input = |input: &Input| match (self, *input) {
            (Self::Chance, Input::Chance(yes)) | (Self::Answer, Input::Answer(yes)) => Some(word(yes)),
            (Self::Rolled, Input::Rolled(total)) => Some(total.to_string()),
            _ => None,
        };
        match self {
            Self::Seat => game.seat_of(moved.state()).number().to_string(),
            Self::Before(place) => game.values_of(moved.state())[place].to_string(),
            Self::After(place) => moved.variables()[place].to_string(),
            Self::Swap => match moved.outcome().swap {
                Some(Swap::Leader) => "leader".to_owned(),
                Some(Swap::Last) => "last".to_owned(),
                None => String::new(),
            },
            Self::Rival => game.rival_in(moved.state()).to_string(),
            Self::RivalTo => game.sends_to(moved.outcome()).map_or(String::new(), |square| square.to_string()),
            Self::Out => moved.lost().to_string(),
            Self::Chance | Self::Answer | Self::Rolled => {
                moved.inputs().iter().filter_map(of_input).collect::<Vec<_>>().join(" then ")
            }
        }
    }
}
