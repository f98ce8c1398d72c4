//! Match equity tables and arena results: reading, and summarising what was read, never panics.
#![no_main]

use oihan_arena::Results;
use oihan_backgammon_engine::MatchEquityTable;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = oihan_files::decode(bytes);
    let _ = MatchEquityTable::from_xml(&text);
    if let Ok(results) = Results::from_json_lines(&text) {
        let _ = results.to_string();
    }
});
