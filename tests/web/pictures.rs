//! `show --svg`.

use serde_json::json;

use crate::common::{Folder, run};
use crate::server::{Server, shown};
use crate::{assert_markup_is_text, marked_up_rules};

/// The value of each attribute with this name, in order.
pub fn attributes<'a>(svg: &'a str, name: &str) -> Vec<&'a str> {
    svg.split(&format!(" {name}=\"")).skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

fn board(game: &str) -> String {
    let drawn = run(&format!("show {game} --svg"));
    assert_eq!(drawn.status, Some(0), "{}", drawn.stderr);
    drawn.stdout
}

fn squares(svg: &str) -> Vec<i64> {
    attributes(svg, "data-square").into_iter().map(|square| square.parse().unwrap()).collect()
}

#[test]
fn every_square_has_a_tile_up_to_ten_thousand() {
    for goal in [1, 10, 35, 97, 10_000] {
        assert_eq!(squares(&board(&format!("shots-and-lattes --set goal={goal}"))), Vec::from_iter(0..=goal));
    }
    assert_eq!(squares(&board("hundred --set lowest=-20")), Vec::from_iter(-20..=100));
}

#[test]
fn an_icon_takes_the_place_of_a_sign_and_must_fit_there() {
    let drawn = |icon: &str| {
        let rules = format!("[board]\ngoal = 9\n[[rules]]\nname = 'nap'\non = [3]\nskip = 1\nicon = '{icon}'");
        Folder::with_rules(&rules).run("show game.toml --svg")
    };
    for (icon, shown) in [("🐸", "🐸"), (" 👩‍👩‍👧‍👦 ", "👩‍👩‍👧‍👦"), ("🇳🇱", "🇳🇱"), ("🛏️", "🛏️"), ("<b", "&#60;b")]
    {
        let svg = drawn(icon).stdout;
        assert!(svg.contains(&format!(">{shown}</text>")) && !svg.contains("\"sign skip\""), "{icon}");
    }
    for icon in ["", "frog.png", "🐸🐸", &format!("a{}", "\u{301}".repeat(99))] {
        assert!(drawn(icon).stderr.contains("an `icon` must be one emoji"), "{icon}");
    }
}

#[test]
fn a_longer_board_is_grouped_and_says_so() {
    let svg = board("chutes-and-ladders --set goal=10001");
    assert_eq!(squares(&svg), Vec::from_iter((0..=10_000).step_by(100).chain([10_001])));
    assert!(svg.contains("Each tile stands for 100 squares."));
}

