//! Baso Xake as the search crate sees it.

use std::hint::select_unpredictable;

use oihan_baso::generic::{Bitboard, StateOf};
use oihan_baso::{Board, DrawRules, Move, Piece, Position, variant};
use oihan_nn::{Level, dispatch};
use oihan_search::{Exact, Game, Outcome};

use crate::backend::{Question, Searchable};
use crate::endings::Probe;
use crate::exchange::{gain, is_capture};
use crate::survey::Side;
use crate::{Step, Survey};

/// A promotion changes the material, so it is tried early and reduced less. The search adds this to
/// statistics that range over about ±30,000.
const PROMOTION_BONUS: i32 = 12_000;

/// A move onto a square where the piece can be captured is tried late and reduced more.
const HUNTED_PENALTY: i32 = 10_000;

/// The game for any driver of the search crate: the rules, with the hints that suit them.
///
/// Its positions are [`Survey`]s and its moves [`Step`]s. [`HandMade`](crate::HandMade) and
/// [`Weights::evaluator`](crate::Weights::evaluator) are evaluators for it, and so is any closure.
///
/// ```
/// use oihan_baso_engine::{BasoXake, HandMade, Survey};
/// use oihan_search::Limits;
/// use oihan_search::alphabeta::{Options, Searcher};
///
/// let root = Survey::of("7p/8/8/7S/8/8/8/P7 w".parse()?);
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
            endings: Probe::after(board),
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
#[inline(always)]
pub fn pass(position: &Position) -> Option<Position> {
    let animals = position.side(position.turn()) & !position.kind(Piece::Pawn);
    (animals != 0).then(|| position.passed())
}

impl Game for BasoXake {
    type Position = Survey;
    type Move = Step;

    fn moves(&self, survey: &Survey, steps: &mut Vec<Step>) {
        survey.captures(steps);
        survey.quiet_moves(steps);
    }

    #[inline(always)]
    fn play(&self, survey: &Survey, step: Step) -> Survey {
        // The move is played inside the dispatch, so that it too gets the better instructions.
        dispatch!(self.level, |simd| {
            let next = survey.position().play(step.mv());
            Survey::on(simd, next)
        })
    }

    #[inline(always)]
    fn outcome(&self, survey: &Survey) -> Option<Outcome> {
        outcome(survey.position(), self.rules)
    }

    /// Having no move is one of the outcomes.
    #[inline(always)]
    fn may_be_stuck(&self, _: &Survey) -> bool {
        false
    }

    #[inline(always)]
    fn key(&self, survey: &Survey) -> u64 {
        survey.position().key()
    }

    #[inline(always)]
    fn repetitions_to_draw(&self) -> Option<u32> {
        self.rules.repetitions()
    }

    #[inline(always)]
    fn plies_to_limit(&self, survey: &Survey) -> Option<u32> {
        let limit = self.rules.quiet_plies()?;
        Some(limit.saturating_sub(survey.position().quiet_plies()))
    }

    #[inline(always)]
    fn exact(&self, survey: &Survey) -> Option<Exact> {
        self.endings.exact(survey.position(), self.rules)
    }

    #[inline(always)]
    fn reversible_plies(&self, survey: &Survey) -> usize {
        survey.position().quiet_plies() as usize
    }

    #[inline(always)]
    fn noisy_moves(&self, survey: &Survey, steps: &mut Vec<Step>) {
        survey.captures(steps);
    }

    #[inline(always)]
    fn quiet_moves(&self, survey: &Survey, _: &[Step], steps: &mut Vec<Step>) {
        survey.quiet_moves(steps);
    }

    #[inline(always)]
    fn gain(&self, survey: &Survey, step: Step) -> i32 {
        gain(survey.position(), step)
    }

    #[inline(always)]
    fn promise(&self, survey: &Survey, step: Step) -> i32 {
        let danger = survey.hunted(Side::Enemy, step.arrives_as());
        promise(step.promotes(), danger.has(step.mv().to()))
    }

    #[inline(always)]
    fn pass(&self, survey: &Survey) -> Option<Survey> {
        pass(survey.position()).map(Survey::of)
    }

    #[inline(always)]
    fn move_id(&self, step: Step) -> u16 {
        step.mv().to_bits()
    }

    #[inline(always)]
    fn move_from_id(&self, survey: &Survey, id: u16) -> Option<(Step, bool)> {
        let position = survey.position();
        let mv = Move::from_bits(id).filter(|&mv| position.is_legal(mv))?;
        Some((Step::new(position, mv), is_capture(position, mv)))
    }

    #[inline(always)]
    fn move_class(&self, _: &Survey, step: Step) -> usize {
        step.class()
    }
}

impl Searchable for BasoXake {
    fn adapted(&self, question: &Question) -> Option<BasoXake> {
        let differs = self.rules != question.draw_rules || self.endings != question.endings;
        differs.then_some(BasoXake {
            rules: question.draw_rules,
            endings: question.endings,
            level: self.level,
        })
    }

    fn root(&self, position: &variant::Position) -> Survey {
        Survey::of(position.usual().expect("the rules are the usual ones"))
    }

    #[inline(always)]
    fn is_capture(&self, survey: &Survey, step: Step) -> bool {
        is_capture(survey.position(), step.mv())
    }

    fn line(&self, root: &Survey, pv: &[Step]) -> Vec<variant::Move> {
        let mut moves: Vec<Move> = pv.iter().map(|step| step.mv()).collect();
        let end = moves
            .iter()
            .fold(*root.position(), |position, &mv| position.play(mv));

        moves.extend(self.endings.line(end, self.rules));
        moves.into_iter().map(Move::widened).collect()
    }
}
