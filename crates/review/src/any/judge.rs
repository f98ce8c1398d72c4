//! Judging a move by searching the positions around it.

use oihan_search::any::{Board, Engine, Line};
use oihan_search::{Error, Limits};

use crate::Grade;
use crate::grade::{EXPECTED_SCORE, EXPECTED_SCORE_WITH_DICE, Thresholds};

/// What a state is worth to one player.
#[derive(Clone, Copy)]
pub(super) struct Worth {
    player: usize,
    pub expectation: f64,
    /// In the engine's units, unless the result is forced.
    pub score: Option<i32>,
}

impl Worth {
    fn of(board: &Board, line: &Line) -> Result<Worth, Error> {
        Ok(Worth {
            player: board.state().player(),
            expectation: board.game().expectation(line)?,
            score: line.score.estimate(),
        })
    }

    pub fn seen_by(self, player: usize) -> Worth {
        if player == self.player {
            return self;
        }
        Worth {
            player,
            expectation: 1.0 - self.expectation,
            score: self.score.map(|score| -score),
        }
    }
}

/// A judgement with what a review shows besides.
pub(super) struct Findings {
    pub judgement: Judgement,
    pub best_line: Line,
    pub before: Worth,
    pub after: Worth,
}

/// How one move compares with the engine's choice.
///
/// ```
/// use oihan_review::{Grade, any::Judgement};
/// use oihan_search::{Limits, any::Driver};
///
/// // The first player could complete the fourth column.
/// let game = oihan_games::named("connect-four")?;
/// let board = game.board_at(game.parse_position("454545")?);
/// let mut engine = game.engine(Driver::default())?;
///
/// let played = board.state().parse("1")?;
/// let judgement = Judgement::new(&mut engine, &board, played, &Limits::new().nodes(1_000))?;
/// assert_eq!(judgement.grade, Grade::Blunder);
/// assert_eq!(board.state().write(judgement.best), "4");
/// # Ok::<(), oihan_search::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// The engine's move.
    pub best: usize,
    /// The mover's expected score with that move, from 0 to 1.
    pub before: f64,
    /// The mover's expected score after the move that was played.
    pub after: f64,
    /// The expected score that the move gave up.
    pub loss: f64,
    /// How bad that is.
    pub grade: Grade,
}

impl Judgement {
    /// Judges a move that is yet to be played on `board`, after any roll. It makes up to three
    /// searches, each within `limits`.
    pub fn new(
        engine: &mut dyn Engine,
        board: &Board,
        played: usize,
        limits: &Limits,
    ) -> Result<Judgement, Error> {
        if board.state().is_before_roll() {
            return Err(Error::InvalidOption("a move comes after the roll".into()));
        }

        let mut board = board.clone();
        board.push(played)?;
        board.pop();
        Ok(Judge { engine, limits }
            .judge(&mut board, played, None)?
            .judgement)
    }
}

pub(super) fn thresholds(board: &Board) -> &'static Thresholds {
    match board.game().has_dice() {
        true => &EXPECTED_SCORE_WITH_DICE,
        false => &EXPECTED_SCORE,
    }
}

pub(super) struct Judge<'a> {
    pub engine: &'a mut dyn Engine,
    pub limits: &'a Limits,
}

impl Judge<'_> {
    /// `after` is the worth of the state that `played` leads to, if that is known.
    pub fn judge(
        &mut self,
        board: &mut Board,
        played: usize,
        after: Option<Worth>,
    ) -> Result<Findings, Error> {
        let mover = board.state().player();
        let lines = self.rank(board)?;
        let best_line = lines[0].clone();
        let best = best_line.pv[0];
        let before = Worth::of(board, &best_line)?;

        // MCTS knows little of the moves that it did not like.
        let is_comparable = |line: &&Line| board.game().has_dice() && line.visits.is_none();
        let ranked = lines
            .iter()
            .find(|line| line.pv[0] == played)
            .filter(is_comparable);
        let after = match (ranked, after) {
            (Some(line), _) => Worth::of(board, line)?,
            (None, Some(known)) => known.seen_by(mover),
            (None, None) => self.worth_after(board, played)?.seen_by(mover),
        };

        // A search flatters the side that moves last in it, so both moves get one of the same kind.
        let is_settled = played == best || ranked.is_some() || before.score.is_none();
        let with_best = match is_settled {
            true => before.expectation,
            false => self.worth_after(board, best)?.seen_by(mover).expectation,
        };

        let loss = match played == best {
            true => 0.0,
            false => (with_best - after.expectation).max(0.0),
        };
        let judgement = Judgement {
            best,
            before: with_best,
            after: after.expectation,
            loss,
            grade: thresholds(board).grade(loss),
        };
        Ok(Findings {
            judgement,
            best_line,
            before,
            after,
        })
    }

    /// The best line, or with dice every move's.
    fn rank(&mut self, board: &Board) -> Result<Vec<Line>, Error> {
        if !board.game().has_dice() {
            return self.lines(board, self.limits, 1);
        }

        let count = board.state().actions();
        let lines = self.lines(board, self.limits, count)?;
        let shallowest = lines[lines.len() - 1].depth;
        if lines[0].depth == shallowest || lines.iter().any(|line| line.visits.is_some()) {
            return Ok(lines);
        }

        // The limit came in the middle of a depth.
        let mut even = Limits::new().depth(shallowest);
        even.stop = self.limits.stop.clone();
        self.lines(board, &even, count)
    }

    fn lines(&mut self, board: &Board, limits: &Limits, count: usize) -> Result<Vec<Line>, Error> {
        let found = self.engine.think(board, limits, count, &mut |_| Ok(()))?;
        if found.lines.is_empty() {
            let why = "a review needs an engine that always finds a move";
            return Err(Error::InvalidOption(why.into()));
        }
        Ok(found.lines)
    }

    fn worth_after(&mut self, board: &mut Board, action: usize) -> Result<Worth, Error> {
        board.push(action)?;
        let worth = self.worth(board);
        board.pop();
        worth
    }

    fn worth(&mut self, board: &mut Board) -> Result<Worth, Error> {
        if let Some(ending) = board.ending() {
            return Ok(Worth {
                player: 0,
                expectation: 0.5 + 0.5 * f64::from(ending.points.signum()),
                score: (ending.points == 0).then_some(0),
            });
        }
        if board.state().is_before_roll() {
            return self.mean_over_rolls(board);
        }
        Worth::of(board, &self.lines(board, self.limits, 1)?[0])
    }

    /// The rolls share the limits.
    fn mean_over_rolls(&mut self, board: &mut Board) -> Result<Worth, Error> {
        let weights = board.state().roll_weights();
        let total: f64 = weights.iter().sum();

        let mut share = self.limits.clone();
        share.nodes = share
            .nodes
            .map(|nodes| nodes.div_ceil(weights.len() as u64));
        share.time = share.time.map(|time| time.div_f64(weights.len() as f64));
        let mut judge = Judge {
            engine: self.engine,
            limits: &share,
        };

        let mut expectation = 0.0;
        for (roll, weight) in weights.iter().enumerate() {
            expectation += weight / total * judge.worth_after(board, roll)?.expectation;
        }
        Ok(Worth {
            player: board.state().player(),
            expectation,
            score: None,
        })
    }
}
