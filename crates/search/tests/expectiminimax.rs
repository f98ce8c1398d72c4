//! The expectiminimax for any model, against a plain recursion on random games.

use oihan_search::expectiminimax::{
    Bounds, Filter, Game, Model, Options, Ranking, Searcher, Selection,
};
use oihan_search::{Error, Limits, List, Stop};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ROOT: u64 = 0;
const CHOICES: [u64; 6] = [1, 2, 3, 4, 5, 6];

// What a random number is drawn for.
const ESTIMATE: u64 = 1;
const LAST_ROLL: u64 = 2;
const ENDING: u64 = 3;
const LAST_CHOICE: u64 = 10;
const FIRST_CHOICE: u64 = 100;

/// Values are numbers, from -1 to 1 if it is bounded.
struct Numbers<F> {
    evaluate: F,
    is_bounded: bool,
}

fn bounded<F>(evaluate: F) -> Numbers<F> {
    Numbers {
        evaluate,
        is_bounded: true,
    }
}

impl<G: Game<State = u64>, F: Fn(u64) -> Result<f64, Error> + Sync> Model<G> for Numbers<F> {
    type Value = f64;
    type Context = ();
    type Scratch = ();

    fn scratch(&self) {}

    fn other_side(&self, (): &()) {}

    fn context_key(&self, (): &()) -> u64 {
        0
    }

    fn evaluate(
        &self,
        (): &mut (),
        (): &(),
        states: &[u64],
        values: &mut Vec<f64>,
    ) -> Result<(), Error> {
        for &state in states {
            values.push((self.evaluate)(state)?);
        }
        Ok(())
    }

    fn average(&self, (): &(), _: &u64, values: &[(f64, f64)]) -> f64 {
        let total_weight: f64 = values.iter().map(|(_, weight)| weight).sum();
        values
            .iter()
            .map(|(value, weight)| value * weight)
            .sum::<f64>()
            / total_weight
    }

    fn back_up(&self, (): &(), value: f64, turn_passed: bool) -> f64 {
        if turn_passed { -value } else { value }
    }

    fn rank(&self, (): &(), value: &f64) -> f64 {
        *value
    }

    fn bounds(&self) -> Option<Bounds<f64>> {
        self.is_bounded.then(|| Bounds::new(1.0, |rank| rank))
    }
}

/// Few states, so that they recur at different depths and for both sides, and a careless cache
/// would show.
#[derive(Clone, Copy, Debug)]
struct Tree {
    seed: u64,
}

impl Tree {
    fn draw(&self, state: u64, purpose: u64) -> u64 {
        let value = (self.seed ^ state << 20 ^ purpose).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (value ^ value >> 29).wrapping_mul(0x94d0_49bb_1331_11eb) >> 20
    }

    fn evaluate(&self, state: u64) -> f64 {
        (self.draw(state, ESTIMATE) % 20_001) as f64 / 10_000.0 - 1.0
    }

    fn plain(&self, state: u64, depth: u32, is_greedy: bool) -> f64 {
        if depth == 0 || self.is_over(&state) {
            return self.evaluate(state);
        }

        let mut rolls = List::new();
        self.rolls(&state, &mut rolls);
        let weighted =
            |(roll, weight): &(u64, f64)| weight * self.best(state, roll, depth - 1, is_greedy);
        let total_weight: f64 = rolls.iter().map(|(_, weight)| weight).sum();
        rolls.iter().map(weighted).sum::<f64>() / total_weight
    }

    fn best(&self, state: u64, roll: &u64, depth: u32, is_greedy: bool) -> f64 {
        let value = |&choice: &u64, depth| self.backed_up(state, choice, depth, is_greedy);
        let mut choices = Vec::new();
        self.choices(&state, roll, &mut choices);

        if is_greedy {
            choices.sort_by(|a, b| value(b, 0).total_cmp(&value(a, 0)));
            choices.truncate(1);
        }
        choices
            .iter()
            .map(|choice| value(choice, depth))
            .fold(f64::MIN, f64::max)
    }

    fn backed_up(&self, state: u64, choice: u64, depth: u32, is_greedy: bool) -> f64 {
        let value = self.plain(choice, depth, is_greedy);
        if self.keeps_turn(&state, &choice) {
            value
        } else {
            -value
        }
    }

    fn searcher(
        self,
        options: Options,
    ) -> Searcher<Tree, impl Model<Tree, Value = f64, Context = ()>> {
        let model = bounded(move |state| Ok(self.evaluate(state)));
        Searcher::new(self, model, options.cache_entries(256)).unwrap()
    }
}

impl Game for Tree {
    type State = u64;
    type Roll = u64;

    fn rolls(&self, &state: &u64, rolls: &mut List<(u64, f64)>) {
        let last = self.draw(state, LAST_ROLL) % 3;
        rolls.extend_from_slice(&[(0, 1.0), (1, 2.0), (2, 0.5)][..=last as usize]);
    }

    fn choices(&self, &state: &u64, roll: &u64, choices: &mut Vec<u64>) {
        let last = self.draw(state, LAST_CHOICE + roll) % 4;
        let choice = |index| 1 + self.draw(state, FIRST_CHOICE + 10 * roll + index) % 60;
        choices.extend((0..=last).map(choice));
    }

    fn is_over(&self, &state: &u64) -> bool {
        state != ROOT && self.draw(state, ENDING).is_multiple_of(12)
    }

    fn key(&self, &state: &u64) -> u64 {
        state
    }

    fn keeps_turn(&self, before: &u64, after: &u64) -> bool {
        (before + after).is_multiple_of(5)
    }
}

