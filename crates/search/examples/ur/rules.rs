//! The Royal Game of Ur, by Irving Finkel's rules.
//!
//! Each player races seven pieces along a track of 14 squares, of which the middle eight are
//! shared. Landing on an opposing piece sends it back. A rosette gives another turn, and the shared
//! one is safe. A piece leaves the track only by an exact roll.

use oihan_search::{DiceGame, List, Outcome};

const PIECES: u8 = 7;
/// Square 0 holds the pieces that have yet to start, and this one those that have finished.
const HOME: u8 = 15;

const SHARED: u16 = 0b0001_1111_1110_0000;
const ROSETTES: u16 = 1 << 4 | 1 << 8 | 1 << 14;

#[derive(Clone, Copy, Default)]
struct Side {
    /// A bit for each square of the track.
    on_track: u16,
    finished: u8,
}

impl Side {
    #[inline]
    fn waiting(self) -> u8 {
        PIECES - self.finished - self.on_track.count_ones() as u8
    }

    #[inline]
    fn key(self) -> u64 {
        u64::from(self.on_track) << 3 | u64::from(self.finished)
    }

    /// The squares that its pieces have covered.
    #[inline]
    fn progress(self) -> u32 {
        // Each mask has the squares with one bit of their number set.
        let with = |mask: u16| (self.on_track & mask).count_ones();
        let on_track = with(0xaaaa) + 2 * with(0xcccc) + 4 * with(0xf0f0) + 8 * with(0xff00);
        on_track + u32::from(self.finished * HOME)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Race {
    own: Side,
    other: Side,
    player: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Move {
    Advance { from: u8, to: u8 },
    Pass,
}

#[derive(Clone, Copy)]
pub struct Ur;

impl DiceGame for Ur {
    type Position = Race;
    /// How many of four two-sided dice show their mark.
    type Roll = u8;
    type Move = Move;

    /// The likeliest come first, which lets Star pruning stop soonest.
    #[inline]
    fn rolls(&self, _: &Race, rolls: &mut List<(u8, f64)>) {
        rolls.extend_from_slice(&[(2, 6.0), (1, 4.0), (3, 4.0), (4, 1.0), (0, 1.0)]);
    }

    #[inline]
    fn moves(&self, race: &Race, roll: u8, moves: &mut List<Move>) {
        let starts = race.own.on_track | u16::from(race.own.waiting() > 0);
        let blocked = race.own.on_track | race.other.on_track & SHARED & ROSETTES;
        let mut targets = if roll > 0 {
            starts << roll & !blocked
        } else {
            0
        };

        while targets != 0 {
            let to = targets.ilog2() as u8;
            moves.push(Move::Advance {
                from: to - roll,
                to,
            });
            targets ^= 1 << to;
        }
        if moves.is_empty() {
            moves.push(Move::Pass);
        }
    }

    #[inline]
    fn play(&self, race: &Race, mv: Move) -> Race {
        let Race {
            mut own,
            mut other,
            player,
        } = *race;

        if let Move::Advance { from, to } = mv {
            own.on_track &= !(1 << from);
            other.on_track &= !(1 << to & SHARED);
            if to == HOME {
                own.finished += 1;
            } else {
                own.on_track |= 1 << to;
            }

            if 1 << to & ROSETTES != 0 {
                return Race { own, other, player };
            }
        }

        Race {
            own: other,
            other: own,
            player: 1 - player,
        }
    }

    #[inline]
    fn outcome(&self, race: &Race) -> Option<Outcome> {
        (race.other.finished == PIECES).then_some(Outcome::Loss)
    }

    /// Both players have the same track, so it does not matter which is to move.
    #[inline]
    fn key(&self, race: &Race) -> u64 {
        race.own.key() << 32 | race.other.key()
    }

    #[inline]
    fn player(&self, race: &Race) -> Option<usize> {
        Some(race.player.into())
    }
}

/// From -1 for a loss to 1 for a win: a guess from the lead in the race.
#[inline]
pub fn evaluate(race: &Race) -> f64 {
    /// A lead of this many squares counts as half a win.
    const TELLING_LEAD: f64 = 12.0;

    let lead = f64::from(race.own.progress()) - f64::from(race.other.progress());
    lead / (lead.abs() + TELLING_LEAD)
}
