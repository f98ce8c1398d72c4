//! A user's own evaluator in the place of the networks.

use std::collections::HashMap;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use oihan_backgammon::{BAR, Board, Dice};
use oihan_files::is_blank;
use oihan_search::Error as SearchError;

use crate::evaluator::{Phase, look_up, results};
use crate::{Error, Probabilities};

/// How far outside 0 to 1 a chance may stray by rounding.
const ROUNDING: f32 = 1e-4;

/// The longest name of an evaluator, in bytes.
const MAX_NAME: usize = 1000;

/// Whatever went wrong in an [`Evaluator`]. It comes back in [`Error::Evaluator`].
pub type EvaluatorError = Box<dyn std::error::Error + Send + Sync>;

/// An evaluation of your own, for the engine to search, double and roll out with.
///
/// A function of the same form as [`Evaluator::evaluate`] is one too. The engine keeps no answer
/// from one question to the next, so an evaluator may learn in between. Work that is stored and
/// taken up again needs it to have a [name](crate::EngineOptions::named_evaluator).
///
/// ```
/// use oihan_backgammon::{Board, Position};
/// use oihan_backgammon_engine::{
///     Engine, EngineOptions, Evaluator, EvaluatorError, Probabilities, Settings,
/// };
///
/// struct PipCount;
///
/// impl Evaluator for PipCount {
///     fn evaluate(&self, boards: &[Board]) -> Result<Vec<Probabilities>, EvaluatorError> {
///         let chances = |board: &Board| {
///             let lead = f32::from(board.opponent().pips()) - f32::from(board.mover().pips());
///             let win = 1.0 / (1.0 + (-lead / 20.0).exp());
///             Probabilities { win, ..Probabilities::default() }
///         };
///         Ok(boards.iter().map(chances).collect())
///     }
/// }
///
/// let mut engine = Engine::new(EngineOptions::default().evaluator(PipCount))?;
/// let start = engine.evaluate(&Position::default(), &Settings::plies(0))?;
/// assert_eq!(start.probabilities.win, 0.5);
/// # Ok::<(), oihan_backgammon_engine::Error>(())
/// ```
pub trait Evaluator: Send + Sync {
    /// The chances of the player on roll on each board, before the roll and without a cube.
    ///
    /// A batch has up to about a thousand boards. None is a finished game or has both sides home,
    /// since the engine knows those exactly. An error ends the question that the engine was asked.
    fn evaluate(&self, boards: &[Board]) -> Result<Vec<Probabilities>, EvaluatorError>;
}

impl<F> Evaluator for F
where
    F: Fn(&[Board]) -> Result<Vec<Probabilities>, EvaluatorError> + Send + Sync,
{
    fn evaluate(&self, boards: &[Board]) -> Result<Vec<Probabilities>, EvaluatorError> {
        self(boards)
    }
}

/// A board as numbers, to train an [`Evaluator`] on. The rows are the checkers of the player on
/// roll and of the opponent, each from their own side: those off, on points 1 to 24, and on the
/// bar.
///
/// ```
/// use oihan_backgammon::Board;
/// use oihan_backgammon_engine::checker_counts;
///
/// let [mover, opponent] = checker_counts(&Board::START);
/// assert_eq!(mover[6], 5);
/// assert_eq!(opponent[24], 2);
/// ```
pub fn checker_counts(board: &Board) -> [[u8; BAR as usize + 1]; 2] {
    [board.mover(), board.opponent()].map(|side| std::array::from_fn(|place| side.counts()[place]))
}

pub fn check_name(name: &str) -> Result<(), Error> {
    if name.chars().all(is_blank) || name.len() > MAX_NAME {
        return Err(Error::InvalidOption(format!(
            "an evaluator's name must not be blank, or longer than {MAX_NAME} bytes"
        )));
    }
    Ok(())
}

/// An evaluator as options hold it. The engine keeps no state that a panic in one could spoil.
pub struct SharedEvaluator {
    inner: AssertUnwindSafe<Arc<dyn Evaluator>>,
    pub name: Option<String>,
}

impl SharedEvaluator {
    pub fn new(evaluator: impl Evaluator + 'static, name: Option<String>) -> SharedEvaluator {
        let inner: Arc<dyn Evaluator> = Arc::new(evaluator);
        SharedEvaluator {
            inner: AssertUnwindSafe(inner),
            name,
        }
    }

