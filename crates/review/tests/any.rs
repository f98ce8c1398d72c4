//! Reviews of the classics, with dice and without, and with no evaluation.

use oihan_games::named;
use oihan_records::any::Record;
use oihan_review::Grade;
use oihan_review::any::Review;
use oihan_search::any::Driver;
use oihan_search::{Limits, mcts};

fn review(game: &str, text: &str, driver: Driver) -> Review {
    let game = named(game).unwrap();
    let record = Record::parse(&game, text).unwrap();
    let mut engine = game.engine(driver).unwrap();
    Review::new(&mut engine, &record, &Limits::new().nodes(3_000), |_, _| {}).unwrap()
}

fn drivers() -> [Driver; 2] {
    [Driver::default(), Driver::Mcts(mcts::Options::default())]
}

#[test]
fn a_missed_win_is_a_blunder_and_taking_one_is_not() {
    for driver in drivers() {
        let review = review("connect-four", r#"[FEN "454545"] 1 5"#, driver);
        let [missed, taken] = &review.decisions[..] else {
            panic!("there are two moves");
        };

        assert_eq!((missed.grade, missed.loss), (Grade::Blunder, 1.0));
        assert_eq!(missed.best, "4");
        assert_eq!((taken.grade, taken.expectation), (Grade::Good, 0.0));
    }
}

#[test]
fn a_move_is_judged_with_its_roll_and_not_for_it() {
    // Busting loses most of the game, but there was no choice. Holding so little then wastes a turn.
    let text = r#"[FEN "10 10 9 1"] 1: bust 2: hold+2"#;
    for driver in drivers() {
        let review = review("pig:goal=20", text, driver);
        let [bust, timid] = &review.decisions[..] else {
            panic!("there are two moves");
        };

        assert_eq!((bust.roll.as_deref(), bust.loss), (Some("1"), 0.0));
        assert_eq!((timid.ply, timid.player), (2, 1));
        assert_eq!(timid.best, "roll+2");
        assert!(timid.grade.is_mistake(), "{timid:?}");
    }
}

#[test]
fn a_move_that_keeps_the_turn_is_seen_from_the_movers_side() {
    // South wins this game, and its fifth pit ends in the store.
    let review = review("kalah:seeds=2", "5 6", Driver::default());
    let [first, second] = &review.decisions[..] else {
        panic!("there are two moves");
    };

    assert_eq!((first.player, second.player), (0, 0));
    assert!(first.expectation > 0.5 && first.loss < 0.2, "{first:?}");
}

#[test]
fn the_report_draws_diagrams_and_keeps_text_as_text() {
    let text = r#"[Black "<i>Ann"] 1. f5 {<img src=x>} d6"#;
    let page = review("othello", text, Driver::default()).to_html();

    assert_eq!(page.matches("<use href=\"#board\">").count(), 3);
    let without_squares = review("kalah", "1. 3 4", Driver::default()).to_html();
    assert_eq!(
        without_squares
            .matches("<pre class=\"diagram\">North")
            .count(),
        3
    );
    assert!(page.contains("Black's expected score"));
    assert!(page.contains("&lt;i&gt;Ann") && !page.contains("<i>"));
    assert!(page.contains("&lt;img src=x&gt;") && !page.contains("<img"));
}
