//! Static evaluation: picks the database or network that knows a board.

use std::sync::Arc;

use oihan_backgammon::{Board, Dice};
use oihan_nn::integer::Runner;
use oihan_nn::{Level, Simd, dispatch};

use crate::Probabilities;
use crate::bearoff::{one_sided, two_sided};
use crate::net::Networks;
use crate::net::class::Class;
use crate::net::inputs::encode;
use crate::net::outputs::{cumulative, possible_outcomes, softmax};
use crate::net::screen::{Screener, Shortlist};

/// The stage of a game, which decides how a board is evaluated.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Phase {
    /// Checkers can still be hit.
    Contact,
    /// The armies have passed each other.
    Race,
    /// Both armies are home.
    Bearoff,
    /// The player not on roll has won.
    Over,
}

impl Phase {
    /// The stage that `board` is in.
    #[inline(always)]
    pub fn of(board: &Board) -> Phase {
        match (board.mover().rearmost(), board.opponent().rearmost()) {
            (_, 0) => Phase::Over,
            (..=6, ..=6) => Phase::Bearoff,
            (mover, opponent) if mover + opponent > 25 => Phase::Contact,
            _ => Phase::Race,
        }
    }
}

/// One class's networks, with one thread's working memory.
struct ClassRunner {
    value: Runner,
    screen: Screener,
}

/// One thread's evaluator. Its answers do not depend on what it evaluated before.
///
/// ```
/// use oihan_backgammon::Board;
/// use oihan_backgammon_engine::Weights;
/// use oihan_backgammon_engine::networks::{Evaluator, Networks, Phase};
///
/// let networks = Networks::from_bytes(&Weights::default().to_bytes())?;
/// let (chances, phase) = Evaluator::new(networks.into()).evaluate(&Board::START);
///
/// assert_eq!(phase, Phase::Contact);
/// assert!(chances.win > 0.5, "it helps to be on roll");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Evaluator {
    level: Level,
    /// One for each of [`Class::ALL`].
    runners: Vec<ClassRunner>,
}

impl Evaluator {
    /// An evaluator on the fastest instructions that the processor has.
    pub fn new(networks: Arc<Networks>) -> Evaluator {
        Evaluator::with_level(networks, Level::best())
    }

    /// An evaluator on the given instructions.
    pub fn with_level(networks: Arc<Networks>, level: Level) -> Evaluator {
        let runners = networks.by_class.iter().map(|class| ClassRunner {
            value: Runner::new(class.value.clone()),
            screen: Screener::new(class.screen.clone()),
        });
        Evaluator {
            level,
            runners: runners.collect(),
        }
    }

    /// The chances of the player on roll, before the roll, and the stage of the game.
    pub fn evaluate(&mut self, board: &Board) -> (Probabilities, Phase) {
        dispatch!(self.level, |simd| self.evaluate_on(simd, board))
    }

    #[inline(always)]
    fn evaluate_on<S: Simd>(&mut self, simd: S, board: &Board) -> (Probabilities, Phase) {
        let phase = Phase::of(board);
        if matches!(phase, Phase::Bearoff | Phase::Over) {
            return (look_up(board), phase);
        }

        let network = &mut self.runner(board, phase).value;
        let logits = network.run(simd, &encode(board, phase));
        let outcomes = softmax(&logits, possible_outcomes(board, phase));
        (cumulative(outcomes), phase)
    }

    /// Drops the `results` of one roll from `parent` that are not worth a full evaluation.
    pub fn screen(&mut self, parent: &Board, results: &mut Vec<Board>, list: Shortlist) {
        dispatch!(self.level, |simd| {
            // The databases are both faster than the networks and exact.
            let phase = Phase::of(parent);
            if results.len() > 1 && phase != Phase::Bearoff {
                let screen = &mut self.runner(parent, phase).screen;
                screen.keep(simd, results, list);
            }
        });
    }

    #[inline(always)]
    fn runner(&mut self, board: &Board, phase: Phase) -> &mut ClassRunner {
        &mut self.runners[Class::of(board, phase) as usize]
    }
}

/// The chances in a finished game or a bear-off.
pub(crate) fn look_up(board: &Board) -> Probabilities {
    if let Some(size) = board.opponent_win() {
        return Probabilities::lost(size);
    }
    match two_sided::win(board) {
        Some(win) => Probabilities {
            win,
            ..Probabilities::default()
        },
        None => one_sided::probabilities(board),
    }
}

/// The boards that `dice` can lead to. A blocked roll leads to the same checkers with the other
/// player on roll.
pub fn results(board: &Board, dice: Dice, results: &mut Vec<Board>) {
    dispatch!(Level::best(), |_| board.results_into(dice, results));
    if results.is_empty() {
        results.push(board.flipped());
    }
}
