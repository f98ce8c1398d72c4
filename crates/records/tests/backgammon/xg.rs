//! eXtreme Gammon's binary files.

use oihan_backgammon::{Action, Board, Player};
use oihan_records::backgammon::{Ending, Match, positions_from_bytes};
use oihan_records::{Error, RecordFile};

use crate::xg_file::{ENTRY_BYTES, FIRST, POINT_MADE, SECOND, START, XgFile, sample};
use crate::{CLUB, RIGHT, assert_survives_both_formats, outcome, outline, read, won};

const MONEY: i32 = 99_999;

fn opened(file: &XgFile) -> Match {
    Match::from_bytes(&file.pack()).unwrap()
}

fn refusal(bytes: &[u8]) -> String {
    Match::from_bytes(bytes).unwrap_err().to_string()
}

#[test]
fn a_match_has_the_games_of_its_text_twin() {
    let twin = read(&format!(
        "5 point match
Game 1
a : 0   b : 0
1) 31: 8/5 6/5{RIGHT}Doubles
2) Drops
Game 2
a : 0   b : 1
1) 31: 8/5 6/5{RIGHT}Doubles
2) Takes{RIGHT}65: ???
   Wins 4 points"
    ));
    let record = opened(&sample());

    assert_eq!(outline(&record), outline(&twin));
    assert_eq!(record.players, ["望月", "José"]);
    assert!(
        record
            .tags
            .contains(&("EventDate".into(), "1996.01.01".into()))
    );
    assert!(record.tags.contains(&("EventTime".into(), "13.00".into())));
    assert_survives_both_formats(&record);
}

#[test]
fn redoubles_are_in_the_entry_of_their_double() {
    for (choices, cube, winner) in [
        ([1, 2, 1, -1], 4, None),
        ([1, 2, 0, -1], 2, Some(Player::One)),
        ([1, 2, 2, 1], 8, None),
        ([1, 2, 2, 0], 4, Some(Player::Zero)),
    ] {
        let file = XgFile::new(MONEY)
            .game([0, 0])
            .cube(FIRST, POINT_MADE, 0, choices);
        let game = &opened(&file).games[0];

        assert_eq!(game.position.stakes().cube().value(), cube, "{choices:?}");
        assert_eq!(game.winner, winner, "{choices:?}");
    }
}

#[test]
fn an_illegal_play_stands_with_a_warning() {
    let file = XgFile::new(5)
        .game([0, 0])
        .roll(FIRST, START, 0, [6, 5])
        .played(POINT_MADE);
    let record = opened(&file.result(SECOND, 1));

    assert!(matches!(
        record.games[0].turns[0].action,
        Action::IllegalPlay(_)
    ));
    assert!(record.warnings[0].starts_with("game 1, turn 1: illegal play"));
    assert_eq!(
        outcome(&record.games[0]),
        won(Player::One, 1, Ending::Resigned)
    );
}

#[test]
fn the_rules_come_from_the_header() {
    let nackgammon = XgFile::new(7).integers(96, &[1]).bytes(100, &[0]);
    let record = opened(&nackgammon.game([0, 0]));
    assert_eq!(*record.games[0].position.board(), Board::NACKGAMMON);
    assert!(!record.has_crawford_rule());

    let hypergammon = XgFile::new(7).integers(96, &[2]);
    assert!(refusal(&hypergammon.pack()).contains("\"Hypergammon\" is not supported"));
}

#[test]
fn comments_lose_their_styles_and_keep_their_letters() {
    let fonts =
        r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial;}{\f2\fcharset128 Gothic;}}";
    for (body, expected) in [
        (
            r"{\*\generator Riched20;}\pard\f0 d\'e9j\'e0 {\b vu}\par",
            "déjà vu",
        ),
        ("one\\par\x01\x02\\{two\\}\\tab\\\\", "one\n{two}\t\\"),
        (r"\f1\'c4\'e0 \f2\'94\'5c", "Да 能"),
        (r"\u321?\uc0\u-10179\u-8704!", "Ł😀!"),
    ] {
        let rtf = format!(r"{{\rtf1\ansi\ansicpg1252{fonts}{body}}}");
        let file = XgFile::new(5).game([0, 0]).roll(FIRST, START, 0, [3, 1]);
        assert_eq!(
            opened(&file.comment(&rtf)).games[0].turns[0].comment,
            expected
        );
    }
}

#[test]
fn a_position_file_gives_its_position() {
    let fields_of = |file: XgFile| {
        let position = positions_from_bytes(&file.pack()).unwrap()[0];
        assert_eq!(position.board_seen_by(Player::Zero).counts(), POINT_MADE);
        position.xgid().split_once(':').unwrap().1.to_owned()
    };
    let before_roll = |choices| {
        XgFile::new(7)
            .game([2, 4])
            .cube(SECOND, POINT_MADE, -1, choices)
    };
    let undoubled = [0, -1, -1, -1];

    assert_eq!(fields_of(before_roll(undoubled)), "1:1:1:00:4:2:0:7:10");
    assert_eq!(
        fields_of(before_roll([1, -1, -1, -1])),
        "1:1:1:D:4:2:0:7:10"
    );
    assert_eq!(
        fields_of(before_roll([1, 1, -1, -1])),
        "1:1:1:00:4:2:0:7:10"
    );

    let rolled = before_roll(undoubled).roll(SECOND, POINT_MADE, -1, [2, 5]);
    assert_eq!(fields_of(rolled), "1:1:1:52:4:2:0:7:10");
}

