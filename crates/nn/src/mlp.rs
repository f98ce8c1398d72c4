//! Networks of floats, as the trainer makes them.

use std::ops::RangeInclusive;

use crate::archive::{Archive, FileError, fault};
use crate::sparse::{WIDTH_STEP, add_rows};
use crate::{Aligned, Simd};

/// How many layers a stored network may have. At least one is hidden.
const DEPTHS: RangeInclusive<usize> = 2..=8;

/// No training comes near a weight of this size, so a file with one is damaged.
const WEIGHT_LIMIT: f32 = 1e3;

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

    /// Whether a layer may have this many outputs.
    pub fn allows_width(width: usize) -> bool {
        (1..=Layer::MAX_WIDTH).contains(&width) && width.is_multiple_of(WIDTH_STEP)
    }

    /// A layer of zeros.
    pub fn zeroed(inputs: usize, width: usize) -> Layer {
        Layer {
            width,
            matrix: Aligned::zeroed((inputs + 1) * width),
        }
    }

    /// Reads layer number `index` of the network `name`.
    fn read(
        archive: &Archive,
        name: &str,
        index: usize,
        inputs: usize,
        width: usize,
    ) -> Result<Layer, FileError> {
        let matrix = archive.get::<f32>(&format!("{name}.{index}"))?;
        let is_whole = matrix.len() == (inputs + 1) * width;
        let is_in_range = matrix.iter().all(|weight| weight.abs() < WEIGHT_LIMIT);
        if !is_whole || !is_in_range {
            return faulty_layer(name, index);
        }

        let matrix = matrix.as_slice().into();
        Ok(Layer { width, matrix })
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.matrix.len() / self.width - 1
    }

    /// The matrix without the biases.
    pub fn weights(&self) -> &[f32] {
        &self.matrix[..self.matrix.len() - self.width]
    }

    /// The weights from one input.
    pub fn row(&self, input: usize) -> &[f32] {
        &self.matrix[input * self.width..][..self.width]
    }

    /// Draws each weight from `-reach` to `reach`, and leaves the biases.
    pub fn randomise(&mut self, reach: f32, rng: &mut fastrand::Rng) {
        let weights = self.weights().len();
        self.matrix[..weights].fill_with(|| reach * (2.0 * rng.f32() - 1.0));
    }

    /// Zeroes the weights from input number `first` and all later ones.
    pub fn ignore_inputs_from(&mut self, first: usize) {
        let end = self.weights().len();
        self.matrix[..end][end.min(first * self.width)..].fill(0.0);
    }

    /// The same layer with more inputs, whose weights are zero.
    #[must_use]
    pub fn enlarged(&self, inputs: usize) -> Layer {
        let mut layer = Layer::zeroed(inputs, self.width);
        layer.matrix[..self.weights().len()].copy_from_slice(self.weights());
        layer.matrix[inputs * self.width..].copy_from_slice(self.biases());
        layer
    }

    /// The biases.
    #[inline(always)]
    pub fn biases(&self) -> &[f32] {
        &self.matrix[self.matrix.len() - self.width..]
    }

    /// The outputs before any activation. Every input not listed in `active` counts as zero.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, inputs: &[f32], active: &[u16], outputs: &mut [f32]) {
        outputs.copy_from_slice(self.biases());
        add_rows(simd, outputs, &self.matrix, active, inputs);
    }
}

/// A multilayer perceptron: layers with ReLU between them, which turns negative sums into zeros.
///
/// ```
/// let network = oihan_nn::Mlp::zeroed(&[10, 32, 16]);
/// assert_eq!(network.layers.len(), 2);
/// assert_eq!(network.layers[1].inputs(), 32);
/// ```
#[derive(Clone, PartialEq, Debug)]
pub struct Mlp {
    /// From the inputs to the outputs.
    pub layers: Vec<Layer>,
}

