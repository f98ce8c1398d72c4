//! One game of self-play, turned into lessons.
//!
//! Each move is the one whose position looks best, with a little noise. At the end the values are
//! backed up as in minimax: a position is worth its best move, where the move that was played is
//! worth what came of it, and the others what they looked. So a mistake spoils no earlier lesson,
//! and a position costs one evaluation for each move.
//!
//! With dice, a position is worth the mean over all its rolls, which leaves out the luck, and a
//! share of what the move that was played turned out to gain or lose.

use fastrand::Rng;
use oihan_search::support::{Rules, draw_roll, run_fastest};
use oihan_search::{Error, Features, List};

use crate::evaluator::{Child, Evaluator};
use crate::lesson::LessonCollector;
use crate::task::Task;
use crate::value::Scale;

/// A game goes no farther, and is worth what it then looks.
pub const MAX_PLIES: usize = 1000;

/// The share of moves that are made at random.
const RANDOM_SHARE: f32 = 0.02;

/// The others are drawn at a temperature of this over their number, up to a limit.
const TOTAL_TEMPERATURE: f32 = 0.5;
const MOST_TEMPERATURE: f32 = 0.03;

/// Moves differ less in their margins than in their chances, so the temperature is this much lower.
const MARGIN_COOLING: f32 = 0.3;

/// With dice, the share of a later surprise that counts.
const DICE_LAMBDA: f32 = 0.9;

/// Each ply takes a little from a win, so that the winner makes progress.
const DISCOUNT: f32 = 0.997;

/// A position of the game, with what its children looked to be worth.
struct Turn<P> {
    position: P,
    key: Option<u64>,
    /// The best child's value, or with dice its mean over the rolls.
    expectation: f32,
    /// The move that was played, if the game went on.
    played: Option<Played>,
}

struct Played {
    look: f32,
    best_other: f32,
    turn_passed: bool,
}

pub struct Descent<'a, G: Features<Dice>, Dice> {
    game: &'a G,
    task: &'a Task,
    evaluator: Evaluator<G, Dice>,
    rng: Rng,
    turns: Vec<Turn<G::Position>>,
    /// Those of the latest position. With dice, they are those of the roll that was thrown.
    children: Vec<Child<G::Position>>,
    pub collector: LessonCollector<'a, G, Dice>,
}

impl<'a, G: Features<Dice>, Dice> Descent<'a, G, Dice> {
    pub fn new(game: &'a G, task: &'a Task) -> Self {
        Descent {
            game,
            task,
            evaluator: Evaluator::new(game.clone(), task.player.clone()),
            rng: Rng::with_seed(0),
            turns: Vec::new(),
            children: Vec::new(),
            collector: LessonCollector::new(game, task),
        }
    }

    /// Plays one game from `start`, or as much of it as there is time for.
    pub fn play(
        &mut self,
        start: G::Position,
        rng: Rng,
        is_over: &dyn Fn() -> bool,
    ) -> Result<(), Error> {
        self.rng = rng;
        let played = run_fastest(
            #[inline(always)]
            || self.play_out(&self.game.as_rules(), start, is_over),
        );
        self.collector.experience.games += 1;
        self.evaluator.check().and(played)
    }

    #[inline(always)]
    fn play_out<R: Rules<Position = G::Position, Move = G::Move>>(
        &mut self,
        rules: &R,
        start: G::Position,
        is_over: &dyn Fn() -> bool,
    ) -> Result<(), Error> {
        const CHECK_EVERY: usize = 16;

        let mut buffer = R::Buffer::default();
        let mut next = Some(start);
        while let Some(position) = next.take() {
            let expectation = self.look(rules, &position, &mut buffer)?;
            self.turns.push(Turn {
                expectation,
                key: self.task.has_cycles.then(|| rules.key(&position)),
                position,
                played: None,
            });

            let plies = self.turns.len();
            if plies < MAX_PLIES && !(plies.is_multiple_of(CHECK_EVERY) && is_over()) {
                next = self.choose(rules);
            }
        }

        self.back_up(R::HAS_DICE);
        Ok(())
    }

    /// Values the position's children, and returns its expectation.
    #[inline(always)]
    fn look<R: Rules<Position = G::Position, Move = G::Move>>(
        &mut self,
        rules: &R,
        position: &G::Position,
        buffer: &mut R::Buffer,
    ) -> Result<f32, Error> {
        let mut rolls = List::new();
        rules.rolls(position, &mut rolls)?;
        let thrown = R::HAS_DICE.then(|| draw_roll(&rolls, &mut self.rng));
        let total: f64 = rolls.iter().map(|(_, weight)| weight).sum();

        self.children.clear();
        let mut expectation = 0.0;
        for index in 0..rolls.len().max(1) {
            let roll = rolls.get(index).map(|&(roll, _)| roll);
            let chance = rolls.get(index).map_or(1.0, |(_, weight)| weight / total);
            let is_kept = roll == thrown && self.children.is_empty();

            let moves = rules.moves(position, roll, buffer);
            let mut best = match moves {
                [] => self.evaluator.final_value(position, rules.stuck(position)?),
                _ => -1.0,
            };
            for &mv in moves {
                let child = self.evaluator.child(position, mv);
                best = best.max(child.value);
                if is_kept {
                    self.children.push(child);
                }
            }
            expectation += chance as f32 * best;
        }
        Ok(expectation)
    }

