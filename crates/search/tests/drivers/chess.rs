//! Narrow wins in a wide game, from its bare rules.

use cozy_chess::{Board, GameStatus, Move};
use oihan_search::solve::{Options, Report, Solver};
use oihan_search::{Game, Limits, Outcome, legal_moves};

/// Edward Lasker against Thomas, London 1912.
const KING_HUNT: &str = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ - 0 11";

struct Chess;

impl Game for Chess {
    type Position = Board;
    type Move = Move;

    fn moves(&self, board: &Board, moves: &mut Vec<Move>) {
        board.generate_moves(|of_piece| {
            moves.extend(of_piece);
            false
        });
    }

    fn play(&self, board: &Board, mv: Move) -> Board {
        let mut next = board.clone();
        next.play_unchecked(mv);
        next
    }

    fn outcome(&self, _: &Board) -> Option<Outcome> {
        None
    }

    fn key(&self, board: &Board) -> u64 {
        board.hash()
    }

    fn outcome_without_moves(&self, board: &Board) -> Outcome {
        match board.checkers().is_empty() {
            true => Outcome::Draw,
            false => Outcome::Loss,
        }
    }
}

fn solved(board: &Board, options: Options) -> Report<Move> {
    let mut solver = Solver::new(Chess, |_: &Board| 0, options).unwrap();
    solver
        .solve(board, &[], &Limits::new().nodes(1_000_000), |_| {})
        .unwrap()
}

fn after(board: &Board, line: &[Move]) -> Board {
    line.iter()
        .fold(board.clone(), |board, &mv| Chess.play(&board, mv))
}

#[test]
fn a_mate_in_seven_is_proved_in_a_small_table() {
    let board = KING_HUNT.parse().unwrap();
    let report = solved(&board, Options::default().table_mb(1));

    assert_eq!(report.value(), Some(1));
    assert_eq!(report.pv[0].to_string(), "h5h7");
    assert_eq!(after(&board, &report.pv).status(), GameStatus::Won);
}

#[test]
fn fresh_solves_mate_against_every_defence() {
    let mut waiting = vec![(KING_HUNT.parse().unwrap(), 0)];
    while let Some((board, moves)) = waiting.pop() {
        assert!(moves < 16, "{board}");
        let mv = solved(&board, Options::default().line_plies(1)).best_move();
        let attacked = Chess.play(&board, mv.unwrap());

        let replies = legal_moves(&Chess, &attacked);
        assert!(!replies.is_empty() || attacked.status() == GameStatus::Won);
        waiting.extend(
            replies
                .iter()
                .map(|&it| (Chess.play(&attacked, it), moves + 1)),
        );
    }
}

#[test]
fn the_shortest_mate_is_found_for_either_side() {
    let hunt = "h5h7 g8h7 e4f6 h7h6 e5g4 h6g5 h2h4 g5f4 g2g3 f4f3".split(' ');
    let line = Vec::from_iter(hunt.map(|mv| mv.parse().unwrap()));

    for (played, value, plies) in [(10, 1, 3), (9, -1, 4), (8, 1, 5)] {
        let board = after(&KING_HUNT.parse().unwrap(), &line[..played]);
        let report = solved(&board, Options::default().shortest(true));
        assert_eq!((report.value(), report.plies), (Some(value), Some(plies)));
        assert_eq!(report.pv.len(), plies as usize);
        assert_eq!(after(&board, &report.pv).status(), GameStatus::Won);
    }
}
