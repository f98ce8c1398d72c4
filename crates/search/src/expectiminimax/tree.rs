//! The recursion below the root, on one thread. `None` means that a limit ended the search.

use std::slice;

use super::cache::{Cache, Cached};
use super::{Game, Model, Selection};
use crate::limits::Budget;

/// States valued between looks at the clock and the stop handle.
const CHECK_EVERY: u64 = 1024;

/// The buffers of one level of the tree. They are taken from a stack and put back, so they stop allocating.
pub struct Frame<S, V> {
    pub choices: Vec<S>,
    pub values: Vec<V>,
    order: Vec<(f64, usize)>,
    by_roll: Vec<(V, f64)>,
    pub probes: Vec<f64>,
}

#[repr(align(128))]
pub struct Memory<G: Game, M: Model<G>> {
    pub nodes: u64,
    scratch: M::Scratch,
    #[expect(
        clippy::vec_box,
        reason = "frames move on and off the stack at every node"
    )]
    frames: Vec<Box<Frame<G::State, M::Value>>>,
}

impl<G: Game, M: Model<G>> Memory<G, M> {
    pub fn new(model: &M) -> Self {
        Memory {
            nodes: 0,
            scratch: model.scratch(),
            frames: Vec::new(),
        }
    }
}

pub struct Tree<'a, G: Game, M: Model<G>> {
    pub game: &'a G,
    pub model: &'a M,
    /// By side: 0 is the root's player.
    pub contexts: [&'a M::Context; 2],
    pub selection: Selection,
    cache: &'a Cache<M::Value>,
    budget: &'a Budget<'a>,
    memory: &'a mut Memory<G, M>,
    nodes: u64,
    settled_nodes: u64,
}

