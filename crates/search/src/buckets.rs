//! The memory of a transposition table: 64 bits of data for each key, shared by threads.
//!
//! A place stores its key XORed with its data, so a torn write reads as a miss and no lock is
//! needed. The whole key is compared, so two positions are confused only if their keys are equal.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::error::check_range;
use crate::hashing::slot;
use crate::{Error, machine};

/// The largest table that can be asked for, in megabytes.
pub const MAX_TABLE_MB: usize = 16_384;

pub fn check_table_size(megabytes: usize) -> Result<(), Error> {
    check_range("the table size in megabytes", megabytes, 1..=MAX_TABLE_MB)
}

/// `len` default values.
pub fn allocate<T: Default>(len: usize) -> Result<Vec<T>, Error> {
    let mut values = reserve(len)?;
    values.resize_with(len, T::default);
    Ok(values)
}

/// Room for `len` values, or an error instead of an abort when the memory is not there.
fn reserve<T>(len: usize) -> Result<Vec<T>, Error> {
    let mut values = Vec::new();
    if values.try_reserve_exact(len).is_err() {
        let why = "there is not enough memory for the table";
        return Err(Error::InvalidOption(why.into()));
    }

    machine::prefer_huge_pages(values.spare_capacity_mut());
    Ok(values)
}

/// Room for one entry. Data of zero means that it is empty.
#[derive(Default)]
pub struct Place {
    check: AtomicU64,
    data: AtomicU64,
}

impl Place {
    #[inline(always)]
    pub fn data(&self) -> u64 {
        self.data.load(Relaxed)
    }

    /// The key of `data`, just read from here.
    #[inline(always)]
    pub fn key(&self, data: u64) -> u64 {
        self.check.load(Relaxed) ^ data
    }

    /// Whether `data`, just read from here, belongs to `key`.
    #[inline(always)]
    pub fn holds(&self, key: u64, data: u64) -> bool {
        self.key(data) == key && data != 0
    }

    #[inline(always)]
    pub fn write(&self, key: u64, data: u64) {
        self.check.store(key ^ data, Relaxed);
        self.data.store(data, Relaxed);
    }
}

/// This many fill one cache line.
const PLACES: usize = 4;

/// The places that one key may use.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([Place; PLACES]);

const PER_MEGABYTE: usize = (1 << 20) / size_of::<Bucket>();

/// A table that starts small has this many buckets, which fit the fastest cache.
const FEWEST: usize = 512;
const GROWTH: usize = 4;

pub struct Buckets(Vec<Bucket>);

impl Buckets {
    pub fn new(megabytes: usize) -> Result<Buckets, Error> {
        allocate(megabytes * PER_MEGABYTE).map(Buckets)
    }

    /// A small table that can [`grow`](Buckets::grow) to `megabytes`.
    pub fn small(megabytes: usize) -> Result<Buckets, Error> {
        let mut buckets = Buckets(reserve(megabytes * PER_MEGABYTE)?);
        buckets.clear_and_shrink();
        Ok(buckets)
    }

    pub fn clear(&mut self) {
        self.0.fill_with(Bucket::default);
    }

    pub fn clear_and_shrink(&mut self) {
        self.0.clear();
        self.0.resize_with(FEWEST, Bucket::default);
    }

    pub fn place_count(&self) -> usize {
        self.0.len() * PLACES
    }

    /// Each key with its data.
    pub fn entries(&self) -> impl Iterator<Item = [u64; 2]> + Clone {
        let places = self.0.iter().flat_map(|bucket| &bucket.0);
        let used = places.filter(|place| place.data() != 0);
        used.map(|place| [place.key(place.data()), place.data()])
    }

    pub fn can_grow(&self) -> bool {
        self.0.len() < self.0.capacity()
    }

    /// Spreads the entries over more of the memory that was reserved.
    pub fn grow(&mut self) {
        let old_len = self.0.len();
        let len = (old_len * GROWTH).min(self.0.capacity());
        self.0.resize_with(len, Bucket::default);

        // No entry moves down, so from the top each lands in a bucket that has had its turn.
        for index in (0..old_len).rev() {
            let Bucket(old_places) = std::mem::take(&mut self.0[index]);
            for old in old_places.iter().filter(|place| place.data() != 0) {
                let key = old.key(old.data());
                if let Some(free) = self.places(key).iter().find(|place| place.data() == 0) {
                    free.write(key, old.data());
                }
            }
        }
    }

    #[inline(always)]
    pub fn places(&self, key: u64) -> &[Place; PLACES] {
        &self.0[slot(key, self.0.len())].0
    }

    /// Starts loading the places of `key`, which hides most of the cache miss.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        machine::prefetch(self.places(key));
    }

    #[inline(always)]
    pub fn find(&self, key: u64) -> Option<u64> {
        for place in self.places(key) {
            let data = place.data();
            if place.holds(key, data) {
                return Some(data);
            }
        }
        None
    }
}
