//! The network's weights, and their file.

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::{array, fmt};

use oihan_files::FileError;
use oihan_nn::archive::{Archive, Kind};
use oihan_nn::{Aligned, Level, Mlp};

use super::inputs::{BUCKETS, INPUTS, mirrored_input};
use super::{HIDDEN, NetworkEvaluator, OUTPUT_SCALE, SUM_SCALE};
use crate::{Error, WdlModel};

/// The largest file of weights that is read.
pub const MAX_BYTES: u64 = 16 << 20;

/// The version also covers the meaning of the inputs.
const FILE: Kind = Kind {
    magic: *b"OIHAN-BX",
    version: 1,
    name: "Baso Xake weights",
    max_bytes: MAX_BYTES,
};

/// Far beyond any score, so a file with a greater threshold or scale is nonsense.
const MAX_WDL_PARAMETER: f32 = 1e6;

/// What stands for 1 in an output's bias. In training, the board and its mirror image each add it.
const BIAS_SCALE: f32 = (2 * SUM_SCALE * OUTPUT_SCALE) as f32;

/// A weight for each hidden unit.
pub(crate) type Row = [i16; HIDDEN];

pub(crate) struct Network {
    /// For each input, and then the biases: its row for the board as it is and for its mirror
    /// image.
    pub rows: Aligned<[Row; 2]>,
    pub outputs: Aligned<Row>,
    pub output_biases: [i32; BUCKETS],
    pub wdl: WdlModel,
}

impl Network {
    pub fn biases(&self) -> [Row; 2] {
        self.rows[INPUTS]
    }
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
pub struct Weights(Arc<Network>);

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

        let mut rows = vec![[0; HIDDEN]; INPUTS + 1];
        archive.get_into("hidden", &mut rows)?;
        let mut outputs = [[0; HIDDEN]; BUCKETS];
        archive.get_into("output", &mut outputs)?;
        let mut output_biases = [0; BUCKETS];
        archive.get_into("output-biases", &mut output_biases)?;
        let wdl = parse_wdl(&archive)?;

        Ok(Weights::assemble(&rows, &outputs, output_biases, wdl))
    }

    /// Rounds a trained network to integers.
    ///
    /// # Panics
    ///
    /// Unless it has [`INPUTS`] inputs, one hidden layer of [`HIDDEN`] units, and an output for
    /// each [`bucket`](super::bucket).
    pub fn quantise(mlp: &Mlp, wdl: WdlModel) -> Weights {
        let hidden = &mlp.layers[0];
        let output = &mlp.layers[1];

        let rows: Vec<Row> = (0..=INPUTS)
            .map(|input| rounded(SUM_SCALE, |unit| hidden.row(input)[unit]))
            .collect();
        let outputs =
            array::from_fn(|bucket| rounded(OUTPUT_SCALE, |unit| output.row(unit)[bucket]));

        let output_biases = array::from_fn(|bucket| (output.biases()[bucket] * BIAS_SCALE) as i32);

        Weights::assemble(&rows, &outputs, output_biases, wdl)
    }

    /// The inverse of [`Weights::quantise`], for further training.
    pub fn to_floats(&self) -> Mlp {
        let network = self.network();

        let hidden = network.rows.iter().flat_map(|[plain, _]| plain);
        let hidden = hidden.map(|&weight| f32::from(weight) / SUM_SCALE as f32);

        let of_unit = |unit| network.outputs.iter().map(move |row| row[unit]);
        let output = (0..HIDDEN).flat_map(of_unit);
        let output = output.map(|weight| f32::from(weight) / OUTPUT_SCALE as f32);
        let biases = network.output_biases.map(|bias| bias as f32 / BIAS_SCALE);

        let mut mlp = Mlp::zeroed(&[INPUTS, HIDDEN, BUCKETS]);
        mlp.layers[0].matrix = Vec::from_iter(hidden).as_slice().into();
        mlp.layers[1].matrix = Vec::from_iter(output.chain(biases)).as_slice().into();
        mlp
    }

    fn assemble(
        rows: &[Row],
        outputs: &[Row; BUCKETS],
        output_biases: [i32; BUCKETS],
        wdl: WdlModel,
    ) -> Weights {
        let pairs: Vec<[Row; 2]> = (0..=INPUTS)
            .map(|input| [rows[input], rows[mirrored_input(input)]])
            .collect();

        Weights(Arc::new(Network {
            rows: pairs.as_slice().into(),
            outputs: outputs.as_slice().into(),
            output_biases,
            wdl,
        }))
    }

    /// The contents of a weights file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let network = self.network();
        let rows: Vec<Row> = network.rows.iter().map(|&[plain, _]| plain).collect();

        let mut archive = Archive::default();
        archive.put("hidden", &rows);
        archive.put("output", &network.outputs);
        archive.put("output-biases", &network.output_biases);
        archive.put("wdl", &[network.wdl.threshold, network.wdl.scale]);
        archive.to_bytes(&FILE)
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

    #[inline(always)]
    pub(crate) fn network(&self) -> &Network {
        &self.0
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

/// The row of each unit's weight, in integers for which `scale` stands for 1.
fn rounded(scale: i32, weight_of: impl Fn(usize) -> f32) -> Row {
    array::from_fn(|unit| (weight_of(unit) * scale as f32).round() as i16)
}
