//! What must hold of any bytes that a reader is given. `fuzz/` runs these for long, and the tests below briefly.

use std::path::Path;
use std::sync::Arc;

use dicerace_core::play::{AtRandom, Race, SaveError, Setup};
use dicerace_core::rules::{Game, Limits, LoadError, Source, Unwatched, decode};
use dicerace_grade::assignment::Assignment;
use dicerace_grade::handout;
use dicerace_grade::render::text;
use dicerace_grade::{Coverage, Keys, Report, Rubric, TableTask, Ungraded, Wording, grade_table, grade_transcript};
use dicerace_shell::args::built_in;
use dicerace_shell::failure::Failure;
use dicerace_solve::analysis::check;
use dicerace_studio::design::duration::{Pace, PlayingTime};
use dicerace_studio::render::dialogue::Speaker;
use dicerace_studio::render::lines::WIDTH;
use dicerace_studio::render::picture::Sheet;
use dicerace_studio::render::words::rules_in_words;

use crate::terminal::track;

/// Larger games would only be slower.
const LIMITS: Limits = Limits { moves: 20_000, steps: 500_000 };
const SMALL: Limits = Limits { moves: 2_000, steps: 100_000 };
/// One with a wording of its own, one with rivals, a plain one, and one whose seats differ.
const GRADED: [&str; 4] = ["hundred", "goose", "shots-and-lattes", "tortoise-and-hare"];
const MOVES_PLAYED: usize = 12;

/// A rules file loads, and can then be checked, played and saved; or it is refused with a reason.
pub fn rules(bytes: &[u8]) {
    match Game::load_within(Source::from_bytes("game.toml", bytes), &[], &LIMITS, &Unwatched) {
        Ok(game) => {
            assert_printable(&rules_in_words(&game).join("\n"));
            if game.board().size() < 100 {
                assert!(Sheet::new(&game, PlayingTime::Unknown, Pace::default()).file().trim_end().ends_with("</svg>"));
            }
            // With rivals, `check` may rightly search for seconds.
            if game.players() == 1 {
                check(&game, &Unwatched).unwrap().iter().for_each(|finding| assert_printable(&finding.to_string()));
            }
            play_on(Race::new(game, &Setup::new()).unwrap());
        }
        Err(LoadError::Faulty(error)) => assert_printable(&error.to_string()),
        Err(LoadError::OverLimits) => {}
    }
}

/// A save resumes, and can then be played and saved; or it is refused with a reason.
pub fn save(bytes: &[u8]) {
    let resumed = Race::resume_with(&decode(bytes), |source, settings| {
        Game::load_within(source, settings, &LIMITS, &Unwatched).map(Arc::new).map_err(|error| match error {
            LoadError::Faulty(error) => SaveError::Rules(error),
            LoadError::OverLimits => SaveError::Foreign,
        })
    });
    resumed.map_or_else(|error| assert_printable(&error.to_string()), play_on);
}

/// An assignment file loads, and then has a starter, in which it loads again; or it is refused with a reason.
pub fn assignment(bytes: &[u8]) {
    let open = |name: &Path| built_in(name).ok_or_else(|| Failure::new("there is no such game"));
    let load = |rules, settings: &[_]| match Game::load_within(rules, settings, &SMALL, &Unwatched) {
        Ok(game) => Ok(game),
        Err(LoadError::Faulty(error)) => Err(error.into()),
        Err(LoadError::OverLimits) => Err(Failure::new("the game is too large")),
    };
    let read = |file: Source| Assignment::read(&file, "lab.toml".as_ref(), &[], open, load);
    match read(Source::from_bytes("lab.toml", bytes)) {
        Ok((game, assignment)) => {
            let files = handout::starter(&game, &assignment).unwrap_or_default();
            for (_, text) in files.iter().filter(|(name, _)| name == "lab.toml") {
                assert!(read(Source::new("lab.toml", text)).is_ok());
            }
        }
        Err(Failure::Rules(error)) => assert_printable(&error.to_string()),
        Err(Failure::Refused(reason)) => assert!(!reason.is_empty()),
        Err(other) => panic!("{other:?}"),
    }
}

/// A transcript is graded as several games, or refused with a reason.
pub fn transcript(bytes: &[u8]) {
    let text = decode(bytes);
    BUILT_INS.with(|games| {
        games.iter().for_each(|(coverage, wording, keys)| {
            assert_sound(grade_transcript(coverage, wording, keys, &Rubric::default(), &text))
        });
    });
}

