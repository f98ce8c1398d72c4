//! Backgammon without the cube as an ordinary [`DiceGame`], so that every part of the toolkit
//! takes it. The [`Engine`](crate::Engine) plays it better, and far faster.
//!
//! ```
//! use oihan_backgammon_engine::cubeless;
//! use oihan_search::Limits;
//! use oihan_search::any::Driver;
//!
//! let game = cubeless::game();
//! let mut board = game.board();
//! board.push_word("31")?;
//!
//! let mut engine = game.engine(Driver::default())?;
//! let analysis = engine.think(&board, &Limits::new().depth(1), 1, &mut |_| Ok(()))?;
//! assert_eq!(board.state().write(analysis.lines[0].pv[0]), "8/5,6/5");
//! # Ok::<(), oihan_search::Error>(())
//! ```

use std::cell::RefCell;

use oihan_backgammon::{self as rules, Board, Dice, Play, Player, Stakes, Win};
use oihan_search::any::AnyGame;
use oihan_search::{DiceGame, FeatureSet, Features, List, Notation, Outcome, WithDice};

use crate::evaluator::Evaluator;
use crate::{Weights, checker_counts};

const NAME: &str = "Cubeless backgammon";

/// How [`Position::START`] is written. An ID cannot say that the opening roll is still to come.
const START_TEXT: &str = "start";

/// Cubeless backgammon from the start, evaluated by the built-in networks.
pub fn game() -> AnyGame {
    AnyGame::new(NAME, Cubeless, Position::START, evaluate)
}

/// The points that the player on roll can expect, by the built-in networks.
pub fn evaluate(position: &Position) -> f64 {
    thread_local! {
        static EVALUATOR: RefCell<Evaluator> = Evaluator::new(Weights::default().networks).into();
    }
    let (chances, _) = EVALUATOR.with_borrow_mut(|evaluator| evaluator.evaluate(&position.board));
    chances.equity().into()
}

/// The rules. A gammon scores 2, and a backgammon 3.
#[derive(Clone, Copy, Default, Debug)]
pub struct Cubeless;

/// The checkers before a roll, and whose roll it is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Position {
    board: Board,
    turn: Player,
    is_opening: bool,
}

impl Position {
    /// The start, for the player who wins the opening roll. That roll is never a double.
    pub const START: Position = Position {
        board: Board::START,
        turn: Player::Zero,
        is_opening: true,
    };

    /// The checkers, as the player on roll sees them.
    pub fn board(&self) -> &Board {
        &self.board
    }
}

/// It keeps the checkers and the turn, and leaves out the dice, the cube and the score.
impl From<rules::Position> for Position {
    fn from(position: rules::Position) -> Position {
        Position {
            board: *position.board(),
            turn: position.turn(),
            is_opening: false,
        }
    }
}

impl From<Position> for rules::Position {
    fn from(position: Position) -> rules::Position {
        rules::Position::new(position.board, position.turn, Stakes::default())
    }
}

/// A legal play, with the board that it leads to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Move {
    /// The play, which is [`Play::pass`] for a blocked roll.
    pub play: Play,
    result: Board,
}

impl DiceGame for Cubeless {
    type Position = Position;
    type Roll = Dice;
    type Move = Move;

    fn rolls(&self, position: &Position, rolls: &mut List<(Dice, f64)>) {
        let is_possible = |dice: &Dice| !(position.is_opening && dice.is_double());
        let possible = Dice::ALL.into_iter().filter(is_possible);
        rolls.extend(possible.map(|dice| (dice, dice.ways().into())));
    }

    fn moves(&self, position: &Position, dice: Dice, moves: &mut List<Move>) {
        let mut plays = position.board.plays_with_results(dice);
        if plays.is_empty() {
            plays.push((Play::pass(dice), position.board.flipped()));
        }
        moves.extend(
            plays
                .into_iter()
                .map(|(play, result)| Move { play, result }),
        );
    }

    fn play(&self, position: &Position, mv: Move) -> Position {
        Position {
            board: mv.result,
            turn: position.turn.other(),
            is_opening: false,
        }
    }

    fn outcome(&self, position: &Position) -> Option<Outcome> {
        position.board.is_over().then_some(Outcome::Loss)
    }

    fn key(&self, position: &Position) -> u64 {
        let flags = 2 * u64::from(position.is_opening) + position.turn.index() as u64;
        position.board.key() ^ flags
    }

    fn final_score(&self, position: &Position) -> Option<i32> {
        Some(-(position.board.opponent_win()?.points() as i32))
    }

    fn max_score(&self) -> i32 {
        Win::Backgammon.points() as i32
    }
}

/// Each place has a feature for its first checker, one for its second, and so on.
impl Features<WithDice> for Cubeless {
    fn features(&self, position: &Position, features: &mut FeatureSet) {
        const PER_PLACE: usize = 16;

        let counts = checker_counts(&position.board);
        for (place, count) in counts.as_flattened().iter().enumerate() {
            features.insert_bits(PER_PLACE * place, (1 << count) - 1);
        }
    }

    fn name(&self) -> String {
        NAME.into()
    }
}

impl Notation<WithDice> for Cubeless {
    /// The usual notation, with commas for its spaces.
    fn write_move(&self, _: &Position, mv: Move) -> String {
        match mv.play.steps() {
            [] => "pass".into(),
            _ => mv.play.to_string().replace(' ', ","),
        }
    }

    fn parse_move(&self, position: &Position, legal: &[Move], text: &str) -> Result<Move, String> {
        let board = &position.board;
        let dice = legal.first().map(|mv| mv.play.dice());
        let play = board
            .parse_play(text, dice)
            .map_err(|why| why.to_string())?;
        let result = board.after(&play).map_err(|why| why.to_string())?;

        let found = legal.iter().find(|mv| mv.result == result);
        found.copied().ok_or_else(|| format!("illegal move {play}"))
    }

    fn write_roll(&self, _: &Position, dice: Dice) -> String {
        dice.to_string()
    }

    fn write_position(&self, &position: &Position) -> String {
        if position.is_opening {
            return START_TEXT.into();
        }
        rules::Position::from(position).xgid()
    }

    /// Reads `start`, an XGID or a GNU Backgammon ID.
    fn parse_position(&self, text: &str) -> Result<Position, String> {
        if text.eq_ignore_ascii_case(START_TEXT) {
            return Ok(Position::START);
        }
        let position = text.parse::<rules::Position>();
        position.map(Position::from).map_err(|why| why.to_string())
    }

    fn diagram(&self, &position: &Position) -> String {
        rules::Position::from(position).to_string()
    }

    fn player_to_move(&self, position: &Position) -> Option<usize> {
        Some(position.turn.index())
    }

    fn ending_reason(&self, position: &Position) -> Option<String> {
        let size = match position.board.opponent_win()? {
            Win::Single => "single game",
            Win::Gammon => "gammon",
            Win::Backgammon => "backgammon",
        };
        Some(size.into())
    }
}
