//! The deep level.

use std::time::Duration;

use oihan_backgammon::Position;
use oihan_backgammon_engine::{CubeResponse, Engine, Level, MAX_PLIES, RankedPlay, Settings};
use oihan_search::Stop;

use crate::bearoffs::{Recursion, without_cube};
use crate::support::*;

/// A race with several plays that are hard to tell apart.
fn close_decision() -> Position {
    position("---BBCC-B--A----a-acccb---", "0:0:1:41:0:0:0:0:10")
}

fn trials(ranking: &[RankedPlay]) -> u64 {
    ranking.iter().map(|ranked| ranked.evaluation.trials).sum()
}

#[test]
fn an_obvious_play_gets_few_trials_and_still_has_its_errors() {
    let opening = rolled(Position::default(), "31");
    let ranking = Engine::default()
        .analyse(&opening, &Settings::deep())
        .unwrap();

    assert_eq!(ranking.len(), 16);
    assert_eq!(ranking[0].play.to_string(), "8/5 6/5");
    assert_eq!(trials(&ranking), 2 * 36);

    let runner_up = ranking[1];
    assert!(runner_up.evaluation.plies > MAX_PLIES);
    assert!(runner_up.evaluation.std_error.unwrap() > 0.0);
    assert!(runner_up.gap_std_error.unwrap() > 0.0);
    assert_eq!(ranking[2].evaluation.std_error, None);
}

#[test]
fn it_repeats_exactly_on_any_number_of_threads() {
    let settings = Settings::deep();
    let position = close_decision();
    let mut alone = Engine::default();
    let mut parallel = engine_on(3);

    let ranking = alone.analyse(&position, &settings).unwrap();
    assert_eq!(parallel.analyse(&position, &settings).unwrap(), ranking);
    assert_eq!(
        parallel.best_play(&position, &settings).unwrap(),
        ranking[0].play
    );

    let decision = alone.cube(&position, &settings).unwrap();
    let both = parallel.cube_many(&[position; 2], &settings).unwrap();
    assert_eq!(both, [decision; 2]);
    assert!(decision.double_take_std_error.unwrap() > 0.0);
}

#[test]
fn it_finds_a_play_that_only_later_turns_justify() {
    let position = position("aCBBBB--------------a--b--", "0:0:1:61:6:1:1:7:10");
    let best = Engine::default().best_play(&position, &Settings::deep());
    assert_eq!(best.unwrap().to_string(), "5/4 5/off");
}

#[test]
fn an_equity_is_within_its_error_of_the_truth() {
    let board = race(&[1, 0, 1, 0, 0, 0, 0, 0, 1], &[0, 1, 1, 0, 0, 0, 1]);
    let position = without_cube(board);
    let exact = Recursion::default().worth(&position);

    let found = Engine::default()
        .evaluate(&position, &Settings::deep())
        .unwrap();
    assert_near(found.equity, exact, 4.0 * found.std_error.unwrap() + 0.001);
}

#[test]
fn a_clear_cube_decision_still_gets_usable_equities() {
    let decision = Engine::default().cube(&position(MIDDLE_GAME, MONEY), &Settings::deep());
    assert!(decision.unwrap().double_take_std_error.unwrap() <= 0.02);
}

#[test]
fn only_the_given_plays_are_rolled_out() {
    let opening = rolled(Position::default(), "31");
    let given = plays(&opening, &["6/2", "24/20", "8/5 6/5"]);
    let ranking = Engine::default()
        .compare(&opening, &given, &Settings::deep())
        .unwrap();

    let ranked: Vec<_> = ranking.iter().rev().map(|ranked| ranked.play).collect();
    assert_eq!(ranked, given);
    assert!(ranking.iter().all(|ranked| ranked.evaluation.trials > 0));
}

#[test]
fn an_exact_answer_stays_exact_and_spends_no_budget() {
    let bearoff = position("--BBA----------------aaab-", "0:0:1:00:0:0:0:7:10");
    let a_year = Duration::from_secs(365 * 24 * 3600);
    let decision = Engine::default()
        .cube(&bearoff, &Settings::deep().time(a_year))
        .unwrap();

    assert_eq!(decision.answer(), Some(CubeResponse::Pass));
    assert_near(decision.double_take, cube(&bearoff).double_take, 1e-4);
    assert_eq!(decision.trials, 36);
}

#[test]
fn a_budget_goes_on_after_the_choice_is_clear_and_a_stop_ends_it() {
    let stop = Stop::new();
    let settings = Settings::deep().time(Duration::MAX).stop(&stop);
    let stop_after_three_rounds = |ranking: &[RankedPlay]| {
        if ranking[0].evaluation.trials == 3 * 36 {
            stop.stop();
        }
    };

    let position = close_decision();
    let ranking =
        Engine::default().analyse_with_progress(&position, &settings, stop_after_three_rounds);
    assert_eq!(ranking.unwrap()[0].evaluation.trials, 3 * 36);
}

#[test]
fn with_no_time_the_network_answers() {
    let mut engine = Engine::default();
    let hurried = Settings::deep().time(Duration::ZERO);
    assert_eq!(
        engine.analyse(&close_decision(), &hurried).unwrap(),
        engine
            .analyse(&close_decision(), &Settings::plies(0))
            .unwrap()
    );
}

#[test]
fn levels_are_read_as_people_type_them() {
    assert_eq!(" Deep\n".parse::<Level>().unwrap(), Level::Deep);
    for text in ["3", "3ply", "3-PLY", "3 ply"] {
        assert_eq!(text.parse::<Level>().unwrap(), Level::Plies(3));
    }
    for text in ["", "5-ply", "-1", "deeper"] {
        assert!(text.parse::<Level>().is_err(), "{text}");
    }
}

#[test]
fn a_rollouts_candidates_are_all_that_the_deep_level_rolls_out() {
    let position: oihan_backgammon::Position =
        "XGID=--aBaBCBB---bBb--c-cc--AA-:0:0:1:52:3:2:0:7:10"
            .parse()
            .unwrap();
    let mut engine = Engine::default();

    let ranking = engine.analyse(&position, &Settings::deep()).unwrap();
    let candidates = engine.rollout_candidates(&position, None, &Settings::default());
    let candidates = candidates.unwrap();

    assert_eq!(ranking[0].play.to_string(), "23/16");
    for ranked in ranking.iter().filter(|ranked| ranked.evaluation.trials > 0) {
        assert!(candidates.contains(&ranked.play), "{}", ranked.play);
    }
}
