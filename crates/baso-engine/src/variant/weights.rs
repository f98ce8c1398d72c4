//! A variant's model, with what the engine needs besides, and their file.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use oihan_baso::Piece;
use oihan_baso::variant::Variant;
use oihan_files::FileError;
use oihan_learn::Model;
use oihan_nn::archive::{Archive, Kind};

use super::learn::learnable;
use super::version1::{self, OUTPUT, Row};
use super::{VariantEvaluator, VariantGame, guess};
use crate::evaluation::HANDMADE_WDL;
use crate::network::weights::{MAX_BYTES, checksum_of, parse_wdl};
use crate::{Error, WdlModel};

/// The version also covers the meaning of the inputs.
const FILE: Kind = Kind {
    magic: *b"OIHAN-BV",
    version: 2,
    name: "weights for a Baso Xake variant",
    max_bytes: MAX_BYTES,
};

/// What a piece's value is kept within, so that a capture always gains and no sum overflows.
const VALUES: std::ops::RangeInclusive<i32> = 10..=5_000;

struct Contents {
    variant: Variant,
    model: Model,
    values: [i32; 5],
    wdl: WdlModel,
    /// As they were read, since stored results know weights by their checksum.
    file: OnceLock<Vec<u8>>,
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
pub struct Weights(Arc<Contents>);

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Weights({:08x} for {})", self.checksum(), self.variant())
    }
}

impl Weights {
    /// A guess from the rules alone: material, mobility and threats.
    pub fn untrained(variant: &Variant) -> Weights {
        let rules = variant.rules();
        let rows = guess::network(rules);
        let values = guess::values(rules);

        // Results files know the guess by the checksum of this form.
        let mut archive = common_entries(variant, values, HANDMADE_WDL);
        archive.put("rows", &rows);
        let file = archive.to_bytes(&Kind { version: 1, ..FILE });

        let model = version1::converted(variant, &rows);
        Weights::new(variant, model, values, HANDMADE_WDL).stored_as(file)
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
        self.file().into()
    }

    /// The file's checksum, which tells one set of weights from another.
    pub fn checksum(&self) -> u32 {
        checksum_of(self.file())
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

    /// The network, with the ratings of its earlier selves.
    pub fn model(&self) -> &Model {
        &self.0.model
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

        let model = if archive.version() == 1 {
            let mut rows = vec![Row::default(); OUTPUT + 1];
            archive.get_into("rows", &mut rows)?;
            version1::converted(&variant, &rows).rated()
        } else {
            let invalid = |error: &dyn ToString| FileError::Contents(error.to_string());
            let model = Model::from_bytes(&archive.get("model")?).map_err(|it| invalid(&it))?;
            learnable(&variant)
                .check(&model)
                .map_err(|it| invalid(&it))?;
            model
        };

        let values = archive.get_one("values")?;
        let wdl = parse_wdl(&archive)?;
        Ok(Weights::new(&variant, model, values, wdl).stored_as(bytes.to_vec()))
    }

    fn stored_as(self, file: Vec<u8>) -> Weights {
        self.0.file.get_or_init(|| file);
        self
    }

    pub(super) fn new(variant: &Variant, model: Model, values: [i32; 5], wdl: WdlModel) -> Weights {
        Weights(Arc::new(Contents {
            variant: variant.clone(),
            model,
            values: values.map(in_range),
            wdl,
            file: OnceLock::new(),
        }))
    }

    /// The same with another network.
    pub(super) fn with_model(&self, model: &Model) -> Weights {
        Weights::new(
            self.variant(),
            model.clone(),
            self.values(),
            self.wdl_model(),
        )
    }

    fn file(&self) -> &[u8] {
        self.0.file.get_or_init(|| {
            let mut archive = common_entries(self.variant(), self.values(), self.wdl_model());
            archive.put("model", &self.model().to_bytes());
            archive.to_bytes(&FILE)
        })
    }

    fn values(&self) -> [i32; 5] {
        self.0.values
    }

    pub(crate) fn game(&self) -> VariantGame {
        VariantGame::new(self.variant().rules(), self.values())
    }

    pub(crate) fn evaluator(&self) -> VariantEvaluator {
        let evaluator = self.model().evaluator(self.game());
        evaluator.expect("the model has been checked")
    }

    pub(crate) fn wdl_model(&self) -> WdlModel {
        self.0.wdl
    }
}

fn in_range(value: i32) -> i32 {
    value.clamp(*VALUES.start(), *VALUES.end())
}

fn common_entries(variant: &Variant, values: [i32; 5], wdl: WdlModel) -> Archive {
    let mut archive = Archive::default();
    archive.put("variant", variant.to_string().as_bytes());
    archive.put("values", &values.map(in_range));
    archive.put("wdl", &[wdl.threshold, wdl.scale]);
    archive
}
