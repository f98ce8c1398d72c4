//! The networks on each instruction set.

use std::sync::Arc;

use oihan_backgammon::{Board, DiceStream};
use oihan_backgammon_engine::Weights;
use oihan_backgammon_engine::internals::{Evaluator, Networks, Shortlist, results};
use oihan_nn::Level;

const SHORTLIST: Shortlist = Shortlist {
    most: 3,
    margin: 2.0,
};

#[test]
fn every_instruction_set_agrees_with_the_portable_one() {
    let networks = Arc::new(Networks::from_bytes(&Weights::default().to_bytes()).unwrap());
    let mut evaluators: Vec<Evaluator> = Level::available()
        .into_iter()
        .map(|level| Evaluator::with_level(networks.clone(), level))
        .collect();
    let (portable, others) = evaluators.split_first_mut().unwrap();

    let mut dice = DiceStream::new(1, 0);
    let mut board = Board::START;
    for _ in 0..300 {
        let mut all = Vec::new();
        results(&board, dice.roll(), &mut all);
        let mut expected = all.clone();
        portable.screen(&board, &mut expected, SHORTLIST);
        let (expected_chances, _) = portable.evaluate(&board);

        for other in others.iter_mut() {
            let mut shortlist = all.clone();
            other.screen(&board, &mut shortlist, SHORTLIST);
            assert_eq!(shortlist, expected);

            // Without fused multiply-adds the later layers round differently.
            let (chances, _) = other.evaluate(&board);
            assert!((chances.equity() - expected_chances.equity()).abs() < 1e-3);
        }

        board = expected[0];
        if board.is_over() {
            board = Board::START;
        }
    }
}
