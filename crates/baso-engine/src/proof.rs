//! Exact answers to "is there a win in N?": the same search with no pruning, no quiescence and no
//! evaluation.

use std::collections::BTreeMap;

use oihan_baso::{Board, Move};
use oihan_search::Limits;
use oihan_search::alphabeta::{Game, Options, Outcome, Searcher};

use crate::backend::{Root, Searchable};
use crate::variant::VariantGame;
use crate::{BasoXake, Engine, EngineOptions, Error};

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
/// history has already brought within one occurrence of a draw.
struct Pathless<G> {
    game: G,
    drawn_if_seen: Vec<u64>,
    /// Whether the count of quiet plies could end the game, and so must be part of the key.
    quiet_limit_in_reach: bool,
}

impl<G: Searchable> Pathless<G> {
    fn new(game: G, root: &Root, plies: u32) -> Pathless<G> {
        let most_quiet_plies = root.position.quiet_plies() + plies;
        let quiet_limit = root.draw_rules.quiet_plies();

        Pathless {
            game: game.adapted(root).unwrap_or(game),
            drawn_if_seen: keys_that_would_draw(root),
            quiet_limit_in_reach: quiet_limit.is_some_and(|limit| most_quiet_plies >= limit),
        }
    }
}

/// The keys of the earlier positions that would draw the game if they occurred once more.
fn keys_that_would_draw(root: &Root) -> Vec<u64> {
    let Some(needed) = root.draw_rules.repetitions() else {
        return Vec::new();
    };

    let mut occurrences = BTreeMap::<u64, u32>::new();
    for &key in &root.earlier_keys {
        *occurrences.entry(key).or_default() += 1;
    }

    // The root must not count as finished, and a fastest win never returns to it.
    occurrences.remove(&root.position.key());
    occurrences.retain(|_, count| *count + 1 >= needed);
    occurrences.into_keys().collect()
}

impl<G: Searchable> Game for Pathless<G> {
    type Position = G::Position;
    type Move = G::Move;

    #[inline(always)]
    fn moves(&self, position: &G::Position, moves: &mut Vec<G::Move>) {
        self.game.moves(position, moves);
    }

    #[inline(always)]
    fn play(&self, position: &G::Position, mv: G::Move) -> G::Position {
        self.game.play(position, mv)
    }

    fn outcome(&self, position: &G::Position) -> Option<Outcome> {
        match self.game.outcome(position) {
            None if self.drawn_if_seen.contains(&self.game.key(position)) => Some(Outcome::Draw),
            outcome => outcome,
        }
    }

    /// Having no move is one of the outcomes.
    #[inline(always)]
    fn may_be_stuck(&self, _: &G::Position) -> bool {
        false
    }

    fn key(&self, position: &G::Position) -> u64 {
        let key = self.game.key(position);
        if self.quiet_limit_in_reach {
            let quiet_plies = self.game.reversible_plies(position) as u64;
            key ^ quiet_plies.wrapping_mul(SPREAD)
        } else {
            key
        }
    }

    fn exact(&self, position: &G::Position) -> Option<oihan_search::Exact> {
        self.game.exact(position)
    }

    fn promise(&self, position: &G::Position, mv: G::Move) -> i32 {
        if self.game.is_capture(position, mv) {
            CAPTURE_PROMISE + self.game.gain(position, mv)
        } else {
            0
        }
    }

    fn move_id(&self, mv: G::Move) -> u16 {
        self.game.move_id(mv)
    }

    fn move_from_id(&self, position: &G::Position, id: u16) -> Option<(G::Move, bool)> {
        let (mv, _) = self.game.move_from_id(position, id)?;
        let is_noisy = false;
        Some((mv, is_noisy))
    }

    fn move_class(&self, position: &G::Position, mv: G::Move) -> usize {
        self.game.move_class(position, mv)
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

        let task = Task {
            root: Root::of(board)?,
            moves,
            options: self.options(),
            limits,
        };
        task.prove(&mut progress)
    }
}

struct Task<'a> {
    root: Root,
    moves: u32,
    options: &'a EngineOptions,
    limits: &'a Limits,
}

impl Task<'_> {
    fn prove(&self, progress: &mut dyn FnMut(u32, u32)) -> Result<Proof, Error> {
        let variant = self.root.position.variant();
        if variant.has_usual_rules() {
            self.prove_in(BasoXake::default(), progress)
        } else {
            self.prove_in(VariantGame::untrained(variant.rules()), progress)
        }
    }

    fn prove_in<G: Searchable>(
        &self,
        game: G,
        progress: &mut dyn FnMut(u32, u32),
    ) -> Result<Proof, Error> {
        let plies = 2 * self.moves - 1;
        let survey = game.survey_of(&self.root.position);
        let game = Pathless::new(game, &self.root, plies);

        let options = Options::default()
            .threads(self.options.threads)
            .table_mb(self.options.table_mb);
        let no_evaluation = |_: &G::Position| 0;
        let mut searcher = Searcher::new(game, no_evaluation, options)?;

        // The final report may hold part of a depth, and only a finished depth proves anything.
        let mut finished = None;
        let limits = self.limits.clone().depth(plies);
        searcher.search(&survey, &[], &limits, |report| {
            let line = report.best();
            if line.depth % 2 == 1 {
                progress(line.depth.div_ceil(2), self.moves);
            }
            finished = Some(line.clone());
        })?;
        let Some(line) = finished else {
            return Ok(Proof::Unknown);
        };

        // The table can show a win beyond the depth, which need not be the fastest.
        let plies_to_win = line.score.plies_to_win();
        if plies_to_win.is_some_and(|distance| distance <= line.depth) {
            Ok(Proof::Win(searcher.game().game.line(&survey, &line.pv)))
        } else if line.depth == plies || line.score.plies_to_loss().is_some() {
            Ok(Proof::NoWin)
        } else {
            Ok(Proof::Unknown)
        }
    }
}
