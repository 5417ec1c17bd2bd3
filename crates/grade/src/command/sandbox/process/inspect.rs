//! What Linux shows of running processes. A process may end at any moment, so whatever cannot be read counts as nothing.

use procfs::process::{FDTarget, Process, all_processes};
use rustix::process::Pid;

/// The numbers of the calls that wait on several files, with the place of their timeout among the arguments.
#[cfg(target_arch = "x86_64")]
const POLLS_IN_MILLISECONDS: &[(i64, usize)] =
    &[(libc::SYS_epoll_pwait, 3), (libc::SYS_epoll_wait, 3), (libc::SYS_poll, 2)];
#[cfg(not(target_arch = "x86_64"))]
const POLLS_IN_MILLISECONDS: &[(i64, usize)] = &[(libc::SYS_epoll_pwait as i64, 3)];
const POLLS_WITH_A_POINTER: &[(i64, usize)] = &[(libc::SYS_pselect6 as _, 4), (libc::SYS_ppoll as _, 2)];
/// A runtime's own housekeeping is this far off or more. A program that sleeps between turns does so for less.
const IDLE_MILLISECONDS: i32 = 3500;

fn each(ids: &[Pid]) -> impl Iterator<Item = Process> {
    ids.iter().filter_map(|id| Process::new(id.as_raw_pid()).ok())
}

/// The living descendants of a process.
pub(super) fn descendants(ancestor: Pid) -> Vec<Pid> {
    let (mut found, mut parents) = (Vec::new(), vec![ancestor]);
    while let Some(parent) = parents.pop() {
        let children = children(parent);
        let is_alive = |child: &Process| child.stat().is_ok_and(|stat| stat.state != 'Z' || stat.num_threads > 1);
        found.extend(each(&children).filter(is_alive).filter_map(|child| Pid::from_raw(child.pid)));
        parents.extend(children);
    }
    found
}

fn children(parent: Pid) -> Vec<Pid> {
    let ids: Vec<i32> = if std::path::Path::new("/proc/thread-self/children").exists() {
        let tasks = each(&[parent]).filter_map(|parent| parent.tasks().ok()).flatten().flatten().collect::<Vec<_>>();
        tasks.iter().filter_map(|task| task.children().ok()).flatten().map(|id| id as i32).collect()
    } else {
        // Some kernels do not list them, and then every process must be asked.
        let all = all_processes().into_iter().flatten().flatten().filter_map(|other| other.stat().ok());
        all.filter(|stat| stat.ppid == parent.as_raw_pid()).map(|stat| stat.pid).collect()
    };
    ids.into_iter().filter_map(Pid::from_raw).collect()
}

/// The memory that they hold, with shared pages counted for each. It is quick to find, and never too little.
pub(super) fn resident_bytes(ids: &[Pid]) -> u64 {
    each(ids).filter_map(|process| process.statm().ok()).map(|memory| memory.resident * procfs::page_size()).sum()
}

/// The memory that they hold, with each page divided among the processes that share it.
pub(super) fn proportional_bytes(ids: &[Pid]) -> u64 {
    let rollup = |process: &Process| {
        process.smaps_rollup().ok()?.memory_map_rollup.iter().next()?.extension.map.get("Pss").copied()
    };
    let share = |process| rollup(&process).unwrap_or_else(|| resident_bytes(Pid::from_raw(process.pid).as_slice()));
    each(ids).map(share).sum()
}

/// Whether a thread of theirs is running, or would be if it had a core.
fn are_working(ids: &[Pid]) -> bool {
    let mut tasks = each(ids).filter_map(|process| process.tasks().ok()).flatten().flatten();
    tasks.any(|task| task.stat().is_ok_and(|stat| matches!(stat.state, 'R' | 'D')))
}

/// Whether they wait for `terminal` as Node.js and readline do: not in a read, but in a poll with no timer to wake it.
pub(super) fn are_polling(ids: &[Pid], terminal: &std::path::Path) -> bool {
    let is_polling = |process: Process| {
        let call = std::fs::read_to_string(format!("/proc/{}/syscall", process.pid)).ok()?;
        let (number, arguments) = call.split_once(' ')?;
        let argument = |calls: &[(i64, usize)]| {
            let (_, place) = calls.iter().find(|(call, _)| number.parse() == Ok(*call))?;
            u64::from_str_radix(arguments.split(' ').nth(*place)?.trim_start_matches("0x"), 16).ok()
        };
        let is_idle = argument(POLLS_IN_MILLISECONDS)
            .is_some_and(|time| !(0..IDLE_MILLISECONDS).contains(&(time as i32)))
            || argument(POLLS_WITH_A_POINTER) == Some(0);
        let has_terminal =
            || process.fd_from_fd(0).is_ok_and(|input| input.target == FDTarget::Path(terminal.to_owned()));
        Some(is_idle && has_terminal())
    };
    each(ids).any(|process| is_polling(process) == Some(true)) && !are_working(ids)
}
