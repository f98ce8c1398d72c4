//! A game as the learner takes it.

use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Instant;

use fastrand::Rng;
use oihan_search::any::{AnyGame, State};
use oihan_search::{FeatureSet, Features, Flow, Stop};

use crate::descent::Descent;
use crate::duel::{self, random_opening};
use crate::evaluator::Evaluator;
use crate::probe::{Profile, fingerprint, probe};
use crate::run::Run;
use crate::task::{Experience, Task};
use crate::{Error, Model, Options, OwnEngine, Progress, own_engine};

/// Teaches a network `game` by self-play from `start`, calling `progress` every second or so. The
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
        Learnable(Arc::new(Typed::new(game, start, None)))
    }

    /// `game`, whose games an `engine` of its own plays.
    pub fn played_by<G: Features<Dice>, Dice: 'static>(
        game: G,
        start: G::Position,
        engine: impl OwnEngine<G::Position> + 'static,
    ) -> Learnable {
        Learnable(Arc::new(Typed::new(game, start, Some(Arc::new(engine)))))
    }

    /// The same game, with self-play from another start, unless `state` is of another type.
    pub fn starting_at(&self, state: &State) -> Option<Learnable> {
        self.0.starting_at(state)
    }

    /// The features of an unfinished state, unless it is of another type.
    pub fn features(&self, state: &State) -> Option<FeatureSet> {
        self.0.features(state)
    }

    /// The images of one of `game`'s states.
    pub fn symmetries(&self, game: &AnyGame, state: &State) -> Vec<State> {
        self.0.symmetries(game, state)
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

    /// Fails if `model` was learnt for another game. Besides the name, this compares the features of
    /// the positions near the start.
    pub fn check(&self, model: &Model) -> Result<(), oihan_search::Error> {
        model.check_game(&self.0.name())?;
        if model.fingerprint != self.0.fingerprint()? {
            let why = "the model was learnt with other rules, other features or another start";
            return Err(oihan_search::Error::InvalidOption(why.into()));
        }
        Ok(())
    }
}

type Played<T> = Result<T, oihan_search::Error>;

/// All that the learner does with a game's own types.
pub(crate) trait Plays: Send + Sync {
    fn name(&self) -> String;
    fn fingerprint(&self) -> Played<u64>;
    fn probe(&self, stop: &Stop) -> Played<Profile>;
    fn perform(&self, task: &Task, stop: &Stop) -> Played<Experience>;
    fn starting_at(&self, state: &State) -> Option<Learnable>;
    fn features(&self, state: &State) -> Option<FeatureSet>;
    fn symmetries(&self, game: &AnyGame, state: &State) -> Vec<State>;
}

struct Typed<G: Features<Dice>, Dice> {
    game: G,
    /// Where the fingerprint is taken.
    usual_start: G::Position,
    start: G::Position,
    engine: Option<Arc<dyn OwnEngine<G::Position>>>,
    dice: PhantomData<fn() -> Dice>,
}

impl<G: Features<Dice>, Dice: 'static> Typed<G, Dice> {
    fn new(game: G, start: G::Position, engine: Option<Arc<dyn OwnEngine<G::Position>>>) -> Self {
        Typed {
            game,
            usual_start: start.clone(),
            start,
            engine,
            dice: PhantomData,
        }
    }

    /// A game's first position, and the source of its later random choices.
    fn opening(&self, task: &Task, number: u64) -> Played<(G::Position, Rng)> {
        let mut rng = task.rng(number);

        // Without random moves, the games of a match would all be the same.
        let fewest = task
            .rival
            .as_ref()
            .map_or(0, |_| task.opening_plies.div_ceil(2));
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
        fingerprint(&self.game, &self.usual_start)
    }

    fn probe(&self, stop: &Stop) -> Played<Profile> {
        let mut profile = probe(&self.game, &self.start, stop)?;
        if let Some(engine) = &self.engine {
            profile.children = engine.nodes() as f64;
            profile.has_own_engine = true;
        }
        Ok(profile)
    }

    fn perform(&self, task: &Task, stop: &Stop) -> Played<Experience> {
        let started = Instant::now();
        let is_over = || stop.is_stopped() || started.elapsed().as_secs_f64() > task.seconds;
        let numbers = task.games.clone().take_while(|_| !is_over());

        if let Some(engine) = &self.engine {
            let rngs = numbers.map(|number| task.rng(number));
            return own_engine::perform(&self.game, &**engine, task, rngs);
        }
        let Some(rival) = &task.rival else {
            let mut descent = Descent::new(&self.game, task);
            for number in numbers {
                let (position, rng) = self.opening(task, number)?;
                descent.play(position, rng, &is_over)?;
            }
            return descent.collector.finish();
        };

        let mut players =
            [&task.player, rival].map(|it| Evaluator::new(self.game.clone(), it.clone()));
        let mut experience = Experience::default();
        for number in numbers {
            let (position, rng) = self.opening(task, number)?;
            let [own, rivals] = [0, 1].map(|first| {
                let position = position.clone();
                duel::play(
                    &self.game,
                    &mut players,
                    first,
                    position,
                    rng.clone(),
                    &is_over,
                )
            });

            players.iter().try_for_each(Evaluator::check)?;
            (experience.pairs).extend(own?.zip(rivals?).map(|(own, rivals)| own + 2 - rivals));
        }
        Ok(experience)
    }

    fn starting_at(&self, state: &State) -> Option<Learnable> {
        Some(Learnable(Arc::new(Typed {
            start: state.position::<G::Position>()?.clone(),
            ..Typed::new(self.game.clone(), self.usual_start.clone(), None)
        })))
    }

    fn features(&self, state: &State) -> Option<FeatureSet> {
        FeatureSet::of(&self.game, state.position()?).ok()
    }

    fn symmetries(&self, game: &AnyGame, state: &State) -> Vec<State> {
        let mut images = Vec::new();
        if let Some(position) = state.position() {
            self.game.symmetries(position, &mut images);
        }
        images.iter().filter_map(|it| game.state_of(it)).collect()
    }
}
