//! The rules against reference counts and hand-worked cases.

use oihan_baso::*;

fn played(fen: &str, moves: &str) -> Board {
    let mut board: Board = fen.parse().unwrap();
    moves
        .split_whitespace()
        .for_each(|mv| board.push(mv.parse().unwrap()).unwrap());
    board
}

const START: &str = "srwbbwrs/pppppppp/8/8/8/8/PPPPPPPP/SRWBBWRS w";

#[test]
fn perft_from_the_start() {
    let counts: Vec<u64> = (0..=7)
        .map(|depth| Position::default().perft(depth).unwrap())
        .collect();
    assert_eq!(counts, [1, 8, 64, 864, 11664, 182736, 2862716, 53548928]);
    assert!(Position::default().perft(MAX_PERFT_DEPTH + 1).is_err());
}

#[test]
fn perft_table() {
    let rows: Vec<Vec<&str>> = include_str!("data/perft.tsv")
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect())
        .collect();
    assert_eq!(rows.len(), 108);
    for row in rows {
        let position: Position = row[0].parse().unwrap();
        assert_eq!(position.fen(), row[0]);
        for depth in 1..=4 {
            assert_eq!(
                position.perft(depth).unwrap().to_string(),
                row[depth as usize],
                "{} depth {depth}",
                row[0]
            );
        }
        let mut moves: Vec<String> = played(row[0], "")
            .legal_moves()
            .iter()
            .map(Move::to_string)
            .collect();
        moves.sort();
        assert_eq!(
            moves.join(" "),
            row.get(5).copied().unwrap_or(""),
            "{}",
            row[0]
        );
    }
}

#[test]
fn outcomes_have_reasons() {
    for (fen, moves, outcome) in [
        ("8/8/8/4p3/4P3/8/8/8 w", "e4e5", "White wins (no pawns)"),
        ("7p/8/8/8/4P3/8/8/8 w", "e4e5w", "Black wins (no pawns)"),
        ("7p/8/8/8/8/8/b7/P1b5 b", "c1b1", "Black wins (no moves)"),
        ("7p/8/8/8/8/8/b7/P1b5 b 99", "c1b1", "Black wins (no moves)"),
        ("7p/8/8/8/8/8/8/P7 w 99", "a1a2", "Draw (quiet plies)"),
        (
            START,
            "a2a3 a7a6 a3a2 a6a7 a2a3 a7a6 a3a2 a6a7",
            "Draw (repetition)",
        ),
    ] {
        let mut board = played(fen, moves);
        assert_eq!(board.outcome().unwrap().to_string(), outcome);
        assert!(board.legal_moves().is_empty());
        assert_eq!(board.push("a2a3".parse().unwrap()), Err(Error::GameOver));
        board.pop().unwrap();
        assert_eq!(board.outcome(), None);
    }
}

#[test]
fn draw_rules_can_be_changed() {
    let plies_until_over = |rules| {
        let mut board = Board::new(Position::default(), rules);
        let shuffle = ["a2a3", "a7a6", "a3a2", "a6a7"].iter().cycle().take(300);
        shuffle
            .take_while(|mv| board.push(mv.parse().unwrap()).is_ok())
            .count()
    };
    assert_eq!(plies_until_over(DrawRules::new(Some(2), None).unwrap()), 4);
    assert_eq!(
        plies_until_over(DrawRules::new(None, Some(30)).unwrap()),
        30
    );
    assert_eq!(plies_until_over(DrawRules::new(None, None).unwrap()), 300);
    assert!(DrawRules::new(Some(1), None).is_err());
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
        let message = fen.parse::<Position>().unwrap_err().to_string();
        assert!(message.contains(cause), "{fen}: {message}");
    }
}

#[test]
fn illegal_moves_say_why() {
    let position: Position = "7p/8/8/3w4/2pSb3/3P3P/8/8 w".parse().unwrap();
    for (mv, cause) in [
        ("a1a2", "no piece"),
        ("d4d3", "own piece"),
        ("d4d6", "no free path"),
        ("d4d5", "capture a wolf"),
        ("h3h4w", "half"),
    ] {
        let message = position
            .try_play(mv.parse().unwrap())
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause), "{mv}: {message}");
    }
    assert_eq!(" E4xE5=W ".parse::<Move>(), "e4e5w".parse());
    assert!(
        ["e4e5p", "e4e9", "e4", "é4e5"]
            .iter()
            .all(|text| text.parse::<Move>().is_err())
    );
}
