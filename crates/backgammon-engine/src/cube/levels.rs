//! The values that the cube can still reach, and what the game pays at each.

use smallvec::SmallVec;

use super::terms::Terms;

/// The most cube values that are looked at. A cube doubled six times is dead in any match that a
/// table covers.
pub const MAX_LEVELS: usize = 7;

/// The cube as it stands, and then each double of it.
pub type CubeLevels = SmallVec<[CubeLevel; MAX_LEVELS]>;

/// Who can double.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Access {
    /// The player on roll.
    pub mover: bool,
    pub opponent: bool,
}

impl Access {
    pub fn is_anyone(self) -> bool {
        self.mover || self.opponent
    }
}

/// One value of the cube. Its equities are those of the player on roll.
#[derive(Clone, Copy)]
pub struct CubeLevel {
    /// The equities of winning a single game, a gammon and a backgammon.
    pub wins: [f32; 3],
    /// The equities of losing them.
    pub losses: [f32; 3],
    /// Who could gain by doubling from here, if they had the cube.
    pub live: Access,
}

impl CubeLevel {
    fn new(terms: &Terms, cube: i64) -> CubeLevel {
        let equities =
            |stake: i64| [1, 2, 3].map(|size| terms.equity_of_points(size * stake) as f32);

        let has_room = cube < terms.stakes.cube_limit().into();
        CubeLevel {
            wins: equities(cube),
            losses: equities(-cube),
            live: Access {
                mover: has_room && !terms.wins_match(terms.player, cube),
                opponent: has_room && !terms.wins_match(terms.player.other(), cube),
            },
        }
    }

    /// The equity when the opponent passes a double from here.
    #[inline]
    pub fn cash(&self) -> f32 {
        self.wins[0]
    }

    /// The equity of passing the opponent's double from here.
    #[inline]
    pub fn pass(&self) -> f32 {
        self.losses[0]
    }

    /// What the wins among [`outcomes`](crate::Probabilities::outcomes) add to the equity.
    #[inline]
    pub fn share_of_wins(&self, outcomes: &[f32; 6]) -> f32 {
        self.wins[0] * outcomes[0] + self.wins[1] * outcomes[1] + self.wins[2] * outcomes[2]
    }

    /// What the losses add.
    #[inline]
    pub fn share_of_losses(&self, outcomes: &[f32; 6]) -> f32 {
        self.losses[0] * outcomes[3] + self.losses[1] * outcomes[4] + self.losses[2] * outcomes[5]
    }
}

/// The levels that can be reached when `access` says who can double now.
pub fn reachable(terms: &Terms, access: Access) -> CubeLevels {
    let mut levels = CubeLevels::new();
    for doublings in 0..MAX_LEVELS {
        let level = CubeLevel::new(terms, terms.cube() << doublings);
        levels.push(level);

        if !access.is_anyone() || !level.live.is_anyone() {
            break;
        }
    }
    levels
}
