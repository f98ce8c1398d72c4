//! The weights, in integers.

use oihan_files::FileError;
use oihan_nn::archive::Archive;
use oihan_nn::head::Head;
use oihan_nn::integer::rounded;
use oihan_nn::{Aligned, Layer, Mlp};

use super::{INPUTS, POOLS, UNITS};

/// What stands for 1 in a piece's weights and sums. A sum up to 16 then fits 16 bits, and
/// `Tile::add_squares` gives the pool's share of its square in the head's units.
const SUM_SCALE: f32 = 2048.0;

const NAME: &str = "pieces";

/// A weight for each unit.
pub type Row = [i16; UNITS];

pub struct Network {
    /// One for each input. Those of a piece's place serve as its biases.
    rows: Aligned<Row>,
    pub head: Head,
}

impl Network {
    #[inline(always)]
    pub fn rows(&self) -> &[Row; INPUTS] {
        self.rows.first_chunk().expect("each input has a row")
    }

    pub fn read(archive: &Archive) -> Result<Network, FileError> {
        let mut rows = Aligned::zeroed(INPUTS);
        archive.get_into(&format!("{NAME}.0"), &mut rows)?;
        let head = Head::read(archive, NAME, POOLS * UNITS)?;
        Ok(Network { rows, head })
    }

    pub fn write(&self, archive: &mut Archive) {
        archive.put(&format!("{NAME}.0"), &self.rows);
        self.head.write(archive, NAME);
    }

    pub fn quantise(mlp: &Mlp) -> Network {
        let mut rows = Aligned::<Row>::zeroed(INPUTS);
        let floats = &mlp.layers[0].weights()[..INPUTS * UNITS];
        for (weight, float) in rows.as_flattened_mut().iter_mut().zip(floats) {
            *weight = rounded(float * SUM_SCALE);
        }
        let head = Head::quantise(&mlp.layers[1..]);
        Network { rows, head }
    }

    pub fn to_floats(&self) -> Mlp {
        let mut first = Layer::zeroed(INPUTS, UNITS);
        for (float, &weight) in first.matrix.iter_mut().zip(self.rows.as_flattened()) {
            *float = f32::from(weight) / SUM_SCALE;
        }
        Mlp::of(first, self.head.to_floats())
    }
}
