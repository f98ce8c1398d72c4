//! The options that players agree on before they start.

use crate::{Error, Format, Stakes};

/// The options that players agree on before they start. The default is money play with the cube,
/// and with neither the Jacoby rule nor beavers.
///
/// ```
/// use oihan_backgammon::{Player, Rules};
///
/// let stakes = Rules::default().length(7).stakes()?;
/// assert_eq!(stakes.away(Player::Zero), Some(7));
///
/// let cubeless = Rules::default().cube(false).stakes()?;
/// assert!(!cubeless.may_double(Player::Zero));
/// # Ok::<(), oihan_backgammon::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[must_use]
pub struct Rules {
    length: u16,
    cube: bool,
    jacoby: bool,
    beavers: bool,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules {
            length: 0,
            cube: true,
            jacoby: false,
            beavers: false,
        }
    }
}

impl Rules {
    /// The points needed to win a match, or 0 for money play.
    pub fn length(self, length: u16) -> Rules {
        Rules { length, ..self }
    }

    /// Whether the doubling cube is used.
    pub fn cube(self, cube: bool) -> Rules {
        Rules { cube, ..self }
    }

    /// Whether gammons count only once the cube has been turned. It applies to money play with
    /// the cube.
    pub fn jacoby(self, jacoby: bool) -> Rules {
        Rules { jacoby, ..self }
    }

    /// Whether a doubled player may redouble at once and keep the cube. It applies to money play.
    pub fn beavers(self, beavers: bool) -> Rules {
        Rules { beavers, ..self }
    }

    /// The stakes of the first game. It fails for a length past [`Stakes::MAX_POINTS`].
    pub fn stakes(self) -> Result<Stakes, Error> {
        let format = match self.length {
            0 => Format::Money {
                // With no cube to turn, the Jacoby rule would mean that no gammon ever counts.
                jacoby: self.jacoby && self.cube,
                beavers: self.beavers,
            },
            length => Format::Match {
                length,
                crawford: false,
            },
        };

        let stakes = Stakes::new(format, [0, 0])?;
        if self.cube {
            Ok(stakes)
        } else {
            stakes.with_cube_limit(1)
        }
    }
}
