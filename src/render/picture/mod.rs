//! Boards and results as SVG and HTML.