impl<'a, G: Game, M: Model<G>> Tree<'a, G, M> {
    pub fn new(
        game: &'a G,
        model: &'a M,
        contexts: [&'a M::Context; 2],
        selection: Selection,
        cache: &'a Cache<M::Value>,
        budget: &'a Budget<'a>,
        memory: &'a mut Memory<G, M>,
    ) -> Self {
        Tree {
            game,
            model,
            contexts,
            selection,
            cache,
            budget,
            memory,
            nodes: 0,
            settled_nodes: 0,
        }
    }

    /// Adds this thread's nodes to the shared count, and says whether the search may go on.
    pub fn settle_nodes(&mut self) -> bool {
        let unsettled = self.nodes - std::mem::replace(&mut self.settled_nodes, self.nodes);
        self.memory.nodes = self.memory.nodes.saturating_add(unsettled);
        self.budget.spend(unsettled)
    }

    pub fn may_go_on(&mut self) -> Option<()> {
        (self.nodes - self.settled_nodes < CHECK_EVERY || self.settle_nodes()).then_some(())
    }

    pub fn with_frame<R>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut Frame<G::State, M::Value>) -> R,
    ) -> R {
        let new = || {
            Box::new(Frame {
                choices: vec![],
                values: vec![],
                order: vec![],
                by_roll: vec![],
                probes: vec![],
            })
        };
        let mut frame = self.memory.frames.pop().unwrap_or_else(new);
        let result = work(self, &mut frame);
        self.memory.frames.push(frame);
        result
    }

    pub fn side_after(&self, state: &G::State, side: usize, choice: &G::State) -> usize {
        if self.game.keeps_turn(state, choice) {
            side
        } else {
            1 - side
        }
    }

    pub fn is_known(&self, state: &G::State, side: usize) -> bool {
        self.game.is_over(state) || self.model.is_exact(self.contexts[side], state)
    }

    pub fn static_value(&mut self, state: &G::State, side: usize) -> M::Value {
        self.nodes += 1;
        self.with_frame(|tree, frame| {
            frame.values.clear();
            tree.model.evaluate(
                &mut tree.memory.scratch,
                tree.contexts[side],
                slice::from_ref(state),
                &mut frame.values,
            );
            frame.values[0]
        })
    }

    /// Replaces `values` with the static value of each choice for the player who makes it.
    fn evaluate_choices(
        &mut self,
        state: &G::State,
        side: usize,
        choices: &[G::State],
        values: &mut Vec<M::Value>,
    ) {
        values.clear();
        self.nodes += choices.len() as u64;
        let game = self.game;
        for batch in choices.chunk_by(|a, b| game.keeps_turn(state, a) == game.keeps_turn(state, b))
        {
            let (next, done) = (self.side_after(state, side, &batch[0]), values.len());
            self.model
                .evaluate(&mut self.memory.scratch, self.contexts[next], batch, values);
            for value in &mut values[done..] {
                *value = self
                    .model
                    .back_up(self.contexts[next], *value, next != side);
            }
        }
    }

    pub fn static_choices(&mut self, state: &G::State, choices: &[G::State]) -> Vec<M::Value> {
        let mut values = Vec::with_capacity(choices.len());
        self.evaluate_choices(state, 0, choices, &mut values);
        values
    }

    pub fn generate(&mut self, state: &G::State, roll: &G::Roll, choices: &mut Vec<G::State>) {
        choices.clear();
        self.game.choices(state, roll, choices);
        assert!(
            !choices.is_empty(),
            "Game::choices must give at least one state"
        );
        if matches!(self.selection, Selection::Greedy | Selection::Filtered(_)) {
            self.model.screen(&mut self.memory.scratch, state, choices);
        }
    }

    /// The index of the first of the best values.
    fn best(&self, side: usize, values: &[M::Value]) -> usize {
        let ranks = values
            .iter()
            .map(|value| self.model.rank(self.contexts[side], value))
            .enumerate();
        ranks
            .fold((0, f64::NEG_INFINITY), |best, next| {
                if next.1 > best.1 { next } else { best }
            })
            .0
    }

    pub fn visit_best_choice<R>(
        &mut self,
        state: &G::State,
        roll: &G::Roll,
        visit: impl FnOnce(&G::State, M::Value) -> R,
    ) -> R {
        self.with_frame(|tree, frame| {
            tree.generate(state, roll, &mut frame.choices);
            tree.evaluate_choices(state, 0, &frame.choices, &mut frame.values);
            let best = tree.best(0, &frame.values);
            visit(&frame.choices[best], frame.values[best])
        })
    }

    /// The value of having made `roll` in `state`, which is being searched to `depth`.
    pub fn roll_value(
        &mut self,
        state: &G::State,
        side: usize,
        roll: &G::Roll,
        depth: u32,
    ) -> Option<M::Value> {
        self.may_go_on()?;
        if let (Selection::Star1 | Selection::Star2, Some(bounds)) =
            (self.selection, self.model.bounds())
        {
            let (node, limit) = (
                super::star::Node {
                    state,
                    side,
                    depth,
                    limit: bounds.limit,
                },
                f64::INFINITY,
            );
            return self
                .star_choice(&node, roll, (-limit, limit), usize::MAX)
                .map(bounds.value);
        }
        self.with_frame(|tree, frame| {
            tree.generate(state, roll, &mut frame.choices);
            if depth == 1 {
                tree.evaluate_choices(state, side, &frame.choices, &mut frame.values);
            } else {
                tree.select(state, side, frame);
                frame.values.clear();
                for &(_, index) in &frame.order {
                    let choice = &frame.choices[index];
                    let next = tree.side_after(state, side, choice);
                    let value = tree.value(choice, next, depth - 1)?;
                    frame
                        .values
                        .push(tree.model.back_up(tree.contexts[next], value, next != side));
                }
            }
            Some(frame.values[tree.best(side, &frame.values)])
        })
    }

    /// Leaves the indices of the choices to search in the frame's `order`.
    fn select(&mut self, state: &G::State, side: usize, frame: &mut Frame<G::State, M::Value>) {
        frame.order.clear();
        frame
            .order
            .extend((0..frame.choices.len()).map(|index| (0.0, index)));
        if frame.choices.len() == 1 || self.selection == Selection::FullWidth {
            return;
        }
        self.evaluate_choices(state, side, &frame.choices, &mut frame.values);
        for (entry, value) in frame.order.iter_mut().zip(&frame.values) {
            entry.0 = self.model.rank(self.contexts[side], value);
        }
        frame
            .order
            .sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        frame.order.truncate(match self.selection {
            Selection::Filtered(filter) => filter.passing(frame.order.iter().map(|entry| entry.0)),
            _ => 1,
        });
    }

    fn value(&mut self, state: &G::State, side: usize, depth: u32) -> Option<M::Value> {
        if self.is_known(state, side) {
            return Some(self.static_value(state, side));
        }
        let (game, context, nodes_before) = (self.game, self.contexts[side], self.nodes);
        let key = (game.key(state), self.model.context_key(context), depth);
        if let Some(cached) = self.cache.get(key) {
            self.nodes = self.nodes.saturating_add(cached.nodes);
            return Some(cached.value);
        }
        let value = self.with_frame(|tree, frame| {
            frame.by_roll.clear();
            for (roll, weight) in game.rolls(state) {
                frame
                    .by_roll
                    .push((tree.roll_value(state, side, roll, depth)?, *weight));
            }
            Some(tree.model.average(context, state, &frame.by_roll))
        })?;
        self.cache.put(
            key,
            Cached {
                value,
                nodes: self.nodes - nodes_before,
            },
        );
        Some(value)
    }
}
