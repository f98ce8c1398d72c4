//! The network's weights, and their file.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use oihan_files::FileError;
use oihan_nn::archive::{Archive, Kind};
use oihan_nn::{Level, Mlp};

use super::{NetworkEvaluator, pieces, planes};
use crate::{Error, WdlModel};

/// The largest file of weights that is read.
pub const MAX_BYTES: u64 = 16 << 20;

/// The version tells the form of the network.
const FILE: Kind = Kind {
    magic: *b"OIHAN-BX",
    version: 2,
    name: "Baso Xake weights",
    max_bytes: MAX_BYTES,
};

const PLANES_VERSION: u32 = 1;

/// Far beyond any score, so a file with a greater threshold or scale is nonsense.
const MAX_WDL_PARAMETER: f32 = 1e6;

#[derive(Clone)]
pub(super) enum Network {
    Pieces(Arc<pieces::Network>),
    Planes(Arc<planes::Network>),
}

/// A network for the engine. The default is the one that is built in. Clones share their memory.
///
/// ```
/// use oihan_baso_engine::{Engine, EngineOptions, Evaluation, Weights};
///
/// let weights = Weights::from_bytes(&Weights::default().to_bytes())?;
/// assert_eq!(weights.checksum(), Weights::default().checksum());
///
/// let engine = Engine::new(EngineOptions::new(Evaluation::Network(weights)))?;
/// # Ok::<(), oihan_baso_engine::Error>(())
/// ```
#[derive(Clone)]
pub struct Weights {
    pub(super) network: Network,
    pub(crate) wdl: WdlModel,
}

impl Default for Weights {
    fn default() -> Weights {
        static BUILT_IN: LazyLock<Weights> = LazyLock::new(|| {
            Weights::from_bytes(include_bytes!("../../data/weights.bin"))
                .expect("the built-in weights are valid")
        });
        BUILT_IN.clone()
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Weights({:08x})", self.checksum())
    }
}

impl Weights {
    /// Reads a file written by the trainer, of up to 16 MB.
    pub fn load(path: impl AsRef<Path>) -> Result<Weights, Error> {
        let weights = oihan_files::load(path.as_ref(), FILE.max_bytes, Weights::parse)?;
        Ok(weights)
    }

    /// Reads the contents of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Weights, Error> {
        Ok(Weights::parse(bytes)?)
    }

    pub(crate) fn parse(bytes: &[u8]) -> Result<Weights, FileError> {
        let archive = Archive::from_bytes(bytes, &FILE)?;
        let network = match archive.version() {
            PLANES_VERSION => Network::Planes(planes::Network::read(&archive)?.into()),
            _ => Network::Pieces(pieces::Network::read(&archive)?.into()),
        };
        let wdl = parse_wdl(&archive)?;
        Ok(Weights { network, wdl })
    }

    /// Rounds a trained network to integers.
    ///
    /// # Panics
    ///
    /// Unless it has the layers that [`Weights::to_floats`] gives for some weights file.
    pub fn quantise(mlp: &Mlp, wdl: WdlModel) -> Weights {
        let network = match mlp.layers[0].inputs() {
            planes::INPUTS => Network::Planes(planes::Network::quantise(mlp).into()),
            _ => Network::Pieces(pieces::Network::quantise(mlp).into()),
        };
        Weights { network, wdl }
    }

    /// The inverse of [`Weights::quantise`], for further training.
    pub fn to_floats(&self) -> Mlp {
        match &self.network {
            Network::Pieces(network) => network.to_floats(),
            Network::Planes(network) => network.to_floats(),
        }
    }

    /// The contents of a weights file, in the version that has this form of network.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut archive = Archive::default();
        archive.put("wdl", &[self.wdl.threshold, self.wdl.scale]);

        let version = match &self.network {
            Network::Pieces(network) => {
                network.write(&mut archive);
                FILE.version
            }
            Network::Planes(network) => {
                network.write(&mut archive);
                PLANES_VERSION
            }
        };
        archive.to_bytes(&Kind { version, ..FILE })
    }

    /// The file's checksum, which tells one set of weights from another.
    pub fn checksum(&self) -> u32 {
        checksum_of(&self.to_bytes())
    }

    /// The network as an evaluator for [`BasoXake`](crate::BasoXake), on the fastest instructions
    /// that the processor has.
    pub fn evaluator(&self) -> NetworkEvaluator {
        NetworkEvaluator::new(self.clone(), Level::best())
    }
}

pub fn checksum_of(file: &[u8]) -> u32 {
    let checksum = file.last_chunk().expect("a file ends in its checksum");
    u32::from_le_bytes(*checksum)
}

pub fn parse_wdl(archive: &Archive) -> Result<WdlModel, FileError> {
    let mut parameters = [0.0; 2];
    archive.get_into("wdl", &mut parameters)?;
    let [threshold, scale] = parameters;

    let allowed = 0.0..MAX_WDL_PARAMETER;
    if !allowed.contains(&threshold) || !allowed.contains(&scale) || scale == 0.0 {
        let why = "the win, draw and loss model is out of range";
        return Err(FileError::Contents(why.into()));
    }
    Ok(WdlModel { threshold, scale })
}
