//! Match files and SGF: reading, and then writing and rereading in both formats, never panics.
#![no_main]

use oihan_records::backgammon::Match;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(record) = Match::from_bytes(bytes) {
        let _ = record.to_mat().map(|text| text.parse::<Match>());
        let _ = record.to_sgf().parse::<Match>();
    }
});
