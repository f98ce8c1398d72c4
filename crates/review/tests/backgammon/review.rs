//! Whole matches, and their reports.

use oihan_backgammon::{Dice, Position};
use oihan_backgammon_engine::{Engine, EngineOptions, Settings};
use oihan_records::backgammon::Match;
use oihan_review::Grade;
use oihan_review::backgammon::{CubeError, GamePhase, Kind, Review, ReviewSettings, svg};
use oihan_search::Stop;

use crate::{MATCH, review, review_of};

fn review_with(settings: &ReviewSettings, threads: usize) -> Review {
    let mut engine = Engine::new(EngineOptions::default().threads(threads)).unwrap();
    Review::with_settings(&mut engine, &MATCH.parse().unwrap(), settings, |_, _| {}).unwrap()
}

#[test]
fn every_decision_is_found_but_no_cube_before_the_opening_roll() {
    let review = review(MATCH);
    let decisions = review.decisions.iter();
    let played: Vec<&str> = decisions.map(|made| made.played.as_str()).collect();

    assert_eq!(
        played.join(", "),
        "6/2, no double, 13/7 8/7, double, pass, 8/4 6/4, no double, 8/5 6/5"
    );
    assert!(
        review
            .decisions
            .iter()
            .all(|made| made.phase == GamePhase::Opening)
    );
    assert_eq!(review.decisions[4].cube_error, Some(CubeError::WrongPass));
    assert_eq!(review.event.as_deref(), Some("Club night"));
    assert_eq!(review.date.as_deref(), Some("2026-01-31"));
}

#[test]
fn ratings_are_split_into_checker_play_and_the_cube() {
    let review = review(MATCH);
    let [ann, bob] = &review.players;
    let opening_loss = review.decisions[0].loss;
    let pass_loss = review.decisions[4].loss;

    assert_eq!(
        (
            ann.checker_decisions,
            ann.double_decisions,
            ann.take_decisions
        ),
        (2, 1, 0)
    );
    assert_eq!(ann.checker_rating, Some(500.0 * opening_loss / 2.0));
    assert!(bob.checker_rating.unwrap() < 5.0);
    assert_eq!(bob.cube_loss, pass_loss);

    let lost = bob.checker_loss + bob.cube_loss;
    assert_eq!(bob.performance_rating, 500.0 * lost / bob.decisions as f64);
}

#[test]
fn only_apparent_errors_get_the_second_pass() {
    let settings = ReviewSettings::from(Settings::plies(0)).second_pass(Some(Settings::deep()));
    let review = review_with(&settings, 1);

    assert_eq!(review.mistakes().len(), 3);
    for decision in &review.decisions {
        let expected = if decision.grade.is_mistake() {
            "deep"
        } else {
            "0-ply"
        };
        assert_eq!(decision.level, expected, "{}", decision.played);

        let made = decision.candidates.iter().find(|own| own.is_played);
        assert_eq!(made.unwrap().level, expected);
    }
    assert!(
        review
            .to_string()
            .contains("at 0-ply, and apparent errors again at the deep level")
    );
}

#[test]
fn threads_change_nothing() {
    let settings = ReviewSettings::from(Settings::plies(0)).second_pass(Some(Settings::plies(1)));
    assert_eq!(review_with(&settings, 1), review_with(&settings, 3));
}

#[test]
fn a_review_stopped_at_once_still_shows_the_moves() {
    let stop = Stop::new();
    stop.stop();
    let review = review_with(&ReviewSettings::default().stop(&stop), 1);

    assert!(review.decisions.is_empty());
    assert!(review.to_html().contains("31: 6/2"));
}

#[test]
fn a_review_comes_back_from_its_json() {
    let review = review(MATCH);
    let json = serde_json::to_string(&review).unwrap();

    assert_eq!(
        Review::from_json(&json, MATCH.parse().unwrap()).unwrap(),
        review
    );
    assert!(Review::from_json("{}", MATCH.parse().unwrap()).is_err());
}

#[test]
fn an_illegal_play_is_shown_and_not_judged() {
    let review = review(&MATCH.replace("31: 6/2 ", "31: 13/2"));
    let decision = &review.decisions[0];

    assert!(decision.illegal && !decision.counted);
    assert_eq!(decision.played, "13/2");
    assert_eq!(decision.grade, Grade::Good);
}

#[test]
fn a_game_from_a_set_position_can_start_with_a_cube_decision() {
    let review = review(
        "0 point match
 Game 1
 Ann : 0                        Bob : 0
; Set Pos=--B---------------------a-/0
  1) 43: 2/off(2)
      Wins 1 point",
    );

    assert_eq!(
        review.decisions[0].cube_error,
        Some(CubeError::MissedDouble)
    );
    assert_eq!(review.decisions[1].phase, GamePhase::BearOff);
}

#[test]
fn nackgammon_starts_with_an_opening_roll() {
    let review = review(
        r#"; [Variation "NackGammon"]
 5 point match
 Game 1
 Ann : 0                        Bob : 0
  1) 43: 24/20 23/20"#,
    );

    assert_eq!(review.decisions.len(), 1);
    assert_eq!(review.decisions[0].phase, GamePhase::Opening);
    assert!(review.to_html().contains("Ann: 194 pips"));
}

