//! A variant's network in integers, and its file.

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::{array, fmt};

use oihan_baso::variant::Variant;
use oihan_baso::{Colour, Piece};
use oihan_files::FileError;
use oihan_nn::Aligned;
use oihan_nn::archive::{Archive, Kind};

use super::floats::{Floats, HIDDEN, OUTPUT};
use super::inputs::{INPUTS, View};
use super::{VariantEvaluator, guess};
use crate::evaluation::HANDMADE_WDL;
use crate::network::weights::{MAX_BYTES, checksum_of, parse_wdl};
use crate::network::{OUTPUT_SCALE, SUM_SCALE};
use crate::{Error, WdlModel};

/// The version also covers the meaning of the inputs.
const FILE: Kind = Kind {
    magic: *b"OIHAN-BV",
    version: 1,
    name: "weights for a Baso Xake variant",
    max_bytes: MAX_BYTES,
};

/// What a piece's value is kept within, so that a capture always gains and no sum overflows.
const VALUES: std::ops::RangeInclusive<i32> = 10..=5_000;

/// A weight for each hidden unit, on the board as it is and then on its mirror image.
pub(super) type Row = [i16; 2 * HIDDEN];

pub(super) struct Network {
    pub variant: Variant,
    /// In the order of [`Floats::rows`].
    pub rows: Aligned<Row>,
    /// By side to move.
    pub views: [View; 2],
    values: [i32; 5],
    wdl: WdlModel,
}

/// A network for one variant's rules, from [`learn`](super::learn()) or from a file. Clones share
/// their memory.
///
/// ```
/// use oihan_baso::Piece;
/// use oihan_baso_engine::variant::Weights;
///
/// let slow = Weights::untrained(&"usual".parse()?);
/// let fast = Weights::untrained(&"usual B=2".parse()?);
/// assert!(fast.value(Piece::Bear) > slow.value(Piece::Bear));
///
/// assert_eq!(Weights::from_bytes(&fast.to_bytes())?.variant(), fast.variant());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Weights(Arc<Network>);

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Weights({:08x} for {})", self.checksum(), self.variant())
    }
}

impl Weights {
    /// A guess from the rules alone: material, mobility and threats.
    pub fn untrained(variant: &Variant) -> Weights {
        let rules = variant.rules();
        let network = guess::network(rules);
        Weights::quantise(variant, &network, guess::values(rules), HANDMADE_WDL)
    }

    /// What an engine plays the variant with when it is given no weights.
    pub(crate) fn built_in(variant: &Variant) -> Weights {
        static BEAR_HUNT: LazyLock<Weights> = LazyLock::new(|| {
            let bytes = include_bytes!("../../data/bear-hunt.bin");
            Weights::parse(bytes).expect("the built-in weights are valid")
        });

        if variant.rules() == BEAR_HUNT.variant().rules() {
            BEAR_HUNT.clone()
        } else {
            Weights::untrained(variant)
        }
    }

    /// Reads a file written by [`Weights::save`], of up to 16 MB.
    pub fn load(path: impl AsRef<Path>) -> Result<Weights, Error> {
        let weights = oihan_files::load(path.as_ref(), FILE.max_bytes, Weights::parse)?;
        Ok(weights)
    }

