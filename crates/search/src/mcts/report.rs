//! What a search tells its caller.

use std::cmp::{Ordering, Reverse};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::simulation::{Cursor, Shared};
use super::tree::{Action, Node, ROOT};
use crate::bounds::Bounds;
use crate::rules::{Known, Rules};
use crate::solve::conversion::Conversion;

/// One of the root's moves.
#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Choice<M> {
    /// The move.
    pub mv: M,
    /// The simulations that began with it, those of a reused tree included.
    pub visits: u32,
    /// Their mean value for the player who makes it, or 0 with none. A proved value is the final
    /// score, whatever the [`Objective`](super::Objective).
    pub value: f64,
    /// Whether the value is what perfect play gives.
    pub proved: bool,
    /// Its share of the priors.
    pub prior: f32,
}

/// The state of a search now and then, or at its end.
#[derive(Clone, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Report<M> {
    /// Every legal move: the one to play, and then the others by their visits.
    pub choices: Vec<Choice<M>>,
    /// The value of the move to play.
    pub value: f64,
    /// Whether that is the position's final score with perfect play. With dice, only a score that
    /// no roll can change is proved.
    pub proved: bool,
    /// The play expected, as far as the tree goes or up to the next roll. It is never empty.
    pub pv: Vec<M>,
    /// The most moves that a simulation made inside the tree.
    pub depth: u32,
    /// Simulations in this search, by all threads.
    pub nodes: u64,
    /// Nodes in the tree.
    pub tree_nodes: usize,
    /// Time since the start.
    pub elapsed: Duration,
}

impl<M: Copy> Report<M> {
    /// The move to play.
    pub fn best_move(&self) -> M {
        self.choices[0].mv
    }
}

impl<M: Copy + Eq> Report<M> {
    /// Puts first a move that gets nearer to the win, or withdraws the claim if none was found.
    pub(super) fn follow(&mut self, conversion: Conversion<M>) {
        match conversion {
            Conversion::Unchanged => {}
            Conversion::Unfinished => self.proved = false,
            Conversion::Quickest { line, value } => {
                let index = self.choices.iter().position(|choice| choice.mv == line[0]);
                let mut choice = self
                    .choices
                    .remove(index.expect("the quickest win is legal"));
                choice.value = value.value.into();
                choice.proved = self.proved;

                self.choices
                    .sort_by_cached_key(|choice| Reverse(choice.visits));
                self.choices.insert(0, choice);
                self.value = choice.value;
                self.pv = line;
            }
        }
    }
}

/// Among moves that are sure of the same score, the greatest is preferred, field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ProofOrder {
    least: i32,
    /// Where the distance to the end is known, a winner hurries and a loser delays.
    distance_rank: Option<i64>,
    /// A win that took few simulations to prove is near, and a loss that took many is far.
    effort_rank: i64,
}

