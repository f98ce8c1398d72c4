//! Positions as players paste, build, change and print them.

use oihan_backgammon::*;

const BOARD: &str = "-b----E-C---eE---c-e----B-";
const BOARD_ID: &str = "4HPwATDgc/ABMA";

/// The opening 31 at 2-4 in a match to 7, with the bottom player on roll.
const XGID: &str = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:2:4:0:7:10";

fn position(text: &str) -> Position {
    text.parse()
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn refusal(text: &str) -> String {
    text.parse::<Position>().unwrap_err().to_string()
}

#[test]
fn ids_are_read_as_pasted() {
    let expected = position(XGID);
    let state = expected.match_id();
    let diagram = expected.to_string();
    let prose = "Any recommendation? Congratulating myself on INTRODUCTION. ".repeat(100);

    for text in [
        format!(" xgid={BOARD}:0:0:1:13:2:4:0:7:10\r\n"),
        format!("\u{feff}{BOARD}:0:0:1:31:2:4:0:7"),
        format!("XGID = {BOARD} : 0 : 0 : 1 : 31 : 2 : 4 : 0 : 7 : 10"),
        format!("{XGID}\n\nX:プレーヤー 1   O:プレーヤー 2\n{diagram}\nキューブ: 1\n{prose}"),
        format!("{prose}[code]{XGID}[/code]\n> {XGID}.\n|--------------------------:|"),
        format!("See https://example.org/board/XGID:{BOARD}:0:0:1:31:2:4:0:7:10?size=2 for it"),
        format!("{BOARD_ID} {state}"),
        format!("GNUID={BOARD_ID}:{state}"),
        format!("GNUbg ID: {state}:{BOARD_ID}, I think"),
        format!(" GNU Backgammon  Position ID: {BOARD_ID}\n   Match ID   : {state}\n{diagram}"),
        format!("ID de posición: {BOARD_ID}\nID del encuentro : {state}\n{prose}"),
        format!("Position ID: {BOARD_ID} Match ID: {state}\nAs an XGID: {XGID}\n{BOARD_ID}"),
    ] {
        assert_eq!(position(&text), expected, "{text}");
    }
}

#[test]
fn ids_survive_links_and_typographic_dashes() {
    let gnubg_id = position(XGID).gnubg_id();
    let escaped = |id: &str| {
        id.replace(':', "%3A")
            .replace('/', "%2f")
            .replace('=', "%3D")
    };

    for id in [
        format!("https://example.org/?id={}&size=2", escaped(XGID)),
        format!("https://example.org/?id={}&size=2", escaped(&gnubg_id)),
        XGID.replace("---", "—").replace("--", "–"),
        XGID.replace("--", "—"),
        XGID.replace("--", "–"),
        XGID.replace('-', "\u{2011}"),
        XGID.replace('-', "\\-"),
        XGID.replace('E', "E\u{200b}"),
        gnubg_id.replace('/', "/<wbr>"),
    ] {
        assert_eq!(position(&id), position(XGID), "{id}");
        assert_eq!(position(&format!("I won 52% — see {id}")), position(XGID));
    }
}

#[test]
fn an_xgid_may_be_cut_by_the_end_of_a_line() {
    for ending in [
        ":7:10", ":13:10", ":25:15", ":11:3", ":0:10", ":7:00", ":7:0",
    ] {
        let id = XGID.replace(":7:10", ending);
        for cut in "XGID=".len()..id.len() {
            for gap in ["\r\n", "\n> ", " "] {
                let wrapped = format!("{}{gap}{}", &id[..cut], &id[cut..]);
                for text in [format!("Look at {wrapped}, please"), wrapped] {
                    assert_eq!(position(&text), position(&id), "{text}");
                }
            }
        }
    }

    let unlabelled = format!("{BOARD}:0:0:1:31:0:0:0:1\n3:10");
    assert_eq!(position(&unlabelled).stakes().match_length(), 13);

    let old_form = XGID.strip_suffix(":10").unwrap();
    assert_eq!(
        position(&format!("See {old_form}\n1:05 pm")),
        position(XGID)
    );
}

#[test]
fn numbers_that_follow_an_xgid_are_not_part_of_it() {
    for limit in [":0", ":1", ":10"] {
        let id = XGID.replace(":10", limit);
        for prose in [
            "0.722 for no double",
            "5/2 5/4",
            "1. 8/5 6/5",
            "0-0 to 7",
            "31 to play",
        ] {
            assert_eq!(
                position(&format!("{id}\n{prose}")),
                position(&id),
                "{prose}"
            );
        }
    }
}

#[test]
fn an_xgid_that_a_forum_has_shortened_is_refused() {
    for ending in ["1...", "13:1…"] {
        let text = format!("See XGID={BOARD}:0:0:1:31:0:0:0:{ending} for it");
        assert!(refusal(&text).contains("cut short"), "{text}");
    }
    assert_eq!(position(&format!("Well, {XGID}... hm")), position(XGID));
}

#[test]
fn an_xgid_that_ends_in_0_keeps_its_cube() {
    assert_eq!(position(&XGID.replace(":10", ":0")), position(XGID));

    let doubled = position(&format!("{BOARD}:1:1:1:D:0:0:0:0:0"));
    assert_eq!(doubled.phase(), Phase::Answer);
}

#[test]
fn every_cube_limit_survives_an_xgid() {
    for doublings in 0..=15 {
        let stakes = Stakes::default().with_cube_limit(1 << doublings).unwrap();
        let limited = Position::default().with_stakes(stakes);

        assert_eq!(position(&limited.xgid()), limited);
        assert_eq!(Position::from_stored_xgid(&limited.xgid()), Ok(limited));
    }
}

#[test]
fn a_stored_xgid_that_ends_in_0_has_no_cube() {
    let stored = Position::from_stored_xgid(&XGID.replace(":10", ":0")).unwrap();
    assert_eq!(stored.stakes().cube_limit(), 1);
}

#[test]
fn a_position_seen_from_the_other_side_is_the_same_one() {
    let from_the_top = position(&format!("{BOARD}:0:0:-1:31:4:2:0:7:10"));
    let text = format!("{} or {XGID}", from_the_top.gnubg_id());
    assert_eq!(position(&text), position(XGID));
}

#[test]
fn several_positions_are_listed_or_refused() {
    let ids = [
        XGID,
        &XGID.replace(":31:", ":42:"),
        "tm0BBByz7wYAAA:UQmgAAAAEAAA",
        "8N4ZAAbg/xMAIA",
    ];
    let text = format!("{}\nAgain: {XGID}", ids.join("\n"));

    assert_eq!(Position::find_all(&text).unwrap(), ids.map(position));
    assert_eq!(text.parse::<Position>(), Err(Error::SeveralPositions(4)));
}

#[test]
fn bad_ids_name_their_fault() {
    let xgid = |fields| format!("XGID={BOARD}:{fields}");
    for (id, cause) in [
        ("", "empty"),
        ("4HPwATDgc/ABM", "13 characters"),
        ("8N4ZAAbg/xMAIA\n4HPwATDgc/ABM", "13 characters"),
        ("4HPwATDgc?ABMA", "character 10"),
        ("//////////////", "80 checkers"),
        ("AAAAAAAAAAAAAA", "no checkers"),
        (&XGID.replacen('E', "F", 1), "16 checkers"),
        (&xgid("0:0:1:71:0:0:0:0:10"), "not 7"),
        (&xgid("0:0:0:31:0:0:0:0:10"), "turn"),
        (&xgid("0:0:1:31:7:0:0:7:10"), "already won"),
        (&xgid("0:0:1:31:1:0:1:7:10"), "Crawford"),
        (&xgid("1:-1:1:D:0:0:0:0:10"), "owns the cube"),
        (&xgid("0:0"), "not 3"),
        (&"A".repeat(5000), "limit"),
        ("What would you play here?", "there is no XGID"),
    ] {
        assert!(refusal(id).contains(cause), "{id}: {}", refusal(id));
    }
}

#[test]
fn a_damaged_id_in_prose_is_not_passed_over() {
    for (damaged, cause) in [
        (XGID.replace("----", "—"), "XGID's board"),
        (XGID.replace("XGID=-b--", "-b"), "24 characters"),
        (XGID.replace(":0:7:10", ""), "not 7"),
        (format!("{BOARD_ID}:cAkAAAAAAAA"), "11 characters"),
        (format!("{BOARD_ID} Match ID: cAkAAAAAAAA"), "11 characters"),
        ("Position ID: 4HPwATDgc/ABM".into(), "13 characters"),
        ("4HPwATDgc/ABM cAkAAAAAAAAA".into(), "no whole position ID"),
    ] {
        let text = format!("First there was {XGID} and then {damaged} came up");
        assert!(refusal(&text).contains(cause), "{text}: {}", refusal(&text));
    }
}

#[test]
fn match_ids_without_a_decision_say_what_they_hold() {
    for (state, moment) in [
        ("QRkAAAAAAAAA", "a beaver is on offer"),
        ("QhEAAAAAAAAA", "a raccoon is on offer"),
        ("cCMgABAAAAAE", "the match is over, at 1-0"),
        ("cEHgAAAAAAAE", "the resignation of a gammon is on offer"),
        ("cATgAAAACAAE", "the game is over: a double was passed"),
    ] {
        let read = format!("{BOARD_ID}:{state}").parse::<Position>();
        let Err(Error::NothingToAnalyse(why)) = read else {
            panic!("{state}: {read:?}");
        };
        assert!(why.contains(moment), "{why}");
    }
}

#[test]
fn a_finished_board_survives_its_match_id() {
    let last_roll = position("-A-----------------n------:0:0:1:21:0:0:0:0:10");
    let over = last_roll.after_notation("1/off").unwrap();
    assert_eq!(position(&over.gnubg_id()), over);
}

#[test]
fn boards_are_built_from_counts() {
    let side = Side::from_points([(24, 2), (13, 5), (8, 3), (6, 5)]).unwrap();
    assert_eq!(Board::new(side, side), Ok(Board::START));
    assert_eq!(Board::NACKGAMMON.pips(), (194, 194));
    assert!(Side::from_points([(26, 1)]).is_err());

    let mut counts = [0; 26];
    counts[0] = -2;
    counts[25] = 1;
    let board = Board::from_counts(counts).unwrap();
    assert_eq!(board.pips(), (25, 50));
    assert_eq!(board.counts(), counts);

    counts[0] = 2;
    assert!(Board::from_counts(counts).is_err());
}

/// The XGID's fields after the board, once `edit` has been applied to those of `fields`.
fn after_change(fields: &str, edit: impl FnOnce(&mut Changes)) -> Result<String, Error> {
    let board = "-a----E-C---eE---c-e----B-";
    let mut changes = Changes::default();
    edit(&mut changes);

    let changed = position(&format!("{board}:{fields}")).changed(&changes)?;
    Ok(changed.xgid().replace(&format!("XGID={board}:"), ""))
}

#[test]
fn a_change_keeps_whatever_still_makes_sense() {
    let crawford = "0:0:1:31:6:2:1:7:10";
    let redoubled = "1:1:1:D:0:0:3:0:10";

    let other_turn = after_change(crawford, |changes| changes.turn = Some(Player::Zero));
    assert_eq!(other_turn.unwrap(), "0:0:-1:31:6:2:1:7:10");

    let longer = after_change(crawford, |changes| changes.length = Some(9));
    assert_eq!(longer.unwrap(), "0:0:1:31:6:2:0:9:10");

    let centred = after_change(redoubled, |changes| changes.cube = Some(1));
    assert_eq!(centred.unwrap(), "0:0:1:D:0:0:3:0:10");

    let rolled = after_change(redoubled, |changes| changes.dice = Some("65".parse().ok()));
    assert_eq!(rolled.unwrap(), "1:1:1:65:0:0:3:0:10");

    let in_match = after_change(redoubled, |changes| changes.length = Some(5));
    assert_eq!(in_match.unwrap(), "1:1:1:D:0:0:0:5:10");
}

#[test]
fn an_impossible_change_is_refused() {
    let why = |edit: fn(&mut Changes)| {
        let error = after_change("0:0:1:31:4:2:0:7:10", edit).unwrap_err();
        error.to_string()
    };

    assert!(why(|changes| changes.length = Some(3)).contains("already won"));
    assert!(why(|changes| changes.crawford = Some(true)).contains("one point"));
    assert!(why(|changes| changes.jacoby = Some(true)).contains("Jacoby"));
    assert!(why(|changes| changes.cube = Some(2)).contains("needs an owner"));
    assert!(why(|changes| changes.cube = Some(3)).contains("power of two"));
}

#[test]
fn a_position_draws_itself() {
    let diagram = position("a-----G-C---dE---c-e------:1:-1:1:52:2:4:0:7:10").to_string();
    let expected = "\
+13-14-15-16-17-18-+---+19-20-21-22-23-24-+
| X           O    |   | O                |  O: 131 pips, 2 off, score 4
| X           O    |   | O                |
| X           O    |   | O                |
| X                |   | O                |
| X                |   | O                |  Match to 7
|                  |BAR|                  |  Cube 2 (O's); X to play 52
|                  |   | 7                |
| O                |   | X                |
| O           X    |   | X                |
| O           X    |   | X                |
| O           X    | O | X                |  X: 131 pips, score 2
+12-11-10--9--8--7-+---+-6--5--4--3--2--1-+";
    assert_eq!(diagram, expected);
}

const OGID: &str = "0cchhhjjjjjkkmm:55666688dddddop:B1N:25:B:R:2:4:7:12";
const SNOWIE: &str = "7;0;0;0;1;Ane Mendi;Jon;0;2;4;2;-1;-1;-1;0;2;0;2;5;0;3;0;0;0;-5;2;0;0;0;-2;0;-4;-2;0;0;0;0;1;5;2;";
const SAME_AS_XGID: &str = "XGID=aa-B-BE-C---eB---b-db----A:1:-1:1:52:2:4:0:7:10";

#[test]
fn ogids_and_snowies_text_are_read_alone_and_in_prose() {
    for id in [OGID, SNOWIE, SNOWIE.trim_end_matches(';')] {
        for text in [
            id.to_owned(),
            format!("What now?\r\n{id} Thanks."),
            format!("{id}\n{SAME_AS_XGID}"),
        ] {
            assert_eq!(position(&text).xgid(), SAME_AS_XGID, "{text}");
        }
    }
    for label in ["OGID=", "ogid:", "https://example.org/position/"] {
        assert_eq!(position(&format!("{label}{OGID}")).xgid(), SAME_AS_XGID);
    }
}

#[test]
fn an_ogid_names_who_acted_last() {
    let start = "11ccccchhhjjjjj:66666888dddddoo";
    for (fields, expected) in [
        ("N0N:31:W:R:6:1:7C", "0:0:-1:31:6:1:1:7:10"),
        ("W1O::W:D:0:0:0", "1:1:1:D:0:0:0:0:10"),
        ("N0N::W:IW", "0:0:1:00:0:0:0:0:10"),
    ] {
        let read = position(&format!("{start}:{fields}"));
        assert_eq!(read.xgid(), format!("XGID={BOARD}:{expected}"));
    }
}

#[test]
fn a_damaged_id_is_blamed_on_its_own_format() {
    for (text, blame) in [
        (OGID.replace(":B:", ":X:"), "OGID's colour"),
        (OGID.replacen('0', "p", 1), "OGID's checkers"),
        (format!("{OGID}:3"), "OGID's game has 3 checkers"),
        (
            SNOWIE.replacen(";0;0;0;-5", "", 1),
            "Snowie's text has 36 fields",
        ),
        (SNOWIE.replacen("-5", "x", 1), "Snowie's text has"),
    ] {
        let error = text.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains(blame), "{error}");
    }
}
