//! A game or an evaluator that fails ends every driver with its error, and leaves nothing behind.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use oihan_search::mcts::{Leaf, Playouts};
use oihan_search::{
    CheckOptions, DiceGame, Error, Fallible, FlawKind, Game, Limits, List, Outcome, alphabeta,
    check, check_dice, mcts, retrograde, solve,
};

const START: u8 = 9;
const MESSAGE: &str = "the line is dead";
/// No driver may make this many calls after a failure.
const MOST_LATE_CALLS: u64 = 50_000;

/// Take one or two stones, or put one back; the last stone wins. After so many calls it fails, and
/// answers with a draw, no moves and a constant key.
struct Mortal {
    calls: AtomicU64,
    lifetime: AtomicU64,
}

impl Mortal {
    fn new(lifetime: u64) -> Mortal {
        Mortal {
            calls: AtomicU64::new(0),
            lifetime: AtomicU64::new(lifetime),
        }
    }

    fn answers(&self) -> bool {
        let calls = self.calls.fetch_add(1, Relaxed);
        let lifetime = self.lifetime.load(Relaxed);
        assert!(calls.saturating_sub(lifetime) < MOST_LATE_CALLS);
        calls < lifetime
    }

    fn has_failed(&self) -> bool {
        self.calls.load(Relaxed) > self.lifetime.load(Relaxed)
    }

    fn revive(&self) {
        self.lifetime.store(u64::MAX, Relaxed);
    }
}

impl Game for &Mortal {
    type Position = u8;
    type Move = i8;

    fn moves(&self, &left: &u8, moves: &mut Vec<i8>) {
        let is_legal = |taken: &i8| (0..=START as i8).contains(&(left as i8 - taken));
        if self.answers() {
            moves.extend([1, 2, -1].into_iter().filter(is_legal));
        }
    }

    fn play(&self, &left: &u8, taken: i8) -> u8 {
        left.wrapping_add_signed(if self.answers() { -taken } else { 0 })
    }

    fn outcome(&self, &left: &u8) -> Option<Outcome> {
        if !self.answers() {
            return Some(Outcome::Draw);
        }
        (left == 0).then_some(Outcome::Loss)
    }

    fn key(&self, &left: &u8) -> u64 {
        if self.answers() { left.into() } else { 77 }
    }

    fn repetitions_to_draw(&self) -> Option<u32> {
        Some(3)
    }

    fn failure(&self) -> Option<Error> {
        self.has_failed().then(|| Error::callback(MESSAGE))
    }
}

impl DiceGame for &Mortal {
    type Position = u8;
    type Roll = bool;
    type Move = i8;

    fn rolls(&self, _: &u8, rolls: &mut List<(bool, f64)>) {
        if self.answers() {
            rolls.extend([(false, 1.0), (true, 1.0)]);
        }
    }

    fn moves(&self, left: &u8, _: bool, moves: &mut List<i8>) {
        let mut listed = Vec::new();
        Game::moves(self, left, &mut listed);
        moves.extend(listed);
    }

    fn play(&self, left: &u8, taken: i8) -> u8 {
        Game::play(self, left, taken)
    }

    fn outcome(&self, left: &u8) -> Option<Outcome> {
        Game::outcome(self, left)
    }

    fn key(&self, left: &u8) -> u64 {
        Game::key(self, left)
    }

    fn failure(&self) -> Option<Error> {
        Game::failure(self)
    }
}

/// Has the game fail at each call in turn, until `drive` gets through without a failure.
fn fail_at_every_call<T>(drive: impl Fn(&Mortal) -> Result<T, Error>) {
    for lifetime in 0.. {
        let game = Mortal::new(lifetime);
        match drive(&game) {
            Err(error) => assert_eq!(error.to_string(), MESSAGE, "at call {lifetime}"),
            Ok(_) => return assert!(lifetime > 0 && !game.has_failed(), "at call {lifetime}"),
        }
    }
}

/// A progress callback that must hear nothing after a failure.
fn silent_after<T>(game: &Mortal) -> impl Fn(&T) {
    |_| assert!(!game.has_failed())
}

