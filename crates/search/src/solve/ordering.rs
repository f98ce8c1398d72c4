//! Which move the solver tries first: one that is likely to succeed, and is soon proved to.

use std::cmp::Reverse;
use std::hint::select_unpredictable;

use super::oracle::Oracle;
use super::test::for_mover;
use crate::budget::Budget;
use crate::{Evaluator, Game, machine, passes_turn};

/// With fewer plies left, an evaluation costs more than it saves.
const FEWEST_EVALUATED: u32 = 14;
/// From here on there is a search, which goes a ply deeper for so many more plies that are left.
const FEWEST_SEARCHED: u32 = 17;
const PLIES_PER_DEPTH: u32 = 2;
const DEEPEST: u32 = 12;

/// A move that looks this far behind the best needs no exact value.
pub const SLACK: i32 = 100;

/// A search this deep orders its own moves.
const ORDERED_DEPTH: u32 = 2;
/// After its first moves, it tries the others at less depth first. That is by two plies, so that
/// the same side has the last word.
const UNREDUCED_MOVES: usize = 1;
const REDUCTION: u32 = 2;

/// Beyond every estimate. A won ending counts as this, plus its score.
const DECISIVE: i32 = 1 << 28;
pub const UNBOUNDED: i32 = 2 * DECISIVE;

/// Up to this many items are sorted fastest by inserting each in its place.
const FEW: usize = 64;

/// How deep to search the children of a position to order them. With none they are not evaluated.
#[inline(always)]
pub fn lookahead(plies_left: Option<u32>) -> Option<u32> {
    match plies_left {
        Some(plies) if plies < FEWEST_EVALUATED => None,
        Some(plies) if plies >= FEWEST_SEARCHED => {
            Some(DEEPEST.min(1 + (plies - FEWEST_SEARCHED) / PLIES_PER_DEPTH))
        }
        _ => Some(0),
    }
}

/// Shallow searches are not counted, so under a limit of depth or of nodes they must stay small.
pub fn affordable(depth: u32, budget: &Budget) -> u32 {
    /// A search takes about this many times as long as one that is a ply less deep.
    const GROWTH: u64 = 3;
    /// Each ply of the first line has one, so it may take only one part in so many of the limit.
    const SHARE: u64 = 256;

    match budget.depth_limit {
        Some(_) => 0,
        None => depth.min((budget.nodes_left() / SHARE).max(1).ilog(GROWTH)),
    }
}

/// What the game says of a move, with no evaluation.
#[inline(always)]
pub fn promise<G: Game>(game: &G, position: &G::Position, mv: G::Move, child: &G::Position) -> i32 {
    (game.promise(position, mv)).saturating_sub(game.difficulty(child))
}

/// Puts the highest priority first. Equals keep the game's own order.
#[inline(always)]
pub fn sort<T>(items: &mut [T], priority: impl Fn(&T) -> i32) {
    if items.len() > FEW {
        return items.sort_by_key(|item| Reverse(priority(item)));
    }
    for mut index in 1..items.len() {
        while index > 0 && priority(&items[index - 1]) < priority(&items[index]) {
            items.swap(index - 1, index);
            index -= 1;
        }
    }
}

/// Room for the moves of one ply of a small search.
pub struct Ply<M> {
    pub moves: Vec<M>,
    /// By move, its priority above its place from the end, until it is taken.
    ranks: Vec<i64>,
}

impl<M> Default for Ply<M> {
    fn default() -> Self {
        Ply {
            moves: Vec::new(),
            ranks: Vec::new(),
        }
    }
}

impl<M: Copy> Ply<M> {
    #[inline(always)]
    pub fn rank(&mut self, mut priority: impl FnMut(M) -> i32) {
        self.ranks.clear();
        for (index, &mv) in (0_u32..).zip(&self.moves) {
            self.ranks
                .push(i64::from(priority(mv)) << u32::BITS | i64::from(!index));
        }
        if self.ranks.len() > FEW {
            self.ranks.sort_unstable();
        }
    }

