//! A position with the value that it should get.

use oihan_search::FeatureSet;
use smallvec::SmallVec;

/// A gap of this size leads to no feature, only to another gap.
const LONG_GAP: u8 = u8::MAX;

#[derive(Clone)]
pub struct Lesson {
    /// The gaps between its features. Most take a byte, so a board's worth needs no allocation.
    pub gaps: SmallVec<[u8; 64]>,
    /// What the network should give, from -1 to 1.
    pub target: f32,
}

impl Lesson {
    #[inline]
    pub fn new(features: &FeatureSet, target: f32) -> Lesson {
        let mut gaps = SmallVec::new();
        let mut last = 0;
        features.iter().for_each(|feature| {
            while feature - last >= LONG_GAP.into() {
                gaps.push(LONG_GAP);
                last += usize::from(LONG_GAP);
            }
            gaps.push((feature - last) as u8);
            last = feature;
        });
        Lesson { gaps, target }
    }

    #[inline]
    pub fn features(&self) -> impl Iterator<Item = usize> {
        let mut feature = 0;
        self.gaps.iter().filter_map(move |&gap| {
            feature += usize::from(gap);
            (gap != LONG_GAP).then_some(feature)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_of_any_size_keep_the_features() {
        let expected = [0, 1, 255, 510, 511, 1_277, 59_999];
        let mut features = FeatureSet::default();
        features.extend(expected);
        assert!(Lesson::new(&features, 0.0).features().eq(expected));
    }
}
