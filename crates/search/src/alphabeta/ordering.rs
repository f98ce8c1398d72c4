//! Move ordering: a picker hands out a node's moves, most promising first, and generates each group
//! only if the search gets that far.

use super::score::{INFINITE, of_ending};
use super::worker::Worker;
use crate::game::{ending_value, for_mover};
use crate::machine::Instructions;
use crate::{Evaluator, Game, MOVE_CLASSES, passes_turn};

/// A node with more quiet moves than this relies on statistics alone.
pub const FEW_MOVES: usize = 12;
/// At depth 1, evaluating every move is the whole search.
const STATIC_ORDER_DEPTH: i32 = 2;

/// Move IDs are taken modulo this, which keeps a side's scores in 8 KB.
const IDS: usize = 4096;
/// No history score passes this, so that one with its bonuses still fits an `i16`, or nearly.
const HISTORY_LIMIT: i32 = 10_000;

/// The newest killer outranks nearly any statistics, and each bonus after it is worth half.
const KILLER_BONUSES: [i16; 2] = [24_000, 12_000];
const COUNTERMOVE_BONUS: i16 = 6_000;

/// A cut-off is better evidence the deeper its search was, up to about depth 10.
const REWARD_PER_PLY: i32 = 150;
const REWARD_OFFSET: i32 = 50;
const MOST_REWARD: i32 = 1500;

/// The key of a move that has been picked.
const TAKEN: i32 = i32::MIN;
/// Scanning more blocks than this for each move would cost more than sorting them once.
const MOST_SCANNED_BLOCKS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    GenerateNoisy,
    GoodNoisy,
    /// The quiet moves are listed, and wait for [`Worker::order_statically`] to rank them.
    EvaluateQuiets,
    Quiet,
    BadNoisy,
}

/// A move with what the picker learnt about it.
#[derive(Clone, Copy)]
pub struct Picked<M> {
    pub mv: M,
    pub quiet: bool,
    /// The gain of a noisy move or the statistics of a quiet one; the table's move has the
    /// greatest.
    pub priority: i32,
}

/// One for each ply, reused so that the search does not allocate.
pub struct MovePicker<M> {
    stage: Stage,
    /// Until it has been tried.
    table_move: Option<u16>,
    tried_first: Option<M>,
    /// The last two quiet moves that caused a cut-off at this ply.
    pub killers: [Option<u16>; 2],
    pub wants_quiets: bool,
    /// The node's depth in a full-width search of cheap rules, and otherwise 0.
    pub full_width_depth: i32,
    pub noisy: MoveList<M, 8, false>,
    pub quiet: MoveList<M, 32, true>,
}

