//! Boards and results as SVG and HTML. The report and the browser page share every drawing here.

mod board;
mod charts;
mod course;
mod lettering;
mod link;
mod markup;
mod report;
mod shading;
mod sheet;
mod sign;
mod snake;
mod tile;

pub(crate) use board::BoardPicture;
pub(crate) use charts::{length_chart, wins_chart};
pub(crate) use course::route_of;
pub use markup::{DARK_STYLE, STYLE};
pub use report::report;
pub(crate) use shading::Shading;
pub use sheet::Sheet;
