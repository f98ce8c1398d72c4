//! Exact results of the usual game's endings of up to three pieces.
//!
//! They are solved once, by [`solve`], and built in, so that using them costs no time at start-up
//! or on a clock.
//!
//! ```
//! use oihan_baso::DrawRules;
//! use oihan_baso_engine::endings;
//! use oihan_search::Exact;
//!
//! let corners = "p7/8/8/8/8/8/8/1P6 w".parse()?;
//! assert_eq!(endings::probe(&corners, DrawRules::default()), Some(Exact::new(-1).plies(26)));
//!
//! // The winner needs more plies than are left.
//! let late = "p7/8/8/8/8/8/8/1P6 w 80".parse()?;
//! assert_eq!(endings::probe(&late, DrawRules::default()), Some(Exact::new(0)));
//! # Ok::<(), oihan_baso::Error>(())
//! ```

mod numbering;
mod retrograde;

use std::sync::LazyLock;

use oihan_baso::usual::{Move, Position};
use oihan_baso::{DrawRules, Piece};
use oihan_search::Exact;
use oihan_search::retrograde::Table;

#[doc(hidden)]
pub use retrograde::solve;

/// The most pieces, of both sides together, in an ending that is solved.
const MAX_PIECES: u32 = 3;

/// None of the endings is drawn, and the loser is the side that is to move at the end, so the side
/// to move wins if the plies are odd.
static TABLE: LazyLock<Table> = LazyLock::new(|| {
    Table::from_bytes(include_bytes!("../../data/endings.bin"))
        .expect("the built-in table is valid")
});

/// The result for the side to move under these draw rules, if the table shows it. It supposes that
/// no position of the ending has occurred before.
pub fn probe(position: &oihan_baso::Position, rules: DrawRules) -> Option<Exact> {
    let position = position.usual().filter(|usual| usual.outcome().is_none())?;
    Probe::FRESH.exact(&position, rules)
}

/// The table, as far as a game's history lets it be trusted.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Probe {
    /// A win passes only through endings that are shorter than itself. So up to this length, it
    /// cannot meet a position that would be drawn by repetition.
    longest_win: u8,
}

impl Probe {
    pub const FRESH: Probe = Probe {
        longest_win: u8::MAX,
    };
    pub const NEVER: Probe = Probe { longest_win: 0 };

    /// For a search of the last of a game's `positions`.
    pub fn after<'a>(
        positions: impl DoubleEndedIterator<Item = &'a oihan_baso::Position>,
        rules: DrawRules,
    ) -> Probe {
        let Some(needed) = rules.repetitions() else {
            return Probe::FRESH;
        };

        let latest_first = positions.rev();
        let mut endings: Vec<Position> = latest_first
            .take_while(|position| position.occupied().count_ones() <= MAX_PIECES)
            .filter_map(oihan_baso::Position::usual)
            .filter(|position| position.outcome().is_none())
            .collect();
        endings.sort_unstable_by_key(Position::key);

        let longest_win = endings
            .chunk_by(|one, other| one.key() == other.key())
            .filter(|occurrences| occurrences.len() + 1 >= needed as usize)
            .map(|occurrences| plies(&occurrences[0]))
            .min();
        longest_win.map_or(Probe::FRESH, |longest_win| Probe { longest_win })
    }

    /// The result of a position that has no outcome, if it is an ending and can be told.
    #[inline(always)]
    pub fn exact(self, position: &Position, rules: DrawRules) -> Option<Exact> {
        if position.occupied().count_ones() > MAX_PIECES {
            return None;
        }
        self.look_up(position, rules)
    }

    #[inline(never)]
    fn look_up(self, position: &Position, rules: DrawRules) -> Option<Exact> {
        if self == Probe::NEVER {
            return None;
        }

        let plies = plies(position);
        let quiet_plies_at_the_end = position.quiet_plies() + u32::from(plies);
        if rules
            .quiet_plies()
            .is_some_and(|limit| quiet_plies_at_the_end > limit)
        {
            // With one pawn a side, nothing but the end of the game can restart the count.
            let can_restart = position.kind(Piece::Pawn).count_ones() > 2;
            return (!can_restart).then_some(Exact::new(0));
        }

        let value = if plies % 2 == 1 { 1 } else { -1 };
        (plies <= self.longest_win).then_some(Exact::new(value).plies(plies.into()))
    }

    /// The best play from `position` to the end of the game, if the table shows it.
    pub fn line(self, mut position: Position, rules: DrawRules) -> Vec<Move> {
        let mut line = Vec::new();
        let is_decisive = |exact: Exact| exact.value != 0;
        if position.outcome().is_some() || !self.exact(&position, rules).is_some_and(is_decisive) {
            return line;
        }

        while position.outcome().is_none() {
            let mv = best_move(&position);
            line.push(mv);
            position = position.play(mv);
        }
        line
    }
}

/// The length of an ending that has no outcome.
fn plies(position: &Position) -> u8 {
    let exact = TABLE.probe(numbering::number(position));
    exact
        .and_then(|it| it.plies)
        .expect("every ending is decided") as u8
}

/// A move that shortens an ending by one ply, which is the best that either side can do.
fn best_move(position: &Position) -> Move {
    let wanted = plies(position) - 1;
    let is_best = |&mv: &Move| {
        let next = position.play(mv);
        match next.outcome() {
            Some(outcome) => wanted == 0 && outcome.winner == Some(position.turn()),
            None => plies(&next) == wanted,
        }
    };

    let best = position.legal_moves().into_iter().find(is_best);
    best.expect("an ending's length comes from one of its moves")
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_built_in_table_is_what_the_analysis_finds() {
        assert_eq!(super::solve(), *super::TABLE);
    }
}
