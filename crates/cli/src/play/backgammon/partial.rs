//! A roll that is played one die at a time.

use std::collections::VecDeque;

use oihan::backgammon::{BAR, Board, Dice, OFF, Play, Position};

use crate::Result;

/// One checker moved by one die.
#[derive(Clone, Copy)]
pub struct QuickStep {
    pub from: u8,
    pub die: u8,
}

/// A roll part of the way through being played.
#[derive(Clone)]
pub struct Partial {
    pub roll: Dice,
    /// The board after the steps so far, with the same player still on roll.
    pub board: Board,
    /// The dice left, the higher first.
    pub dice: Vec<u8>,
    pub has_begun: bool,
    /// Each legal play of the whole roll, with the board that it leaves to the opponent.
    legal: Vec<(Play, Board)>,
}

impl Partial {
    /// The position's roll before any step, if it has one.
    pub fn new(position: &Position) -> Option<Partial> {
        let roll = position.dice()?;
        let dice = if roll.is_double() {
            vec![roll.high(); 4]
        } else {
            vec![roll.high(), roll.low()]
        };

        Some(Partial {
            roll,
            board: *position.board(),
            dice,
            has_begun: false,
            legal: position.board().plays_with_results(roll),
        })
    }

    pub fn is_blocked(&self) -> bool {
        self.legal.is_empty()
    }

    /// The play, once the steps so far make one.
    pub fn finished(&self) -> Option<Play> {
        self.play_reaching(&self.board)
    }

    /// The roll after one more step. A step that no legal play starts with is refused.
    pub fn after(&self, QuickStep { from, die }: QuickStep) -> Result<Partial> {
        let Some(index) = self.dice.iter().position(|&left| left == die) else {
            return Err(format!("you have no {die} to play").into());
        };

        let mut next = self.clone();
        next.board = self.board.after_step(from, die)?;
        next.dice.remove(index);
        next.has_begun = true;

        if !self.can_finish(&next.board, &next.dice) {
            let why = "illegal play: you must play both dice if you can, and otherwise the larger";
            return Err(why.into());
        }
        Ok(next)
    }

    /// The dice that can be played from a point, the higher first.
    pub fn dice_from(&self, from: u8) -> Vec<u8> {
        let mut dice = self.dice.clone();
        dice.retain(|&die| self.after(QuickStep { from, die }).is_ok());
        dice
    }

    /// Such as `6-3`.
    pub fn dice_left(&self) -> String {
        Vec::from_iter(self.dice.iter().map(u8::to_string)).join("-")
    }

    /// Each place that the checker on `from` can reach, with the fewest steps that take it there.
    /// The first is by the higher die alone, if that can be played.
    pub fn destinations(&self, from: u8) -> Vec<(u8, Vec<QuickStep>)> {
        let mut found: Vec<(u8, Vec<QuickStep>)> = Vec::new();
        let mut open = VecDeque::from([(self.clone(), from, Vec::new())]);

        while let Some((partial, from, steps)) = open.pop_front() {
            let mut dice = partial.dice_from(from);
            // Where either die bears the checker off, the higher is worth keeping.
            if dice.last().is_some_and(|&lower| lower >= from) {
                dice.reverse();
            }

            for die in dice {
                let step = QuickStep { from, die };
                let to = from.saturating_sub(die);
                if found.iter().all(|&(reached, _)| reached != to) {
                    let steps = [&steps[..], &[step]].concat();
                    found.push((to, steps.clone()));
                    open.extend(
                        partial
                            .after(step)
                            .ok()
                            .filter(|_| to != OFF)
                            .map(|next| (next, to, steps)),
                    );
                }
            }
        }
        found
    }

    fn play_reaching(&self, board: &Board) -> Option<Play> {
        let wanted = board.flipped();
        let &(play, _) = self.legal.iter().find(|(_, result)| *result == wanted)?;
        Some(play)
    }

    /// Whether some steps with `dice`, or none, take `board` to the end of a legal play. After the
    /// first step the dice left are all alike, so their order does not matter.
    fn can_finish(&self, board: &Board, dice: &[u8]) -> bool {
        if self.play_reaching(board).is_some() {
            return true;
        }
        let Some((&die, rest)) = dice.split_first() else {
            return false;
        };

        (1..=BAR)
            .filter_map(|from| board.after_step(from, die).ok())
            .any(|next| self.can_finish(&next, rest))
    }
}
