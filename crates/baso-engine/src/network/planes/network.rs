//! The weights, in integers.

use std::array;

use oihan_files::FileError;
use oihan_nn::archive::Archive;
use oihan_nn::{Aligned, Mlp};

use super::inputs::{BUCKETS, INPUTS, mirrored_input};
use super::{HIDDEN, OUTPUT_SCALE, SUM_SCALE};

/// What stands for 1 in an output's bias. In training, the board and its mirror image each add it.
const BIAS_SCALE: f32 = (2 * SUM_SCALE * OUTPUT_SCALE) as f32;

/// A weight for each hidden unit.
pub type Row = [i16; HIDDEN];

pub struct Network {
    /// For each input, and then the biases: its row for the board as it is and for its mirror
    /// image.
    pub rows: Aligned<[Row; 2]>,
    pub outputs: Aligned<Row>,
    pub output_biases: [i32; BUCKETS],
}

impl Network {
    pub fn biases(&self) -> [Row; 2] {
        self.rows[INPUTS]
    }

    pub fn read(archive: &Archive) -> Result<Network, FileError> {
        let mut rows = vec![[0; HIDDEN]; INPUTS + 1];
        archive.get_into("hidden", &mut rows)?;
        let mut outputs = [[0; HIDDEN]; BUCKETS];
        archive.get_into("output", &mut outputs)?;
        let mut output_biases = [0; BUCKETS];
        archive.get_into("output-biases", &mut output_biases)?;
        Ok(Network::assemble(&rows, &outputs, output_biases))
    }

    pub fn write(&self, archive: &mut Archive) {
        let rows: Vec<Row> = self.rows.iter().map(|&[plain, _]| plain).collect();
        archive.put("hidden", &rows);
        archive.put("output", &self.outputs);
        archive.put("output-biases", &self.output_biases);
    }

    pub fn quantise(mlp: &Mlp) -> Network {
        let hidden = &mlp.layers[0];
        let output = &mlp.layers[1];

        let rows: Vec<Row> = (0..=INPUTS)
            .map(|input| rounded(SUM_SCALE, |unit| hidden.row(input)[unit]))
            .collect();
        let outputs =
            array::from_fn(|bucket| rounded(OUTPUT_SCALE, |unit| output.row(unit)[bucket]));

        let output_biases = array::from_fn(|bucket| (output.biases()[bucket] * BIAS_SCALE) as i32);

        Network::assemble(&rows, &outputs, output_biases)
    }

    pub fn to_floats(&self) -> Mlp {
        let hidden = self.rows.iter().flat_map(|[plain, _]| plain);
        let hidden = hidden.map(|&weight| f32::from(weight) / SUM_SCALE as f32);

        let of_unit = |unit| self.outputs.iter().map(move |row| row[unit]);
        let output = (0..HIDDEN).flat_map(of_unit);
        let output = output.map(|weight| f32::from(weight) / OUTPUT_SCALE as f32);
        let biases = self.output_biases.map(|bias| bias as f32 / BIAS_SCALE);

        let mut mlp = Mlp::zeroed(&[INPUTS, HIDDEN, BUCKETS]);
        mlp.layers[0].matrix = Vec::from_iter(hidden).as_slice().into();
        mlp.layers[1].matrix = Vec::from_iter(output.chain(biases)).as_slice().into();
        mlp
    }

    fn assemble(rows: &[Row], outputs: &[Row; BUCKETS], output_biases: [i32; BUCKETS]) -> Network {
        let pairs: Vec<[Row; 2]> = (0..=INPUTS)
            .map(|input| [rows[input], rows[mirrored_input(input)]])
            .collect();

        Network {
            rows: pairs.as_slice().into(),
            outputs: outputs.as_slice().into(),
            output_biases,
        }
    }
}

/// The row of each unit's weight, in integers for which `scale` stands for 1.
fn rounded(scale: i32, weight_of: impl Fn(usize) -> f32) -> Row {
    array::from_fn(|unit| (weight_of(unit) * scale as f32).round() as i16)
}
