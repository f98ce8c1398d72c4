//! The facade joins the crates: a file goes in, and a review comes out.

#![cfg(feature = "backgammon")]

use oihan::backgammon::{Engine, Match, Review, Settings};
use oihan::{Grade, Record};

const CLUB_MATCH: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/crates/records/tests/data/club.mat"
);

#[test]
fn a_match_file_is_recognised() {
    let record = Match::load(CLUB_MATCH).unwrap();
    let recognised = Record::load(CLUB_MATCH).unwrap();
    assert_eq!(recognised, Record::Backgammon(record));
}

#[test]
fn a_match_file_is_reviewed() {
    let record = Match::load(CLUB_MATCH).unwrap();
    let mut engine = Engine::default();
    let review = Review::new(&mut engine, &record, &Settings::plies(1), |_, _| {}).unwrap();

    let opening = &review.decisions[0];
    assert_eq!(opening.played, "8/5 6/5");
    assert_eq!(opening.loss, 0.0);

    // The second game is given up after one roll each.
    let mut decisions = review.decisions.iter();
    let pass = decisions.find(|decision| decision.played == "pass");
    assert_eq!(pass.unwrap().grade, Grade::Blunder);
}
