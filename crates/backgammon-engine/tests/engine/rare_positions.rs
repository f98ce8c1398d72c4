//! Kinds of position that games from the opening seldom reach, and that training must seek out.

use oihan_backgammon_engine::{Engine, RolloutSettings, Settings, Subject};

use crate::support::*;

#[test]
fn a_prime_to_roll_home_is_valued_as_it_rolls_out() {
    let mut engine = Engine::default();
    for board in ["-------------aBBBCCC---gg-", "a---------A-----ABBBBBBnA-"] {
        let prime = position(board, "1:1:1:00:0:0:0:0:10");
        let evaluation = engine.evaluate(&prime, &Settings::plies(0)).unwrap();

        let settings = RolloutSettings::trials(72).cubeful(false);
        let rollout = roll_out(&prime, &Subject::Position, &settings);
        let wins = f64::from(rollout.estimates()[0].probabilities.win);

        // A player who cannot keep the prime together wins far less often.
        assert!(wins > 0.75, "{board} wins {wins}");
        assert_near(evaluation.probabilities.win.into(), wins, 0.05);
    }
}

#[test]
fn a_bear_off_against_a_checker_hit_late_is_played_rightly() {
    let late_hit = position("aCBBBB--------------a--b--", "0:0:1:61:6:1:1:7:10");
    let mut engine = Engine::default();

    for plies in 0..=2 {
        let play = engine
            .best_play(&late_hit, &Settings::plies(plies))
            .unwrap();
        assert_eq!(play.to_string(), "5/4 5/off");
    }
}
