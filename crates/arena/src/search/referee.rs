//! The referee of any game without dice.

use std::collections::HashMap;
use std::sync::Arc;

use oihan_search::{Evaluator, Stop};

use super::conditions::Conditions;
use super::judge::Solving;
use super::notation::Vocabulary;
use super::turn::Shared;
use super::{Notation, Rules, Turn, players};
use crate::fair::Fairness;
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
/// up to four random plies that do not decide the game, and a player has 50 ms a move. A game is
/// drawn after 10,000 plies.
#[derive(Clone)]
pub struct Referee<G: Rules> {
    pub(super) shared: Arc<Shared<G>>,
    pub(super) conditions: Conditions,
    pub(super) alphabeta: Arc<AlphaBetaFactory<G>>,
    openings: Vec<G::Position>,
    /// `None` for as many as are fair.
    random_plies: Option<u32>,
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
            random_plies: None,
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
    /// vary from repeating one game. Unlike the default ones, they are played whatever they do to
    /// the result.
    #[must_use]
    pub fn random_plies(mut self, plies: u32) -> Self {
        self.random_plies = Some(plies.min(MAX_RANDOM_PLIES));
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

    /// Names the game, as a results file needs. The name stands for the rules and the evaluation, so
    /// change it whenever they change.
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        self.conditions.set_name(name);
        self
    }

    /// Sets what reports call a game that has no name. By default that is its type.
    #[must_use]
    pub fn labelled(mut self, label: &str) -> Self {
        self.conditions.set_label(label);
        self
    }

    /// Sets what a results file knows the start and the openings by, for a game whose keys change
    /// from one run of the program to the next.
    #[must_use]
    pub fn starts_known_as(mut self, text: &str) -> Self {
        self.conditions.starts = Some(text.to_owned());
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

    /// The opening of a pair. `known` has the fairness of each start that this thread has met.
    fn opening(
        &self,
        known: &mut HashMap<Option<u64>, Fairness>,
        mut lots: OpeningLots,
        pair: u64,
        stop: &Stop,
    ) -> Turn<G> {
        let index = pair.checked_rem(self.openings.len() as u64);
        let start = match index {
            Some(index) => {
                let position = self.openings[index as usize].clone();
                Turn::at(Arc::clone(&self.shared), position)
            }
            None => self.start(),
        };
        if start.verdict().is_some() {
            return start;
        }

        let mut draw = |plies| after_random_moves(start.clone(), plies, &mut lots);
        if let Some(plies) = self.random_plies {
            return draw(plies);
        }

        let mut judge = Solving {
            game: &self.shared.game,
            is_for_points: self.conditions.is_for_points,
            stop,
        };
        let fairness = known
            .entry(index)
            .or_insert_with(|| Fairness::of(&start, DEFAULT_RANDOM_PLIES, &mut judge));
        fairness.opening(&mut judge, draw)
    }
}

fn after_random_moves<G: Rules>(mut turn: Turn<G>, plies: u32, lots: &mut OpeningLots) -> Turn<G> {
    for _ in 0..plies {
        // A move that would end the game is left out.
        let mut next = turn.clone();
        if next.play(lots.pick(&turn.moves)).is_ok() && next.verdict().is_none() {
            turn = next;
        }
    }
    turn
}

impl<G: Rules> Game for Referee<G> {
    type View = Turn<G>;
    type Action = G::Move;
    type Scratch = HashMap<Option<u64>, Fairness>;

    fn description(&self) -> String {
        let openings = match self.openings.len() {
            0 => String::new(),
            count => format!("{count} openings and "),
        };
        let conditions = self.conditions.description();
        match self.random_plies {
            Some(plies) => format!("{conditions}, {openings}{plies} random plies"),
            None => format!("{conditions}, {openings}up to {DEFAULT_RANDOM_PLIES} random plies"),
        }
    }

    fn settings(&self) -> Settings {
        let Shared { game, start, .. } = &*self.shared;
        let positions = std::iter::once(start).chain(&self.openings);

        self.conditions
            .settings(positions.map(|position| game.key(position)))
            .with("openings", self.openings.len())
            .with(
                "random_plies",
                self.random_plies.unwrap_or(DEFAULT_RANDOM_PLIES),
            )
            .with_optional("fair_openings", self.random_plies.is_none())
            .with("notation", self.shared.vocabulary.is_some())
    }

    fn is_identified(&self) -> bool {
        self.conditions.is_named
    }

    fn play(
        &self,
        known: &mut Self::Scratch,
        seed: u64,
        pair: u64,
        seats: &mut Seats<Self>,
    ) -> Verdict {
        let conditions = &self.conditions;
        let adjudication = conditions.bounded_adjudication();

        let mut turn = self.opening(known, OpeningLots::new(seed, pair), pair, seats.stop);
        let verdict = turns::play_out(&mut turn, seats, conditions.time_control, adjudication);
        conditions.settle(verdict, self.shared.game.max_score(), turn.transcript())
    }
}
