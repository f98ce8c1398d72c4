//! Proved bounds on a final score.

use crate::Game;

/// The values that a position may have.
#[derive(Clone, Copy, PartialEq, Eq, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Bounds {
    pub least: i32,
    pub most: i32,
}

impl Bounds {
    #[inline(always)]
    pub fn point(value: i32) -> Bounds {
        Bounds {
            least: value,
            most: value,
        }
    }

    #[inline(always)]
    pub fn within(max_score: i32) -> Bounds {
        Bounds {
            least: -max_score,
            most: max_score,
        }
    }

    /// What the game's bounds leave of [`Bounds::within`].
    #[inline(always)]
    pub fn of_position<G: Game>(game: &G, position: &G::Position) -> Bounds {
        let any = Bounds::within(game.max_score());
        match game.bounds(position) {
            Some(bounds) => any.and(Bounds {
                least: *bounds.start(),
                most: *bounds.end(),
            }),
            None => any,
        }
    }

    pub fn is_point(self) -> bool {
        self.least >= self.most
    }

    /// The same for the side that has just moved.
    #[inline(always)]
    pub fn for_mover(self, turn_passed: bool) -> Bounds {
        if !turn_passed {
            return self;
        }
        Bounds {
            least: -self.most,
            most: -self.least,
        }
    }

    /// What is left if the winner, whoever that is, might be held to a draw.
    #[inline(always)]
    pub fn or_draw(self) -> Bounds {
        self.or(Bounds::point(0))
    }

    /// What both say.
    #[inline(always)]
    pub fn and(self, other: Bounds) -> Bounds {
        Bounds {
            least: self.least.max(other.least),
            most: self.most.min(other.most),
        }
    }

    /// The bounds of a player who can choose between the two.
    #[inline(always)]
    pub fn best_of(self, other: Bounds) -> Bounds {
        Bounds {
            least: self.least.max(other.least),
            most: self.most.max(other.most),
        }
    }

    /// The bounds of a player for whom the dice choose between the two.
    #[inline(always)]
    pub fn or(self, other: Bounds) -> Bounds {
        Bounds {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
        }
    }

    /// Adds the bound that answered "is it at least `target`?".
    #[inline(always)]
    pub fn with_bound(mut self, bound: i32, target: i32) -> Bounds {
        if bound >= target {
            self.least = self.least.max(bound);
        } else {
            self.most = self.most.min(bound);
        }
        self
    }

    /// The bound that answers "is it at least `target`?", if one does.
    #[inline(always)]
    pub fn answer(self, target: i32) -> Option<i32> {
        if self.least >= target {
            Some(self.least)
        } else {
            (self.most < target).then_some(self.most)
        }
    }
}
