//! Star1 and Star2: alpha-beta through chance nodes. Once the rolls seen so far put the mean outside the window,
//! whatever the rest turn out to be, the rest are skipped. Results outside the window are bounds.

use super::tree::Tree;
use super::{Game, Model, Selection};

pub struct Node<'a, S> {
    pub state: &'a S,
    pub side: usize,
    pub depth: u32,
    /// No value is farther from zero.
    pub limit: f64,
}

impl<G: Game, M: Model<G>> Tree<'_, G, M> {
    /// The best of the first `most` choices after `roll`.
    pub fn star_choice(
        &mut self,
        node: &Node<G::State>,
        roll: &G::Roll,
        (alpha, beta): (f64, f64),
        most: usize,
    ) -> Option<f64> {
        self.may_go_on()?;
        self.with_frame(|tree, frame| {
            tree.generate(node.state, roll, &mut frame.choices);
            let mut best = f64::NEG_INFINITY;
            for choice in frame.choices.iter().take(most) {
                let (side, alpha) = (
                    tree.side_after(node.state, node.side, choice),
                    alpha.max(best),
                );
                let child = Node {
                    state: choice,
                    side,
                    depth: node.depth - 1,
                    limit: node.limit,
                };
                best = best.max(match side == node.side {
                    true => tree.star_mean(&child, (alpha, beta))?,
                    false => 0.0 - tree.star_mean(&child, (-beta, -alpha))?,
                });
                if best >= beta {
                    break;
                }
            }
            Some(best)
        })
    }

    fn star_mean(&mut self, node: &Node<G::State>, (alpha, beta): (f64, f64)) -> Option<f64> {
        if node.depth == 0 || self.is_known(node.state, node.side) {
            let value = self.static_value(node.state, node.side);
            return Some(self.model.rank(self.contexts[node.side], &value));
        }
        let (rolls, limit) = (self.game.rolls(node.state), node.limit);
        let total: f64 = rolls.iter().map(|roll| roll.1).sum();
        self.with_frame(|tree, frame| {
            // The weighted sums of the least and the most that the rolls not yet searched can be worth.
            let (mut least, mut most) = (-limit * total, limit * total);
            frame.probes.clear();
            frame.probes.resize(rolls.len(), -limit);
            if tree.selection == Selection::Star2 && beta < limit {
                for ((roll, weight), probe) in rolls.iter().zip(&mut frame.probes) {
                    least += limit * weight;
                    let enough = (beta * total - least) / weight;
                    *probe = tree.star_choice(node, roll, (f64::NEG_INFINITY, enough), 1)?;
                    least += *probe * weight;
                    if *probe >= enough {
                        return Some(beta.max(least / total));
                    }
                }
            }
            let mut sum = 0.0;
            for ((roll, weight), probe) in rolls.iter().zip(&frame.probes) {
                (least, most) = (least - probe * weight, most - limit * weight);
                let window = (
                    (alpha * total - sum - most) / weight,
                    (beta * total - sum - least) / weight,
                );
                let value = tree.star_choice(node, roll, window, usize::MAX)?;
                sum += value * weight;
                if value <= window.0 {
                    return Some(alpha.min((sum + most) / total));
                } else if value >= window.1 {
                    return Some(beta.max((sum + least) / total));
                }
            }
            Some(sum / total)
        })
    }
}
