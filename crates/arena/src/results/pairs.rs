//! Pairs of games, and telling those that repeat earlier games.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::GameRecord;
use crate::Verdict;

/// A finished game, with a short stand-in for who played what in it.
pub struct Entry {
    pub record: GameRecord,
    /// `None` if the game cannot be a repeat, or cannot be told to be one.
    digest: Option<u64>,
}

impl Entry {
    /// A game with chance of its own is new evidence, even if it went like another.
    pub fn new(record: GameRecord, has_chance: bool) -> Entry {
        let transcript = record.verdict.transcript.as_ref().filter(|_| !has_chance);
        let digest = transcript.map(|transcript| {
            let mut hasher = DefaultHasher::new();
            (record.players, transcript).hash(&mut hasher);
            hasher.finish()
        });
        Entry { record, digest }
    }
}

/// Two games between the same players, seen by the one who had seat 0 in the first.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub first: &'a Entry,
    pub second: &'a Entry,
}

impl Pair<'_> {
    /// The score of both games, from 0 to 2.
    pub fn score(self) -> f64 {
        self.first.record.verdict.score + (1.0 - self.second.record.verdict.score)
    }

    /// The mean of a figure, such as the points, that the other seat sees with the other sign.
    pub fn mean_of(self, figure: impl Fn(&Verdict) -> Option<f64>) -> Option<f64> {
        let first = figure(&self.first.record.verdict)?;
        let second = figure(&self.second.record.verdict)?;
        Some((first - second) / 2.0)
    }
}

/// The games that have been counted as evidence.
#[derive(Default)]
pub struct Counted(HashSet<u64>);

impl Counted {
    /// Counts a pair, unless one of its games has been counted before. Says whether it did.
    pub fn admit(&mut self, pair: Pair) -> bool {
        let digests = [pair.first.digest, pair.second.digest];
        let is_new = digests.iter().flatten().all(|game| !self.0.contains(game));

        if is_new {
            self.0.extend(digests.iter().flatten());
        }
        is_new
    }
}
