//! A game as the learner takes it.

use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Instant;

use fastrand::Rng;
use oihan_search::any::State;
use oihan_search::{Features, Flow, Stop, combined_key};

use crate::descent::Descent;
use crate::duel::{self, random_opening};
use crate::evaluator::Evaluator;
use crate::probe::{Profile, fingerprint, probe};
use crate::run::Run;
use crate::task::{Harvest, Task};
use crate::{Error, Model, Options, Progress};

/// Teaches a network `game` by self-play from `start`, calling `progress` after each round. The
/// [crate](crate) has an example.
pub fn learn<G: Features<Dice>, Dice: 'static, R: Flow>(
    game: &G,
    start: &G::Position,
    options: &Options,
    progress: impl FnMut(&Progress) -> R,
) -> Result<Model, Error> {
    Learnable::new(game.clone(), start.clone()).learn(options, progress)
}

/// A game with its [`Features`] and its start, behind one type. Cloning one is cheap.
#[derive(Clone)]
pub struct Learnable(pub(crate) Arc<dyn Plays>);

impl Learnable {
    /// `game`, as it is played from `start`.
    pub fn new<G: Features<Dice>, Dice: 'static>(game: G, start: G::Position) -> Learnable {
        let dice = PhantomData;
        Learnable(Arc::new(Typed { game, start, dice }))
    }

    /// The same game from another start, unless `state` is of another game.
    pub fn starting_at(&self, state: &State) -> Option<Learnable> {
        self.0.starting_at(state)
    }

    /// The features of an unfinished state, unless it is of another game.
    pub fn features(&self, state: &State) -> Option<Vec<usize>> {
        self.0.features(state)
    }

    /// As [`learn`].
    pub fn learn<R: Flow>(
        &self,
        options: &Options,
        mut progress: impl FnMut(&Progress) -> R,
    ) -> Result<Model, Error> {
        Run::start(self, options)?.finish(&mut |so_far| progress(so_far).into_result())
    }

    /// Plays the games of one of an [`Executor`](crate::Executor)'s tasks, and gives the answer.
    pub fn perform(&self, task: &[u8], stop: &Stop) -> Result<Vec<u8>, Error> {
        Ok(self.0.perform(&Task::parse(task)?, stop)?.to_bytes())
    }

    /// A number that changes with the rules and the features near the start.
    pub fn fingerprint(&self) -> Result<u64, Error> {
        Ok(self.0.fingerprint()?)
    }
}

type Played<T> = Result<T, oihan_search::Error>;

/// All that the learner does with a game's own types.
pub(crate) trait Plays: Send + Sync {
    fn name(&self) -> String;
    fn fingerprint(&self) -> Played<u64>;
    fn probe(&self, stop: &Stop) -> Played<Profile>;
    fn perform(&self, task: &Task, stop: &Stop) -> Played<Harvest>;
    fn starting_at(&self, state: &State) -> Option<Learnable>;
    fn features(&self, state: &State) -> Option<Vec<usize>>;
}

struct Typed<G: Features<Dice>, Dice> {
    game: G,
    start: G::Position,
    dice: PhantomData<fn() -> Dice>,
}

impl<G: Features<Dice>, Dice: 'static> Typed<G, Dice> {
    /// A game's first position, and the source of its later lots.
    fn opening(&self, task: &Task, number: u64) -> Played<(G::Position, Rng)> {
        let mut rng = Rng::with_seed(combined_key(combined_key(task.seed, number), 0));

        // Without random moves, the games of a match would all be the same.
        let fewest = task.rival.as_ref().map_or(0, |_| task.opening_plies.div_ceil(2));
        let plies = rng.u32(fewest..=task.opening_plies);
        let position = random_opening(&self.game.as_rules(), &self.start, plies, &mut rng)?;
        Ok((position, rng))
    }
}

impl<G: Features<Dice>, Dice: 'static> Plays for Typed<G, Dice> {
    fn name(&self) -> String {
        self.game.name()
    }

    fn fingerprint(&self) -> Played<u64> {
        fingerprint(&self.game, &self.start)
    }

    fn probe(&self, stop: &Stop) -> Played<Profile> {
        probe(&self.game, &self.start, stop)
    }

    fn perform(&self, task: &Task, stop: &Stop) -> Played<Harvest> {
        let started = Instant::now();
        let is_over = || stop.is_stopped() || started.elapsed().as_secs_f64() > task.seconds;
        let numbers = task.games.clone().take_while(|_| !is_over());

        let Some(rival) = &task.rival else {
            let mut descent = Descent::new(&self.game, task);
            for number in numbers {
                let (position, rng) = self.opening(task, number)?;
                descent.play(position, rng, &is_over)?;
                descent.harvest.games += 1;
            }
            return Ok(descent.harvest);
        };

        let mut players = [&task.player, rival].map(|it| Evaluator::new(self.game.clone(), it.clone()));
        let mut harvest = Harvest::default();
        for number in numbers {
            let (position, rng) = self.opening(task, number)?;
            let [own, rivals] = [0, 1].map(|first| {
                let position = position.clone();
                duel::play(&self.game, &mut players, first, position, rng.clone(), &is_over)
            });

            players.iter().try_for_each(Evaluator::check)?;
            (harvest.pairs).extend(own?.zip(rivals?).map(|(own, rivals)| own + 2 - rivals));
        }
        Ok(harvest)
    }

    fn starting_at(&self, state: &State) -> Option<Learnable> {
        let start: &G::Position = state.position()?;
        Some(Learnable::new(self.game.clone(), start.clone()))
    }

    fn features(&self, state: &State) -> Option<Vec<usize>> {
        let features = oihan_search::FeatureSet::of(&self.game, state.position()?).ok()?;
        Some(features.iter().collect())
    }
}
