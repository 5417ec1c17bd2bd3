//! A pseudo-terminal. On one, C and Python print each line at once, and each read takes one line.

use std::ffi::{CString, OsStr};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags, fcntl_setfl, open};
use rustix::io::{Errno, FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{
    InputModes, LocalModes, OptionalActions, OutputModes, Winsize, tcgetattr, tcsetattr, tcsetwinsize,
};

/// Wide, so that no program wraps its lines.
const SIZE: Winsize = Winsize { ws_row: 50, ws_col: 250, ws_xpixel: 0, ws_ypixel: 0 };

pub(super) struct Terminal {
    ours: OwnedFd,
    /// The program's side, opened apart so that it never blocks. It also keeps unread output from being dropped.
    probe: OwnedFd,
    name: CString,
}

impl Terminal {
    pub fn open() -> io::Result<Self> {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY;
        #[cfg(target_os = "linux")]
        let flags = flags | OpenptFlags::CLOEXEC;
        let ours = openpt(flags)?;
        fcntl_setfd(&ours, FdFlags::CLOEXEC)?;
        grantpt(&ours)?;
        unlockpt(&ours)?;
        let name = ptsname(&ours, Vec::new())?;
        let probe = open_side(&name, OFlags::NONBLOCK)?;
        fcntl_setfl(&ours, OFlags::NONBLOCK)?;
        let mut modes = tcgetattr(&probe)?;
        modes.local_modes -= LocalModes::ECHO;
        modes.output_modes -= OutputModes::OPOST;
        tcsetattr(&probe, OptionalActions::Now, &modes)?;
        tcsetwinsize(&probe, SIZE)?;
        Ok(Self { ours, probe, name })
    }

    pub fn programs_end(&self) -> io::Result<OwnedFd> {
        open_side(&self.name, OFlags::empty())
    }

    /// The output that is ready, if any is.
    pub fn read(&self) -> Option<Vec<u8>> {
        let mut buffer = [0; 4096];
        let length = rustix::io::read(&self.ours, &mut buffer).ok()?;
        (length > 0).then(|| buffer[..length].to_vec())
    }

    /// Types these bytes. They are lost only on a program that has long stopped reading, which then times out.
    pub fn write(&self, bytes: &[u8]) {
        let _ = rustix::io::write(&self.ours, bytes);
    }

    pub fn path(&self) -> &Path {
        Path::new(OsStr::from_bytes(self.name.as_bytes()))
    }

    /// Whether the program has asked for each key as it is, with no lines made of them.
    pub fn is_raw(&self) -> bool {
        tcgetattr(&self.probe).is_ok_and(|modes| {
            !modes.local_modes.contains(LocalModes::ICANON) && !modes.input_modes.contains(InputModes::ICRNL)
        })
    }

    /// Whether the program has taken all that was typed.
    pub fn has_no_input(&self) -> bool {
        poll(&mut [PollFd::new(&self.probe, PollFlags::IN)], Some(&Timespec::default())) == Ok(0)
    }

    /// Whether the program is known to be blocked in a read.
    ///
    /// Linux lets one reader at a time into a terminal, and turns away even an empty read that will not wait.
    pub fn has_reader(&self) -> bool {
        cfg!(target_os = "linux") && rustix::io::read(&self.probe, &mut [0u8; 0]) == Err(Errno::AGAIN)
    }
}

impl AsFd for Terminal {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.ours.as_fd()
    }
}

fn open_side(name: &CString, flags: OFlags) -> io::Result<OwnedFd> {
    Ok(open(name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC | flags, Mode::empty())?)
}
