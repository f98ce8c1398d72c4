//! Checker play and evaluation, including faults that users have reported in other programs.

use oihan_backgammon::{Board, DiceStream, Position};
use oihan_backgammon_engine::{
    Engine, EngineOptions, EvaluatorError, Probabilities, RankedPlay, Settings,
};

use crate::support::*;

fn best(engine: &mut Engine, position: &Position, settings: &Settings) -> String {
    let ranking = engine.analyse(position, settings).unwrap();
    ranking[0].play.to_string()
}

/// A race that is all but won, in which 4-2 can take off one checker or two.
fn all_but_won() -> Position {
    rolled("3zvBAAB/JwAAAA".parse().unwrap(), "42")
}

#[test]
fn the_forced_openings_are_known() {
    let mut engine = Engine::default();
    for (dice, play) in [
        ("31", "8/5 6/5"),
        ("42", "8/4 6/4"),
        ("61", "13/7 8/7"),
        ("53", "8/3 6/3"),
        ("65", "24/13"),
    ] {
        let opening = rolled(Position::default(), dice);
        assert_eq!(best(&mut engine, &opening, &Settings::default()), play);
    }
}

#[test]
fn a_certain_win_takes_more_checkers_off() {
    let mut engine = Engine::default();
    for plies in 0..=3 {
        for cubeful in [false, true] {
            let settings = Settings::plies(plies).cubeful(cubeful);
            assert_eq!(best(&mut engine, &all_but_won(), &settings), "4/off 2/off");
        }
    }
}

#[test]
fn a_play_that_is_plainly_no_worse_comes_first_with_its_own_equity() {
    fn likes_wasting_pips(boards: &[Board]) -> Result<Vec<Probabilities>, EvaluatorError> {
        let chances = |board: &Board| {
            [
                0.5 - f32::from(board.opponent().pips()) / 1e3,
                0.0,
                0.0,
                0.0,
                0.0,
            ]
        };
        Ok(boards.iter().map(|board| chances(board).into()).collect())
    }

    let mut engine = Engine::new(EngineOptions::default().evaluator(likes_wasting_pips)).unwrap();
    let settings = Settings::plies(0).cubeful(false);
    let ranking = engine.analyse(&all_but_won(), &settings).unwrap();

    assert_eq!(ranking[0].play.to_string(), "4/off 2/off");
    assert!(ranking[0].evaluation.equity < ranking[1].evaluation.equity);
    assert_eq!(
        engine.best_play(&all_but_won(), &settings).unwrap(),
        ranking[0].play
    );
}

/// Races in which one side is bearing off and the other is not yet home.
fn late_races() -> Vec<Position> {
    let mut lots = DiceStream::new(2, 0);
    let mut scatter = |checkers: u64, points: u64| {
        let mut counts = [0; 12];
        for _ in 0..=lots.below(checkers) {
            counts[lots.below(points) as usize] += 1;
        }
        counts
    };

    let mut dice = DiceStream::new(3, 0);
    (0..40)
        .map(|_| Position::from(race(&scatter(10, 6), &scatter(15, 12))))
        .map(|position| position.with_dice(Some(dice.roll())))
        .collect()
}

#[test]
fn every_way_of_asking_gives_the_same_play_and_equities() {
    let mut engine = Engine::default();
    let positions = [late_races(), played_positions(40)].concat();

    for settings in [Settings::plies(0), Settings::plies(1).cubeful(false)] {
        for position in &positions {
            let ranking = engine.analyse(position, &settings).unwrap();
            let Some(first) = ranking.first() else {
                continue;
            };
            assert_eq!(engine.best_play(position, &settings).unwrap(), first.play);

            for ranked in ranking.iter().take(2) {
                let alone = engine.compare(position, &[ranked.play], &settings).unwrap();
                assert_eq!(alone, [*ranked]);
            }
        }
    }
}

#[test]
fn impossible_outcomes_are_exactly_zero() {
    let both_have_borne_off = "mxmAQ4PbAQAAAA".parse().unwrap();
    let sure_gammon = position("-B-----------o------------", MONEY);

    for plies in 0..=2 {
        let settings = Settings::plies(plies).cubeful(false);
        let chances = |position| {
            let evaluation = Engine::default().evaluate(position, &settings).unwrap();
            evaluation.probabilities.to_array()
        };

        assert_eq!(chances(&both_have_borne_off)[1..], [0.0; 4]);
        assert_eq!(chances(&sure_gammon), [1.0, 1.0, 0.0, 0.0, 0.0]);
    }
}

#[test]
fn the_cube_changes_the_play_in_either_order() {
    let centred = ("0:0:1:66:0:0:1:0:10", "20/14(2) 9/3*(2)");
    let turned = ("1:-1:1:66:0:0:1:0:10", "13/1* 9/3*(2)");

    for cases in [[centred, turned], [turned, centred]] {
        let mut engine = Engine::default();
        for (state, play) in cases {
            let position = position(MIDDLE_GAME, state);
            assert_eq!(best(&mut engine, &position, &Settings::default()), play);
        }
    }
}

#[test]
fn a_ranking_has_every_play_with_the_deepest_and_best_first() {
    let mut engine = Engine::default();
    let standing = |ranked: &RankedPlay| (ranked.evaluation.plies, ranked.evaluation.equity);

    for position in played_positions(20) {
        let ranking = engine.analyse(&position, &Settings::default()).unwrap();
        let legal = position.board().legal_plays(position.dice().unwrap());

        assert_eq!(ranking.len(), legal.len());
        assert!(ranking.is_sorted_by(|a, b| standing(a) >= standing(b)));
        for ranked in ranking.iter().take(2) {
            assert_eq!(ranked.evaluation.plies, 2);
        }
    }
}

#[test]
fn answers_depend_on_neither_threads_nor_earlier_questions() {
    let same_board = [
        "0:0:1:63:0:0:0:0:10",
        "1:1:1:63:0:0:0:0:10",
        "0:0:1:63:0:0:1:0:10",
        "0:0:1:63:3:6:0:7:10",
        "0:0:1:63:3:6:1:7:10",
    ];
    let mut positions = played_positions(20);
    positions.extend(same_board.map(|state| position(MIDDLE_GAME, state)));

    let settings = Settings::default();
    let mut used = Engine::default();
    let mut parallel = engine_on(3);
    let batch = parallel.analyse_many(&positions, &settings).unwrap();

    for (position, from_batch) in positions.iter().zip(batch) {
        let fresh = Engine::default().analyse(position, &settings).unwrap();
        used.analyse(position, &settings.clone().cubeful(false))
            .unwrap();

        assert_eq!(used.analyse(position, &settings).unwrap(), fresh);
        assert_eq!(parallel.analyse(position, &settings).unwrap(), fresh);
        assert_eq!(from_batch, fresh);
    }
}

#[test]
fn a_play_is_worth_what_it_leaves() {
    let mut engine = Engine::default();
    let position = position(MIDDLE_GAME, "0:0:1:52:2:4:0:7:10");

    for settings in [
        Settings::plies(0),
        Settings::plies(1).cubeful(false),
        Settings::plies(3),
    ] {
        let best = engine.analyse(&position, &settings).unwrap()[0];
        let after = position.after(&best.play).unwrap();
        let left = engine.evaluate(&after, &settings).unwrap();

        assert_near(best.evaluation.equity, -left.equity, 1e-5);
        assert_eq!(best.evaluation.plies, settings.plies);
    }
}
