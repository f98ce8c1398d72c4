//! Fitting a variant's network to lessons, by Adam.

use oihan_baso::backend::State;
use oihan_nn::{Level, dispatch};

use super::floats::{Encoder, Floats};

/// How much of their old values the running means of the gradient and of its square keep.
const MOMENTUM: f32 = 0.9;
const SQUARE_MOMENTUM: f32 = 0.999;
/// Added to the root of the mean square, so that a weight with next to no evidence stays put.
const DAMPING: f32 = 1e-5;

/// A few minutes of games are few for so many weights, so each is drawn back towards where it
/// started by this times the rate.
const DECAY: f32 = 0.3;

/// A position with the score, from 0 to 1, that the side to move can expect.
#[derive(Clone, Copy)]
pub struct Lesson {
    pub state: State,
    pub target: f32,
}

pub struct Optimiser {
    network: Floats,
    start: Floats,
    gradient: Floats,
    means: Floats,
    mean_squares: Floats,
    steps: i32,
}

impl Optimiser {
    pub fn new(start: Floats) -> Optimiser {
        Optimiser {
            network: start.clone(),
            start,
            gradient: Floats::zeroed(),
            means: Floats::zeroed(),
            mean_squares: Floats::zeroed(),
            steps: 0,
        }
    }

    pub fn network(&self) -> &Floats {
        &self.network
    }

    /// Takes one step down the batch's mean gradient.
    pub fn step(&mut self, encoder: &Encoder, batch: &[Lesson], rate: f32) {
        // The dispatch lets the compiler use the processor's widest registers.
        dispatch!(Level::best(), |_| {
            for lesson in batch {
                let images = encoder.images(&lesson.state);
                let gradient = &mut self.gradient;
                self.network.differentiate(&images, lesson.target, gradient);
            }
            self.update(batch.len(), rate);
        });
    }

    #[inline(always)]
    fn update(&mut self, lessons: usize, rate: f32) {
        self.steps = self.steps.saturating_add(1);
        // The running means start at zero, which these make up for.
        let mean_gain = 1.0 / (1.0 - MOMENTUM.powi(self.steps));
        let square_gain = 1.0 / (1.0 - SQUARE_MOMENTUM.powi(self.steps));
        let share = 1.0 / lessons as f32;

        let weights = self.network.rows.as_flattened_mut();
        let count = weights.len();
        let start = &self.start.rows.as_flattened()[..count];
        let sums = &mut self.gradient.rows.as_flattened_mut()[..count];
        let means = &mut self.means.rows.as_flattened_mut()[..count];
        let squares = &mut self.mean_squares.rows.as_flattened_mut()[..count];

        for index in 0..count {
            let slope = share * std::mem::take(&mut sums[index]);
            means[index] = flushed(MOMENTUM * means[index] + (1.0 - MOMENTUM) * slope);
            squares[index] += (1.0 - SQUARE_MOMENTUM) * (slope * slope - squares[index]);

            let spread = (square_gain * squares[index]).sqrt() + DAMPING;
            let pull = DECAY * (weights[index] - start[index]);
            weights[index] -= rate * (mean_gain * means[index] / spread + pull);
        }
    }
}

/// A mean that fades for long would become subnormal, and processors are very slow with those.
#[inline(always)]
fn flushed(value: f32) -> f32 {
    const NEGLIGIBLE: f32 = 1e-20;
    if value.abs() < NEGLIGIBLE { 0.0 } else { value }
}
