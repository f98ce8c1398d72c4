//! Those who enter a tournament.

use std::sync::Arc;

use oihan_files::quoted;

use crate::player::caught;
use crate::{Error, Fault, Game, Player, Settings};

pub type Factory<G> = dyn Fn() -> Result<Box<dyn Player<G>>, Fault> + Send + Sync;

/// A named way to make players: one for each thread, and a fresh one after a fault.
///
/// ```
/// use oihan_arena::Entrant;
/// use oihan_arena::search::{Referee, Turn};
///
/// let first_move = |_: &Turn| Ok(0);
/// let entrant: Entrant<Referee> = Entrant::new("hasty", move || Ok(first_move));
/// assert_eq!(entrant.name(), "hasty");
/// ```
pub struct Entrant<G: Game> {
    pub(crate) name: String,
    /// What a results file knows it by.
    pub(crate) identity: Settings,
    /// It is the user's own code or program, so only a name in its identity says what it is.
    pub(crate) needs_name: bool,
    pub(crate) factory: Arc<Factory<G>>,
}

impl<G: Game> Entrant<G> {
    /// An entrant whose players come from `factory`. A results file knows it by `name`, so change
    /// that whenever its play changes.
    pub fn new<P: Player<G> + 'static>(
        name: &str,
        factory: impl Fn() -> Result<P, Fault> + Send + Sync + 'static,
    ) -> Self {
        Entrant {
            name: name.to_owned(),
            identity: Settings::new().with("name", name),
            needs_name: true,
            factory: Arc::new(move || Ok(Box::new(factory()?) as Box<dyn Player<G>>)),
        }
    }

    /// The name shown in results.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same entrant under another name. Unless it is a built-in player, a results file then
    /// knows it by that one.
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        self.name = name.to_owned();
        if self.needs_name {
            self.identity = self.identity.with("name", name);
        }
        self
    }

    /// Keeps its name only as a label, for one that the user did not choose. It then cannot play
    /// into a results file.
    #[must_use]
    pub fn unnamed(self) -> Self {
        Entrant {
            identity: self.identity.without("name"),
            ..self
        }
    }

    /// Whether a results file can tell it from any other player.
    pub(crate) fn is_identified(&self) -> bool {
        !self.needs_name || self.identity.has("name")
    }

    /// The same entrant to a results file, with players that come from `factory`. That is given this
    /// one, to start the players that it wraps.
    #[must_use]
    pub fn wrapped<P: Player<G> + 'static>(
        self,
        factory: impl Fn(&Arc<Self>) -> Result<P, Fault> + Send + Sync + 'static,
    ) -> Self {
        let inner = Arc::new(self);
        Entrant {
            identity: inner.identity.clone(),
            needs_name: inner.needs_name,
            ..Entrant::new(&inner.name.clone(), move || factory(&inner))
        }
    }

    /// Tells it from another entrant of the same name, by any text that changes when its play does,
    /// such as a version or a checksum. A results file with another fingerprint is not continued.
    #[must_use]
    pub fn with_fingerprint(self, fingerprint: &str) -> Self {
        Entrant {
            identity: self.identity.with("fingerprint", fingerprint),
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
