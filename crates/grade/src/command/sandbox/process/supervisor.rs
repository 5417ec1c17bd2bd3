//! The supervisor: a second `dicerace` that starts one run of a program and sees that nothing of it remains.
//!
//! It is a process apart so that it can adopt the program's orphans without mixing them up with another submission's,
//! and so that it still cleans up when the grader is killed outright. Its standard input is a socket to the grader,
//! which sends the invocation as a line of JSON, and its standard output is the program's terminal.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use dicerace_core::rules::text::{grouped, quoted};
use dicerace_shell::failure::{Failure, Verdict};
use dicerace_shell::interrupt::on_signal;
use rustix::process::{Pid, Signal, ioctl_tiocsctty, kill_process_group};
use rustix::termios::tcsetpgrp;

use super::mirror::mirror;
use super::{descendants, inspect};
use crate::command::files::scratch::Scratch;
use crate::command::sandbox::confinement::confine_thread;
use crate::command::sandbox::invocation::Invocation;
use crate::{Exit, RunEnd};

/// The program's own, which it may open again as /dev/stdout.
const TERMINAL: &str = "/proc/self/fd/1";
const LIMIT_CHECK_INTERVAL: Duration = Duration::from_millis(200);
const MAX_PROCESSES: usize = 128;
/// Children that are just finishing, as in a pipeline, are polled this many times before they count as strays.
const EXIT_POLLS: u32 = 60;
const EXIT_POLL_INTERVAL: Duration = Duration::from_millis(5);

enum RunEvent {
    Exited(io::Result<ExitStatus>),
    /// The grader has finished with the run, or has gone.
    Dismissed,
}

pub fn supervise() -> Result<Verdict, Failure> {
    let mut link = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    descendants::adopt_orphans();
    let invocation: Invocation =
        serde_json::from_str(&io::stdin().lines().next().transpose()?.unwrap_or_default()).map_err(Failure::new)?;
    let scratch = Scratch::new().map_err(|error| format!("cannot make a scratch folder: {error}"));
    let ending = match scratch.as_ref().map_err(String::clone).and_then(|scratch| start(&invocation, scratch)) {
        Ok(child) => watch(child, invocation.memory_mib),
        Err(reason) => RunEnd { exit: Exit::Unstarted(reason), strays: 0 },
    };
    link.write_all(&serde_json::to_vec(&ending).map_err(Failure::new)?)?;
    // The grader need not wait while the scratch folder is removed.
    link.shutdown(Shutdown::Write)?;
    Ok(Verdict::Done)
}

fn start(invocation: &Invocation, scratch: &Scratch) -> Result<Child, String> {
    let (name, arguments) = invocation.command.split_first().ok_or("there is no command to run")?;
    let (root, folder) = (Path::new(&invocation.root), Path::new(&invocation.folder));
    let unready = |error| format!("cannot make a folder for the program: {error}");
    let (own, folder) = if invocation.is_build {
        (root, folder.to_owned())
    } else {
        (scratch.path(), mirror(root, folder, scratch.path()).map_err(unready)?)
    };
    let temporary = scratch.temporary().map_err(unready)?;
    let mut command = Command::new(name);
    command.args(arguments).current_dir(&folder).env("PWD", &folder).env("TMPDIR", &temporary);
    command.envs(invocation.variables.iter().cloned());
    // Only the thread that starts the program is confined, since the supervisor has still to watch it and clear up.
    let confine_and_spawn = || {
        if let Some(readable) = &invocation.readable {
            let readable: Vec<PathBuf> = readable.iter().chain([&invocation.root]).map(PathBuf::from).collect();
            confine_thread(&readable, &[own.to_owned(), temporary, TERMINAL.into()])
                .map_err(|cause| format!("cannot confine it: {cause}"))?;
        }
        spawn(command).map_err(|error| cannot_run(&name.to_string_lossy(), &folder, &error))
    };
    thread::scope(|scope| scope.spawn(confine_and_spawn).join()).map_err(|_| "cannot start the program")?
}

