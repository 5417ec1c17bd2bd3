//! Findings, strategies, solvers and samplers. Progress and cancelling are passed in, and nothing here does I/O.

pub mod analysis;
pub mod simulate;
