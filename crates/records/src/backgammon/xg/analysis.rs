//! The analysis that eXtreme Gammon has stored. The numbers here are the places of fields, in bytes.

use oihan_backgammon::{Board, Dice, Play};

use super::Fields;

/// An entry's error is this if nothing was analysed.
const NOT_ANALYSED: f64 = -1000.0;
const MOST_CANDIDATES: usize = 32;

/// What eXtreme Gammon stored about one turn. Equities are cubeful and normalised, and belong to the
/// player on roll.
#[derive(Clone, PartialEq, Debug, Default)]
#[non_exhaustive]
pub struct XgAnalysis {
    /// The plays that it looked at, in its own order: the best of the deepest level first.
    pub plays: Vec<XgPlay>,
    /// The cube decision before the roll, or the one that a double and its answer belong to.
    pub cube: Option<XgCube>,
}

/// One of its candidates.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct XgPlay {
    /// The play.
    pub play: Play,
    /// Its worth.
    pub equity: f64,
    /// The chance of a win after it, of a gammon and of a backgammon, and of losing those two.
    pub chances: [f32; 5],
    /// In XG's own words, such as `3-ply` or `XG Roller+`. Its 1-ply is oihan's 0-ply.
    pub level: String,
}

/// Its cube decision.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct XgCube {
    /// The equity of rolling.
    pub no_double: f64,
    /// The equity if a double is taken.
    pub double_take: f64,
    /// The equity if it is passed.
    pub double_pass: f64,
    /// As [`XgPlay::chances`], with no double.
    pub chances: [f32; 5],
    /// As [`XgPlay::level`].
    pub level: String,
}

/// A candidate, before its play is known.
pub struct Reached {
    /// Seen by the player who makes the play.
    board: Board,
    equity: f64,
    chances: [f32; 5],
    level: String,
}

pub fn cube(entry: Fields) -> Option<XgCube> {
    let [no_double, double_take, double_pass] = [152, 156, 160].map(|at| entry.single(at).into());
    let is_sound = [no_double, double_take, double_pass]
        .iter()
        .all(|it: &f64| it.is_finite());

    // A double that is passed is always worth a point, so zero shows a blank.
    let is_analysed = entry.double(200) != NOT_ANALYSED && double_pass != 0.0;
    (is_analysed && is_sound).then(|| XgCube {
        no_double,
        double_take,
        double_pass,
        chances: chances(entry, 124),
        level: level(entry.integer(92)),
    })
}

pub fn candidates(entry: Fields) -> Vec<Reached> {
    if entry.double(2312) == NOT_ANALYSED {
        return Vec::new();
    }

    let candidate = |index: usize| {
        let evaluation = 1408 + 28 * index;
        Some(Reached {
            board: Board::from_counts(entry.counts(192 + 26 * index)).ok()?,
            equity: Some(entry.single(evaluation + 24).into()).filter(|it: &f64| it.is_finite())?,
            chances: chances(entry, evaluation),
            level: level(i16::from_le_bytes(entry.array(1280 + 4 * index)).into()),
        })
    };
    let count = usize::try_from(entry.integer(188)).unwrap_or(0);
    (0..count.min(MOST_CANDIDATES))
        .filter_map(candidate)
        .collect()
}

/// The candidates that are legal plays.
pub fn plays(board: &Board, dice: Dice, candidates: Vec<Reached>) -> Vec<XgPlay> {
    if candidates.is_empty() {
        return Vec::new();
    }
    let legal = board.plays_with_results(dice);

    let play = |Reached {
                    board,
                    equity,
                    chances,
                    level,
                }| {
        let &(play, _) = legal
            .iter()
            .find(|(_, result)| *result == board.flipped())?;
        Some(XgPlay {
            play,
            equity,
            chances,
            level,
        })
    };
    candidates.into_iter().filter_map(play).collect()
}

/// XG's run from losing a backgammon to winning one.
fn chances(entry: Fields, at: usize) -> [f32; 5] {
    [3, 4, 5, 1, 0].map(|index| entry.single(at + 4 * index))
}

fn level(number: i32) -> String {
    match number {
        0..=6 => format!("{}-ply", number + 1),
        12 => "3-ply red".into(),
        100 => "rollout".into(),
        998 | 999 => "book".into(),
        1000 => "XG Roller".into(),
        1001 => "XG Roller+".into(),
        1002 => "XG Roller++".into(),
        _ => format!("level {number}"),
    }
}
