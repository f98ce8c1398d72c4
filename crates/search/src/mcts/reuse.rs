//! Finding the new root in the tree of the last search.

use std::collections::BinaryHeap;

use super::descent::Spot;
use super::tree::{ROOT, Tree};
use crate::rules::Rules;

/// Nodes are looked at in the order of their visits, so any beyond these has little to offer.
const MOST_LOOKS: usize = 1024;

/// A node to look at. The greatest, field by field, comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Sighting {
    visits: u32,
    node: usize,
    /// The index of its parent's spot.
    parent: usize,
}

/// The most visited node for `wanted`, in a tree whose root is `old_root`.
pub fn find<R: Rules>(
    rules: &R,
    tree: &Tree<R::Move, R::Roll>,
    old_root: Spot<R>,
    wanted: &Spot<R>,
) -> Option<usize> {
    let key = rules.value_key(&wanted.position);
    let mut spots = Vec::new();
    let mut waiting = BinaryHeap::new();
    let mut node = ROOT;
    let mut spot = old_root;

    while spots.len() < MOST_LOOKS {
        let children = tree.node(node).children()?;
        if spot.roll == wanted.roll
            && rules.value_key(&spot.position) == key
            && has_same_moves(rules, &spot, wanted)
        {
            return Some(node);
        }

        let expanded = children
            .indices()
            .filter(|&child| tree.node(child).children().is_some());
        waiting.extend(expanded.map(|child| Sighting {
            visits: tree.node(child).visits(),
            node: child,
            parent: spots.len(),
        }));
        spots.push(spot);

        let next = waiting.pop()?;
        let parent = &spots[next.parent];
        node = next.node;
        spot = Spot::new(&parent.position, parent.roll);
        spot.follow(rules, tree.node(node).edge().action);
    }
    None
}

/// A key may treat mirror images as one, but a tree's moves are for one of them.
fn has_same_moves<R: Rules>(rules: &R, a: &Spot<R>, b: &Spot<R>) -> bool {
    let moves_with_keys = |spot: &Spot<R>| -> Vec<_> {
        let mut buffer = R::Buffer::default();
        let moves = rules.moves(&spot.position, spot.roll, &mut buffer);
        let key_after = |mv| rules.value_key(&rules.play(&spot.position, mv));
        moves.iter().map(|&mv| (mv, key_after(mv))).collect()
    };
    moves_with_keys(a) == moves_with_keys(b)
}
