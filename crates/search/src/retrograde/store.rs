//! A table's contents, in memory or in a file.

use std::path::Path;

use oihan_files::FileError;
use oihan_files::arrays::{Array, Arrays, Format};

use super::numbered::covered_stages;
use crate::Error;
use crate::fingerprint::{check_fingerprint, fingerprint};
use crate::hashing::tagged;
use crate::rules::Rules;

const FORMAT: Format = Format {
    magic: *b"OIHAN-TB",
    version: 1,
    name: "a table",
};

/// A cell for each position. Each kind of table says what a cell stands for, by its `legend`.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Store {
    has_dice: bool,
    /// Sorted. Without any, a position's number is its place.
    keys: Array,
    /// Of 1, 2 or 4 bytes each. Zero stands for no position.
    cells: Array,
    width: usize,
    /// The cells that are not zero.
    len: usize,
    pub legend: Vec<[u64; 2]>,
}

impl Store {
    /// From `cells` that are no more than `greatest`.
    pub fn new(
        has_dice: bool,
        keys: Array,
        cells: impl Iterator<Item = u32>,
        greatest: u32,
        legend: Vec<[u64; 2]>,
    ) -> Store {
        let mut len = 0;
        let cells = cells.inspect(|&cell| len += usize::from(cell != 0));
        let (cells, width) = match greatest {
            ..=0xff => (cells.map(|cell| cell as u8).collect(), 1),
            0x100..=0xffff => (cells.map(|cell| cell as u16).collect(), 2),
            _ => (cells.collect(), 4),
        };
        Store {
            has_dice,
            keys,
            cells,
            width,
            len,
            legend,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    fn places(&self) -> usize {
        self.cells.count::<u8>() / self.width.max(1)
    }

    pub fn is_numbered(&self) -> bool {
        self.keys.count::<u64>() == 0
    }

    /// The cell of a key or a number, unless there is none or that part of the file is damaged.
    pub fn cell(&self, key: u64) -> Option<u32> {
        if self.is_numbered() {
            return self.cell_at(key.try_into().ok()?);
        }

        let mut places = 0..self.places();
        while !places.is_empty() {
            let middle = places.start.midpoint(places.end);
            match self.keys.get::<u64>(middle).ok()?.cmp(&key) {
                std::cmp::Ordering::Less => places.start = middle + 1,
                std::cmp::Ordering::Equal => return self.cell_at(middle),
                std::cmp::Ordering::Greater => places.end = middle,
            }
        }
        None
    }

    fn cell_at(&self, place: usize) -> Option<u32> {
        let cell = match self.width {
            _ if place >= self.places() => return None,
            1 => self.cells.get::<u8>(place).map(u32::from),
            2 => self.cells.get::<u16>(place).map(u32::from),
            _ => self.cells.get(place),
        };
        cell.ok().filter(|&cell| cell != 0)
    }

    /// Each key or number with its cell, in order.
    pub fn entries(&self) -> impl Iterator<Item = (u64, u32)> {
        (0..self.places()).filter_map(|place| {
            let key = match self.is_numbered() {
                true => place as u64,
                false => self.keys.get(place).ok()?,
            };
            Some((key, self.cell_at(place)?))
        })
    }

    /// Opens `file` if it is there, and otherwise builds the table and saves it.
    pub fn kept_in<R: Rules>(
        file: Option<&Path>,
        rules: &R,
        starts: Vec<R::Position>,
        build: impl FnOnce(Vec<R::Position>) -> Result<Store, Error>,
    ) -> Result<Store, Error> {
        let Some(path) = file else {
            return build(starts);
        };
        if path.exists() {
            return Store::open(path, rules, &starts);
        }

        oihan_files::check_writable(path).map_err(FileError::from)?;
        let fingerprint = fingerprint_of(rules, &starts)?;
        let store = build(starts)?;
        let arrays = store.arrays(fingerprint);
        FORMAT.save(path, |out| {
            arrays.iter().try_for_each(|it| out.put_array(it))
        })?;
        Ok(store)
    }

    pub fn open<R: Rules>(path: &Path, rules: &R, starts: &[R::Position]) -> Result<Store, Error> {
        let expected = fingerprint_of(rules, starts)?;
        let needed = covered_stages(rules, starts)?.and_then(|ends| ends.last().copied());

        let arrays = FORMAT.open(path)?;
        let read = || {
            let (store, fingerprint) = Store::of(arrays)?;
            check_fingerprint(fingerprint, expected)?;
            if needed > Some(store.places() as u64) {
                let why = "the table was made from a position that is nearer the end";
                return Err(FileError::Contents(why.into()));
            }
            Ok(store)
        };
        Ok(read().map_err(|error| error.at(path))?)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.to_bytes(&self.arrays(0))
    }

    pub fn parse(bytes: &[u8], has_dice: bool) -> Result<Store, Error> {
        let (store, _) = Store::of(FORMAT.parse(bytes)?)?;
        if store.has_dice != has_dice {
            let kind = if store.has_dice { "with" } else { "without" };
            return Err(FileError::Contents(format!("the table is of a game {kind} dice")).into());
        }
        Ok(store)
    }

    fn arrays(&self, fingerprint: u64) -> [Array; 4] {
        let header = [
            fingerprint,
            self.has_dice.into(),
            self.width as u64,
            self.len as u64,
        ];
        let legend = self.legend.iter().copied().collect();
        [
            Array::from_iter(header),
            legend,
            self.keys.clone(),
            self.cells.clone(),
        ]
    }

    fn of(Arrays([header, legend, keys, cells]): Arrays<4>) -> Result<(Store, u64), FileError> {
        let [fingerprint, has_dice, width, len] = header.only::<[u64; 4]>()?;
        let store = Store {
            has_dice: has_dice != 0,
            keys,
            cells,
            width: width as usize,
            len: len as usize,
            legend: legend.to_vec()?,
        };
        Ok((store, fingerprint))
    }
}

/// A numbered table is the same from any start, so it is known by a sample of its positions.
fn fingerprint_of<R: Rules>(rules: &R, starts: &[R::Position]) -> Result<u64, Error> {
    const SAMPLES: u64 = 256;

    let Some(numbering) = rules.numbering() else {
        let of_rules = starts.first().map_or(Ok(0), |it| fingerprint(rules, it))?;
        return Ok(starts
            .iter()
            .map(|it| rules.value_key(it))
            .fold(of_rules, tagged));
    };

    let count = numbering.count();
    let numbers = (0..count).rev().step_by(((count / SAMPLES) | 1) as usize);
    let samples = Vec::from_iter(numbers.filter_map(|number| numbering.position_of(number)));
    let unfinished = samples.iter().find(|it| rules.ending(it).is_none());
    let of_rules = unfinished.map_or(Ok(0), |it| fingerprint(rules, it))?;
    Ok(samples
        .iter()
        .map(|it| rules.value_key(it))
        .fold(tagged(of_rules, count), tagged))
}
