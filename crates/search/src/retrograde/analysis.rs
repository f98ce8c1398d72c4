//! Working back from the endings.
//!
//! Decided positions are taken in order: the greatest margin first, and within it the nearest end.
//! So the first win that a position hears of is its best one. A position that has heard of a loss
//! by every move is lost, and the last of them is its smallest and slowest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Graph, Link};
use crate::budget::Budget;
use crate::{Error, Exact};

/// Positions between looks at the clock and the stop handle.
const CHECK_EVERY: usize = 1024;

/// A position that is won or lost. The greatest, field by field, is taken first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Decided {
    margin: i32,
    plies: Reverse<u32>,
    position: usize,
    is_win: bool,
}

impl Decided {
    fn exact(&self) -> Exact {
        let Reverse(plies) = self.plies;
        Exact {
            value: if self.is_win {
                self.margin
            } else {
                -self.margin
            },
            plies: Some(plies),
        }
    }
}

/// For each position, the moves that lead to it.
struct Parents {
    /// Position `n` has the links from `starts[n]` to `starts[n + 1]`.
    starts: Vec<usize>,
    links: Vec<Link>,
}

impl Parents {
    /// A counting sort of the moves by where they lead.
    fn of(graph: &Graph) -> Parents {
        let mut starts = vec![0; graph.keys.len() + 1];
        for link in &graph.moves {
            starts[link.position()] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }

        // Each entry is now the end of its run, and filling the run brings it down to the start.
        let mut links = vec![Link::default(); graph.moves.len()];
        let mut moves = graph.moves.iter();
        for (parent, &count) in graph.move_counts.iter().enumerate() {
            for link in moves.by_ref().take(count as usize) {
                let start = &mut starts[link.position()];
                *start -= 1;
                links[*start] = Link::new(parent, link.turn_passed());
            }
        }
        Parents { starts, links }
    }

    fn leading_to(&self, position: usize) -> &[Link] {
        &self.links[self.starts[position]..self.starts[position + 1]]
    }
}

/// The value of each position.
pub fn work_back(graph: &Graph, budget: &Budget) -> Result<Vec<Exact>, Error> {
    let parents = Parents::of(graph);
    let mut values = vec![Exact::new(0); graph.keys.len()];
    // The moves not yet known to lose. A decided position has none.
    let mut open_moves = graph.move_counts.clone();

    let decisive_leaves = graph.leaves.iter().filter(|leaf| leaf.value.value != 0);
    let mut queue: BinaryHeap<Decided> = decisive_leaves
        .map(|leaf| Decided {
            margin: leaf.value.value.abs(),
            plies: Reverse(leaf.value.plies.expect("a decided leaf has its distance")),
            position: leaf.position,
            is_win: leaf.value.value > 0,
        })
        .collect();

    let mut taken = 0_usize;
    while let Some(child) = queue.pop() {
        taken += 1;
        if taken.is_multiple_of(CHECK_EVERY) && budget.is_interrupted() {
            return Err(Error::Interrupted);
        }
        values[child.position] = child.exact();

        let Reverse(plies) = child.plies;
        for link in parents.leading_to(child.position) {
            let open_moves = &mut open_moves[link.position()];
            if *open_moves == 0 {
                continue;
            }

            let is_win = child.is_win != link.turn_passed();
            *open_moves = if is_win { 0 } else { *open_moves - 1 };
            if *open_moves == 0 {
                queue.push(Decided {
                    margin: child.margin,
                    plies: Reverse(plies.saturating_add(1)),
                    position: link.position(),
                    is_win,
                });
            }
        }
    }
    Ok(values)
}
