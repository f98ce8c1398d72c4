//! The referee of any game without dice.

use std::sync::Arc;

use oihan_search::Evaluator;

use super::conditions::Conditions;
use super::notation::Vocabulary;
use super::turn::Shared;
use super::{Notation, Rules, Turn, players};
use crate::protocols::ugi::Spoken;
use crate::spec::Spec;
use crate::turns::{self, InProgress, MAX_RANDOM_PLIES, OpeningLots};
use crate::{Adjudication, Entrant, Error, Game, Seats, Settings, TimeControl, Verdict};

/// Enough for hundreds of different openings in most games.
const DEFAULT_RANDOM_PLIES: u32 = 4;

/// Makes the entrant of an `alphabeta` description. The evaluator's type is hidden in here, so that
/// the search is still compiled for it.
type AlphaBetaFactory<G> = dyn Fn(G, Spec) -> Result<Entrant<Referee<G>>, Error> + Send + Sync;

/// The referee of a search [`Game`](oihan_search::Game). The [module](super) has an example.
///
/// Each opening is played twice, with the players in opposite seats. By default it is the start and
/// four random plies, and a player has 50 ms a move. A game is drawn after 10,000 plies.
#[derive(Clone)]
pub struct Referee<G: Rules> {
    pub(super) shared: Arc<Shared<G>>,
    pub(super) conditions: Conditions,
    pub(super) alphabeta: Arc<AlphaBetaFactory<G>>,
    openings: Vec<G::Position>,
    random_plies: u32,
}

fn alphabeta_factory<G: Rules>(
    evaluator: impl Evaluator<G> + Sync + 'static,
) -> Arc<AlphaBetaFactory<G>> {
    Arc::new(move |game, spec| players::alphabeta(game, evaluator.clone(), spec))
}

impl<G: Rules> Referee<G> {
    /// Games of `game` from `start`.
    pub fn new(game: G, start: G::Position) -> Self {
        let shared = Shared {
            game,
            start,
            vocabulary: None,
        };

        Referee {
            shared: Arc::new(shared),
            conditions: Conditions::of::<G>(),
            alphabeta: alphabeta_factory(|_: &G::Position| 0),
            openings: Vec::new(),
            random_plies: DEFAULT_RANDOM_PLIES,
        }
    }

    /// Sets the evaluation of `alphabeta` players. Without one, they see only endings.
    #[must_use]
    pub fn evaluator(mut self, evaluator: impl Evaluator<G> + Sync + 'static) -> Self {
        self.alphabeta = alphabeta_factory(evaluator);
        self
    }

    /// Sets how long players may think.
    #[must_use]
    pub fn time_control(mut self, time_control: TimeControl) -> Self {
        self.conditions.time_control = time_control;
        self
    }

    /// Starts the pairs of games from each of these positions in turn, before any random plies.
    #[must_use]
    pub fn openings(mut self, openings: impl IntoIterator<Item = G::Position>) -> Self {
        self.openings = openings.into_iter().collect();
        self
    }

    /// Sets the number of random moves that open a game, up to 100. They keep players that never
    /// vary from repeating one game, but in a very short game they can decide it.
    #[must_use]
    pub fn random_plies(mut self, plies: u32) -> Self {
        self.random_plies = plies.min(MAX_RANDOM_PLIES);
        self
    }

    /// Sets when games are ended early.
    #[must_use]
    pub fn adjudication(mut self, adjudication: Adjudication) -> Self {
        self.conditions.adjudication = adjudication;
        self
    }

    /// Measures the players by their final scores, and not by who won.
    #[must_use]
    pub fn for_points(mut self) -> Self {
        self.conditions.is_for_points = true;
        self
    }

    /// Sets the game's name in reports and results files. By default it is its type's.
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        self.conditions.name = name.to_owned();
        self
    }

    /// Sets text that changes whenever the rules, the evaluation or the starting positions do. A
    /// results file with another is not continued. By default it comes from those positions' keys.
    #[must_use]
    pub fn with_fingerprint(mut self, fingerprint: &str) -> Self {
        self.conditions.fingerprint = Some(fingerprint.to_owned());
        self
    }

    /// Writes transcripts in the game's [`Notation`], and lets `ugi:COMMAND` players in. Without
    /// it, a transcript gives each move's place among the legal moves, from `#0`.
    #[must_use]
    pub fn with_notation(mut self) -> Self
    where
        G: Notation,
    {
        Arc::make_mut(&mut self.shared).vocabulary = Some(Arc::new(Vocabulary::new()));
        self
    }

    pub(crate) fn start(&self) -> Turn<G> {
        Turn::at_start(Arc::clone(&self.shared))
    }

    fn opening(&self, seed: u64, pair: u64) -> Turn<G> {
        let mut turn = match pair.checked_rem(self.openings.len() as u64) {
            Some(index) => {
                let position = self.openings[index as usize].clone();
                Turn::at(Arc::clone(&self.shared), position)
            }
            None => self.start(),
        };
        if turn.verdict().is_some() {
            return turn;
        }

        let mut lots = OpeningLots::new(seed, pair);
        for _ in 0..self.random_plies {
            // A move that would end the game is left out.
            let mut next = turn.clone();
            if next.play(lots.pick(&turn.moves)).is_ok() && next.verdict().is_none() {
                turn = next;
            }
        }
        turn
    }
}

impl<G: Rules> Game for Referee<G> {
    type View = Turn<G>;
    type Action = G::Move;
    type Scratch = ();

    fn description(&self) -> String {
        let openings = match self.openings.len() {
            0 => String::new(),
            count => format!("{count} openings and "),
        };
        let conditions = self.conditions.description();
        format!("{conditions}, {openings}{} random plies", self.random_plies)
    }

    fn settings(&self) -> Settings {
        let Shared { game, start, .. } = &*self.shared;
        let positions = std::iter::once(start).chain(&self.openings);

        self.conditions
            .settings(positions.map(|position| game.key(position)))
            .with("openings", self.openings.len())
            .with("random_plies", self.random_plies)
            .with("notation", self.shared.vocabulary.is_some())
    }

    fn play(&self, (): &mut (), seed: u64, pair: u64, seats: &mut Seats<Self>) -> Verdict {
        let conditions = &self.conditions;
        let adjudication = conditions.bounded_adjudication();

        let mut turn = self.opening(seed, pair);
        let verdict = turns::play_out(&mut turn, seats, conditions.time_control, adjudication);
        conditions.settle(verdict, self.shared.game.max_score(), turn.transcript())
    }
}
