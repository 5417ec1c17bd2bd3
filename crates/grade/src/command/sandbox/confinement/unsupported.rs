//! Only Linux has the means to confine a submission.

pub(super) fn probe() -> Result<(), String> {
    Err("that needs Linux".to_owned())
}

#[cfg(unix)]
pub fn confine_thread(_: &[std::path::PathBuf], _: &[std::path::PathBuf]) -> Result<(), String> {
    probe()
}
