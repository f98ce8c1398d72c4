//! Any game of our search crate as a game of the `minimax` crate, so that both get the same rules
//! and evaluation.
#![allow(dead_code, reason = "each benchmark uses a part")]

use std::cell::Cell;
use std::marker::PhantomData;
use std::time::Duration;

use minimax::{IterativeOptions, IterativeSearch, Strategy, Winner};
use oihan_search::{Game, Outcome};

/// The size of our own alpha-beta's default table.
const TABLE_BYTES: usize = 16 << 20;
/// The crate keeps its move statistics in a table of this many.
const MOVE_INDICES: u16 = 512;

/// A game and evaluation that need no value to be called, as the `minimax` crate requires.
pub trait Shared: 'static {
    type Rules: Game<Position: Clone>;

    fn rules() -> Self::Rules;

    fn evaluate(position: &Position<Self>) -> i32;

    /// Visits the noisy moves, and then the others unless `noisy_only`.
    fn each_move(position: &Position<Self>, noisy_only: bool, visit: impl FnMut(Move<Self>));

    /// The crate's options for this game.
    fn options() -> IterativeOptions;
}

pub type Position<S> = <<S as Shared>::Rules as Game>::Position;
pub type Move<S> = <<S as Shared>::Rules as Game>::Move;

thread_local! {
    /// Moves made, which is how our alpha-beta counts nodes too.
    pub static NODES: Cell<u64> = const { Cell::new(0) };
}

pub struct Adapter<S>(PhantomData<S>);

/// The crate has no null move of its own, so `None` is one.
impl<S: Shared> minimax::Game for Adapter<S> {
    type S = Position<S>;
    type M = Option<Move<S>>;

    fn generate_moves(position: &Self::S, moves: &mut Vec<Self::M>) -> Option<Winner> {
        Self::get_winner(position).or_else(|| {
            S::each_move(position, false, |mv| moves.push(Some(mv)));
            moves.is_empty().then_some(Winner::Draw)
        })
    }

    fn apply(position: &mut Self::S, mv: Self::M) -> Option<Self::S> {
        NODES.set(NODES.get() + 1);
        match mv {
            Some(mv) => Some(S::rules().play(position, mv)),
            None => S::rules().pass(position),
        }
    }

    fn get_winner(position: &Self::S) -> Option<Winner> {
        S::rules().outcome(position).map(|outcome| match outcome {
            Outcome::Win => Winner::PlayerToMove,
            Outcome::Draw => Winner::Draw,
            Outcome::Loss => Winner::PlayerJustMoved,
        })
    }

    /// The crate uses both halves of a key as they come, so they must be well mixed.
    fn zobrist_hash(position: &Self::S) -> u64 {
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed = S::rules().key(position).wrapping_mul(GOLDEN);
        mixed ^ mixed >> 32
    }

    fn null_move(position: &Self::S) -> Option<Self::M> {
        S::rules().pass(position).map(|_| None)
    }

    fn table_index(mv: Self::M) -> u16 {
        mv.map_or(0, |mv| S::rules().move_id(mv) % MOVE_INDICES)
    }

    fn max_table_index() -> u16 {
        MOVE_INDICES - 1
    }
}

impl<S: Shared> minimax::Evaluator for Adapter<S> {
    type G = Self;

    fn evaluate(&self, position: &Position<S>) -> minimax::Evaluation {
        S::evaluate(position) as minimax::Evaluation
    }

    fn generate_noisy_moves(&self, position: &Position<S>, moves: &mut Vec<Option<Move<S>>>) {
        S::each_move(position, true, |mv| moves.push(Some(mv)));
    }
}

pub struct Peer<S: Shared>(IterativeSearch<Adapter<S>>);

impl<S: Shared> Peer<S> {
    pub fn new() -> Self {
        let options = S::options().with_table_byte_size(TABLE_BYTES);
        Peer(IterativeSearch::new(Adapter(PhantomData), options))
    }

    /// The nodes a second that the crate reports for its last search. It leaves out quiescence.
    pub fn reported_speed(&self, position: &Position<S>) -> Option<f64> {
        let statistics = self.0.stats(&mut position.clone());
        let last_line = statistics.lines().last()?;
        last_line.strip_suffix(" nodes/sec")?.parse().ok()
    }

    /// The crate gives no move if its first iteration runs out of time, so it then gets depth 1 for
    /// free.
    pub fn choose(&mut self, position: &Position<S>, time: Duration) -> Option<Move<S>> {
        self.0.set_timeout(time);
        self.0.choose_move(position).or_else(|| {
            self.0.set_max_depth(1);
            self.0.choose_move(position)
        })?
    }

    /// 1, 0 or -1, for a game that is over within `plies`.
    pub fn solve(&mut self, position: &Position<S>, plies: u8) -> i32 {
        self.0.set_max_depth(plies);
        self.0.choose_move(position);

        match self.0.root_value() {
            minimax::BEST_EVAL => 1,
            minimax::WORST_EVAL => -1,
            _ => 0,
        }
    }
}
