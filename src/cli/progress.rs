//! Progress on a terminal, and Ctrl-C.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Once, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::rules::Watch;

/// Work that is over sooner than this shows nothing.
const QUIET_START: Duration = Duration::from_millis(300);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on, a first Ctrl-C only cancels every [`Progress`]; a second ends the process.
pub(super) fn catch_interrupts() {
    static CAUGHT: Once = Once::new();
    CAUGHT.call_once(|| {
        // Should the handler not install, Ctrl-C still ends the process, only less politely.
        let _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        });
    });
}

/// One line of progress on standard error, if that is a terminal. It is wiped when dropped.
pub(super) struct Progress {
    began: Instant,
    line: Option<OnceLock<ProgressBar>>,
}

impl Progress {
    pub fn new() -> Self {
        Self { began: Instant::now(), line: io::stderr().is_terminal().then(OnceLock::new) }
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
        line.set_message(
            share.map_or(stage.to_owned(), |share| format!("{stage}: {:.0}%", 100.0 * share.clamp(0.0, 1.0))),
        );
        line.tick();
    }

    fn cancelled(&self) -> bool {
        INTERRUPTED.load(Ordering::Relaxed)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(line) = self.line.as_ref().and_then(OnceLock::get) {
            line.finish_and_clear();
        }
    }
}
