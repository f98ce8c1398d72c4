//! Values of states that have been searched, shared by threads.

use std::sync::Mutex;

use crate::Error;
use crate::buckets::allocate;
use crate::hashing::{slot, spread};

/// A searcher's selection never changes, so it needs no part in the key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key {
    pub state: u64,
    pub context: u64,
    pub depth: u32,
}

/// How a cached value relates to the true one. Only Star pruning leaves bounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Exact,
    Lower,
    Upper,
}

#[derive(Clone, Copy)]
pub struct Entry<V> {
    pub key: Key,
    pub value: V,
    pub bound: Bound,
    pub proved: bool,
    /// The states that were valued to find it.
    pub nodes: u64,
}

type Slot<V> = Mutex<Option<Entry<V>>>;

/// One entry a slot, the newest winning. Values can be large, so slots are locked; a busy slot
/// counts as a miss.
pub struct Cache<V>(Vec<Slot<V>>);

impl<V: Copy> Cache<V> {
    pub fn new(entries: usize) -> Result<Self, Error> {
        allocate(entries).map(Cache)
    }

    pub fn clear(&mut self) {
        self.0.fill_with(Mutex::default);
    }

    pub fn get(&self, key: Key) -> Option<Entry<V>> {
        let slot = self.slot(key)?.try_lock().ok()?;
        slot.filter(|entry| entry.key == key)
    }

    pub fn put(&self, entry: Entry<V>) {
        if let Some(Ok(mut slot)) = self.slot(entry.key).map(Mutex::try_lock) {
            *slot = Some(entry);
        }
    }

    /// There is none in a cache of no entries.
    fn slot(&self, key: Key) -> Option<&Slot<V>> {
        let setting = spread(key.context.wrapping_add(key.depth.into()));
        self.0.get(slot(key.state ^ setting, self.0.len()))
    }
}
