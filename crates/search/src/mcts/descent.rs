//! A simulation's way down the tree, and its value's way back up.

use std::sync::atomic::Ordering::Relaxed;

use super::node::{Action, Children, Edge, Policy};
use super::policy::{Chooser, most_overdue_roll};
use super::tree::ROOT;
use super::worker::Worker;
use crate::Error;
use crate::game::{for_mover, players_differ};
use crate::rules::{Known, Rules};
use crate::span::Span;

/// The tree grows no deeper, so that a long forced line cannot make each simulation slow.
const MAX_STEPS: usize = 2000;

/// A place in the game: a position, and in a game with dice the roll once it is made.
pub struct Spot<R: Rules> {
    pub position: R::Position,
    pub roll: Option<R::Roll>,
    /// The side to move is the one at the root.
    pub is_roots_turn: bool,
}

impl<R: Rules> Spot<R> {
    #[inline(always)]
    pub fn new(position: &R::Position, roll: Option<R::Roll>) -> Self {
        Spot {
            position: position.clone(),
            roll,
            is_roots_turn: true,
        }
    }

    #[inline(always)]
    pub fn awaits_roll(&self) -> bool {
        R::HAS_DICE && self.roll.is_none()
    }

    #[inline(always)]
    pub fn play(&mut self, rules: &R, mv: R::Move) {
        let child = rules.play(&self.position, mv);
        self.is_roots_turn ^= players_differ(rules.player(&self.position), rules.player(&child));
        self.position = child;
        self.roll = None;
    }

    #[inline(always)]
    pub fn follow(&mut self, rules: &R, action: Action<R::Move, R::Roll>) {
        match action {
            Action::Move(mv) => self.play(rules, mv),
            Action::Roll(roll) => self.roll = Some(roll),
        }
    }

    /// Turns a value for the side to move into one for the root's side.
    #[inline(always)]
    pub fn for_root(&self, value: f64) -> f64 {
        if self.is_roots_turn { value } else { -value }
    }
}

/// A node on a simulation's path.
#[derive(Clone, Copy)]
pub struct Step {
    pub node: usize,
    key: u64,
    /// The node's chooser is not its own side to move.
    turn_passed: bool,
    /// What its side to move is sure of, if that is more than the move being tried has averaged.
    /// The trial then says nothing about the node.
    fallback: Option<f64>,
}

/// One simulation's path, from the root to where it left the tree.
#[derive(Default)]
pub struct Path {
    pub steps: Vec<Step>,
    /// The loss that stands in for its value meanwhile, to send other simulations elsewhere.
    virtual_loss: f64,
}

impl Path {
    #[inline(always)]
    pub fn last(&self) -> Step {
        self.steps[self.steps.len() - 1]
    }
}

