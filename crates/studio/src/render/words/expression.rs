//! Expressions as a player would say them.

use dicerace_core::rules::text::list;
use dicerace_core::rules::{Action, Assignments, BuiltIn, Expr, Function, Game, Labels, List, Node, Operator, Rule};

use super::lists::short_list;

/// Where an expression stands, which decides what its names are called.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ExprSite {
    /// Before any throw, when `square` and `from` are one.
    Standing,
    /// In an action, whose token has yet to leave `from`.
    Throwing,
    Landed,
}

#[derive(Clone, Copy)]
pub(super) struct Phrases<'a> {
    game: &'a Game,
    site: ExprSite,
    /// For `move`, where it is known which action threw.
    labels: Option<&'a Labels>,
}

impl<'a> Phrases<'a> {
    pub fn new(game: &'a Game) -> Self {
        Self { game, site: ExprSite::Landed, labels: None }
    }

    pub fn standing(game: &'a Game) -> Self {
        Self { site: ExprSite::Standing, ..Self::new(game) }
    }

    pub fn of_action(game: &'a Game, action: &'a Action) -> Self {
        Self { game, site: ExprSite::Throwing, labels: Some(&action.labels) }
    }

    pub fn of_rule(game: &'a Game, rule: &Rule) -> Self {
        let action = match (rule.actions.as_deref(), game.actions()) {
            (Some(&[only]), _) => Some(game.action(only)),
            (_, [only]) => Some(only),
            _ => None,
        };
        Self { labels: action.map(|action| &action.labels), ..Self::new(game) }
    }

    fn constant(self, node: &Node) -> Option<i64> {
        node.constant(self.game.variables())
    }

    /// A condition's value, where constants alone decide it.
    fn truth(self, node: &Node) -> Option<bool> {
        match node {
            Node::Series(first, rest) if matches!(rest[0].0, Operator::And | Operator::Or) => {
                let decisive = rest[0].0 == Operator::Or;
                let truths = Vec::from_iter(operands(first, rest).map(|operand| self.truth(operand)));
                if truths.contains(&Some(decisive)) {
                    Some(decisive)
                } else {
                    (!truths.contains(&None)).then_some(!decisive)
                }
            }
            _ => self.constant(node).map(|value| value != 0),
        }
    }

    pub fn never_holds(self, condition: &Expr) -> bool {
        condition.tree().and_then(|tree| self.truth(tree)) == Some(false)
    }

    /// "on a multiple of 9", "after a 6". `None` if it always holds.
    pub fn condition_of(self, condition: &Expr) -> Option<String> {
        match condition.tree() {
            None => Some(format!("when {}", condition.shown())),
            Some(tree) => (self.truth(tree) != Some(true)).then(|| self.condition(tree, true)),
        }
    }

    /// As [`Self::condition_of`], without what it also asks of a variable that players do not see.
    pub fn shown_condition_of(self, condition: &Expr) -> Option<String> {
        let is_hidden =
            |node: &Node| matches!(node, &Node::Variable(place) if !self.game.variables()[place].is_shown());
        let is_told =
            |part: &&Node| self.truth(part).is_none() && !matches!(part, Node::Series(left, _) if is_hidden(left));
        match condition.tree() {
            Some(Node::Series(first, rest)) if rest[0].0 == Operator::And => {
                match Vec::from_iter(operands(first, rest).filter(is_told))[..] {
                    [only] => Some(self.condition(only, true)),
                    _ => self.condition_of(condition),
                }
            }
            _ => self.condition_of(condition),
        }
    }

    pub fn number_of(self, number: &Expr) -> String {
        number.tree().map_or_else(|| number.shown().to_owned(), |tree| self.number(tree))
    }

    /// "go back 5".
    pub fn destination(self, to: &Expr) -> String {
        to.tree().map_or_else(|| format!("go to {}", to.shown()), |tree| self.by_cases(tree, &|to| self.go(to)))
    }

