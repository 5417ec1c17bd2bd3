//! `grade --gradescope`.

use serde_json::Value;

use crate::common::Folder;

/// Leaves the results of an earlier submission, which passed.
fn grade_earlier(folder: &Folder) {
    folder.typed("grade hundred --table - --gradescope results.json", &folder.run("table hundred").stdout);
    assert_eq!(results(folder)["score"], 100.0);
}

fn results(folder: &Folder) -> Value {
    serde_json::from_str(&folder.read("results.json")).unwrap()
}

#[test]
fn tests_add_up_to_the_score_and_a_failed_one_gives_its_rule() {
    let folder = Folder::new();
    let cover = folder
        .run("table hundred --cover")
        .stdout
        .replace("101,1,wrap", "101,9,wrap")
        .replace("53,roll,12,65,70", "0,roll,2,2,2");
    folder.typed("grade hundred --table - --cover --gradescope results.json --points 20 --weight boost=3", &cover);
    let results = results(&folder);
    let field =
        |name: &str| results["tests"].as_array().unwrap().iter().map(|test| test[name].clone()).collect::<Vec<_>>();
    assert_eq!(results["score"], 16.0);
    assert_eq!(field("name")[..3], ["plain moves", "rule wrap", "rule boost"]);
    assert_eq!(field("status")[..3], ["passed", "failed", "passed"]);
    assert_eq!(field("score"), [2.0, 0.0, 6.0, 2.0, 2.0, 2.0, 0.0, 2.0]);
    assert_eq!(field("max_score"), [2.0, 2.0, 6.0, 2.0, 2.0, 2.0, 2.0, 2.0]);
    assert!(
        field("output")[1].as_str().unwrap().contains("Past 100: subtract 100.")
            && field("output_format") == ["text"; 8]
    );
    assert!(results["output"].as_str().unwrap().contains("no marks for: when boost and setback"), "{results:#}");
}

#[test]
fn results_are_written_whatever_goes_wrong() {
    let cases = [
        ("hundred -- no-such-program", "no-such-program"),
        ("hundred --table missing.csv", "missing.csv"),
        ("hundred --submission nowhere", "nowhere"),
        ("hundred --weight x=1 -- true", "no check"),
        ("game.toml -- true", "rules file does not load"),
        ("hundred", "nothing to grade"),
    ];
    for (options, words) in cases {
        let folder = Folder::with_rules("[board]");
        grade_earlier(&folder);
        assert_eq!(folder.run(&format!("grade --gradescope results.json {options}")).status, Some(2), "{options}");
        let results = results(&folder);
        assert!(results["score"] == 0.0 && results["output"].as_str().unwrap().contains(words), "{results:#}");
    }
}

#[test]
fn old_results_are_gone_before_the_work_begins() {
    let folder = Folder::new();
    grade_earlier(&folder);
    let build = format!("--build=cp results.json {}", folder.path("meanwhile").display());
    folder.run_with(&["grade", "hundred", "--gradescope=results.json", &build, "--table=none"], "");
    assert!(folder.read("meanwhile").contains("stopped before it finished"));
    assert_eq!(folder.run("grade hundred --gradescope /dev/stdout --table none").json()["score"], 0.0);
}
