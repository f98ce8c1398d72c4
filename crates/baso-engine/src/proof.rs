//! Exact answers to "is there a win in N?": the same search with no pruning, no quiescence and no
//! evaluation.

use std::collections::BTreeMap;

use oihan_baso::{Board, DrawRules, Move, Position};
use oihan_search::Limits;
use oihan_search::alphabeta::{Game, Options, Outcome, Searcher};

use crate::engine::check_unfinished;
use crate::exchange::{gain, is_capture};
use crate::{Engine, Error, Step, outcome};

/// The longest proof that can be asked for. Its plies must fit the search's greatest depth.
const MAX_MOVES: u32 = 60;

/// Puts captures before most quiet moves, whose statistics range over about ±30,000.
const CAPTURE_PROMISE: i32 = 20_000;

/// An odd number with well-mixed bits, which spreads a small count over a whole key.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

/// The answer of [`Engine::prove`].
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Proof {
    /// The side to move wins by force. This is a fastest win against a best defence.
    Win(Vec<Move>),
    /// There is no forced win within that many moves.
    NoWin,
    /// A limit ended the search first.
    Unknown,
}

/// The rules with nothing that depends on the path to a position, so that the table cannot mislead.
///
/// A fastest win never repeats a position, so repetition matters only for positions that the game's
/// history has already brought to the brink of a draw.
struct Exact {
    rules: DrawRules,
    drawn_if_seen: Vec<u64>,
    /// Whether the count of quiet plies could end the game, and so must be part of the key.
    quiet_limit_in_reach: bool,
}

impl Exact {
    fn new(board: &Board, plies: u32) -> Exact {
        let rules = board.rules();
        let most_quiet_plies = board.position().quiet_plies() + plies;
        let quiet_limit_in_reach = rules
            .quiet_plies()
            .is_some_and(|limit| most_quiet_plies >= limit);

        Exact {
            rules,
            drawn_if_seen: keys_on_the_brink(board),
            quiet_limit_in_reach,
        }
    }
}

/// The keys of the earlier positions that would draw the game if they occurred once more.
fn keys_on_the_brink(board: &Board) -> Vec<u64> {
    let Some(needed) = board.rules().repetitions() else {
        return Vec::new();
    };

    let mut occurrences = BTreeMap::<u64, u32>::new();
    for position in board.positions() {
        *occurrences.entry(position.key()).or_default() += 1;
    }

    // The root must not count as finished, and a fastest win never returns to it.
    occurrences.remove(&board.position().key());
    occurrences.retain(|_, count| *count + 1 >= needed);
    occurrences.into_keys().collect()
}

impl Game for Exact {
    type Position = Position;
    type Move = Move;

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        position.for_each_move(u64::MAX, |mv| moves.push(mv));
    }

    fn play(&self, position: &Position, mv: Move) -> Position {
        position.play(mv)
    }

    fn outcome(&self, position: &Position) -> Option<Outcome> {
        match outcome(position, self.rules) {
            None if self.drawn_if_seen.contains(&position.key()) => Some(Outcome::Draw),
            outcome => outcome,
        }
    }

    /// Having no move is one of the outcomes.
    #[inline(always)]
    fn may_be_stuck(&self, _: &Position) -> bool {
        false
    }

    fn key(&self, position: &Position) -> u64 {
        if self.quiet_limit_in_reach {
            position.key() ^ u64::from(position.quiet_plies()).wrapping_mul(SPREAD)
        } else {
            position.key()
        }
    }

    fn promise(&self, position: &Position, mv: Move) -> i32 {
        if is_capture(position, mv) {
            CAPTURE_PROMISE + gain(position, Step::new(position, mv))
        } else {
            0
        }
    }

    fn move_id(&self, mv: Move) -> u16 {
        mv.to_bits()
    }

    fn move_from_id(&self, position: &Position, id: u16) -> Option<(Move, bool)> {
        let mv = Move::from_bits(id)?;
        let is_noisy = false;
        position.is_legal(mv).then_some((mv, is_noisy))
    }

    fn move_class(&self, position: &Position, mv: Move) -> usize {
        Step::new(position, mv).class()
    }
}

impl Engine {
    /// Whether the side to move can force a win within `moves` of its own moves (1 to 60), under
    /// the board's draw rules. The depth in `limits` is ignored.
    ///
    /// ```
    /// use oihan_baso::Board;
    /// use oihan_baso_engine::{Engine, Proof};
    /// use oihan_search::Limits;
    ///
    /// let board: Board = "7p/8/8/8/8/6S1/8/P7 w".parse()?;
    /// let engine = Engine::default();
    /// assert_eq!(engine.prove(&board, 1, &Limits::new())?, Proof::NoWin);
    /// assert!(matches!(engine.prove(&board, 2, &Limits::new())?, Proof::Win(_)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn prove(&self, board: &Board, moves: u32, limits: &Limits) -> Result<Proof, Error> {
        self.prove_with_progress(board, moves, limits, |_, _| {})
    }

    /// [`Engine::prove`], calling `progress` with the moves searched so far and `moves`.
    pub fn prove_with_progress(
        &self,
        board: &Board,
        moves: u32,
        limits: &Limits,
        mut progress: impl FnMut(u32, u32),
    ) -> Result<Proof, Error> {
        if !(1..=MAX_MOVES).contains(&moves) {
            return Err(Error::InvalidOption(format!(
                "a proof covers 1 to {MAX_MOVES} moves, not {moves}"
            )));
        }
        check_unfinished(board)?;

        let plies = 2 * moves - 1;
        let options = Options::default()
            .threads(self.options().threads)
            .table_mb(self.options().table_mb);
        let no_evaluation = |_: &Position| 0;
        let mut searcher = Searcher::new(Exact::new(board, plies), no_evaluation, options)?;

        // The final report may hold part of a depth, and only a finished depth proves anything.
        let mut finished = None;
        let limits = limits.clone().depth(plies);
        searcher.search(board.position(), &[], &limits, |report| {
            let line = report.best();
            if line.depth % 2 == 1 {
                progress(line.depth.div_ceil(2), moves);
            }
            finished = Some(line.clone());
        })?;
        let Some(line) = finished else {
            return Ok(Proof::Unknown);
        };

        // The table can show a win beyond the depth, which need not be the fastest.
        let plies_to_win = line.score.plies_to_win();
        if plies_to_win.is_some_and(|distance| distance <= line.depth) {
            Ok(Proof::Win(line.pv))
        } else if line.depth == plies || line.score.plies_to_loss().is_some() {
            Ok(Proof::NoWin)
        } else {
            Ok(Proof::Unknown)
        }
    }
}
