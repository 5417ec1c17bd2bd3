//! The games that a program may play in place of the teacher's. Each is loaded from a changed rules file, so that the
//! engine says where it would lead.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use dicerace_core::rules::text::counted;
use dicerace_core::rules::{ActionId, Game, Input, Move, Setting, Square, State, Throw};
use rustc_hash::FxHashMap;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use crate::mutants::{affordable, playable_mutants, reload_rules};

/// Slips in a comparison, or in taking the greater of two, the longer spellings first.
const COMPARISONS: [(&str, &str); 8] = [
    ("max(", "min("),
    ("min(", "max("),
    (">=", ">"),
    ("<=", "<"),
    ("==", ">="),
    ("!=", "=="),
    (">", ">="),
    ("<", "<="),
];

pub(super) struct Variant {
    pub game: Game,
    /// How it differs from the teacher's, in words that follow "as if".
    pub changes: Vec<String>,
    /// Whether the teacher's rules read the rival, so that no route holds for longer than a move.
    pub heeds_rivals: bool,
    /// The teacher's start and goal.
    ends: [Square; 2],
    moves: RefCell<FxHashMap<Attempt, Option<Rc<Move>>>>,
    further: OnceCell<Vec<Rc<Variant>>>,
}

type Attempt = (State, ActionId, Throw, Vec<Input>);
/// A rules file, the settings on top of it, and what they change.
type Change = (String, Vec<Setting>, String);

impl Variant {
    pub fn teachers(game: Game) -> Rc<Self> {
        let (ends, heeds_rivals, (changes, moves, further)) = (ends(&game), game.reads_rival(), Default::default());
        Rc::new(Self { game, changes, heeds_rivals, ends, moves, further })
    }

    fn changed(&self, game: Game, words: String) -> Rc<Self> {
        let (changes, (moves, further)) = ([&self.changes[..], &[words]].concat(), Default::default());
        Rc::new(Self { game, changes, moves, further, ..*self })
    }

    /// A move as far as `inputs` take it, unless these rules cannot make it.
    pub fn resolve(&self, state: State, action: ActionId, throw: Throw, inputs: &[Input]) -> Option<Rc<Move>> {
        let resolve = || self.game.resolve_so_far(state, action, throw, inputs).ok().map(Rc::new);
        self.moves.borrow_mut().entry((state, action, throw, inputs.to_vec())).or_insert_with(resolve).clone()
    }

    /// Whether a token may still reach the goal. Without a table, that is not known.
    pub fn may_have_path(&self, state: State) -> bool {
        self.game.table().len() == 0 || self.game.has_path(state)
    }

    /// Those with one more change.
    pub fn further(&self) -> &[Rc<Self>] {
        self.further.get_or_init(|| {
            let game = &self.game;
            // Where the rules leave the lowest square open, a program cannot get it wrong.
            let is_open = |settings: &[Setting]| {
                !game.board().states_lowest() && settings.iter().any(|set| set.name() == "lowest")
            };
            let changes = of_board(game)
                .into_iter()
                .chain(of_tables(game).unwrap_or_default())
                .filter(|(_, settings, _)| !is_open(settings))
                .take(affordable(game));
            let loaded =
                changes.filter_map(|(text, settings, words)| Some((reload_rules(game, &text, &settings)?, words)));
            let variant = |(game, words)| self.changed(game, words);
            // A board that is moved along as a whole plays the same.
            let is_moved = |other: &Game| self.ends.iter().zip(ends(other)).all(|(own, other)| *own != other);
            loaded.chain(playable_mutants(game)).filter(|(other, _)| !is_moved(other)).map(variant).collect()
        })
    }
}

fn ends(game: &Game) -> [Square; 2] {
    [game.board().start(), game.board().goal()]
}

