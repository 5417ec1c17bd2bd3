//! Limits that fit the container in which grading runs.

use std::num::NonZeroUsize;
use std::{fs, thread};

const DEFAULT_MEMORY_MIB: u64 = 1024;
/// Where a container's own limit shows, under versions 2 and 1 of Linux's control groups.
const LIMIT_FILES: [&str; 2] = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];

fn container_mib() -> Option<u64> {
    let bytes: u64 = LIMIT_FILES.iter().find_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok())?;
    Some(bytes >> 20)
}

/// What programs may fill of a container. Past its limit, the kernel might kill the grader instead of the program.
fn room_in(container_mib: Option<u64>) -> u64 {
    container_mib.map_or(u64::MAX, |mib| mib * 2 / 3)
}

/// The memory for one program, unless the teacher says otherwise.
pub fn memory_mib() -> u64 {
    room_in(container_mib()).min(DEFAULT_MEMORY_MIB)
}

/// One job for each core, if each can have `memory_mib`.
pub fn jobs(memory_mib: u64) -> usize {
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    (room_in(container_mib()) / memory_mib.max(1)).clamp(1, cores as u64) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_container_keeps_a_third_for_the_grader() {
        assert_eq!(
            [Some(768), Some(6144), None].map(|limit| room_in(limit).min(DEFAULT_MEMORY_MIB)),
            [512, 1024, 1024]
        );
    }
}