impl<G: Game, E: Evaluator<G>, I: Instructions> Worker<'_, G, E, I> {
    /// The next move of the node at `ply`, going through the stages in order.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_move(
        &mut self,
        position: &G::Position,
        context: &Context,
        ply: usize,
    ) -> Option<Picked<G::Move>> {
        let game = self.game;
        let instructions = self.instructions;
        let mut picker = &mut self.thread.stack[ply].picker;

        if picker.stage == Stage::TableMove {
            picker.stage = Stage::GenerateNoisy;
            if let Some(id) = picker.table_move
                && let Some((mv, noisy)) = game.move_from_id(position, id)
                && (noisy || picker.wants_quiets)
            {
                return Some(picker.try_first(mv, !noisy));
            }
        }

        if picker.stage == Stage::GenerateNoisy {
            picker.stage = Stage::GoodNoisy;
            picker.generate_noisy(game, position);
            if let Some(id) = picker.table_move {
                picker.noisy.favour(|mv| game.move_id(mv) == id);
            }
        }

        if picker.stage == Stage::GoodNoisy {
            if let Some(picked) = picker.noisy.pick(instructions, 0, picker.tried_first) {
                return Some(picked);
            }
            picker.stage = Stage::Quiet;
            if picker.wants_quiets {
                picker.generate_quiets(game, position, &mut self.thread.history, context);
            }
        }

        if picker.stage == Stage::EvaluateQuiets {
            // The table's move usually makes the evaluations needless.
            if let Some(id) = picker.table_move.take()
                && let Some(&mv) = picker
                    .quiet
                    .moves
                    .iter()
                    .find(|&&mv| game.move_id(mv) == id)
            {
                return Some(picker.try_first(mv, true));
            }

            picker.stage = Stage::Quiet;
            instructions.run(
                #[inline(always)]
                || self.order_statically(position, ply),
            );
            picker = &mut self.thread.stack[ply].picker;
        }

        if picker.stage == Stage::Quiet {
            if picker.wants_quiets
                && let Some(picked) = picker
                    .quiet
                    .pick(instructions, i32::MIN, picker.tried_first)
            {
                return Some(picked);
            }
            picker.stage = Stage::BadNoisy;
        }

        picker
            .noisy
            .pick(instructions, i32::MIN, picker.tried_first)
    }

    /// Ranks the few quiet moves that the picker at `ply` has listed, by evaluating each.
    ///
    /// A history needs many moves to tell apart, and pruning to act on it. In a full-width search
    /// of Connect Four, this halves the tree.
    #[inline(always)]
    fn order_statically(&mut self, position: &G::Position, ply: usize) {
        let game = self.game;
        let will_probe = self.uses_table(self.thread.stack[ply].picker.full_width_depth - 1);
        let ideal = of_ending(game.max_score(), 0);

        let mut scores = [-INFINITE; FEW_MOVES];
        for (index, slot) in scores.iter_mut().enumerate() {
            let Some(&mv) = self.thread.stack[ply].picker.quiet.moves.get(index) else {
                break;
            };
            let child = game.play(position, mv);
            if will_probe {
                self.table.prefetch(game.key(&child));
            }

            let score = self.evaluate_move(position, mv, &child);
            *slot = score.saturating_add(game.promise(position, mv));
            if score == ideal {
                break;
            }
        }

        let mut scores = scores.into_iter();
        let quiet = &mut self.thread.stack[ply].picker.quiet;
        quiet.rank(|_| scores.next().unwrap_or(-INFINITE));
    }

    /// The static score of a move for the side that makes it.
    #[inline(always)]
    fn evaluate_move(&mut self, position: &G::Position, mv: G::Move, child: &G::Position) -> i32 {
        let game = self.game;
        let score = if let Some(outcome) = game.outcome(child) {
            let most = game.max_score();
            of_ending(ending_value(game, child, outcome).clamp(-most, most), 0)
        } else {
            self.thread.evaluator.push(position, Some(mv), child);
            let estimate = self.evaluate(child);
            self.thread.evaluator.pop();
            estimate
        };
        for_mover(score, passes_turn(game, position, child))
    }
}

impl<M: Copy + Eq> MovePicker<M> {
    pub fn new() -> Self {
        MovePicker {
            stage: Stage::TableMove,
            table_move: None,
            tried_first: None,
            killers: [None; 2],
            wants_quiets: true,
            full_width_depth: 0,
            noisy: MoveList::new(),
            quiet: MoveList::new(),
        }
    }

    #[inline(always)]
    pub fn start(&mut self, table_move: Option<u16>, wants_quiets: bool) {
        self.stage = Stage::TableMove;
        self.table_move = table_move;
        self.tried_first = None;
        self.wants_quiets = wants_quiets;
        self.full_width_depth = 0;
    }

    /// Whether the last quiet moves to be listed at this ply were few.
    #[inline(always)]
    pub fn had_few_quiets(&self) -> bool {
        self.quiet.moves.len() <= FEW_MOVES
    }

    /// Whether quiet moves are ranked by [`Worker::order_statically`] here, and not by statistics.
    #[inline(always)]
    pub fn orders_statically(&self) -> bool {
        self.full_width_depth >= STATIC_ORDER_DEPTH && self.had_few_quiets()
    }

    #[inline(always)]
    pub fn add_killer(&mut self, id: u16) {
        let [newest, _] = self.killers;
        if newest != Some(id) {
            self.killers = [Some(id), newest];
        }
    }