    /// Makes a move in the latest position, and returns the next unless the game ends.
    #[inline(always)]
    fn choose<R: Rules<Position = G::Position>>(&mut self, rules: &R) -> Option<G::Position> {
        if self.children.is_empty() {
            return None;
        }
        let best_of = |children: &[Child<_>]| best_by(children, |child| child.value);

        let mut chosen = if self.rng.f32() < RANDOM_SHARE {
            self.rng.u32(..self.children.len() as u32) as usize
        } else if R::HAS_DICE {
            best_of(&self.children)
        } else {
            draw_by_value(&self.children, self.evaluator.scale(), &mut self.rng)
        };

        // A repetition is a draw, and a player who has better plays on.
        while self.repeats(rules, &self.children[chosen]) {
            self.children[chosen].value = 0.0;
            self.children[chosen].is_settled = true;
            chosen = best_of(&self.children);
            self.turns.last_mut()?.expectation = self.children[chosen].value;
        }

        let child = self.children.swap_remove(chosen);
        if child.is_settled {
            return None;
        }
        self.turns.last_mut()?.played = Some(Played {
            look: child.value,
            best_other: (self.children.iter()).fold(-1.0, |best, other| other.value.max(best)),
            turn_passed: child.turn_passed,
        });
        Some(child.position)
    }

    #[inline(always)]
    fn repeats<R>(&self, rules: &R, child: &Child<G::Position>) -> bool
    where
        R: Rules<Position = G::Position>,
    {
        if child.is_settled || !self.task.has_cycles {
            return false;
        }
        let key = Some(rules.key(&child.position));
        let reach = rules.reversible_plies(&child.position);
        self.turns.iter().rev().take(reach).any(|it| it.key == key)
    }

    /// Goes back through the game, and makes each position's lessons.
    #[inline(always)]
    fn back_up(&mut self, has_dice: bool) {
        // A discount would put a margin in other units than the game's.
        let is_discounted = !has_dice && matches!(self.evaluator.scale(), Scale::Linear(_));
        let discount = if is_discounted { DISCOUNT } else { 1.0 };

        let mut value = 0.0;
        while let Some(turn) = self.turns.pop() {
            value = discount * turn.value(value, has_dice, self.task.lambda);
            self.collector.teach(turn.position, value, &mut self.rng);
        }
    }
}

impl<P> Turn<P> {
    /// Its value, where the next position has turned out to have the value `next`.
    #[inline(always)]
    fn value(&self, next: f32, has_dice: bool, lambda: f32) -> f32 {
        let Some(played) = &self.played else {
            return self.expectation;
        };
        let result = if played.turn_passed { -next } else { next };

        if !has_dice {
            lambda * result.max(played.best_other) + (1.0 - lambda) * self.expectation
        } else if played.look >= played.best_other {
            self.expectation + DICE_LAMBDA * (result - played.look)
        } else {
            self.expectation
        }
    }
}

#[inline(always)]
pub fn best_by<T>(items: &[T], mut merit: impl FnMut(&T) -> f32) -> usize {
    let mut best = (0, f32::NEG_INFINITY);
    for (index, item) in items.iter().enumerate() {
        let merit = merit(item);
        if merit > best.1 {
            best = (index, merit);
        }
    }
    best.0
}

/// Draws a child with a weight that falls by the factor e for each temperature of its value.
#[inline(always)]
fn draw_by_value<P>(children: &[Child<P>], scale: Scale, rng: &mut Rng) -> usize {
    /// A move that is so many temperatures behind has no chance worth the logarithms.
    const HOPELESS: f32 = 6.0;

    let temperature = (TOTAL_TEMPERATURE / children.len() as f32).min(MOST_TEMPERATURE);
    let temperature = match scale {
        Scale::Linear(_) => temperature,
        Scale::Squashed(_) => temperature * MARGIN_COOLING,
    };
    let best = children[best_by(children, |child| child.value)].value;
    best_by(children, |child| match (child.value - best) / temperature {
        lead if lead < -HOPELESS => f32::NEG_INFINITY,
        lead => lead - (-rng.f32().ln()).ln(),
    })
}
