use std::sync::Mutex;

use oihan_games::connect_four::{ConnectFour, Position as Grid};
use oihan_search::mcts::{Leaf, Options, Playouts, Report, Searcher};
use oihan_search::{Error, Game, Limits, Stop};

use crate::PLAIN;
use crate::after;

fn searcher(options: Options) -> Searcher<ConnectFour> {
    Searcher::new(PLAIN, Playouts, options).unwrap()
}

fn search(searcher: &mut Searcher<ConnectFour>, columns: &str, simulations: u64) -> Report<u8> {
    let limits = Limits::new().nodes(simulations);
    searcher
        .search(&after(&PLAIN, columns), &[], &limits, |_| {})
        .unwrap()
}

fn visits(report: &Report<u8>) -> u64 {
    report
        .choices
        .iter()
        .map(|choice| u64::from(choice.visits))
        .sum()
}

#[test]
fn a_seed_repeats_its_search_and_another_does_not() {
    let mut searcher = searcher(Options::default().seed(5));
    let first = search(&mut searcher, "", 3000).choices;

    searcher.clear();
    assert_eq!(search(&mut searcher, "", 3000).choices, first);

    searcher.set_seed(6);
    assert_ne!(search(&mut searcher, "", 3000).choices, first);
}

#[test]
fn threads_share_the_simulations_exactly() {
    let report = search(&mut searcher(Options::default().threads(3)), "", 20_000);

    assert_eq!([report.nodes, visits(&report)], [20_000; 2]);
    assert_eq!(report.best_move(), 3);
}

#[test]
fn playouts_find_that_the_centre_is_best() {
    assert_eq!(
        search(&mut searcher(Options::default()), "", 20_000).best_move(),
        3
    );
}

#[test]
fn a_double_threat_is_proved() {
    let report = search(&mut searcher(Options::default()), "4455", 100_000);

    assert!(report.proved && report.value == 1.0);
    assert!([2, 5].contains(&report.best_move()));
    assert!(report.nodes < 5000);
}

#[test]
fn the_tree_is_reused_two_plies_later_and_not_elsewhere() {
    let mut searcher = searcher(Options::default());
    let first = search(&mut searcher, "", 5000);
    let columns: String = first.pv[..2]
        .iter()
        .map(|column| char::from(b'1' + column))
        .collect();

    let second = search(&mut searcher, &columns, 10);
    assert!(visits(&second) > 100);
    assert!(second.tree_nodes < first.tree_nodes);

    assert_eq!(visits(&search(&mut searcher, "1177", 10)), 10);
}

#[test]
fn a_full_tree_stops_growing_but_not_searching() {
    let mut searcher = searcher(Options::default().memory_mb(1));
    let bounded = search(&mut searcher, "", 40_000);

    assert_eq!(bounded.nodes, 40_000);
    assert!((20_000..35_000).contains(&bounded.tree_nodes));

    // With nothing else to end it, the search ends there.
    searcher.clear();
    let unlimited = searcher
        .search(&Grid::default(), &[], &Limits::new(), |_| {})
        .unwrap();
    assert!(unlimited.nodes < 40_000);
}

#[test]
fn priors_steer_the_search_and_come_in_batches() {
    let batch_sizes = Mutex::new(Vec::new());
    let likes_the_edge = |leaves: &mut [Leaf<Grid, u8>]| {
        batch_sizes.lock().unwrap().push(leaves.len());
        for leaf in leaves {
            let prior = |&column: &u8| if column == 6 { 20.0 } else { 1.0 };
            leaf.priors.extend(leaf.moves.iter().map(prior));
            leaf.value = Some(0.0);
        }
    };

    let mut searcher = Searcher::new(PLAIN, likes_the_edge, Options::default().batch(8));
    let limits = Limits::new().nodes(400);
    let report = searcher
        .as_mut()
        .unwrap()
        .search(&Grid::default(), &[], &limits, |_| {})
        .unwrap();

    assert_eq!(report.best_move(), 6);
    assert!((report.choices[0].prior - 20.0 / 26.0).abs() < 1e-6);
    let sizes = batch_sizes.lock().unwrap();
    assert_eq!(sizes.iter().max(), Some(&8));
    assert!(sizes.len() < 100);
}

#[test]
fn an_evaluators_nonsense_is_refused() {
    let mistakes: [fn(&mut Leaf<Grid, u8>); 3] = [
        |leaf| leaf.value = Some(f64::NAN),
        |leaf| leaf.priors = vec![1.0],
        |leaf| leaf.priors = vec![-1.0; leaf.moves.len()],
    ];

    for mistake in mistakes {
        let evaluate = move |leaves: &mut [Leaf<Grid, u8>]| leaves.iter_mut().for_each(mistake);
        let mut searcher = Searcher::new(PLAIN, evaluate, Options::default()).unwrap();
        let result = searcher.search(&Grid::default(), &[], &Limits::new().nodes(9), |_| {});
        assert!(matches!(result, Err(Error::BrokenGame(why)) if why.contains("evaluator")));
    }
}

#[test]
fn a_search_that_is_stopped_at_once_still_takes_a_win() {
    let stop = Stop::new();
    stop.stop();
    let grid = after(&PLAIN, "121212");

    let limits = Limits::new().stop(&stop);
    let report = searcher(Options::default())
        .search(&grid, &[], &limits, |_| {})
        .unwrap();

    assert_eq!(report.nodes, 0);
    assert!(
        PLAIN
            .outcome(&PLAIN.play(&grid, report.best_move()))
            .is_some()
    );
}

#[test]
fn a_panic_in_the_progress_callback_ends_every_thread() {
    let search = || {
        let limits = Limits::new().nodes(u64::MAX);
        let give_up: fn(&Report<u8>) = |_| std::panic::resume_unwind(Box::new(()));
        searcher(Options::default().threads(2)).search(&Grid::default(), &[], &limits, give_up)
    };
    assert!(std::panic::catch_unwind(search).is_err());
}
