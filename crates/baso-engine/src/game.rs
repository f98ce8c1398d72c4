//! Baso Xake as the generic alpha-beta search sees it.

use oihan_baso::{DrawRules, Move, Piece, Position};
use oihan_search::alphabeta::{Game, Outcome};

use crate::attacks::exchange;

/// The rules, with the heuristics that suit them.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub struct BasoXake(pub DrawRules);

impl Game for BasoXake {
    type Position = Position;
    type Move = Move;

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        position.for_each_move(u64::MAX, |mv| moves.push(mv));
    }

    #[inline(always)]
    fn play(&self, position: &Position, mv: Move) -> Position {
        position.play(mv)
    }

    #[inline(always)]
    fn outcome(&self, position: &Position) -> Option<Outcome> {
        match position.outcome() {
            Some(outcome) if outcome.winner == Some(position.turn()) => Some(Outcome::Win),
            Some(_) => Some(Outcome::Loss),
            None => self.0.quiet_plies().is_some_and(|most| position.quiet_plies() >= most).then_some(Outcome::Draw),
        }
    }

    #[inline(always)]
    fn key(&self, position: &Position) -> u64 {
        position.key()
    }

    #[inline(always)]
    fn repetitions_to_draw(&self) -> Option<u32> {
        self.0.repetitions()
    }

    #[inline(always)]
    fn reversible_plies(&self, position: &Position) -> usize {
        position.quiet_plies() as usize
    }

    #[inline]
    fn noisy_moves(&self, position: &Position, moves: &mut Vec<Move>) {
        position.for_each_move(position.side(position.turn().other()), |mv| moves.push(mv));
    }

    #[inline]
    fn quiet_moves(&self, position: &Position, _: &[Move], moves: &mut Vec<Move>) {
        position.for_each_move(position.empty(), |mv| moves.push(mv));
    }

    #[inline]
    fn gain(&self, position: &Position, mv: Move) -> i32 {
        let takes_last_pawn = position.pieces(position.turn().other(), Piece::Pawn) == mv.to().bit();
        if takes_last_pawn { 1_000_000 } else { exchange(position, mv) }
    }

    /// A promotion changes the material, so it is tried early and reduced less.
    #[inline(always)]
    fn promise(&self, _: &Position, mv: Move) -> i32 {
        if mv.promotion().is_some() { 12_000 } else { 0 }
    }

    /// Animals nearly always have a harmless move, but bare pawns can be hurt by having to move.
    #[inline]
    fn pass(&self, position: &Position) -> Option<Position> {
        (position.side(position.turn()) & !position.kind(Piece::Pawn) != 0).then(|| position.passed())
    }

    #[inline(always)]
    fn move_id(&self, mv: Move) -> u16 {
        mv.to_bits()
    }

    #[inline]
    fn move_from_id(&self, position: &Position, id: u16) -> Option<(Move, bool)> {
        Move::from_bits(id).filter(|&mv| position.is_legal(mv)).map(|mv| (mv, position.empty() & mv.to().bit() == 0))
    }

    #[inline(always)]
    fn move_class(&self, position: &Position, mv: Move) -> usize {
        // Promotions reach only half the board, so two animals share a block of 64.
        match mv.promotion() {
            None => 64 * position.kind_on(mv.from()) as usize + mv.to().index(),
            Some(animal) => 320 + 32 * animal as usize + mv.to().index() % 32,
        }
    }
}
