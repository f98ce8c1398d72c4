use crate::archive::{Archive, FileError};
use crate::sparse::{WIDTH_STEP, add_rows};
use crate::{Aligned, Simd};

/// A fully connected layer.
#[derive(Clone, PartialEq, Debug)]
pub struct Layer {
    /// The number of outputs, a multiple of [`WIDTH_STEP`].
    pub width: usize,
    /// One row of `width` weights for each input, then the row of biases.
    pub matrix: Aligned<f32>,
}

impl Layer {
    /// The most inputs or outputs that a layer may have.
    pub const MAX_WIDTH: usize = 4096;

    /// A layer of zeros.
    pub fn zeroed(inputs: usize, width: usize) -> Layer {
        Layer {
            width,
            matrix: Aligned::zeroed((inputs + 1) * width),
        }
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.matrix.len() / self.width - 1
    }

    /// The weights from one input.
    pub fn row(&self, input: usize) -> &[f32] {
        &self.matrix[input * self.width..][..self.width]
    }

    /// The biases.
    #[inline(always)]
    pub fn biases(&self) -> &[f32] {
        &self.matrix[self.matrix.len() - self.width..]
    }

    /// The outputs, before any activation, when every input not listed in `active` counts as zero.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, inputs: &[f32], active: &[u16], outputs: &mut [f32]) {
        outputs.copy_from_slice(self.biases());
        add_rows(simd, outputs, &self.matrix, active, inputs);
    }
}

/// Layers with ReLU between them.
#[derive(Clone, PartialEq, Debug)]
pub struct Mlp {
    /// From the inputs to the outputs.
    pub layers: Vec<Layer>,
}

impl Mlp {
    /// A network of zeros; `sizes` runs from the inputs to the outputs.
    pub fn zeroed(sizes: &[usize]) -> Mlp {
        Mlp {
            layers: sizes
                .windows(2)
                .map(|pair| Layer::zeroed(pair[0], pair[1]))
                .collect(),
        }
    }

    /// The number of inputs and then each layer's width.
    pub fn sizes(&self) -> Vec<usize> {
        self.layers
            .iter()
            .take(1)
            .map(Layer::inputs)
            .chain(self.layers.iter().map(|layer| layer.width))
            .collect()
    }

    /// Stores the network under `name`.
    pub fn write(&self, archive: &mut Archive, name: &str) {
        let sizes: Vec<u32> = self.sizes().into_iter().map(|size| size as u32).collect();
        archive.put(&format!("{name}.sizes"), &sizes);
        for (index, layer) in self.layers.iter().enumerate() {
            archive.put(&format!("{name}.{index}"), &layer.matrix);
        }
    }

    /// Reads the network `name`, which must have a hidden layer, this many inputs and [`WIDTH_STEP`] outputs.
    pub fn read(archive: &Archive, name: &str, inputs: usize) -> Result<Mlp, FileError> {
        let sizes: Vec<usize> = archive
            .get::<u32>(&format!("{name}.sizes"))?
            .into_iter()
            .map(|n| n as usize)
            .collect();
        let usable = |&size: &usize| {
            (1..=Layer::MAX_WIDTH).contains(&size) && size.is_multiple_of(WIDTH_STEP)
        };
        if !(3..=9).contains(&sizes.len())
            || sizes[0] != inputs
            || sizes[sizes.len() - 1] != WIDTH_STEP
        {
            return Err(FileError::Contents(format!(
                "the {name} network has the wrong inputs, outputs or depth"
            )));
        }
        if !sizes[1..].iter().all(usable) {
            return Err(FileError::Contents(format!(
                "the {name} network has unusable layer sizes {sizes:?}"
            )));
        }
        let layers = sizes.windows(2).enumerate().map(|(index, pair)| {
            let matrix = archive.get::<f32>(&format!("{name}.{index}"))?;
            if matrix.len() != (pair[0] + 1) * pair[1] || !matrix.iter().all(|weight| weight.abs() < 1e3) {
                let fault = format!("layer {index} of the {name} network has the wrong size or a weight out of range");
                return Err(FileError::Contents(fault));
            }
            Ok(Layer { width: pair[1], matrix: matrix.as_slice().into() })
        });
        Ok(Mlp {
            layers: layers.collect::<Result<_, _>>()?,
        })
    }
}
