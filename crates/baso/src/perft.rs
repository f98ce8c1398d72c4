//! Perft: counting every sequence of moves to a depth, the usual way to check a move generator.

use crate::{Error, Move, Position};

/// The deepest perft that can be asked for.
pub const MAX_PERFT_DEPTH: u32 = 12;

/// A count this shallow takes about a millisecond, so it need not ask whether to stop.
const UNINTERRUPTED_DEPTH: u32 = 3;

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

        let mut moves = self.legal_moves();
        if depth == 0 {
            moves.clear();
        }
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
    let mut total = 0;
    match depth {
        0 => total = 1,
        // The last ply's moves are counted without being played.
        1 => position.for_each_move(u64::MAX, |_| total += 1),
        _ => position.for_each_move(u64::MAX, |mv| total += count(&position.play(mv), depth - 1)),
    }
    total
}

fn count_until(
    position: &Position,
    depth: u32,
    should_stop: &mut impl FnMut() -> bool,
) -> Option<u64> {
    if should_stop() {
        return None;
    }
    if depth <= UNINTERRUPTED_DEPTH {
        return Some(count(position, depth));
    }

    let mut total = 0;
    for mv in position.legal_moves() {
        total += count_until(&position.play(mv), depth - 1, should_stop)?;
    }
    Some(total)
}