    /// Reads the contents of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Weights, Error> {
        Ok(Weights::parse(bytes)?)
    }

    /// Writes the weights, with their variant, to a file, replacing it in one step.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        oihan_files::write_atomically(path, &self.to_bytes())
            .map_err(|error| FileError::from(error).at(path).into())
    }

    /// The contents of a weights file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let network = self.network();

        let mut archive = Archive::default();
        archive.put("variant", network.variant.to_string().as_bytes());
        archive.put("rows", &self.plain_rows());
        archive.put("values", &network.values);
        archive.put("wdl", &[network.wdl.threshold, network.wdl.scale]);
        archive.to_bytes(&FILE)
    }

    /// The file's checksum, which tells one set of weights from another.
    pub fn checksum(&self) -> u32 {
        checksum_of(&self.to_bytes())
    }

    /// The variant that they were made for. They serve any other with the same
    /// [`Rules`](oihan_baso::variant::Rules).
    pub fn variant(&self) -> &Variant {
        &self.0.variant
    }

    /// What a piece is worth in the units of a score: how much the evaluation falls, on average,
    /// when a side loses one before the ending.
    pub fn value(&self, piece: Piece) -> i32 {
        self.0.values[piece as usize]
    }

    /// Whether these bytes are meant to be such weights.
    pub(crate) fn are_meant_by(bytes: &[u8]) -> bool {
        bytes.starts_with(&FILE.magic)
    }

    pub(crate) fn parse(bytes: &[u8]) -> Result<Weights, FileError> {
        let archive = Archive::from_bytes(bytes, &FILE)?;

        let text: Vec<u8> = archive.get("variant")?;
        let variant = String::from_utf8_lossy(&text)
            .parse()
            .map_err(|error: oihan_baso::Error| FileError::Contents(error.to_string()))?;
        let mut rows = vec![[0; HIDDEN]; OUTPUT + 1];
        archive.get_into("rows", &mut rows)?;
        let values = archive.get_one("values")?;
        let wdl = parse_wdl(&archive)?;

        Ok(Weights::assemble(&variant, &rows, values, wdl))
    }

    pub(super) fn quantise(
        variant: &Variant,
        network: &Floats,
        values: [i32; 5],
        wdl: WdlModel,
    ) -> Weights {
        let rounded = |(index, row): (usize, &[f32; HIDDEN])| {
            row.map(|weight| (weight * scale_of(index)).round() as i16)
        };
        let rows = Vec::from_iter(network.rows.iter().enumerate().map(rounded));
        Weights::assemble(variant, &rows, values, wdl)
    }

    /// The inverse of [`Weights::quantise`], for further training.
    pub(super) fn to_floats(&self) -> Floats {
        let unrounded = |(index, row): (usize, [i16; HIDDEN])| {
            row.map(|weight| f32::from(weight) / scale_of(index))
        };
        let rows = self.plain_rows().into_iter().enumerate();
        Floats {
            rows: rows.map(unrounded).collect(),
        }
    }

    fn assemble(
        variant: &Variant,
        rows: &[[i16; HIDDEN]],
        values: [i32; 5],
        wdl: WdlModel,
    ) -> Weights {
        let rules = variant.rules();
        let mirror = View::mirror(rules);

        let mut pairs: Aligned<Row> = Aligned::zeroed(rows.len());
        for (index, pair) in pairs.iter_mut().enumerate() {
            let is_an_input = index < INPUTS;
            let mirrored = if is_an_input {
                mirror.input(index)
            } else {
                index
            };
            pair[..HIDDEN].copy_from_slice(&rows[index]);
            pair[HIDDEN..].copy_from_slice(&rows[mirrored]);
        }

        Weights(Arc::new(Network {
            variant: variant.clone(),
            rows: pairs,
            views: Colour::ALL.map(|colour| View::from_the_end_of(colour, rules)),
            values: values.map(|value| value.clamp(*VALUES.start(), *VALUES.end())),
            wdl,
        }))
    }

    fn plain_rows(&self) -> Vec<[i16; HIDDEN]> {
        let plain_half = |pair: &Row| array::from_fn(|unit| pair[unit]);
        self.0.rows.iter().map(plain_half).collect()
    }

    pub(crate) fn evaluator(&self) -> VariantEvaluator {
        VariantEvaluator::new(self.clone(), oihan_nn::Level::best())
    }

    pub(crate) fn wdl_model(&self) -> WdlModel {
        self.0.wdl
    }

    #[inline(always)]
    pub(super) fn network(&self) -> &Network {
        &self.0
    }
}

/// What stands for 1 in a row.
fn scale_of(row: usize) -> f32 {
    let scale = if row == OUTPUT {
        OUTPUT_SCALE
    } else {
        SUM_SCALE
    };
    scale as f32
}
