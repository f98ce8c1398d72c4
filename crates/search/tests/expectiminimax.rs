//! Expectiminimax against a plain recursion on random trees.

use oihan_search::expectiminimax::{Filter, Game, Model, Options, Scalar, Searcher, Selection};
use oihan_search::{Limits, Stop};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Few states, so that they recur at different depths and for both sides, and a careless cache
/// would show.
#[derive(Clone, Copy, Debug)]
struct Tree(u64);

impl Tree {
    fn draw(&self, state: u64, purpose: u64) -> u64 {
        let value = (self.0 ^ state << 20 ^ purpose).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (value ^ value >> 29).wrapping_mul(0x94d0_49bb_1331_11eb) >> 20
    }

    fn evaluate(&self, state: u64) -> f64 {
        (self.draw(state, 1) % 20_001) as f64 / 10_000.0 - 1.0
    }

    fn backed_up(&self, state: u64, choice: u64, depth: u32, greedy: bool) -> f64 {
        self.plain(choice, depth, greedy)
            * if self.keeps_turn(&state, &choice) {
                1.0
            } else {
                -1.0
            }
    }

    fn plain(&self, state: u64, depth: u32, greedy: bool) -> f64 {
        if depth == 0 || self.is_over(&state) {
            return self.evaluate(state);
        }
        let best = |roll: &u64| {
            let mut choices = Vec::new();
            self.choices(&state, roll, &mut choices);
            choices.sort_by(|&a, &b| {
                self.backed_up(state, b, 0, greedy)
                    .total_cmp(&self.backed_up(state, a, 0, greedy))
            });
            choices.truncate(if greedy { 1 } else { 9 });
            choices
                .iter()
                .map(|&choice| self.backed_up(state, choice, depth - 1, greedy))
                .fold(f64::MIN, f64::max)
        };
        let rolls = self.rolls(&state);
        rolls
            .iter()
            .map(|(roll, weight)| weight * best(roll))
            .sum::<f64>()
            / rolls.iter().map(|roll| roll.1).sum::<f64>()
    }

    fn searcher(
        self,
        options: Options,
    ) -> Searcher<Tree, impl Model<Tree, Value = f64, Context = ()>> {
        Searcher::new(
            self,
            Scalar::new(1.0, move |&state: &u64| self.evaluate(state)),
            options.cache_entries(256),
        )
        .unwrap()
    }
}

impl Game for Tree {
    type State = u64;
    type Roll = u64;

    fn rolls(&self, &state: &u64) -> &[(u64, f64)] {
        &[(0, 1.0), (1, 2.0), (2, 0.5)][..=(self.draw(state, 2) % 3) as usize]
    }

    fn choices(&self, &state: &u64, roll: &u64, choices: &mut Vec<u64>) {
        choices.extend(
            (0..=self.draw(state, 10 + roll) % 4)
                .map(|choice| 1 + self.draw(state, 100 + 10 * roll + choice) % 60),
        );
    }

    fn is_over(&self, &state: &u64) -> bool {
        state != 0 && self.draw(state, 3).is_multiple_of(12)
    }

    fn key(&self, &state: &u64) -> u64 {
        state
    }

    fn keeps_turn(&self, before: &u64, after: &u64) -> bool {
        (before + after).is_multiple_of(5)
    }
}

const CHOICES: [u64; 6] = [1, 2, 3, 4, 5, 6];

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn each_selection_has_its_plain_value(seed in any::<u64>(), depth in 0..5u32) {
        let wide = Selection::Filtered(Filter::new(1, 9, 2.0));
        for selection in [Selection::FullWidth, Selection::Star1, Selection::Star2, wide, Selection::Greedy] {
            let (tree, greedy, limits) = (Tree(seed), selection == Selection::Greedy, Limits::new().depth(depth));
            let mut searcher = tree.searcher(Options::default().selection(selection));
            let value = searcher.value(&(), &0, &limits, |_| {}).unwrap().result;
            prop_assert!((value - tree.plain(0, depth, greedy)).abs() < 1e-9, "{:?}", selection);
            for candidate in searcher.rank(&(), &0, &CHOICES, &limits, |_| {}).unwrap().result {
                prop_assert!((candidate.value - tree.backed_up(0, CHOICES[candidate.index], depth, greedy)).abs() < 1e-9);
            }
        }
    }

    #[test]
    fn threads_and_the_cache_change_nothing(seed in any::<u64>(), nodes in 1..50_000u64) {
        let options = Options::default().filters(&[Filter::new(2, 4, 0.5), Filter::new(1, 3, 0.2)]);
        let (mut one, mut three) = (Tree(seed).searcher(options.clone()), Tree(seed).searcher(options.threads(3)));
        let limits = Limits::new().depth(6).nodes(nodes);
        let reports = [one.rank(&(), &0, &CHOICES, &limits, |_| {}), one.rank(&(), &0, &CHOICES, &limits, |_| {}), three.rank(&(), &0, &CHOICES, &limits, |_| {})];
        let [cold, warm, parallel] = reports.map(|report| report.map(|report| (report.result, report.nodes)).unwrap());
        prop_assert!(cold == warm && cold == parallel);
        prop_assert!(cold.0.is_sorted_by(|a, b| (a.depth, a.value) >= (b.depth, b.value)));
    }
}

#[test]
fn star_pruning_saves_nodes() {
    let nodes = |selection| -> u64 {
        let search = |seed| {
            Tree(seed)
                .searcher(Options::default().selection(selection))
                .value(&(), &0, &Limits::new().depth(5), |_| {})
        };
        (0..40).map(|seed| search(seed).unwrap().nodes).sum()
    };
    assert!(nodes(Selection::Star1) < nodes(Selection::FullWidth) * 3 / 4);
    assert!(nodes(Selection::Star2) < nodes(Selection::FullWidth));
    assert!(
        Searcher::new(
            Tree(0),
            Scalar::new(f64::INFINITY, |_: &u64| 0.0),
            Options::default().selection(Selection::Star1)
        )
        .is_err()
    );
}

#[test]
fn a_stopped_search_keeps_its_last_finished_depth() {
    let (stop, mut searcher) = (Stop::new(), Tree(1).searcher(Options::default()));
    let stop_at_two = |report: &oihan_search::expectiminimax::Ranking<f64>| {
        if report.depth == 2 {
            stop.stop()
        }
    };
    let stopped = searcher
        .rank(&(), &0, &CHOICES, &Limits::new().stop(&stop), stop_at_two)
        .unwrap();
    assert_eq!(
        stopped.result,
        searcher
            .rank(&(), &0, &CHOICES, &Limits::new().depth(2), |_| {})
            .unwrap()
            .result
    );
}
