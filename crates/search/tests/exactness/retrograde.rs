use oihan_search::alphabeta::Score;
use oihan_search::retrograde::{Options, Table};
use oihan_search::{CheckOptions, Exact, Limits, check};
use proptest::prelude::*;

use crate::graph::{Graph, ROOT, Recipe, recipes};

fn table(graph: &Graph) -> Table {
    let options = Options::default();
    Table::build(graph, graph.positions(), &options, &Limits::new(), |_| {}).unwrap()
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn every_position_has_its_value_and_a_best_move(recipe in recipes()) {
        let graph = Graph::new(recipe);
        let table = table(&graph);

        for from in graph.positions() {
            prop_assert_eq!(table.probe(from as u64).unwrap().value, graph.values[from]);
            let best = table.best_move(&graph, &from).map(|to| graph.value_of_move(from, to));
            prop_assert_eq!(best, (!graph.is_over(from)).then_some(graph.values[from]));
        }
    }

    #[test]
    fn a_numbering_changes_no_value_and_no_distance(recipe in recipes()) {
        let graph = Graph::new(recipe);
        let mut numbered = graph.clone();
        numbered.is_numbered = true;

        let [by_key, by_number] = [&graph, &numbered].map(table);
        prop_assert_eq!(by_number.len(), by_key.len());
        for position in graph.positions() {
            let [expected, found] = [by_key.get(&graph, &position), by_number.get(&numbered, &position)];
            let plain = |it: Exact| (it.value, it.plies.filter(|_| it.value != 0));
            prop_assert_eq!(found.map(plain), expected.map(plain));
        }
    }

    #[test]
    fn distances_are_those_of_minimax(recipe in recipes()) {
        const DEPTH: u16 = 8;
        let graph = Graph::new(Recipe { has_knowledge: false, max_score: 1, ..recipe });
        let exact = table(&graph).probe(ROOT as u64).unwrap();

        let draw = Score::from_estimate(0);
        let is_in_sight = exact.plies.is_some_and(|plies| plies <= DEPTH.into());
        let expected = if is_in_sight { exact.into() } else { draw };
        prop_assert_eq!(graph.minimax(ROOT, 0, DEPTH, &|_| draw), expected);
    }

    #[test]
    fn a_sound_game_passes_the_check(recipe in recipes()) {
        let options = CheckOptions::default().games(5).plies(30).nearby(100);
        prop_assert_eq!(check(&Graph::new(recipe), &ROOT, &options).err(), None);
    }
}
