//! Reading a best line out of the proofs.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::question::{Verdict, target_after};
use super::session::Session;
use crate::span::Span;
use crate::{Evaluator, Game, legal_moves, passes_turn};

/// A move and where it leads.
struct Step<G: Game> {
    mv: G::Move,
    position: G::Position,
    turn_passed: bool,
}

/// The order in which to try moves for the line: the greatest first, field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Preference {
    /// Where the distance to the end is known, a winner hurries and a loser delays.
    haste: Option<i32>,
    /// It proved the position's value.
    is_table_move: bool,
    /// It is known to keep the value, so it needs no search.
    is_proved: bool,
    is_sensible: bool,
    /// Among losing moves, the hardest to refute.
    effort: u8,
}

impl<G: Game, E: Evaluator<G>> Session<'_, G, E> {
    /// Up to `most_plies` of best play from `root`, whose value lies in `span`.
    pub fn best_line(&mut self, root: &G::Position, span: Span, most_plies: usize) -> Vec<G::Move> {
        if most_plies == 0 {
            return Vec::new();
        }
        if !span.is_point() {
            return self.table_move(root).into_iter().collect();
        }

        let game = self.knowledge.game;
        let mut line = Vec::new();
        let mut seen = HashSet::from([game.key(root)]);
        let mut reached = None;
        let mut value = span.least;

        while line.len() < most_plies {
            let position = reached.as_ref().unwrap_or(root);
            let Some(step) = self.best_step(position, line.len(), value) else {
                break;
            };
            line.push(step.mv);

            let has_ended = self.knowledge.ending(&step.position).is_some();
            if has_ended || !seen.insert(game.key(&step.position)) {
                break;
            }
            value = Span::point(value).for_mover(step.turn_passed).least;
            reached = Some(step.position);
        }
        line
    }

    fn table_move(&self, position: &G::Position) -> Option<G::Move> {
        let game = self.knowledge.game;
        let entry = self.table.probe(game.key(position))?;

        // Two moves can share an ID, and then the table cannot say which it meant.
        let mut moves = legal_moves(game, position);
        moves.retain(|&mv| entry.move_id == Some(game.move_id(mv)));
        (moves.len() == 1).then(|| moves[0])
    }

    /// A move that keeps `value`, unless there is no move or a limit stops the search for it.
    fn best_step(&mut self, position: &G::Position, ply: usize, value: i32) -> Option<Step<G>> {
        let mut steps = self.steps_in_order(position, value).into_iter();
        steps.find(|step| self.keeps_value(step, ply, value))
    }

    fn steps_in_order(&self, position: &G::Position, value: i32) -> Vec<Step<G>> {
        let game = self.knowledge.game;
        let table_move = self.table_move(position);
        let mut sensible = Vec::new();
        game.sensible_moves(position, &mut sensible);

        let mut steps = Vec::new();
        for mv in legal_moves(game, position) {
            let child = game.play(position, mv);
            steps.push(Step::<G> {
                mv,
                turn_passed: passes_turn(game, position, &child),
                position: child,
            });
        }

        steps.sort_by_cached_key(|step| {
            let entry = self.table.probe(game.key(&step.position));
            let known = self.knowledge.of(&step.position);
            let span = entry.map_or(known, |entry| entry.span.and(known));

            Reverse(Preference {
                haste: self.haste(&step.position, value),
                is_table_move: table_move == Some(step.mv),
                is_proved: span.for_mover(step.turn_passed).least >= value,
                is_sensible: sensible.contains(&step.mv),
                effort: entry.map_or(0, |entry| entry.effort),
            })
        });
        steps
    }

    fn haste(&self, child: &G::Position, value: i32) -> Option<i32> {
        if self.knowledge.ending(child).is_some() {
            // A loser has nothing to gain from ending the game.
            return (value > 0).then_some(0);
        }
        let plies = self.knowledge.game.exact(child)?.plies?;
        Some(-value.signum() * i32::from(plies))
    }

    fn keeps_value(&mut self, step: &Step<G>, ply: usize, value: i32) -> bool {
        let bound = match self.knowledge.ending(&step.position) {
            Some(final_score) => final_score,
            None => {
                let target = target_after(value, step.turn_passed);
                match self.ask(&step.position, target, self.full_reach(ply + 1)) {
                    Verdict::Proved(bound) => bound,
                    Verdict::OutOfDepth(_) | Verdict::Stopped => return false,
                }
            }
        };
        Span::point(bound).for_mover(step.turn_passed).least >= value
    }
}