    /// "add 1 to your coins", for each variable that players see and that can change.
    pub fn changes(self, set: &'a Assignments) -> impl Iterator<Item = String> {
        set.0.iter().filter_map(move |(place, value)| {
            let variable = &self.game.variables()[*place];
            let change = |value: &Node| match offset(value) {
                _ if matches!(value, Node::Variable(same) if same == place) => format!("keep your {}", variable.name()),
                Some((Node::Variable(same), is_added, amount)) if same == place => {
                    let (verb, preposition) = if is_added { ("add", "to") } else { ("take", "from") };
                    format!("{verb} {} {preposition} your {}", self.number(amount), variable.name())
                }
                _ => format!("set your {} to {}", variable.name(), self.number(value)),
            };
            let unread = || format!("set your {} to {}", variable.name(), value.shown());
            (variable.is_shown() && variable.min() < variable.max())
                .then(|| value.tree().map_or_else(unread, |tree| self.by_cases(tree, &change)))
        })
    }

    /// What `say` makes of a number, with each `if` as cases of its own.
    fn by_cases(self, node: &Node, say: &dyn Fn(&Node) -> String) -> String {
        let Node::Call(Function::If, parts) = node else { return say(node) };
        match self.truth(&parts[0]) {
            Some(holds) => self.by_cases(&parts[if holds { 1 } else { 2 }], say),
            None => {
                let (then, otherwise) = (self.by_cases(&parts[1], say), self.by_cases(&parts[2], say));
                let then = if matches!(parts[1], Node::Call(Function::If, _)) { format!("({then})") } else { then };
                format!("{then} {}, or else {otherwise}", self.condition(&parts[0], true))
            }
        }
    }

    fn go(self, to: &Node) -> String {
        let is_thrown = self.site == ExprSite::Throwing;
        let steps = |is_added: bool, amount: &Node| {
            let (is_forward, distance) = match self.constant(amount) {
                Some(spaces) => (is_added == (spaces >= 0), spaces.unsigned_abs().to_string()),
                None if matches!(amount, Node::Call(Function::If, _)) => {
                    (is_added, format!("by {}", self.operand(amount)))
                }
                None => (is_added, format!("by {}", self.number(amount))),
            };
            format!("go {} {distance}", if is_forward { "forward" } else { "back" })
        };
        match (to, offset(to)) {
            (Node::BuiltIn(BuiltIn::From), _) if is_thrown => "stay where you are".to_owned(),
            (Node::BuiltIn(BuiltIn::From), _) => "go back to where you were".to_owned(),
            (Node::BuiltIn(BuiltIn::Square), _) => (if is_thrown { "move that far" } else { "stay there" }).to_owned(),
            (_, Some((Node::BuiltIn(BuiltIn::Square), is_added, amount))) if !is_thrown => steps(is_added, amount),
            (_, Some((Node::BuiltIn(BuiltIn::From), is_added, amount))) => {
                steps(is_added, amount) + if is_thrown { "" } else { " from where you were" }
            }
            (Node::Variable(_), _) => format!("go to the square that {} gives", self.number(to)),
            _ => format!("go to {}", self.number(to)),
        }
    }

