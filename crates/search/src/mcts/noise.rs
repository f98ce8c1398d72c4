//! Dirichlet noise for the root's priors.

use fastrand::Rng;

/// The concentration is this over the number of moves, which gives about AlphaZero's figures for
/// chess, shogi and Go.
const TOTAL_CONCENTRATION: f64 = 10.0;

/// Replaces this `share` of the priors with noise.
pub fn add_noise(priors: &mut [f32], share: f64, rng: &mut Rng) {
    let concentration = TOTAL_CONCENTRATION / priors.len() as f64;
    let noise = Vec::from_iter(priors.iter().map(|_| gamma(concentration, rng)));

    let total_noise = noise.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let total = priors.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    for (prior, noise) in priors.iter_mut().zip(noise) {
        *prior = (1.0 - share as f32) * (*prior / total) + (share * noise / total_noise) as f32;
    }
}

/// A draw from the gamma distribution. Its shape's whole part is a sum of exponential draws, and
/// the rest is by Jöhnk's method.
fn gamma(shape: f64, rng: &mut Rng) -> f64 {
    let exponential = |rng: &mut Rng| -(1.0 - rng.f64()).ln();
    let whole: f64 = (0..shape as usize).map(|_| exponential(rng)).sum();

    let fraction = shape.fract();
    loop {
        let first = rng.f64().powf(1.0 / fraction);
        let total = first + rng.f64().powf(1.0 / (1.0 - fraction));
        if total > 0.0 && total <= 1.0 {
            return whole + exponential(rng) * first / total;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gamma_draw_has_its_shape_as_mean_and_as_variance() {
        let mut rng = Rng::with_seed(1);
        for shape in [0.03, 0.3, 2.0, 3.3] {
            let draws = Vec::from_iter((0..100_000).map(|_| gamma(shape, &mut rng)));
            let mean = draws.iter().sum::<f64>() / 1e5;
            let variance = draws.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 1e5;
            assert!((mean / shape - 1.0).abs() < 0.05, "{shape}: {mean}");
            assert!((variance / shape - 1.0).abs() < 0.15, "{shape}: {variance}");
        }
    }
}
