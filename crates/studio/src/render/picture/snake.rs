//! A snake along a curve, with its head where a token is caught.

use std::f64::consts::PI;

use crate::design::layout::Point;

const SEGMENTS: u32 = 48;
/// The length of one wiggle, and how far it swings to the side.
const WAVE: f64 = 190.0;
const SWING: f64 = 17.0;
/// Half the width of its body at the thickest.
const GIRTH: f64 = 14.0;

pub(super) struct Snake {
    /// The middle line, as a path.
    pub spine: String,
    /// The outline, which tapers to the tail.
    pub body: String,
    /// The transform that puts a head which faces right on its neck.
    pub head: String,
}

impl Snake {
    /// `curve` gives the point that is a share of the way from the head to the tail.
    pub fn along(curve: impl Fn(f64) -> Point) -> Self {
        let waves = (curve(0.0).distance(curve(1.0)) / WAVE).round().clamp(1.0, 6.0);
        let shares = || (0..=SEGMENTS).map(|segment| f64::from(segment) / f64::from(SEGMENTS));
        let beside =
            |line: &dyn Fn(f64) -> Point, share: f64, right| line(share).towards(line(share + 0.001), 0.0, right);
        let spine = |share: f64| beside(&curve, share, SWING * (2.0 * PI * waves * share).sin());
        let flank = |share: f64, side: f64| beside(&spine, share, side * (1.0 + GIRTH * (1.0 - share.powi(3))));
        let outline = shares().map(|share| flank(share, 1.0)).chain(shares().rev().map(|share| flank(share, -1.0)));

        let (neck, behind) = (spine(0.0), spine(0.03));
        let (x, y) = ((neck.x - behind.x) / neck.distance(behind), (neck.y - behind.y) / neck.distance(behind));
        Self {
            spine: through(shares().map(spine)),
            body: through(outline) + "z",
            head: format!("matrix({x:.2} {y:.2} {:.2} {x:.2} {neck})", -y),
        }
    }
}

fn through(points: impl Iterator<Item = Point>) -> String {
    format!("M{}", Vec::from_iter(points.map(|Point { x, y }| format!("{x:.1} {y:.1}"))).join("L"))
}
