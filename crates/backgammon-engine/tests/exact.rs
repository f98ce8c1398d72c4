//! The bear-off databases against plain recursions on the rules, and rollouts against both.

use std::collections::HashMap;

use oihan_backgammon::{Board, Dice, Position, Side};
use oihan_backgammon_engine::*;
use oihan_search::Stop;

fn board(mover: &[u8], opponent: &[u8]) -> Board {
    let side = |home: &[u8]| {
        Side::new(std::array::from_fn(|index| {
            home.get(index).copied().unwrap_or(0)
        }))
        .unwrap()
    };
    Board::new(side(mover), side(opponent)).unwrap()
}

/// Who may double: nobody, both, the player on roll, or the opponent.
const FLIPPED: [usize; 4] = [0, 1, 3, 2];

#[derive(Default)]
struct Solver(HashMap<(Board, usize), f64>);

impl Solver {
    fn rolling(&mut self, board: &Board, cube: usize) -> f64 {
        let mut best = |dice| {
            board
                .plays_with_results(dice)
                .iter()
                .map(|(_, next)| -self.value(next, FLIPPED[cube]))
                .fold(f64::MIN, f64::max)
        };
        Dice::ALL
            .into_iter()
            .map(|dice| f64::from(dice.ways()) / 36.0 * best(dice))
            .sum()
    }

    fn value(&mut self, board: &Board, cube: usize) -> f64 {
        if let Some(win) = board.opponent_win() {
            return -f64::from(win.points());
        } else if let Some(&known) = self.0.get(&(*board, cube)) {
            return known;
        }
        let doubled = if cube == 1 || cube == 2 {
            (2.0 * self.rolling(board, 3)).min(1.0)
        } else {
            f64::MIN
        };
        let value = self.rolling(board, cube).max(doubled);
        self.0.insert((*board, cube), value);
        value
    }
}

fn equity(board: Board, settings: &Settings) -> f64 {
    Engine::default()
        .evaluate(&board.into(), settings)
        .unwrap()
        .equity
}

#[test]
fn the_two_sided_database_is_exact_at_any_depth() {
    let mut solver = Solver::default();
    for board in [
        board(&[0, 1, 0, 0, 1], &[2]),
        board(&[1, 1, 1, 1, 1, 1], &[0, 2, 1, 0, 2]),
        board(&[0, 0, 0, 0, 0, 2], &[1, 0, 3, 1]),
    ] {
        for plies in 0..=3 {
            assert!(
                (equity(board, &Settings::plies(plies).cubeful(false)) - solver.value(&board, 0))
                    .abs()
                    < 1e-5
            );
            let cube = Engine::default()
                .cube(&board.into(), &Settings::plies(plies))
                .unwrap();
            assert!((cube.no_double - solver.rolling(&board, 1)).abs() < 1e-5);
            assert!((cube.double_take - 2.0 * solver.rolling(&board, 3)).abs() < 1e-5);
        }
    }
}

#[test]
fn the_one_sided_database_is_nearly_exact_and_knows_gammons() {
    let mut solver = Solver::default();
    for board in [
        board(&[2, 2, 2, 1], &[3, 1, 2, 0, 1]),
        board(&[3], &[0, 0, 0, 5, 5, 5]),
        board(&[0, 1, 0, 0, 7, 7], &[1, 0, 0, 1]),
    ] {
        let cubeless = |plies| equity(board, &Settings::plies(plies).cubeful(false));
        assert!(
            (cubeless(0) - solver.value(&board, 0)).abs() < 1e-3,
            "{board:?}"
        );
        assert_eq!(cubeless(0), cubeless(2));
    }
    let full = board(&[0, 0, 0, 0, 0, 15], &[0, 0, 0, 0, 0, 15]);
    let chances = |settings| {
        Engine::default()
            .evaluate(&full.into(), &settings)
            .unwrap()
            .probabilities
    };
    assert_eq!(chances(Settings::plies(0)), chances(Settings::plies(2)));
}

fn roll_out(
    threads: usize,
    position: &Position,
    subject: &Subject,
    settings: &RolloutSettings,
) -> Rollout {
    Engine::new(EngineOptions::default().threads(threads))
        .unwrap()
        .rollout(position, subject, settings, |_| {})
        .unwrap()
}

