//! The line to a run's shim. Its requests come among its output, so that the two keep their order, and our replies go
//! through a named pipe, which reaches it through any script that starts it.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use rustix::fs::{CWD, Mode, mkfifoat};

use crate::command::files::scratch::Scratch;
use crate::command::sandbox::invocation::Invocation;
use crate::command::sandbox::shims::Shims;
use crate::{Draw, Heard};

/// The bytes around a request.
const OPENS: u8 = 0x1e;
const CLOSES: u8 = 0x1f;
const MAX_REQUEST_BYTES: usize = 2000;
/// Java prints this on finding its shim.
const JAVA_NOTICE: &[u8] = b"Picked up JAVA_TOOL_OPTIONS:";

pub(super) struct Draws {
    replies: File,
    /// The request that has begun.
    request: Option<Vec<u8>>,
    _folder: Scratch,
}

impl Draws {
    /// Also has `invocation` load the shims.
    pub fn open(shims: &Shims, terminal: &Path, invocation: &mut Invocation) -> io::Result<Self> {
        let folder = Scratch::new()?;
        let pipe = folder.path().join("draws");
        mkfifoat(CWD, &pipe, Mode::RUSR | Mode::WUSR)?;
        invocation.variables.extend(shims.for_runs(terminal, &pipe));
        invocation.readable.iter_mut().for_each(|readable| readable.push(pipe.clone().into()));
        // Opened for reading too, so that neither side waits for the other.
        let replies = File::options().read(true).write(true).open(&pipe)?;
        rustix::io::ioctl_fionbio(&replies, true)?;
        Ok(Self { replies, request: None, _folder: folder })
    }

    /// It is lost only on a program that asks without reading.
    pub fn supply(&self, value: u32) {
        let _ = (&self.replies).write(&value.to_le_bytes());
    }

    pub fn separate(&mut self, mut bytes: &[u8]) -> Vec<Heard> {
        if bytes.starts_with(JAVA_NOTICE) {
            bytes = bytes.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default();
        }
        let (mut heard, mut output) = (Vec::new(), Vec::new());
        for &byte in bytes {
            match (&mut self.request, byte) {
                (Some(request), CLOSES) => {
                    heard.extend((!output.is_empty()).then(|| Heard::Output(std::mem::take(&mut output))));
                    heard.extend(parse(request));
                    self.request = None;
                }
                (Some(request), b' '..=b'~') if request.len() < MAX_REQUEST_BYTES => request.push(byte),
                // Some programs print these bytes as arrows.
                (request, _) => {
                    output.append(&mut std::mem::replace(request, (byte == OPENS).then(Vec::new)).unwrap_or_default());
                    output.extend((byte != OPENS).then_some(byte));
                }
            }
        }
        heard.extend((!output.is_empty()).then_some(Heard::Output(output)));
        heard
    }
}

/// `seed`, or the number of values and then the callers.
fn parse(request: &[u8]) -> Option<Heard> {
    let mut words = str::from_utf8(request).ok()?.split(' ');
    Some(match words.next()? {
        "seed" => Heard::Seeds,
        count => Heard::Draws(Draw {
            count: count.parse().ok().filter(|&count| count > 0)?,
            callers: words.map(str::to_owned).collect(),
        }),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_are_told_from_output_wherever_a_read_cuts_them() {
        let replies = tempfile::tempfile().unwrap();
        let mut draws = Draws { replies, request: None, _folder: Scratch::new().unwrap() };
        let output = |text: &str| Heard::Output(text.into());
        assert_eq!(draws.separate(b"You get \x1eseed\x1f\x1e6 ro"), [output("You get "), Heard::Seeds]);
        let draw = Draw { count: 6, callers: vec!["roll".into(), "main".into()] };
        assert_eq!(draws.separate(b"ll main\x1f4 \x1e up\n"), [Heard::Draws(draw), output("4  up\n")]);
    }
}
