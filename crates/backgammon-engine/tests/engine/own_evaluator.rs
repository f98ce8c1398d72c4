//! A user's evaluator in the place of the networks.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use oihan_backgammon::{Board, Dice, Position};
use oihan_backgammon_engine::{
    Engine, EngineOptions, Error, Evaluator, EvaluatorError, Probabilities, Rollout, Settings,
    Subject,
};
use oihan_nn::archive::{Archive, Kind};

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
        assert!(
            matches!(failure, Some(Error::Evaluator(cause)) if cause.downcast_ref() == Some(&std::fmt::Error))
        );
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

fn named(name: &str) -> Engine {
    Engine::new(EngineOptions::default().named_evaluator(name, count_pips)).unwrap()
}

fn one_trial(mut engine: Engine) -> Rollout {
    let start = Position::default();
    let rollout = engine.rollout(&start, &Subject::Position, &short_trials(1), |_| {});
    Rollout::from_bytes(&rollout.unwrap().to_bytes()).unwrap()
}

fn extend(mut engine: Engine, rollout: Rollout) -> Result<Rollout, Error> {
    engine.resume_rollout(rollout, &short_trials(2), |_| {})
}

#[test]
fn its_rollouts_are_extended_only_under_the_same_name() {
    assert!(extend(named("pips"), one_trial(named("pips"))).is_ok());

    for other in [Engine::default(), named("pips 2")] {
        let refusal = extend(named("pips"), one_trial(other)).unwrap_err();
        assert!(matches!(refusal, Error::OtherRollout { .. }), "{refusal}");
    }
}

#[test]
fn without_a_name_its_rollouts_are_not_continued() {
    let unnamed = || engine_with(count_pips, 1);
    let stored = one_trial(unnamed());

    let refusal = extend(unnamed(), stored.clone());
    assert!(matches!(refusal, Err(Error::UnnamedEvaluator)));
    let refusal = stored.clone().merge(&stored);
    assert!(matches!(refusal, Err(Error::UnnamedRollout)));
}

#[test]
fn a_rollout_of_version_2_is_continued_once_it_is_told_the_name() {
    let kind = |version| Kind {
        magic: *b"OIHAN-RO",
        version,
        name: "rollouts",
        max_bytes: u64::MAX,
    };
    let bytes = one_trial(named("forgotten")).to_bytes();
    let mut archive = Archive::from_bytes(&bytes, &kind(3)).unwrap();

    // That version had a guess at the evaluator in the seventh field's lower half.
    let mut method: Vec<u64> = archive.get("method").unwrap();
    method[6] |= 0xdead_beef;
    archive.put("method", &method);
    let stored = Rollout::from_bytes(&archive.to_bytes(&kind(2))).unwrap();

    let refusal = extend(named("pips"), stored.clone());
    assert!(matches!(refusal, Err(Error::UnnamedRollout)));

    let told = stored.with_evaluator_name("pips").unwrap();
    assert_eq!(extend(named("pips"), told).unwrap().trials(), 2);
    assert!(
        one_trial(Engine::default())
            .with_evaluator_name("pips")
            .is_err()
    );
}
