//! Building and running a submission: confined, within limits, and with its dice in our hands.

pub mod build;
mod confinement;
mod invocation;
pub mod limits;
#[cfg_attr(not(unix), path = "no_terminals.rs")]
mod process;
mod shims;
mod work_dir;

pub use self::confinement::{Confinement, named_paths};
pub use self::process::supervise;
pub use self::shims::Shims;
pub use self::work_dir::{Executable, Sandbox, WorkDir};
