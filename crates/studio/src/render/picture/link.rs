//! The ladders, chutes, snakes and arrows that join two tiles.

use dicerace_core::rules::Square;

use super::snake::Snake;
use crate::design::layout::{Point, TILE};

/// Half the distance between a ladder's rails.
const RAIL: f64 = 13.0;
/// Middle lines nearer than this overlap.
const CLEARANCE: f64 = 46.0;
/// Points along a route that stand for it.
const SAMPLES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LinkShape {
    Ladder,
    Chute,
    Snake,
    /// Also any jump that a formula gives. There tend to be many, so they are drawn lightly.
    Arrow,
}

#[derive(Debug)]
pub(super) struct LinkDrawing {
    pub from: Square,
    pub to: Square,
    pub shape: LinkShape,
    /// The middle line, which a token follows.
    pub route: String,
    /// A ladder's rails, a snake's body, or the head that shows which way the others go.
    pub outline: String,
    /// The transform that places a snake's head.
    pub head: String,
}

/// A link that has no route yet. `start` and `end` are the centres of two different tiles.
#[derive(Clone, Copy, Debug)]
pub(super) struct LinkEnds {
    pub shape: LinkShape,
    pub from: Square,
    pub to: Square,
    pub start: Point,
    pub end: Point,
}

/// How far to the right a route's two control points lie, as shares of its usual sway.
type Bend = (f64, f64);

impl LinkEnds {
    /// The plainest first.
    fn bends(&self) -> &'static [Bend] {
        match self.shape {
            LinkShape::Ladder | LinkShape::Snake => &[(0.0, 0.0), (0.4, 0.4), (-0.4, -0.4), (0.7, 0.7), (-0.7, -0.7)],
            LinkShape::Chute => {
                &[(1.0, -1.0), (-1.0, 1.0), (0.4, -0.4), (0.7, 0.7), (-0.7, -0.7), (1.2, 1.2), (-1.2, -1.2)]
            }
            LinkShape::Arrow => &[(0.0, 0.0)],
        }
    }

    /// The four points of a cubic curve.
    fn curve(&self, (first, second): Bend) -> [Point; 4] {
        let (start, end, length) = (self.start, self.end, self.start.distance(self.end));
        let sway = (length * 0.3).min(120.0) * if start.x < end.x { -1.0 } else { 1.0 };
        [start, start.towards(end, length * 0.35, first * sway), start.towards(end, length * 0.65, second * sway), end]
    }

    fn samples(&self, bend: Bend) -> [Point; SAMPLES] {
        let curve = self.curve(bend);
        std::array::from_fn(|sample| on_curve(curve, sample as f64 / (SAMPLES - 1) as f64))
    }
}

/// The point that is a share of the way along a cubic curve.
fn on_curve(curve: [Point; 4], done: f64) -> Point {
    let left = 1.0 - done;
    let weights = [left * left * left, 3.0 * left * left * done, 3.0 * left * done * done, done * done * done];
    let mean = |part: fn(&Point) -> f64| curve.iter().zip(weights).map(|(point, weight)| part(point) * weight).sum();
    Point { x: mean(|point| point.x), y: mean(|point| point.y) }
}

/// How much one route hides of another. Its ends matter most.
fn overlap(route: &[Point; SAMPLES], other: &[Point; SAMPLES]) -> f64 {
    let hidden = |(place, &point): (usize, &Point)| {
        let nearest =
            route.iter().map(|own| (own.x - point.x).powi(2) + (own.y - point.y).powi(2)).fold(f64::INFINITY, f64::min);
        (1.0 - nearest.sqrt() / CLEARANCE).max(0.0) * if place == 0 || place == SAMPLES - 1 { 4.0 } else { 1.0 }
    };
    other.iter().enumerate().map(hidden).sum()
}

impl LinkDrawing {
    /// Bends each link in turn away from the others, within a drawing whose far corner is `corner`.
    pub fn routed(spans: &[LinkEnds], corner: Point) -> Vec<Self> {
        let mut routes = Vec::from_iter(spans.iter().map(|span| span.samples(span.bends()[0])));
        let is_outside =
            |point: &&Point| !(20.0..corner.x - 20.0).contains(&point.x) || !(20.0..corner.y - 20.0).contains(&point.y);
        let link = |(place, span): (usize, &LinkEnds)| {
            let cost = |(rank, &bend): (u32, &Bend)| {
                let route = span.samples(bend);
                let others = (0..spans.len()).filter(|&other| other != place && spans[other].shape != LinkShape::Arrow);
                let hidden: f64 = others.map(|other| overlap(&route, &routes[other])).sum();
                let plainness = f64::from(rank.div_ceil(2)) * if span.shape == LinkShape::Ladder { 1.2 } else { 0.2 };
                (hidden + plainness + 2.0 * route.iter().filter(is_outside).count() as f64, bend)
            };
            let bend = match span.bends() {
                &[only] => only,
                bends => {
                    (0..).zip(bends).map(cost).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(bends[0], |(_, bend)| bend)
                }
            };
            routes[place] = span.samples(bend);
            Self::new(span, bend)
        };
        spans.iter().enumerate().map(link).collect()
    }

    fn new(span: &LinkEnds, bend: Bend) -> Self {
        let (LinkEnds { shape, from, to, .. }, [start, first, second, end]) = (*span, span.curve(bend));
        let (route, outline) = match shape {
            LinkShape::Snake => {
                let Snake { spine, body, head } = Snake::along(|share| on_curve([start, first, second, end], share));
                return Self { from, to, shape, route: spine, outline: body, head };
            }
            LinkShape::Ladder => {
                let rail = |right: f64| {
                    let (foot, top) = (start.towards(first, -6.0, right), end.towards(second, -6.0, -right));
                    let (lower, upper) = (first.towards(second, 0.0, right), second.towards(first, 0.0, -right));
                    format!("M{foot}C{lower} {upper} {top}")
                };
                (format!("M{start}C{first} {second} {end}"), rail(RAIL) + &rail(-RAIL))
            }
            LinkShape::Chute => {
                let neck = end.towards(second, 14.0, 0.0);
                (format!("M{start}C{first} {second} {neck}"), head(neck, second, 22.0))
            }
            LinkShape::Arrow if start.y == end.y => {
                // Along a row it keeps to the gap above the tiles, clear of their lettering.
                let (edge, aside) = (start.y - f64::from(TILE) / 2.0, 24f64.copysign(end.x - start.x));
                let [tail, neck] = [start.x + aside, end.x].map(|x| Point { x, y: edge });
                let route = format!("M{tail}v-10H{}v8", neck.x);
                (route, head(Point { y: edge - 2.0, ..neck }, Point { y: edge - 10.0, ..neck }, 11.0))
            }
            LinkShape::Arrow => {
                let sag = if start.x < end.x { 28.0 } else { -28.0 };
                let bend = start.towards(end, start.distance(end) / 2.0, sag);
                let (tail, neck) = (start.towards(bend, 24.0, 0.0), end.towards(bend, 22.0, 0.0));
                (format!("M{tail}Q{bend} {neck}"), head(neck, bend, 11.0))
            }
        };
        Self { from, to, shape, route, outline, head: String::new() }
    }
}

/// A triangle whose base lies across `neck`, pointing away from `behind`.
fn head(neck: Point, behind: Point, size: f64) -> String {
    let corner = |forward, right| neck.towards(behind, forward, right);
    format!("M{}L{}L{}z", corner(2.0, size), corner(-1.4 * size, 0.0), corner(2.0, -size))
}
