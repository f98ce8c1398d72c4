//! Star1 and Star2: alpha-beta through chance nodes. Once the rolls seen so far put the mean
//! outside the window, whatever the rest turn out to be, the rest are skipped. Results outside the
//! window are bounds, and go into the cache as such.

use super::cache::{Bound, Entry};
use super::tree::{Found, Frame, Node, Screen, Tree};
use super::{Bounds, Game, Model, Selection};
use crate::List;
use crate::game::for_mover;

/// Nearer the depth limit than this, valuing choices to put them in order costs more than it saves.
const ORDERED_DEPTH: u32 = 3;

/// Only values strictly between these need be exact.
#[derive(Clone, Copy)]
pub struct Window {
    alpha: f64,
    beta: f64,
}

impl Window {
    pub const OPEN: Window = Window {
        alpha: f64::NEG_INFINITY,
        beta: f64::INFINITY,
    };

    /// The same for the side to roll after a choice.
    fn after(self, turn_passed: bool) -> Window {
        if !turn_passed {
            return self;
        }
        Window {
            alpha: -self.beta,
            beta: -self.alpha,
        }
    }

    fn is_settled_by(self, value: f64, bound: Bound) -> bool {
        match bound {
            Bound::Exact => true,
            Bound::Lower => value >= self.beta,
            Bound::Upper => value <= self.alpha,
        }
    }
}

/// A chance node's value, or a bound on it.
struct Mean {
    found: Found<f64>,
    bound: Bound,
}

/// What is known of a chance node's weighted sum while its rolls are searched.
struct Sums {
    total_weight: f64,
    /// Of the rolls that are done.
    done: f64,
    /// The least and the most that the others can add.
    least: f64,
    most: f64,
    proved: bool,
}

impl Sums {
    /// What a roll that is in none of the sums must be worth to keep the mean within `window`.
    fn window_for(&self, weight: f64, window: Window) -> Window {
        Window {
            alpha: (window.alpha * self.total_weight - self.done - self.most) / weight,
            beta: (window.beta * self.total_weight - self.done - self.least) / weight,
        }
    }

    /// The cut-off that the sums have reached. Rounding must not bring it back into the window.
    fn cut_off(&self, bound: Bound, window: Window) -> Mean {
        let value = match bound {
            Bound::Lower => ((self.done + self.least) / self.total_weight).max(window.beta),
            _ => ((self.done + self.most) / self.total_weight).min(window.alpha),
        };
        let proved = self.proved;
        Mean {
            found: Found { value, proved },
            bound,
        }
    }
}

