//! What rollouts find, and when they end.

use oihan_backgammon::{Dice, Position};
use oihan_backgammon_engine::{Engine, Estimate, Rollout, RolloutSettings, Settings, Subject};
use oihan_search::Stop;

use crate::bearoffs::{Recursion, without_cube};
use crate::support::*;

fn estimate(position: &Position, settings: &RolloutSettings) -> Estimate {
    roll_out(position, &Subject::Position, settings).estimates()[0]
}

fn medium_race() -> Position {
    race(&[0, 2, 2, 2, 2, 2, 0, 2], &[2, 2, 2, 0, 2, 2, 2, 1]).into()
}

#[test]
fn variance_reduction_has_no_bias() {
    // A checker outside each home leaves the first rolls to the network, whose errors must cancel.
    // Its play is not perfect, for which there is some slack.
    let outside = race(&[1, 0, 1, 0, 0, 0, 0, 0, 1], &[0, 1, 1, 0, 0, 0, 1]);
    let home = race(&[1, 1, 0, 1, 1], &[0, 2, 1, 1]);

    for (board, slack) in [(outside, 0.002), (home, 1e-5)] {
        for position in [without_cube(board), board.into()] {
            let mut settings = RolloutSettings::trials(2592).cubeful(true);
            settings.stop_at_database = false;
            let reduced = estimate(&position, &settings);
            settings.variance_reduction = false;
            let plain = estimate(&position, &settings);

            let exact = Recursion::default().worth(&position);
            assert_near(reduced.equity, exact, 4.0 * reduced.std_error + slack);
            assert_near(plain.equity, exact, 4.0 * plain.std_error + slack);
            assert!(reduced.std_error <= plain.std_error / 4.0);
        }
    }
}

#[test]
fn variance_reduction_saves_twenty_times_the_trials_in_the_opening() {
    let opening = Position::default().after_notation("8/5 6/5").unwrap();
    let mut settings = RolloutSettings::trials(288);
    let reduced = estimate(&opening, &settings);
    settings.variance_reduction = false;
    let plain = estimate(&opening, &settings);

    assert!((plain.std_error / reduced.std_error).powi(2) > 20.0);
}

/// The spread of some results, as a share of the error that they state.
fn spread_against_stated(results: &[f64], stated_errors: &[f64]) -> f64 {
    let count = results.len() as f64;
    let mean = results.iter().sum::<f64>() / count;
    let squares: f64 = results.iter().map(|result| (result - mean).powi(2)).sum();
    let stated_squares: f64 = stated_errors.iter().map(|error| error.powi(2)).sum();

    ((squares / (count - 1.0)) / (stated_squares / count)).sqrt()
}

#[test]
fn the_stated_errors_match_the_spread_between_seeds() {
    let position = position("---BBCC-B--A----a-acccb---", "0:0:1:41:0:0:0:0:10");
    let subject = Subject::Plays(plays(&position, &["11/6", "8/4 8/7"]));

    let mut equities = Vec::new();
    let mut errors = Vec::new();
    let mut gaps = Vec::new();
    let mut gap_errors = Vec::new();
    for seed in 0..100 {
        let settings = RolloutSettings::trials(25).seed(seed);
        let [first, second] = roll_out(&position, &subject, &settings).estimates()[..] else {
            panic!("two plays were rolled out");
        };

        equities.push(first.equity);
        errors.push(first.std_error);
        gaps.push(first.equity - second.equity);
        gap_errors.push(first.gap_std_error.max(second.gap_std_error));
    }

    // Stratified dice make the true errors somewhat smaller than the stated ones.
    assert_near(spread_against_stated(&equities, &errors), 0.85, 0.35);
    assert_near(spread_against_stated(&gaps, &gap_errors), 0.85, 0.35);
}

#[test]
fn a_rollout_is_the_same_however_it_is_shared_out() {
    let position = position(MIDDLE_GAME, "0:0:1:52:2:4:0:7:10");
    let two_plays = position.board().legal_plays(position.dice().unwrap())[..2].to_vec();

    for subject in [Subject::Position, Subject::Cube, Subject::Plays(two_plays)] {
        let part = |threads, trials: std::ops::Range<u64>| {
            let mut settings = short_trials(trials.end - trials.start).cubeful(true);
            settings.first_trial = trials.start;
            let rollout = engine_on(threads).rollout(&position, &subject, &settings, |_| {});
            rollout.unwrap()
        };

        let mut merged = Rollout::from_bytes(&part(3, 20..50).to_bytes()).unwrap();
        merged.merge(&part(2, 0..20)).unwrap();
        assert_eq!(merged, part(1, 0..50));

        let overlap = merged.merge(&part(1, 49..51)).unwrap_err();
        assert!(overlap.to_string().contains("trial 49"));

        let reseeded = roll_out(&position, &subject, &short_trials(1).seed(9));
        let mismatch = merged.merge(&reseeded).unwrap_err();
        assert!(mismatch.to_string().contains("seed"));
    }
}

