//! A program's process and all that descend from it.
//!
//! Linux shows them all, even those that have left the process group. Elsewhere only the group can be reached.

use std::fs;
use std::thread;
use std::time::Duration;

use rustix::process::{self, Pid, Signal, WaitOptions};

/// A process stuck in the kernel cannot be killed, and must not keep the grader waiting for ever.
const MOST_ROUNDS: u32 = 2000;

pub(super) struct Family {
    group: Pid,
}

pub(super) struct Member {
    id: Pid,
    parent: i32,
    pub resident_bytes: u64,
}

impl Family {
    /// Makes this process the one that its descendants' orphans come to, out of reach of the user's terminal.
    pub fn found() {
        // Without either, the process group is still ended.
        let _ = process::setsid();
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
    }

    /// The family of a child that leads its own process group.
    pub fn of(child: Pid) -> Self {
        Self { group: child }
    }

    /// The living descendants of this process.
    pub fn members(&self) -> Vec<Member> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let mut others: Vec<Member> =
            entries.filter_map(|entry| Member::read(entry.file_name().to_str()?.parse().ok()?)).collect();
        let (mut members, mut parents) = (Vec::new(), vec![process::getpid()]);
        while let Some(parent) = parents.pop() {
            for child in others.extract_if(.., |other| other.parent == parent.as_raw_pid()) {
                parents.push(child.id);
                members.push(child);
            }
        }
        members
    }

    /// Whether any of them is left, once the dead have been reaped.
    pub fn survives(&self) -> bool {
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
        for round in (0..MOST_ROUNDS).take_while(|_| self.survives()) {
            // A kill fails only for a process that has just ended, or that has become another user's.
            if round == 0 {
                let _ = process::kill_process_group(self.group, Signal::KILL);
            } else {
                for member in self.members() {
                    let _ = process::kill_process(member.id, Signal::KILL);
                }
            }
            thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Member {
    fn read(id: i32) -> Option<Self> {
        let status = fs::read(format!("/proc/{id}/stat")).ok()?;
        let status = String::from_utf8_lossy(&status);
        // The name comes second, in brackets, and may hold anything. proc(5) numbers the fields after it from 3.
        let fields: Vec<&str> = status.rsplit_once(')')?.1.split_whitespace().collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let is_dead = fields.first() == Some(&"Z") && field(20)? <= 1;
        let resident_bytes = field(24)? * rustix::param::page_size() as u64;
        (!is_dead).then_some(Self { id: Pid::from_raw(id)?, parent: field(4)? as i32, resident_bytes })
    }
}
