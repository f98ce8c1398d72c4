//! A user's evaluator in the place of the networks.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use oihan_backgammon::{Board, Dice, Position};
use oihan_backgammon_engine::{
    Engine, EngineOptions, Error, Evaluator, EvaluatorError, Probabilities, Settings, Subject,
};

use crate::support::*;

type Answer = Result<Vec<Probabilities>, EvaluatorError>;

fn chances(win: f32) -> Probabilities {
    Probabilities {
        win,
        ..Probabilities::default()
    }
}

fn by_pips(board: &Board) -> Probabilities {
    let (own, others) = board.pips();
    chances(f32::from(others) / f32::from(own + others))
}

fn count_pips(boards: &[Board]) -> Answer {
    Ok(boards.iter().map(by_pips).collect())
}

fn engine_with(evaluator: impl Evaluator + 'static, threads: usize) -> Engine {
    Engine::new(
        EngineOptions::default()
            .evaluator(evaluator)
            .threads(threads),
    )
    .unwrap()
}

fn cubeless(plies: u32) -> Settings {
    Settings::plies(plies).cubeful(false)
}

#[test]
fn a_search_is_over_every_play_by_the_evaluator() {
    let position = position(MIDDLE_GAME, MONEY);
    let mut total = 0.0;
    for dice in Dice::ALL {
        let results = position.board().plays_with_results(dice);
        let equities = results.iter().map(|(_, board)| -by_pips(board).equity());
        total += f64::from(dice.ways()) * f64::from(equities.fold(f32::MIN, f32::max));
    }

    for threads in [1, 2] {
        let found = engine_with(count_pips, threads).evaluate(&position, &cubeless(1));
        assert_near(found.unwrap().equity, total / 36.0, 1e-5);
    }
}

#[test]
fn boards_come_in_large_batches() {
    let sizes = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&sizes);
    let evaluator = move |boards: &[Board]| {
        log.lock().unwrap().push(boards.len());
        count_pips(boards)
    };

    let start = Position::default();
    engine_with(evaluator, 1)
        .evaluate(&start, &cubeless(2))
        .unwrap();

    let sizes = sizes.lock().unwrap();
    assert!(sizes.iter().sum::<usize>() / sizes.len() > 100, "{sizes:?}");
}

#[test]
fn an_evaluator_may_learn_between_questions() {
    let has_learnt = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&has_learnt);
    let evaluator = move |boards: &[Board]| -> Answer {
        let win = if flag.load(Relaxed) { 0.75 } else { 0.5 };
        Ok(vec![chances(win); boards.len()])
    };

    let mut engine = engine_with(evaluator, 1);
    for plies in [0, 2] {
        let mut equity = |learnt| {
            has_learnt.store(learnt, Relaxed);
            let evaluation = engine.evaluate(&Position::default(), &cubeless(plies));
            evaluation.unwrap().equity
        };
        assert_eq!([equity(false), equity(true)], [0.0, 0.5]);
    }
}

#[test]
fn its_error_comes_out_and_leaves_the_engine_sound() {
    let is_broken = Arc::new(AtomicBool::new(true));
    let flag = Arc::clone(&is_broken);
    let evaluator = move |boards: &[Board]| match flag.load(Relaxed) {
        true if boards.len() > 1 => Err(std::fmt::Error.into()),
        _ => count_pips(boards),
    };

    let mut engine = engine_with(evaluator, 2);
    let start = Position::default();
    let failures = [
        engine.cube(&start, &Settings::default()).err(),
        engine
            .analyse(&rolled(start, "31"), &Settings::deep())
            .err(),
        engine.luck(&start, true).err(),
        engine
            .rollout(&start, &Subject::Position, &short_trials(4), |_| {})
            .err(),
    ];
    for failure in failures {
        assert!(matches!(failure, Some(Error::Evaluator(cause)) if cause.is::<std::fmt::Error>()));
    }

    is_broken.store(false, Relaxed);
    let expected = engine_with(count_pips, 1).cube(&start, &Settings::plies(1));
    assert_eq!(
        engine.cube(&start, &Settings::plies(1)).unwrap(),
        expected.unwrap()
    );
}

#[test]
fn answers_that_are_not_chances_are_refused() {
    for (answer, fault) in [
        (vec![], "0 answers for 1 boards"),
        (vec![chances(f32::NAN)], "4HPwATDgc/ABMA"),
        (vec![chances(-0.5)], "from 0 to 1"),
    ] {
        let mut engine = engine_with(move |_: &[Board]| -> Answer { Ok(answer.clone()) }, 1);
        let refusal = engine.evaluate(&Position::default(), &cubeless(0));
        let message = refusal.unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }
}

#[test]
fn its_rollouts_are_not_mixed_with_those_of_the_networks() {
    let start = Position::default();
    let of_networks = roll_out(&start, &Subject::Position, &short_trials(1));

    let resumed = engine_with(count_pips, 1).resume_rollout(of_networks, &short_trials(2), |_| {});
    assert!(resumed.unwrap_err().to_string().contains("evaluator"));
}
