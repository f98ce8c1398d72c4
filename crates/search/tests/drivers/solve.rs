use oihan_games::connect_four::{Evaluation, Position as Grid};
use oihan_search::solve::{Options, Solver};
use oihan_search::{Error, Evaluator, Game, Limits, Outcome, Stop, alphabeta, retrograde};

use crate::after;
use crate::stones::{Heap, Mistake, Stones, heap};
use crate::{EXPERT, PLAIN};

/// One cell is empty, and filling it makes no four.
const LAST_MOVE_DRAWS: &str = "71255763773133525731261364622167124446454";

fn solver<G: Game, E: Evaluator<G>>(game: G, evaluator: E) -> Solver<G, E> {
    Solver::new(game, evaluator, Options::default().table_mb(4)).unwrap()
}

fn no_idea(_: &Heap) -> i32 {
    0
}

#[test]
fn a_full_grid_at_the_depth_limit_is_a_draw() {
    let grid = after(&PLAIN, LAST_MOVE_DRAWS);
    let limits = Limits::new().depth(1);

    let options = alphabeta::Options::default().table_mb(1);
    let mut searcher = alphabeta::Searcher::new(PLAIN, Evaluation, options).unwrap();
    let searched = searcher.search(&grid, &[], &limits, |_| {}).unwrap();
    assert_eq!(searched.proved_value(), Some(0));

    let solved = solver(PLAIN, Evaluation).solve(&grid, &[], &limits, |_| {});
    assert_eq!(solved.unwrap().value(), Some(0));
}

#[test]
fn knowledge_changes_no_result() {
    let mut plain = solver(PLAIN, Evaluation);
    let mut expert = solver(EXPERT, |grid: &Grid| EXPERT.ordering(grid));

    for plies in 20..LAST_MOVE_DRAWS.len() {
        let columns = &LAST_MOVE_DRAWS[..plies];
        let limits = Limits::new();
        let winner = plain
            .solve(&after(&PLAIN, columns), &[], &limits, |_| {})
            .unwrap();
        let score = expert
            .solve(&after(&EXPERT, columns), &[], &limits, |_| {})
            .unwrap();
        assert_eq!(score.value().map(i32::signum), winner.value(), "{columns}");

        // The score says with which disc the game is won, and the best line must end there.
        let discs = (plies + score.pv.len()) as i32;
        assert!(
            score.least == 0 || score.least.abs() == 22 - (discs + 1) / 2,
            "{columns}"
        );
    }
}

#[test]
fn a_near_win_is_found_in_a_game_too_large_to_finish() {
    /// Every line goes on for ever, except that move 5, played twice by the first player, wins.
    struct Haystack;

    impl Game for Haystack {
        /// The moves so far, as octal digits after a leading 1, until they overflow.
        type Position = u64;
        type Move = u64;

        fn moves(&self, _: &u64, moves: &mut Vec<u64>) {
            moves.extend(0..8);
        }

        fn play(&self, &line: &u64, mv: u64) -> u64 {
            if line < 0o1000 {
                line << 3 | mv
            } else {
                (line ^ mv)
                    .wrapping_mul(0x2545_f491_4f6c_dd1d)
                    .rotate_left(9)
                    | 1 << 63
            }
        }

        fn outcome(&self, line: &u64) -> Option<Outcome> {
            (line & !0o70 == 0o1505).then_some(Outcome::Loss)
        }

        fn key(&self, &line: &u64) -> u64 {
            line
        }
    }

    let limits = Limits::new().nodes(20_000);
    let report = solver(Haystack, |_: &u64| 0)
        .solve(&1, &[], &limits, |_| {})
        .unwrap();

    assert_eq!(report.value(), Some(1));
    assert_eq!(report.best_move(), Some(5));
}

#[test]
fn a_game_of_thousands_of_plies_is_solved() {
    let mut solver = solver(Stones::default(), no_idea);
    let report = solver
        .solve(&heap(20_000), &[], &Limits::new(), |_| {})
        .unwrap();

    // The second player can always leave a multiple of three, or more than the first can take.
    assert_eq!(report.value(), Some(-1));
    assert_eq!(report.pv.iter().sum::<u64>(), 20_000);
}

#[test]
fn a_stop_from_the_progress_callback_leaves_true_bounds() {
    let stop = Stop::new();
    let position = after(&EXPERT, &LAST_MOVE_DRAWS[..8]);
    let mut solver = solver(EXPERT, |grid: &Grid| EXPERT.ordering(grid));

    let limits = Limits::new().stop(&stop);
    let report = solver
        .solve(&position, &[], &limits, |_| stop.stop())
        .unwrap();

    assert!(!report.proved);
    assert!(report.least < report.most && report.most - report.least < 2 * EXPERT.max_score());
}

#[test]
fn a_score_beyond_the_games_limit_is_refused() {
    let game = || Stones::with(Mistake::ScoreTooLarge);
    let limits = Limits::new();
    let options = alphabeta::Options::default().table_mb(1);
    let mut searcher = alphabeta::Searcher::new(game(), no_idea, options).unwrap();

    let errors = [
        solver(game(), no_idea)
            .solve(&heap(5), &[], &limits, |_| {})
            .err(),
        searcher.search(&heap(5), &[], &limits, |_| {}).err(),
        retrograde::Table::build(&game(), [heap(5)], &Default::default(), &limits, |_| {}).err(),
    ];
    for error in errors {
        assert!(matches!(error, Some(Error::BrokenGame(why)) if why.contains("max_score is 1")));
    }
}

#[test]
fn a_retrograde_analysis_keeps_to_its_limits() {
    let build = |options: retrograde::Options, limits: Limits| {
        retrograde::Table::build(&Stones::default(), [heap(5000)], &options, &limits, |_| {}).err()
    };
    let options = retrograde::Options::default();

    let too_many = Error::TooManyPositions { limit: 100 };
    assert_eq!(
        build(options.clone().max_positions(100), Limits::new()),
        Some(too_many)
    );
    assert_eq!(
        build(options, Limits::new().nodes(100)),
        Some(Error::Interrupted)
    );
}
