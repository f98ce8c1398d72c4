//! eXtreme Gammon's files. Damage seldom gets past an archive's checksums, so the input is used in
//! three ways: as an archive, as changes to a sound match that is packed afterwards, and as a
//! comment.
#![no_main]

#[allow(dead_code)]
#[path = "../../../crates/records/tests/backgammon/xg_file.rs"]
mod xg_file;

use oihan_records::backgammon::{Match, positions_from_bytes};

fn read_and_write(file: &[u8]) {
    let _ = positions_from_bytes(file);
    if let Ok(record) = Match::from_bytes(file) {
        let _ = record.to_mat().map(|text| text.parse::<Match>());
        let _ = record.to_sgf().parse::<Match>();
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut sample = xg_file::sample();

    // The input takes the place of the archive.
    let mut file = sample.pack();
    file.truncate(xg_file::HEADER_BYTES);
    file.extend(bytes);
    read_and_write(&file);

    // Every three bytes give a place in the entries and a value for it.
    let (changes, _) = bytes.as_chunks();
    for &[low, high, value] in changes {
        let place = usize::from(u16::from_le_bytes([low, high]));
        if let Some(byte) = sample.entries.get_mut(place) {
            *byte = value;
        }
    }
    read_and_write(&sample.pack());

    let mut commented = xg_file::XgFile::new(1).game([0, 0]);
    commented = commented.roll(xg_file::FIRST, xg_file::START, 0, [3, 1]);
    let rtf = format!(r"{{\rtf1{}", String::from_utf8_lossy(bytes));
    read_and_write(&commented.comment(&rtf).pack());
});
