//! `dicerace schema`.

use serde_json::Value;

use crate::common::{Folder, run};

/// Each key's example, with the heading that it needs.
fn examples(schema: &Value) -> Vec<(String, String)> {
    let sections = [
        ("", schema),
        ("[board]", &schema["properties"]["board"]),
        ("[variables.gems]", &schema["properties"]["variables"]["additionalProperties"]),
        ("[[actions]]", &schema["properties"]["actions"]["items"]),
        ("[[rules]]", &schema["properties"]["rules"]["items"]),
        ("[text]", &schema["properties"]["text"]),
    ];
    let example = |key: &Value| key["description"].as_str().unwrap().split("```").nth(1).unwrap()[5..].to_owned();
    let keys = sections.iter().flat_map(|(heading, section)| {
        section["properties"].as_object().unwrap().values().map(move |key| (*heading, key))
    });
    keys.map(|(heading, key)| (heading.to_owned(), example(key))).collect()
}

#[test]
fn every_example_loads() {
    let examples = examples(&run("schema").json());
    assert!(examples.len() > 90);
    for (heading, example) in examples {
        let sets = |key: &str| example.starts_with(key);
        let unless = |key, lines| if sets(key) { "" } else { lines };
        let needed = match heading.as_str() {
            "[board]" => unless("goal", "goal = 40").to_owned(),
            "[variables.gems]" => unless("max", "max = 9").to_owned(),
            "[[actions]]" => {
                [unless("name", "name = 'go'"), unless("move", "move = 'd6'"), "[[actions]]\nname = 'step'\nmove = 1"]
                    .join("\n")
            }
            "[[rules]]" => {
                let companion =
                    [("labels", "roll = 'd2'"), ("asks", "optional = true")].into_iter().find(|(key, _)| sets(key));
                let trigger = if sets("on") || sets("jumps") { "" } else { "on = [9]" };
                [unless("name", "name = 'it'"), trigger, companion.map_or("", |(_, line)| line)].join("\n")
            }
            _ => String::new(),
        };
        let board = if heading == "[board]" || sets("[board]") { "" } else { "[board]\ngoal = 40" };
        let rules =
            format!("{heading}\n{example}\n{needed}\n{board}\n{}", unless("[variables]", "[variables.coins]\nmax = 3"));
        let shown = Folder::with_rules(&rules).run("show game.toml");
        assert_eq!(shown.status, Some(0), "{rules}\n{}", shown.stderr);
    }
}

#[test]
fn the_manual_names_every_key() {
    let manual = include_str!("../../docs/rules.md");
    for (_, example) in examples(&run("schema").json()) {
        let key = example.trim_start_matches('[').split([' ', ']']).next().unwrap();
        assert!(["`", ".", "["].iter().any(|before| manual.contains(&format!("{before}{key}"))), "{key}");
    }
}

#[test]
fn the_schema_replaces_only_itself() {
    let folder = Folder::new();
    folder.write("results.json", r#"{"score": 1}"#);
    folder.run("schema --output results.json").assert_refused(&["--force"]);
    for _ in 0..2 {
        assert_eq!(folder.run("schema --output schema.json").status, Some(0));
    }
    assert_eq!(folder.read("schema.json"), run("schema").stdout);
}
