//! A board whose tiles show figures: where tokens land, or what is best to do.

use std::cmp::Reverse;

use dicerace_core::rules::text::list;
use dicerace_core::rules::{ActionId, Decision, Game, Square, Variable};
use dicerace_solve::analysis::{Analysis, Impact};

use super::board::BoardPicture;
use super::lettering::shortened;
use crate::render::numbers::percent;

const HEAT_CLASSES: [&str; 6] = ["heat-0", "heat-1", "heat-2", "heat-3", "heat-4", "heat-5"];
const ACTION_CLASSES: [&str; 6] = ["action-0", "action-1", "action-2", "action-3", "action-4", "action-5"];
const BLANK: &str = "none";

/// A shaded board. Each tile also has its figure written on it.
pub struct Shading {
    pub picture: BoardPicture,
    /// Each colour's class and meaning.
    pub key: Vec<(&'static str, String)>,
}

impl Shading {
    /// A heat map of the mean landings on each square.
    pub fn of_landings(game: &Game, analysis: &Analysis) -> Option<Self> {
        Some(Self::heat(game, "Landings on each square in an average game.", analysis.landings()?, two_figures))
    }

    pub fn of_visits(game: &Game, impact: &Impact) -> Option<Self> {
        let meaning = "A lone player's chance of ever landing on each square.";
        Some(Self::heat(game, meaning, impact.visits()?.iter().copied(), |chance| percent(chance, 0)))
    }

    fn heat(
        game: &Game,
        meaning: &str,
        values: impl Iterator<Item = (Square, f64)>,
        figure: fn(f64) -> String,
    ) -> Self {
        let mut picture = shaded(game, meaning);
        let layout = picture.layout;
        let mut means = vec![0.0; picture.tiles.len()];
        for (square, value) in values.filter(|&(square, _)| game.board().contains(square)) {
            let tile = layout.tile_of(square);
            means[tile as usize] += value / f64::from(layout.squares_on(tile));
        }

        // Every game ends on the goal, so that does not set the scale.
        let step = hottest(&means[..means.len() - 1]).max(means[means.len() - 1] / 100.0) / HEAT_CLASSES.len() as f64;
        for (tile, &mean) in picture.tiles.iter_mut().zip(&means) {
            let level = ((mean / step) as usize).min(HEAT_CLASSES.len() - 1);
            (tile.class, tile.caption) = (if mean > 0.0 { HEAT_CLASSES[level] } else { BLANK }, figure(mean));
        }
        let band = |(level, class)| match level {
            0 => (class, format!("under {}", figure(step))),
            _ => (class, format!("from {}", figure(step * f64::from(level)))),
        };
        let highest = means.iter().copied().fold(0.0, f64::max);
        let bands =
            (0..).zip(HEAT_CLASSES).filter(|&(level, _)| step > 0.0 && step * f64::from(level) <= highest).map(band);
        Self { picture, key: [(BLANK, "never".to_owned())].into_iter().chain(bands).collect() }
    }

    /// The best action on each square, where there is a choice. A tile of many squares or states shows their commonest.
    pub fn of_strategy(game: &Game, analysis: &Analysis) -> Option<Self> {
        let mut strategy: Vec<(Square, ActionId)> = analysis.strategy().filter(|_| game.has_choices())?.collect();
        let mut picture = shaded(game, "The best action on each square, for a player alone.");
        let chosen = analysis.decisions()?.filter_map(|(state, decision)| match decision {
            Decision::Action(action) => Some((game.square_of(state), action)),
            Decision::Answer(_) | Decision::Token(_) | Decision::Draw => None,
        });
        let mut chosen = chosen.peekable();
        chosen.peek()?;
        if !game.has_only_squares() {
            strategy = chosen.collect();
            let seat = (game.seat_kinds() > 1).then_some("the seat");
            let others = list(game.variables().iter().map(Variable::name).chain(seat), "and");
            picture.notes.push(format!("Where it depends on {others} too, the commonest is shown with its share."));
        }
        let layout = picture.layout;
        let mut votes: Vec<Vec<(ActionId, u32)>> = vec![Vec::new(); picture.tiles.len()];
        let mut totals = vec![0u32; game.actions().len()];
        for (square, action) in strategy {
            totals[action.index()] += 1;
            let votes = &mut votes[layout.tile_of(square) as usize];
            match votes.iter_mut().find(|(known, _)| *known == action) {
                Some((_, count)) => *count += 1,
                None => votes.push((action, 1)),
            }
        }

        // The commonest action takes the quietest colour, so that the exceptions stand out.
        let mut ranked: Vec<ActionId> = game.action_ids().filter(|action| totals[action.index()] > 0).collect();
        ranked.sort_by_key(|action| Reverse(totals[action.index()]));
        let colours: Vec<_> = ranked.into_iter().zip(ACTION_CLASSES).collect();
        for (tile, votes) in picture.tiles.iter_mut().zip(votes) {
            tile.class = BLANK;
            let all: u32 = votes.iter().map(|(_, count)| count).sum();
            let Some((action, count)) = votes.into_iter().max_by_key(|&(_, count)| count) else { continue };
            tile.class = colours.iter().find(|(known, _)| *known == action).map_or(BLANK, |(_, class)| class);
            tile.caption = shortened(game.action(action).name(), 8);
            if count < all {
                tile.caption += &format!(" {}%", 100 * u64::from(count) / u64::from(all));
            }
        }
        let key = colours.into_iter().map(|(action, class)| (class, shortened(game.action(action).name(), 40)));
        Some(Self { picture, key: key.collect() })
    }
}

fn shaded(game: &Game, meaning: &str) -> BoardPicture {
    let mut picture = BoardPicture::bare(game);
    picture.is_shaded = true;
    picture.label = meaning.to_owned();
    picture.notes.insert(0, meaning.to_owned());
    picture
}

/// The top of the scale: set so that a few outliers do not make the rest pale, and an even board is not all red.
fn hottest(means: &[f64]) -> f64 {
    let mut landed_on: Vec<f64> = means.iter().copied().filter(|&mean| mean > 0.0).collect();
    landed_on.sort_by(f64::total_cmp);
    let percentile = |percent: usize| landed_on.get(landed_on.len() * percent / 100).copied().unwrap_or(0.0);
    percentile(99).max(1.75 * percentile(50))
}

/// Short enough for a tile.
fn two_figures(value: f64) -> String {
    match value {
        ..=0.0 => "0".to_owned(),
        0.005..0.995 => format!("{value:.2}"),
        0.995..9.95 => format!("{value:.1}"),
        9.95..1e5 => format!("{value:.0}"),
        _ => format!("{value:.0e}"),
    }
}