#[test]
fn the_report_leaves_out_tags_that_say_nothing() {
    let page = review(&format!("; [Round \"-\"]\n; [Site \"?\"]\n{MATCH}")).to_html();
    assert!(page.contains(">Club night, 2026-01-31<"));
}

#[test]
fn the_answer_to_a_beaver_is_shown_and_not_judged() {
    let review = review(
        "0 point match
 Game 1
 Ann : 0                        Bob : 0
  1) 31: 8/5 6/5                 Doubles => 2
  2)  Beavers => 4               Drops
      Wins 2 points",
    );

    assert_eq!(review.decisions.last().unwrap().played, "beaver");
    assert!(review.to_html().contains("href=\"#game-1-turn-4\">pass"));
}

#[test]
fn the_crawford_game_has_no_cube_decisions() {
    let text = "5 point match\n Game 1\n Ann : 4    Bob : 0\n  1) 31: 8/5 6/5        61: 13/7 8/7";
    let review = review(text);

    assert!(
        review
            .decisions
            .iter()
            .all(|made| made.kind == Kind::Checker)
    );
    assert!(!review.to_html().to_lowercase().contains("double, take"));
}

#[test]
fn the_report_steps_through_every_turn_and_links_only_to_itself() {
    let page = review(MATCH).to_html();

    // Six turns, and each game's last position.
    assert_eq!(page.matches("<section class=\"step").count(), 8);
    assert_eq!(page.matches("<section class=\"step mistake\"").count(), 3);
    assert!(page.contains("Club night, 2026-01-31"));

    assert!(!page.contains("src="));
    for rest in page.split("href=\"").skip(1) {
        let (link, _) = rest.split_once('"').unwrap();
        let id = link.strip_prefix('#').expect("a link stays in the page");
        assert!(page.contains(&format!("id=\"{id}\"")), "{link}");
    }
}

#[test]
fn users_text_stays_text() {
    let markup = "<img \"x\">\u{1b}[2J";
    let mut record: Match = MATCH.parse().unwrap();
    record.players[0] = markup.into();
    record.tags = vec![
        ("Event".into(), markup.into()),
        ("EventDate".into(), markup.into()),
    ];
    record.games[0].comment = markup.into();
    record.games[0].turns[0].comment = markup.into();
    record.warnings.push(markup.into());

    let review = review_of(&record);
    let page = review.to_html();
    assert!(page.contains("&lt;img &quot;x&quot;&gt;"));
    assert!(!page.contains("<img") && !page.contains('\u{1b}'));
    assert!(!review.to_string().contains('\u{1b}'));
}

#[test]
fn the_luck_of_the_opening_rolls_adds_up_to_nothing() {
    let mut sum = 0.0;
    for dice in Dice::ALL.into_iter().filter(|dice| !dice.is_double()) {
        let opening = review(&format!(
            "1 point match\nGame 1\na : 0   b : 0\n1) {dice}: ???"
        ));
        sum += opening.decisions[0].luck.unwrap();
    }

    assert!(sum.abs() < 1e-9, "{sum}");
}

#[test]
fn a_picture_is_xml_with_every_checker_and_arrow() {
    let position = Position::default();
    let play = position.board().parse_play("24/18/13", None).unwrap();
    let picture = svg(&position, Some(&play));
    let document = roxmltree::Document::parse(&picture).unwrap();

    let count = |name, value| {
        let nodes = document.descendants();
        nodes
            .filter(|node| node.attribute(name) == Some(value))
            .count()
    };
    assert_eq!(count("r", "12.5"), 30);
    assert_eq!(count("r", "2.4"), 6 + 5);
    assert_eq!(count("class", "arrow"), 1);
}

#[test]
fn a_missed_double_is_a_step_of_its_own() {
    // With three rolls against three, the player on roll has a double.
    let race = "XGID=-F----------------------f-:0:0:1:00:0:0:0:0:10"
        .parse()
        .unwrap();
    let mut game = oihan_records::backgammon::Game::from_position(race);
    let player = game.position.turn();
    game.roll(player, "21".parse().unwrap()).unwrap();
    let play =
        game.position
            .forced_play()
            .or(game.position.board().parse_play("1/off(2)", None).ok());
    game.push(player, oihan_backgammon::Action::Play(play.unwrap()))
        .unwrap();

    let mut record = oihan_records::backgammon::Match::new(["Ann", "Bob"].map(String::from), 0);
    record.games.push(game);
    let page = crate::review_of(&record).to_html();

    let cube_step = format!(
        r#""step mistake" id="game-1-turn-1-cube" data-position="{}""#,
        race.xgid()
    );
    assert!(page.contains(&cube_step));
    assert!(page.contains(r#""step" id="game-1-turn-1""#));
    assert!(page.contains(r##"href="#game-1-turn-1-cube">no double"##));
}

#[test]
fn plays_that_were_dropped_early_are_set_apart() {
    let page = review(MATCH).to_html();
    let (deep, shallow) = page.split_once("Dropped early").unwrap();
    let (shallow, _) = shallow.split_once("</table>").unwrap();

    assert!(deep.contains("<td>1-ply</td>") && !deep.contains("<td>0-ply</td>"));
    assert!(shallow.contains("<td>0-ply</td>") && !shallow.contains("<td>1-ply</td>"));
}
