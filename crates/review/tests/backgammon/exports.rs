//! CSV and flash cards.

use std::collections::HashMap;

use oihan_records::backgammon::Match;
use oihan_review::backgammon::CardOptions;

use crate::{MATCH, review, review_of};

pub fn rows(text: &str) -> Vec<HashMap<String, String>> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

#[derive(serde::Deserialize)]
pub struct Card {
    front: String,
    back: String,
    tags: String,
}

pub fn cards(text: &str) -> Vec<Card> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .comment(Some(b'#'))
        .has_headers(false)
        .from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn rows_carry_their_file_date_and_opponent() {
    let review = review(MATCH);
    let rows = rows(&review.to_csv("club.mat"));
    assert_eq!(rows.len(), review.decisions.len());

    for (column, expected) in [
        ("file", "club.mat"),
        ("date", "2026-01-31"),
        ("name", "Bob"),
        ("opponent", "Ann"),
        ("cube_error", "wrong pass"),
        ("played_equity", "-1.0"),
    ] {
        assert_eq!(rows[4][column], expected);
    }
}

#[test]
fn no_cell_of_users_text_is_a_formula() {
    let mut record: Match = MATCH.parse().unwrap();
    record.players = ["=1+1".into(), " @Bob, \"B\"".into()];
    record.tags = vec![
        ("Event".into(), "+1".into()),
        ("EventDate".into(), "-1".into()),
    ];
    record.games[0].turns[0].comment = "\t=A1\nmore".into();

    let rows = rows(&review_of(&record).to_csv("=x.mat"));
    for (column, expected) in [
        ("file", "'=x.mat"),
        ("name", "'=1+1"),
        ("opponent", "' @Bob, \"B\""),
        ("event", "'+1"),
        ("date", "'-1"),
        ("comment", "' =A1\nmore"),
    ] {
        assert_eq!(rows[0][column], expected);
    }
}

#[test]
fn a_card_asks_with_a_board_and_answers_on_its_back() {
    let cards = cards(&review(MATCH).to_cards(&CardOptions::default()));
    let [play, double, pass] = &cards[..] else {
        panic!("there are three mistakes");
    };

    assert!(play.front.contains("<svg") && play.front.contains("has 31 to play"));
    assert!(!play.front.contains("8/5 6/5") && !play.front.contains("arrow"));
    assert!(play.back.contains("8/5 6/5"));
    assert_eq!(play.tags, "oihan blunder checker-play opening");

    assert!(double.front.contains("Double or not?"));
    assert!(pass.front.contains("Take or pass?"));
    assert!(pass.back.contains("No double, take"));
}

#[test]
fn cards_can_be_chosen_by_player_and_loss() {
    let review = review(MATCH);
    let count = |options: CardOptions| cards(&review.to_cards(&options)).len();

    assert_eq!(count(CardOptions::default().player("ANN")), 2);
    assert_eq!(count(CardOptions::default().min_loss(1.0)), 1);

    // A best play has nothing to teach, however low the bar.
    let imperfect = review.decisions.iter().filter(|made| made.loss > 0.0);
    assert_eq!(
        count(CardOptions::default().min_loss(0.0)),
        imperfect.count()
    );
}

#[test]
fn anki_finds_nothing_to_act_on_in_users_text() {
    let marks = r"[sound:a.mp3] [latex]x[/latex] [$]x[/$] [[type:Front]] {{c1::x}} \(x\) \[x\]";
    let mut record: Match = MATCH.parse().unwrap();
    record.players[0] = marks.into();
    record.tags = vec![("Event".into(), marks.into())];
    record.games[0].turns[0].comment = marks.into();

    for card in cards(&review_of(&record).to_cards(&CardOptions::default())) {
        assert!(!card.front.contains("sound"));
        assert!(!card.back.contains(['[', '{']) && !card.back.contains(r"\("));

        let page = format!("<div>{}</div>", card.back);
        let page = roxmltree::Document::parse(&page).unwrap();
        let texts = page.descendants().filter(|node| node.is_text());
        let shown: String = texts.filter_map(|node| node.text()).collect();
        assert!(shown.contains(marks), "{shown}");
    }
}

#[test]
fn the_note_type_is_named_in_ankis_languages() {
    let text = review(MATCH).to_cards(&CardOptions::default());
    for name in ["Basic", "Einfach", "Basique", "基本"] {
        assert!(text.contains(&format!("\n#notetype:{name}\n")), "{name}");
    }
}
