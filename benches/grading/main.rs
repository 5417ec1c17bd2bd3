//! How often the grader is right: `cargo bench --bench grading -- [SEEDS [NAME...]]`.
//!
//! The programs are the tests' own, and run in memory. A name is a dialogue's or a built-in game's, or
//! `dialogues` for all of those. Every outcome but a sound one is printed.

#[path = "../../tests/reading/changes.rs"]
mod changes;
#[path = "../../tests/reading/dialogues/mod.rs"]
#[allow(dead_code, unused_imports)]
mod dialogues;
#[path = "../../tests/reading/fake.rs"]
#[allow(dead_code)]
mod fake;
#[path = "../../tests/reading/faults.rs"]
mod faults;
#[path = "../../tests/reading/student.rs"]
#[allow(dead_code)]
mod student;

use std::collections::BTreeMap;
use std::sync::Arc;

use dialogues::{AS_PLAYED, Dialogue};
use student::{Fault, Graded, Script, Seeding, grade, load, playing, program};

const BUILT_INS: [&str; 4] = ["hundred", "shots-and-lattes", "chutes-and-ladders", "goose"];
const ACCUSED: &str = "right, and ACCUSED";

/// How often each kind of trial has had each outcome.
#[derive(Default)]
struct Tally(BTreeMap<(String, &'static str), u32>);

impl Tally {
    /// `checks` are those that a faulty program may fail, where that is known.
    fn add(&mut self, kind: &str, trial: &str, is_right: bool, checks: Option<&[&str]>, graded: &Graded) {
        let (outcome, is_sound) = match (is_right, graded.result.is_ok(), graded.has_passed()) {
            (true, _, true) => ("right, and passed", true),
            (true, true, false) => (ACCUSED, false),
            (true, false, _) => ("right, and not graded", false),
            (false, _, true) => ("faulty, and MISSED", false),
            (false, false, _) => ("faulty, and not graded", false),
            _ if checks.is_none_or(|checks| graded.fails_only(checks)) => ("faulty, and caught", true),
            _ => ("faulty, and caught under other checks too", false),
        };
        *self.0.entry((kind.to_owned(), outcome)).or_default() += 1;
        if !is_sound {
            println!("{outcome}: {trial}\n{graded}\n");
        }
    }

    fn try_dialogue(&mut self, dialogue: &Dialogue) {
        for (fault, checks) in [(Fault::None, &[][..])].into_iter().chain(faults::faults(dialogue)) {
            let graded =
                grade(&dialogue.rules, program(&dialogue.rules, dialogue.script, fault, Seeding::Supplied, 0), &[]);
            self.add(
                "own dialogues",
                &format!("{}, {fault:?}", dialogue.name),
                fault == Fault::None,
                Some(checks),
                &graded,
            );
        }
    }

    /// Each one-rule change, in words of its own with chosen dice and in the game's wording without. Then the right game
    /// and real students' faults, likewise without.
    fn try_built_in(&mut self, name: &str, seeds: u64) {
        let own_words: Script = |console, student| dialogues::by_the_engine(console, student, false);
        for (seed, (change, changed)) in (0..).zip(changes::changes(&load(name))) {
            let changed = Arc::new(changed);
            for (kind, script, seeding) in
                [("chosen", own_words, Seeding::Supplied), ("watched", AS_PLAYED, Seeding::Fresh)]
            {
                let graded = grade(name, playing(changed.clone(), script, Fault::None, seeding, seed), &[]);
                self.add(
                    &format!("one-rule changes, dice {kind}"),
                    &format!("{name}, {change}, {kind}"),
                    false,
                    None,
                    &graded,
                );
            }
        }
        let real = faults::OF_REAL_SOLUTIONS.into_iter().filter(|_| name == "hundred");
        for (fault, checks) in [(Fault::None, &[][..])].into_iter().chain(real) {
            for seed in 0..10 * seeds {
                let graded = grade(name, program(name, AS_PLAYED, fault, Seeding::Fresh, seed), &[]);
                let trial = format!("{name}, {fault:?}, seed {seed}");
                self.add("the games' own wording", &trial, fault == Fault::None, Some(checks), &graded);
            }
        }
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let seeds = arguments.first().map_or(1, |seeds| seeds.parse().expect("a number of seeds"));
    let is_chosen = |name: &str| arguments.len() < 2 || arguments[1..].iter().any(|chosen| chosen == name);
    let mut tally = Tally::default();
    for dialogue in dialogues::all().iter().filter(|dialogue| is_chosen(dialogue.name) || is_chosen("dialogues")) {
        tally.try_dialogue(dialogue);
    }
    BUILT_INS.into_iter().filter(|name| is_chosen(name)).for_each(|name| tally.try_built_in(name, seeds));
    tally.0.iter().for_each(|((kind, outcome), count)| println!("{count:5}  {kind}: {outcome}"));
    assert!(tally.0.keys().all(|(_, outcome)| *outcome != ACCUSED));
}
