//! Programs that draw cards, which are read from what they print.

use crate::fake::{Console, FakeProgram};
use crate::student::{Graded, grade};

const RULES: &str = "players = 2\n[board]\ngoal = 40\n\
                     [[actions]]\nname = 'draw'\nmove = { 1 = 4, 2 = 3, 3 = 2, 6 = 1 }\ndeck = true\n\
                     [[rules]]\nname = 'luck'\nwhen = 'square % 7 == 0'\nroll = [-3, 1, 2, 2]\ndeck = true\n\
                     to = 'square + rolled'";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Slip {
    None,
    PutsCardsBack,
    PutsLuckBack,
    NeverShuffles,
    LeavesTheTop,
    LacksTheSix,
    IgnoresLuck,
}

struct Pile {
    whole: Vec<i64>,
    left: Vec<i64>,
    /// How many of its cards are shuffled.
    shuffled: usize,
    is_put_back: bool,
}

impl Pile {
    fn draw(&mut self, console: &Console) -> i64 {
        if self.left.is_empty() || self.is_put_back {
            self.left = self.whole.clone();
            for last in (1..self.shuffled).rev() {
                self.left.swap(last, console.draw(last as u32 + 1) as usize);
            }
        }
        self.left.pop().unwrap()
    }
}

fn graded(slip: Slip) -> Graded {
    let program = FakeProgram::new(move |console, _, _| {
        let pile = |whole, shuffled, is_put_back| Pile { whole, left: Vec::new(), shuffled, is_put_back };
        let cards = vec![1, 1, 1, 1, 2, 2, 2, 3, 3, if slip == Slip::LacksTheSix { 3 } else { 6 }];
        let shuffled = match slip {
            Slip::NeverShuffles => 0,
            Slip::LeavesTheTop => 8,
            _ => 10,
        };
        let mut cards = pile(cards, shuffled, slip == Slip::PutsCardsBack);
        let (mut luck, mut squares) = (pile(vec![-3, 1, 2, 2], 4, slip == Slip::PutsLuckBack), [0, 0]);
        for (seat, name) in [(0, "Ann"), (1, "Bob")].into_iter().cycle() {
            let (from, card) = (squares[seat], cards.draw(&console));
            squares[seat] += card;
            console.say(format!("It is {name}'s turn, on square {from}."));
            console.say(format!("{name} throws {card} and moves from {from} to {}.", squares[seat]));
            if squares[seat] % 7 == 0 && squares[seat] < 40 {
                let card = luck.draw(&console);
                squares[seat] += if slip == Slip::IgnoresLuck { 0 } else { card };
                console.say(format!("Luck! {name} gets {card}, and is now on {}.", squares[seat]));
            }
            if squares[seat] >= 40 {
                console.say(format!("{name} wins!"));
                break;
            }
        }
        Some(())
    });
    grade(RULES, program, &[])
}

#[test]
fn a_right_deck_passes() {
    let right = graded(Slip::None);
    assert!(right.has_passed() && right.is_decided() && right.checks("passed").contains(&"rule luck"), "{right}");
}

#[test]
fn a_wrong_deck_fails_its_own_check() {
    for (slip, checks, words) in [
        (Slip::PutsCardsBack, &["dice fairness"][..], "is not put back"),
        (Slip::PutsLuckBack, &["rule luck"], "is not put back"),
        (Slip::LeavesTheTop, &["dice fairness"], "should be shuffled"),
        (Slip::LacksTheSix, &["dice fairness", "dice range"], "has 2 cards of 3"),
        (Slip::IgnoresLuck, &["rule luck"], "luck, which threw"),
    ] {
        let graded = graded(slip);
        assert!(graded.fails_only(checks) && graded.examples().concat().contains(words), "{slip:?}: {graded}");
    }
}

#[test]
fn a_deck_that_is_never_shuffled_cannot_be_told_from_a_fixed_seed() {
    assert!(graded(Slip::NeverShuffles).result.unwrap_err().contains("see that it shuffles"));
}
