//! Set positions, variations and optional rules: read, and kept by both writers.

use oihan_backgammon::{Action, Board, Cube, Player, Position};
use oihan_records::backgammon::{Game, Match};

use crate::{
    CLUB, RIGHT, after_opening, assert_survives_both_formats, copies, game_text, read, refusal,
};

/// Two checkers on the left player's 6 and 5 points, and three on the right player's 2 point.
const RACE: &str = "-----AA----------------c--";

#[test]
fn a_set_position_gives_the_board_and_the_cube() {
    for (cube, expected) in [
        ("0", Cube::default()),
        ("-1", Cube::new(2, Some(Player::Zero)).unwrap()),
        ("2", Cube::new(4, Some(Player::One)).unwrap()),
    ] {
        let set_up = format!("; Set Pos={RACE}/{cube}\n");
        let row = format!("1) {RIGHT}21: 2/0 2/1");

        for text in [
            game_text(9, &format!("{set_up}{row}")),
            game_text(
                9,
                &format!("{}{row}", set_up.replace("; Set Pos=", ";set pos = ")),
            ),
            format!("{set_up}{}", game_text(9, &row)),
        ] {
            let record = read(&text);
            let start = record.games[0].turns[0].position;

            assert_eq!(start.board().pips(), (6, 11));
            assert_eq!(start.stakes().cube(), expected);
            assert!(!record.games[0].has_opening_roll());
            assert_survives_both_formats(&record);
        }
    }
}

#[test]
fn a_position_may_be_set_in_the_middle_of_a_game() {
    let set_up = format!("; Set Pos={RACE}/0\n3) {RIGHT}21: 2/0 2/1");

    let jumped = read(&after_opening(5, &format!("2) 65: 24/13\n{set_up}")));
    assert_eq!(jumped.games[0].position.board().pips(), (11, 3));
    assert_survives_both_formats(&jumped);

    let explained = read(&after_opening(5, &format!("2) 65: Illegal play\n{set_up}")));
    assert!(matches!(
        explained.games[0].turns[2].action,
        Action::IllegalPlay(_)
    ));
    assert_survives_both_formats(&explained);
}

#[test]
fn a_game_from_any_position_is_kept_whole() {
    for fields in [
        "0:0:1:00:0:0:3:0:10",
        "0:0:-1:00:2:4:0:7:10",
        "1:1:1:D:2:1:0:7:6",
        "2:-1:1:52:0:0:1:0:10",
        "0:0:1:52:6:2:1:7:10",
        "0:0:1:00:6:2:0:7:10",
        "0:0:1:00:0:0:0:0:0",
    ] {
        let position: Position = format!("{RACE}:{fields}").parse().unwrap();
        let mut record = Match::new(Default::default(), position.stakes().match_length());
        record.games.push(Game::from_position(position));

        for copy in copies(&record) {
            assert_eq!(copy.games[0].position, position, "{fields}");
        }
    }
}

#[test]
fn only_sgf_holds_an_automatic_double() {
    let record = read("(;GM[6]CV[2];W[31hefe])");
    assert_eq!(
        read(&record.to_sgf()).games[0]
            .position
            .stakes()
            .cube()
            .value(),
        2
    );
    assert!(
        record
            .to_mat()
            .unwrap_err()
            .to_string()
            .contains("write SGF")
    );
}

#[test]
fn nackgammon_has_its_own_start() {
    let game = game_text(5, "1) 43: 23/20 24/20\n  Wins 1 point");
    for text in [
        format!("; [Variation \"NackGammon\"]\n{game}"),
        format!("[Variant \"Nackgammon\"]\n{game}"),
        format!("{game}; [VARIATION \"nackgammon\"]"),
    ] {
        let record = read(&text);
        assert!(record.warnings.is_empty());

        for copy in copies(&record) {
            assert_eq!(*copy.games[0].turns[0].position.board(), Board::NACKGAMMON);
            assert!(copy.games[0].has_opening_roll());
            assert_eq!(
                *copy.next_game().unwrap().position.board(),
                Board::NACKGAMMON
            );
        }
    }
}

#[test]
fn converting_keeps_the_crawford_rule_or_its_absence() {
    for has_rule in [true, false] {
        let rule = if has_rule { "RU[Crawford]" } else { "" };
        let mut record = read(&format!("(;GM[6]MI[length:3]{rule}RE[W+2R];W[31hefe])"));
        record.games.push(record.next_game().unwrap());

        for copy in copies(&record).iter().flat_map(copies) {
            assert_eq!(copy.has_crawford_rule(), has_rule);
            assert_eq!(copy.games[1].position.stakes().is_crawford(), has_rule);
        }
    }
}

#[test]
fn a_rule_is_known_by_its_other_names() {
    for (length, usual, other) in [
        (3, r#"[Crawford "Off"]"#, r#"[Crawford Rule "Off"]"#),
        (0, r#"[Jacoby "On"]"#, r#"[jacoby_rule "On"]"#),
        (0, r#"[Beaver "On"]"#, r#"[Beavers "On"]"#),
        (0, r#"[CubeLimit "4"]"#, r#"[Cube Limit "4"]"#),
    ] {
        let game = game_text(length, "1) 31: 8/5 6/5");
        let tagged = |tag| read(&format!("; {tag}\n{game}"));

        assert_eq!(tagged(other), tagged(usual), "{other}");
    }
}

#[test]
fn a_line_that_changes_the_game_is_never_skipped() {
    for (line, cause) in [
        (
            "; [Variation \"HyperGammon (3)\"]",
            "\"HyperGammon (3)\" is not supported",
        ),
        ("; [Variant \"Plakoto\"]", "\"Plakoto\" is not supported"),
        ("; [Variation “NackGammon”]", "is not a tag"),
        ("; [Jacoby \"On\"] [Jacoby \"Off\"]", "earlier"),
        ("; Set Pos=-A--bb--/0", "8 characters"),
        (&format!("; Set Pos={RACE}/40"), "not the cube"),
    ] {
        let message = refusal(&format!("{line}\n{CLUB}"));
        assert!(message.starts_with("line 1: "), "{message}");
        assert!(message.contains(cause), "{message}");
    }

    let harmless = read(&format!("; [Weather \"Rain\"]\n; Set to music\n{CLUB}"));
    assert_eq!(harmless.score(), read(CLUB).score());
}
