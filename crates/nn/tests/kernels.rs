//! Every instruction set against plain loops, and the file format against damage.

use oihan_nn::archive::{Archive, Kind};
use oihan_nn::quantised::{TILE, Tile};
use oihan_nn::sparse::{add_rows, differing_indices, positive_indices};
use oihan_nn::{Level, dispatch};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const KIND: Kind = Kind {
    magic: *b"OIHAN-TS",
    version: 2,
    name: "tests",
    max_bytes: 1 << 20,
};

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn sparse_products_match(blocks in 1..32usize, inputs in vec(-1.0..1.0f32, 32), weights in vec(-1.0..1.0f32, 32 * 512)) {
        let width = 16 * blocks;
        for level in Level::available() {
            let (mut sums, mut list) = (vec![0.5; width], [0; 32]);
            dispatch!(level, |simd| add_rows(simd, &mut sums, &weights, positive_indices(simd, &inputs, &mut list), &inputs));
            for (column, sum) in sums.iter().enumerate() {
                let expected: f32 = (0..32).map(|row| inputs[row].max(0.0) * weights[row * width + column]).sum();
                prop_assert!((sum - 0.5 - expected).abs() < 1e-4, "{}", level.name());
            }
        }
    }

    #[test]
    fn differences_match(a in vec(prop_oneof![Just(0u8), Just(128), any::<u8>()], 128), b in vec(prop_oneof![Just(0u8), Just(128)], 128)) {
        let expected: Vec<u16> = (0..128).filter(|&index| a[usize::from(index)] != b[usize::from(index)]).collect();
        for level in Level::available() {
            prop_assert_eq!(&dispatch!(level, |simd| differing_indices(simd, &a, &b, &mut [0; 128]).to_vec()), &expected);
        }
    }

    #[test]
    fn integer_rows_match(rows in vec(any::<i16>(), 5 * TILE)) {
        let [a, b, c, d, weights] = rows.as_chunks::<TILE>().0 else { unreachable!() };
        let sum = |unit: usize| a[unit].wrapping_add(b[unit]).wrapping_sub(c[unit]).wrapping_sub(d[unit]);
        let expected = (0..TILE).fold(0i32, |total, unit| total.wrapping_add(i32::from(sum(unit).max(0)) * i32::from(weights[unit])));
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
}

#[test]
fn any_damage_to_a_file_is_noticed() {
    let mut archive = Archive::default();
    archive.put("numbers", &[1.5f32, -2.0]);
    let bytes = archive.to_bytes(&KIND);
    assert_eq!(
        Archive::from_bytes(&bytes, &KIND)
            .unwrap()
            .get::<f32>("numbers")
            .unwrap(),
        [1.5, -2.0]
    );
    for index in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[index] ^= 4;
        assert!(
            Archive::from_bytes(&flipped, &KIND).is_err()
                && Archive::from_bytes(&bytes[..index], &KIND).is_err()
        );
    }
    assert!(
        Archive::from_bytes(&bytes, &Kind { version: 1, ..KIND })
            .unwrap_err()
            .to_string()
            .contains("format version 2")
    );
}
