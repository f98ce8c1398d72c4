use super::*;
use crate::head::squash;
use crate::sparse::WIDTH_STEP;
use crate::{Aligned, Level};

const INPUTS: usize = 40;

/// Three views, which fill no whole number of registers. The last inputs are the same in all.
fn views() -> Views {
    let rotated = |by: u16| (0..30).map(|input| (input + by) % 30).collect();
    Views::new(vec![rotated(10), rotated(20)])
}

fn trained_looking(width: usize) -> Mlp {
    let mut rng = Rng::with_seed(1);
    let mut network = random(INPUTS, width, &views(), &mut rng);
    for weight in network
        .layers
        .iter_mut()
        .flat_map(|it| it.matrix.iter_mut())
    {
        *weight += 0.4 * (rng.f32() - 0.5);
    }
    network
}

fn positions(count: usize) -> Vec<Vec<u16>> {
    let mut rng = Rng::with_seed(2);
    let mut position = || (0..INPUTS as u16).filter(|_| rng.bool()).collect();
    (0..count).map(|_| position()).collect()
}

/// By plain loops, in `f64`.
fn logit(network: &Mlp, inputs: &[u16]) -> f64 {
    let apply = |index: usize, values: Vec<f64>| {
        let layer = &network.layers[index];
        let mut sums = Vec::from_iter(layer.biases().iter().map(|&bias| f64::from(bias)));
        for (input, value) in values.iter().enumerate() {
            for (sum, &weight) in sums.iter_mut().zip(layer.row(input)) {
                *sum += value.max(0.0) * f64::from(weight);
            }
        }
        sums
    };

    let mut products = vec![0.0; network.layers[1].inputs()];
    for view in 0..views().count() {
        let mut on = vec![0.0; INPUTS];
        for &input in inputs {
            on[views().image(view, input.into())] = 1.0;
        }
        let first = Vec::from_iter(apply(0, on).iter().map(|sum| sum.clamp(0.0, 1.0)));
        let (lefts, rights) = first.split_at(first.len() / 2);
        for ((product, left), right) in products.iter_mut().zip(lefts).zip(rights) {
            *product += left * right;
        }
    }
    let second = apply(1, products);
    second[0] + apply(3, apply(2, second))[0]
}

#[test]
fn the_gradient_matches_finite_differences() {
    const TARGET: f64 = 0.25;
    let network = trained_looking(64);
    let positions = positions(70);
    let loss = |network: &Mlp| -> f64 {
        let logits = positions.iter().map(|inputs| logit(network, inputs));
        logits.map(|it| it.cosh().ln() - TARGET * it).sum()
    };

    // The second run must not be affected by the first.
    let mut backprop = Backprop::new(&network, &views());
    for lessons in [&positions[..7], &positions] {
        backprop.run(&network, lessons, |lesson, inputs| {
            inputs.extend(lesson);
            TARGET as f32
        });
    }

    let before = loss(&network);
    for (index, layer) in backprop.gradient.layers.iter().enumerate() {
        let stride = if index == 3 { WIDTH_STEP } else { 11 };
        for (place, &gradient) in layer.matrix.iter().enumerate().step_by(stride) {
            let mut nudged = network.clone();
            nudged.layers[index].matrix[place] += 1e-6;
            let nudge = nudged.layers[index].matrix[place] - network.layers[index].matrix[place];

            let slope = (loss(&nudged) - before) as f32 / nudge;
            let is_close = (slope - gradient).abs() < 2e-3 * (1.0 + slope.abs());
            assert!(is_close, "{index}, {place}: {gradient}, not {slope}");
        }
    }
}

#[test]
fn every_level_gives_the_logits_of_the_floats() {
    for width in WIDTHS {
        let network = Network::quantise(&trained_looking(width), views(), INPUTS);
        let floats = network.to_floats();
        assert_eq!(Network::quantise(&floats, views(), INPUTS), network);

        let run = |level| {
            let mut sums = Aligned::from(network.biases());
            let mut last = Vec::new();
            let mut logits = Vec::new();
            for inputs in positions(5) {
                let off = last.iter().map(|&input| Change { input, sign: -1 });
                let on = inputs.iter().map(|&input| Change { input, sign: 1 });
                let found = network.run(level, &mut sums, &Vec::from_iter(off.chain(on)));
                assert!((f64::from(found) - logit(&floats, &inputs)).abs() < 0.01);
                logits.push(found);
                last = inputs;
            }
            logits
        };
        let levels = Level::available();
        assert!(levels.iter().all(|&level| run(level) == run(levels[0])));
    }
}

#[test]
fn widening_keeps_the_answers() {
    let network = trained_looking(64);
    let wider = widened(&network, 256, &mut Rng::with_seed(3));
    for inputs in positions(5) {
        assert_eq!(logit(&wider, &inputs), logit(&network, &inputs));
    }
}

#[test]
fn squashing_is_tanh() {
    for logit in (-200..200).map(|step| step as f32 / 17.0) {
        assert!((squash(logit) - logit.tanh()).abs() < 1e-5, "{logit}");
    }
}