    #[inline(always)]
    fn try_first(&mut self, mv: M, quiet: bool) -> Picked<M> {
        self.tried_first = Some(mv);
        self.table_move = None;
        Picked {
            mv,
            quiet,
            priority: i32::MAX,
        }
    }

    /// Fills [`MovePicker::noisy`], ranked by gain.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn generate_noisy<G: Game<Move = M>>(&mut self, game: &G, position: &G::Position) {
        self.noisy.moves.clear();
        game.noisy_moves(position, &mut self.noisy.moves);
        self.noisy.rank(
            #[inline(always)]
            |mv| game.gain(position, mv),
        );
    }

    #[inline(always)]
    fn generate_quiets<G: Game<Move = M>>(
        &mut self,
        game: &G,
        position: &G::Position,
        history: &mut MoveHistory,
        context: &Context,
    ) {
        self.quiet.moves.clear();
        game.quiet_moves(position, &self.noisy.moves, &mut self.quiet.moves);
        if self.orders_statically() && self.quiet.moves.len() > 1 {
            self.stage = Stage::EvaluateQuiets;
            return;
        }

        let scores = history.scores(context, self.killers);
        self.quiet.rank(
            #[inline(always)]
            |mv| {
                let statistics = scores.of(MoveKey::of(game, position, mv));
                statistics.saturating_add(game.promise(position, mv))
            },
        );

        if let Some(id) = self.table_move {
            self.quiet.favour(|mv| game.move_id(mv) == id);
        }
    }
}

/// A quiet move as the statistics see it.
#[derive(Clone, Copy, Default)]
pub struct MoveKey {
    pub id: u16,
    pub class: u16,
}

impl MoveKey {
    #[inline(always)]
    pub fn of<G: Game>(game: &G, position: &G::Position, mv: G::Move) -> MoveKey {
        MoveKey {
            id: game.move_id(mv),
            class: (game.move_class(position, mv) % MOVE_CLASSES) as u16,
        }
    }

    #[inline(always)]
    fn id_index(self) -> usize {
        usize::from(self.id) % IDS
    }

    /// The class is already in range. Saying so again spares a bounds check.
    #[inline(always)]
    fn class_index(self) -> usize {
        usize::from(self.class) % MOVE_CLASSES
    }
}

/// Who is to move, and the classes of the moves one and two plies ago.
#[derive(Clone, Copy)]
pub struct Context {
    pub side: usize,
    pub earlier: [u16; 2],
}

impl Context {
    /// The row for the last move when `back` is 0, and for the one before when it is 1.
    #[inline(always)]
    fn row(&self, back: usize) -> usize {
        self.side * MOVE_CLASSES + usize::from(self.earlier[back])
    }
}

type ByClass = [i16; MOVE_CLASSES];

/// A score that holds a bonus for now.
#[derive(Clone, Copy)]
struct Raised {
    index: usize,
    own_score: i16,
}

/// The rows for one setting.
struct Scores<'a> {
    by_id: &'a mut [i16; IDS],
    by_earlier: [&'a ByClass; 2],
    raised: [Raised; 3],
}

impl Scores<'_> {
    #[inline(always)]
    fn of(&self, key: MoveKey) -> i32 {
        i32::from(self.by_id[key.id_index()])
            + i32::from(self.by_earlier[0][key.class_index()])
            + i32::from(self.by_earlier[1][key.class_index()])
    }
}

impl Drop for Scores<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        // In reverse, because one move can have had two bonuses.
        for raised in self.raised.iter().rev() {
            self.by_id[raised.index % IDS] = raised.own_score;
        }
    }
}

/// Adds `bonus` to the score of the move, if there is one, without a branch.
#[inline(always)]
fn raise(by_id: &mut [i16; IDS], id: Option<u16>, bonus: i16) -> Raised {
    let index = usize::from(id.unwrap_or(0)) % IDS;
    let own_score = by_id[index];
    by_id[index] = own_score.saturating_add(bonus * i16::from(id.is_some()));
    Raised { index, own_score }
}

