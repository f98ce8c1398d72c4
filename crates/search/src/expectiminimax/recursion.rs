//! The plain recursion: the mean over rolls of the best selected choice.

use super::cache::{Bound, Entry};
use super::star::Window;
use super::tree::{Found, Frame, Node, Screen, Tree};
use super::{Game, Model, Selection};
use crate::List;

impl<G: Game, M: Model<G>> Tree<'_, G, M> {
    /// The value of having made `roll` at `node`, which is where the search begins.
    pub fn roll_value(&mut self, node: Node<G::State>, roll: &G::Roll) -> Option<Found<M::Value>> {
        if self.shared.selection.is_star()
            && let Some(bounds) = self.shared.model.bounds()
        {
            let found = self.star_roll_value(&bounds, node, roll, Window::OPEN, usize::MAX)?;
            return Some(Found {
                value: (bounds.value)(found.value),
                proved: found.proved,
            });
        }
        self.plain_roll_value(node, roll, Screen::Usual)
    }

    fn plain_roll_value(
        &mut self,
        node: Node<G::State>,
        roll: &G::Roll,
        screen: Screen,
    ) -> Option<Found<M::Value>> {
        self.may_go_on()?;
        self.with_frame(|tree, frame| {
            let passed_screen = tree.generate(node.state, roll, screen, &mut frame.choices)?;
            if node.depth == 1 {
                tree.best_evaluated(node, frame, passed_screen)
            } else {
                tree.best_searched(node, frame, passed_screen)
            }
        })
    }

    /// The best static value among the frame's choices, which are all if `is_complete`.
    pub fn best_evaluated(
        &mut self,
        node: Node<G::State>,
        frame: &mut Frame<G::State, M::Value>,
        is_complete: bool,
    ) -> Option<Found<M::Value>> {
        let shared = self.shared;
        self.evaluate_choices(node, &frame.choices, &mut frame.values)?;
        let best = self.best(node.side, &frame.values);
        let value = frame.values[best];

        let is_known = |choice| shared.is_known(choice, shared.side_after(node, choice));
        let proved = is_known(&frame.choices[best])
            && (shared.is_ideal(node.side, &value)
                || is_complete && frame.choices.iter().all(is_known));
        Some(Found { value, proved })
    }

    /// The best searched value among those of the frame's choices that the selection keeps.
    fn best_searched(
        &mut self,
        node: Node<G::State>,
        frame: &mut Frame<G::State, M::Value>,
        is_complete: bool,
    ) -> Option<Found<M::Value>> {
        let shared = self.shared;
        self.select(node, frame)?;
        frame.values.clear();

        let mut all_proved = is_complete && frame.order.len() == frame.choices.len();
        let mut has_sure_win = false;
        for ranked in &frame.order {
            let child = shared.child(node, &frame.choices[ranked.index]);
            let found = self.mean_value(child)?;
            let value = shared.back_up(found.value, child.side, node.side);

            frame.values.push(value);
            all_proved &= found.proved;
            has_sure_win |= found.proved && shared.is_ideal(node.side, &value);
        }

        Some(Found {
            value: frame.values[self.best(node.side, &frame.values)],
            proved: all_proved || has_sure_win,
        })
    }

    /// Leaves the choices to search in the frame's `order`.
    fn select(
        &mut self,
        node: Node<G::State>,
        frame: &mut Frame<G::State, M::Value>,
    ) -> Option<()> {
        match self.shared.selection {
            Selection::Greedy => {
                self.order_by_value(node, frame)?;
                frame.order.truncate(1);
            }
            Selection::Filtered(filter) => {
                self.order_by_value(node, frame)?;
                let passing = filter.passing(frame.order.iter().map(|ranked| ranked.rank));
                frame.order.truncate(passing);
            }
            _ => Self::keep_order(frame),
        }
        Some(())
    }

    /// The value of `node` before its roll.
    fn mean_value(&mut self, node: Node<G::State>) -> Option<Found<M::Value>> {
        let shared = self.shared;
        if shared.is_known(node.state, node.side) {
            return Some(Found {
                value: self.static_value(node)?,
                proved: true,
            });
        }

        let key = shared.key(node);
        if let Some(entry) = shared.cache.get(key) {
            let nodes = if shared.counts_cached_nodes {
                entry.nodes
            } else {
                1
            };
            self.count(nodes, 1);
            return Some(Found {
                value: entry.value,
                proved: entry.proved,
            });
        }

        let outer_nodes = std::mem::take(&mut self.subtree_nodes);
        let found = self.average_rolls(node)?;
        shared.cache.put(Entry {
            key,
            value: found.value,
            bound: Bound::Exact,
            proved: found.proved,
            nodes: self.subtree_nodes,
        });
        self.subtree_nodes = self.subtree_nodes.saturating_add(outer_nodes);
        Some(found)
    }

    fn average_rolls(&mut self, node: Node<G::State>) -> Option<Found<M::Value>> {
        let shared = self.shared;
        let mut rolls = List::new();
        shared.rolls(node.state, &mut rolls)?;
        let screen = match node.depth {
            1 => Screen::Leaves,
            _ => Screen::Usual,
        };

        self.with_frame(|tree, frame| {
            frame.by_roll.clear();
            let mut proved = true;
            for (roll, weight) in &rolls {
                let found = tree.plain_roll_value(node, roll, screen)?;
                frame.by_roll.push((found.value, *weight));
                proved &= found.proved;
            }

            let context = shared.contexts[node.side];
            let value = shared.model.average(context, node.state, &frame.by_roll);
            Some(Found { value, proved })
        })
    }
}