    fn name(self, name: BuiltIn) -> &'static str {
        match (name, self.site) {
            (BuiltIn::Square, ExprSite::Standing) | (BuiltIn::From, ExprSite::Standing | ExprSite::Throwing) => {
                "your square"
            }
            (BuiltIn::Square, ExprSite::Throwing) => "the square reached",
            (BuiltIn::Square, ExprSite::Landed) => "the square",
            (BuiltIn::From, ExprSite::Landed) => "the square you left",
            (BuiltIn::Move, _) => "the throw",
            (BuiltIn::Low, _) => "the lowest die",
            (BuiltIn::High, _) => "the highest die",
            (BuiltIn::Doubles, _) => "doubles",
            (BuiltIn::Direction, _) => "the direction (1, or -1 after a bounce)",
            (BuiltIn::Seat, _) => "your player number",
            (BuiltIn::Rolled, _) => "what it shows",
            (BuiltIn::Rival, _) => "the leading rival's square",
            (BuiltIn::Waiting, _) => "the number of your tokens on the start",
            (BuiltIn::Finished, _) => "the number of your tokens that are home",
            (BuiltIn::Captures, _) => "the number of tokens bumped",
        }
    }

    fn number(self, node: &Node) -> String {
        if let Some(value) = self.constant(node) {
            return value.to_string();
        }
        match node {
            Node::BuiltIn(name) => self.name(*name).to_owned(),
            Node::Variable(place) => format!("your {}", self.game.variables()[*place].name()),
            Node::Negate(operand) => format!("minus {}", self.operand(operand)),
            Node::Next(items, after, _) => match &items.name {
                Some(name) => format!("the next {name} square after {}", self.operand(after)),
                None => format!("the next of {} after {}", self.items(items, "and"), self.operand(after)),
            },
            Node::Item(items, place) => {
                let items = short_list(items.written.iter().map(i64::to_string), "and");
                format!("item number {} of {items}", self.operand(place))
            }
            Node::Call(Function::If, _) => self.by_cases(node, &|value| self.number(value)),
            Node::Call(function, arguments) => {
                let what = match function {
                    Function::Min => "the least",
                    Function::Max => "the greatest",
                    Function::DigitSum => "the sum of the digits",
                    _ => "the size",
                };
                format!("{what} of {}", list(arguments.iter().map(|argument| self.operand(argument)), "and"))
            }
            Node::Series(first, rest) => rest.iter().fold(self.operand(first), |words, (operator, operand)| {
                let operand = self.operand(operand);
                match operator {
                    Operator::Add => format!("{words} plus {operand}"),
                    Operator::Subtract => format!("{words} minus {operand}"),
                    Operator::Multiply => format!("{words} times {operand}"),
                    Operator::Divide => format!("{words} divided by {operand}"),
                    _ => format!("the remainder of {words} divided by {operand}"),
                }
            }),
            Node::Value(_) | Node::Not(_) | Node::In(..) => self.condition(node, true),
        }
    }

    /// A number that is part of a longer phrase.
    fn operand(self, node: &Node) -> String {
        let is_long = matches!(node, Node::Series(..) | Node::Call(Function::If | Function::Min | Function::Max, _));
        if is_long && self.constant(node).is_none() { format!("({})", self.number(node)) } else { self.number(node) }
    }

    fn items(self, items: &List, conjunction: &str) -> String {
        short_list(items.items.iter().map(i64::to_string), conjunction)
    }

    /// "a 6", "an 8", or a label.
    fn throw(self, total: i64) -> String {
        let article = if total.to_string().starts_with('8') || total == 11 || total == 18 { "an" } else { "a" };
        self.labels.and_then(|labels| labels.of(total)).map_or_else(|| format!("{article} {total}"), str::to_owned)
    }

    /// The phrase for a condition that `holds`, or for its opposite.
    fn condition(self, node: &Node, holds: bool) -> String {
        match node {
            _ if self.truth(node).is_some() => {
                (if self.truth(node) == Some(holds) { "always" } else { "never" }).to_owned()
            }
            Node::Not(operand) => self.condition(operand, !holds),
            Node::BuiltIn(_) => after("doubles".to_owned(), holds),
            Node::Call(_, arguments) => self.quality(&arguments[0], "a prime number".to_owned(), holds),
            Node::In(number, items) => self.one_of(number, items, holds),
            Node::Series(first, rest) if matches!(rest[0].0, Operator::And | Operator::Or) => {
                let is_all = (rest[0].0 == Operator::And) == holds;
                let parts = Vec::from_iter(operands(first, rest).filter(|operand| self.truth(operand).is_none()));
                let part = |operand: &&Node| match operand {
                    _ if parts.len() > 1 && is_all && is_joined(operand) => {
                        format!("({})", self.condition(operand, holds))
                    }
                    _ => self.condition(operand, holds),
                };
                Vec::from_iter(parts.iter().map(part)).join(if is_all { " and " } else { ", or " })
            }
            Node::Series(left, rest) => self.comparison(left, rest[0].0, &rest[0].1, holds),
            _ => self.number(node),
        }
    }

    fn one_of(self, number: &Node, items: &List, holds: bool) -> String {
        match (number, &items.name) {
            _ if items.items.is_empty() => (if holds { "never" } else { "always" }).to_owned(),
            (Node::BuiltIn(BuiltIn::Move), _) => {
                after(short_list(items.items.iter().map(|&total| self.throw(total)), "or"), holds)
            }
            (Node::BuiltIn(BuiltIn::Square), Some(name)) => {
                self.quality(number, format!("a {name} square ({})", self.items(items, "or")), holds)
            }
            _ => self.quality(number, self.items(items, "or"), holds),
        }
    }

    /// That a number is `what`, such as "a multiple of 9".
    fn quality(self, number: &Node, what: String, holds: bool) -> String {
        match (number, self.site) {
            (Node::BuiltIn(BuiltIn::Square), _) | (Node::BuiltIn(BuiltIn::From), ExprSite::Standing) => {
                format!("{} {what}", if holds { "on" } else { "anywhere but on" })
            }
            (Node::BuiltIn(BuiltIn::From), _) => {
                format!("{} {what}", if holds { "coming from" } else { "not coming from" })
            }
            (Node::BuiltIn(BuiltIn::Move), _) => after(what, holds),
            _ => format!("when {} is {}{what}", self.number(number), if holds { "" } else { "not " }),
        }
    }

    fn comparison(self, left: &Node, operator: Operator, right: &Node, holds: bool) -> String {
        let (value, goal) = (self.constant(right), self.game.board().goal().number());
        let is_equal = (operator == Operator::Equal) == holds;
        let relation = match (operator, holds) {
            (Operator::Less, true) | (Operator::AtLeast, false) => "below",
            (Operator::AtMost, true) | (Operator::Greater, false) => "at most",
            (Operator::Greater, true) | (Operator::AtMost, false) => "above",
            (Operator::AtLeast, true) | (Operator::Less, false) => "at least",
            _ if is_condition(left) => {
                let how = if is_equal { "both or neither" } else { "just one" };
                return format!("with {how} of ({}) and ({})", self.condition(left, true), self.condition(right, true));
            }
            _ if value.is_none() && self.constant(left).is_some() => return self.equality(right, left, is_equal),
            _ => return self.equality(left, right, is_equal),
        };
        match (left, value) {
            (Node::BuiltIn(BuiltIn::Square), Some(value)) if value == goal && relation == "above" => {
                "past the goal".to_owned()
            }
            (Node::BuiltIn(BuiltIn::Move), Some(value)) => {
                format!("after a throw {} {value}", relation.replace("at ", "of at "))
            }
            _ => format!("when {} is {relation} {}", self.number(left), self.number(right)),
        }
    }

    fn equality(self, left: &Node, right: &Node, holds: bool) -> String {
        let Some(value) = self.constant(right) else {
            return format!("when {} is {}{}", self.number(left), if holds { "" } else { "not " }, self.number(right));
        };
        match left {
            Node::BuiltIn(BuiltIn::Move) => after(self.throw(value), holds),
            Node::BuiltIn(BuiltIn::Seat) => format!("for {}player {value}", if holds { "" } else { "all but " }),
            Node::Series(number, rest) if matches!(rest[..], [(Operator::Remainder, _)]) => {
                let what = match (self.constant(&rest[0].1), value) {
                    (Some(2), 0) => "an even number".to_owned(),
                    (Some(2), 1) => "an odd number".to_owned(),
                    (Some(divisor), 0) => format!("a multiple of {divisor}"),
                    (Some(10), 1..=9) => format!("a number that ends in {value}"),
                    (Some(divisor), 1..) if value < divisor => format!("{value} more than a multiple of {divisor}"),
                    _ => return self.quality(left, value.to_string(), holds),
                };
                self.quality(number, what, holds)
            }
            _ => self.quality(left, value.to_string(), holds),
        }
    }
}

