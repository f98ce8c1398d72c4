use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use oihan_search::Stop;

/// Why a player loses a game without finishing it.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Fault(String);

impl Fault {
    /// A fault with this reason. It is shortened and made safe to print.
    pub fn new(reason: impl std::fmt::Display) -> Fault {
        Fault(oihan_files::printable(
            &reason.to_string().chars().take(300).collect::<String>(),
        ))
    }
}

/// The referee of one kind of game.
pub trait Game: Sync + Sized + 'static {
    /// What a player is shown when it must act.
    type View;
    /// What it answers.
    type Action;
    /// Anything that one thread should keep between games.
    type Scratch: Default;

    /// The rules and settings in words. A results file is continued only if they are the same.
    fn description(&self) -> String;

    /// Plays one game. It is called twice for each `pair`, with the players in opposite seats, so all chance must come
    /// from `seed` and `pair` and treat each seat the same both times.
    fn play(
        &self,
        scratch: &mut Self::Scratch,
        seed: u64,
        pair: u64,
        seats: &mut Seats<Self>,
    ) -> Verdict;
}

/// Anything that plays a game. Any `FnMut(&View) -> Result<Action, Fault>` is one.
pub trait Player<G: Game> {
    /// A game begins. A player that draws lots should draw them from `seed`.
    fn new_game(&mut self, _seed: u64, _stop: &Stop) -> Result<(), Fault> {
        Ok(())
    }

    /// Decides. Once `stop` is set the answer is thrown away, so the player should return soon.
    fn act(&mut self, view: &G::View, stop: &Stop) -> Result<G::Action, Fault>;
}

impl<G: Game, F: FnMut(&G::View) -> Result<G::Action, Fault>> Player<G> for F {
    fn act(&mut self, view: &G::View, _: &Stop) -> Result<G::Action, Fault> {
        self(view)
    }
}

type Factory<G> = dyn Fn() -> Result<Box<dyn Player<G>>, Fault> + Send + Sync;

/// A named way to make players: one for each thread, and a fresh one after a fault.
pub struct Entrant<G: Game> {
    pub(crate) name: String,
    pub(crate) identity: String,
    pub(crate) factory: Arc<Factory<G>>,
}

impl<G: Game> Entrant<G> {
    /// An entrant whose players come from `factory`.
    pub fn new<P: Player<G> + 'static>(
        name: &str,
        factory: impl Fn() -> Result<P, Fault> + Send + Sync + 'static,
    ) -> Self {
        let factory = Arc::new(move || Ok(Box::new(factory()?) as Box<dyn Player<G>>));
        Entrant {
            name: name.to_owned(),
            identity: name.to_owned(),
            factory,
        }
    }

    /// The name shown in results.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same entrant under another name.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Entrant {
            name: name.to_owned(),
            ..self
        }
    }

    /// Starts one player.
    pub fn start(&self) -> Result<Box<dyn Player<G>>, Fault> {
        caught(|| (self.factory)())
    }
}

pub(crate) fn caught<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(Fault::new(format!(
            "panicked: {}",
            message.unwrap_or("no message")
        )))
    })
}

/// The two players of a game, in seats 0 and 1. It times them and turns their panics into faults.
pub struct Seats<'a, G: Game> {
    pub(crate) players: [Result<&'a mut Box<dyn Player<G>>, Fault>; 2],
    pub(crate) stop: &'a Stop,
    pub(crate) moves: [u64; 2],
    pub(crate) time: [Duration; 2],
}

impl<G: Game> Seats<'_, G> {
    /// Asks the player in `seat` to act, and says how long it took.
    pub fn ask(&mut self, seat: usize, view: &G::View) -> Result<(G::Action, Duration), Fault> {
        if self.stop.is_stopped() {
            return Err(Fault::new("stopped"));
        }
        let (player, started) = (
            self.players[seat].as_mut().map_err(|fault| fault.clone())?,
            Instant::now(),
        );
        let action = caught(|| player.act(view, self.stop))?;
        let elapsed = started.elapsed();
        self.moves[seat] += 1;
        self.time[seat] += elapsed;
        Ok((action, elapsed))
    }
}

/// How a game ended, seen from seat 0.
#[derive(Clone, PartialEq, Debug, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// 1 for a win, 0.5 for a draw and 0 for a loss.
    pub score: f64,
    /// The points won, in games that are played for points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// How much of the points, or else of the score, came from the dice. Its expectation must be zero.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub luck: Option<f64>,
    /// How the game ended, in words.
    pub reason: String,
    /// Whether the loser forfeited.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forfeit: bool,
    /// The moves, in a form of the game's choosing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
}

impl Verdict {
    /// A game that was played to its end; `winner` is a seat, or `None` for a draw.
    pub fn finished(winner: Option<usize>, reason: impl std::fmt::Display) -> Verdict {
        let score = winner.map_or(0.5, |seat| f64::from(seat == 0));
        Verdict {
            score,
            points: None,
            luck: None,
            reason: reason.to_string(),
            forfeit: false,
            transcript: None,
        }
    }

    /// A game lost by the player in `seat` through a fault.
    pub fn forfeited(seat: usize, fault: &Fault) -> Verdict {
        Verdict {
            forfeit: true,
            ..Verdict::finished(Some(1 - seat), fault)
        }
    }
}
