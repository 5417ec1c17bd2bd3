//! What a request is about: a rules file or a saved game, sent whole.

use serde::{Deserialize, Serialize};

use crate::play::Race;
use crate::rules::text::grouped;
use crate::rules::{Game, Source, Watch};
use crate::web::refusal::{Code, Refusal};

/// Small enough that a save, which holds the rules, still fits in a request.
const MAX_RULES_BYTES: usize = 1 << 20;
/// JavaScript rounds whole numbers beyond this.
const MAX_SQUARE: u64 = (1 << 53) - 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RulesFile {
    /// Only a label: no file of this name is ever opened.
    #[serde(default = "unnamed")]
    pub name: String,
    pub text: String,
}

fn unnamed() -> String {
    "game.toml".to_owned()
}

impl RulesFile {
    pub fn load(&self, watch: &dyn Watch) -> Result<Game, Refusal> {
        check_length(&self.text)?;
        let game = Game::load_watched(Source::new(&self.name, &self.text), &[], watch)?;
        check_fits(&game)?;
        Ok(game)
    }
}

pub(super) fn resume(save: &str, watch: &dyn Watch) -> Result<Race, Refusal> {
    let race = Race::resume_watched(save, watch)?;
    check_fits(race.game())?;
    Ok(race)
}

/// Refuses a game that loads but that the page could not carry.
pub(super) fn check_fits(game: &Game) -> Result<(), Refusal> {
    let board = game.board();
    if [board.lowest(), board.goal()].iter().any(|square| square.number().unsigned_abs() > MAX_SQUARE) {
        return Err(Refusal::refused(format!("the page cannot show squares beyond ±{}", grouped(MAX_SQUARE))));
    }
    check_length(game.source().text())
}

pub(super) fn check_length(text: &str) -> Result<(), Refusal> {
    if text.len() > MAX_RULES_BYTES {
        let message = format!("the rules file is over the page's limit of {} MiB", MAX_RULES_BYTES >> 20);
        return Err(Refusal::new(Code::TooLarge, message));
    }
    Ok(())
}
