//! The course of a game in which players take turns under a time control.

use std::sync::Arc;

use oihan_search::any::{Analysis, Board};
use oihan_search::{Clock, Error, Limits};

use super::openings::Chance;
use crate::adjudication::Adjudicator;
use crate::{Adjudication, Fault, Game, Seats, TimeControl, Verdict};

/// A game whose rules let it go on for ever is drawn here, unless its adjudication says when.
const DEFAULT_MAX_PLIES: u32 = 10_000;

/// What a player sees when it is to move. It answers with one of the state's actions: the place of
/// its move among the legal ones.
///
/// ```
#[doc = include_str!("stones.md")]
/// use oihan_arena::Entrant;
/// use oihan_arena::search::{Referee, Turn};
///
/// let perfect = |turn: &Turn| {
///     let left: &u8 = turn.position()?;
///     turn.action_of((left % 4).max(1))
/// };
/// let entrant: Entrant<Referee<Stones>> = Entrant::new("perfect", move || Ok(perfect));
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Turn {
    /// The game so far. Any dice have been thrown, and there is a legal move.
    pub board: Board,
    /// The time control, as limits for this move.
    pub limits: Limits,
    /// Each seat's clock, if the game has them.
    pub clocks: Option<[Clock; 2]>,
    pub(crate) listener: Option<Listener>,
}

/// Follows the search of an engine that is being served.
#[derive(Clone)]
pub struct Listener {
    /// How many of the best moves it wants to hear of.
    pub lines: usize,
    pub report: Arc<dyn Fn(&Analysis) + Send + Sync>,
}

impl Turn {
    pub(crate) fn new(board: Board, limits: Limits) -> Turn {
        Turn {
            board,
            clocks: limits.clock.map(|clock| [clock; 2]),
            limits,
            listener: None,
        }
    }

    /// The game's own position, which must be a `P`.
    pub fn position<P: 'static>(&self) -> Result<&P, Fault> {
        let position = self.board.state().position();
        position.ok_or_else(|| Fault::new("the game has another type of position"))
    }

    /// The action for one of the game's own moves, unless it is illegal.
    pub fn action_of<M: Eq + 'static>(&self, mv: M) -> Result<usize, Fault> {
        let Some(legal) = self.board.state().moves::<M>() else {
            return Err(Fault::new("the game has another type of move"));
        };
        let action = legal.iter().position(|other| *other == mv);
        action.ok_or_else(|| Fault::new("illegal move"))
    }
}

/// The conditions of a match, apart from its rules and openings.
#[derive(Clone, Copy, Default)]
pub struct Conditions {
    pub time_control: TimeControl,
    pub adjudication: Adjudication,
    pub is_for_points: bool,
}

impl Conditions {
    /// Plays a game on from its opening. It fails if the game's own code does.
    pub fn play<G: Game<View = Turn, Action = usize>>(
        &self,
        opening: Board,
        chance: &mut Chance,
        seats: &mut Seats<G>,
    ) -> Result<Verdict, Error> {
        let mut turn = Turn::new(opening, self.time_control.limits());
        let verdict = self.take_turns(&mut turn, chance, seats)?;

        let transcript = turn.board.transcript();
        turn.board.state().check()?;

        // A forfeited or adjudicated game has no final score, so its winner gets the most there is.
        let awarded = (2.0 * verdict.score - 1.0) * f64::from(turn.board.game().max_score());
        let points = verdict.points.unwrap_or(awarded);

        Ok(Verdict {
            points: self.is_for_points.then_some(points),
            transcript: Some(transcript),
            ..verdict
        })
    }

    /// Asks for moves until the rules, a fault or the adjudication end the game.
    fn take_turns<G: Game<View = Turn, Action = usize>>(
        &self,
        turn: &mut Turn,
        chance: &mut Chance,
        seats: &mut Seats<G>,
    ) -> Result<Verdict, Error> {
        let mut adjudication = self.adjudication;
        adjudication.max_plies.get_or_insert(DEFAULT_MAX_PLIES);
        let mut adjudicator = Adjudicator::new(adjudication);

        loop {
            turn.board.state().check()?;
            if let Some(ending) = turn.board.ending() {
                return Ok(Verdict {
                    points: Some(ending.points.into()),
                    ..Verdict::finished(ending.winner(), &ending.reason)
                });
            }
            if let Some(verdict) = adjudicator.verdict() {
                return Ok(verdict);
            }

            chance.roll(&mut turn.board)?;
            let seat = turn.board.state().player();
            match ask(turn, seats, seat) {
                Ok(action) => turn.board.push(action)?,
                Err(fault) => match fault.game_error() {
                    Some(error) => return Err(error.clone()),
                    None => return Ok(Verdict::forfeited(seat, &fault)),
                },
            }
            adjudicator.note(seat, seats.last_score(seat));
        }
    }
}

/// The mover's action, if it is legal and comes in time.
fn ask<G: Game<View = Turn, Action = usize>>(
    turn: &mut Turn,
    seats: &mut Seats<G>,
    seat: usize,
) -> Result<usize, Fault> {
    turn.limits.clock = turn.clocks.map(|clocks| clocks[seat]);
    let (action, elapsed) = seats.ask(seat, turn)?;

    if let Some(clock) = turn.clocks.as_mut().map(|clocks| &mut clocks[seat]) {
        let left = clock.remaining.checked_sub(elapsed);
        let left = left.ok_or_else(|| Fault::new("lost on time"))?;
        clock.remaining = left.saturating_add(clock.increment);
    }
    if action >= turn.board.state().actions() {
        return Err(Fault::new("illegal move"));
    }
    Ok(action)
}
