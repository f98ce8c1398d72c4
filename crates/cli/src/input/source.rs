//! Finding positions in an argument, a file or standard input. The text tells which game it is.

use std::io::{self, IsTerminal, Read};
use std::path::Path;

use oihan::backgammon::Position;
use oihan::backgammon::record::positions_from_bytes;
use oihan::baso::variant::Variant;
use oihan::baso::{self, Board};
use oihan_files::{decode, trimmed};

use super::Positions;
use crate::Result;
use crate::output::remark;

/// As much as a record may have.
pub const MAX_BYTES: u64 = 64 << 20;
/// The length of every GNU Backgammon position ID.
const POSITION_ID_LENGTH: usize = 14;

/// The positions in an argument, in the file that it names, or for `-` in standard input. If a
/// variant is given, the text is a position of that.
pub fn read_in(variant: Option<&Variant>, argument: &str) -> Result<Positions> {
    let parse = |bytes: &[u8]| parse_bytes(variant, bytes);
    let load = |path| Ok(oihan_files::load(path, MAX_BYTES, parse)?);

    if argument == "-" {
        return parse(&read_standard_input()?);
    }
    if variant.is_none() && argument.eq_ignore_ascii_case("opening") {
        return Ok(Positions::Backgammon(vec![Position::default()]));
    }

    // A file's name may hold anything, even what looks like an ID.
    let path = Path::new(argument);
    if path.exists() && !path.is_dir() {
        return load(path);
    }

    match parse(argument.as_bytes()) {
        Err(_) if path.is_dir() || looks_like_file_name(argument) => load(path),
        parsed => parsed,
    }
}

pub fn read_standard_input() -> Result<Vec<u8>> {
    let input = io::stdin();
    if input.is_terminal() {
        let end = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
        remark(format!("Paste the text, and then press Enter and {end}."));
    }

    let mut bytes = Vec::new();
    input.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        let megabytes = MAX_BYTES >> 20;
        return Err(format!("standard input is larger than the limit of {megabytes} MB").into());
    }
    Ok(bytes)
}

pub fn parse_bytes(variant: Option<&Variant>, bytes: &[u8]) -> Result<Positions> {
    let text = decode(bytes);
    let board = match variant {
        Some(variant) => Some(Board::from_transcript_in(
            variant,
            trimmed(&text),
            Default::default(),
        )),
        None => parse_baso(&text),
    };

    match board {
        Some(board) => Ok(Positions::Baso(board?)),
        None => Ok(Positions::Backgammon(positions_from_bytes(bytes)?)),
    }
}

/// The Baso Xake position or what is wrong with it, unless the text is not meant as one.
fn parse_baso(text: &str) -> Option<Result<Board, baso::Error>> {
    let text = trimmed(text);
    let first_word = text.split_whitespace().next()?;
    let names_a_variant = first_word == "variant" && Position::find_all(text).is_err();
    if first_word == "startpos" || names_a_variant {
        return Some(Board::from_transcript(text, Default::default()));
    }

    // A post that starts with a date looks like a FEN too.
    let parsed = text.parse();
    let is_faulty_fen = || looks_like_fen(first_word) && Position::find_all(text).is_err();
    (parsed.is_ok() || is_faulty_fen()).then_some(parsed)
}

/// Position IDs have slashes too, but seldom two. Most have an `A`, which names no piece.
fn looks_like_fen(word: &str) -> bool {
    let slashes = word.matches('/').count();
    slashes >= 2 && word.len() != POSITION_ID_LENGTH && !word.contains([':', 'A'])
}

/// No ID has a full stop in it, and pasted text seldom ends as a file's name does.
fn looks_like_file_name(text: &str) -> bool {
    let Some((_, extension)) = text.rsplit_once('.') else {
        return false;
    };
    let is_short_word = extension.len() <= 4 && extension.chars().all(char::is_alphabetic);
    !extension.is_empty() && is_short_word && !text.contains(['\n', '='])
}
