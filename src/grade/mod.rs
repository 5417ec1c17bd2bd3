//! Test tables, and judging a program that implements a game.
