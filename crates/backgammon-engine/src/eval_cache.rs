//! The networks' latest answers. Different rolls often reach the same board.

use oihan_backgammon::Board;

use crate::Probabilities;
use crate::evaluator::{Evaluator, Phase};

/// More would catch a few more repeats, but push the weights out of the processor's cache.
const SLOTS: usize = 4096;

#[derive(Clone, Copy)]
struct Answer {
    key: u64,
    chances: Probabilities,
    phase: Phase,
}

/// One answer to a slot, the newest winning.
pub struct EvalCache(Vec<Option<Answer>>);

impl Default for EvalCache {
    fn default() -> EvalCache {
        EvalCache(vec![None; SLOTS])
    }
}

impl EvalCache {
    /// What `evaluator` says of `board`. It is asked only if that has been forgotten.
    pub fn evaluate(&mut self, evaluator: &mut Evaluator, board: &Board) -> (Probabilities, Phase) {
        let key = board.key();
        let slot = &mut self.0[key as usize % SLOTS];
        if let Some(answer) = slot.filter(|answer| answer.key == key) {
            return (answer.chances, answer.phase);
        }

        let (chances, phase) = evaluator.evaluate(board);
        *slot = Some(Answer {
            key,
            chances,
            phase,
        });
        (chances, phase)
    }
}

#[cfg(test)]
mod tests {
    use oihan_backgammon::Dice;

    use super::*;
    use crate::Weights;
    use crate::evaluator::results;

    fn successors(board: &Board) -> Vec<Board> {
        let after = |dice| {
            let mut boards = Vec::new();
            results(board, dice, &mut boards);
            boards
        };
        Dice::ALL.into_iter().flat_map(after).collect()
    }

    #[test]
    fn answers_are_the_evaluators_when_boards_repeat_and_share_slots() {
        let mut evaluator = Evaluator::new(Weights::default().networks);
        let mut eval_cache = EvalCache::default();

        let openings = successors(&Board::START);
        let replies = openings.iter().flat_map(successors);
        for board in replies.take(4 * SLOTS) {
            let expected = evaluator.evaluate(&board);
            assert_eq!(eval_cache.evaluate(&mut evaluator, &board), expected);
        }
    }
}
