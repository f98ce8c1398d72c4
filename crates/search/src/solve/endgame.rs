//! Tests in the last plies, where most nodes are. Plain recursion is fastest there, with no look for
//! repetitions, and with a small table of the thread's own that stays in the processor's cache.

use super::oracle::Oracle;
use super::ordering::{Ply, promise};
use super::test::target_after;
use crate::bounds::Bounds;
use crate::game::for_mover;
use crate::hashing::slot;
use crate::machine::{self, Instructions};
use crate::{Game, passes_turn};

/// The endgame begins with this many [`Game::plies_left`].
pub const ENDGAME_PLIES: u32 = 10;
/// With fewer than this, the moves are tried in the game's own order.
const FEWEST_ORDERED: u32 = 7;
/// And with fewer than this, the answer is not kept.
const FEWEST_CACHED: u32 = 6;
const CACHE_SLOTS: usize = 16384;

/// The plies left are only a guess, so a tree that is deeper or larger than this is left to the
/// main search.
pub const MOST_PLIES: usize = 24;
pub const MOST_NODES: u64 = 8192;

/// The latest positions' keys, with what is proved of them. It is empty until it is needed.
#[derive(Default)]
pub struct Cache(Vec<(u64, Bounds)>);

/// The bound that answers the test of an unfinished position, unless that takes too long, and the
/// nodes that were searched.
#[inline(always)]
pub fn test<G: Game>(
    oracle: Oracle<G>,
    position: &G::Position,
    target: i32,
    plies: &mut [Ply<G::Move>],
    Cache(cache): &mut Cache,
) -> (Option<i32>, u64) {
    cache.resize(CACHE_SLOTS, (0, oracle.any()));
    let mut endgame = Endgame {
        oracle,
        cache,
        nodes_left: MOST_NODES,
    };

    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = machine::Avx2::detect() {
        let bound = endgame.test(avx2, position, target, plies);
        return (bound, MOST_NODES - endgame.nodes_left);
    }
    let bound = endgame.test(machine::Portable, position, target, plies);
    (bound, MOST_NODES - endgame.nodes_left)
}

struct Endgame<'a, G> {
    oracle: Oracle<'a, G>,
    cache: &'a mut [(u64, Bounds)],
    nodes_left: u64,
}

impl<G: Game> Endgame<'_, G> {
    #[inline]
    fn test(
        &mut self,
        instructions: impl Instructions,
        position: &G::Position,
        target: i32,
        plies: &mut [Ply<G::Move>],
    ) -> Option<i32> {
        instructions.run(
            #[inline(always)]
            || {
                let plies_left = self.oracle.game.plies_left(position);
                let key =
                    (plies_left >= Some(FEWEST_CACHED)).then(|| self.oracle.key(position, None));
                let known = key.map(|key| (key, self.cached(key)));
                if let Some(bound) = known.and_then(|(_, bounds)| bounds.answer(target)) {
                    return Some(bound);
                }

                let bound = self.search(instructions, position, target, plies_left, plies)?;
                if let Some((key, bounds)) = known {
                    self.cache[slot(key, CACHE_SLOTS)] = (key, bounds.with_bound(bound, target));
                }
                Some(bound)
            },
        )
    }

    #[inline(always)]
    fn cached(&self, key: u64) -> Bounds {
        match self.cache[slot(key, CACHE_SLOTS)] {
            (its_key, bounds) if its_key == key => bounds,
            _ => self.oracle.any(),
        }
    }

    /// A move that is known to reach the target comes first.
    #[inline(always)]
    fn priority(&self, position: &G::Position, mv: G::Move, target: i32) -> i32 {
        let game = self.oracle.game;
        let child = game.play(position, mv);
        let known = self.cached(self.oracle.key(&child, None));
        if known.for_mover(passes_turn(game, position, &child)).least >= target {
            return i32::MAX;
        }
        promise(game, position, mv, &child)
    }

    #[inline(always)]
    fn search(
        &mut self,
        instructions: impl Instructions,
        position: &G::Position,
        target: i32,
        plies_left: Option<u32>,
        plies: &mut [Ply<G::Move>],
    ) -> Option<i32> {
        let game = self.oracle.game;
        let (ply, deeper) = plies.split_first_mut()?;
        self.nodes_left = self.nodes_left.checked_sub(1)?;

        self.oracle.moves(position, None, &mut ply.moves);
        if ply.moves.is_empty() {
            return Some(self.oracle.stuck(position));
        }
        let is_ordered = plies_left >= Some(FEWEST_ORDERED) && ply.moves.len() > 1;
        if is_ordered {
            ply.rank(
                #[inline(always)]
                |mv| self.priority(position, mv, target),
            );
        }

        let mut best = i32::MIN;
        for turn in 0..ply.moves.len() {
            let mv = if is_ordered {
                ply.take_best()
            } else {
                ply.moves[turn]
            };
            let child = game.play(position, mv);
            let turn_passed = passes_turn(game, position, &child);
            let its_target = target_after(target, turn_passed);

            let bound = match self.oracle.answer(&child, its_target, None) {
                Some(bound) => bound,
                None => self.test(instructions, &child, its_target, deeper)?,
            };
            best = best.max(for_mover(bound, turn_passed));
            if best >= target {
                break;
            }
        }
        Some(best)
    }
}
