//! Records of any game.

use oihan_games::{NAMES, named};
use oihan_records::any::Record;
use oihan_search::any::{AnyGame, Board};
use oihan_search::{Game, Notation, Outcome};

/// Up to `plies` of moves and rolls that depend only on `seed`.
fn wander(mut board: Board, seed: usize, plies: usize) -> Board {
    for ply in 0..plies {
        let count = board.state().actions();
        if count == 0 {
            break;
        }
        board.push((seed * 31 + ply * ply / 3) % count).unwrap();
    }
    board
}

#[test]
fn every_classic_survives_a_round_trip_at_any_point() {
    for name in NAMES {
        let game = named(name).unwrap();
        for plies in (0..12).chain([2_000]) {
            let mut record = Record::from(wander(game.board(), plies, plies));
            record.set_name(1, "A \"B\"");
            record.comments.insert(plies.min(1), "a } b".into());
            if record.board.ending().is_none() {
                record.decided = [None, Some(Some(1)), Some(None)][plies % 3];
            }

            let text = format!("{record}\n{record}");
            let read = oihan_records::Record::from_bytes(text.as_bytes()).unwrap();
            let twice = vec![record.clone(), record];
            assert_eq!(read, oihan_records::Record::Any(twice), "{text}");
        }
    }
}

#[test]
fn extra_turns_and_a_set_start_are_numbered() {
    let game = named("kalah").unwrap();
    let record = Record::parse(&game, "3 1 6 2").unwrap();
    assert!(
        record.to_string().ends_with("\n1. 3 1 6 2. 2 *\n"),
        "{record}"
    );

    let game = named("connect-four").unwrap();
    let record = Record::parse(&game, r#"[FEN "4"] 5 4"#).unwrap();
    assert!(
        record.to_string().ends_with("\n1... 5 2. 4 *\n"),
        "{record}"
    );
    assert_eq!(Record::parse(&game, &record.to_string()).unwrap(), record);
}

#[test]
fn a_move_that_looks_like_a_result_is_a_move() {
    let game = named("ur").unwrap();
    let record = Record::parse(&game, "1. 1: 0-1 1:0-1").unwrap();
    assert_eq!(record.board.actions().len(), 4);
    assert_eq!(record.result(), "*");

    // Light resigns instead of playing 0-1.
    let mut resigned = Record::parse(&game, "1:").unwrap();
    resigned.decided = Some(Some(1));
    assert_eq!(
        Record::parse(&game, &resigned.to_string()).unwrap(),
        resigned
    );
}

/// Every word can be played at any time, for ever.
#[derive(Clone)]
struct Awkward;

const WORDS: [&str; 12] = [
    "(1,2)", "[1,2]", "{a}", ";", "%", "*", "1-0", "2.", "x!", "y+", "1.5", "a(b",
];

impl Game for Awkward {
    type Position = u64;
    type Move = usize;

    fn moves(&self, _: &u64, moves: &mut Vec<usize>) {
        moves.extend(0..WORDS.len());
    }

    fn play(&self, plies: &u64, _: usize) -> u64 {
        plies + 1
    }

    fn outcome(&self, _: &u64) -> Option<Outcome> {
        None
    }

    fn key(&self, plies: &u64) -> u64 {
        *plies
    }
}

impl Notation for Awkward {
    fn write_move(&self, _: &u64, mv: usize) -> String {
        WORDS[mv].into()
    }

    fn write_position(&self, plies: &u64) -> String {
        plies.to_string()
    }

    fn parse_position(&self, _: &str) -> Result<u64, String> {
        Err("it cannot read".into())
    }
}

#[test]
fn a_games_words_may_look_like_anything() {
    let game = AnyGame::from_rules("Awkward", Awkward, 0);
    for seed in 0..WORDS.len() {
        let mut record = Record::from(wander(game.board_at(game.start().clone()), seed, 300));
        record.comments.insert(2, "a".into());
        record.decided = [None, Some(Some(0))][seed % 2];

        let twice = Record::parse_all(&game, &format!("{record}\n{record}")).unwrap();
        assert_eq!(twice, [record.clone(), record]);
    }
}

#[test]
fn a_report_does_not_replace_the_record_of_an_unknown_game() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.pgn");
    let game = AnyGame::from_rules("Awkward", Awkward, 0);
    Record::save(&[game.board().into()], &path).unwrap();

    assert!(oihan_records::Record::refuse_replacing(&path).is_err());
    assert_eq!(Record::load(&game, &path).unwrap().len(), 1);
}

#[test]
fn unreadable_records_name_the_line_and_cause() {
    let game = named("connect-four").unwrap();
    for (text, cause) in [
        ("1. 4 4\n2. 8", "line 2: illegal move \"8\""),
        (
            "\n[Variant \"Othello\"]",
            "line 2: this is a game of \"Othello\"",
        ),
        ("[FEN \"9\"]\n\n1. 4", "line 1: "),
        ("[FormatVersion \"3\"]", "line 1: format version"),
        ("4 5 4 5 4 5 4\n0-1", "line 2: the result contradicts"),
        ("4 5 4 5 4 5 4\n5", "line 2: the game is over"),
    ] {
        let message = Record::parse_all(&game, text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
