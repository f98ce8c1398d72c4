//! A model as the evaluator of each driver.

use std::marker::PhantomData;
use std::sync::Arc;

use oihan_nn::head::squash;
use oihan_search::mcts::{self, Leaf, Objective};
use oihan_search::support::{Rules, players_differ};
use oihan_search::{Error, Features, Game, NoDice, Playable, combined_key};

use crate::runner::{Runner, score_on_this_thread};
use crate::value::{Scale, ValueFunction};

/// Alpha-beta's estimate is this times a logit, whose `tanh` runs from -1 for a loss to 1 for a win.
pub const UNITS_PER_LOGIT: i32 = 400;

/// A move whose value is less by this has a prior that is smaller by the factor e.
const PRIOR_TEMPERATURE: f32 = 0.3;

/// Alpha-beta evaluates a position to order it, to prune it, and again at each depth. So this many
/// bits of its key choose a place for its estimate.
const CACHE_BITS: u32 = 13;

/// A [`Model`](crate::Model) with its game, for alpha-beta, the solver and MCTS. Each thread needs
/// its own clone.
///
/// For MCTS it values the position after each move, and takes the priors from that.
pub struct Evaluator<G, Dice = NoDice> {
    pub(crate) game: G,
    runner: Runner,
    objective: Objective,
    /// It is empty until a search begins.
    cache: Vec<Cached>,
    dice: PhantomData<fn() -> Dice>,
}

#[derive(Clone, Copy, Default)]
struct Cached {
    key: u64,
    estimate: Option<i32>,
}

impl<G: Clone, Dice> Clone for Evaluator<G, Dice> {
    fn clone(&self) -> Self {
        Evaluator {
            game: self.game.clone(),
            runner: self.runner.clone(),
            cache: Vec::new(),
            ..*self
        }
    }
}

/// The position after a move.
pub(crate) struct Child<P> {
    pub position: P,
    /// For the player who made the move.
    pub value: f32,
    pub turn_passed: bool,
    /// Whether there is no more to find out about it.
    pub is_settled: bool,
}

impl<G: Features<Dice>, Dice> Evaluator<G, Dice> {
    pub(crate) fn new(game: G, function: Arc<ValueFunction>) -> Self {
        Evaluator {
            game,
            runner: Runner::new(function),
            objective: Objective::default(),
            cache: Vec::new(),
            dice: PhantomData,
        }
    }

    /// Suits its values to the objective of an MCTS, if that is not the default.
    #[must_use]
    pub fn objective(self, objective: Objective) -> Self {
        Evaluator { objective, ..self }
    }

    /// The final score that the side to move can expect in an unfinished position.
    pub fn value(&mut self, position: &G::Position) -> Result<f64, Error> {
        let logit = self.logit(position);
        self.check().map(|()| self.scale().score_of_logit(logit))
    }

    /// [`Evaluator::value`] as a function that threads can share, for expectiminimax.
    pub fn into_function(self) -> impl Fn(&G::Position) -> f64 + Send + Sync {
        move |position| {
            let describe = |features: &mut _| self.game.features(position, features);
            score_on_this_thread(&self.runner.function, describe)
        }
    }

    #[inline(always)]
    pub(crate) fn scale(&self) -> Scale {
        self.runner.function.encoding.scale
    }

    #[inline(always)]
    fn logit(&mut self, position: &G::Position) -> f32 {
        self.runner.features.clear();
        self.game.features(position, &mut self.runner.features);
        self.runner.logit()
    }

    /// The value of a game that has ended at `position` with this final `score`.
    #[inline(always)]
    pub(crate) fn final_value(&self, position: &G::Position, score: i32) -> f32 {
        (self.scale()).value_of(self.game.unrounded_score(position, score))
    }

    #[inline(always)]
    pub(crate) fn child(&mut self, parent: &G::Position, mv: G::Move) -> Child<G::Position> {
        let rules = self.game.as_rules();
        let position = rules.play(parent, mv);
        let turn_passed = players_differ(rules.player(parent), rules.player(&position));
        let ending = rules.ending(&position);
        drop(rules);

        let value = match ending {
            Some(score) => self.final_value(&position, score),
            None => squash(self.logit(&position)),
        };
        Child {
            position,
            value: if turn_passed { -value } else { value },
            turn_passed,
            is_settled: ending.is_some(),
        }
    }

    /// Fails if the game has, or if it has given a feature that is out of range.
    #[inline(always)]
    pub(crate) fn check(&self) -> Result<(), Error> {
        match self.game.as_rules().failure() {
            Some(error) => Err(error),
            None => self.runner.features.check(),
        }
    }

    #[inline(always)]
    fn judge(&mut self, leaf: &mut Leaf<G::Position, G::Move, G::Roll>) {
        for &mv in &leaf.moves {
            leaf.priors.push(self.child(&leaf.position, mv).value);
        }
        let best = leaf.priors.iter().copied().fold(-1.0, f32::max);
        for prior in &mut leaf.priors {
            *prior = ((*prior - best) / PRIOR_TEMPERATURE).exp();
        }

        // The network knows nothing of a roll. Without one, two opinions are steadier than either.
        let value = match leaf.roll {
            Some(_) => best,
            None if leaf.moves.is_empty() => squash(self.logit(&leaf.position)),
            None => best.midpoint(squash(self.logit(&leaf.position))),
        };
        leaf.value = Some(match self.objective {
            Objective::Win => value.into(),
            _ => self.scale().score_of_value(value),
        });
    }
}

impl<G> oihan_search::Evaluator<G> for Evaluator<G>
where
    G: Game + Features + Playable<Position = <G as Game>::Position>,
{
    #[inline(always)]
    fn evaluate(&mut self, position: &<G as Game>::Position) -> i32 {
        let key = Game::key(&self.game, position);
        let place = (combined_key(key, 0) >> (u64::BITS - CACHE_BITS)) as usize;
        let cached = self.cache.get(place).filter(|cached| cached.key == key);
        if let Some(estimate) = cached.and_then(|cached| cached.estimate) {
            return estimate;
        }

        let estimate = (self.logit(position) * UNITS_PER_LOGIT as f32) as i32;
        if let Some(cached) = self.cache.get_mut(place) {
            cached.key = key;
            cached.estimate = Some(estimate);
        }
        estimate
    }

    fn expected_score(&self, estimate: i32) -> Option<f64> {
        Some((self.scale()).score_of_logit(estimate as f32 / UNITS_PER_LOGIT as f32))
    }

    fn reset(&mut self, _: &<G as Game>::Position) {
        self.cache.resize(1 << CACHE_BITS, Cached::default());
    }

    #[inline(always)]
    fn try_evaluate(&mut self, position: &<G as Game>::Position) -> Result<i32, Error> {
        let estimate = oihan_search::Evaluator::evaluate(self, position);
        self.runner.features.check().map(|()| estimate)
    }
}

impl<G: Features<Dice>, Dice> mcts::Evaluator<G::Position, G::Move, G::Roll>
    for Evaluator<G, Dice>
{
    #[inline(always)]
    fn evaluate(&mut self, leaves: &mut [Leaf<G::Position, G::Move, G::Roll>]) {
        for leaf in leaves {
            self.judge(leaf);
        }
    }

    #[inline(always)]
    fn try_evaluate(
        &mut self,
        leaves: &mut [Leaf<G::Position, G::Move, G::Roll>],
    ) -> Result<(), Error> {
        mcts::Evaluator::evaluate(self, leaves);
        self.runner.features.check()
    }
}
