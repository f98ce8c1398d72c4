//! One game of self-play, turned into lessons.
//!
//! Each move is the one whose position looks best, with a little noise. At the end the values are
//! backed up as in minimax: a position is worth its best move, where the move that was played is
//! worth what came of it, and the others what they looked. So a mistake spoils no earlier lesson,
//! and a position costs one evaluation for each move. Where the move that was played turned out
//! worse than another looks, that one may be played out as well.
//!
//! With dice, a position is worth the mean over all its rolls, which leaves out the luck, and a
//! share of what the move that was played turned out to gain or lose.

use fastrand::Rng;
use oihan_search::support::{Rules, draw_roll, run_fastest};
use oihan_search::{Error, Features, List};

use crate::evaluator::{Child, Evaluator};
use crate::lesson::Lesson;
use crate::task::{Harvest, Task};
use crate::value::Scale;

/// A line goes no farther, and is worth what it then looks.
pub const MAX_PLIES: usize = 1000;

/// A game's side lines end once it has this many positions.
const MAX_POSITIONS: u64 = 1000;

/// A position on the line that is being played.
struct Frame<P> {
    position: P,
    key: Option<u64>,
    /// Where its children start. With dice, they are those of the roll that was thrown.
    first: usize,
    /// The child that is being played out.
    chosen: usize,
    /// Its value going by the looks of its children, and the best of those.
    expectation: f32,
    best_look: f32,
}

pub struct Descent<'a, G: Features<Dice>, Dice> {
    game: &'a G,
    task: &'a Task,
    evaluator: Evaluator<G, Dice>,
    rng: Rng,
    line: Vec<Frame<G::Position>>,
    children: Vec<Child<G::Position>>,
    images: Vec<G::Position>,
    pub harvest: Harvest,
    k: [f32; 6],
}