fn after(throw: String, holds: bool) -> String {
    format!("after {}{throw}", if holds { "" } else { "anything but " })
}

fn operands<'a>(first: &'a Node, rest: &'a [(Operator, Node)]) -> impl Iterator<Item = &'a Node> {
    [first].into_iter().chain(rest.iter().map(|(_, operand)| operand))
}

fn is_joined(node: &Node) -> bool {
    match node {
        Node::Not(operand) => is_joined(operand),
        Node::Series(_, rest) => matches!(rest[0].0, Operator::And | Operator::Or),
        _ => false,
    }
}

fn is_condition(node: &Node) -> bool {
    use Operator::{Add, Divide, Multiply, Remainder, Subtract};
    match node {
        Node::Series(_, rest) => !matches!(rest[0].0, Add | Subtract | Multiply | Divide | Remainder),
        _ => matches!(
            node,
            Node::Not(_) | Node::In(..) | Node::BuiltIn(BuiltIn::Doubles) | Node::Call(Function::IsPrime, _)
        ),
    }
}

/// The parts of `base + amount` or `base - amount`, and whether it is the first.
fn offset(node: &Node) -> Option<(&Node, bool, &Node)> {
    let Node::Series(base, rest) = node else { return None };
    let [(operator @ (Operator::Add | Operator::Subtract), amount)] = &rest[..] else { return None };
    Some((base, *operator == Operator::Add, amount))
}

