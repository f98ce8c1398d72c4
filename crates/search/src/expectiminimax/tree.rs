//! One thread's state, and the steps that every selection shares: listing and valuing choices.
//!
//! Below the root, `None` means that a limit or a fault has ended the search.

use std::slice;

use super::cache::{Cache, Key};
use super::{Game, Model, Selection};
use crate::budget::Budget;
use crate::dice::{check_rolls, no_move_after_roll};
use crate::{Error, List};

/// The root's player. The other side is 1.
pub const ROOT_SIDE: usize = 0;

/// A state, with whose turn it is and how many rolls ahead to look.
pub struct Node<'a, S> {
    pub state: &'a S,
    pub side: usize,
    pub depth: u32,
}

impl<S> Clone for Node<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Node<'_, S> {}

impl<'a, S> Node<'a, S> {
    pub fn root(state: &'a S, depth: u32) -> Self {
        Node {
            state,
            side: ROOT_SIDE,
            depth,
        }
    }
}

/// Which of the model's screens a roll's choices go through.
#[derive(Clone, Copy)]
pub enum Screen {
    Usual,
    Leaves,
}

/// A value, and whether it rests on endings and exact values alone.
#[derive(Clone, Copy)]
pub struct Found<V> {
    pub value: V,
    pub proved: bool,
}

/// A choice's place in its list, and how good it looks.
pub struct Ranked {
    pub index: usize,
    pub rank: f64,
}

/// The buffers of one level of the tree. They are taken from a stack and put back, so they stop
/// allocating.
pub struct Frame<S, V> {
    pub choices: Vec<S>,
    pub values: Vec<V>,
    pub order: Vec<Ranked>,
    /// Each roll's value with its weight.
    pub by_roll: Vec<(V, f64)>,
    /// The least that each roll is worth.
    pub floors: Vec<f64>,
}

impl<S, V> Default for Frame<S, V> {
    fn default() -> Self {
        Frame {
            choices: Vec::new(),
            values: Vec::new(),
            order: Vec::new(),
            by_roll: Vec::new(),
            floors: Vec::new(),
        }
    }
}

/// What a thread keeps between searches. The alignment keeps two threads' memories off one cache
/// line.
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

/// What all threads of a search share.
pub struct Shared<'a, G: Game, M: Model<G>> {
    pub game: &'a G,
    pub model: &'a M,
    /// By side.
    pub contexts: [&'a M::Context; 2],
    pub selection: Selection,
    pub counts_cached_nodes: bool,
    pub cache: &'a Cache<M::Value>,
    pub budget: &'a Budget<'a>,
}

impl<G: Game, M: Model<G>> Shared<'_, G, M> {
    /// Whether searching the state could only make its static value worse.
    pub fn is_known(&self, state: &G::State, side: usize) -> bool {
        self.game.is_over(state) || self.model.is_exact(self.contexts[side], state)
    }

    pub fn rank(&self, side: usize, value: &M::Value) -> f64 {
        self.model.rank(self.contexts[side], value)
    }

    /// Whether no value is better for `side`, so that the other choices do not matter.
    pub fn is_ideal(&self, side: usize, value: &M::Value) -> bool {
        let bounds = self.model.bounds();
        bounds.is_some_and(|bounds| self.rank(side, value) >= bounds.limit)
    }

    pub fn side_after(&self, node: Node<G::State>, choice: &G::State) -> usize {
        if self.game.keeps_turn(node.state, choice) {
            node.side
        } else {
            1 - node.side
        }
    }

    /// The node of one of `node`'s choices, one roll nearer the depth limit.
    pub fn child<'c>(&self, node: Node<G::State>, choice: &'c G::State) -> Node<'c, G::State> {
        Node {
            state: choice,
            side: self.side_after(node, choice),
            depth: node.depth - 1,
        }
    }

    /// The value for `chooser` of a state with `side` to roll.
    pub fn back_up(&self, value: M::Value, side: usize, chooser: usize) -> M::Value {
        self.model
            .back_up(self.contexts[side], value, side != chooser)
    }

    pub fn key(&self, node: Node<G::State>) -> Key {
        Key {
            state: self.game.key(node.state),
            context: self.model.context_key(self.contexts[node.side]),
            depth: node.depth,
        }
    }

    /// Fills `rolls`, which is empty, with those of `state`.
    pub fn rolls(&self, state: &G::State, rolls: &mut List<(G::Roll, f64)>) -> Option<()> {
        self.game.rolls(state, rolls);
        self.or_fail(check_rolls(rolls))
    }

    /// An error ends the search on every thread.
    pub fn or_fail(&self, result: Result<(), Error>) -> Option<()> {
        result.map_err(|error| self.budget.fail(error)).ok()
    }

    /// Ends the search if the game has failed.
    pub fn check_game(&self) {
        if let Some(error) = self.game.failure() {
            self.budget.fail(error);
        }
    }
}

pub struct Tree<'a, G: Game, M: Model<G>> {
    pub shared: &'a Shared<'a, G, M>,
    memory: &'a mut Memory<G, M>,
    /// The nodes of the subtree that will go into the cache next.
    pub subtree_nodes: u64,
    /// Not yet added to the shared count.
    unsettled_nodes: u64,
    steps_until_check: u64,
}

impl<'a, G: Game, M: Model<G>> Tree<'a, G, M> {
    pub fn new(shared: &'a Shared<'a, G, M>, memory: &'a mut Memory<G, M>) -> Self {
        Tree {
            shared,
            memory,
            subtree_nodes: 0,
            unsettled_nodes: 0,
            steps_until_check: shared.budget.nodes_until_check(),
        }
    }

