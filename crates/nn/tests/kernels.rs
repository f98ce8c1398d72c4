//! Every instruction set that this processor has, against plain loops.

use std::sync::Arc;

use oihan_nn::archive::{Archive, Kind};
use oihan_nn::integer::{IntegerMlp, Runner};
use oihan_nn::quantised::{TILE, Tile};
use oihan_nn::sparse::{add_rows, positive_indices};
use oihan_nn::{Level, Mlp, Simd, dispatch};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const INPUTS: usize = 64;

const KIND: Kind = Kind {
    magic: *b"OIHAN-TS",
    version: 1,
    name: "tests",
    max_bytes: 1 << 20,
};

/// A network with two hidden layers, whose widths need every size of tile and some padding.
fn networks(reach: f32) -> impl Strategy<Value = Mlp> {
    let pool = vec(-reach..reach, 997);
    (1..20usize, 1..6usize, pool).prop_map(|(first, second, pool)| {
        let mut network = Mlp::zeroed(&[INPUTS, 16 * first, 16 * second, 16]);
        let mut weights = pool.into_iter().cycle();
        for layer in &mut network.layers {
            layer.matrix.fill_with(|| weights.next().unwrap());
        }
        network
    })
}

fn plain_outputs(network: &Mlp, inputs: &[u8]) -> Vec<f32> {
    let mut values: Vec<f32> = inputs.iter().map(|&input| input.into()).collect();
    for layer in &network.layers {
        let mut sums = layer.biases().to_vec();
        for (input, value) in values.iter().enumerate() {
            for (sum, weight) in sums.iter_mut().zip(layer.row(input)) {
                *sum += value.max(0.0) * weight;
            }
        }
        values = sums;
    }
    values
}

fn integer_outputs(runner: &mut Runner, level: Level, inputs: &[u8]) -> [f32; 16] {
    dispatch!(level, |simd| runner.run(simd, inputs))
}

/// Bytes that are often equal, and that often differ only in their top bit.
fn similar_bytes() -> impl Strategy<Value = Vec<u8>> {
    vec(prop_oneof![Just(0u8), Just(128), any::<u8>()], 64)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 50,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn sparse_products_match(
        blocks in 1..32usize,
        inputs in vec(-1.0..1.0f32, 32),
        weights in vec(-1.0..1.0f32, 32 * 512),
    ) {
        let width = 16 * blocks;
        let mut expected = vec![0.5; width];
        for (input, row) in inputs.iter().zip(weights.chunks(width)) {
            for (sum, weight) in expected.iter_mut().zip(row) {
                *sum += input.max(0.0) * weight;
            }
        }

        for level in Level::available() {
            let mut sums = vec![0.5; width];
            let mut list = [0; 32];
            dispatch!(level, |simd| {
                let active = positive_indices(simd, &inputs, &mut list);
                add_rows(simd, &mut sums, &weights, active, &inputs);
            });
            for (sum, expected) in sums.iter().zip(&expected) {
                prop_assert!((sum - expected).abs() < 1e-4, "{}", level.name());
            }
        }
    }

    #[test]
    fn differences_match(a in similar_bytes(), b in similar_bytes()) {
        let expected: u64 = (0..64).map(|index| u64::from(a[index] != b[index]) << index).sum();
        let [a, b] = [a, b].map(|bytes| <[u8; 64]>::try_from(bytes).unwrap());

        for level in Level::available() {
            prop_assert_eq!(dispatch!(level, |simd| simd.differing(&a, &b)), expected);
        }
    }

    #[test]
    fn integer_rows_match(rows in vec(any::<i16>(), 5 * TILE)) {
        let [a, b, c, d, weights] = rows.as_chunks::<TILE>().0 else {
            unreachable!("there are five rows")
        };
        let mut expected = 0i32;
        for unit in 0..TILE {
            let sum = a[unit].wrapping_add(b[unit]).wrapping_sub(c[unit]).wrapping_sub(d[unit]);
            expected = expected.wrapping_add(i32::from(sum.max(0)) * i32::from(weights[unit]));
        }

        for level in Level::available() {
            let total = dispatch!(level, |simd| {
                let mut tile = Tile::load(simd, a);
                tile.add(b);
                tile.sub(c);
                tile.add_times(d, -1);
                tile.relu_dot(weights)
            });
            prop_assert_eq!(total, expected);
        }
    }

    #[test]
    fn sums_of_squares_match(rows in vec(any::<i16>(), 2 * TILE)) {
        let [sums, sides] = rows.as_chunks::<TILE>().0 else {
            unreachable!("there are two rows")
        };
        let expected: [i16; TILE] = std::array::from_fn(|unit| {
            let doubled = (2 * i32::from(sides[unit])).clamp(0, i16::MAX.into());
            sums[unit].saturating_add((doubled * doubled / 65_536) as i16)
        });

        for level in Level::available() {
            let mut found = [0; TILE];
            dispatch!(level, |simd| {
                let mut tile = Tile::load(simd, sums);
                tile.add_squares(&Tile::load(simd, sides));
                tile.store(&mut found);
            });
            prop_assert_eq!(found, expected);
        }
    }

    #[test]
    fn an_integer_network_is_close_to_its_floats(
        network in networks(0.2),
        inputs in vec(0..3u8, INPUTS),
    ) {
        let quantised = IntegerMlp::quantise(&network, 10);
        let restored = plain_outputs(&quantised.to_floats(), &inputs);
        let outputs = integer_outputs(&mut Runner::new(quantised.into()), Level::best(), &inputs);

        for (index, expected) in plain_outputs(&network, &inputs).into_iter().enumerate() {
            prop_assert!((outputs[index] - expected).abs() < 0.005);
            prop_assert!((restored[index] - expected).abs() < 0.005);
        }
    }

    /// The large weights and inputs make activations reach their limit, and sums wrap.
    #[test]
    fn integer_networks_agree_exactly_whatever_ran_before(
        network in prop_oneof![networks(0.05), networks(70.0)],
        earlier in vec(any::<u8>(), INPUTS),
        inputs in vec(prop_oneof![0..2u8, any::<u8>()], INPUTS),
    ) {
        let network = Arc::new(IntegerMlp::quantise(&network, 10));
        let portable = Level::available()[0];
        let expected = integer_outputs(&mut Runner::new(network.clone()), portable, &inputs);

        for level in Level::available() {
            let mut runner = Runner::new(network.clone());
            integer_outputs(&mut runner, level, &earlier);
            let outputs = integer_outputs(&mut runner, level, &inputs);
            prop_assert_eq!(outputs, expected, "{}", level.name());
        }
    }

    #[test]
    fn an_integer_network_is_stored_whole(network in networks(5.0)) {
        let network = IntegerMlp::quantise(&network, 9);
        let mut archive = Archive::default();
        network.write(&mut archive, "net");

        let stored = Archive::from_bytes(&archive.to_bytes(&KIND), &KIND).unwrap();
        prop_assert!(IntegerMlp::read(&stored, "net", INPUTS).unwrap() == network);
    }
}