impl<'a, G: Features<Dice>, Dice> Descent<'a, G, Dice> {
    pub fn new(game: &'a G, task: &'a Task) -> Self {
        Descent {
            game,
            task,
            evaluator: Evaluator::new(game.clone(), task.player.clone()),
            rng: Rng::with_seed(0),
            line: Vec::new(),
            children: Vec::new(),
            images: Vec::new(),
            harvest: Harvest::default(),
            k: [crate::knob("TEMP", 0.07), crate::knob("EPS", 0.02), crate::knob("RETRY", 2.0), crate::knob("LAMBDA", 0.7), crate::knob("DISCOUNT", 0.998), crate::knob("DEEP", 0.0)],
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
        self.evaluator.check().and(played)
    }

    #[inline(always)]
    fn play_out<R>(
        &mut self,
        rules: &R,
        start: G::Position,
        is_over: &dyn Fn() -> bool,
    ) -> Result<(), Error>
    where
        R: Rules<Position = G::Position, Move = G::Move>,
    {
        const CHECK_EVERY: u64 = 16;

        let mut buffer = R::Buffer::default();
        let mut positions = 0;
        let mut next = Some(start);
        // How much of the main line is left, once it has reached its end.
        let mut main_line = usize::MAX;

        loop {
            while let Some(position) = next.take() {
                self.expand(rules, position, &mut buffer)?;
                positions += 1;

                let is_cut = self.line.len() == MAX_PLIES || positions % CHECK_EVERY == 0 && is_over();
                if is_cut {
                    positions = positions.max(MAX_POSITIONS);
                } else {
                    next = self.choose(rules);
                }
            }

            let value = self.conclude::<R>();
            let Some(parent) = self.line.last() else {
                return Ok(());
            };

            let child = &mut self.children[parent.chosen];
            child.value = if child.turn_passed { -value } else { value };
            child.is_settled = true;
            main_line = main_line.min(self.line.len());
            if !R::HAS_DICE && positions < MAX_POSITIONS && (self.line.len() == main_line || self.k[5] > 0.0) {
                next = self.retry(rules);
            }
        }
    }

    /// Puts a position on the line, and values its children.
    #[inline(always)]
    fn expand<R>(&mut self, rules: &R, position: G::Position, buffer: &mut R::Buffer) -> Result<(), Error>
    where
        R: Rules<Position = G::Position, Move = G::Move>,
    {
        let first = self.children.len();
        let mut rolls = List::new();
        rules.rolls(&position, &mut rolls)?;
        let thrown = R::HAS_DICE.then(|| draw_roll(&rolls, &mut self.rng));
        let total: f64 = rolls.iter().map(|(_, weight)| weight).sum();

        let mut expectation = 0.0;
        let mut best_look = 0.0;
        for index in 0..rolls.len().max(1) {
            let roll = rolls.get(index).map(|&(roll, _)| roll);
            let chance = rolls.get(index).map_or(1.0, |(_, weight)| weight / total);
            let is_kept = roll == thrown && self.children.len() == first;

            let moves = rules.moves(&position, roll, buffer);
            let mut best = match moves {
                [] => self.evaluator.final_value(&position, rules.stuck(&position)?),
                _ => -1.0,
            };
            for &mv in moves {
                let child = self.evaluator.child(&position, mv);
                best = best.max(child.value);
                if is_kept {
                    self.children.push(child);
                }
            }

            expectation += chance as f32 * best;
            if is_kept {
                best_look = best;
            }
        }

        self.line.push(Frame {
            key: self.task.has_cycles.then(|| rules.key(&position)),
            position,
            first,
            chosen: first,
            expectation,
            best_look,
        });
        Ok(())
    }

    /// The position to go on to, unless the line ends here.
    #[inline(always)]
    fn choose<R: Rules<Position = G::Position>>(&mut self, rules: &R) -> Option<G::Position> {
        let first = self.line.last()?.first;
        let children = self.children.get(first..).filter(|all| !all.is_empty())?;

        let mut chosen = if self.rng.f32() < self.k[1] {
            self.rng.u32(..children.len() as u32) as usize
        } else if R::HAS_DICE {
            best_by(children, |child| child.value)
        } else {
            draw_by_value(children, self.k[0], &mut self.rng)
        };

        while self.ends_in_repetition(rules, first + chosen) {
            chosen = best_by(&self.children[first..], |child| child.value);
        }
        self.enter(first + chosen)
    }

    /// Another move to play out, with a chance that grows with its lead over those already tried.
    #[inline(always)]
    fn retry<R: Rules<Position = G::Position>>(&mut self, rules: &R) -> Option<G::Position> {
        let frame = self.line.last()?;
        let children = &self.children[frame.first..];
        let best = frame.first + best_by(children, |child| child.value);

        let lead = self.children[best].value - self.children[frame.chosen].value;
        if self.rng.f32() >= self.k[2] * lead {
            return None;
        }
        self.ends_in_repetition(rules, best);
        self.enter(best)
    }

    #[inline(always)]
    fn enter(&mut self, index: usize) -> Option<G::Position> {
        self.line.last_mut()?.chosen = index;
        let child = &self.children[index];
        (!child.is_settled).then(|| child.position.clone())
    }

    /// Settles a child as a draw if it is on the line already, and says whether it has.
    #[inline(always)]
    fn ends_in_repetition<R>(&mut self, rules: &R, index: usize) -> bool
    where
        R: Rules<Position = G::Position>,
    {
        let child = &mut self.children[index];
        if child.is_settled || !self.task.has_cycles {
            return false;
        }

        let key = Some(rules.key(&child.position));
        let reach = rules.reversible_plies(&child.position);
        let repeats = self.line.iter().rev().take(reach).any(|frame| frame.key == key);
        if repeats {
            child.value = 0.0;
            child.is_settled = true;
        }
        repeats
    }

    /// Takes the last position off the line, makes its lessons, and returns its value.
    #[inline(always)]
    fn conclude<R: Rules>(&mut self) -> f32 {
        let frame = self.line.pop().expect("the line has a position");
        let children = &self.children[frame.first..];

        let value = if children.is_empty() {
            frame.expectation
        } else if R::HAS_DICE {
            // A move that was only tried says nothing of the position.
            let others = (frame.first..self.children.len()).filter(|&index| index != frame.chosen);
            let was_best = !others.into_iter().any(|index| self.children[index].value == frame.best_look);
            let surprise = self.children[frame.chosen].value - frame.best_look;
            frame.expectation + if was_best { self.k[3] * surprise } else { 0.0 }
        } else {
            let best = children.iter().map(|child| child.value).fold(-1.0, f32::max);
            match self.evaluator.scale() {
                Scale::Linear(_) => self.k[4] * best,
                Scale::Squashed(_) => best,
            }
        };

        self.children.truncate(frame.first);
        self.teach(frame.position, value.clamp(-1.0, 1.0));
        value
    }

    /// Makes lessons of some of the position's images.
    #[inline(always)]
    fn teach(&mut self, position: G::Position, value: f32) {
        self.game.symmetries(&position, &mut self.images);
        self.images.push(position);
        self.harvest.positions += 1;

        for _ in 0..self.images.len().min(self.task.images) {
            let index = self.rng.u32(..self.images.len() as u32);
            self.evaluator.describe(&self.images.swap_remove(index as usize));

            let runner = &self.evaluator.runner;
            (self.harvest.lessons).push(Lesson::new(&runner.features, runner.turned(value)));
        }
        self.images.clear();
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

/// Draws a child with a weight that falls by the factor e for each `temperature` of its value.
#[inline(always)]
fn draw_by_value<P>(children: &[Child<P>], temperature: f32, rng: &mut Rng) -> usize {
    /// A move that is so many temperatures behind has no chance worth the logarithms.
    const HOPELESS: f32 = 6.0;

    let best = children[best_by(children, |child| child.value)].value;
    best_by(children, |child| match (child.value - best) / temperature {
        lead if lead < -HOPELESS => f32::NEG_INFINITY,
        lead => lead - (-rng.f32().ln()).ln(),
    })
}
