//! A submission's files: listing them, and copying them to a scratch folder.

mod paths;
pub mod scratch;
pub mod unpack;

pub use self::paths::{entries_of, file_name, files_in, is_junk, walk_error};