#[test]
fn every_listed_jump_is_drawn_as_what_it_is() {
    let svg = board("chutes-and-ladders");
    assert_eq!([svg.matches("<g class=\"ladder\"").count(), svg.matches("<g class=\"chute ").count()], [9, 10]);
    assert!(svg.contains(r#"class="ladder" data-from="28" data-to="84""#));
}

#[test]
fn special_squares_are_marked_by_what_they_do() {
    let (goose, hundred) = (board("goose"), board("hundred"));
    let marks = [(0, "start"), (5, "forward"), (19, "skip"), (31, "hold"), (42, "back"), (63, "goal")];
    for (square, class) in marks {
        assert!(goose.contains(&format!(r#"class="{class}" data-square="{square}""#)), "{square} is not {class}");
    }
    // 65 is of both kinds, and only the first rule applies.
    assert!(
        hundred.contains(r#"class="forward" data-square="65""#) && hundred.contains(r#"class="back" data-square="26""#)
    );
}

#[test]
fn the_sheet_fits_a_page_and_carries_the_rules() {
    for game in ["hundred", "goose", "shots-and-lattes --set goal=10", "shots-and-lattes --set goal=10000"] {
        let svg = board(game);
        let millimetres = |name| attributes(&svg, name)[0].strip_suffix("mm").unwrap().parse::<f64>().unwrap();
        assert!(millimetres("width") <= 190.0 && millimetres("height") <= 255.0, "{game}");
        assert!(svg.contains("On your turn") && !svg.contains("NaN"), "{game}");
    }
}

#[test]
fn names_stay_text() {
    assert_markup_is_text(&Folder::with_rules(marked_up_rules()).run("show game.toml --svg").stdout);
    let svg = Folder::with_rules("name = \"a\\uFFFF\\u0001\"\n[board]\ngoal = 9").run("show game.toml --svg").stdout;
    assert!(svg.contains("<title>a\u{fffd}\u{fffd}</title>"), "XML allows neither character");
}

/// All the lettering of a drawing, with its lines run together.
fn words(svg: &str) -> String {
    let texts = svg.split("<text").skip(1).filter_map(|rest| Some(rest.split_once('>')?.1.split_once('<')?.0));
    Vec::from_iter(texts).join(" ")
}

#[test]
fn long_titles_and_labels_are_whole() {
    let (title, label) = (
        "The great race of Mrs Okafor and Class Four round the school garden and back",
        "stuck in the mud, miss a turn",
    );
    let rules = format!("name = '{title}'\n[board]\ngoal = 30\n[[rules]]\nname = '{label}'\non = [7]\nskip = 1");
    let words = words(&Folder::with_rules(rules).run("show game.toml --svg").stdout);
    assert!(words.contains(title) && words.contains(&format!("7 {label} 8")) && !words.contains('…'), "{words}");
}

#[test]
fn the_rules_of_every_built_in_are_whole_and_at_least_ten_points() {
    for game in dicerace::Game::built_in_names() {
        let svg = board(game);
        let size: f64 = attributes(svg.split_once("class=\"rule\"").unwrap().1, "font-size")[0].parse().unwrap();
        assert!(size / 5.0 * 72.0 / 25.4 >= 10.0 && !svg.contains("More rules than fit"), "{game}: {size}");
    }
}

#[test]
fn the_sheet_says_how_long_it_takes_and_whether_that_is_a_sample() {
    let solved = words(&board("shots-and-lattes --pace 30"));
    assert!(
        solved.contains("About 8 minutes for 2 players: 17 turns in all") && !solved.contains("sample"),
        "{solved}"
    );
    let crowded = Folder::with_rules(run("show goose").stdout.replace("players = 3", "players = 8"));
    assert!(words(&crowded.run("show game.toml --svg").stdout).contains("in a sample of"));
}

#[test]
fn ladders_that_would_lie_on_each_other_bend_apart() {
    let rules = "[board]\ngoal = 100\n[[rules]]\nname = 'ladder'\njumps = { 5 = 85, 25 = 65 }";
    let svg = Folder::with_rules(rules).run("show game.toml --svg").stdout;
    let is_upright = |route: &str| {
        let across = Vec::from_iter(attributes(route, "d")[0][1..].split([' ', 'C']).step_by(2));
        across.iter().all(|x| *x == across[0])
    };
    assert_eq!(svg.split("class=\"route\"").skip(1).filter(|route| is_upright(route)).count(), 1);
}

#[test]
fn looks_choose_the_theme_and_what_a_jump_is_drawn_as() {
    let svg = board("snakes-house-rules");
    assert_eq!([svg.matches("<g class=\"snake ").count(), svg.matches("<g class=\"chute ").count()], [10, 0]);
    assert!(
        svg.contains("class=\"board theme-jungle\"")
            && board("colour-trail").contains("paint-blue\" data-square=\"11\"")
    );
}

#[test]
fn routes_have_tiles_of_their_own_and_share_the_rest() {
    // Ludo has a yard and six squares of lane for each arm, and Ur five squares before the lane and three after.
    let server = Server::start();
    for (game, shared, own) in [("ludo", 52, 4 * 7), ("ur", 8, 2 * 8)] {
        let described = server.ask("describe", json!({ "rules": shown(game) }));
        assert_eq!(squares(described["game"]["board"]["svg"].as_str().unwrap()).len(), shared + own, "{game}");
    }
    let long = Folder::with_rules("[board]\ngoal = 50\nring = 1000000").run("show game.toml --svg").stdout;
    assert!(squares(&long).len() == 51 && words(&long).contains("too long to draw apart"));
}

#[test]
fn a_name_that_ends_a_sentence_gets_no_second_stop() {
    let rules = "[board]\ngoal = 9\n[[rules]]\nname = 'Gold star!'\non = [3]\nagain = true";
    assert!(words(&Folder::with_rules(rules).run("show game.toml --svg").stdout).contains("Gold star! On 3"));
}
