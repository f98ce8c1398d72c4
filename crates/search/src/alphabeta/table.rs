//! The transposition table. An entry stores its key XORed with its data, so a torn write reads as a miss and no lock
//! is needed.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::score::is_decided;
use crate::{Error, allocate, machine, slot};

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
}

impl Entry {
    /// Whether the score settles a search with this window.
    #[inline(always)]
    pub fn settles(&self, alpha: i32, beta: i32) -> bool {
        match self.bound {
            Bound::Exact => true,
            Bound::Lower => self.score >= beta,
            Bound::Upper => self.score <= alpha,
        }
    }
}

const GENERATIONS: u64 = 32;

/// From the low bits: score 32, move 16, depth 8, bound 2, has a move 1, generation 5. Zero is an empty slot.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    #[inline(always)]
    fn new(entry: &Entry, generation: u64) -> Packed {
        let mv = entry.move_id.map_or(0, |id| u64::from(id) << 32 | 1 << 58);
        Packed(
            u64::from(entry.score as u32)
                | mv
                | u64::from(entry.depth as u8) << 48
                | (entry.bound as u64) << 56
                | generation << 59,
        )
    }

    #[inline(always)]
    fn entry(self) -> Entry {
        Entry {
            score: self.0 as i32,
            move_id: (self.0 >> 58 & 1 != 0).then_some((self.0 >> 32) as u16),
            depth: i32::from((self.0 >> 48) as u8),
            bound: [Bound::Upper, Bound::Upper, Bound::Lower, Bound::Exact]
                [(self.0 >> 56 & 3) as usize],
        }
    }

    #[inline(always)]
    fn age(self, generation: u64) -> i32 {
        (generation.wrapping_sub(self.0 >> 59) % GENERATIONS) as i32
    }
}

#[derive(Default)]
#[repr(align(64))]
struct Bucket([[AtomicU64; 2]; 4]);

pub struct Table {
    buckets: Vec<Bucket>,
    generation: u64,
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

impl Table {
    pub fn new(megabytes: usize) -> Result<Table, Error> {
        Ok(Table {
            buckets: allocate(megabytes * ((1 << 20) / size_of::<Bucket>()))?,
            generation: 0,
        })
    }

    pub fn clear(&mut self) {
        self.buckets.fill_with(Bucket::default);
        self.generation = 0;
    }

    pub fn age(&mut self) {
        self.generation = (self.generation + 1) % GENERATIONS;
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[slot(key, self.buckets.len())]
    }

    /// Starts loading the bucket of `key`, which hides most of the cache miss.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        machine::prefetch(self.bucket(key));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        self.bucket(key).0.iter().find_map(|[check, data]| {
            let data = data.load(Relaxed);
            (check.load(Relaxed) ^ data == key && data != 0).then(|| {
                let entry = Packed(data).entry();
                Entry {
                    score: shifted(entry.score, -(ply as i32)),
                    ..entry
                }
            })
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let bucket = self.bucket(key);
        let (mut victim, mut least_worth) = (&bucket.0[0], i32::MAX);
        for place in &bucket.0 {
            let data = Packed(place[1].load(Relaxed));
            let (old, age) = (data.entry(), data.age(self.generation));
            if data.0 != 0 && place[0].load(Relaxed) ^ data.0 == key {
                if age == 0 && entry.bound != Bound::Exact && entry.depth + 3 < old.depth {
                    return;
                }
                (victim, entry.move_id) = (place, entry.move_id.or(old.move_id));
                break;
            }
            let worth = if data.0 == 0 {
                i32::MIN
            } else {
                old.depth - 4 * age
            };
            if worth < least_worth {
                (victim, least_worth) = (place, worth);
            }
        }
        entry.score = shifted(entry.score, ply as i32);
        let data = Packed::new(&entry, self.generation).0;
        victim[0].store(key ^ data, Relaxed);
        victim[1].store(data, Relaxed);
    }
}
