//! The printed sheet has every rule of play that matters in its game.

use crate::common::{Folder, run};

/// All the lettering of a game's sheet, with its lines run together.
fn sheet(rules: &str) -> String {
    let svg = Folder::with_rules(rules).run("show game.toml --svg").stdout;
    let texts = svg.split("<text").skip(1).filter_map(|rest| Some(rest.split_once('>')?.1.split_once('<')?.0));
    Vec::from_iter(texts).join(" ")
}

#[test]
fn each_rule_of_play_is_printed_where_it_matters() {
    let game = |board: &str, entries: &str| {
        format!("players = 2\n[board]\ngoal = 30\n{board}\n{entries}\n[[rules]]\nname = 'chute'\njumps = {{ 9 = 1 }}")
    };
    let rule = |body: &str| game("", &format!("[[rules]]\nname = 'card'\n{body}"));
    let action = |body: &str| game("", &format!("[[actions]]\nname = 'roll'\n{body}"));
    let card = "on = [7]\nroll = [-3, 2]\nto = 'square + rolled'";
    let plain = sheet(&game("", ""));
    for (rules, words) in [
        (rule(card), "When a rule moves you, ignore any rule on the new square."),
        (rule("jumps = { 3 = 12 }\n[[rules]]\nname = 'nap'\non = [12]\nskip = 1"), "ignore any rule on the new square"),
        (
            rule(&format!("{card}\nchain = true\nabout = 'Draw.'")),
            "When “card” moves you, follow the rule of the new square too.",
        ),
        (
            rule("before = true\nwhen = 'move == 1'\nto = 9"),
            "Check “card” before you move, even for a winning throw. Then follow",
        ),
        (rule("on = [9]\nchance = '1/2'\nskip = 1"), "or its die spares you, try the next one that fits."),
        (rule("when = 'square % 10 == 0'\nskip = 1"), "No square’s rule applies on 30."),
        (rule("on = [4]\nhold = true"), "That frees them, and whoever is left there alone waits."),
        (rule("on = [4]\nlose = true"), "The last player left must still finish to win."),
        (rule("on = [4]\nswap = 'leader'\nagain = true"), "the leader or the last player ends your turn."),
        (rule("on = [4]\nagain = true\n[[rules]]\nname = 'nap'\non = [5]\nskip = 1"), "you lose any extra move."),
        (game("occupied = 'swap'", ""), "sent back or swapped ignores any rule on the new square."),
        (game("occupied = 'block'", ""), "Being blocked ends your turn"),
        (game("overshoot = 'bounce'", "[[actions]]\nname = 'roll'\nmove = 'd40'"), "Nobody goes below 0."),
        (game("", "[variables]\ncoins = { max = 3 }"), "never goes below 0 or above 3."),
        (action("move = [0, 2]"), "If your move leaves you where you are, follow that square’s rule again."),
        (action("move = [1, 2, 2, 2]"), "shows 1 on 1 side and 2 on 3 sides"),
    ] {
        let sheet = sheet(&rules);
        assert!(sheet.contains(words) && !plain.contains(words), "no {words:?} in {sheet}");
    }
    assert!(plain.contains("Players may share a square."), "{plain}");
}

#[test]
fn the_hares_die_is_printed_with_its_weights() {
    let sheet = sheet(&run("show tortoise-and-hare").stdout);
    assert!(sheet.contains("a nap (0) on 2 sides, a small hop (1) on 3 sides"), "{sheet}");
}

#[test]
fn a_game_of_scores_is_told_without_squares_and_ludo_with_its_yards() {
    for id in ["pig", "hog"] {
        let sheet = sheet(&run(&format!("show {id}")).stdout);
        assert!(sheet.contains("The first to score") && !sheet.contains("square"), "{sheet}");
    }
    assert!(sheet(&run("show ludo").stdout).contains("start in your yard"));
}
