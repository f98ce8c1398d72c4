//! The searcher for a [`DiceGame`], whose moves have names and whose values are numbers.

use std::sync::Arc;

use super::ties::Ties;
use super::{Bounds, Game, Model, Options, Ranking, Report, Searcher};
use crate::budget::Budget;
use crate::callback::Flow;
use crate::dice::{final_value, no_move_after_roll};
use crate::game::{beyond_max_score, check_max_score, for_mover, players_differ};
use crate::loaded_dice::{Luck, convert_with_dice};
use crate::solve::conversion::Conversion;
use crate::{DiceGame, Error, Limits, List};

/// The most nodes to spend on choosing among moves that a table values alike.
const CONVERSION_NODES: u64 = 1 << 16;

/// A move with its value.
#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Choice<M> {
    /// The move.
    pub mv: M,
    /// The expected final score of the player who makes it.
    pub value: f64,
    /// The rolls looked ahead before a filter or a limit ended its search.
    pub depth: u32,
    /// Whether the value rests on endings and exact values alone.
    pub proved: bool,
}

impl<M: Copy> Report<Vec<Choice<M>>> {
    /// The move to play.
    pub fn best_move(&self) -> M {
        self.result[0].mv
    }
}

/// Searches positions of one [`DiceGame`], keeping its cache from one search to the next. The
/// [module](super) has an example.
pub struct DiceSearcher<G: DiceGame + Send, F: Fn(&G::Position) -> f64 + Sync> {
    inner: Searcher<States<G>, Values<G, F>>,
}

impl<G: DiceGame + Send, F: Fn(&G::Position) -> f64 + Sync> DiceSearcher<G, F> {
    /// Allocates the cache and starts the threads.
    ///
    /// `evaluate` guesses the final score of the side to move in an unfinished position, before its
    /// roll. It is clamped to plus or minus [`DiceGame::max_score`].
    pub fn new(game: G, evaluate: F, options: Options) -> Result<Self, Error> {
        check_max_score(game.max_score())?;
        let game = Arc::new(game);
        let values = Values {
            game: Arc::clone(&game),
            evaluate,
        };

        let mut inner = Searcher::new(States(game), values, options)?;
        inner.counts_cached_nodes = false;
        Ok(DiceSearcher { inner })
    }

    /// The game being searched.
    pub fn game(&self) -> &G {
        &self.inner.model().game
    }

    /// The options that it was built with.
    pub fn options(&self) -> &Options {
        self.inner.options()
    }

    /// Empties the cache. On one thread with a depth or node limit, a search then repeats exactly.
    pub fn clear(&mut self) {
        self.inner.clear();
    }

    /// Ranks the moves after `roll`, best first, and the sooner win among equals. `progress` is
    /// called after each depth.
    pub fn search<R: Flow>(
        &mut self,
        position: &G::Position,
        roll: G::Roll,
        limits: &Limits,
        progress: impl FnMut(&Report<Vec<Choice<G::Move>>>) -> R,
    ) -> Result<Report<Vec<Choice<G::Move>>>, Error> {
        let report = self.rank_moves(position, roll, limits, progress);
        self.unless_failed(report)
    }

    fn rank_moves<R: Flow>(
        &mut self,
        position: &G::Position,
        roll: G::Roll,
        limits: &Limits,
        mut progress: impl FnMut(&Report<Vec<Choice<G::Move>>>) -> R,
    ) -> Result<Report<Vec<Choice<G::Move>>>, Error> {
        let game = self.game();
        if game.outcome(position).is_some() {
            return Err(Error::GameOver);
        }

        let mut moves = List::new();
        game.moves(position, roll, &mut moves);
        if moves.is_empty() {
            return Err(no_move_after_roll());
        }
        let choices: Vec<_> = moves.iter().map(|&mv| game.play(position, mv)).collect();

        let budget = Budget::start(limits, 0)?;
        let mut ties = Ties::new(moves.len(), game.max_score());
        let report = |ranking: &Ranking<f64>| {
            ties.note(ranking);
            progress(&with_moves(&ties.broken(ranking), &moves))
        };
        let ranking = self.inner.rank(&(), position, &choices, limits, report)?;

        let ranking = ties.broken(&ranking);
        let mut report = with_moves(&ranking, &moves);

        // A table without distances values the way round as highly as the way on.
        let tied = ties.count_best(&ranking);
        let best = report.result[0];
        let first = &choices[ranking.result[0].index];
        let game = self.game();
        if tied > 1 && game.outcome(first).is_none() && game.exact(first).is_some() {
            let first_moves: Vec<_> = report.result[..tied].iter().map(|each| each.mv).collect();
            let luck = Luck::Best {
                first_moves: &first_moves,
            };
            let most_nodes = Some(CONVERSION_NODES);

            match convert_with_dice(game, position, roll, best.mv, luck, &budget, most_nodes)? {
                Conversion::Quickest { line, .. } => {
                    report.result[..tied].sort_by_cached_key(|choice| choice.mv != line[0]);
                }
                Conversion::Unfinished if best.value >= game.max_score().into() => {
                    report.proved = false;
                }
                Conversion::Unchanged | Conversion::Unfinished => {}
            }
        }
        Ok(report)
    }