impl<G: Game, M: Model<G>> Tree<'_, G, M> {
    /// The best of the first `most_choices` after `roll`.
    pub fn star_roll_value(
        &mut self,
        bounds: &Bounds<M::Value>,
        node: Node<G::State>,
        roll: &G::Roll,
        window: Window,
        most_choices: usize,
    ) -> Option<Found<f64>> {
        self.may_go_on()?;
        self.with_frame(|tree, frame| {
            tree.generate(node.state, roll, Screen::Usual, &mut frame.choices)?;
            if node.depth == 1 {
                let found = tree.best_evaluated(node, frame, true)?;
                return Some(tree.ranked(node, found));
            }

            if node.depth >= ORDERED_DEPTH {
                tree.order_by_value(node, frame)?;
            } else {
                Self::keep_order(frame);
            }
            frame.order.truncate(most_choices);
            tree.star_best(bounds, node, frame, window)
        })
    }

    fn star_best(
        &mut self,
        bounds: &Bounds<M::Value>,
        node: Node<G::State>,
        frame: &Frame<G::State, M::Value>,
        mut window: Window,
    ) -> Option<Found<f64>> {
        let mut best = Found {
            value: f64::NEG_INFINITY,
            proved: true,
        };

        for ranked in &frame.order {
            let child = self.shared.child(node, &frame.choices[ranked.index]);
            let turn_passed = child.side != node.side;
            let mut found = self.star_mean(bounds, child, window.after(turn_passed))?;
            found.value = for_mover(found.value, turn_passed);

            // This choice alone shows the cut-off, whatever the others rested on.
            if found.value >= window.beta.min(bounds.limit) {
                return Some(found);
            }
            best.value = best.value.max(found.value);
            best.proved &= found.proved;
            window.alpha = window.alpha.max(found.value);
        }
        Some(best)
    }

    /// The value of `node` before its roll.
    fn star_mean(
        &mut self,
        bounds: &Bounds<M::Value>,
        node: Node<G::State>,
        mut window: Window,
    ) -> Option<Found<f64>> {
        let shared = self.shared;
        if shared.is_known(node.state, node.side) {
            let value = self.static_value(node)?;
            return Some(Found {
                value: shared.rank(node.side, &value),
                proved: true,
            });
        }

        let key = shared.key(node);
        if let Some(entry) = shared.cache.get(key) {
            self.count(1, 1);
            let value = shared.rank(node.side, &entry.value);
            if window.is_settled_by(value, entry.bound) {
                let proved = entry.proved;
                return Some(Found { value, proved });
            }

            // A state that is reached twice will probably be reached again, each time with another
            // window. Its exact value serves them all.
            window = Window::OPEN;
        }

        let mean = self.with_frame(|tree, frame| tree.star_rolls(bounds, node, frame, window))?;
        shared.cache.put(Entry {
            key,
            value: (bounds.value)(mean.found.value),
            bound: mean.bound,
            proved: mean.found.proved,
            nodes: 0,
        });
        Some(mean.found)
    }

    fn star_rolls(
        &mut self,
        bounds: &Bounds<M::Value>,
        node: Node<G::State>,
        frame: &mut Frame<G::State, M::Value>,
        window: Window,
    ) -> Option<Mean> {
        let mut rolls = List::new();
        self.shared.rolls(node.state, &mut rolls)?;
        let limit = bounds.limit;

        let total_weight: f64 = rolls.iter().map(|(_, weight)| weight).sum();
        let mut sums = Sums {
            total_weight,
            done: 0.0,
            least: -limit * total_weight,
            most: limit * total_weight,
            proved: true,
        };
        frame.floors.clear();
        frame.floors.resize(rolls.len(), -limit);

        // Star2: one choice of each roll gives a floor, and the floors may be enough. At depth 1
        // all choices are valued together anyway.
        if self.shared.selection == Selection::Star2 && window.beta < limit && node.depth > 1 {
            for ((roll, weight), floor) in rolls.iter().zip(&mut frame.floors) {
                sums.least += limit * weight;
                let enough = Window {
                    alpha: f64::NEG_INFINITY,
                    ..sums.window_for(*weight, window)
                };
                let probe = self.star_roll_value(bounds, node, roll, enough, 1)?;

                *floor = probe.value;
                sums.least += probe.value * weight;
                sums.proved &= probe.proved;
                if probe.value >= enough.beta {
                    return Some(sums.cut_off(Bound::Lower, window));
                }
            }
        }

        let mut all_proved = true;
        for ((roll, weight), floor) in rolls.iter().zip(&frame.floors) {
            sums.least -= floor * weight;
            sums.most -= limit * weight;
            let needed = sums.window_for(*weight, window);
            let found = self.star_roll_value(bounds, node, roll, needed, usize::MAX)?;

            sums.done += found.value * weight;
            sums.proved &= found.proved;
            all_proved &= found.proved;
            if found.value <= needed.alpha {
                return Some(sums.cut_off(Bound::Upper, window));
            }
            if found.value >= needed.beta {
                return Some(sums.cut_off(Bound::Lower, window));
            }
        }

        Some(Mean {
            found: Found {
                value: sums.done / total_weight,
                proved: all_proved,
            },
            bound: Bound::Exact,
        })
    }

    fn ranked(&self, node: Node<G::State>, found: Found<M::Value>) -> Found<f64> {
        Found {
            value: self.shared.rank(node.side, &found.value),
            proved: found.proved,
        }
    }
}
