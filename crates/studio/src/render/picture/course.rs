//! Where the squares lie when each player has a route of their own: a ring with arms, or a lane between own squares.

use std::f64::consts::PI;

use dicerace_core::rules::{Board, Ring, Seat, Square};

use crate::design::layout::{Point, TILE};

/// From one tile to the next.
const PITCH: f64 = 96.0;
const MARGIN: f64 = 26.0;
/// A larger board is drawn as one winding track.
const MAX_SPOTS: i64 = 3000;
/// A longer lane winds up the page.
const MAX_STRAIGHT: usize = 16;

/// A place for tokens, on one route or several.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub centre: Point,
    pub side: u32,
    /// In degrees, clockwise.
    pub angle: f64,
    /// The route that has it to itself, or that joins the ring here.
    pub owner: Option<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Course {
    pub spots: Vec<Spot>,
    /// For each arm of a ring, or else each seat: the spot of every square, from the lowest.
    pub routes: Vec<Vec<usize>>,
    pub size: (u32, u32),
}

/// How many squares of a route come before the shared ones, are shared, and come after.
#[derive(Clone, Copy)]
struct Stretches {
    before: usize,
    shared: usize,
    after: usize,
}

/// The route of a seat in a game of this many.
pub(crate) fn route_of(board: &Board, seat: Seat, seats: usize) -> usize {
    board.ring().map_or(seat.index(), |ring| seat.index() * ring.arms as usize / seats)
}

impl Course {
    /// `None` if all players have one route, or the board is too large to draw this way.
    pub fn new(board: &Board, seats: usize) -> Option<Self> {
        let before_home = Square::new(board.goal().number() - i64::from(board.home() == board.goal()));
        let (first, last) = board.shared().or(board.ring().map(|_| (board.lowest(), before_home)))?;
        let (first, last) = (board.index(first) as usize, board.index(last) as usize);
        let stretches = Stretches { before: first, shared: last - first + 1, after: board.size() as usize - last };
        let routes = board.ring().map_or(seats.max(2), |ring| ring.arms as usize);
        let shared = board.ring().map_or(stretches.shared as i64, Ring::places);
        if shared + routes as i64 * (stretches.before + stretches.after) as i64 > MAX_SPOTS {
            return None;
        }
        let course = match board.ring() {
            Some(ring) => Self::cross(ring, stretches, board.start() == board.lowest()),
            None => Self::lanes(routes, stretches),
        };
        Some(course.in_drawing())
    }

    /// Adds a spot, whose place is still counted in tiles.
    fn add(&mut self, centre: Point, angle: f64, owner: Option<usize>) -> usize {
        self.spots.push(Spot { centre, side: TILE, angle, owner });
        self.spots.len() - 1
    }

