//! Bringing a value network of version 1 into the range of integers, without changing its answers.
//!
//! That version's training let all six outputs drift together, by tens of thousands in races, and
//! some hidden units grew with them.

use oihan_backgammon::{Board, CHECKERS, DiceStream, Side};
use oihan_nn::{Layer, Mlp};

use super::class::Class;
use super::inputs::{VERSION_1_INPUTS, encode};
use crate::evaluator::Phase;

/// A win and a loss of each size.
const OUTCOMES: usize = 6;

/// The random races on which the hidden units are measured.
const SAMPLE_RACES: usize = 500;

/// No unit passes this on those races. It is half of what the integers hold.
const LARGEST_UNIT: f32 = 32.0;

/// Rescales a value network of version 1 so that it can be rounded to integers. Its answers stay
/// as they are.
pub fn rescale_version_1(network: &mut Mlp, class: Class) {
    // What was padding then may still have its random weights.
    network.layers[0].ignore_inputs_from(VERSION_1_INPUTS);
    centre_outputs(network);

    // A contact network's units were kept small by the penalty on its activity.
    if class == Class::Race {
        shrink_large_units(network);
    }
}

/// Makes the outcomes' outputs add up to zero, which leaves their chances as they are.
fn centre_outputs(network: &mut Mlp) {
    let last = network.layers.last_mut().expect("a network has layers");
    for row in last.matrix.chunks_mut(last.width) {
        let (outcomes, unused) = row.split_at_mut(OUTCOMES);
        let mean = outcomes.iter().sum::<f32>() / OUTCOMES as f32;
        for weight in outcomes {
            *weight -= mean;
        }
        unused.fill(0.0);
    }
}

/// Divides the weights into each large unit, and multiplies those out of it, by the same number.
fn shrink_large_units(network: &mut Mlp) {
    for (index, peaks) in peaks_in_races(network).iter().enumerate() {
        for (unit, peak) in peaks.iter().enumerate() {
            let excess = (peak / LARGEST_UNIT).max(1.0);

            let into = &mut network.layers[index];
            for row in into.matrix.chunks_mut(into.width) {
                row[unit] /= excess;
            }

            let out_of = &mut network.layers[index + 1];
            for weight in &mut out_of.matrix[unit * out_of.width..][..out_of.width] {
                *weight *= excess;
            }
        }
    }
}

/// For each hidden layer, the most that each unit reaches.
fn peaks_in_races(network: &Mlp) -> Vec<Vec<f32>> {
    let hidden = &network.layers[..network.layers.len() - 1];
    let mut peaks: Vec<Vec<f32>> = hidden.iter().map(|layer| vec![0.0; layer.width]).collect();

    let mut random = DiceStream::new(0, 0);
    for _ in 0..SAMPLE_RACES {
        let inputs = encode(&random_race(&mut random), Phase::Race);
        let mut values = Vec::from(inputs.map(f32::from));

        for (layer, peaks) in hidden.iter().zip(&mut peaks) {
            values = sums(layer, &values);
            for (peak, &value) in peaks.iter_mut().zip(&values) {
                *peak = peak.max(value);
            }
        }
    }
    peaks
}

fn random_race(random: &mut DiceStream) -> Board {
    let mut up_to = |most: u8| 1 + random.below(most.into()) as u8;

    // The two sides keep to either side of this point.
    let border = up_to(23);
    let [mover, opponent] = [border, 24 - border].map(|room| {
        let rearmost = up_to(room);
        let checkers = up_to(2 * CHECKERS).min(CHECKERS);
        let stacks = (0..checkers).map(|_| (up_to(rearmost), 1));
        Side::from_points(stacks).expect("a side may have these checkers")
    });
    Board::new(mover, opponent).expect("the sides share no point")
}

fn sums(layer: &Layer, inputs: &[f32]) -> Vec<f32> {
    let mut sums = layer.biases().to_vec();
    for (input, value) in inputs.iter().enumerate() {
        for (sum, weight) in sums.iter_mut().zip(layer.row(input)) {
            *sum += value.max(0.0) * weight;
        }
    }
    sums
}
