//! Baso Xake as the generic alpha-beta search sees it.

use std::hint::select_unpredictable;

use oihan_baso::{DrawRules, Move, Piece, Position};
use oihan_nn::{Level, dispatch};
use oihan_search::alphabeta::{Game, Outcome};

use crate::exchange::gain;
use crate::step::Step;
use crate::survey::{ENEMY, Survey};

/// The rules, with the heuristics that suit them.
#[derive(Clone, Copy, Debug)]
pub struct BasoXake {
    pub(crate) rules: DrawRules,
    level: Level,
}

impl BasoXake {
    /// The game under these draw rules.
    pub fn new(rules: DrawRules) -> BasoXake {
        BasoXake {
            rules,
            level: Level::best(),
        }
    }
}

/// The result for the side to move, if the game is over for any reason but repetition.
#[inline(always)]
pub fn outcome(position: &Position, rules: DrawRules) -> Option<Outcome> {
    match position.outcome() {
        Some(outcome) if outcome.winner == Some(position.turn()) => Some(Outcome::Win),
        Some(_) => Some(Outcome::Loss),
        None => rules
            .quiet_plies()
            .is_some_and(|most| position.quiet_plies() >= most)
            .then_some(Outcome::Draw),
    }
}

/// The null move. Animals nearly always have a harmless move, but bare pawns can be hurt by having to move.
#[inline(always)]
pub fn pass(position: &Position) -> Option<Position> {
    (position.side(position.turn()) & !position.kind(Piece::Pawn) != 0).then(|| position.passed())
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
        dispatch!(self.level, |simd| Survey::on(
            simd,
            survey.position.play(step.mv())
        ))
    }

    #[inline(always)]
    fn outcome(&self, survey: &Survey) -> Option<Outcome> {
        outcome(&survey.position, self.rules)
    }

    #[inline(always)]
    fn key(&self, survey: &Survey) -> u64 {
        survey.position.key()
    }

    #[inline(always)]
    fn repetitions_to_draw(&self) -> Option<u32> {
        self.rules.repetitions()
    }

    #[inline(always)]
    fn reversible_plies(&self, survey: &Survey) -> usize {
        survey.position.quiet_plies() as usize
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
        gain(&survey.position, step)
    }

    /// A promotion changes the material, so it is tried early and reduced less. Walking into capture is the opposite.
    #[inline(always)]
    fn promise(&self, survey: &Survey, step: Step) -> i32 {
        let is_hunted = survey.hunted(ENEMY, step.arrives_as()) & step.mv().to().bit() != 0;
        12_000 * i32::from(step.promotes()) - select_unpredictable(is_hunted, 10_000, 0)
    }

    #[inline(always)]
    fn pass(&self, survey: &Survey) -> Option<Survey> {
        pass(&survey.position).map(Survey::of)
    }

    #[inline(always)]
    fn move_id(&self, step: Step) -> u16 {
        step.mv().to_bits()
    }

    #[inline(always)]
    fn move_from_id(&self, Survey { position, .. }: &Survey, id: u16) -> Option<(Step, bool)> {
        let mv = Move::from_bits(id).filter(|&mv| position.is_legal(mv))?;
        Some((
            Step::new(position, mv),
            position.empty() & mv.to().bit() == 0,
        ))
    }

    #[inline(always)]
    fn move_class(&self, _: &Survey, step: Step) -> usize {
        step.class()
    }
}
