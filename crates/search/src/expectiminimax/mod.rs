//! Expectiminimax for games in which a turn is a roll and then a choice.
//!
//! A [`Game`] gives the rolls and the states that each can lead to. A [`Model`] values states, with a value type of its
//! own; [`Scalar`] is the ready-made one for plain numbers. Depth counts rolls looked ahead: at depth 0 a state gets its
//! static value, and at depth 1 the mean over its rolls of the best choice's static value.
//!
//! Values are summed in a fixed order, so neither the thread count nor the cache changes a result.

mod cache;
mod crew;
mod model;
mod options;
mod star;
mod tree;

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub use model::{Bounds, Game, Model, Scalar};
pub use options::{Filter, Options, Selection};

use crate::limits::Budget;
use crate::{Error, Limits};
use cache::Cache;
use crew::Crew;
use tree::{Memory, Tree};

/// The number of the thread that asked.
const CALLER: usize = 0;

/// A choice at the root with its value for the player who makes it.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct Candidate<V> {
    /// Its index among the states given to [`Searcher::rank`].
    pub index: usize,
    /// Its value.
    pub value: V,
    /// The depth to which it was searched before a filter or a limit ended that.
    pub depth: u32,
}

/// The state of a search after a depth, or at its end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report<T> {
    /// What was found.
    pub result: T,
    /// The deepest finished depth.
    pub depth: u32,
    /// States valued for the finished depths. A cached subtree counts in full, so the number is repeatable.
    pub nodes: u64,
    /// Time since the start.
    pub elapsed: Duration,
}

/// The root's choices: those searched deepest first, and the best first among equals in depth.
pub type Ranking<V> = Report<Vec<Candidate<V>>>;

/// Searches states of one game with one model, keeping its cache from one search to the next.
pub struct Searcher<G: Game, M: Model<G>> {
    game: G,
    model: M,
    options: Options,
    cache: Cache<M::Value>,
    crew: Crew,
    memories: Vec<Mutex<Memory<G, M>>>,
}

/// A state with the side whose turn it is: 0 for the root's player.
type Sided<'a, G> = (&'a <G as Game>::State, usize);

impl<G: Game, M: Model<G>> Searcher<G, M> {
    /// Allocates the cache and starts the threads.
    pub fn new(game: G, model: M, options: Options) -> Result<Self, Error> {
        options.check(model.bounds().is_some())?;
        Ok(Searcher {
            cache: Cache::new(options.cache_entries)?,
            crew: Crew::new(options.threads)?,
            memories: (0..options.threads)
                .map(|_| Mutex::new(Memory::new(&model)))
                .collect(),
            game,
            model,
            options,
        })
    }

    /// The model.
    pub fn model(&self) -> &M {
        &self.model
    }

    /// The current options.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Replaces [`Options::filters`].
    pub fn set_filters(&mut self, filters: &[Filter]) {
        filters.clone_into(&mut self.options.filters);
    }

    /// The states valued since it was made, counted as in [`Report::nodes`] but with unfinished depths too.
    pub fn nodes(&self) -> u64 {
        self.memories
            .iter()
            .map(|memory| memory.lock().unwrap_or_else(PoisonError::into_inner).nodes)
            .fold(0, u64::saturating_add)
    }

    /// Empties the cache.
    pub fn clear(&mut self) {
        self.cache.clear();
    }

    /// The value of `state` before its roll, for the player whose turn it is. `progress` is called after each depth.
    pub fn value(
        &mut self,
        context: &M::Context,
        state: &G::State,
        limits: &Limits,
        mut progress: impl FnMut(&Report<M::Value>),
    ) -> Result<Report<M::Value>, Error> {
        let (budget, other) = (Budget::start(limits, 0)?, self.model.other_side(context));
        let contexts = [context, &other];
        let result = self.with_tree(CALLER, contexts, &budget, |tree| {
            tree.static_value(state, 0)
        });
        let mut report = Report {
            result,
            depth: 0,
            nodes: 1,
            elapsed: budget.elapsed(),
        };
        progress(&report);
        while report.depth < budget.depth
            && budget.may_deepen(0.3)
            && !self.is_known(context, state)
        {
            let Some(values) = self.deepen(contexts, &budget, &[(state, 0)], report.depth + 1)
            else {
                break;
            };
            report = Report {
                result: values[0],
                depth: report.depth + 1,
                nodes: budget.nodes(),
                elapsed: budget.elapsed(),
            };
            progress(&report);
        }
        Ok(report)
    }

    /// Ranks `choices`, the states that the player in `state` can reach with the roll just made. Each depth searches
    /// only those that pass [`Options::filters`]. Equal values keep the order given. `progress` is called after each
    /// depth, and a depth that a limit interrupts is discarded.
    pub fn rank(
        &mut self,
        context: &M::Context,
        state: &G::State,
        choices: &[G::State],
        limits: &Limits,
        progress: impl FnMut(&Ranking<M::Value>),
    ) -> Result<Ranking<M::Value>, Error> {
        self.rank_while(1, context, state, choices, limits, progress)
    }

    /// The best of `choices`. Unlike [`Searcher::rank`], it ends as soon as only one passes the filters.
    pub fn choose(
        &mut self,
        context: &M::Context,
        state: &G::State,
        choices: &[G::State],
        limits: &Limits,
    ) -> Result<Candidate<M::Value>, Error> {
        Ok(self
            .rank_while(2, context, state, choices, limits, |_| {})?
            .result[0])
    }

