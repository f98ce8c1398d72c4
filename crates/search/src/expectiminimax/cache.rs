use std::sync::Mutex;

use crate::{Error, allocate, slot};

#[derive(Clone, Copy)]
pub struct Cached<V> {
    pub value: V,
    /// The states that were valued to find it.
    pub nodes: u64,
}

/// The state's key, the context's key and the depth. A searcher's selection never changes, so it needs no part.
pub type Key = (u64, u64, u32);

type Slot<V> = Mutex<Option<(Key, Cached<V>)>>;

/// One value a slot, the newest winning. Values can be large, so slots are locked; a busy slot counts as a miss.
pub struct Cache<V>(Vec<Slot<V>>);

impl<V: Copy> Cache<V> {
    pub fn new(entries: usize) -> Result<Self, Error> {
        allocate(entries).map(Cache)
    }

    pub fn clear(&mut self) {
        self.0.fill_with(Mutex::default);
    }

    fn slot(&self, (state, context, depth): Key) -> Option<&Slot<V>> {
        self.0.get(slot(
            state ^ crate::spread(context.wrapping_add(depth.into())),
            self.0.len(),
        ))
    }

    pub fn get(&self, key: Key) -> Option<Cached<V>> {
        self.slot(key)?
            .try_lock()
            .ok()?
            .filter(|entry| entry.0 == key)
            .map(|entry| entry.1)
    }

    pub fn put(&self, key: Key, cached: Cached<V>) {
        if let Some(Ok(mut slot)) = self.slot(key).map(Mutex::try_lock) {
            *slot = Some((key, cached));
        }
    }
}
