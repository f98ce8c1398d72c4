//! The plays to choose from, and the rules that decide between those that equity cannot tell apart.

use std::cmp::Reverse;

use oihan_backgammon::{Board, Dice, Play, Position};

use crate::{Error, RankedPlay};

const QUADRANT: u16 = 6;

/// Some plays in one position, and the boards that they lead to.
pub struct Choices {
    pub plays: Vec<Play>,
    pub results: Vec<Board>,
}

impl Choices {
    /// Every legal play of the position's dice.
    pub fn legal(position: &Position) -> Result<Choices, Error> {
        let all = position.board().plays_with_results(dice_of(position)?);
        Ok(Choices::in_natural_order(all))
    }

    /// Just these plays, which must be legal.
    pub fn only(position: &Position, plays: &[Play]) -> Result<Choices, Error> {
        let mut given = Vec::with_capacity(plays.len());
        for play in plays {
            given.push((*play, *position.after(play)?.board()));
        }
        Ok(Choices::in_natural_order(given))
    }

    /// The first of equal plays wins, so the most natural comes first: that with the most checkers
    /// off, and then that which is nearest to bearing off.
    fn in_natural_order(mut choices: Vec<(Play, Board)>) -> Choices {
        choices.sort_by_cached_key(|(_, result)| {
            let own = result.opponent();
            (Reverse(own.off()), crossovers_left(result), own.pips())
        });

        let (plays, results) = choices.into_iter().unzip();
        Choices { plays, results }
    }

    /// Puts a play ahead of the first if it was searched as deep and is plainly no worse. In a race
    /// that is all but decided, the network's noise can favour a play that wastes pips.
    pub fn prefer_progress(&self, board: &Board, ranking: &mut [RankedPlay]) {
        if board.has_contact() {
            return;
        }

        for place in 1..ranking.len() {
            let first = &ranking[0];
            let rival = &ranking[place];
            if rival.evaluation.plies == first.evaluation.plies
                && is_ahead_of(self.result_of(rival), self.result_of(first))
            {
                ranking[..=place].rotate_right(1);
            }
        }
    }

    fn result_of(&self, ranked: &RankedPlay) -> &Board {
        let index = self.plays.iter().position(|play| *play == ranked.play);
        &self.results[index.expect("a ranking is made of these plays")]
    }
}

pub fn dice_of(position: &Position) -> Result<Dice, Error> {
    position.dice().ok_or_else(|| {
        let why = "the position has no dice, and none were given";
        oihan_backgammon::Error::InvalidDice(why.into()).into()
    })
}

/// The quadrants that the checkers of the player who has just moved must still leave.
fn crossovers_left(result: &Board) -> u16 {
    let counts = result.opponent().counts().iter().zip(0u16..);
    counts
        .map(|(&count, point)| u16::from(count) * point.div_ceil(QUADRANT))
        .sum()
}

/// Whether `result` leaves fewer pips than `other`, with every checker at least as far on.
fn is_ahead_of(result: &Board, other: &Board) -> bool {
    let own = result.opponent();
    let others = other.opponent();

    // The checkers on each point or behind it, less those that the other play leaves there.
    let mut lag = 0;
    let never_lags = (1..=others.rearmost().max(own.rearmost()))
        .rev()
        .all(|point| {
            lag += i32::from(own.on(point)) - i32::from(others.on(point));
            lag <= 0
        });
    never_lags && own.pips() < others.pips()
}
