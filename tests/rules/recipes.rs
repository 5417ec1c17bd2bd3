//! Every recipe of the manual loads, plays as it says, and can be solved.

use serde_json::json;

use crate::common::Folder;

#[test]
fn recipes_do_what_they_say() {
    let recipes = Vec::from_iter(include_str!("../../docs/recipes.md").split("```toml\n").skip(1));
    assert!(recipes.len() > 10);
    for recipe in recipes {
        let (rules, rest) = recipe.split_once("```\n\n`").unwrap();
        let (options, rest) = rest.split_once("` ends on ").unwrap();
        let squares = rest.lines().next().unwrap().split([' ', ',', '.']).filter_map(|word| word.parse::<i64>().ok());
        let board = if rules.contains("[board]") { "" } else { "[board]\ngoal = 100" };
        let folder = Folder::with_rules(format!("{rules}{board}"));

        let run = folder.run(&format!("play game.toml --auto --json {options}"));
        let last = run.json_lines().pop().unwrap_or_else(|| panic!("{rules}{run:?}"));
        assert_eq!((run.status, &last["squares"]), (Some(0), &json!(Vec::from_iter(squares))), "{rules}");
        let fewer = if rules.contains("tokens = ") { "--set tokens=2" } else { "" };
        let solved = folder.run(&format!("analyze game.toml --players 2 --brief --json {fewer}")).json();
        assert!(solved["finish_chance"].as_f64().unwrap() > 0.5, "{rules}");
    }
}
