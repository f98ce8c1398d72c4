//! Baso Xake records: whatever is read survives being written and read again.
#![no_main]

use oihan_records::baso::Record;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for record in Record::parse_all(&oihan_files::decode(bytes)).unwrap_or_default() {
        let copy: Record = record.to_string().parse().unwrap();
        assert_eq!(
            (copy.result(), &copy.board, &copy.comments),
            (record.result(), &record.board, &record.comments)
        );
    }
});
