//! Self-play by a game's own engine.

use std::sync::Arc;

use fastrand::Rng;
use oihan_search::{Error, Features};

use crate::Model;
use crate::lesson::LessonCollector;
use crate::task::{Experience, Task};
use crate::value::ValueFunction;

/// An engine that plays a run's games in the learner's place, by
/// [`Learnable::played_by`](crate::Learnable::played_by).
///
/// The learner looks one move ahead. Where games are long and full of exchanges, an engine with a
/// quiescence search teaches more in the same time. A `seed` must decide all that it does.
pub trait OwnEngine<Position>: Send + Sync {
    /// About how many positions it searches for a move.
    fn nodes(&self) -> u64;

    /// Plays itself once. It gives the positions to learn from, each with its value for the side to
    /// move, from -1 to 1.
    fn self_play(&self, model: &Model, seed: u64) -> Vec<(Position, f32)>;

    /// Plays two games from one opening, and gives the half points of `model`, from 0 to 4.
    fn pair(&self, model: &Model, rival: &Model, seed: u64) -> u8;
}

/// Plays one of the task's games for each of the `rngs`.
pub fn perform<G: Features<Dice>, Dice>(
    game: &G,
    engine: &dyn OwnEngine<G::Position>,
    task: &Task,
    rngs: impl Iterator<Item = Rng>,
) -> Result<Experience, Error> {
    let model_of =
        |function: &Arc<ValueFunction>| Model::new(&game.name(), 0, Arc::clone(function));
    let model = model_of(&task.player);
    let rival = task.rival.as_ref().map(model_of);

    let mut collector = LessonCollector::new(game, task);
    for mut rng in rngs {
        let seed = rng.u64(..);
        if let Some(rival) = &rival {
            collector
                .experience
                .pairs
                .push(engine.pair(&model, rival, seed));
            continue;
        }

        for (position, value) in engine.self_play(&model, seed) {
            collector.teach(position, value, &mut rng);
        }
        collector.experience.games += 1;
    }
    collector.finish()
}