#[test]
fn variance_reduction_has_no_bias() {
    // A checker outside each home leaves the first rolls to the network, whose errors must cancel.
    for board in [
        board(&[1, 0, 1, 0, 0, 0, 0, 0, 1], &[0, 1, 1, 0, 0, 0, 1]),
        board(&[1, 1, 0, 1, 1], &[0, 2, 1, 1]),
    ] {
        for cubeful in [false, true] {
            let mut settings = RolloutSettings::trials(2592).cubeful(cubeful);
            settings.stop_at_database = false;
            let reduced = roll_out(2, &board.into(), &Subject::Position, &settings).estimates()[0];
            settings.variance_reduction = false;
            let plain = roll_out(2, &board.into(), &Subject::Position, &settings).estimates()[0];
            let exact = Solver::default().value(&board, cubeful.into());
            // The rollout's own play is imperfect while the network guides it.
            let slack = if board.mover().rearmost() > 6 {
                0.002
            } else {
                1e-5
            };
            assert!(
                (reduced.equity - exact).abs() < 4.0 * reduced.std_error + slack,
                "{reduced:?} {exact}"
            );
            assert!((plain.equity - exact).abs() < 4.0 * plain.std_error + slack);
            assert!(reduced.std_error <= plain.std_error / 4.0);
        }
    }
}

#[test]
fn a_rollout_is_the_same_however_it_is_shared_out() {
    let position: Position = "XGID=-aBa--D-CB--cB---d-cB-ba--:0:0:1:52:2:4:0:7:10"
        .parse()
        .unwrap();
    let plays =
        Subject::Plays(position.board().legal_plays(position.dice().unwrap())[..2].to_vec());
    for subject in [Subject::Position, Subject::Cube, plays] {
        let part = |threads, first_trial, trials| {
            let mut settings = RolloutSettings::trials(trials).cubeful(true).seed(5);
            (settings.first_trial, settings.truncate) = (first_trial, Some(9));
            roll_out(threads, &position, &subject, &settings)
        };
        let (whole, mut merged) = (
            part(1, 0, 50),
            Rollout::from_bytes(&part(3, 20, 30).to_bytes()).unwrap(),
        );
        merged.merge(&part(2, 0, 20)).unwrap();
        assert_eq!(merged, whole);
        assert!(
            merged
                .merge(&part(1, 49, 2))
                .unwrap_err()
                .to_string()
                .contains("trial 49")
        );
        assert!(
            merged
                .merge(&roll_out(
                    1,
                    &position,
                    &subject,
                    &RolloutSettings::trials(1)
                ))
                .is_err()
        );
    }
}

#[test]
fn a_rollout_ends_at_its_target_or_when_stopped() {
    let (mut settings, stop, race) = (
        RolloutSettings::trials(1_000_000),
        Stop::new(),
        board(&[0, 2, 2, 2, 2, 2, 0, 2], &[2, 2, 2, 0, 2, 2, 2, 1]).into(),
    );
    settings.target_error = Some(0.002);
    let reached = roll_out(2, &race, &Subject::Position, &settings);
    assert!(reached.largest_error() <= 0.002 && reached.trials() < 10_000);
    (settings.target_error, settings.stop) = (None, Some(stop.clone()));
    let partial = Engine::default()
        .rollout(&race, &Subject::Position, &settings, |_| stop.stop())
        .unwrap();
    assert_eq!(
        partial,
        roll_out(
            1,
            &race,
            &Subject::Position,
            &RolloutSettings::trials(RolloutSettings::BLOCK)
        )
    );
}

#[test]
fn variance_reduction_saves_twenty_times_the_trials_in_the_opening() {
    let (start, mut settings) = (
        Position::default().after_notation("8/5 6/5").unwrap(),
        RolloutSettings::trials(432),
    );
    let reduced = roll_out(2, &start, &Subject::Position, &settings).largest_error();
    settings.variance_reduction = false;
    assert!(
        (roll_out(2, &start, &Subject::Position, &settings).largest_error() / reduced).powi(2)
            > 20.0
    );
}
