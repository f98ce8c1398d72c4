//! A set of networks, shared among engines.

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use crate::Error;
use crate::net::Networks;

/// The engine's networks. The default is the set that is built in. Clones share their memory.
///
/// ```
/// use oihan_backgammon_engine::{Engine, EngineOptions, Weights};
///
/// // `Weights::load` reads the same bytes from a file.
/// let weights = Weights::from_bytes(&Weights::default().to_bytes())?;
/// assert_eq!(weights.checksum(), Weights::default().checksum());
///
/// let engine = Engine::new(EngineOptions::default().weights(weights))?;
/// # Ok::<(), oihan_backgammon_engine::Error>(())
/// ```
#[derive(Clone)]
pub struct Weights {
    pub(crate) networks: Arc<Networks>,
    /// The file as it came. One of version 1 is converted, and still known by its own checksum.
    bytes: Arc<Cow<'static, [u8]>>,
}

impl Weights {
    /// Reads a file that any version of the trainer wrote, of up to 64 MB.
    pub fn load(path: impl AsRef<Path>) -> Result<Weights, Error> {
        let limit = Networks::FILE.max_bytes;
        Ok(oihan_files::load(
            path.as_ref(),
            limit,
            Weights::from_bytes,
        )?)
    }

    /// Reads the contents of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Weights, Error> {
        Weights::new(bytes.to_vec().into())
    }

    fn new(bytes: Cow<'static, [u8]>) -> Result<Weights, Error> {
        let networks = Arc::new(Networks::from_bytes(&bytes)?);
        let bytes = Arc::new(bytes);
        Ok(Weights { networks, bytes })
    }

    /// The contents of a weights file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes.to_vec()
    }

    /// The file's checksum, which tells one set of weights from another.
    pub fn checksum(&self) -> u32 {
        // Every archive ends with its checksum.
        self.bytes
            .last_chunk()
            .map_or(0, |sum| u32::from_le_bytes(*sum))
    }
}

impl Default for Weights {
    fn default() -> Weights {
        static BUILT_IN: LazyLock<Weights> = LazyLock::new(|| {
            Weights::new(include_bytes!("../data/weights.bin").into())
                .expect("the built-in weights are valid")
        });
        BUILT_IN.clone()
    }
}

impl std::fmt::Debug for Weights {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Weights({:08x})", self.checksum())
    }
}