fn spawn(mut command: Command) -> io::Result<Child> {
    let terminal = || io::stdout().as_fd().try_clone_to_owned();
    // Should this fail, the program still has its streams, and only /dev/tty is lost to it.
    let is_controlling = ioctl_tiocsctty(io::stdout()).is_ok();
    let child = command.stdin(terminal()?).stderr(terminal()?).process_group(0).spawn()?;
    if is_controlling {
        // If it has touched the terminal already, it did so from the background and has been stopped.
        let group = Pid::from_child(&child);
        let _ = tcsetpgrp(io::stdout(), group).and_then(|()| kill_process_group(group, Signal::CONT));
    }
    Ok(child)
}

fn cannot_run(name: &str, folder: &Path, error: &io::Error) -> String {
    let is_here = folder.join(name).is_file();
    let help = match error.kind() {
        io::ErrorKind::NotFound if is_here && !name.contains('/') => {
            "\n  help: put ./ or its interpreter before a file in this folder"
        }
        io::ErrorKind::NotFound if name.contains(' ') => {
            "\n  help: no shell is used, so give each word apart, without quotes"
        }
        io::ErrorKind::PermissionDenied if is_here => "\n  help: make it executable, or put its interpreter before it",
        _ => "",
    };
    format!("cannot run {}: {error}{help}", quoted(name))
}

fn watch(child: Child, memory_mib: u64) -> RunEnd {
    let group = Pid::from_child(&child);
    let events = events(child);
    let aborted = |words: String| RunEnd { exit: Exit::Aborted(words), strays: 0 };
    let ending = loop {
        match events.recv_timeout(LIMIT_CHECK_INTERVAL) {
            Ok(RunEvent::Exited(Ok(status))) => break RunEnd { exit: exit(status), strays: strays(group, &events) },
            Ok(RunEvent::Exited(Err(_)) | RunEvent::Dismissed) => break aborted("was stopped".to_owned()),
            Err(_) => {}
        }
        let living = descendants::living();
        let is_over = |bytes: u64| bytes >> 20 > memory_mib;
        if is_over(inspect::resident_bytes(&living)) && is_over(inspect::proportional_bytes(&living)) {
            break aborted(format!("used more than the limit of {} MiB of memory", grouped(memory_mib)));
        } else if living.len() > MAX_PROCESSES {
            break aborted(format!("started more than the limit of {MAX_PROCESSES} processes"));
        }
    };
    descendants::end(group);
    ending
}

fn events(mut child: Child) -> Receiver<RunEvent> {
    let (exited, events) = mpsc::channel();
    let dismissed = exited.clone();
    // Should the supervisor be told to end, it cleans up first.
    let signalled = exited.clone();
    on_signal(move || drop(signalled.send(RunEvent::Dismissed)));
    thread::spawn(move || exited.send(RunEvent::Exited(child.wait())));
    thread::spawn(move || {
        let _ = io::stdin().read(&mut [0]);
        dismissed.send(RunEvent::Dismissed)
    });
    events
}

fn strays(group: Pid, events: &Receiver<RunEvent>) -> usize {
    for _ in 0..EXIT_POLLS {
        if !descendants::survive(group) || events.recv_timeout(EXIT_POLL_INTERVAL).is_ok() {
            return 0;
        }
    }
    descendants::living().len().max(descendants::survive(group).into())
}

fn exit(status: ExitStatus) -> Exit {
    let Some(signal) = status.signal() else { return Exit::Status(status.code().unwrap_or_default()) };
    let causes = [
        (Signal::SEGV, "a segmentation fault"),
        (Signal::BUS, "a bus error"),
        (Signal::FPE, "an arithmetic error"),
        (Signal::ABORT, "an abort"),
        (Signal::ILL, "an illegal instruction"),
    ];
    Exit::Aborted(match causes.into_iter().find(|(known, _)| known.as_raw() == signal) {
        Some((_, cause)) => format!("crashed, with {cause} (signal {signal})"),
        None => format!("crashed, killed by signal {signal}"),
    })
}
