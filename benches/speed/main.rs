//! `cargo bench`: the built command against the programs in `benches/baselines`, in one run.
//!
//! Name groups to run only those, as in `cargo bench -- simulate`.

mod measure;

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use dicerace::{Game, Generator};

use self::measure::{Measured, measure};

const BASELINES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/baselines");
const GAMES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/games");
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

type Group = fn() -> io::Result<()>;
const GROUPS: [(&str, Group); 9] = [
    ("start", start),
    ("solve", solve),
    ("simulate", simulate),
    ("rivals", rivals),
    ("duel", duel),
    ("mechanics", mechanics),
    ("invent", invent),
    ("five", five),
    ("seven", seven),
];
/// These take some minutes and some GiB.
const ONLY_BY_NAME: [&str; 2] = ["five", "seven"];

fn main() {
    let wanted: Vec<String> = env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    println!("| Work | Measured | Target | Met |\n|---|---|---|---|");
    for (name, group) in GROUPS.into_iter().filter(|(name, _)| {
        wanted.is_empty() && !ONLY_BY_NAME.contains(name) || wanted.iter().any(|wanted| wanted == name)
    }) {
        if let Err(error) = group() {
            println!("| `{name}` | cut short: {error} | the baselines need cc, and python3 with SciPy | |");
        }
    }
}

fn row(work: &str, measured: &str, target: &str, is_met: bool) {
    println!("| {work} | {measured} | {target} | {} |", if is_met { "yes" } else { "NO" });
}

fn time_row(work: &str, run: &Measured, seconds: f64) {
    let shown =
        |seconds: f64| if seconds < 1.0 { format!("{:.0} ms", 1000.0 * seconds) } else { format!("{seconds:.1} s") };
    row(work, &shown(run.seconds), &format!("under {}", shown(seconds)), run.seconds < seconds);
}

fn dicerace(line: &str, runs: usize) -> io::Result<Measured> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dicerace"));
    // Long solutions are kept, and should not fill the user's own cache.
    measure(command.args(line.split_whitespace()).current_dir(SCRATCH).env("XDG_CACHE_HOME", SCRATCH), runs)
}

fn baseline_in_c(name: &str, argument: &str, runs: usize) -> io::Result<Measured> {
    let (program, source) = (Path::new(SCRATCH).join(name), format!("{BASELINES}/{name}.c"));
    measure(Command::new("cc").args(["-O3", "-march=native", &source, "-lm", "-o"]).arg(&program), 1)?;
    measure(Command::new(program).arg(argument), runs)
}

fn start() -> io::Result<()> {
    let play = dicerace("play", 20)?;
    play.assert_says("What do you want to do?");
    time_row("`play`, to the first prompt and out", &play, 0.02);
    for game in Game::built_in_names().filter(|name| {
        Game::built_in(name).is_some_and(|game| game.variables().is_empty() && game.beyond_lone_moves().is_none())
    }) {
        let run = dicerace(&format!("analyze {game} --players 1 --json"), 20)?;
        run.assert_near("/turns/tail", 0.0, 1e-12);
        time_row(&format!("`analyze {game} --players 1`"), &run, 0.02);
    }
    Ok(())
}

