//! The function that is learnt: from a position's features to its value.

use oihan_nn::archive::{Archive, FileError};
use oihan_nn::gated::Network;
use oihan_nn::head::squash;
use oihan_search::{FeatureSet, MAX_FEATURES};

/// The network's first inputs say how many features are on, modulo this. That is often the stage
/// of the game, and its parity is hard to learn from the features themselves.
pub const COUNTS: usize = 32;

const UNKNOWN: u16 = u16::MAX;

/// How final scores map to *values*, which run from -1 to 1.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Scale {
    /// A value of 1 is this score. Dice need that, since their values are averaged.
    Linear(f32),
    /// A logit of 1 is this score, so that close games are told apart best.
    Squashed(f32),
}

impl Scale {
    #[inline(always)]
    pub fn value_of(self, score: f64) -> f32 {
        match self {
            Scale::Linear(unit) => (score as f32 / unit).clamp(-1.0, 1.0),
            Scale::Squashed(unit) => squash(score as f32 / unit),
        }
    }

    /// The final score that a logit expects.
    #[inline(always)]
    pub fn score_of_logit(self, logit: f32) -> f64 {
        f64::from(match self {
            Scale::Linear(unit) => unit * squash(logit),
            Scale::Squashed(unit) => unit * logit,
        })
    }

    /// The inverse of [`Scale::value_of`].
    #[inline(always)]
    pub fn score_of_value(self, value: f32) -> f64 {
        const NEARLY_ONE: f32 = 0.9999;
        f64::from(match self {
            Scale::Linear(unit) => unit * value,
            Scale::Squashed(unit) => unit * value.clamp(-NEARLY_ONE, NEARLY_ONE).atanh(),
        })
    }
}

/// The features that learning has met. Only those have weights.
#[derive(Clone, PartialEq, Debug, Default)]
pub struct Vocabulary {
    /// In the order of the network's inputs, after the counts.
    features: Vec<u16>,
    /// By feature.
    inputs: Vec<u16>,
}

impl Vocabulary {
    #[inline(always)]
    pub fn input(&self, feature: usize) -> Option<u16> {
        let input = self.inputs.get(feature).copied();
        input.filter(|&input| input != UNKNOWN)
    }

    #[inline]
    pub fn add(&mut self, feature: usize) {
        if self.input(feature).is_none() {
            let length = self.inputs.len().max(feature + 1);
            self.inputs.resize(length, UNKNOWN);
            self.inputs[feature] = self.input_count() as u16;
            self.features.push(feature as u16);
        }
    }

    /// The inputs that a network needs, with the counts.
    pub fn input_count(&self) -> usize {
        COUNTS + self.features.len()
    }

    /// Every feature is below this.
    pub fn limit(&self) -> usize {
        self.inputs.len()
    }
}

/// The input for this many features. One count goes without, so that no features need no inputs.
#[inline(always)]
pub fn count_input(count: usize) -> Option<u16> {
    Some((count % COUNTS) as u16).filter(|&input| input != 0)
}

/// What a network's inputs and output stand for.
#[derive(Clone, PartialEq, Debug)]
pub struct Encoding {
    pub vocabulary: Vocabulary,
    pub scale: Scale,
    /// If the other features see the board from one side, the feature that says whose turn it is.
    /// The network then speaks for one player, and its output changes sign where this is on.
    pub turn_feature: Option<usize>,
}

impl Encoding {
    /// Turns the network's output into one for the side to move, or the reverse.
    #[inline(always)]
    pub fn turned(&self, features: &FeatureSet, output: f32) -> f32 {
        match self.turn_feature {
            Some(feature) if features.contains(feature) => -output,
            _ => output,
        }
    }
}

#[derive(Clone, PartialEq, Debug)]
pub struct ValueFunction {
    pub encoding: Encoding,
    pub network: Network,
}

impl ValueFunction {
    pub fn write(&self, archive: &mut Archive, name: &str) {
        let encoding = &self.encoding;
        let scale = match encoding.scale {
            Scale::Linear(unit) => [unit, 0.0],
            Scale::Squashed(unit) => [0.0, unit],
        };
        let turn = Vec::from_iter(encoding.turn_feature.map(|feature| feature as u16));

        archive.put(&format!("{name}.features"), &encoding.vocabulary.features);
        archive.put(&format!("{name}.scale"), &scale);
        archive.put(&format!("{name}.turn"), &turn);
        self.network.write(archive, name);
    }

    pub fn read(archive: &Archive, name: &str) -> Result<ValueFunction, FileError> {
        let fault = |part: &str| FileError::Contents(format!("the model's {part} is not valid"));

        let features = archive.get::<u16>(&format!("{name}.features"))?;
        let mut vocabulary = Vocabulary::default();
        for feature in features.into_iter().map(usize::from) {
            if feature >= MAX_FEATURES || vocabulary.input(feature).is_some() {
                return Err(fault("list of features"));
            }
            vocabulary.add(feature);
        }

        let scale = match archive.get_one::<[f32; 2]>(&format!("{name}.scale"))? {
            [unit, 0.0] if unit.is_normal() && unit > 0.0 => Scale::Linear(unit),
            [0.0, unit] if unit.is_normal() && unit > 0.0 => Scale::Squashed(unit),
            _ => return Err(fault("scale")),
        };
        let turn = archive.get::<u16>(&format!("{name}.turn"))?;

        Ok(ValueFunction {
            network: Network::read(archive, name, vocabulary.input_count())?,
            encoding: Encoding {
                vocabulary,
                scale,
                turn_feature: turn.first().map(|&feature| feature.into()),
            },
        })
    }
}
