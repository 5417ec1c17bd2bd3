//! The lines that tell a game, in the wording of its rules file.

use std::cmp::Ordering;

use dicerace_core::play::{Event, Race, Roll};
use dicerace_core::rules::text::{capitalised, grouped, list};
use dicerace_core::rules::{
    Action, ActionId, Field, Line, Move, Occupied, Overshoot, RuleId, RuleNeed, Seat, Square, Status, Step, Template,
    TokenMove,
};

use super::route::{TokenRoute, Walk};
use super::story::{self, StoryPart};
use super::summary::squares;

/// Says lines about one seat of a race. A line that the file has silenced is `None`.
#[derive(Clone, Copy)]
pub struct Speaker<'a> {
    race: &'a Race,
    seat: Seat,
    /// The seat's variables at the moment spoken of, if that is not the present.
    variables: Option<&'a [i64]>,
}

type Placeholders<'a> = &'a [(Field, &'a dyn ToString)];

impl<'a> Speaker<'a> {
    pub fn new(race: &'a Race, seat: Seat) -> Self {
        Self { race, seat, variables: None }
    }

    /// Speaks of the seat whose go it is.
    pub fn of_mover(race: &'a Race) -> Self {
        Self::new(race, race.mover())
    }

    fn at(self, variables: &'a [i64]) -> Self {
        Self { variables: Some(variables), ..self }
    }

    fn variable(self, place: usize) -> i64 {
        self.variables.map_or_else(|| self.race.variables(self.seat)[place], |variables| variables[place])
    }

    fn fill(self, template: &Template, values: Placeholders<'_>) -> Option<String> {
        let value = |field| match (values.iter().find(|(given, _)| *given == field), field) {
            (Some((_, value)), _) => value.to_string(),
            (None, Field::Game) => self.race.game().name().to_owned(),
            (None, Field::Player) => self.race.player(self.seat).name().to_owned(),
            (None, Field::Square) => squares(&self.race.squares(self.seat)),
            (None, Field::Variable(place)) => self.variable(place).to_string(),
            (None, _) => String::new(),
        };
        (!template.is_empty()).then(|| template.fill(value))
    }

    /// As [`Self::fill`], with the player's name in front where nothing else says whose line it is.
    fn address(self, template: &Template, values: Placeholders<'_>) -> Option<String> {
        let text = self.fill(template, values)?;
        let is_clear = self.race.players().len() == 1 || template.has(Field::Player);
        Some(if is_clear { text } else { format!("{}: {text}", self.race.player(self.seat).name()) })
    }

    fn template(self, line: Line) -> &'a Template {
        self.race.game().line(line)
    }

    /// A line that is for the whole table.
    pub fn announce(self, line: Line) -> Option<String> {
        self.fill(self.template(line), &[(Field::Turns, &grouped(self.race.turns()))])
    }

    /// A line about this seat.
    pub fn tell(self, line: Line) -> Option<String> {
        self.tell_with(line, &[])
    }

    fn tell_with(self, line: Line, values: Placeholders<'_>) -> Option<String> {
        self.address(self.template(line), values)
    }

    /// Where this seat stands as its move begins.
    pub fn position(self) -> Option<String> {
        self.tell(if self.race.game().has_several_tokens() { Line::Tokens } else { Line::Position })
    }

    /// A line about a throw that has moved no token.
    pub(super) fn about_throw(self, line: Line, action: ActionId, roll: &Roll) -> Option<String> {
        let action = self.race.game().action(action);
        let (thrown, moved) = (shown_roll(action, roll), action.labels.shown(roll.throw().total()));
        self.tell_with(line, &[(Field::Action, &action.name()), (Field::Throw, &thrown), (Field::Move, &moved)])
    }

    fn with_action<T>(self, id: ActionId, say: impl FnOnce(Placeholders<'_>) -> T) -> T {
        let action = self.race.game().action(id);
        say(&[(Field::Action, &action.name()), (Field::Number, &(id.index() + 1)), (Field::Notation, &action.dice)])
    }

    /// A line about this seat and one of its actions.
    pub fn tell_action(self, line: Line, action: ActionId) -> Option<String> {
        self.with_action(action, |values| self.tell_with(line, values))
    }

    /// What a person is asked before choosing: a question and the menu, or one line if there is no choice.
    pub fn prompt(self) -> Vec<String> {
        let game = self.race.game();
        if let Some((action, roll)) = self.race.thrown() {
            let entry = |(number, moved): (usize, &TokenMove)| {
                let values: Placeholders<'_> =
                    &[(Field::Number, &number), (Field::From, &moved.from()), (Field::To, &moved.to())];
                self.fill(self.template(Line::MenuToken), values)
            };
            let menu = (1..).zip(self.race.token_moves()).map(entry);
            return [self.about_throw(Line::ChooseToken, action, roll)].into_iter().chain(menu).flatten().collect();
        } else if let [only] = Vec::from_iter(self.race.offered())[..] {
            return Vec::from_iter(self.tell_action(Line::OnlyAction, only));
        }
        let entry = |id| self.with_action(id, |values| self.fill(game.menu_line(id), values));
        [self.tell(Line::Prompt), self.announce(Line::MenuQuit)]
            .into_iter()
            .chain(self.race.offered().map(entry))
            .flatten()
            .collect()
    }

    /// What a person is asked for a move that waits for an answer, or for real dice.
    pub fn ask(self, moved: &Move, need: RuleNeed) -> Option<String> {
        let (game, rule) = (self.race.game(), self.race.game().rule(need.rule()));
        if let Some(dice) = need.dice(game) {
            let values: Placeholders<'_> =
                &[(Field::Action, &rule.name()), (Field::Notation, &dice), (Field::Square, &moved.reached())];
            return self.tell_with(Line::AskDice, values);
        }
        let question = rule.asks.as_ref().unwrap_or(self.template(Line::Question));
        self.about_rule(question, moved, need.rule(), moved.reached(), &[])
    }

    /// How the question that was open in `asked` has just been answered in `race`, with `event` if that ended its move.
    pub fn answer_given(asked: &Race, race: &Race, event: Option<&Event>) -> Option<String> {
        let (speaker, moved) = (Speaker::of_mover(asked), &asked.open_move()?.moved);
        let (rule, answer) = (asked.question()?, if race.answer_given(asked, event)? { "yes" } else { "no" });
        speaker.about_rule(
            speaker.template(Line::BotAnswered),
            moved,
            rule,
            moved.reached(),
            &[(Field::Answer, &answer)],
        )
    }

    fn about_rule(
        self,
        line: &Template,
        moved: &Move,
        rule: RuleId,
        square: Square,
        more: Placeholders<'_>,
    ) -> Option<String> {
        let name = capitalised(self.race.game().rule(rule).name());
        self.about_move(line, moved, &[more, &[(Field::Rule, &name), (Field::Square, &square)]].concat())
    }

    fn about_move(self, line: &Template, moved: &Move, more: Placeholders<'_>) -> Option<String> {
        let thrown = self.race.game().action(moved.action()).labels.shown(moved.throw().total());
        self.address(line, &[more, &[(Field::From, &moved.from()), (Field::Move, &thrown)]].concat())
    }

    /// How the game ended, if it has.
    pub fn ending(race: &Race) -> Option<String> {
        match race.status() {
            Status::Playing => None,
            Status::Won(seat) => Speaker::new(race, seat).tell(Line::Won),
            Status::Tied(standings) => {
                let winners = list(standings.winners().map(|seat| race.player(seat).name()), "and");
                Speaker::of_mover(race).fill(race.game().line(Line::Tied), &[(Field::Winners, &winners)])
            }
            Status::AllHeld => Speaker::of_mover(race).announce(Line::AllHeld),
            Status::AllOut => Speaker::of_mover(race).announce(Line::AllOut),
            Status::NoPath => Speaker::of_mover(race).announce(Line::NoPath),
        }
    }

    /// The whole story of the event that has just happened in `race`, but not the ending.
    pub fn narrate(race: &Race, event: &Event) -> Vec<String> {
        let speaker = Speaker::new(race, event.seat());
        let lines = story::of_event(race.game(), event).into_iter().filter_map(|part| speaker.line(part));
        lines.chain(speaker.consequences(event).into_iter().map(|(_, text)| text)).collect()
    }

    /// The story so far of the move that is open in `race`, which is how [`Self::narrate`] will begin.
    pub fn narrate_open_move(race: &Race) -> Vec<String> {
        story::of_open_move(race).into_iter().filter_map(|part| Speaker::of_mover(race).line(part)).collect()
    }

    /// The words for one part of this seat's move.
    pub(super) fn line(self, part: StoryPart<'a>) -> Option<String> {
        match part {
            StoryPart::Missed { is_held, .. } => self.tell(if is_held { Line::Held } else { Line::Missed }),
            StoryPart::Throw { moved, roll, to } => self.throw(moved, roll, self.route(moved).landing(), to),
            StoryPart::Lost { event } => {
                self.at(event.variables()).about_throw(Line::NoMove, event.action()?, event.roll()?)
            }
            StoryPart::Step { moved, place } => self.step(moved, place),
            StoryPart::LateWalk { moved, roll } => self.late_walk(moved, roll),
        }
    }

    fn route(self, moved: &'a Move) -> TokenRoute<'a> {
        TokenRoute::new(self.race.game(), moved)
    }

    /// The line for an action's part of a move, which tells of no walk that the token does not make.
    fn move_line(self, moved: &'a Move) -> Option<&'a Template> {
        let (game, route) = (self.race.game(), self.route(moved));
        let (action, line) = (game.action(moved.action()), game.move_line(moved.action()));
        let (is_fixed, stays) = (action.dice.is_fixed(), route.landing() == moved.from());
        let stands_still = moved.landed() == moved.from() && stays && !route.is_interrupted();
        let own_line_is_true = !(stays && line.has(Field::From) && line.has(Field::Landed));
        match route.walk() {
            Walk::AtOnce => Some(line),
            _ if action.says.is_some() && own_line_is_true => Some(line),
            _ if !is_fixed => Some(self.template(Line::ThrewOnly)),
            _ if stands_still => Some(self.template(Line::Stood)),
            // With no throw to tell, the next line says it all.
            _ => Some(line).filter(|line| !line.has(Field::Landed)),
        }
    }

    /// The line of an action, whose token is seen to land on `landed` and ends on `to`.
    pub(super) fn throw(self, moved: &'a Move, roll: &Roll, landed: Square, to: Square) -> Option<String> {
        self.about_action(self.move_line(moved)?, moved, roll, landed, to)
    }

    /// The walk that the action's line had to leave out, unless that line never tells of a walk.
    fn late_walk(self, moved: &'a Move, roll: &Roll) -> Option<String> {
        let line = self.race.game().move_line(moved.action()).has(Field::Landed).then_some(Line::Stepped)?;
        self.about_action(self.template(line), moved, roll, moved.landed(), moved.landed())
    }

    fn about_action(self, line: &Template, moved: &'a Move, roll: &Roll, landed: Square, to: Square) -> Option<String> {
        let action = self.race.game().action(moved.action());
        let values: Placeholders<'_> = &[
            (Field::Action, &action.name()),
            (Field::Throw, &shown_roll(action, roll)),
            (Field::Landed, &landed),
            (Field::To, &to),
            (Field::Distance, &(to.number() - moved.from().number())),
        ];
        self.at(moved.values_after(0)).about_move(line, moved, values)
    }

    fn step(self, moved: &'a Move, place: usize) -> Option<String> {
        let (game, speaker) = (self.race.game(), self.at(moved.values_after(place + 1)));
        let (line, square, to) = match moved.steps()[place] {
            Step::Rule { rule: id, square, to, rolled } => {
                let (rule, route) = (game.rule(id), self.route(moved));
                let (from, reached) = route.hop(place, square, to);
                let usual = match reached.cmp(&from) {
                    // The next line tells where an end of the board puts the token.
                    _ if route.is_off_board(to) => Line::RuleStay,
                    Ordering::Less => Line::RuleBack,
                    Ordering::Equal => Line::RuleStay,
                    Ordering::Greater => Line::RuleForward,
                };
                let rolled = rule.roll.as_ref().zip(rolled).map(|(roll, total)| roll.labels.shown(total));
                let usual = self.template(if rolled.is_some() { Line::RuleThrew } else { usual });
                let values: Placeholders<'_> = &[
                    (Field::Turns, &rule.skip),
                    (Field::Rolled, &rolled.unwrap_or_default()),
                    (Field::To, &reached),
                    (Field::Spaces, &to.number().abs_diff(square.number())),
                ];
                return speaker.about_rule(rule.says.as_ref().unwrap_or(usual), moved, id, square, values);
            }
            Step::Spared { rule, square } => {
                return speaker.about_rule(self.template(Line::Spared), moved, rule, square, &[]);
            }
            Step::Declined { .. } => return None,
            Step::Overshoot { square, to } => match game.board().overshoot() {
                Overshoot::Bounce => (Line::Bounce, square, to.max(game.board().lowest())),
                Overshoot::Stay => (Line::Stay, square, to),
                Overshoot::Win | Overshoot::Rules => return None,
            },
            Step::Lowest { square, to } => (Line::Lowest, square, to),
        };
        let values: Placeholders<'_> =
            &[(Field::Square, &square), (Field::To, &to), (Field::Spaces, &to.number().abs_diff(square.number()))];
        speaker.about_move(self.template(line), moved, values)
    }

    /// The variables that a move has changed, with their new values.
    fn changes(self, event: &Event) -> Option<String> {
        let game = self.race.game();
        let (before, after, now) = (game.values_of(event.state()?), event.variables(), self.race.variables(self.seat));
        // A value that ended with the turn is not worth telling.
        let places = (0..after.len()).filter(|&place| after[place] != before[place] && after[place] == now[place]);
        let places = places.filter(|&place| game.variables()[place].is_shown());
        let changed = places.map(|place| format!("{} {}", game.variables()[place].name(), after[place]));
        Some(list(changed, "and")).filter(|changed| !changed.is_empty())
    }

    /// What follows once the token has come to rest: each line's kind, and its words.
    pub(super) fn consequences(self, event: &'a Event) -> Vec<(Line, String)> {
        let placed = event.placed().filter_map(|(seat, place)| {
            Some((Line::Placed, Self::new(self.race, seat).tell_with(Line::Placed, &[(Field::Number, &place)])?))
        });
        let of_move = event.missed().is_none().then(|| self.at(event.variables()).after_move(event));
        of_move.into_iter().flatten().chain(placed).collect()
    }

    fn after_move(self, event: &Event) -> Vec<(Line, String)> {
        let (race, game, moved, goes_on) = (self.race, self.race.game(), event.moved(), !event.status().is_over());
        let is_out = moved.is_some_and(Move::lost);
        let has_finished = !is_out && race.position()[self.seat].ending.is_some();
        let plays_on = !is_out && !has_finished;
        let is_home = moved.is_some_and(|moved| moved.won() && moved.from() < game.board().home());
        let skip = if event.skip() == 1 { Line::SkipOne } else { Line::SkipMany };
        let say_if = |is_so: bool, line, values: Placeholders<'_>| {
            is_so.then(|| self.tell_with(line, values))?.map(|text| (line, text))
        };
        let lines = [
            self.changes(event).and_then(|changed| say_if(plays_on, Line::Values, &[(Field::Variables, &changed)])),
            event.sent().and_then(|(rival, to)| {
                say_if(!has_finished, Line::Sent, &[(Field::Rival, &race.player(rival).name()), (Field::To, &to)])
            }),
            self.meeting(event).filter(|_| !is_out),
            say_if(is_out, Line::Out, &[]),
            say_if(has_finished && goes_on && race.place(self.seat).is_none(), Line::Finished, &[]),
            say_if(plays_on && is_home, Line::TokenHome, &[(Field::Square, &event.to())]),
            say_if(plays_on && event.skip() > 0, skip, &[(Field::Turns, &event.skip())]),
            say_if(plays_on && goes_on && race.position().is_held(game, self.seat), Line::Hold, &[]),
            (goes_on && event.has_shuffled()).then(|| Some((Line::Shuffled, self.announce(Line::Shuffled)?))).flatten(),
            say_if(plays_on && goes_on && !event.turn_over(), Line::Again, &[]),
        ];
        lines.into_iter().flatten().collect()
    }

    fn meeting(self, event: &Event) -> Option<(Line, String)> {
        let (meeting, square) = (event.meeting()?, event.moved()?.to());
        let rival_goes_to = event.squares()[meeting.rivals().next()?.index()];
        let (line, to) = match meeting.kind() {
            Occupied::Bump => (Line::Bump, self.race.game().board().start()),
            Occupied::Swap => (Line::Swap, rival_goes_to),
            Occupied::Block => (Line::Block, event.to()),
            Occupied::Share if meeting.frees() => (Line::Free, square),
            Occupied::Share => return None,
        };
        let rivals = list(meeting.rivals().map(|seat| self.race.player(seat).name()), "and");
        Some((line, self.tell_with(line, &[(Field::Rival, &rivals), (Field::Square, &square), (Field::To, &to)])?))
    }
}

/// The throw's label, or else its dice.
fn shown_roll(action: &Action, roll: &Roll) -> String {
    action.label(roll.throw().total()).map_or_else(|| roll.to_string(), str::to_owned)
}
