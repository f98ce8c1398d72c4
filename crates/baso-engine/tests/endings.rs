//! The exact endings, as the engine uses them.

use oihan_baso::{Board, DrawRules, Move, Position};
use oihan_baso_engine::{Engine, Line, Proof, endings};
use oihan_search::Limits;
use oihan_search::alphabeta::Score;

const WON_IN_19: &str = "8/8/8/8/5p2/8/2P5/8 w";

fn best_line(board: &Board) -> Line {
    let limits = Limits::new().nodes(1_000);
    let mut lines = Engine::default().analyse(board, &limits, 1).unwrap();
    lines.swap_remove(0)
}

fn played_out(mut board: Board, line: &[Move]) -> Board {
    for &mv in line {
        board.push(mv).unwrap();
    }
    board
}

#[test]
fn a_thousand_nodes_get_every_reference_ending_right() {
    let rows = Vec::from_iter(include_str!("data/endings.tsv").lines().skip(1));
    assert_eq!(rows.len(), 150);

    for row in rows {
        let [fen, result, plies] = Vec::from_iter(row.split('\t'))[..] else {
            panic!("{row} should have three fields");
        };
        let plies: u16 = plies.parse().unwrap();
        let board: Board = fen.parse().unwrap();
        let line = best_line(&board);

        let won = Score::win_in(plies.into());
        assert_eq!(
            line.score,
            if result == "win" { won } else { -won },
            "{row}"
        );
        assert_eq!(line.pv.len(), usize::from(plies), "{row}");
        assert!(
            played_out(board, &line.pv)
                .outcome()
                .unwrap()
                .winner
                .is_some()
        );
    }
}

#[test]
fn a_win_on_the_last_quiet_ply_counts_and_a_later_one_is_a_draw() {
    let just_in_time: Board = format!("{WON_IN_19} 81").parse().unwrap();
    assert_eq!(best_line(&just_in_time).score, Score::win_in(19));

    let too_late: Board = format!("{WON_IN_19} 82").parse().unwrap();
    assert_eq!(best_line(&too_late).score.estimate(), Some(0));

    let no_limit = DrawRules::new(Some(3), None).unwrap();
    let unhurried = Board::new(too_late.position().clone(), no_limit);
    assert_eq!(best_line(&unhurried).score, Score::win_in(19));
}

/// A game that starts just after `mv`, and comes round to the position that it is played in.
fn circling_back_to(position: &Position, mv: Move) -> Option<Board> {
    let second_occurrence = DrawRules::new(Some(2), None).unwrap();
    let reversed = |mv: Move| Move::new(mv.to(), mv.from(), None);
    let after = position.play(mv);

    after.legal_moves().into_iter().find_map(|reply| {
        let mut board = Board::new(after.clone(), second_occurrence);
        for step in [reply, reversed(mv), reversed(reply)] {
            board.push(step).ok()?;
        }
        (board.position().key() == position.key()).then_some(board)
    })
}

#[test]
fn no_win_is_claimed_through_a_position_that_would_be_drawn() {
    let mut checked = 0;
    for row in include_str!("data/endings.tsv").lines() {
        let Some((fen, _)) = row.split_once("\twin") else {
            continue;
        };
        let fresh: Board = fen.parse().unwrap();
        let fastest = best_line(&fresh);
        let Some(board) = circling_back_to(fresh.position(), fastest.first_move()) else {
            continue;
        };

        let line = best_line(&board);
        if line.score > Score::win_in(100) {
            let winner = board.position().turn();
            let end = played_out(board, &line.pv).outcome();
            assert_eq!(end.and_then(|end| end.winner), Some(winner), "{fen}");
        }
        checked += 1;
    }
    assert!(checked > 20, "{checked}");
}

#[test]
fn a_search_sees_an_ending_coming() {
    // Once the wolf has taken the squirrel, three pieces are left.
    let board: Board = "7p/8/8/8/3s4/3W4/8/P7 w".parse().unwrap();
    let line = best_line(&board);

    let after = board.position().play("d3d4".parse().unwrap());
    let exact = endings::probe(&after, DrawRules::default()).unwrap();
    assert_eq!(line.score, Score::win_in(exact.plies.unwrap() + 1));
}

#[test]
fn proofs_use_the_endings() {
    let board: Board = WON_IN_19.parse().unwrap();
    let prove = |moves| Engine::default().prove(&board, moves, &Limits::new().nodes(1_000));

    assert_eq!(prove(9).unwrap(), Proof::NoWin);
    assert!(matches!(prove(10).unwrap(), Proof::Win(line) if line.len() == 19));
}
