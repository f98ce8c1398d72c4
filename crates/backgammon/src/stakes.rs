use crate::{Error, Win};

/// One of the two players, numbered as in GNU Backgammon. An XGID's bottom player is [`Player::One`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Player {
    /// Player 0.
    Zero,
    /// Player 1.
    One,
}

impl Player {
    /// The other player.
    #[must_use]
    pub fn other(self) -> Player {
        match self {
            Player::Zero => Player::One,
            Player::One => Player::Zero,
        }
    }

    /// 0 or 1.
    pub fn index(self) -> usize {
        self as usize
    }
}

/// The doubling cube.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Cube {
    pub(crate) doublings: u8,
    pub(crate) owner: Option<Player>,
}

impl Cube {
    /// The largest value that an ID can hold.
    pub const MAX: u32 = 1 << 15;

    /// A cube on a power of two; `owner` is `None` in the centre.
    pub fn new(value: u32, owner: Option<Player>) -> Result<Cube, Error> {
        if !value.is_power_of_two() || value > Cube::MAX {
            let limit = Cube::MAX;
            return Err(Error::ImpossiblePosition(format!(
                "the cube shows a power of two up to {limit}, not {value}"
            )));
        }
        Ok(Cube {
            doublings: value.ilog2() as u8,
            owner,
        })
    }

    /// What the stake is multiplied by.
    pub fn value(self) -> u32 {
        1 << self.doublings
    }

    /// Who may double next, or `None` if both may.
    pub fn owner(self) -> Option<Player> {
        self.owner
    }
}

/// Money play or a match.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Format {
    /// Every point counts the same.
    Money {
        /// Gammons count only once the cube has been turned.
        jacoby: bool,
        /// A doubled player may redouble at once and keep the cube.
        beavers: bool,
    },
    /// First to `length` points wins.
    Match {
        /// The points needed.
        length: u16,
        /// This is the Crawford game, in which nobody may double.
        crawford: bool,
    },
}

/// What a game is played for: the format, the score and the cube.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Stakes {
    format: Format,
    score: [u16; 2],
    cube: Cube,
    cube_limit: u32,
}

/// Money play without the Jacoby rule or beavers, the cube in the centre.
impl Default for Stakes {
    fn default() -> Stakes {
        let format = Format::Money {
            jacoby: false,
            beavers: false,
        };
        Stakes {
            format,
            score: [0, 0],
            cube: Cube::default(),
            cube_limit: 1024,
        }
    }
}

impl Stakes {
    /// The largest score or match length that an ID can hold.
    pub const MAX_POINTS: u16 = (1 << 15) - 1;

    /// The stakes at the start of a game. `score` is indexed by [`Player::index`].
    pub fn new(format: Format, score: [u16; 2]) -> Result<Stakes, Error> {
        let impossible = |why: String| Err(Error::ImpossiblePosition(why));
        let lead = score[0].max(score[1]);
        match format {
            _ if lead > Stakes::MAX_POINTS => {
                impossible(format!("a score of {lead} is past {}", Stakes::MAX_POINTS))
            }
            Format::Match { length, .. } if !(1..=Stakes::MAX_POINTS).contains(&length) => {
                impossible(format!(
                    "a match is to 1 to {} points, not {length}",
                    Stakes::MAX_POINTS
                ))
            }
            Format::Match { length, .. } if lead >= length => impossible(format!(
                "a score of {lead} has already won the match to {length}"
            )),
            Format::Match {
                length,
                crawford: true,
            } if lead + 1 != length => {
                impossible("the Crawford game needs a player one point from the match".into())
            }
            _ => Ok(Stakes {
                format,
                score,
                ..Stakes::default()
            }),
        }
    }

    /// The same stakes with another cube.
    pub fn with_cube(self, cube: Cube) -> Result<Stakes, Error> {
        if self.is_crawford() && cube != Cube::default() {
            return Err(Error::ImpossiblePosition(
                "the cube cannot have been turned in the Crawford game".into(),
            ));
        }
        Ok(Stakes { cube, ..self })
    }

    /// The same stakes with no doubling past `limit`, a power of two. A limit of 1 plays without the cube.
    pub fn with_cube_limit(self, limit: u32) -> Result<Stakes, Error> {
        Ok(Stakes {
            cube_limit: Cube::new(limit, None)?.value(),
            ..self
        })
    }

    /// Money play or a match.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Points won so far, indexed by [`Player::index`].
    pub fn score(&self) -> [u16; 2] {
        self.score
    }

    /// The cube.
    pub fn cube(&self) -> Cube {
        self.cube
    }

    /// The highest value that the cube may be turned to; 1024 unless set.
    pub fn cube_limit(&self) -> u32 {
        self.cube_limit
    }

    /// The match length, or 0 for money play.
    pub fn match_length(&self) -> u16 {
        match self.format {
            Format::Money { .. } => 0,
            Format::Match { length, .. } => length,
        }
    }

    /// The points that `player` still needs, in a match.
    pub fn away(&self, player: Player) -> Option<u16> {
        self.match_length()
            .checked_sub(self.score[player.index()])
            .filter(|&away| away > 0)
    }

    /// Whether this is the Crawford game.
    pub fn is_crawford(&self) -> bool {
        matches!(self.format, Format::Match { crawford: true, .. })
    }

    /// Whether the rules let `player` double.
    pub fn may_double(&self, player: Player) -> bool {
        !self.is_crawford()
            && self.cube.owner != Some(player.other())
            && self.cube.value() < self.cube_limit
    }

    /// Whether the rules would let `taker` answer a double with a beaver: a take and an immediate
    /// redouble that keeps the cube.
    pub fn may_beaver(&self, taker: Player) -> bool {
        let is_agreed = matches!(self.format, Format::Money { beavers: true, .. });
        is_agreed && self.doubled(taker).may_double(taker)
    }

    /// Whether `player` may double and could gain by it: the cube is dead when its value already wins the match.
    pub fn has_live_cube(&self, player: Player) -> bool {
        self.may_double(player)
            && self
                .away(player)
                .is_none_or(|away| u32::from(away) > self.cube.value())
    }

    /// The stakes once `taker` has accepted a double.
    #[must_use]
    pub fn doubled(&self, taker: Player) -> Stakes {
        Stakes {
            cube: Cube {
                doublings: (self.cube.doublings + 1).min(15),
                owner: Some(taker),
            },
            ..*self
        }
    }

    /// The points that a win is worth now.
    pub fn points(&self, win: Win) -> u32 {
        let gammons_off =
            matches!(self.format, Format::Money { jacoby: true, .. }) && self.cube.owner.is_none();
        self.cube.value() * if gammons_off { 1 } else { win.points() }
    }

    /// The stakes of the next game after `winner` scores `points`, or `None` if that ends the match.
    pub fn next_game(&self, winner: Player, points: u32) -> Option<Stakes> {
        let mut score = self.score;
        let total = u32::from(score[winner.index()]).saturating_add(points);
        score[winner.index()] = total.min(Stakes::MAX_POINTS.into()) as u16;
        let format = match self.format {
            Format::Match { length, .. } if total >= length.into() => return None,
            Format::Match { length, .. } => Format::Match {
                length,
                crawford: score.contains(&(length - 1)) && !self.score.contains(&(length - 1)),
            },
            money => money,
        };
        Some(Stakes {
            format,
            score,
            cube: Cube::default(),
            cube_limit: self.cube_limit,
        })
    }
}
