//! The players of a Python game.

use oihan::Stop;
use oihan::arena::search::{DiceReferee, DiceTurn, Referee, Turn};
use oihan::arena::{Entrant, Fault, Game, Player, Roster};
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::failure::Failure;
use crate::arena::players::{AnyPlayer, Scripted};
use crate::errors::invalid_option;
use crate::interpreter;
use crate::search::game::PythonGame;
use crate::search::node::{Move, Node};
use crate::values::Object;

/// A callable gets the arguments for the user's function and the legal moves, and answers with an
/// index among those.
impl Scripted for Referee<PythonGame> {
    fn show<'py>(py: Python<'py>, turn: &Turn<PythonGame>) -> Object<'py> {
        question(py, &turn.position, None)
    }

    fn parse(text: &str, turn: &Turn<PythonGame>) -> Result<Move, Fault> {
        move_at(text, &turn.moves)
    }
}

impl Scripted for DiceReferee<PythonGame> {
    fn show<'py>(py: Python<'py>, turn: &DiceTurn<PythonGame>) -> Object<'py> {
        question(py, &turn.position, Some(turn.roll))
    }

    fn parse(text: &str, turn: &DiceTurn<PythonGame>) -> Result<Move, Fault> {
        move_at(text, &turn.moves)
    }
}

fn question<'py>(py: Python<'py>, position: &Node, roll: Option<u32>) -> Object<'py> {
    const LISTED: &str = "the referee lists the moves before it asks for one";

    let roll = roll.map(|index| &position.rolls.get().expect(LISTED)[index as usize]);
    let list = roll.map_or(&position.moves, |roll| &roll.moves);
    let moves = list.get().expect(LISTED).edges.iter();

    let mut arguments = vec![&position.state];
    arguments.extend(roll.map(|roll| &roll.object));
    let moves = PyList::new(py, moves.map(|edge| &edge.object))?;
    Ok((arguments, moves).into_pyobject(py)?.into_any())
}

fn move_at(index: &str, moves: &[Move]) -> Result<Move, Fault> {
    let mv = index.parse().ok().and_then(|index: usize| moves.get(index));
    mv.copied().ok_or_else(|| Fault::new("illegal move"))
}

/// What becomes of an exception that the game raises while a player thinks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnException {
    /// The game is to blame and not the player, so the run ends.
    EndRun,
    /// The client is told, and the server goes on.
    Print,
}

pub fn entrant<G: Scripted + Roster>(
    referee: &G,
    player: &AnyPlayer,
    failure: &Failure,
    on_exception: OnException,
) -> PyResult<Entrant<G>> {
    let inner = player.entrant(referee)?;

    let lower_case = match player {
        AnyPlayer::Described(description) => description.trim().to_ascii_lowercase(),
        AnyPlayer::Callable(_) => String::new(),
    };
    let is_searcher = !lower_case.is_empty() && !lower_case.starts_with("ugi");
    // The search would wait for its helpers while it holds the GIL that they need.
    if is_searcher && lower_case.contains("threads") {
        return Err(invalid_option("a game in Python is searched on one thread"));
    }

    let failure = failure.clone();
    Ok(inner.wrapped(move |inner| {
        Ok(Hosted {
            player: inner.start()?,
            is_searcher,
            failure: failure.clone(),
            on_exception,
        })
    }))
}

/// A player that answers for the game's failure.
struct Hosted<G: Game> {
    player: Box<dyn Player<G>>,
    /// It keeps the GIL for a whole move, since taking it for each call would cost more than the
    /// call. A player that waits for another program must not.
    is_searcher: bool,
    failure: Failure,
    on_exception: OnException,
}

impl<G: Game> Player<G> for Hosted<G> {
    fn new_game(&mut self, seed: u64, stop: &Stop) -> Result<(), Fault> {
        if self.on_exception == OnException::EndRun {
            self.failure.stops(stop);
        }
        self.player.new_game(seed, stop)
    }

    fn act(&mut self, view: &G::View, stop: &Stop) -> Result<G::Action, Fault> {
        let answer = if self.is_searcher {
            interpreter::attach(|_| Ok(self.player.act(view, stop))).map_err(Fault::new)?
        } else {
            self.player.act(view, stop)
        };

        if self.on_exception == OnException::Print
            && let Some(exception) = self.failure.take()
        {
            Python::try_attach(|py| exception.display(py));
            return Err(Fault::new(format!("the game raised {exception}")));
        }
        answer
    }
}
