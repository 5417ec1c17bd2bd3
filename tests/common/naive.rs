//! The rules as docs/rules.md states them, written again in the plainest way and with nothing of the engine's.

use super::games::{Design, Dice, Names, Rule, Set};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Token {
    pub square: i64,
    pub a: i64,
    pub b: i64,
    pub skip: u32,
    pub out: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub tokens: Vec<Token>,
    pub mover: usize,
}

/// One way that a move or a missed turn can go.
#[derive(Clone, Debug)]
pub struct Branch {
    pub chance: f64,
    pub next: Position,
    /// Empty unless this ends the game with a win or a tie.
    pub winners: Vec<usize>,
    pub turn_over: bool,
    pub rules: Vec<usize>,
    /// The mover's, as the move ends.
    pub variables: [i64; 2],
}

/// A move in progress.
#[derive(Clone, Default)]
struct Move {
    at: Names,
    action: usize,
    chance: f64,
    rules: Vec<usize>,
    skip: u32,
    again: bool,
    swap: Option<&'static str>,
    lost: bool,
}

/// Each fall's total, highest die and whether it is doubles.
fn falls((_, dice, bonus): Dice) -> Vec<(i64, i64, bool)> {
    let pairs = dice[0].iter().flat_map(|&first| match dice.get(1) {
        Some(second) => {
            Vec::from_iter(second.iter().map(|&second| (first + second, first.max(second), first == second)))
        }
        None => vec![(first, first, false)],
    });
    pairs.map(|(sum, high, doubles)| (sum + bonus, high, doubles)).collect()
}

fn assign(at: &mut Names, set: Option<Set>) {
    if let Some((a, b)) = set.map(|set| set.1(at)) {
        (at.a, at.b) = (a.clamp(0, 1), b.clamp(-1, 1));
    }
}

/// A game in which each seat takes the action of this index and says yes, or with `None` chooses at random.
pub struct Naive<'a>(pub &'a Design, pub Vec<Option<usize>>);

