//! `analyze --report`.

use std::fs;

use crate::common::Folder;
use crate::pictures::attributes;
use crate::{MARKUP, assert_markup_is_text, marked_up_rules};

/// The report, and the analysis that it shows as JSON.
fn report(folder: &Folder, game: &str) -> (String, serde_json::Value) {
    let analysis = folder.run(&format!("analyze {game} --json --report report.html")).json();
    (folder.read("report.html"), analysis)
}

fn section<'a>(page: &'a str, id: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!("<section id=\"{id}\">")).unwrap_or_else(|| panic!("no {id}"));
    rest.split_once("</section>").unwrap().0
}

/// The text of each element with this class.
fn texts<'a>(svg: &'a str, class: &str) -> Vec<&'a str> {
    let text = |rest: &'a str| rest.split(['>', '<']).nth(1).unwrap();
    svg.split(&format!("class=\"{class}\"")).skip(1).map(text).collect()
}

#[test]
fn the_report_shows_what_the_analysis_found() {
    let (page, analysis) = report(&Folder::new(), "hundred --players Ann,Bob");
    assert!(
        page.contains(&format!("<strong>{:.2}</strong> turns on average", analysis["turns"]["mean"].as_f64().unwrap()))
    );
    assert!(section(&page, "length").contains(&format!("median {}<", analysis["turns"]["median"])));
    assert!(section(&page, "wins").contains(&format!("Ann {:.1}%", 100.0 * analysis["wins"][0].as_f64().unwrap())));
    assert!(section(&page, "rules").contains("A square that ends in 5: go on 5 more."));
    assert!(section(&page, "findings").contains("(overlap)") && section(&page, "findings").contains("(off-board)"));

    let strategy = analysis["strategy"].as_object().unwrap().values().map(|action| action.as_str().unwrap());
    assert_eq!(texts(section(&page, "strategy"), "caption"), Vec::from_iter(strategy));
    let landings = texts(section(&page, "landings"), "caption");
    assert_eq!(landings.len(), 101);
    for (square, shown) in landings.into_iter().enumerate() {
        let mean = analysis["landings"][square.to_string()].as_f64().unwrap_or(0.0);
        assert!((shown.parse::<f64>().unwrap() - mean).abs() <= 0.005 + mean / 20.0, "{shown} on {square}");
    }
}

#[test]
fn the_bars_of_length_are_the_solved_chances() {
    let (page, analysis) = report(&Folder::new(), "shots-and-lattes");
    let tips = section(&page, "length").split("<title>").skip(1).map(|rest| rest.split_once("%<").unwrap().0);
    let mut total = 0.0;
    for (turns, shown) in tips.filter_map(|tip| tip.split_once(": ")) {
        let percent = 100.0 * analysis["turns"]["chances"][turns.parse::<usize>().unwrap()].as_f64().unwrap();
        assert_eq!(shown, if percent < 0.05 { "&#60;0.1".to_owned() } else { format!("{percent:.1}") });
        total += percent;
    }
    assert!(total >= 99.5, "{total}");
}

#[test]
fn the_report_needs_no_other_file() {
    let (page, _) = report(&Folder::new(), "goose --players 2");
    for reference in ["href", "src=", "url(", "@import", "<script"] {
        assert!(!page.contains(reference), "{reference}");
    }
    assert!(section(&page, "wins").contains("No winner 22.6%"));
}

#[test]
fn boards_of_every_size_have_a_report() {
    for (goal, tiles) in [(1, 2), (10, 11), (10_000, 10_001), (20_000, 201)] {
        let (page, _) = report(&Folder::new(), &format!("shots-and-lattes --players 1 --set goal={goal}"));
        assert_eq!(attributes(section(&page, "board"), "data-square").len(), tiles);
        assert_eq!(attributes(section(&page, "landings"), "data-square").len(), tiles);
        assert!(!page.contains("NaN") && !page.contains("\"inf"), "{goal}");
    }
}

#[test]
fn what_is_missing_is_said() {
    let folder = Folder::with_rules("[board]\ngoal = 9\n[[actions]]\nname = 'wait'\nmove = 0");
    let (hopeless, _) = report(&folder, "game.toml");
    assert!(hopeless.contains("Nobody can win.") && hopeless.contains("Error (unwinnable)"));
    assert!(report(&folder, "hundred --brief").0.contains("A brief analysis leaves out"));
}

#[test]
fn names_stay_text() {
    let folder = Folder::with_rules(marked_up_rules());
    folder.run_with(&["analyze", "game.toml", "--players", &format!("{MARKUP},<b>"), "--report", "report.html"], "");
    assert_markup_is_text(&folder.read("report.html"));
}

#[test]
fn a_report_replaces_a_page_but_never_rules_a_save_or_notes() {
    let folder = Folder::with_rules("[board]\ngoal = 9");
    fs::copy(folder.path("game.toml"), folder.path("rules.html")).unwrap();
    folder.run("play game.toml --save save.html");
    folder.write("notes.txt", "milk");
    let attempts = [
        ("game.toml", "./game.toml", "this command reads it"),
        ("rules.html", "rules.html", "this command reads it"),
        ("--resume save.html", "save.html", "this command reads it"),
        ("game.toml", "notes.txt", "--force"),
    ];
    for (game, target, reason) in attempts {
        let before = folder.read(target);
        folder.run(&format!("analyze {game} --report {target}")).assert_refused(&[reason]);
        assert_eq!(folder.read(target), before);
    }
    folder.run("analyze hundred --report report.html");
    assert!(report(&folder, "game.toml").0.starts_with("<!doctype html>"));
}

#[test]
fn a_failed_analysis_leaves_the_old_report_and_a_bad_path_is_named() {
    let folder = Folder::new();
    let (older, _) = report(&folder, "hundred");
    folder.run("analyze goose --players 9 --report report.html").assert_refused(&["simulate"]);
    assert_eq!(folder.read("report.html"), older);
    folder.run("analyze hundred --report missing/report.html").assert_refused(&["missing/report.html"]);
}

#[test]
fn the_report_answers_a_designer_s_questions() {
    let (page, analysis) = report(&Folder::new(), "chutes-and-ladders --impact --within 20");
    let greatest = analysis["impact"][0]["turns"].as_f64().unwrap();
    assert!(section(&page, "impact").contains(&format!("<td>+{greatest:.2}</td><td>chute from 87 to 24")));
    let visits = analysis["visits"]["28"].as_f64().unwrap();
    assert_eq!(texts(section(&page, "visits"), "caption")[28], format!("{:.0}%", 100.0 * visits));
    assert!(section(&page, "length").contains("by turn 20") && section(&page, "drama").contains("From a sample"));
    assert!(section(&page, "wins").contains("Fair: whoever goes first"));
}
