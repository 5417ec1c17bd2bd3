//! Likely slips in one key of an action or a rule.

use dicerace_core::rules::text::counted;
use dicerace_core::rules::{ActionId, Game};
use toml_edit::{Item, Table, value};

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

/// A key, its new value, and words in which `@` is the table's name.
type KeyEdit = (&'static str, Item, String);

pub(super) fn of_action(game: &Game, id: ActionId, table: &Table) -> Vec<KeyEdit> {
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
            let words = format!("a @ that ends the turn went to `{end}`");
            edits.push(("to", value(format!("if({again}, {to}, {end})")), words));
        }
    }
    edits
}

pub(super) fn of_rule(game: &Game, table: &Table) -> Vec<KeyEdit> {
    let is_again = table.get("again").and_then(Item::as_bool) == Some(true);
    let (skip, when) = (table.get("skip").and_then(Item::as_integer), table.get("when").and_then(Item::as_str));
    let mut edits =
        vec![("again", value(!is_again), format!("@ gave {} move", if is_again { "no other" } else { "another" }))];
    for skip in skip.map_or(vec![1], |skip| vec![0, skip - 1, skip + 1]) {
        edits.push(("skip", value(skip), format!("@ cost {}", counted(skip.unsigned_abs(), "turn"))));
    }
    // Another move after a swap of squares ends a game just as leaving out the swap does, which is far likelier.
    edits.retain(|_| is_again || skip.is_some() || !table.contains_key("rival_to"));
    if let Some(when) = when.filter(|_| table.contains_key("before")) {
        let throws = game.actions().iter().flat_map(|action| action.throws()).map(|throw| throw.total()).take(12);
        edits.extend(throws.map(|total| {
            ("when", value(format!("({when}) and move != {total}")), format!("@ did not apply to a {total}"))
        }));
    }
    if let Some((one, other)) = when.and_then(|when| when.split_once(" or ")) {
        edits.extend([one, other].map(|half| ("when", value(half), format!("the `when` of @ were \"{half}\""))));
    }
    // "Ends in 5" is often taken for "is a multiple of 5".
    let remainder = when.and_then(|when| when.split_once('%'));
    if let Some((number, (_, digit))) = remainder.and_then(|(number, rest)| Some((number, rest.split_once("==")?))) {
        let when = format!("{number}% {} == 0", digit.trim());
        edits.push(("when", value(&when), format!("the `when` of @ were \"{when}\"")));
    }
    let keys = ["hold", "swap", "lose", "set", "to", "rival_to", "chance", "optional", "actions"];
    let present = keys.into_iter().filter(|key| table.contains_key(key));
    edits.extend(present.map(|key| (key, Item::None, format!("@ had no `{key}`"))));
    edits
}

/// Each number one off, each comparison a little off, and the wrong token read.
pub(super) fn of_expressions(table: &Table) -> Vec<KeyEdit> {
    let mut edits = Vec::new();
    for key in ["when", "again", "to", "rival_to", "set"] {
        let Some(written) = table.get(key).and_then(Item::as_value) else { continue };
        let text = written.clone().decorated("", "").to_string();
        let mut add = |changed: &str, words| edits.extend(changed.parse().map(|item| (key, Item::Value(item), words)));
        if key == "to" && text.contains("rival") {
            add(&text.replace("rival", "from"), "@ read the mover's square for the rival's".to_owned());
        }
        let mut at = 0;
        while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
            let digits = rest.len() - rest.trim_start_matches(|mark: char| mark.is_ascii_digit()).len();
            let comparison = COMPARISONS.iter().find(|(old, _)| rest.starts_with(old));
            let (length, others) = match (rest[..digits].parse::<i64>(), comparison) {
                (Ok(number), _) => (digits, vec![(number - 1).to_string(), number.saturating_add(1).to_string()]),
                (_, Some((old, new))) => (old.len(), vec![new.to_string()]),
                _ => (rest.chars().next().map_or(1, char::len_utf8), Vec::new()),
            };
            for changed in others.iter().map(|other| [&text[..at], other, &rest[length..]].concat()) {
                add(&changed, format!("the `{key}` of @ were {changed}"));
            }
            at += length;
        }
    }
    edits
}