impl Naive<'_> {
    pub fn opening(&self) -> Position {
        Position { tokens: vec![Token { square: 0, a: 1, b: 0, skip: 0, out: false }; self.1.len()], mover: 0 }
    }

    fn holds(&self, square: i64) -> bool {
        self.0.rules.iter().any(|rule| rule.hold && rule.on == Some(square))
    }

    fn matches(rule: &Rule, moving: &Move) -> bool {
        rule.on.is_none_or(|on| on == moving.at.square)
            && rule.jump.is_none_or(|(from, _)| from == moving.at.square)
            && rule.when.is_none_or(|when| when.1(&moving.at))
            && (!rule.only_first_action || moving.action == 0)
    }

    /// Each way that trying the rules can go, with the rule that applied.
    fn try_rules(&self, mut moving: Move, before: bool, yes: f64) -> Vec<(Move, Option<&Rule>)> {
        let mut ways = Vec::new();
        for (index, rule) in self.0.rules.iter().enumerate() {
            if rule.before != before || !Self::matches(rule, &moving) || moving.chance == 0.0 {
                continue;
            }
            let applies = rule.chance.map_or(1.0, |chance| chance.1) * if rule.optional { yes } else { 1.0 };
            let rolls = rule.roll.map_or(vec![(0, 0, false)], falls);
            for &(rolled, ..) in &rolls {
                let mut next = Move { chance: moving.chance * applies / rolls.len() as f64, ..moving.clone() };
                next.at.rolled = rolled;
                let to = rule.jump.map(|(_, to)| to).or(rule.to.map(|to| to.1(&next.at))).unwrap_or(next.at.square);
                assign(&mut next.at, rule.set);
                next.at.square = to;
                next.rules.push(index);
                (next.skip, next.again) = (next.skip + rule.skip, next.again || rule.again);
                (next.swap, next.lost) = (rule.swap.or(next.swap), rule.lose);
                ways.push((next, Some(rule)));
            }
            moving.chance *= 1.0 - applies;
        }
        ways.extend((moving.chance > 0.0).then_some((moving, None)));
        ways
    }

    /// Steps 1 to 4.
    fn travel(&self, mut moving: Move, hop_began: i64, tries_rules: bool, yes: f64) -> Vec<Move> {
        let (at, goal) = (&mut moving.at, self.0.goal);
        match self.0.overshoot {
            _ if moving.lost => return vec![moving],
            _ if at.square <= goal => {}
            "win" => at.square = goal,
            "bounce" => (at.square, at.direction) = (2 * goal - at.square, -1),
            _ => {
                at.square = hop_began;
                return vec![moving];
            }
        }
        at.square = at.square.max(self.0.lowest);
        let square = at.square;
        if square == goal || !tries_rules {
            return vec![moving];
        }
        let onward = |(next, rule): (Move, Option<&Rule>)| match rule {
            Some(rule) => {
                let chains = rule.chain && next.at.square != square;
                self.travel(next, square, chains, yes)
            }
            None => vec![next],
        };
        self.try_rules(moving, false, yes).into_iter().flat_map(onward).collect()
    }

    fn moves(&self, token: Token, seat: usize) -> Vec<Move> {
        let Token { square, a, b, .. } = token;
        let (goal, number) = (self.0.goal, seat as i64 % 2 + 1);
        let standing = Names { square, from: square, direction: 1, seat: number, a, b, goal, ..Names::default() };
        let is_offered = |&index: &usize| self.0.actions[index].when.is_none_or(|when| when.1(&standing));
        let mut taken: Vec<usize> = (0..self.0.actions.len()).filter(is_offered).collect();
        if let Some(wanted) = self.1[seat] {
            taken = vec![if taken.contains(&wanted) { wanted } else { taken[0] }];
        }
        let yes = if self.1[seat].is_some() { 1.0 } else { 0.5 };
        let mut moves = Vec::new();
        for &index in &taken {
            let (action, falls) = (&self.0.actions[index], falls(self.0.actions[index].dice));
            for &(total, high, doubles) in &falls {
                let mut at = Names { square: square + total, total, high, doubles, ..standing };
                at.square = action.to.map_or(at.square, |to| to.1(&at));
                let again = action.again.is_some_and(|again| again.1(&at));
                assign(&mut at, action.set);
                let moving = Move {
                    at,
                    action: index,
                    chance: 1.0 / (taken.len() * falls.len()) as f64,
                    again,
                    ..Move::default()
                };
                let landings = self.try_rules(moving, true, yes);
                moves.extend(landings.into_iter().flat_map(|(landed, _)| self.travel(landed, square, true, yes)));
            }
        }
        moves
    }

    /// Step 5. It tells whether the turn goes on.
    fn settle(&self, tokens: &mut [Token], mover: usize, moved: &Move) -> bool {
        let (from, to, seats) = (moved.at.from, moved.at.square, tokens.len());
        let is_racing = |&rival: &usize| !tokens[rival].out && tokens[rival].square != self.0.goal;
        let rivals: Vec<usize> = (1..seats).map(|after| (mover + after) % seats).filter(is_racing).collect();
        let lead = |rival: &usize| (tokens[*rival].square - to) * if moved.swap == Some("last") { -1 } else { 1 };
        if let Some(rival) =
            rivals.iter().copied().rev().max_by_key(lead).filter(|rival| moved.swap.is_some() && lead(rival) > 0)
        {
            (tokens[mover].square, tokens[rival].square) = (tokens[rival].square, to);
            tokens[mover].skip += moved.skip;
            return false;
        }
        let may_meet = to != from && !self.holds(to) && self.0.safe != Some(to);
        for rival in rivals.into_iter().filter(|_| may_meet) {
            match self.0.occupied {
                _ if tokens[rival].square != to => {}
                "bump" => tokens[rival].square = 0,
                "swap" => tokens[rival].square = from,
                "block" => return false,
                _ => {}
            }
        }
        (tokens[mover].square, tokens[mover].skip) = (to, moved.skip);
        moved.again && moved.skip == 0 && !self.holds(to)
    }

    pub fn branches(&self, position: &Position) -> Vec<Branch> {
        let (mover, token) = (position.mover, position.tokens[position.mover]);
        let branch = |chance, mut tokens: Vec<Token>, goes_on: bool, rules| {
            let variables = [tokens[mover].a, tokens[mover].b];
            let may_end = !self.0.finish_round || !goes_on && mover == tokens.len() - 1;
            let winners = (0..tokens.len()).filter(|&seat| may_end && tokens[seat].square == self.0.goal).collect();
            let next = if goes_on { mover } else { (mover + 1) % tokens.len() };
            if !goes_on {
                // Nothing reads `b` until its owner's next turn replaces it, so one value keeps the positions few.
                tokens[mover].b = 0;
                tokens[next].b = tokens[next].square % 2;
            }
            Branch { chance, next: Position { tokens, mover: next }, winners, turn_over: !goes_on, rules, variables }
        };
        let company = position.tokens.iter().filter(|other| !other.out && other.square == token.square).count();
        if token.out || token.skip > 0 || self.holds(token.square) && company == 1 {
            let mut tokens = position.tokens.clone();
            tokens[mover].skip = token.skip.saturating_sub(1);
            return vec![branch(1.0, tokens, false, Vec::new())];
        }
        let ending = |moved: Move| {
            let mut tokens = position.tokens.clone();
            tokens[mover] = Token { a: moved.at.a, b: moved.at.b, out: moved.lost, ..token };
            let won = !moved.lost && moved.at.square == self.0.goal;
            if won {
                tokens[mover].square = self.0.goal;
            }
            let goes_on = !moved.lost && !won && self.settle(&mut tokens, mover, &moved);
            branch(moved.chance, tokens, goes_on, moved.rules)
        };
        self.moves(token, mover).into_iter().map(ending).collect()
    }
}