#[test]
fn a_rollout_ends_at_its_target_error() {
    let mut settings = RolloutSettings::trials(1_000_000);
    settings.target_error = Some(0.002);
    let rollout = roll_out(&medium_race(), &Subject::Position, &settings);

    assert!(rollout.largest_error() <= 0.002);
    assert!(rollout.trials() < 10_000);
}

#[test]
fn a_stopped_rollout_keeps_its_finished_trials() {
    let stop = Stop::new();
    let mut settings = RolloutSettings::trials(1_000_000);
    settings.stop = Some(stop.clone());
    let stopped = Engine::default().rollout(&medium_race(), &Subject::Position, &settings, |_| {
        stop.stop()
    });

    let one_block = RolloutSettings::trials(RolloutSettings::BLOCK);
    let expected = roll_out(&medium_race(), &Subject::Position, &one_block);
    assert_eq!(stopped.unwrap(), expected);
}

#[test]
fn a_rollout_of_no_trials_claims_nothing() {
    let stop = Stop::new();
    stop.stop();
    let mut settings = RolloutSettings::default();
    settings.stop = Some(stop);
    let rollout = roll_out(&medium_race(), &Subject::Cube, &settings);

    assert_eq!(rollout.trials(), 0);
    assert_eq!(rollout.cube_decision(), None);
    for estimate in rollout.estimates() {
        assert!(estimate.equity.is_nan() && estimate.probabilities.win.is_nan());
        assert_eq!(estimate.std_error, f64::INFINITY);
    }
}

#[test]
fn noise_never_makes_a_sure_cash_too_good() {
    let far_ahead = race(&[2, 2, 2, 1, 0, 0, 1], &[0, 0, 2, 3, 3, 3, 0, 2]).into();
    let closed_out_under_jacoby = position("cBBBBBBC-----------cccc---", "0:0:1:00:0:0:1:0:10");

    for position in [far_ahead, closed_out_under_jacoby] {
        for seed in 0..8 {
            let rollout = roll_out(&position, &Subject::Cube, &short_trials(5).seed(seed));
            assert_eq!(rollout.cube_decision().unwrap().to_string(), "Double, pass");
        }
    }
}

#[test]
fn hopeless_plays_are_dropped() {
    let opening = rolled(Position::default(), "21");
    let mut settings = short_trials(3 * RolloutSettings::BLOCK);
    settings.drop_hopeless = Some(3.0);
    let trials = |notations: &[&str]| -> Vec<u64> {
        let subject = Subject::Plays(plays(&opening, notations));
        let estimates = roll_out(&opening, &subject, &settings).estimates();
        estimates.iter().map(|estimate| estimate.trials).collect()
    };

    // Neither of two equal plays can ever be dropped.
    let good = "13/11 24/23";
    let awful = "6/4 6/5";
    assert_eq!(trials(&[good, awful, good]), [432, 144, 432]);
    assert_eq!(trials(&[awful, good]), [144, 144]);
}

#[test]
fn the_first_turns_can_be_played_deeper() {
    let position = position(MIDDLE_GAME, MONEY);
    let equity = |plies, first_turns| {
        let mut settings = short_trials(36);
        settings.plies = plies;
        settings.first_turns = first_turns;
        settings.first_plies = 1;
        estimate(&position, &settings).equity
    };

    assert_eq!(equity(0, 4), equity(1, 0));
    assert_ne!(equity(0, 1), equity(1, 0));
    assert_ne!(equity(0, 3), equity(0, 0));
}

#[test]
fn two_turns_of_every_throw_are_the_mean_of_one_ply_searches() {
    let position = position(MIDDLE_GAME, MONEY);
    let cubeless = |plies| Settings::plies(plies).cubeful(false);
    let mut engine = Engine::default();

    let mut searched = 0.0;
    for dice in Dice::ALL {
        let rolled = position.with_dice(Some(dice));
        let play = engine.best_play(&rolled, &cubeless(0)).unwrap();
        let ranking = engine.compare(&rolled, &[play], &cubeless(1)).unwrap();
        searched += ranking[0].evaluation.equity * f64::from(dice.ways()) / 36.0;
    }

    let mut settings = RolloutSettings::trials(36);
    settings.truncate = Some(2);
    assert_near(estimate(&position, &settings).equity, searched, 1e-5);
}
