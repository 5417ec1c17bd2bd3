//! Ctrl-C, and the other signals that ask a process to end.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

pub(crate) const STATUS: u8 = 130;

static CANCELS_FIRST: AtomicBool = AtomicBool::new(false);
static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// From now on, a first Ctrl-C only makes [`was_interrupted`] true; a second ends the process.
pub fn catch_interrupts() {
    CANCELS_FIRST.store(true, Ordering::Relaxed);
    install_handler();
}

pub fn was_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

fn install_handler() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        on_signal(|| {
            if !CANCELS_FIRST.load(Ordering::Relaxed) || INTERRUPTED.swap(true, Ordering::Relaxed) {
                // The lock is never released, so that no other file is begun.
                let files = unfinished_files();
                files.iter().for_each(|file| drop(fs::remove_file(file)));
                std::process::exit(STATUS.into());
            }
        });
    });
}

/// Calls `handler` on Ctrl-C, a kill or a hang-up. Should it not install, those still end the process, only less tidily.
pub fn on_signal(handler: impl Fn() + Clone + Send + 'static) {
    let _ = ctrlc::set_handler(handler.clone());
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGTERM};
        let signals = [SIGTERM].into_iter().chain(ends_on_hang_up().then_some(SIGHUP));
        if let Ok(mut signals) = signal_hook::iterator::Signals::new(signals) {
            std::thread::spawn(move || signals.forever().for_each(|_| handler()));
        }
    }
}

/// Under `nohup` a hang-up is ignored, and a handler would undo that. Only Linux shows whether it is.
#[cfg(unix)]
fn ends_on_hang_up() -> bool {
    #[cfg(target_os = "linux")]
    if let Ok(status) = procfs::process::Process::myself().and_then(|process| process.status()) {
        return status.sigign & (1 << (signal_hook::consts::SIGHUP - 1)) == 0;
    }
    false
}

fn unfinished_files() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While this lives, the file that it created is deleted if Ctrl-C ends the process.
#[derive(Default)]
pub(crate) struct DeleteOnInterrupt(Option<PathBuf>);

impl DeleteOnInterrupt {
    pub fn create(&mut self, path: &Path) -> io::Result<File> {
        install_handler();
        let mut files = unfinished_files();
        let file = File::create_new(path)?;
        files.push(self.0.insert(path.to_owned()).clone());
        Ok(file)
    }
}

impl Drop for DeleteOnInterrupt {
    fn drop(&mut self) {
        unfinished_files().retain(|file| Some(file) != self.0.as_ref());
    }
}
