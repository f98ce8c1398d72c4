//! The network's incremental updates and symmetries, proofs against exhaustive search, and the engine's promises.

use oihan_baso::{Board, DrawRules, Position};
use oihan_baso_engine::internals::{NetworkEvaluator, Step, Survey, evaluate_by_hand};
use oihan_baso_engine::*;
use oihan_search::Limits;
use oihan_search::alphabeta::Evaluator;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

fn fresh(position: &Position) -> i32 {
    NetworkEvaluator::new(Weights::default(), oihan_nn::Level::available()[0])
        .evaluate(&Survey::of(*position))
}

/// `pieces` scattered over the first `ranks` ranks from the top, White to move.
fn scattered(pieces: &'static str, ranks: usize) -> impl Strategy<Value = Vec<String>> {
    let cells: Vec<char> = pieces
        .chars()
        .chain(std::iter::repeat('1'))
        .take(8 * ranks)
        .collect();
    Just(cells).prop_shuffle().prop_map(|cells| {
        cells
            .chunks(8)
            .map(String::from_iter)
            .chain(std::iter::repeat("8".into()))
            .take(8)
            .collect()
    })
}

/// Whether the side to move wins within `moves`, by trying everything under the board's own rules.
fn wins(board: &mut Board, moves: u32) -> bool {
    let mover = board.position().turn();
    let after = |board: &mut Board, mv, undecided: &dyn Fn(&mut Board) -> bool| {
        board.push(mv).unwrap();
        let won = board
            .outcome()
            .map_or_else(|| undecided(board), |outcome| outcome.winner == Some(mover));
        board.pop();
        won
    };
    let no_defence = |board: &mut Board| {
        moves > 1
            && board
                .legal_moves()
                .into_iter()
                .all(|reply| after(board, reply, &|board| wins(board, moves - 1)))
    };
    board
        .legal_moves()
        .into_iter()
        .any(|mv| after(board, mv, &no_defence))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn incremental_and_fresh_evaluations_agree(rows in scattered("PPPPPPSSRWBpppppsrrwbb", 8), walk in prop::collection::vec((0..8u8, any::<Index>()), 80)) {
        for level in oihan_nn::Level::available() {
            let mut path = vec![format!("{} w", rows.join("/")).parse::<Position>().unwrap()];
            let mut evaluator = NetworkEvaluator::new(Weights::default(), level);
            evaluator.reset(&Survey::of(path[0]));
            for (step, pick) in &walk {
                let (now, moves) = (path[path.len() - 1], path[path.len() - 1].legal_moves());
                if path.len() > 1 && (*step < 3 || moves.is_empty()) {
                    path.pop();
                    evaluator.pop();
                } else {
                    let mv = (*step != 3).then(|| *pick.get(&moves));
                    path.push(mv.map_or(now.passed(), |mv| now.play(mv)));
                    evaluator.push(&Survey::of(now), mv.map(|mv| Step::new(&now, mv)), &Survey::of(path[path.len() - 1]));
                }
                if step % 3 != 1 {
                    prop_assert_eq!(evaluator.evaluate(&Survey::of(path[path.len() - 1])), fresh(&path[path.len() - 1]));
                }
            }
        }
    }

    #[test]
    fn evaluations_share_the_boards_symmetries(rows in scattered("PPPPPPSSRWBpppppsrrwbb", 8)) {
        let swap = |c: char| if c.is_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
        let mirrored: Vec<String> = rows.iter().map(|row| row.chars().rev().collect()).collect();
        let flipped: Vec<String> = rows.iter().rev().map(|row| row.chars().map(swap).collect()).collect();
        let values = [(rows, "w"), (mirrored, "w"), (flipped, "b")].map(|(rows, turn)| {
            let position = format!("{} {turn}", rows.join("/")).parse().unwrap();
            (fresh(&position), evaluate_by_hand(&position))
        });
        prop_assert_eq!([values[0]; 3], values);
    }

    #[test]
    fn proofs_agree_with_exhaustive_search(
        rows in prop_oneof![scattered("PRpb", 5), scattered("PWppw", 4), scattered("PPBp", 3), scattered("PSppr", 6)],
        history in prop::collection::vec(any::<Index>(), 0..6),
        quiet_limit in 4..12u32,
    ) {
        let mut board = Board::new(format!("{} w", rows.join("/")).parse().unwrap(), DrawRules::new(Some(2), Some(quiet_limit)).unwrap());
        for pick in history {
            board.push(*pick.get(&board.legal_moves())).unwrap();
            if board.outcome().is_some() {
                board.pop();
            }
        }
        let fastest = (1..=3).find(|&moves| wins(&mut board, moves));
        let proof = Engine::new(EngineOptions::default().table_mb(1)).unwrap().prove(&board, 3, &Limits::new()).unwrap();
        prop_assert_eq!(fastest, if let Proof::Win(line) = &proof { Some(line.len().div_ceil(2) as u32) } else { None });
        prop_assert_ne!(&proof, &Proof::Unknown);
        if let Proof::Win(line) = proof {
            let mover = board.position().turn();
            line.into_iter().for_each(|mv| board.push(mv).unwrap());
            prop_assert_eq!(board.outcome().unwrap().winner, Some(mover));
        }
    }
}

#[test]
fn forced_results_carry_their_distance() {
    let (mut engine, mut board) = (
        Engine::default(),
        "7p/8/8/8/8/6S1/8/P7 w".parse::<Board>().unwrap(),
    );
    let line = engine
        .analyse(&board, &Limits::new().depth(12), 1)
        .unwrap()
        .remove(0);
    assert_eq!((line.score.plies_to_win(), line.wdl.win), (Some(3), 1.0));
    board.push(line.first_move()).unwrap();
    assert_eq!(
        engine.analyse(&board, &Limits::new().depth(12), 1).unwrap()[0]
            .score
            .plies_to_loss(),
        Some(2)
    );
    assert_eq!(
        engine
            .prove(&Board::default(), 20, &Limits::new().nodes(1000))
            .unwrap(),
        Proof::Unknown
    );
}

#[test]
fn analysis_repeats_and_lists_distinct_lines() {
    let mut engine = Engine::default();
    let mut analyse = || {
        let lines = engine
            .analyse(&Board::default(), &Limits::new().depth(8), 20)
            .unwrap();
        lines
            .into_iter()
            .map(|line| (line.score, line.first_move(), line.nodes))
            .collect::<Vec<_>>()
    };
    let lines = analyse();
    assert!(lines == analyse() && lines.is_sorted_by(|a, b| a.0 >= b.0));
    assert_eq!(
        lines
            .iter()
            .map(|line| line.1)
            .collect::<std::collections::HashSet<_>>()
            .len(),
        8
    );
}

#[test]
fn finished_games_and_bad_options_are_refused() {
    let over = "8/8/8/8/8/8/8/P7 w".parse().unwrap();
    assert_eq!(
        Engine::default()
            .analyse(&over, &Limits::new(), 1)
            .unwrap_err()
            .to_string(),
        "the game is over"
    );
    assert!(
        Engine::new(EngineOptions::default().table_mb(1 << 30)).is_err()
            && Level::new(0).is_err()
            && Level::new(11).is_err()
    );
    let bytes = Weights::default().to_bytes();
    assert!(bytes.len() < 1 << 20 && Weights::from_bytes(&bytes).unwrap().to_bytes() == bytes);
    assert!(
        Weights::from_bytes(&bytes[..1000])
            .unwrap_err()
            .to_string()
            .contains("damaged")
    );
}