    /// Counts `nodes`, which took `steps` of real work.
    pub fn count(&mut self, nodes: u64, steps: u64) {
        self.subtree_nodes = self.subtree_nodes.saturating_add(nodes);
        self.unsettled_nodes = self.unsettled_nodes.saturating_add(nodes);
        self.steps_until_check = self.steps_until_check.saturating_sub(steps);
    }

    /// Adds this thread's nodes to the shared count, and says whether the search may go on.
    pub fn settle_nodes(&mut self) -> bool {
        let nodes = std::mem::take(&mut self.unsettled_nodes);
        self.memory.nodes = self.memory.nodes.saturating_add(nodes);

        self.shared.check_game();
        self.shared.budget.spend(nodes)
    }

    pub fn may_go_on(&mut self) -> Option<()> {
        if self.steps_until_check > 0 {
            return Some(());
        }

        let may_go_on = self.settle_nodes();
        self.steps_until_check = self.shared.budget.nodes_until_check();
        may_go_on.then_some(())
    }

    pub fn with_frame<R>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut Frame<G::State, M::Value>) -> R,
    ) -> R {
        let mut frame = self.memory.frames.pop().unwrap_or_default();
        let result = work(self, &mut frame);
        self.memory.frames.push(frame);
        result
    }

    pub fn static_value(&mut self, node: Node<G::State>) -> Option<M::Value> {
        self.count(1, 1);
        self.with_frame(|tree, frame| {
            frame.values.clear();
            let evaluated = tree.shared.model.evaluate(
                &mut tree.memory.scratch,
                tree.shared.contexts[node.side],
                slice::from_ref(node.state),
                &mut frame.values,
            );
            tree.shared.or_fail(evaluated)?;
            Some(frame.values[0])
        })
    }

    /// Replaces `values` with the static value of each choice for the player who makes it.
    pub fn evaluate_choices(
        &mut self,
        node: Node<G::State>,
        choices: &[G::State],
        values: &mut Vec<M::Value>,
    ) -> Option<()> {
        let shared = self.shared;
        values.clear();
        self.count(choices.len() as u64, choices.len() as u64);

        // A batch has one context, so it ends where the side to roll changes.
        let side_after = |choice: &G::State| shared.side_after(node, choice);
        for batch in choices.chunk_by(|a, b| side_after(a) == side_after(b)) {
            let side = side_after(&batch[0]);
            let first = values.len();
            let scratch = &mut self.memory.scratch;
            let context = shared.contexts[side];
            shared.or_fail(shared.model.evaluate(scratch, context, batch, values))?;

            for value in &mut values[first..] {
                *value = shared.back_up(*value, side, node.side);
            }
        }
        Some(())
    }

    /// Replaces `choices` with those after `roll` that pass the screen, and says whether all did.
    pub fn generate(
        &mut self,
        state: &G::State,
        roll: &G::Roll,
        screen: Screen,
        choices: &mut Vec<G::State>,
    ) -> Option<bool> {
        let shared = self.shared;
        choices.clear();
        shared.game.choices(state, roll, choices);
        if choices.is_empty() {
            shared.budget.fail(no_move_after_roll());
            return None;
        }

        let generated = choices.len();
        if matches!(shared.selection, Selection::Greedy | Selection::Filtered(_)) {
            let scratch = &mut self.memory.scratch;
            shared.or_fail(match screen {
                Screen::Usual => shared.model.screen(scratch, state, choices),
                Screen::Leaves => shared.model.screen_leaves(scratch, state, choices),
            })?;
        }
        Some(choices.len() == generated)
    }

    /// Fills the frame's `order` with its choices as they come.
    pub fn keep_order(frame: &mut Frame<G::State, M::Value>) {
        let unranked = (0..frame.choices.len()).map(|index| Ranked { index, rank: 0.0 });
        frame.order.clear();
        frame.order.extend(unranked);
    }

    /// Fills the frame's `order` with its choices, the statically best first.
    pub fn order_by_value(
        &mut self,
        node: Node<G::State>,
        frame: &mut Frame<G::State, M::Value>,
    ) -> Option<()> {
        Self::keep_order(frame);
        if frame.choices.len() == 1 {
            return Some(());
        }

        self.evaluate_choices(node, &frame.choices, &mut frame.values)?;
        for (ranked, value) in frame.order.iter_mut().zip(&frame.values) {
            ranked.rank = self.shared.rank(node.side, value);
        }
        frame
            .order
            .sort_unstable_by(|a, b| b.rank.total_cmp(&a.rank).then(a.index.cmp(&b.index)));
        Some(())
    }

    /// The index of the first of the best values.
    pub fn best(&self, side: usize, values: &[M::Value]) -> usize {
        let mut best = Ranked {
            index: 0,
            rank: f64::NEG_INFINITY,
        };
        for (index, value) in values.iter().enumerate() {
            let rank = self.shared.rank(side, value);
            if rank > best.rank {
                best = Ranked { index, rank };
            }
        }
        best.index
    }

    pub fn visit_best_choice<R>(
        &mut self,
        state: &G::State,
        roll: &G::Roll,
        visit: impl FnOnce(&G::State, M::Value) -> R,
    ) -> Option<R> {
        self.with_frame(|tree, frame| {
            tree.generate(state, roll, Screen::Usual, &mut frame.choices)?;
            tree.evaluate_choices(Node::root(state, 1), &frame.choices, &mut frame.values)?;

            let best = tree.best(ROOT_SIDE, &frame.values);
            Some(visit(&frame.choices[best], frame.values[best]))
        })
    }
}