#[test]
fn alphabeta_returns_a_failure_and_forgets_what_followed_it() {
    for start in [2, 5] {
        fail_at_every_call(|game| {
            let options = alphabeta::Options::default().table_mb(1);
            let mut searcher = alphabeta::Searcher::new(game, |_: &u8| 0, options)?;
            let limits = Limits::new().depth(4);

            let found = searcher.search(&start, &[], &limits, silent_after(game));
            found.inspect_err(|_| {
                game.revive();
                let again = searcher.search(&2, &[], &limits, |_| {}).unwrap();
                assert_eq!(again.proved_value(), Some(1));
            })
        });
    }
}

#[test]
fn the_solver_returns_a_failure_and_forgets_what_followed_it() {
    for start in [2, 4, 5] {
        let fresh = |game| solve::Solver::new(game, |_: &u8| 0, Default::default());
        let healthy = Mortal::new(u64::MAX);
        let limits = Limits::new();
        let truth = fresh(&healthy).unwrap().solve(&start, &[], &limits, |_| {});

        fail_at_every_call(|game| {
            let options = solve::Options::default().table_mb(1);
            let mut solver = solve::Solver::new(game, |_: &u8| 0, options)?;

            let found = solver.solve(&start, &[], &limits, silent_after(game));
            found.inspect_err(|_| {
                game.revive();
                let again = solver.solve(&start, &[], &limits, |_| {}).unwrap();
                assert_eq!(again.value(), truth.as_ref().unwrap().value());
            })
        });
    }
}

#[test]
fn mcts_returns_a_failure() {
    let options = || mcts::Options::default().playout_plies(4);
    let limits = Limits::new().nodes(70);

    for start in [2, 4] {
        fail_at_every_call(|game| {
            let mut searcher = mcts::Searcher::new(game, Playouts, options())?;
            searcher.search(&start, &[], &limits, silent_after(game))
        });
        fail_at_every_call(|game| {
            let mut searcher = mcts::DiceSearcher::new(game, Playouts, options())?;
            searcher.search(&start, true, &limits, silent_after(game))
        });
    }
}

#[test]
fn retrograde_analysis_returns_a_failure() {
    fail_at_every_call(|game| {
        let options = retrograde::Options::default();
        retrograde::Table::build(&game, [START], &options, &Limits::new(), silent_after(game))
    });
}

#[test]
fn a_check_returns_a_failure() {
    let options = CheckOptions::default().games(2).plies(6).nearby(8);

    fail_at_every_call(|game| {
        let flaw = check(&game, &START, &options);
        let flaw = flaw.inspect_err(|flaw| assert_eq!(flaw.kind, FlawKind::Failure));
        flaw.map_err(|flaw| flaw.failure.unwrap())
    });
    fail_at_every_call(|game| {
        check_dice(&game, &START, &options).map_err(|flaw| flaw.failure.unwrap())
    });
}

#[test]
fn an_evaluator_that_fails_is_not_called_again_in_that_search() {
    let game = &Mortal::new(u64::MAX);
    let limits = Limits::new().nodes(1000);
    let calls = AtomicU64::new(0);
    let third_fails = || match calls.fetch_add(1, Relaxed) {
        2 => Err(MESSAGE),
        _ => Ok(0),
    };
    let assert_failed = |error: Error| {
        assert_eq!(error.to_string(), MESSAGE);
        assert_eq!(calls.load(Relaxed), 3);
    };

    let evaluator = Fallible::new(|_: &u8| third_fails());
    let mut searcher =
        alphabeta::Searcher::new(game, evaluator.clone(), Default::default()).unwrap();
    assert_failed(searcher.search(&8, &[], &limits, |_| {}).unwrap_err());
    assert!(searcher.search(&8, &[], &limits, |_| {}).is_ok());

    calls.store(0, Relaxed);
    let mut solver = solve::Solver::new(game, evaluator, Default::default()).unwrap();
    assert_failed(solver.solve(&8, &[], &limits, |_| {}).unwrap_err());

    calls.store(0, Relaxed);
    let network = Fallible::new(|_: &mut [Leaf<u8, i8>]| third_fails().map(drop));
    let mut searcher = mcts::Searcher::new(game, network, Default::default()).unwrap();
    assert_failed(searcher.search(&8, &[], &limits, |_| {}).unwrap_err());
}
