//! Changing a position's score, cube, rules, dice or turn without editing an ID.

use crate::{Board, Cube, Dice, Error, Format, Player, Position, Stakes};

/// What to change in a position. A field that is `None` stays as it is.
///
/// The changes are made together, so a longer match and a higher score need no particular order.
///
/// ```
/// use oihan_backgammon::{Changes, Player, Position};
///
/// let mut changes = Changes::default();
/// changes.length = Some(7);
/// changes.score = Some([2, 4]);
/// changes.cube = Some(2);
/// changes.cube_owner = Some(Some(Player::Zero));
///
/// let position = Position::default().changed(&changes)?;
/// assert_eq!(position.xgid(), "XGID=-b----E-C---eE---c-e----B-:1:-1:1:00:4:2:0:7:10");
/// # Ok::<(), oihan_backgammon::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    /// The checkers, seen by the player who is on roll after the changes.
    pub board: Option<Board>,
    /// Who is on roll. Each player keeps their own checkers, score and cube.
    pub turn: Option<Player>,
    /// The roll, or `Some(None)` for the moment before it.
    pub dice: Option<Option<Dice>>,
    /// Whether the player on roll has offered a double. A new turn or roll withdraws an old offer.
    pub doubled: Option<bool>,
    /// The points needed to win a match, or 0 for money play.
    pub length: Option<u16>,
    /// The points that the player on roll still needs, and the opponent. It takes the place of
    /// `score`. The match keeps its length if that is enough, and otherwise gets the least that is.
    pub away: Option<[u16; 2]>,
    /// The points won so far, indexed by [`Player::index`].
    pub score: Option<[u16; 2]>,
    /// Whether this is the Crawford game. It stops being so if nobody is left one point from the
    /// match, and never becomes so unasked.
    pub crawford: Option<bool>,
    /// Whether gammons count only once the cube has been turned, in money play.
    pub jacoby: Option<bool>,
    /// Whether a doubled player may redouble at once and keep the cube, in money play.
    pub beavers: Option<bool>,
    /// The cube's value. A cube of 1 goes to the centre, and a higher one needs an owner.
    pub cube: Option<u32>,
    /// Who owns the cube, or `Some(None)` for the centre.
    pub cube_owner: Option<Option<Player>>,
    /// The highest value that the cube may be turned to.
    pub cube_limit: Option<u32>,
}

impl Changes {
    /// The same changes, with `away` turned into a length and a score.
    fn by_seat(mut self, old: &Stakes, turn: Player) -> Result<Changes, Error> {
        let Some(mut away) = self.away else {
            return Ok(self);
        };
        let most = away[0].max(away[1]);
        let length = self.length.unwrap_or(old.match_length().max(most));

        if self.score.is_some() {
            return Err(impossible("give the score or the points away, not both"));
        }
        if away.contains(&0) || most > length {
            return Err(impossible(&format!(
                "the points away must be from 1 to the match's length, {length}"
            )));
        }

        away.rotate_left(turn.index());
        self.length = Some(length);
        self.score = Some(away.map(|needed| length - needed));
        Ok(self)
    }

    fn stakes(&self, old: &Stakes) -> Result<Stakes, Error> {
        let score = self.score.unwrap_or(old.score());
        let format = match self.length.unwrap_or(old.match_length()) {
            0 => self.money_format(old)?,
            length => self.match_format(old, length, score)?,
        };

        Stakes::new(format, score)?
            .with_cube(self.cube(old.cube())?)?
            .with_cube_limit(self.cube_limit.unwrap_or(old.cube_limit()))
    }

    fn money_format(&self, old: &Stakes) -> Result<Format, Error> {
        if self.crawford == Some(true) {
            return Err(impossible("money play has no Crawford game"));
        }

        let had_jacoby = matches!(old.format(), Format::Money { jacoby: true, .. });
        let had_beavers = matches!(old.format(), Format::Money { beavers: true, .. });
        Ok(Format::Money {
            jacoby: self.jacoby.unwrap_or(had_jacoby),
            beavers: self.beavers.unwrap_or(had_beavers),
        })
    }

    fn match_format(&self, old: &Stakes, length: u16, score: [u16; 2]) -> Result<Format, Error> {
        if self.jacoby == Some(true) || self.beavers == Some(true) {
            return Err(impossible(
                "a match has neither the Jacoby rule nor beavers",
            ));
        }

        let is_still_crawford = old.is_crawford() && score.contains(&(length - 1));
        let crawford = self.crawford.unwrap_or(is_still_crawford);
        Ok(Format::Match { length, crawford })
    }

    fn cube(&self, old: Cube) -> Result<Cube, Error> {
        let value = self.cube.unwrap_or(old.value());
        let owner = match self.cube_owner {
            Some(owner) => owner,
            None if self.cube == Some(1) => None,
            None if value != old.value() && old.owner().is_none() => {
                Cube::new(value, None)?;
                return Err(impossible(&format!("a cube on {value} needs an owner")));
            }
            None => old.owner(),
        };
        Cube::new(value, owner)
    }
}

fn impossible(why: &str) -> Error {
    Error::ImpossiblePosition(why.into())
}

impl Position {
    /// This position with some [`Changes`]. It fails if the result could not occur in a game.
    pub fn changed(&self, changes: &Changes) -> Result<Position, Error> {
        let turn = changes.turn.unwrap_or(self.turn);
        let board = changes.board.unwrap_or(self.board_seen_by(turn));
        let stakes = changes.by_seat(&self.stakes, turn)?.stakes(&self.stakes)?;
        let position = Position::new(board, turn, stakes);

        let keeps_offer = self.offer.is_some() && turn == self.turn && changes.dice.is_none();
        if changes.doubled.unwrap_or(keeps_offer) {
            position
                .with_dice(changes.dice.flatten())
                .with_double_pending()
        } else {
            Ok(position.with_dice(changes.dice.unwrap_or(self.dice)))
        }
    }
}
