//! Baso Xake as the search crate sees it.

use std::hint::select_unpredictable;

use oihan_baso::backend::{Bitboard, StateOf};
use oihan_baso::usual::{Move, Position};
use oihan_baso::{Board, DrawRules, Piece};
use oihan_nn::{Level, dispatch};
use oihan_search::{Exact, Game, Outcome};

use crate::backend::{Root, Searchable};
use crate::endings::Probe;
use crate::exchange::{gain, is_capture};
use crate::survey::Side;
use crate::{PackedMove, Survey};

/// A promotion changes the material, so it is tried early and reduced less. The search adds this to
/// statistics that range over about ±30,000.
const PROMOTION_BONUS: i32 = 12_000;

/// A move onto a square where the piece can be captured is tried late and reduced more.
const HUNTED_PENALTY: i32 = 10_000;

/// The usual game for any driver of the search crate: the rules, with the hints that suit them.
///
/// Its positions are [`Survey`]s and its moves [`PackedMove`]s. [`HandMade`](crate::HandMade) and
/// [`Weights::evaluator`](crate::Weights::evaluator) are evaluators for it, and so is any closure.
///
/// ```
/// use oihan_baso_engine::{BasoXake, HandMade, Survey};
/// use oihan_search::Limits;
/// use oihan_search::alphabeta::{Options, Searcher};
///
/// let root = Survey::try_of("7p/8/8/7S/8/8/8/P7 w".parse()?)?;
/// let mut searcher = Searcher::new(BasoXake::default(), HandMade, Options::default())?;
/// let report = searcher.search(&root, &[], &Limits::new().depth(3), |_| {})?;
/// assert_eq!(report.best().pv[0].to_string(), "h5h8");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct BasoXake {
    rules: DrawRules,
    level: Level,
    endings: Probe,
}

/// The game under the usual draw rules.
impl Default for BasoXake {
    fn default() -> BasoXake {
        BasoXake::new(DrawRules::default())
    }
}

impl BasoXake {
    /// The game under these draw rules.
    pub fn new(rules: DrawRules) -> BasoXake {
        BasoXake {
            rules,
            level: Level::best(),
            endings: Probe::NEVER,
        }
    }

    /// The game under the board's draw rules, knowing the exact [`endings`](crate::endings). It is
    /// for searching the board's current position, since repetitions can spoil a win.
    pub fn with_endings(board: &Board) -> BasoXake {
        BasoXake {
            endings: Probe::after(board.positions().iter(), board.rules()),
            ..BasoXake::new(board.rules())
        }
    }

    /// The draw rules.
    pub fn rules(&self) -> DrawRules {
        self.rules
    }
}

/// [`Game::outcome`] for a game written on plain positions: the result for the side to move, if the
/// game is over for any reason but repetition.
#[doc(hidden)]
#[inline(always)]
pub fn outcome(position: &Position, rules: DrawRules) -> Option<Outcome> {
    outcome_for_mover(position, position.outcome(), rules)
}

/// The `win` that the rules found, as the side to move sees it, or else a draw by quiet plies.
#[inline(always)]
pub(crate) fn outcome_for_mover<B: Bitboard>(
    state: &StateOf<B>,
    win: Option<oihan_baso::Outcome>,
    rules: DrawRules,
) -> Option<Outcome> {
    match win {
        Some(win) if win.winner == Some(state.turn()) => Some(Outcome::Win),
        Some(_) => Some(Outcome::Loss),
        None => rules.is_too_quiet(state).then_some(Outcome::Draw),
    }
}

/// [`Game::promise`] for a move that may promote, and may end where the piece can be captured.
#[inline(always)]
pub(crate) fn promise(promotes: bool, is_hunted: bool) -> i32 {
    PROMOTION_BONUS * i32::from(promotes) - select_unpredictable(is_hunted, HUNTED_PENALTY, 0)
}

/// [`Game::pass`] for a game written on plain positions. Animals nearly always have a harmless
/// move, but bare pawns can be hurt by having to move, so they may not pass.
#[doc(hidden)]
#[inline(always)]
pub fn pass(position: &Position) -> Option<Position> {
    let animals = position.side(position.turn()) & !position.kind(Piece::Pawn);
    (animals != 0).then(|| position.passed())
}