/// A table of moves is graded as several games, or refused with a reason.
pub fn table(bytes: &[u8]) {
    let text = decode(bytes);
    let task = TableTask { rubric: &Rubric::default(), is_cover: false, is_alone: true };
    BUILT_INS.with(|games| games.iter().for_each(|(coverage, ..)| assert_sound(grade_table(coverage, task, &text))));
}

thread_local! {
    /// Made once, since that takes far longer than reading one input.
    static BUILT_INS: Vec<(Coverage<'static>, Wording, Keys)> = {
        let games = GRADED.into_iter().filter_map(Game::built_in).collect::<Vec<_>>().leak().iter();
        let prepare = |game| (Coverage::new(game, &Unwatched).unwrap(), Wording::new(game, &[]), Keys::new(game, &[]).unwrap());
        games.map(prepare).collect()
    };
}

fn play_on(mut race: Race) {
    for _ in 0..MOVES_PLAYED {
        let Ok(event) = race.make_move(&mut AtRandom) else { break };
        Speaker::narrate(&race, &event).iter().filter(|line| !line.is_empty()).for_each(|line| assert_printable(line));
    }
    assert!(track::draw(&race, WIDTH, 20).len() <= 20);
    let save = race.save();
    let resumed = Race::resume_with(&save, |_, _| Ok::<_, SaveError>(Arc::clone(race.game()))).unwrap();
    assert_eq!(resumed.save(), save);
}

fn assert_sound(graded: Result<Report, Ungraded>) {
    match graded {
        Ok(report) => {
            assert!((0.0..=1.0).contains(&report.score), "{report:?}");
            assert_printable(&text::report(&report, 100.0, WIDTH));
        }
        Err(Ungraded::Unreadable(unreadable)) => assert_printable(&text::unreadable(&unreadable)),
        Err(Ungraded::Refused(reason)) => assert_printable(&reason),
        Err(other) => panic!("{other:?}"),
    }
}

fn assert_printable(text: &str) {
    assert!(!text.is_empty() && !text.contains(|it: char| it.is_control() && it != '\n'), "{text:?}");
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use dicerace_core::play::Generator;

    const PIECES: [&[u8]; 16] = [
        b"\n",
        b"\r",
        b",",
        b"\"",
        b"-",
        b"0",
        b" ",
        b"{",
        b"]",
        b"\x1b[",
        b"\xff",
        b"\0",
        b"999",
        b"4294967295",
        b"9223372036854775807",
        "é".as_bytes(),
    ];

    /// Gives `target` each file of a folder, and then the same damaged copies of it on every run.
    fn fuzz(target: fn(&[u8]), folder: &str, copies: usize) {
        let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
        let seeds: Vec<Vec<u8>> = files.map(|file| fs::read(file.unwrap().path()).unwrap()).collect();
        assert!(!seeds.is_empty());
        for seed in seeds {
            target(&seed);
            let mut generator = Generator::new(2026);
            let mut below = |bound: usize| generator.die(bound as u64) as usize - 1;
            for _ in 0..copies {
                let mut bytes = seed.clone();
                for _ in 0..=below(3) {
                    let [at, from] = [(); 2].map(|()| below(bytes.len() + 1));
                    let inserted = match below(3) {
                        0 => bytes[from..].iter().copied().take(below(40)).collect(),
                        _ => PIECES[below(PIECES.len())].to_vec(),
                    };
                    bytes.splice(at..bytes.len().min(at + below(4)), inserted);
                }
                target(&bytes);
            }
        }
    }

    #[test]
    fn damaged_rules_files() {
        fuzz(super::rules, "crates/core/games", 300);
        fuzz(super::rules, "tests/fixtures/fuzz/rules", 300);
    }

    #[test]
    fn damaged_saves() {
        fuzz(super::save, "tests/fixtures/fuzz/save", 500);
    }

    #[test]
    fn damaged_assignments() {
        fuzz(super::assignment, "tests/fixtures/fuzz/assignment", 300);
    }

    #[test]
    fn damaged_transcripts() {
        fuzz(super::transcript, "tests/fixtures/fuzz/transcript", 15);
    }

    #[test]
    fn damaged_tables() {
        fuzz(super::table, "tests/fixtures/fuzz/table", 30);
    }
}
