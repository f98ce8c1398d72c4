//! Reading a best line out of the proofs.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::conversion::{Conversion, Win};
use super::narrowing::Proof;
use super::question::{Reach, Verdict, target_after};
use super::session::Session;
use crate::span::Span;
use crate::{Evaluator, Game, legal_moves, passes_turn};

/// A move and where it leads.
pub struct Step<G: Game> {
    pub mv: G::Move,
    position: G::Position,
    turn_passed: bool,
}

impl<G: Game> Step<G> {
    pub fn new(game: &G, position: &G::Position, mv: G::Move) -> Self {
        let child = game.play(position, mv);
        Step {
            mv,
            turn_passed: passes_turn(game, position, &child),
            position: child,
        }
    }
}

/// The order in which to try moves for the line: the greatest first, field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Preference {
    /// Where the distance to the end is known, a winner hurries and a loser delays.
    haste: Option<i64>,
    /// It proved the position's value.
    is_table_move: bool,
    /// It is known to keep the value, so it needs no search.
    is_proved: bool,
    is_sensible: bool,
    /// Among losing moves, the hardest to refute.
    effort: u8,
}

/// The legal move with this ID, unless two share it.
pub fn move_with_id<G: Game>(game: &G, position: &G::Position, id: Option<u16>) -> Option<G::Move> {
    let id = id?;
    let mut moves = legal_moves(game, position);
    moves.retain(|&mv| game.move_id(mv) == id);
    (moves.len() == 1).then(|| moves[0])
}

impl<G: Game, E: Evaluator<G>> Session<'_, G, E> {
    /// Up to `most_plies` of best play, if the value is proved and no limit stops the search for
    /// the first move.
    pub fn proved_line(
        &mut self,
        root: &G::Position,
        proof: &Proof,
        most_plies: usize,
    ) -> Option<Vec<G::Move>> {
        if !proof.span.is_point() {
            return None;
        }
        if most_plies == 0 {
            return Some(Vec::new());
        }

        let score = proof.span.least;
        let shown = move_with_id(self.knowledge.game, root, proof.move_id);
        let reach = self.reach_after(proof, 0, score);
        let mv = self.best_step(root, score, shown, reach)?.mv;
        if score <= 0 {
            return Some(self.best_line(root, mv, proof, most_plies));
        }

        let win = Win {
            root,
            mv,
            score,
            nodes: self.knowledge.budget.nodes(),
            has_met_cycle: self.table.has_cycles(),
        };
        match self.convert(&win) {
            Conversion::Unchanged => Some(self.best_line(root, mv, proof, most_plies)),
            Conversion::Quickest { mut line, .. } if line.len() > 1 => {
                line.truncate(most_plies);
                Some(line)
            }
            Conversion::Quickest { line, value } => {
                let win_within = value.plies.map(|plies| plies as usize);
                let quickest = Proof {
                    win_within,
                    ..*proof
                };
                Some(self.best_line(root, line[0], &quickest, most_plies))
            }
            Conversion::Unfinished => None,
        }
    }

    /// `first`, and then up to `most_plies` in all of best play.
    fn best_line(
        &mut self,
        root: &G::Position,
        first: G::Move,
        proof: &Proof,
        most_plies: usize,
    ) -> Vec<G::Move> {
        let knowledge = self.knowledge;
        let mut line = vec![first];
        let mut seen = HashSet::from([knowledge.key(root, None)]);
        let mut step = Step::new(knowledge.game, root, first);
        let mut value = proof.span.least;

        while line.len() < most_plies
            && knowledge.ending(&step.position).is_none()
            && seen.insert(knowledge.key(&step.position, None))
        {
            value = Span::point(value).for_mover(step.turn_passed).least;
            let reach = self.reach_after(proof, line.len(), value);
            let Some(next) = self.best_step(&step.position, value, None, reach) else {
                break;
            };
            line.push(next.mv);
            step = next;
        }
        line
    }

    /// How far to look from a position of the line, which is worth `value` to its side to move.
    fn reach_after(&self, proof: &Proof, ply: usize, value: i32) -> Reach {
        let plies = if value > 0 {
            proof.win_within
        } else {
            self.full_reach().plies
        };
        Reach::strict(plies.map(|plies| plies.saturating_sub(ply)))
    }

    /// A move that keeps `value`, as `shown` is known to.
    fn best_step(
        &mut self,
        position: &G::Position,
        value: i32,
        shown: Option<G::Move>,
        reach: Reach,
    ) -> Option<Step<G>> {
        let below = match reach.plies {
            Some(plies) => Reach::strict(Some(plies.checked_sub(1)?)),
            None => reach,
        };

        let stored = self
            .table
            .probe(self.knowledge.key(position, reach.within(0)));
        let stored_move = || move_with_id(self.knowledge.game, position, stored?.move_id);
        let steps = self.steps_in_order(position, value, shown.or_else(stored_move), below);

        let mut steps = steps.into_iter();
        steps.find(|step| Some(step.mv) == shown || self.keeps_value(step, value, below))
    }

    fn steps_in_order(
        &self,
        position: &G::Position,
        value: i32,
        table_move: Option<G::Move>,
        below: Reach,
    ) -> Vec<Step<G>> {
        let knowledge = self.knowledge;
        let mut sensible = Vec::new();
        knowledge.game.sensible_moves(position, &mut sensible);
        let sensible: HashSet<_> = sensible.into_iter().collect();

        let moves = legal_moves(knowledge.game, position).into_iter();
        let mut steps: Vec<_> = moves
            .map(|mv| Step::new(knowledge.game, position, mv))
            .collect();

        steps.sort_by_cached_key(|step| {
            let within = below.within(0);
            let entry = self.table.probe(knowledge.key(&step.position, within));
            let known = knowledge.of(&step.position, within);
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

    fn haste(&self, child: &G::Position, value: i32) -> Option<i64> {
        if self.knowledge.ending(child).is_some() {
            // A loser has nothing to gain from ending the game.
            return (value > 0).then_some(0);
        }
        let plies = self.knowledge.game.exact(child)?.plies?;
        Some(i64::from(-value.signum()) * i64::from(plies))
    }

    pub fn keeps_value(&mut self, step: &Step<G>, value: i32, reach: Reach) -> bool {
        let bound = match self.knowledge.ending(&step.position) {
            Some(final_score) => final_score,
            None => match self.ask(&step.position, target_after(value, step.turn_passed), reach) {
                Verdict::Proved(answer) => answer.bound,
                Verdict::OutOfDepth(_) | Verdict::Stopped => return false,
            },
        };
        Span::point(bound).for_mover(step.turn_passed).least >= value
    }
}
