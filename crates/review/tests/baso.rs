//! Reviews of Baso Xake games.

use oihan_baso::Position;
use oihan_baso_engine::Engine;
use oihan_records::baso::Record;
use oihan_review::Grade;
use oihan_review::any::Review;
use oihan_review::baso::{self, svg};
use oihan_search::{Limits, Stop};

/// White could take the last pawn at once, and loses the squirrel instead.
const GAME: &str = r#"[White "<i>Ann"]
[FEN "7p/8/8/7S/8/8/8/P6s w"]

1. h5h4 {<img src=x>} h1h4"#;

fn review(limits: &Limits) -> Review {
    let record: Record = GAME.parse().unwrap();
    baso::review(&mut Engine::default(), &record, limits, |_, _| {}).unwrap()
}

#[test]
fn each_move_is_judged_from_its_players_side() {
    let review = review(&Limits::new().nodes(5_000));
    let [white, black] = &review.decisions[..] else {
        panic!("there are two moves");
    };

    assert_eq!(white.grade, Grade::Blunder);
    assert_eq!(white.best, "h5h8");
    assert_eq!(white.comment, "<img src=x>");
    assert_eq!(black.grade, Grade::Good);
    assert_eq!(black.name, "Black");

    // The expectation is always White's.
    assert!(white.expectation < 0.5 && black.expectation < 0.5);
    assert!(
        review
            .to_string()
            .contains("Move 1: <i>Ann played h5h4, blunder")
    );
}

#[test]
fn the_report_has_every_position_and_keeps_text_as_text() {
    let page = review(&Limits::new().nodes(5_000)).to_html();

    assert_eq!(page.matches("<section class=\"step").count(), 3);
    assert!(page.contains("&lt;i&gt;Ann") && !page.contains("<i>"));
    assert!(page.contains("&lt;img src=x&gt;") && !page.contains("<img"));
}

#[test]
fn a_review_stopped_at_once_is_empty() {
    let stop = Stop::new();
    stop.stop();

    let review = review(&Limits::new().stop(&stop));
    assert!(review.decisions.is_empty());
    assert!(review.to_html().contains("The last position"));
}

#[test]
fn a_picture_is_xml_with_every_animal_and_arrow() {
    let picture = svg(&Position::default(), &["e2e3".parse().unwrap()]);
    let document = roxmltree::Document::parse(&picture).unwrap();

    let bears = document
        .descendants()
        .filter(|node| node.is_text() && node.text() == Some("B"));
    let arrows = document
        .descendants()
        .filter(|node| node.attribute("class") == Some("arrow"));
    assert_eq!(bears.count(), 4);
    assert_eq!(arrows.count(), 1);
}
