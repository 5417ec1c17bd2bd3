//! Progress on a terminal.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use dicerace_core::rules::Watch;
use indicatif::{ProgressBar, ProgressStyle};

use super::interrupt::was_interrupted;

/// Work that is over sooner than this shows nothing.
const QUIET_START: Duration = Duration::from_millis(300);

/// One line of progress on standard error, if that is a terminal. It is wiped when dropped, and cancels on Ctrl-C.
pub struct Progress {
    began: Instant,
    line: Option<OnceLock<ProgressBar>>,
}

impl Progress {
    pub fn new() -> Self {
        Self { began: Instant::now(), line: io::stderr().is_terminal().then(OnceLock::new) }
    }
}

impl Default for Progress {
    fn default() -> Self {
        Self::new()
    }
}

impl Watch for Progress {
    fn progress(&self, stage: &str, share: Option<f64>) {
        let Some(line) = self.line.as_ref().filter(|_| self.began.elapsed() > QUIET_START) else { return };
        let line = line.get_or_init(|| {
            let style = ProgressStyle::with_template("{spinner} {wide_msg} {elapsed}")
                .unwrap_or_else(|_| ProgressStyle::default_spinner());
            ProgressBar::new_spinner().with_style(style).with_elapsed(self.began.elapsed())
        });
        let percent = share.map(|share| format!(": {:.0}%", 100.0 * share.clamp(0.0, 1.0)));
        line.set_message(stage.to_owned() + &percent.unwrap_or_default());
        line.tick();
    }

    fn cancelled(&self) -> bool {
        was_interrupted()
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(line) = self.line.as_ref().and_then(OnceLock::get) {
            line.finish_and_clear();
        }
    }
}
