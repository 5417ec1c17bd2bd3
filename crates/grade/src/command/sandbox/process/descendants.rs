//! The descendants of the supervisor: a program, which leads a process `group`, and all that it has started.
//!
//! Linux shows them all, even those that have left the group. Elsewhere only the group can be reached.

use std::thread;
use std::time::Duration;

use rustix::process::{self, Pid, Signal, WaitOptions};

use super::inspect;

/// A process stuck in the kernel cannot be killed, and must not keep the grader waiting for ever.
const MAX_ROUNDS: u32 = 2000;

/// Makes this process the one that its descendants' orphans come to, out of reach of the user's terminal.
pub(super) fn adopt_orphans() {
    // Without either, the process group is still ended.
    let _ = process::setsid();
    #[cfg(target_os = "linux")]
    let _ = process::set_child_subreaper(Some(process::getpid()));
}

pub(super) fn living() -> Vec<Pid> {
    inspect::descendants(process::getpid())
}

/// Whether any of them is left, once the dead have been reaped.
pub(super) fn survive(group: Pid) -> bool {
    loop {
        match process::wait(WaitOptions::NOHANG) {
            Ok(Some(_)) => {}
            Ok(None) => return true,
            Err(_) => return !cfg!(target_os = "linux") && process::test_kill_process_group(group).is_ok(),
        }
    }
}

/// Kills them all, again and again, since one may fork while another is being killed.
pub(super) fn end(group: Pid) {
    for round in (0..MAX_ROUNDS).take_while(|_| survive(group)) {
        // A kill fails only for a process that has just ended, or that has become another user's.
        if round == 0 {
            let _ = process::kill_process_group(group, Signal::KILL);
        } else {
            living().into_iter().for_each(|id| _ = process::kill_process(id, Signal::KILL));
        }
        thread::sleep(Duration::from_millis(1));
    }
}