fn of_board(game: &Game) -> Vec<Change> {
    let (board, mut changes) = (game.board(), Vec::new());
    let mut add = |settings: &[(&str, &dyn ToString)], words: String| {
        let settings = settings.iter().map(|(name, value)| Setting::new(name, value.to_string())).collect();
        changes.push((game.source().text().to_owned(), settings, words));
    };
    for step in [1, -1] {
        let [goal, start, lowest] = [board.goal(), board.start(), board.lowest()].map(|square| square.number() + step);
        add(&[("goal", &goal)], format!("the goal were {goal}"));
        add(&[("start", &start)], format!("tokens began on {start}"));
        add(&[("lowest", &lowest)], format!("the lowest square were {lowest}"));
        add(&[("start", &start), ("lowest", &lowest)], format!("the board began on {lowest}"));
    }
    let meetings = [
        ("share", "shared a square"),
        ("bump", "bumped each other"),
        ("swap", "swapped places"),
        ("block", "blocked each other"),
    ];
    if game.players() > 1 {
        meetings.into_iter().for_each(|(word, effect)| add(&[("occupied", &word)], format!("tokens {effect}")));
        let round = if board.finishes_round() {
            "the first token home ended the game"
        } else {
            "the round were played out after a win"
        };
        add(&[("finish_round", &!board.finishes_round())], round.to_owned());
    }
    changes
}

/// Changes to one key of an action or a rule.
fn of_tables(game: &Game) -> Option<Vec<Change>> {
    let mut file: DocumentMut = game.source().text().parse().ok()?;
    let default = Table::from_iter([("name", value("roll")), ("move", value("d6"))]);
    file.entry("actions").or_insert(Item::ArrayOfTables(ArrayOfTables::from_iter([default])));
    let mut changes = Vec::new();
    for list in ["actions", "rules"] {
        let Some(tables) = file.remove(list).and_then(|item| item.into_array_of_tables().ok()) else { continue };
        file[list] = Item::ArrayOfTables(tables.clone());
        for (place, table) in tables.iter().enumerate() {
            let name = table.get("name")?.as_str()?;
            let own =
                if list == "actions" { of_action(game, ActionId::new(place), table) } else { of_rule(game, table) };
            for (key, item, words) in own.into_iter().chain(of_expressions(table)) {
                let mut changed = file.clone();
                changed[list][place][key] = item.clone();
                changes.push((changed.to_string(), Vec::new(), words.replace('@', name)));
                // A program has one piece of code for actions that differ only in their dice.
                let written = |table: &Table| table.get(key).and_then(Item::as_str).map(str::to_owned);
                let is_alike = |other: &usize| tables.get(*other).is_some_and(|other| written(other) == written(table));
                let alike: Vec<usize> = (0..tables.len()).filter(is_alike).collect();
                if list == "actions" && written(table).is_some() && alike.len() > 1 && alike[0] == place {
                    alike.iter().for_each(|&other| changed[list][other][key] = item.clone());
                    changes.push((
                        changed.to_string(),
                        Vec::new(),
                        words.replace('@', &format!("{name} and its like")),
                    ));
                }
            }
        }
    }
    if let Some(safe) = file.clone()["board"].as_table_like_mut()?.remove("safe").filter(|safe| !safe.is_none()) {
        file["board"]["safe"] = Item::None;
        changes.push((file.to_string(), Vec::new(), "no square were safe".to_owned()));
        file["board"]["safe"] = safe;
    }
    let (mut changed, below) = (file.clone(), game.board().lowest().number() - 1);
    let stop = [
        ("name", value("lowest")),
        ("before", value(true)),
        ("when", value("square < lowest")),
        ("to", value("lowest + 1")),
    ];
    changed
        .entry("rules")
        .or_insert(Item::ArrayOfTables(ArrayOfTables::new()))
        .as_array_of_tables_mut()?
        .push(Table::from_iter(stop));
    changes.push((changed.to_string(), vec![Setting::new("lowest", below)], format!("a token could stand on {below}")));
    for variable in game.variables().iter().filter(|variable| variable.each_turn.is_some()) {
        let mut changed = file.clone();
        changed["variables"][variable.name()].as_table_like_mut()?.remove("each_turn");
        changes.push((changed.to_string(), Vec::new(), format!("{} were kept from turn to turn", variable.name())));
    }
    Some(changes)
}

