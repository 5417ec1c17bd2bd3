//! The solver against a naive one, which lists every position and eliminates in a full matrix.

use std::collections::BTreeMap;

use dicerace::{Options, Race, Setup, Unwatched, analyze};
use dicerace_core::play::Strategy;
use proptest::{option, prop_assert, prop_assert_eq, prop_assume, proptest};

use crate::common::games::{designs, load, seeded};
use crate::common::naive::{Branch, Naive};

const MOST_POSITIONS: usize = 450;

/// By position, the opening first: each branch with the place that it leads to unless it wins.
type Graph = Vec<Node>;
type Node = Vec<(Branch, Option<usize>)>;

fn explore(naive: &Naive<'_>) -> Option<Graph> {
    let (mut positions, mut graph) = (vec![naive.opening()], Graph::new());
    let mut places = BTreeMap::from([(naive.opening(), 0)]);
    while let Some(position) = positions.get(graph.len()).cloned() {
        let follow = |branch: Branch| {
            let place = branch.winners.is_empty().then(|| {
                *places.entry(branch.next.clone()).or_insert_with_key(|new| {
                    positions.push(new.clone());
                    positions.len() - 1
                })
            });
            (branch, place)
        };
        graph.push(naive.branches(&position).into_iter().map(follow).collect());
        if positions.len() > MOST_POSITIONS {
            return None;
        }
    }
    Some(graph)
}

/// By position: the mean totals of `reward` still to come, in the positions from which someone can win.
fn totals(graph: &Graph, reward: impl Fn(&Branch, Option<usize>) -> Vec<f64>) -> Vec<Vec<f64>> {
    let count = graph.len();
    let mut is_live = vec![false; count];
    while let Some(place) = (0..count)
        .rfind(|&place| !is_live[place] && graph[place].iter().any(|(_, next)| next.is_none_or(|next| is_live[next])))
    {
        is_live[place] = true;
    }
    let row = |(place, branches): (usize, &Node)| {
        let mut row = vec![0.0; count + reward(&branches[0].0, None).len()];
        row[place] = 1.0;
        for (branch, next) in branches.iter().filter(|_| is_live[place]) {
            next.iter().for_each(|&next| row[next] -= branch.chance);
            row[count..].iter_mut().zip(reward(branch, *next)).for_each(|(sum, gain)| *sum += branch.chance * gain);
        }
        row
    };
    let mut rows: Vec<Vec<f64>> = graph.iter().enumerate().map(row).collect();
    for pivot in 0..count {
        let scaled: Vec<f64> = rows[pivot].iter().map(|entry| entry / rows[pivot][pivot]).collect();
        for row in rows.iter_mut().filter(|row| row[pivot] != 0.0) {
            let factor = row[pivot];
            row[pivot..].iter_mut().zip(&scaled[pivot..]).for_each(|(entry, above)| *entry -= factor * above);
        }
        rows[pivot] = scaled;
    }
    rows.into_iter().map(|row| row[count..].to_vec()).collect()
}

proptest! {
    #![proptest_config(seeded(700))]

    #[test]
    fn the_solver_agrees_with_a_naive_one(
        design in designs(true, 6),
        choices in proptest::collection::vec(option::of(0..3usize), 1..4),
    ) {
        let choices = Vec::from_iter(choices.iter().map(|choice| choice.map(|action| action % design.actions.len())));
        let (seats, graph) = (choices.len(), explore(&Naive(&design, choices.clone())));
        prop_assume!(graph.is_some());
        let graph = graph.unwrap();
        let share = |winners: &[usize], seat| if winners.contains(&seat) { 1.0 / winners.len() as f64 } else { 0.0 };
        let wins = totals(&graph, |branch, _| Vec::from_iter((0..seats).map(|seat| share(&branch.winners, seat))));
        let ties = totals(&graph, |branch, _| vec![f64::from(branch.winners.len() > 1)])[0][0];
        // Over the games that someone wins: the turns, and then the times that each rule applies.
        let counts = totals(&graph, |branch, next| {
            let finish: f64 = next.map_or(1.0, |next| wins[next].iter().sum());
            let applied = (0..design.rules.len()).map(|rule| branch.rules.iter().filter(|&&applied| applied == rule).count());
            [usize::from(branch.turn_over)].into_iter().chain(applied).map(|count| count as f64 * finish).collect()
        });

        let game = load(&design.to_string());
        let strategy = |choice: &Option<usize>| choice.map_or(Strategy::Random, |action| Strategy::Always(game.action_ids().nth(action).unwrap()));
        let setup = Setup::new().seats(seats).strategies(choices.iter().map(strategy));
        let analysis = analyze(&Race::new(game, &setup).unwrap(), &Options::new(), &Unwatched).unwrap();
        let finish: f64 = wins[0].iter().sum();
        for (solved, naive) in analysis.wins().iter().zip(&wins[0]) {
            prop_assert!((solved - naive).abs() < 1e-9, "{:?} for {:?}", analysis.wins(), wins[0]);
        }
        prop_assert!((analysis.tie_chance().unwrap_or(0.0) - ties).abs() < 1e-9, "{:?} for {ties}", analysis.tie_chance());
        prop_assert_eq!(analysis.turns().is_some(), finish > 1e-12);
        if let Some(turns) = analysis.turns() {
            let solved = Vec::from_iter([turns.mean()].into_iter().chain(analysis.rule_counts().unwrap().map(|(_, mean)| mean)));
            prop_assert_eq!(solved.len(), counts[0].len());
            for (solved, naive) in solved.iter().zip(&counts[0]) {
                prop_assert!((solved - naive / finish).abs() < 1e-7 * solved.max(1.0), "{solved} for {}", naive / finish);
            }
        }
    }
}
