//! Refereeing one game.

use crate::{Action, Board, Dice, Error, Play, Player, Position, Stakes, Win};

/// How a game ended.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Ending {
    /// The winner bore off every checker.
    BorneOff(Win),
    /// The loser passed a double.
    Passed,
}

/// The result of a game.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct GameResult {
    /// Who won.
    pub winner: Player,
    /// The points won, with the cube and the Jacoby rule applied and not capped by the match
    /// length.
    pub points: u32,
    /// How the game ended.
    pub ending: Ending,
}

/// Referees one game: every action is checked against the rules and the order of play.
///
/// ```
/// use oihan_backgammon::{Board, Dice, Game, Player, Stakes};
///
/// let dice = Dice::new(3, 1)?;
/// let mut game = Game::new(Stakes::default(), Player::Zero, dice)?;
/// game.play(&Board::START.parse_play("8/5 6/5", Some(dice))?)?;
///
/// game.double()?;
/// assert!(game.roll(dice).is_err());
/// game.pass()?;
/// assert_eq!(game.result().unwrap().winner, Player::One);
/// # Ok::<(), oihan_backgammon::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Game {
    position: Position,
    passed: bool,
}

/// Continues a game from any position.
impl From<Position> for Game {
    fn from(position: Position) -> Game {
        Game {
            position,
            passed: false,
        }
    }
}

impl Game {
    /// A new game in which `starter` has won the opening roll with `dice`; see
    /// [`DiceStream::opening_roll`](crate::DiceStream::opening_roll).
    pub fn new(stakes: Stakes, starter: Player, dice: Dice) -> Result<Game, Error> {
        if dice.is_double() {
            return Err(Error::InvalidDice(format!(
                "the opening roll cannot be the double {dice}"
            )));
        }

        let start = Position::new(Board::START, starter, stakes);
        Ok(start.with_dice(Some(dice)).into())
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The result, once the game is over.
    pub fn result(&self) -> Option<GameResult> {
        let stakes = self.position.stakes();
        if self.passed {
            return Some(GameResult {
                winner: self.position.turn,
                points: stakes.cube().value(),
                ending: Ending::Passed,
            });
        }

        let (winner, win) = self.position.winner()?;
        Some(GameResult {
            winner,
            points: stakes.points(win),
            ending: Ending::BorneOff(win),
        })
    }

    fn check_in_play(&self) -> Result<(), Error> {
        match self.result() {
            Some(_) => Err(Error::GameOver),
            None => Ok(()),
        }
    }

    fn check_no_offer(&self) -> Result<(), Error> {
        self.check_in_play()?;
        match self.position.offer {
            Some(_) => Err(illegal("the double has not been answered")),
            None => Ok(()),
        }
    }

    fn check_offer(&self) -> Result<(), Error> {
        self.check_in_play()?;
        match self.position.offer {
            Some(_) => Ok(()),
            None => Err(illegal("there is no double to answer")),
        }
    }

    /// Carries out `action`. [`Action::Roll`] changes nothing until [`Game::roll`] gives the dice.
    pub fn act(&mut self, action: &Action) -> Result<(), Error> {
        match action {
            Action::Play(play) => self.play(play),
            Action::IllegalPlay(play) => Err(illegal(&play.reason)),
            // Rolling in a copy checks that it is the time to roll.
            Action::Roll => self.clone().roll(Dice::ALL[0]),
            Action::Double => self.double(),
            Action::Take => self.take(),
            Action::Pass => self.pass(),
            Action::Beaver => self.beaver(),
            Action::Raccoon => Err(illegal("raccoons are not allowed here")),
        }
    }

    /// The player on roll throws `dice`.
    pub fn roll(&mut self, dice: Dice) -> Result<(), Error> {
        self.check_no_offer()?;
        if let Some(thrown) = self.position.dice {
            return Err(Error::IllegalPlay(format!(
                "{thrown} has been rolled and must be played"
            )));
        }

        self.position.dice = Some(dice);
        Ok(())
    }

    /// The player on roll makes `play`, which is [`Play::pass`] when blocked.
    pub fn play(&mut self, play: &Play) -> Result<(), Error> {
        self.check_no_offer()?;
        if self.position.dice.is_none() {
            return Err(illegal("the dice have not been rolled"));
        }

        self.position = self.position.after(play)?;
        Ok(())
    }

    /// The player on roll offers a double.
    pub fn double(&mut self) -> Result<(), Error> {
        self.check_no_offer()?;
        self.position = self.position.with_double_offered()?;
        Ok(())
    }

    /// The opponent takes the double.
    pub fn take(&mut self) -> Result<(), Error> {
        self.check_offer()?;

        let taken = self.position.stakes.doubled(self.position.to_act());
        self.position = self.position.with_stakes(taken);
        Ok(())
    }

    /// The opponent takes, redoubles at once and keeps the cube.
    pub fn beaver(&mut self) -> Result<(), Error> {
        self.check_offer()?;
        if !self.position.may_beaver() {
            return Err(illegal("beavers are not allowed here"));
        }

        let taker = self.position.to_act();
        let taken = self.position.stakes.doubled(taker);
        self.position = self.position.with_stakes(taken.doubled(taker));
        Ok(())
    }

    /// The opponent passes the double and loses the cube's value.
    pub fn pass(&mut self) -> Result<(), Error> {
        self.check_offer()?;
        self.passed = true;
        Ok(())
    }
}

fn illegal(why: &str) -> Error {
    Error::IllegalPlay(why.into())
}
