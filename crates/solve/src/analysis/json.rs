//! An analysis as JSON.

use dicerace_core::play::Choice;
use dicerace_core::rules::{Game, Move, Seat, Square};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value, json};

use super::duel::{Departure, Departures};
use super::hint::Hint;
use super::result::Analysis;

/// A map that is written straight from an iterator, since a board may have millions of squares.
struct Streamed<F>(F);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)>, F: Fn() -> Option<I>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0() {
            Some(entries) => serializer.collect_map(entries),
            None => serializer.serialize_none(),
        }
    }
}

#[derive(serde::Serialize)]
struct Worth {
    finish_chance: f64,
    turns: Option<f64>,
}

fn worth(game: &Game, hint: Hint) -> (&str, Worth) {
    (hint.choice().name(game), Worth { finish_chance: hint.finish_chance(), turns: hint.turns() })
}

/// `fastest` in full, for a game in which a square does not say it all.
struct PolicyTable<'a>(&'a Analysis);

#[derive(serde::Serialize)]
struct PolicyRow<'a, W> {
    /// For a question, these three are as they were when the move began.
    square: Square,
    #[serde(skip_serializing_if = "Option::is_none")]
    seat: Option<usize>,
    variables: Map<String, Value>,
    question: Option<Value>,
    choice: &'a str,
    choices: W,
}

impl Serialize for PolicyTable<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (analysis, game) = (self.0, self.0.game.as_ref());
        let Some(decisions) = analysis.decisions() else { return serializer.serialize_none() };
        let question = |open: Move| {
            let rule = game.rule(open.need()?.rule()).name();
            let (action, total) = (game.action(open.action()).name(), open.throw().total());
            Some(json!({ "rule": rule, "action": action, "move": total, "on": open.reached(), "since": open.inputs() }))
        };
        serializer.collect_seq(decisions.map(|(state, decision)| PolicyRow {
            square: game.square_of(state),
            seat: (game.seat_kinds() > 1).then(|| game.seat_of(state).number()),
            variables: game.named_values(&game.values_of(state)),
            question: game.open_move(state).and_then(question),
            choice: Choice::from(decision).name(game),
            choices: Streamed(move || Some(analysis.hints_in(state).map(|hint| worth(game, hint)))),
        }))
    }
}

fn departures_json(game: &Game, departures: &Departures) -> Value {
    let name = |decision| Choice::from(decision).name(game);
    let kind = |(kind, positions): (&Departure, &u64)| {
        let Departure { is_behind, manner, taken, passed } = *kind;
        json!({ "behind": is_behind, "manner": manner, "choice": name(taken), "fastest": name(passed), "positions": positions })
    };
    let as_fastest = |&(seat, chance): &(Seat, f64)| json!({ "seat": seat.number(), "win_chance": chance });
    json!({
        "positions": departures.choices,
        "departures": Value::from_iter(departures.kinds.iter().map(kind)),
        "as_fastest": Value::from_iter(departures.as_fastest.iter().map(as_fastest)),
    })
}

impl Serialize for Analysis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let game = &self.game;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("players", &self.wins.len())?;
        map.serialize_entry("method", &self.method)?;
        if let Some(positions) = self.positions {
            map.serialize_entry("positions", &positions)?;
        }
        map.serialize_entry("finish_chance", &self.finish_chance)?;
        map.serialize_entry("wins", &self.wins)?;
        if let Some(chance) = self.tie_chance() {
            map.serialize_entry("tie_chance", &chance)?;
        }
        map.serialize_entry("turns", &self.turns)?;
        if let Some(exact) = &self.exact {
            map.serialize_entry("exact", exact)?;
        }
        if !self.is_brief {
            let name = |(square, action)| (square, game.action(action).name());
            let worths =
                |(square, _)| (square, Streamed(move || Some(self.hints(square).map(|hint| worth(game, hint)))));
            let rule_count = |(rule, mean): (_, f64)| json!({ "name": game.rule(rule).name(), "mean": mean });
            map.serialize_entry("alone", &self.alone)?;
            map.serialize_entry("strategy", &Streamed(|| Some(self.strategy()?.map(name))))?;
            map.serialize_entry("actions", &Streamed(|| Some(self.strategy()?.map(worths))))?;
            if !game.states_are_squares() {
                map.serialize_entry("policy", &PolicyTable(self))?;
            }
            if let Some(departures) = &self.departures {
                map.serialize_entry("duel", &departures_json(game, departures))?;
            }
            map.serialize_entry("landings", &Streamed(|| self.landings()))?;
            map.serialize_entry("rules", &self.rule_counts().map(|counts| Value::from_iter(counts.map(rule_count))))?;
        }
        map.serialize_entry("notes", &self.notes)?;
        map.end()
    }
}
