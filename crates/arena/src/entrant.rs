//! Those who enter a tournament.

use std::sync::Arc;

use oihan_files::quoted;

use crate::player::caught;
use crate::{Error, Fault, Game, Player, Settings};

type Factory<G> = dyn Fn() -> Result<Box<dyn Player<G>>, Fault> + Send + Sync;

/// A named way to make players: one for each thread, and a fresh one after a fault.
///
/// ```
/// # #[cfg(feature = "baso")] {
/// use oihan_arena::Entrant;
/// use oihan_arena::baso::{BasoXake, Turn};
///
/// let first_move = |turn: &Turn| Ok(turn.board.legal_moves()[0]);
/// let entrant: Entrant<BasoXake> = Entrant::new("hasty", move || Ok(first_move));
/// assert_eq!(entrant.name(), "hasty");
/// # }
/// ```
pub struct Entrant<G: Game> {
    pub(crate) name: String,
    /// What a results file knows it by.
    pub(crate) identity: Settings,
    pub(crate) factory: Arc<Factory<G>>,
}

impl<G: Game> Entrant<G> {
    /// An entrant whose players come from `factory`.
    pub fn new<P: Player<G> + 'static>(
        name: &str,
        factory: impl Fn() -> Result<P, Fault> + Send + Sync + 'static,
    ) -> Self {
        Entrant {
            name: name.to_owned(),
            identity: Settings::new().with("name", name),
            factory: Arc::new(move || Ok(Box::new(factory()?) as Box<dyn Player<G>>)),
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

    /// Tells it from another entrant of the same name, by any text that changes when its play does,
    /// such as a version or a checksum. A results file with another fingerprint is not continued.
    #[must_use]
    pub fn with_fingerprint(self, fingerprint: &str) -> Self {
        Entrant {
            identity: self.identity.with_optional("fingerprint", fingerprint),
            ..self
        }
    }

    /// Starts one player.
    pub fn start(&self) -> Result<Box<dyn Player<G>>, Fault> {
        caught(|| (self.factory)())
    }

    /// The error for a fault outside any game.
    pub(crate) fn failed(&self, fault: &Fault) -> Error {
        Error::Player(format!("player {}: {fault}", quoted(&self.name)))
    }
}

/// A game whose players can be described in text, as `kind` or `kind:key=value,key=value`.
///
/// ```
/// # #[cfg(feature = "baso")] {
/// use oihan_arena::Roster;
/// use oihan_arena::baso::BasoXake;
///
/// let players = BasoXake::default().entrants(&["oihan:depth=3,name=shallow", "random"])?;
/// assert_eq!(players[0].name(), "shallow");
/// # }
/// # Ok::<(), oihan_arena::Error>(())
/// ```
pub trait Roster: Game {
    /// The player that `description` names.
    fn entrant(&self, description: &str) -> Result<Entrant<Self>, Error>;

    /// The players that `descriptions` name, in order.
    fn entrants(&self, descriptions: &[impl AsRef<str>]) -> Result<Vec<Entrant<Self>>, Error> {
        descriptions
            .iter()
            .map(|description| self.entrant(description.as_ref()))
            .collect()
    }
}