#[cfg(test)]
mod tests {
    use dicerace_core::rules::{Game, Setting, Source};

    use crate::render::words::{rule_in_words, rules_in_words};

    fn said(keys: &str) -> String {
        let rules = format!(
            "players = 2\n[board]\ngoal = 30\n[constants]\nred = [2, 5]\n[variables]\ncoins = {{ max = 3 }}\n\
             [[actions]]\nname = 'roll'\nmove = '2d6'\n[[rules]]\nname = 'r'\n{keys}"
        );
        let game = Game::load(Source::new("game.toml", &rules), &[]).unwrap();
        rule_in_words(&game, &game.rules()[0])
    }

    #[test]
    fn conditions_are_said_as_a_player_would() {
        for (when, words) in [
            ("square % 9 == 0", "On a multiple of 9"),
            ("0 != square % 2", "Anywhere but on an even number"),
            ("square % 10 == 5 and move == 8", "On a number that ends in 5 and after an 8"),
            ("square in red or not doubles", "On a red square (2 or 5), or after anything but doubles"),
            ("not (move in [2, 11] or coins < 2)", "After anything but a 2 or an 11 and when your coins is at least 2"),
            (
                "from == start and (move >= 9 or seat == 2)",
                "Coming from 0 and (after a throw of at least 9, or for player 2)",
            ),
            ("1 == 1 and is_prime(square)", "On a prime number"),
            ("digit_sum(square + 1) == high", "When the sum of the digits of (the square plus 1) is the highest die"),
            ("doubles != true", "With just one of (after doubles) and (always)"),
        ] {
            assert_eq!(said(&format!("when = '{when}'\nskip = 1")), format!("{words}, miss 1 turn."));
        }
    }

    #[test]
    fn effects_are_said_as_a_player_would() {
        for (keys, words) in [
            ("to = 'square - 2 * move'", "go back by 2 times the throw"),
            ("to = 'if(doubles, square + 3, from)'", "go forward 3 after doubles, or else go back to where you were"),
            ("to = 'next(red, square)'", "go to the next red square after the square"),
            ("set = { coins = 'coins - 1' }\noptional = true", "you may take 1 from your coins"),
            ("chance = '2/6'\nlose = true", "if a die with 6 sides shows 2 or less, drop out of the game"),
            ("roll = 'd4'\nto = 'square + rolled'", "throw a die with 4 sides and go forward by what it shows"),
        ] {
            assert_eq!(said(&format!("on = [7]\n{keys}")), format!("On 7, {words}."));
        }
    }

    #[test]
    fn what_a_constant_switches_off_is_left_out() {
        let words = |on| {
            let settings = [Setting::new("three_sixes", on), Setting::new("capture", on)];
            rules_in_words(&Game::load(Source::built_in("snakes-house-rules").unwrap(), &settings).unwrap()).join("\n")
        };
        for word in ["sixes", "another player"] {
            assert!(words(1).contains(word) && !words(0).contains(word), "{}", words(0));
        }
    }
}
