//! Small random games for property tests. Each part has its text for the file and its meaning for `naive`.

use std::fmt::{self, Write};

use dicerace::{Game, Source};
use proptest::option::weighted as sometimes;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        max_global_rejects: 100_000,
        ..Config::default()
    }
}

pub fn load(rules: &str) -> Game {
    Game::load(Source::new("game.toml", rules), &[]).unwrap_or_else(|error| panic!("{error}"))
}

/// What expressions read. `a` lasts from turn to turn, and `b` is replaced as each turn begins.
#[derive(Clone, Copy, Debug, Default)]
pub struct Names {
    pub square: i64,
    pub from: i64,
    pub total: i64,
    pub high: i64,
    pub doubles: bool,
    pub direction: i64,
    pub seat: i64,
    pub rolled: i64,
    pub a: i64,
    pub b: i64,
    pub goal: i64,
}

pub type Number = (&'static str, fn(&Names) -> i64);
pub type Condition = (&'static str, fn(&Names) -> bool);
/// The faces of each die, and what is added.
pub type Dice = (&'static str, &'static [&'static [i64]], i64);
/// The new values of `a` and `b`.
pub type Set = (&'static str, fn(&Names) -> (i64, i64));

#[derive(Clone, Debug)]
pub struct Action {
    pub dice: Dice,
    pub when: Option<Condition>,
    pub to: Option<Number>,
    pub set: Option<Set>,
    pub again: Option<Condition>,
}

#[derive(Clone, Debug, Default)]
pub struct Rule {
    pub on: Option<i64>,
    pub jump: Option<(i64, i64)>,
    pub when: Option<Condition>,
    pub only_first_action: bool,
    pub chance: Option<(&'static str, f64)>,
    pub optional: bool,
    pub roll: Option<Dice>,
    pub to: Option<Number>,
    pub set: Option<Set>,
    pub skip: u32,
    pub again: bool,
    pub chain: bool,
    pub hold: bool,
    pub swap: Option<&'static str>,
    pub lose: bool,
    pub before: bool,
}

#[derive(Clone)]
pub struct Design {
    pub goal: i64,
    pub lowest: i64,
    pub overshoot: &'static str,
    pub occupied: &'static str,
    pub safe: Option<i64>,
    pub finish_round: bool,
    pub actions: Vec<Action>,
    pub rules: Vec<Rule>,
}

const DICE: &[Dice] = &[
    ("1", &[&[1]], 0),
    ("2", &[&[2]], 0),
    ("'d2'", &[&[1, 2]], 0),
    ("'d3'", &[&[1, 2, 3]], 0),
    ("'d4-1'", &[&[1, 2, 3, 4]], -1),
    ("'2d2'", &[&[1, 2], &[1, 2]], 0),
    ("'d2+d3'", &[&[1, 2], &[1, 2, 3]], 0),
    ("[0, 1, -2, 3]\nlabels = { -2 = 'slip' }", &[&[0, 1, -2, 3]], 0),
    ("{ 1 = 3, 4 = 1 }", &[&[1, 1, 1, 4]], 0),
];
const AGAIN: &[Condition] = &[
    ("doubles", |at| at.doubles),
    ("move == 2", |at| at.total == 2),
    ("high == 3", |at| at.high == 3),
    ("move in [1, 3] and b < 1", |at| [1, 3].contains(&at.total) && at.b < 1),
];
const OFFERED: &[Condition] =
    &[("seat == 2", |at| at.seat == 2), ("a > 0", |at| at.a > 0), ("from % 2 == b", |at| at.from % 2 == at.b)];
const WHEN: &[Condition] = &[
    ("square % 2 == 0", |at| at.square % 2 == 0),
    ("square % 3 == 0", |at| at.square % 3 == 0),
    ("move == 3", |at| at.total == 3),
    ("square in odd", |at| [1, 3, 5].contains(&at.square)),
    ("a == 1 and move > 1", |at| at.a == 1 && at.total > 1),
    ("square == seat + 1", |at| at.square == at.seat + 1),
];
const TO: &[Number] = &[
    ("square + 2", |at| at.square + 2),
    ("square - move", |at| at.square - at.total),
    ("square + direction * move", |at| at.square + at.direction * at.total),
    ("start", |_| 0),
    ("from", |at| at.from),
    ("next(odd, square)", |at| [1, 3, 5].into_iter().find(|&odd| odd > at.square).unwrap_or(at.goal)),
    ("if(b == 1, square + a, from - 1)", |at| if at.b == 1 { at.square + at.a } else { at.from - 1 }),
];
const TO_ROLLED: Number = ("square + rolled", |at| at.square + at.rolled);
const SETS: &[Set] = &[
    ("a = 'a + 1'", |at| (at.a + 1, at.b)),
    ("a = 'b', b = 'a'", |at| (at.b, at.a)),
    ("b = 'b + move'", |at| (at.a, at.b + at.total)),
    ("a = 'square % 2'", |at| (at.square % 2, at.b)),
];

fn action() -> impl Strategy<Value = Action> {
    let when = sometimes(0.25, select(OFFERED));
    (select(DICE), when, sometimes(0.1, select(TO)), sometimes(0.25, select(SETS)), sometimes(0.4, select(AGAIN)))
        .prop_map(|(dice, when, to, set, again)| Action { dice, when, to, set, again })
}

fn rule(goal: i64, rivals: bool) -> impl Strategy<Value = Rule> {
    let plain = Rule::default;
    let trigger = prop_oneof![
        4 => (0..goal).prop_map(move |on| Rule { on: Some(on), ..plain() }),
        2 => (select(WHEN), any::<bool>()).prop_map(move |(when, before)| Rule { when: Some(when), before, ..plain() }),
        3 => (0..goal, 0..=goal).prop_map(move |jump| Rule { jump: Some(jump), ..plain() }),
    ];
    let chance = sometimes(0.2, select(&[("'2/6'", 1.0 / 3.0), ("0.75", 0.75)][..]));
    let gates = (prop::bool::weighted(0.15), chance, prop::bool::weighted(0.2));
    let effects = (0..12, select(TO), select(DICE), sometimes(0.2, select(SETS)));
    (trigger, gates, effects).prop_map(
        move |(trigger, (only_first_action, chance, optional), (effect, to, dice, set))| {
            let rule = Rule { only_first_action, chance, optional, set, ..trigger.clone() };
            let to = Some(to).filter(|_| rule.jump.is_none());
            match effect {
                0 => Rule { skip: 1, ..rule },
                1 => Rule { skip: 2, to, ..rule },
                2 => Rule { again: true, ..rule },
                3 | 4 => Rule { chain: true, to, ..rule },
                5 if to.is_some() => Rule { roll: Some(dice), to: Some(TO_ROLLED), ..rule },
                6 if to.is_some() => Rule { lose: true, set: None, ..rule },
                7 | 8 if rivals && rule.on.is_some() => Rule { hold: true, ..trigger },
                9 if rivals => Rule { swap: Some("leader"), again: true, ..rule },
                10 if rivals => Rule { swap: Some("last"), skip: 1, ..rule },
                _ => Rule { to, ..rule },
            }
        },
    )
}

/// A game that loads, of up to `longest` squares. With `rivals`, its tokens may affect each other.
pub fn designs(rivals: bool, longest: i64) -> impl Strategy<Value = Design> {
    let occupied = select(if rivals { vec!["share", "bump", "swap", "block"] } else { vec!["share"] });
    let board = (3..=longest, -2..=0i64, select(vec!["win", "stay", "bounce"]), occupied, sometimes(0.2, 0..3i64));
    let design = board.prop_flat_map(move |(goal, lowest, overshoot, occupied, safe)| {
        let parts = (prop::collection::vec(action(), 1..4), prop::collection::vec(rule(goal, rivals), 0..4));
        (parts, prop::bool::weighted(0.2)).prop_map(move |((actions, rules), finish_round)| Design {
            goal,
            lowest,
            overshoot,
            occupied,
            safe,
            finish_round,
            actions,
            rules,
        })
    });
    design.prop_filter("it must load", |design| Game::load(Source::new("game.toml", &design.to_string()), &[]).is_ok())
}

/// The text of one of [`designs`].
pub fn rules(rivals: bool) -> impl Strategy<Value = String> {
    designs(rivals, 11).prop_map(|design| design.to_string())
}

impl Design {
    fn entries(&self) -> Result<String, fmt::Error> {
        let mut text = String::new();
        let quoted =
            |key: &str, value: Option<&str>| value.map(|value| format!("{key} = '{value}'\n")).unwrap_or_default();
        let set = |set: Option<Set>| set.map(|set| format!("set = {{ {} }}\n", set.0)).unwrap_or_default();
        for (index, action) in self.actions.iter().enumerate() {
            writeln!(text, "[[actions]]\nname = 'a{index}'\nmove = {}", action.dice.0)?;
            text += &(quoted("when", action.when.map(|when| when.0)) + &quoted("to", action.to.map(|to| to.0)));
            text += &(quoted("again", action.again.map(|again| again.0)) + &set(action.set));
        }
        for (index, rule) in self.rules.iter().enumerate() {
            writeln!(text, "[[rules]]\nname = 'r{index}'\nskip = {}", rule.skip)?;
            text.extend(rule.on.map(|on| format!("on = [{on}]\n")));
            text.extend(rule.jump.map(|(from, to)| format!("jumps = {{ {from} = {to} }}\n")));
            text.extend(rule.only_first_action.then_some("actions = ['a0']\n"));
            text.extend(rule.chance.map(|chance| format!("chance = {}\n", chance.0)));
            text.extend(rule.roll.map(|roll| format!("roll = {}\n", roll.0)));
            text += &(quoted("when", rule.when.map(|when| when.0)) + &quoted("to", rule.to.map(|to| to.0)));
            text += &(quoted("swap", rule.swap) + &set(rule.set));
            let Rule { optional, again, chain, hold, lose, before, .. } = *rule;
            let switches = [
                ("optional", optional),
                ("again", again),
                ("chain", chain),
                ("hold", hold),
                ("lose", lose),
                ("before", before),
            ];
            text.extend(switches.into_iter().filter(|&(_, on)| on).map(|(key, _)| format!("{key} = true\n")));
        }
        Ok(text)
    }

    /// A game that reads no variable has none, so that plain games are tried too.
    pub fn has_variables(&self) -> bool {
        self.entries().unwrap().split(|next: char| !next.is_alphanumeric()).any(|word| word == "a" || word == "b")
    }
}

impl fmt::Display for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { goal, lowest, overshoot, occupied, .. } = self;
        let entries = self.entries()?;
        writeln!(f, "players = {}", if entries.contains("seat") { 2 } else { 1 })?;
        writeln!(f, "[board]\ngoal = {goal}\nlowest = {lowest}\novershoot = '{overshoot}'\noccupied = '{occupied}'")?;
        writeln!(f, "finish_round = {}", self.finish_round)?;
        writeln!(f, "safe = {:?}\n[constants]\nodd = [1, 3, 5]", Vec::from_iter(self.safe))?;
        if self.has_variables() {
            writeln!(
                f,
                "[variables]\na = {{ max = 1, start = 1 }}\nb = {{ min = -1, max = 1, each_turn = 'square % 2' }}"
            )?;
        }
        f.write_str(&entries)
    }
}

impl fmt::Debug for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}
