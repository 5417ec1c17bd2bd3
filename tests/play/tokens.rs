//! Playing with several tokens and decks: the prompt, places and saves.

use serde_json::{Value, json};

use crate::common::{Folder, run};

#[test]
fn a_person_chooses_a_token_by_its_number() {
    let typed = |input| Folder::new().typed("play ur --players Ann,Bob --at 0+3,0 --dice 2 --json", input);
    let (first, second) = (typed("\n1\n"), typed("\n7\nhint\n2\n"));
    assert!(first.stderr.contains("Which piece moves?"), "{}", first.stderr);
    let mut moves =
        [first, second].map(|run| json!([run.json_lines()[0]["from"], run.json_lines()[0]["to"]]).to_string());
    moves.sort();
    assert_eq!(moves, ["[0,2]", "[3,5]"]);
}

#[test]
fn play_goes_on_for_places() {
    for game in ["ludo --strategy random", "chutes-and-ladders --players 4"] {
        let lines = |option| run(&format!("play {game} --auto --seed 1 --json {option}")).json_lines();
        let (won, placed) = (lines(""), lines("--places"));
        let mut places: Vec<u64> = serde_json::from_value(placed.last().unwrap()["places"].clone()).unwrap();
        assert_eq!(places[won.last().unwrap()["winners"][0].as_u64().unwrap() as usize - 1], 1);
        places.sort_unstable();
        assert!(placed.len() > won.len() && places == [1, 2, 3, 4], "{places:?}");
    }
}

#[test]
fn a_resumed_game_goes_on_as_the_unbroken_one() {
    for game in ["ludo --strategy random --places", "ur --set tokens=3", "colour-trail", "hog"] {
        let (folder, play) = (Folder::new(), format!("play {game} --auto --seed 3 --json"));
        let whole = folder.run(&play).json_lines();
        for turns in [1, 4, 7] {
            let mut lines = folder.run(&format!("{play} --max-turns {turns} --save {turns}.json")).json_lines();
            lines.extend(folder.run(&format!("play --resume {turns}.json --json")).json_lines());
            let tokens = |lines: &[Value]| Vec::from_iter(lines.iter().map(|line| line["tokens"].clone()));
            assert_eq!(tokens(&lines), tokens(&whole), "{game} after {turns}");
        }
    }
}

#[test]
fn format_3_resumes_at_its_choice_of_token() {
    let (folder, saved) = (Folder::new(), include_str!("../fixtures/save-format-3.json"));
    folder.write("s.json", saved);
    let moves = folder.run("play --resume s.json --auto --strategy random --json").json_lines();
    let tokens: String = moves.iter().map(|line| format!("{}\n", line["tokens"])).collect();
    assert_eq!(tokens, include_str!("../fixtures/save-format-3.out"));
    assert!(folder.run("play --resume s.json").stdout.contains("Which piece moves?"));
}
