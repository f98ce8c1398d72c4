//! The players of a Python game.

use oihan::Stop;
use oihan::arena::search::{DiceReferee, DiceTurn, Referee, Turn};
use oihan::arena::{Entrant, Fault, Game, Player, Roster};
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::failure::{Failure, caught};
use crate::arena::players::{AnyPlayer, Scripted};
use crate::errors::{OrRaise, invalid_option};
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
#[derive(Clone)]
pub enum OnException {
    /// The game is to blame and not the player, so the run ends.
    EndRun(Failure),
    /// The client is told, and the server goes on.
    Print,
}

pub fn entrant<G: Scripted + Roster>(
    referee: &G,
    player: &AnyPlayer,
    on_exception: OnException,
) -> PyResult<Entrant<G>> {
    let AnyPlayer::Described(description) = player else {
        return player.entrant(referee);
    };
    let inner = referee.entrant(description).or_raise()?;

    let lower_case = description.trim().to_ascii_lowercase();
    let is_searcher = !lower_case.starts_with("ugi");
    // The search would wait for its helpers while it holds the GIL that they need.
    if is_searcher && lower_case.contains("threads") {
        return Err(invalid_option("a game in Python is searched on one thread"));
    }

    Ok(inner.wrapped(move |inner| {
        Ok(Hosted {
            player: inner.start()?,
            is_searcher,
            on_exception: on_exception.clone(),
        })
    }))
}

/// One of the arena's own players, which calls the game.
struct Hosted<G: Game> {
    player: Box<dyn Player<G>>,
    /// It keeps the GIL for a whole move, since taking it for each call would cost more than the
    /// call. A player that waits for another program must not.
    is_searcher: bool,
    on_exception: OnException,
}

impl<G: Game> Player<G> for Hosted<G> {
    fn new_game(&mut self, seed: u64, stop: &Stop) -> Result<(), Fault> {
        self.player.new_game(seed, stop)
    }

    fn act(&mut self, view: &G::View, stop: &Stop) -> Result<G::Action, Fault> {
        let mut act = || caught(|| Ok(self.player.act(view, stop)));
        let answer = if self.is_searcher {
            interpreter::attach(|_| act())
        } else {
            act()
        };

        answer.unwrap_or_else(|exception| {
            let fault = Fault::new(format!("the game raised {exception}"));
            match &self.on_exception {
                OnException::EndRun(failure) => {
                    failure.record(exception);
                    stop.stop();
                }
                OnException::Print => {
                    Python::try_attach(|py| exception.display(py));
                }
            }
            Err(fault)
        })
    }
}
