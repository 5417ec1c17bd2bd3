//! Games, boards and results as text, SVG and HTML.

pub(crate) mod dialogue;
pub(crate) mod grade;
pub(crate) mod picture;
pub(crate) mod track;
pub(crate) mod words;
