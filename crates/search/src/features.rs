//! A game's positions as the inputs of a network.

use std::any::type_name;

use crate::{Error, NoDice, Playable};

/// Every feature is a number below this.
pub const MAX_FEATURES: usize = 60_000;

const WORD: usize = u64::BITS as usize;

/// What a game adds to its rules so that it can be learnt. A game with dice implements
/// `Features<WithDice>`.
///
/// ```
#[doc = include_str!("doc/stones.md")]
/// use oihan_search::{FeatureSet, Features};
///
/// impl Features for Stones {
///     fn features(&self, &left: &u8, features: &mut FeatureSet) {
///         features.insert(left.into());
///     }
/// }
///
/// assert!(FeatureSet::of(&Stones, &9)?.iter().eq([9]));
/// # Ok::<(), oihan_search::Error>(())
/// ```
pub trait Features<Dice = NoDice>: Playable<Dice> {
    /// Inserts the numbers that are on in an unfinished position, as the side to move sees it. One
    /// for each square that holds a piece of its own, and one for each that holds the opponent's,
    /// is usually enough.
    fn features(&self, position: &Self::Position, features: &mut FeatureSet);

    /// Appends the position's mirror images and rotations, which are worth the same to the side to
    /// move.
    fn symmetries(&self, _position: &Self::Position, _images: &mut Vec<Self::Position>) {}

    /// What a model knows the game by; by default the name of its type. Put in it any option that
    /// changes the rules, and change it when the features change.
    fn name(&self) -> String {
        let path = type_name::<Self>().split('<').next().unwrap_or_default();
        path.rsplit("::").next().unwrap_or_default().into()
    }

    /// The same game with the features that go by this `name`, if it has several sets of them.
    #[doc(hidden)]
    fn with_features_named(self, _name: &str) -> Self {
        self
    }

    /// The final score of a finished game, where the rules have had to round it to `score`.
    #[doc(hidden)]
    fn unrounded_score(&self, _position: &Self::Position, score: i32) -> f64 {
        score.into()
    }

    /// Whether the rules are so slow that each lesson is worth studying many times.
    #[doc(hidden)]
    fn is_interpreted(&self) -> bool {
        false
    }
}

/// The features that are on in one position.
#[derive(Clone, Debug, Default)]
pub struct FeatureSet {
    /// It only grows, so that a search soon stops allocating.
    words: Vec<u64>,
    /// The first feature that was too large, in any position so far.
    too_large: Option<usize>,
}

impl FeatureSet {
    /// The features of an unfinished position.
    pub fn of<G: Features<Dice>, Dice>(game: &G, position: &G::Position) -> Result<Self, Error> {
        let mut features = FeatureSet::default();
        game.features(position, &mut features);
        features.check().map(|()| features)
    }

    /// Switches a feature on.
    #[inline(always)]
    pub fn insert(&mut self, feature: usize) {
        self.insert_word(feature / WORD, 1 << (feature % WORD));
    }

    /// Switches on `first + n` for each bit `n` of a bitboard.
    #[inline(always)]
    pub fn insert_bits(&mut self, first: usize, bits: u64) {
        let shifted = u128::from(bits) << (first % WORD);
        self.insert_word(first / WORD, shifted as u64);
        if !first.is_multiple_of(WORD) {
            self.insert_word(first / WORD + 1, (shifted >> WORD) as u64);
        }
    }

    /// Switches on the bits of several bitboards. The first has features 0 to 63, the next 64 to
    /// 127, and so on.
    #[inline(always)]
    pub fn insert_bitboards(&mut self, bitboards: &[u64]) {
        match self.words.get_mut(..bitboards.len()) {
            Some(words) => words
                .iter_mut()
                .zip(bitboards)
                .for_each(|(word, bits)| *word |= bits),
            None => (0..)
                .zip(bitboards)
                .for_each(|(index, &bits)| self.insert_word(index, bits)),
        }
    }

    /// Whether a feature is on.
    #[inline(always)]
    pub fn contains(&self, feature: usize) -> bool {
        let word = self.words.get(feature / WORD);
        word.is_some_and(|word| word >> (feature % WORD) & 1 == 1)
    }

    #[inline(always)]
    fn insert_word(&mut self, index: usize, bits: u64) {
        match self.words.get_mut(index) {
            Some(word) if index < MAX_FEATURES / WORD => *word |= bits,
            _ => self.insert_far(index, bits),
        }
    }

    #[cold]
    fn insert_far(&mut self, index: usize, bits: u64) {
        let greatest = index * WORD + bits.checked_ilog2().unwrap_or(0) as usize;
        if greatest < MAX_FEATURES {
            self.words.resize(self.words.len().max(index + 1), 0);
            self.words[index] |= bits;
        } else if bits != 0 {
            self.too_large.get_or_insert(greatest);
        }
    }

    /// Switches every feature off.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    /// The features that are on, from the least.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.words.iter().enumerate();
        words.flat_map(|(index, &word)| ones(word).map(move |bit| index * WORD + bit))
    }

    /// A bit for each feature, 64 to a word. Those beyond the last word are off.
    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Fails if any feature that it has ever been given was not below [`MAX_FEATURES`].
    #[inline(always)]
    pub fn check(&self) -> Result<(), Error> {
        self.too_large.map_or(Ok(()), |large| Err(too_large(large)))
    }
}

#[cold]
fn too_large(feature: usize) -> Error {
    let most = MAX_FEATURES - 1;
    Error::BrokenGame(format!(
        "features gave {feature}, but a feature must be from 0 to {most}"
    ))
}

impl Extend<usize> for FeatureSet {
    #[inline]
    fn extend<I: IntoIterator<Item = usize>>(&mut self, features: I) {
        features.into_iter().for_each(|each| self.insert(each));
    }
}

/// The places of the bits that are on, from the lowest.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(lowest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bitboard_may_straddle_two_words() {
        let mut features = FeatureSet::default();
        features.insert_bits(60, 1 << 63 | 0b10001);
        features.insert(2);
        assert!(features.iter().eq([2, 60, 64, 123]));
    }

    #[test]
    fn only_the_features_beyond_the_limit_are_refused() {
        let mut features = FeatureSet::default();
        features.insert_bits(MAX_FEATURES - 1, 1);
        assert!(features.check().is_ok());

        for feature in [MAX_FEATURES, usize::MAX] {
            let mut features = features.clone();
            features.insert(feature);
            let message = features.check().unwrap_err().to_string();
            assert!(message.contains(&feature.to_string()), "{message}");
        }
    }
}
