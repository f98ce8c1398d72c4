//! Reading standard notation into hops, which say where checkers go but not with which dice.

use oihan_text::{is_blank, quoted};
use smallvec::SmallVec;

use crate::{BAR, OFF};

/// Twice as many as any legal play has, so that a record's illegal play still fits.
const MAX_HOPS: usize = 8;

/// What programs write for a blocked roll.
const BLOCKED: [&str; 6] = [
    "",
    "cannot move",
    "can't move",
    "can’t move",
    "no move",
    "pass",
];

/// A checker's move from one written point to the next, with one die or several.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hop {
    pub from: u8,
    pub to: u8,
}

pub(crate) type Hops = SmallVec<[Hop; 4]>;

pub(crate) fn parse_hops(text: &str) -> Result<Hops, String> {
    let text = tidied(text);
    let mut hops = Hops::new();
    if BLOCKED.contains(&text.as_str()) {
        return Ok(hops);
    }

    for word in text.split(' ') {
        hops.extend(parse_word(word)?);
        if hops.len() > MAX_HOPS {
            return Err(format!("{} has too many steps", quoted(&text)));
        }
    }
    Ok(hops)
}

/// The text in lower case, with one space between two checkers' moves and none inside one.
fn tidied(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|c: char| is_blank(c) || c == ',')
        .filter(|word| !word.is_empty())
        .collect();

    words
        .join(" ")
        .to_ascii_lowercase()
        .replace(" (", "(")
        .replace(" /", "/")
        .replace("/ ", "/")
}

/// One word, such as `24/18*/13` or `13/11(2)`.
fn parse_word(word: &str) -> Result<Hops, String> {
    let fault = |why: &str| format!("{} {why}", quoted(word));

    let (path, count) = word.split_once('(').unwrap_or((word, "1)"));
    let &[digit @ b'1'..=b'4', b')'] = count.trim_end_matches('*').as_bytes() else {
        return Err(fault("needs a count from (1) to (4)"));
    };
    let checkers = usize::from(digit - b'0');

    let points: Vec<u8> = path.split('/').map(parse_point).collect::<Result<_, _>>()?;
    if points.len() < 2 {
        return Err(fault("needs a start and an end, as in 8/5"));
    }

    let mut hops = Hops::new();
    for (&from, &to) in points.iter().zip(&points[1..]) {
        if from <= to {
            return Err(fault("does not move towards point 1"));
        }
        hops.extend(std::iter::repeat_n(Hop { from, to }, checkers));
    }
    Ok(hops)
}

fn parse_point(word: &str) -> Result<u8, String> {
    let point = match word.trim_end_matches('*') {
        "bar" | "b" => Some(BAR),
        "off" | "o" => Some(OFF),
        signed if signed.starts_with('+') => None,
        digits => digits.parse().ok().filter(|&point| point <= BAR),
    };
    point.ok_or_else(|| format!("{} is not a point (1 to 24, bar or off)", quoted(word)))
}
