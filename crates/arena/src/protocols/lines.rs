//! Reading lines from something that cannot be trusted to end them.

use std::io::{self, BufRead, Read};

use oihan_files::trimmed;

pub enum Line {
    Text(String),
    /// The line was longer than the limit, and its end has not been read.
    TooLong,
    End,
}

/// The next line of up to `limit` bytes.
pub fn read_line(reader: &mut impl BufRead, limit: usize) -> io::Result<Line> {
    let mut bytes = Vec::new();
    let mut bounded = reader.take(limit as u64 + 1);
    bounded.read_until(b'\n', &mut bytes)?;

    Ok(if bytes.is_empty() {
        Line::End
    } else if bytes.len() > limit && !bytes.ends_with(b"\n") {
        Line::TooLong
    } else {
        Line::Text(text_of(&bytes))
    })
}

/// A line without white space around it, or the NUL that GNU Backgammon sends after each.
pub fn text_of(line: &[u8]) -> String {
    trimmed(&String::from_utf8_lossy(line).replace('\0', "")).to_owned()
}