fn rank(
    searcher: &mut Searcher<Tree, impl Model<Tree, Value = f64, Context = ()>>,
    limits: &Limits,
) -> Ranking<f64> {
    searcher.rank(&(), &ROOT, &CHOICES, limits, |_| {}).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_selection_has_its_plain_value(seed in any::<u64>(), depth in 0..5u32) {
        use Selection::{Filtered, FullWidth, Greedy, Star1, Star2};

        let tree = Tree { seed };
        let limits = Limits::new().depth(depth);
        let passes_all = Filter::new(1, 9, 2.0);

        for selection in [FullWidth, Star1, Star2, Filtered(passes_all), Greedy] {
            let is_greedy = selection == Greedy;
            let mut searcher = tree.searcher(Options::default().selection(selection));

            let value = searcher.value(&(), &ROOT, &limits, |_| {}).unwrap().result;
            let expected = tree.plain(ROOT, depth, is_greedy);
            prop_assert!((value - expected).abs() < 1e-9, "{:?}", selection);

            for candidate in rank(&mut searcher, &limits).result {
                let expected = tree.backed_up(ROOT, CHOICES[candidate.index], depth, is_greedy);
                prop_assert!((candidate.value - expected).abs() < 1e-9, "{:?}", selection);
            }
        }
    }

    #[test]
    fn threads_and_the_cache_change_nothing(seed in any::<u64>(), nodes in 1..50_000u64) {
        let options = Options::default().filters(&[Filter::new(2, 4, 0.5), Filter::new(1, 3, 0.2)]);
        let limits = Limits::new().depth(6).nodes(nodes);
        let mut alone = Tree { seed }.searcher(options.clone());
        let mut threaded = Tree { seed }.searcher(options.threads(3));

        let cold = rank(&mut alone, &limits);
        prop_assert!(cold.result.is_sorted_by(|a, b| (a.depth, a.value) >= (b.depth, b.value)));

        for other in [rank(&mut alone, &limits), rank(&mut threaded, &limits)] {
            prop_assert_eq!(&other.result, &cold.result);
            prop_assert_eq!(other.nodes, cold.nodes);
        }
    }
}

#[test]
fn star_pruning_saves_nodes() {
    let nodes = |selection| -> u64 {
        let search = |seed| {
            let mut searcher = Tree { seed }.searcher(Options::default().selection(selection));
            searcher.value(&(), &ROOT, &Limits::new().depth(5), |_| {})
        };
        (0..40).map(|seed| search(seed).unwrap().nodes).sum()
    };

    assert!(nodes(Selection::Star1) < nodes(Selection::FullWidth) * 3 / 4);
    assert!(nodes(Selection::Star2) < nodes(Selection::FullWidth));
}

#[test]
fn star_pruning_needs_bounds() {
    let unbounded = Numbers {
        evaluate: |_| Ok(0.0),
        is_bounded: false,
    };
    let options = Options::default().selection(Selection::Star1);
    assert!(Searcher::new(Tree { seed: 0 }, unbounded, options).is_err());
}

#[test]
fn a_stopped_search_keeps_its_last_finished_depth() {
    let stop = Stop::new();
    let stop_at_two = |report: &Ranking<f64>| {
        if report.depth == 2 {
            stop.stop();
        }
    };

    let mut searcher = Tree { seed: 1 }.searcher(Options::default());
    let limits = Limits::new().stop(&stop);
    let stopped = searcher
        .rank(&(), &ROOT, &CHOICES, &limits, stop_at_two)
        .unwrap();

    assert_eq!(
        stopped.result,
        rank(&mut searcher, &Limits::new().depth(2)).result
    );
}

#[test]
fn a_depth_with_more_nodes_than_can_be_counted_is_finished() {
    /// Four states, each leading to all four by each of two rolls.
    struct Endless;

    impl Game for Endless {
        type State = u64;
        type Roll = ();

        fn rolls(&self, _: &u64, rolls: &mut List<((), f64)>) {
            rolls.extend([((), 1.0), ((), 1.0)]);
        }

        fn choices(&self, _: &u64, (): &(), choices: &mut Vec<u64>) {
            choices.extend(0..4);
        }

        fn is_over(&self, _: &u64) -> bool {
            false
        }

        fn key(&self, &state: &u64) -> u64 {
            state
        }
    }

    let model = bounded(|state| Ok(state as f64 / 4.0));
    let mut searcher = Searcher::new(Endless, model, Options::default()).unwrap();
    let report = searcher
        .value(&(), &0, &Limits::new().depth(60), |_| {})
        .unwrap();

    assert_eq!(report.depth, 60);
    assert_eq!(report.nodes, u64::MAX);
}

#[test]
fn a_models_error_ends_the_search_and_comes_out_of_it() {
    let error = Error::callback("no network");
    let tree = Tree { seed: 1 };

    for selection in [Selection::FullWidth, Selection::Star2, Selection::Greedy] {
        // The first fails at the root, and the second inside the tree.
        for last_known in [0, CHOICES.len() as u64] {
            let model = bounded(|state| {
                let known = (state <= last_known).then(|| tree.evaluate(state));
                known.ok_or_else(|| error.clone())
            });
            let options = Options::default().selection(selection).threads(2);
            let mut searcher = Searcher::new(tree, model, options).unwrap();

            let ranking = searcher.rank(&(), &ROOT, &CHOICES, &Limits::new(), |_| {});
            assert_eq!(ranking.unwrap_err(), error);
        }
    }
}
