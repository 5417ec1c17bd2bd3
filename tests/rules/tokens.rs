//! Faults and findings of games with routes and several tokens.

use crate::common::Folder;

fn folder(board: &str) -> Folder {
    Folder::with_rules(format!("players = 2\n[board]\ngoal = 8\n{board}"))
}

#[test]
fn a_fault_is_told_with_its_line() {
    for (board, word) in [
        ("tokens = 17", "16"),
        ("shared = [6, 2]", "shared"),
        ("ring = 7\narms = 2\nshared = [1, 5]", "ring"),
        ("home = 9", "home"),
        ("must = 'captures'", "condition"),
    ] {
        folder(board).run("show game.toml").assert_refused(&["game.toml:4", word]);
    }
}

#[test]
fn check_finds_locks_full_homes_and_routes_that_never_meet() {
    for (board, code) in [
        ("tokens = 3\nhome = 7\nown = 'block'", "unwinnable"),
        ("occupied = 'bump'\nshared = [1, 3]\nring = 8\narms = 2", "never-meets"),
        (
            "tokens = 2\noccupied = 'block'\nown = 'block'\nshared = [1, 4]\nring = 4\n[[actions]]\nname = 'go'\nmove = 1",
            "no-winner",
        ),
    ] {
        let found = folder(board).run("check game.toml --json").json();
        assert_eq!(found["findings"][0]["code"], code, "{found}");
    }
}
