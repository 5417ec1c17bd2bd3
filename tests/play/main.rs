//! Playing: the dialogue, the terminal, saved games and the library.

#![cfg(feature = "cli")]

mod answers;
mod boards;
#[path = "../common/mod.rs"]
mod common;
mod dialogue;
mod files;
mod interface;
mod library;
mod reference;
mod routes;
mod saves;
#[expect(dead_code)]
#[path = "../web/server.rs"]
mod server;
#[cfg(unix)]
mod terminal;
mod ties;
mod tokens;