fn solve() -> io::Result<()> {
    const MEAN: f64 = 153_356.867_147_4;
    let exact = dicerace("analyze hundred --set goal=1000 --exact --json", 3)?;
    exact.assert_says("\"exact\":{\"mean\":\"35329007966886290710");
    time_row("`analyze hundred --set goal=1000 --exact`", &exact, 1.0);

    fs::write(Path::new(SCRATCH).join("jumps.toml"), random_jumps(100_000, 10_000))?;
    let jumps = dicerace("analyze jumps.toml --brief --json", 3)?;
    jumps.assert_near("/turns/error", 0.0, 1e-9 * jumps.number("/turns/mean"));
    time_row("10⁵ squares with 10⁴ random jumps, `--brief`", &jumps, 1.0);

    let small = dicerace("analyze hundred --set goal=100000 --brief --json", 3)?;
    let large = dicerace("analyze hundred --set goal=1000000 --brief --json", 3)?;
    large.assert_near("/turns/mean", MEAN, 1e-9 * MEAN);
    let (time, memory) = (large.seconds / small.seconds, large.mebibytes / small.mebibytes);
    row(
        "Hundred from goal 10⁵ to 10⁶",
        &format!("time ×{time:.1}, memory ×{memory:.1}"),
        "at most ×15",
        time.max(memory) <= 15.0,
    );

    let scipy = measure(Command::new("python3").arg(Path::new(BASELINES).join("solve_scipy.py")).arg("1000000"), 2)?;
    scipy.assert_near("/turns/mean", MEAN, 1e-9 * MEAN);
    let (time, memory) = (scipy.seconds / large.seconds, scipy.mebibytes / large.mebibytes);
    let work = "`analyze hundred --set goal=1000000 --brief`";
    row(
        work,
        &format!("1/{time:.1} of SciPy's time ({:.1} s to {:.1} s)", large.seconds, scipy.seconds),
        "at most 1/12",
        time >= 12.0,
    );
    row(
        "the same",
        &format!("1/{memory:.1} of its memory ({:.0} to {:.0} MiB)", large.mebibytes, scipy.mebibytes),
        "at most 1/3",
        memory >= 3.0,
    );
    Ok(())
}

fn random_jumps(goal: u64, count: usize) -> String {
    let mut generator = Generator::new(1);
    let mut jumps = std::collections::BTreeMap::new();
    while jumps.len() < count {
        jumps.insert(generator.die(goal - 1), generator.die(goal - 1));
    }
    let jumps: Vec<String> = jumps.iter().map(|(from, to)| format!("{from} = {to}")).collect();
    format!("[board]\ngoal = {goal}\n[[rules]]\nname = \"jump\"\njumps = {{ {} }}\n", jumps.join(", "))
}

fn simulate() -> io::Result<()> {
    let contests = [
        ("chutes-and-ladders --players 1 --set overshoot=stay", "simulate_ladders", 20_000_000, 39.225_122),
        ("goose --players 4", "simulate_goose", 10_000_000, 55.853_335),
    ];
    let c = baseline_in_c("simulate_ludo", "100000", 3)?;
    let ludo = dicerace("simulate ludo --strategy roll --games 100000 --seed 1 --threads 1 --json", 3)?;
    ludo.assert_near("/turns/mean", c.number("/turns/mean"), 7.0 * ludo.number("/turns/se"));
    let measured = format!("{:.0} games a second ({:.2} times C)", 1e5 / ludo.seconds, c.seconds / ludo.seconds);
    row("`simulate ludo --strategy roll`, one thread", &measured, "at least 20,000", ludo.seconds <= 5.0);

    for (game, baseline, games, mean) in contests {
        let c = baseline_in_c(baseline, &games.to_string(), 3)?;
        let ours =
            |threads| dicerace(&format!("simulate {game} --games {games} --seed 1 --threads {threads} --json"), 5);
        let (one, two) = (ours(1)?, ours(2)?);
        [&c, &one, &two].iter().for_each(|run| run.assert_near("/turns/mean", mean, 5.0 * one.number("/turns/se")));

        let (ratio, gain) = (one.turns_a_second() / c.turns_a_second(), one.seconds / two.seconds);
        let measured = format!("{ratio:.1} times C ({:.0} million turns a second)", one.turns_a_second() / 1e6);
        row(&format!("`simulate {game}`, one thread"), &measured, "at least 5", ratio >= 5.0);
        row("the same, two threads", &format!("{gain:.2} times one"), "at least 1.8", gain >= 1.8);
    }
    Ok(())
}

