//! Games whose rules read or move a rival, or give seats routes of their own. Hog is written here without the engine.

use crate::dialogues::AS_PLAYED;
use crate::fake::{Console, FakeProgram};
use crate::student::{Fault, Graded, Random, Seeding, grade, program};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Slip {
    None,
    NeverSwaps,
    SwapsOnlyWhenAhead,
    LeavesTheRival,
    OnesScoreNothing,
    ReadsOwnDigits,
    DieFromZero,
    DieToFive,
}

const MENU: &str = "0 to quit\n1 to throw one\n2 to throw two\n3 to throw three\n4 to throw four\n5 to throw five\n\
                    6 to throw six\n7 to throw none, and score from your rival's digits";

fn hog(console: &Console, mut random: Random, is_worded: bool, slip: Slip) -> Option<()> {
    let (mut scores, names) = ([0, 0], ["Ann", "Bob"]);
    for seat in (0..2).cycle() {
        let (name, [own, rival]) = (names[seat], [scores[seat], scores[1 - seat]]);
        let count = loop {
            let typed = match is_worded {
                true => console.ask(format!("{name} has {own}.\nHow many dice, {name}?\n{MENU}\n")),
                false => console.ask(format!("{name} {own}, other {rival}. Number of dice (0-6)? ")),
            };
            match typed.parse::<u64>() {
                Ok(0) if is_worded => return Some(()),
                Ok(7) if is_worded => break 0,
                Ok(count @ 0..=6) => break count,
                _ => {}
            }
        };
        let dice =
            Vec::from_iter((0..count).map(|_| {
                random.die(if slip == Slip::DieToFive { 5 } else { 6 }) - u64::from(slip == Slip::DieFromZero)
            }));
        let (total, read) = (dice.iter().sum::<u64>(), if slip == Slip::ReadsOwnDigits { own } else { rival });
        let score = own
            + match () {
                () if count == 0 => 1 + (read / 10).max(read % 10),
                () if dice.contains(&1) => u64::from(slip != Slip::OnesScoreNothing),
                () => total,
            };
        let faces = Vec::from_iter(dice.iter().map(u64::to_string)).join(" + ");
        console.say(match (is_worded, count) {
            (false, _) => format!("{dice:?} makes {score}"),
            (true, 0) => format!("{name} throws no dice, and goes from {own} to {score}."),
            (true, 1) => format!("{name} throws {total}, and now has {score}."),
            (true, _) => format!("{name} throws {faces} = {total}, and now has {score}."),
        });
        if score >= 50 {
            console.say(format!("{name} wins!"));
            break;
        }
        scores[seat] = score;
        if (score == 2 * rival || (rival == 2 * score && slip != Slip::SwapsOnlyWhenAhead)) && slip != Slip::NeverSwaps
        {
            (scores[seat], scores[1 - seat]) = (rival, if slip == Slip::LeavesTheRival { rival } else { score });
            console.say(match is_worded {
                true => format!("One score is double the other, so they are swapped! {name} now has {rival}."),
                false => "Swine swap!".to_owned(),
            });
        }
    }
    Some(())
}

/// In the game's wording it keeps its dice to itself, and in its own words it lets them be chosen.
fn graded(is_worded: bool, slip: Slip) -> Graded {
    let program = FakeProgram::new(move |console, run, _| {
        let random =
            if is_worded { Random::Own(dicerace::Generator::new(run)) } else { Random::Supplied(console.clone()) };
        hog(&console, random, is_worded, slip)
    });
    grade("hog", program, &[])
}

fn finds_each_slip(is_worded: bool) {
    let right = graded(is_worded, Slip::None);
    assert!(right.has_passed() && right.is_decided() && right.checks("passed").contains(&"rule swap"), "{right}");
    let slips = [
        (Slip::NeverSwaps, "rule swap"),
        (Slip::SwapsOnlyWhenAhead, "rule swap"),
        (Slip::LeavesTheRival, "rule swap"),
        (Slip::OnesScoreNothing, "plain moves"),
        (Slip::ReadsOwnDigits, "plain moves"),
        (if is_worded { Slip::DieFromZero } else { Slip::DieToFive }, "dice range"),
    ];
    let missed = slips.map(|(slip, check)| {
        let graded = graded(is_worded, slip);
        if graded.fails_only(&[check]) { String::new() } else { format!("{slip:?}: {graded}\n") }
    });
    assert_eq!(missed.concat(), "");
}

#[test]
fn hog_is_graded_in_its_wording() {
    finds_each_slip(true);
}

#[test]
fn hog_is_graded_in_other_words() {
    finds_each_slip(false);
}

#[test]
fn other_games_of_one_token_pass_and_fail_by_their_own_rules() {
    let sender = "[[rules]]\nname = 'trip'\non = [9, 14]\nrival_to = 'rival - 5'";
    let games = [
        ("occupied = 'bump'\nshared = [5, 20]", "", "[5, 20]", "[5, 12]", "meeting a token"),
        ("occupied = 'bump'\nshared = [1, 16]\nring = 16\narms = 2", "", "ring = 16\narms = 2", "", "meeting a token"),
        ("occupied = 'bump'\nprotected = [4, 6, 8, 10]", "", "protected", "safe", "meeting a token"),
        ("occupied = 'bump'\ncapture_again = true", "", "true", "false", "turn order"),
        ("home = 22\novershoot = 'stay'", "", "22", "23", "winning"),
        ("", sender, "- 5", "- 4", "rule trip"),
    ];
    let mut unsound = String::new();
    for (board, rule, old, new, check) in games {
        let rules = format!("players = 2\n[board]\ngoal = 24\n{board}\n{rule}");
        let edit = Fault::Edit(old, new);
        for (fault, seeding) in
            [Fault::None, edit].into_iter().flat_map(|fault| [(fault, Seeding::Supplied), (fault, Seeding::Fresh)])
        {
            let graded = grade(&rules, program(&rules, AS_PLAYED, fault, seeding, 1), &[]);
            let is_sound = if fault == Fault::None { graded.has_passed() } else { graded.fails_only(&[check]) };
            unsound.extend((!is_sound).then(|| format!("{rules}\n{fault:?}: {graded}\n")));
        }
    }
    assert_eq!(unsound, "");
}