impl<R: Rules<Position: Clone>> Shared<'_, R> {
    pub fn report(&self) -> Report<R::Move> {
        let root = Cursor::new(self.position, self.roll);
        let best = self.best_child(ROOT, &root).expect("the root has moves");
        let children = self.tree.node(ROOT).children().expect("the root has moves");

        let mut order: Vec<usize> = children.indices().collect();
        order.sort_by_cached_key(|&index| (index != best, Reverse(self.tree.node(index).visits())));
        let choices: Vec<_> = order
            .into_iter()
            .filter_map(|index| self.choice(index, index == best))
            .collect();

        let bounds = self.tree.node(ROOT).bounds();
        Report {
            value: if bounds.is_point() {
                bounds.least.into()
            } else {
                choices[0].value
            },
            proved: bounds.is_point(),
            pv: self.line(best, root),
            choices,
            depth: self.depth.load(Relaxed) as u32,
            nodes: self.budget.nodes(),
            tree_nodes: self.tree.len(),
            elapsed: self.budget.elapsed(),
        }
    }

    fn choice(&self, index: usize, is_best: bool) -> Option<Choice<R::Move>> {
        let node = self.tree.node(index);
        let edge = node.edge();
        let Action::Move(mv) = edge.action else {
            return None;
        };

        let bounds = node.bounds();
        Some(Choice {
            mv,
            visits: node.visits(),
            value: if bounds.is_point() {
                bounds.least.into()
            } else {
                self.estimate(node)
            },
            proved: bounds.is_point() && self.holds_for_move(index, is_best),
            prior: edge.share,
        })
    }

    /// Whether what is proved of a root move is its true value. A line that comes back to the root
    /// is scored as a draw, which finds the root's value, but is right only if that is a draw.
    fn holds_for_move(&self, index: usize, is_best: bool) -> bool {
        let node = self.tree.node(index);
        let root = self.tree.node(ROOT).bounds();
        let is_known = || {
            let mut cursor = Cursor::new(self.position, self.roll);
            cursor.follow(self.rules, node.edge().action);
            matches!(self.known(&cursor), Known::Exact(_))
        };

        !self.tree.root_recurs.load(Relaxed)
            || root.is_point() && (is_best || root.least == 0)
            || node.bounds().least.abs() == self.rules.max_score()
            || is_known()
    }

    /// The node's mean, within what is proved.
    fn estimate(&self, node: &Node<R::Move, R::Roll>) -> f64 {
        let worth = |score: i32| self.options.objective.worth(score.into());
        let bounds = node.bounds();
        let mean = node.mean().unwrap_or(0.0);
        mean.min(worth(bounds.most)).max(worth(bounds.least))
    }

    /// The moves from `cursor` through its child `first`.
    fn line(&self, first: usize, mut cursor: Cursor<R>) -> Vec<R::Move> {
        let mut line = Vec::new();
        let mut next = Some(first);

        while let Some(index) = next
            && let Action::Move(mv) = self.tree.node(index).edge().action
        {
            line.push(mv);
            cursor.play(self.rules, mv);
            next = self.best_child(index, &cursor);
        }
        line
    }

    /// The most visited move that might beat what is already sure, if it seems to; or else the move
    /// that makes sure.
    fn best_child(&self, parent: usize, cursor: &Cursor<R>) -> Option<usize> {
        let node = |index| self.tree.node(index);
        let children = node(parent).children()?;
        let safest = children
            .indices()
            .max_by_key(|&index| self.proof_order(node(index), cursor))?;
        let floor = self.bounds(node(safest)).least;

        let open = children
            .indices()
            .filter(|&index| self.bounds(node(index)).most > floor);
        let favourite = open.max_by(|&a, &b| self.compare_open(node(a), node(b)));

        let sure_worth = self.options.objective.worth(floor.into());
        let is_worth_the_risk = |&index: &usize| {
            self.bounds(node(index)).least >= floor || self.estimate(node(index)) > sure_worth
        };
        favourite.filter(is_worth_the_risk).or(Some(safest))
    }

    fn compare_open(&self, a: &Node<R::Move, R::Roll>, b: &Node<R::Move, R::Roll>) -> Ordering {
        let by_visits = a.visits().cmp(&b.visits());
        let by_value = self.estimate(a).total_cmp(&self.estimate(b));
        let by_prior = a.edge().share.total_cmp(&b.edge().share);
        by_visits.then(by_value).then(by_prior)
    }

    /// What is proved of a node, even one that has had no visit.
    fn bounds(&self, node: &Node<R::Move, R::Roll>) -> Bounds {
        node.bounds().and(Bounds::within(self.rules.max_score()))
    }

    fn proof_order(&self, child: &Node<R::Move, R::Roll>, parent: &Cursor<R>) -> ProofOrder {
        let bounds = self.bounds(child);
        let least = bounds.least;
        let visits = i64::from(child.visits());

        ProofOrder {
            least,
            distance_rank: bounds
                .is_point()
                .then(|| self.distance_rank(child, parent, least))
                .flatten(),
            effort_rank: if least > 0 { -visits } else { visits },
        }
    }

    fn distance_rank(
        &self,
        child: &Node<R::Move, R::Roll>,
        parent: &Cursor<R>,
        score: i32,
    ) -> Option<i64> {
        let mut cursor = Cursor::new(&parent.position, parent.roll);
        cursor.follow(self.rules, child.edge().action);

        let Known::Exact(exact) = self.known(&cursor) else {
            return None;
        };
        // A loser has nothing to gain from ending the game.
        let plies = exact.plies.filter(|&plies| score > 0 || plies > 0)?;
        Some(i64::from(-score.signum()) * i64::from(plies))
    }
}
