//! Finding which feature stands for which in each of a position's images.
//!
//! A feature's *signature* is a hash of the positions in which it is on. Its counterpart is on in
//! the images of those same positions, and so has the same signature.

use std::collections::BTreeMap;

use oihan_nn::gated::{MAX_VIEWS, Views};
use oihan_search::{Error, FeatureSet, Features, combined_key};

use crate::value::{COUNTS, Encoding};

/// By feature.
type Signatures = BTreeMap<usize, u64>;

#[derive(Default)]
pub struct Images {
    /// For the positions as they are, and for each of their images.
    signatures: Vec<Signatures>,
    positions: u64,
    /// Whether some positions have more images than others.
    is_irregular: bool,
    /// The positions that had a feature which no earlier one had.
    novelties: Vec<u64>,
}

impl Images {
    pub fn observe<G: Features<Dice>, Dice>(
        &mut self,
        game: &G,
        position: &G::Position,
    ) -> Result<(), Error> {
        if self.is_irregular || self.signatures.len() == 1 {
            return Ok(());
        }

        let mut views = vec![position.clone()];
        game.symmetries(position, &mut views);
        if self.positions == 0 {
            self.signatures.resize(views.len(), Signatures::new());
        }
        self.is_irregular = views.len() != self.signatures.len() || views.len() > MAX_VIEWS;
        self.positions += 1;

        let known = self.signatures[0].len();
        for (view, signatures) in views.iter().zip(&mut self.signatures) {
            for feature in FeatureSet::of(game, view)?.iter() {
                let signature = signatures.entry(feature).or_default();
                *signature = combined_key(*signature, self.positions);
            }
        }
        if self.signatures[0].len() > known {
            self.novelties.push(self.positions);
        }
        Ok(())
    }

    /// The network's views, if each image only moves the features about. Their features are added
    /// to the `encoding`.
    pub fn views(&self, encoding: &mut Encoding) -> Option<Views> {
        /// A feature that was not met has no counterparts. So they must be rare: in the second half
        /// of the games, at most one position in this many may have had a new one.
        const POSITIONS_PER_NOVELTY: usize = 40;

        let half = self.positions / 2;
        let late = self.novelties.iter().filter(|&&it| it > half).count();
        if self.is_irregular || late * POSITIONS_PER_NOVELTY > half as usize {
            return None;
        }

        let (plain, others) = self.signatures.split_first()?;
        let pairings = others.iter().map(|image| pairing(plain, image));
        let pairings: Vec<_> = pairings.collect::<Option<_>>()?;

        // The network's output changes sign with this feature.
        let moves_the_turn = |&(own, image): &(usize, usize)| {
            own != image && [Some(own), Some(image)].contains(&encoding.turn_feature)
        };
        if pairings.iter().flatten().any(moves_the_turn) {
            return None;
        }

        let vocabulary = &mut encoding.vocabulary;
        for &(own, image) in pairings.iter().flatten() {
            vocabulary.add(own);
            vocabulary.add(image);
        }

        let inputs_of = |pairs: Vec<(usize, usize)>| {
            let mut inputs = vec![None; vocabulary.input_count()];
            for (own, image) in pairs {
                inputs[usize::from(vocabulary.input(own)?)] = vocabulary.input(image);
            }
            Some(completed(inputs))
        };
        let images = pairings.into_iter().map(inputs_of);
        images.collect::<Option<_>>().map(Views::new)
    }
}

/// Each feature with its counterpart, unless one has none. Features that always came together are
/// paired in their order.
fn pairing(plain: &Signatures, image: &Signatures) -> Option<Vec<(usize, usize)>> {
    let [plain, image] = [plain, image].map(|signatures| {
        let mut sorted = Vec::from_iter(signatures.iter().map(|(&it, &signature)| (signature, it)));
        sorted.sort_unstable();
        sorted
    });

    let pairs = plain.iter().zip(&image);
    let pairs = pairs.map(|(own, image)| (own.0 == image.0).then_some((own.1, image.1)));
    pairs
        .collect::<Option<_>>()
        .filter(|_| plain.len() == image.len())
}

/// Fills in the counts, which no image changes, and the features that were only met in images. One
/// of those leads back to the feature that its chain of counterparts began with, as in a mirror.
fn completed(images: Vec<Option<u16>>) -> Vec<u16> {
    let mut sources = vec![None; images.len()];
    for (input, image) in (0..).zip(&images).skip(COUNTS) {
        if let Some(image) = *image {
            sources[usize::from(image)] = Some(input);
        }
    }

    let first_source = |input: u16| {
        let chain = std::iter::successors(Some(input), |&it| sources[usize::from(it)]);
        chain.last().unwrap_or(input)
    };
    let inputs = (0..).zip(images);
    Vec::from_iter(inputs.map(|(input, image)| image.unwrap_or_else(|| first_source(input))))
}
