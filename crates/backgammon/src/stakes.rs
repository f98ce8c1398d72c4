//! What a game is played for: the players, the cube, the format and the score.

use crate::{Error, Win};

/// eXtreme Gammon's limit, unless its user sets another.
const USUAL_CUBE_LIMIT: u32 = 1024;

/// One of the two players, numbered as in GNU Backgammon. An XGID's bottom player is
/// [`Player::One`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Player {
    /// Player 0.
    Zero,
    /// Player 1.
    One,
}

impl Player {
    /// Both players, in the order of [`Player::index`].
    pub const BOTH: [Player; 2] = [Player::Zero, Player::One];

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
    pub const MAX: u32 = 1 << Cube::MAX_DOUBLINGS;

    pub(crate) const MAX_DOUBLINGS: u8 = 15;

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
///
/// ```
/// use oihan_backgammon::{Format, Player, Stakes};
///
/// let format = Format::Match { length: 5, crawford: false };
/// let stakes = Stakes::new(format, [2, 0])?;
/// assert_eq!(stakes.away(Player::Zero), Some(3));
///
/// let next = stakes.next_game(Player::Zero, 2).unwrap();
/// assert!(next.is_crawford());
/// # Ok::<(), oihan_backgammon::Error>(())
/// ```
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
            cube_limit: USUAL_CUBE_LIMIT,
        }
    }
}

impl Stakes {
    /// The largest score or match length that an ID can hold.
    pub const MAX_POINTS: u16 = (1 << 15) - 1;

    /// The stakes at the start of a game. `score` is indexed by [`Player::index`].
    pub fn new(format: Format, score: [u16; 2]) -> Result<Stakes, Error> {
        check_score(format, score).map_err(Error::ImpossiblePosition)?;
        Ok(Stakes {
            format,
            score,
            ..Stakes::default()
        })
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

    /// The same stakes with no doubling past `limit`, a power of two. A limit of 1 plays without
    /// the cube.
    pub fn with_cube_limit(self, limit: u32) -> Result<Stakes, Error> {
        Ok(Stakes {
            cube_limit: Cube::new(limit, None)?.value(),
            ..self
        })
    }

    /// The same stakes with each player in the other's place.
    pub(crate) fn with_players_swapped(self) -> Stakes {
        let [zero, one] = self.score;
        let owner = self.cube.owner.map(Player::other);
        Stakes {
            score: [one, zero],
            cube: Cube { owner, ..self.cube },
            ..self
        }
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
        let needed = self
            .match_length()
            .saturating_sub(self.score[player.index()]);
        (needed > 0).then_some(needed)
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

    /// Whether `player` may double and could gain by it: the cube is dead when its value already
    /// wins the match.
    pub fn has_live_cube(&self, player: Player) -> bool {
        let needs_more = |away| u32::from(away) > self.cube.value();
        self.may_double(player) && self.away(player).is_none_or(needs_more)
    }

    /// The stakes once `taker` has accepted a double.
    #[must_use]
    pub fn doubled(&self, taker: Player) -> Stakes {
        let cube = Cube {
            doublings: (self.cube.doublings + 1).min(Cube::MAX_DOUBLINGS),
            owner: Some(taker),
        };
        Stakes { cube, ..*self }
    }

    /// The points that a win is worth now.
    pub fn points(&self, win: Win) -> u32 {
        let has_jacoby_rule = matches!(self.format, Format::Money { jacoby: true, .. });
        if has_jacoby_rule && self.cube.owner.is_none() {
            self.cube.value()
        } else {
            self.cube.value() * win.points()
        }
    }

    /// The stakes of the next game after `winner` scores `points`, or `None` if that ends the
    /// match.
    pub fn next_game(&self, winner: Player, points: u32) -> Option<Stakes> {
        let mut score = self.score;
        let total = u32::from(score[winner.index()]).saturating_add(points);
        score[winner.index()] = total.min(Stakes::MAX_POINTS.into()) as u16;

        let format = match self.format {
            Format::Match { length, .. } if total >= length.into() => return None,
            Format::Match { length, .. } => {
                let match_point = length - 1;
                let crawford = score.contains(&match_point) && !self.score.contains(&match_point);
                Format::Match { length, crawford }
            }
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

fn check_score(format: Format, score: [u16; 2]) -> Result<(), String> {
    let most = Stakes::MAX_POINTS;
    let lead = score[0].max(score[1]);
    if lead > most {
        return Err(format!("a score of {lead} is past {most}"));
    }

    let Format::Match { length, crawford } = format else {
        return Ok(());
    };
    if !(1..=most).contains(&length) {
        return Err(format!("a match is to 1 to {most} points, not {length}"));
    }
    if lead >= length {
        return Err(format!(
            "a score of {lead} has already won the match to {length}"
        ));
    }
    if crawford && lead + 1 != length {
        return Err("the Crawford game needs a player one point from the match".into());
    }
    Ok(())
}
