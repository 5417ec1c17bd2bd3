//! The page's interface, called as the static site calls it.

use std::sync::atomic::{AtomicBool, Ordering};

use dicerace_core::rules::{Unwatched, Watch};
use dicerace_studio::api::{Api, ApiError, Budget, JsonAnswer, Route};
use serde_json::{Value, json};

fn api() -> Api {
    Api::new(None).unwrap()
}

fn watched(api: &Api, name: &str, request: &Value, budget: &Budget, watch: &dyn Watch) -> JsonAnswer {
    let route = Route::ALL.into_iter().find(|route| route.name == name).unwrap();
    api.answer(route, request.to_string().as_bytes(), budget, watch, 7 << 11)
}

fn ask(api: &Api, route: &str, request: &Value, budget: &Budget) -> Result<Value, ApiError> {
    Ok(serde_json::from_str(&watched(api, route, request, budget, &Unwatched)?).unwrap())
}

fn with_choice(goal: u64) -> Value {
    let actions = "[[actions]]\nname = 'step'\nmove = 1\n[[actions]]\nname = 'roll'\nmove = 'd6'";
    json!({ "rules": { "text": format!("[board]\ngoal = {goal}\n{actions}") } })
}

fn started(api: &Api, rules: &Value) -> Value {
    json!({ "save": ask(api, "start", rules, &Budget::FULL).unwrap()["race"]["save"] })
}

#[test]
fn the_host_gives_the_only_randomness() {
    let mut seeded = with_choice(50);
    seeded["seed"] = 7.into();
    assert_eq!(started(&api(), &with_choice(50)), started(&api(), &seeded));
}

#[test]
fn a_game_is_loaded_once_and_solved_once() {
    let (api, fresh) = (api(), api());
    let save = started(&api, &with_choice(50));
    assert!(ask(&fresh, "resume", &save, &Budget::CACHED).unwrap_err().is_over_budget);
    ask(&api, "resume", &save, &Budget::CACHED).unwrap();

    assert!(ask(&api, "move", &save, &Budget::CACHED).unwrap_err().is_over_budget);
    ask(&api, "hint", &save, &Budget::SMALL).unwrap();
    for route in ["move", "hint"] {
        let cached = ask(&api, route, &save, &Budget::CACHED).unwrap();
        assert_eq!(cached, ask(&fresh, route, &save, &Budget::FULL).unwrap());
    }
}

#[test]
fn every_built_in_is_opened_within_the_small_budget_or_has_a_true_cover() {
    let catalog = ask(&api(), "games", &Value::Null, &Budget::CACHED).unwrap();
    assert_eq!(catalog["covers"]["hog.toml"]["name"], "Hog");
    for rules in catalog["games"].as_array().unwrap() {
        let (api, name) = (api(), rules["name"].as_str().unwrap());
        let budget = if name == "hog.toml" { &Budget::FULL } else { &Budget::SMALL };
        let opened = ask(&api, "start", &json!({ "rules": rules }), budget).expect(name);
        for (field, value) in catalog["covers"][name].as_object().into_iter().flatten() {
            assert_eq!(*value, opened["game"][field], "{name}: {field}");
        }
        assert_eq!(opened["game"]["winnable"], true, "{name}");
        let save = json!({ "save": opened["race"]["save"] });
        ask(&api, "hint", &save, budget).expect(name);
        ask(&api, "move", &save, &Budget::CACHED).expect(name);
    }
}

#[test]
fn variables_count_towards_the_size_of_a_game() {
    let with_range = |max: u64| {
        let action = "[[actions]]\nname = 'step'\nmove = 1\nset = { n = 'n + 1' }";
        json!({ "rules": { "text": format!("[board]\ngoal = 100\n[variables]\nn = {{ max = {max} }}\n{action}") } })
    };
    ask(&api(), "start", &with_range(9), &Budget::TINY).unwrap();
    assert!(ask(&api(), "start", &with_range(9_999), &Budget::SMALL).unwrap_err().is_over_budget);
    let error = ask(&api(), "start", &with_range(399_999), &Budget::FULL).unwrap_err();
    assert!(error.to_json().contains("needs more memory to load"), "{error:?}");
}

