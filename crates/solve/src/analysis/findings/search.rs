//! Searching every position that any choices can lead to, for those that nobody can win from.

use std::collections::BTreeSet;

use dicerace_core::rules::{Game, Position, Square, Watch};

use crate::analysis::error::{AnalysisError, optional};
use crate::analysis::joint::JointGame;
use crate::analysis::policy::Policy;
use crate::analysis::profile::Profile;

/// The joint game is searched only while that takes about a second.
const JOINT_BUDGET: u64 = 400 << 20;

/// What can go wrong for some number of players, whatever they choose.
pub(super) enum Winnability {
    AlwaysWinnable,
    /// Tokens can come to stand on these squares, from where nobody can win.
    CanStick(Vec<Square>),
    /// There are enough dead ends for everyone, but too many positions to see whether all can be in them at once.
    MightStick,
    /// Every player can be put out.
    CanAllLose,
    Unwinnable,
}

/// `None` if there are too many positions.
pub(super) fn search(game: &Game, seats: usize, watch: &dyn Watch) -> Result<Option<Winnability>, AnalysisError> {
    let Ok(profile) = Policy::uniform(game).map(|policy| Profile::shared(policy, seats)) else { return Ok(None) };
    let opening = Position::new(game, vec![game.board().start(); seats]);
    let joint = JointGame::new(game, &profile, &opening);
    let Some(list) = optional(joint.list(JOINT_BUDGET, watch))? else { return Ok(None) };
    let (chain, start) = (&list.chain, list.start as usize);
    let racing = |position: Position| {
        let seats = position.seats().filter(|&seat| position[seat].ending.is_none());
        BTreeSet::from_iter(seats.flat_map(|seat| position.squares(game, seat)))
    };
    let stuck = (0..chain.nodes()).rev().find(|&node| !chain.live[node]).map(|node| racing(list.position(node)));
    Ok(Some(match stuck.filter(|squares| !squares.is_empty()) {
        _ if !chain.live[start] => Winnability::Unwinnable,
        Some(squares) => Winnability::CanStick(Vec::from_iter(squares)),
        None if game.can_lose() && chain.at_risk()[start] => Winnability::CanAllLose,
        None => Winnability::AlwaysWinnable,
    }))
}
