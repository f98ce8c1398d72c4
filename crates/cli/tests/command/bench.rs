//! The node counts of `oihan bench`, which change whenever a search or an evaluation does.

use std::sync::LazyLock;

use serde_json::Value;

use crate::folder::{Folder, success};

// A change that is meant to alter a search or a network updates these, and its commit says why.
const BASO_NODES: u64 = 2_156_979;
const BACKGAMMON_NODES: u64 = 376_749;

/// The output of one run, which is slow enough to be worth sharing.
pub static BENCH: LazyLock<Value> = LazyLock::new(|| {
    let folder = Folder::new();
    let mut command = folder.command("bench --json");

    // Instruction sets may round differently, and this is the one that every machine has.
    command.env("OIHAN_SIMD", "portable");
    serde_json::from_str(&success(command.output().unwrap())).unwrap()
});

#[test]
fn baso_xake_searches_the_same_tree() {
    assert_eq!(BENCH["baso"]["nodes"], BASO_NODES);
}

#[test]
fn backgammon_searches_the_same_tree() {
    assert_eq!(BENCH["backgammon"]["nodes"], BACKGAMMON_NODES);
}
