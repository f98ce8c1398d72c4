//! The table of proofs: for each position, both bounds on its value.
//!
//! It starts small and grows as it fills, so an easy position is solved within the processor's
//! cache.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::sharing::Splits;
use super::test::Answer;
use crate::Error;
use crate::bounds::Bounds;
use crate::buckets::Buckets;
use crate::hashing::{slot, spread};

/// Far more than the positions that threads are working on near the root.
const BUSY_SLOTS: usize = 1024;

/// The effort of a proof that a depth-first search might never find again.
pub const HIGH_EFFORT: u8 = 20;

#[derive(Clone, Copy)]
pub struct Entry {
    pub bounds: Bounds,
    /// The move that first proved the lower bound. Its own proof is older, so following these moves
    /// leads to the end of the game and never round a cycle.
    pub move_id: Option<u16>,
    /// The binary logarithm of the nodes that the proof took, plus one.
    pub effort: u8,
}

impl Entry {
    const MOST: u32 = 16;
    const MOVE: u32 = 32;
    const HAS_MOVE: u32 = 48;
    /// The effort is highest, so the packed entry that is cheapest to prove again is the smallest.
    const EFFORT: u32 = 56;

    #[inline(always)]
    pub fn effort_of(nodes: u64) -> u8 {
        nodes.max(1).ilog2() as u8 + 1
    }

    #[inline(always)]
    fn pack(self) -> u64 {
        let move_bits = match self.move_id {
            Some(id) => u64::from(id) << Entry::MOVE | 1 << Entry::HAS_MOVE,
            None => 0,
        };
        u64::from(self.bounds.least as u16)
            | u64::from(self.bounds.most as u16) << Entry::MOST
            | move_bits
            | u64::from(self.effort) << Entry::EFFORT
    }

    #[inline(always)]
    fn unpack(data: u64) -> Entry {
        let has_move = data >> Entry::HAS_MOVE & 1 != 0;
        Entry {
            bounds: Bounds {
                least: i32::from(data as i16),
                most: i32::from((data >> Entry::MOST) as i16),
            },
            move_id: has_move.then_some((data >> Entry::MOVE) as u16),
            effort: (data >> Entry::EFFORT) as u8,
        }
    }

    #[inline(always)]
    fn merged_with(self, old: Entry) -> Entry {
        let raises_least = self.bounds.least > old.bounds.least;
        Entry {
            bounds: self.bounds.and(old.bounds),
            move_id: if raises_least {
                self.move_id
            } else {
                old.move_id
            },
            effort: self.effort.max(old.effort),
        }
    }
}

pub struct Table {
    buckets: Buckets,
    /// Stored since it was cleared, some of them in the place of others.
    entries: AtomicU64,
    /// The keys of positions that some thread is searching.
    busy: Vec<AtomicU64>,
    salts_issued: AtomicU64,
    /// Some line has come back to a position.
    has_cycles: AtomicBool,
    /// Some entries come from another process, which may have other IDs for its moves.
    pub is_imported: bool,
    pub splits: Splits,
}

impl Table {
    pub fn new(megabytes: usize) -> Result<Table, Error> {
        Ok(Table {
            buckets: Buckets::small(megabytes)?,
            entries: AtomicU64::new(0),
            busy: (0..BUSY_SLOTS).map(|_| AtomicU64::new(0)).collect(),
            salts_issued: AtomicU64::new(0),
            has_cycles: AtomicBool::new(false),
            is_imported: false,
            splits: Splits::default(),
        })
    }

    pub fn clear(&mut self) {
        self.buckets.clear_and_shrink();
        self.entries = AtomicU64::new(0);
        self.salts_issued = AtomicU64::new(0);
        self.has_cycles = AtomicBool::new(false);
        self.is_imported = false;
        self.splits = Splits::default();
    }

    #[cold]
    pub fn note_cycle(&self) {
        // Reading first keeps the cache line shared among threads.
        if !self.has_cycles() {
            self.has_cycles.store(true, Relaxed);
        }
    }

    pub fn has_cycles(&self) -> bool {
        self.has_cycles.load(Relaxed)
    }