    fn rank_while(
        &mut self,
        least_alive: usize,
        context: &M::Context,
        state: &G::State,
        choices: &[G::State],
        limits: &Limits,
        mut progress: impl FnMut(&Ranking<M::Value>),
    ) -> Result<Ranking<M::Value>, Error> {
        let (budget, other) = (Budget::start(limits, 0)?, self.model.other_side(context));
        if choices.is_empty() || self.game.is_over(state) {
            return Err(Error::GameOver);
        }
        let (contexts, model) = ([context, &other], &self.model);
        let rank = |candidate: &Candidate<M::Value>| model.rank(context, &candidate.value);
        let sort = |candidates: &mut [Candidate<M::Value>]| {
            candidates.sort_by(|a, b| rank(b).total_cmp(&rank(a)).then(a.index.cmp(&b.index)));
        };
        let values = self.with_tree(CALLER, contexts, &budget, |tree| {
            tree.static_choices(state, choices)
        });
        let result = values
            .into_iter()
            .enumerate()
            .map(|(index, value)| Candidate {
                index,
                value,
                depth: 0,
            })
            .collect();
        let mut report: Ranking<M::Value> = Report {
            result,
            depth: 0,
            nodes: budget.nodes(),
            elapsed: budget.elapsed(),
        };
        sort(&mut report.result);
        progress(&report);

        let mut alive = choices.len();
        while report.depth < budget.depth && budget.may_deepen(0.3) {
            if let Some(filter) = self
                .options
                .filters
                .get(report.depth as usize)
                .or(self.options.filters.last())
            {
                alive = filter.passing(report.result[..alive].iter().map(rank));
            }
            if alive < least_alive {
                break;
            }
            let depth = report.depth + 1;
            let sided = |candidate: &Candidate<M::Value>| {
                let choice = &choices[candidate.index];
                (choice, usize::from(!self.game.keeps_turn(state, choice)))
            };
            let survivors: Vec<Sided<G>> = report.result[..alive].iter().map(sided).collect();
            let Some(values) = self.deepen(contexts, &budget, &survivors, depth) else {
                break;
            };
            for ((candidate, value), (_, side)) in
                report.result.iter_mut().zip(values).zip(survivors)
            {
                (candidate.value, candidate.depth) =
                    (model.back_up(contexts[side], value, side == 1), depth);
            }
            sort(&mut report.result[..alive]);
            (report.depth, report.nodes, report.elapsed) =
                (depth, budget.nodes(), budget.elapsed());
            progress(&report);
        }
        Ok(report)
    }

    /// Calls `visit` with the choice that is statically best after `roll`, and its value for the player who makes it.
    /// `contexts` are that player's and the other's. It runs on this thread and allocates nothing, which suits playouts.
    pub fn best_choice<R>(
        &mut self,
        contexts: [&M::Context; 2],
        state: &G::State,
        roll: &G::Roll,
        visit: impl FnOnce(&G::State, M::Value) -> R,
    ) -> R {
        self.with_tree(CALLER, contexts, &Budget::unlimited(), |tree| {
            tree.visit_best_choice(state, roll, visit)
        })
    }

    /// [`Searcher::best_choice`] for each roll in turn.
    pub fn best_choices(
        &mut self,
        contexts: [&M::Context; 2],
        state: &G::State,
        mut visit: impl FnMut(&G::Roll, &G::State, M::Value),
    ) {
        self.with_tree(CALLER, contexts, &Budget::unlimited(), |tree| {
            for (roll, _) in self.game.rolls(state) {
                tree.visit_best_choice(state, roll, |choice, value| visit(roll, choice, value));
            }
        });
    }

    fn is_known(&self, context: &M::Context, state: &G::State) -> bool {
        self.game.is_over(state) || self.model.is_exact(context, state)
    }

    fn with_tree<R>(
        &self,
        thread: usize,
        contexts: [&M::Context; 2],
        budget: &Budget,
        work: impl FnOnce(&mut Tree<G, M>) -> R,
    ) -> R {
        let memory = &mut self.memories[thread]
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let mut tree = Tree::new(
            &self.game,
            &self.model,
            contexts,
            self.options.selection,
            &self.cache,
            budget,
            memory,
        );
        let result = work(&mut tree);
        tree.settle_nodes();
        result
    }

    /// The states' values at `depth`, or `None` if a limit was reached. Each roll of each state is one task.
    fn deepen(
        &self,
        contexts: [&M::Context; 2],
        budget: &Budget,
        states: &[Sided<G>],
        depth: u32,
    ) -> Option<Vec<M::Value>> {
        let rolls = |&(state, side): &Sided<G>| {
            if self.is_known(contexts[side], state) {
                &[]
            } else {
                self.game.rolls(state)
            }
        };
        let tasks: Vec<_> = states
            .iter()
            .flat_map(|sided| rolls(sided).iter().map(move |roll| (*sided, roll)))
            .collect();
        let by_roll = self
            .crew
            .map(&tasks, |thread, &((state, side), (roll, weight))| {
                self.with_tree(thread, contexts, budget, |tree| {
                    Some((tree.roll_value(state, side, roll, depth)?, *weight))
                })
            });
        let mut by_roll = by_roll
            .as_deref()
            .filter(|_| budget.nodes() < budget.node_limit)?;
        let values = states
            .iter()
            .map(|sided| match by_roll.split_off(..rolls(sided).len())? {
                [] => Some(self.with_tree(CALLER, contexts, budget, |tree| {
                    tree.static_value(sided.0, sided.1)
                })),
                own => Some(self.model.average(contexts[sided.1], sided.0, own)),
            });
        values.collect()
    }
}
