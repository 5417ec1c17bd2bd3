//! Seeded trials in the games' own wording. `benches/grading` runs them in full.

use crate::changes::changes;
use crate::dialogues::{AS_PLAYED, in_its_wording};
use crate::faults::OF_REAL_SOLUTIONS;
use crate::student::{Fault, Script, Seeding, grade, load, playing, program};

const BUILT_INS: [&str; 4] = ["hundred", "shots-and-lattes", "chutes-and-ladders", "goose"];
const EITHER: [Seeding; 2] = [Seeding::Supplied, Seeding::Fresh];

#[test]
fn built_in_games_pass_their_own_grading_with_or_without_prompts() {
    let asking: Script = |console, student| in_its_wording(console, student, true);
    for name in BUILT_INS {
        for (script, seeding) in
            [AS_PLAYED, asking].into_iter().flat_map(|script| EITHER.map(|seeding| (script, seeding)))
        {
            let graded = grade(name, program(name, script, Fault::None, seeding, 1), &[]);
            assert!(graded.has_passed() && graded.checks("passed").len() >= 7, "{name}: {graded}");
            assert!(graded.reading().is_empty(), "{name}: {graded}");
        }
    }
}

#[test]
fn a_sample_of_one_rule_changes_is_caught() {
    for name in BUILT_INS {
        let sample: Vec<_> = changes(&load(name)).into_iter().step_by(11).collect();
        assert!(sample.len() > 4, "{name}");
        for (seed, (change, changed)) in (0..).zip(sample) {
            let game = std::sync::Arc::new(changed);
            for seeding in EITHER {
                let graded = grade(name, playing(game.clone(), AS_PLAYED, Fault::None, seeding, seed), &[]);
                assert!(!graded.checks("failed").is_empty(), "{name}, {change}: {graded}");
            }
        }
    }
}

#[test]
fn a_token_that_walks_out_of_prison_fails_that_rule() {
    let (_, open) = changes(&load("goose")).into_iter().find(|(change, _)| change == "no prison").unwrap();
    let graded = grade("goose", playing(open.into(), AS_PLAYED, Fault::None, Seeding::Fresh, 0), &[]);
    assert!(graded.checks("failed").contains(&"rule prison"), "{graded}");
    assert!(graded.examples().iter().any(|example| example.contains("on 52, should miss this turn")), "{graded}");
}

#[test]
fn the_faults_of_real_solutions_fail_their_own_checks_alone() {
    for (fault, checks) in OF_REAL_SOLUTIONS {
        for seeding in EITHER {
            let graded = grade("hundred", program("hundred", AS_PLAYED, fault, seeding, 1), &[]);
            assert!(graded.fails_only(checks), "{fault:?}: {graded}");
        }
    }
}