#[test]
fn drafts_do_not_push_out_a_game_in_play() {
    let api = api();
    let save = started(&api, &with_choice(5));
    for goal in 10..400 {
        ask(&api, "describe", &with_choice(goal), &Budget::SMALL).unwrap();
    }
    ask(&api, "resume", &save, &Budget::CACHED).unwrap();
}

#[test]
fn a_game_with_other_settings_is_not_taken_from_the_cache() {
    let (api, mut request) = (api(), json!({ "rules": { "text": "[board]\ngoal = 100" } }));
    ask(&api, "describe", &request, &Budget::FULL).unwrap();
    (request["goal"], request["minutes"]) = (60.into(), 3.into());
    let invented = ask(&api, "invent", &request, &Budget::FULL).unwrap();
    assert!(invented["rules"]["text"].as_str().unwrap().contains("goal = 60"));
}

#[test]
fn a_stopped_solve_is_not_remembered() {
    struct Stopped(AtomicBool);
    impl Watch for Stopped {
        fn cancelled(&self) -> bool {
            self.0.store(true, Ordering::Relaxed);
            true
        }
    }
    let (api, watch) = (api(), Stopped(AtomicBool::new(false)));
    let save = started(&api, &with_choice(5000));
    assert!(watched(&api, "hint", &save, &Budget::FULL, &watch).is_err() && watch.0.into_inner());
    ask(&api, "hint", &save, &Budget::FULL).unwrap();
}

#[test]
fn a_sample_that_is_stopped_is_no_answer() {
    /// Cancels once a sample has played some of its games.
    struct Impatient(AtomicBool);
    impl Watch for Impatient {
        fn progress(&self, stage: &str, _: Option<f64>) {
            self.0.fetch_or(stage == "Playing games", Ordering::Relaxed);
        }
        fn cancelled(&self) -> bool {
            self.0.load(Ordering::Relaxed)
        }
    }
    let rules = json!({ "rules": { "text": "players = 2\n[board]\ngoal = 20" } });
    let watch = Impatient(AtomicBool::new(false));
    assert!(watched(&api(), "simulate", &rules, &Budget::FULL, &watch).is_err() && watch.0.into_inner());
}

#[test]
fn a_game_too_large_to_work_out_is_refused_and_can_still_be_played() {
    let api = api();
    let actions = "[[actions]]\nname = 'step'\nmove = 1\n[[actions]]\nname = 'leap'\nmove = 4";
    let rules = json!({ "rules": { "text": format!("[board]\ngoal = 3000000\n{actions}") } });
    assert!(ask(&api, "start", &rules, &Budget::SMALL).unwrap_err().is_over_budget);
    let save = started(&api, &rules);
    assert_eq!(ask(&api, "move", &save, &Budget::CACHED).unwrap()["event"]["to"], 4);
    let hint = ask(&api, "hint", &save, &Budget::CACHED).unwrap()["hints"][1].take();
    assert_eq!([&hint["best"], &hint["turns_left"]], [&json!(true), &Value::Null]);
    for route in ["analyze", "simulate", "check"] {
        let error = ask(&api, route, &rules, &Budget::FULL).unwrap_err();
        assert!(error.to_json().contains("over the page's limit of 640 MiB"), "{route:?}: {error:?}");
    }
}

#[test]
fn long_wording_along_a_long_chain_makes_no_huge_answer() {
    let (api, words) = (api(), "word ".repeat(20_000));
    let rule = format!("name = 'on'\nwhen = 'square < 900'\nto = 'square + 1'\nchain = true\nabout = '{words}'");
    let save = started(&api, &json!({ "rules": { "text": format!("[board]\ngoal = 999\n[[rules]]\n{rule}") } }));
    let beats = ask(&api, "move", &save, &Budget::FULL).unwrap()["beats"].take();
    assert_eq!(beats.as_array().unwrap().last().unwrap()["path"], json!([900]));
    assert!(beats.to_string().len() < 1 << 20);
}
