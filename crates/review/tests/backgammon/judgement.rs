//! One decision at a time.

use oihan_backgammon::{Action, Position};
use oihan_backgammon_engine::{Engine, Error, Settings};
use oihan_review::Grade;
use oihan_review::backgammon::{CubeError, Judgement};

const START: &str = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10";
const START_OF_CRAWFORD_GAME: &str = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:4:1:5:10";

/// The last roll bears off with 8, 26, 34 and all 36 throws. If it fails, the opponent wins.
const POOR_LAST_ROLL: &str = "XGID=----A-A-----------------a-:0:0:1:00:0:0:0:0:10";
const GOOD_LAST_ROLL: &str = "XGID=--B---------------------a-:0:0:1:00:0:0:0:0:10";
const GREAT_LAST_ROLL: &str = "XGID=-A-A--------------------a-:0:0:1:00:0:0:0:0:10";
const SURE_LAST_ROLL: &str = "XGID=-B----------------------a-:0:0:1:00:0:0:0:0:10";

/// A closed board against three checkers on the bar, with beavers allowed.
const GAMMON_IN_SIGHT: &str = "XGID=cCCCBBB-----------cccc----:0:0:1:00:0:0:2:0:10";

fn judge(position: &Position, action: Action) -> Result<Judgement, Error> {
    Judgement::new(
        &mut Engine::default(),
        position,
        action,
        &Settings::plies(1),
    )
}

/// The judgement of `action`, with a double on offer if it is an answer.
fn judged(xgid: &str, action: Action) -> Judgement {
    let mut position: Position = xgid.parse().unwrap();
    if matches!(action, Action::Take | Action::Pass | Action::Beaver) {
        position = position.with_double_offered().unwrap();
    }
    judge(&position, action).unwrap()
}

fn played(xgid: &str, dice: &str, text: &str) -> Judgement {
    let position: Position = xgid.parse().unwrap();
    let position = position.with_dice(Some(dice.parse().unwrap()));
    let play = position.board().parse_play(text, position.dice()).unwrap();
    judge(&position, Action::Play(play)).unwrap()
}

#[test]
fn cube_errors_have_names() {
    let hopeless = "XGID=------B-----------------a-:0:0:1:00:0:0:2:0:10";
    for (xgid, action, error) in [
        (GOOD_LAST_ROLL, Action::Roll, Some(CubeError::MissedDouble)),
        (GOOD_LAST_ROLL, Action::Double, None),
        (GOOD_LAST_ROLL, Action::Take, None),
        (GOOD_LAST_ROLL, Action::Pass, Some(CubeError::WrongPass)),
        (GREAT_LAST_ROLL, Action::Take, Some(CubeError::WrongTake)),
        (POOR_LAST_ROLL, Action::Double, Some(CubeError::WrongDouble)),
        (
            GAMMON_IN_SIGHT,
            Action::Double,
            Some(CubeError::TooGoodToDouble),
        ),
        (
            GAMMON_IN_SIGHT,
            Action::Beaver,
            Some(CubeError::WrongBeaver),
        ),
        (hopeless, Action::Take, Some(CubeError::MissedBeaver)),
    ] {
        assert_eq!(
            judged(xgid, action.clone()).cube_error,
            error,
            "{xgid} {action:?}"
        );
    }
}

#[test]
fn a_cube_decision_has_its_three_lines_and_the_deciders_figures() {
    let cubeless = (26.0 - 10.0) / 36.0;
    let is_near = |found: f64, expected: f64| (found - expected).abs() < 1e-3;

    let pass = judged(GOOD_LAST_ROLL, Action::Pass);
    let cube = pass.cube.as_ref().unwrap();
    assert_eq!(cube.verdict, "Double, take");
    assert!(is_near(cube.no_double, cubeless));
    assert!(is_near(cube.double_take, 2.0 * cubeless));
    assert_eq!(cube.double_pass, 1.0);

    assert!(is_near(pass.loss, 1.0 - 2.0 * cubeless));
    assert!(is_near(
        pass.candidates[0].probabilities.win.into(),
        10.0 / 36.0
    ));
}

#[test]
fn an_unavailable_cube_shows_no_answer() {
    let judgement = judged(START_OF_CRAWFORD_GAME, Action::Roll);

    assert_eq!(judgement.cube, None);
    assert_eq!(judgement.candidates.len(), 1);
    assert!(!judgement.counted);
}

#[test]
fn only_decisions_that_take_thought_count() {
    // Post-Crawford, with no chance left: the cube risks nothing and gains nothing.
    let lost_anyway = "XGID=------O-----------------a-:0:0:1:00:0:4:0:5:10";
    for (xgid, action, counts) in [
        (GOOD_LAST_ROLL, Action::Roll, true),
        (START, Action::Roll, false),
        (START, Action::Double, true),
        (START, Action::Take, true),
        (SURE_LAST_ROLL, Action::Roll, false),
        (GAMMON_IN_SIGHT, Action::Roll, false),
        (lost_anyway, Action::Roll, false),
    ] {
        assert_eq!(
            judged(xgid, action.clone()).counted,
            counts,
            "{xgid} {action:?}"
        );
    }

    let sure_win = "XGID=-AAA----------------eed---:0:0:1:00:0:0:0:0:10";
    assert!(played(START, "31", "8/5 6/5").counted);
    assert!(!played(SURE_LAST_ROLL, "21", "1/off(2)").counted);
    assert!(!played(sure_win, "21", "3/2 2/off").counted);
}

#[test]
fn a_play_counts_if_the_worst_would_lose_a_ten_thousandth() {
    // The worst plays lose 0.000135 and 0.000010.
    let just_counts = "XGID=-BAAA-------------ccc-----:1:-1:1:00:0:0:0:0:10";
    let too_small = "XGID=-AAB--------------ccc-----:1:-1:1:00:0:0:0:0:10";

    assert!(played(just_counts, "21", "2/off 1/off").counted);
    assert!(!played(too_small, "21", "2/off 1/off").counted);
}

#[test]
fn a_play_that_the_search_dropped_is_scored_as_deep_as_the_best() {
    let judgement = played(START, "31", "6/2");
    let best = &judgement.candidates[0];
    let made = judgement
        .candidates
        .iter()
        .find(|own| own.is_played)
        .unwrap();

    assert_eq!(judgement.grade, Grade::Blunder);
    assert_eq!(
        (best.choice.as_str(), made.choice.as_str()),
        ("8/5 6/5", "6/2")
    );
    assert_eq!(
        (best.level.as_str(), made.level.as_str()),
        ("1-ply", "1-ply")
    );
    assert_eq!(made.loss, best.equity - made.equity);
    assert!(best.probabilities.win > made.probabilities.win);
}

#[test]
fn the_best_play_loses_nothing_however_it_is_written() {
    for text in ["24/13", "24/18 18/13", "24/18/13"] {
        let judgement = played(START, "65", text);
        assert_eq!(judgement.loss, 0.0);
        assert_eq!(judgement.played, judgement.best);
    }
}

#[test]
fn what_the_rules_forbid_is_refused() {
    let start: Position = START.parse().unwrap();
    let doubled = start.with_double_offered().unwrap();
    let crawford: Position = START_OF_CRAWFORD_GAME.parse().unwrap();

    for (position, action, cause) in [
        (start, Action::Take, "no double to answer"),
        (doubled, Action::Roll, "not been answered"),
        (doubled, Action::Beaver, "beaver is not allowed"),
        (crawford, Action::Double, "Crawford"),
    ] {
        let error = judge(&position, action).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
