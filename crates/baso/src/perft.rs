//! Perft: counting every sequence of moves to a depth, the usual way to check a move generator.

use crate::generic::{Bitboard, MoveOf, StateOf};
use crate::variant::{self, Rules};
use crate::{Error, Move, Position};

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
        Usual.perft(self, depth)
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
        should_stop: impl FnMut() -> bool,
        progress: impl FnMut(usize, usize),
    ) -> Result<Option<u64>, Error> {
        Usual.perft_until(self, depth, should_stop, progress)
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
        let share = move |mv| (mv, Usual.count(&self.play(mv), depth - 1));
        Ok(Usual.first_moves(self, depth).into_iter().map(share))
    }
}

/// Under the usual rules these count with the usual game's faster generator.
impl variant::Position {
    /// The number of move sequences of exactly `depth` plies, ignoring the draw rules.
    pub fn perft(&self, depth: u32) -> Result<u64, Error> {
        match self.usual() {
            Some(usual) => usual.perft(depth),
            None => self.variant().rules().perft(self.state(), depth),
        }
    }

    /// [`variant::Position::perft`], asking `should_stop` often and calling `progress` with the
    /// first moves done and their total. The count is `None` if it was stopped.
    pub fn perft_until(
        &self,
        depth: u32,
        should_stop: impl FnMut() -> bool,
        progress: impl FnMut(usize, usize),
    ) -> Result<Option<u64>, Error> {
        let rules = self.variant().rules();
        match self.usual() {
            Some(usual) => usual.perft_until(depth, should_stop, progress),
            None => rules.perft_until(self.state(), depth, should_stop, progress),
        }
    }

    /// Each legal move with its share of [`variant::Position::perft`], counted as the iterator
    /// advances. At depth 0 no move is made, so there is none to list.
    pub fn perft_divide(
        &self,
        depth: u32,
    ) -> Result<impl Iterator<Item = (variant::Move, u64)>, Error> {
        check_depth(depth)?;

        let moves = self.variant().rules().first_moves(self.state(), depth);
        let share = move |mv| {
            let count = self.play(mv).perft(depth - 1);
            (mv, count.expect("the depth has been checked"))
        };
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

/// A move generator, and the counts that follow from it.
trait Generator<B: Bitboard> {
    /// A count this shallow takes a few milliseconds, so it need not ask whether to stop.
    const UNINTERRUPTED_DEPTH: u32;

    fn each_move(&self, state: &StateOf<B>, visit: impl FnMut(MoveOf<B>));

    /// The moves that sequences of `depth` plies can begin with.
    fn first_moves(&self, state: &StateOf<B>, depth: u32) -> Vec<MoveOf<B>> {
        let mut moves = Vec::new();
        if depth > 0 {
            self.each_move(state, |mv| moves.push(mv));
        }
        moves
    }

    fn perft(&self, state: &StateOf<B>, depth: u32) -> Result<u64, Error> {
        check_depth(depth)?;
        Ok(self.count(state, depth))
    }

    fn perft_until(
        &self,
        state: &StateOf<B>,
        depth: u32,
        mut should_stop: impl FnMut() -> bool,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Option<u64>, Error> {
        check_depth(depth)?;
        if depth == 0 {
            return Ok(Some(1));
        }

        let moves = self.first_moves(state, depth);
        let mut total = 0;
        for (index, &mv) in moves.iter().enumerate() {
            match self.count_until(&state.play(mv), depth - 1, &mut should_stop) {
                Some(share) => total += share,
                None => return Ok(None),
            }
            progress(index + 1, moves.len());
        }
        Ok(Some(total))
    }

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

    fn count_until(
        &self,
        state: &StateOf<B>,
        depth: u32,
        should_stop: &mut impl FnMut() -> bool,
    ) -> Option<u64> {
        if should_stop() {
            return None;
        }
        if depth <= Self::UNINTERRUPTED_DEPTH {
            return Some(self.count(state, depth));
        }

        let mut total = 0;
        for mv in self.first_moves(state, depth) {
            total += self.count_until(&state.play(mv), depth - 1, should_stop)?;
        }
        Some(total)
    }
}

/// The usual game's generator.
struct Usual;

impl Generator<u64> for Usual {
    const UNINTERRUPTED_DEPTH: u32 = 3;

    #[inline(always)]
    fn each_move(&self, position: &Position, visit: impl FnMut(Move)) {
        position.for_each_move(u64::MAX, visit);
    }
}

impl Generator<u128> for Rules {
    /// A variant may have a thousand moves in a position.
    const UNINTERRUPTED_DEPTH: u32 = 2;

    #[inline(always)]
    fn each_move(&self, state: &variant::State, visit: impl FnMut(variant::Move)) {
        self.for_each_move(state, u128::MAX, visit);
    }
}
