use oihan_search::solve::{Options, Report, Solver};
use oihan_search::{Evaluator, Limits};
use proptest::prelude::*;

use crate::graph::{Graph, ROOT, Recipe, recipes};

fn solver(graph: &Graph, threads: usize) -> Solver<Graph, impl Evaluator<Graph>> {
    let evaluate = |&position: &usize| graph.estimate(position);
    let options = Options::default().threads(threads).table_mb(1);
    Solver::new(graph.clone(), evaluate, options).unwrap()
}

/// Checks that each move keeps the value, and returns where the line ends.
fn follow_best_line(graph: &Graph, mut position: usize, report: &Report<usize>) -> usize {
    for &to in &report.pv {
        assert_eq!(graph.value_of_move(position, to), graph.values[position]);
        position = to;
    }
    position
}

proptest! {
    #![proptest_config(crate::seeded(600))]

    #[test]
    fn every_position_gets_its_value_and_a_best_line(recipe in recipes(), threads in 1..4usize) {
        let graph = Graph::new(recipe);
        let mut solver = solver(&graph, threads);

        for from in graph.positions().take(12) {
            let report = solver.solve(&from, &[], &Limits::new(), |_| {}).unwrap();
            prop_assert_eq!(report.value(), Some(graph.values[from]));

            // Only a draw goes round in circles, or a win that the game vouches for without a way.
            let end = follow_best_line(&graph, from, &report);
            let may_circle = recipe.has_cycles && (graph.values[from] == 0 || recipe.has_knowledge);
            prop_assert!(graph.is_over(end) || may_circle);
        }
    }

    #[test]
    fn a_stopped_search_has_true_bounds_and_spoils_nothing(recipe in recipes(), nodes in 0..40u64) {
        let graph = Graph::new(recipe);
        let value = graph.values[ROOT];
        let mut solver = solver(&graph, 1);

        let stopped = solver.solve(&ROOT, &[], &Limits::new().nodes(nodes), |_| {}).unwrap();
        prop_assert!((stopped.least..=stopped.most).contains(&value));
        prop_assert!(!stopped.proved || stopped.least == value && stopped.best_move().is_some());
        if let Some(to) = stopped.best_move() {
            prop_assert!(graph.value_of_move(ROOT, to) >= stopped.least);
        }

        let finished = solver.solve(&ROOT, &[], &Limits::new(), |_| {}).unwrap();
        prop_assert_eq!(finished.value(), Some(value));
    }

    #[test]
    fn a_solve_in_slices_gets_to_the_value(recipe in recipes(), nodes in 2..12u64) {
        let graph = Graph::new(recipe);
        let evaluate = |&position: &usize| graph.estimate(position);
        let options = Options::default().table_mb(1).line_plies(0);
        let mut solver = Solver::new(graph.clone(), evaluate, options).unwrap();

        let slice = |_| solver.solve(&ROOT, &[], &Limits::new().nodes(nodes), |_| {}).unwrap();
        let value = (0..20_000).map(slice).find_map(|report| report.value());
        prop_assert_eq!(value, Some(graph.values[ROOT]));
    }

    #[test]
    fn the_shortest_win_meets_the_longest_defence(recipe in recipes()) {
        let graph = Graph::new(Recipe { has_knowledge: false, max_score: 1, ..recipe });
        let options = Options::default().table_mb(1).shortest(true);
        let mut solver = Solver::new(graph.clone(), |_: &usize| 0, options).unwrap();
        let is_won_within = |from: usize, plies: usize| {
            let forced = graph.forced_within(from, plies);
            forced.start() == forced.end()
        };

        let decided = graph.positions().filter(|&it| graph.values[it] != 0 && !graph.is_over(it));
        for from in decided.take(6) {
            let report = solver.solve(&from, &[], &Limits::new(), |_| {}).unwrap();
            prop_assert_eq!(report.plies, Some(report.pv.len() as u32));
            prop_assert!(graph.is_over(follow_best_line(&graph, from, &report)));

            let line = [from].into_iter().chain(report.pv.iter().copied());
            for (position, left) in line.zip((1..=report.pv.len()).rev()) {
                prop_assert!(is_won_within(position, left) && !is_won_within(position, left - 1));
            }
        }
    }

    #[test]
    fn a_depth_limit_proves_the_wins_within_it(recipe in recipes(), depth in 1..8u32) {
        let graph = Graph::new(Recipe { has_knowledge: false, ..recipe });
        let limits = Limits::new().depth(depth);
        let report = solver(&graph, 1).solve(&ROOT, &[], &limits, |_| {}).unwrap();

        prop_assert!((report.least..=report.most).contains(&graph.values[ROOT]));
        let forced = graph.forced_within(ROOT, depth as usize);
        prop_assert_eq!(report.least.max(0), (*forced.start()).max(0));
        prop_assert_eq!(report.most.min(0), (*forced.end()).min(0));
    }

    #[test]
    fn no_knowledge_or_earlier_proof_gets_a_win_past_a_depth_limit(
        recipe in recipes(),
        depth in 1..8u32,
    ) {
        let graph = Graph::new(recipe);
        let mut solver = solver(&graph, 1);
        solver.solve(&ROOT, &[], &Limits::new(), |_| {}).unwrap();

        for from in graph.positions().filter(|&from| !graph.is_over(from)).take(12) {
            let report = solver.solve(&from, &[], &Limits::new().depth(depth), |_| {}).unwrap();
            let forced = graph.forced_within(from, depth as usize);
            prop_assert_eq!(report.least.max(0), (*forced.start()).max(0));
            prop_assert_eq!(report.most.min(0), (*forced.end()).min(0));

            if report.proved {
                let value = graph.value_of_move(from, report.best_move().unwrap());
                prop_assert_eq!(value, graph.values[from]);
            }
        }
    }
}
