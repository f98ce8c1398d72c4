//! Match equity tables, retrograde tables and arena results: reading and using them never panics.
#![no_main]

use oihan_arena::Results;
use oihan_backgammon_engine::MatchEquityTable;
use oihan_search::retrograde::{DiceTable, Table};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Table::from_bytes(bytes).map(|table| table.entries().count());
    let _ = DiceTable::from_bytes(bytes).map(|table| table.probe(0));

    let text = oihan_files::decode(bytes);
    let _ = MatchEquityTable::from_xml(&text);
    if let Ok(results) = Results::from_json_lines(&text) {
        let _ = results.to_string();
    }
});
