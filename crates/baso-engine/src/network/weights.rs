use std::path::Path;
use std::sync::{Arc, LazyLock};

use oihan_nn::archive::{Archive, Kind};
use oihan_nn::{Aligned, Mlp};

use super::inputs::{INPUTS, mirrored_input};
use super::{BUCKETS, HIDDEN, OUTPUT_SCALE, SUM_SCALE};
use crate::Error;
use crate::wdl::WdlModel;

/// The version also covers the meaning of the inputs.
const FILE: Kind = Kind {
    magic: *b"OIHAN-BX",
    version: 1,
    name: "Baso Xake weights",
    max_bytes: 16 << 20,
};

pub type Row = [i16; HIDDEN];

pub struct Network {
    /// For each input, and then the biases: its row for the board as it is and for its mirror image.
    pub rows: Aligned<[Row; 2]>,
    pub outputs: Aligned<Row>,
    pub output_biases: [i32; BUCKETS],
    pub wdl: WdlModel,
}

/// A network for the engine. The default is the one that is built in. Clones share their memory.
#[derive(Clone)]
pub struct Weights(pub(crate) Arc<Network>);

impl Weights {
    /// Reads a file written by the trainer, of up to 16 MB.
    pub fn load(path: impl AsRef<Path>) -> Result<Weights, Error> {
        Ok(oihan_files::load(
            path.as_ref(),
            FILE.max_bytes,
            Weights::parse,
        )?)
    }

    /// Reads the contents of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Weights, Error> {
        Ok(Weights::parse(bytes)?)
    }

    fn parse(bytes: &[u8]) -> Result<Weights, oihan_files::FileError> {
        let archive = Archive::from_bytes(bytes, &FILE)?;
        let (mut rows, mut outputs) = (vec![[0; HIDDEN]; INPUTS + 1], Aligned::zeroed(BUCKETS));
        let (mut output_biases, mut wdl) = ([0; BUCKETS], [0.0; 2]);
        archive.get_into("hidden", &mut rows)?;
        archive.get_into("output", &mut outputs)?;
        archive.get_into("output-biases", &mut output_biases)?;
        archive.get_into("wdl", &mut wdl)?;
        if !wdl.iter().all(|number| (0.0..1e6).contains(number)) || wdl[1] == 0.0 {
            return Err(oihan_files::FileError::Contents(
                "the win, draw and loss model is out of range".into(),
            ));
        }
        Ok(Weights::assemble(
            &rows,
            outputs,
            output_biases,
            WdlModel {
                threshold: wdl[0],
                scale: wdl[1],
            },
        ))
    }

    fn assemble(
        rows: &[Row],
        outputs: Aligned<Row>,
        output_biases: [i32; BUCKETS],
        wdl: WdlModel,
    ) -> Weights {
        let pairs: Vec<_> = (0..=INPUTS)
            .map(|input| [rows[input], rows[mirrored_input(input)]])
            .collect();
        Weights(Arc::new(Network {
            rows: pairs.as_slice().into(),
            outputs,
            output_biases,
            wdl,
        }))
    }

    /// The contents of a weights file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (network, mut archive) = (&self.0, Archive::default());
        archive.put(
            "hidden",
            &network.rows.iter().map(|pair| pair[0]).collect::<Vec<_>>(),
        );
        archive.put("output", &network.outputs);
        archive.put("output-biases", &network.output_biases);
        archive.put("wdl", &[network.wdl.threshold, network.wdl.scale]);
        archive.to_bytes(&FILE)
    }

    /// The file's checksum, which tells one set of weights from another.
    pub fn checksum(&self) -> u32 {
        self.to_bytes()
            .last_chunk()
            .map_or(0, |sum| u32::from_le_bytes(*sum))
    }

    /// Rounds the trainer's network to integers.
    #[doc(hidden)]
    pub fn quantise(mlp: &Mlp, wdl: WdlModel) -> Weights {
        let (hidden, output) = (&mlp.layers[0], &mlp.layers[1]);
        let row = |input| {
            std::array::from_fn(|unit| (hidden.row(input)[unit] * SUM_SCALE as f32).round() as i16)
        };
        let column = |bucket: usize| {
            std::array::from_fn(|unit| {
                (output.row(unit)[bucket] * OUTPUT_SCALE as f32).round() as i16
            })
        };
        let bias = |bucket: usize| {
            (2.0 * output.biases()[bucket] * (SUM_SCALE * OUTPUT_SCALE) as f32) as i32
        };
        let (rows, outputs): (Vec<Row>, [Row; BUCKETS]) =
            ((0..=INPUTS).map(row).collect(), std::array::from_fn(column));
        Weights::assemble(
            &rows,
            outputs.as_slice().into(),
            std::array::from_fn(bias),
            wdl,
        )
    }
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

impl std::fmt::Debug for Weights {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Weights({:08x})", self.checksum())
    }
}
