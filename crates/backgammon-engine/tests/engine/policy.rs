//! What the engine does as a player: plays, the cube and resignations.

use oihan_backgammon::{Action, Player, Position, Win};
use oihan_backgammon_engine::{Engine, Settings, Skill};

use crate::support::{START, position};

const LAST_ROLL: &str = "-B----------------------b-";

fn decide(position: &Position) -> Action {
    Engine::default()
        .decide(position, &Settings::plies(1))
        .unwrap()
}

#[test]
fn the_cube_is_offered_and_answered() {
    let sure_win = position(LAST_ROLL, "0:0:1:00:0:0:0:0:10");
    assert_eq!(decide(&sure_win), Action::Double);
    assert_eq!(
        decide(&sure_win.with_double_offered().unwrap()),
        Action::Pass
    );

    let crawford = position(LAST_ROLL, "0:0:1:00:3:6:1:7:10");
    assert_eq!(decide(&crawford), Action::Roll);
}

#[test]
fn a_beaver_needs_the_rule_and_room_on_the_cube() {
    let answer = |state| decide(&position(START, state).with_double_offered().unwrap());

    assert_eq!(answer("0:0:1:00:0:0:2:0:10"), Action::Beaver);
    assert_eq!(answer("0:0:1:00:0:0:0:0:10"), Action::Take);
    assert_eq!(answer("0:0:1:00:0:0:2:0:1"), Action::Take);
}

#[test]
fn only_a_certain_loss_is_resigned() {
    let resignation = |board, dice| {
        let position = position(board, &format!("0:0:1:{dice}:0:0:0:0:10"));
        Engine::default()
            .resignation(&position, &Settings::default())
            .unwrap()
    };

    assert_eq!(resignation(START, "00"), None);
    assert_eq!(
        resignation("-------------O----------a-", "00"),
        Some(Win::Gammon)
    );

    // Only a double saves this one.
    let four_left = "-D----------------------a-";
    assert_eq!(resignation(four_left, "00"), None);
    assert_eq!(resignation(four_left, "11"), None);
    assert_eq!(resignation(four_left, "65"), Some(Win::Single));
}

#[test]
fn a_resignation_must_be_worth_as_much_as_playing_on() {
    let accepts = |state, resigner, size| {
        let gammoned = position("-------------O----------a-", state);
        Engine::default()
            .accepts_resignation(&gammoned, resigner, size, &Settings::default())
            .unwrap()
    };

    let money = "1:1:1:00:0:0:0:0:10";
    assert!(!accepts(money, Player::One, Win::Single));
    assert!(accepts(money, Player::One, Win::Gammon));
    assert!(accepts(money, Player::Zero, Win::Single));

    // A single game already wins the match.
    assert!(accepts("0:0:1:00:3:6:1:7:10", Player::One, Win::Single));
}

#[test]
fn a_lower_skill_finds_the_best_play_less_often() {
    let mut engine = Engine::default();
    let rolled = position(START, "0:0:1:31:0:0:0:0:10");
    let best = decide(&rolled);
    let mut times_found = |number| {
        let skill = Skill::new(number).unwrap();
        (0..100)
            .filter(|&seed| skill.decide(&mut engine, &rolled, seed).unwrap() == best)
            .count()
    };

    assert!(times_found(1) < times_found(2));
    assert_eq!(times_found(4), 100);
    assert!(Skill::new(0).is_err());
    assert!(Skill::new(Skill::MAX + 1).is_err());
}
