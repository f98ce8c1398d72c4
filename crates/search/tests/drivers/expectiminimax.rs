use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use oihan_games::ur::{Move, Position as Race, Ur, evaluate};
use oihan_search::expectiminimax::{Choice, DiceSearcher, Options, Report, Selection};
use oihan_search::{DiceGame, Error, Limits, List, Outcome};

fn search(
    options: Options,
    evaluate: impl Fn(&Race) -> f64 + Sync,
) -> Result<Report<Vec<Choice<Move>>>, Error> {
    let position = Ur::default().play(&Race::default(), Move::Advance { from: 0, to: 4 });
    let mut searcher = DiceSearcher::new(Ur::default(), evaluate, options)?;
    searcher.search(&position, 3, &Limits::new().depth(6), |_| {})
}

#[test]
fn star_pruning_keeps_the_values_and_gains_from_the_cache() {
    let full_width = search(Options::default(), evaluate).unwrap();

    for selection in [Selection::Star1, Selection::Star2] {
        let options = Options::default().selection(selection);
        let cached = search(options.clone(), evaluate).unwrap();
        let uncached = search(options.cache_entries(0), evaluate).unwrap();

        assert_eq!(cached.result, full_width.result);
        assert!(cached.nodes < uncached.nodes / 4);
    }
}

#[test]
fn an_evaluation_that_is_not_a_number_is_refused() {
    let result = search(Options::default(), |_| f64::NAN);
    assert!(matches!(result, Err(Error::BrokenGame(why)) if why.contains("evaluation gave NaN")));
}

/// A count that only rises, in a game that fails once it has been asked for enough moves.
struct Fragile {
    calls: AtomicU64,
    fails_after: AtomicU64,
}

impl DiceGame for Fragile {
    type Position = u64;
    type Roll = u64;
    type Move = u64;

    fn rolls(&self, _: &u64, rolls: &mut List<(u64, f64)>) {
        rolls.extend([(1, 1.0), (3, 1.0)]);
    }

    fn moves(&self, _: &u64, roll: u64, moves: &mut List<u64>) {
        self.calls.fetch_add(1, Relaxed);
        match self.failure() {
            Some(_) => moves.push(0),
            None => moves.extend([roll, roll + 1]),
        }
    }

    fn play(&self, count: &u64, step: u64) -> u64 {
        count.wrapping_mul(5).wrapping_add(step)
    }

    fn outcome(&self, _: &u64) -> Option<Outcome> {
        None
    }

    fn key(&self, &count: &u64) -> u64 {
        count
    }

    fn failure(&self) -> Option<Error> {
        let has_failed = self.calls.load(Relaxed) > self.fails_after.load(Relaxed);
        has_failed.then(|| Error::callback("out of order"))
    }
}

#[test]
fn a_games_failure_ends_the_search_soon_and_leaves_nothing_in_the_cache() {
    let searcher = |fails_after: u64| {
        let game = Fragile {
            calls: 0.into(),
            fails_after: fails_after.into(),
        };
        DiceSearcher::new(game, |count| (count % 7) as f64 / 7.0, Options::default()).unwrap()
    };
    let limits = Limits::new().depth(6);
    let expected = searcher(u64::MAX).search(&0, 1, &limits, |_| {}).unwrap();

    for fails_after in [0, 10, 3000] {
        let mut searcher = searcher(fails_after);
        let failed = searcher.search(&0, 1, &Limits::new(), |_| {});
        assert_eq!(failed.unwrap_err().to_string(), "out of order");
        assert!(searcher.game().calls.load(Relaxed) < fails_after + 600);

        searcher.game().fails_after.store(u64::MAX, Relaxed);
        let again = searcher.search(&0, 1, &limits, |_| {}).unwrap();
        assert_eq!(again.result, expected.result);
    }
}
