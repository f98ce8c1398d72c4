//! What plays a game, and how it can fail.

use std::any::Any;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use oihan_search::{Error, Stop};

use crate::Game;

/// Enough for any real reason, and a bound on what a faulty program can put in a results file.
const MAX_REASON_CHARACTERS: usize = 300;

/// Why a player loses a game without finishing it.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{reason}")]
pub struct Fault {
    reason: String,
    game_error: Option<Error>,
}

impl Fault {
    /// A fault with this reason. It is shortened and made safe to print.
    pub fn new(reason: impl Display) -> Fault {
        let reason = reason.to_string();
        let shortened: String = reason.chars().take(MAX_REASON_CHARACTERS).collect();
        Fault {
            reason: oihan_files::printable(&shortened),
            game_error: None,
        }
    }

    /// The error of the game's own code that caused it. No player is to blame then, so the run ends.
    pub fn game_error(&self) -> Option<&Error> {
        self.game_error.as_ref()
    }

    pub(crate) fn stopped() -> Fault {
        Fault::new("stopped")
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        let fault = Fault::new(&error);
        match error {
            Error::Callback(_) | Error::BrokenGame(_) => Fault {
                game_error: Some(error),
                ..fault
            },
            _ => fault,
        }
    }
}

/// Anything that plays a game. Any `FnMut(&View) -> Result<Action, Fault>` is one.
///
/// Only [`Player::act`] is required. [`Game`] has an example.
pub trait Player<G: Game> {
    /// A game begins. A player that draws lots should draw them from `seed`.
    fn new_game(&mut self, _seed: u64, _stop: &Stop) -> Result<(), Fault> {
        Ok(())
    }

    /// Decides. Once `stop` is set the answer is thrown away, so the player should return soon.
    fn act(&mut self, view: &G::View, stop: &Stop) -> Result<G::Action, Fault>;

    /// How well the player thought it stood when it last acted, in its evaluation's units. An
    /// [`Adjudication`](crate::Adjudication) ends a game early only if both players say.
    fn last_score(&self) -> Option<i32> {
        None
    }

    /// Decides among some of the legal actions, as a suite may ask. By default the player chooses
    /// freely.
    fn act_among(
        &mut self,
        view: &G::View,
        _actions: Vec<G::Action>,
        stop: &Stop,
    ) -> Result<G::Action, Fault> {
        self.act(view, stop)
    }

    /// The points that the side to move can expect, as a suite may ask. By default it is a fault.
    fn equity(&mut self, _view: &G::View, _stop: &Stop) -> Result<f64, Fault> {
        Err(Fault::new("it chooses moves, but gives no equities"))
    }
}

impl<G: Game, F: FnMut(&G::View) -> Result<G::Action, Fault>> Player<G> for F {
    fn act(&mut self, view: &G::View, _: &Stop) -> Result<G::Action, Fault> {
        self(view)
    }
}

/// Runs a player's code, and turns a panic in it into a fault.
pub(crate) fn caught<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|panic| Err(Fault::new(format!("panicked: {}", message_of(&*panic)))))
}

fn message_of(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let literal = panic.downcast_ref::<&str>().copied();
    formatted.or(literal).unwrap_or("no message")
}