impl Mlp {
    /// A network of zeros; `sizes` runs from the inputs to the outputs.
    pub fn zeroed(sizes: &[usize]) -> Mlp {
        let layers = sizes.windows(2).map(|pair| Layer::zeroed(pair[0], pair[1]));
        Mlp {
            layers: layers.collect(),
        }
    }

    /// A first layer, and the [`head`](crate::head) that follows it.
    pub fn of(first: Layer, head: [Layer; 3]) -> Mlp {
        Mlp {
            layers: [first].into_iter().chain(head).collect(),
        }
    }

    /// The number of inputs and then each layer's width.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![self.layers[0].inputs()];
        sizes.extend(self.layers.iter().map(|layer| layer.width));
        sizes
    }

    /// Sets every weight to zero.
    pub fn clear(&mut self) {
        for layer in &mut self.layers {
            layer.matrix.fill(0.0);
        }
    }

    /// Adds the weights of a network with the same layers, as when gradients are summed.
    pub fn add(&mut self, other: &Mlp) {
        for (layer, other) in self.layers.iter_mut().zip(&other.layers) {
            for (sum, part) in layer.matrix.iter_mut().zip(other.matrix.iter()) {
                *sum += part;
            }
        }
    }

    /// Stores the network under `name`.
    pub fn write(&self, archive: &mut Archive, name: &str) {
        write_sizes(archive, name, &self.sizes());
        for (index, layer) in self.layers.iter().enumerate() {
            archive.put(&format!("{name}.{index}"), &layer.matrix);
        }
    }

    /// Reads the network `name`, which must have a hidden layer, this many inputs and
    /// [`WIDTH_STEP`] outputs.
    pub fn read(archive: &Archive, name: &str, inputs: usize) -> Result<Mlp, FileError> {
        let sizes = read_sizes(archive, name, inputs)?;
        let layer =
            |index: usize| Layer::read(archive, name, index, sizes[index], sizes[index + 1]);
        let layers = (0..sizes.len() - 1).map(layer).collect::<Result<_, _>>()?;
        Ok(Mlp { layers })
    }

    /// Takes over the weights of the network `name`, which must have the same layers.
    pub fn restore(&mut self, archive: &Archive, name: &str) -> Result<(), FileError> {
        let sizes = stored_sizes(archive, name)?;
        if sizes != self.sizes() {
            return fault(format!(
                "the {name} network was started with sizes {sizes:?}"
            ));
        }

        for (index, layer) in self.layers.iter_mut().enumerate() {
            *layer = Layer::read(archive, name, index, layer.inputs(), layer.width)?;
        }
        Ok(())
    }
}

fn stored_sizes(archive: &Archive, name: &str) -> Result<Vec<usize>, FileError> {
    let stored = archive.get::<u32>(&format!("{name}.sizes"))?;
    Ok(stored.into_iter().map(|size| size as usize).collect())
}

pub(crate) fn write_sizes(archive: &mut Archive, name: &str, sizes: &[usize]) {
    let sizes: Vec<u32> = sizes.iter().map(|&size| size as u32).collect();
    archive.put(&format!("{name}.sizes"), &sizes);
}

/// The checked sizes of a stored network, from its inputs to its outputs.
pub(crate) fn read_sizes(
    archive: &Archive,
    name: &str,
    inputs: usize,
) -> Result<Vec<usize>, FileError> {
    let sizes = stored_sizes(archive, name)?;

    let has_ends = sizes.first() == Some(&inputs) && sizes.last() == Some(&WIDTH_STEP);
    if !has_ends || !DEPTHS.contains(&(sizes.len() - 1)) {
        return fault(format!(
            "the {name} network has the wrong inputs, outputs or depth"
        ));
    }
    if !sizes[1..].iter().all(|&width| Layer::allows_width(width)) {
        return fault(format!(
            "the {name} network has unusable layer sizes {sizes:?}"
        ));
    }
    Ok(sizes)
}

pub(crate) fn faulty_layer<T>(name: &str, index: usize) -> Result<T, FileError> {
    fault(format!(
        "layer {index} of the {name} network has the wrong size or a weight out of range"
    ))
}
