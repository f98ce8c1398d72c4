//! The file format against damage and against contents that make no sense.

use oihan_nn::Mlp;
use oihan_nn::archive::{Archive, Kind};
use oihan_nn::integer::IntegerMlp;

const KIND: Kind = Kind {
    magic: *b"OIHAN-TS",
    version: 2,
    name: "tests",
    max_bytes: 1 << 20,
};

fn file_in(version: u32) -> Vec<u8> {
    let mut archive = Archive::default();
    archive.put("numbers", &[1.5f32, -2.0]);
    archive.to_bytes(&Kind { version, ..KIND })
}

#[test]
fn every_version_so_far_opens() {
    for version in [1, 2] {
        let archive = Archive::from_bytes(&file_in(version), &KIND).unwrap();
        assert_eq!(archive.version(), version);
        assert_eq!(archive.get::<f32>("numbers").unwrap(), [1.5, -2.0]);
    }
}

#[test]
fn other_versions_are_refused() {
    for version in [0, 3] {
        let error = Archive::from_bytes(&file_in(version), &KIND).unwrap_err();
        assert!(error.to_string().contains(&format!("version {version}")));
    }
}

#[test]
fn any_damage_to_a_file_is_noticed() {
    let bytes = file_in(2);
    for index in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[index] ^= 4;
        assert!(Archive::from_bytes(&flipped, &KIND).is_err());
        assert!(Archive::from_bytes(&bytes[..index], &KIND).is_err());
    }
}

#[test]
fn an_integer_network_with_an_impossible_entry_is_refused() {
    let cases: [(&str, &[u32], &str); 7] = [
        ("net.sizes", &[], "inputs, outputs or depth"),
        ("net.sizes", &[64, 17, 16], "unusable layer sizes"),
        ("net.activation_bits", &[40], "scale out of range"),
        ("net.multipliers", &[0; 32], "scale out of range"),
        ("net.1.sum_bits", &[3], "layer 1"),
        ("net.0.weights", &[1, 2], "layer 0"),
        ("net.1.biases", &[1], "layer 1"),
    ];
    for (entry, values, cause) in cases {
        let mut archive = Archive::default();
        IntegerMlp::quantise(&Mlp::zeroed(&[64, 16, 16]), 10).write(&mut archive, "net");
        archive.put(entry, values);

        let error = IntegerMlp::read(&archive, "net", 64).unwrap_err();
        assert!(error.to_string().contains(cause), "{entry}: {error}");
    }
}