#[test]
fn a_position_from_the_editor_has_no_choice_made_yet() {
    let set_up = || XgFile::new(MONEY).game([0, 0]).board(21, POINT_MADE);
    let position_of = |file: XgFile| positions_from_bytes(&file.pack()).map(|all| all[0]);

    let before_roll = position_of(set_up().cube(SECOND, POINT_MADE, 0, [-1; 4])).unwrap();
    assert_eq!(before_roll.board_seen_by(Player::Zero).counts(), POINT_MADE);
    assert_eq!(before_roll.turn(), Player::One);

    // A play that has not been made leaves its result empty.
    let rolled = set_up().roll(SECOND, POINT_MADE, 0, [6, 6]).played([0; 26]);
    let dice = "66".parse().ok();
    assert_eq!(position_of(rolled).unwrap(), before_roll.with_dice(dice));

    let error = position_of(set_up()).unwrap_err();
    assert!(error.to_string().contains("who is on roll"), "{error}");
}

#[test]
fn sizes_are_bounded_before_they_are_trusted() {
    assert!(refusal(&sample().pack_claiming(u32::MAX)).contains("limit of 64 MB"));
    assert!(refusal(&sample().pack_claiming(2560)).contains("damaged"));
    assert!(refusal(&sample().pack_claiming(60 << 20)).contains("damaged"));
}

#[test]
fn a_damaged_file_is_refused_and_never_misread() {
    let whole = sample().pack();
    let expected = opened(&sample());

    for length in [4, 8232, 8240, whole.len() - 40, whole.len() - 1] {
        assert!(refusal(&whole[..length]).contains("cut short"), "{length}");
    }

    // Nothing is read from the rest of the header.
    for at in (4..24).chain(8232..whole.len()) {
        let mut bytes = whole.clone();
        bytes[at] ^= 0x55;
        match Match::from_bytes(&bytes) {
            Ok(record) => assert_eq!(record, expected, "byte {at}"),
            Err(error) => assert!(error.to_string().contains("eXtreme Gammon"), "{error}"),
        }
    }
}

#[test]
fn wild_numbers_in_a_sound_archive_are_refused_or_harmless() {
    let fields = [
        12, 16, 20, 24, 28, 32, 36, 56, 64, 92, 96, 100, 108, 132, 612,
    ];
    let mut refused = 0;

    for entry in (0..sample().entries.len()).step_by(ENTRY_BYTES) {
        for (field, value) in fields
            .iter()
            .flat_map(|at| [(at, i32::MIN), (at, i32::MAX)])
        {
            let mut file = sample();
            file.entries[entry + field..][..4].copy_from_slice(&value.to_le_bytes());

            match Match::from_bytes(&file.pack()) {
                Ok(record) => assert_eq!(read(&record.to_sgf()).score(), record.score()),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 0);
}

#[test]
fn its_names_are_not_written_to() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["match.xg", "position.XGP"] {
        let path = folder.path().join(name);

        assert!(matches!(read(CLUB).save(&path), Err(Error::CannotWrite(_))));
        assert!(matches!(
            RecordFile::create(&path),
            Err(Error::CannotWrite(_))
        ));
        assert!(!path.exists());
    }
}

#[test]
fn the_stored_analysis_goes_with_its_turn() {
    let singles = |values: &[f32]| Vec::from_iter(values.iter().flat_map(|it| it.to_le_bytes()));
    let chances = [0.01, 0.125, 0.45, 0.55, 0.25, 0.02];

    let file = XgFile::new(5)
        .game([0, 0])
        .roll(FIRST, START, 0, [3, 1])
        .played(POINT_MADE)
        .integers(188, &[2])
        .board(192, POINT_MADE)
        .board(218, START)
        .integers(1280, &[1001])
        .bytes(1408, &singles(&[&chances[..], &[0.5]].concat()))
        .cube(SECOND, POINT_MADE, 0, [1, 1, 0, 0])
        .integers(92, &[3])
        .bytes(152, &singles(&[-0.25, -0.75, 1.0]))
        .roll(SECOND, POINT_MADE, 1, [6, 5]);
    let record = opened(&file);
    let [play, double, take, roll] = &record.games[0].turns[..] else {
        panic!("there are four turns");
    };

    // The second candidate is no legal play.
    let [best] = &play.xg.plays[..] else {
        panic!("one candidate is left");
    };
    assert_eq!(best.play.to_string(), "8/5 6/5");
    assert_eq!((best.equity, &*best.level), (0.5, "XG Roller+"));
    assert_eq!(best.chances, [0.55, 0.25, 0.02, 0.125, 0.01]);

    let cube = double.xg.cube.as_ref().unwrap();
    assert_eq!(
        (cube.no_double, cube.double_take, &*cube.level),
        (-0.25, -0.75, "4-ply")
    );
    assert_eq!(take.xg, double.xg);
    assert_eq!(roll.xg, Default::default());
}
