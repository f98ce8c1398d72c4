//! The transposition table: what earlier visits learnt about a position.

use super::score::is_decided;
use crate::Error;
use crate::buckets::Buckets;

/// Searches are numbered modulo this, to tell old entries from new.
const GENERATIONS: u64 = 32;
/// When a bucket is full, each search since an entry was stored costs it this many plies of depth.
const DEPTH_PER_GENERATION: i32 = 4;
/// A position's new bound replaces its old entry unless that is more than this much deeper.
const REPLACED_WITHIN: i32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub score: i32,
    pub move_id: Option<u16>,
    pub depth: i32,
    pub bound: Bound,
    /// The score rests on the rules alone, so it holds at any depth.
    pub proved: bool,
}

impl Entry {
    /// Whether the score settles a search with this window.
    #[inline(always)]
    pub fn cuts_off(&self, alpha: i32, beta: i32) -> bool {
        match self.bound {
            Bound::Exact => true,
            Bound::Lower => self.score >= beta,
            Bound::Upper => self.score <= alpha,
        }
    }

    /// Two bounds that meet make an exact score. Where both sides can be in one position, each asks
    /// for its own bound, and they would otherwise overwrite each other without end.
    #[inline(always)]
    fn joined_with(self, old: Entry) -> Entry {
        let meets = self.score == old.score && self.bound != old.bound;
        if !meets || self.bound == Bound::Exact || old.depth < self.depth || self.depth == 0 {
            return self;
        }
        Entry {
            bound: Bound::Exact,
            proved: self.proved && old.proved,
            ..self
        }
    }
}

/// An entry and its generation in 64 bits, the score lowest. The bound makes it non-zero.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    const MOVE: u32 = 32;
    const DEPTH: u32 = 48;
    const PROVED: u32 = 55;
    const BOUND: u32 = 56;
    const HAS_MOVE: u32 = 58;
    const GENERATION: u32 = 59;

    const DEPTH_MASK: u64 = 0x7f;

    #[inline(always)]
    fn new(entry: &Entry, generation: u64) -> Packed {
        let move_bits = match entry.move_id {
            Some(id) => u64::from(id) << Packed::MOVE | 1 << Packed::HAS_MOVE,
            None => 0,
        };
        Packed(
            u64::from(entry.score as u32)
                | move_bits
                | (entry.depth as u64 & Packed::DEPTH_MASK) << Packed::DEPTH
                | u64::from(entry.proved) << Packed::PROVED
                | (entry.bound as u64) << Packed::BOUND
                | generation << Packed::GENERATION,
        )
    }

    #[inline(always)]
    fn entry(self) -> Entry {
        const BOUNDS: [Bound; 4] = [Bound::Upper, Bound::Upper, Bound::Lower, Bound::Exact];
        let has_move = self.0 >> Packed::HAS_MOVE & 1 != 0;

        Entry {
            score: self.0 as i32,
            move_id: has_move.then_some((self.0 >> Packed::MOVE) as u16),
            depth: (self.0 >> Packed::DEPTH & Packed::DEPTH_MASK) as i32,
            bound: BOUNDS[(self.0 >> Packed::BOUND & 3) as usize],
            proved: self.0 >> Packed::PROVED & 1 != 0,
        }
    }

    #[inline(always)]
    fn age(self, generation: u64) -> i32 {
        (generation.wrapping_sub(self.0 >> Packed::GENERATION) % GENERATIONS) as i32
    }
}

/// Forced results are stored by their distance from the node, not from the root.
#[inline(always)]
fn shifted(score: i32, plies: i32) -> i32 {
    if is_decided(score) {
        score + score.signum() * plies
    } else {
        score
    }
}

pub struct Table {
    buckets: Buckets,
    generation: u64,
    is_empty: bool,
}

impl Table {
    pub fn new(megabytes: usize) -> Result<Table, Error> {
        Ok(Table {
            buckets: Buckets::new(megabytes)?,
            generation: 0,
            is_empty: true,
        })
    }

    pub fn clear(&mut self) {
        if !self.is_empty {
            self.buckets.clear();
        }
        self.generation = 0;
        self.is_empty = true;
    }

    pub fn begin_search(&mut self) {
        self.generation = (self.generation + 1) % GENERATIONS;
        self.is_empty = false;
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        self.buckets.prefetch(key);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let mut entry = Packed(self.buckets.find(key)?).entry();
        entry.score = shifted(entry.score, -(ply as i32));
        Some(entry)
    }

    /// Overwrites the position's own entry if it has one, and otherwise the least valuable. Says
    /// whether the position is new to this search.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn store(&self, key: u64, ply: usize, mut entry: Entry, joins_bounds: bool) -> bool {
        entry.score = shifted(entry.score, ply as i32);
        let mut is_new = true;
        let places = self.buckets.places(key);
        let mut victim = &places[0];
        let mut least_worth = i32::MAX;

        for place in places {
            let data = place.data();
            let old = Packed(data).entry();
            let age = Packed(data).age(self.generation);

            if place.holds(key, data) {
                let is_much_shallower = entry.depth + REPLACED_WITHIN < old.depth;
                if age == 0 && entry.bound != Bound::Exact && is_much_shallower {
                    return false;
                }
                if joins_bounds {
                    entry = entry.joined_with(old);
                }
                is_new = age > 0;
                victim = place;
                entry.move_id = entry.move_id.or(old.move_id);
                break;
            }

            let worth = if data == 0 {
                i32::MIN
            } else {
                old.depth - DEPTH_PER_GENERATION * age
            };
            if worth < least_worth {
                victim = place;
                least_worth = worth;
            }
        }

        victim.write(key, Packed::new(&entry, self.generation).0);
        is_new
    }
}
