//! A position with the value that it should get.

use fastrand::Rng;
use oihan_search::{Error, FeatureSet, Features};
use smallvec::SmallVec;

use crate::task::{Experience, Task};
use crate::value::Encoding;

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

/// Turns a task's positions into lessons.
pub struct LessonCollector<'a, G: Features<Dice>, Dice> {
    game: &'a G,
    encoding: &'a Encoding,
    most_images: usize,
    images: Vec<G::Position>,
    features: FeatureSet,
    pub experience: Experience,
}

impl<'a, G: Features<Dice>, Dice> LessonCollector<'a, G, Dice> {
    pub fn new(game: &'a G, task: &'a Task) -> Self {
        LessonCollector {
            game,
            encoding: &task.player.encoding,
            most_images: task.images,
            images: Vec::new(),
            features: FeatureSet::default(),
            experience: Experience::default(),
        }
    }

    /// Makes lessons of some of the position's images.
    #[inline(always)]
    pub fn teach(&mut self, position: G::Position, value: f32, rng: &mut Rng) {
        self.game.symmetries(&position, &mut self.images);
        self.images.push(position);
        self.experience.positions += 1;

        for _ in 0..self.images.len().min(self.most_images) {
            let image = self
                .images
                .swap_remove(rng.u32(..self.images.len() as u32) as usize);
            self.features.clear();
            self.game.features(&image, &mut self.features);

            let target = self.encoding.turned(&self.features, value.clamp(-1.0, 1.0));
            self.experience
                .lessons
                .push(Lesson::new(&self.features, target));
        }
        self.images.clear();
    }

    /// The experience, unless a feature was out of range.
    pub fn finish(self) -> Result<Experience, Error> {
        self.features.check().map(|()| self.experience)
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
