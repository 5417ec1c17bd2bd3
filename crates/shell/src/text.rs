//! The text of a file that the user named.

use dicerace_core::rules::{decode, unmarked_utf16};

use super::failure::warn;

/// Decodes a file, and says in a line on standard error if it was not UTF-8.
pub fn read_text(name: &str, bytes: &[u8]) -> String {
    let text = decode(bytes);
    let remark = match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Some(format!("{name} is not UTF-8, and was read as UTF-16")),
        _ => unmarked_utf16(name, &text).or_else(|| {
            let valid = &bytes[..str::from_utf8(bytes).err()?.valid_up_to()];
            let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
            Some(format!("{name} has bytes that are not UTF-8, first on line {line}; they were read as Windows-1252"))
        }),
    };
    if let Some(remark) = remark {
        warn(&format!("note: {remark}"));
    }
    text
}