impl<R: Rules, E> Worker<'_, R, E> {
    /// Walks from the root to a node that is proved or has no children, and leaves `spot` there.
    #[inline(always)]
    pub fn descend(&mut self, spot: &mut Spot<R>, path: &mut Path) -> Result<(), Error> {
        let shared = self.shared;
        path.steps.clear();
        path.virtual_loss = if shared.is_crowded {
            self.memory.scale.size()
        } else {
            0.0
        };

        let mut index = ROOT;
        let mut turn_passed = false;
        loop {
            let node = shared.tree.node(index);
            self.ledger.add(shared.tree, index, 1, -path.virtual_loss);
            let mut step = Step {
                node: index,
                key: shared.rules.key(&spot.position),
                turn_passed,
                fallback: None,
            };

            if node.is_ripe() && path.steps.len() < MAX_STEPS && !shared.tree.is_full() {
                self.expand_evenly(index, spot)?;
            }
            let next = node
                .children()
                .and_then(|children| self.choose(&mut step, children));
            path.steps.push(step);
            let Some(next) = next else {
                return Ok(());
            };

            let was_roots_turn = spot.is_roots_turn;
            spot.follow(shared.rules, shared.tree.node(next).edge().action);
            turn_passed = spot.is_roots_turn != was_roots_turn;
            index = next;
        }
    }

    /// The child to go to, unless the node's value is proved.
    #[inline(always)]
    fn choose(&self, step: &mut Step, children: Children) -> Option<usize> {
        let shared = self.shared;
        let node = shared.tree.node(step.node);
        let span = node.span().for_mover(step.turn_passed);
        if span.is_point() {
            return None;
        }

        let nodes = shared.tree.nodes_of(children);
        let chooser = || Chooser {
            visits: node.visits(),
            mean: for_mover(node.mean().unwrap_or(0.0), step.turn_passed),
            floor: span.least,
            scale: self.memory.scale.size(),
            exploration: shared.options.exploration,
        };
        let offset = match children.policy {
            Policy::Chance => {
                return Some(children.first + most_overdue_roll(node.visits(), nodes)?);
            }
            Policy::Uct => chooser().uct(nodes)?,
            Policy::Puct => chooser().puct(nodes)?,
        };

        if span.least > -shared.rules.max_score() {
            let floor = shared.options.objective.worth(span.least.into());
            let is_worse = nodes[offset].mean().is_none_or(|mean| mean < floor);
            step.fallback = is_worse.then_some(floor);
        }
        Some(children.first + offset)
    }

    /// Gives a node its rolls, or its moves with no priors.
    pub fn expand_evenly(&mut self, index: usize, spot: &Spot<R>) -> Result<(), Error> {
        let shared = self.shared;

        if spot.awaits_roll() {
            shared.rules.rolls(&spot.position, &mut self.rolls)?;
            let total: f64 = self.rolls.iter().map(|(_, weight)| weight).sum();
            let edges = self.rolls.iter().map(|&(roll, weight)| Edge {
                action: Action::Roll(roll),
                share: (weight / total) as f32,
            });
            shared.tree.expand(index, Policy::Chance, edges);
            return Ok(());
        }

        // UCT tries each move once, in order, and the game's order is no reason to prefer one.
        let moves = shared
            .rules
            .moves(&spot.position, spot.roll, &mut self.buffer);
        self.shuffled.clear();
        self.shuffled.extend_from_slice(moves);
        for last in 1..self.shuffled.len() {
            let other = self.memory.rng.u32(..=last as u32);
            self.shuffled.swap(last, other as usize);
        }

        let share = 1.0 / moves.len() as f32;
        let edges = self.shuffled.iter().map(|&mv| Edge {
            action: Action::Move(mv),
            share,
        });
        shared.tree.expand(index, Policy::Uct, edges);
        Ok(())
    }

    /// The final score at the end of the path, for the side to move there, if it is known without
    /// an evaluation. What is proved goes up the path.
    #[inline(always)]
    pub fn settle(&mut self, spot: &Spot<R>, path: &Path) -> Option<f64> {
        let shared = self.shared;
        let last = path.last();
        let node = shared.tree.node(last.node);

        let proved = node.span().for_mover(last.turn_passed);
        let span = if proved.is_point() {
            proved
        } else if let Some(children) = node.children() {
            proved.and(shared.tree.span_of(children))
        } else if self.repeats(spot, path) {
            shared.tree.has_repetitions.store(true, Relaxed);
            if last.key == path.steps[0].key {
                shared.tree.root_recurs.store(true, Relaxed);
            }
            Span::point(0)
        } else {
            match shared.known(spot) {
                Known::Within(span) => span,
                Known::Exact(exact) => Span::point(exact.value),
                Known::Expected(value) => return Some(value),
            }
        };

        self.prove(path, span);
        span.is_point().then_some(span.least.into())
    }

    /// Whether the path has come back to a position, which either side could then repeat for ever.
    #[inline(always)]
    fn repeats(&self, spot: &Spot<R>, path: &Path) -> bool {
        let key = path.last().key;
        let reach = self.shared.rules.reversible_plies(&spot.position);
        let mut earlier = path.steps.iter().rev().skip(1).take(reach);

        // Where a key leaves out the side to move, the two sides are alike, and it is still a draw.
        earlier.any(|step| step.key == key)
    }

    /// Records what is proved for the side to move at the end of the path, and what follows.
    #[inline(always)]
    pub fn prove(&self, path: &Path, mut span: Span) {
        let tree = self.shared.tree;
        let mut steps = path.steps.iter().rev().peekable();

        while let Some(step) = steps.next() {
            let is_news = tree
                .node(step.node)
                .narrow(span.for_mover(step.turn_passed));
            let siblings = steps
                .peek()
                .and_then(|parent| tree.node(parent.node).children());
            match siblings {
                Some(siblings) if is_news => span = tree.span_of(siblings),
                _ => return,
            }
        }
    }

    /// Replaces the path's virtual loss with `value`, which is for the side to move at its end.
    #[inline(always)]
    pub fn back_up(&mut self, path: &Path, mut value: f64) {
        let shared = self.shared;

        // Only new nodes count, or a favourite's small results would hide the larger ones
        // elsewhere.
        if shared.rules.max_score() > 1 && shared.tree.node(path.last().node).visits() == 1 {
            self.memory.scale.note(value);
        }

        for step in path.steps.iter().rev() {
            value = for_mover(step.fallback.unwrap_or(value), step.turn_passed);
            let change = value + path.virtual_loss;
            self.ledger.add(shared.tree, step.node, 0, change);
        }
        self.ledger.count_simulation(shared.tree);
    }

    /// Takes back a descent.
    pub fn abandon(&mut self, path: &Path) {
        let tree = self.shared.tree;
        for step in &path.steps {
            self.ledger.add(tree, step.node, -1, path.virtual_loss);
        }
    }
}