    /// The best move that has not been taken. Most nodes need only one, so they are not sorted.
    #[inline(always)]
    pub fn take_best(&mut self) -> M {
        let last = self.ranks.len() - 1;
        let mut best = last;
        for index in last.saturating_sub(FEW)..last {
            best = select_unpredictable(self.ranks[index] > self.ranks[best], index, best);
        }
        self.moves[!(self.ranks.swap_remove(best) as u32) as usize]
    }
}

/// Alpha-beta for a few plies, with nothing to set up and no table. It is run many thousands of
/// times a second.
pub struct ShallowSearch<'a, G: Game, E> {
    pub oracle: Oracle<'a, G>,
    pub evaluator: &'a mut E,
}

impl<G: Game, E: Evaluator<G>> ShallowSearch<'_, G, E> {
    /// What a move to `child` looks worth, as far as that lies between `alpha` and `beta`.
    #[inline(always)]
    pub fn value_of_move(
        &mut self,
        (position, mv, child): (&G::Position, G::Move, &G::Position),
        depth: u32,
        [alpha, beta]: [i32; 2],
        plies: &mut [Ply<G::Move>],
    ) -> i32 {
        let turn_passed = passes_turn(self.oracle.game, position, child);
        let window = if turn_passed {
            [-beta, -alpha]
        } else {
            [alpha, beta]
        };

        self.evaluator.push(position, Some(mv), child);
        let value = match self.oracle.ending(child) {
            Some(score) => DECISIVE * score.signum() + score,
            None if depth == 0 => self.evaluate(child),
            None => self.value(child, depth, window, plies),
        };
        self.evaluator.pop();
        for_mover(value, turn_passed)
    }

    #[inline(always)]
    pub fn evaluate(&mut self, position: &G::Position) -> i32 {
        let estimate = self.evaluator.try_evaluate(position);
        let estimate = estimate.map_err(|error| self.oracle.budget.fail(error));
        estimate.unwrap_or(0).clamp(-DECISIVE, DECISIVE)
    }

    /// What an unfinished position looks worth at a `depth` of at least 1.
    #[inline(never)]
    pub fn value(
        &mut self,
        position: &G::Position,
        depth: u32,
        [alpha, beta]: [i32; 2],
        plies: &mut [Ply<G::Move>],
    ) -> i32 {
        let game = self.oracle.game;
        let (ply, deeper) = plies
            .split_first_mut()
            .expect("there is room for the depth");
        if depth > ORDERED_DEPTH && self.oracle.budget.is_interrupted() {
            return 0;
        }

        machine::run_fastest(
            #[inline(always)]
            || {
                self.oracle.moves(position, None, &mut ply.moves);
                ply.rank(
                    #[inline(always)]
                    |mv| {
                        let child = game.play(position, mv);
                        if depth < ORDERED_DEPTH {
                            return promise(game, position, mv, &child);
                        }
                        self.value_of_move(
                            (position, mv, &child),
                            0,
                            [-UNBOUNDED, UNBOUNDED],
                            deeper,
                        )
                    },
                );

                let mut best = -UNBOUNDED;
                for turn in 0..ply.moves.len() {
                    let mv = ply.take_best();
                    let step = (position, mv, &game.play(position, mv));
                    let alpha = alpha.max(best);

                    let mut value = UNBOUNDED;
                    if turn >= UNREDUCED_MOVES && depth > REDUCTION {
                        value = self.value_of_move(
                            step,
                            depth - 1 - REDUCTION,
                            [alpha, alpha + 1],
                            deeper,
                        );
                    }
                    if value > alpha {
                        value = self.value_of_move(step, depth - 1, [alpha, beta], deeper);
                    }
                    best = best.max(value);
                    if best >= beta {
                        break;
                    }
                }
                best
            },
        )
    }
}
