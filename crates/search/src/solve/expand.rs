//! Listing a position's children, and putting them in order.
//!
//! A proof reads nearly every child sooner or later, so all are made at once. One that wins
//! outright, or is already in the table, then saves the search of the others.

use std::cmp::Reverse;

use super::question::{Answer, Prover};
use crate::budget::Budget;
use crate::span::Span;
use crate::{Evaluator, Game, passes_turn};

/// Up to this many children are sorted fastest by inserting each in its place.
const FEW_CHILDREN: usize = 64;

pub struct Child<G: Game> {
    pub position: G::Position,
    pub mv: G::Move,
    pub key: u64,
    /// What the game knows of its value, for its own side to move.
    pub known: Span,
    pub turn_passed: bool,
    priority: i32,
}

impl<G: Game, E: Evaluator<G>> Prover<'_, G, E> {
    /// Appends the top frame's children that need a search, best first, or answers its question.
    #[inline(always)]
    pub fn expand(&mut self) -> Option<Answer> {
        if let Some(answer) = self.list_children() {
            return Some(answer);
        }
        let listed = self.children.len() - self.memory.path.top().first_child;
        if listed < 2 || self.children_are_at_depth_limit() {
            return None;
        }

        // Ordering first gives the children's entries time to arrive from memory.
        self.order_children();
        self.answer_from_children_in_table()
    }

    #[inline(always)]
    fn list_children(&mut self) -> Option<Answer> {
        let knowledge = self.knowledge;
        let game = knowledge.game;
        let will_probe = !self.children_are_at_depth_limit();
        let within = self.question.reach.within(self.memory.path.plies());
        let frame = self.memory.path.top();
        let moves = &mut self.memory.moves;
        let root = self.question.root;

        let position = position_of(frame.own, &self.children, root);
        knowledge.moves(position, within, moves);
        if moves.is_empty() {
            return Some(Answer::proved(knowledge.stuck(position)));
        }

        for &mv in moves.iter() {
            let position = position_of(frame.own, &self.children, root);
            let child = game.play(position, mv);
            let turn_passed = passes_turn(game, position, &child);
            let known = knowledge.of(&child, within);

            match known.for_mover(turn_passed).answer(frame.target) {
                Some(score) if score >= frame.target => return Some(reached(game, mv, score)),
                Some(score) => frame.ceiling = frame.ceiling.max(score),
                None => {
                    let key = knowledge.key(&child, within);
                    if will_probe {
                        self.table.prefetch(key);
                    }
                    self.children.push(Child {
                        position: child,
                        mv,
                        key,
                        known,
                        turn_passed,
                        priority: 0,
                    });
                }
            }
        }
        None
    }

    #[inline(always)]
    fn answer_from_children_in_table(&mut self) -> Option<Answer> {
        let frame = self.memory.path.top();

        for child in &self.children[frame.first_child..] {
            if let Some(entry) = self.table.probe(child.key) {
                let score = entry.span.for_mover(child.turn_passed).least;
                if score >= frame.target {
                    return Some(reached(self.knowledge.game, child.mv, score));
                }
            }
        }
        None
    }

    #[inline(always)]
    fn order_children(&mut self) {
        let game = self.knowledge.game;
        let frame = self.memory.path.top();
        let (earlier, children) = self.children.split_at_mut(frame.first_child);

        let position = position_of(frame.own, earlier, self.question.root);
        let table_move = self.table.probe(frame.key).and_then(|entry| entry.move_id);
        let evaluator = &mut self.memory.evaluator;

        let are_few = children.len() <= FEW_CHILDREN;
        for index in 0..children.len() {
            let child = &mut children[index];
            child.priority = if table_move == Some(game.move_id(child.mv)) {
                i32::MAX
            } else {
                let estimate =
                    estimate_for_mover(evaluator, position, child, self.knowledge.budget);
                estimate.saturating_add(game.promise(position, child.mv))
            };
            if are_few {
                insert_last(&mut children[..=index]);
            }
        }
        if !are_few {
            children.sort_by_key(|child| Reverse(child.priority));
        }
    }
}

#[inline(always)]
fn position_of<'a, G: Game>(
    index: Option<usize>,
    children: &'a [Child<G>],
    root: &'a G::Position,
) -> &'a G::Position {
    match index {
        Some(index) => &children[index].position,
        None => root,
    }
}

#[inline(always)]
fn reached<G: Game>(game: &G, mv: G::Move, score: i32) -> Answer {
    Answer {
        move_id: Some(game.move_id(mv)),
        ..Answer::proved(score)
    }
}

#[inline(always)]
fn estimate_for_mover<G: Game>(
    evaluator: &mut impl Evaluator<G>,
    position: &G::Position,
    child: &Child<G>,
    budget: &Budget,
) -> i32 {
    evaluator.push(position, Some(child.mv), &child.position);
    let estimate = evaluator
        .try_evaluate(&child.position)
        .unwrap_or_else(|error| {
            budget.fail(error);
            0
        });
    evaluator.pop();

    if child.turn_passed {
        estimate.saturating_neg()
    } else {
        estimate
    }
}

/// Moves the last child up to its place among the others, which are in order. Equals keep the
/// game's own order.
#[inline(always)]
fn insert_last<G: Game>(children: &mut [Child<G>]) {
    let mut index = children.len() - 1;
    while index > 0 && children[index - 1].priority < children[index].priority {
        children.swap(index - 1, index);
        index -= 1;
    }
}
