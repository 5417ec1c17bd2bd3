//! A program's process and all that descend from it.
//!
//! Linux shows them all, even those that have left the process group. Elsewhere only the group can be reached.

use std::thread;
use std::time::Duration;

use rustix::process::{self, Pid, Signal, WaitOptions};

use super::inspect;

/// A process stuck in the kernel cannot be killed, and must not keep the grader waiting for ever.
const MAX_ROUNDS: u32 = 2000;

/// The descendants of the supervisor.
pub(super) struct Descendants {
    group: Pid,
}

impl Descendants {
    /// Makes this process the one that its descendants' orphans come to, out of reach of the user's terminal.
    pub fn adopt_orphans() {
        // Without either, the process group is still ended.
        let _ = process::setsid();
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
    }

    /// With a child that leads its own process group.
    pub fn led_by(child: Pid) -> Self {
        Self { group: child }
    }

    pub fn living(&self) -> Vec<Pid> {
        inspect::descendants(process::getpid())
    }

    /// Whether any of them is left, once the dead have been reaped.
    pub fn survive(&self) -> bool {
        loop {
            match process::wait(WaitOptions::NOHANG) {
                Ok(Some(_)) => {}
                Ok(None) => return true,
                Err(_) => return !cfg!(target_os = "linux") && process::test_kill_process_group(self.group).is_ok(),
            }
        }
    }

    /// Kills them all, again and again, since one may fork while another is being killed.
    pub fn end(&self) {
        for round in (0..MAX_ROUNDS).take_while(|_| self.survive()) {
            // A kill fails only for a process that has just ended, or that has become another user's.
            if round == 0 {
                let _ = process::kill_process_group(self.group, Signal::KILL);
            } else {
                self.living().into_iter().for_each(|id| _ = process::kill_process(id, Signal::KILL));
            }
            thread::sleep(Duration::from_millis(1));
        }
    }
}
