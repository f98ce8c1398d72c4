use oihan_search::Limits;
use oihan_search::alphabeta::{Options, Pruning, Report, Score, Searcher};
use proptest::prelude::*;

use crate::graph::{Graph, ROOT, Recipe, acyclic_recipes, recipes};

fn search(graph: &Graph, options: Options, limits: &Limits) -> Report<usize> {
    let evaluate = |&position: &usize| graph.estimate(position);
    let mut searcher = Searcher::new(graph.clone(), evaluate, options.table_mb(1)).unwrap();
    searcher.search(&ROOT, &[], limits, |_| {}).unwrap()
}

fn prunings() -> impl Strategy<Value = Pruning> {
    let none = Pruning::default();
    prop::sample::select(vec![none, none.reductions(true), Pruning::all(40)])
}

fn assert_no_false_proof(graph: &Graph, from: usize, report: &Report<usize>) {
    if let Some(value) = report.proved_value() {
        assert_eq!(value, graph.values[from]);
        assert_eq!(graph.value_of_move(from, report.best_move()), value);
    }
}

proptest! {
    #![proptest_config(crate::seeded(600))]

    #[test]
    fn every_line_has_its_minimax_score(
        recipe in acyclic_recipes(),
        depth in 1..9u32,
        multipv in 1..4usize,
        threads in 1..4usize,
    ) {
        let graph = Graph::new(Recipe { has_knowledge: false, ..recipe });
        let options = Options::default().multipv(multipv).threads(threads);
        let report = search(&graph, options, &Limits::new().depth(depth));

        let estimate = |position| Score::from_estimate(graph.estimate(position));
        let depth = depth as u16;
        prop_assert_eq!(report.best().score, graph.minimax(ROOT, 0, depth, &estimate));
        for line in &report.lines {
            let to = line.first_move();
            let expected = graph.for_mover(ROOT, to, graph.minimax(to, 1, depth, &estimate));
            prop_assert_eq!(line.score, expected);
        }
    }

    #[test]
    fn a_game_that_ends_is_searched_to_a_proof(
        recipe in acyclic_recipes(),
        reduces in any::<bool>(),
        threads in 1..4usize,
    ) {
        let graph = Graph::new(recipe);
        let pruning = Pruning::default().reductions(reduces);
        let options = Options::default().threads(threads).pruning(pruning);
        let report = search(&graph, options, &Limits::new());

        prop_assert!(report.proved);
        assert_no_false_proof(&graph, ROOT, &report);
    }

    #[test]
    fn a_deep_search_of_a_game_with_cycles_finds_its_wins_and_losses(
        recipe in recipes(),
        threads in 1..3usize,
    ) {
        let graph = Graph::new(Recipe { width: recipe.width.min(3), layers: 4, ..recipe });
        let report = search(&graph, Options::default().threads(threads), &Limits::new().depth(14));

        let forced = report.best().score.final_score();
        prop_assert_eq!(forced.unwrap_or(0), graph.values[ROOT]);
        assert_no_false_proof(&graph, ROOT, &report);
    }

    #[test]
    fn pruning_only_delays_a_forced_result(recipe in acyclic_recipes(), threads in 1..3usize) {
        let graph = Graph::new(Recipe { max_score: 1, has_extra_turns: false, ..recipe });
        let options = Options::default().threads(threads).pruning(Pruning::all(40));
        let report = search(&graph, options, &Limits::new().depth(60));

        let forced = report.best().score.final_score();
        prop_assert_eq!(forced.unwrap_or(0), graph.values[ROOT]);
    }

    #[test]
    fn no_limit_pruning_or_earlier_search_makes_up_a_proof(
        recipe in recipes(),
        nodes in 1..2000u64,
        pruning in prunings(),
        threads in 1..3usize,
    ) {
        let graph = Graph::new(recipe);
        let options = Options::default().threads(threads).pruning(pruning).table_mb(1);
        let evaluate = |&position: &usize| graph.estimate(position);
        let mut searcher = Searcher::new(graph.clone(), evaluate, options).unwrap();

        for from in graph.positions().filter(|&from| !graph.is_over(from)).take(8) {
            let report = searcher.search(&from, &[], &Limits::new().nodes(nodes), |_| {}).unwrap();
            assert_no_false_proof(&graph, from, &report);
        }
    }
}
