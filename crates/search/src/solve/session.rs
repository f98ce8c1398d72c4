//! One call of the solver: asks questions, on all threads.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use super::knowledge::Knowledge;
use super::question::{Answer, Memory, Prover, Question, Reach, Verdict};
use super::table::Table;
use crate::budget::EndOnDrop;
use crate::{Evaluator, Game, final_value};

pub struct Session<'a, G: Game, E> {
    pub knowledge: Knowledge<'a, G>,
    pub table: &'a mut Table,
    pub threads: &'a mut [Memory<G, E>],
}

impl<G: Game, E: Evaluator<G>> Session<'_, G, E> {
    /// Can the side to move in `position` score at least `target`?
    pub fn ask(&mut self, position: &G::Position, target: i32, reach: Reach) -> Verdict {
        let knowledge = self.knowledge;
        knowledge.budget.poll(knowledge.game.failure());
        if knowledge.budget.check_fault().is_err() {
            return Verdict::Stopped;
        }

        let within = reach.within(0);
        let known = knowledge.of_unfinished(position, within);

        let stored = self.table.probe(knowledge.key(position, within));
        let span = stored.map_or(known, |entry| entry.span.and(known));
        if let Some(bound) = span.answer(target) {
            let shown = stored.filter(|entry| entry.span.least >= bound);
            return Verdict::Proved(Answer {
                move_id: shown.and_then(|entry| entry.move_id),
                ..Answer::proved(bound)
            });
        }

        if within == Some(0) {
            return match final_value(knowledge.game, position) {
                Some(score) => Verdict::Proved(Answer::proved(score)),
                None => Verdict::OutOfDepth(Answer::assumption(target).bound),
            };
        }

        let budget = self.knowledge.budget;
        loop {
            let nodes_before = budget.nodes();
            let table_full_at = nodes_before.saturating_add(self.table.room());
            let last_node = reach.last_node.min(table_full_at);

            let verdict = self.search(position, target, Reach { last_node, ..reach });
            self.table.make_room_after(budget.nodes() - nodes_before);

            // After a pause for the table to grow, its proofs lead straight back to where it was.
            let may_resume = budget.nodes() < reach.last_node && budget.is_within_limits();
            if !(matches!(verdict, Verdict::Stopped) && may_resume) {
                return verdict;
            }
        }
    }

    fn search(&mut self, position: &G::Position, target: i32, reach: Reach) -> Verdict {
        let question = Question {
            knowledge: self.knowledge,
            table: self.table,
            root: position,
            target,
            reach,
            is_shared: self.threads.len() > 1,
            answered: AtomicBool::new(false),
        };
        match &mut *self.threads {
            [memory] => Prover::new(&question, memory).run(),
            memories => race(&question, memories),
        }
    }
}

/// All threads search from the root, sharing the table, and the first answer ends the others.
fn race<'a, G: Game, E: Evaluator<G>>(
    question: &'a Question<'a, G>,
    memories: &'a mut [Memory<G, E>],
) -> Verdict {
    let first = OnceLock::new();
    let run = |memory: &'a mut Memory<G, E>| {
        let _ends_the_others = EndOnDrop(&question.answered);
        let verdict = Prover::new(question, memory).run();
        if !matches!(verdict, Verdict::Stopped) {
            first.get_or_init(|| verdict);
        }
    };

    let (own, others) = memories.split_at_mut(1);
    std::thread::scope(|scope| {
        for memory in others {
            // If the system refuses a thread, the search is only slower.
            let _ = std::thread::Builder::new().spawn_scoped(scope, || run(memory));
        }
        run(&mut own[0]);
    });
    first.into_inner().unwrap_or(Verdict::Stopped)
}