/// The pull towards zero keeps scores within the limit and lets old evidence fade.
#[inline(always)]
fn add_with_gravity(score: &mut i16, reward: i32) {
    let pull = i32::from(*score) * reward.abs() / HISTORY_LIMIT;
    *score += (reward - pull) as i16;
}

/// The history heuristic: statistics on which quiet moves have caused cut-offs.
pub struct MoveHistory {
    by_id: Vec<[i16; IDS]>,
    /// By side and earlier move: how each class did as a reply to it, or as its follow-up.
    by_earlier: [Vec<ByClass>; 2],
    /// By side and last move: the reply that last refuted it.
    countermoves: Vec<Option<u16>>,
}

impl MoveHistory {
    pub fn new() -> MoveHistory {
        const ROWS: usize = 2 * MOVE_CLASSES;
        MoveHistory {
            by_id: vec![[0; IDS]; 2],
            by_earlier: std::array::from_fn(|_| vec![[0; MOVE_CLASSES]; ROWS]),
            countermoves: vec![None; ROWS],
        }
    }

    pub fn clear(&mut self) {
        self.by_id.as_flattened_mut().fill(0);
        for rows in &mut self.by_earlier {
            rows.as_flattened_mut().fill(0);
        }
        self.countermoves.fill(None);
    }

    /// The killers' and the countermove's bonuses go into the table while it is read, so no move is
    /// compared with them.
    #[inline(always)]
    fn scores(&mut self, context: &Context, killers: [Option<u16>; 2]) -> Scores<'_> {
        let by_id = &mut self.by_id[context.side];
        let countermove = self.countermoves[context.row(0)];
        let raised = [
            raise(by_id, killers[0], KILLER_BONUSES[0]),
            raise(by_id, killers[1], KILLER_BONUSES[1]),
            raise(by_id, countermove, COUNTERMOVE_BONUS),
        ];

        let [replies, follow_ups] = &self.by_earlier;
        Scores {
            by_id,
            by_earlier: [&replies[context.row(0)], &follow_ups[context.row(1)]],
            raised,
        }
    }

    /// `best` caused a cut-off at this depth after `failed` had not.
    pub fn reward(&mut self, context: &Context, depth: i32, best: MoveKey, failed: &[MoveKey]) {
        let reward = (REWARD_PER_PLY * depth - REWARD_OFFSET).min(MOST_REWARD);
        self.countermoves[context.row(0)] = Some(best.id);

        self.adjust(context, best, reward);
        for &key in failed {
            self.adjust(context, key, -reward);
        }
    }

    #[inline(always)]
    fn adjust(&mut self, context: &Context, key: MoveKey, reward: i32) {
        add_with_gravity(&mut self.by_id[context.side][key.id_index()], reward);
        for (back, rows) in self.by_earlier.iter_mut().enumerate() {
            add_with_gravity(&mut rows[context.row(back)][key.class_index()], reward);
        }
    }
}

/// A list of moves that gives up its best one at a time, which is cheaper than sorting when few are
/// wanted.
///
/// Keys are scanned `BLOCK` at a time, so that the scan is a few vector instructions with no tail.
pub struct MoveList<M, const BLOCK: usize, const QUIET: bool> {
    pub moves: Vec<M>,
    /// A move's priority above its inverted index, so that the best, and the first of equals, is a
    /// plain maximum.
    keys: Vec<[i32; BLOCK]>,
    blocks: usize,
    index_bits: u32,
    /// In a long list, how many keys are left, once they are sorted.
    sorted: Option<usize>,
}

impl<M: Copy + Eq, const BLOCK: usize, const QUIET: bool> MoveList<M, BLOCK, QUIET> {
    fn new() -> Self {
        MoveList {
            moves: Vec::new(),
            keys: Vec::new(),
            blocks: 0,
            index_bits: 0,
            sorted: None,
        }
    }

