//! Match files as programs write them, and as people save or edit them.

use oihan_backgammon::{Action, Player};
use oihan_records::Record;
use oihan_records::backgammon::{Ending, Match};

use crate::{CLUB, RIGHT, after_opening, copies, game_text, outline, read, refusal};

#[test]
fn a_match_file_is_read_whole() {
    let record = read(CLUB);
    assert_eq!(record.players, ["Ann", "José"]);
    assert_eq!(record.length, 5);
    assert_eq!(record.score(), [3, 0]);

    let [first, second, third] = &record.games[..] else {
        panic!("{record:?}");
    };
    assert_eq!((first.ending, first.turns.len()), (Ending::Resigned, 9));
    assert_eq!((second.ending, second.turns.len()), (Ending::Passed, 4));
    assert_eq!((third.ending, third.turns.len()), (Ending::Unfinished, 2));
    assert_eq!(first.turns[6].comment, "a quiet move");

    assert!(matches!(second.turns[1].action, Action::IllegalPlay(_)));
    assert_eq!(second.turns[1].line, 19);
    assert_eq!(second.position.board().pips(), (161, 162));
    assert_eq!(record.warnings.len(), 1);
    assert!(record.warnings[0].starts_with("line 19"));
}

/// The sample, with every run of `gap` or more replaced by `space`.
fn respaced(gap: &str, space: &str) -> String {
    let respace = |line: &str| {
        let parts: Vec<&str> = line.split(gap).filter(|part| !part.is_empty()).collect();
        parts.join(space) + "\n"
    };
    CLUB.lines().map(respace).collect()
}

#[test]
fn dialects_change_nothing() {
    let expected = read(CLUB);
    for text in [
        CLUB.replace('*', "").replace("25/", "Bar/"),
        CLUB.replace("66:            ", "66: Cannot Move"),
        CLUB.replace(" 31:", " 13:").replace("Ann :", "Ann,1666 :"),
        CLUB.replace("????", "???"),
        CLUB.replace("41: ????", "41:"),
        CLUB.replace("Drops\n      Wins", "Drops\n  3)  Wins"),
        CLUB.replace("Player 1", "Player 3")
            .replace("Player 2", "Player 1"),
        CLUB.replace("5 point match", "5-Point Match")
            .replace("Game ", "GAME #"),
        CLUB.replace("; [", "["),
        CLUB.replace('\n', "\r\n\r\n"),
        CLUB.replace('\n', "\r"),
        CLUB.replace(' ', "\u{a0}"),
        format!("\u{feff}Played on Friday\n\n{CLUB}\u{1a}"),
        CLUB.lines()
            .map(|line| format!("{:20}{line}\n", ""))
            .collect(),
        respaced(" ", " "),
        respaced("  ", "\t"),
    ] {
        let Ok(Record::Backgammon(record)) = Record::from_bytes(text.as_bytes()) else {
            panic!("{:?}\n{text}", text.parse::<Match>());
        };
        assert_eq!(outline(&record), outline(&expected), "{text}");
        assert_eq!(record.players, expected.players, "{text}");
    }
}