/// A key, its new value, and words in which `@` is the table's name.
type Edit = (&'static str, Item, String);

fn of_action(game: &Game, id: ActionId, table: &Table) -> Vec<Edit> {
    let totals = game.action(id).throws().iter().map(|throw| throw.total());
    let ends = [totals.clone().max(), totals.min()].into_iter().flatten();
    let mut edits = vec![
        ("again", Item::None, "@ never gave another move".to_owned()),
        ("again", value("true"), "@ always gave another move".to_owned()),
        ("again", value("doubles"), "doubles gave another move".to_owned()),
    ];
    edits.extend(ends.map(|end| ("again", value(format!("move == {end}")), format!("a {end} gave another move"))));
    edits.extend(table.contains_key("to").then(|| ("to", Item::None, "@ moved by its throw alone".to_owned())));
    if let [Some(again), Some(to)] = ["again", "to"].map(|key| table.get(key)?.as_str()) {
        let banked = game.variables().iter().map(|variable| format!("from + {}", variable.name()));
        for end in banked.chain(["start".to_owned()]) {
            edits.push((
                "to",
                value(format!("if({again}, {to}, {end})")),
                format!("a @ that ends the turn went to `{end}`"),
            ));
        }
    }
    edits
}

fn of_rule(game: &Game, table: &Table) -> Vec<Edit> {
    let (is_again, skip) =
        (table.get("again").and_then(Item::as_bool) == Some(true), table.get("skip").and_then(Item::as_integer));
    let mut edits =
        vec![("again", value(!is_again), format!("@ gave {} move", if is_again { "no other" } else { "another" }))];
    let skips = skip.map_or(vec![1], |skip| vec![0, skip - 1, skip + 1]);
    edits.extend(
        skips.into_iter().map(|skip| ("skip", value(skip), format!("@ cost {}", counted(skip.unsigned_abs(), "turn")))),
    );
    // Another move after a swap of squares ends a game just as leaving out the swap does, which is far likelier.
    edits.retain(|_| is_again || skip.is_some() || !table.contains_key("rival_to"));
    if let Some(when) = table.get("when").and_then(Item::as_str).filter(|_| table.contains_key("before")) {
        let throws = game.actions().iter().flat_map(|action| action.throws()).map(|throw| throw.total()).take(12);
        edits.extend(throws.map(|total| {
            ("when", value(format!("({when}) and move != {total}")), format!("@ did not apply to a {total}"))
        }));
    }
    if let Some((one, other)) = table.get("when").and_then(Item::as_str).and_then(|when| when.split_once(" or ")) {
        edits.extend([one, other].map(|half| ("when", value(half), format!("the `when` of @ were \"{half}\""))));
    }
    // "Ends in 5" is often taken for "is a multiple of 5".
    let remainder = table.get("when").and_then(Item::as_str).and_then(|when| when.split_once('%'));
    if let Some((number, (_, digit))) = remainder.and_then(|(number, rest)| Some((number, rest.split_once("==")?))) {
        let when = format!("{number}% {} == 0", digit.trim());
        edits.push(("when", value(&when), format!("the `when` of @ were \"{when}\"")));
    }
    let keys = ["hold", "swap", "lose", "set", "to", "rival_to", "chance", "optional", "actions"]
        .into_iter()
        .filter(|key| table.contains_key(key));
    edits.extend(keys.map(|key| (key, Item::None, format!("@ had no `{key}`"))));
    edits
}

/// Each number one off, each comparison a little off, and the wrong token read.
fn of_expressions(table: &Table) -> Vec<Edit> {
    let mut edits = Vec::new();
    for key in ["when", "again", "to", "rival_to", "set"] {
        let Some(text) = table.get(key).and_then(Item::as_value).map(|item| item.clone().decorated("", "").to_string())
        else {
            continue;
        };
        let own = Some(text.replace("rival", "from")).filter(|own| *own != text && key == "to");
        edits.extend(own.and_then(|own| {
            Some((key, Item::Value(own.parse().ok()?), "@ read the mover's square for the rival's".to_owned()))
        }));
        let mut at = 0;
        while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
            let digits = rest.len() - rest.trim_start_matches(|mark: char| mark.is_ascii_digit()).len();
            let (length, others) =
                match (rest[..digits].parse::<i64>(), COMPARISONS.iter().find(|(old, _)| rest.starts_with(old))) {
                    (Ok(number), _) => {
                        (digits, [number - 1, number.saturating_add(1)].map(|number| number.to_string()).to_vec())
                    }
                    (_, Some((old, new))) => (old.len(), vec![new.to_string()]),
                    _ => (rest.chars().next().map_or(1, char::len_utf8), Vec::new()),
                };
            for changed in others.iter().map(|other| [&text[..at], other, &rest[length..]].concat()) {
                edits.extend(
                    changed
                        .parse()
                        .ok()
                        .map(|item| (key, Item::Value(item), format!("the `{key}` of @ were {changed}"))),
                );
            }
            at += length;
        }
    }
    edits
}