    /// Gives the moves their priorities, which are clamped to what the index leaves of 32 bits.
    #[inline(always)]
    fn rank(&mut self, mut priority: impl FnMut(M) -> i32) {
        self.sorted = None;
        self.blocks = self.moves.len().div_ceil(BLOCK);
        if self.blocks == 0 {
            return;
        }
        if self.keys.len() < self.blocks {
            self.keys.resize(self.blocks, [0; BLOCK]);
        }
        self.keys[self.blocks - 1] = [TAKEN; BLOCK];

        let last_index = (self.blocks * BLOCK) as u32 - 1;
        let index_bits = last_index.ilog2() + 1;
        let most = i32::MAX >> index_bits;
        self.index_bits = index_bits;

        let mut inverted_index = 1 << index_bits;
        for (key, &mv) in self.keys.as_flattened_mut().iter_mut().zip(&self.moves) {
            inverted_index -= 1;
            *key = priority(mv).min(most).max(-most) << index_bits | inverted_index;
        }
    }

    /// Gives the greatest priority to the first move that is `wanted`.
    #[inline(always)]
    fn favour(&mut self, wanted: impl Fn(M) -> bool) {
        if let Some(index) = self.moves.iter().position(|&mv| wanted(mv)) {
            self.keys[index / BLOCK][index % BLOCK] = i32::MAX - index as i32;
        }
    }

    /// The best move left other than `tried`, unless its priority is below `least`.
    #[inline(always)]
    pub fn pick(
        &mut self,
        instructions: impl Instructions,
        least: i32,
        tried: Option<M>,
    ) -> Option<Picked<M>> {
        loop {
            let picked = self.take_best(instructions, least)?;
            if Some(picked.mv) != tried {
                return Some(picked);
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_best(&mut self, instructions: impl Instructions, least: i32) -> Option<Picked<M>> {
        let is_long = self.blocks > MOST_SCANNED_BLOCKS;
        let key = if is_long {
            self.greatest_sorted()
        } else {
            instructions.maximum(&self.keys[..self.blocks])
        };
        let priority = key >> self.index_bits;
        if key == TAKEN || priority < least {
            return None;
        }

        let index_mask = (1 << self.index_bits) - 1;
        let index = (!key & index_mask) as usize;
        if is_long {
            self.sorted = self.sorted.map(|left| left - 1);
        } else {
            self.keys[index / BLOCK][index % BLOCK] = TAKEN;
        }
        Some(Picked {
            mv: self.moves[index],
            quiet: QUIET,
            priority,
        })
    }

    #[cold]
    fn greatest_sorted(&mut self) -> i32 {
        let keys = self.keys[..self.blocks].as_flattened_mut();
        let left = *self.sorted.get_or_insert_with(|| {
            keys.sort_unstable();
            keys.len()
        });
        keys[..left].last().copied().unwrap_or(TAKEN)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::machine;

    fn drained(instructions: impl Instructions, priorities: &[i32]) -> Vec<usize> {
        let mut list = MoveList::<usize, 32, true>::new();

        // A longer list first, whose keys must not show through.
        for count in [300, priorities.len()] {
            list.moves = (0..count).collect();
            list.rank(|index| priorities.get(index).copied().unwrap_or(i32::MAX));
        }

        std::iter::from_fn(|| list.take_best(instructions, i32::MIN))
            .map(|picked| picked.mv)
            .collect()
    }

    fn priority_lists() -> impl Strategy<Value = Vec<i32>> {
        let priority = prop_oneof![-3..3, -90_000..90_000, Just(i32::MIN), Just(i32::MAX)];
        let length = prop_oneof![9 => 0..200_usize, 1 => 1000..1200_usize];
        length.prop_flat_map(move |length| prop::collection::vec(priority.clone(), length))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn moves_come_in_stably_sorted_order(priorities in priority_lists()) {
            let mut sorted: Vec<usize> = (0..priorities.len()).collect();
            sorted.sort_by_key(|&index| std::cmp::Reverse(priorities[index]));

            prop_assert_eq!(&drained(machine::Portable, &priorities), &sorted);
            #[cfg(target_arch = "x86_64")]
            if let Some(avx2) = machine::Avx2::detect() {
                prop_assert_eq!(&drained(avx2, &priorities), &sorted);
            }
        }
    }
}
