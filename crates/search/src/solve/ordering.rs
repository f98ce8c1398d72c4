//! Which move the solver tries first: one that is likely to succeed, and is soon proved to.

use std::cmp::Reverse;
use std::hint::select_unpredictable;

use super::oracle::Oracle;
use crate::budget::Budget;
use crate::game::for_mover;
use crate::{Evaluator, Game, machine, passes_turn};

/// With fewer plies left, an evaluation costs more than it saves.
const FEWEST_EVALUATED: u32 = 14;
/// From here on there is a search, which goes two plies deeper for every three more that are left.
const FEWEST_SEARCHED: u32 = 17;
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
            Some(DEEPEST.min(1 + (plies - FEWEST_SEARCHED) * 2 / 3))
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

/// The estimates that matter in a test. A move that looks far short of the target will fail anyway,
/// and of those that look far beyond it the easiest to prove is best.
#[derive(Clone, Copy)]
pub struct Aim {
    hopeless: i32,
    safe: i32,
    certain: i32,
}

impl Aim {
    pub fn new<G: Game>(game: &G, evaluator: &impl Evaluator<G>, target: i32) -> Aim {
        // Each margin is a share of the greatest score.
        let estimate_beyond = |margin: f64| {
            let score = f64::from(target) + margin * f64::from(game.max_score());
            estimate_of(evaluator, score)
        };
        let hopeless = estimate_beyond(-0.1).unwrap_or(-UNBOUNDED);
        Aim {
            hopeless,
            safe: estimate_beyond(0.125).unwrap_or(UNBOUNDED),
            certain: estimate_beyond(0.25).unwrap_or(UNBOUNDED).max(hopeless + 1),
        }
    }

    /// For a move that is of no interest if it looks worth less than `least`.
    #[inline(always)]
    pub fn window(self, least: i32) -> [i32; 2] {
        [least.clamp(self.hopeless, self.certain - 1), self.certain]
    }

    /// What an estimate adds to a move's priority.
    #[inline(always)]
    pub fn priority(self, estimate: i32) -> i32 {
        const BEYOND_SAFE: i32 = 3;
        estimate.min(self.safe) + (estimate - self.safe).max(0) / BEYOND_SAFE
    }
}

/// The estimate that expects `score`, if the evaluator has one that is not extreme.
fn estimate_of<G: Game>(evaluator: &impl Evaluator<G>, score: f64) -> Option<i32> {
    const REACH: i32 = 1 << 12;
    const PRECISION: i32 = 8;

    let [mut low, mut high] = [-REACH, REACH];
    while high - low > PRECISION {
        let middle = low.midpoint(high);
        match evaluator.expected_score(middle)? < score {
            true => low = middle,
            false => high = middle,
        }
    }
    (low > -REACH && high < REACH).then_some(low)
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