#[test]
fn encodings_change_nothing() {
    let marked = format!("\u{feff}{CLUB}");
    let encoded: [Vec<u8>; 4] = [
        marked.clone().into_bytes(),
        CLUB.chars().map(|c| c as u8).collect(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];

    // Some programs give text this ending too.
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.xg");
    for bytes in encoded {
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(Match::load(&path).unwrap(), read(CLUB));
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(65 << 20).unwrap();

    let message = Match::load(file.path()).unwrap_err().to_string();
    assert!(message.contains("64 MB"), "{message}");
}

#[test]
fn players_may_change_columns_between_games() {
    let second = format!("Game 2\nBob : 0   Ann : 1\n  1) 65: 24/13{RIGHT}Doubles\n  2) Drops");
    let record = read(&after_opening(5, &format!("  Wins 1 point\n{second}")));

    assert_eq!(record.games[1].turns[0].player, Player::One);
    assert_eq!(record.score(), [2, 0]);
    assert!(record.warnings.is_empty());
}

#[test]
fn a_blank_or_hidden_play_with_no_choice_is_that_play() {
    let rows = |entry: &str| {
        let start = format!("  1) 64: 24/20 24/18{RIGHT}53: 24/21 13/8\n  2) 43: 8/4*/1*");
        read(&game_text(
            5,
            &format!("{start}{RIGHT}53: {entry}\n  3) 21: 20/18 8/7"),
        ))
    };

    for entry in ["", "???"] {
        assert_eq!(outline(&rows(entry)), outline(&rows("bar/20 bar/22")));
        assert!(rows(entry).warnings.is_empty());
    }
}

#[test]
fn both_writers_keep_illegal_plays_names_and_comments() {
    let mut record = read(CLUB);
    record.players = ["a\"] \\ \"b\": 1\n<i>\\".into(), String::new()];

    for copy in copies(&record) {
        assert_eq!(outline(&copy), outline(&record));
        assert_eq!(copy.players, record.players);
        assert_eq!(copy.games[0].turns[6].comment, "a quiet move");
        assert!(copy.tags.contains(&("Event".into(), "Club night".into())));
    }
}

#[test]
fn both_writers_keep_any_tag_with_its_player() {
    let swapped = CLUB
        .replace("1 \"Ann", "2 \"Ann")
        .replace("2 \"José", "1 \"José");
    let record = read(&format!("; [Player 1 Elo \"1600 [a]: b\"]\n{swapped}"));

    for copy in copies(&record) {
        let rating = ("Player 2 Elo".into(), "1600 [a]: b".into());
        assert!(copy.tags.contains(&rating), "{:?}", copy.tags);
        assert_eq!(copy.to_sgf(), record.to_sgf());
    }
}

#[test]
fn what_is_doubtful_gets_a_warning() {
    for (text, warning) in [
        (
            CLUB.replace("5 point match", "Match to five"),
            "read as money play",
        ),
        (
            CLUB.replace("Doubles => 2\n  4)", "Doubles => 4\n  4)"),
            "said to go to 4",
        ),
        (
            CLUB.replace("Ann : 2", "Eve : 2"),
            "not the first game's players",
        ),
        (
            after_opening(5, "2) 65: 24/13\n3) 65: 24/13"),
            "moves twice",
        ),
        (
            format!("; [Crawford \"Maybe\"]\n{CLUB}"),
            "cannot be \"Maybe\"",
        ),
    ] {
        let warnings = read(&text).warnings.join("\n");
        assert!(warnings.contains(warning), "{warnings}");
    }
}

#[test]
fn unreadable_files_name_the_line_and_cause() {
    for (text, cause) in [
        (String::new(), "line 1: this is neither"),
        (
            CLUB.replace("24/18 13/11", "23/17 13/11"),
            "line 10: illegal play: \"23/17 13/11\": no checker is on 23",
        ),
        (CLUB.replace("62:", "72:"), "line 10: invalid dice"),
        (CLUB.replace("24/18 13/11", "???"), "line 10: the play of"),
        (
            CLUB.replace("Doubles => 2\n  4)", "\n  4)"),
            "line 12: illegal play: there is no double",
        ),
        (
            CLUB.replace("Ann : 3", "Ann : 9"),
            "line 24: impossible position",
        ),
        (
            CLUB.replace(" Game 1\n", ""),
            "line 8: these moves have no `Game 1`",
        ),
        (
            CLUB.replace(" Game 3\n", ""),
            "line 24: these moves come after",
        ),
        (CLUB.repeat(2), "a second match"),
        (
            CLUB.replace("5 point match", "") + "      Wins 2 points and the match",
            "line 8: no line such as `7 point match`",
        ),
    ] {
        assert!(refusal(&text).contains(cause), "{}", refusal(&text));
    }
}

#[test]
fn a_gam_file_is_one_game_under_two_names() {
    let rows = format!(
        "  1) 31: 8/5 6/5{RIGHT}Doubles => 2\n  2)  Drops{RIGHT}Wins 1 point and the match\n"
    );
    let record = read(&format!(" Ane Mendi{RIGHT}Jon\n{rows}"));

    assert_eq!(record.players, ["Ane Mendi", "Jon"]);
    assert_eq!((record.length, record.score()), (0, [0, 1]));
    assert!(record.warnings[0].contains("money play"));
    assert!(refusal(&rows).contains("no `Game 1` line"));
}
