//! What a position asks of its players: who acts next, and what that player may do.

use crate::{Play, Player, Position};

/// What a game is waiting for.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Phase {
    /// The player on roll throws the dice. A double is not allowed, or could gain nothing.
    Roll,
    /// The player on roll chooses between throwing the dice and doubling.
    RollOrDouble,
    /// The opponent answers a double.
    Answer,
    /// The player on roll plays the dice.
    Move,
    /// A player has borne off everything.
    Over,
}

impl Position {
    /// What the game is waiting for.
    ///
    /// ```
    /// use oihan_backgammon::{Phase, Position};
    ///
    /// let start = Position::default();
    /// assert_eq!(start.phase(), Phase::RollOrDouble);
    ///
    /// let doubled = start.with_double_offered()?;
    /// assert_eq!(doubled.phase(), Phase::Answer);
    /// assert_eq!(doubled.to_act(), start.turn().other());
    /// # Ok::<(), oihan_backgammon::Error>(())
    /// ```
    pub fn phase(&self) -> Phase {
        if self.board.is_over() {
            Phase::Over
        } else if self.offer.is_some() {
            Phase::Answer
        } else if self.dice.is_some() {
            Phase::Move
        } else if self.stakes.has_live_cube(self.turn) {
            Phase::RollOrDouble
        } else {
            Phase::Roll
        }
    }

    /// Whose decision it is: the player on roll, or the opponent while a double is on offer.
    pub fn to_act(&self) -> Player {
        if self.offer.is_some() {
            self.turn.other()
        } else {
            self.turn
        }
    }

    /// Whether a double is on offer and the rules let the opponent answer it with a beaver.
    pub fn may_beaver(&self) -> bool {
        self.offer.is_some() && self.stakes.may_beaver(self.to_act())
    }

    /// The play, if the dice leave no choice. It is [`Play::pass`] when nothing can move.
    ///
    /// ```
    /// use oihan_backgammon::Position;
    ///
    /// let position: Position = "8N4ZAAbg/xMAIA".parse()?;
    /// let play = position.with_dice(Some("62".parse()?)).forced_play();
    /// assert_eq!(play.unwrap().to_string(), "24/22 8/2");
    /// # Ok::<(), oihan_backgammon::Error>(())
    /// ```
    pub fn forced_play(&self) -> Option<Play> {
        let dice = self.dice?;
        match self.board.legal_plays(dice)[..] {
            [] => Some(Play::pass(dice)),
            [only] => Some(only),
            _ => None,
        }
    }
}
