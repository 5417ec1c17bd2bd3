//! Confining a thread and all that it starts: Landlock for files and signals, and seccomp for what Landlock leaves open.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::thread;

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, Scope, path_beneath_rules,
};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

/// An older kernel enforces as much of this as it knows.
const LANDLOCK: ABI = ABI::V6;
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/tty"];

/// Sockets of every kind, and ways round the filter. Landlock knows `truncate` only from Linux 6.2.
const REFUSED: [i64; 5] =
    [libc::SYS_socket, libc::SYS_io_uring_setup, libc::SYS_ptrace, libc::SYS_process_vm_writev, libc::SYS_truncate];

/// Calls newer than `libc`'s list, with one number on every architecture.
const SYS_FCHMODAT2: i64 = 452;
const SYS_SETXATTRAT: i64 = 463;
#[cfg(target_arch = "x86_64")]
const OLDER_CALLS: ([(i64, u8); 1], [i64; 2]) = ([(libc::SYS_chmod, 1)], [libc::SYS_chown, libc::SYS_lchown]);
#[cfg(not(target_arch = "x86_64"))]
const OLDER_CALLS: ([(i64, u8); 0], [i64; 0]) = ([], []);
/// The calls that set a file's mode, each with the place of the mode among its arguments.
const MODE_CALLS: [(i64, u8); 3] = [(libc::SYS_fchmod, 1), (libc::SYS_fchmodat, 2), (SYS_FCHMODAT2, 2)];
/// Those that set its owner or its access list.
const OWNER_CALLS: [i64; 6] = [
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SYS_SETXATTRAT,
];
/// A mode does harm if it has one of these bits with that value: it shuts the owner out, lets anybody write, or sets an id.
const HARMFUL_BITS: [(u64, u64); 6] =
    [(0o400, 0), (0o200, 0), (0o100, 0), (0o2, 0o2), (0o2000, 0o2000), (0o4000, 0o4000)];

/// Whether this kernel can confine, found by trying on a thread that then ends.
pub(super) fn probe() -> Result<(), String> {
    thread::spawn(|| confine_thread(&[], &[])).join().unwrap_or_else(|_| Err("the trial broke down".to_owned()))
}

pub fn confine_thread(readable: &[PathBuf], writable: &[PathBuf]) -> Result<(), String> {
    restrict_files(readable, writable).and_then(|()| restrict_calls()).map_err(|error| error.to_string())
}

fn restrict_files(readable: &[PathBuf], writable: &[PathBuf]) -> Result<(), Box<dyn Error>> {
    let all = AccessFs::from_all(LANDLOCK);
    let status = Ruleset::default()
        .handle_access(all)?
        .scope(Scope::from_all(LANDLOCK))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(LANDLOCK)))?
        .add_rules(path_beneath_rules(DEVICES, AccessFs::from_file(LANDLOCK)))?
        // With a device file of its own making, root could read the whole disk.
        .add_rules(path_beneath_rules(writable, all & !(AccessFs::MakeBlock | AccessFs::MakeChar)))?
        .restrict_self()?;
    match status.ruleset {
        RulesetStatus::NotEnforced => Err("it lacks Landlock, which most Linux systems have from version 5.13".into()),
        _ => Ok(()),
    }
}

fn restrict_calls() -> Result<(), Box<dyn Error>> {
    fail_with(libc::EACCES, REFUSED.into_iter().map(|call| (call, Vec::new())).collect())?;
    // Landlock lets a program change the mode and owner of any file that it can name, and so lock a classmate out.
    // Linkers and `cp -p` make such calls on their own files, so the harmful ones succeed and do nothing.
    let mut ignored: BTreeMap<i64, Vec<SeccompRule>> =
        OWNER_CALLS.into_iter().chain(OLDER_CALLS.1).map(|call| (call, Vec::new())).collect();
    for (call, place) in MODE_CALLS.into_iter().chain(OLDER_CALLS.0) {
        let rule = |(bit, value)| {
            let condition = SeccompCondition::new(place, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(bit), value)?;
            SeccompRule::new(vec![condition])
        };
        ignored.insert(call, HARMFUL_BITS.into_iter().map(rule).collect::<Result<_, _>>()?);
    }
    fail_with(0, ignored)
}

fn fail_with(errno: i32, calls: BTreeMap<i64, Vec<SeccompRule>>) -> Result<(), Box<dyn Error>> {
    let action = SeccompAction::Errno(errno.unsigned_abs());
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, action, std::env::consts::ARCH.try_into()?)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}
