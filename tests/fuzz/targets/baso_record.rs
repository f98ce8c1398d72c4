//! Baso Xake records, of any variant: whatever is read survives being written and read again.
#![no_main]

use oihan_records::baso::Record;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for record in Record::parse_all(&oihan_files::decode(bytes)).unwrap_or_default() {
        let copy: Record = record.to_string().parse().unwrap();

        assert_eq!(copy.result(), record.result());
        assert_eq!(copy.board, record.board);
        assert_eq!(copy.comments, record.comments);
    }
});
