//! The facade joins the crates: a file goes in, and a review comes out.

use oihan::backgammon::{Engine, Match, Review, Settings};
use oihan::{Grade, Record};

#[test]
fn a_match_file_is_recognised_and_reviewed() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/crates/records/tests/data/club.mat"
    );
    let record = Match::load(path).unwrap();
    assert_eq!(
        Record::load(path).unwrap(),
        Record::Backgammon(record.clone())
    );
    let review = Review::new(
        &mut Engine::default(),
        &record,
        &Settings::plies(1),
        |_, _| {},
    )
    .unwrap();
    assert_eq!(
        (
            review.decisions[0].played.as_str(),
            review.decisions[0].loss
        ),
        ("8/5 6/5", 0.0)
    );
    assert!(
        review
            .decisions
            .iter()
            .any(|decision| decision.played == "pass" && decision.grade == Grade::Blunder)
    );
}
