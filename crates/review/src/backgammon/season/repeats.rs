//! Knowing a match again, whichever program wrote its file and whoever has the left column.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use oihan_backgammon::{Action, Board};
use oihan_records::backgammon::Turn;

use crate::backgammon::Review;

/// Two matches share this many rolls by chance less than once in ten billion times.
const TELLING_ROLLS: usize = 8;

/// A hash of each choice that the players made in a match, in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Course(Vec<u64>);

impl Course {
    pub fn of(review: &Review) -> Course {
        let turns = review.record.games.iter().flat_map(|game| &game.turns);
        let choices: Vec<&Turn> = turns.filter(|turn| is_choice(turn)).collect();
        let hashes: Vec<u64> = choices.iter().map(|turn| hash_of_choice(turn)).collect();

        // Files spell names in their own ways, so names count only where the dice prove nothing.
        let rolls = choices.iter().filter(|turn| turn.position.dice().is_some());
        if rolls.count() >= TELLING_ROLLS {
            return Course(hashes);
        }

        let mut names = review.names();
        names.sort();
        Course(vec![hash((hashes, names, &review.date, review.length))])
    }
}

/// Files may leave out a forced play, and a roll that was never played.
fn is_choice(turn: &Turn) -> bool {
    !matches!(turn.action, Action::Roll) && turn.position.forced_play().is_none()
}

fn hash_of_choice(turn: &Turn) -> u64 {
    let position = &turn.position;
    let away = position.stakes().away(turn.player);
    let result: Option<Board> = match &turn.action {
        Action::Play(play) => position.board().after(play).ok(),
        Action::IllegalPlay(play) => Some(play.result),
        _ => None,
    };

    let kind = std::mem::discriminant(&turn.action);
    hash((position.board(), position.dice(), away, kind, result))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The numbers of the matches that another has in full. Of equal ones, the first is no repeat.
pub(super) fn repeats(courses: &BTreeMap<usize, Course>) -> BTreeSet<usize> {
    let mut sorted: Vec<(&Course, Reverse<usize>)> = courses
        .iter()
        .map(|(&number, course)| (course, Reverse(number)))
        .collect();
    sorted.sort_unstable();

    // In this order, whatever starts with a course comes straight after it.
    let pairs = sorted.iter().zip(sorted.iter().skip(1));
    pairs
        .filter(|((own, _), (next, _))| next.0.starts_with(&own.0))
        .map(|(&(_, Reverse(number)), _)| number)
        .collect()
}