    /// The evaluator's answer, checked and tidied.
    fn evaluate(&self, boards: &[Board]) -> Result<Vec<Probabilities>, SearchError> {
        let answers = self.inner.evaluate(boards).map_err(SearchError::callback)?;
        if answers.len() != boards.len() {
            return Err(SearchError::BrokenGame(format!(
                "the evaluator gave {} answers for {} boards",
                answers.len(),
                boards.len()
            )));
        }

        let is_chance = |number: &f32| (-ROUNDING..=1.0 + ROUNDING).contains(number);
        for (board, answer) in boards.iter().zip(&answers) {
            if !answer.to_array().iter().all(is_chance) {
                return Err(SearchError::BrokenGame(format!(
                    "the evaluator gave {:?} for {}, and chances are from 0 to 1",
                    answer.to_array(),
                    board.position_id()
                )));
            }
        }
        Ok(answers.iter().map(Probabilities::tidied).collect())
    }
}

impl Clone for SharedEvaluator {
    fn clone(&self) -> SharedEvaluator {
        SharedEvaluator {
            inner: AssertUnwindSafe(Arc::clone(&self.inner)),
            name: self.name.clone(),
        }
    }
}

impl fmt::Debug for SharedEvaluator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Evaluator({:?})", self.name)
    }
}

/// One thread's last batch.
#[derive(Default)]
pub struct Batch {
    answers: HashMap<Board, Probabilities>,
    /// The number of the search that the answers belong to.
    search: u64,
    /// The board whose rolls are being played, and how many of them have been.
    parent: Option<Board>,
    rolls_played: usize,
}

impl Batch {
    /// The chances on a board that was fetched.
    pub fn chances(&self, board: &Board) -> Probabilities {
        if is_known_exactly(board) {
            return look_up(board);
        }
        self.answers[board]
    }
}

/// Asks an evaluator for the boards of a searcher's threads, in batches.
pub struct Batcher {
    evaluator: SharedEvaluator,
    searches: AtomicU64,
}

impl Batcher {
    pub fn new(evaluator: SharedEvaluator) -> Batcher {
        Batcher {
            evaluator,
            searches: AtomicU64::new(0),
        }
    }

    /// Makes sure that `batch` has the chances on `boards`.
    pub fn fetch(&self, batch: &mut Batch, boards: &[Board]) -> Result<(), SearchError> {
        self.forget_earlier_searches(batch);

        let wanted = boards.iter().filter(|board| !is_known_exactly(board));
        let is_fetched = |board| batch.answers.contains_key(board);
        if wanted.clone().all(is_fetched) {
            return Ok(());
        }

        let wanted: Vec<Board> = wanted.copied().collect();
        let answers = self.evaluator.evaluate(&wanted)?;
        batch.answers = wanted.into_iter().zip(answers).collect();
        Ok(())
    }

    /// Notes that a roll of `parent` is about to be valued. Two in a row mean that the search is
    /// going through all 21, so their results are fetched as one large batch.
    pub fn prefetch(&self, batch: &mut Batch, parent: &Board) -> Result<(), SearchError> {
        self.forget_earlier_searches(batch);

        if batch.parent.replace(*parent) != Some(*parent) {
            batch.rolls_played = 0;
        }
        batch.rolls_played += 1;

        if batch.rolls_played == 2 {
            self.fetch(batch, &results_of_every_roll(parent))?;
        }
        Ok(())
    }

    /// The evaluator may have learned since the last search, so its answers are stale.
    pub fn begin_search(&self) {
        self.searches.fetch_add(1, Relaxed);
    }

    fn forget_earlier_searches(&self, batch: &mut Batch) {
        let search = self.searches.load(Relaxed);
        if batch.search != search {
            *batch = Batch {
                search,
                ..Batch::default()
            };
        }
    }
}

fn is_known_exactly(board: &Board) -> bool {
    matches!(Phase::of(board), Phase::Bearoff | Phase::Over)
}

fn results_of_every_roll(board: &Board) -> Vec<Board> {
    let mut all = Vec::new();
    let mut of_one_roll = Vec::new();
    for dice in Dice::ALL {
        results(board, dice, &mut of_one_roll);
        all.extend(&of_one_roll);
    }

    // Different rolls often reach the same board.
    all.sort_unstable();
    all.dedup();
    all
}
