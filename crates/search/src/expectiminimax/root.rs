//! Iterative deepening at the root, where the work is shared among threads.

use std::sync::{Mutex, PoisonError};

use super::thread_pool::{CALLER, ThreadPool};
use super::tree::{Found, Memory, Node, ROOT_SIDE, Shared, Tree};
use super::{Candidate, Filter, Game, Model, Ranking, Report};
use crate::List;

/// Each depth takes many times as long as the last, so on a game clock none is begun after this
/// share of the move's time.
const URGENCY: f64 = 0.3;

/// One call of a searcher. A fault before the first report leaves no result.
pub struct Root<'a, G: Game, M: Model<G>> {
    pub shared: Shared<'a, G, M>,
    pub pool: &'a ThreadPool,
    pub memories: &'a [Mutex<Memory<G, M>>],
}

/// The choices to rank, and which of them to search deeper.
pub struct RootChoices<'a, S> {
    pub state: &'a S,
    pub choices: &'a [S],
    pub filters: &'a [Filter],
    /// The search ends when fewer choices than this pass the filters.
    pub least_alive: usize,
}

/// One roll at one node.
struct Task<'a, G: Game> {
    node: Node<'a, G::State>,
    roll: &'a G::Roll,
}

impl<G: Game, M: Model<G>> Root<'_, G, M> {
    pub fn with_tree<R>(&self, thread: usize, work: impl FnOnce(&mut Tree<G, M>) -> R) -> R {
        let memory = self.memories[thread].lock();
        let mut memory = memory.unwrap_or_else(PoisonError::into_inner);

        let mut tree = Tree::new(&self.shared, &mut memory);
        let result = work(&mut tree);
        tree.settle_nodes();
        result
    }

    pub fn value(
        &self,
        state: &G::State,
        progress: &mut dyn FnMut(&Report<M::Value>),
    ) -> Option<Report<M::Value>> {
        let is_known = self.shared.is_known(state, ROOT_SIDE);
        let value = self.with_tree(CALLER, |tree| tree.static_value(Node::root(state, 0)))?;
        let mut report = self.report(value, 0, is_known);
        progress(&report);

        while !is_known && self.may_deepen(report.depth, report.proved) {
            let depth = report.depth + 1;
            let Some(found) = self.search(&[Node::root(state, depth)]) else {
                break;
            };
            report = self.report(found[0].value, depth, found[0].proved);
            progress(&report);
        }
        Some(report)
    }

    pub fn rank(
        &self,
        given: &RootChoices<G::State>,
        progress: &mut dyn FnMut(&Ranking<M::Value>),
    ) -> Option<Ranking<M::Value>> {
        let mut report = self.ranking(self.static_ranking(given)?, 0);
        progress(&report);

        let mut alive = given.choices.len();
        loop {
            let all_proved = report.result.iter().all(|candidate| candidate.proved);
            if !self.may_deepen(report.depth, all_proved) {
                return Some(report);
            }

            alive = self.passing(given.filters, report.depth, &report.result[..alive]);
            let depth = report.depth + 1;
            let survivors = &mut report.result[..alive];
            if alive < given.least_alive || self.deepen(given, survivors, depth).is_none() {
                return Some(report);
            }

            report = self.ranking(report.result, depth);
            progress(&report);
        }
    }

    /// A depth that was asked for is reported even when there is nothing more to learn.
    fn may_deepen(&self, depth: u32, is_exhausted: bool) -> bool {
        let budget = self.shared.budget;
        let has_reason = !is_exhausted || budget.depth_limit.is_some();
        has_reason && depth < budget.last_depth() && budget.may_deepen(URGENCY)
    }

    /// The choices by their static values.
    fn static_ranking(&self, given: &RootChoices<G::State>) -> Option<Vec<Candidate<M::Value>>> {
        let root = Node::root(given.state, 0);
        let mut values = Vec::with_capacity(given.choices.len());
        self.with_tree(CALLER, |tree| {
            tree.evaluate_choices(root, given.choices, &mut values)
        })?;

        let mut candidates = Vec::with_capacity(values.len());
        for (index, choice) in given.choices.iter().enumerate() {
            let side = self.shared.side_after(root, choice);
            candidates.push(Candidate {
                index,
                value: values[index],
                depth: 0,
                proved: self.shared.is_known(choice, side),
            });
        }
        self.sort(&mut candidates);
        Some(candidates)
    }

    /// How many of the candidates, which are in order, go on from `depth` to the next.
    fn passing(&self, filters: &[Filter], depth: u32, candidates: &[Candidate<M::Value>]) -> usize {
        match filters.get(depth as usize).or(filters.last()) {
            Some(filter) => filter.passing(candidates.iter().map(|each| self.rank_of(each))),
            None => candidates.len(),
        }
    }

    /// Values the candidates at `depth` and sorts them. If a limit is reached they stay as they
    /// are.
    fn deepen(
        &self,
        given: &RootChoices<G::State>,
        candidates: &mut [Candidate<M::Value>],
        depth: u32,
    ) -> Option<()> {
        let root = Node::root(given.state, depth + 1);
        let nodes: Vec<_> = candidates
            .iter()
            .map(|candidate| self.shared.child(root, &given.choices[candidate.index]))
            .collect();
        let results = self.search(&nodes)?;

        for ((candidate, found), node) in candidates.iter_mut().zip(results).zip(nodes) {
            candidate.value = self.shared.back_up(found.value, node.side, ROOT_SIDE);
            candidate.depth = depth;
            candidate.proved = found.proved;
        }
        self.sort(candidates);
        Some(())
    }

    /// The nodes' values before their rolls, or `None` if a limit was reached.
    fn search(&self, nodes: &[Node<G::State>]) -> Option<Vec<Found<M::Value>>> {
        let shared = &self.shared;
        let mut rolls_by_node = Vec::from_iter(nodes.iter().map(|_| List::new()));
        let mut tasks = Vec::new();

        for (&node, rolls) in nodes.iter().zip(&mut rolls_by_node) {
            if !shared.is_known(node.state, node.side) {
                shared.rolls(node.state, rolls)?;
            }
            tasks.extend(rolls.iter().map(|(roll, _)| Task::<G> { node, roll }));
        }

        let by_task = self.pool.map(&tasks, |thread, task| {
            // Many tasks are too short to look at the limits themselves.
            shared.budget.is_within_limits().then_some(())?;
            self.with_tree(thread, |tree| tree.roll_value(task.node, task.roll))
        })?;
        // Threads look at the count only now and then, so this is what makes a node limit repeat.
        if shared.budget.nodes_left() == 0 {
            return None;
        }

        let mut by_task = by_task.as_slice();
        let mut results = Vec::with_capacity(nodes.len());
        for (&node, rolls) in nodes.iter().zip(&rolls_by_node) {
            results.push(self.average(node, rolls, by_task.split_off(..rolls.len())?)?);
        }
        Some(results)
    }

    /// The mean of what the node's rolls gave. A known node has none, and keeps its static value.
    fn average(
        &self,
        node: Node<G::State>,
        rolls: &[(G::Roll, f64)],
        by_roll: &[Found<M::Value>],
    ) -> Option<Found<M::Value>> {
        let value = if rolls.is_empty() {
            self.with_tree(CALLER, |tree| tree.static_value(node))?
        } else {
            let weighted: List<_> = by_roll
                .iter()
                .zip(rolls)
                .map(|(found, (_, weight))| (found.value, *weight))
                .collect();
            let context = self.shared.contexts[node.side];
            self.shared.model.average(context, node.state, &weighted)
        };

        let proved = by_roll.iter().all(|found| found.proved);
        Some(Found { value, proved })
    }

    fn rank_of(&self, candidate: &Candidate<M::Value>) -> f64 {
        self.shared.rank(ROOT_SIDE, &candidate.value)
    }

    fn sort(&self, candidates: &mut [Candidate<M::Value>]) {
        candidates.sort_by(|a, b| {
            let by_rank = self.rank_of(b).total_cmp(&self.rank_of(a));
            let by_sure_win = self.is_sure_win(b).cmp(&self.is_sure_win(a));
            by_rank.then(by_sure_win).then(a.index.cmp(&b.index))
        });
    }

    fn is_sure_win(&self, candidate: &Candidate<M::Value>) -> bool {
        candidate.proved && self.shared.is_ideal(ROOT_SIDE, &candidate.value)
    }

    fn ranking(&self, candidates: Vec<Candidate<M::Value>>, depth: u32) -> Ranking<M::Value> {
        let all_proved = candidates.iter().all(|candidate| candidate.proved);
        let proved = all_proved || self.is_sure_win(&candidates[0]);
        self.report(candidates, depth, proved)
    }

    fn report<T>(&self, result: T, depth: u32, proved: bool) -> Report<T> {
        self.shared.check_game();
        Report {
            result,
            depth,
            proved,
            nodes: self.shared.budget.nodes(),
            elapsed: self.shared.budget.elapsed(),
        }
    }
}
