//! What one move does.

use dicerace::{Game, Move, Setting, Source, Square, Throw};
use dicerace_core::rules::Position;

use crate::common::games::load;

fn moved(rules: &str, from: i64, total: i64) -> Move {
    let game = load(rules);
    game.resolve(Square::new(from), game.action_ids().next().unwrap(), Throw::of(total)).unwrap()
}

/// The assignment's three rules, to the letter.
fn hundred(from: i64, total: i64) -> i64 {
    match from + total {
        square if square > 100 => square - 100,
        square if square % 10 == 5 => square + 5,
        square if square % 13 == 0 => square - 2 * total,
        square => square,
    }
}

#[test]
fn all_1200_moves_of_hundred_follow_its_three_rules() {
    for (settings, lowest) in [(vec![], 0), (vec![Setting::new("lowest", -1000)], -1000)] {
        let game = Game::load(Source::built_in("hundred").unwrap(), &settings).unwrap();
        let mut checked = 0;
        for (from, action) in (0..100).flat_map(|from| game.action_ids().map(move |action| (from, action))) {
            for &throw in game.action(action).throws() {
                let to = game.resolve(Square::new(from), action, throw).unwrap().to();
                assert_eq!(to.number(), hundred(from, throw.total()).max(lowest), "{from} + {}", throw.total());
                checked += 1;
            }
        }
        assert_eq!(checked, 1200);
    }
}

#[test]
fn stay_goes_back_to_where_the_hop_began() {
    let rules = "[board]\ngoal = 10\novershoot = 'stay'\n[[rules]]\nname = 'leap'\non = [8]\nto = 15\nskip = 1";
    assert_eq!((moved(rules, 5, 3).to(), moved(rules, 5, 3).skip()), (Square::new(8), 1));
    assert_eq!((moved(rules, 8, 6).to(), moved(rules, 8, 6).skip()), (Square::new(8), 0));
}

#[test]
fn skips_add_up_and_end_the_turn() {
    let rules =
        "[board]\ngoal = 10\n[[rules]]\nname = 'a'\njumps = { 2 = 4, 4 = 6 }\nskip = 2\nchain = true\nagain = true";
    let moved = moved(rules, 0, 2);
    assert_eq!((moved.to(), moved.skip(), moved.again()), (Square::new(6), 4, false));
}

#[test]
fn a_square_holds_whichever_rule_matched() {
    let rules = "[board]\ngoal = 10\n[[rules]]\nname = 'lucky'\non = [2, 3]\nagain = true\n[[rules]]\nname = 'pit'\non = [3]\nhold = true";
    assert_eq!([2, 3].map(|total| moved(rules, 0, total).again()), [true, false]);
}

#[test]
fn a_chain_may_have_a_thousand_hops_and_no_more() {
    let rules = |end| {
        format!(
            "[board]\ngoal = 2000\n[[rules]]\nname = 'on'\nwhen = 'square <= {end}'\nto = 'square + 1'\nchain = true"
        )
    };
    assert_eq!(moved(&rules(1000), 0, 1).to(), Square::new(1001));
    assert!(Game::load(Source::new("long", &rules(1001)), &[]).unwrap_err().to_string().contains("1,000 hops"));
}

#[test]
fn setting_start_never_raises_lowest() {
    let lowest = |start| {
        Game::load(Source::built_in("hundred").unwrap(), &[Setting::new("start", start)]).unwrap().board().lowest()
    };
    assert_eq!([10, -5].map(lowest), [0, -5].map(Square::new));
}

#[test]
fn throws_are_split_only_by_what_the_game_reads() {
    let classes = |again| {
        load(&format!("[board]\ngoal = 9\n[[actions]]\nname = 'a'\nmove = '2d6'\nagain = '{again}'")).actions()[0]
            .throws()
            .len()
    };
    assert_eq!(["move == 7", "doubles", "low == 1"].map(classes), [11, 15, 21]);
}

#[test]
fn a_table_filled_on_every_core_is_the_one_filled_in_order() {
    // An action with a `when` keeps a table from being filled in parallel, and a chance ends that part way.
    let rules = |when: &str| {
        format!(
            "[board]\ngoal = 100000\n[[actions]]\nname = 'a'\nmove = 'd6'\nagain = 'move == 6'\n{when}\n\
             [[rules]]\nname = 'back'\nwhen = 'square % 7 == 0'\nto = 'square - 3'\nskip = 1\n\
             [[rules]]\nname = 'luck'\non = [60000]\nchance = 0.5\nto = 9"
        )
    };
    let analysis = |when| crate::common::Folder::with_rules(rules(when)).run("analyze game.toml --brief --json").json();
    let (parallel, in_order) = (analysis(""), analysis("when = 'true'"));
    assert!(parallel["turns"]["mean"].as_f64().unwrap() > 25_000.0);
    assert_eq!(parallel, in_order);
}

#[test]
fn a_game_loaded_without_its_table_moves_and_has_a_status() {
    let source = Source::built_in("chutes-and-ladders").unwrap();
    let (tried, untried) = (Game::load(source.clone(), &[]).unwrap(), Game::load_untried(&source, &[]).unwrap());
    for moved in tried.moves() {
        assert_eq!(untried.resolve(moved.from(), moved.action(), moved.throw()).unwrap(), moved);
    }
    assert!(!Position::new(&untried, [Square::new(50)]).status(&untried).is_over());
}
