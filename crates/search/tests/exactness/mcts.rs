use oihan_search::Limits;
use oihan_search::mcts::{Evaluator, Leaf, Objective, Options, Report, Searcher};
use proptest::prelude::*;

use crate::graph::{Graph, ROOT, Recipe, recipes};

/// Far more than these games have lines without a repetition.
const ENOUGH: u64 = 1_000_000;

/// Misleading values and priors in some positions, and nothing in the others.
fn patchy(graph: &Graph) -> impl Evaluator<usize, usize> {
    |leaves: &mut [Leaf<usize, usize>]| {
        for leaf in leaves {
            if leaf.position % 2 == 0 {
                leaf.value = Some(f64::from(graph.estimate(leaf.position)) / 200.0);
            }
            if leaf.position % 3 == 0 {
                leaf.priors
                    .extend(leaf.moves.iter().map(|&to| (to % 3) as f32));
            }
        }
    }
}

fn options() -> impl Strategy<Value = Options> {
    let objectives = prop_oneof![Just(Objective::Score), Just(Objective::Win)];
    let parts = (1..4usize, 1..5usize, objectives, any::<u64>());

    parts.prop_map(|(threads, batch, objective, seed)| {
        let options = Options::default().threads(threads).batch(batch);
        options.objective(objective).seed(seed).playout_plies(20)
    })
}

fn assert_no_false_proof(graph: &Graph, from: usize, report: &Report<usize>) {
    if report.proved {
        assert_eq!(report.value, f64::from(graph.values[from]));
        assert_eq!(
            graph.value_of_move(from, report.best_move()),
            graph.values[from]
        );
    }
    for choice in report.choices.iter().filter(|choice| choice.proved) {
        assert_eq!(
            choice.value,
            f64::from(graph.value_of_move(from, choice.mv))
        );
    }
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn a_small_game_is_searched_to_a_proof(recipe in recipes(), options in options()) {
        let width = if recipe.has_cycles { recipe.width.min(2) } else { recipe.width };
        let graph = Graph::new(Recipe { width, ..recipe });
        let mut searcher = Searcher::new(graph.clone(), patchy(&graph), options).unwrap();
        let report = searcher.search(&ROOT, &[], &Limits::new().nodes(ENOUGH), |_| {}).unwrap();

        prop_assert!(report.proved);
        assert_no_false_proof(&graph, ROOT, &report);
    }

    #[test]
    fn a_reused_tree_makes_up_no_proof(
        recipe in recipes(),
        options in options(),
        simulations in 0..300u64,
    ) {
        let graph = Graph::new(recipe);
        let mut searcher = Searcher::new(graph.clone(), patchy(&graph), options).unwrap();
        let limits = Limits::new().nodes(simulations);

        let mut from = ROOT;
        for turn in 0..10 {
            let Ok(report) = searcher.search(&from, &[], &limits, |_| {}) else {
                prop_assert!(graph.is_over(from));
                break;
            };
            assert_no_false_proof(&graph, from, &report);
            prop_assert!(report.proved || report.nodes == simulations);
            prop_assert_eq!(report.choices.len(), graph.moves_of(from).len());

            from = report.choices[turn % report.choices.len()].mv;
        }
    }
}
