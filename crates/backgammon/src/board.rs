use crate::Error;

/// The index of the bar in a [`Side`].
pub const BAR: u8 = 25;
/// The index of the tray of borne-off checkers in a [`Side`].
pub const OFF: u8 = 0;
/// The number of checkers that each player has.
pub const CHECKERS: u8 = 15;

/// One player's checkers, counted from that player's own side: the tray, points 1 to 24, then the bar.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[repr(align(32))]
pub struct Side(pub(crate) [u8; 32]);

impl Side {
    const START: Side = {
        let mut counts = [0; 32];
        (counts[6], counts[8], counts[13], counts[24]) = (5, 3, 5, 2);
        Side(counts)
    };

    /// Checkers on points 1 to 24 and then the bar. The rest of the fifteen are off.
    pub fn new(points: [u8; 25]) -> Result<Side, Error> {
        let total: u32 = points.iter().map(|&count| u32::from(count)).sum();
        if total > u32::from(CHECKERS) {
            return Err(Error::ImpossiblePosition(format!(
                "a player has {total} checkers; the most is {CHECKERS}"
            )));
        }
        let mut counts = [0; 32];
        counts[0] = CHECKERS - total as u8;
        counts[1..26].copy_from_slice(&points);
        Ok(Side(counts))
    }

    /// Counts indexed by point, with [`OFF`] and [`BAR`] at the ends and zeros after them to fill a SIMD register.
    #[inline]
    pub fn counts(&self) -> &[u8; 32] {
        &self.0
    }

    /// The checkers on one point, the bar or the tray; 0 for any other index.
    #[inline]
    pub fn on(&self, point: u8) -> u8 {
        self.0.get(usize::from(point)).copied().unwrap_or(0)
    }

    /// The checkers borne off.
    #[inline]
    pub fn off(&self) -> u8 {
        self.on(OFF)
    }

    /// The checkers on the bar.
    #[inline]
    pub fn bar(&self) -> u8 {
        self.on(BAR)
    }

    /// The pips needed to bear everything off.
    #[inline]
    pub fn pips(&self) -> u16 {
        self.0
            .iter()
            .zip(0u16..)
            .map(|(&count, point)| u16::from(count) * point)
            .sum()
    }

    /// A mask whose bit `p` is set when point `p`, or the bar, holds at least `count` (1 to 15) checkers.
    #[inline]
    pub fn holding(&self, count: u8) -> u32 {
        const BYTES: u64 = 0x0101_0101_0101_0101;
        let bias = BYTES * u64::from(0x80 - count.clamp(1, 0x7f));
        let mut mask = 0;
        for (index, word) in self.words().into_iter().enumerate() {
            let tops = (word + bias) & (BYTES << 7);
            mask |= ((tops.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u32) << (8 * index);
        }
        mask & !1
    }

    /// The point of the checker farthest from home: [`BAR`] on the bar, [`OFF`] when none is left.
    #[inline]
    pub fn rearmost(&self) -> u8 {
        (self.holding(1) | 1).ilog2() as u8
    }

    #[inline]
    fn words(&self) -> [u64; 4] {
        let (words, _) = self.0.as_chunks();
        std::array::from_fn(|index| u64::from_le_bytes(words[index]))
    }
}

/// Renumbers a mask of points 1 to 24 for the other player, dropping the bar.
#[inline]
pub(crate) fn from_other_side(mask: u32) -> u32 {
    (mask.reverse_bits() >> 6) & !1
}

/// The size of a win.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Win {
    /// The loser has borne off a checker.
    Single = 1,
    /// The loser has borne off nothing.
    Gammon = 2,
    /// The loser has borne off nothing and has a checker on the bar or in the winner's home.
    Backgammon = 3,
}

impl Win {
    /// The points that the win is worth with the cube on 1.
    pub fn points(self) -> u32 {
        self as u32
    }

    fn against(loser: &Side) -> Win {
        match (loser.off(), loser.rearmost()) {
            (1.., _) => Win::Single,
            (0, ..=18) => Win::Gammon,
            (0, _) => Win::Backgammon,
        }
    }
}

/// Where the thirty checkers are, seen by the player on roll.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(align(64))]
pub struct Board {
    pub(crate) mover: Side,
    pub(crate) opponent: Side,
}

impl Board {
    /// The starting position.
    pub const START: Board = Board {
        mover: Side::START,
        opponent: Side::START,
    };

    /// Joins two sides, which may not share a point or both be finished.
    pub fn new(mover: Side, opponent: Side) -> Result<Board, Error> {
        let shared = mover.holding(1) & from_other_side(opponent.holding(1));
        if shared != 0 {
            let point = shared.trailing_zeros();
            return Err(Error::ImpossiblePosition(format!(
                "both players have checkers on the mover's {point} point"
            )));
        }
        if mover.off() == CHECKERS && opponent.off() == CHECKERS {
            return Err(Error::ImpossiblePosition(
                "there are no checkers on the board".into(),
            ));
        }
        Ok(Board { mover, opponent })
    }

    /// The checkers of the player on roll.
    #[inline]
    pub fn mover(&self) -> &Side {
        &self.mover
    }

    /// The other player's checkers, counted from that player's side.
    #[inline]
    pub fn opponent(&self) -> &Side {
        &self.opponent
    }

    /// The same checkers with the other player on roll.
    #[inline]
    #[must_use]
    pub fn flipped(&self) -> Board {
        Board {
            mover: self.opponent,
            opponent: self.mover,
        }
    }

    /// Pip counts of the player on roll and of the opponent.
    pub fn pips(&self) -> (u16, u16) {
        (self.mover.pips(), self.opponent.pips())
    }

    /// Whether a checker can still be hit or blocked.
    #[inline]
    pub fn has_contact(&self) -> bool {
        self.mover.rearmost() + self.opponent.rearmost() > BAR
    }

    /// Whether either player has borne off everything.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.mover.off() == CHECKERS || self.opponent.off() == CHECKERS
    }

    /// The win of the player who is not on roll, once that player has borne off everything.
    #[inline]
    pub fn opponent_win(&self) -> Option<Win> {
        (self.opponent.off() == CHECKERS).then(|| Win::against(&self.mover))
    }

    /// A well-mixed hash for caches. It may change between releases.
    #[inline]
    pub fn key(&self) -> u64 {
        let fold = |a: u64, b: u64| {
            let product =
                u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
            product as u64 ^ (product >> 64) as u64
        };
        // Counts fit in a nibble, so two words pack into one without loss.
        let side = |side: &Side| {
            let words = side.words();
            fold(words[0] | words[1] << 4, words[2] | words[3] << 4)
        };
        fold(side(&self.mover), side(&self.opponent))
    }
}

impl Default for Board {
    fn default() -> Board {
        Board::START
    }
}

impl std::fmt::Debug for Board {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Board({})", self.position_id())
    }
}