    /// The ring runs out and back along each arm. A route leaves it at the tip of its own arm, down the middle.
    fn cross(ring: Ring, Stretches { before, shared, after }: Stretches, starts_lowest: bool) -> Self {
        let (arms, length) = (ring.arms as usize, ring.arm_length as usize);
        let (column, places) = ((length - 1) / 2, arms * length);
        let (wedge, reach) = ((PI / arms as f64).min(PI / 4.0), column.max(after).max(2) as f64);
        let (hub, turn) = (1.5 / wedge.tan(), 2.0 * PI / arms as f64);
        let tip = hub + reach - 0.5;
        let along = |step: usize| tip - step as f64 * (reach - 1.0) / (column.max(2) - 1) as f64;
        let mut course = Self::default();
        let mut add = |arm: usize, (out, across): (f64, f64), owner| {
            // The first arm points left.
            let angle = PI + turn * arm as f64;
            let (sin, cos) = angle.sin_cos();
            course.add(Point { x: out * cos - across * sin, y: out * sin + across * cos }, angle.to_degrees(), owner)
        };
        let polar = |distance: f64, angle: f64| (distance * angle.cos(), distance * angle.sin());

        // Counted from the first arm's tip.
        for place in 0..places {
            let (arm, step) = (place / length, place % length);
            match step {
                0 => add(arm, (tip, 0.0), None),
                _ if step <= column => add(arm, (along(step - 1), 1.0), None),
                _ if step + column >= length => add(arm + 1, (along(length - 1 - step), -1.0), None),
                _ => add(arm, polar(1.5 / wedge.sin() - 0.5f64.sqrt(), turn / 2.0), None),
            };
        }
        let has_yard = before == 1 && starts_lowest;
        let depth = (reach * 0.5f64.sqrt()).max(1.3 / wedge.sin());
        let route = |arm: usize| {
            let lead_in = |step: usize| match has_yard {
                true => polar(1.5 / wedge.sin() + depth, wedge),
                false => (tip + (before - step) as f64, 1.0),
            };
            let mut route = Vec::from_iter((0..before).map(|step| add(arm, lead_in(step), Some(arm))));
            route.extend((0..shared).map(|step| (arm * length + places + step + 1 - shared) % places));
            route.extend((1..=after).map(|step| add(arm, (tip - step as f64, 0.0), Some(arm))));
            route
        };
        course.routes = (0..arms).map(route).collect();
        for (arm, route) in course.routes.iter().enumerate() {
            course.spots[route[before]].owner = Some(arm);
            if has_yard {
                let fullness = if arms <= 4 { 1.65 } else { 1.3 };
                course.spots[route[0]].side = (fullness * depth * wedge.sin() * PITCH) as u32;
            }
        }
        course
    }

    /// Each route runs left along a row of its own, right along the shared lane, and left again along its own.
    fn lanes(routes: usize, Stretches { before, shared, after }: Stretches) -> Self {
        let mut course = Self::default();
        let mut add = |x: f64, y: f64, owner| course.add(Point { x, y }, 0.0, owner);
        let is_straight = shared <= MAX_STRAIGHT;
        let columns = if is_straight { shared.max(before + after) } else { shared.isqrt().max(10) };
        for step in 0..shared {
            let (row, column) = (step / columns, step % columns);
            let x = match is_straight {
                true => (step * (columns - 1)) as f64 / (shared.max(2) - 1) as f64,
                false => (if row % 2 == 0 { column } else { columns - 1 - column }) as f64,
            };
            add(x, -(row as f64), None);
        }
        let (last_row, along) = ((shared - 1) / columns, (shared - 1) % columns);
        let last_column = match is_straight {
            true => columns - 1,
            false if last_row % 2 == 0 => along,
            false => columns - 1 - along,
        };
        let (turns_left, last_column) = (last_column + 1 >= after, last_column as f64);
        let route = |seat: usize| {
            let beside = (1 + seat / 2) as f64 * if seat.is_multiple_of(2) { 1.0 } else { -1.0 };
            let (first, second) =
                if is_straight { (beside, beside) } else { ((seat + 1) as f64, -((last_row + seat + 1) as f64)) };
            let home = |step: usize| if turns_left { last_column - step as f64 } else { last_column + step as f64 };
            let mut route = Vec::from_iter((0..before).rev().map(|column| add(column as f64, first, Some(seat))));
            route.extend(0..shared);
            route.extend((0..after).map(|step| add(home(step), second, Some(seat))));
            route
        };
        course.routes = (0..routes).map(route).collect();
        course
    }

    /// Scales the spots from tiles to the units of a drawing, which begins at 0.
    fn in_drawing(mut self) -> Self {
        for spot in &mut self.spots {
            // A square looks the same after a quarter turn.
            spot.angle = spot.angle.round() % 90.0;
        }
        let bounds = |axis: fn(&Spot) -> f64| {
            let reach = |spot: &Spot| f64::from(spot.side) * if spot.angle == 0.0 { 0.5 } else { 0.71 } + MARGIN;
            let ends =
                self.spots.iter().map(|spot| (axis(spot) * PITCH - reach(spot), axis(spot) * PITCH + reach(spot)));
            ends.fold((f64::MAX, f64::MIN), |(least, most), (low, high)| (least.min(low), most.max(high)))
        };
        let ((left, right), (top, bottom)) = (bounds(|spot| spot.centre.x), bounds(|spot| spot.centre.y));
        for Spot { centre, .. } in &mut self.spots {
            *centre = Point { x: (centre.x * PITCH - left).round(), y: (centre.y * PITCH - top).round() };
        }
        Self { size: ((right - left).round() as u32, (bottom - top).round() as u32), ..self }
    }

