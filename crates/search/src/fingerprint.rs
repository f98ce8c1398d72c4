//! Telling whether a file was made for this game, by playing it.

use oihan_files::FileError;

use crate::hashing::{spread, tagged};
use crate::rules::Rules;
use crate::{Error, List};

const GAMES: u64 = 8;
const MOST_PLIES: usize = 400;

/// A hash of all that the rules say in a few games from `start`. The order of the moves does not
/// matter, since in Python it can change from one run to the next. Files depend on every detail.
pub fn fingerprint<R: Rules>(rules: &R, start: &R::Position) -> Result<u64, Error> {
    let mut hash = tagged(rules.value_key(start), rules.max_score() as u64);
    let mut buffer = R::Buffer::default();
    let mut rolls = List::new();

    for game in 0..GAMES {
        let mut reached = None;
        for _ in 0..MOST_PLIES {
            let position = reached.as_ref().unwrap_or(start);
            if let Some(score) = rules.ending(position) {
                hash = tagged(hash, score as u64);
                break;
            }

            // A game in Python has no rolls at an ending that is not a whole score.
            if rules.rolls(position, &mut rolls).is_err() {
                break;
            }
            let weighted = rolls
                .iter()
                .map(|&(roll, weight)| (Some(roll), weight as f32));
            let mut children = Vec::new();
            for (roll, weight) in weighted.chain((!R::HAS_DICE).then_some((None, 1.0))) {
                for &mv in rules.moves(position, roll, &mut buffer) {
                    let child = rules.play(position, mv);
                    let is_extra_turn = rules
                        .player(&child)
                        .is_some_and(|it| Some(it) == rules.player(position));
                    let edge = u64::from(weight.to_bits()) << 1 | u64::from(is_extra_turn);
                    children.push((
                        spread(tagged(rules.value_key(&child) ^ hash, edge ^ game << 40)),
                        child,
                    ));
                }
            }

            hash = children
                .iter()
                .fold(hash, |sum, (lot, _)| sum.wrapping_add(*lot));
            match children.into_iter().min_by_key(|&(lot, _)| lot) {
                Some((_, child)) => reached = Some(child),
                None => {
                    hash = tagged(hash, rules.stuck(position)? as u64);
                    break;
                }
            }
        }
    }
    rules.failure().map_or(Ok(hash), Err)
}

pub fn check_fingerprint(stored: u64, expected: u64) -> Result<(), FileError> {
    if stored != expected {
        let why = "the file was made for another game, or from another position";
        return Err(FileError::Contents(why.into()));
    }
    Ok(())
}