impl Game for BasoXake {
    type Position = Survey;
    type Move = PackedMove;

    fn moves(&self, survey: &Survey, moves: &mut Vec<PackedMove>) {
        survey.captures(moves);
        survey.quiet_moves(moves);
    }

    #[inline(always)]
    fn play(&self, survey: &Survey, packed: PackedMove) -> Survey {
        // The move is played inside the dispatch, so that it too gets the better instructions.
        dispatch!(self.level, |simd| {
            let next = survey.state().play(packed.usual());
            Survey::on(simd, next)
        })
    }

    #[inline(always)]
    fn outcome(&self, survey: &Survey) -> Option<Outcome> {
        outcome(survey.state(), self.rules)
    }

    /// Having no move is one of the outcomes.
    #[inline(always)]
    fn may_be_stuck(&self, _: &Survey) -> bool {
        false
    }

    #[inline(always)]
    fn key(&self, survey: &Survey) -> u64 {
        survey.state().key()
    }

    #[inline(always)]
    fn repetitions_to_draw(&self) -> Option<u32> {
        self.rules.repetitions()
    }

    #[inline(always)]
    fn plies_to_limit(&self, survey: &Survey) -> Option<u32> {
        let limit = self.rules.quiet_plies()?;
        Some(limit.saturating_sub(survey.state().quiet_plies()))
    }

    #[inline(always)]
    fn exact(&self, survey: &Survey) -> Option<Exact> {
        self.endings.exact(survey.state(), self.rules)
    }

    #[inline(always)]
    fn reversible_plies(&self, survey: &Survey) -> usize {
        survey.state().quiet_plies() as usize
    }

    #[inline(always)]
    fn noisy_moves(&self, survey: &Survey, moves: &mut Vec<PackedMove>) {
        survey.captures(moves);
    }

    #[inline(always)]
    fn quiet_moves(&self, survey: &Survey, _: &[PackedMove], moves: &mut Vec<PackedMove>) {
        survey.quiet_moves(moves);
    }

    #[inline(always)]
    fn gain(&self, survey: &Survey, packed: PackedMove) -> i32 {
        gain(survey.state(), packed)
    }

    #[inline(always)]
    fn promise(&self, survey: &Survey, packed: PackedMove) -> i32 {
        let danger = survey.hunted(Side::Enemy, packed.arrives_as());
        promise(packed.promotes(), danger.has(packed.usual().to()))
    }

    #[inline(always)]
    fn pass(&self, survey: &Survey) -> Option<Survey> {
        pass(survey.state()).map(Survey::of_usual)
    }

    #[inline(always)]
    fn move_id(&self, packed: PackedMove) -> u16 {
        packed.usual().to_bits()
    }

    #[inline(always)]
    fn move_from_id(&self, survey: &Survey, id: u16) -> Option<(PackedMove, bool)> {
        let position = survey.state();
        let mv = Move::from_bits(id).filter(|&mv| position.is_legal(mv))?;
        Some((PackedMove::new(position, mv), is_capture(position, mv)))
    }

    #[inline(always)]
    fn move_class(&self, _: &Survey, packed: PackedMove) -> usize {
        packed.class()
    }
}

impl Searchable for BasoXake {
    fn adapted(&self, root: &Root) -> Option<BasoXake> {
        let differs = self.rules != root.draw_rules || self.endings != root.endings;
        differs.then_some(BasoXake {
            rules: root.draw_rules,
            endings: root.endings,
            level: self.level,
        })
    }

    fn survey_of(&self, position: &oihan_baso::Position) -> Survey {
        Survey::of(position.clone())
    }

    #[inline(always)]
    fn is_capture(&self, survey: &Survey, packed: PackedMove) -> bool {
        is_capture(survey.state(), packed.usual())
    }

    fn line(&self, root: &Survey, pv: &[PackedMove]) -> Vec<oihan_baso::Move> {
        let mut moves: Vec<Move> = pv.iter().map(|packed| packed.usual()).collect();
        let end = moves
            .iter()
            .fold(*root.state(), |position, &mv| position.play(mv));

        moves.extend(self.endings.line(end, self.rules));
        moves.into_iter().map(Move::widened).collect()
    }
}
