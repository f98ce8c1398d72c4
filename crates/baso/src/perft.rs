//! Perft: counting every sequence of moves to a depth, the usual way to check a move generator.

use crate::backend::{Bitboard, State, StateOf};
use crate::moves::MoveOf;
use crate::variant::Rules;
use crate::{Error, Move, MoveList, Position, usual};

/// The deepest perft that can be asked for.
pub const MAX_PERFT_DEPTH: u32 = 12;

impl Position {
    /// The number of move sequences of exactly `depth` plies, ignoring the draw rules.
    ///
    /// ```
    /// assert_eq!(oihan_baso::Position::default().perft(3)?, 864);
    /// # Ok::<(), oihan_baso::Error>(())
    /// ```
    pub fn perft(&self, depth: u32) -> Result<u64, Error> {
        check_depth(depth)?;
        Ok(count(self, depth))
    }

    /// [`Position::perft`], asking `should_stop` often and calling `progress` with the first moves
    /// done and their total. The count is `None` if it was stopped.
    ///
    /// ```
    /// let start = oihan_baso::Position::default();
    /// assert_eq!(start.perft_until(4, || false, |_, _| {})?, Some(11_664));
    /// assert_eq!(start.perft_until(12, || true, |_, _| {})?, None);
    /// # Ok::<(), oihan_baso::Error>(())
    /// ```
    pub fn perft_until(
        &self,
        depth: u32,
        mut should_stop: impl FnMut() -> bool,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Option<u64>, Error> {
        check_depth(depth)?;
        if depth == 0 {
            return Ok(Some(1));
        }

        let moves = self.legal_moves();
        let mut total = 0;
        for (index, &mv) in moves.iter().enumerate() {
            match count_until(&self.play(mv), depth - 1, &mut should_stop) {
                Some(share) => total += share,
                None => return Ok(None),
            }
            progress(index + 1, moves.len());
        }
        Ok(Some(total))
    }

    /// Each legal move with its share of [`Position::perft`], counted as the iterator advances.
    /// At depth 0 no move is made, so there is none to list.
    ///
    /// ```
    /// let start = oihan_baso::Position::default();
    /// let total: u64 = start.perft_divide(3)?.map(|(_move, count)| count).sum();
    /// assert_eq!(total, start.perft(3)?);
    /// # Ok::<(), oihan_baso::Error>(())
    /// ```
    pub fn perft_divide(&self, depth: u32) -> Result<impl Iterator<Item = (Move, u64)>, Error> {
        check_depth(depth)?;

        let moves = match depth {
            0 => MoveList::new(),
            _ => self.legal_moves(),
        };
        let share = move |mv| (mv, count(&self.play(mv), depth - 1));
        Ok(moves.into_iter().map(share))
    }
}

fn check_depth(depth: u32) -> Result<(), Error> {
    if depth > MAX_PERFT_DEPTH {
        return Err(Error::InvalidOption(format!(
            "the perft depth must be from 0 to {MAX_PERFT_DEPTH}, not {depth}"
        )));
    }
    Ok(())
}

fn count(position: &Position, depth: u32) -> u64 {
    match position.usual() {
        Some(usual) => Usual.count(&usual, depth),
        None => position.variant().rules().count(position.state(), depth),
    }
}

fn count_until(
    position: &Position,
    depth: u32,
    should_stop: &mut impl FnMut() -> bool,
) -> Option<u64> {
    if should_stop() {
        return None;
    }

    // A count this shallow takes a few milliseconds. A variant may have a thousand moves a position.
    let uninterrupted_depth = if position.variant().has_usual_rules() {
        3
    } else {
        2
    };
    if depth <= uninterrupted_depth {
        return Some(count(position, depth));
    }

    let shares = position.legal_moves().into_iter();
    shares
        .map(|mv| count_until(&position.play(mv), depth - 1, should_stop))
        .sum()
}

/// A move generator, and the count that follows from it.
trait Generator<B: Bitboard> {
    fn each_move(&self, state: &StateOf<B>, visit: impl FnMut(MoveOf<B>));

    fn count(&self, state: &StateOf<B>, depth: u32) -> u64 {
        let mut total = 0;
        match depth {
            0 => total = 1,
            // The last ply's moves are counted without being played.
            1 => self.each_move(state, |_| total += 1),
            _ => self.each_move(state, |mv| total += self.count(&state.play(mv), depth - 1)),
        }
        total
    }
}

/// The usual game's generator.
struct Usual;

impl Generator<u64> for Usual {
    #[inline(always)]
    fn each_move(&self, position: &usual::Position, visit: impl FnMut(usual::Move)) {
        position.for_each_move(u64::MAX, visit);
    }
}

impl Generator<u128> for Rules {
    #[inline(always)]
    fn each_move(&self, state: &State, visit: impl FnMut(Move)) {
        self.for_each_move(state, u128::MAX, visit);
    }
}
