//! The rules against reference counts and worked cases.

use oihan_baso::{Board, DrawRules, Error, MAX_PERFT_DEPTH, Move, Position};

/// Four plies that lead back to the starting position.
const SHUFFLE: [&str; 4] = ["a2a3", "a7a6", "a3a2", "a6a7"];

fn played(transcript: &str) -> Board {
    Board::from_transcript(transcript, DrawRules::default()).unwrap()
}

/// How many of up to `most` shuffling plies can be played.
fn shuffles_until_over(rules: DrawRules, most: usize) -> usize {
    let mut board = Board::new(Position::default(), rules);
    for mv in SHUFFLE.iter().cycle().take(most) {
        if board.push(mv.parse().unwrap()).is_err() {
            break;
        }
    }
    board.moves().len()
}

#[test]
fn perft_from_the_start() {
    let counts = [1, 8, 64, 864, 11_664, 182_736, 2_862_716, 53_548_928];
    for (depth, count) in (0..).zip(counts) {
        assert_eq!(Position::default().perft(depth), Ok(count));
    }
}

#[test]
fn perft_refuses_too_great_a_depth() {
    let start = Position::default();
    let depth = MAX_PERFT_DEPTH + 1;

    assert!(start.perft(depth).is_err());
    assert!(start.perft_divide(depth).is_err());
    assert!(start.perft_until(depth, || false, |_, _| {}).is_err());
}

#[test]
fn perft_reports_progress_and_stops_midway() {
    let start = Position::default();

    let mut reports = Vec::new();
    let count = start.perft_until(5, || false, |done, total| reports.push((done, total)));
    assert_eq!(count, Ok(Some(182_736)));
    assert_eq!(reports, Vec::from_iter((1..=8).map(|done| (done, 8))));

    let mut questions = 0;
    let stop_at_the_twentieth = || {
        questions += 1;
        questions == 20
    };
    let count = start.perft_until(MAX_PERFT_DEPTH, stop_at_the_twentieth, |_, _| {});
    assert_eq!(count, Ok(None));
}

#[test]
fn perft_table() {
    let rows: Vec<&str> = include_str!("data/perft.tsv").lines().skip(1).collect();
    assert_eq!(rows.len(), 108);

    for row in rows {
        let mut fields = row.split('\t');
        let fen = fields.next().unwrap();
        let position: Position = fen.parse().unwrap();
        assert_eq!(position.fen(), fen);

        for depth in 1..=4 {
            let expected: u64 = fields.next().unwrap().parse().unwrap();
            assert_eq!(position.perft(depth), Ok(expected), "{fen} depth {depth}");
        }

        let moves = played(fen).legal_moves();
        let mut names: Vec<String> = moves.iter().map(Move::to_string).collect();
        names.sort();
        assert_eq!(names.join(" "), fields.next().unwrap_or(""), "{fen}");
    }
}

#[test]
fn outcomes_have_reasons() {
    let shuffled_twice = SHUFFLE.repeat(2).join(" ");
    for (transcript, outcome) in [
        ("8/8/8/4p3/4P3/8/8/8 w moves e4e5", "White wins (no pawns)"),
        ("7p/8/8/8/4P3/8/8/8 w moves e4e5w", "Black wins (no pawns)"),
        ("7p/8/8/8/8/8/b7/P1b5 b moves c1b1", "Black wins (no moves)"),
        (
            "7p/8/8/8/8/8/b7/P1b5 b 99 moves c1b1",
            "Black wins (no moves)",
        ),
        ("7p/8/8/8/8/8/8/P7 w 99 moves a1a2", "Draw (quiet plies)"),
        (&shuffled_twice, "Draw (repetition)"),
    ] {
        let mut board = played(transcript);
        assert_eq!(board.outcome().unwrap().to_string(), outcome);
        assert!(board.legal_moves().is_empty());
        assert_eq!(board.push("a2a3".parse().unwrap()), Err(Error::GameOver));

        board.pop().unwrap();
        assert_eq!(board.outcome(), None);
    }
}

#[test]
fn draw_rules_can_be_changed() {
    for (repetitions, quiet_plies, plies) in
        [(Some(2), None, 4), (None, Some(30), 30), (None, None, 300)]
    {
        let rules = DrawRules::new(repetitions, quiet_plies).unwrap();
        assert_eq!(shuffles_until_over(rules, 300), plies);
    }

    assert!(DrawRules::new(Some(1), None).is_err());
    assert!(DrawRules::new(None, Some(0)).is_err());
    assert!(DrawRules::new(None, Some(65_536)).is_err());
}

#[test]
fn repetitions_count_beyond_the_range_of_the_quiet_counter() {
    let rules = DrawRules::new(Some(20_001), None).unwrap();
    assert_eq!(shuffles_until_over(rules, 100_000), 80_000);
}

#[test]
fn transcripts_are_read_in_each_form() {
    let fen = Position::default().fen();
    for text in [
        "e2e3 e7e6",
        "moves e2e3 e7e6",
        "startpos e2e3 e7e6",
        " startpos  moves\te2e3 e7e6\n",
        &format!("{fen} moves e2e3 e7e6"),
        &format!("fen {fen} moves e2e3 e7e6"),
    ] {
        assert_eq!(played(text).transcript(), "startpos moves e2e3 e7e6");
    }

    let set_up = "fen 7p/8/8/8/8/8/8/P7 b 3 9";
    assert_eq!(played(set_up).transcript(), set_up);
}

#[test]
fn bad_transcripts_name_their_fault() {
    for (text, cause) in [
        ("startpos e2e3 moves e7e6", "invalid FEN"),
        ("fen", "empty"),
        ("e2e3 e2e3", "no piece on e2"),
        ("startpos moves e2", "not a move"),
    ] {
        let error = Board::from_transcript(text, DrawRules::default()).unwrap_err();
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn bad_fens_name_their_fault() {
    for (fen, cause) in [
        ("", "empty"),
        ("8/8/8 w", "3 ranks"),
        ("7p/8/8/8/8/8/8/P8 w", "rank 1 has 9"),
        ("7k/8/8/8/8/8/8/P7 w", "rank 8 has 'k'"),
        ("7p/8/8/8/8/8/8/P7", "side to move"),
        ("7p/8/8/8/8/8/8/P7 w -1", "quiet plies"),
        ("7p/8/8/8/8/8/8/P7 w 0 1 x", "follows"),
        ("7p/8/8/8/8/8/8/PWWW4 w", "3 of the wolf"),
        ("7b/8/8/8/8/8/8/B7 w", "no pawn"),
    ] {
        let error = fen.parse::<Position>().unwrap_err();
        assert!(error.to_string().contains(cause), "{fen}: {error}");
    }
}

#[test]
fn illegal_moves_say_why() {
    let position: Position = "7p/8/8/3w4/2pSb3/3P3P/8/8 w".parse().unwrap();
    for (mv, cause) in [
        ("a1a2", "no piece"),
        ("d4d9", "not on the 8×8 board"),
        ("d4d3", "own piece"),
        ("d4d6", "no free path"),
        ("d4d5", "capture a wolf"),
        ("h3h4w", "half"),
    ] {
        let error = position.try_play(mv.parse().unwrap()).unwrap_err();
        assert!(error.to_string().contains(cause), "{mv}: {error}");
    }
}

#[test]
fn moves_are_read_as_people_write_them() {
    assert_eq!(" E4xE5=W ".parse::<Move>(), "e4e5w".parse());

    for text in ["e4e5p", "e4e12", "e4", "é4e5"] {
        assert!(text.parse::<Move>().is_err(), "{text}");
    }
}
