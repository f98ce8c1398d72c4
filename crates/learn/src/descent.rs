//! One game of self-play, turned into lessons.
//!
//! Each move is the one whose position looks best, with a little noise. At the end the values are
//! backed up as in minimax: a position is worth its best move, where the move that was played is
//! worth what came of it, and the others what they looked. So a mistake spoils no earlier lesson,
//! and a position costs one evaluation for each move.
//!
//! Those looks are wrong most often where the move that was played has turned out far worse than its
//! runner-up looked. So a game that is only won, drawn or lost goes back to a few such places, and is
//! played out again from the runner-up.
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

/// A runner-up is tried if it looked better by this than what came of the move, so often in a game.
const DISAPPOINTMENT: f32 = 0.3;
const MOST_RETRIES: u32 = 3;

/// A position of the game, with what its children looked to be worth.
struct Turn<P> {
    position: P,
    key: Option<u64>,
    /// The best child's value, or with dice its mean over the rolls.
    expectation: f32,
    /// The move that was played, if the game went on.
    played: Option<Played>,
    runner_up: Option<RunnerUp<P>>,
}

struct Played {
    look: f32,
    best_other: f32,
    turn_passed: bool,
}

/// The best-looking move that was not played.
struct RunnerUp<P> {
    child: Child<P>,
    /// What the best of the rest looked.
    best_other: f32,
}

pub struct Descent<'a, G: Features<Dice>, Dice> {
    game: &'a G,
    task: &'a Task,
    evaluator: Evaluator<G, Dice>,
    rng: Rng,
    turns: Vec<Turn<G::Position>>,
    retries_left: u32,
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
            retries_left: 0,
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

        let is_plain = !R::HAS_DICE && matches!(self.evaluator.scale(), Scale::Linear(_));
        self.retries_left = if is_plain { MOST_RETRIES } else { 0 };

        // A discount would put a margin in other units than the game's.
        let discount = if is_plain { DISCOUNT } else { 1.0 };

        let mut buffer = R::Buffer::default();
        let mut next = Some(start);
        while let Some(position) = next.take() {
            let expectation = self.look(rules, &position, &mut buffer)?;
            self.turns.push(Turn {
                expectation,
                key: self.task.has_cycles.then(|| rules.key(&position)),
                position,
                played: None,
                runner_up: None,
            });

            let plies = self.turns.len();
            if plies >= MAX_PLIES || plies.is_multiple_of(CHECK_EVERY) && is_over() {
                self.retries_left = 0;
            } else {
                next = self.choose(rules);
            }
            if next.is_none() {
                next = self.back_up(R::HAS_DICE, discount);
            }
        }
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
        let played = Played::of(&child, self.best_look());
        let runner_up = self.take_runner_up(rules);

        let turn = self.turns.last_mut()?;
        turn.played = Some(played);
        turn.runner_up = runner_up;
        Some(child.position)
    }

    #[inline(always)]
    fn best_look(&self) -> f32 {
        (self.children.iter()).fold(-1.0, |best, child| child.value.max(best))
    }

    /// The best of the children that are left, if it may be worth playing out.
    #[inline(always)]
    fn take_runner_up<R>(&mut self, rules: &R) -> Option<RunnerUp<G::Position>>
    where
        R: Rules<Position = G::Position>,
    {
        if self.retries_left == 0 || self.children.is_empty() {
            return None;
        }
        let child = (self.children).swap_remove(best_by(&self.children, |child| child.value));
        let is_open = !child.is_settled && !self.repeats(rules, &child);
        let best_other = self.best_look();
        is_open.then_some(RunnerUp { child, best_other })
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

    /// Goes back through the game, and makes each position's lessons. It stops at a runner-up that
    /// should be tried, and returns its position.
    #[inline(always)]
    fn back_up(&mut self, has_dice: bool, discount: f32) -> Option<G::Position> {
        let mut value = 0.0;
        while let Some(mut turn) = self.turns.pop() {
            if self.retries_left > 0
                && let Some(position) = turn.retry(value)
            {
                self.retries_left -= 1;
                self.turns.push(turn);
                return Some(position);
            }

            value = discount * turn.value(value, has_dice, self.task.lambda);
            self.collector.teach(turn.position, value, &mut self.rng);
        }
        None
    }
}

impl Played {
    #[inline(always)]
    fn of<P>(child: &Child<P>, best_other: f32) -> Played {
        Played {
            look: child.value,
            best_other,
            turn_passed: child.turn_passed,
        }
    }

    /// What came of it, where the next position has turned out to have the value `next`.
    #[inline(always)]
    fn result(&self, next: f32) -> f32 {
        if self.turn_passed { -next } else { next }
    }
}

impl<P> Turn<P> {
    /// Plays the runner-up instead, if the value `next` is a disappointment.
    #[inline(always)]
    fn retry(&mut self, next: f32) -> Option<P> {
        let result = self.played.as_ref()?.result(next);
        let is_better = |other: &mut RunnerUp<P>| other.child.value > result + DISAPPOINTMENT;
        let RunnerUp { child, best_other } = self.runner_up.take_if(is_better)?;

        self.played = Some(Played::of(&child, best_other.max(result)));
        Some(child.position)
    }

    /// Its value, where the next position has turned out to have the value `next`.
    #[inline(always)]
    fn value(&self, next: f32, has_dice: bool, lambda: f32) -> f32 {
        let Some(played) = &self.played else {
            return self.expectation;
        };
        let result = played.result(next);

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

#[cfg(test)]
mod tests {
    use super::*;

    fn child(position: char, value: f32) -> Child<char> {
        Child {
            position,
            value,
            turn_passed: true,
            is_settled: false,
        }
    }

    #[test]
    fn a_disappointing_move_gives_way_to_its_runner_up_once() {
        let mut turn = Turn {
            position: 'p',
            key: None,
            expectation: 0.8,
            played: Some(Played::of(&child('a', 0.8), 0.6)),
            runner_up: Some(RunnerUp {
                child: child('b', 0.6),
                best_other: -0.5,
            }),
        };
        assert_eq!(turn.retry(-0.5), None);
        assert_eq!(turn.retry(0.25), Some('b'));
        assert_eq!(turn.retry(1.0), None);

        // The runner-up lost, so the position is worth what came of the first move.
        assert_eq!(turn.value(1.0, false, 1.0), -0.25);
    }
}