    /// How many tiles would span the drawing.
    pub fn columns(&self) -> u32 {
        self.size.0 / PITCH as u32
    }

    /// The ground under the spots, as a path.
    pub fn road(&self) -> String {
        self.steps().iter().map(|[here, next]| format!("M{}L{}", here.centre, next.centre)).collect()
    }

    /// An arrowhead between each spot and the next, as a path.
    pub fn way(&self) -> String {
        let head = |[here, next]: &[Spot; 2]| {
            let half = here.centre.distance(next.centre) / 2.0;
            let corner = |forward, right| here.centre.towards(next.centre, half + forward, right);
            format!("M{}L{}L{}z", corner(-7.0, 10.0), corner(8.0, 0.0), corner(-7.0, -10.0))
        };
        self.steps().iter().filter(|[here, _]| here.side == TILE).map(head).collect()
    }

    /// Each pair of neighbours along any route, once.
    fn steps(&self) -> Vec<[Spot; 2]> {
        let pairs = self.routes.iter().flat_map(|route| route.windows(2).map(|pair| [pair[0], pair[1]]));
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_unstable();
        pairs.dedup();
        pairs.into_iter().map(|pair| pair.map(|spot| self.spots[spot])).collect()
    }
}

#[cfg(test)]
mod tests {
    use dicerace_core::rules::{Game, Source};

    use super::*;

    fn boards() -> impl Iterator<Item = (String, usize)> {
        let rings = [(52, 4, 51, 57), (40, 4, 40, 44), (78, 6, 77, 83), (27, 3, 26, 31), (12, 2, 9, 20), (4, 4, 3, 5)];
        let rings = rings.map(|(ring, arms, last, goal)| {
            (format!("goal = {goal}\nshared = [1, {last}]\nring = {ring}\narms = {arms}"), arms)
        });
        let lanes = [(5, 12, 15, 2), (5, 12, 15, 5), (6, 7, 15, 2), (4, 60, 66, 3), (0, 9, 9, 2)]
            .map(|(first, last, goal, seats)| (format!("goal = {goal}\nshared = [{first}, {last}]"), seats));
        rings.into_iter().chain(lanes)
    }

    #[test]
    fn tokens_share_a_spot_just_where_the_rules_say_that_they_meet() {
        for (keys, most) in boards() {
            let game = Game::load(Source::new("game", &format!("[board]\n{keys}")), &[]).unwrap();
            let board = game.board();
            for seats in 2..=most {
                let course = Course::new(board, seats).unwrap();
                let spot = |seat, square| course.routes[route_of(board, seat, seats)][board.index(square) as usize];
                let (viewer, owner) = (Seat::new(0), Seat::new(seats - 1));
                for square in board.squares() {
                    let met =
                        board.squares().chain([board.goal()]).find(|&own| spot(viewer, own) == spot(owner, square));
                    assert_eq!(met, board.view(viewer, owner, seats).of(square), "{keys}: {seats} seats, {square}");
                }
            }
        }
    }

    #[test]
    fn no_spot_lies_on_another_or_outside_the_drawing() {
        for (keys, seats) in boards() {
            let game = Game::load(Source::new("game", &format!("[board]\n{keys}")), &[]).unwrap();
            let Course { spots, size, .. } = Course::new(game.board(), seats).unwrap();
            for (place, spot) in spots.iter().enumerate() {
                assert!((0.0..size.0.into()).contains(&spot.centre.x) && (0.0..size.1.into()).contains(&spot.centre.y));
                let is_clear =
                    |other: &Spot| spot.centre.distance(other.centre) >= f64::from(spot.side + other.side) / 2.0;
                assert!(spots[..place].iter().all(is_clear), "{keys}: spot {place}");
            }
        }
    }
}