    /// The expected final score of the side to move, before its roll. `progress` is called after
    /// each depth.
    pub fn value<R: Flow>(
        &mut self,
        position: &G::Position,
        limits: &Limits,
        progress: impl FnMut(&Report<f64>) -> R,
    ) -> Result<Report<f64>, Error> {
        let report = self.inner.value(&(), position, limits, progress);
        self.unless_failed(report)
    }

    /// A game that has failed answers anything, so its own error comes before any other.
    fn unless_failed<T>(&mut self, result: Result<T, Error>) -> Result<T, Error> {
        let result = self.game().failure().map_or(result, Err);

        // The cache may hold what was deduced from those answers.
        result.inspect_err(|_| self.clear())
    }
}

fn with_moves<M: Copy>(ranking: &Ranking<f64>, moves: &[M]) -> Report<Vec<Choice<M>>> {
    let choices = ranking.result.iter().map(|candidate| Choice {
        mv: moves[candidate.index],
        value: candidate.value,
        depth: candidate.depth,
        proved: candidate.proved,
    });
    Report {
        result: choices.collect(),
        depth: ranking.depth,
        proved: ranking.proved,
        nodes: ranking.nodes,
        elapsed: ranking.elapsed,
    }
}

/// The game as the states that its moves lead to.
struct States<G>(Arc<G>);

impl<G: DiceGame + Send> Game for States<G> {
    type State = G::Position;
    type Roll = G::Roll;

    #[inline]
    fn rolls(&self, position: &G::Position, rolls: &mut List<(G::Roll, f64)>) {
        self.0.rolls(position, rolls);
    }

    #[inline]
    fn choices(&self, position: &G::Position, &roll: &G::Roll, choices: &mut Vec<G::Position>) {
        let mut moves = List::new();
        self.0.moves(position, roll, &mut moves);
        choices.extend(moves.iter().map(|&mv| self.0.play(position, mv)));
    }

    #[inline]
    fn is_over(&self, position: &G::Position) -> bool {
        self.0.outcome(position).is_some()
    }

    #[inline]
    fn key(&self, position: &G::Position) -> u64 {
        self.0.key(position)
    }

    #[inline]
    fn keeps_turn(&self, before: &G::Position, after: &G::Position) -> bool {
        !players_differ(self.0.player(before), self.0.player(after))
    }

    #[inline]
    fn failure(&self) -> Option<Error> {
        self.0.failure()
    }
}

/// Final scores, exact values and the evaluation, as one model.
struct Values<G, F> {
    game: Arc<G>,
    evaluate: F,
}

impl<G: DiceGame, F: Fn(&G::Position) -> f64> Values<G, F> {
    #[inline]
    fn of(&self, position: &G::Position) -> Result<f64, Error> {
        if let Some(score) = final_value(&*self.game, position) {
            return self.checked("final_score", score.into());
        }
        if let Some(value) = self.game.exact(position) {
            return self.checked("exact", value);
        }

        let limit = f64::from(self.game.max_score());
        let estimate = (self.evaluate)(position).clamp(-limit, limit);
        self.checked("the evaluation", estimate)
    }

    #[inline]
    fn checked(&self, source: &str, value: f64) -> Result<f64, Error> {
        let max_score = self.game.max_score();
        if value.abs() <= f64::from(max_score) {
            return Ok(value);
        }
        Err(beyond_max_score(source, value, max_score))
    }
}

impl<G: DiceGame + Send, F: Fn(&G::Position) -> f64 + Sync> Model<States<G>> for Values<G, F> {
    type Value = f64;
    type Context = ();
    type Scratch = ();

    fn scratch(&self) {}

    fn other_side(&self, (): &()) {}

    fn context_key(&self, (): &()) -> u64 {
        0
    }

    #[inline]
    fn evaluate(
        &self,
        (): &mut (),
        (): &(),
        positions: &[G::Position],
        values: &mut Vec<f64>,
    ) -> Result<(), Error> {
        for position in positions {
            values.push(self.of(position)?);
        }
        Ok(())
    }

    fn average(&self, (): &(), _: &G::Position, values: &[(f64, f64)]) -> f64 {
        let sum: f64 = values.iter().map(|(value, weight)| value * weight).sum();
        let total_weight: f64 = values.iter().map(|(_, weight)| weight).sum();
        sum / total_weight
    }

    fn back_up(&self, (): &(), value: f64, turn_passed: bool) -> f64 {
        for_mover(value, turn_passed)
    }

    fn rank(&self, (): &(), value: &f64) -> f64 {
        *value
    }

    #[inline]
    fn is_exact(&self, (): &(), position: &G::Position) -> bool {
        self.game.exact(position).is_some()
    }

    fn bounds(&self) -> Option<Bounds<f64>> {
        Some(Bounds::new(self.game.max_score().into(), |rank| rank))
    }
}
