//! What messages are made of.

mod english;
mod printable;
mod spelling;

pub use english::capitalised;
pub use english::{counted, grouped, list, stretches};
pub use printable::is_unprintable;
pub use printable::{printable, printable_lines, quoted};
pub use spelling::{nearest, same_word, suggestion, synonym};