    pub fn count_entries(&self, count: u64) {
        if self.buckets.can_grow() {
            self.entries.fetch_add(count, Relaxed);
        }
    }

    pub fn should_grow(&self) -> bool {
        // Fuller than this, many buckets overflow.
        let comfortable = self.buckets.place_count() as u64 * 3 / 4;
        self.buckets.can_grow() && self.entries.load(Relaxed) >= comfortable
    }

    pub fn make_room(&mut self) {
        while self.should_grow() {
            self.buckets.grow();
        }
    }

    /// A new number to mix into keys, which gives entries that nobody else will find.
    pub fn fresh_salt(&self) -> u64 {
        spread(spread(self.salts_issued.fetch_add(1, Relaxed) + 1))
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        self.buckets.prefetch(key);
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        self.buckets.find(key).map(Entry::unpack)
    }

    /// Adds to the position's own entry if it has one.
    #[inline(always)]
    pub fn store(&self, key: u64, entry: Entry) {
        self.write(key, |old| match old {
            Some(old) => entry.merged_with(Entry::unpack(old)).pack(),
            None => entry.pack(),
        });
    }

    /// Keeps the attacker's success in a test, which a search of narrow lines has proved.
    pub fn store_success(
        &self,
        key: u64,
        any: Bounds,
        target: i32,
        move_id: Option<u16>,
        effort: u8,
    ) {
        let entry = Entry {
            bounds: any.with_bound(Answer::success(target).bound, target),
            move_id,
            effort: effort.max(HIGH_EFFORT),
        };
        self.store(key, entry);
    }

    /// The key of a note on one test of a position, for the search that drew this `salt`.
    pub fn note_key(key: u64, target: i32, salt: u64) -> u64 {
        spread(key) ^ spread(salt.wrapping_add(target as u64))
    }

    /// What [`Table::store_note`] has kept.
    pub fn note(&self, salted_key: u64) -> Option<u64> {
        Some(self.buckets.find(salted_key)? % (1 << Entry::EFFORT))
    }

    /// Keeps 56 bits that are no proof.
    pub fn store_note(&self, salted_key: u64, note: u64, effort: u8) {
        self.write(salted_key, |old| {
            let effort = old.map_or(effort, |old| effort.max(Entry::unpack(old).effort));
            note | u64::from(effort) << Entry::EFFORT
        });
    }

    /// Replaces the key's own data if it has any, and otherwise the cheapest.
    #[inline(always)]
    fn write(&self, key: u64, updated: impl FnOnce(Option<u64>) -> u64) {
        let places = self.buckets.places(key);
        let mut victim = &places[0];
        let mut cheapest = u64::MAX;

        for place in places {
            let data = place.data();
            if place.holds(key, data) {
                return place.write(key, updated(Some(data)));
            }
            if data < cheapest {
                victim = place;
                cheapest = data;
            }
        }
        victim.write(key, updated(None));
    }

    /// Each key with its data, notes too.
    pub fn exported(&self) -> impl Iterator<Item = [u64; 2]> + Clone {
        self.buckets.entries()
    }

    /// The key with its data, if it has any.
    pub fn export(&self, key: u64) -> Option<[u64; 2]> {
        Some([key, self.buckets.find(key)?])
    }

    /// Adds a proof of another table's.
    pub fn import(&mut self, [key, data]: [u64; 2]) {
        self.is_imported = true;
        self.count_entries(1);
        self.make_room();
        self.store(key, Entry::unpack(data));
    }

    /// Puts back what has been exported, and counted already.
    pub fn restore(&mut self, [key, data]: [u64; 2]) {
        self.is_imported = true;
        self.write(key, |_| data);
    }

    pub fn salts_issued(&mut self) -> &mut u64 {
        self.salts_issued.get_mut()
    }

    pub fn is_busy(&self, key: u64) -> bool {
        self.busy[slot(key, BUSY_SLOTS)].load(Relaxed) == key
    }

    /// This is only a hint for sharing out work, so a wrong mark costs nothing but time.
    pub fn mark_busy(&self, key: u64, busy: bool) {
        let mark = if busy { key } else { !key };
        self.busy[slot(key, BUSY_SLOTS)].store(mark, Relaxed);
    }
}