fn rivals() -> io::Result<()> {
    let three = dicerace("analyze goose --brief --json", 3)?;
    three.assert_near("/wins/0", 0.345_959_804_7, 1e-9);
    time_row("`analyze goose --brief`", &three, 1.0);

    let (four, c) = (dicerace("analyze goose --players 4 --brief --json", 2)?, baseline_in_c("solve_goose", "4", 1)?);
    (0..4).map(|seat| format!("/wins/{seat}")).for_each(|seat| four.assert_near(&seat, c.number(&seat), 1e-9));
    four.assert_near("/turns/mean", c.number("/turns/mean"), four.number("/turns/error") + 1e-9);
    let ratio = c.seconds / four.seconds;
    let measured = format!("{ratio:.1} times C ({:.1} s to {:.1} s)", four.seconds, c.seconds);
    row("`analyze goose --players 4 --brief`", &measured, "at least 4", ratio >= 4.0);
    row("the same", &format!("{:.0} MiB", four.mebibytes), "under 400 MiB", four.mebibytes < 400.0);

    fs::copy(Path::new(GAMES).join("long-goose.toml"), Path::new(SCRATCH).join("long-goose.toml"))?;
    let brief = dicerace("analyze long-goose.toml --brief --json", 1)?;
    let full = dicerace("analyze long-goose.toml --json", 1)?;
    brief.assert_near("/wins/0", full.number("/wins/0"), 2e-9);
    let ratio = brief.seconds / full.seconds;
    let measured = format!("{ratio:.2} of the full analysis ({:.1} s to {:.1} s)", brief.seconds, full.seconds);
    row("`analyze long-goose.toml --brief`", &measured, "at most 0.5", ratio <= 0.5);
    Ok(())
}

/// The baseline would take half an hour, so a sample checks the answer.
fn five() -> io::Result<()> {
    let solved = dicerace("analyze goose --players 5 --brief --memory 10G --json", 1)?;
    let sample = dicerace("simulate goose --players 5 --games 100000000 --seed 1 --json", 1)?;
    solved.assert_near("/turns/mean", sample.number("/turns/mean"), 5.0 * sample.number("/turns/se"));
    solved.assert_near("/wins/0", sample.number("/wins/0"), 2e-4);
    time_row("`analyze goose --players 5 --brief --memory 10G`", &solved, 600.0);
    let size = format!("{:.0} MiB for {:.0} million positions", solved.mebibytes, solved.number("/positions") / 1e6);
    row("the same", &size, "under 10,240 MiB", solved.mebibytes < 10_240.0);
    Ok(())
}

fn duel() -> io::Result<()> {
    let (pig, c) = (dicerace("analyze pig --strategy duel --brief --json", 3)?, baseline_in_c("solve_pig", "100", 5)?);
    pig.assert_near("/wins/0", c.number("/wins/0"), 1e-9);
    let ratio = pig.seconds / c.seconds;
    let measured = format!("{ratio:.1} times C's time ({:.2} s to {:.2} s)", pig.seconds, c.seconds);
    row("`analyze pig --strategy duel --brief`", &measured, "at most 3", ratio <= 3.0);

    let hundred = dicerace("analyze hundred --players 2 --strategy duel --json", 10)?;
    hundred.assert_near("/wins/0", 0.549_151_098_836, 1e-9);
    time_row("`analyze hundred --players 2 --strategy duel`", &hundred, 0.1);

    fs::copy(Path::new(GAMES).join("debt.toml"), Path::new(SCRATCH).join("debt.toml"))?;
    let debt = dicerace("play debt.toml --players bot,Ann,Bob --strategy duel --seed 1 --plain", 3)?;
    debt.assert_says("Bot throws");
    time_row("a `duel` bot's first move in `debt.toml`, for three", &debt, 2.0);

    let three = dicerace("analyze ur --set tokens=3 --strategy duel --brief --json", 3)?;
    three.assert_near("/wins/0", 0.516_201_102_238, 1e-9);
    time_row("`analyze ur --set tokens=3 --strategy duel --brief`", &three, 5.0);

    let five = dicerace("analyze ur --set tokens=5 --strategy duel --brief --json", 2)?;
    let c = baseline_in_c("solve_ur", "5", 1)?;
    five.assert_near("/wins/0", c.number("/wins/0"), 1e-9);
    let ratio = c.seconds / five.seconds;
    let measured = format!("{ratio:.1} times C ({:.1} s to {:.1} s)", five.seconds, c.seconds);
    row("`analyze ur --set tokens=5 --strategy duel --brief`", &measured, "at least 8", ratio >= 8.0);
    Ok(())
}

