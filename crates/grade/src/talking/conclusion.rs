//! What is made of the evidence once play has stopped: a report, or the reason why there is none.

use dicerace_core::rules::text::{counted, list, quoted};

use super::Session;
use crate::assessment::Assessment;
use crate::judging::{Doubt, quoted_lines};
use crate::report::{Report, Ungraded};

impl<'s> Session<'s> {
    pub(super) fn conclude(mut self, mut assessment: Assessment<'s>) -> Result<Report, Ungraded> {
        if let Some(run) = self.live.iter().filter(|run| !run.talk.is_spoilt).max_by_key(|run| run.talk.answers()) {
            self.typist.played(&run.talk);
        }
        if assessment.judgement.evidence.has_faults() && self.may_have_changed_the_game() {
            let reason = "it goes wrong, but only after answers that were guessed and may have changed the game";
            let lines = self.sample().map(|sample| quoted_lines(sample, 0..usize::MAX, false)).unwrap_or_default();
            assessment.judgement.doubt = Some(Doubt { reason, lines, is_passing: false });
        }
        assessment.judgement.evidence.is_cut_short = assessment.judgement.plays_past_wins();
        self.check_all_was_reached(&assessment)?;
        let evidence = &mut assessment.judgement.evidence;
        if self.pace.repeats > 2 && !evidence.dice.repeats_itself() {
            let cause = "as with a fixed seed or one taken from the clock";
            evidence.notes.push(format!("Games repeat the same throws, {cause}. Repeated games were counted once."));
        }
        self.assessor.conclude(assessment, self.sample(), self.typing_options(), &self.checklist)
    }

    /// Whether numbers were guessed before the game, or which key throws which dice.
    fn may_have_changed_the_game(&self) -> bool {
        let guesses_dice = self.typist.has_proven()
            && self.has_choices
            && self.coverage.dice_actions().count() > 1
            && self.plan.keys.given(self.typist.main_action).is_none();
        guesses_dice || self.typist.has_guessed_numbers()
    }

    /// What play did not come to may be our own failing, so it costs no marks: there is no grade.
    fn check_all_was_reached(&self, assessment: &Assessment<'_>) -> Result<(), Ungraded> {
        let evidence = &assessment.judgement.evidence;
        let topics =
            if assessment.judgement.doubt.is_none() { evidence.unreached(&self.checklist) } else { Vec::new() };
        let mut unreached: Vec<String> = topics.iter().map(|topic| topic.name(self.coverage.game)).collect();
        if self.typist.has_proven() && !self.menu.is_complete(self.typist.main_action) {
            unreached.push("every action".to_owned());
        }
        if unreached.is_empty() || !assessment.is_understood {
            return Ok(());
        }
        let (moves, seconds) = (counted(evidence.moves, "move"), counted(self.program.elapsed().as_secs(), "second"));
        let help = match self.pace.repeats >= 10 || evidence.dice.repeats_itself() {
            true => "its games repeat, as with a fixed seed, so have that taken out",
            false => "raise --time-limit or --max-moves",
        };
        let unreached = list(unreached.iter().map(|name| quoted(name)), "or");
        Err(Ungraded::Refused(format!(
            "there is no grade: {moves} in {seconds} never reached {unreached}\n  help: {help}; or leave a check out, \
             with --weight CHECK=0"
        )))
    }

    /// The options that would type the same again.
    fn typing_options(&self) -> Vec<String> {
        let (game, given) = (self.coverage.game, &self.plan.keys);
        let key = |action| match action == self.typist.main_action {
            true => self.typist.main_answer().map(|answer| answer.as_key()),
            false => self.menu.key(action).map(str::to_owned),
        };
        let keys =
            game.action_ids().filter_map(|action| Some(format!("{}={}", game.action(action).name(), key(action)?)));
        let keys = keys.chain(given.is_quit_given().then(|| format!("quit={}", given.quit())));
        let answers = self.typist.setup_answers().flat_map(|answer| ["--answer".to_owned(), answer.clone()]);
        answers.chain(keys.flat_map(|key| ["--key".to_owned(), key])).collect()
    }
}
