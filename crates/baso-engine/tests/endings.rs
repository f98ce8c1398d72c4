//! The exact endings, as the engine uses them.

use oihan_baso::{Board, DrawRules, Position};
use oihan_baso_engine::{Engine, Line, Proof, endings};
use oihan_search::Limits;
use oihan_search::alphabeta::Score;

const WON_IN_19: &str = "8/8/8/8/5p2/8/2P5/8 w";

fn best_line(board: &Board) -> Line {
    let limits = Limits::new().nodes(1_000);
    let mut lines = Engine::default().analyse(board, &limits, 1).unwrap();
    lines.swap_remove(0)
}

fn played_out(mut board: Board, line: &[oihan_baso::Move]) -> Board {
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

        let won = Score::win_in(plies);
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
    let unhurried = Board::new(*too_late.position(), no_limit);
    assert_eq!(best_line(&unhurried).score, Score::win_in(19));
}

#[test]
fn no_win_is_claimed_through_a_position_that_would_be_drawn() {
    // Each side takes back a move of the fastest win, whose next positions would then draw.
    let start: Position = WON_IN_19.parse().unwrap();
    let second_occurrence = DrawRules::new(Some(2), None).unwrap();
    let fastest = best_line(&Board::new(start, second_occurrence)).pv;

    let mut checked = 0;
    for plies in (2..fastest.len() - 2).step_by(2) {
        let mut board = played_out(Board::new(start, second_occurrence), &fastest[..plies]);
        let last = fastest[plies - 2];
        let back = oihan_baso::Move::new(last.to(), last.from(), None);
        if board.push(back).is_err() || board.outcome().is_some() {
            continue;
        }

        let line = best_line(&board);
        if line.score.estimate().is_none() {
            let end = played_out(board, &line.pv).outcome();
            assert!(end.is_some_and(|end| end.winner.is_some()), "{plies}");
            checked += 1;
        }
    }
    assert!(checked > 0);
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