/// The baseline would take a long time, so the published answer checks it.
fn seven() -> io::Result<()> {
    let ur = dicerace("analyze ur --strategy duel --brief --memory 3G --json", 1)?;
    ur.assert_near("/wins/0", 0.515_404_732_509, 1e-9);
    time_row("`analyze ur --strategy duel --brief --memory 3G`", &ur, 180.0);
    row("the same", &format!("{:.0} MiB", ur.mebibytes), "under 3,072 MiB", ur.mebibytes < 3072.0);

    let game = dicerace("play ur --auto --strategy duel --seed 1", 2)?;
    time_row("a whole game by that solution, read from the cache", &game, 5.0);
    Ok(())
}

fn mechanics() -> io::Result<()> {
    let means = [
        ("colour-cards", 39.2, 0.05),
        ("pig", 12.545_232_352, 1e-8),
        ("risky-dice", 16.309_728_931, 1e-8),
        ("sorry", 120.717_953_632, 1e-7),
        ("three-sixes", 33.443_997_478, 1e-8),
        ("tortoise-and-hare", 101.842_792_820, 1e-7),
    ];
    for (game, mean, tolerance) in means {
        let file = format!("{game}.toml");
        fs::copy(Path::new(GAMES).join(&file), Path::new(SCRATCH).join(&file))?;
        let run = dicerace(&format!("analyze {file} --players 1 --json"), 10)?;
        run.assert_near("/turns/mean", mean, tolerance);
        time_row(&format!("`analyze {file} --players 1`"), &run, 0.1);
    }
    for players in [1, 2] {
        let sample = |game: &str| {
            let solved = dicerace(&format!("analyze {game} --players {players} --brief --json"), 1)?;
            let run = dicerace(
                &format!("simulate {game} --players {players} --games 20000000 --seed 1 --threads 1 --json"),
                3,
            )?;
            run.assert_near("/turns/mean", solved.number("/turns/mean"), 5.0 * run.number("/turns/se"));
            io::Result::Ok(run.turns_a_second())
        };
        let ratio = sample("three-sixes.toml")? / sample("chutes-and-ladders")?;
        let work = format!("`simulate three-sixes.toml --players {players}`");
        row(&work, &format!("{ratio:.2} times Chutes and Ladders"), "at least 0.25", ratio >= 0.25);
    }
    Ok(())
}

/// The time depends on luck, so the slowest of many seeds is what counts.
fn invent() -> io::Result<()> {
    let ponder = "--ladders 5 --chutes 5 --set overshoot=stay --players 1";
    let wishes = [("--ladders 9 --chutes 10", 45.0, 0.5, 0.5), (ponder, 66.978_705, 5e-7, 5.0)];
    for (board, turns, tolerance, seconds) in wishes {
        let wish = format!("invent {board} --target-turns {turns} --tolerance {tolerance}");
        let mut slowest: Option<Measured> = None;
        for seed in 1..=20 {
            let run = dicerace(&format!("{wish} --seed {seed}"), 1)?;
            fs::write(Path::new(SCRATCH).join("invented.toml"), &run.output)?;
            dicerace("analyze invented.toml --brief --json", 1)?.assert_near("/turns/mean", turns, tolerance);
            slowest = slowest.filter(|slowest| slowest.seconds > run.seconds).or(Some(run));
        }
        slowest.inspect(|slowest| time_row(&format!("`{wish}`, the slowest of 20 seeds"), slowest, seconds));
    }
    Ok(())
}
