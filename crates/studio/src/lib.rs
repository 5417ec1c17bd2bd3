//! Editing and inventing games, their words and pictures, and the page's JSON interface.
//! Nothing here does I/O or reads a clock, so it also runs as 32-bit WebAssembly on one thread.

pub mod api;
pub mod design;
pub mod render;
