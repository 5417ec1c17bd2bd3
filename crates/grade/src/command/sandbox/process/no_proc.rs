//! Where there is no /proc, nothing can be seen of running processes.

use rustix::process::Pid;

pub(super) fn descendants(_ancestor: Pid) -> Vec<Pid> {
    Vec::new()
}

pub(super) fn resident_bytes(_ids: &[Pid]) -> u64 {
    0
}

pub(super) fn proportional_bytes(_ids: &[Pid]) -> u64 {
    0
}

pub(super) fn are_polling(_ids: &[Pid], _terminal: &std::path::Path) -> bool {
    false
}
