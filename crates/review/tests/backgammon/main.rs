//! Reviews of backgammon decisions, matches and seasons.

mod exports;
mod intervals;
mod judgement;
mod review;
mod season;
mod tools;

use oihan_backgammon_engine::{Engine, Settings};
use oihan_records::backgammon::Match;
use oihan_review::backgammon::Review;

/// Ann plays her first roll badly and doubles far too early, and Bob passes.
const MATCH: &str = r#"; [Event "Club night"]
; [EventDate "2026.1.31"]

 5 point match

 Game 1
 Ann : 0                        Bob : 0
  1) 31: 6/2                    61: 13/7 8/7
  2)  Doubles => 2               Drops
      Wins 1 point

 Game 2
 Ann : 1                        Bob : 0
  1)                            42: 8/4 6/4
  2) 31: 8/5 6/5
"#;

fn review_of(record: &Match) -> Review {
    Review::new(
        &mut Engine::default(),
        record,
        &Settings::plies(1),
        |_, _| {},
    )
    .unwrap()
}

fn review(text: &str) -> Review {
    review_of(&text.parse().unwrap())
}
